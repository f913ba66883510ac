"""Finds the commands that have no reply yet and come from people who may write."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from time import time

from para_bot.forge.base import Comment, Forge, ForgeError, Issue, Pull
from para_bot.pulls.commands.parse import find_commands
from para_bot.pulls.posts import markers
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.update.loop import LanguageUpdate

_LOOK_BACK = 8 * 24 * 3600  # seconds; the workflow runs at least once a week


@dataclass
class Inbox:
    """The places where one run looks for commands.

    A language's latest pull request is read at each of its turns. Any other place is not read again once it
    had no command, since a later one starts a run of its own.
    """

    forge: Forge
    base: str  # the base's name
    commented: Pull | None  # the one that the event names
    _quiet: set[int] = field(default_factory=set)

    def commands(self, update: LanguageUpdate) -> Iterator[tuple[int, Pull | None, Comment]]:
        """Yield each that may be the language's, after its place's number and its pull request, if any."""
        publisher, latest = update.publisher, update.remote.pull
        pulls = {
            pull.number: pull
            for pull in (*self._lately_discussed, self.commented, update.last_merged, latest)
            if pull and self.forge.is_between(pull, publisher.branch, self.base)
        }
        places: dict[int, Pull | None] = {n: x for n, x in pulls.items() if publisher.opened_by_bot(x)}
        if update.work.checkout.session.config.dashboard and self._dashboard:
            places[self._dashboard.number] = None
        for number, pull in places.items():
            found = [] if number in self._quiet else _unanswered(publisher, number)
            if not (found or (latest and latest.number == number)):
                self._quiet.add(number)
            yield from ((number, pull, comment) for comment in found)

    @cached_property
    def _lately_discussed(self) -> list[Pull]:
        """Older pull requests: the run that a command there starts may be killed or dropped."""
        return self.forge.discussed_after_closing(self.base, time() - _LOOK_BACK)

    @cached_property
    def _dashboard(self) -> Issue | None:
        try:
            return self.forge.dashboard()
        except ForgeError as error:
            if error.transient:
                raise
            return None  # the step that writes the dashboard says why there is none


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
