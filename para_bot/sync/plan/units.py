"""Decides what happens to one unit. docs/editing.md has the rules as a table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from para_bot.document.digest import digest
from para_bot.document.format import Prose
from para_bot.document.page import Unit
from para_bot.document.phrase import Phrase, unwrap
from para_bot.quality.glossary import Term, Terms
from para_bot.quality.score import PENALTIES
from para_bot.results import Finding
from para_bot.similarity import without_numbers
from para_bot.state.model import UnitRecord
from para_bot.sync.align.model import Matched, Row, is_behind
from para_bot.sync.phrases import as_correction, in_source_tags, paired_sentences, record_of
from para_bot.sync.plan.forms import revise_forms
from para_bot.sync.plan.memory import Memory, Remembered
from para_bot.sync.plan.model import Policy, UnitPlan, Unjudged
from para_bot.sync.plan.segments import Revision, afresh
from para_bot.sync.plan.sentence_memory import Passage, SentenceMemory
from para_bot.sync.plan.sentences import revise
from para_bot.sync.plan.stale import stale_unit
from para_bot.sync.plan.updates import mismatch_of_update, of_pasted_sentences, spares
from para_bot.tags import strip_tags


class CurrentUnit(Struct, frozen=True):
    """A unit as the translation has it now."""

    row: Matched
    old: Phrase  # its source when the state was written
    unit: Unit
    index: int = 0  # among its block's units, of which two may have the same source

    @property
    def recorded(self) -> UnitRecord | None:
        """Its record in the state."""
        records, key = self.row.records, digest(self.old.plain)
        return next((record for record in (*records[self.index :], *records) if record.key == key), None)

    @property
    def earlier_wording(self) -> str:
        """What it said when the state was written, if that is known; for a cell, perhaps its whole row."""
        row, recorded = self.row, self.recorded
        if row.joined:
            first = row.excerpt or " ".join(record.text for record in row.records)
            return " ".join([first, *(record.text for part in row.joined for record in part.records)]).strip()
        return (recorded.text if recorded else "") or row.excerpt

    @property
    def is_reworded(self) -> bool:
        """Whether a person has changed its words since, and not only its markup or another cell."""
        earlier, now = strip_tags(self.earlier_wording).split(), strip_tags(self.unit.plain).split()
        is_same = " ".join(now) in " ".join(earlier) if len(self.row.old.units) > 1 else earlier == now
        return self.row.edited and not is_same

    def _misses_words(self, recorded: UnitRecord) -> bool:
        """Return whether a person's edit leaves the unit waiting, as it changed only markup or numbers.

        Mending a link does not finish a unit whose source has a new sentence.
        """
        if not self.earlier_wording or _words(self.earlier_wording) != _words(self.unit.plain):
            return False
        if recorded.base:
            return _words(recorded.base.plain) != _words(self.old.plain)
        return is_behind(self.row)  # the edit follows the source's new change, and not what was amiss

    def record(self) -> UnitRecord | None:
        """Return its record, updated for people's edits; None if it was never translated or tried."""
        row, phrase, recorded = self.row, self.unit.phrase, self.recorded
        is_source = phrase.key == self.old.key
        if not recorded:
            if is_source and not row.by_person:
                return None
            return record_of(self.old, None if is_source else phrase)
        if not row.edited:
            return recorded
        if recorded.base or recorded.status == "stale":
            another_cell_was_edited = len(row.records) > 1 and strip_tags(phrase.text) in row.excerpt
            still_waits = recorded.status == "todo" or another_cell_was_edited or self._misses_words(recorded)
        else:
            still_waits = recorded.status != "done" and is_source
        if still_waits:
            return recorded
        # A person's edit finishes whatever was pending.
        edited = as_correction(record_of(self.old, phrase), recorded)
        return replace(edited, terms=recorded.terms, tries=recorded.tries)


