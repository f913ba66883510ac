"""The labels that are gathered from a site's config, as sources of files of strings."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from para_bot.results import Gap


@dataclass(frozen=True, slots=True)
class Catalog:
    """Labels that go into one JSON file of a language. No file holds their source."""

    name: str  # among the site's catalogs
    target: str
    labels: Mapping[str, object]

    @property
    def source(self) -> bytes:
        return json.dumps(self.labels, ensure_ascii=False, indent=2, default=str).encode() + b"\n"


@dataclass(frozen=True, slots=True)
class Navigation:
    is_on: bool  # the site's build makes the language
    catalogs: list[Catalog] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    obstacles: list[Gap] = field(default_factory=list)  # would fail the build once the language is on
    keys: tuple[str, ...] = ()  # to translate in the catalogs; all if there are none
    settings: tuple[str, ...] = ()  # values under those keys that a program reads, and that so must stay
