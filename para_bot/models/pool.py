"""A model on one or more servers: shares the work, tries again, and drops a server that has failed."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

import tenacity

from para_bot.errors import ServiceError
from para_bot.models.api import Api, RawReply, to_reply
from para_bot.models.connection import Connection
from para_bot.models.failures import (
    BadOutputError,
    BusyError,
    DeadlineError,
    MissingModelError,
    PassingError,
    RejectedError,
    UnusableError,
)
from para_bot.results import Usage
from para_bot.translate.model import EASY_TEXT, ModelInfo, Reply, Request

T = TypeVar("T")
log = logging.getLogger(__name__)

TRIES = 5
MOST_BAD_TEXTS = 12  # requests in a row; one bad text spoils up to seven, as its batch is halved
BACKOFF = tenacity.wait_exponential(multiplier=2, max=30)


class Server:
    """One server and what is known of it. It has a connection for each request that it may serve at once."""

    def __init__(self, url: str, api: Api, connections: Sequence[Connection]) -> None:
        self.url = url
        self.connections = tuple(connections)
        self.idle = list(connections)
        self.failure: UnusableError | None = None
        self._api = api
        self._gives_logprobs: dict[int, bool] = {}  # by the alternatives asked for, once a reply shows it
        self._fails_on_texts = False  # it has failed on a text while it answered others
        self._bad_texts = 0  # since its last good reply

    def info(self, connection: Connection, retrying: tenacity.Retrying) -> ModelInfo:
        try:
            return retrying(self._api.info, connection)
        finally:
            for other in self.connections:
                other.reached |= connection.reached

    def chat(self, connection: Connection, retrying: tenacity.Retrying, request: Request) -> Reply:
        """The reply, after as many tries as it takes. A text that only ever fails gets a `failed` one."""
        attempt = partial(self._reply, connection, request=request)
        if self._fails_on_texts:  # then a failure is looked into at once, with no pauses
            with suppress(PassingError):
                return self._blaming_text(connection, request, attempt)
        return self._blaming_text(connection, request, partial(retrying, attempt))

    def _blaming_text(self, connection: Connection, request: Request, tries: Callable[[], Reply]) -> Reply:
        """The result of `tries`. If they fail, it raises unless the server answers an easy text."""
        try:
            return self._counted(tries())
        except (PassingError, RejectedError) as error:
            if isinstance(error, BusyError) or not self._answers_easy_text(connection, request):
                raise
        try:
            return self._counted(self._reply(connection, request))  # the server may only just have recovered
        except (PassingError, RejectedError) as error:
            if isinstance(error, BusyError) or self._bad_texts >= MOST_BAD_TEXTS:
                raise
            log.warning("%s It answers other texts, so the run goes on.", error)
        self._fails_on_texts = True
        return self._counted(Reply("", complete=False, usage=Usage(requests=1), failed=True))

    def _counted(self, reply: Reply) -> Reply:
        self._bad_texts = self._bad_texts + 1 if reply.failed else 0
        return reply

    def _answers_easy_text(self, connection: Connection, request: Request) -> bool:
        try:
            self._reply(connection, replace(request, messages=(EASY_TEXT,), max_tokens=8))
        except (PassingError, RejectedError):
            return False
        return True

    def _reply(self, connection: Connection, request: Request) -> Reply:
        try:
            return to_reply(request, self._raw_reply(connection, request))
        except BadOutputError:
            return to_reply(request, RawReply())

    def _raw_reply(self, connection: Connection, request: Request) -> RawReply:
        """The server's reply. A server that has ignored or refused log-probabilities is asked for none."""
        plain = replace(request, logprobs=False, top_logprobs=0)
        if not request.logprobs or not self._gives_logprobs.get(request.top_logprobs, True):
            return self._api.chat(connection, plain)
        try:
            raw = self._api.chat(connection, request)
        except RejectedError:
            raw = self._api.chat(connection, plain)
        if raw.text.strip():
            self._gives_logprobs.setdefault(request.top_logprobs, bool(raw.tokens))
        return raw


