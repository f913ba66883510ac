"""Posts the review of one update, without the findings that earlier reviews have reported."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from time import sleep

from msgspec.structs import replace
from tenacity import Retrying, retry_if_result, stop_after_attempt, wait_exponential

from para_bot.forge.base import Forge, ForgeError, InlineComment, InlineRefusedError, Pull
from para_bot.git.runner import GitError
from para_bot.pulls.branch.build import BranchBuild
from para_bot.pulls.posts import markers
from para_bot.pulls.posts.claim import claim
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.repository.clone import Clone
from para_bot.report.changes import render_stale_inline, stale_units
from para_bot.report.groups import flagged_units, with_repeats
from para_bot.report.layout import join, size
from para_bot.report.review import REVIEW_BYTES, SourceCommit, render_inline, render_review
from para_bot.results import Change, Flagged, LanguageResult, Note
from para_bot.site.pages import Site

INLINE_COMMENTS = 20
SHORT_REVIEW_BYTES = 8_000
REMEMBERED_FINDINGS = 500  # in one review's marker; notes may take up to half


def post_review(
    publisher: Publisher,
    site: Site,
    build: BranchBuild,
    pull: Pull,
    head: str,
    update: LanguageResult,
    remarks: Sequence[str] = (),
) -> bool:
    """Post `update` as a review of the commit `head`, or return false if earlier reviews have said all of it.

    `remarks` are Markdown that goes first. Labels and reviewers are added along with the first review
    and never again, so that one that somebody removes stays removed.
    """
    forge, clone, base = publisher.forge, build.clone, build.base
    tag = publisher.review_tag
    if tag and not (update.pages or update.images or remarks):  # only other languages are in the pull request
        return False
    earlier = markers.earlier_reviews(forge, pull, tag)
    fresh = _without(update, set().union(*earlier.values()))
    if not earlier:
        publisher.add_labels_and_reviewers(site.config, pull)
    elif not (_has_news(fresh) or remarks) or (head in earlier and not _has_findings(fresh)):
        return False
    link, sources = partial(forge.file_url, head), _sources(forge, site, base)
    render = partial(
        render_review, link=link, sources=sources, report_url=publisher.report_url, is_shared=bool(tag)
    )
    body = partial(_review_body, head, tag, update, fresh, remarks, render)
    _await_head(clone, forge.pull_ref(pull.number), head)
    inline = _inline_comments(clone, base, head, fresh)
    forms = [(body(REVIEW_BYTES), tuple(inline)), (body(REVIEW_BYTES), ()), (body(SHORT_REVIEW_BYTES), ())]
    with claim(clone, publisher.job, publisher.lang):
        if markers.earlier_reviews(forge, pull, tag).get(head) == earlier.get(head):  # else another run did
            _post_one_of(publisher, pull, head, list(dict.fromkeys(forms)))
    return True


def _post_one_of(
    publisher: Publisher, pull: Pull, head: str, forms: Sequence[tuple[str, Sequence[InlineComment]]]
) -> None:
    """Post the first form of a review that the forge takes. A heavy one may time out every time."""
    forge = publisher.forge
    for number, (body, inline) in enumerate(forms, 1):
        try:
            return forge.post_review(pull.number, head, body, inline)
        except ForgeError as error:
            may_be_too_heavy = error.transient and error.wait is None
            if number == len(forms) or not (may_be_too_heavy or isinstance(error, InlineRefusedError)):
                raise
            marker = body.partition("\n")[0]
            if any(
                (x.body or "").startswith(marker) and forge.trusts(x.user) for x in forge.reviews(pull.number)
            ):
                break  # the last try landed
            lighter = "without its inline comments" if inline else "shortened"
            publisher.job.say(f"The review was refused, so it goes {lighter}. {error}")
    return None


def _sources(forge: Forge, site: Site, base: str) -> list[SourceCommit]:
    """Return the commit of each repository that the source pages were read from."""
    commits = (
        SourceCommit(x.commit, x.commit_url) if x else SourceCommit(base, forge.commit_url(base))
        for x in dict.fromkeys(section.upstream for section in site.sections)
    )
    return [commit for commit in commits if commit.url]


def _review_body(
    head: str,
    tag: str,
    update: LanguageResult,
    fresh: LanguageResult,
    remarks: Sequence[str],
    render: Callable[..., str],
    limit: int,
) -> str:
    """Return the text of the review. `fresh` is the part of `update` that is not reported yet."""
    notes = [_note_digest(page.target, note) for page in fresh.pages for note in page.notes]
    units = [_unit_digest(path, unit) for path, unit in flagged_units(fresh)]
    notes += [_stale_digest(path, change) for path, change in stale_units(fresh)]
    digests = [tag] * bool(tag) + (notes[: REMEMBERED_FINDINGS // 2] + units)[:REMEMBERED_FINDINGS]
    lead = join(*dict.fromkeys(remarks))
    report = render(fresh, limit=limit - size(lead))
    body = f"{markers.review_marker(head, digests)}\n{join(lead, report)}"
    if repeated := len(flagged_units(update)) - len(units):
        body += f"- **Not repeated:** {repeated:,} of the flagged units are in earlier reviews.\n"
    elif not (remarks or _has_news(fresh)):
        body += "- **Findings:** these commits come from an earlier run, whose job summary lists them.\n"
    return body


def _await_head(clone: Clone, pull_ref: str, head: str) -> None:
    """Wait until the pull request has the commit `head`, or for about half a minute.

    A forge takes in a push in the background, and until then it misplaces or refuses comments.
    """

    def is_behind() -> bool:
        try:
            return not clone.contains(clone.fetch_commit(pull_ref), head)
        except GitError:
            return True

    Retrying(
        retry=retry_if_result(bool),
        stop=stop_after_attempt(8),
        wait=wait_exponential(0.25),
        sleep=sleep,
        retry_error_callback=lambda _: None,
    )(is_behind)


def _inline_comments(clone: Clone, base: str, head: str, update: LanguageResult) -> list[InlineComment]:
    """Return comments for the first flagged and stale units that lie within the pull request's diff."""
    lines_in_diff = cache(partial(clone.lines_in_diff, base, head))
    comments = []
    # Each page costs a diff, so only the first are looked at.
    for (path, unit), others in with_repeats(flagged_units(update))[: 5 * INLINE_COMMENTS]:
        if unit.line in lines_in_diff(path):
            marker = markers.inline_marker((where, other.line) for where, other in others)
            comments.append(InlineComment(path, unit.line, f"{marker}\n{render_inline(unit, others)}"))
        if len(comments) == INLINE_COMMENTS:
            return comments
    for path, change in stale_units(update)[: 5 * INLINE_COMMENTS]:
        first, last = change.line, max(change.line, change.last_line)
        if first in lines_in_diff(path):
            is_shown = lines_in_diff(path).issuperset(range(first, last + 1))
            body = f"{markers.inline_marker()}\n{render_stale_inline(change, suggest=is_shown)}"
            is_range = is_shown and last > first
            comments.append(
                InlineComment(path, last, body, first) if is_range else InlineComment(path, first, body)
            )
    return comments[:INLINE_COMMENTS]


