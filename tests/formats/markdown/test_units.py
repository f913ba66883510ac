import pytest

from para_bot.document.format import MisfitError
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.markdown.write import restore
from para_bot.generators.table import DIALECTS
from tests.formats.markdown.pages import translate


def test_a_control_character_ships_only_if_the_source_has_it():
    [unit] = parse("Some\x0c text.\n", Syntax()).units
    assert restore(unit, "Du\x0c texte.") == "Du\x0c texte."
    with pytest.raises(MisfitError):
        restore(unit, "Du\x1b texte.")


def test_a_line_break_in_a_reply_starts_no_block():
    assert translate("Some text.\n", Syntax(), lambda _: "Du\n\n# texte.") == "Du # texte.\n"


def test_a_wall_of_images_gives_a_unit_for_each_text():
    page = "<p>\n" + '<a href="u"><img src="a.png" alt="Some name"></a>\n' * 30 + "</p>\n"
    assert [unit.raw for unit in parse(page, Syntax()).units] == ["Some name"] * 30
    assert translate(page, Syntax()) == page.replace("Some name", "SOME NAME")


@pytest.mark.parametrize("opener", ["<!-- ", "{{ ", "{% ", "<code>", "[", "[a](", "`a ``", "\\( "])
def test_openers_that_never_close_hide_no_prose(opener):
    page = parse(f"Some {opener * 500}text.\n\nMore text.\n", Syntax(DIALECTS["mkdocs"]))
    assert page.units[-1].plain == "More text."


def test_an_emoji_that_is_newer_than_pythons_tables_is_cut_like_an_old_one():
    old, new = (parse(f"Say *tea{emoji}*so now.\n", Syntax()).units[0] for emoji in "\U0001f600\U0001fae9")
    assert old.phrase.tags == new.phrase.tags == {}
