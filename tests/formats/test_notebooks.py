"""Jupyter notebooks: Markdown cells are translated like pages, and all else keeps its bytes."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from para_bot.state.codec import read_state
from tests.fakes.model_server import pseudo

SOURCE, TARGET = "docs/en/tea.ipynb", "docs/fr/tea.ipynb"


def cells():
    output = new_output("stream", name="stdout", text="The water is hot\n")
    return [
        new_markdown_cell("# Make tea\n\nBoil the water.\nThen wait.", id="top"),
        new_code_cell("# Heat it\nprint(state())", id="heat", outputs=[output], execution_count=1),
        new_markdown_cell("Pour it **slowly**.\n", id="pour", metadata={"tags": ["a note"]}),
        new_markdown_cell("", id="empty"),
    ]


def save(docs, path, content):
    docs.write(path, nbformat.writes(new_notebook(cells=content)) + "\n")


def load(docs, path=TARGET):
    saved = json.loads(docs.read(path))
    assert not list(nbformat.validator.iter_validate(saved))
    ids = [cell["id"] for cell in saved["cells"] if "id" in cell]
    assert len(ids) == len(set(ids))
    return nbformat.reads(docs.read(path), 4).cells


@pytest.fixture
def site(docs):
    docs.settings["files"][0]["notebooks"] = True
    docs.configure()
    save(docs, SOURCE, cells())
    return docs


def test_a_config_that_does_not_ask_for_notebooks_gets_none(docs):
    save(docs, SOURCE, cells())
    docs.write("docs/en/page.md", "Boil it.\n")
    assert [page["source"] for page in docs.translate().pages] == ["docs/en/page.md"]


@pytest.mark.parametrize(
    "respell",
    [
        str,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: json.dumps(json.loads(text)),
        "\ufeff{}".format,
    ],
)
def test_only_the_prose_changes(site, respell):
    expected = source = respell(site.read(SOURCE))
    site.write(SOURCE, source)
    site.translate()
    for text in ("Make tea", "Boil the water.", "Then wait.", "Pour it **slowly**."):
        expected = expected.replace(text, pseudo(text))
    assert site.read(TARGET) == expected
    assert "water is hot" not in repr(read_state(site.read(f".para/fr/{SOURCE}.jsonl").encode(), "").records)
    site.translate("--resync")
    assert (site.asked, site.read(TARGET)) == ([], expected)


def test_an_update_keeps_a_persons_text_cell_and_comment(site):
    site.translate()
    own = load(site)
    own[2].source = "Versez **lentement**."
    own[1].source = "# Chauffez\nprint(state())"
    own.insert(3, new_markdown_cell("Une note du traducteur.", id="note"))
    save(site, TARGET, own)
    new = cells()
    new[0].source = new[0].source.replace("Then wait.", "Then wait a minute.")
    new.insert(1, new_markdown_cell("Use a clean pot.", id="pot"))
    save(site, SOURCE, new)
    run = site.translate()
    assert [cell.id for cell in load(site)] == ["top", "pot", "heat", "pour", "note", "empty"]
    assert [cell.source for cell in load(site)[1:]] == [
        pseudo("Use a clean pot."),
        *(c.source for c in own[1:]),
    ]
    assert pseudo("Then wait a minute.") in " ".join(load(site)[0].source.split())
    assert run.notes == []


def test_new_outputs_follow_the_source_with_no_request(site):
    site.translate()
    new = cells()
    new[1].outputs[0].text, new[1].execution_count = "The water is cold\n", 2
    save(site, SOURCE, new)
    site.translate()
    assert (load(site)[1], site.asked) == (new[1], [])


def test_a_persons_paragraph_outlives_its_cell(site):
    site.translate()
    own = load(site)
    own[2].source += "\nAttention, la théière est chaude."
    save(site, TARGET, own)
    save(site, SOURCE, cells()[:2])
    site.translate()
    assert [cell.source for cell in load(site)[2:]] == ["Attention, la théière est chaude."]


def test_a_translation_with_other_ids_and_outputs_is_adopted_as_it_is(site):
    own = [
        new_markdown_cell("# Faire du thé\n\nFaites bouillir l'eau.\nPuis attendez."),
        new_code_cell("# Heat it\nprint(state())"),
        new_markdown_cell("Versez **lentement**."),
        new_markdown_cell(""),
    ]
    save(site, TARGET, own)
    before = site.read(TARGET)
    site.translate()
    assert (site.read(TARGET), site.asked) == (before, [])


def test_a_new_cell_loses_its_id_in_a_translation_of_an_older_version(site):
    site.translate()
    older = json.loads(site.read(TARGET)) | {"nbformat_minor": 4}
    for cell in older["cells"]:
        del cell["id"]
    site.write(TARGET, json.dumps(older, indent=1))
    save(site, SOURCE, [*cells(), new_code_cell("done()", id="done")])
    site.translate()
    assert load(site)[-1].source == "done()"


def test_a_finding_has_the_line_of_the_file(site):
    site.translate()
    site.replace(TARGET, pseudo("Pour it **slowly**."), "Versez 3 fois <script>a()</script>.")
    [line] = {finding["line"] for finding in site.run("check", "--json").json["findings"]}
    assert "Versez" in site.read(TARGET).split("\n")[line - 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"cells": [', "not JSON"),
        ('{"nbformat": 3}', "format 4"),
        ('{"nbformat": 4, "cells": [1]}', "lacks"),
    ],
)
def test_a_broken_notebook_is_named_and_skipped(site, content, cause):
    site.write("docs/en/broken.ipynb", content)
    [note] = site.translate(code=1).notes
    assert cause in note["message"]
    assert site.exists(TARGET)
    assert not site.exists("docs/fr/broken.ipynb")


def test_a_persons_code_outlives_a_new_run_of_the_source(site):
    site.translate()
    site.replace(TARGET, "# Heat it", "# Chauffez")
    site.replace(SOURCE, '"execution_count": 1', '"execution_count": 2')
    assert site.translate().notes == []
    assert load(site)[1].source.startswith("# Chauffez")


@pytest.mark.parametrize("in_own_cell", [False, True])
def test_a_persons_attachment_outlives_a_change_of_the_sources_cell(site, in_own_cell):
    site.translate()
    own, picture = load(site), {"fr.png": {"image/png": "AAAA"}}
    if in_own_cell:
        own.insert(2, new_markdown_cell("", id="note"))
    own[2].source += "\n![Ma tasse](attachment:fr.png)"
    own[2].attachments = picture
    save(site, TARGET, own)
    site.translate()
    site.replace(SOURCE, "a note", "another tag")
    site.translate()
    assert (load(site)[2].id, load(site)[2].attachments) == (own[2].id, picture)
    assert load(site)[-2].metadata.tags == ["another tag"]


@pytest.mark.parametrize("hand_edits", ["suggest", "revise"])
def test_a_report_quotes_a_cell_without_the_marks_that_stand_for_its_json(site, hand_edits):
    site.configure(hand_edits=hand_edits)
    site.translate()
    site.replace(TARGET, "print(state())", "print(state('chaud'))")
    site.replace(SOURCE, "print(state())", "print(heat())")
    [page] = site.translate(code=None).pages
    assert "print(state('chaud'))" in str(page)
    assert "␞" not in str(page)


@pytest.mark.parametrize(
    ("target", "named"), [("docs/{lang}/{path}", ["data/tea.csv"]), ("docs/en/{stem}.{lang}{ext}", [])]
)
def test_a_file_that_the_translations_code_will_not_find_is_named(site, target, named):
    site.settings["files"][0]["target"] = target
    site.configure()
    site.write("docs/en/data/tea.csv", "1\n")
    site.replace(SOURCE, "print(state())", "read('data/tea.csv', 'out.csv', '../../../a.csv', 'a/../b')")
    assert [note["text"] for note in site.translate().notes] == named


def test_a_persons_comment_that_goes_with_its_changed_cell_is_quoted(site):
    site.translate()
    site.replace(TARGET, "# Heat it", "# Chauffez")
    site.translate()
    site.replace(SOURCE, "print(state())", "print(heat())")
    [note] = site.translate().notes
    assert (note["kind"], note["text"]) == ("replaced", "# Chauffez\nprint(state())\n")
    assert load(site)[1].source == "# Heat it\nprint(heat())"
    site.replace(SOURCE, "print(heat())", "print(cool())")
    assert site.translate().notes == []
