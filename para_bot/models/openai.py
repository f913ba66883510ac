"""OpenAI-compatible servers: vLLM, llama-server, SiliconFlow, Ollama's /v1 and the like."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from para_bot.config.schema import ModelConfig
from para_bot.models.api import RawReply, tool_list
from para_bot.models.connection import Connection
from para_bot.models.failures import (
    BadOutputError,
    GarbledError,
    RejectedError,
    WrongAddressError,
    wrong_address,
)
from para_bot.models.logprobs import Token, after_thinking, logprob_fields
from para_bot.translate.model import SMALLEST_REQUEST, Message, ModelInfo, Request, ToolCall

# Each server has its own switch for thinking. Most ignore a field that they do not know, and
# one that refuses gets the request again with less. The likeliest to be refused come first.
_EXTRAS: dict[str, Any] = {
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False},
    "enable_thinking": False,
    "stream_options": {"include_usage": True},
}
_OPTIONAL = (*_EXTRAS, "seed")
# OpenAI's reasoning models refuse these, in these words. Nothing vaguer is reason to do without them.
_NEEDED = {"max_tokens": "'max_completion_tokens' instead", "temperature": "'temperature'"}
_FORMATS = ("json_schema", "json_object")
_ABOUT_FORMAT = re.compile(r"response_format|json[ _](schema|object|mode)|grammar", re.IGNORECASE)
_FINISHED = ("stop", "eos", "tool_calls")
_OLLAMA_CONTEXT = 4096  # its smallest default, which /v1 can neither tell nor change


class _FunctionPiece(Struct, frozen=True):
    name: str | None = None
    arguments: str | None = None


class _CallPiece(Struct):
    index: int = 0
    id: str | None = None
    function: _FunctionPiece = _FunctionPiece()


class _Delta(Struct, frozen=True):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[_CallPiece] | None = None

    @property
    def thoughts(self) -> str | None:
        return self.reasoning or self.reasoning_content


class _Logprobs(Struct):
    content: list[Token] | None = None


class _Choice(Struct):
    delta: _Delta = _Delta()
    logprobs: _Logprobs | None = None
    finish_reason: str | None = None


class _Counts(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _StreamEvent(Struct):
    choices: list[_Choice] | None = None
    usage: _Counts | None = None
    error: Any = None


class _ListedModel(Struct):
    id: str
    owned_by: str | None = None
    max_model_len: int | None = None  # vLLM
    meta: dict[str, Any] | None = None  # llama-server


class _Models(Struct):
    data: list[_ListedModel] | None


class OpenAI:
    """One server's side of the protocol. It learns which optional fields the server refuses."""

    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self._refused: frozenset[str] = frozenset()  # optional fields and formats
        self._proven = False  # a request has passed with the optional fields that are left
        self._window = 0

    def info(self, connection: Connection) -> ModelInfo:
        """The model's facts. It also notes whether the server is Ollama, whose replies `chat` must check."""
        try:
            listed = connection.look_up("/models", _Models).data or []
        except (GarbledError, WrongAddressError):
            listed = []
        names = (self._config.name, f"{self._config.name}:latest")
        entry = next((model for model in listed if model.id in names), None)
        if entry is None:
            # llama-server takes any name, and gateways have aliases: only a request can tell.
            try:
                with suppress(BadOutputError):  # one token is too few for a model that thinks
                    self.chat(connection, SMALLEST_REQUEST)
            except GarbledError:
                raise wrong_address(self._config, connection.url) from None
            entry = listed[0] if len(listed) == 1 else _ListedModel(self._config.name)
        if _is_ollamas(entry):
            self._window = self._config.context or _OLLAMA_CONTEXT
        limit = self._window or entry.max_model_len or (entry.meta or {}).get("n_ctx", 0)
        return ModelInfo(limit, tools=None)

    def chat(self, connection: Connection, request: Request) -> RawReply:
        """The server's reply. A request that is refused is sent again without the likeliest cause."""
        refused = self._refused
        while True:
            body, started = self._body(request, refused), time.monotonic()
            try:
                data = connection.fetch("/chat/completions", body)
            except RejectedError as error:
                if not (suspect := self._field_to_drop(body, error.said)):
                    raise
                refused |= {suspect}
            else:
                self._refused, self._proven = self._refused | refused, True
                return self._raw_reply(_events(connection, data), time.monotonic() - started)

    def _field_to_drop(self, body: dict[str, Any], said: str) -> str:
        """The field to leave out next: one that the server names, else one not yet accepted; or ""."""
        if "logprobs" in body and "logprobs" in said:
            return ""  # the pool asks again without them
        fields = [name for name in _OPTIONAL if name in body and name not in self._config.options]
        for name, words in _NEEDED.items():
            if name in body and name not in self._config.options and words in said:
                return name
        formats = [body["response_format"]["type"]] if "response_format" in body else []
        named = [name for name in fields if name in said] + (formats if _ABOUT_FORMAT.search(said) else [])
        unproven = [] if self._proven else fields
        suspects = named + unproven + formats
        return suspects[0] if suspects else ""

    def _body(self, request: Request, refused: frozenset[str]) -> dict[str, Any]:
        optional = _EXTRAS | {"seed": request.seed, "temperature": request.temperature}
        body = {
            "model": self._config.name,
            "messages": [_message(message) for message in request.messages],
            "stream": True,
            "max_completion_tokens" if "max_tokens" in refused else "max_tokens": request.max_tokens,
            **{name: value for name, value in optional.items() if name not in refused},
            **self._config.options,
            **logprob_fields(request, least_alternatives=1),  # with 0, llama-server gives nothing
        }
        if request.tools:
            body["tools"] = tool_list(request)
        if request.schema is not None and (kinds := [kind for kind in _FORMATS if kind not in refused]):
            body["response_format"] = {"type": kinds[0]}
            if kinds[0] == "json_schema":
                body["response_format"]["json_schema"] = {"name": "reply", "schema": request.schema}
        return body

    def _raw_reply(self, events: list[_StreamEvent], seconds: float) -> RawReply:
        choices = [event.choices[0] for event in events if event.choices]
        deltas = [choice.delta for choice in choices]
        reason = next((choice.finish_reason for choice in reversed(choices) if choice.finish_reason), None)
        counts = next((event.usage for event in reversed(events) if event.usage), _Counts())
        calls = _calls(piece for delta in deltas for piece in delta.tool_calls or ())
        return RawReply(
            text="".join(delta.content or "" for delta in deltas),
            finished=reason in _FINISHED and calls is not None,
            thinking=any(delta.thoughts for delta in deltas),
            calls=calls or (),
            prompt_tokens=counts.prompt_tokens or 0,
            output_tokens=counts.completion_tokens or 0,
            seconds=seconds,
            window=self._window,
            tokens=after_thinking(
                (choice.delta.thoughts, choice.logprobs.content if choice.logprobs else None)
                for choice in choices
            ),
        )


