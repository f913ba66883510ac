"""One keep-alive HTTP connection to a model server, with a deadline and a way to break it off."""

import functools
import re
import socket
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec

from para_bot import __version__
from para_bot.config.schema import ModelConfig
from para_bot.errors import ServiceError, UsageError
from para_bot.models.deadlines import deadline
from para_bot.models.failures import DeadlineError, GarbledError, PassingError, explain, unreachable
from para_bot.models.privacy import is_loopback

T = TypeVar("T")

CONNECT_SECONDS = 10
LOOK_UP_SECONDS = 30
_tls = functools.cache(httpx.create_ssl_context)  # reading the authorities takes 20 ms or more
_parsed = functools.lru_cache(httpx.URL)


class Connection:
    """A connection that serves one thread at a time. Any thread may call `cut`.

    `moved_at` gives the time at which the server last finished another request.
    """

    def __init__(
        self, url: str, config: ModelConfig, env: Mapping[str, str], moved_at: Callable[[], float] = float
    ) -> None:
        self.url, self._moved_at = url, moved_at
        self.reached = False  # the server has answered at some time; until then nothing is retried
        self._config = config
        self._key = env.get(config.api_key_env, "").strip()
        self._socket: socket.socket | None = None
        self._cut = False
        self._late = False
        self._seconds = config.timeout
        if not re.fullmatch(r"[!-~]*", self._key):
            raise UsageError(f"{config.api_key_env} must hold the key alone, in ASCII and without spaces.")
        try:
            self._host = httpx.URL(url).host
            self._host.encode("idna")  # these two raise now what the first request would
            _ = urlsplit(url).port
        except (httpx.InvalidURL, ValueError) as error:
            raise UsageError(f"A model's `url` cannot be {url}: {error}") from None

    @functools.cached_property
    def _client(self) -> httpx.Client:
        # A proxy's localhost is not ours.
        client = httpx.Client(verify=_tls(), trust_env=not is_loopback(self._host))
        weakref.finalize(self, client.close)
        return client

    def look_up(self, path: str, shape: type[T], body: object = None) -> T:
        """The decoded reply to a request that runs no model, and so gets a short deadline."""
        return self.decode(self.fetch(path, body, min(LOOK_UP_SECONDS, self._config.timeout)), shape)

    def fetch(self, path: str, body: object, seconds: float = 0) -> bytes:
        """The whole reply to a POST of `body`, or to a GET, within `seconds` or the configured time.

        The configured time leaves out the wait in a server's queue: until the first byte, it starts again
        whenever another request is finished.
        """
        self._late, self._seconds = False, seconds or self._config.timeout
        started, pieces = time.monotonic(), list[bytes]()

        def due() -> float:
            nonlocal started
            if not (pieces or seconds):
                started = max(started, self._moved_at())
            return started + self._seconds

        with deadline(due, self._expire):
            for piece in self._pieces(path, body, silence=None):
                due()
                pieces.append(piece)
        return b"".join(pieces)

    def stream(self, path: str, body: object = None) -> Iterator[bytes]:
        """The reply in pieces as they arrive. It may last any time, as long as it does not fall silent."""
        return self._pieces(path, body, silence=self._config.timeout)

    def _pieces(self, path: str, body: object, silence: float | None) -> Iterator[bytes]:
        try:
            self._raise_if_broken_off()
            with closing(self._client.send(self._request(path, body, silence), stream=True)) as response:
                self.reached = True
                if not response.is_success:
                    said = self._reason(response.read())
                    wait = response.headers.get("Retry-After", "")
                    raise explain(self._config, self.url, response.status_code, said, wait)
                yield from response.iter_bytes()
        except httpx.RequestError as error:
            self._late |= isinstance(error, httpx.ReadTimeout | httpx.WriteTimeout)
            self._raise_if_broken_off()
            cause = self.printable(str(error) or type(error).__name__).rstrip(".")
            if not self.reached:
                raise unreachable(self._config, self.url, cause) from None
            raise PassingError(f"Lost the model server at {self.url} ({cause}).") from None
        self._raise_if_broken_off()  # a reply without a length just ends when it is broken off

    def decode(self, data: bytes, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(data, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise self.garbled(data) from None

    def garbled(self, data: bytes) -> GarbledError:
        sample = self.printable(data.decode(errors="replace"))[:80] or "nothing"
        return GarbledError(f"The model server at {self.url} sent an unreadable reply: {sample}")

    def stream_error(self, line: bytes) -> ServiceError:
        return explain(self._config, self.url, 200, self._reason(line))

    def printable(self, text: str) -> str:
        """A server's words on one short line. Some servers repeat the key that they were sent."""
        text = text.replace(self._key, "***") if self._key else text
        return " ".join("".join(c if c.isprintable() else " " for c in text[:2000]).split())[:400]

    def cut(self) -> None:
        """Break off the request under way, which stops the generation, and refuse later ones."""
        self._cut = True
        self._shut_down()

    def _request(self, path: str, body: object, silence: float | None) -> httpx.Request:
        headers = {"Content-Type": "application/json", "User-Agent": f"para-bot/{__version__}"}
        timeout = httpx.Timeout(silence, connect=CONNECT_SECONDS)
        return httpx.Request(
            "GET" if body is None else "POST",
            _parsed(self.url + path),
            headers=headers | ({"Authorization": f"Bearer {self._key}"} if self._key else {}),
            content=None if body is None else msgspec.json.encode(body),
            extensions={"trace": self._trace, "timeout": timeout.as_dict()},
        )

    def _expire(self) -> None:
        self._late = True
        self._shut_down()

    def _shut_down(self) -> None:
        # Closing would not wake a thread that is reading. The base method leaves TLS in place.
        if self._socket is not None:
            with suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def _trace(self, event: str, info: Mapping[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = info["return_value"].get_extra_info("socket")
            if self._cut or self._late:
                self._shut_down()

    def _raise_if_broken_off(self) -> None:
        if self._cut:
            raise ServiceError(f"The request to {self.url} was stopped.") from None
        if self._late:
            raise DeadlineError(
                f"The model server at {self.url} did not finish a reply in {self._seconds:g} s. "
                "If it is only slow, raise the model's `timeout`."
            ) from None

    def _reason(self, body: bytes) -> str:
        """The reason in an error's body.

        Ollama calls it `error`, Open WebUI `detail`, and the others `message` or `error.message`.
        """
        said: Any = body.decode(errors="replace")
        with suppress(msgspec.DecodeError):
            said = msgspec.json.decode(said)
        for name in ("detail", "error", "message"):
            if isinstance(said, dict) and said.get(name):
                said = said[name]
        return self.printable(str(said))
