"""Turns a unit's plan and the model's answers into its text and its record."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from para_bot.document.format import ContentsItem, MisfitError, Prose
from para_bot.document.phrase import SLOT, Phrase, tag_name
from para_bot.results import SERVER_FAULT, Finding
from para_bot.state.answers import accepted
from para_bot.state.model import Status, UnitRecord
from para_bot.sync.plan.model import BlockPlan, Policy, UnitPlan, Unjudged
from para_bot.sync.plan.segments import Revision, Segment
from para_bot.sync.render.comparison import is_worse
from para_bot.tags import TAG
from para_bot.translate.queries import Answer

_EARLY_TRIES = 2  # after this many runs, a text that the server fails on waits for a resync like any other
_STILL_IN_DOUBT = "This was in doubt before, and a new translation was no better."
_PARTLY_NEW = "This was in doubt before, and not all of it was translated again."
Answers = Mapping[Segment | Unjudged, Answer]  # what is not in it was never reached


class RenderedUnit(Struct, frozen=True):
    plan: UnitPlan
    text: str
    record: UnitRecord
    by_person: bool
    written: bool = False  # whether `text` is new
    by_model: bool = False
    findings: tuple[Finding, ...] = ()
    candidate: str = ""  # the best text that was refused
    judged_later: bool = False  # this run's judge read the text that an earlier run wrote
    proposal: str = ""  # a revision that is only shown to the reviewer
    outlasts: bool = False  # this run's new translation was worse, so the outdated one stays

    @property
    def is_refused(self) -> bool:
        """Whether this run tried to write it, and could use no candidate."""
        return any(finding.severity == "critical" for finding in self.findings)

    @property
    def was_tried(self) -> bool:
        """Whether this run wrote it, tried to, judged it, or found it stale."""
        became_stale = self.record.status == "stale" and bool(self.plan.revision or self.plan.mismatch)
        return self.written or self.is_refused or self.judged_later or self.outlasts or became_stale


def render_unit(
    planned: UnitPlan, answers: Answers, prose: Prose, policy: Policy, refusal: str = ""
) -> RenderedUnit:
    """Return the unit with its answers written in, or as it was if one is missing or cannot be used.

    `refusal` says why a new text may not stand, if the whole page's structure has shown that.
    """
    if planned.incumbent:
        return _redone(planned, answers, prose, policy, refusal)
    if planned.unjudged and planned.unjudged in answers:
        return _with_reading(planned, answers[planned.unjudged])
    if not planned.revision:
        return RenderedUnit(
            planned, planned.standby, planned.record, planned.by_person, findings=planned.findings
        )
    revised = _revised(planned, planned.revision, answers, prose, policy, refusal)
    if not planned.only_proposed or revised.record.status == "todo":
        return revised
    proposal = revised.text if revised.written else ""
    return replace(_unwritten(planned, "stale", policy), proposal=proposal)


def _redone(planned: UnitPlan, answers: Answers, prose: Prose, policy: Policy, refusal: str) -> RenderedUnit:
    """Return an outdated unit with its new translation, unless that is worse or cannot be compared yet."""
    assert planned.incumbent
    assert planned.revision
    as_it_was = replace(planned, revision=planned.incumbent.revision, incumbent=None)
    old = render_unit(as_it_was, answers, prose, policy, refusal)
    new = _revised(planned, planned.revision, answers, prose, policy, refusal)
    is_old_unread = planned.unjudged and old.record.awaits_judge
    if new.record.status == "todo" or (new.written and (new.record.awaits_judge or is_old_unread)):
        return old
    if new.record.status == "pending" and not new.record.stamp and policy.stamp:  # the server failed on it
        record = replace(old.record, tries=new.record.tries)
        return replace(old, record=record, findings=new.findings)
    got = [answers[segment] for segment in planned.revision.segments if segment in answers]
    if new.written and not is_worse(
        planned.unit.plain, planned.incumbent.text, old.record, new.record, got, policy
    ):
        return replace(new, text=old.text) if new.text.split() == old.text.split() else new
    record = replace(old.record, outlasted=policy.recipe)
    findings = old.findings or _earlier_doubt(record, _STILL_IN_DOUBT)
    return replace(old, record=record, findings=findings, outlasts=True)


def _earlier_doubt(record: UnitRecord, why: str) -> tuple[Finding, ...]:
    """Return a finding for the doubt that a record still holds, if any, so that the review shows the unit."""
    doubt = Finding("judge:meaning", "major", why, risk=record.risk, unsure=record.unsure)
    return (doubt,) if record.in_doubt else ()


def _revised(
    planned: UnitPlan, revision: Revision, answers: Answers, prose: Prose, policy: Policy, refusal: str
) -> RenderedUnit:
    got = {segment: answers[segment] for segment in revision.segments if segment in answers}
    findings = tuple(finding for answer in got.values() for finding in answer.findings)
    for segment, answer in got.items():
        if answer.status == "pending":
            candidate = Phrase(
                segment.in_unit(answer.text, planned.unit, prose), dict(revision.tags_of(segment))
            )
            return _unwritten(planned, "pending", policy, findings, _for_reviewer(candidate))
    if len(got) < len(revision.segments) or any(answer.status == "todo" for answer in got.values()):
        return _unwritten(planned, "todo", policy)
    phrase = revision.phrase(lambda segment: segment.in_unit(got[segment].text, planned.unit, prose))
    try:
        text = prose.write(planned.unit, phrase, planned.trusted)
    except MisfitError as error:
        refusal = str(error)
    if refusal:
        finding = Finding("structure", "critical", f"It would break the page: {refusal}.")
        return _unwritten(planned, "pending", policy, (finding, *findings), _for_reviewer(phrase))
    record = _new_record(planned, revision, phrase, list(got.values()), policy)
    old = planned.record
    came_out_the_same = bool(old.text) and (record.text, record.terms) == (old.text, old.terms)
    if old.accepted and (came_out_the_same or not got):  # the model has no new word in it
        record, findings = accepted(record, reviewed=old.reviewed), ()
    if not any(finding.is_doubt for finding in findings):
        findings += _earlier_doubt(record, _PARTLY_NEW)
    return RenderedUnit(planned, text, record, planned.by_person, True, bool(got), findings)


def render_contents_item(
    block: BlockPlan, item: ContentsItem, heading: RenderedUnit, policy: Policy
) -> RenderedUnit:
    """Return the one unit of an item in a table of contents, copied from its heading."""
    [planned] = block.units
    try:
        text = item.write(planned.unit, heading.text)
    except MisfitError:
        text = planned.unit.raw
    same = bool(block.row.target) and text.split() == planned.standby.split()
    recipe = planned.record.recipe if same and not policy.redoes_outdated else policy.recipe
    record = UnitRecord(planned.record.key, judged=heading.record.judged, recipe=recipe)
    return RenderedUnit(planned, planned.standby if same else text, record, by_person=False, written=not same)


def misfit(planned: UnitPlan, segment: Segment, prose: Prose, candidate: str) -> str:
    """Return what would break if `candidate` translated one segment of a unit; empty if nothing."""
    if sorted(TAG.findall(candidate)) != sorted(TAG.findall(segment.text)):
        return "a tag was lost, doubled or invented"
    if segment.sample and segment.lacks_number(candidate):
        return f"Write the number {segment.sample.number} in digits, as often as the source does."

    def fill(each: Segment) -> str:
        return each.in_unit(candidate if each is segment else each.text, planned.unit, prose)

    assert planned.revision
    try:
        prose.write(planned.unit, planned.revision.phrase(fill), planned.trusted)
    except MisfitError as error:
        return str(error)
    return ""


def _new_record(
    planned: UnitPlan, revision: Revision, phrase: Phrase, answers: list[Answer], policy: Policy
) -> UnitRecord:
    """Return the record of a unit that was written. Its score is that of its worst part, old or new."""
    old = planned.record
    keeps_old_text = bool(revision.kept) or not answers
    parts: list[Answer | UnitRecord] = [*answers, old] if keeps_old_text else [*answers]
    terms = policy.terms.find(planned.unit.plain)
    findings = [finding for answer in answers for finding in answer.findings]
    still_missed = old.missed if keeps_old_text else ()
    faulted = {finding.quote for finding in findings if finding.check == "glossary"} if terms else ()
    missed = [t.fingerprint for t in terms if t.source in faulted or t.fingerprint in still_missed]
    still_stale = keeps_old_text and old.status == "stale" and not old.base  # what did not fit is still there
    unsure = [word for finding in findings for word in finding.unsure] + [*old.unsure] * keeps_old_text
    # Of a person's text, only the sentences that the model wrote need a judge.
    by_model = answers if planned.by_person and answers and not old.revised else parts
    return UnitRecord(
        old.key,
        phrase.plain if phrase.tags.keys() == planned.unit.phrase.tags.keys() and not still_stale else "",
        status="stale" if still_stale else "done",
        score=min([part.score for part in parts]),
        judged=all(part.judged for part in by_model),
        terms=tuple([term.fingerprint for term in terms]),
        tries=old.tries + bool(planned.rejected),
        missed=tuple(missed),
        in_doubt=any(finding.is_doubt for finding in findings) or (keeps_old_text and old.in_doubt),
        unsure=tuple([word for word in dict.fromkeys(unsure) if word in phrase.plain]),
        awaits_judge=any(part.awaits_judge for part in parts),
        corrected="" if answers else old.corrected,
        risk=max([part.risk for part in parts]),
        revised=planned.by_person and (bool(answers) or old.revised),
        keeps_reviewed=keeps_old_text and old.has_reviewed_text,
        judged_alone=keeps_old_text and old.judged_alone,
        recipe=old.recipe if revision.builds_on_old else policy.recipe,
        outlasted=old.outlasted if revision.builds_on_old else "",
    )


def _with_reading(planned: UnitPlan, reading: Answer) -> RenderedUnit:
    """Return the unit with its text as it is, and the judge's findings taken off its score."""
    record = replace(planned.record, awaits_judge=reading.awaits_judge)
    if record.accepted:  # a person's word outranks the judge's
        reading = replace(reading, score=100, findings=(), risk=0)
    if reading.judged:
        score = max(0, record.score - (100 - reading.score))
        in_doubt = any(finding.is_doubt for finding in reading.findings)
        record = replace(
            record, judged=True, judged_alone=True, score=score, in_doubt=in_doubt, risk=reading.risk
        )
        if record.status == "stale" and not in_doubt:
            record = replace(record, status="done")
    findings = planned.findings + reading.findings
    return RenderedUnit(
        planned, planned.standby, record, planned.by_person, findings=findings, judged_later=reading.judged
    )


