"""How large a state may be. A few packed bytes can stand for many, and state is not trusted."""

from msgspec import DecodeError

from para_bot.document.encoding import MAX_PAGE_BYTES

MAX_BYTES = 16 * MAX_PAGE_BYTES  # of the file, and of what its packs hold
_MAX_VALUES = MAX_PAGE_BYTES  # each takes far more room in memory than in JSON


def check_size(text: bytes) -> None:
    """Raise `DecodeError` if some JSON is more than any page's state needs."""
    if len(text) > _MAX_VALUES and (
        len(text) > MAX_BYTES or sum(map(text.count, (b",", b"{", b"\n"))) > _MAX_VALUES
    ):
        raise DecodeError("the state is too large")
