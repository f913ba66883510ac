from para_bot.document.digest import digest
from para_bot.pulls.posts.combine import combined, for_review, since, without_old_source
from para_bot.results import DoubtedTerm, Totals, Tried
from tests.report.values import GOOD, flagged, page, result

DONE = Totals(units=1, machine=1, words=10, points=1000)
PENDING = Totals(units=1, pending=1, words=10)


def test_a_unit_that_two_syncs_tried_counts_once_as_the_later_left_it():
    first = (Tried(digest("One"), PENDING), Tried(digest("Two"), DONE))
    earlier = result(page(tried=first, flagged=(flagged(0, "One"),)))
    later = result(page(tried=(Tried(digest("One"), DONE), Tried(digest("Three"), DONE))))
    whole = result(page(action="unchanged"), page("b", action="unchanged"))

    review = for_review(whole, combined(earlier, later))

    assert (review.update_totals, review.totals) == (DONE + DONE + DONE, GOOD + GOOD)
    assert review.pages[0].flagged == ()


def test_doubted_terms_add_up_and_a_review_has_only_the_new_ones():
    wheel, pin = DoubtedTerm("wheel", "rouleau", 2, 1), DoubtedTerm("pin", "piège", 3, 1)
    more = DoubtedTerm("wheel", "rouleau", 5, 2)
    earlier = result(doubted_terms=(wheel, pin, DoubtedTerm("since renamed", "x", 2, 1)))

    new = since(result(doubted_terms=(more, pin)), earlier)

    assert new.doubted_terms == (DoubtedTerm("wheel", "rouleau", 3, 1),)
    assert combined(earlier, new).doubted_terms[:2] == (more, pin)
    assert for_review(earlier, new).doubted_terms == new.doubted_terms
    assert without_old_source(new).doubted_terms == ()