def _unwritten(
    planned: UnitPlan, status: Status, policy: Policy, findings: tuple[Finding, ...] = (), candidate: str = ""
) -> RenderedUnit:
    """Return the unit with its earlier translation, or else with its source text."""
    failed = status == "pending"
    record = replace(planned.record, tries=planned.record.tries + failed)
    if planned.rejected and failed:  # the translation that was to be redone is still up to date
        terms = tuple(term.fingerprint for term in policy.terms.find(planned.unit.plain))
        record = replace(record, terms=terms)
    else:
        may_pass = record.tries <= _EARLY_TRIES and any(each.check == SERVER_FAULT for each in findings)
        stamp = policy.stamp if failed and not may_pass else ""
        record = replace(record, text="", status=status, base=planned.base, stamp=stamp)
    by_person = bool(planned.persons_text)
    return RenderedUnit(planned, planned.standby, record, by_person, findings=findings, candidate=candidate)


def _for_reviewer(phrase: Phrase) -> str:
    """Return a phrase with its markup put back as far as it goes, since its tags may be in any state."""

    def markup(written: str) -> str:
        tag = phrase.tags.get(tag_name(written))
        return (tag.close if written[1] == "/" else tag.open).replace(SLOT, "…") if tag else written

    return TAG.sub(lambda found: markup(found[0]), phrase.text)
