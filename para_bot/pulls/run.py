"""Runs every language for one CI event, and tells the job how it ended."""

import dataclasses
import json
import math
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from para_bot.engine.logs import copy_logs
from para_bot.errors import PageError, ParaError, ServiceError
from para_bot.forge.base import CiJob, Forge
from para_bot.git.failures import QueuedError
from para_bot.pulls.auto_merge import merge_instalments
from para_bot.pulls.commands.answer import answer_commands
from para_bot.pulls.commands.inbox import Inbox
from para_bot.pulls.dashboard import Dashboard
from para_bot.pulls.html_report import HtmlReport
from para_bot.pulls.leftovers import close_leftovers
from para_bot.pulls.next_run import start_next_run
from para_bot.pulls.options import RunOptions
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.repository.source import SourceBranch
from para_bot.pulls.sharing import by_pull_request, give_early_statuses, sharing_languages
from para_bot.pulls.update.loop import LanguageUpdate, start_update
from para_bot.pulls.update.unpublished import bundle_path
from para_bot.pulls.update.work import UnmergeableError
from para_bot.report.verdict import commit_state, status_line
from para_bot.translate.relay import Models

_WORST_FIRST = ("error", "failure", "pending", "success")


def run(forge: Forge, source: SourceBranch, job: CiJob, options: RunOptions) -> int:
    """Update each language's pull request, and return the exit code: 0 if all was published, at any score."""
    languages = source.session.languages(options.languages)
    if not options.dry_run:
        source.clone.check_push_access()
        if source.session.config.pull_request.sign:
            forge.check_can_sign()
    shared = sharing_languages(forge, source)
    publishers = [
        Publisher(forge, job, lang, source.name, options.report_url, shared if lang in shared else ())
        for lang in languages
    ]
    tally, budget = _RunTally(job, HtmlReport(options.html)), source.session.budget
    inbox = Inbox(forge, source.name, forge.pull(options.commented) if options.commented else None)
    updates, unfinished = _take_turns(source, publishers, options, tally, inbox)
    # Only now, so that no language waits for another's checks or instalments.
    for group in () if options.dry_run else by_pull_request(updates):
        with tally.failures_of(group[-1].work.lang):
            give_early_statuses(group)
            _merge_pull_request(source, group, options, tally, inbox)
    try:
        if not options.dry_run:
            close_leftovers(forge, source, job, source.session.languages())
            if source.session.config.dashboard:
                tally.dashboard.publish(forge, source, job, tally.merged)
    except ParaError as error:
        tally.report_failure(str(error), error.exit_code)
    kept = tally.code and any(bundle_path(options.cache, x.lang).exists() for x in publishers)
    if kept:
        job.note(f"Finished work is kept in {options.cache}, and the next run on this machine publishes it.")
    job.output("verdict", min(("success", *tally.verdicts.values()), key=_WORST_FIRST.index))
    job.output("pull_requests", json.dumps(tally.pulls))
    job.output("merged", json.dumps(tally.merged))
    job.output("unpublished", str(options.cache) if kept else "")
    job.output("report", tally.html.write(job))
    job.output("logs", _keep_logs(source, job, options.cache / "logs"))
    if (
        options.chain
        and not options.dry_run
        and (unfinished or source.session.config.pull_request.auto_merge)
    ):
        chain = replace(options.chain, first=unfinished[0] if unfinished else "")
        start_next_run(forge, job, budget, chain, has_progress=tally.has_progress or bool(tally.merged))
    return tally.code


def _take_turns(
    source: SourceBranch, publishers: list[Publisher], options: RunOptions, tally: "_RunTally", inbox: Inbox
) -> tuple[list[LanguageUpdate], list[str]]:
    """Update the languages in rounds, each with an equal share of what is left of the budget.

    Return each one's last update, and the languages that the budget cut short, the longest waiting first.
    """
    budget, job, pull = source.session.budget, publishers[0].job, inbox.commented
    commented = {x.lang for x in publishers if pull and x.forge.is_between(pull, x.branch, x.base)}
    first = next((n for n, x in enumerate(publishers) if options.chain and x.lang == options.chain.first), 0)
    # Someone is waiting for the one with the comment.
    queue = sorted(publishers[first:] + publishers[:first], key=lambda x: x.lang not in commented)
    updates: dict[str, LanguageUpdate] = {}
    relay, models = source.session.shared.relay, {x.lang: _held_by(source, x) for x in queue}

    def take_turn(publisher: Publisher, options: RunOptions, turn: float) -> None:
        lang = publisher.lang
        updates.pop(lang, None)
        with tally.failures_of(lang), source.borrowed() as own:
            update = updates[lang] = _update_language(own, publisher, options, tally, inbox, turn)
            tally.report(update)
            if update.work.is_stopped and update.whole.stopped:
                queue.append(publisher)
        job.languages_left = max(1, job.languages_left - 1)

    while queue and not budget.stopped:
        job.languages_left = len(queue)
        with relay.running():
            for left in range(len(queue), 0, -1):
                relay.wait_for_way(models[queue[0].lang])
                if budget.stopped:
                    break
                publisher, turn = queue.pop(0), budget.used + (1 - budget.used) / left
                relay.start(partial(take_turn, publisher, options, turn), models[publisher.lang])
        options = _going_on(options)
    for lang in (x.lang for x in queue if x.lang not in updates):
        job.note(f"{lang}: not looked at, because {budget.stopped}.")
        tally.verdicts[lang] = "pending"
    return [updates[x.lang] for x in publishers if x.lang in updates], [publisher.lang for publisher in queue]


