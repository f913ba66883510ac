"""The life of a pull request. Tests that take `anywhere` also run against a real Gitea."""

import json

import pytest

from para_bot.forge.connect import connect
from para_bot.forge.settings import read_settings
from tests.fakes.github import Hook, git
from tests.fakes.model_server import pseudo
from tests.pulls.project import (
    BRANCH,
    CODE,
    FIRST,
    GUIDE,
    GUIDE_EN,
    INDEX,
    INDEX_EN,
    MINE,
    NEW,
    SECOND,
    THIRD,
    WELCOME,
    botches,
)

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

THEIRS = "Fermez-la en partant."


def writes(github):
    return [x for x in github.requests if not x.startswith("GET") and x != "POST /git-upload-pack"]


def test_a_push_opens_one_reviewed_pull_request_and_a_rerun_changes_nothing(anywhere):
    anywhere.configure(pull_request={"labels": ["i18n-{lang}"], "reviewers": ["ana"]})
    run = anywhere.run()
    pull, tip = anywhere.pull(), anywhere.tip()
    assert (pull["title"], pull["head"]["ref"]) == ("French: 2 new pages", BRANCH)
    assert [label["name"] for label in pull["labels"]] == ["i18n-fr"]
    assert "ana" in [user["login"] for user in pull["requested_reviewers"]]
    assert anywhere.diff() == [GUIDE, INDEX]
    assert pseudo(FIRST) in anywhere.read(GUIDE)
    [review] = anywhere.reviews()
    for text in (review, run.summary):
        assert ": meaning not checked\n" in text
        assert f"`{GUIDE}`" in text
    assert "**As a whole** (2 pages): Meaning not checked;" in pull["body"]
    assert GUIDE not in pull["body"]  # it does not repeat the review
    assert anywhere.status() == ("success", "Meaning not checked; none pending or under the threshold")
    assert run.outputs["verdict"] == "success"
    assert json.loads(run.outputs["pull_requests"]) == {
        "fr": {"number": 1, "url": pull["html_url"], "score": 100, "verdict": "success"}
    }

    again = anywhere.run()
    assert (again.asked, again.outputs) == ([], run.outputs)
    assert (anywhere.tip(), anywhere.pull()["body"], anywhere.reviews()) == (tip, pull["body"], [review])


def test_an_idle_run_writes_nothing_even_after_an_unrelated_push(project, github):
    project.run()
    project.push({"main.py": "print()\n"})
    github.requests.clear()
    assert project.run().asked == []
    assert writes(github) == []


def test_the_users_checkout_is_left_as_it_was(project, tmp_path, monkeypatch):
    git(tmp_path, "clone", "-q", "--depth=1", project.remote, "checkout")
    (tmp_path / "checkout" / GUIDE_EN).write_text("Not committed.\n")
    monkeypatch.chdir(tmp_path / "checkout")

    def files():
        return {x: x.read_bytes() for x in (tmp_path / "checkout").rglob("*") if x.is_file()}

    before = files()
    project.run()
    assert files() == before
    assert pseudo(FIRST) in project.read(GUIDE)


def test_a_dry_run_prints_the_review_and_publishes_nothing(project, github, tmp_path):
    github.requests.clear()
    assert "## French translation, this update: meaning not checked" in project.run("--dry-run").log
    assert writes(github) == []
    assert not (tmp_path / "cache").exists()


def test_a_later_push_updates_it_and_keeps_peoples_commits(anywhere):
    anywhere.run()
    fix = anywhere.correct(FIRST, MINE)
    other = anywhere.push({"mkdocs.yml": "nav: []\n"}, BRANCH)
    anywhere.edit(GUIDE_EN, SECOND, NEW)
    assert anywhere.run().asked == [NEW]
    assert anywhere.has_commit(fix)
    assert anywhere.has_commit(other)
    assert anywhere.diff() == [GUIDE, INDEX, "mkdocs.yml"]
    assert f"{MINE}\n\n{pseudo(NEW)}\n" in anywhere.read(GUIDE)
    assert INDEX not in anywhere.reviews()[1]
    assert "**As a whole** (2 pages)" in anywhere.pull()["body"]


def test_a_persons_commit_gets_a_status_and_no_commit_or_review(project):
    project.run()
    fix = project.correct(FIRST, MINE)
    assert (project.run().asked, project.tip()) == ([], fix)
    assert project.status()[0] == "success"
    assert len(project.reviews()) == 1


def test_replaced_words_are_quoted_in_review_summary_and_log(project):
    project.run()
    project.correct(FIRST, MINE)
    project.edit(GUIDE_EN, f"{FIRST}\n\n", "")
    run = project.run()
    assert MINE not in project.read(GUIDE)
    assert all(MINE in text for text in (project.reviews()[1], run.summary, run.log))


