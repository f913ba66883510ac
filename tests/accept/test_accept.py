"""`para-bot accept`, and what an accepted or a reviewed unit means to later runs."""

import json

import pytest

from tests.fakes.judge import DOUBTFUL, seeing
from tests.fakes.model_server import pseudo

EN, FR = "docs/en/a.md", "docs/fr/a.md"
SOUND, ODD = "Install the program first.", "Read the [other page](b.md) slowly."


@pytest.fixture
def doubted(docs):
    """A translated page with one unit in doubt."""
    docs.model.screen = seeing({pseudo("slowly"): DOUBTFUL})
    docs.configure(validator={"rounds": 1, "judge": {}})
    docs.write(EN, f"{SOUND}\n\n{ODD}\n")
    docs.write("docs/en/b.md", "Welcome to the manual.\n")
    assert docs.translate("--file", EN, code=1).totals["below_threshold"] == 1
    return docs


def accept(docs, *arguments, code=0):
    run = docs.run("accept", "--json", *arguments)
    assert (run.code, docs.asked) == (code, []), run.out + run.err
    return run.json["pages"]


def anew(text):
    return pseudo(text).replace("ǒ", "ô").replace("ĕ", "ê")


def test_a_finding_stays_settled_when_its_link_is_mended_or_its_text_reused(doubted):
    text = doubted.read(FR)
    [page] = accept(doubted, "--file", FR)
    assert (page["accepted"], page["reviewed"], page["totals"]["below_threshold"]) == (1, 0, 0)
    assert doubted.read(FR) == text
    doubted.write("docs/en/c.md", f"{ODD}\n")
    assert doubted.translate("--resync").totals["reviewed"] == 0
    assert doubted.read(FR) != text
    assert doubted.asked == ["Welcome to the manual."]
    assert doubted.run("check", "--judge").code == 0


def test_accepting_twice_changes_nothing(doubted):
    accept(doubted)
    files = doubted.files()
    assert accept(doubted)[0]["accepted"] == 0
    doubted.translate("--file", EN)
    assert doubted.files() == files


def test_a_change_of_the_source_ends_it(doubted):
    accept(doubted, "--reviewed")
    doubted.replace(EN, "Read the", "Now skim the")
    totals = doubted.translate(code=1).totals
    assert (totals["below_threshold"], totals["reviewed"]) == (1, 1)


def test_it_does_not_cover_a_source_that_changed_before(doubted):
    doubted.replace(EN, "Read the", "Now skim the")
    accept(doubted, "--reviewed")
    assert doubted.translate(code=1).totals["reviewed"] == 1
    assert pseudo("skim") in doubted.read(FR)


def test_the_judge_does_not_overrule_a_reader(docs):
    docs.write(EN, f"{SOUND}\n")
    docs.translate()
    accept(docs, "--reviewed")
    docs.model.screen = seeing({pseudo("program"): DOUBTFUL})
    docs.configure(validator={"rounds": 1, "judge": {}})
    assert docs.translate("--resync").totals["reviewed"] == 1


@pytest.mark.parametrize(
    ("source", "translation", "change"),
    [
        ("Wait for 30 seconds.", "Attendez 45 secondes.", ("45", "50")),
        ("Run `make` in **this** folder.", "Lancez make dans ce dossier.", ("Lancez", "Tapez")),
        ("Wait for a while.", "Attendez un peu.\n\n<script src='a.js'></script>", ("a.js", "b.js")),
    ],
)
def test_a_rules_finding_in_peoples_text_is_settled_until_they_change_it(docs, source, translation, change):
    docs.write(EN, f"# Title\n\n{source}\n")
    docs.write(FR, f"# Titre\n\n{translation}\n")
    docs.translate(code=None)
    assert docs.run("check").code == 1
    assert accept(docs)[0]["accepted"] == 1
    docs.replace(EN, "# Title\n", f"# Title\n\n{SOUND}\n")
    docs.translate()
    assert docs.run("check").code == 0
    docs.replace(FR, *change)
    assert docs.run("check").code == 1
    docs.translate(code=None)
    assert docs.run("check").code == 1


