"""A review shows what changed in the source, and what is left to a person."""

import random
import re

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from para_bot.report.changes import render_stale_inline
from para_bot.report.outlook import LanguageOutlook, PageOutlook
from para_bot.report.plan import plan_json, plan_lines
from para_bot.report.pull_request import render_body
from para_bot.report.review import SourceCommit, render_review
from para_bot.report.status import status_json
from para_bot.report.terminal import page_line, summary
from para_bot.report.verdict import commit_state, status_line
from para_bot.report.word_diff import marked
from para_bot.results import Change, Totals, Usage
from tests.report.test_marks import all_texts
from tests.report.values import GOOD, doubted, page, result

NIGHT = Change(3, "Run it at noon.", "Run it at night.", "Lancez-le la nuit.")
STALE = replace(
    NIGHT,
    target="Lancez-le à midi.",
    stale=True,
    proposal="Lancez-le la nuit.",
    suggestion="- Lancez-le la nuit.\n",
)
MARKDOWN = MarkdownIt("commonmark").enable("table")


def updated(*changes, **fields):
    return result(page(action="updated", changes=changes, **fields))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Run it at noon.", "Run it at night.", ("Run it at [noon].", "Run it at [night].")),
        ("Do it now.", "Do not do it\nnow.", ("Do it now.", "Do [not do] it now.")),
        ("Run `a b` now", "Run `a c` now", ("Run [`a b`] now", "Run [`a c`] now")),
        ("Take one of these", "Drop all of those", ("[Take one of these]", "[Drop all of those]")),
        ("请在中午运行程序。", "请在夜间运行程序。", ("请在[中午]运行程序。", "请在[夜间]运行程序。")),
        ("毎日実行します。", "毎週実行します。", ("毎[日]実行します。", "毎[週]実行します。")),
        ("เปิดไฟล์นี้ก่อน", "เปิดไฟล์นั้นก่อน", ("เปิดไฟล์[นี้]ก่อน", "เปิดไฟล์[นั้น]ก่อน")),
        ("", "New text.", ("*none*", "New text.")),
    ],
)
def test_the_changed_words_are_marked(before, after, expected):
    cells = (
        re.sub("</del>|</b></ins>", "]", re.sub("<del>|<ins><b>", "[", x)) for x in marked(before, after)
    )
    assert tuple(cells) == expected


def test_a_change_at_the_end_of_a_long_text_is_still_shown():
    text = "Some words go here. " * 300
    before, after = marked(f"{text}Stop.", f"{text}Go.")
    assert (before[:1], before[-16:], len(after) < 200) == ("…", "<del>Stop</del>.", True)


def test_a_change_stands_beside_its_translation_after_the_units_in_doubt():
    doubt = Change(5, "Never wait.", "Always wait.", "Cible")
    gone, link = Change(0, "Old.", "", "Vieux."), Change(7, "[A](../en/a.md)", "[A](a.md)", "[Un](a.md)")
    shown = updated(NIGHT, doubt, gone, link, flagged=(doubted("Always wait."),))
    review = render_review(shown, sources=[SourceCommit("a" * 40, "https://forge.test/c")])
    order = [
        "It follows the source at [`aaaaaaa`](https://forge.test/c).",
        "### In doubt",
        "| <del>Never</del> wait. | <ins><b>Always</b></ins> wait. | Cible |",
        "### Changes: 3 units",
        "| `a.md:3` | Run it at <del>noon</del>. | Run it at <ins><b>night</b></ins>. | Lancez-le la nuit. |",
        "| `a.md` | Old. | *none* | *removed* |",
        "In 1 unit, only link targets or spacing changed.",
    ]
    assert sorted(order, key=review.index) == order
    assert review.count("Always") == 1


def test_marked_text_stays_text():
    rng = random.Random(0)
    parts = [*"@#<>|`*_[]()\\&!:.~ \n日本", "ana", "www", "1", "http://x.y", "<img src=x>", "**bold**", "```"]
    for _ in range(300):
        one, two = ("".join(rng.choices(parts, k=12)) for _ in range(2))
        change = Change(1, one, one[:9] + two[:5] + one[12:], two)
        tokens = MARKDOWN.parse(render_review(updated(change)))
        tokens += [child for token in tokens for child in token.children or ()]
        html = {token.content for token in tokens if token.type.startswith("html")}
        assert html <= {"<del>", "</del>", "<ins>", "</ins>", "<b>", "</b>"}, change
        assert not {"link_open", "image"} & {token.type for token in tokens}
        assert not any(re.search("[@#<`|]|//|www[.]\\w", x.content) for x in tokens if x.type == "text"), (
            change
        )