def test_a_commit_that_lands_while_the_model_works_is_kept_and_nothing_is_repeated(project):
    project.run()
    project.edit(GUIDE_EN, SECOND, NEW)
    landed = []
    project.model.answer = lambda text: landed.append(project.correct(FIRST, MINE)) or pseudo(text)
    assert project.run().asked == [NEW]
    assert project.has_commit(landed[0])
    assert f"{MINE}\n\n{pseudo(NEW)}\n" in project.read(GUIDE)
    assert "translated 1 unit" in project.reviews()[1]


def test_a_commit_that_lands_during_the_push_is_kept(project, github):
    project.run()
    fix, tip = project.correct(FIRST, MINE), f"refs/heads/{BRANCH}"
    git(github.bare, "update-ref", tip, f"{fix}^")
    project.edit(GUIDE_EN, SECOND, NEW)
    github.hooks.append(Hook("POST /git-receive-pack", lambda: git(github.bare, "update-ref", tip, fix)))
    assert project.run().asked == [NEW]
    assert project.has_commit(fix)
    assert f"{MINE}\n\n{pseudo(NEW)}\n" in project.read(GUIDE)


@pytest.mark.parametrize(
    ("anywhere", "reviewer_too"),
    [("github", False), ("github", True), ("gitea", True)],
    indirect=["anywhere"],
)
def test_a_page_changed_on_both_branches_is_merged_by_unit(anywhere, reviewer_too):
    anywhere.run()
    anywhere.merge()
    anywhere.edit(GUIDE_EN, SECOND, NEW)
    anywhere.run()
    fix = anywhere.correct(FIRST, MINE) if reviewer_too else None
    anywhere.edit(
        GUIDE, f"{pseudo(SECOND)}\n\n{pseudo(THIRD)}", f"{pseudo(SECOND)}\n\n{THEIRS}\n\nNote en plus."
    )
    assert anywhere.run().asked == []
    assert not fix or anywhere.has_commit(fix)
    anywhere.merge("squash" if fix else "rebase")
    first = MINE if fix else pseudo(FIRST)
    assert anywhere.read(GUIDE, "main").endswith(
        f"\n\n{first}\n\n{pseudo(NEW)}\n\n{THEIRS}\n\nNote en plus.\n"
    )


def test_a_fix_on_the_base_follows_a_page_that_the_branch_renamed(project):
    project.run()
    project.merge()
    project.push({GUIDE_EN: None, "docs/en/start.md": project.read(GUIDE_EN, "main")})
    project.run()
    project.correct(THIRD, THEIRS, "main")
    assert project.run().asked == []
    project.merge()
    assert THEIRS in project.read("docs/fr/start.md", "main")
    assert GUIDE not in git(project.clone, "ls-tree", "-r", project.tip("main"))


def test_other_files_changed_on_both_branches_are_merged_by_line(project):
    project.push({"notes.txt": "one\n\n\n\ntwo\n\n\n\nthree\n"})
    project.run()
    project.push({"notes.txt": "branch\n\n\n\ntwo\n\n\n\nthree\n"}, BRANCH)
    project.push({"notes.txt": "base\n\n\n\ntwo\n\n\n\nTHREE\n"})
    project.run()
    assert project.read("notes.txt") == "branch\n\n\n\ntwo\n\n\n\nTHREE\n"
    assert "notes.txt" in project.reviews()[1]
    project.merge()


@pytest.mark.parametrize(
    ("anywhere", "method", "delete"),
    [("github", method, delete) for method in ("merge", "squash", "rebase") for delete in (False, True)]
    + [("gitea", "rebase", True)],
    indirect=["anywhere"],
)
def test_any_merge_method_works_and_starts_no_new_work(anywhere, method, delete):
    anywhere.run()
    anywhere.edit(GUIDE_EN, SECOND, NEW)
    anywhere.run()
    anywhere.merge(method)
    if delete:
        anywhere.delete_branch()
    assert pseudo(NEW) in anywhere.read(GUIDE, "main")
    assert anywhere.run().asked == []
    assert anywhere.pulls() == []

    anywhere.edit(INDEX_EN, WELCOME, THIRD.replace("Close", "Print"))
    assert len(anywhere.run().asked) == 1
    assert anywhere.pull()["number"] == 2
    assert anywhere.diff() == [INDEX]
    assert git(anywhere.clone, "rev-list", "--count", f"origin/main..{anywhere.tip()}") == "1"


def test_a_commit_pushed_after_the_merge_gets_a_new_pull_request(anywhere):
    anywhere.run()
    anywhere.merge()
    fix = anywhere.correct(FIRST, MINE)
    anywhere.correct(THIRD, THEIRS, "main")
    assert anywhere.run().asked == []
    assert anywhere.has_commit(fix)
    anywhere.merge()
    assert anywhere.read(GUIDE, "main").endswith(f"{MINE}\n\n{pseudo(SECOND)}\n\n{THEIRS}\n")


