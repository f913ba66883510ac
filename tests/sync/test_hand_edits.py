"""What people do to a translation outlives the changes of its source."""

import pytest

from tests.fakes.model_server import pseudo, unpseudo

EN, FR = "docs/en/page.md", "docs/fr/page.md"
BOIL = "Boil fresh water in a clean kettle. Warm the pot with a little of it."
STEEP = "Steep the leaves for a few minutes, as the [chart](https://example.com/a) says."
SERVE = "Serve the tea at once."
ASK = "Ask us if you need more help."
CODE = "```sh\nbrew --hot  # boil it\n```"
PAGE = f"# Brewing\n\n{BOIL}\n\n{STEEP}\n\n{ASK}\n\n* Green tea\n* Black tea\n\n{CODE}\n\n{SERVE}\n\n{ASK}\n"
FIRST, SECOND = pseudo("Boil fresh water in a clean kettle."), pseudo("Warm the pot with a little of it.")
STEEPED = pseudo(STEEP)


@pytest.fixture
def page(docs):
    docs.write(EN, PAGE)
    docs.translate()
    return docs


def replaced(run):
    return [note["text"].strip() for note in run.notes if note["kind"] in ("replaced", "removed")]


EDITS = {
    "reword": (pseudo(SERVE), "Servez sans attendre."),
    "split": (f"{FIRST} {SECOND}", f"{FIRST}\n\n{SECOND}"),
    "merge": (f"{SECOND}\n\n", f"{SECOND} "),
    "reorder": (f"{FIRST} {SECOND}\n\n{STEEPED}", f"{STEEPED}\n\n{FIRST} {SECOND}"),
    "delete": (f"{pseudo(SERVE)}\n\n", ""),
    "note": (pseudo(SERVE), f"{pseudo(SERVE)}\n\n> Note : le thé vert est fragile."),
    "comment": ("# boil it", "# faire bouillir"),
    "repeated block": (f"{pseudo(SERVE)}\n\n{pseudo(ASK)}", f"{pseudo(SERVE)}\n\nÉcrivez-nous."),
    "format": (pseudo("* Green tea\n* Black tea"), pseudo("- Green tea\n- Black tea")),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("run_between", [False, True])
def test_an_edit_survives_changes_elsewhere(page, edit, run_between):
    page.replace(FR, *EDITS[edit])
    expected = page.read(FR)
    if run_between:
        page.translate()
        assert (page.read(FR), page.asked) == (expected, [])
    added = f"## Tools\n\nYou need a kettle.\n\n{ASK}\n\n## Method\n\n"
    page.replace(EN, "# Brewing\n\n", f"# Brewing well\n\n{added}")
    run = page.translate()
    text = page.read(FR)
    assert text.endswith(expected.split("\n\n", 1)[1])
    assert text.startswith(pseudo("# Brewing well\n\n## Tools\n\nYou need a kettle.\n\n"))
    assert run.notes == []


def test_rewrapping_does_not_make_a_unit_a_persons(page):
    page.replace(FR, f"{FIRST} {SECOND}", f"{FIRST}\n{SECOND}".replace(pseudo("pot "), pseudo("pot\n")))
    page.replace(FR, *EDITS["format"])
    assert page.translate().totals["human"] == 0


def test_a_new_item_takes_the_bullet_that_a_formatter_chose(page):
    page.replace(FR, *EDITS["format"])
    page.replace(EN, "* Black tea", "* White tea\n* Black tea")
    page.translate()
    assert pseudo("- Green tea\n- White tea\n- Black tea") in page.read(FR)


def test_a_persons_other_sentences_stay_when_one_changes(page):
    theirs = "Faites bouillir de l'eau bien fraîche. Réchauffez la théière avec un peu d'eau."
    page.replace(FR, f"{FIRST} {SECOND}", theirs)
    page.translate()
    page.replace(EN, "Warm the pot", "Rinse the pot")
    run = page.translate()
    assert page.asked == ["Rinse the pot with a little of it."]
    assert f"bien fraîche. {pseudo('Rinse the pot with a little of it.')}\n" in page.read(FR)
    assert replaced(run) == [theirs]
    assert run.totals["human"] == 1


def test_sentences_that_do_not_pair_are_revised_whole_from_the_persons_text(page):
    theirs = "Faites bouillir de l'eau fraîche, puis réchauffez la théière avec."
    page.replace(FR, f"{FIRST} {SECOND}", theirs)
    page.translate()
    page.replace(EN, "Warm the pot", "Rinse the pot")
    assert replaced(page.translate()) == [theirs]
    assert page.asked == [BOIL.replace("Warm", "Rinse")]
    assert theirs in [message["content"] for message in page.model.chats[-1]["messages"]]


def test_a_link_is_patched_into_a_persons_text(page):
    page.replace(FR, STEEPED, "Le [tableau](https://example.com/a) donne\nla durée, voir `infuser`.")
    page.replace(EN, "example.com/a", "example.com/b")
    run = page.translate()
    assert "Le [tableau](https://example.com/b) donne\nla durée, voir `infuser`.\n" in page.read(FR)
    assert (page.asked, run.notes) == ([], [])


def test_a_link_that_a_person_localised_stays_and_is_reported(page):
    page.replace(FR, "example.com/a", "example.com/fr")
    page.replace(EN, "example.com/a", "example.com/b")
    assert [note["kind"] for note in page.translate().notes] == ["kept"]
    assert "example.com/fr" in page.read(FR)


def test_a_split_paragraph_stays_split_when_a_sentence_changes(page):
    page.replace(FR, *EDITS["split"])
    page.translate()
    page.replace(EN, "Boil fresh", "Heat fresh")
    page.translate()
    assert f"\n\n{pseudo('Heat fresh water in a clean kettle.')}\n\n{SECOND}\n\n{STEEPED}" in page.read(FR)


@pytest.mark.parametrize(
    ("old", "new"),
    [("a few minutes", "some minutes"), ("Warm the pot", "Rinse the pot"), (f"{BOIL}\n\n", "")],
)
def test_merged_paragraphs_stay_merged_when_one_changes(page, old, new):
    page.replace(FR, *EDITS["merge"])
    page.translate()
    page.replace(EN, old, new)
    page.translate()
    assert unpseudo(page.read(FR)) == page.read(EN).replace("of it.\n\n", "of it. ")


def test_a_deleted_paragraph_stays_out_and_its_change_is_reported(page):
    page.replace(FR, *EDITS["delete"])
    before = page.read(FR)
    page.replace(EN, "at once", "at once, while hot")
    [note] = page.translate(code=1).notes
    assert (note["kind"], note["source"], page.read(FR)) == (
        "kept",
        "Serve the tea at once, while hot.\n",
        before,
    )


def test_a_removed_source_quotes_the_persons_text(page):
    page.replace(FR, *EDITS["reword"])
    page.translate()
    page.replace(EN, f"{SERVE}\n\n", "")
    assert replaced(page.translate()) == ["Servez sans attendre."]
    assert unpseudo(page.read(FR)) == page.read(EN)


def test_a_changed_comment_in_a_sample_quotes_the_translated_one(page):
    page.replace(FR, *EDITS["comment"])
    page.translate()
    page.replace(EN, "--hot  # boil it", "--cold  # chill it")
    assert "faire bouillir" in replaced(page.translate())[0]
    assert "brew --cold  # chill it" in page.read(FR)


def test_an_unsure_pairing_keeps_the_text_and_says_so(page):
    page.replace(FR, pseudo(SERVE), "Bon appétit à tous.\n\nMerci de votre visite.")
    page.translate()
    page.replace(EN, "at once", "very soon")
    before, run = page.read(FR), page.translate(code=1)
    [change] = run.pages[0]["changes"]
    assert (page.read(FR), change["stale"]) == (before, True)
    assert change["proposal"] == pseudo("Serve the tea very soon.")


def test_a_persons_text_is_reused_before_the_bots(page):
    page.replace(FR, *EDITS["repeated block"])
    page.write("docs/en/new.md", f"{ASK}\n")
    page.translate()
    assert (page.read("docs/fr/new.md"), page.asked) == ("Écrivez-nous.\n", [])


def test_a_note_moves_with_its_paragraph(page):
    page.replace(FR, *EDITS["note"])
    page.write(EN, PAGE.replace(f"{SERVE}\n\n", "").replace(BOIL, f"{SERVE}\n\n{BOIL}"))
    page.translate()
    assert page.read(FR).startswith(f"{pseudo('# Brewing')}\n\n{EDITS['note'][1]}\n\n{FIRST}")


def test_a_note_outlives_the_box_that_held_it(docs):
    docs.configure("mkdocs")
    docs.write(EN, f"{BOIL}\n\n!!! tip\n\n    {SERVE}\n\n{ASK}\n")
    docs.translate()
    docs.replace(FR, pseudo(SERVE), f"{pseudo(SERVE)}\n\n    Note du traducteur.")
    docs.replace(EN, f"!!! tip\n\n    {SERVE}\n\n", "")
    docs.translate()
    assert docs.read(FR) == f"{pseudo(BOIL)}\n\nNote du traducteur.\n\n{pseudo(ASK)}\n"


def test_a_new_block_that_a_person_translated_too_is_not_doubled(page):
    page.replace(EN, SERVE, f"{SERVE}\n\nRun `brew --clean` after 30 cups.")
    page.replace(FR, pseudo(SERVE), f"{pseudo(SERVE)}\n\nLancez `brew --clean` après 30 tasses.")
    before = page.read(FR)
    page.translate()
    assert (page.read(FR), page.asked) == (before, [])


def test_a_text_that_may_translate_a_new_block_is_reported_and_not_doubled(page):
    page.replace(EN, SERVE, f"{SERVE}\n\nClean the pot afterwards.")
    page.replace(FR, pseudo(SERVE), f"{pseudo(SERVE)}\n\nNote : voir le glossaire.")
    before, [note] = page.read(FR), page.translate().notes
    assert (page.read(FR), note["source"]) == (before, "Clean the pot afterwards.\n")


def test_a_person_settles_a_pending_unit(docs):
    docs.write(EN, f"{SERVE}\n")
    docs.model.answer = lambda text: ""
    docs.translate(code=1)
    docs.write(FR, "Servez sans attendre.\n")
    assert docs.translate("--resync").totals["human"] == 1
    assert docs.asked == []


def test_a_persons_text_stays_when_its_revision_fails(page):
    page.replace(FR, *EDITS["reword"])
    page.translate()
    page.replace(EN, "at once", "very soon")
    page.model.answer = lambda text: ""
    page.translate(code=1)
    assert "Servez sans attendre." in page.read(FR)
    page.model.answer = pseudo
    assert replaced(page.translate("--resync")) == ["Servez sans attendre."]


def test_an_edit_made_while_the_model_works_is_not_overwritten(page):
    def answer(text):
        page.replace(FR, *EDITS["reword"])
        return pseudo(text)

    page.replace(EN, "Warm the pot", "Rinse the pot")
    page.model.answer = answer
    assert "edited while" in page.translate(code=1).notes[0]["message"]
    page.model.answer = pseudo
    page.translate()
    assert "Servez sans attendre." in page.read(FR)
    assert pseudo("Rinse the pot") in page.read(FR)


def test_the_translations_own_line_ends_stay(page):
    page.write(FR, "\ufeff" + page.read(FR).replace("\n", "\r\n"))
    page.replace(EN, "at once", "very soon")
    assert page.translate().totals["human"] == 0
    assert unpseudo(page.read(FR)) == "\ufeff" + page.read(EN).replace("\n", "\r\n")


def test_sentences_that_a_person_swapped_are_not_revised_by_place(docs):
    docs.write(EN, "The server keeps logs for a week. It never deletes your files.\n")
    docs.translate()
    docs.write(FR, "Vos fichiers ne sont jamais supprimés. Le serveur garde les journaux une semaine.\n")
    docs.translate()
    docs.replace(EN, "week", "month")
    docs.translate()
    assert docs.asked[0] == "The server keeps logs for a month. It never deletes your files."


def test_an_edit_of_one_cell_does_not_settle_another(docs):
    docs.write(EN, "| Meaning | Advice |\n| - | - |\n| The port to use | Always expose it |\n")
    docs.translate()
    docs.model.answer = lambda text: ""
    docs.replace(EN, "Always", "Never")
    docs.translate(code=1)
    docs.model.answer = pseudo
    docs.replace(FR, pseudo("The port to use"), "Le port à utiliser")
    run = docs.translate(code=1)
    assert (run.totals["pending"], run.notes) == (1, [])
    docs.translate("--resync")
    assert docs.read(FR).endswith(f"| Le port à utiliser | {pseudo('Never expose it')} |\n")


@pytest.mark.parametrize(("written", "stale"), [("30", 0), ("8", 1)])
def test_a_number_that_a_person_changed_on_both_pages_costs_no_request(docs, written, stale):
    docs.write(EN, "It keeps logs for 7 days. Ask us for more.\n")
    docs.write(FR, "Il garde les journaux 7 jours. Demandez-nous plus.\n")
    docs.translate()
    docs.replace(EN, "7", "30")
    docs.replace(FR, "7", written)
    assert docs.translate(code=stale).totals["stale"] == stale
    assert (docs.asked, f"journaux {written} jours" in docs.read(FR)) == ([], True)


def test_changed_code_is_patched_where_a_person_dropped_its_marks(docs):
    docs.write(EN, "Set `timeout` to `30` seconds here.\n")
    docs.write(FR, "Réglez ici `timeout` sur 30 secondes.\n")
    docs.translate()
    docs.replace(EN, "30", "60")
    docs.translate()
    assert (docs.read(FR), docs.asked) == ("Réglez ici `timeout` sur `60` secondes.\n", [])


def test_a_definition_stays_while_a_persons_link_uses_it(docs):
    docs.write(
        EN,
        f"See [the guide][g] and [the list][l].\n\n{ASK}\n\n[g]: https://a.example\n[l]: https://b.example\n",
    )
    docs.translate()
    docs.replace(FR, pseudo(ASK), "Écrivez-nous, ou lisez [le guide][G].")
    docs.translate()
    docs.write(EN, f"{ASK}\n")
    docs.translate()
    assert docs.read(FR) == "Écrivez-nous, ou lisez [le guide][G].\n\n[g]: https://a.example\n"


def test_a_footnote_label_that_both_sides_define_is_reported(docs):
    docs.write(EN, f"{SERVE}\n\n{ASK}\n")
    docs.translate()
    docs.write(FR, f"Servez chaud[^1].\n\n{pseudo(ASK)}\n\n[^1]: NdT : à 60 °C.\n")
    docs.translate()
    docs.write(EN, f"{SERVE}\n\n{ASK}[^1]\n\n[^1]: We answer within a day.\n")
    [note] = docs.translate().notes
    assert (note["text"], "defines this label too" in note["message"]) == ("[^1]: NdT : à 60 °C.\n", True)


def test_changed_code_does_not_replace_a_word_that_is_spelt_the_same(docs):
    docs.write(EN, "Set the cache to `on` for faster builds.\n")
    docs.write(FR, theirs := "Activez le cache si on veut aller plus vite.\n")
    docs.translate()
    docs.replace(EN, "`on`", "`true`")
    assert ([note["kind"] for note in docs.translate().notes], docs.read(FR)) == (["kept"], theirs)


def test_a_renamed_definition_and_one_that_a_kept_footnote_uses_stay(docs):
    ends = "[docs]: https://a.example/manual\n[faq]: https://b.example\n\n[^1]: See the [questions][faq].\n"
    docs.write(EN, f"Read the [manual][docs].[^1]\n\n{ASK}\n\n{ends}")
    docs.translate()
    docs.replace(FR, pseudo(ASK), "Écrivez-nous, ou lisez [ceci][docs].[^1]")
    docs.translate()
    docs.write(EN, f"Read the [manual][book].\n\n{ASK}\n\n[book]: https://a.example/manual\n")
    docs.translate()
    labels = [line.partition(":")[0] for line in docs.read(FR).splitlines() if line.startswith("[")]
    assert labels == ["[book]", "[docs]", "[faq]", "[^1]"]


@pytest.mark.parametrize("path", [EN, FR])
def test_a_page_with_conflict_markers_is_skipped(page, path):
    page.write(path, page.read(path) + "\n<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> topic\n")
    before = page.files()
    [note] = page.translate(code=1).notes
    assert (f"{path} has git's conflict markers" in note["message"], page.files()) == (True, before)
