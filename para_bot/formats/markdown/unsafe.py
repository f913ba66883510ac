"""Finds syntax in a source page that its dialect cannot translate around."""

import re

from para_bot.document.page import Block, Page
from para_bot.errors import PageError
from para_bot.formats.markdown.dialect import Dialect

_GRID_TABLE = re.compile(r"[ \t]*+\+(?>[-=:]{2,}+\+)++[ \t]*+\n[ \t]*+\|")
_REST_DIRECTIVE = re.compile(r"\.\. [\w:-]+?::")
_COMPONENT = re.compile(r"[ \t]*+<[A-Z]")
_CLOSERS = {"{{": "}}", "{%": "%}"}
_REACH = 20  # blocks
_KEEP = "Put `<!-- para:skip -->` on a line above it, or exclude the page"


def check_is_safe(page: Page, dialect: Dialect) -> None:
    """Raise `PageError`, with the line and the likely dialect, if a translation could damage the page."""
    if not dialect.jsx:
        _check_is_not_mdx(page, dialect)
    for n, block in enumerate(page.blocks):
        if not block.units or block.kind != "paragraph":
            continue
        if _GRID_TABLE.match(block.body):
            raise PageError(
                f"line {block.line} starts a grid table (Pandoc or Quarto), whose columns no translation"
                f" would keep. Write it as a pipe table. Or: {_KEEP.lower()}"
            )
        if _REST_DIRECTIVE.match(block.body):
            raise PageError(f"line {block.line} looks like reStructuredText, which is not read. {_KEEP}")
        if opener := _torn_tag(block, page.blocks[n + 1 : n + _REACH]):
            raise PageError(
                f"line {block.line} opens a template tag with `{opener}` (Hugo or Jekyll) that goes on past a"
                " blank line. Start the tag on a line of its own, or take the blank line out"
            )


def _check_is_not_mdx(page: Page, dialect: Dialect) -> None:
    """Imports alone can be kept. With components there are also expressions, and indented prose."""
    scripts = (b for b in page.blocks if b.kind == "code" and b.body.startswith(("import ", "export ")))
    script = next(scripts, None)
    if script and any(block.kind != "code" and _COMPONENT.match(block.body) for block in page.blocks):
        raise PageError(
            f"line {script.line} is MDX, but the page is read as `{dialect.name}`. Set `dialect: docusaurus`"
            " or `mintlify`, or rename the page to .mdx"
        )


def _torn_tag(block: Block, following: tuple[Block, ...]) -> str:
    """Return the opener of a template tag that starts in the block's prose, and ends in a later block's."""
    for unit in block.units:
        for tag in unit.phrase.tags.values():
            closer = _CLOSERS.get(tag.open) if not tag.kind else None
            if closer and any(closer in later.phrase.text for each in following for later in each.units):
                return tag.open
    return ""