class UnitPlanner(Struct, frozen=True):
    """Plans the units of one page."""

    prose: Prose
    policy: Policy
    memory: Memory
    sentences: SentenceMemory
    senses: Mapping[tuple[str, str], Remembered]  # see `known_senses`

    def new_unit(self, unit: Unit) -> UnitPlan:
        """Return the plan for a unit that has no translation."""
        return self._translated(UnitPlan(unit, UnitRecord(digest(unit.plain), status="todo"), unit.raw))

    def existing_unit(self, unit: Unit, current: CurrentUnit, text: str) -> UnitPlan:
        """Return the plan for the source's `unit`. `text` is its translation, fitted to its new place."""
        record = current.record()
        if not record:
            return self.new_unit(unit)
        policy, row, new = self.policy, current.row, unit.phrase
        base = record.base or (current.old if record.status in ("done", "stale") else None)
        by_person = bool(base) and row.by_person
        if policy.adopts_unread and by_person and not current.recorded:
            record = replace(record, revised=True)
        if record.key != (key := digest(new.plain)):
            record = replace(
                record, key=key, accepted=False, reviewed=False, keeps_reviewed=record.has_reviewed_text
            )
        kept = UnitPlan(
            unit,
            record,
            text if base else unit.raw,
            base=base,
            by_person=by_person,
            persons_text=current.unit.raw if by_person else "",
        )
        terms = policy.terms.find(new.plain)
        new_terms = [term for term in terms if base and term.fingerprint not in record.terms]
        broken = [term for term in new_terms if not term.obeyed_by(current.unit.plain)]
        if base and new_terms and not (row.by_person or unit.has_forms):
            in_sentences = self._broken_in_sentences(base, current.unit.phrase)
            broken = [term for term in new_terms if term in broken or term in in_sentences]
        if policy.redo(row, record) or (broken and not row.by_person):
            rejected = in_source_tags(current.unit.phrase, new).plain if base and base.key == new.key else ""
            revision = self.from_scratch(unit)
            if base and not (policy.redo(row, record) or unit.has_forms):
                revision = self._for_terms(base, new, current, broken) or revision
            return replace(kept, revision=revision, by_person=False, rejected=rejected)
        failed_like_this = record.status == "pending" and record.stamp == policy.stamp
        if failed_like_this and current.old.key == new.key and not policy.resync:
            return kept
        is_proposed = not record.base or self._only_proposes(row)
        if record.status == "stale" and current.old.key == new.key and is_proposed:
            return kept
        may_grow = unit.has_forms and not self._only_proposes(row)
        lacks_forms = may_grow and self.prose.lacks_forms(unit, current.unit.phrase, by_person=by_person)
        if not base or (lacks_forms and not by_person):
            return self._translated(kept)
        if (
            lacks_forms
            or base.key != new.key
            or record.status != "done"
            or current.unit.setting != unit.setting
        ):
            return self._revised(kept, base, current)
        findings = tuple(map(_term_finding, broken))
        unjudged = self._for_judge(unit, current, record)
        return replace(kept, record=_under_terms(kept.record, terms), findings=findings, unjudged=unjudged)

    def _broken_in_sentences(self, base: Phrase, own: Phrase) -> set[Term]:
        """Return the terms that a sentence breaks, although the one beside it may obey them."""
        pairs = paired_sentences(base, in_source_tags(own, base), self.policy.languages)
        return {term for pair in pairs or () for term in self._broken_by(*pair)}

    def _broken_by(self, source: str, translation: str) -> set[Term]:
        """Return the terms of one sentence that its translation does not obey."""
        return {x for x in self.policy.terms.find(unwrap(source)) if not x.obeyed_by(unwrap(translation))}

    def _for_terms(
        self, base: Phrase, new: Phrase, current: CurrentUnit, terms: list[Term]
    ) -> Revision | None:
        """Return the revision that redoes the sentences which break `terms`; None if all must be redone."""

        def is_wrong(source: str, translation: str) -> bool:
            return not self._broken_by(source, translation).isdisjoint(terms)

        own, languages = current.unit.phrase, self.policy.languages
        revision = revise(base, new, own, languages, self.prose, by_person=False, is_wrong=is_wrong)
        asked = {term for segment in revision.segments for term in self.policy.terms.find(segment.text)}
        return revision if revision.kept and not revision.unpatched and asked.issuperset(terms) else None

    def _for_judge(self, unit: Unit, current: CurrentUnit, record: UnitRecord) -> Unjudged | None:
        """Return a current translation for the judge, if a run left it unread or a resync wants it read."""
        row, policy = current.row, self.policy
        wanted = policy.resync and not record.judged and (record.revised or not row.by_person)
        is_adopted = row.by_person and not current.recorded and current.unit.plain != unit.plain
        wanted |= is_adopted and bool(policy.judges_adopted or row.edited or row.mismatch or not row.certain)
        if not (self.policy.has_judge and (record.awaits_judge or wanted)):
            return None
        return self._unjudged(unit, current.unit.phrase)

    def _unjudged(self, unit: Unit, translation: Phrase) -> Unjudged:
        if unit.has_forms:
            pair = self.prose.compare(unit, unit.phrase, translation)
            return Unjudged(pair.phrase.with_text(pair.source), pair.translation)
        return Unjudged(unit.phrase, in_source_tags(translation, unit.phrase).plain)

    def from_scratch(self, unit: Unit) -> Revision:
        """Return the revision that translates all of a unit, and every form of a plural."""
        if unit.has_forms:
            return revise_forms(
                self.prose.message(unit, None), self.policy.languages, self.prose, by_person=False
            )
        return afresh(unit, self.prose)

    def _translated(self, planned: UnitPlan) -> UnitPlan:
        """Return the plan to translate a unit from nothing but the memories."""
        return self._with_known_sentences(
            self.from_memory(planned) or replace(planned, revision=self.from_scratch(planned.unit))
        )

    def _revised(self, planned: UnitPlan, base: Phrase, current: CurrentUnit) -> UnitPlan:
        """Return the plan to bring the `current` translation of `base` up to date."""
        by_person, unit = current.row.by_person, planned.unit
        languages, own = self.policy.languages, current.unit.phrase
        if unit.has_forms:
            revision = revise_forms(
                self.prose.message(unit, (base, own)), languages, self.prose, by_person=by_person
            )
        else:
            revision = revise(base, unit.phrase, own, languages, self.prose, by_person=by_person)
        rewords = bool(revision.segments or revision.dropped)
        only_moves = current.row.regrouped and not revision.segments
        only_markup = current.row.edited and _shown(base) == _shown(unit.phrase)
        is_contested = rewords and (current.is_reworded or only_markup) and not only_moves
        is_contested &= not unit.has_forms or base.key != unit.phrase.key  # else it only gains forms
        if is_contested and not spares(revision, current.earlier_wording, own, languages[1]):
            return self._as_update(planned, base, current)
        if revision.unpatched and not by_person:
            revision = self.from_scratch(unit)  # a formatter respelt the link that changed
        use_memory = revision.segments and not (by_person and revision.builds_on_old)
        remembered = self.from_memory(planned) if use_memory else None
        revised = self._with_known_sentences(remembered or replace(planned, revision=revision))
        if by_person and self._only_proposes(current.row) and not (only_moves and current.row.certain):
            # A guess is good enough to patch a person's text, and a link's target is no part of their words.
            rewords |= self.policy.suggests and _shown(revision.phrase(lambda each: each.text)) != _shown(own)
            return replace(revised, only_proposed=rewords)
        return revised

    def _only_proposes(self, row: Matched) -> bool:
        return row.by_person and (self.policy.suggests or not row.certain)

    def _as_update(self, planned: UnitPlan, base: Phrase, current: CurrentUnit) -> UnitPlan:
        """Return the plan for a text that a person changed along with its source. It is only checked."""
        unit, own = planned.unit, current.unit.phrase
        record = _under_terms(record_of(unit.phrase, own), self.policy.terms.find(unit.plain))
        updated = replace(planned, record=record)
        pair = self.prose.compare(unit, unit.phrase, own)
        if revision := of_pasted_sentences(base, unit.phrase, own, self.policy.languages, self.prose):
            return replace(planned, revision=revision)
        if mismatch := mismatch_of_update(base, pair, current.earlier_wording, own, self.policy.check):
            return stale_unit(updated, mismatch)
        return replace(updated, unjudged=self._unjudged(unit, own) if self.policy.has_judge else None)

    def from_memory(self, planned: UnitPlan) -> UnitPlan | None:
        """Return the plan to reuse the translation of an identical unit, if there is one that fits."""
        unit, key = planned.unit, planned.record.key
        known = self.senses.get((key, unit.sense)) if unit.sense else self.memory.find(key)
        if not (known and unit.is_reusable) or self.prose.misfit(unit, known.record.text):
            return None
        text = known.record.text
        if not known.by_person and not _obeys(text, unit.plain, self.policy.terms):
            return None
        record = _rated_like(planned.record, [known.record], self.policy.recipe)
        return replace(
            planned, revision=afresh(unit, self.prose, text), by_person=known.by_person, record=record
        )

    def _with_known_sentences(self, planned: UnitPlan) -> UnitPlan:
        """Return the plan with sentences from the page's other paragraphs, and the worst of their scores."""
        assert planned.revision
        revision, used = self.sentences.fill(planned.revision, planned.unit.phrase, self.prose)
        if not used:
            return planned
        records = [passage.record for passage in used] + ([planned.record] if planned.revision.kept else [])
        record = _rated_like(planned.record, records, self.policy.recipe)
        by_person = planned.by_person or any(passage.by_person for passage in used)
        return replace(planned, revision=revision, record=record, by_person=by_person)


