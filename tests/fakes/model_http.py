"""The HTTP side of the fake model servers: keep-alive, chunked streams and scripted faults."""

import json
import select
import socket
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal, Self


@dataclass(frozen=True)
class Response:
    """A JSON value or raw bytes, or an iterator of bytes to stream."""

    body: Any
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


class Refused(Exception):
    """An error status, which each server words in its own shape."""

    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        self.status, self.message, self.headers = status, message, headers or {}


# What happens to one chat request instead of a normal reply:
#   "hang-up"     the connection closes before any byte
#   "cut"         the connection closes in the middle of the reply
#   "error-line"  status 200, some text, then an error
#   "silence"     nothing is ever sent
#   "endless"     the reply never ends
Fault = Response | Refused | Literal["hang-up", "cut", "error-line", "silence", "endless"]


class LoopbackServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = ""  # the bearer key that it demands, if any
        self.public: tuple[str, ...] = ()  # paths that need none
        self.faults: list[Fault | None] = []  # one per chat request, in order; None is a normal reply
        self.chats: list[dict[str, Any]] = []
        self.paths: list[str] = []
        self.connections: list[socket.socket] = []
        self.stalled = threading.Event()  # a "silence" or "endless" fault has begun
        self.abandoned = threading.Event()  # and the client has hung up on it
        self.lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Die: refuse new connections and break the open ones."""
        self.shutdown()
        self.server_close()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def route(self, method: str, path: str, body: Any, client: socket.socket) -> Response:
        raise NotImplementedError

    def error(self, message: str) -> Any:
        return {"error": message}

    def next_fault(self, body: dict[str, Any]) -> Fault | None:
        with self.lock:
            self.chats.append(body)
            return self.faults.pop(0) if self.faults else None

    def spoil(
        self, fault: Fault | None, chunks: list[bytes], error: bytes, client: socket.socket
    ) -> Response:
        """The stream of `chunks`, as `fault` leaves it."""
        if isinstance(fault, Response):
            return fault
        if isinstance(fault, Refused):
            raise fault
        if fault == "silence":
            self.stalled.set()
            select.select([client], [], [])
            self.abandoned.set()
        if fault in ("hang-up", "silence"):
            raise ConnectionAbortedError
        return Response(self._stream(fault, chunks, error, client))

    def _stream(
        self, fault: Fault | None, chunks: list[bytes], error: bytes, client: socket.socket
    ) -> Iterator[bytes]:
        if fault is None:
            yield from chunks
            return
        yield chunks[0]
        if fault == "error-line":
            yield error
            return
        if fault == "endless":
            self.stalled.set()
            try:
                while not select.select([client], [], [], 0.01)[0]:
                    yield chunks[0]
            finally:
                self.abandoned.set()
        raise ConnectionAbortedError


class _Handler(BaseHTTPRequestHandler):
    server: LoopbackServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self.server.connections.append(self.connection)
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        try:
            response = self._answer()
        except Refused as refused:
            response = Response(self.server.error(refused.message), refused.status, refused.headers)
        self.send_response(response.status)
        for name, value in response.headers.items():
            self.send_header(name, value)
        if isinstance(response.body, Iterator):
            self._send_chunks(response.body)
            return
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def _answer(self) -> Response:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.paths.append(self.path)
        sent = self.headers.get("Authorization", "")
        if self.server.key and self.path not in self.server.public and sent != f"Bearer {self.server.key}":
            raise Refused(401, f"Incorrect API key provided: {sent.removeprefix('Bearer ')}")
        if raw and self.headers.get_content_type() != "application/json":
            raise Refused(415, "the body must be JSON")
        return self.server.route(self.command, self.path, json.loads(raw) if raw else {}, self.connection)

    def _send_chunks(self, chunks: Iterable[bytes]) -> None:
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_: Any) -> None:
        pass
