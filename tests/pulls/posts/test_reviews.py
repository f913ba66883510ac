import json
import re
from pathlib import Path

import pytest

from para_bot.forge.base import INLINE_MARK
from tests.fakes.github import Hook, Refusal, git
from tests.fakes.judge import seeing
from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, CODE, GUIDE, GUIDE_EN, INDEX, INDEX_EN, SECOND, THIRD, botches

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description


def with_a_bad_unit(project):
    project.edit(GUIDE_EN, SECOND, CODE)
    project.model.answer = botches
    return project


def botches_each_in_its_own_way(text):
    """So that no two units have the same finding."""
    return re.sub(r"made-up(?= \S+ (\d+))", r"made-up/\1", botches(text))


def test_a_finding_is_in_the_review_and_on_its_line_and_is_posted_once(anywhere):
    run = with_a_bad_unit(anywhere).run()
    assert run.outputs["verdict"] == anywhere.status()[0] == "failure"
    assert f"| {CODE} |" in anywhere.reviews()[0]
    [(path, line, body)] = anywhere.inline()
    assert (path, anywhere.read(GUIDE).splitlines()[line - 1]) == (GUIDE, CODE)
    assert "**Pending:**" in body

    assert anywhere.run(event="schedule").asked
    assert len(anywhere.reviews()) == 1
    anywhere.push({INDEX_EN: "A new home page.\n"})
    anywhere.run(event="schedule")
    assert "make" not in anywhere.reviews()[1]
    assert "**The whole pull request:** 1 unit pending" in anywhere.reviews()[1]
    assert len(anywhere.inline()) == 1


def test_a_finding_follows_its_line_when_a_commit_lands_meanwhile(project):
    def answer(text):
        project.model.answer = botches
        project.edit(GUIDE, "\n\n", "\n\nUne note du traducteur, ajoutée plus tard à cette page.\n\n", BRANCH)
        return botches(text)

    project.push({GUIDE_EN: "# The guide\n\nRead this first.\n"})
    project.run()
    project.push({GUIDE_EN: f"# The guide\n\nRead this first.\n\n{CODE}\n"})
    project.model.answer = answer
    project.run()
    [(_, line, _)] = project.inline()
    assert project.read(GUIDE).splitlines()[line - 1] == CODE


def test_a_finding_outside_the_diff_is_in_the_body_only(project):
    project.edit(GUIDE_EN, SECOND, CODE)
    project.run()
    project.merge()
    project.edit(GUIDE_EN, CODE, "Run `make` again and again.")
    project.push({INDEX_EN: f"{CODE.replace('now', 'later')}\n", INDEX: None})
    project.model.answer = botches
    project.run()
    assert [path for path, _, _ in project.inline(2)] == [INDEX]
    assert f"`{GUIDE}:5`" in project.reviews(2)[0]


def test_a_refused_inline_comment_does_not_lose_the_review(project, github):
    refusal = Refusal(422, "Unprocessable Entity", "Line could not be resolved")
    github.hooks.append(Hook("POST /pulls/1/reviews", refusal))
    with_a_bad_unit(project).run()
    assert f"`{GUIDE}:5`" in project.reviews()[0]
    assert project.inline() == []


def test_a_review_that_keeps_getting_502_goes_lighter_and_is_never_given_up(project, github):
    project.configure(validator={"enabled": False, "rounds": 0})
    project.push(
        {GUIDE_EN: "".join(f"Run `make` {n} times, {'and wait, ' * 30}or not.\n\n" for n in range(15))}
    )
    project.model.answer = botches_each_in_its_own_way
    github.hooks.append(Hook("POST /pulls/1/reviews", Refusal(502, "Bad Gateway"), times=25))
    project.run(code=3)
    assert project.status() == ("error", "The review could not be posted. The next run tries again")
    assert project.run().asked == []
    [review] = project.reviews()
    assert "more did not fit" in review
    assert (project.inline(), project.status()[0]) == ([], "failure")


