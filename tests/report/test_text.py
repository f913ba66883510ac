import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from para_bot.report.text import annotation, code_block, code_span, log_safe, prose

MARKDOWN = MarkdownIt("commonmark").enable("table")
AWKWARD = st.lists(
    st.sampled_from(["`", "```", "|", "\\", "\n", "\r", " ", "@ana", "<b>", "[a](b)", "::", "##[", "#", "é"])
).map("".join)
quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@quick
@given(AWKWARD)
def test_a_span_is_one_piece_of_code(text):
    [inline] = MARKDOWN.parseInline(code_span(text))
    assert [(token.type, token.content.split()) for token in inline.children] == [
        ("code_inline", text.split())
    ]


@quick
@given(AWKWARD)
def test_a_span_stays_in_its_cell(text):
    tokens = MARKDOWN.parse(f"| a | b |\n| - | - |\n| {code_span(text, cell=True)} | end |")
    *_, first, second = [token for token in tokens if token.type == "inline"]
    assert [token.type for token in first.children] == ["code_inline"]
    assert second.content == "end"


@quick
@given(AWKWARD)
def test_a_block_cannot_be_closed_from_inside(text):
    [fence] = MARKDOWN.parse(code_block(text))
    assert fence.content.split() == text.split()


@quick
@given(AWKWARD)
def test_prose_is_words_and_code(text):
    [inline] = MARKDOWN.parseInline(prose(text))
    assert {token.type for token in inline.children} <= {"text", "code_inline"}
    assert not any(set(token.content) & set("@#<[|`") for token in inline.children if token.type == "text")


def test_prose_leaves_plain_words_alone():
    assert prose("हिन्दी में 请运行，然后。 问@ana a|b", cell=True) == "हिन्दी में 请运行，然后。 `问@ana` `a\\|b`"
    text = "“Don't” re-use `a b`, 50% (see GH-1, www.x.org or :tada:)."
    assert prose(text) == "“Don't” re-use `a b`, 50% (see `GH-1,` `www.x.org` or `:tada:).`"
    assert prose("(e.g. 49.3, 1,500 or 0.5%) at t.co") == "(e.g. 49.3, 1,500 or 0.5%) at `t.co`"


@quick
@given(AWKWARD)
def test_a_log_holds_no_command(text):
    safe = log_safe(text)
    assert "##[" not in safe
    assert not any(line.lstrip().startswith("::") for line in safe.splitlines())


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("std::vector and ## Title", "std::vector and ## Title"),
        ("a\r  ::error::b", "a\n  : :error::b"),
        ("\u200b:\u200b:error", "\u200b: \u200b:error"),
        ("\x1b[2Jgone", " [2Jgone"),
        ("caf\udce9.md", "caf?.md"),
    ],
)
def test_log_safe(text, safe):
    assert log_safe(text) == safe


def test_an_annotation_is_one_line():
    line = annotation("error", "100%\nsure", "a,b:c.md", 3)
    assert line == "::error file=a%2Cb%3Ac.md,line=3::100%25%0Asure"
    assert annotation("warning", "plain") == "::warning::plain"
