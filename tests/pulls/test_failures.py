"""Each failure is recovered from without duplicates, or named with what to change."""

import time

import pytest

from para_bot.cli import main
from para_bot.setup.access import check_access
from tests.fakes.github import BOT, Hook, Refusal, Token, git
from tests.fakes.github_http import PERMISSIONS
from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, INDEX_EN, MINE, NEW, SECOND

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description


def without(github, permission):
    github.tokens[github.token] = Token(BOT, PERMISSIONS - {permission})


@pytest.mark.parametrize("status", [502, 0], ids=["5xx", "no answer"])
@pytest.mark.parametrize("after", [False, True], ids=["lost", "landed"])
def test_every_write_may_fail_once_and_is_made_once(project, github, status, after):
    project.configure(pull_request={"labels": ["i18n"]})
    fault = Refusal(status, "Bad Gateway")
    writes = (
        "git-receive-pack",
        "pulls",
        "issues/1/labels",
        "pulls/1/reviews",
        "statuses/.*",
        "issues/1/comments",
    )
    github.hooks += [Hook(f"POST /{path}", fault, after) for path in writes[:-1]]
    project.run()
    project.comment("/retranslate --failed")
    github.hooks.append(Hook(f"POST /{writes[-1]}", fault, after))
    project.run()
    assert not any(hook.times for hook in github.hooks)
    assert [
        len(x) for x in (github.pulls, project.reviews(), project.replies(), project.pull()["labels"])
    ] == [1] * 4
    assert len(github.statuses[project.tip()]) == 1


@pytest.mark.parametrize(
    ("refusal", "waits"),
    [
        (Refusal(403, "You have exceeded a secondary rate limit", headers={"Retry-After": "7"}), [7, 14]),
        (Refusal(429, "Too Many Requests"), [60, 120]),
        (Refusal(422, "Unprocessable Entity", "was submitted too quickly"), [60, 120]),
        (Refusal(503, "Unavailable"), [2, 4]),
    ],
)
def test_passing_refusals_are_waited_out(project, github, pauses, refusal, waits):
    github.hooks.append(Hook("POST /pulls/1/reviews", refusal, times=2))
    project.run()
    assert (pauses, len(project.reviews())) == (waits, 1)


def test_a_spent_rate_limit_is_waited_for_only_if_it_ends_soon(project, github, pauses, monkeypatch):
    def limit(seconds):
        headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(now + seconds)}
        return Hook("GET /pulls", Refusal(403, "API rate limit exceeded", headers=headers))

    now = int(time.time())
    monkeypatch.setattr("para_bot.forge.api.time", lambda: now)
    github.hooks.append(limit(3000))
    assert "Run again in 51 minutes" in project.run(code=3).log
    github.hooks.append(limit(90))
    project.run()
    assert pauses == [91]


def test_work_outlasts_an_expired_token(project, github, tmp_path):
    project.run()
    project.correct(FIRST, MINE)
    project.edit(GUIDE_EN, f"{FIRST}\n\n{SECOND}", NEW)
    project.model.answer = lambda text: (github.tokens.pop(github.token, None), pseudo(text))[1]
    failed = project.run(code=3)
    assert "has expired" in failed.log
    assert MINE in failed.summary
    assert failed.outputs["unpublished"].startswith(str(tmp_path / "cache"))

    github.tokens[github.token] = Token(BOT)
    project.push({"main.py": "print()\n"})
    again = project.run()
    assert (again.asked, again.outputs["unpublished"]) == ([], "")
    assert pseudo(NEW) in project.read(GUIDE)
    assert MINE in project.reviews()[1]
    assert [path.name for path in (tmp_path / "cache").glob("*/*")] == ["logs"]


def test_damaged_saved_work_is_dropped(project, github, tmp_path):
    github.hooks.append(Hook("POST /git-receive-pack", Refusal(502, "Bad Gateway"), times=4))
    project.run(code=3)
    [saved] = (tmp_path / "cache").glob("*/*")
    saved.write_bytes(saved.read_bytes()[:-40])
    assert project.run().asked
    assert pseudo(FIRST) in project.read(GUIDE)


def test_the_setting_that_lets_actions_open_pull_requests(project, github, tmp_path):
    github.actions_may_open_pulls = False
    assert "Allow GitHub Actions to create and approve pull requests" in project.run(code=3).log
    github.actions_may_open_pulls = True
    project.env["PARA_CACHE"] = str(tmp_path / "elsewhere")
    assert project.run().asked == []
    [review] = project.reviews()
    assert "translated 6 units" in review


def test_a_push_that_is_refused_for_a_moment_is_repeated(project, github, pauses):
    hook = github.bare / "hooks/pre-receive"
    refusal = "Unable to determine if workflow can be created or updated due to timeout"
    hook.write_text(f"#!/bin/sh\n[ -e refused ] && exit 0\ntouch refused\necho '{refusal}'\nexit 1\n")
    project.run()
    assert (pauses, project.status()[0]) == ([2], "success")


@pytest.mark.parametrize("landed", [False, True])
def test_another_runner_posts_a_review_that_was_not_posted_and_no_other(project, github, tmp_path, landed):
    project.run()
    project.correct(FIRST, MINE)
    project.edit(GUIDE_EN, f"{FIRST}\n\n", "")
    github.hooks.append(Hook("POST /pulls/1/reviews", Refusal(401, "Bad credentials"), after=landed))
    project.run(code=3)
    project.env["PARA_CACHE"] = str(tmp_path / "elsewhere")
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    assert [MINE in review for review in project.reviews()] == [False, True, False][: 2 + landed]
    assert git(github.bare, "for-each-ref", "refs/para") == ""


