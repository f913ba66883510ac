"""`--redo outdated` on a forge: it comes in instalments, and later runs go on with it."""

import pytest

from tests.engine.test_outdated import REDO, REQUEST, better
from tests.fakes.github import git
from tests.fakes.model_server import pseudo
from tests.pulls.project import FIRST, GUIDE, INDEX, INDEX_EN, MINE, SECOND, WELCOME
from tests.pulls.test_dashboard import rows

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

LAST_EN, LAST, BYE = "docs/en/last.md", "docs/fr/last.md", "That is the end."


def switch(project, answer=better, **keys):
    """Merge the first model's translation, and name another."""
    if not project.pulls("all"):
        project.run()
        project.merge()
    project.model.others, project.model.answer = ["better:latest"], answer
    project.configure(model={"name": "better", "url": project.model.url, "concurrency": 1}, **keys)


def has_request(project, branch="main"):
    return REQUEST in git(project.clone, "ls-tree", "-r", "--name-only", project.tip(branch))


def test_each_merge_brings_the_next_instalment_until_all_is_redone(anywhere):
    project = anywhere
    switch(project, pull_request={"max_pages": 1})
    project.correct(SECOND, MINE, "main")
    project.run(*REDO, event="workflow_dispatch")
    assert (project.diff(), project.status()[0]) == ([INDEX], "success")
    assert "1 more page waits" in project.pull()["body"]
    assert "2 outdated units redone." in project.reviews(project.pull()["number"])[0]
    tip = project.tip()
    assert (project.run().asked, project.tip()) == ([], tip)
    project.merge()
    project.run()
    assert project.diff() == [GUIDE]
    project.merge()
    assert (project.run().asked, project.pulls(), has_request(project)) == ([], [], False)
    assert MINE in project.read(GUIDE, "main")
    assert better(WELCOME) in project.read(INDEX, "main")
    assert better(FIRST) in project.read(GUIDE, "main")


def test_a_push_goes_on_with_a_redo_that_a_limit_stopped(project):
    switch(project, limits={"tokens": 1})
    assert project.run(*REDO).outputs["verdict"] == "pending"
    assert project.diff() == [GUIDE]
    switch(project)
    assert not any(SECOND in text for text in project.run().asked)
    assert (project.diff(), project.status()[0]) == ([GUIDE, INDEX], "success")
    assert not has_request(project, "para/fr")


def test_a_change_of_the_source_gets_its_place_before_the_redo(project):
    switch(project, pull_request={"max_pages": 1})
    project.push({LAST_EN: f"{BYE}\n"})
    project.run(*REDO)
    assert project.diff() == [LAST]


def test_a_request_that_finds_the_pull_request_full_is_not_lost(project):
    switch(project, pull_request={"max_pages": 1})
    project.push({LAST_EN: f"{BYE}\n"})
    project.run()
    assert not project.run(*REDO).asked
    assert "The redo of outdated text begins after" in project.reviews(2)[-1]
    tip = project.tip()
    project.run(*REDO)
    assert project.tip() == tip
    project.merge()
    project.run()
    assert project.diff() == [INDEX]


@pytest.mark.parametrize(
    "answer", [pseudo, lambda text: "https://example.org/made-up"], ids=["same", "worse"]
)
def test_a_redo_that_changes_no_page_is_recorded_and_not_repeated(project, answer):
    switch(project, answer)
    assert project.run(*REDO).asked
    assert (project.diff(), project.status()[0]) == ([], "success")
    assert "6 outdated units redone" in project.reviews(2)[0]
    assert not project.run(*REDO).asked
    project.merge()
    assert (project.run(*REDO).asked, project.pulls()) == ([], [])


def test_an_edit_on_the_source_branch_outranks_the_redo(project):
    switch(project)
    project.run(*REDO)
    project.correct(FIRST, MINE, "main")
    project.edit(INDEX_EN, "Home page", "Start page")
    assert project.run().asked == ["Start page"]
    assert MINE in project.read(GUIDE)
    assert better(WELCOME) in project.read(INDEX)


def test_approved_text_stays_although_no_run_came_between(project):
    project.run()
    project.approve()
    project.merge()
    switch(project)
    assert not project.run(*REDO).asked
    assert pseudo(WELCOME) in project.read(INDEX, "para/fr" if project.pulls() else "main")


def test_a_redo_spares_an_approved_pull_request_that_is_still_open(project):
    project.run()
    project.approve()
    switch(project)
    assert project.run(*REDO).asked == []
    assert pseudo(FIRST) in project.read(GUIDE)


def test_languages_that_share_a_pull_request_are_redone_in_instalments(project):
    project.branch, keys = "para/all", {"languages": ["fr", "de"], "dashboard": True}
    project.configure(**keys, pull_request={"combine": True})
    switch(project, **keys, pull_request={"combine": True, "max_pages": 2})
    file = project.folder / "report.html"
    project.run(*REDO, "--html", str(file))
    assert project.diff() == ["docs/de/index.md", INDEX]
    assert project.pull()["title"] == "Translations: 2 pages in 2 languages"
    assert all(f"/retranslate {page}" in file.read_text() for page in project.diff())
    assert {(x["Translated"], x["Pull request"], x["Waiting"]) for x in rows(project).values()} == {
        ("100% (2 of 2 pages)", "#3", "4 units outdated")
    }
    project.merge()
    project.run()
    assert project.diff() == ["docs/de/guide.md", GUIDE]
    project.merge()
    assert (project.run().asked, project.pulls(), has_request(project)) == ([], [], False)
