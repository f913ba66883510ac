"""How a dialect is described: patterns, as text, and the ones that several dialects share.

In a pattern, the group `title` is prose on a marker's line, `inner` is prose inside inline syntax,
`name` pairs an opening tag with its closing one, and `path` or `asset` is a file relative to the page,
as `site` is one relative to the site's folder.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from msgspec import Struct


class Marker(Struct, frozen=True):
    """Whole lines of syntax. The pattern starts where the line's content does."""

    pattern: str
    # What follows: nothing special, a body indented by four, or a body that starts on the same line.
    body: Literal["none", "indented", "hanging"] = "none"
    interrupts: bool = True  # whether it ends a paragraph without a blank line


class Inline(Struct, frozen=True):
    """Syntax inside a line: free to move, or bound to its order.

    A `call` and a `tag` are bound too, and may have prose among their arguments. A `tag` may have a partner.
    """

    pattern: str
    role: Literal["free", "ordered", "call", "tag"] = "free"


class Directive(Struct, frozen=True):
    """What a named fence holds."""

    argument: Literal["keep", "title", "path", "asset", "attributes"] = "keep"
    prose: bool = False
    entries: bool = False  # its lines may read `A title <target>`


DEFINITION_MARK = "[//]: # ({})"  # hidden also where HTML comments are refused


class NoticeStyle(NamedTuple):
    """How a generator's pages hold a notice."""

    box: str = "> {}"  # a quotation, which every theme styles and which needs no extension and no title
    mark: str = "<!-- {} -->"
    follows_lead: bool = False  # a page with no `description` is described by its first paragraph


def github_slug(text: str) -> str:
    kept = (c for c in text.lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def numbered_id(slug: str, count: int) -> str:
    return f"{slug}-{count}"


def until(opener: str, closer: str, nested: int = 3) -> str:
    """Return a pattern for any text and then `closer`.

    It gives up after `nested` further openers, so that unclosed ones take linear time.
    """
    text = rf"(?>(?!{opener}|{closer})(?s:.))*+"
    return rf"{text}(?:(?!{closer})(?:{opener}){text}){{0,{nested}}}(?:{closer})"


def one_of(patterns: Iterable[str]) -> str:
    """Return a pattern for the first of `patterns` that matches. `which_of` tells which that was."""
    renamed = (re.sub(r"(\(\?P[<=])", rf"\g<1>r{n}", pattern) for n, pattern in enumerate(patterns))
    return "(?:" + "|".join(f"(?P<_{n}>{pattern})" for n, pattern in enumerate(renamed)) + ")"


def which_of(found: re.Match[str]) -> int:
    return int(str(found.lastgroup)[1:])


def between(opener: str, closer: str) -> str:
    return opener + until(opener, closer)


HTML_ID = '<a id="{id}"></a>{text}'


class Dialect(Struct, frozen=True, cache_hash=True):
    """What one site generator adds to Markdown, and how it names headings."""

    name: str
    markers: tuple[Marker, ...] = ()
    inline: tuple[Inline, ...] = ()
    includes: str = ""  # a pattern with a `path` or `asset` that is followed even inside code
    doubles: str = "~"  # characters that wrap prose when doubled
    directive: Callable[[str, str], Directive | None] | None = None  # from a fence and its info string
    jsx: bool = False  # braces hold expressions; there is no indented code and no HTML block
    bare_tables: bool = False  # lines that start with a bar are rows, even with no divider
    label_lists: tuple[str, ...] = ()  # properties of components that hold a list of labels
    title_keys: tuple[str, ...] = ()  # front-matter keys that name another page by its title
    menu_keys: str = ""  # a pattern for the front-matter keys that hold a label of a menu
    address_keys: tuple[str, ...] = ()  # front-matter keys that set a page's address, for all languages alike
    redirect_keys: tuple[str, ...] = ()  # and those that list addresses which redirect to it
    page_reference: str = ""  # a pattern for a tag whose `argument` has the `path` of a page in one language
    shows_templates: bool = False  # nothing fills in a template tag, so a heading's id is made from its text
    lenient: bool = False  # a link definition ends a paragraph, and a code fence ends an HTML block
    slug: Callable[[str], str] = github_slug  # its `__name__` goes into a stored digest
    has_own_slugs: bool = False  # the site makes them in a way that is not known, so `slug` is a guess
    duplicate: Callable[[str, int], str] = numbered_id  # from a slug that is taken, and the try's number
    numbers_empty: bool = False  # an empty slug counts as taken
    smart_dashes: bool = False  # `--` in prose is a dash by the time that the id is made
    emoji: bool = False  # and `:name:` is a picture
    alt_in_slug: bool = False  # an image's text counts
    entities_in_slug: bool = False  # and so does the name of an entity
    heading_references: bool = False  # a heading's text in square brackets is a link to it
    navigation: bool = False  # a page of only headings and links is the site's menu, and takes no ids
    heading_id: str = HTML_ID  # a heading's text with an explicit id; before a newline, a line above
    valid_id: str = r".+"  # other ids are written as HTML
    first_anchor_level: int = 1


# It has no id syntax, so a heading gets an HTML anchor. GitHub Pages is Jekyll, even with no config.
GITHUB = Dialect(
    "github", address_keys=("permalink",), redirect_keys=("redirect_from",), shows_templates=True
)
SWITCHER_MARK = "<!-- para:languages -->"  # on a language switcher that follows the config
TITLE = r"\S(?:.*\S)?"
COMMENT = between("<!--", "-->")
MOUSTACHE = Inline(between(r"\{\{", r"\}\}"))
STATEMENT = Inline(between(r"\{%", r"%\}"), "ordered")
LOGIC = "assign|set|if|elif|elsif|unless|case|when|for"  # statements whose strings are not for readers
TEMPLATE = f"{MOUSTACHE.pattern}|{STATEMENT.pattern}"
LATEX = Inline(between(r"\\\(", r"\\\)"))
LATEX_BLOCK = Marker(
    r"\\\[\n" + until(r"\\\[\n", r"\\\]")
    + r"|\\begin\{(?P<env>[\w*]+)\}" + until(r"\\begin\{", r"\\end\{(?P=env)\}", nested=30)
)  # fmt: skip
DEFINITION = Marker(r":[ \t]{1,3}(?=\s*\S)", "hanging")
ABBREVIATION = Marker(rf"\*\[[^\]\n]+\]:[ \t]*+(?P<title>{TITLE})?")
COLON_FENCE = Marker(
    r":{3,}+[ \t]*+[\w-]++\[(?P<title>.*)\](?:\{[^{}\n]*\})?"
    r"|:{3,}+[ \t]*+[\w-]++[ \t]++(?![\w-]++[=:]\S)"
    r"(?P<title2>[^\s{](?:.*?\S)??)(?:[ \t]*+\{[^{}\n]*\})?|:{3,}+.*+"
)
