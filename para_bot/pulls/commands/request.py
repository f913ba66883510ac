"""One comment's command, and the pages that it may mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from para_bot.forge.base import Comment, Pull
from para_bot.pulls.commands.parse import CommandError, choose_pages
from para_bot.pulls.posts.outbox import CommandReply
from para_bot.pulls.update.checkout import Checkout
from para_bot.report.text import code_span
from para_bot.site.pages import PageRef


@dataclass(frozen=True)
class Request:
    number: int  # of the pull request, or of the dashboard's issue
    pull: Pull | None  # None on the dashboard
    comment: Comment
    arguments: tuple[str, ...]  # what follows the command, each time that the comment gives it

    def reply(self, text: str) -> CommandReply:
        return CommandReply(self.number, self.comment, text)

    def pages(self, checkout: Checkout, paths: Sequence[str], own: Iterable[PageRef]) -> dict[str, bool]:
        """Return the translated pages that it means, as `choose_pages` does. `own` are its pull request's."""
        if not (place := self.comment.place):
            tree = checkout.session.site.tree
            others = {x.target: x.source for x in checkout.pages.values() if tree.exists(x.target)}
            return choose_pages(paths, {page.target: page.source for page in own}, others)
        if paths:
            raise CommandError(
                "A comment in the diff takes no path. Put `--` before words that look like one."
            )
        if place.old_side:
            raise CommandError("That line is on the old side of the diff. Comment on a line of the new text.")
        if place.path not in checkout.pages:
            raise CommandError(f"{code_span(place.path)} is not a translated page, or its source is gone.")
        return {place.path: True}
