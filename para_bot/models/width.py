"""Finds how many requests a server works on at once, from how long its replies take."""

import math
from collections import deque
from dataclasses import dataclass

FIRST_LIMIT, MOST = 16, 64  # a server with fewer slots queues the rest, which costs it nothing
_LEAP = 4  # times the requests that ran without a wait, until the first has had to wait
_TOO_QUICK = 0.02  # seconds; the time of such a reply is mostly noise
_LONG_WAIT = 0.5  # of the time that the request itself took
_REMEMBERED = 4 * MOST  # replies
_LEAST_SAMPLE = 6  # replies, to measure a limit's throughput by
_GAIN = 1.2  # in throughput, for which twice the requests are worth having under way
_STEADY_SAMPLES = 10  # after which the other limits are tried again
_PATIENCE = 4, 512  # replies before a server that has refused is tried with more: at first, and at most


@dataclass(frozen=True, slots=True)
class Timing:
    """How one reply went."""

    ended: float
    seconds: float  # from the request to the reply's end
    under_way: int  # the requests that the server had once this one was sent, itself included
    tokens: float  # a measure of its work
    working: float = 0  # the seconds that the server says it worked on it; 0 if it does not say
    waiting: float = 0  # and that it says the request waited


@dataclass(slots=True)
class _Span:
    """When a server worked on a request."""

    start: float
    end: float
    beside: float = 0  # the seconds of work on other requests in that time


class Width:
    """What is known of one model on one server. `concurrency` is the user's limit, or 0."""

    def __init__(self, concurrency: int) -> None:
        self.found = 0  # the most requests that the server was seen to work on at once
        self._most = concurrency or MOST
        self._wanted = concurrency or FIRST_LIMIT
        self._accepted = self._most  # how many the server takes without refusing one
        self._patience, self._since_change = _PATIENCE[0], 0
        self._refused_at = 0
        self._has_queued = False
        self._spans: deque[_Span] = deque(maxlen=_REMEMBERED)
        self._sample: list[Timing] = []
        self._rates: dict[int, float] = {}  # tokens a second, by limit
        self._steady = 0

    @property
    def limit(self) -> int:
        """How many requests may be under way."""
        return min(self._wanted, self._accepted)

    def refused(self, others: int) -> None:
        """Note that the server refused a request, or let it time out, while it had `others`."""
        if max(1, others) < self._accepted:
            self._accepted = max(1, others)
            is_again = self._accepted == self._refused_at
            self._patience = min(2 * self._patience, _PATIENCE[1]) if is_again else _PATIENCE[0]
        self._refused_at, self._since_change = self._accepted, 0
        self.found = min(self.found, self._accepted)

    def answered(self, timing: Timing) -> None:
        if min(timing.seconds, timing.working or math.inf) >= _TOO_QUICK:
            (self._follow_waits if timing.working else self._follow_throughput)(timing)
        self._since_change += 1
        if self._accepted < self._most and self._since_change >= self._patience + self._accepted:
            if self._accepted > self._refused_at:  # the last try went well
                self._patience = _PATIENCE[0]
            self._accepted, self._since_change = self._accepted + 1, 0

    def _follow_waits(self, timing: Timing) -> None:
        """Allow more requests for each that did not wait: many more at first, and later one.

        One that waited takes one away, down to a single spare, which keeps a slot from idling.
        """
        running = self._running(_Span(timing.ended - min(timing.working, timing.seconds), timing.ended))
        self.found = max(self.found, min(running, self._accepted))
        if timing.waiting > _LONG_WAIT * timing.working:
            self._wanted = max(running + 1, self._wanted - 1)
            self._has_queued = True
        elif not self._has_queued:
            self._wanted = max(self._wanted, _LEAP * timing.under_way)
        elif self._wanted < 2 * max(running, timing.under_way):  # else there is too little work to tell
            self._wanted += 1
        self._wanted = min(self._wanted, self._most)

    def _running(self, new: _Span) -> int:
        """The most requests that ran at once of late, each counted for its share of another's time."""
        for span in self._spans:
            shared = max(0, min(span.end, new.end) - max(span.start, new.start))
            span.beside += shared
            new.beside += shared
        self._spans.append(new)
        return 1 + round(max(span.beside / (span.end - span.start) for span in self._spans))

    def _follow_throughput(self, timing: Timing) -> None:
        """Double the limit while that gives more tokens a second, and halve it while that gives as many."""
        limit = self.limit
        if timing.under_way != limit:
            return
        self._sample = [*(each for each in self._sample if each.under_way == limit), timing]
        if len(self._sample) < max(_LEAST_SAMPLE, limit // 2):
            return
        sample, self._sample = self._sample, []
        rate = limit * sum(each.tokens for each in sample) / sum(each.seconds for each in sample)
        self._steady += 1
        if self._steady > _STEADY_SAMPLES:
            self._rates, self._steady = {}, 0
        self._rates[limit] = rate
        fewer, more = math.ceil(limit / 2), min(2 * limit, self._most, self._accepted)
        if fewer < limit and rate < _GAIN * self._rates.get(fewer, 0):
            self._wanted = fewer
        elif more > limit and self._rates.get(more, math.inf) >= _GAIN * rate:
            self._wanted = more
        elif fewer not in self._rates:
            self._wanted = fewer
        else:
            self.found = limit
