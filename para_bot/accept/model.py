"""What a person said of a page."""

from collections.abc import Container, Sequence

from msgspec import Struct

from para_bot.state.answers import Wording


class Seen(Struct, frozen=True):
    """A translated page and its state, as they were when a person looked at them."""

    page: bytes | None
    state: bytes | None


class Acceptance(Struct, frozen=True):
    """A person's word that a page is right. It does not hold for what has changed since they saw it."""

    seen: Seen | None = None  # None if they mean the page as it stands
    lines: Sequence[tuple[int, int]] = ()  # each a first and a last in `seen`, if they mean only those
    read: Container[Wording] = ()  # the units that they have read, which become `reviewed`
    is_approval: bool = False  # it speaks of no one finding, so a proposal for stale text still waits
