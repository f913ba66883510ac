"""What a rule is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from para_bot.findings import Severity
from para_bot.languages import Profile
from para_bot.quality.glossary import Terms


@dataclass(slots=True)
class Pair:
    """A source and its translation, tagged and as bare prose."""

    source: str
    target: str
    source_prose: str
    target_prose: str
    source_lang: str
    target_lang: str
    source_profile: Profile
    target_profile: Profile
    terms: Terms
    complete: bool


class Fault(NamedTuple):
    severity: Severity
    message: str
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    description: str
    faults: Callable[[Pair], "list[Fault]"]
