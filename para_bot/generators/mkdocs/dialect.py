"""The Markdown of MkDocs, with Material and the PyMdown extensions."""

import re
import unicodedata
from functools import lru_cache

from msgspec import structs

from para_bot.formats.markdown.dialect import LATEX, LATEX_BLOCK, TITLE, Dialect, Inline, Marker

_COMMENT = re.compile("#.*")
_OWN_SLUGS = (
    r"(?m)^[ \t]*slugify: *+(?!.*(?:pymdownx\.slugs|markdown\.extensions\.toc))"
    r"""|\btoc:\n(?>[ \t]++(?!separator)\w.*\n)*+[ \t]++separator: *+(?!["']?-)"""
)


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


DIALECT = Dialect(
    "mkdocs",
    markers=(
        Marker(r'(?:!!!|\?\?\?\+?|===[!+]*)[ \t]*+(?=[\w"])[\w\t -]*+(?:"(?P<title>.*)")?', "indented"),
        Marker(r"/{3,}+[ \t]*+(?:html|figure-caption|table-caption)\b.*+(?:\n {4}.*+)*"),
        Marker(
            rf"/{{3,}}+[ \t]*+[\w-]++[ \t]*+(?:\|[ \t]*+(?P<title>{TITLE})?)?"
            r"(?:[ \t]*+\n {4}\w+:.*+(?:\n {4}.*+)*)?|/{3,}"
        ),
        Marker(r":::[ \t]+\S+(?:\n+ {2}.*)*"),  # mkdocstrings, with its options
        Marker(r";?-++8<-++(?:[ \t]*+\n(?>(?!.*8<-).*+\n)*+[ \t;]*+-++8<-+|.*+)|\{\*.*\*\}|\{!.*!\}|\[TOC\]"),
        Marker(rf"#{{1,6}}+(?P<title>{TITLE})"),  # a heading needs no space here
        Marker(r"<\w++(?=[^<>]*\smarkdown\b)[^<>]*+>"),
        Marker(r"</(?:div|figure|details|section)>"),
        LATEX_BLOCK,
    ),
    inline=(
        Inline(r"\{(?:\+\+|--|==|>>|~~)(?P<inner>[^{}]+?)(?:\+\+|--|==|<<|~~)\}"),
        Inline(r"\{(?:\+\+|--|==)|(?:\+\+|--|==)\}|~>", "ordered"),
        Inline(r"\+\+[\w\"'-]+(?:\+[\w\"'-]+)*\+\+"),
        LATEX,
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
    emoji=True,
)


def configured(dialect: Dialect, config: str) -> Dialect:
    """Return the dialect of a site with this config."""
    settings = _COMMENT.sub("", config)
    # Without attr_list the site would show `{ #id }` as text. The spaces keep Jinja from seeing `{#`.
    if re.search(r"\battr_list\b|[-.] ?extra\b", settings):
        dialect = structs.replace(dialect, heading_id="{text} {{ #{id} }}")
    if "pymdownx.slugs" in settings:
        lower = re.search(r"case\W+(?:lower|fold)|slugs\.(?:uslugify|gfm)\b", settings)
        dialect = structs.replace(dialect, slug=_lower_slug if lower else _cased_slug)
    elif "slugify_unicode" in settings:
        dialect = structs.replace(dialect, slug=_unicode_slug)
    emoji = "pymdownx.emoji" in settings or not settings
    return structs.replace(dialect, emoji=emoji, has_own_slugs=bool(re.search(_OWN_SLUGS, config)))


@lru_cache(maxsize=8)
def include_roots(config: str) -> tuple[str, ...]:
    """Return the folders in which snippets are looked for."""
    listed = re.findall(r"\bbase_path:(.*(?:\n *- [^:\n]*$)*)", _COMMENT.sub("", config), re.M)
    return ".", *re.findall(r"(?<![!$\w])[\w.][\w./-]*", " ".join(listed))
