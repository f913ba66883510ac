"""Ollama's own API, directly or behind Open WebUI."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from para_bot.config.schema import ModelConfig
from para_bot.errors import ServiceError
from para_bot.models.api import RawReply, tool_list
from para_bot.models.connection import Connection
from para_bot.models.failures import (
    BadOutputError,
    GarbledError,
    MissingModelError,
    UnusableError,
    wrong_address,
)
from para_bot.models.logprobs import Token, after_thinking, logprob_fields
from para_bot.models.privacy import is_cloud_model, may_pass_on, warn_remote
from para_bot.translate.model import Message, ModelInfo, Request, ToolCall

# Tags and Markdown repeat by nature, and some models ship with penalties for that.
_NEUTRAL = {"repeat_penalty": 1.0, "presence_penalty": 0.0, "frequency_penalty": 0.0}
# Fields of the request that a user may set among the `options`. Those that are None are left to the server.
# From 0.30, a client whose `shift` is not the others' makes the model reload.
_SETTABLE = {"think": False, "keep_alive": "10m", "shift": None}


class _Function(Struct):
    name: str
    arguments: dict[str, Any] | None = None


class _ChunkCall(Struct):
    function: _Function
    id: str = ""


class _ChunkMessage(Struct, frozen=True):
    content: str = ""
    thinking: str | None = None
    tool_calls: list[_ChunkCall] | None = None


class _Chunk(Struct):
    message: _ChunkMessage = _ChunkMessage()
    logprobs: list[Token] | None = None
    error: Any = None
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0
    total_duration: int = 0
    load_duration: int = 0
    prompt_eval_duration: int = 0
    eval_duration: int = 0


class _TaggedModel(Struct):
    name: str
    model: str = ""  # older Open WebUI puts a connection's prefix only here
    digest: str = ""


class _Tags(Struct):
    models: list[_TaggedModel] | None


class _ModelDetails(Struct):
    capabilities: list[str] | None = None
    model_info: dict[str, Any] | None = None
    remote_host: str = ""


class _LoadedModel(Struct):
    name: str
    size_vram: int = 0


class _Loaded(Struct):
    models: list[_LoadedModel] | None = None


class _PullStep(Struct):
    status: str = ""
    completed: int = 0
    total: int = 0
    error: str = ""


class Ollama:
    """One server's side of the protocol."""

    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self._name = config.name
        self._limit = 0
        self._remote = is_cloud_model(config.name)
        self._fields = {name: config.options.get(name, value) for name, value in _SETTABLE.items()}
        self._options = {name: value for name, value in config.options.items() if name not in _SETTABLE}

    def info(self, connection: Connection) -> ModelInfo:
        """The model's facts. It also notes the model's listed name and its limit, which `chat` needs."""
        try:
            listed = connection.look_up("/api/tags", _Tags).models or []
        except GarbledError:
            raise wrong_address(self._config, connection.url) from None
        # Open WebUI knows a model only by its listed name: letter case and `:latest` included.
        names = (self._name.lower(), f"{self._name.lower()}:latest")
        digests = {name: each.digest for each in listed for name in (each.model, each.name)}
        self._name = next((name for name in digests if name.lower() in names), self._name)
        try:
            shown = connection.look_up("/api/show", _ModelDetails, {"model": self._name})
        except MissingModelError as error:
            if self._name not in digests:
                others = connection.printable(", ".join(each.model or each.name for each in listed))
                hint = f" Or set the model's `name` to one that it has: {others}." if others else ""
                raise MissingModelError(f"{error}{hint}") from None
            shown = _ModelDetails()  # Open WebUI takes a connection's prefix off for a chat, but not here
        if shown.capabilities and "completion" not in shown.capabilities:
            raise UnusableError(f"{self._name} cannot write text. Set the model's `name` to a chat model.")
        if shown.remote_host and not may_pass_on(self._name, shown.remote_host):
            raise UnusableError(
                f"{self._name} does not run on your server, which would pass your text on to"
                f" {connection.printable(shown.remote_host)}. If that is meant, set the model's `name` to"
                " its tag that ends in `cloud`, or its `url` to that host."
            )
        if shown.remote_host and not self._remote:
            self._remote = True
            warn_remote(self._config.name, connection.printable(shown.remote_host))
        facts = shown.model_info or {}
        self._limit = int(facts.get(f"{facts.get('general.architecture')}.context_length", 0))
        tools = "tools" in shown.capabilities if shown.capabilities else None
        return ModelInfo(self._limit, tools, digests.get(self._name, ""))

    def chat(self, connection: Connection, request: Request) -> RawReply:
        data = connection.fetch("/api/chat", self._body(request))
        chunks = []
        for line in filter(bytes.strip, data.splitlines()):
            chunks.append(connection.decode(line, _Chunk))
            if chunks[-1].error and not isinstance(error := connection.stream_error(line), BadOutputError):
                raise error
        if not chunks:
            raise connection.garbled(data)
        last = chunks[-1]
        working = last.prompt_eval_duration + last.eval_duration
        return RawReply(
            text="".join(chunk.message.content for chunk in chunks),
            finished=last.done and last.done_reason == "stop",  # the repeat guard ends without `done`
            thinking=any(chunk.message.thinking for chunk in chunks),
            calls=tuple(
                ToolCall(call.function.name, call.function.arguments or {}, call.id)
                for chunk in chunks
                for call in chunk.message.tool_calls or ()
            ),
            prompt_tokens=last.prompt_eval_count,
            output_tokens=last.eval_count,
            seconds=last.total_duration / 1e9,
            working=working / 1e9,
            waiting=max(0, last.total_duration - last.load_duration - working) / 1e9 if working else 0,
            window=0 if self._remote else min(request.context, self._limit or request.context),
            tokens=after_thinking((chunk.message.thinking, chunk.logprobs) for chunk in chunks),
        )

    def is_on_cpu(self, connection: Connection) -> bool:
        """Whether the model is loaded, and no part of it on a GPU."""
        names = (self._name.lower(), f"{self._name.lower()}:latest")
        loaded = connection.look_up("/api/ps", _Loaded).models or []
        return any(each.name.lower() in names and not each.size_vram for each in loaded)

    def pull(self, connection: Connection, progress: Callable[[str, int, int], None]) -> None:
        step, rest = _PullStep(), b""
        for data in connection.stream("/api/pull", {"model": self._name}):
            *lines, rest = (rest + data).split(b"\n")
            for line in lines:
                step = connection.decode(line, _PullStep)
                if not step.error:
                    progress(connection.printable(step.status), step.completed, step.total)
        if step.status != "success":
            cause = connection.printable(step.error) or "the download stopped"
            remedy = "Update Ollama." if ": 412" in cause else "Check the name and the server's network."
            raise ServiceError(f"{connection.url} could not pull {self._name}: {cause}. {remedy}")

    def _body(self, request: Request) -> dict[str, Any]:
        sampling = {"temperature": request.temperature, "seed": request.seed}
        sizes = {"num_ctx": request.context, "num_predict": request.max_tokens}
        body = {
            "model": self._name,
            "messages": [_message(message) for message in request.messages],
            "stream": True,
            "truncate": False,
            "options": _NEUTRAL | sampling | self._options | sizes,
            **{name: value for name, value in self._fields.items() if value is not None},
            **logprob_fields(request),
        }
        if request.schema is not None:
            body["format"] = request.schema
        if request.tools:
            body["tools"] = tool_list(request)
        return body


def _message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.calls:
        wire["tool_calls"] = [
            {"id": call.id, "function": {"name": call.name, "arguments": dict(call.arguments)}}
            for call in message.calls
        ]
    if message.answers:
        wire |= {"tool_name": message.answers.name, "tool_call_id": message.answers.id}
    return wire
