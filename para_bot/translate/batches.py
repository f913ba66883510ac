"""Batches, which put several queries in one request: their format, and their size."""

import copy
import re
from collections import deque
from collections.abc import Iterable, Sequence

from para_bot.translate.query_state import QueryState
from para_bot.translate.sizing import BATCH_BYTES, BATCH_QUERIES, size_of

INSTRUCTION = "Each numbered line is a separate text. Reply with the same numbers, one line each."
_LINE = re.compile(r"\s*(\d{1,3}) ?[.)．、。]\s*(.*)")
_NUMBER = re.compile(r"\d+ ?[.)．、。](?!\d)")


def pack(texts: Sequence[str]) -> str:
    """The texts as numbered lines. A single text gets no number."""
    return texts[0] if len(texts) == 1 else numbered(texts)


def numbered(texts: Sequence[str]) -> str:
    return "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))


def unpack(reply: str, count: int) -> list[str] | None:
    """The translations, if the reply is just the lines 1 to `count` in order; else None."""
    lines = [_LINE.match(line) for line in reply.split("\n") if line.strip()]
    while lines and not lines[0]:  # an opening remark belongs to no translation
        del lines[0]
    if [line and int(line[1]) for line in lines] != list(range(1, count + 1)):
        return None
    translations = [line[2].strip() for line in lines if line]
    return None if any(map(_looks_like_format, translations)) else translations


def _looks_like_format(text: str) -> bool:
    return "\n" in text or "\r" in text or bool(_NUMBER.match(text))


def goes_alone(state: QueryState) -> bool:
    """Whether a query needs a request to itself.

    A revision needs its own old pair, a plural's form its own note, and
    text that looks like a numbered line could upset the format.
    """
    return bool(state.query.earlier or state.query.number or _looks_like_format(state.query.text))


def take(queue: deque[QueryState], count: int, room: int) -> list[QueryState]:
    """Remove from the queue, and return, the next queries that can share a request."""
    batch = [queue.popleft()]
    first = batch[0].query
    left = min(room, BATCH_BYTES) - size_of(first.text)
    while queue and len(batch) < count:
        query = queue[0].query
        left -= size_of(query.text)
        if left < 0 or (query.page, query.instruction) != (first.page, first.instruction):
            break
        if goes_alone(batch[0]) or goes_alone(queue[0]):
            break
        batch.append(queue.popleft())
    return batch


class BatchSize:
    """How many queries to put in the next batch.

    The number halves when the model loses its place, and then grows ever more warily.
    """

    def __init__(self) -> None:
        self.now = BATCH_QUERIES
        self.history: list[tuple[int, bool]] = []  # each batch's count, and whether the model kept its place
        self._patience = 0  # good batches before the next step up
        self._streak = 0

    def after(self, history: Iterable[tuple[int, bool]]) -> "BatchSize":
        """A new size that has also learnt from another's batches, and has no history of its own yet."""
        size = copy.copy(self)
        size.history = []
        for count, is_kept in history:
            if is_kept:
                size.kept(count)
            elif count <= size.now:  # else it is no news
                size.lost(count)
        size.history = []
        return size

    def kept(self, count: int) -> None:
        """Note that the model kept its place in a batch of `count`."""
        self.history.append((count, True))
        if count < self.now:
            return
        self._streak += 1
        if self._streak >= self._patience:
            self.now = min(BATCH_QUERIES, self.now + 1)
            self._streak = 0
        if self._patience > 1 and self.now > 4:  # a model that copes with this many is no lost cause
            self._patience -= 1

    def lost(self, count: int) -> None:
        """Note that the model lost its place in a batch of `count`."""
        self.history.append((count, False))
        self.now = max(1, min(self.now, count // 2))
        self._patience = min(64, self._patience * 2 or 2)
        self._streak = 0
