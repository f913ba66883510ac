import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from para_bot.findings import Finding, Usage
from para_bot.report import standing
from para_bot.report.pull_request import render_body
from para_bot.report.result import Flagged, LanguageResult, Note, PageResult, TermUse, Totals
from para_bot.report.review import render_inline, render_review

GOOD = Totals(units=4, machine=4, words=40, points=4000)


def page(name="a", totals=GOOD, action="created", **fields):
    return PageResult(f"en/{name}.md", f"fr/{name}.md", action, totals, **fields)


def result(*pages, **fields):
    return LanguageResult(
        "fr", pages or (page(),), **{"model": "m", "judge": "j", "probe": "passed"} | fields
    )


def flagged(score, source="Source", check="numbers", severity="major", text="A number is missing."):
    return Flagged(3, source, "Cible", score, score == 0, (Finding(check, severity, text),))


def test_a_clean_review():
    review = render_review(result(page(translated=4), usage=Usage(2, 1000, 234), seconds=7))
    assert review.startswith("## French translation: 100 / 100\n\n✅")
    assert "`m` translated 4 units" in review
    assert "1,234 tokens (1,000 in, 234 out) in 2 requests and 7 s" in review
    assert "Findings" not in review


@pytest.mark.parametrize(
    ("change", "state", "words"),
    [
        ({"judge": ""}, "success", "**Judge:** off. Meaning is unchecked."),
        ({"probe": "failed"}, "success", "The judge missed planted errors"),
        ({"probe": "not run"}, "success", "not tested on planted errors"),
        ({"rules_off": ("language",)}, "success", "Switched off: `language`"),
        (
            {"pages": (page(totals=replace(GOOD, not_judged=3)),)},
            "success",
            "meaning of 3 units is unchecked",
        ),
        ({"pages": (page(totals=replace(GOOD, pending=1)),)}, "failure", "1 unit pending"),
        ({"pages": (page(totals=replace(GOOD, below_threshold=2)),)}, "failure", "2 units under 85"),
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
    assert standing.state(changed) == state
    assert ("✅" in review) == (state == "success" and changed.probe != "failed")
    assert changed.clean == (state == "success")


def test_findings_come_worst_first_beside_their_source_and_are_counted():
    units = (flagged(95, "Third", "judge:style", "minor"), flagged(0, "First", "tags", "critical"))
    terms = (TermUse("branch", "branche", 7, 0), TermUse("commit", "validation", 1, 2))
    review = render_review(
        result(page(flagged=units), page("b", flagged=(flagged(75, "Second"),)), terms=terms)
    )
    assert review.index("| First | Cible |") < review.index("Second") < review.index("Third")
    assert "| Source | Rejected attempt |" in review
    assert "| `tags` | 1 | 0 | 0 |\n" in review
    assert "| `judge:style` | 0 | 0 | 1 |\n" in review
    assert "| `commit` | `validation` | 1 | 2 |\n| `branch` | `branche` | 7 | 0 |" in review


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
    units = tuple(flagged(50 + n, "語" * 3000) for n in range(5))
    pages = [
        page(f"p{n}", flagged=units, notes=(Note("removed", "Gone.", text=f"Mot {n}."),)) for n in range(900)
    ]
    huge = result(*pages, terms=tuple(TermUse(f"t{n}", "x", 1, 0) for n in range(2000)))
    review = render_review(huge)
    assert 40_000 < len(review.encode()) <= 58_000
    assert "more did not fit. See the run's job summary." in review
    assert "### What was checked" in review
    assert "score 50" in review
    assert "score 51" not in review
    assert len(render_body(huge, "main").encode()) < 42_000
    summary = render_review(huge, limit=200_000)
    assert all(f"Mot {n}." in summary for n in range(900))


def test_a_persons_text_is_never_clipped():
    text = "Première ligne.\n\n" + "mot " * 5000 + "fin."
    assert text in render_review(result(page(notes=(Note("removed", "The source is gone.", text=text),))))


def test_a_reviewer_reads_words_and_bold_rather_than_tags_and_stars():
    finding = Finding("tags", "major", "The translation lacks <b1> </b1> <x2/>.")
    text = render_inline(Flagged(1, "Send **extra data**, **@ana** now.", "Envoyez.", 75, False, (finding,)))
    assert "lacks bold text and code or a symbol." in text
    assert "Send **extra data**, `**@ana**` now." in text
