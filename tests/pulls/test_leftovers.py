"""Pull requests that no run would update again."""

import pytest

from tests.fakes.github import git
from tests.pulls.project import BRANCH, FIRST, GUIDE, MINE

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description


def test_a_removed_language_is_closed_and_comes_back_with_its_edits(anywhere):
    anywhere.run()
    anywhere.correct(FIRST, MINE)
    anywhere.push({"notes.txt": "Mine.\n"}, "para/notes")
    anywhere.call("POST", "/pulls", {"head": "para/notes", "base": "main", "title": "Notes"})
    anywhere.configure(languages=["de"])
    anywhere.run()
    assert [pull["head"]["ref"] for pull in anywhere.pulls()] == ["para/notes", "para/de"]
    assert "no longer a language" in anywhere.pulls("closed")[0]["body"]
    assert anywhere.status()[0] == "failure"
    anywhere.configure()
    assert anywhere.run().asked == []
    assert MINE in anywhere.read(GUIDE)
    assert anywhere.status()[0] == "success"


def test_a_change_of_base_leaves_one_pull_request(project):
    project.run()
    project.configure(pull_request={"base": "next"})
    git(project.clone, "push", "-q", project.remote, "HEAD:refs/heads/next")
    assert project.run().asked == []
    assert [(x["head"]["ref"], x["base"]["ref"]) for x in project.pulls()] == [(BRANCH, "next")]
