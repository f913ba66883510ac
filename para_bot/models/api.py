"""What the two protocols have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from para_bot.models.connection import Connection
from para_bot.models.logprobs import Token, after_tag, first_token, surprise_of
from para_bot.results import Usage
from para_bot.translate.model import ModelInfo, Reply, Request, ToolCall, TooLongError
from para_bot.translate.sizing import size_of

_WORD_TOKENS = 4  # a request with no more room than this wants one word, and expects to be cut off
_KEPT_TOKENS = (4, 5)  # Ollama's default `num_keep`, without and with a start token


@dataclass(frozen=True, slots=True)
class RawReply:
    """A reply as the server gave it. Counters that it left out are 0."""

    text: str = ""
    finished: bool = False
    thinking: bool = False
    calls: tuple[ToolCall, ...] = ()
    prompt_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    working: float = 0.0  # the part of them that went into the prompt and the reply
    waiting: float = 0.0  # and the part in the server's queue
    window: int = 0  # the context size, if this server may overrun it in silence
    tokens: Sequence[Token] = ()  # those of `text`, if the server gave log-probabilities


class Api(Protocol):
    """One server's protocol. `info` is called before `chat`."""

    def info(self, connection: Connection) -> ModelInfo: ...

    def chat(self, connection: Connection, request: Request) -> RawReply: ...


def tool_list(request: Request) -> list[Mapping[str, Any]]:
    return [{"type": "function", "function": tool} for tool in request.tools]


def to_reply(request: Request, raw: RawReply) -> Reply:
    """The reply for the loop, without the model's thoughts.

    It raises `TooLongError` if the counters show that the server cut the prompt.
    """
    text, tokens, complete = raw.text, raw.tokens, raw.finished
    if raw.window:
        if _was_cut(request, raw):
            raise TooLongError(f"The prompt does not fit the model's context of {raw.window} tokens.")
        # Output that overran the window has pushed the prompt out of it.
        complete &= raw.prompt_tokens + raw.output_tokens <= raw.window + 1
    thinking = raw.thinking
    if "think>" in text and not any("think>" in message.content for message in request.messages[-1:]):
        if "</think>" in text:  # the opening tag may have been part of the server's template
            text, thinking = text.partition("</think>")[2].lstrip(), True
            tokens = after_tag(tokens, "</think>")
        elif text.lstrip().startswith("<think>"):
            text, complete = "", False
    if thinking and not complete and request.max_tokens > _WORD_TOKENS:
        text = ""  # which tells the caller that thoughts used up the output cap
    # A reply that just stops has no counters, but a token limit must still see what it cost.
    usage = Usage(
        requests=1,
        prompt_tokens=raw.prompt_tokens or sum(len(message.content) for message in request.messages) // 4,
        output_tokens=raw.output_tokens or len(raw.text) // 4,
        busy_seconds=raw.seconds - raw.waiting,
    )
    return Reply(text, complete, usage, raw.calls, first_token(tokens, text), surprise_of(tokens, text))


def _was_cut(request: Request, raw: RawReply) -> bool:
    """Whether the server shortened the prompt. Older Ollamas, some proxies and /v1 ignore `truncate`."""
    window = raw.window
    if raw.prompt_tokens >= window:
        return True
    # From 0.30.11, Ollama keeps the first tokens and frees half of the rest of the window.
    halved = any(raw.prompt_tokens == window - (window - kept) // 2 for kept in _KEPT_TOKENS)
    return halved and sum(size_of(message.content) for message in request.messages) >= window
