"""Writes state format 1, which the product only reads, so that tests can stand in for an older release."""

from msgspec import convert, json

from para_bot.state import v1
from para_bot.state.codec import read_checkpoint, read_state


def in_format_1(data):
    """Returns a state as the last release of format 1 would have written it."""
    header = json.decode(data.partition(b"\n")[0]) | {"format": 1}
    blocks = convert(read_state(data, "state").records, list[v1.StoredBlock], from_attributes=True)
    stored = convert(read_checkpoint(data), v1.StoredCheckpoint, from_attributes=True)
    stored.screened = stored.totals.not_judged < stored.totals.machine
    return json.Encoder().encode_lines([header, *blocks, {"seal": stored}])


def downgrade(docs):
    """Puts every state of a repository in format 1."""
    for path in docs.root.glob(".para/*/docs/**/*.jsonl"):
        path.write_bytes(in_format_1(path.read_bytes()))
