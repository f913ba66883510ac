"""What stock parsers see in a page. They share no code with the product's inline scanner."""

from html.parser import HTMLParser

import markdown
from markdown_it import MarkdownIt

from para_bot.formats.markdown.inline.marks import Context
from para_bot.formats.markdown.inline.scan import scan
from para_bot.formats.markdown.syntax import Syntax

_GFM = MarkdownIt().enable(["table", "strikethrough"])
_MKDOCS = markdown.Markdown(
    extensions=[
        *("admonition", "attr_list", "def_list", "footnotes", "md_in_html", "tables"),
        *("pymdownx.details", "pymdownx.superfences", "pymdownx.tabbed"),
    ]
)
_INLINE = {"a", "abbr", "b", "br", "code", "em", "i", "img", "kbd", "s", "span", "strong", "sup"}


class Skeleton(HTMLParser):
    """Blocks in their order. Code and targets, which may move inside a sentence, are sorted."""

    def __init__(self, text, dialect):
        super().__init__()
        self.blocks, self._code, self._targets, self._in_code = [], [], [], False
        self.feed(_MKDOCS.reset().convert(text) if dialect == "mkdocs" else _GFM.render(text))
        self.facts = self.blocks, sorted(self._code), sorted(self._targets)

    def handle_starttag(self, tag, attrs):
        self._in_code = tag == "code"
        self._targets += [value or "" for name, value in attrs if name in ("href", "src")]
        if tag not in _INLINE:
            self.blocks.append((tag, [pair for pair in attrs if pair[0] in ("class", "id", "start")]))

    def handle_endtag(self, tag):
        self._in_code = False
        if tag not in _INLINE:
            self.blocks.append(f"/{tag}")

    def handle_data(self, data):
        if self._in_code:
            self._code.append(data)


_KINDS = {
    "em_open": "em",
    "strong_open": "strong",
    "link_open": "link",
    "image": "image",
    "code_inline": "code",
}


def stock_markup(tokens):
    """The kinds of the emphasis, links, images and code spans among markdown-it's inline tokens."""
    found = []
    for token in tokens:
        if token.type in _KINDS:
            found.append("code" if token.markup == "autolink" else _KINDS[token.type])
        found += stock_markup(token.children or ())
    return found


def own_markup(text, labels=frozenset()):
    marks = scan(text, Context(Syntax(), labels)).marks
    return [mark.kind for mark in marks if mark.kind in _KINDS.values() and mark.role != "close"]
