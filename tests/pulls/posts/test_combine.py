from para_bot.document.digest import digest
from para_bot.pulls.posts.combine import combined, for_review
from para_bot.results import Totals, Tried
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