def _has_findings(update: LanguageResult) -> bool:
    return bool(stale_units(update)) or any(page.flagged or page.notes for page in update.pages)


def _has_news(update: LanguageResult) -> bool:
    has_changes = any(page.action not in ("unchanged", "skipped") or page.changes for page in update.pages)
    return has_changes or bool(update.images) or _has_findings(update)


def _without(update: LanguageResult, reported: set[str]) -> LanguageResult:
    """Return `update` without the flagged units, stale units and notes whose digests are in `reported`."""
    pages = []
    for page in update.pages:
        flagged = tuple(unit for unit in page.flagged if _unit_digest(page.target, unit) not in reported)
        notes = tuple(note for note in page.notes if _note_digest(page.target, note) not in reported)
        changes = tuple(
            x for x in page.changes if not x.stale or _stale_digest(page.target, x) not in reported
        )
        pages.append(replace(page, flagged=flagged, notes=notes, changes=changes))
    return replace(update, pages=tuple(pages))


def _unit_digest(path: str, unit: Flagged) -> str:
    """Return a flagged unit's digest. A pending unit keeps it for as long as it fails the same checks."""
    checks = sorted({finding.check for finding in unit.findings})
    return _digest(path, unit.source, "" if unit.pending else unit.target, *checks)


def _stale_digest(path: str, change: Change) -> str:
    return _digest(path, change.after, change.target, str(bool(change.proposal)))


def _note_digest(path: str, note: Note) -> str:
    return _digest(path, note.kind, note.message, note.text, note.source)


def _digest(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]
