"""The same finding on many units is listed once."""

from msgspec.structs import replace

from para_bot.report.review import render_review
from para_bot.report.terminal import summary
from para_bot.results import Note
from tests.report.values import doubted, flagged, page, result


def on_pages(units):
    return result(*(page(f"p{n:02}", flagged=(unit,)) for n, unit in enumerate(units)))


def test_a_rules_finding_is_listed_once_with_its_places():
    found = on_pages([*(flagged(75, f"Source {n}") for n in range(40)), flagged(75, text="Another.")])
    review, lines = render_review(found), "\n".join(summary(found))
    assert (review.count("A number is missing."), lines.count("A number is missing.")) == (1, 1)
    assert all("Another." in text and "ame in 39 more places" in text for text in (review, lines))
    assert all(words in review for words in ("Other findings: 41 units", "`fr/p30.md:3` and 9 more."))
    assert "`fr/p39.md:3`." in render_review(found, limit=900_000)


def test_doubts_are_the_same_only_with_the_same_text():
    review = render_review(on_pages([*[doubted("Next")] * 3, *(doubted(f"Step {n}") for n in range(3))]))
    assert (review.count("| Next |"), review.count("| Step "), "In doubt: 6 units" in review) == (1, 3, True)


def test_a_note_is_listed_once_but_never_peoples_lost_text():
    note = Note("page", "It came from elsewhere.")
    notes = note, replace(note, kind="replaced", message="It was revised.", text="Bonjour")
    review = render_review(result(*(page(name, notes=notes) for name in "abc")))
    assert (review.count("It came from elsewhere."), review.count("Bonjour")) == (1, 3)
