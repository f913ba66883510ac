"""The labels that are gathered from a site's config, as sources of files of strings."""

import json
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field

from para_bot.results import Gap
from para_bot.site.generators import Generator
from para_bot.site.tree import Tree


@dataclass(frozen=True, slots=True)
class SiteLanguage:
    """One site of a repository, and one language to show it in."""

    tree: Tree
    generator: Generator
    source_language: str
    code: str
    folder: str  # what the site calls the language

    def path(self, *parts: str) -> str:
        """Return a path from the top of the repository, given one from the site's folder."""
        return posixpath.normpath("/".join((self.generator.folder, *parts)))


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
