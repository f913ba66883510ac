"""No mark without a check, wherever a person reads one."""

import re

import pytest
from msgspec.structs import replace

from para_bot.report.outlook import LanguageOutlook, PageOutlook
from para_bot.report.pull_request import render_body, render_reply
from para_bot.report.review import render_inline, render_review
from para_bot.report.status import status_markdown, status_table
from para_bot.report.terminal import result_json, summary
from para_bot.report.verdict import commit_state, status_line
from para_bot.results import Totals, Usage
from tests.report.values import BLIND, GOOD, SHARP, UNCOUNTED, doubted, flagged, page, result

SCORED_97 = replace(GOOD, points=3880)


def all_texts(shown):
    outlook = LanguageOutlook("fr", (PageOutlook("en/a.md", "fr/a.md", "none", shown.totals),), (), Usage())
    return [
        render_review(shown),
        render_body(shown, "main"),
        status_line(shown),
        render_reply(shown, shown, shown, ""),
        "\n".join(summary(shown)),
        status_table(outlook, shown.probe),
        status_markdown(outlook, shown.probe),
    ]


@pytest.mark.parametrize(
    ("not_judged", "probe", "words"),
    [
        (4, "not run", "meaning not checked"),
        (1, "passed", "meaning checked in 3 of 4 units"),
        (4, "failed", "meaning not checked"),
        (0, "failed", "meaning not checked"),  # as an older release recorded it
    ],
)
def test_words_take_the_place_of_a_score_that_no_judge_earned(not_judged, probe, words):
    unit = flagged(95, severity="minor")
    shown = result(
        page(totals=replace(SCORED_97, not_judged=not_judged), flagged=(unit,)), calibration=UNCOUNTED[probe]
    )
    for text in all_texts(shown):
        assert words in text.lower()
        assert not re.search("97|95|100|✅", text)
    assert "95" not in render_inline(unit)
    [language] = result_json([shown])["languages"]
    assert (language["totals"]["score"], language["clean"], commit_state(shown)) == (97, True, "success")


def test_judged_units_have_a_score_and_a_tick():
    texts = all_texts(result(page(totals=SCORED_97)))
    assert all("97" in text for text in texts)
    assert "97 / 100\n\n✅" in texts[0]


def test_peoples_text_has_neither():
    review, body, *_ = all_texts(result(page(totals=Totals(units=2, human=2))))
    assert ": no score\n\nPeople's text is not scored." in review
    assert "No score" in body


@pytest.mark.parametrize("threshold", [0, 75, 85])
def test_a_doubt_never_gets_a_tick(threshold):
    totals = replace(
        GOOD, points=3750, below_threshold=int(threshold > 75), other_doubts=int(threshold <= 75)
    )
    now = result(page(totals=totals, flagged=(doubted(),)), threshold=threshold)
    later = result(page(totals=totals, action="unchanged"), page("b"), threshold=threshold)
    assert "⚠️ **Needs attention:** 1 unit in doubt.\n" in render_review(now)
    assert "1 in doubt" in "\n".join(summary(now))
    assert not any("✅" in text for text in all_texts(now) + all_texts(later))
    assert commit_state(now) == ("failure" if threshold > 75 else "success")


def test_the_judges_rates_come_with_their_counts():
    rates = "caught 29 of 32 spoilt translations (91%) and doubted 1 of 32 good ones (3%)"
    idle = result(calibration=SHARP)
    assert f"`j` {rates}. These are built-in test sentences with plain errors; a small" in render_review(idle)
    assert f"fr: in its test, the judge j {rates}." in summary(replace(idle, usage=Usage(1)))
    assert "caught" not in "\n".join(summary(idle))


def test_a_judge_that_failed_is_said_not_to_be_used():
    blind = result(calibration=BLIND, usage=Usage(1))
    for text in (render_review(blind), "\n".join(summary(blind))):
        assert "caught 3 of 32" in text
        assert "so it was not used" in text
