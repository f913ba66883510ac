"""A loopback Ollama 0.24 that loses text in every way that the real one does.

Four characters count as a token. It tests plumbing, never translation quality.
"""

import hashlib
import json
import math
import re
import socket
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from tests.fakes.model_http import LoopbackServer, Refused, Response

__all__ = ["FakeOllama", "Refused", "Response", "pseudo", "unpseudo"]

Body = dict[str, Any]
Calls = Sequence[tuple[str, Mapping[str, Any]]]

_VOWELS, _MARKED = "aeiouAEIOU", "ǎĕǐǒǔǍĔǏǑǓ"
_MARK, _UNMARK = str.maketrans(_VOWELS, _MARKED), str.maketrans(_MARKED, _VOWELS)
_NOT_PROSE = re.compile(r"(</?\w+/?>|&#?\w+;|https?://[^\s<]+|\b\w*[\d_]\w*|\b\w+(?:[./@]\w+)+)")
_REPEATS = re.compile(r"(\S)\1{123}|\s{124}")  # 31 tokens


def pseudo(text: str) -> str:
    """Mark the vowels of prose. Tags, numbers, identifiers, URLs and punctuation stay."""
    return "".join(part if n % 2 else part.translate(_MARK) for n, part in enumerate(_NOT_PROSE.split(text)))


def unpseudo(text: str) -> str:
    return text.translate(_UNMARK)