class Pool:
    """The `Model` that sends each request to the least busy of its servers."""

    def __init__(self, name: str, servers: Sequence[Server], pause: Callable[[float], None] | None) -> None:
        self.name = name
        self.slots = sum(len(server.connections) for server in servers)
        self._servers = servers
        self._pause = pause
        self._changed = threading.Condition()  # re-entrant, so that a signal handler may abort
        self._aborted = False
        self._asking = threading.Lock()
        self._info: ModelInfo | None = None

    def info(self) -> ModelInfo:
        with self._asking:
            if self._info is None:
                found = [self._run_on([server], Server.info) for server in self._servers]
                self._info = self._combined_info([info for info in found if info])
            return self._info

    def chat(self, request: Request) -> Reply:
        self.info()
        while not (reply := self._run_on(self._servers, partial(Server.chat, request=request))):
            self._raise_if_over()
        return reply

    def abort(self) -> None:
        with self._changed:
            self._aborted = True
            self._changed.notify_all()
        for server in self._servers:
            for connection in server.connections:
                connection.cut()

    def _combined_info(self, found: Sequence[ModelInfo]) -> ModelInfo:
        """The facts that hold for all the servers. It warns if their builds of the model differ."""
        self._raise_if_over()
        if len({info.digest for info in found}) > 1:
            log.warning("The servers hold different builds of %s. Pull it again on each.", self.name)
        limit = min((info.context_limit for info in found if info.context_limit), default=0)
        return replace(found[0], context_limit=limit)

    def _run_on(
        self, servers: Sequence[Server], work: Callable[[Server, Connection, tenacity.Retrying], T]
    ) -> T | None:
        """The result of `work` on the least busy of `servers`; None if that one fails, or none is left."""
        with self._changed:
            while True:
                live = [server for server in servers if not server.failure]
                if self._aborted or not live:
                    return None
                server = max(live, key=lambda server: len(server.idle))
                if server.idle:
                    connection = server.idle.pop()
                    break
                self._changed.wait()
        try:
            return work(server, connection, self._retrying(server))
        except PassingError as error:
            self._drop(server, UnusableError(f"{error} Trying again did not help: see the server's log."))
        except UnusableError as error:
            self._drop(server, error)
        finally:
            with self._changed:
                server.idle.append(connection)
                self._changed.notify_all()
        return None

    def _retrying(self, server: Server) -> tenacity.Retrying:
        deadlines = 0

        def stop(state: tenacity.RetryCallState) -> bool:
            nonlocal deadlines
            # A missed deadline has cost the whole timeout, so it is forgiven only once.
            deadlines += isinstance(_error(state), DeadlineError)
            return state.attempt_number >= TRIES or deadlines > 1

        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingError),
            stop=stop,
            wait=lambda state: max(BACKOFF(state), _error(state).retry_after),
            before_sleep=lambda state: log.warning(
                "%s Trying again in %.0f s.", _error(state), state.upcoming_sleep
            ),
            sleep=partial(self._sleep, server),
            reraise=True,
        )

    def _sleep(self, server: Server, seconds: float) -> None:
        if self._pause:
            self._pause(seconds)
        else:
            with self._changed:
                self._changed.wait_for(lambda: self._aborted or server.failure, seconds)
        if server.failure:  # another request has used up its tries
            raise server.failure

    def _drop(self, server: Server, failure: UnusableError) -> None:
        with self._changed:
            if server.failure:
                return
            server.failure = failure
            if not all(other.failure for other in self._servers):
                log.warning("%s Going on without this server.", failure)

    def _raise_if_over(self) -> None:
        if self._aborted:
            raise ServiceError(f"The requests to {self.name} were stopped.")
        failures = [server.failure for server in self._servers]
        if all(failures):
            missing = any(isinstance(failure, MissingModelError) for failure in failures)
            raise (MissingModelError if missing else ServiceError)(" ".join(map(str, failures)))


def _error(state: tenacity.RetryCallState) -> PassingError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, PassingError)
    return error
