"""Pull requests for a source in another repository, and for a language that keeps only its existing pages."""

import pytest

from tests.docs_repo import DocsRepo
from tests.fakes.github import git
from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, INDEX, INDEX_EN, MINE, NEW, PAGES, SECOND
from tests.site.test_repositories import commit

PAGE, TEXT = "manual/guide.md", PAGES[GUIDE_EN]
EXISTING = {"fr": {"pages": "existing"}}


def read_from(project, repository, **keys):
    project.configure(
        files=[{"source": "manual", "target": "manual/{path}", "repository": repository} | keys]
    )


@pytest.fixture
def source(project, model, tmp_path):
    source = DocsRepo(tmp_path / "source", model)
    commit(source, {PAGE: TEXT})
    read_from(project, str(source.root))
    return source


@pytest.mark.real
def test_scheduled_runs_follow_a_private_source_on_gitea(gitea_project, gitea, model, tmp_path):
    project, source = gitea_project, DocsRepo(tmp_path / "source", model)
    name = project.env["GITHUB_REPOSITORY"] + "-source"
    gitea.call("ana", "POST", "/user/repos", {"name": name[4:], "private": True}).raise_for_status()

    def publish(files):
        commit(source, files)
        source.git("push", "-q", project.remote.replace(".git", "-source.git"), "main")

    publish({PAGE: f"{TEXT}\n![](a.png)\n", "manual/a.png": "image"})
    read_from(project, name)
    assert "set PARA_SOURCE_TOKEN" in project.run(event="schedule", code=3).log
    project.env["PARA_SOURCE_TOKEN"] = token = gitea.tokens["ana"]
    assert token not in repr(project.run(event="schedule"))
    assert project.diff() == ["manual/a.png", PAGE]

    project.edit(PAGE, pseudo(FIRST), MINE, BRANCH)
    publish({PAGE: f"{TEXT}\n![](a.png)\n\n{NEW}\n"})
    assert project.run(event="schedule").asked == [NEW]
    tip = project.tip()
    assert (project.run(event="schedule").asked, project.tip()) == ([], tip)

    project.merge()
    publish({PAGE: None, "manual/start.md": source.read(PAGE)})
    assert not project.run(event="schedule").asked
    assert project.diff() == [PAGE, "manual/start.md"]
    assert MINE in project.read("manual/start.md")


def test_a_closed_pull_request_comes_back_only_when_the_source_changes(project, source):
    project.run()
    project.close()
    commit(source, {"README.md": "No page."})
    project.run()
    assert not project.pulls()
    commit(source, {PAGE: f"{TEXT}\n{NEW}\n"})
    project.run()
    assert pseudo(NEW) in project.read(PAGE)


def test_a_change_that_the_source_reverts_closes_its_pull_request(project, source):
    project.run()
    project.merge()
    commit(source, {PAGE: TEXT.replace(SECOND, NEW)})
    project.run()
    commit(source, {PAGE: TEXT})
    assert not project.run().asked
    assert not project.pulls()


@pytest.mark.parametrize("target", ["manual/{path}", "{path}"])
def test_a_reviewers_images_stay(project, source, target):
    read_from(project, str(source.root), target=target)
    commit(source, {PAGE: f"{TEXT}\n![](a.png) ![](../art/b.png)\n", "manual/a.png": "A", "art/b.png": "B"})
    project.run()
    theirs = dict.fromkeys((target.format(path="a.png"), "art/b.png"), "French\n")
    project.push(theirs, BRANCH)
    commit(source, {"manual/a.png": "new", "art/b.png": "new"})
    project.run()
    assert {path: project.read(path) for path in theirs} == theirs


def test_a_run_keeps_to_one_commit_of_the_source_when_the_base_moves(project, source, model):
    def answer(text):
        model.answer = pseudo
        commit(source, {PAGE: NEW})
        project.push({"notes.txt": "Moved."})
        return pseudo(text)

    model.answer = answer
    project.run()
    assert pseudo(FIRST) in project.read(PAGE)


def test_retranslate_reads_the_source_there(project, source):
    project.run()
    project.comment(f"/retranslate {PAGE}")
    assert FIRST in "".join(project.run(event="issue_comment", payload={"issue": {"number": 1}}).asked)


@pytest.mark.parametrize("branch", ["main", BRANCH])
def test_an_existing_page_that_is_deleted_during_a_pull_request_stays_deleted(project, branch):
    project.run()
    project.merge()
    project.configure(languages=EXISTING)
    project.push({path: f"{text}\n{NEW}\n" for path, text in PAGES.items()})
    project.run()
    project.push({GUIDE: None}, branch)
    project.edit(GUIDE_EN, SECOND, "Open another window.")
    for _ in range(2):
        assert not project.run().asked
    project.merge()
    project.run()
    assert not project.pulls()
    assert pseudo(NEW) in project.read(INDEX, "main")
    assert not git(project.clone, "ls-tree", project.tip("main"), GUIDE)


def test_a_page_that_the_language_lacks_does_not_reopen_a_pull_request(project):
    project.configure(languages=EXISTING)
    project.push({INDEX: ""})
    project.run()
    assert project.diff() == [INDEX]
    project.close()
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    assert not project.pulls()
    project.push({INDEX_EN: f"{NEW}\n"})
    project.run()
    assert project.pulls()


def test_a_commit_that_is_purged_from_the_source_leaves_the_pull_requests_history(project, source):
    commit(source, {PAGE: f"{TEXT}\nLog in with `hunter2`.\n"})
    project.run()
    project.edit(PAGE, pseudo(FIRST), MINE, BRANCH)
    source.git("reset", "-q", "--hard", "HEAD^")
    project.run()
    assert "hunter2" not in git(project.clone, "log", "-p", tip := project.tip())
    assert (MINE in project.read(PAGE), "history was rewritten" in project.reviews()[-1]) == (True, True)
    commit(source, {PAGE: f"{TEXT}\n{NEW}\n"})
    project.run()
    assert project.has_commit(tip)