def tokens(text: str) -> int:
    return -(-len(text) // 4)


def is_screen(body: Body, cap: int) -> bool:
    """Whether a request wants "Yes" or "No". A model that thinks is given a higher cap for it."""
    return len(body["messages"]) > 1 and (0 < cap <= 4 or body.get("top_logprobs", 0) > 1)


def verdict(log_odds: float) -> dict[str, float]:
    """The log-probabilities of "Yes" and "No", the likelier first."""
    likelier = -math.log1p(math.exp(-abs(log_odds)))
    words = ("Yes", "No") if log_odds >= 0 else ("No", "Yes")
    return dict(zip(words, (likelier, likelier - abs(log_odds)), strict=True))


def token_logprobs(text: str, body: Body, choices: Mapping[str, float] | None = None) -> list[Body]:
    """An entry for each token of `text`. Each token is certain, unless there are `choices`."""
    entries = []
    for start in range(0, len(text), 4):
        token = text[start : start + 4]
        ranked = [
            {"token": each, "logprob": logprob, "bytes": list(each.encode())}
            for each, logprob in (choices or {token: 0.0}).items()
        ]
        top = ranked[: body.get("top_logprobs", 0)]
        entries.append(ranked[0] | ({"top_logprobs": top} if top else {}))
    return entries


def check_top_logprobs(body: Body) -> None:
    if body.get("top_logprobs", 0) not in range(21):
        raise Refused(400, "top_logprobs must be between 0 and 20")


def emptiest(schema: Any) -> Any:
    """The least value that fits a JSON schema: for a judge, no findings."""
    if not isinstance(schema, dict):
        return {}
    if "enum" in schema:
        return schema["enum"][0]
    if "properties" in schema:
        return {name: emptiest(part) for name, part in schema["properties"].items()}
    if schema.get("type") == "array":
        return [emptiest(schema.get("items")) for _ in range(schema.get("minItems", 0))]
    if schema.get("type") in ("integer", "number"):
        return schema.get("minimum", 0)
    return {"string": "", "boolean": True, "object": {}}.get(str(schema.get("type")))


class FakeOllama(LoopbackServer):
    """Use it as a context manager, and set its attributes at any time. See `Fault` for `.faults`."""

    def __init__(self, model: str = "fake:latest") -> None:
        super().__init__()
        self.model = model
        self.others: list[str] = []  # more installed models, which behave alike
        self.library: list[str] = []  # what can be pulled
        self.capabilities = ["completion"]  # and "tools", "thinking"
        self.context_limit = 32768
        self.remote_host = ""
        self.vram = 4_000_000_000  # bytes of the loaded model that are on a GPU
        self.seconds = 0.003  # that it says each reply took
        self.version = (0, 24, 0)  # later ones reload for `shift`, and cut a prompt to half the window
        self.must_think = False  # as some Gemma 4 builds, whose replies are empty with `think: false`
        self.answer: Callable[[str], str] = pseudo
        self.judge: Callable[[Body], str] = lambda body: json.dumps(emptiest(body["format"]))
        self.screen: Callable[[Body], float] = lambda body: 5.0  # the log-odds of "Yes" against "No"
        self.logprobs = True  # false ignores the fields, as versions before 0.12.11 do
        self.unsure: dict[str, float] = {}  # the log-probability of the tokens inside these words
        self.usual = 0.0  # and of all others in a translation
        # For requests with `tools`: the calls to make, as (name, arguments), or a reply's text.
        self.agent: Callable[[Body], Calls | str] = lambda body: self.answer(body["messages"][-1]["content"])
        self.loads: list[tuple[str, int]] = []  # each (model, num_ctx) that had to be loaded
        self._shifts = True  # how the last one was loaded

    def route(self, method: str, path: str, body: Any, client: socket.socket) -> Response:
        match method, path:
            case "GET", "/api/version":
                return Response({"version": ".".join(map(str, self.version))})
            case "GET", "/api/tags":
                return Response({"models": [self._listing(name) for name in (self.model, *self.others)]})
            case "GET", "/api/ps":
                return Response({"models": [{"name": x, "size_vram": self.vram} for x, _ in self.loads[-1:]]})
            case "POST", "/api/show":
                return self._show(body)
            case "POST", "/api/pull":
                return Response(self._pull(body["model"]))
            case "POST", "/api/chat":
                return self._chat(body, client)
        return Response(b"404 page not found", 404)

    def installed(self, name: str) -> str:
        full = (name if ":" in name else f"{name}:latest").lower()
        if full not in map(str.lower, (self.model, *self.others)):
            raise Refused(404, f"model '{name}' not found")
        return full

    def _listing(self, name: str) -> Body:
        return {"name": name, "model": name, "digest": hashlib.sha256(name.encode()).hexdigest()}

    def _show(self, body: Body) -> Response:
        self.installed(body["model"])
        info = {"general.architecture": "llama", "llama.context_length": self.context_limit}
        remote = {"remote_host": self.remote_host} if self.remote_host else {}
        return Response({"capabilities": self.capabilities, "model_info": info, **remote})

    def _pull(self, name: str) -> Iterator[bytes]:
        yield _line({"status": "pulling manifest"})
        if name not in self.library:
            yield _line({"error": "pull model manifest: file does not exist"})
            return
        yield _line({"status": "pulling 0a1b", "total": 100})
        yield _line({"status": "pulling 0a1b", "total": 100, "completed": 100})
        self.others.append(name)
        yield _line({"status": "success"})

    def _chat(self, body: Body, client: socket.socket) -> Response:
        fault = self.next_fault(body)
        chunks = [] if isinstance(fault, Response | Refused) else self._generate(body)
        if fault is None and not body.get("stream", True):
            text = "".join(chunk["message"]["content"] for chunk in chunks)
            whole = chunks[-1] | {"message": chunks[0]["message"] | {"content": text}}
            entries = [entry for chunk in chunks for entry in chunk.get("logprobs", ())]
            return Response(whole | ({"logprobs": entries} if entries else {}))
        error = _line({"error": "an error was encountered while running the model: unexpected EOF"})
        return self.spoil(fault, [_line(chunk) for chunk in chunks], error, client)

    def _generate(self, body: Body) -> list[Body]:
        name, options = self.installed(body["model"]), self._checked(body)
        window = min(options.get("num_ctx", 4096), self.context_limit)
        self._load(name, window, shifts=body.get("shift", True))
        left = window - (window - 4) // 2 if self.version >= (0, 30, 11) else window
        messages = _fit(body["messages"], window, left, truncate=body.get("truncate", True))
        prompt = _size(messages)
        screened = not body.get("format") and is_screen(body, options.get("num_predict", -1))
        choices = verdict(self.screen(body)) if screened else {}
        text, calls = (next(iter(choices)), []) if choices else self._reply(body | {"messages": messages})
        if self.must_think and body.get("think") is False:
            text, calls = "", []
        room = options["num_predict"] if options.get("num_predict", -1) > 0 else 10 * window
        if not body.get("shift", True):
            room = min(room, window - prompt)
        thinks = "thinking" in self.capabilities and body.get("think") is not False
        thought = ("Let me think. " * 30)[: room * 4] if thinks else ""
        shown = text[: (room - tokens(thought)) * 4]
        repeats = _REPEATS.search(shown)
        shown = shown[: repeats.end()] if repeats else shown
        first = {"role": "assistant", "content": shown[:8]}
        first |= {"tool_calls": calls} if calls else {}
        messages = [{"role": "assistant", "content": "", "thinking": thought}] if thought else []
        messages += [first, {"role": "assistant", "content": shown[8:]}]
        chunks: list[Body] = [{"model": name, "message": message, "done": False} for message in messages]
        for chunk in chunks if self.logprobs and body.get("logprobs") else ():
            said = chunk["message"]
            entries = token_logprobs(said.get("thinking", ""), body)
            written = token_logprobs(said["content"], body, choices)
            entries += written if choices else self._with_doubts(written, shown, 0 if said is first else 8)
            chunk |= {"logprobs": entries} if entries else {}
        last = {
            "model": name,
            "message": {"role": "assistant", "content": ""},
            "done": True,
            "done_reason": "stop" if shown == text and not (screened and room <= 4) else "length",
            "prompt_eval_count": prompt,
            "eval_count": tokens(thought) + tokens(shown + (json.dumps(calls) if calls else "")),
            "total_duration": round(self.seconds * 1e9),
            "prompt_eval_duration": 1_000_000,
            "eval_duration": round(self.seconds * 1e9) - 1_000_000,
        }
        # The repeat guard just stops; and zero counters are left out.
        return chunks if repeats else [*chunks, {key: value for key, value in last.items() if value != 0}]

    def _with_doubts(self, entries: list[Body], text: str, start: int) -> list[Body]:
        """The entries for the tokens of `text` from `start` on, as unlikely as `unsure` and `usual` say."""
        words = [(found.span(), x) for word, x in self.unsure.items() for found in re.finditer(word, text)]
        return [
            entry
            | {"logprob": min((x for (a, b), x in words if a <= at and at + 4 <= b), default=self.usual)}
            for at, entry in zip(range(start, len(text), 4), entries, strict=False)
        ]

    def _load(self, name: str, window: int, *, shifts: bool) -> None:
        with self.lock:
            if self.loads[-1:] != [(name, window)] or (self.version >= (0, 30) and shifts != self._shifts):
                self.loads.append((name, window))
            self._shifts = shifts

    def _checked(self, body: Body) -> Body:
        if self.logprobs:
            check_top_logprobs(body)
        for field, capability in (("tools", "tools"), ("think", "thinking")):
            if body.get(field) and capability not in self.capabilities:
                raise Refused(400, f'"{body["model"]}" does not support {capability}')
        if body.get("format") not in (None, "", "json") and not isinstance(body["format"], dict):
            raise Refused(500, "invalid JSON schema in format")
        for message in body["messages"]:
            for call in message.get("tool_calls", ()):
                if not isinstance(call["function"]["arguments"], dict):
                    raise Refused(400, "json: cannot unmarshal string into ToolCallFunctionArguments")
        options = body.get("options", {})
        for option in ("num_ctx", "num_predict", "num_thread", "seed", "temperature"):
            if not isinstance(options.get(option, 0), int | float):
                raise Refused(500, f'option "{option}" must be of type integer')
        return options

    def _reply(self, body: Body) -> tuple[str, list[Body]]:
        if body.get("format"):
            return self.judge(body), []
        if not body.get("tools"):
            asked = [message["content"] for message in body["messages"] if message["role"] == "user"]
            return self.answer(asked[-1] if asked else ""), []
        turn = self.agent(body)
        if isinstance(turn, str):
            return turn, []
        return "", [
            {"id": f"call_{len(self.chats)}_{n}", "function": {"index": n, "name": name, "arguments": values}}
            for n, (name, values) in enumerate(turn)
        ]


def _size(messages: Sequence[Body]) -> int:
    return sum(tokens(message["content"]) + 4 for message in messages)


def _fit(messages: list[Body], window: int, left: int, *, truncate: bool) -> list[Body]:
    """Old turns go first, and then all but the last `left` tokens, without a word."""
    if _size(messages) <= window:
        return messages
    if not truncate:
        raise Refused(400, "the input length exceeds the context length")
    kept = list(messages)
    for old in [message for message in messages[:-1] if message["role"] != "system"]:
        kept.remove(old)
        if _size(kept) <= window:
            return kept
    tail = "\n".join(message["content"] for message in kept)[-(left - 4) * 4 :]
    return [{"role": "user", "content": tail}]


def _line(value: Body) -> bytes:
    """As Go writes it: not ASCII-only, so U+0085 stands raw inside a line."""
    return json.dumps(value, ensure_ascii=False).encode() + b"\n"