def test_a_huge_report_is_cut_and_the_rest_is_in_the_summary(project):
    project.configure(validator={"enabled": False, "rounds": 0})
    words = "and then wait for a long while, " * 10
    project.push({GUIDE_EN: "".join(f"Run `make` {n} times {words}or not.\n\n" for n in range(90))})
    project.model.answer = botches_each_in_its_own_way
    run = project.run()
    [review] = project.reviews()
    assert "more did not fit" in review
    assert "did not fit" not in run.summary
    assert run.summary.count("| Rejected attempt |") == 90
    assert len(project.inline()) == 20


def test_the_same_finding_on_many_units_gets_one_inline_comment(project):
    project.configure(validator={"enabled": False, "rounds": 0})
    project.push({GUIDE_EN: "".join(f"Run `make` {n} times.\n\n" for n in range(4))})
    project.model.answer = botches
    project.run()
    [(_, line, body)] = project.inline()
    assert (line, f"3 more places:** `{GUIDE}:3`, `{GUIDE}:5`, `{GUIDE}:7`." in body) == (1, True)


def test_text_from_pages_and_models_issues_no_commands(project):
    project.configure(validator={"enabled": False, "rounds": 0})
    name = "docs/en/##[error]é a,b.md"
    project.push({name: "Ask @ana about `x` and ##[error]this.\n"})
    project.model.answer = lambda text: "::error::@ana" if "Ask" in text else pseudo(text)
    for run in (project.run("--dry-run"), project.run()):
        assert "##[" not in run.log
        assert not any(line.lstrip().startswith("::error") for line in run.log.splitlines())
    assert [path for path, _, _ in project.inline()] == [name.replace("/en/", "/fr/")]


def test_the_body_keeps_its_warning_about_a_blind_judge_on_idle_runs(project):
    project.configure(validator={"judge": {}})
    project.run()
    body, status = project.pull()["body"], project.status()
    assert "the judge failed its test" in body
    assert status[1].startswith("Meaning not checked (the judge failed its test)")
    assert json.loads(project.run().outputs["pull_requests"])["fr"]["score"] == 100
    assert (project.pull()["body"], project.status()) == (body, status)


def test_gitea_does_not_add_a_failed_reviews_comments_to_the_next(gitea_project):
    project = gitea_project
    project.run()
    left = {"path": GUIDE, "new_position": 1, "body": f"{INLINE_MARK}\nLeft by a review that failed."}
    project.call("POST", "/pulls/1/reviews", {"event": "PENDING", "body": "Half", "comments": [left]}, "para")
    with_a_bad_unit(project).run()
    assert [line for _, line, _ in project.inline()] == [5]


def test_the_logs_outlive_the_run(project):
    assert project.run().outputs["logs"] == ""
    project.model.answer = botches
    project.edit(GUIDE_EN, THIRD, CODE)

    folder = Path(project.run("--debug").outputs["logs"])

    [failure] = map(json.loads, (folder / "failures.jsonl").read_text().splitlines())
    assert (failure["page"], failure["status"]) == (GUIDE_EN, "pending")
    assert "made-up" in failure["attempts"][0]["text"]
    assert "made-up" in (folder / "trace.jsonl").read_text()
    assert not any(
        path.startswith(".para/logs")
        for path in git(project.clone, "ls-tree", "-r", "--name-only", project.tip()).split()
    )


def test_logs_that_cannot_be_kept_do_not_fail_the_run(project):
    (project.folder / "cache").write_text("a file")

    run = project.run("--debug")

    assert "logs cannot be kept" in run.log
    assert (run.outputs["logs"], run.outputs["verdict"]) == ("", "success")


def test_verdicts_on_earlier_text_are_kept(project):
    project.run()
    project.merge()
    project.model.screen = seeing()
    project.configure(validator={"rounds": 1})
    project.run(event="schedule")
    assert (project.diff(), "Its verdicts are kept" in project.reviews(2)[0]) == ([], True)
    asked = len(project.model.chats)
    project.run(event="schedule")
    assert (len(project.model.chats), len(project.reviews(2)), project.pull()["number"]) == (asked, 1, 2)
