"""MyST, the Markdown of Sphinx and Jupyter Book."""

import re

from para_bot.formats.markdown.dialects import base
from para_bot.formats.markdown.dialects.base import Dialect, Directive, Inline, Marker

_KINDS = {
    Directive("title", prose=True): (
        "admonition attention caution danger error hint important note seealso tip todo warning dropdown "
        "card grid-item-card tab-item topic sidebar margin table list-table rubric tab exercise"
    ),
    Directive(prose=True): (
        "grid grid-item tab-set div container epigraph highlights pull-quote versionadded versionchanged "
        "deprecated only hlist figure-md button-ref button-link card-carousel solution toggle prf:proof "
        "exercise-start solution-start"
    ),
    Directive("asset", prose=True): "figure",
    Directive(entries=True): "toctree",
    Directive("asset"): "image",
    Directive("path"): "include literalinclude",
    Directive("title"): "csv-table contents",
    Directive(): (
        "code code-block code-cell sourcecode math raw eval-rst mermaid graphviz glossary line-block"
    ),
}
_DIRECTIVES = {name: kind for kind, names in _KINDS.items() for name in names.split()}


def _directive(fence: str, info: str) -> Directive | None:
    name = re.match(r"\{([\w:.-]+)\}", info)
    # Colon fences exist to hold Markdown, so an unknown one is prose; an unknown backtick fence is not.
    unknown = Directive(prose=fence[0] == ":")
    if name and name[1].startswith("prf:"):  # sphinx-proof
        return _DIRECTIVES.get(name[1], _DIRECTIVES["note"])
    if name:
        return _DIRECTIVES.get(name[1], unknown)
    return unknown if unknown.prose else None


DIALECT = Dialect(
    "myst",
    configs=("conf.py", "myst.yml", "_toc.yml"),
    config_holds=r"myst|(?m:^(?:root|format|project):)",
    sources=(".",),
    advice="Sphinx builds one language at a time: lay {lang} over a copy, as the manual shows.",
    markers=(
        Marker(r"\([^\s()][^\n()]*\)=|%.*+|\+\+\+.*+|\^\^\^"),
        # A field: a name in lower case is an instruction to Sphinx, such as `:orphan:` or `:param x:`.
        Marker(r":(?:(?P<title>[A-Z][^:\n]*)|\w[^:\n]*):(?:[ \t]+|(?=\n))", "hanging"),
        base.LATEX_BLOCK,
    ),
    inline=(
        Inline(r"\{download\}`(?P<inner>[^`<>%{]*[^`<>%{\s])\s*<(?P<path>[^`<>]+)>`"),
        Inline(r"\{download\}`(?P<path>[^`<>]+)`"),
        Inline(r"\{(?:[\w-]+:)?(?:ref|doc|term|numref|any)\}`(?P<inner>[^`<>%{]*[^`<>%{\s])\s*<[^`<>]+>`"),
        Inline(r"\{abbr\}`[^`()]+\((?P<title>[^`()]+)\)`"),
        Inline(r"<(?:project|path):(?P<path>[^\s<>#]++)[^\s<>]*>"),
    ),
    directive=_directive,
    slug_setting=r"(?m)^[ \t]*(?:myst_)?heading_slug_func\b",
    heading_id="({id})=\n{text}",
)
