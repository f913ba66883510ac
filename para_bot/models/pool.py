"""A model on one or more servers: shares the work, and drops a server that has failed."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from para_bot.errors import ServiceError
from para_bot.models.failures import MissingModelError, PassingError, UnusableError
from para_bot.models.server import Server
from para_bot.translate.model import ModelInfo, Reply, Request

T = TypeVar("T")
log = logging.getLogger(__name__)


class Pool:
    """The `Model` that sends each request to the server with the most room."""

    def __init__(self, name: str, servers: Sequence[Server]) -> None:
        self.name = name
        self._given = dict.fromkeys(servers, 0)  # the requests that each has
        self._lock = threading.Lock()
        self._aborted = False
        self._asking = threading.Lock()
        self._info: ModelInfo | None = None

    @property
    def slots(self) -> int:
        return max(1, sum(server.lane.width.limit for server in self._given if not server.failure))

    @property
    def width(self) -> int:
        return sum(server.lane.width.found for server in self._given)

    def info(self) -> ModelInfo:
        with self._asking:
            if self._info is None:
                found = [self._run_on([server], Server.info) for server in self._given]
                self._info = self._combined_info([info for info in found if info])
            return self._info

    def chat(self, request: Request) -> Reply:
        self.info()
        while not (reply := self._run_on(list(self._given), partial(Server.chat, request=request))):
            self._raise_if_over()
        return reply

    def abort(self) -> None:
        self._aborted = True
        for server in self._given:
            server.end()

    def _combined_info(self, found: Sequence[ModelInfo]) -> ModelInfo:
        """The facts that hold for all the servers. It warns if their builds of the model differ."""
        self._raise_if_over()
        if len({info.digest for info in found}) > 1:
            log.warning("The servers hold different builds of %s. Pull it again on each.", self.name)
        limit = min((info.context_limit for info in found if info.context_limit), default=0)
        return replace(found[0], context_limit=limit)

    def _run_on(self, servers: Sequence[Server], work: Callable[[Server], T]) -> T | None:
        """The result of `work` on the least busy of `servers`; None if that one fails, or none is left."""
        with self._lock:
            live = [server for server in servers if not server.failure]
            if self._aborted or not live:
                return None
            server = min(live, key=lambda each: self._given[each] / each.lane.width.limit)
            self._given[server] += 1
        try:
            return work(server)
        except PassingError as error:
            self._drop(server, UnusableError(f"{error} Trying again did not help: see the server's log."))
        except UnusableError as error:
            self._drop(server, error)
        finally:
            with self._lock:
                self._given[server] -= 1
        return None

    def _drop(self, server: Server, failure: UnusableError) -> None:
        with self._lock:
            if server.failure:
                return
            server.end(failure)
            if not all(other.failure for other in self._given):
                log.warning("%s Going on without this server.", failure)

    def _raise_if_over(self) -> None:
        if self._aborted:
            raise ServiceError(f"The requests to {self.name} were stopped.")
        failures = [server.failure for server in self._given]
        if all(failures):
            missing = any(isinstance(failure, MissingModelError) for failure in failures)
            raise (MissingModelError if missing else ServiceError)(" ".join(map(str, failures)))
