"""Ollama as Open WebUI passes it on: a path prefix, a bearer key, exact names and its own errors."""

import socket
from typing import Any

from tests.fakes.model_server import FakeOllama, Refused, Response


class FakeOpenWebUI(FakeOllama):
    def __init__(self, model: str = "fake:latest") -> None:
        super().__init__(model)
        self.key = "sk-webui-0123456789"
        self.prefix = ""  # a connection's "Prefix ID", with its dot

    def error(self, message: str) -> Any:
        return {"detail": message}

    def route(self, method: str, path: str, body: Any, client: socket.socket) -> Response:
        if not path.startswith("/ollama/api/"):
            if method == "GET":
                return Response(b"<!doctype html>\n<title>Open WebUI</title>")
            raise Refused(405, "Method Not Allowed")
        if path.endswith(("/ps", "/pull")):
            raise Refused(401, "You do not have permission to access this resource.")
        if method == "POST" and body["model"] not in (self.prefix + x for x in (self.model, *self.others)):
            raise Refused(400, f"Model '{body['model']}' was not found")
        if path.endswith("/chat"):
            body = body | {"model": body["model"].removeprefix(self.prefix)}
        return super().route(method, path.removeprefix("/ollama"), body, client)

    def _listing(self, name: str) -> Any:
        return super()._listing(name) | {"model": self.prefix + name}
