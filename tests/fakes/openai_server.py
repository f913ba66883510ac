"""A loopback OpenAI-compatible server at `.url + "/v1"`. Its attributes set how particular it is."""

import json
import socket
from collections.abc import Callable
from typing import Any

from tests.fakes.model_http import LoopbackServer, Refused, Response
from tests.fakes.model_server import Body, Calls, emptiest, pseudo, tokens


class FakeOpenAI(LoopbackServer):
    def __init__(self) -> None:
        super().__init__()
        self.model = "acme/fake"
        self.listing: list[Body] | None = [{"id": self.model, "owned_by": "vllm", "max_model_len": 8192}]
        self.refuses: set[str] = set()  # fields and `response_format` types
        self.vague = False  # it does not say what it refuses
        self.truncates_at = 0  # in silence, as Ollama's /v1 does
        self.answer: Callable[[str], str] = pseudo
        self.calls: Calls = ()

    def error(self, message: str) -> Any:
        if self.vague:
            return {"code": 20015, "message": message, "data": None}
        return {"error": {"message": message, "type": "invalid_request_error"}}

    def route(self, method: str, path: str, body: Any, client: socket.socket) -> Response:
        if (method, path) == ("GET", "/v1/models") and self.listing is not None:
            return Response({"object": "list", "data": self.listing})
        if (method, path) != ("POST", "/v1/chat/completions"):
            raise Refused(404, "Not Found")
        fault = self.next_fault(body)
        self._check(body)
        chunks = [b"data: %s\n\n" % json.dumps(e, ensure_ascii=False).encode() for e in self._events(body)]
        error = b'data: {"error": {"message": "the engine died"}}\n\n'
        return self.spoil(fault, [*chunks, b": ping\r\n\r\n", b"data: [DONE]\n\n"], error, client)

    def _check(self, body: Body) -> None:
        if body["model"] != self.model:
            raise Refused(404, f"The model `{body['model']}` does not exist.")
        for name in sorted(self.refuses & {*body, body.get("response_format", {}).get("type")}):
            raise Refused(400, "The parameter is invalid." if self.vague else f"{name} is not supported")
        asked = set()
        for message in body["messages"]:
            for call in message.get("tool_calls", ()):
                if call["type"] != "function" or not isinstance(call["function"]["arguments"], str):
                    raise Refused(400, "a tool call's arguments must be a string")
                asked.add(call["id"])
            if message["role"] == "tool" and message.get("tool_call_id") not in asked:
                raise Refused(400, "a tool message must answer an earlier call")

    def _events(self, body: Body) -> list[Body]:
        prompt = sum(tokens(message["content"]) for message in body["messages"])
        if self.truncates_at:
            prompt = min(prompt, self.truncates_at)
        elif prompt + body["max_tokens"] > 8192:
            raise Refused(400, "This model's maximum context length is 8192 tokens.")
        schema = body.get("response_format", {}).get("json_schema")
        text = self.answer(body["messages"][-1]["content"])
        text = json.dumps(emptiest(schema["schema"])) if schema else text
        shown = text[: body["max_tokens"] * 4]
        deltas: list[Body] = [{"role": "assistant", "content": shown[:8]}, {"content": shown[8:]}]
        reason = "stop" if shown == text else "length"
        if self.calls and body.get("tools"):
            deltas, reason = self._call_deltas(), "tool_calls"
        events = [{"choices": [{"delta": delta, "finish_reason": None}], "usage": None} for delta in deltas]
        events.append({"choices": [{"delta": {}, "finish_reason": reason}]})
        if body.get("stream_options", {}).get("include_usage"):
            usage = {"prompt_tokens": prompt, "completion_tokens": tokens(shown)}
            events.append({"choices": [], "usage": usage})
        return events

    def _call_deltas(self) -> list[Body]:
        pieces: list[Body] = []
        for index, (name, values) in enumerate(self.calls):
            text = json.dumps(values)
            pieces.append({"index": index, "id": f"c{index}", "type": "function", "function": {"name": name}})
            pieces += [{"index": index, "function": {"arguments": part}} for part in (text[:5], text[5:])]
        return [{"content": None, "tool_calls": [piece]} for piece in pieces]
