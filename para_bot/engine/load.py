"""Reads and parses a language's pages and states."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from msgspec import structs

from para_bot.document.digest import file_digest
from para_bot.document.page import Block, Page, Unit
from para_bot.engine.bases import Bases
from para_bot.engine.earlier import Past, earlier_state
from para_bot.engine.parse import parse_source, parse_translation
from para_bot.engine.scan import Scan
from para_bot.errors import passing_over_page
from para_bot.formats import is_strings
from para_bot.formats.keyed.front import find_front
from para_bot.formats.markdown.notices import is_edited
from para_bot.languages import length_ratio
from para_bot.quality.glossary import Terms
from para_bot.quality.rules import Checker
from para_bot.site.pages import PageRef
from para_bot.state.codec import read_checkpoint, read_state
from para_bot.state.model import PageState
from para_bot.sync.align import align
from para_bot.sync.align.from_state import new_edits, recall
from para_bot.sync.align.model import Added, Matched, OldRow, Row, Version, translation_of
from para_bot.sync.align.state_checks import without_leftovers
from para_bot.sync.plan.memory import Memory

_PAGES_FOR_HABITS = 80
_HABIT = 0.7  # the share of pages that must do a thing for it to be the team's way


class Loader:
    """Loads the pages of one scan. A page that cannot be read raises `PageError`.

    `made_from` is a revision of the source that the translations without a state were made from.
    """

    def __init__(self, scan: Scan, made_from: str = "") -> None:
        self.scan = scan
        self._tree, self._config = scan.site.tree, scan.site.config
        self.length_ratio = length_ratio(self._config.source_language, scan.lang)
        self.past = Past(self._tree, scan.lang)
        self.bases = Bases(scan, self.past, self.length_ratio, made_from)

    def version(self, page: PageRef, target: bytes | None, state: bytes | None) -> Version:
        """Return a translation with its state, or else with the source that git says it was made from."""
        recorded = read_state(state, page.state)
        if target and not recorded and (state is not None or self.past.had_state(page)):
            state = earlier_state(self._tree, page, is_damaged=state is not None)
            recorded = read_state(state, page.state)
        checkpoint = read_checkpoint(state)
        if recorded and checkpoint and checkpoint.settings != self.scan.conditions.settings[page.section]:
            recorded = structs.replace(recorded, settings_changed=True)
        version = Version(parse_translation(page, target), recorded)
        if version.state or not version.page.blocks:
            return version
        return self.bases.with_base(page, version.page)

    @cached_property
    def checker(self) -> Checker:
        config, terms = self._config, self.scan.conditions.terms or Terms()
        return Checker(config.source_language, self.scan.lang, config.checks, terms)

    def leaves_out(self, key: Block) -> bool:
        """Return whether the team's translations go without a key of the source's front matter.

        If they drop `tier: free`, that says nothing of `tier: staff`: the key must have the value that they
        usually drop. One that only describes the page may have any value.
        """
        dropped = self._keys_left_out.get(key.name, []) if key.effect != "hides" else []
        return (
            bool(dropped) if key.effect == "describes" else dropped.count(key.key) > max(1, len(dropped) / 2)
        )

    @cached_property
    def _keys_left_out(self) -> dict[str, list[str]]:
        """By name, the keys that most of people's translations lack, as each of their sources has it."""
        had: Counter[str] = Counter()
        lacked: defaultdict[str, list[str]] = defaultdict(list)
        for page in islice(self._peoples_pages(), _PAGES_FOR_HABITS):
            with passing_over_page():
                target = self._tree.read(page.target, page.target_limit + 1)
                source = _front_matter(page, page.decode_source(page.read_source())[0])
                translation = _front_matter(page, page.decode_target(target)[0])
                if any(block.role == "opens keys" for block in translation.blocks):
                    keys = {block.name: block.key for block in source.blocks if block.is_keyed}
                    had.update(keys.keys())
                    for name in keys.keys() - {block.name for block in translation.blocks}:
                        lacked[name].append(keys[name])
        return {name: keys for name, keys in lacked.items() if len(keys) > _HABIT * had[name]}

    def _peoples_pages(self) -> Iterator[PageRef]:
        """Yield the Markdown pages whose translation is mostly people's, or has no state yet."""
        for page in self.scan.pages:
            if not is_strings(page.target) and self._tree.is_file(page.target):
                checkpoint = read_checkpoint(self._tree.read(page.state))
                if not checkpoint or checkpoint.totals.human > checkpoint.totals.machine:
                    yield page

    def rows(self, page: PageRef) -> tuple[Row, ...]:
        """Return the translation as it is, aligned with the source as it is."""
        version = self.version(page, self._tree.read(page.target), self._tree.read(page.state))
        return align(self._source_now(page), version, page.format, self.length_ratio, keep_copies=True).rows

    def peoples_text(self, page: PageRef) -> str:
        """Return what people wrote in a translation that is about to be deleted."""
        target, state = self._tree.read(page.target), self._tree.read(page.state)
        if not read_state(state, page.state):
            return parse_translation(page, target).text
        version = self.version(page, target, state)
        rows = (row for row in self._recorded_rows(page, version) if isinstance(row, Matched | Added))
        notice = page.decode_target(target)[1].notice
        edited = [notice.text] if notice and notice.text and is_edited(notice) else []
        return "\n".join([*edited, *(translation_of(row) for row in rows if row.by_person)])

    def memory(self) -> Memory:
        """Return a translation memory that holds all of the language's states."""
        scan, memory = self.scan, Memory(self.scan.conditions.recipe)
        for path in scan.states:
            with passing_over_page():
                state = read_state(self._tree.read(path), path)
                if state and state.merged:
                    state = self._shown_part(state, path)
                for record in state.records if state else ():
                    memory.learn(record.units, by_person=record.person)
        # A section may have moved to a page that is planned before the one where a person just edited it.
        pages = [work.origin for work in scan.work if work.source_changed] + scan.deleted
        for page in pages if len(pages) > 1 else ():
            with passing_over_page():
                target, saved = self._tree.read(page.target), self._tree.read(page.state)
                checkpoint = read_checkpoint(saved)
                if target and checkpoint and checkpoint.target != file_digest(target):
                    rows = self._recorded_rows(page, self.version(page, target, saved))
                    memory.learn_edits(new_edits(rows, self._source_now(page)))
        return memory

    def _source_now(self, page: PageRef) -> Page:
        return parse_source(self.scan, page, page.read_source())

    def _shown_part(self, state: PageState, path: str) -> PageState | None:
        """Return a merged state with just the records that its translation still shows."""
        page = next((page for page in self.scan.pages if page.state == path), None)
        if not page:
            return None
        translation = parse_translation(page, self._tree.read(page.target))
        return without_leftovers(state, Page(), translation, page.format)

    def _recorded_rows(self, page: PageRef, version: Version) -> list[OldRow]:
        """Return a translation's rows against the source in its state."""
        if not version.state:
            return []
        return recall(version.state, Page(), version.page, page.format, self.length_ratio)


def _front_matter(page: PageRef, text: str) -> Page:
    front = find_front(text)
    return page.format.parse(text[: front.end]) if front else Page()


def unit_pairs(sources: Iterable[Block], row: Row) -> list[tuple[Unit, Unit]]:
    """Return each unit of `sources` beside its translation in `row`; none if their numbers differ."""
    units, translated = ([unit for block in side for unit in block.units] for side in (sources, row.target))
    return list(zip(units, translated, strict=True)) if len(units) == len(translated) else []
