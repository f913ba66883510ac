"""Merges a pull request in which nothing needs a reader, for `pull_request.auto_merge`."""

from collections.abc import Callable, Iterator, Sequence
from time import sleep

from para_bot.forge.base import Forge, MergeLaterError, MergeRefusedError, Obstacle, Pull
from para_bot.pulls.branch.trailers import lost_text
from para_bot.pulls.commands.parse import find_commands
from para_bot.pulls.posts import markers
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.update.loop import LanguageUpdate
from para_bot.report.layout import count
from para_bot.report.mark import ScoreMark
from para_bot.report.verdict import unit_shortfalls
from para_bot.results import LanguageResult

PAUSE = 20  # seconds between the first looks at the checks; later ones are a minute apart
_QUICK_LOOKS = 3
LOOKS = 12  # at one pull request, so a run waits ten minutes for its checks
_MOVES = 3  # how often a branch may move under one pull request before it is left to the next run
_MOVED = "the source branch or the pull request keeps changing"


def merge_instalments(
    updates: Sequence[LanguageUpdate], update_again: Callable[[], Sequence[LanguageUpdate]]
) -> Iterator[Pull]:
    """Merge a pull request and those that follow it, and yield each. `updates` are its languages', in order.

    A merge by the workflow's own token starts no run, so `update_again` is called for the next instalment.
    It is also called if a branch has moved: only what was worked out from the present base is merged.
    """
    merged_pages = set()
    moves = 0
    while (
        pull := (update := updates[-1]).pull
    ) and update.work.checkout.session.config.pull_request.auto_merge:
        pages = frozenset(page.target for each in updates for page in each.whole.pages)
        reasons = [*_shortfalls_of_all(updates), *_needs_a_reader(update, pull)]
        if not reasons and any(each.remote.base != update.remote.base for each in updates):
            reasons = [_MOVED]
        # An approved pull request is followed by one with the same pages, which records the approval.
        approvers = frozenset(x.user for x in update.publisher.forge.approvals(pull.number))
        if (pages, approvers) in merged_pages:
            reasons.append("this run has merged the same pages once already")
        reasons = reasons or _merge(update, pull)
        if not reasons:
            update.publisher.job.note(f"{update.publisher.name}: merged #{pull.number}.", pull.html_url)
            yield pull
            merged_pages.add((pages, approvers))
            moves = 0
            if update.work.checkout.session.budget.stopped:
                return
        elif reasons == [_MOVED] and moves < _MOVES:
            moves += 1
        else:
            update.publisher.job.note(
                f"{update.publisher.name}: #{pull.number} is not merged: {'; '.join(reasons)}."
            )
            return
        updates = update_again()


def shortfalls(whole: LanguageResult) -> Iterator[str]:
    """Yield each way in which a pull request's pages fall short of being merged unread."""
    totals = whole.totals
    if whole.error or whole.stopped:
        yield "the run did not finish"
    if not whole.judge:
        yield "the judge is off"
    elif whole.probe == "failed":
        yield "the judge failed its test"
    elif unread := ScoreMark(totals, whole.probe).not_judged:
        yield f"{count(unread, 'unit')} not judged"
    units = unit_shortfalls(totals, whole.threshold) | {"stale": totals.stale, "unsure": totals.unsure}
    yield from (f"{count(number, 'unit')} {words}" for words, number in units.items() if number)
    if skipped := sum(page.action == "skipped" for page in whole.pages):
        yield f"{count(skipped, 'page')} skipped"


def _shortfalls_of_all(updates: Sequence[LanguageUpdate]) -> Iterator[str]:
    """Yield the `shortfalls` of each language that a pull request is for."""
    shared, wholes = updates[-1].publisher.shared, {x.work.lang: x.whole for x in updates}
    yield from (f"this run has not updated {lang}" for lang in shared if lang not in wholes)
    for lang, whole in wholes.items():
        yield from (f"{lang}: {each}" if shared else each for each in shortfalls(whole))


def _needs_a_reader(update: LanguageUpdate, pull: Pull) -> Iterator[str]:
    """Yield the reasons not to merge that lie in the branch."""
    build = update.work.checkout.build
    lost = lost_text(build.clone, update.remote.tip) if update.remote.tip else "unknown"
    if lost == "some":
        yield "one of its updates replaced or removed a person's text"
    elif build.by_people:
        yield "a person has committed to it, and no judge read that"
    elif lost != "none":
        yield "its commits do not show that people's text was kept"
    if build.is_rewrite_due:
        yield "it may still hold text that was purged from the source branch"
    if not update.publisher.opened_by_bot(pull):
        yield "a person opened it"


def _merge(update: LanguageUpdate, pull: Pull) -> list[str]:
    """Wait for the repository's checks and merge. Return the reasons if that was not done.

    A check takes a moment to appear after a push or after another check, so two looks in a row must be clear.
    """
    forge, budget = update.publisher.forge, update.work.checkout.session.budget
    head, was_clear, idle_looks = update.remote.tip, False, 0
    assert head
    for look in range(LOOKS + 1):
        if look:
            sleep(PAUSE if look <= _QUICK_LOOKS or was_clear else 3 * PAUSE)
        if budget.interrupted:
            return [budget.interrupted]
        obstacles = forge.merge_obstacles(pull.number, head)
        if update.has_moved():
            return [_MOVED]
        if (not look or not obstacles) and (said := list(_objections(update.publisher, pull))):
            return [*(obstacle.reason for obstacle in obstacles if not obstacle.may_pass), *said]
        if was_clear and not obstacles:
            try:
                forge.merge(pull.number, head)
                return []
            except MergeRefusedError as refusal:
                if update.has_moved():
                    return [_MOVED]
                obstacles = [Obstacle(f"the forge refused ({refusal})")]
                if isinstance(refusal, MergeLaterError):
                    continue
        idle_looks = idle_looks + 1 if obstacles and all(x.only_soon for x in obstacles) else 0
        if idle_looks > _QUICK_LOOKS or not all(obstacle.may_pass for obstacle in obstacles):
            break
        was_clear = not obstacles
    return [obstacle.reason for obstacle in obstacles] or ["its checks have only just finished"]


def _objections(publisher: Publisher, pull: Pull) -> Iterator[str]:
    """Yield what people have said or done against `pull`, which no automatic merge overrides.

    A pull request closed since the last merge counts too: its text is in this one, kept or made anew.
    """
    forge = publisher.forge
    yield from (f"`{login}` commented and has not approved since" for login in _commenters(forge, pull))
    for closed in forge.closed_since_merge(publisher.branch, publisher.base):
        is_closed_by_bot = markers.source_digest_in(closed) == ""
        if not is_closed_by_bot or _commenters(forge, closed):
            yield f"#{closed.number} was refused, and this one may hold the same text"
            return


def _commenters(forge: Forge, pull: Pull) -> list[str]:
    """Return the writers whose last word is no approval. Any words count, as "not yet" takes many forms."""
    reviews = [review for review in forge.reviews(pull.number) if review.state != "PENDING"]
    approved = {review.user: review.time for review in reviews if review.state == "APPROVED"}
    logins = []
    for post in (*reviews, *forge.comments(pull.number)):
        user, text = post.user, post.body or ""
        if not (user and text) or user.is_bot or markers.starts_with_marker(post) or find_commands(text):
            continue
        if post.time > approved.get(user, 0) and forge.can_write(user) is not False:
            logins.append(user.login)
    return list(dict.fromkeys(logins))
