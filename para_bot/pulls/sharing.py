"""Which languages share one pull request, for `pull_request.combine`."""

from collections.abc import Sequence

from para_bot.forge.base import Forge
from para_bot.pulls.repository.remote import SHARED, branch_name
from para_bot.pulls.repository.source import SourceBranch
from para_bot.pulls.update.loop import LanguageUpdate


def sharing_languages(forge: Forge, source: SourceBranch) -> tuple[str, ...]:
    """Return them. When the key changes, an open pull request goes on as it is, with people's edits."""
    opened = {branch for branch, pull in forge.open_pulls() if pull.base.ref == source.name}
    if not (source.session.config.pull_request.combine or branch_name(SHARED) in opened):
        return ()
    return tuple(lang for lang in source.session.languages() if branch_name(lang) not in opened)


def by_pull_request(updates: Sequence[LanguageUpdate]) -> list[list[LanguageUpdate]]:
    """Return the updates of each branch, with the one that saw it last at the end."""
    branches: dict[str, list[LanguageUpdate]] = {}
    for update in updates:
        branches.setdefault(update.publisher.branch, []).append(update)
    return [sorted(group, key=lambda update: update.published_at) for group in branches.values()]


def give_early_statuses(updates: Sequence[LanguageUpdate]) -> None:
    """Set the status of each language that had nothing to add, before a later one opened the pull request."""
    *earlier, last = updates
    for update in earlier:
        if last.pull and last.remote.tip and not update.pull and update.work.whole_site:
            update.publisher.set_status(last.remote.tip, update.whole)
