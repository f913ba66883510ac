"""Translators who follow the source themselves, and those who want their text left alone."""

import pytest

from tests.adopt.pages import (
    ATTENDRE,
    EN,
    ENGLISH,
    FR,
    FRENCH,
    OPEN,
    OUVRIR,
    WAIT,
    is_idle,
    page,
    stale,
    with_pages,
)
from tests.fakes.model_server import pseudo

REWORDED = "Close every other program first, because the installer needs all of the memory."
REFORMULE = "Fermez d'abord les autres programmes, car l'installation a besoin de toute la mémoire."
SAMPLE = "```js\n// Start the kettle\nconst pot = boil(90);\nserve(pot); // while hot\n```"
EXEMPLE = "```js\n// Allume la bouilloire\nconst pot = boil(90);\nserve(pot); // bien chaud\n```"


@pytest.fixture
def site(docs):
    with_pages(docs, (*ENGLISH, SAMPLE), (*FRENCH, EXEMPLE)).translate()
    return docs


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ((WAIT, REWORDED), (ATTENDRE, REFORMULE)),
        ((WAIT, f"{WAIT} {REWORDED}"), (ATTENDRE, f"{ATTENDRE} {REFORMULE}")),
        (
            (WAIT, f"{WAIT}\n\n## Memory\n\n{REWORDED}"),
            (ATTENDRE, f"{ATTENDRE}\n\n## Mémoire\n\n{REFORMULE}"),
        ),
        (("the [dashboard]", "[the dashboard]"), ("le [tableau", "[le tableau")),
        (("boil(90);", "boil(80); // not too hot"), ("boil(90);", "boil(80); // pas trop chaud")),
    ],
    ids=["reworded", "a sentence more", "a section more", "a link's words", "a sample"],
)
def test_an_update_of_both_sides_stays_and_costs_nothing(site, english, french):
    site.replace(EN, *english)
    site.replace(FR, *french)
    theirs, run = site.read(FR), site.translate()
    assert (site.read(FR), site.model.chats, run.totals["machine"]) == (theirs, [], 0)
    assert is_idle(site, "--resync")


@pytest.mark.parametrize(
    ("english", "french", "reason"),
    [
        ((WAIT, REWORDED), ("fenêtre", "fenètre"), "too small"),
        (("on version 12", "only on version 14"), ("à partir de la", "seulement en"), "numbers"),
    ],
)
def test_an_update_that_does_not_fit_stays_and_is_reported_until_it_is_edited(site, english, french, reason):
    site.replace(EN, *english)
    site.replace(FR, *french)
    theirs, run = site.read(FR), site.translate(code=1)
    assert (site.read(FR), run.totals["stale"]) == (theirs, 1)
    assert reason in run.notes[0]["message"]
    assert is_idle(site, "--resync")
    site.replace(FR, french[1], "tout autre chose")
    assert site.translate().totals["stale"] == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("while, so", "while; so"),
        ("The installer", "The Installer"),
        ("Start the kettle", "Start the Kettle."),
    ],
)
def test_punctuation_and_case_replace_nobodys_sentence(site, old, new):
    site.replace(EN, old, new)
    theirs = site.read(FR)
    assert (site.translate().notes, site.read(FR), site.model.chats) == ([], theirs, [])


@pytest.mark.parametrize(
    ("old", "new"), [("boil(90)", "boil(80)"), ("const pot", "warm();\nconst pot"), ("serve(", "pour(")]
)
def test_translated_comments_survive_a_change_of_the_code(site, old, new):
    site.replace(EN, old, new)
    assert site.translate().notes == []
    assert site.read(FR).endswith(EXEMPLE.replace(old, new) + "\n")


def test_a_translation_that_came_before_its_source_is_not_doubled(site):
    site.replace(
        FR, ATTENDRE, f"{ATTENDRE}\n\n## Mémoire\n\nLancez `tea --lean` s'il vous reste moins de 512 Mo."
    )
    site.translate()
    site.replace(EN, WAIT, f"{WAIT}\n\n## Memory\n\nRun `tea --lean` if you have less than 512 MB left.")
    theirs, _ = site.read(FR), site.translate()
    assert (site.read(FR), site.asked) == (theirs, [])


def entries(names, title, text):
    return [f"### {title} {name} {{#{name}}}\n\n[{text}](https://example.com/{name})" for name in names]


def cards(names, title, text):
    return [f'<Card name="{name}" title="{title}">\n  {name} {text}\n</Card>' for name in names]


def test_a_new_entry_among_like_ones_is_no_edit_of_its_neighbour(docs):
    docs.configure("docusaurus")
    for names, title in ((["Oslo", "Rome"], "Foire"), (["Oslo", "Lima", "Kyiv", "Rome"], "Foire du thé")):
        theirs = entries(names, title, "Site")
        with_pages(docs, entries(names, "Tea fair in", "Website"), theirs).translate()
    assert (docs.read(FR), docs.asked) == (page(*theirs), [])


