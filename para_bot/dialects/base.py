"""How a dialect is described: patterns, as data, and the ones that several dialects share.

In a pattern, the group `title` is prose on a marker's line, `inner` is prose inside inline syntax,
`name` pairs an opening tag with its closing one, and `path` or `asset` is a file relative to the page.
"""

import re
from collections.abc import Callable
from typing import Literal

from msgspec import Struct


class Marker(Struct, frozen=True):
    """Whole lines of syntax. The pattern starts where the line's content does."""

    pattern: str
    # What follows: nothing special, a body indented by four, or a body that starts on the same line.
    body: Literal["none", "indented", "hanging"] = "none"
    interrupts: bool = True  # whether it ends a paragraph without a blank line


class Inline(Struct, frozen=True):
    """Syntax inside a line: free to move, bound to its order, or a tag that may have a partner."""

    pattern: str
    role: Literal["free", "ordered", "tag"] = "free"


class Directive(Struct, frozen=True):
    """What a named fence holds."""

    argument: Literal["keep", "title", "path", "asset"] = "keep"
    prose: bool = False


def github_slug(text: str) -> str:
    import unicodedata

    kept = (c for c in text.lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def typographic_slug(text: str) -> str:
    """For generators that turn `--` into a dash before they make the id."""
    return github_slug(re.sub(r"-{2,3}", "–", text))


HTML_ID = '<a id="{id}"></a>{text}'


class Dialect(Struct, frozen=True):
    name: str
    configs: tuple[str, ...] = ()  # files that give away a site of this kind
    config_holds: str = ""  # a pattern that such a file must match, where its name is not enough
    sources: tuple[str, ...] = ("docs",)  # where the pages usually are, from the site's folder
    target: str = "{source}/{{lang}}/{{path}}"  # the usual layout; `init` fills in `source` and `site`
    advice: str = ""  # what the site needs before it shows a new language
    markers: tuple[Marker, ...] = ()
    inline: tuple[Inline, ...] = ()
    doubles: str = "~"  # characters that wrap prose when doubled
    directive: Callable[[str, str], Directive | None] | None = None  # from a fence and its info string
    jsx: bool = False  # braces hold expressions; there is no indented code and no HTML block
    lenient: bool = False  # a link definition ends a paragraph, and a code fence ends an HTML block
    slug: Callable[[str], str] = github_slug
    duplicate: str = "{}-{}"
    heading_id: str = HTML_ID  # a heading's text with an explicit id; before a newline, a line above
    valid_id: str = r".+"  # other ids are written as HTML
    first_anchor_level: int = 1
    absolute_links: Literal["repository", "site", "url"] = "url"  # what a link's leading slash means
    configure: Callable[["Dialect", str], "Dialect"] | None = None  # adapts to the site's config text


MOUSTACHE = Inline(r"\{\{.{0,2000}?\}\}")
STATEMENT = Inline(r"\{%.{0,2000}?%\}", "ordered")
LATEX = Inline(r"\\\(.{1,500}?\\\)")
LATEX_BLOCK = Marker(r"\\\[\n(?s:.*?)\\\]|\\begin\{(?P<env>[\w*]+)\}(?s:.*?)\\end\{(?P=env)\}")
DEFINITION = Marker(r":[ \t]{1,3}(?=\s*\S)", "hanging")
COLON_FENCE = Marker(
    r":{3,}[ \t]*[\w-]+\[(?P<title>.*)\](?:\{.*\})?"
    r"|:{3,}[ \t]*[\w-]+[ \t]+(?P<title2>[^\s{].*?)(?:[ \t]*\{[^{}\n]*\})?|:{3,}.*"
)


def liquid_body(*names: str) -> str:
    """A Liquid or Jinja tag together with its body."""
    return "|".join(rf"\{{%-?\s*{name}\b(?s:.*?)\{{%-?\s*end{name}\s*-?%\}}" for name in names)
