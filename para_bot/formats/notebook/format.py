"""A notebook as a `Format`: Markdown, read cell by cell, until blocks that stand for all the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from msgspec.structs import replace

from para_bot.document.encoding import Encoding
from para_bot.document.format import Landmarks, Layout, Relink
from para_bot.document.page import OWN_ADDRESS, Block, Kind, Page
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.dialect import HTML_ID, LATEX, LATEX_BLOCK, Dialect, Inline, until
from para_bot.formats.markdown.fingerprint import fingerprint
from para_bot.formats.markdown.format import Markdown, MarkdownLayout
from para_bot.formats.markdown.layout.indents import reindent
from para_bot.formats.markdown.layout.landmarks import block_landmarks
from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.notebook.encoding import HEADER, MARK, decode_notebook

_KINDS: dict[str, Kind] = {"notebook": "front", "markdown": "marker", "code": "code"}
_DIGEST = re.compile(rf"\A({MARK}\w+):\w+")
_ENVIRONMENT = Inline(r"\\begin\{(?P<env>[\w*]+)\}" + until(r"\\begin\{", r"\\end\{(?P=env)\}", nested=30))
_TO_NOTEBOOK = re.compile(r"""(\]\(|\]: +|\bhref=["'])(https?://[^\s"'<>()]+\.ipynb)""")


@lru_cache(maxsize=16)
def _with_latex(syntax: Syntax) -> Syntax:
    """Jupyter renders LaTeX's environments with no dollar signs, whatever the site does."""
    dialect = syntax.dialect
    markers, inline = (*dialect.markers, LATEX_BLOCK), (*dialect.inline, LATEX, _ENVIRONMENT)
    unique = {"markers": tuple(dict.fromkeys(markers)), "inline": tuple(dict.fromkeys(inline))}
    return replace(syntax, dialect=replace(dialect, **unique))


def _without_digest(block: Block) -> Block:
    """Return a cell's block without its digest, which changes whenever the notebook is run again."""
    body = _DIGEST.sub(r"\1", block.body)
    return block if body == block.body else replace(block, body=body, frame=(body,))


def _jupyter_slug(text: str) -> str:
    return re.sub(r'["<>]', "", text).replace(" ", "-")


class NotebookLayout(MarkdownLayout):
    @staticmethod
    def landmarks(block: Block) -> Landmarks:
        return block_landmarks(_without_digest(block))

    @staticmethod
    def reindent(old: Block, new: Block, text: str) -> str | None:
        """Return what Markdown's does, but keep a person's code where the source was only run again."""
        code = _without_digest(old).body
        is_rerun = old.kind == "code" and old.body != new.body and code == _without_digest(new).body
        return text if is_rerun and _DIGEST.sub(r"\1", text) != code else reindent(old, new, text)


@dataclass(frozen=True, slots=True)
class Notebook(Markdown):
    layout: ClassVar[Layout] = NotebookLayout()

    @property
    def dialect(self) -> Dialect:
        """The site's dialect, with anchors that Jupyter does not show as text."""
        dialect = replace(self.syntax.spec, heading_id=HTML_ID)
        return replace(dialect, slug=_jupyter_slug) if dialect.name == "github" else dialect

    def decode(self, data: bytes, limit: int) -> tuple[str, Encoding]:
        return decode_notebook(data, limit)

    @staticmethod
    def fingerprint(block: Block, *, former: bool = False) -> str:
        return fingerprint(block if block.kind == "marker" else _without_digest(block), former=former)

    def localise(self, text: str, relink: Relink, *, anchors: bool, toc: bool) -> Page:
        """Also have a button such as "Open in Colab" open the translation."""

        def moved(link: re.Match[str]) -> str:
            return link[1] + relink(OWN_ADDRESS + link[2], False).removeprefix(OWN_ADDRESS)

        return Markdown.localise(self, _TO_NOTEBOOK.sub(moved, text), relink, anchors=anchors, toc=toc)

    def parse(self, text: str) -> Page:
        blocks: list[Block] = []
        at = lines = 0
        for header in (*HEADER.finditer(text), None):
            markdown = text[at : header.start() if header else len(text)]
            cell = parse(markdown, _with_latex(self.syntax)) if markdown.strip() else Page(tail=markdown)
            blocks += _moved_down(cell, lines)
            lines += markdown.count("\n")
            if header:
                kind, body = _KINDS[header["kind"]], header[0]
                name = "notebook" if kind == "front" else ""
                blocks.append(Block(kind, 0, cell.tail, body, lines + 1, (body,), name=name))
                at, lines = header.end(), lines + body.count("\n")
        return Page(tuple(blocks), cell.tail)


def _moved_down(cell: Page, lines: int) -> Iterator[Block]:
    """Yield a cell's blocks with the notebook's line numbers. Front matter in a cell is kept as it is."""
    for block in cell.blocks:
        if block.is_keyed:
            yield Block("code", 0, block.gap, block.body, block.line + lines, (block.body,))
        else:
            units = tuple(replace(unit, line=unit.line + lines) for unit in block.units)
            yield replace(block, line=block.line + lines, units=units)
