"""When a run must stop."""

import threading
import time


class Budget:
    """The time and token limits of one run, shared by its languages and threads. 0 is no limit."""

    def __init__(self, minutes: float = 0, tokens: int = 0, spent: int = 0) -> None:
        self._minutes, self._tokens = minutes, tokens
        self._started = time.monotonic()
        self.spent = spent  # tokens
        self._reserved = 0  # tokens that the requests under way may still cost
        self._lock = threading.Lock()
        self._reason = ""
        self.cancelled = False  # stopped from outside, so the process may have only seconds left

    def stop(self, reason: str) -> None:
        """End the run; an earlier reason stands. It takes no lock, so a signal handler may call it."""
        self._reason, self.cancelled = self._reason or reason, True

    def reserve(self, tokens: int) -> bool:
        """Set tokens aside for a request, unless those under way may reach the limit without it."""
        with self._lock:
            if 0 < self._tokens <= self.spent + self._reserved:
                return False
            self._reserved += tokens
            return True

    def release(self, tokens: int) -> None:
        with self._lock:
            self._reserved -= tokens

    def spend(self, tokens: int) -> None:
        with self._lock:
            self.spent += tokens

    @property
    def used(self) -> float:
        """The share that is used up, of whichever limit is nearer; 0 without limits."""
        minutes = (time.monotonic() - self._started) / 60
        return max(self._minutes and minutes / self._minutes, self._tokens and self.spent / self._tokens)

    @property
    def is_out_of_tokens(self) -> bool:
        return 0 < self._tokens <= self.spent

    @property
    def interrupted(self) -> str:
        """Why even requests under way must end, or ""."""
        if self._minutes and time.monotonic() - self._started >= self._minutes * 60:
            # Kept, so that a signal that comes later does not change the reason given.
            self._reason = self._reason or f"the time limit of {self._minutes:g} min was reached"
        return self._reason

    @property
    def stopped(self) -> str:
        """Why no further request may start, or ""."""
        if self.is_out_of_tokens:
            return self.interrupted or f"the limit of {self._tokens:,} tokens was reached"
        return self.interrupted
