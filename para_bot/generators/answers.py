"""What a generator's hooks return."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from para_bot.results import Gap

Matcher = Callable[[str], bool]  # takes a path from the top of the repository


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
    """What a site shows around its pages, in one language."""

    is_on: bool  # the site's build makes the language
    catalogs: list[Catalog] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    obstacles: list[Gap] = field(default_factory=list)  # would fail the build once the language is on
    keys: tuple[str, ...] = ()  # to translate in the catalogs; all if there are none
    settings: tuple[str, ...] = ()  # values under those keys that a program reads, and that so must stay


class Rule(NamedTuple):
    """The files that a site keeps out of its build."""

    hides: Matcher = lambda _: False
    covers_images: bool = False  # else the site publishes every image that a page shows
    covers_translations: bool = False  # a translation is built only if its source is


class Change(NamedTuple):
    """One change that `init` may make to a file."""

    path: str
    instruction: str = ""  # for a person who makes it by hand; empty for a file that is no config
    edit: Callable[[str], str] | None = None  # from the file's text to its new one; None if no edit is safe
    new_level: str = ""  # a key below which the edit moves some of those that the file has