def _is_ollamas(model: _ListedModel) -> bool:
    """Whether Ollama lists the model: it gives every name a tag, and the name's namespace as its owner."""
    *folders, name = model.id.split("/")
    return model.owned_by == "library" or (":" in name and folders[-1:] == [model.owned_by])


def _events(connection: Connection, data: bytes) -> list[_StreamEvent]:
    events = []
    for line in data.splitlines():
        field, _, value = line.partition(b":")
        if field == b"error":  # older llama-server
            raise connection.stream_error(value)
        if field == b"data" and value.strip() not in (b"", b"[DONE]"):
            events.append(connection.decode(value, _StreamEvent))
            if events[-1].error:
                raise connection.stream_error(value)
    if not events:
        raise connection.garbled(data)
    return events


def _calls(pieces: Iterable[_CallPiece]) -> tuple[ToolCall, ...] | None:
    """Join the streamed pieces of each call. None if the model's arguments are not a JSON object."""
    groups: list[list[_CallPiece]] = []
    latest: dict[int, list[_CallPiece]] = {}
    for piece in pieces:
        group = latest.get(piece.index)
        if not group or (piece.id and piece.id != group[0].id):  # some Ollamas give every call index 0
            groups.append(group := [])
            latest[piece.index] = group
        group.append(piece)
    calls = []
    for index, parts in enumerate(groups):
        text = "".join(part.function.arguments or "" for part in parts)
        try:
            arguments = msgspec.json.decode(text or "{}", type=dict[str, Any])
        except msgspec.DecodeError:
            return None
        calls.append(ToolCall(parts[0].function.name or "", arguments, parts[0].id or f"call_{index}"))
    return tuple(calls)


def _message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.calls:
        wire["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {
                    "name": call.name,
                    "arguments": msgspec.json.encode(dict(call.arguments)).decode(),
                },
            }
            for call in message.calls
        ]
    if message.answers:
        wire["tool_call_id"] = message.answers.id
    return wire
