"""MyST, the Markdown of Sphinx and Jupyter Book."""

import ast
import posixpath
import re
from collections.abc import Iterator

from msgspec import structs

from para_bot.errors import PageError
from para_bot.formats.markdown.dialect import LATEX_BLOCK, Dialect, Directive, Inline, Marker
from para_bot.generators.answers import Matcher, Rule
from para_bot.generators.base import Generator, Source
from para_bot.generators.common.settings import read_settings, strings, table, text_at
from para_bot.generators.common.unpublished import any_of, below, globs, warn_computed
from para_bot.paths import within

_TOCTREE = re.compile(r"(?ms)^([`:]{3,}+)\{toctree\}[^\n]*\n(.*?)^\1")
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


class Myst(Generator):
    configs = ("conf.py", "myst.yml", "_toc.yml")
    config_holds = r"myst|(?m:^(?:root|format|project):)"
    sources = (".",)
    own_codes = ("nb_NO", "pt_BR", "pt_PT", "zh_CN", "zh_TW")
    language_setting = r"^language *= *(?=['\"])"
    advice = "Sphinx builds one language at a time: lay {lang} over a copy, as the manual shows."
    dialect = Dialect(
        "myst",
        markers=(
            Marker(r"\([^\s()][^\n()]*\)=|%.*+|\+\+\+.*+|\^\^\^"),
            # A field: a name in lower case is an instruction to Sphinx, such as `:orphan:` or `:param x:`.
            Marker(r":(?:(?P<title>[A-Z][^:\n]*)|\w[^:\n]*):(?:[ \t]+|(?=\n))", "hanging"),
            LATEX_BLOCK,
        ),
        inline=(
            Inline(r"\{download\}`(?P<inner>[^`<>%{]*[^`<>%{\s])\s*<(?P<path>[^`<>]+)>`"),
            Inline(r"\{download\}`(?P<path>[^`<>]+)`"),
            Inline(
                r"\{(?:[\w-]+:)?(?:ref|doc|term|numref|any)\}`(?P<inner>[^`<>%{]*[^`<>%{\s])\s*<[^`<>]+>`"
            ),
            Inline(r"\{abbr\}`[^`()]+\((?P<title>[^`()]+)\)`"),
            Inline(r"<(?:project|path):(?P<path>[^\s<>#]++)[^\s<>]*>"),
        ),
        directive=_directive,
        heading_id="({id})=\n{text}",
    )

    def site_dialect(self) -> Dialect:
        own = re.search(r"(?m)^[ \t]*(?:myst_)?heading_slug_func\b", self.config)
        return structs.replace(self.dialect, has_own_slugs=bool(own))

    def overlay_target(self, inside: str) -> str:
        # Sphinx reads all of its folder but `_sources` and what its config excludes.
        top = f"{self.folder}-{{lang}}" if self.folder != "." else "translations/_sources/{lang}"
        return f"{top}/{inside}/{{path}}"

    def menu(self, folder: str) -> Iterator[str]:
        if posixpath.basename(self.path) == "conf.py":
            return _toctrees(self, f"{folder}/index", set())
        settings = read_settings(self.tree, self.path)
        return map(self.at, _entries(table(settings.get("project")).get("toc") or settings))

    def unpublished(self, folder: str) -> Rule:
        """Pages that its patterns exclude, or that a binding table of contents does not list."""
        top, name = self.at(), posixpath.basename(self.path)
        if name == "conf.py":
            return Rule(_sphinx(self, top if within(folder, top) else folder))
        if name == "myst.yml":
            project = table(read_settings(self.tree, self.path).get("project"))
            exclude, toc = strings(project.get("exclude")), project.get("toc")
        elif name and self.tree.is_file(config := self.at("_config.yml")):
            settings = read_settings(self.tree, config)
            exclude = strings(settings.get("exclude_patterns"))
            toc = settings.get("only_build_toc_files") and read_settings(self.tree, self.path)
        else:
            return Rule()
        is_listed = globs(".", [each + tail for each in _entries(toc) for tail in ("", ".*")] or ["**"])
        return Rule(any_of(globs(top, exclude), below(top, lambda path: not is_listed(path))))

    def source_link(self, source: Source, text: str) -> str:
        from para_bot.generators.common.source_links import one_folder_up

        if not source.is_overlaid:
            return super().source_link(source, text)
        has_versions = any(self.tree.is_file(f".readthedocs.{ext}") for ext in ("yaml", "yml"))
        if has_versions or not self.path.endswith("conf.py"):
            return ""
        return one_folder_up(source, text, f"{source.name(self.at())}.html")


def _entries(toc: object) -> Iterator[str]:
    """Yield the files and patterns of a table of contents."""
    for item in toc if isinstance(toc, list) else [toc]:
        for key, value in table(item).items():
            yield from strings(value) if key in ("root", "file", "glob", "pattern") else _entries(value)


def _toctrees(generator: Generator, name: str, seen: set[str]) -> Iterator[str]:
    """Yield a page, and then those that its `toctree`s lead to. `guide/*` stands for the folder."""
    seen.add(name)
    yield name.removesuffix("/*")
    for _, body in _TOCTREE.findall(text_at(generator.tree, f"{name}.md")):
        for line in filter(None, map(str.strip, body.splitlines())):
            entry = line.rpartition("<")[2].removesuffix(">").removesuffix(".md")
            top = generator.at() if entry.startswith("/") else posixpath.dirname(name) or "."
            path = posixpath.normpath(f"{top}/{entry}")
            if not (line.startswith(":") or path.startswith("..") or path in seen):
                yield from _toctrees(generator, path, seen)


def _sphinx(generator: Generator, top: str) -> Matcher:
    if "clude_patterns" not in generator.config:
        return any_of()
    try:
        module = ast.parse(generator.config.removeprefix("\ufeff"))
    except (SyntaxError, ValueError) as error:
        raise PageError(f"{generator.path} cannot be read: {error}") from None
    exclude, include = (
        list(_patterns(module, name, generator.path)) for name in ("exclude_patterns", "include_patterns")
    )
    is_in = globs(".", include or ["**"])
    return any_of(globs(top, exclude), below(top, lambda path: not is_in(path)))


def _patterns(module: ast.Module, name: str, path: str, seen: tuple[str, ...] = ()) -> Iterator[str]:
    """Yield the strings that any statement puts in a list, whatever condition it stands under."""
    values = list(_values_of(module, name))
    if seen and not values:
        warn_computed(path, seen[0])
    for value in values:
        match value:
            case ast.Constant(str(text)):
                yield text
            case ast.List(parts) | ast.Tuple(parts):
                values += parts
            case ast.BinOp(left, ast.Add(), right) | ast.IfExp(_, left, right):
                values += left, right
            case ast.Starred(inner):
                values.append(inner)
            case ast.Name(other):
                yield from () if other in (*seen, name) else _patterns(module, other, path, (*seen, name))
            case _:
                warn_computed(f"{path}:{value.lineno}", (*seen, name)[0])


def _values_of(module: ast.Module, name: str) -> Iterator[ast.expr]:
    for node in ast.walk(module):
        match node:
            case (
                ast.Assign([ast.Name(target)], value)
                | ast.AugAssign(ast.Name(target), _, value)
                | ast.AnnAssign(ast.Name(target), _, ast.expr() as value)
                | ast.Call(ast.Attribute(ast.Name(target), "append" | "extend" | "insert"), [*_, value])
            ) if target == name:
                yield value