def test_a_merge_while_the_model_works_leads_to_a_new_pull_request(project):
    project.run()
    project.edit(GUIDE_EN, SECOND, NEW)
    project.model.answer = lambda text: project.merge() or pseudo(text)
    assert project.run().asked == [NEW]
    assert (project.pull()["number"], project.diff()) == (2, [GUIDE])


def test_a_closed_pull_request_stays_closed_until_its_source_changes(anywhere):
    anywhere.run()
    fix = anywhere.correct(FIRST, MINE)
    anywhere.close()
    anywhere.push({"main.py": "print()\n"})
    assert "closed" in anywhere.run(event="schedule").log
    assert anywhere.pulls() == []
    anywhere.edit(GUIDE_EN, SECOND, NEW)
    assert anywhere.run().asked == [NEW]
    assert anywhere.pull()["number"] == 2
    assert anywhere.has_commit(fix)


def test_a_manual_run_opens_a_closed_one_again(project):
    project.run()
    project.delete_branch()
    assert (project.run().asked, project.pulls()) == ([], [])
    project.run(event="workflow_dispatch")
    assert project.diff() == [GUIDE, INDEX]
    assert project.pull()["number"] == 2


def test_a_reverted_source_closes_it_at_no_cost_and_it_can_come_back(project):
    project.run()
    project.merge()
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    project.edit(GUIDE_EN, NEW, SECOND)
    assert project.run().asked == []
    assert (project.pulls(), project.tip()) == ([], "")
    project.push({INDEX: None})
    project.run()
    assert project.diff() == [INDEX]
    assert project.pull()["number"] == 3


def test_history_removed_from_the_base_does_not_come_back(project):
    clean = project.tip("main")
    leak = project.push({"secret.txt": "hunter2\n"})
    project.run()
    git(project.clone, "push", "-qf", project.remote, f"{clean}:main")
    assert project.run().asked == []
    assert project.diff() == [GUIDE, INDEX]
    assert not project.has_commit(leak)


def test_what_people_add_to_the_body_stays(project):
    project.run()
    body = project.pull()["body"].replace("\n", "\r\n")
    project.call("PATCH", "/pulls/1", {"body": f"Before.\r\n\r\n{body}\r\n\r\nAfter."})
    project.push({"docs/en/new.md": f"{NEW}\n"})
    project.run()
    body = project.pull()["body"]
    assert (body[:7], body[-6:], body.count("As a whole")) == ("Before.", "After.", 1)
    assert "(3 pages)" in body


def test_each_language_has_its_own_and_one_failing_does_not_stop_the_others(project):
    missing = {"model": {"name": "missing"}}
    project.configure(languages={"de": missing, "fr": None, "es": None})
    run = project.run(code=3)
    assert "ollama pull missing" in run.log
    assert run.outputs["verdict"] == "error"
    assert [pull["head"]["ref"] for pull in project.pulls()] == [BRANCH, "para/es"]
    assert project.diff("para/es") == ["docs/es/guide.md", "docs/es/index.md"]
    project.merge(number=1)
    project.merge(number=2)


def test_another_source_branch(project):
    project.configure(pull_request={"base": "next"})
    assert "no branch `next`" in project.run(code=2).log
    project.push({"docs/en/new.md": f"{NEW}\n"}, "next")
    project.run()
    assert project.pull()["base"]["ref"] == "next"
    assert project.read("docs/fr/new.md") == f"{pseudo(NEW)}\n"


def test_drafts(anywhere):
    anywhere.configure(pull_request={"draft": True})
    anywhere.run()
    assert anywhere.pull()["draft"]


def test_a_scheduled_run_resyncs_pending_units_missing_pages_orphans_and_images(project):
    project.push(
        {"docs/en/old.md": f"{NEW}\n", "docs/en/pic.md": "![A map](map.svg)\n", "docs/en/map.svg": "<a/>\n"}
    )
    project.push({INDEX_EN: f"{CODE}\n"})
    project.model.answer = botches
    project.run()
    assert project.status()[0] == "failure"
    project.merge()
    project.model.answer = pseudo
    assert project.run().asked == []

    project.push({GUIDE: None, "docs/en/old.md": None, "docs/en/map.svg": "<b/>\n"})
    project.run(event="schedule")
    assert project.diff() == [GUIDE, INDEX, "docs/fr/map.svg", "docs/fr/old.md"]
    assert project.read(INDEX) == f"{pseudo('Run')} `make` {pseudo('now')}.\n"
    assert project.status()[0] == "success"


