"""A page that is now cut differently: the bot's damage is redone, and a person's text stays theirs."""

import re

import pytest

from para_bot.formats.markdown.blocks import parser, reader
from tests.fakes.model_server import pseudo
from tests.state.format_1 import downgrade

BOX = "Boil the water.\n\n{0}\nRinse it twice.\n{1}\n\nPour it slowly.\n"


def translated(docs, source, **settings):
    docs.configure(**settings)
    docs.write("docs/en/page.md", source)
    docs.translate()


def test_what_a_wrong_dialect_damaged_is_redone_and_nothing_else(docs):
    source = "Boil the water.\n\nWait {minutes * sixty} seconds.\n\n<Pill>\n\n    Close the lid.\n\n</Pill>\n"
    translated(docs, source)
    assert "sixty" not in docs.read("docs/fr/page.md")
    docs.configure("docusaurus")
    run = docs.translate()
    assert docs.read("docs/fr/page.md") == pseudo(source).replace(
        pseudo("minutes * sixty"), "minutes * sixty"
    )
    assert "Boil" not in "".join(docs.asked)
    assert (run.totals["human"], run.totals["machine"], run.notes) == (0, 3, [])


def test_a_block_that_becomes_several_is_redone_beside_a_persons_edit(docs):
    source = BOX.format("% a comment", "% the end")
    translated(docs, source)
    docs.replace("docs/fr/page.md", pseudo("Pour it slowly."), "Versez lentement.")
    docs.configure("myst")
    run = docs.translate()
    expected = f"{pseudo('Boil the water.')}\n\n% a comment\n{pseudo('Rinse it twice.')}\n% the end\n\n"
    assert docs.read("docs/fr/page.md") == expected + "Versez lentement.\n"
    assert (run.totals["human"], run.totals["machine"]) == (1, 2)


@pytest.mark.parametrize("recorded", [False, True])
def test_a_persons_block_that_becomes_several_stays_theirs(docs, recorded):
    translated(docs, BOX.format("% a comment", "% the end"))
    first, _, last = docs.read("docs/fr/page.md").split("\n\n")
    own = f"{first}\n\n% a comment\nRincez-le deux fois.\n% the end\n\n{last}"
    docs.write("docs/fr/page.md", own)
    if recorded:
        docs.translate()
    docs.configure("myst")
    run = docs.translate()
    assert (docs.read("docs/fr/page.md"), docs.asked, run.totals["human"]) == (own, [], 1)
    docs.translate("--redo", "all")
    assert docs.read("docs/fr/page.md") == own


def test_a_block_that_a_person_deleted_stays_out(docs):
    translated(docs, BOX.format("% a comment", "% the end"))
    first, _, last = docs.read("docs/fr/page.md").split("\n\n")
    docs.write("docs/fr/page.md", f"{first}\n\n{last}")
    docs.configure("myst")
    docs.translate()
    assert (docs.read("docs/fr/page.md"), docs.asked) == (f"{first}\n\n{last}", [])


def test_a_newly_protected_name_is_redone_only_where_it_was_translated(docs):
    translated(docs, "Ask the Teapot first.\n\nOpen the XYZ now.\n")
    docs.configure(protect=["Teapot|XYZ"])
    run = docs.translate()
    assert docs.read("docs/fr/page.md") == pseudo("Ask the # first.\n\nOpen the XYZ now.\n").replace(
        "#", "Teapot"
    )
    assert "Open" not in "".join(docs.asked)
    assert run.totals["machine"] == 2
    docs.translate()
    assert docs.asked == []


def test_a_new_parser_alone_changes_no_page_and_asks_nothing(docs):
    translated(docs, "# Tea\n\nSet max_size in config.yml.\n\n| Key | Use |\n| - | - |\n| `a` | Boil it |\n")
    downgrade(docs)  # so that its hashes can be changed as text
    state, before = ".para/fr/docs/en/page.md.jsonl", docs.read("docs/fr/page.md")
    docs.write(state, re.sub(r'"(key|settings)":"\w', r'"\1":"old', docs.read(state)))
    run = docs.translate()
    assert (docs.read("docs/fr/page.md"), docs.asked) == (before, [])
    assert (run.totals["human"], run.totals["machine"]) == (0, 5)