def test_cards_with_one_title_are_told_apart_by_their_other_attributes(docs):
    docs.configure("docusaurus")
    for names in (["Assam", "Oolong", "Sencha"], ["Assam", "Matcha", "Oolong"]):
        theirs = cards(names, "Un bon thé", "pousse dans les collines.")
        with_pages(docs, cards(names, "A good tea", "grows in the hills."), theirs).translate()
    assert (docs.read(FR), docs.model.chats) == (page(*theirs), [])


@pytest.mark.parametrize("replaces", [False, True])
def test_source_text_that_is_pasted_in_is_translated(site, replaces):
    site.replace(EN, WAIT, REWORDED if replaces else f"{WAIT}\n\n{REWORDED}")
    site.replace(FR, ATTENDRE, REWORDED if replaces else f"{ATTENDRE}\n\n{REWORDED}")
    site.translate()
    assert (site.read(FR).count(pseudo(REWORDED)), REWORDED in site.read(FR)) == (1, False)


@pytest.mark.parametrize(
    ("english", "french", "pasted"),
    [
        ((WAIT, f"{WAIT} {REWORDED}"), (ATTENDRE, f"{ATTENDRE} {REWORDED}"), REWORDED),
        (("Check it", "Look at the light"), ("Vérifier", "Look at the light"), "Look at the light"),
    ],
)
def test_a_pasted_sentence_or_title_is_translated_alone(site, english, french, pasted):
    site.replace(EN, *english)
    site.replace(FR, *french)
    expected = site.read(FR).replace(pasted, pseudo(pasted))
    site.translate()
    assert (site.read(FR), site.asked) == (expected, [pasted])


def test_a_block_that_is_put_back_waits_but_a_whole_page_is_translated_again(docs):
    docs.write(EN, page(*ENGLISH))
    docs.translate()
    translated = docs.read(FR)
    docs.write(FR, page(*ENGLISH))
    docs.translate()
    assert (docs.read(FR), docs.asked) == (translated, [])
    docs.replace(FR, pseudo(WAIT), WAIT)
    assert (docs.translate(code=1).totals["stale"], WAIT in docs.read(FR)) == (1, True)


@pytest.fixture(params=["all", "one"])
def suggesting(site, request):
    setting = {"hand_edits": "suggest"}
    site.configure(**(setting if request.param == "all" else {"languages": {"fr": setting}}))
    return site


def test_a_revision_is_only_proposed_and_asked_for_once(suggesting):
    site, new = suggesting, WAIT.replace("a while", "an hour")
    site.replace(EN, WAIT, new)
    theirs, run = site.read(FR), site.translate(code=1)
    [change] = stale(run)
    assert (change["before"], change["after"], change["target"]) == (WAIT, new, ATTENDRE)
    assert (site.read(FR), change["proposal"], change["line"]) == (theirs, pseudo(new), 5)
    assert is_idle(site, "--resync")
    assert site.run("status", "--fail-if-stale").code == 1
    site.replace(FR, ATTENDRE, change["suggestion"])
    assert (site.translate().totals["stale"], site.asked) == (0, [])


def test_new_text_still_arrives_and_a_persons_outlives_its_source(suggesting):
    suggesting.replace(EN, "# Install\n", f"# Install\n\n{REWORDED}\n")
    suggesting.replace(EN, f"{OPEN}\n\n", "")
    [change] = stale(suggesting.translate(code=1))
    assert (change["target"], change["after"]) == (OUVRIR, "")
    assert all(text in suggesting.read(FR) for text in (OUVRIR, pseudo(REWORDED)))
    suggesting.replace(FR, f"{OUVRIR}\n\n", "")
    suggesting.translate()


def test_a_persons_page_outlives_its_source(suggesting):
    suggesting.write("docs/en/other.md", "Serve it hot.\n")
    (suggesting.root / EN).unlink()
    [note] = suggesting.translate(code=1).notes
    assert (suggesting.exists(FR), "Delete it too" in note["message"]) == (True, True)


def test_a_source_that_changes_back_settles_a_stale_unit(suggesting):
    suggesting.replace(EN, "a while", "an hour")
    suggesting.translate(code=1)
    suggesting.replace(EN, "an hour", "a while")
    assert (suggesting.translate().totals["stale"], suggesting.asked) == (0, [])


def test_a_resync_revises_what_is_stale_once_that_is_allowed(suggesting):
    suggesting.replace(EN, "a while", "an hour")
    suggesting.translate(code=1)
    suggesting.configure(hand_edits="revise", languages=["fr"])
    suggesting.translate("--resync")
    assert pseudo("an hour") in suggesting.read(FR)
