"""Finds the commands that have no reply yet and come from people who may write, and has each obeyed."""

from collections.abc import Iterator

from para_bot.forge.base import Comment, ForgeError, Pull
from para_bot.pulls.commands.accept import accept
from para_bot.pulls.commands.glossary import glossary
from para_bot.pulls.commands.languages import language_at, language_of
from para_bot.pulls.commands.parse import USAGES, CommandError, find_commands, one_command
from para_bot.pulls.commands.request import Request
from para_bot.pulls.commands.retranslate import retranslate
from para_bot.pulls.posts import markers
from para_bot.pulls.posts.outbox import CommandReply
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.update.loop import LanguageUpdate
from para_bot.report.layout import join

_COMMANDS = {"retranslate": retranslate, "accept": accept, "glossary": glossary}


def answer_commands(update: LanguageUpdate, commented: Pull | None) -> None:
    """Carry out each waiting command, and reply to it once its result is published.

    Commands are read from the language's latest pull request, from the one that was merged last, from
    `commented`, which the event names and may be older, and from the dashboard.
    """
    for number, pull in _threads(update, commented):
        for comment in _unanswered(update.publisher, number):
            checkout = update.work.checkout
            # A command that was obeyed stays so, even if its reply is not posted yet or was deleted.
            obeyed = checkout.build.commands.union(reply.comment.key for reply in update.unposted.replies)
            if comment.key not in obeyed and not checkout.session.budget.stopped:
                _answer(update, number, pull, comment)


def _answer(update: LanguageUpdate, number: int, pull: Pull | None, comment: Comment) -> None:
    """Obey a comment, or reply why nothing was done. In a shared place, it may be another language's."""
    session, found = update.work.checkout.session, find_commands(comment.body or "")
    langs = (update.publisher.shared or [update.work.lang]) if pull else session.languages()
    try:
        name, wanted, arguments = one_command(found)
        if comment.place and langs[1:]:
            wanted = wanted or language_at(session, langs, comment.place.path)
        lang = language_of(session, langs, wanted, "" if name == "glossary" else arguments[0])
        if lang == update.work.lang:
            if not update.dry_run:
                update.publisher.acknowledge(comment)
            _COMMANDS[name](update, Request(number, pull, comment, arguments))
    except CommandError as error:
        update.reply_now(
            CommandReply(number, comment, join(f"Nothing was done. {error}", USAGES[found[0][0]]))
        )


def _threads(update: LanguageUpdate, commented: Pull | None) -> Iterator[tuple[int, Pull | None]]:
    """Yield the number of each pull request to read, with it, and then the dashboard's with None."""
    publisher = update.publisher
    pulls = {pull.number: pull for pull in (commented, update.last_merged, update.remote.pull) if pull}
    yield from ((number, pull) for number, pull in pulls.items() if publisher.opened_by_bot(pull))
    try:
        issue = publisher.forge.dashboard() if update.work.checkout.session.config.dashboard else None
    except ForgeError as error:
        if error.transient:
            raise
        return  # the step that writes the dashboard says why there is none
    if issue:
        yield issue.number, None


def _unanswered(publisher: Publisher, number: int) -> list[Comment]:
    """Return the unanswered commands, oldest first. Those of people who may not write are only logged."""
    comments = publisher.forge.comments(number)
    answered = markers.answered(publisher.forge, comments)
    waiting = (x for x in comments if x.key not in answered and not markers.starts_with_marker(x))
    return [
        comment
        for comment in waiting
        if (found := find_commands(comment.body or ""))
        and publisher.obeys(comment, number, f"/{found[0][0]}")
    ]
