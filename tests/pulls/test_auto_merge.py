"""`pull_request.auto_merge`. A test that takes `anywhere` runs on the fake GitHub and on a real Gitea."""

import shutil

import pytest

from para_bot.pulls.auto_merge import LOOKS, shortfalls
from para_bot.results import LanguageResult, PageResult, Totals
from tests.fakes.github import BOT, Hook, Refusal, Token, git
from tests.fakes.judge import DOUBTFUL, seeing
from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, INDEX_EN, MINE, NEW, SECOND, WELCOME
from tests.real.gitea import wait_for
from tests.report.values import BLIND, SHARP


@pytest.fixture(autouse=True)
def meanwhile(monkeypatch, request):
    """What happens in each of the pauses between two looks at the checks. They wait only for Gitea."""
    events = []

    def pause(_seconds):
        if events:
            events.pop(0)()
        if "anywhere" in request.fixturenames and (project := request.getfixturevalue("anywhere")).is_gitea:
            settle(project)

    monkeypatch.setattr("para_bot.pulls.auto_merge.sleep", pause)
    return events


def configure(project, languages=("fr",), **keys):
    project.model.screen = seeing()
    project.configure(
        languages=list(languages),
        validator={"rounds": 1, "judge": {}},
        pull_request={"auto_merge": True} | keys,
    )


def opened(project):
    """Leave a pull request open that nothing is wrong with, and turn auto-merge on."""
    configure(project, auto_merge=False)
    assert project.run().outputs["merged"] == "[]"
    configure(project)
    settle(project)


def settle(project):
    """Wait until the forge has found the one open pull request mergeable."""
    number = project.pull()["number"]
    wait_for(lambda: project.call("GET", f"/pulls/{number}").json()["mergeable"], "verdict")


def run_afresh(project):
    shutil.rmtree(project.env["PARA_CACHE"], ignore_errors=True)
    return project.run()


def why_not(project):
    """Run on a fresh runner, and return why the pull request stays open."""
    run = run_afresh(project)
    if project.is_gitea and "not found it mergeable" in run.log:  # it began to check again, late after a push
        settle(project)
        run = run_afresh(project)
    assert (run.outputs["merged"], len(project.pulls())) == ("[]", 1)
    assert "is not merged" in run.summary
    return run.log.partition("is not merged: ")[2]


def report(project, state, context="build"):
    project.call("POST", f"/statuses/{project.tip()}", {"state": state, "context": context})


def test_each_language_is_merged_and_the_next_run_is_idle(anywhere, monkeypatch):
    if anywhere.is_gitea:  # which needs a moment to find a pull request mergeable
        monkeypatch.undo()
        monkeypatch.setattr("para_bot.pulls.auto_merge.PAUSE", 1)
    configure(anywhere, ["fr", "de"])
    run = anywhere.run()
    assert (run.outputs["merged"], run.outputs["pull_requests"]) == ("[1, 2]", "{}")
    assert all(pseudo(FIRST) in anywhere.read(f"docs/{x}/guide.md", "main") for x in ("fr", "de"))
    assert (anywhere.run().asked, anywhere.pulls()) == ([], [])


@pytest.mark.parametrize(
    ("totals", "fields", "reason"),
    [
        ({}, {}, None),
        ({"human": 1}, {"calibration": None}, None),
        ({}, {"judge": ""}, "the judge is off"),
        ({}, {"calibration": BLIND}, "the judge failed its test"),
        ({}, {"stopped": "time"}, "the run did not finish"),
        ({}, {"error": "down"}, "the run did not finish"),
        ({"not_judged": 1}, {}, "1 unit not judged"),
        ({"other_doubts": 1}, {}, "1 unit in doubt"),
        ({"below_threshold": 1}, {}, "1 unit under 85"),
        ({"pending": 1}, {}, "1 unit pending"),
        ({"todo": 1}, {}, "1 unit still to do"),
        ({"stale": 1}, {}, "1 unit stale"),
        ({"unsure": 1}, {}, "1 unit unsure"),
        (None, {}, "1 page skipped"),
    ],
)
def test_each_shortfall_is_named(totals, fields, reason):
    page = PageResult("a", "b", "skipped" if totals is None else "updated", Totals(machine=2, **totals or {}))
    whole = LanguageResult("fr", (page,), **{"judge": "m", "calibration": SHARP} | fields)
    assert list(shortfalls(whole)) == ([reason] if reason else [])


