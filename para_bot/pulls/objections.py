"""Finds what people have said or done against a pull request, which no automatic merge overrides."""

from collections.abc import Iterator
from datetime import datetime

from para_bot.forge.base import Comment, Forge, Pull
from para_bot.pulls.commands.parse import find_commands
from para_bot.pulls.posts import markers
from para_bot.pulls.posts.publisher import Publisher


def objections(publisher: Publisher, pull: Pull) -> Iterator[str]:
    """Yield the reasons to leave `pull` to a person.

    One that was closed since the last merge counts too: its text is in this one, kept or made anew.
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
    approved = {review.user: _time(review) for review in reviews if review.state == "APPROVED"}
    logins = []
    for post in (*reviews, *forge.comments(pull.number)):
        user, text = post.user, post.body or ""
        if not (user and text) or user.is_bot or markers.starts_with_marker(post) or find_commands(text):
            continue
        if _time(post) > approved.get(user, 0) and forge.can_write(user) is not False:
            logins.append(user.login)
    return list(dict.fromkeys(logins))


def _time(post: Comment) -> float:
    return datetime.fromisoformat(post.submitted_at or post.created_at).timestamp()
