"""`init` and `translate` finish a repository that has only a README."""

import pytest
import yaml

from tests.fakes.model_server import pseudo

MARK, BODY = "<!-- para:languages -->", "It boils water for you.\n"


def init(docs, *options):
    if "notice" not in docs.read(".para.yml"):
        (docs.root / ".para.yml").unlink()
    run = docs.run("init", *options)
    assert run.code == 0, run.err
    docs.settings = yaml.safe_load(docs.read(".para.yml")) | {
        key: docs.settings[key] for key in ("model", "validator", "checks")
    }
    docs.configure()
    return run


def switcher(docs, path):
    [line] = [line for line in docs.read(path).splitlines() if MARK in line]
    return line.replace(f" {MARK}", "")


def test_two_commands_give_each_page_its_own_switcher(docs):
    docs.write("README.md", f"# Kettle\n\n{BODY}\nSee [how to help](.github/CONTRIBUTING.md).\n")
    for name in (".github/CONTRIBUTING.md", "CHANGELOG.md", "LICENSE.md"):
        docs.write(name, BODY)
    assert "Link to" not in init(docs, "--lang", "fr,et").out
    assert [x["source"] for x in docs.settings["files"]] == ["README.md", ".github/CONTRIBUTING.md"]
    docs.translate()
    assert switcher(docs, "README.md") == "**English** | [Français](README.fr.md) | [Eesti](README.et.md)"
    assert switcher(docs, "README.fr.md") == "[English](README.md) | **Français** | [Eesti](README.et.md)"
    assert switcher(docs, ".github/CONTRIBUTING.et.md").endswith("(CONTRIBUTING.fr.md) | **Eesti**")
    page = docs.read("README.fr.md")
    assert 0 < page.index(MARK) < page.index("para:notice") < page.index(pseudo(BODY))
    assert "(.github/CONTRIBUTING.fr.md)" in page
    before = docs.files()
    docs.run("init")
    docs.translate()
    assert (docs.files(), docs.asked, docs.run("check").code) == (before, [], 0)


def test_it_follows_the_list_of_languages(docs):
    docs.write("README.md", f"\ufeff# Kettle\n\n{BODY}".replace("\n", "\r\n"))
    init(docs, "--lang", "fr,de")
    docs.translate()
    docs.replace("README.md", "[Français]", "[🇫🇷 Français]")
    docs.configure(languages=["fr", "it"])
    docs.translate("--lang", "fr")
    assert (
        switcher(docs, "README.md") == "**English** | [🇫🇷 Français](README.fr.md) | [Italiano](README.it.md)"
    )
    assert (
        switcher(docs, "README.fr.md") == "[English](README.md) | **🇫🇷 Français** | [Italiano](README.it.md)"
    )
    assert (docs.asked, docs.read("README.md")[0], docs.read("README.md").count("\r\n")) == ([], "\ufeff", 5)


@pytest.mark.parametrize(
    ("own", "french"),
    [
        ("English · [日本語](README.ja.md)", "[English](README.md) · [日本語](README.ja.md) · **Français**"),
        (
            '<p align="center"><b>English</b> | <a href="./README.ja.md">日本語</a></p>',
            '<p align="center"><a href="README.md">English</a> | <a href="./README.ja.md">日本語</a>'
            " | <b>Français</b></p>",
        ),
        (
            "[English](README.md) / [Français](https://a.example/a/b/blob/x/README.fr.md)",
            "[English](README.md) / **Français**",
        ),
        (
            "English | [한국어](https://a.example/fork/b/blob/x/README.ko.md)",
            "[English](README.md) | [한국어](https://a.example/fork/b/blob/x/README.ko.md) | **Français**",
        ),
        ("[日本語](README.ja.md) | English", "[日本語](README.ja.md) | **Français** | [English](README.md)"),
        ("[日本語](README.ja.md)", "[日本語](README.ja.md) | **Français** | [English](README.md)"),
        (
            "Other languages: _[日本語](README.ja.md)_",
            "Other languages: _[日本語](README.ja.md)_ | **Français** | [English](README.md)",
        ),
    ],
)
def test_a_switcher_that_is_there_is_extended_in_its_own_style(docs, own, french):
    docs.write("README.md", f"# Kettle\n\n{own}\n\n{BODY}")
    docs.write("README.ja.md", "# やかん\n\nお湯を沸かします。\n")
    init(docs, "--lang", "fr")
    docs.translate()
    assert switcher(docs, "README.fr.md") == french


