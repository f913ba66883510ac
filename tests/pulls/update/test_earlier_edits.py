"""An edit from before its source changed is no update to the new source, although no state records it."""

import pytest

from para_bot.pulls.repository import clone
from tests.docs_repo import DocsRepo
from tests.fakes.github import git
from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, MINE, PAGES, SECOND
from tests.site.test_repositories import commit

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

LAST, UPDATE = "Install the program last.", "Installez le programme en dernier."


def assert_revised(project, path=GUIDE):
    assert project.run().asked == [LAST]
    assert pseudo(LAST) in project.read(path)
    assert MINE in project.reviews(project.pull()["number"])[-1]


def test_a_reviewers_correction_follows_a_change_after_the_merge(anywhere):
    anywhere.run()
    anywhere.correct(FIRST, MINE)
    anywhere.merge()
    anywhere.edit(GUIDE_EN, FIRST, LAST)
    assert_revised(anywhere)


def test_a_reviewers_correction_follows_a_change_in_the_same_pull_request(project):
    project.run()
    project.correct(FIRST, MINE)
    project.edit(GUIDE_EN, FIRST, LAST)
    assert_revised(project)


def test_an_edit_is_found_beyond_the_first_commits_and_after_a_rename(project, monkeypatch):
    monkeypatch.setattr(clone, "FIRST_DEPTH", 1)
    project.run()
    project.merge()
    project.correct(FIRST, MINE, "main")
    project.push({GUIDE_EN: None, "docs/en/start.md": PAGES[GUIDE_EN].replace(FIRST, LAST)})
    project.push({"main.py": "print()\n"})
    assert_revised(project, "docs/fr/start.md")


@pytest.mark.parametrize("together", [True, False])
def test_an_update_with_or_after_the_change_stays_beside_an_earlier_edit(project, together):
    project.run()
    project.merge()
    project.correct(SECOND, "Ouvrez ensuite une fenêtre.", "main")
    other = "Then open a new tab."
    source = {GUIDE_EN: PAGES[GUIDE_EN].replace(FIRST, LAST).replace(SECOND, other)}
    if not together:
        project.push(source)
    project.push(source | {GUIDE: project.read(GUIDE, "main").replace(pseudo(FIRST), UPDATE)})
    assert project.run().asked == [other]
    assert f"{UPDATE}\n\n{pseudo(other)}\n" in project.read(GUIDE)


def test_a_source_in_another_repository_goes_by_the_date(project, model, tmp_path):
    source, page = DocsRepo(tmp_path / "source", model), "manual/guide.md"
    commit(source, {page: PAGES[GUIDE_EN]})
    project.configure(files=[{"source": "manual", "target": "manual/{path}", "repository": str(source.root)}])
    project.run()
    project.edit(page, pseudo(FIRST), MINE, BRANCH)
    source.replace(page, FIRST, LAST)
    git(source.root, "commit", "-qam", "Reword", GIT_COMMITTER_DATE="2090-01-01T00:00:00Z")
    assert_revised(project, page)