def test_saved_work_that_another_runner_has_done_since_is_dropped(project, github, tmp_path):
    github.hooks.append(Hook("POST /git-receive-pack", Refusal(502, "Bad Gateway"), times=4))
    project.run(code=3)
    first_runner, project.env["PARA_CACHE"] = project.env["PARA_CACHE"], str(tmp_path / "elsewhere")
    project.model.answer = lambda text: pseudo(text).replace("ĕ", "ê")
    project.run()
    tip, project.env["PARA_CACHE"] = project.tip(), first_runner
    assert (project.run().asked, project.tip(), len(project.reviews())) == ([], tip, 1)


@pytest.mark.parametrize("permission", ["contents", "pull-requests", "statuses"])
def test_a_missing_permission_is_named(project, github, permission):
    without(github, permission)
    failed = project.run(code=3)
    assert f"Add `{permission}: write`" in failed.log
    without(github, "")
    again = project.run()
    assert (bool(failed.asked), bool(again.asked)) == (permission != "contents", permission == "contents")
    assert (len(project.reviews()), project.status()[0]) == (1, "success")


def test_refused_labels_reviewers_and_drafts_only_warn(project, github):
    without(github, "issues")
    github.has_drafts = False
    project.configure(
        languages={"fr": {"reviewers": ["@ana", "acme/french"]}},
        pull_request={"labels": ["new"], "reviewers": ["eve"], "draft": True},
    )
    log = project.run().log
    assert all(
        words in log
        for words in ("Add `issues: write`", "only be requested from collab", "no drafts", "cannot see teams")
    )
    assert [x["login"] for x in project.pull()["requested_reviewers"]] == ["ana"]


def test_a_persons_token_can_ask_a_team_to_review(project):
    project.env["GITHUB_TOKEN"] = project.tokens["ana"]
    project.configure(pull_request={"reviewers": ["acme/french"]})
    project.run()
    assert project.pull()["requested_teams"] == [{"slug": "french"}]


def test_a_workflow_changed_on_the_base_during_the_run_does_not_block_the_push(project):
    workflow = ".github/workflows/ci.yml"
    project.push({workflow: "name: one\n"})
    project.model.answer = lambda text: project.push({workflow: "name: two\n"}) and pseudo(text)
    asked = project.run().asked
    assert len(asked) == len(set(asked))
    assert project.read(workflow) == "name: two\n"


def test_a_workflow_that_the_token_may_not_push_is_explained(project):
    workflow = ".github/workflows/ci.yml"
    project.push({workflow: "a: 1\n\n\n\nb: 1\n"})
    project.run()
    project.edit(workflow, "a: 1", "a: 2", BRANCH)
    project.edit(workflow, "b: 1", "b: 2")
    assert 'Press "Update branch"' in project.run(code=3).log


@pytest.mark.parametrize(
    ("env", "code", "words"),
    [
        ({"GITHUB_TOKEN": " \n"}, 2, "Set GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": "wrong-token"}, 3, "wrong or has expired"),
        ({"GITHUB_REPOSITORY": ""}, 2, "run `para-bot translate`"),
        ({"GITHUB_REPOSITORY": "acme/other"}, 3, "Check GITHUB_REPOSITORY"),
        ({"GITHUB_API_URL": ""}, 2, "/api/v1 for Gitea"),
        ({"GITHUB_API_URL": "gitea/api/v1"}, 2, "starts with https://"),
    ],
)
def test_bad_settings(project, env, code, words):
    project.env |= env
    assert words in project.run(code=code).log
    [(passed, message)] = check_access(project.env)
    assert not passed
    assert words in message


def test_a_missing_or_broken_config_is_named(project):
    project.push({".para.yml": "languages: [fr]\nfiels: []\n"})
    assert "Did you mean `files`" in project.run(code=2).log
    project.push({".para.yml": None})
    assert "no .para.yml on the branch `main`" in project.run(code=2).log


def test_checking_access_changes_nothing(anywhere):
    assert {passed for passed, _ in check_access(anywhere.env)} == {True}
    assert anywhere.tip("para/check") == ""


def test_checking_access_names_a_read_only_token(project, github):
    without(github, "contents")
    assert [(ok, "contents: write" in text) for ok, text in check_access(project.env)] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize("branch", ["main", BRANCH])
def test_a_link_in_the_repository_leads_nowhere(project, tmp_path, branch):
    project.run()
    outside = tmp_path / "outside.md"
    outside.write_text("Private words of the runner.\n")
    project.push({}, branch)
    for name in ("docs/en/link.md", GUIDE):
        (project.clone / name).parent.mkdir(exist_ok=True)
        (project.clone / name).unlink(missing_ok=True)
        (project.clone / name).symlink_to(outside)
    project.commit({INDEX_EN: f"{NEW}\n"}, branch)
    run = project.run()
    assert "Private" not in f"{run}{project.model.chats}"
    assert outside.read_text() == "Private words of the runner.\n"


@pytest.mark.parametrize("private", [True, False])
def test_doctor_warns_of_a_self_hosted_runner_in_a_public_repository(
    project, github, monkeypatch, capsys, private
):
    project.push({".github/workflows/translate.yml": "jobs:\n  translate:\n    runs-on: self-hosted\n"})
    github.is_private = private
    monkeypatch.chdir(project.clone)
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    assert (main(["doctor"]), "require approval" in capsys.readouterr().out) == (0, not private)
