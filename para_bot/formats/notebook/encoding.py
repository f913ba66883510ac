"""A notebook as a text that can be aligned and edited like any page, and back.

    ␞notebook:4f0c…     the JSON around the cells
    ␞markdown:91ab…     a Markdown cell's JSON, less its source
    Its *Markdown*.
    ␞code:77d2…         all of any other cell's JSON
    ␞ print("its source, to align it by")

Each digest stands for bytes that the encoding keeps, so outputs reach neither the parser nor the state.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from para_bot.document.digest import file_digest
from para_bot.document.encoding import Encoding, decode
from para_bot.errors import PageError
from para_bot.formats.notebook.cells import Cell, Shell, new_cell, read_cells

MARK = "␞"
HEADER = re.compile(rf"^{MARK}(?P<kind>notebook|markdown|code):(?P<digest>\w+)\n(?>{MARK} .*\n)*+", re.M)
_MARKS = re.compile(rf"{MARK}(?:\w+:\w+\n?| ?)")


@dataclass(frozen=True, slots=True)
class NotebookEncoding(Encoding):
    shells: Mapping[str, Shell] = field(default_factory=dict)  # by digest
    cells: Mapping[str, tuple[Cell, ...]] = field(default_factory=dict)  # Markdown cells may share a digest

    def encode(self, text: str) -> bytes:
        headers = list(HEADER.finditer(text))
        shell = self.shells[next(found["digest"] for found in headers if found["kind"] == "notebook")]
        cells = []
        for found, end in zip(headers, [*(each.start() for each in headers[1:]), len(text)], strict=True):
            markdown = text[found.end() : end].rstrip("\n")
            if found["kind"] == "markdown":
                cells.append(self._markdown_cell(found["digest"], markdown))
                continue
            if found["kind"] == "code":
                cells.append(self.cells[found["digest"]][0])
            if markdown.strip():  # a person's text, whose cell the source has lost
                cells.append(
                    new_cell({"cell_type": "markdown", "metadata": {}, "source": [markdown.strip()]})
                )
        cells = [self._with_attachments(cell) for cell in cells]
        body = ",".join(cell.json for cell in _with_valid_ids(cells, has_ids=shell.has_ids))
        return Encoding.encode(self, shell.head + body + shell.tail)

    def _markdown_cell(self, digest: str, markdown: str) -> Cell:
        """Return the cell as it was saved if one has this text, and else one with the text put in."""
        known = self.cells[digest]
        same = (cell for cell in known if _markdown_of(cell) == markdown)
        model = max(known, key=lambda cell: bool(cell.source))
        last_newlines = model.source[len(model.source.rstrip("\n")) :]
        return next(same, None) or model.with_source(markdown + last_newlines)

    def _with_attachments(self, cell: Cell) -> Cell:
        """Return the cell with each attachment that its text shows, since that may come from another cell."""
        if cell.kind != "markdown" or "attachment:" not in cell.source:
            return cell
        own, missing = cell.attachments, {}
        for other in (each for same in self.cells.values() for each in same if each.kind == "markdown"):
            for name, content in other.attachments.items():
                if name not in own and f"attachment:{name}" in unquote(cell.source):
                    missing[name] = content
        return new_cell(json.loads(cell.json) | {"attachments": own | missing}) if missing else cell

    def shown(self, text: str) -> str:
        return _MARKS.sub("", text)

    def with_parts_of(self, other: Encoding) -> Encoding:
        assert isinstance(other, NotebookEncoding)
        cells = {
            key: self.cells.get(key, ()) + other.cells.get(key, ()) for key in {*self.cells, *other.cells}
        }
        return replace(self, shells={**other.shells, **self.shells}, cells=cells)


def decode_notebook(data: bytes, limit: int) -> tuple[str, Encoding]:
    """Return a notebook's text and all that the text leaves out, or raise `PageError`."""
    saved, plain = decode(data, limit)
    if not saved:
        return "", NotebookEncoding()
    shell, cells = read_cells(saved)
    shell_digest = _digest(shell.head + shell.tail)
    lines, numbers = [f"{MARK}notebook:{shell_digest}"], [1]
    by_digest: dict[str, list[Cell]] = {}
    number = 1 + shell.head.count("\n")
    for cell in cells:
        digest = _digest(cell.before + cell.after if cell.kind == "markdown" else cell.json)
        by_digest.setdefault(digest, []).append(cell)
        header, *source = _lines_of(cell, digest)
        first, height = number + cell.before.count("\n"), cell.saved.count("\n")
        lines += "", header, *source
        numbers += first, first, *(first + min(n, height) for n in range(1, len(source) + 1))
        number += cell.json.count("\n")
    kept = {digest: tuple(same) for digest, same in by_digest.items()}
    encoding = NotebookEncoding(
        plain.bom, plain.newline, plain.final_newline, {shell_digest: shell}, kept, lines=tuple(numbers)
    )
    return "\n".join(lines) + "\n", encoding


def _digest(text: str) -> str:
    return file_digest(text.encode())[:12]


def _markdown_of(cell: Cell) -> str:
    return re.sub(r"\r\n?", "\n", cell.source).rstrip("\n")


def _lines_of(cell: Cell, digest: str) -> list[str]:
    source = _markdown_of(cell).split("\n") if cell.source.strip("\r\n") else []
    if cell.kind != "markdown":
        return [f"{MARK}code:{digest}", *(f"{MARK} {line}" for line in source)]
    if MARK in cell.source or "\0" in cell.source:
        raise PageError(f"a Markdown cell holds a NUL or `{MARK}`. Write it as an entity, such as `&#9246;`")
    return [f"{MARK}markdown:{digest}", *source]


def _with_valid_ids(cells: list[Cell], *, has_ids: bool) -> Iterator[Cell]:
    """Yield the cells with an id each or with none, since they may come from notebooks of two versions."""
    taken = {""}
    for cell in cells:
        id_ = cell.id
        while has_ids and id_ in taken:
            id_ = _digest(id_ + cell.json)
        taken.add(id_)
        yield cell.with_id(id_ if has_ids else "")
