"""Where a page is cut for its parts to run side by side."""

import random

from para_bot.translate.queries import Query
from para_bot.translate.sections import cut
from tests.fakes.loop import SENTENCES, queries


def page(lengths):
    """A heading for each length, with that many sentences under it."""
    found = []
    for n, length in enumerate(lengths):
        found += [Query(f"Topic {n}"), *queries(SENTENCES[:length], headings=(f"Topic {n}",))]
    return found


def test_a_section_starts_at_a_heading_and_is_longer_where_much_follows():
    work = page([7] * 16)
    short, long = cut(work), cut(work, bytes_to_follow=10**6)
    assert (len(short), len(long)) == (8, 4)
    assert all(section[0].text.startswith("Topic") for section in short + long)


def test_what_stands_under_one_heading_stays_together_unless_it_is_far_too_long():
    assert [len(section) for section in cut(page([20, 20]))] == [21, 21]
    assert len(cut(queries(SENTENCES * 4))) > 6


def test_each_revision_starts_a_section_and_so_does_each_page():
    revisions = queries(SENTENCES[:3], earlier=("Old.", "Ancien."))
    sections = cut([*revisions, Query("New."), Query("Elsewhere.", page="b")])
    assert [len(section) for section in sections] == [1, 1, 2, 1]


def test_no_query_is_lost_or_moved():
    chance = random.Random(1)
    for _ in range(50):
        work = page([chance.randrange(36) for _ in range(chance.randrange(12))])
        sections = cut(work, chance.randrange(20_000))
        assert [query for section in sections for query in section] == work
        assert all(0 < len(section) <= 32 for section in sections)