def test_an_earlier_updates_doubt_still_counts(project):
    configure(project)
    project.model.screen = seeing({pseudo("window"): DOUBTFUL})
    assert "1 unit" in why_not(project)
    project.edit(INDEX_EN, WELCOME, NEW)
    assert "1 unit" in why_not(project)


def test_a_judge_that_fails_its_test_merges_nothing(project):
    project.configure(validator={"rounds": 1, "judge": {}}, pull_request={"auto_merge": True})
    assert "the judge failed its test" in why_not(project)
    assert "the judge failed its test" in why_not(project)


def test_lost_text_is_remembered_until_a_person_merges(anywhere):
    opened(anywhere)
    anywhere.merge()
    anywhere.correct(FIRST, MINE, "main")
    anywhere.edit(GUIDE_EN, f"{FIRST}\n\n", "")
    assert "a person's text" in why_not(anywhere)
    anywhere.edit(INDEX_EN, WELCOME, NEW)
    assert "a person's text" in why_not(anywhere)
    tip = anywhere.tip()
    anywhere.correct(SECOND, "Ouvrez ensuite une fenêtre.", "main")  # a conflict: the branch starts over
    assert "a person's text" in why_not(anywhere)
    assert not anywhere.has_commit(tip)
    anywhere.merge()
    anywhere.edit(INDEX_EN, NEW, WELCOME)
    anywhere.run()
    assert "Para-Lost-Text: none" in git(anywhere.clone, "log", "-1", anywhere.tip())


def test_a_persons_commit_is_not_merged_unread(project, meanwhile):
    configure(project)
    meanwhile.append(lambda: project.push({"deploy.sh": "exit\n"}, BRANCH))
    assert "a person has committed" in why_not(project)


def test_a_head_that_moves_at_the_last_moment_is_not_merged(project, github):
    def push():
        tip = git(github.bare, "commit-tree", f"{BRANCH}^{{tree}}", "-p", BRANCH, "-m", "Mine")
        git(github.bare, "update-ref", f"refs/heads/{BRANCH}", tip)
        github.after_push()

    configure(project)
    github.hooks.append(Hook("PUT /pulls/1/merge", push))
    assert "a person has committed" in why_not(project)


def test_a_base_that_moves_is_taken_in_first(project, meanwhile):
    configure(project)
    meanwhile.append(lambda: project.edit(GUIDE_EN, SECOND, NEW))
    assert project.run().outputs["merged"] == "[1]"
    assert pseudo(NEW) in project.read(GUIDE, "main")


def test_drafts_reviews_and_statuses(anywhere, meanwhile):
    def review(event):
        anywhere.call("POST", "/pulls/1/reviews", {"event": event, "body": "Hm."})

    opened(anywhere)
    review("REQUEST_CHANGES")
    review("COMMENT")
    report(anywhere, "failure")
    reasons = why_not(anywhere)
    assert "`ana` requested changes; the check `build` ended with `failure`" in reasons
    review("APPROVED" if anywhere.is_gitea else "APPROVE")
    report(anywhere, "success")
    meanwhile.append(lambda: report(anywhere, "failure", "late"))
    assert why_not(anywhere).startswith("the check `late` ended")
    report(anywhere, "pending", "late")
    meanwhile += [lambda: None, lambda: report(anywhere, "success", "late")]
    assert anywhere.run().outputs["merged"] == "[1, 2]"  # the second records the approval


def test_a_draft_stays(anywhere):
    configure(anywhere, draft=True)
    assert "it is a draft" in why_not(anywhere)


def test_a_required_check_binds_an_administrator_too(anywhere, request, monkeypatch):
    monkeypatch.setattr("para_bot.pulls.auto_merge.LOOKS", 2)
    opened(anywhere)
    if anywhere.is_gitea:
        rule = {"rule_name": "main", "enable_status_check": True, "status_check_contexts": ["build"]}
        anywhere.call("POST", "/branch_protections", rule)
        anywhere.call("PATCH", "", {"has_pull_requests": True, "allow_squash_merge": False})
    else:
        github = request.getfixturevalue("github")
        github.required_statuses, github.admins, github.merge_methods = {"build"}, {BOT}, {"merge"}
    assert "check" in why_not(anywhere)
    report(anywhere, "success")
    assert anywhere.run().outputs["merged"] == "[1]"


