import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from para_bot.report import verdict
from para_bot.report.groups import flagged_units
from para_bot.report.pull_request import render_body
from para_bot.report.review import render_inline, render_review
from para_bot.report.terminal import summary
from para_bot.results import Finding, Flagged, Note, PageResult, TermUse, Totals, Usage
from tests.report.values import GOOD, doubted, flagged, page, result

ONE = Totals(units=1, machine=1, words=10, points=1000)


def test_a_clean_review():
    review = render_review(result(page(translated=4), usage=Usage(2, 1000, 234), seconds=7))
    assert review.startswith("## French translation, this update: 100 / 100\n\n✅")
    assert "`m` translated 4 units" in review
    assert "1,234 tokens (1,000 in, 234 out) in 2 requests and 7 s" in review
    assert "Findings" not in review


@pytest.mark.parametrize(
    ("change", "state", "words"),
    [
        ({"judge": ""}, "success", "**Judge:** off."),
        ({"calibration": None}, "success", "not tested in this run"),
        ({"rules_off": ("language",)}, "success", "Switched off: `language`"),
        ({"pages": (page(totals=replace(GOOD, pending=1)),)}, "failure", "1 unit pending"),
        ({"pages": (page(totals=replace(GOOD, below_threshold=2)),)}, "failure", "2 units under 85"),
        (
            {"pages": (page(totals=replace(GOOD, below_threshold=3, low_doubts=2)),)},
            "failure",
            "2 units in doubt, 1 unit under 85",
        ),
        ({"pages": (page(), page("b", Totals(), "skipped"))}, "failure", "1 page skipped"),
        ({"pages": (page(totals=replace(GOOD, todo=5)),)}, "pending", "5 units still to do"),
        ({"stopped": "a limit was reached"}, "pending", "stopped early: a limit was reached"),
        ({"error": "no server at http://10.0.0.7"}, "error", "The model server failed"),
    ],
)
def test_it_claims_no_more_than_was_checked(change, state, words):
    changed = replace(result(), **change)
    review = render_review(changed)
    assert words in review
    assert "10.0.0.7" not in review
    assert verdict.commit_state(changed) == state
    assert ("✅" in review) == (state == "success")
    assert changed.clean == (state == "success")


def test_findings_come_worst_first_beside_their_source_and_are_counted():
    units = (flagged(95, "Third", "length", "minor"), flagged(0, "First", "tags", "critical"))
    terms = (TermUse("branch", "branche", 7, 0), TermUse("commit", "validation", 1, 2))
    review = render_review(
        result(page(flagged=units), page("b", flagged=(flagged(75, "Second"),)), terms=terms)
    )
    assert review.index("| First | Cible |") < review.index("Second") < review.index("Third")
    assert "| Source | Rejected attempt |" in review
    assert "| `tags` | 1 | 0 | 0 |\n" in review
    assert "| `length` | 0 | 0 | 1 |\n" in review
    assert "| `commit` | `validation` | 1 | 2 |\n| `branch` | `branche` | 7 | 0 |" in review


def test_units_in_doubt_come_first_then_pending_ones():
    units = (flagged(50, "Third"), flagged(0, "Second", "tags", "critical"), doubted("First"))
    shown = result(page(flagged=units))
    order = ["In doubt", "First", "Pending", "Second", "Other findings", "Third"]
    for text in (render_review(shown), "\n".join(summary(shown))):
        assert sorted(order, key=text.index) == order
    assert [unit.source for _, unit in flagged_units(shown)] == order[1::2]
    assert render_inline(doubted()).startswith("**In doubt:**")


def test_a_reviewer_is_told_the_answers_that_work():
    pending = render_inline(flagged(0, "Tip", "chatter", "critical"))
    assert ("`/retranslate`" in pending, "`/accept`" in pending) == (True, False)
    assert "`/glossary TERM = TRANSLATION`" in render_body(result(), "main")