def test_a_title_right_above_a_switcher_is_no_part_of_it(docs):
    docs.write("README.md", f"# Tea, in English\n[日本語](README.ja.md)\n\n{BODY}")
    docs.write("README.ja.md", "# やかん\n")
    init(docs, "--lang", "fr")
    docs.translate()
    assert docs.read("README.fr.md").split("\n")[0].endswith(pseudo("Tea, in English"))
    assert switcher(docs, "README.md") == "[日本語](README.ja.md) | [Français](README.fr.md)"


def test_a_list_of_languages_and_no_site_leave_the_source_to_a_person(docs):
    docs.write("README.md", listed := f"# Kettle\n\n- [日本語](README.ja.md)\n\n{BODY}")
    assert "README.md: It has a language switcher of its own" in init(docs, "--lang", "fr").out
    assert docs.read("README.md") == listed
    docs.write("README.md", BODY)
    assert "README.md: Link to its translations" in init(docs, "--no-site").out
    assert docs.read("README.md") == BODY


IN_DIV = '<div align="center">\n<h1>Kettle</h1>\n<p>It boils water.</p>\n{}\n</div>'


@pytest.mark.parametrize(
    ("top", "is_own"),
    [
        ("# Kettle\n\nEnglish | [日本語][JA]\n\n[ja]: README.ja.md", True),
        ("# Kettle\n\nEnglish | [🇯🇵 日本語][]\n\n[🇯🇵 日本語]: README.ja.md", True),
        ("# Kettle\n\n- [日本語]\n\n[日本語]: ./README.ja.md", True),
        (IN_DIV.format('English | <a href="README.ja.md">日本語</a>'), True),
        (IN_DIV.format('<a href="https://a.example/a/b/blob/x/README.ja.md">日本語</a>'), True),
        (IN_DIV.format('<a href="style.md">English style</a>'), False),
        ("# Kettle\n\nIt speaks [English][en].\n\n[en]: https://a.example/english", False),
        ("# Kettle\n\n```\n[日本語][ja]\n\n[ja]: README.ja.md\n```", False),
    ],
)
def test_a_switcher_that_cannot_be_extended_gets_no_second_one(docs, top, is_own):
    docs.write("README.md", text := f"{top}\n\n{BODY}")
    is_named = "README.md: It has a language switcher of its own" in init(docs, "--lang", "fr").out
    assert (is_named, docs.read("README.md") == text) == (is_own, is_own)


@pytest.mark.parametrize(("length", "sources"), [(1, ["doc"]), (9, ["doc", "README.md"])])
def test_a_readme_that_outweighs_the_docs_folder_is_taken_too(docs, length, sources):
    docs.write("README.md", BODY * length)
    docs.write("doc/sponsors.md", BODY * 2)
    init(docs, "--lang", "fr")
    assert [x["source"] for x in docs.settings["files"]] == sources


@pytest.mark.parametrize("has_own", [False, True])
def test_peoples_translation_gets_the_switcher_and_keeps_its_words(docs, has_own):
    theirs = "Elle fait bouillir de l’eau pour vous.\n"
    docs.write("README.md", "# Kettle\n\n" + "English | [Français](README.fr.md)\n\n" * has_own + BODY)
    docs.write("README.fr.md", "# Bouilloire\n\n" + "[English](README.md) | Français\n\n" * has_own + theirs)
    docs.commit()
    init(docs, "--lang", "fr,de")
    docs.translate("--lang", "fr")
    line = f"[English](README.md) | **Français** | [Deutsch](README.de.md) {MARK}"
    assert (docs.read("README.fr.md"), docs.asked) == (f"# Bouilloire\n\n{line}\n\n{theirs}", [])
    docs.replace("README.fr.md", "[English]", "[Anglais]")
    docs.configure(languages=["fr", "de", "it"])
    run = docs.translate("--lang", "fr")
    assert "Italiano" in switcher(docs, "README.fr.md")
    assert "Anglais" in docs.read("README.fr.md") + str(run.notes)


def test_a_merge_of_two_edits_of_a_switcher_cuts_no_link(docs):
    docs.write(source := "docs/en/a.md", "English | [Français](../x.md)\n")
    docs.translate()
    docs.write("docs/fr/a.md", "[English](../en/a.md) | Français\n")
    docs.translate()
    docs.write(source, "English | **Français** | [Deutsch](../y.md)\n")
    docs.translate(code=None)
    assert "[Deutsch](../y.md)" in docs.read("docs/fr/a.md")
