"""Runs every language in turn for one CI event, and tells the job how it ended."""

import dataclasses
import json
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from para_bot.engine.logs import copy_logs
from para_bot.errors import PageError, ParaError, ServiceError
from para_bot.forge.base import CiJob, Forge, Pull
from para_bot.pulls.auto_merge import merge_instalments
from para_bot.pulls.leftovers import close_leftovers
from para_bot.pulls.options import RunOptions
from para_bot.pulls.publisher import Publisher
from para_bot.pulls.retranslate import answer_commands
from para_bot.pulls.source import SourceBranch
from para_bot.pulls.unpublished import bundle_path
from para_bot.pulls.update import LanguageUpdate, start_update
from para_bot.pulls.work import UnmergeableError
from para_bot.report.verdict import commit_state, status_line

_WORST_FIRST = ("error", "failure", "pending", "success")


def run(forge: Forge, source: SourceBranch, job: CiJob, options: RunOptions) -> int:
    """Update each language's pull request, and return the exit code: 0 if all was published, at any score."""
    publishers = [
        Publisher(forge, job, lang, source.name) for lang in source.session.languages(options.languages)
    ]
    if not options.dry_run:
        source.clone.check_push_access()
        if source.session.config.pull_request.sign:
            forge.check_can_sign()
    commented = forge.pull(options.commented) if options.commented else None

    def is_commented(publisher: Publisher) -> bool:
        return bool(commented and forge.is_between(commented, publisher.branch, publisher.base))

    publishers.sort(key=is_commented, reverse=True)  # someone is waiting for that one
    tally = _RunTally(job)
    to_merge = []
    for number, publisher in enumerate(publishers):
        job.languages_left = len(publishers) - number
        if reason := source.session.budget.stopped:
            job.note(f"{publisher.lang}: not looked at, because {reason}.")
            tally.verdicts.add("pending")
            continue
        with tally.failures_of(publisher.lang):
            update = _update_language(
                source, publisher, options, commented if is_commented(publisher) else None
            )
            tally.report(update)
            if source.session.config.pull_request.auto_merge and not options.dry_run:
                to_merge.append(update)
    for update in to_merge:  # only now, so that no language waits for another's checks or instalments
        with tally.failures_of(update.work.lang):
            _merge_language(source, update, options, tally)
    try:
        if not options.dry_run:
            close_leftovers(forge, source, job, source.session.languages())
    except ParaError as error:
        tally.report_failure(str(error), error.exit_code)
    kept = tally.code and any(bundle_path(options.cache, x.lang).exists() for x in publishers)
    if kept:
        job.note(f"Finished work is kept in {options.cache}, and the next run on this machine publishes it.")
    job.output("verdict", min(tally.verdicts, key=_WORST_FIRST.index))
    job.output("pull_requests", json.dumps(tally.pulls))
    job.output("merged", json.dumps(tally.merged))
    job.output("unpublished", str(options.cache) if kept else "")
    job.output("logs", _keep_logs(source, job, options.cache / "logs"))
    return tally.code


def _update_language(
    source: SourceBranch, publisher: Publisher, options: RunOptions, commented: Pull | None
) -> LanguageUpdate:
    """Answer the language's commands, then sync and publish it. Return the finished update."""
    update = start_update(source, publisher, options)
    try:
        answer_commands(update, commented)
        update.sync_and_publish(options.engine)
    except UnmergeableError as error:
        update.hold(error)
    finally:
        unreviewed = update.unposted.result
        if unreviewed.pages:  # no review has their findings, so at least the job's summary must
            publisher.job.record(unreviewed, "These pages in full")
    return update


def _merge_language(
    source: SourceBranch, update: LanguageUpdate, options: RunOptions, tally: "_RunTally"
) -> None:
    """Merge the language's pull request if it may be, and then each further instalment."""
    options = dataclasses.replace(options, engine=replace(options.engine, resync=False), reopen=False)

    def update_again() -> LanguageUpdate:
        again = _update_language(source, update.publisher, options, None)
        tally.report(again)
        return again

    for pull in merge_instalments(update, update_again):
        tally.merged.append(pull.number)
        del tally.pulls[update.work.lang]


def _keep_logs(source: SourceBranch, job: CiJob, folder: Path) -> str:
    """Copy the run's logs from the clone to `folder`, and return its path, or "" if none were copied."""
    try:
        if not copy_logs(source.session.site.tree, folder):
            return ""
    except (OSError, PageError) as error:
        job.alert("warning", f"The run's logs cannot be kept. Set PARA_CACHE to a folder. {error}")
        return ""
    job.say(f"The run's logs are in {folder}.")
    return str(folder)


class _RunTally:
    """Reports each language to the job, and collects the exit code and the outputs."""

    def __init__(self, job: CiJob) -> None:
        self._job = job
        self.code = 0
        self.verdicts = {"success"}
        self.pulls: dict[str, dict[str, object]] = {}
        self.merged: list[int] = []

    @contextmanager
    def failures_of(self, lang: str) -> Iterator[None]:
        """Report a failure in the block, and go on."""
        try:
            yield
        except ParaError as error:
            self.report_failure(f"{lang}: {error}", error.exit_code)
        except Exception:  # noqa: BLE001 - even a bug in one language must not stop the others
            self.report_failure(f"{lang}: this is a bug in Para bot.\n{traceback.format_exc()}", 3)

    def report_failure(self, message: str, code: int) -> None:
        self._job.alert("error", message)
        self.code = max(self.code, code)
        self.verdicts.add("error")

    def report(self, update: LanguageUpdate) -> None:
        whole, pull, error = update.whole, update.pull, update.work.error
        lang, verdict = whole.language, commit_state(whole)
        self.verdicts.add(verdict)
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
            self.report_failure(f"{lang}: {error}", ServiceError.exit_code)
