"""What the loop needs of a model. `para_bot.models` provides it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from para_bot.errors import ServiceError
from para_bot.results import Usage
from para_bot.translate.surprise import Surprise


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A model's wish to have one of the request's tools run."""

    name: str
    arguments: Mapping[str, Any]
    id: str = ""


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[ToolCall, ...] = ()  # the tools that an assistant message calls
    answers: ToolCall | None = None  # the call whose result a tool message holds


@dataclass(frozen=True, slots=True)
class Request:
    """What is sent to a model in one call, whatever the server's protocol."""

    messages: tuple[Message, ...]
    max_tokens: int
    context: int  # the same for every request of a run, or Ollama reloads the model
    temperature: float = 0.0
    seed: int = 0
    schema: Mapping[str, Any] | None = None  # only the judge has one
    tools: tuple[Mapping[str, Any], ...] = ()  # each with `name`, `description` and `parameters`
    logprobs: bool = False  # of each token that is written
    top_logprobs: int = 0  # and of up to 20 alternatives, for which Ollama sorts its whole vocabulary


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model sent back for one request."""

    text: str
    complete: bool  # false when the model was cut off, for whatever reason
    usage: Usage = field(default_factory=Usage)
    calls: tuple[ToolCall, ...] = ()
    # The log-probability of each likeliest first token of `text`, by the token's text, spaces included.
    # Empty if the server gave none.
    first_token: Mapping[str, float] = field(default_factory=dict)
    surprise: Surprise = ()  # of `text`; empty if the server gave no log-probabilities
    failed: bool = False  # the server cannot answer this text, although it answers others


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """What a server says about a model."""

    context_limit: int  # 0 if the server does not say
    tools: bool | None  # None if the server does not say
    digest: str = ""


class TooLongError(ServiceError):
    """The prompt does not fit the model's context: send less."""


class Model(Protocol):
    """A model on its servers, which several threads may call.

    A `ServiceError` means that retrying is over.
    """

    @property
    def name(self) -> str: ...

    @property
    def slots(self) -> int:
        """How many requests may be under way at a time. It changes as the width is found."""

    @property
    def width(self) -> int:
        """The most requests that the servers were seen to work on at once; 0 if none has shown it."""

    def info(self) -> ModelInfo:
        """The server's facts about the model, asked for once.

        It raises `ServiceError`, with the remedy, if the server or the model is missing.
        """

    def chat(self, request: Request) -> Reply: ...

    def abort(self) -> None:
        """Make calls under way, and later ones, raise `ServiceError` at once."""


EASY_TEXT = Message("user", "Thank you for your message.")  # whoever fails on this is at fault
# What it takes to learn whether a server accepts a model's name and a key.
SMALLEST_REQUEST = Request((Message("user", "Hello"),), max_tokens=1, context=0)
