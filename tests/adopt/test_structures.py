"""The source changes the structure around a person's words."""

import json

import pytest

from tests.adopt.pages import EN, ENGLISH, FR, FRENCH, INSTALLER, is_idle, page, with_pages

NARROW = "| Name | Meaning |\n| --- | --- |\n| `a` | The first thing to try |"
ETROIT = "| Nom | Sens |\n| --- | --- |\n| `a` | La première chose à essayer |"
WIDE = "| Name | Default | Meaning |\n| --- | --- | --- |\n| `a` | none at all | The first thing to try |"
LARGE = "| Nom | Défaut | Sens |\n| --- | --- | --- |\n| `a` | aucun du tout | La première chose à essayer |"
POT = "The pot holds 2 litres. It keeps warm for an hour."
THEIERE = "Le pot contient 2 litres. Il reste chaud pendant une heure."
STEPS = "- Boil the water first\n- Add 3 leaves to the pot\n- Wait for `tea` to finish"
ETAPES = "- Faites bouillir l'eau\n- Ajoutez 3 feuilles au pot\n- Attendez la fin de `tea`"
# The source before and after, the translation, and the setting.
CHANGES = {
    "a table goes": (NARROW, "", ETROIT, "suggest"),
    "a column goes": (WIDE, NARROW, LARGE, "suggest"),
    "a column comes that the translation has": (NARROW, WIDE, LARGE, "revise"),
    "a box with a title goes": (
        f":::note[Take care]\n\n{POT}\n\n:::",
        POT,
        f":::note[Attention à vous]\n\n{THEIERE}\n\n:::",
        "suggest",
    ),
    "a list becomes a paragraph": (STEPS, STEPS[2:].replace("\n- ", ". "), ETAPES, "suggest"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_their_words_stay_whole_and_wait_for_a_person(docs, name):
    before, after, theirs, setting = CHANGES[name]
    docs.configure("docusaurus", hand_edits=setting)
    with_pages(docs, (*ENGLISH, before), (*FRENCH, theirs)).run("adopt")
    docs.replace(EN, before, after)
    assert docs.translate(code=1).totals["stale"]
    assert docs.read(FR).strip() == page(*FRENCH, theirs).strip()
    assert is_idle(docs, "--resync")


def test_a_paragraph_is_split_with_its_source_even_if_nothing_may_be_reworded(docs):
    docs.configure(hand_edits="suggest")
    with_pages(docs, (*ENGLISH, POT), (*FRENCH, THEIERE)).translate()
    docs.replace(EN, "litres. ", "litres.\n\n")
    docs.translate()
    assert docs.read(FR) == page(*FRENCH, THEIERE.replace("litres. ", "litres.\n\n"))


def test_a_cell_whose_source_goes_stays_a_cell(docs):
    def notebook(texts):
        cells = [{"cell_type": "markdown", "id": f"c{n}", "metadata": {}, "source": [x]} for n, x in texts]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, indent=1)

    docs.settings["files"][0]["notebooks"] = True
    docs.configure(hand_edits="suggest")
    docs.write("docs/en/a.ipynb", notebook(enumerate(ENGLISH)))
    docs.write("docs/fr/a.ipynb", theirs := notebook(enumerate(FRENCH)))
    docs.translate()
    docs.write("docs/en/a.ipynb", notebook(cell for cell in enumerate(ENGLISH) if cell[0] != 1))
    assert (docs.translate(code=1).totals["stale"], docs.read("docs/fr/a.ipynb")) == (1, theirs)


def test_joining_paragraphs_answers_no_change_of_their_source(docs):
    with_pages(docs).translate()
    docs.replace(FR, f"{INSTALLER}\n\n", f"{INSTALLER} ")
    docs.replace(EN, "leave the window open", "never touch the keyboard")
    docs.translate()
    assert "never touch the keyboard" in docs.asked[0]