def known_senses(rows: Iterable[Row]) -> dict[tuple[str, str], Remembered]:
    """Return the page's translations of texts with several senses, by key and sense.

    "Open" may have one as a heading, and another in a table's column of states.
    """
    known: dict[tuple[str, str], Remembered] = {}
    for row in rows:
        if row.new and not row.edited:
            for unit, record in zip(row.new.units, row.records, strict=False):
                if unit.sense and record.text and record.key == digest(unit.plain):
                    known.setdefault((record.key, unit.sense), Remembered(record, row.by_person))
    return known


def superseded_translations(rows: Iterable[Row], terms: Terms) -> Iterator[Passage]:
    """Yield the sound translations of the paragraphs whose source has changed or gone."""
    for row in rows:
        if not isinstance(row, Matched) or not row.certain or row.joined or len(row.target) != 1:
            continue
        unchanged = row.new and row.new.key == row.old.key
        if unchanged or not row.old.is_paragraph or not row.target[0].is_paragraph:
            continue
        source, unit = row.old.units[0].phrase, row.target[0].units[0]
        record = CurrentUnit(row, source, unit).record()
        is_translated = record and record.status == "done" and unit.plain != source.plain
        if record and is_translated and (row.by_person or _obeys(unit.plain, source.plain, terms)):
            yield Passage(source, unit.phrase, record, row.by_person)


