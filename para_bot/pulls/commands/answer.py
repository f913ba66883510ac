"""Has each waiting command obeyed by the language that it means."""

from para_bot.forge.base import Comment, Pull
from para_bot.pulls.commands.accept import accept
from para_bot.pulls.commands.glossary import glossary
from para_bot.pulls.commands.inbox import Inbox
from para_bot.pulls.commands.languages import language_at, language_of
from para_bot.pulls.commands.parse import USAGES, CommandError, find_commands, one_command
from para_bot.pulls.commands.request import Request
from para_bot.pulls.commands.retranslate import retranslate
from para_bot.pulls.posts.outbox import CommandReply
from para_bot.pulls.update.loop import LanguageUpdate
from para_bot.report.layout import join

_COMMANDS = {"retranslate": retranslate, "accept": accept, "glossary": glossary}


def answer_commands(update: LanguageUpdate, inbox: Inbox) -> None:
    """Carry out each waiting command, and reply to it once its result is published."""
    for number, pull, comment in inbox.commands(update):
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
