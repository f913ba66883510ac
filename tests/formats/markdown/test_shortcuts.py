"""Where the parser saves time, it must find what the long way finds."""

import random

import pytest
from markdown_it import MarkdownIt

from para_bot.formats.markdown.blocks.outline import outline
from para_bot.formats.markdown.inline.marks import Context
from para_bot.formats.markdown.inline.scan import scan
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS

WORDS = [*"www https md src Go API é 日本 5 x".split(), *" " * 8, *",.:;!?'’-\n，。（）_"]
LINES = [
    "| a | b |", "a | b", "|---|---|", "--- | :-:", "| a \\| b |", "text", "", "\xa0", "```", "# Title",
    "---", "<div>", "2. Item",
]  # fmt: skip
PREFIXES = ["", "", "", "", " ", "  ", "    ", "\t", " \t", "> ", ">\t", "- ", "-\t"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_text_that_passes_for_plain_words_holds_no_markup_and_no_name(dialect):
    dice, syntax = random.Random(dialect), Syntax(DIALECTS[dialect], keep_quoted=True)
    # With a pattern of the user's, every text is scanned.
    thorough = Context(Syntax(DIALECTS[dialect], keep_quoted=True, protect=("(?!)",)))
    for _ in range(1500):
        text = "".join(dice.choices(WORDS, k=dice.randint(1, 6)))
        quick, long = ([(x.start, x.end) for x in scan(text, y).marks] for y in (Context(syntax), thorough))
        assert quick == long, text


def test_a_table_ends_where_markdown_it_ends_it():
    dice, stock, tables = random.Random(1), MarkdownIt("commonmark").enable("table"), 0
    for _ in range(3000):
        prefix, lines = dice.choice(PREFIXES), ["| a | b |", "|---|---|", *dice.choices(LINES, k=3)]
        text = "".join(f"{dice.choice([prefix] * 4 + PREFIXES[:9])}{line}\n" for line in lines)
        [first, *_] = stock.parse(text)
        if first.type == "table_open" and first.map[0] == 0:
            assert outline(text, Syntax(), 0).ends[0] == first.map[1], text
            tables += 1
    assert tables > 500
