"""Sets each unit of the translated pages beside its source, with how it stands. No model is asked."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from msgspec import structs

from para_bot.document.page import Unit
from para_bot.document.phrase import Phrase, join
from para_bot.engine.load import Loader
from para_bot.engine.parse import parse_translation
from para_bot.engine.plan import PlannedPage, preview
from para_bot.engine.scan import Scan, Work
from para_bot.errors import PageError, only_this_page
from para_bot.report.html.model import LanguageView, PageView, Reader, Side, Trouble, UnitView
from para_bot.results import Finding, Totals
from para_bot.sequences import match
from para_bot.similarity import ALIKE, likeness
from para_bot.state.codec import read_state
from para_bot.state.model import UnitRecord
from para_bot.sync.align.model import is_unsure, sources_of
from para_bot.sync.plan.memory import Memory
from para_bot.sync.plan.model import BlockPlan, PagePlan

_NEAR = 0.2  # the likeness that makes a text between the same neighbours an earlier wording


def side_by_side(scan: Scan, commit: str, name: str, only: Container[str] | None = None) -> LanguageView:
    """Return the chosen pages, or `only` the translations at these paths.

    Changes count from `commit`, which the reader knows as `name`. Without one, all text is new.
    """
    loader, tree, judge = Loader(scan), scan.site.tree, scan.conditions.judge
    queued = {work.page: work for work in scan.work}
    chosen = [x for x in scan.pages if x.source in scan.chosen and (only is None or x.target in only)]
    works = [queued.get(page) or Work(page, page, Totals(), False, 0) for page in chosen]
    pages = [_page(loader, work, commit) for work in works if tree.exists(work.origin.target)]
    languages, probe = (scan.site.config.source_language, scan.lang), judge.verdict if judge else "not run"
    return LanguageView(*languages, tuple(pages), len(works) - len(pages), probe, name)


def _page(loader: Loader, work: Work, commit: str) -> PageView:
    try:
        with only_this_page():
            page = preview(loader, Memory(), work)
            units = _with_changes(list(_units(page.planned.plan)), *_earlier(loader, page.planned, commit))
            in_file = page.planned.target_encoding.line_in_file
            placed = tuple(replace(unit, line=in_file(unit.line)) for unit in units)
            return PageView(work.page.target, placed, page.update.totals)
    except PageError as error:
        return PageView(work.page.target, (), Totals(), str(error))


def _units(plan: PagePlan) -> Iterator[UnitView]:
    line = 1
    for block in plan.blocks:
        row = block.row
        line = row.target[0].line if row.target else line
        sources, targets = (
            [x for each in side for x in each.units] for side in (sources_of(row), row.target)
        )
        if sources and targets and len(sources) != len(targets):  # a person split or joined them
            sources, targets = [_as_one(sources)], [_as_one(targets)]
        for index, (source, target) in enumerate(zip_longest(sources, targets)):
            yield _unit(plan, block, index, source, target, target.line if target else line)


def _as_one(units: Sequence[Unit]) -> Unit:
    return structs.replace(units[0], phrase=join((unit.phrase for unit in units), " "))


def _unit(
    plan: PagePlan, block: BlockPlan, index: int, source: Unit | None, target: Unit | None, line: int
) -> UnitView:
    planned = block.units[index] if index < len(block.units) else None
    record = planned.record if planned else next(iter(block.held[index:]), UnitRecord(""))
    by_person = block.row.by_person and record.status in ("done", "stale")
    trouble = _trouble(record, plan.policy.threshold, by_person=by_person)
    if is_unsure(block.row):
        trouble, by_person = "unsure", False
    elif planned and planned.segments and record.status != "pending":
        trouble = "waiting"
    if source and target and record.status in ("todo", "pending") and source.plain == target.plain:
        target = None  # the page shows its source
    findings: tuple[Finding, ...] = ()
    if (
        source
        and target
        and record.score < 100
        and not (record.accepted or by_person or trouble == "waiting")
    ):
        pair = plan.format.prose.compare(source, source.phrase, target.phrase)
        findings = plan.policy.check(pair.source, pair.translation)  # the state has only their cost
    return UnitView(
        line,
        Side(source.phrase if source else None),
        Side(target.phrase if target else None),
        is_heading=bool(source and source.setting == "heading"),
        trouble=trouble,
        reader=_reader(record, by_person=by_person) if target or by_person else "",
        risk=record.risk,
        unsure=record.unsure if trouble == "in doubt" else (),
        findings=findings,
    )


def _trouble(record: UnitRecord, threshold: int, *, by_person: bool) -> Trouble:
    if record.status != "done":
        return "waiting" if record.status == "todo" else record.status
    if record.accepted:
        return ""
    if record.in_doubt:
        return "in doubt"
    return "flagged" if record.score < threshold and not by_person else ""


def _reader(record: UnitRecord, *, by_person: bool) -> Reader:
    if by_person and not record.revised:
        return "person"
    if record.reviewed:
        return "reviewed"
    return "accepted" if record.accepted else "unread"


def _earlier(loader: Loader, page: PlannedPage, commit: str) -> tuple[list[Unit], list[Unit]]:
    """Return the units of a translation at `commit`, after those of the source that it was made from."""
    commits, origin, plan = loader.scan.site.tree.commits(), page.work.origin, page.plan
    if not (commit and (target := commits.file_at(commit, origin.target))):
        return [], []
    with suppress(PageError):
        targets = plan.target if target == page.target else parse_translation(origin, target)
        state = read_state(commits.file_at(commit, origin.state), origin.state)
        is_same = not state or state.source == plan.source.text.removesuffix(plan.source.tail)
        return (
            origin.format.parse(state.source) if state and not is_same else plan.source
        ).units, targets.units
    return [], []


def _with_changes(units: list[UnitView], sources: list[Unit], targets: list[Unit]) -> Iterator[UnitView]:
    """Yield the units, each with its earlier texts among `sources` and `targets` if they differ."""
    old_sources = _partners([unit.source.text for unit in units], [unit.phrase for unit in sources])
    old_targets = _partners([unit.target.text for unit in units], [unit.phrase for unit in targets])
    known = {unit.phrase.key for unit in sources}, {unit.phrase.key for unit in targets}
    for unit, *earlier in zip(units, old_sources, old_targets, strict=True):
        sides = unit.source, unit.target
        are_new = [bool(x.text and x.text.key not in keys) for x, keys in zip(sides, known, strict=True)]
        source, target = (
            replace(side, before=old) if is_new else side
            for side, old, is_new in zip(sides, earlier, are_new, strict=True)
        )
        yield replace(unit, source=source, target=target, is_changed=any(are_new))


def _partners(now: Sequence[Phrase | None], before: Sequence[Phrase]) -> list[Phrase | None]:
    """Return for each text the earlier one that it continues, if any."""
    texts = [phrase.plain if phrase else "" for phrase in now]

    def alike(i: int, j: int) -> float:
        return likeness(texts[i], before[j].plain)

    keys = [phrase.key if phrase else "" for phrase in now], [phrase.key for phrase in before]
    found = match(*keys, near=lambda i, j: alike(i, j) - _NEAR, far=lambda i, j: alike(i, j) - ALIKE)
    return [before[found[i]] if i in found else None for i in range(len(now))]
