"""Finds the commands that have no reply yet and come from people who may write, and has each obeyed."""

from para_bot.forge.base import CiJob, Comment, Forge, Pull
from para_bot.pulls.commands.parse import find_commands
from para_bot.pulls.commands.retranslate import retranslate
from para_bot.pulls.posts import markers
from para_bot.pulls.update.loop import LanguageUpdate


def answer_commands(update: LanguageUpdate, commented: Pull | None) -> None:
    """Carry out each waiting command, publish its result, and reply to it.

    Commands are read from the language's latest pull request and from `commented`, the one that the
    event names, which may be older.
    """
    forge, job = update.publisher.forge, update.publisher.job
    pulls = {pull.number: pull for pull in (commented, update.remote.pull) if pull}
    for pull in filter(update.publisher.opened_by_bot, pulls.values()):
        for comment in _unanswered(forge, pull, job):
            checkout = update.work.checkout
            # A command that was obeyed stays so, even if its reply is not posted yet or was deleted.
            obeyed = checkout.build.commands.union(reply.comment.key for reply in update.unposted.replies)
            if comment.key not in obeyed and not checkout.session.budget.stopped:
                retranslate(update, pull, comment)


def _unanswered(forge: Forge, pull: Pull, job: CiJob) -> list[Comment]:
    """Return the unanswered commands, oldest first. Those of people who may not write are only logged."""
    comments = forge.comments(pull.number)
    answered = markers.answered(forge, comments)
    waiting = []
    for comment in comments:
        if (
            comment.key in answered
            or markers.starts_with_marker(comment)
            or not find_commands(comment.body or "")
        ):
            continue
        user = comment.user
        if not user or user.is_bot:
            continue
        allowed = forge.can_write(user)
        if allowed:
            waiting.append(comment)
        elif allowed is None:
            job.alert("warning", forge.cannot_check_access)
        else:
            job.say(f"Ignored /retranslate in #{pull.number} from {user.login}, who has no write access.")
    return waiting