@pytest.mark.parametrize(
    ("earlier", "line"),
    [
        (Totals(units=1, pending=1, words=50), "⚠️ **The whole pull request:** 1 unit pending; score 50."),
        (
            replace(ONE, below_threshold=1, points=700),
            "⚠️ **The whole pull request:** 1 unit under 85; score 95.",
        ),
        (Totals(units=2, todo=2), "⏳ **The whole pull request:** 2 units still to do; score 100."),
        (replace(ONE, not_judged=1), "**The whole pull request:** meaning checked in 5 of 6 units."),
    ],
)
def test_a_review_counts_its_update_and_is_not_green_unless_the_whole_is(earlier, line):
    review = render_review(result(page(totals=GOOD + ONE + earlier, action="updated", update=ONE)))
    assert review.startswith("## French translation, this update: 100 / 100\n")
    assert "| `fr/a.md` | updated |  | 1 | 100 |" in review
    assert f"\n{line}\n" in review
    assert "✅" not in review


def test_a_redo_that_gave_nothing_usable_gets_no_tick():
    unit = replace(flagged(0, check="tags", severity="critical"), pending=False)
    assert "⚠️ **Needs attention:** 1 unit left unchanged." in render_review(result(page(flagged=(unit,))))


def test_peoples_text_outlasts_doubts_and_every_group_gets_room():
    notes = tuple(Note("replaced", "Changed.", text=f"Mot {n}. " * 50) for n in range(60))
    units = (doubted("long " * 200), flagged(0, "Waiting", "tags", "critical")) * 200
    review = render_review(result(page(flagged=units, notes=notes)))
    assert all(note.text.strip() in review for note in notes)
    assert "| Waiting |" in review
    assert len(review.encode()) <= 58_000


def test_foreign_text_stays_text():
    bad = "@ana #1 <img src=x> [a](http://x) ``` | `\n\n# Title\n<!-- /para-bot -->"
    unit = Flagged(1, bad, bad, 75, False, (Finding(bad, "major", bad, bad),))
    notes = (Note("replaced", bad, 1, bad, bad), Note("page", bad, 0, "@ana"))
    all_bad = result(
        PageResult(bad, bad, "updated", GOOD, flagged=(unit,), notes=notes),
        terms=(TermUse(bad, bad, 1, 1),), model=bad, judge=bad, stopped=bad,
    )  # fmt: skip
    for text in (render_review(all_bad), render_inline(unit), render_body(all_bad, bad)):
        tokens = MarkdownIt("commonmark").enable("table").parse(text)
        tokens += [child for token in tokens for child in token.children or ()]
        assert not {"html_inline", "html_block", "link_open"} & {token.type for token in tokens}
        assert not any(set("@#<") & set(token.content) for token in tokens if token.type == "text")


def test_a_huge_review_is_cut_and_says_so():
    units = tuple(flagged(50 + n, f"Rank {n} " + "語" * 3000) for n in range(5))
    pages = [
        page(f"p{n}", flagged=units, notes=(Note("removed", "Gone.", text=f"Mot {n}."),)) for n in range(900)
    ]
    huge = result(*pages, terms=tuple(TermUse(f"t{n}", "x", 1, 0) for n in range(2000)))
    review = render_review(huge)
    assert 40_000 < len(review.encode()) <= 58_000
    assert "more did not fit. See the run's job summary." in review
    assert "### What was checked" in review
    assert "Rank 0" in review
    assert "Rank 1" not in review
    assert len(render_body(huge, "main").encode()) < 42_000
    uncut = render_review(huge, limit=200_000)
    assert all(f"Mot {n}." in uncut for n in range(900))


def test_a_persons_text_is_never_clipped():
    text = "Première ligne.\n\n" + "mot " * 5000 + "fin."
    assert text in render_review(result(page(notes=(Note("removed", "The source is gone.", text=text),))))


def test_a_reviewer_reads_words_and_bold_rather_than_tags_and_stars():
    finding = Finding("tags", "major", "The translation lacks <b1> </b1> <x2/>.")
    text = render_inline(Flagged(1, "Send **extra data**, **@ana** now.", "Envoyez.", 75, False, (finding,)))
    assert "lacks bold text and code or a symbol." in text
    assert "Send **extra data**, `**@ana**` now." in text