def test_a_manual_run_takes_languages_and_paths(project):
    project.configure(languages=["de", "fr"])
    project.run("--lang", "fr", "--path", INDEX_EN, event="workflow_dispatch")
    assert project.pull()["head"]["ref"] == BRANCH
    assert project.diff() == [INDEX]
    assert "Did you mean `fr`" in project.run("--lang", "frr", code=2).log
    assert "nowhere.md" in project.run("--path", "nowhere.md", code=2).log


def test_existing_translations_are_adopted_and_brought_up_to_date_from_history(project):
    project.push({GUIDE: f"# Le guide\n\n{MINE}\n\nOuvrez ensuite une fenêtre.\n\n{THEIRS}\n"})
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    assert project.read(GUIDE).endswith(f"{MINE}\n\n{pseudo(NEW)}\n\n{THEIRS}\n")
    assert "Ouvrez ensuite une fenêtre." in project.reviews()[0]


def test_a_fix_on_the_base_opens_no_pull_request_for_state_alone(project):
    project.run()
    project.merge()
    project.correct(FIRST, MINE, "main")
    assert (project.run().asked, project.pulls()) == ([], [])


def test_a_pull_request_that_a_person_opened_from_the_branch_is_updated_but_stays_theirs(project, github):
    github.actions_may_open_pulls = False
    project.run(code=3)
    project.call("POST", "/pulls", {"head": BRANCH, "base": "main", "title": "French", "body": "Mine."})
    project.comment("/retranslate")
    project.edit(GUIDE_EN, SECOND, NEW)
    assert project.run().asked == [NEW]
    assert pseudo(NEW) in project.read(GUIDE)
    assert (project.pull()["body"], len(project.reviews()), project.replies()) == ("Mine.", 1, [])


def test_with_a_personal_token_its_owner_is_obeyed_and_a_wiped_body_comes_back(project):
    project.env["GITHUB_TOKEN"] = project.tokens["ana"]
    project.run()
    project.call("PATCH", "/pulls/1", {"body": "Mine."})
    project.comment("/retranslate --oops")
    project.run()
    project.run()
    assert len(project.replies()) == 1
    assert project.pull()["body"].startswith("Mine.\n\n<!-- para-bot")


def test_files_as_people_save_them_and_ignore_rules_change_nothing(project):
    # Or the person's own git would turn the page into LF, if it happened to look at it again.
    (project.clone / ".git/info").mkdir()
    (project.clone / ".git/info/attributes").write_text("* -text -eol\n")
    project.push({GUIDE_EN: f"\ufeff{FIRST}\r\n\r\n{SECOND}\r\n"})
    project.push({".gitattributes": "*.md text eol=crlf\n", ".gitignore": ".*/\nfr/\n"})
    project.run()
    assert project.read(GUIDE) == f"\ufeff{pseudo(FIRST)}\r\n\r\n{pseudo(SECOND)}\r\n"
    tip = project.tip()
    assert (project.run().asked, project.tip()) == ([], tip)


def test_translations_beside_their_source(project):
    project.configure(files=[{"source": "docs/en", "target": "docs/en/{dir}/{stem}.{lang}{ext}"}])
    project.run()
    project.edit("docs/en/guide.fr.md", pseudo(FIRST), MINE, BRANCH)
    project.edit(GUIDE_EN, SECOND, NEW)
    assert project.run().asked == [NEW]
    assert f"{MINE}\n\n{pseudo(NEW)}" in project.read("docs/en/guide.fr.md")


def test_docs_on_a_branch_that_alone_has_the_config(project):
    project.push({".para.yml": project.config(pull_request={"base": "site"})}, "site")
    project.push({".para.yml": None})
    project.env["GITHUB_REF"] = "refs/heads/site"
    project.run()
    assert project.pull()["base"]["ref"] == "site"


def test_a_merges_commit_is_known_when_the_api_no_longer_lists_it(project, github):
    project.run()
    project.merge()
    github.names_merge_commits = False
    pull = connect(read_settings(project.env)).latest_pull(BRANCH, "main")
    assert pull.merge_commit_sha == project.tip("main")


def test_a_page_that_turns_private_leaves_the_pull_request(project):
    project.push({"docs.json": '{"navigation": {}}', "docs/en/plans.md": "The merger is in May.\n"})
    project.configure(files=[{"source": "docs/en", "target": "docs/{lang}/{path}"}])
    project.run()
    assert project.read("docs/fr/plans.md")
    project.push({".mintignore": "/docs/en/plans.md\n", "docs/en/plans.md": "The merger is in June.\n"})
    assert project.run().asked == []
    files = git(project.clone, "ls-tree", "-r", "--name-only", project.tip()).split()
    assert GUIDE in files
    assert [path for path in files if "plans" in path] == ["docs/en/plans.md"]
