"""MkDocs with Material and the PyMdown extensions."""

import re
import unicodedata

from msgspec import structs

from para_bot.dialects import base
from para_bot.dialects.base import Dialect, Inline, Marker


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip().lower())


def _configure(dialect: Dialect, config: str) -> Dialect:
    settings = re.sub(r"(?m)#.*", "", config)
    # Without attr_list the site would show `{ #id }` as text. The spaces keep Jinja from seeing `{#`.
    if re.search(r"\battr_list\b|[-.] ?extra\b", settings):
        dialect = structs.replace(dialect, heading_id="{text} {{ #{id} }}")
    if "pymdownx.slugs" in settings:
        dialect = structs.replace(dialect, slug=base.github_slug)
    return dialect


DIALECT = Dialect(
    "mkdocs",
    configs=("mkdocs.yml", "mkdocs.yaml"),
    target="{source}/{{dir}}/{{stem}}.{{lang}}{{ext}}",
    advice="Add {lang} to the `languages` of the `i18n` plugin (mkdocs-static-i18n) in mkdocs.yml.",
    markers=(
        Marker(r'(?:!!!|\?\?\?\+?|===[!+]*)[ \t]*(?=[\w"])[\w\t -]*(?:"(?P<title>.*)")?', "indented"),
        Marker(r"/{3,}[ \t]*(?:html|figure-caption|table-caption)\b.*(?:\n {4}.*)*"),
        Marker(r"/{3,}[ \t]*[\w-]+[ \t]*(?:\|[ \t]*(?P<title>.*?))?(?:\n {4}\w+:.*(?:\n {4}.*)*)?|/{3,}"),
        Marker(r":::[ \t]+\S+(?:\n+ {2}.*)*"),  # mkdocstrings, with its options
        Marker(r";?-+8<-+[ \t]*\n(?s:.*?)-+8<-+|;?-+8<-+.*|\{\*.*\*\}|\{!.*!\}|\[TOC\]"),
        Marker(r"\*\[[^\]\n]+\]:[ \t]*(?P<title>.*?)"),
        Marker(r"<\w+\b[^<>]*\smarkdown\b[^<>]*>"),
        Marker(r"</(?:div|figure|details|section)>"),
        base.DEFINITION,
        base.LATEX_BLOCK,
    ),
    inline=(
        Inline(r"\{(?:\+\+|--|==|>>|~~)(?P<inner>[^{}]+?)(?:\+\+|--|==|<<|~~)\}"),
        Inline(r"\{(?:\+\+|--|==)|(?:\+\+|--|==)\}|~>", "ordered"),
        Inline(r"\+\+[\w\"'-]+(?:\+[\w\"'-]+)*\+\+"),
        Inline(r"""\{%\s*include(?:-markdown)?\s+["'](?P<path>\.[^"']+).{0,500}?%\}""", "ordered"),
        Inline(r"\{#\s.{0,2000}?#\}", "ordered"),
        base.MOUSTACHE,
        base.STATEMENT,
        base.LATEX,
    ),
    doubles="~=^",
    lenient=True,
    slug=_slug,
    duplicate="{}_{}",
    configure=_configure,
)