def test_many_changes_fit_and_leave_room_for_doubts():
    changes = [Change(n, "語" * 900, "言" * 900, "mot " * 900) for n in range(300)]
    review = render_review(updated(*changes, *[STALE] * 300, flagged=(doubted("Look here"),)))
    assert len(review.encode()) <= 58_000
    assert all(words in review for words in ("Look here", "### Stale", "<del>語", "more did not fit"))


def test_a_stale_unit_is_shown_with_its_proposal():
    shown = updated(STALE, totals=replace(GOOD, stale=1))
    assert "| Lancez-le <del>à midi</del>. | Lancez-le <ins><b>la nuit</b></ins>. |" in render_review(shown)
    assert "  proposal:    Lancez-le la nuit." in summary(shown)


@pytest.mark.parametrize(
    "lines", ["Lancez-le.\n", "  - Tapez ```a```\n    ````\n    @ana\n", "Un\r\ndeux\r\n"]
)
def test_a_suggestion_holds_its_lines_exactly(lines):
    comment = render_stale_inline(replace(STALE, suggestion=lines), suggest=True)
    [fence] = (token for token in MARKDOWN.parse(comment) if token.type == "fence")
    assert (fence.info, fence.content) == ("suggestion", lines.replace("\r", ""))


@pytest.mark.parametrize(("lines", "suggest"), [("Un\x0bdeux\n", True), ("", True), ("Un\n", False)])
def test_a_proposal_is_quoted_where_it_cannot_be_suggested(lines, suggest):
    comment = render_stale_inline(replace(STALE, suggestion=lines), suggest=suggest)
    assert comment.endswith("```text\nLancez-le la nuit.\n```")


@pytest.mark.parametrize("word", ["stale", "unsure"])
@pytest.mark.parametrize("action", ["updated", "unchanged"])
def test_units_that_are_left_to_a_person_show_everywhere(word, action):
    totals = replace(GOOD, **{word: 7})
    shown = result(page(totals=totals, action=action, update=GOOD))
    outlook = LanguageOutlook("fr", (PageOutlook("en/a.md", "fr/a.md", "none", totals),), (), Usage())
    plan = "\n".join(plan_lines(outlook, None))
    for text in (*all_texts(shown), plan, page_line(shown.pages[0])):
        assert re.search(f"7 (units )?{word}", text)
        assert not re.search("✅|up to date|nothing to do", text)
    assert commit_state(shown) == "failure"
    assert plan_json([outlook], None)["languages"][0][word] == 7
    assert not status_json([outlook])["current"]


def test_an_instalment_is_green_and_says_what_waits():
    shown = result(waiting=1200)
    assert (commit_state(shown), shown.clean) == ("success", False)
    for text in (status_line(shown), render_body(shown, "main"), render_review(shown)):
        assert "1,200 more pages wait" in text


def test_the_body_shares_no_line_with_the_review():
    shown = updated(NIGHT, totals=replace(GOOD, pending=1))
    body = render_body(shown, "main")
    assert set(body.splitlines()) & set(render_review(shown).splitlines()) == {""}
    assert "**Needs attention:** `fr/a.md`." in body


def test_a_pull_request_that_only_adopts_says_so():
    shown = result(page(totals=Totals(units=3, human=3), action="adopted", tried=()), only_adopts=True)
    assert render_body(shown, "main").startswith("**This pull request only adopts existing translations.**")
    assert "existing pages adopted\n\nIt changes no page" in render_review(shown)


def test_a_link_shows_as_its_words_and_its_target_only_if_that_changed():
    before = "Read [the guide](/a), [the list](/b) and `[x](y)`."
    assert marked(before, before.replace("Read", "See").replace("/b", "/c")) == (
        "<del>Read</del> ⟦the guide⟧, ⟦the list⟧ <del>`/b`</del> and `[x](y)`.",
        "<ins><b>See</b></ins> ⟦the guide⟧, ⟦the list⟧ <ins><b>`/c`</b></ins> and `[x](y)`.",
    )
