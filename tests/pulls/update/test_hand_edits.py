"""People's commits on the branch are checked by the rules, and their words outlast accidents."""

import pytest

from para_bot.pulls.repository import clone
from tests.fakes.model_server import pseudo
from tests.pulls.project import (
    BRANCH,
    FIRST,
    GUIDE,
    GUIDE_EN,
    INDEX,
    INDEX_EN,
    MINE,
    NEW,
    PAGES,
    SECOND,
    THIRD,
)

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

PAGE = f"# The guide\n\nWait for 30 seconds.\n\n```sh\nmake\n```\n\n{FIRST}\n"


def test_a_broken_edit_fails_the_status_until_it_is_mended(project):
    project.push({GUIDE_EN: PAGE})
    project.run()
    sound = project.read(GUIDE)
    broken = project.push({GUIDE: sound.replace("30", "45").replace("make\n```", "make")}, BRANCH)
    for _ in range(2):
        run = project.run()
        assert (run.outputs["verdict"], project.status()[0], project.tip()) == ("failure", "failure", broken)
    [_, review] = project.reviews()
    assert all(words in review for words in ("`numbers`", "code fence is not closed", "Needs attention"))
    assert sorted(line for _, line, _ in project.inline()) == [3, 5]
    assert ["**Source:**" in body for _, _, body in sorted(project.inline())] == [True, False]

    project.edit(INDEX_EN, "Home page", "Start page")
    project.run()
    assert project.status()[0] == "failure"
    project.push({GUIDE: sound.replace(pseudo(FIRST), MINE)}, BRANCH)
    project.run()
    assert project.status()[0] == "success"


def test_a_fault_that_the_base_has_too_fails_nothing(project):
    project.push(
        {GUIDE_EN: PAGE, GUIDE: f"# Le guide\n\nAttendez 45 secondes.\n\n```sh\nmake\n```\n\n{MINE}\n"}
    )
    project.run()
    project.edit(GUIDE, "Attendez", "Patientez", BRANCH)
    project.run()
    assert project.status()[0] == "success"


def test_conflict_markers_on_the_base_hold_the_pull_request_and_say_why(project):
    project.run()
    project.merge()
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    tip = project.tip()
    project.correct(THIRD, "<<<<<<< HEAD\nTrois.\n=======\nTroisième.\n>>>>>>> topic", "main")
    project.run()
    assert (project.tip(), project.status()[0]) == (tip, "failure")
    assert "conflict markers" in project.reviews(2)[-1]


@pytest.mark.parametrize("merged", [False, True])
def test_a_source_that_is_removed_and_restored_gets_its_translation_back(project, merged, monkeypatch):
    monkeypatch.setattr(clone, "FIRST_DEPTH", 1)
    project.run()
    project.correct(FIRST, MINE)
    page = project.read(GUIDE)
    project.push({GUIDE_EN: None})
    project.run()
    assert project.diff() == [INDEX]
    if merged:
        project.merge("merge")
    project.push({GUIDE_EN: PAGES[GUIDE_EN]})
    assert project.run().asked == []
    assert project.read(GUIDE) == page
    assert "restored" in project.reviews(project.pull()["number"])[-1]


@pytest.mark.parametrize(
    ("name", "text", "lost"),
    [
        ("en.json", '{"hello": "Welcome back, {name}"}', "{name}"),
        ("en.json", '{\n  "a": "Good day",\n  "b": {\n    "c": "You have %s new letters"\n  }\n}\n', "%s"),
        ("en.yml", "# Greetings\n\nhello: Welcome back, {{name}}\n", "{{name}}"),
        ("en.toml", '[hello]\nother = "Welcome back, {{ .Name }}"\n', "{{ .Name }}"),
        (
            "en.ipynb",
            '{"cells": [{"cell_type": "markdown", "metadata": {}, "source": ["Run `make` now."]}], '
            '"metadata": {}, "nbformat": 4, "nbformat_minor": 4}',
            "`make`",
        ),
    ],
)
def test_an_edit_that_breaks_another_kind_of_file_fails_the_status(project, name, text, lost):
    files = [{"source": f"ui/{name}", "target": f"ui/{name}".replace("en.", "{lang}.")}]
    project.push({f"ui/{name}": text, ".para.yml": project.config(files=files)})
    project.run()
    assert project.status()[0] == "success"
    project.edit(f"ui/{name}".replace("en.", "fr."), lost, "", BRANCH)
    project.run()
    assert project.status()[0] == "failure"
