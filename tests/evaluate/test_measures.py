import pytest

from para_bot.evaluate.chrf import chrf
from para_bot.evaluate.compare import counterparts, other_damage
from para_bot.evaluate.planting import plant, reverse
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.syntax import Syntax


@pytest.mark.parametrize(
    ("pairs", "score"),  # from sacreBLEU's corpus_chrf
    [
        (
            [("Le chat est sur le tapis.", "Le chat dort sur un tapis."), ("Bonjour", "Bonjour à tous")],
            46.7454,
        ),
        ([("服务器保存文件。", "服务器将文件保存。"), ("abcdefgh", "ab")], 24.8105),
        ([("", "abc")], 0),
    ],
)
def test_chrf(pairs, score):
    assert chrf(pairs) == pytest.approx(score, abs=1e-4)


def test_a_lost_block_does_not_make_the_later_ones_look_damaged():
    source = parse("# Title\n\nGone.\n\n```\ncode\n```\n\nSee [this](a.md).\n\nRun `x` now.\n", Syntax())
    target = parse("# Titre\n\n```\ncode\n```\n\nVoir [ceci](a.md).\n\nLancez `y`.\n", Syntax())
    assert [unit.intact for unit in counterparts(source, target)] == [True, False, True, False]
    assert other_damage(source, target) == 0


@pytest.mark.parametrize(
    ("text", "reversed_"),
    [
        ("Do not delete it.", "Do delete it."),
        ("It is not safe.", "It is safe."),
        ("You can stop it.", "You cannot stop it."),
        ("You can't stop.", "You can't stop."),
        ("Save before you quit.", "Save after you quit."),
    ],
)
def test_reversing_a_meaning(text, reversed_):
    assert reverse(text) == reversed_


def test_errors_are_planted_from_any_source_language():
    pairs = [
        ("Eins zwei drei vier", "one two three four"),
        ("Fünf sechs sieben acht", "five six seven eight"),
    ]
    assert plant(pairs, "de") == [(pairs[0], False), ((pairs[1][0], "five six three four"), True)]
