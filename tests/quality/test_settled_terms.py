import pytest

from para_bot.errors import UsageError
from para_bot.quality.glossary import Term
from para_bot.quality.glossary.settled import (
    merged_settled,
    parse_term,
    read_settled,
    settled_text,
    with_settled,
)
from tests.fakes.model_server import pseudo


@pytest.mark.parametrize(
    ("line", "term"),
    [
        ("pull request = demande de fusion", ("pull request", "demande de fusion")),
        (" `cache`=«\xa0cache\xa0» ", ("cache", "cache")),
        ("cache＝キャッシュ", ("cache", "キャッシュ")),
        ("key=value pair = paire clé=valeur", ("key=value pair", "paire clé=valeur")),
        ("`cache = mémoire cache`", ("cache", "mémoire cache")),
        ('"cache = mémoire cache"', ("cache", "mémoire cache")),
        ("cache => „Puffer“", ("cache", "Puffer")),
        ("**`cache`** = 「缓存」", ("cache", "缓存")),
        ("'app' = 'l'appli'", ("app", "l'appli")),
        ('"a" or "b" = "a" ou "b"', ('"a" or "b"', '"a" ou "b"')),
    ],
)
def test_spellings(line, term):
    assert parse_term(line) == term
    assert read_settled(settled_text(dict([term])), "x") == dict([term])


@pytest.mark.parametrize(
    "line", ["cache", "cache =", "= x", "a = b = c", "`a =` = b", "a = …", f"a = {'b' * 201}"]
)
def test_malformed(line):
    with pytest.raises(UsageError):
        parse_term(line)


def test_a_file_as_an_editor_saves_it():
    assert read_settled(b"\xef\xbb\xbfa = b\r\n\r\nc = d\r\n", "x") == {"a": "b", "c": "d"}
    with pytest.raises(UsageError, match="x, line 2"):
        read_settled(b"a = b\nc\n", "x")


def test_two_branches_are_merged_by_term():
    assert merged_settled(b"a = 1\nb = 3\n", b"a = 1\nb = 2\n", b"b = 2\nc = 4\n") == b"b = 3\nc = 4\n"
    assert merged_settled(b"a = 1\n", None, b"a = 2\n") is None


def test_a_settled_term_replaces_the_glossarys_but_not_a_name():
    team = [Term("Cache", "tampon", "a note", ("cache", "cachette")), Term("Go", "Go")]
    assert with_settled(team, [("cache", "cache mémoire"), ("go", "aller"), ("Cache", "cache")]) == [
        Term("Go", "Go"),
        Term("go", "aller"),
        Term("Cache", "cache", "a note", ("cachette",)),
    ]


def test_from_the_command_line_it_mends_one_languages_sentences(docs):
    docs.configure(languages=["fr", "de"])
    docs.write("docs/en/a.md", "Open the window. Then close it.\n\nWait for a while.\n")
    docs.translate()
    assert docs.run("glossary", "--set", "window = fenêtre").code == 2
    assert docs.run("glossary", "--lang", "fr", "--set", "window = fenêtre").code == 0
    docs.model.answer = lambda text: pseudo(text).replace(pseudo("window"), "fenêtre")
    docs.translate()
    assert docs.asked == ["Open the window."]
    assert ("fenêtre" in docs.read("docs/fr/a.md"), "fenêtre" in docs.read("docs/de/a.md")) == (True, False)
