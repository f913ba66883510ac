"""What is wrong with a translation, and what it cost: the values that every layer passes on."""

from typing import Literal

from msgspec import Struct

Severity = Literal["minor", "major", "critical"]


class Finding(Struct, frozen=True, omit_defaults=True):
    check: str  # a rule's id, or `judge:<category>`
    severity: Severity
    message: str
    quote: str = ""


class Usage(Struct, frozen=True):
    requests: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0
    busy_seconds: float = 0.0  # as the model server counts them

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.prompt_tokens + other.prompt_tokens,
            self.output_tokens + other.output_tokens,
            self.busy_seconds + other.busy_seconds,
        )
