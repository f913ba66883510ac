"""A few model-written sentences in many languages, for the examples in the translator's prompt."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from para_bot.languages import fallbacks


class ExampleSentences(NamedTuple):
    """One language's sentences: a heading, one with tags, and one with emphasis."""

    heading: str
    tagged: str
    emphasised: str


@cache
def _table() -> dict[str, ExampleSentences]:
    return msgspec.json.decode(
        Path(__file__).with_suffix(".json").read_bytes(), type=dict[str, ExampleSentences]
    )


@cache
def example_sentences(lang: str) -> ExampleSentences | None:
    """The sentences of the language or its nearest fallback; None if there are none."""
    return next((_table()[code] for code in fallbacks(lang) if code in _table()), None)
