"""What `adopt` found, as lines and as JSON. Field names are the JSON output's, so they are kept."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, get_args

from msgspec import Struct, structs

from para_bot.report.layout import count
from para_bot.report.terminal import one_line
from para_bot.results import Usage

Lack = Literal["missing", "outdated", "unsure"]
_WORDS = {"outdated": "behind"}  # for people. The JSON keeps its released name
_LISTED = 100  # passages of each kind, in the terminal
_QUOTED_CHARS = 70


class Passage(Struct, frozen=True):
    """A block that needs work or a look. It is placed in the translation, or else in the source."""

    lack: Lack
    reason: str
    path: str
    line: int
    source: str
    target: str


class PagePairing(Struct, frozen=True):
    source: str
    target: str
    units: int = 0  # of the source
    paired: int = 0  # those that have a translation for certain, current or not
    passages: tuple[Passage, ...] = ()
    skipped: str = ""  # why nothing was recorded


class Adoption(Struct, frozen=True):
    """What `adopt` did for one language."""

    language: str
    pages: tuple[PagePairing, ...]
    missing_pages: tuple[str, ...]  # source pages with no translation
    known_pages: int  # that had a state already
    usage: Usage = Usage()
    stopped: str = ""
    error: str = ""

    @property
    def units(self) -> int:
        return sum(page.units for page in self.pages)

    @property
    def paired(self) -> int:
        return sum(page.paired for page in self.pages)

    @property
    def share(self) -> float | None:
        """The paired units in percent, rounded down."""
        return self.paired * 1000 // self.units / 10 if self.units else None

    def passages(self, lack: Lack) -> list[Passage]:
        return [passage for page in self.pages for passage in page.passages if passage.lack == lack]


def adoption_lines(adoption: Adoption) -> Iterator[str]:
    """The lists of what needs work, and then the counts."""
    yield from _listed("Pages with no translation", adoption.missing_pages)
    for lack in get_args(Lack):
        yield from _listed(
            _WORDS.get(lack, lack).capitalize(), list(map(_passage_line, adoption.passages(lack)))
        )
    yield from (one_line(f"{page.source}: {page.skipped}") for page in adoption.pages if page.skipped)
    name, recorded = adoption.language, sum(not page.skipped for page in adoption.pages)
    known = f"; {adoption.known_pages:,} had a state already" if adoption.known_pages else ""
    lacking = f"; {len(adoption.missing_pages):,} not translated" if adoption.missing_pages else ""
    yield f"{name}: {count(recorded, 'page')} recorded{known}{lacking}."
    if adoption.units:
        lacks = ", ".join(
            f"{len(adoption.passages(lack)):,} {_WORDS.get(lack, lack)}" for lack in get_args(Lack)
        )
        paired = f"{adoption.paired:,} of {count(adoption.units, 'unit')} paired ({adoption.share:g}%)"
        yield f"{name}: {paired}. Blocks: {lacks}."
    if (usage := adoption.usage).requests:
        yield f"{name}: the judge took {count(usage.requests, 'request')}, {count(usage.tokens, 'token')}."
    if adoption.stopped:
        yield one_line(f"{name}: stopped early: {adoption.stopped}. Run it again for the other pages.")


def _listed(title: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield f"{title}:"
    yield from (f"  {one_line(line)}" for line in lines[:_LISTED])
    if lines[_LISTED:]:
        yield f"  and {len(lines) - _LISTED:,} more; --json lists them all."


def _passage_line(passage: Passage) -> str:
    text = " ".join((passage.target or passage.source).split())
    quoted = text if len(text) <= _QUOTED_CHARS else f"{text[:_QUOTED_CHARS]}…"
    return f"{passage.path}:{passage.line}: {passage.reason}: {quoted}"


def adoption_json(adoptions: Sequence[Adoption]) -> dict[str, Any]:
    def language_json(adoption: Adoption) -> dict[str, Any]:
        counts = {lack: len(adoption.passages(lack)) for lack in get_args(Lack)}
        shares = {"units": adoption.units, "paired": adoption.paired, "share": adoption.share}
        return structs.asdict(adoption) | shares | counts

    return {"languages": list(map(language_json, adoptions))}
