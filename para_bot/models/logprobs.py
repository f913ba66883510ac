"""Log-probabilities, which both protocols give in one shape, for thoughts and reply alike."""

import codecs
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from para_bot.translate.model import Request
from para_bot.translate.surprise import Surprise, carried


class Alternative(Struct):
    token: str = ""
    logprob: float | None = None  # JSON has no minus infinity


class Token(Alternative):
    bytes: list[int] | None = None  # which tell more than `token` where that is a part of a character
    top_logprobs: list[Alternative] | None = None


def logprob_fields(request: Request, least_alternatives: int = 0) -> dict[str, Any]:
    """The fields that ask for log-probabilities, if the request wants any."""
    alternatives = max(request.top_logprobs, least_alternatives)
    return {"logprobs": True, "top_logprobs": alternatives} if request.logprobs else {}


def after_thinking(chunks: Iterable[tuple[str | None, Sequence[Token] | None]]) -> tuple[Token, ...]:
    """The tokens that follow the last chunk with thoughts. A chunk is its thoughts and its tokens."""
    kept: list[Token] = []
    for thoughts, tokens in chunks:
        if thoughts:
            kept.clear()
        else:
            kept += tokens or ()
    return tuple(kept)


def after_tag(tokens: Sequence[Token], tag: str) -> Sequence[Token]:
    """The tokens that follow the first `tag`, or none if they do not spell it."""
    spelt = ""
    for count, token in enumerate(tokens, 1):
        spelt += token.token
        if tag in spelt:
            return tokens[count:]
    return ()


def first_token(tokens: Sequence[Token], text: str) -> Mapping[str, float]:
    """The log-probabilities at the token where `text` starts. Blanks and control tokens may come first."""
    for index, token in enumerate(tokens if text.strip() else ()):
        rest = "".join(later.token for later in tokens[index:])
        if token.token.strip() and rest.lstrip().startswith(text.strip()):
            found: dict[str, float] = {}
            for each in (token, *(token.top_logprobs or ())):
                if each.logprob is not None:  # two tokens may have one text
                    found[each.token] = max(each.logprob, found.get(each.token, each.logprob))
            return found
    return {}


def surprise_of(tokens: Sequence[Token], text: str) -> Surprise:
    """The surprise of `text`, which `tokens` spell. A character of several tokens has that of the worst."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    spelt, surprise, worst = "", [], 0.0
    for token in tokens:
        worst = max(worst, -(token.logprob or 0.0))
        written = decoder.decode(bytes(n % 256 for n in token.bytes)) if token.bytes else token.token
        spelt += written
        surprise += [worst] * len(written)
        worst = 0.0 if written else worst
    return carried(tuple(surprise), spelt, text)
