"""Closes the pull requests that no run would update again, so that none is left to be merged."""

from collections.abc import Collection

from para_bot.config import CONFIG_NAME
from para_bot.forge.base import STATUS_PREFIX, CiJob, Forge
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.repository.remote import SHARED, branch_name
from para_bot.pulls.repository.source import SourceBranch
from para_bot.report.text import code_span
from para_bot.state.paths import language_folder


def close_leftovers(forge: Forge, source: SourceBranch, job: CiJob, languages: Collection[str]) -> None:
    """Close those of a language that is not among `languages`, and each that a language has besides its own.

    Their branches stay, with people's commits. One that a person opened is not closed.
    """
    prefix = branch_name("")
    pulls = [
        (branch.removeprefix(prefix), x) for branch, x in forge.open_pulls() if branch.startswith(prefix)
    ]
    for lang, pull in pulls:
        publisher = Publisher(forge, job, lang, source.name)
        if lang in languages or lang == SHARED:
            # The branch follows the source branch, so it is of no use to any other.
            same = [x.number for name, x in pulls if name == lang and x.base.ref == source.name]
            if pull.number == max(same, default=0):
                continue
            reason = f"the translation's pull request is the newest one into {code_span(source.name)}"
        elif pull.base.ref == source.name and (tip := _tip_if_translation(source, publisher)):
            reason = f"{code_span(lang)} is no longer a language in {CONFIG_NAME}"
            forge.set_status(tip, STATUS_PREFIX + lang, "failure", f"No longer a language in {CONFIG_NAME}")
        else:
            continue
        if publisher.opened_by_bot(pull):
            publisher.close(pull, f"{reason}. The branch stays, with any edits on it.")
            job.note(f"{lang}: closed a pull request, because {reason}.", pull.html_url)


def _tip_if_translation(source: SourceBranch, publisher: Publisher) -> str | None:
    """Return the branch's tip if it holds a language's state. A person may name any branch `para/...`."""
    [tip] = source.clone.fetch(publisher.branch)
    return tip if tip and source.clone.entry(tip, language_folder(publisher.lang)) else None