def _held_by(source: SourceBranch, publisher: Publisher) -> Models:
    """Return a language's models. Its branch counts as a server, so those who share one take turns."""
    return {**source.session.models_of(publisher.lang), publisher.branch: {publisher.lang}}


def _going_on(options: RunOptions) -> RunOptions:
    """Return the options for a language's later updates, without what is asked only once."""
    return dataclasses.replace(options, engine=replace(options.engine, resync=False), reopen=False)


def _update_language(
    source: SourceBranch,
    publisher: Publisher,
    options: RunOptions,
    tally: "_RunTally",
    inbox: Inbox,
    turn: float = math.inf,
) -> LanguageUpdate:
    """Answer the language's commands, then sync and publish it. Return the finished update."""
    update = start_update(source, publisher, options)
    tally.dashboard.updates.append(update)
    try:
        answer_commands(update, inbox)
        update.sync_and_publish(options.engine, turn)
    except UnmergeableError as error:
        update.hold(error)
    except QueuedError:
        update.wait_for_queue()
    finally:
        unreviewed = update.unposted.result
        if unreviewed.pages:  # no review has their findings, so at least the job's summary must
            publisher.job.record(unreviewed, "These pages in full")
    return update


def _merge_pull_request(
    source: SourceBranch, updates: list[LanguageUpdate], options: RunOptions, tally: "_RunTally", inbox: Inbox
) -> None:
    """Merge the pull request of these updates if it may be, and then each further instalment."""

    def update_again() -> list[LanguageUpdate]:
        again = []
        for update in updates:
            again.append(_update_language(source, update.publisher, _going_on(options), tally, inbox))
            tally.report(again[-1])
        give_early_statuses(again)
        return again

    for pull in merge_instalments(updates, update_again):
        tally.merged.append(pull.number)
        for update in updates:
            tally.pulls.pop(update.work.lang, None)


def _keep_logs(source: SourceBranch, job: CiJob, folder: Path) -> str:
    """Copy the run's logs from the clone to `folder`, and return its path, or "" if none were copied."""
    try:
        if not sum(copy_logs(each.session.site.tree, folder) for each in (source, *source.twins)):
            return ""
    except (OSError, PageError) as error:
        job.alert("warning", f"The run's logs cannot be kept. Set PARA_CACHE to a folder. {error}")
        return ""
    job.say(f"The run's logs are in {folder}.")
    return str(folder)


class _RunTally:
    """Reports each language to the job, and collects the exit code and the outputs."""

    def __init__(self, job: CiJob, html: HtmlReport) -> None:
        self._job, self.html, self.dashboard = job, html, Dashboard()
        self.code = 0
        self.verdicts: dict[str, str] = {}  # by language; "" has that of any failure
        self.has_progress = False
        self.pulls: dict[str, dict[str, object]] = {}
        self.merged: list[int] = []

    @contextmanager
    def failures_of(self, lang: str) -> Iterator[None]:
        """Report a failure in the block, and go on."""
        try:
            yield
        except ParaError as error:
            self.report_failure(str(error), error.exit_code, lang)
        except Exception:  # noqa: BLE001 - even a bug in one language must not stop the others
            self.report_failure(f"this is a bug in Para bot.\n{traceback.format_exc()}", 3, lang)

    def report_failure(self, message: str, code: int, lang: str = "") -> None:
        self._job.alert("error", f"{lang}: {message}" if lang else message)
        self.dashboard.failed.add(lang)
        self.code = max(self.code, code)
        self.verdicts[""] = "error"

    def report(self, update: LanguageUpdate) -> None:
        whole, pull, error = update.whole, update.pull, update.work.error
        lang, verdict = whole.language, commit_state(whole)
        self.verdicts[lang] = verdict
        self.has_progress |= update.has_progress
        self.pulls.pop(lang, None)
        for page in whole.pages:
            if page.action == "skipped":
                self._job.alert("warning", " ".join([f"{page.source}:", *(x.message for x in page.notes)]))
        if pull:
            self.pulls[lang] = {
                "number": pull.number, "url": pull.html_url, "score": whole.totals.score, "verdict": verdict,
            }  # fmt: skip
            self._job.note(f"{lang}: {status_line(whole)}.", pull.html_url)
        elif not error:
            status = "" if whole.clean else f" {status_line(whole)}."
            self._job.note(f"{lang}: no open pull request.{status}")
        if error:
            self.report_failure(error, ServiceError.exit_code, lang)
        self.html.add(update)
