"""Notebooks, and pages that cannot be translated, on their way to a pull request."""

import json
import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, GUIDE, INDEX

pytestmark = pytest.mark.real


def test_a_name_that_is_not_utf8_fails_the_status_and_stops_no_other_page(project):
    project.push({os.fsdecode(b"docs/en/caf\xe9.md"): "Grind the beans.\n"})
    run = project.run()
    assert project.diff() == [GUIDE, INDEX]
    assert project.status()[0] == "failure"
    assert "docs/en/caf?.md" in run.log
    assert "its path is not UTF-8" in run.log


def test_edits_of_a_notebook_on_both_branches_are_merged(project):
    source, target = "docs/en/tea.ipynb", "docs/fr/tea.ipynb"
    cells = [*map(new_markdown_cell, ("Warm the pot.", "Pour it slowly.", "Drink it.")), new_code_cell("a()")]
    project.configure(files=[{"source": "docs/en", "target": "docs/{lang}/{path}", "notebooks": True}])
    project.push({source: nbformat.writes(new_notebook(cells=cells))})
    project.run()
    project.merge()
    project.edit(source, "Drink it.", "Drink it hot.")
    project.run()
    project.edit(target, pseudo("Warm the pot."), "Chauffez la théière.", BRANCH)
    project.edit(target, "a()", "a()  # servir")
    project.run()
    merged = json.loads(project.read(target))
    nbformat.validate(merged)
    assert ["".join(cell["source"]) for cell in merged["cells"]] == [
        "Chauffez la théière.",
        pseudo("Pour it slowly."),
        pseudo("Drink it hot."),
        "a()  # servir",
    ]