def test_a_stale_text_is_taken_as_right(docs):
    docs.configure(hand_edits="suggest")
    docs.write(EN, f"{SOUND}\n")
    docs.write(FR, "Installez d'abord le programme.\n")
    docs.translate()
    docs.replace(EN, "first", "before all else")
    assert docs.translate(code=1).totals["stale"] == 1
    accept(docs)
    docs.translate("--resync")
    assert (docs.asked, docs.read(FR)) == ([], "Installez d'abord le programme.\n")


def test_it_outlasts_a_merge_by_git(doubted):
    doubted.commit()
    doubted.git("checkout", "-qb", "other")
    doubted.replace(EN, "first", "last")
    doubted.translate("--file", EN, code=1)
    doubted.commit()
    doubted.git("checkout", "-q", "main")
    accept(doubted)
    doubted.commit()
    doubted.git("merge", "-q", "other")
    assert doubted.translate().totals["below_threshold"] == 0


def test_a_broken_page_cannot_be_accepted(doubted):
    doubted.write(FR, f"```\n{doubted.read(FR)}")
    files = doubted.files()
    assert "broken at line 1" in accept(doubted, code=1)[0]["refused"]
    assert doubted.files() == files


def test_a_pending_unit_cannot_be_accepted(docs):
    docs.model.answer = lambda _: "https://example.org/made-up"
    docs.write(EN, f"{SOUND}\n")
    docs.translate(code=1)
    run = docs.run("accept", "--reviewed")
    assert (run.code, docs.translate(code=1).totals["pending"]) == (1, 1)
    assert "1 unit without a translation cannot be accepted" in run.out


def test_only_a_redo_that_names_the_page_replaces_reviewed_text(doubted):
    accept(doubted, "--reviewed")
    doubted.model.answer = anew
    doubted.translate("--redo", "all", "--dir", "docs/en")
    assert doubted.asked == ["Welcome to the manual."]
    assert doubted.translate("--redo", "all", "--file", FR).totals["reviewed"] == 0
    assert anew(SOUND) in doubted.read(FR)


def test_reviewed_text_is_preferred_for_reuse_and_shown_as_an_example(docs):
    for name in "ab":
        docs.write(f"docs/en/{name}.md", f"{SOUND}\n")
    docs.translate()
    docs.model.answer = anew
    docs.translate("--redo", "all", "--file", "docs/en/b.md")
    accept(docs, "--reviewed", "--file", "docs/en/b.md")
    docs.write("docs/en/c.md", f"{SOUND}\n\nInstall the program last.\n")
    docs.translate()
    assert docs.read("docs/fr/c.md").startswith(anew(SOUND))
    assert anew(SOUND) in json.dumps(docs.model.chats[-1], ensure_ascii=False)


@pytest.mark.parametrize("redo", ["all", "outdated"])
def test_reviewed_sentences_are_spared_after_another_in_their_paragraph_changed(docs, redo):
    docs.write(EN, f"{SOUND} Open a window.\n\nWait for a while.\n")
    docs.translate()
    accept(docs, "--reviewed")
    docs.write(EN, f"{SOUND} Open a new window.\n\nWait for a long while.\n")
    assert docs.translate().totals["reviewed"] == 0
    docs.model.answer = anew
    docs.configure(style="informal")
    docs.translate("--redo", redo)
    assert docs.asked == ["Wait for a long while."]
    assert pseudo(SOUND) in docs.read(FR)


def test_a_notice_goes_once_the_page_is_reviewed_and_not_when_it_is_accepted(doubted):
    doubted.configure(notice=True)
    doubted.translate(code=None)
    for arguments, has_notice in (((), True), (("--reviewed",), False)):
        accept(doubted, *arguments)
        doubted.translate()
        assert (doubted.asked, "para:notice" in doubted.read(FR)) == ([], has_notice)
