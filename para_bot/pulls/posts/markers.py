"""Writes and reads the hidden HTML comments by which a later run knows what Para bot has posted.

Open pull requests hold these markers, so their spelling cannot change. Anyone can type one, so check
its author with `Forge.trusts`.
"""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote, unquote

from para_bot.forge.base import INLINE_MARK, Comment, Forge, Place, Pull

_BODY_PART = re.compile(r"(?ms)^<!-- para-bot source=(\w*) -->$.*?^<!-- /para-bot -->$")
_REVIEW = re.compile(r"<!-- para-bot review (\w+)([ \w]*) -->")
_REPEATS = re.compile(rf"{INLINE_MARK}\n<!-- para-bot also((?: [^\s:]+:\d{{1,9}})+) -->")
_REPEATS_LENGTH = 40_000  # a comment takes 65,536 characters
_REPLY = re.compile(r"<!-- para-bot answer (\S+) -->")


def starts_with_marker(comment: Comment) -> bool:
    """Whether the comment starts with any of Para bot's markers, and so is not a command."""
    return (comment.body or "").startswith("<!-- para-bot ")


def body_of(pull: Pull) -> str:
    """Return the pull request's body with plain newlines. A browser saves it with CRLF."""
    return (pull.body or "").replace("\r\n", "\n")


def body_part(text: str, source_digest: str) -> str:
    """Return `text` marked as Para bot's part of a pull request's body."""
    return f"<!-- para-bot source={source_digest} -->\n{text}\n\n<!-- /para-bot -->"


def body_with_part(pull: Pull, part: str) -> str:
    """Return the pull request's body with Para bot's part replaced, or appended if it has none."""
    body, found = _BODY_PART.subn(lambda _: part, body_of(pull), count=1)
    return body if found else f"{body}\n\n{part}".lstrip()


def source_digest_in(pull: Pull) -> str | None:
    """Return the digest of the source pages at the pull request's last update.

    It is "" if Para bot closed the pull request, and None if the body has no part of Para bot's.
    """
    marker = _BODY_PART.search(body_of(pull))
    return marker[1] if marker else None


def review_marker(head: str, finding_digests: Sequence[str]) -> str:
    """Return a review's first line, which names its commit and the findings that it reports."""
    return f"<!-- para-bot review {' '.join([head, *finding_digests])} -->"


def finding_digests_in(review: Comment) -> list[str] | None:
    """Return the digests of the findings that a review reported, or None if it has no marker."""
    marker = _REVIEW.match(review.body or "")
    return marker[2].split() if marker else None


def language_tag(lang: str) -> str:
    """Return the word that stands among a review's digests where languages share a pull request."""
    return "lang_" + re.sub(r"\W", "_", lang)


def earlier_reviews(forge: Forge, pull: Pull, tag: str) -> dict[str, set[str]]:
    """Return the digests of the findings in Para bot's reviews, by the commit that was reviewed.

    With a `language_tag`, only that language's reviews count.
    """
    earlier: dict[str, set[str]] = {}
    for review in forge.reviews(pull.number):
        marker = _REVIEW.match(review.body or "")
        if marker and (not tag or tag in marker[2].split()) and forge.trusts(review.user):
            earlier.setdefault(marker[1], set()).update(marker[2].split())
    return earlier


def commit_reviewed_by(forge: Forge, number: int, time: float) -> str:
    """Return the last commit that Para bot had reviewed at that time; "" if there is none."""
    for review in reversed(forge.reviews(number)):
        marker = _REVIEW.match(review.body or "")
        if marker and review.state != "PENDING" and review.time <= time and forge.trusts(review.user):
            return marker[1]
    return ""


def inline_marker(repeats: Iterable[tuple[str, int]] = ()) -> str:
    """Return the start of an inline comment. `repeats` are the other paths and lines with its finding."""
    places = "".join(f" {quote(path, errors='replace')}:{line}" for path, line in repeats)
    places = places[:_REPEATS_LENGTH].rpartition(" ")[0] if places[_REPEATS_LENGTH:] else places
    return f"{INLINE_MARK}\n<!-- para-bot also{places} -->" if places else INLINE_MARK


def repeats_at(forge: Forge, number: int, place: Place) -> list[tuple[str, int]]:
    """Return the other paths and lines that Para bot's inline comment at `place` stands for."""
    for comment in forge.comments(number):
        at, marker = comment.place, _REPEATS.match(comment.body or "")
        is_there = at and (at.path, at.commit, at.lines) == (place.path, place.commit, place.lines)
        if marker and is_there and forge.trusts(comment.user):
            places = (each.split(":") for each in marker[1].split())
            return [(unquote(path), int(line)) for path, line in places]
    return []


def reply_marker(command: Comment) -> str:
    """Return the first line of the reply to a command."""
    return f"<!-- para-bot answer {command.key} -->"


def answered(forge: Forge, comments: Sequence[Comment]) -> set[str]:
    """Return the `key` of each command to which one of `comments` is Para bot's reply."""
    replies = ((_REPLY.match(comment.body or ""), comment) for comment in comments)
    return {marker[1] for marker, comment in replies if marker and forge.trusts(comment.user)}