def test_workflows_and_check_runs(project, github, meanwhile):
    def run_of(number, name, conclusion):
        path = f".github/workflows/{name}.yml"
        return {"id": number, "check_suite_id": number, "name": name, "path": path, "conclusion": conclusion}

    opened(project)
    project.env["GITHUB_WORKFLOW_REF"] = "acme/docs/.github/workflows/translate.yml@refs/heads/main"
    runs, checks = github.workflow_runs[project.tip()], github.check_runs[project.tip()]
    runs += [run_of(1, "translate", None), run_of(2, "site", "action_required")]
    checks.append({"name": "Translate", "conclusion": None, "check_suite": {"id": 1}})
    assert why_not(project).startswith("the check `site` waits for a person's approval.")
    runs.append(run_of(3, "site", "success"))
    checks.append({"name": "preview", "conclusion": None, "check_suite": {"id": 9}})
    meanwhile += [lambda: None] * (LOOKS + 1)
    assert why_not(project).startswith("the check `preview` has not finished.")
    assert len(meanwhile) == 1
    checks[-1]["conclusion"] = "neutral"
    github.hooks.append(Hook("PUT /pulls/1/merge", Refusal(502, "Bad Gateway"), after=True))
    assert project.run().outputs["merged"] == "[1]"
    assert github.requests.count("PUT /pulls/1/merge") == 1


@pytest.mark.parametrize(
    "said",
    [
        "Please try again later",
        "Base branch was modified. Review and try the merge again.",
        "Merge already in progress",
    ],
)
def test_a_merge_that_comes_too_early_is_tried_again_with_the_same_method(project, github, said):
    opened(project)
    github.hooks.append(Hook("PUT /pulls/1/merge", Refusal(405, said)))
    assert project.run().outputs["merged"] == "[1]"
    assert github.requests.count("PUT /pulls/1/merge") == 2
    assert len(git(github.bare, "log", "-1", "--format=%p", "main").split()) == 1


def test_a_forge_that_is_never_ready_leaves_the_pull_request_open(project, github):
    opened(project)
    github.hooks.append(Hook("PUT /pulls/1/merge", Refusal(405, "Please try again later"), times=LOOKS))
    assert why_not(project).startswith("the forge refused (Please try again later).")


def test_checks_that_cannot_be_seen_are_not_taken_to_pass(project, github):
    configure(project)
    github.tokens[github.token] = Token(BOT, frozenset({"contents", "pull-requests", "statuses"}))
    assert "Add `checks: read`" in project.run(code=3).log
    assert len(project.pulls()) == 1


def test_merging_one_instalment_starts_the_next_in_the_same_run(project):
    configure(project, max_pages=1)
    assert project.run().outputs["merged"] == "[1, 2]"
    assert (pseudo(FIRST) in project.read(GUIDE, "main"), project.pulls()) == (True, [])


def test_a_dry_run_merges_nothing_and_a_closed_pull_request_stays_closed(project, meanwhile):
    opened(project)
    assert project.run("--dry-run").outputs["merged"] == "[]"
    meanwhile.append(project.close)
    assert (project.run(event="workflow_dispatch").outputs["merged"], project.pulls()) == ("[]", [])


@pytest.mark.parametrize("how", ["review", "comment", "inline comment"])
def test_a_writers_words_hold_the_merge_until_they_approve(anywhere, how):
    opened(anywhere)
    if how == "review":
        anywhere.call("POST", "/pulls/1/reviews", {"event": "COMMENT", "body": "Not yet."})
    else:
        anywhere.comment("Not yet.") if how == "comment" else anywhere.comment_on_line("Not yet.", 3)
    assert "`ana` commented" in why_not(anywhere)
    anywhere.call(
        "POST", "/pulls/1/reviews", {"event": "APPROVED" if anywhere.is_gitea else "APPROVE", "body": "Ok"}
    )
    anywhere.comment("I object.", "eve")
    assert anywhere.run().outputs["merged"] == "[1, 2]"  # the second records the approval


@pytest.mark.parametrize("deletes_branch", [False, True])
def test_after_a_closed_pull_request_a_person_merges_the_next(project, deletes_branch):
    opened(project)
    project.close()
    if deletes_branch:
        project.delete_branch()
    project.edit(INDEX_EN, WELCOME, NEW)
    assert "#1 was refused" in why_not(project)
    project.merge()
    project.edit(INDEX_EN, NEW, WELCOME)
    assert project.run().outputs["merged"] == "[3]"


def test_a_missing_review_is_not_waited_for(project, github, meanwhile):
    opened(project)
    github.required_statuses = {"review"}
    meanwhile += [lambda: None] * LOOKS
    assert "protection" in why_not(project)
    assert len(meanwhile) == LOOKS - 3
