"""A model on one server: makes a request, tries again, and tells a bad text from a bad server."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import tenacity

from para_bot.config.schema import ModelConfig
from para_bot.errors import ServiceError
from para_bot.models.api import Api, RawReply, to_reply
from para_bot.models.connection import Connection
from para_bot.models.failures import (
    BadOutputError,
    BusyError,
    CrowdedError,
    DeadlineError,
    PassingError,
    RejectedError,
    UnusableError,
)
from para_bot.models.gate import gate_to
from para_bot.models.width import Timing
from para_bot.results import Usage
from para_bot.translate.model import EASY_TEXT, ModelInfo, Reply, Request

log = logging.getLogger(__name__)

TRIES = 5
TRIES_AT_A_LIMIT = 7  # their pauses outlast a limit that counts requests by the minute
MOST_BAD_TEXTS = 12  # requests in a row; one bad text spoils up to seven, as its batch is halved
_LONGEST_PAUSE = 30
_PROMPT_TOKEN = 0.05  # of the time that a token of the reply takes


class Server:
    """One server and what is known of it. Any thread may use it. `pause` replaces the waits between tries."""

    def __init__(
        self,
        url: str,
        api: Api,
        config: ModelConfig,
        env: Mapping[str, str],
        pause: Callable[[float], None] | None,
    ) -> None:
        self.url = url
        self.failure: UnusableError | None = None
        self._api, self._pause = api, pause
        gate = self._gate = gate_to(url)
        self._connect = partial(Connection, url, config, env, lambda: gate.moved_at)
        self.lane = self._gate.lane(config.name, config.concurrency)
        self._connections = [self._connect()]  # which raises now for a bad address or key
        self._idle = list(self._connections)
        self._lock = threading.RLock()
        self._is_over = threading.Event()  # it has failed, or was aborted
        self._gives_logprobs: dict[int, bool] = {}  # by the alternatives asked for, once a reply shows it
        self._fails_on_texts = False  # it has failed on a text while it answered others
        self._bad_texts = 0  # since its last good reply

    def info(self) -> ModelInfo:
        with self._connection() as connection:
            return self._retrying()(self._api.info, connection)

    def chat(self, request: Request) -> Reply:
        """The reply, after as many tries as it takes. A text that only ever fails gets a `failed` one."""
        attempt = partial(self._reply, request)
        with self._gate.admitted(self.lane, self._raise_if_over):
            if self._fails_on_texts:  # then a failure is looked into at once, with no pauses
                with suppress(PassingError):
                    return self._blaming_text(request, attempt)
            return self._blaming_text(request, partial(self._retrying(), attempt))

    def end(self, failure: UnusableError | None = None) -> None:
        """Make the requests that wait, and later ones, raise. With no `failure`, those under way do too."""
        with self._lock:
            self.failure = self.failure or failure
            self._is_over.set()
            for connection in () if failure else self._connections:
                connection.cut()
        self._gate.wake()

    def _raise_if_over(self) -> None:
        if self._is_over.is_set():
            raise self.failure or ServiceError(f"The request to {self.url} was stopped.")

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        with self._lock:
            self._raise_if_over()
            if not self._idle:
                self._connections.append(new := self._connect())
                self._idle.append(new)
            connection = self._idle.pop()
            connection.reached = any(each.reached for each in self._connections)
        try:
            yield connection
        finally:
            with self._lock:
                self._idle.append(connection)

    def _blaming_text(self, request: Request, tries: Callable[[], Reply]) -> Reply:
        """The result of `tries`. If they fail, it raises unless the server answers an easy text."""
        try:
            return self._counted(tries())
        except (PassingError, RejectedError) as error:
            if isinstance(error, BusyError) or not self._answers_easy_text(request):
                raise
        try:
            return self._counted(self._reply(request))  # the server may only just have recovered
        except (PassingError, RejectedError) as error:
            if isinstance(error, BusyError) or self._bad_texts >= MOST_BAD_TEXTS:
                raise
            log.warning("%s It answers other texts, so the run goes on.", error)
        self._fails_on_texts = True
        return self._counted(Reply("", complete=False, usage=Usage(requests=1), failed=True))

    def _counted(self, reply: Reply) -> Reply:
        self._bad_texts = self._bad_texts + 1 if reply.failed else 0
        return reply

    def _answers_easy_text(self, request: Request) -> bool:
        try:
            self._reply(replace(request, messages=(EASY_TEXT,), max_tokens=8))
        except (PassingError, RejectedError):
            return False
        return True

    def _reply(self, request: Request) -> Reply:
        try:
            return to_reply(request, self._raw_reply(request))
        except BadOutputError:
            return to_reply(request, RawReply())

    def _raw_reply(self, request: Request) -> RawReply:
        """The server's reply. A server that has ignored or refused log-probabilities is asked for none."""
        if not request.logprobs:
            return self._send(request)
        plain = replace(request, logprobs=False, top_logprobs=0)
        if not self._gives_logprobs.get(request.top_logprobs, True):
            return self._send(plain)
        try:
            raw = self._send(request)
        except RejectedError:
            raw = self._send(plain)
        if raw.text.strip():
            self._gives_logprobs.setdefault(request.top_logprobs, bool(raw.tokens))
        return raw

    def _send(self, request: Request) -> RawReply:
        """One try. How it went tells the gate about the server's width."""
        try:
            with (
                self._gate.sending(self.lane, self._raise_if_over) as under_way,
                self._connection() as connection,
            ):
                started = time.monotonic()
                raw = self._api.chat(connection, request)
                ended, tokens = time.monotonic(), 1 + raw.output_tokens + _PROMPT_TOKEN * raw.prompt_tokens
                self._gate.answered(
                    self.lane, Timing(ended, ended - started, under_way, tokens, raw.working, raw.waiting)
                )
        except CrowdedError:
            self._gate.refused(self.lane)
            raise
        return raw

    def _retrying(self) -> tenacity.Retrying:
        failures = deadlines = 0
        answers = self.lane.answers

        def count(state: tenacity.RetryCallState) -> None:
            nonlocal failures, deadlines, answers
            is_serving_others = isinstance(_error(state), BusyError) and self.lane.answers > answers
            failures, answers = 1 if is_serving_others else failures + 1, self.lane.answers
            deadlines += isinstance(_error(state), DeadlineError)

        def stop(state: tenacity.RetryCallState) -> bool:
            is_at_limit = isinstance(_error(state), BusyError) and answers
            # A missed deadline has cost the whole timeout, so it is forgiven only once.
            return failures >= (TRIES_AT_A_LIMIT if is_at_limit else TRIES) or deadlines > 1

        def warn(state: tenacity.RetryCallState) -> None:
            if not (isinstance(_error(state), BusyError) and self.lane.sent):  # else it only shows its width
                log.warning("%s Trying again in %.0f s.", _error(state), state.upcoming_sleep)

        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingError),
            after=count,
            stop=stop,
            wait=lambda state: max(min(2.0**failures, _LONGEST_PAUSE), _error(state).retry_after),
            before_sleep=warn,
            sleep=self._sleep,
            reraise=True,
        )

    def _sleep(self, seconds: float) -> None:
        (self._pause or self._is_over.wait)(seconds)
        self._raise_if_over()  # another request may have used up its tries


def _error(state: tenacity.RetryCallState) -> PassingError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, PassingError)
    return error
