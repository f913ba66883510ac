"""A new format needs one method and one line of the table."""

import re

import pytest

from para_bot.document.format import Format
from para_bot.document.page import Block, Page, Unit
from para_bot.document.phrase import Phrase
from para_bot.formats import FILE_TYPES, FileType, format_for
from para_bot.formats.markdown.syntax import Syntax
from para_bot.state.model import PageState
from para_bot.sync.align import align
from para_bot.sync.align.model import Version
from para_bot.sync.plan import plan
from para_bot.sync.plan.memory import Memory
from para_bot.sync.plan.model import Policy
from para_bot.sync.render import render
from para_bot.translate.queries import Answer


class PlainText(Format):
    """Paragraphs between blank lines."""

    def parse(self, text):
        blocks, end = [], 0
        for found in re.finditer(r"(\n*)(.+(?:\n.+)*)\n", text):
            gap, prose = found.groups()
            line, end = text.count("\n", 0, found.start(2)) + 1, found.end()
            unit = Unit(Phrase(prose), prose, line, "paragraph", None)
            blocks.append(Block("paragraph", 0, gap, f"{prose}\n", line, ("", "\n"), (unit,)))
        return Page(tuple(blocks), text[end:])


def plain_text(syntax):
    return PlainText()


def update(source, translation="", state=None):
    """Return the translation, its state and the texts that were asked for. The model writes capitals."""
    fmt = PlainText()
    alignment = align(fmt.parse(source), Version(fmt.parse(translation), state), fmt, 1)
    page_plan = plan(alignment, fmt, Policy(("en", "fr")), Memory())
    done = render(page_plan, {each: Answer("done", each.text.upper(), 100) for each in page_plan.segments})
    return done.text, PageState("fr.txt", tuple(done.records)), [each.text for each in page_plan.segments]


def test_plain_text_follows_its_source_and_keeps_a_persons_edit():
    source = "Boil the water.\n\nAdd the tea. Wait\na while.\n\n\nServe it hot.\n"
    text, state, _ = update(source)
    assert text == "BOIL THE WATER.\n\nADD THE TEA. WAIT A WHILE.\n\n\nSERVE IT HOT.\n"
    assert update(source, text, state) == (text, state, [])

    source = "Fill a kettle.\n\n" + source.replace("the tea", "the leaves")
    text, _, asked = update(source, text.replace("IT HOT", "IT piping HOT"), state)
    assert asked == ["Fill a kettle.", "Add the leaves."]
    assert text == (
        "FILL A KETTLE.\n\nBOIL THE WATER.\n\nADD THE LEAVES. WAIT A WHILE.\n\n\nSERVE IT piping HOT.\n"
    )


def test_one_line_of_the_table_has_its_files_translated(docs, monkeypatch):
    monkeypatch.setitem(FILE_TYPES, ".txt", FileType("page", f"{__name__}:plain_text"))
    docs.write("docs/en/tea.txt", "Boil the water.\n\n    Serve it hot.\n")
    docs.translate()
    text = docs.read("docs/fr/tea.txt")
    assert text.count("\n") == 3
    assert not {"Boil", "Serve"} & set(text.split())  # Markdown would keep the second as code


@pytest.mark.parametrize("suffix", FILE_TYPES)
def test_each_format_of_the_table_loads(suffix):
    assert isinstance(format_for(f"PAGE{suffix.upper()}", Syntax()), Format)
