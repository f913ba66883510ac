import pytest

from para_bot.sentences import split_sentences


@pytest.mark.parametrize(
    ("language", "pieces"),
    [
        ("en", ["<b1>Stop.</b1> ", "Next comes <x2/>. ", "<x3/> is <a4>one. Two</a4> links. ", "Last"]),
        ("en", ["Use version 1.2, e.g. this one.\n", "Then stop."]),
        ("en", ["...would run after that:"]),
        ("zh-CN", ["你好。", "这是 <x1/>。", "好吗？"]),
        ("fr", ["Première phrase.\n\n", "Est-ce la seconde ? ", "Oui."]),
    ],
)
def test_sentences_join_back_and_cut_no_pair(language, pieces):
    assert split_sentences("".join(pieces), language) == pieces