def _rated_like(record: UnitRecord, origins: Sequence[UnitRecord], recipe: str) -> UnitRecord:
    """Return the record of a reused text, which is only as good as the worst unit that it comes from."""
    oldest = min(origins, key=lambda origin: recipe in (origin.recipe, origin.outlasted))
    return replace(
        record,
        recipe=oldest.recipe,
        outlasted=oldest.outlasted,
        score=min(origin.score for origin in origins),
        judged=all(origin.judged for origin in origins),
        judged_alone=any(origin.judged_alone for origin in origins),
        risk=max(origin.risk for origin in origins),
        in_doubt=any(origin.in_doubt for origin in origins),
        accepted=all(origin.accepted for origin in origins),
        keeps_reviewed=any(origin.has_reviewed_text for origin in origins),
        unsure=tuple(dict.fromkeys(word for origin in origins for word in origin.unsure)),
    )


def _words(text: str) -> list[str]:
    return without_numbers(strip_tags(text)).split()


def _shown(phrase: Phrase) -> tuple[list[str], list[str]]:
    """Return the words and the code that a reader sees of a phrase."""
    return strip_tags(phrase.plain).split(), sorted(phrase.code.values())


def _obeys(translation: str, source: str, terms: Terms) -> bool:
    return all(term.obeyed_by(translation) for term in terms.find(source))


def _under_terms(record: UnitRecord, terms: tuple[Term, ...]) -> UnitRecord:
    """Return the record for the present glossary. A missed term that changed or went costs no points."""
    current = tuple(term.fingerprint for term in terms)
    missed = tuple(term for term in record.missed if term in current)
    score = min(100, record.score + PENALTIES["major"] * (len(record.missed) - len(missed)))
    return replace(record, terms=current, missed=missed, score=score)


def _term_finding(term: Term) -> Finding:
    wanted = f"`{term.target}`" if term.target else "another word"
    message = f"The glossary wants {wanted} for `{term.source}`. A person wrote this, so it stays."
    return Finding("glossary", "minor", message)