def test_a_persons_edits_on_both_sides_of_a_new_cut_are_not_doubled(docs):
    translated(docs, BOX.format("% a comment", "% the end"))
    own = (
        f"{pseudo('Boil the water.')}\n\n% a comment\nRincez-le deux fois.\n% the end\n\nVersez lentement.\n"
    )
    docs.write("docs/fr/page.md", own)
    docs.configure("myst")
    docs.translate()
    assert (docs.read("docs/fr/page.md"), docs.asked) == (own, [])


def test_an_attribute_that_now_counts_as_prose_is_all_that_is_asked(docs):
    translated(docs, 'Press <Key blurb="Warm cups" /> now.\n')
    docs.configure(also_translate={"attributes": ["blurb"]})
    docs.translate()
    assert pseudo("Warm cups") in docs.read("docs/fr/page.md")
    assert "Press" not in "".join(docs.asked)


RESPELT = [
    ("Read [it](https://a.org 'A short guide').", "'", '"'),
    ("Read [it](https://a.org (A short guide)).", "(A", '"A'),
    ("Read [it](<guide.html>) now.", "<guide.html>", "guide.html"),
    ("Read https://a.org/b now.", "https://a.org/b", "<https://a.org/b>"),
    ("Read it<br>now.", "<br>", "<br />"),
    ("Read <a href='https://a.org'>it</a> now.", "'", '"'),
    ("Run ``make`` now.", "``", "`"),
    ("- [X] Read it now.", "[X]", "[x]"),
    ("Read it &amp; wait.", "&amp;", "&"),
    ("Read {{name}} now.", "{{name}}", "{{ name }}"),
]


@pytest.mark.parametrize(("line", "old", "new"), RESPELT)
@pytest.mark.parametrize("folders", [["en", "fr"], ["fr"]])
def test_a_formatters_spelling_leaves_a_unit_the_bots(docs, line, old, new, folders):
    translated(docs, f"{line}\n")
    for path in (f"docs/{folder}/page.md" for folder in folders):
        text = docs.read(path)
        restyled = re.sub(r"\(([^()]*)\)\)", r'"\1")', text) if old == "(A" else text.replace(old, new)
        assert restyled != text
        docs.write(path, restyled)
    assert docs.translate().totals["human"] == 0


@pytest.mark.parametrize("line", ["Say 'tea' now.", "Type `<a b='c'>` now."])
def test_other_quotes_in_prose_or_code_are_a_persons_edit(docs, line):
    translated(docs, f"{line}\n")
    docs.write("docs/fr/page.md", docs.read("docs/fr/page.md").replace("'", '"'))
    assert docs.translate().totals["human"] == 1


def test_a_state_with_former_fingerprints_still_knows_the_bots_text(docs, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("para_bot.formats.markdown.fingerprint.respelt", str)
        earlier.setattr("para_bot.engine.conditions.PARSER_VERSION", 2)
        translated(docs, "\n\n".join(line for line, _, _ in RESPELT) + "\n")
    run = docs.translate()
    assert (run.totals["human"], run.totals["machine"], docs.asked) == (0, len(RESPELT), [])


@pytest.mark.parametrize("tag", ["<Card note='{}' />", 'Press <b note="{}">it</b> now.'])
def test_a_sentence_that_an_older_parser_left_in_an_attribute_is_translated(docs, monkeypatch, tag):
    with monkeypatch.context() as earlier:
        earlier.setattr("para_bot.formats.markdown.inline.arguments.is_sentence", lambda *_: False)
        earlier.setattr(reader, "_read", reader._read.__wrapped__)  # nothing is cached
        earlier.setattr(parser, "_parse", parser._parse.__wrapped__)
        earlier.setattr("para_bot.engine.conditions.PARSER_VERSION", 2)
        translated(docs, tag.format("Mind the step.") + "\n")
    assert "Mind the step." in docs.read("docs/fr/page.md")
    assert docs.translate().totals["human"] == 0
    assert pseudo("Mind the step.") in docs.read("docs/fr/page.md")
