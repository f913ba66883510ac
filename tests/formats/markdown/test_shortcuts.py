"""Where the parser saves time, it must find what the long way finds."""

import random

import pytest
import yaml
from markdown_it import MarkdownIt
from msgspec.structs import replace

from para_bot.document.format import MisfitError
from para_bot.document.phrase import Phrase
from para_bot.formats.keyed.spelling import data_string
from para_bot.formats.markdown.blocks.outline import outline
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.inline.marks import Context
from para_bot.formats.markdown.inline.masking import find_phrases, mask
from para_bot.formats.markdown.inline.names import NAME, name_patterns
from para_bot.formats.markdown.inline.plain import is_plain
from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.markdown.write import spell
from para_bot.generators.table import DIALECTS

PAGE = "---\ntitle: Some title\n---\n\n# A heading\n\n> Some text\n\nOne cell | Another\n--- | ---\n"
WORDS = [*"www https md src import Go API é 日本 5 x".split(), *" " * 8, *",.:;!?'’-\n，。（）_"]
LINES = [
    "| a | b |", "a | b", "|---|---|", "--- | :-:", "| a \\| b |", "text", "", "\xa0", "```", "# Title",
    "---", "<div>", "2. Item",
]  # fmt: skip
PREFIXES = ["", "", "", "", " ", "  ", "    ", "\t", " \t", "> ", ">\t", "- ", "-\t"]


def read_and_written(text, syntax):
    """How a text is cut and masked, and how it is written as a translation in each kind of place."""
    found = [find_phrases(text, Context(syntax)), mask(text, Context(syntax))]
    for unit in parse(PAGE, syntax).units:
        try:
            found.append(spell(unit, Phrase(text), ""))
        except MisfitError as error:
            found.append(str(error))
    return found


@pytest.mark.parametrize("dialect", DIALECTS)
def test_plain_words_are_read_and_written_as_a_scan_would_have_them(dialect):
    dice, syntax, plain = random.Random(dialect), Syntax(DIALECTS[dialect], keep_quoted=True), 0
    scanning = replace(syntax, protect=("(?!)",))  # with a pattern of the user's, every text is scanned
    for _ in range(600):
        text = "".join(dice.choices(WORDS, k=dice.randint(1, 6)))
        assert read_and_written(text, syntax) == read_and_written(text, scanning), text
        plain += is_plain(text, Context(syntax))
    assert plain > 100


def test_no_text_with_a_name_is_passed_over():
    dice, names = random.Random(1), 0
    for _ in range(20_000):
        text = "".join(dice.choices([*"src main Py C md x ()".split(), *"   -$%~./@#\\_=:{}"], k=4))
        if NAME.search(text):
            assert name_patterns(text) == (NAME,), text
            names += 1
    assert names > 1000
    assert not name_patterns("Read this twice. Then: go on.")


@pytest.mark.parametrize(
    "value", ["no way", "Yes no", "null true", "Été à Paris", "日本 語", "no", "null", "e"]
)
def test_words_that_are_written_without_quotes_are_read_back_as_a_string(value):
    assert yaml.safe_load(f"key: {data_string(value, '')}") == {"key": value}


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
