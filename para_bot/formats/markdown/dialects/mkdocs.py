"""MkDocs with Material and the PyMdown extensions."""

import re
import unicodedata

from msgspec import structs

from para_bot.formats.markdown.dialects import base
from para_bot.formats.markdown.dialects.base import Dialect, Inline, Marker


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip().lower())


def _cased_slug(text: str) -> str:
    return re.sub(r"[^\w\- ]", "", " ".join(unicodedata.normalize("NFC", text).split())).replace(" ", "-")


def _lower_slug(text: str) -> str:
    return _cased_slug(text).lower()


def _unicode_slug(text: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip().lower())


def _duplicate(slug: str, count: int) -> str:
    numbered = re.fullmatch(r"(.*)_([0-9]{1,9})", slug)
    return f"{numbered[1]}_{int(numbered[2]) + count}" if numbered else f"{slug}_{count}"


def _configure(dialect: Dialect, config: str) -> Dialect:
    settings = re.sub(r"(?m)#.*", "", config)
    # Without attr_list the site would show `{ #id }` as text. The spaces keep Jinja from seeing `{#`.
    if re.search(r"\battr_list\b|[-.] ?extra\b", settings):
        dialect = structs.replace(dialect, heading_id="{text} {{ #{id} }}")
    if "pymdownx.slugs" in settings:
        lower = re.search(r"case\W+(?:lower|fold)|slugs\.(?:uslugify|gfm)\b", settings)
        dialect = structs.replace(dialect, slug=_lower_slug if lower else _cased_slug)
    elif "slugify_unicode" in settings:
        dialect = structs.replace(dialect, slug=_unicode_slug)
    listed = re.findall(r"\bbase_path:(.*(?:\n *- [^:\n]*$)*)", settings, re.M)
    roots = (".", *re.findall(r"(?<![!$\w])[\w.][\w./-]*", " ".join(listed)))
    return structs.replace(dialect, include_roots=roots, emoji="pymdownx.emoji" in settings or not settings)


DIALECT = Dialect(
    "mkdocs",
    configs=("mkdocs.yml", "mkdocs.yaml"),
    slug_setting=(
        r"(?m)^[ \t]*slugify: *+(?!.*(?:pymdownx\.slugs|markdown\.extensions\.toc))"
        r"""|\btoc:\n(?>[ \t]++(?!separator)\w.*\n)*+[ \t]++separator: *+(?!["']?-)"""
    ),
    pages="docs",
    pages_setting=r"""(?m)^docs_dir: *["']?([^\n"'#]*[^\s"'#])""",
    target=base.SUFFIXED,
    advice="Add {lang} to the `languages` of the `i18n` plugin (mkdocs-static-i18n) in mkdocs.yml.",
    markers=(
        Marker(r'(?:!!!|\?\?\?\+?|===[!+]*)[ \t]*+(?=[\w"])[\w\t -]*+(?:"(?P<title>.*)")?', "indented"),
        Marker(r"/{3,}+[ \t]*+(?:html|figure-caption|table-caption)\b.*+(?:\n {4}.*+)*"),
        Marker(
            rf"/{{3,}}+[ \t]*+[\w-]++[ \t]*+(?:\|[ \t]*+(?P<title>{base.TITLE})?)?"
            r"(?:[ \t]*+\n {4}\w+:.*+(?:\n {4}.*+)*)?|/{3,}"
        ),
        Marker(r":::[ \t]+\S+(?:\n+ {2}.*)*"),  # mkdocstrings, with its options
        Marker(r";?-++8<-++(?:[ \t]*+\n(?>(?!.*8<-).*+\n)*+[ \t;]*+-++8<-+|.*+)|\{\*.*\*\}|\{!.*!\}|\[TOC\]"),
        Marker(rf"#{{1,6}}+(?P<title>{base.TITLE})"),  # a heading needs no space here
        Marker(r"<\w++(?=[^<>]*\smarkdown\b)[^<>]*+>"),
        Marker(r"</(?:div|figure|details|section)>"),
        base.LATEX_BLOCK,
    ),
    inline=(
        Inline(r"\{(?:\+\+|--|==|>>|~~)(?P<inner>[^{}]+?)(?:\+\+|--|==|<<|~~)\}"),
        Inline(r"\{(?:\+\+|--|==)|(?:\+\+|--|==)\}|~>", "ordered"),
        Inline(r"\+\+[\w\"'-]+(?:\+[\w\"'-]+)*\+\+"),
        base.LATEX,
    ),
    includes=(
        r"""\{%\s*include(?:-markdown)?\s+["'](?P<path>\.[^"'\n]+)"""
        r"""|(?<![;-])-+8<-+[ \t]+["'](?P<site>[^"':\n]+)"""
        r"|\{!\s*(?P<site2>[^\s!]+)"
        r"|(?m:^)[ \t]*+(?P<site3>[\w./-]++)(?=.*+(?>\n.*\.md.*+){0,50}+\n[ \t]*+-+8<-+\n)"
    ),
    doubles="~=^",
    lenient=True,
    slug=_slug,
    duplicate=_duplicate,
    numbers_empty=True,
    configure=_configure,
)
