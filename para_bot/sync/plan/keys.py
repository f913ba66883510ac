"""Decides which keys of the source's front matter a translation goes without."""

from collections.abc import Sequence

from para_bot.sync.align.model import Omitted, Row, Untranslated
from para_bot.sync.plan.model import Policy

_FENCES = ("opens keys", "closes keys")


def with_wanted_keys(rows: Sequence[Row], policy: Policy) -> list[Row]:
    """Return the rows with the keys omitted that the team leaves out, and those back that must follow."""
    decided = [_decided(row, policy) for row in rows]
    if not any(
        isinstance(new, Untranslated) and new is not old for old, new in zip(rows, decided, strict=True)
    ):
        return decided
    # A translation with no front matter at all needs the fences too.
    return [
        Untranslated(row.new) if isinstance(row, Omitted) and row.new.role in _FENCES else row
        for row in decided
    ]


def _decided(row: Row, policy: Policy) -> Row:
    if not row.new or row.new.effect is None:
        return row
    if isinstance(row, Untranslated) and policy.leaves_out(row.new):
        return Omitted(row.new, row.new)
    if isinstance(row, Omitted):
        has_other_value = row.new.effect == "unknown" and row.old.key != row.new.key
        if row.new.effect == "hides" or has_other_value:
            return Untranslated(row.new)
    return row
