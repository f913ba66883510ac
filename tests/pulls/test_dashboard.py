"""The dashboard's issue."""

import re

import pytest

from para_bot.forge.base import DASHBOARD_MARK
from tests.fakes.github import Hook, Refusal
from tests.pulls.project import CODE, FIRST, GUIDE_EN, INDEX_EN, MINE, NEW, botches


def issues(project, state="open"):
    listed = project.call("GET", f"/issues?state={state}").json()
    return [x for x in listed if not x.get("pull_request") and x["title"] == "Translation dashboard"]


def table(markdown):
    names, _, *rows = (
        x.strip("| ").split(" | ") for x in re.search(r"(?m)(^\|.*\n?)+", markdown)[0].splitlines()
    )
    return {re.search("`(.+)`", row[0])[1]: dict(zip(names[1:], row[1:], strict=True)) for row in rows}


def rows(project):
    [issue] = issues(project)
    return table(issue["body"])


def tokens(row):
    return int(row["Cost so far"].split()[0].replace(",", ""))


def test_one_issue_follows_the_work(anywhere):
    anywhere.configure(dashboard=True, pull_request={"max_pages": 1})
    anywhere.run()
    first = rows(anywhere)["fr"]
    assert first | {"Cost so far": ""} == {
        "Translated": "50% (1 of 2 pages)", "Reviewed": "0%", "In doubt": "0%", "Score": "not checked",
        "Pull request": "#1", "Cost so far": "", "Waiting": "1 page to translate",
    }  # fmt: skip
    assert "dashboard" not in anywhere.run().log
    anywhere.merge()
    anywhere.run()
    second = rows(anywhere)["fr"]
    assert (second["Translated"], second["Pull request"], second["Waiting"]) == (
        "100% (2 of 2 pages)",
        "#3",
        "-",
    )
    assert tokens(second) > tokens(first) > 0
    anywhere.correct(FIRST, MINE)
    anywhere.merge()
    anywhere.run()
    assert rows(anywhere)["fr"] == second | {"Reviewed": "16%", "Pull request": "-"}


def test_it_is_reopened_and_found_again_and_an_outsiders_copy_is_not_taken(anywhere):
    anywhere.configure(dashboard=True)
    copy = anywhere.call(
        "POST", "/issues", {"title": "Mine", "body": f"{DASHBOARD_MARK} [] -->"}, "eve"
    ).json()
    anywhere.run()
    [issue] = issues(anywhere)
    anywhere.call("PATCH", f"/issues/{issue['number']}", {"state": "closed"})
    anywhere.run()
    assert [(x["number"], x["body"]) for x in issues(anywhere)] == [(issue["number"], issue["body"])]
    assert issue["number"] != copy["number"]


def test_an_issue_that_lost_its_label_or_its_figures_is_mended(project, github):
    project.configure(dashboard=True)
    project.run()
    [issue] = github.issues
    issue.update(labels=[], body=f"{DASHBOARD_MARK} oops")
    project.run()
    assert (issue["labels"], rows(project)["fr"]["Pull request"]) == ([{"name": "para-bot"}], "#1")


def test_an_idle_run_writes_nothing_and_does_not_read_the_other_issues(project, github):
    def requests():
        github.requests.clear()
        project.run()
        return sorted(x for x in github.requests if "git-" not in x)

    project.configure(dashboard=True)
    project.run()
    before = requests()
    github.page_size = 3
    for number in range(7):
        project.call("POST", "/issues", {"title": f"Bug {number}"}, "eve")
    github.issues[0]["body"] = github.issues[0]["body"].replace("\n", "\r\n")
    assert requests() == before
    assert all(request.startswith("GET") for request in before)


def test_an_approval_counts_as_reviewed_before_the_merge_and_after(project):
    project.configure(dashboard=True)
    project.run()
    project.approve()
    project.run()
    assert rows(project)["fr"]["Reviewed"] == "100%"
    project.merge()
    project.run()
    assert rows(project)["fr"]["Reviewed"] == "100%"


def test_a_run_of_one_language_or_one_page_keeps_the_rest(project):
    project.configure(dashboard=True, languages=["fr", "de"])
    project.run("--lang", "fr")
    french = rows(project)["fr"]
    assert rows(project)["de"]["Waiting"] == "not looked at yet"
    project.run("--lang", "de", "--path", INDEX_EN)
    assert (rows(project)["fr"], rows(project)["de"]["Translated"]) == (french, "50% (1 of 2 pages)")
    project.configure(dashboard=True, languages=["de"])
    project.run()
    assert list(rows(project)) == ["de"]


def test_it_says_what_holds_a_language_up(project, github):
    project.configure(dashboard=True)
    project.model.answer = botches
    project.edit(GUIDE_EN, FIRST, CODE)
    project.run()
    before = rows(project)["fr"]
    assert before["Waiting"] == "1 unit pending"
    project.close()
    project.run()
    closed = {"Pull request": "-", "Waiting": "its pull request was closed, 1 unit pending"}
    assert rows(project)["fr"] == before | closed
    project.edit(GUIDE_EN, CODE, NEW)
    github.actions_may_open_pulls = False
    project.run(code=3)
    assert "the last run failed" in rows(project)["fr"]["Waiting"]
    assert tokens(rows(project)["fr"]) > tokens(before)


@pytest.mark.parametrize("request_", ["POST /issues", r"PATCH /issues/\d+"])
def test_a_lost_answer_makes_no_second_issue(project, github, request_):
    project.configure(dashboard=True)
    github.hooks.append(Hook(request_, Refusal(502, "Bad Gateway"), after=True))
    project.run()
    assert rows(project)["fr"]["Pull request"] == "#1"


def test_a_refusal_is_a_warning_with_its_remedy(project, github):
    project.configure(dashboard=True)
    github.has_issues = False
    assert re.search("::warning::.*Issues has been disabled.*dashboard: false", project.run().log)
    github.tokens[github.token].writes -= {"issues"}
    assert re.search("::warning::.*`issues: write`", project.run().log)
    assert project.status()[0] == "success"


def test_a_dry_run_opens_none(project):
    project.configure(dashboard=True)
    project.run("--dry-run")
    assert not issues(project)


def test_status_starts_with_the_same_table(docs):
    docs.write(GUIDE_EN, f"{FIRST}\n\n{NEW}\n")
    docs.write("docs/fr/guide.md", f"{MINE}\n\nAppuyez sur le bouton vert.\n")
    docs.write(INDEX_EN, "Welcome to the manual.\n")
    out = docs.run("status", "--markdown").out
    assert out.startswith("| Language |")
    assert table(out)["fr"] == {
        "Translated": "50% (1 of 2 pages)", "Reviewed": "100%", "In doubt": "0%", "Score": "-",
        "Waiting": "1 page to translate",
    }  # fmt: skip


def test_a_page_that_waits_for_a_redo_is_translated_and_outdated(project):
    project.run()
    project.merge()
    project.configure(dashboard=True, pull_request={"max_pages": 1}, style={"tone": "informal"})
    project.run("--redo", "outdated")
    row = rows(project)["fr"]
    assert (row["Translated"], row["Waiting"]) == ("100% (2 of 2 pages)", "4 units outdated")
