"""Finds a part of a notebook, other than its Markdown, that a translation must not have."""

import json
from collections.abc import Sequence
from typing import Any

_NEW_CELL = {"cell_type": "markdown", "metadata": {}}  # holds a person's text whose own cell is gone


def first_difference(source: str, new: str, earlier: Sequence[str]) -> str:
    """Return what is wrong with `new`; empty if nothing is.

    `earlier` has the translations that it replaces, if people changed them.
    """
    try:
        written, *known = (_read(text) for text in (new, source, *earlier))
        cells, *known_cells = (each.pop("cells") for each in (written, *known))
    except (ValueError, KeyError):
        return "it would be no valid notebook"
    if written not in known:
        return "its metadata would differ from the source's"
    if not earlier and len(cells) != len(known_cells[0]):
        return "it would not have the source's cells"
    pool = [_NEW_CELL, *(_fixed_part(cell) for each in known_cells for cell in each)]
    for n, cell in enumerate(cells):
        is_sound = _fixed_part(cell) in pool if earlier else _is_copy(cell, known_cells[0][n])
        if not is_sound:
            return f"cell {n + 1} would differ from the source's in more than its Markdown"
    return ""


def _read(text: str) -> dict[str, Any]:
    return dict(json.loads(text, parse_constant=str))  # NaN would not equal itself


def _fixed_part(cell: dict[str, Any]) -> dict[str, Any]:
    """Return a cell without its Markdown, the images in that, and its id, which may be mended."""
    free = ("id", "source", "attachments") if cell.get("cell_type") == "markdown" else ("id",)
    return {key: value for key, value in cell.items() if key not in free}


def _is_copy(cell: dict[str, Any], original: dict[str, Any]) -> bool:
    has_images = (original.get("attachments") or {}).items() <= (cell.get("attachments") or {}).items()
    return has_images and _fixed_part(cell) == _fixed_part(original)
