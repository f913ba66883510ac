"""`pull_request.sign`, on the fake GitHub. Gitea can only show the refusal."""

import pytest

from tests.fakes.github import Hook, Refusal, Token, git
from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, MINE, NEW, SECOND

SIGN = {"pull_request": {"sign": True}}


def commits(project):
    return git(project.clone, "rev-list", project.tip(), "^origin/main").split()


def test_every_commit_is_verified_and_still_the_bots(project, github):
    project.configure(**SIGN)
    project.run()
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    assert set(commits(project)) == github.verified
    assert len(git(project.clone, "rev-list", "--merges", project.tip()).split()) == 1
    assert (len(project.reviews()), project.status()[0]) == (2, "success")
    assert not git(github.bare, "for-each-ref", "refs/para-signing")
    tip = project.tip()
    assert (project.run().asked, project.tip(), len(github.verified)) == ([], tip, 3)
    project.push(
        {GUIDE: "# Le guide\n"}
    )  # a conflict, after which only a branch of the bot's own starts over
    project.run()
    assert not project.has_commit(tip)


def test_a_signed_commit_that_is_amended_is_a_persons(project):
    project.configure(**SIGN)
    project.run()
    git(project.clone, "checkout", "-q", project.tip())
    (project.clone / GUIDE).write_text(project.read(GUIDE).replace(pseudo(FIRST), MINE))
    git(project.clone, "commit", "-qa", "--amend", "--no-edit", GIT_COMMITTER_EMAIL="noreply@github.com")
    git(project.clone, "push", "-qf", project.remote, f"HEAD:{BRANCH}")
    amended = project.tip()
    project.push({GUIDE: "# Le guide\n"})
    project.run()
    assert project.has_commit(amended)


def test_many_pages_cost_one_request_which_waits_out_a_rate_limit(project, github, pauses):
    project.push(
        {f"docs/en/{number}.md": f"{FIRST}\n" for number in range(30)} | {".para.yml": project.config(**SIGN)}
    )
    github.hooks.append(Hook("POST /git/commits", Refusal(403, "Slow down", headers={"Retry-After": "7"})))
    project.run()
    assert (len(project.diff()), pauses, set(commits(project))) == (32, [7], github.verified)
    assert [x for x in github.requests if x.startswith("POST /git/")] == ["POST /git/commits"] * 2


def test_a_push_while_signing_is_not_overwritten(project, github):
    pushed = []

    def push():
        pushed.append(git(github.bare, "commit-tree", f"{BRANCH}^{{tree}}", "-p", BRANCH, "-m", "Mine"))
        git(github.bare, "update-ref", f"refs/heads/{BRANCH}", pushed[0])

    project.configure(**SIGN)
    project.run()
    project.edit(GUIDE_EN, SECOND, NEW)
    github.hooks.append(Hook("POST /git/commits", push))
    project.run()
    assert set(commits(project)) - github.verified == set(pushed)
    assert pseudo(NEW) in project.read(GUIDE)


@pytest.mark.parametrize("token", ["ghp_0123456789", "an-older-kind"])
def test_a_personal_token_pushes_nothing_unsigned(project, github, token):
    project.configure(**SIGN)
    github.tokens[token] = Token("ana")
    project.env["GITHUB_TOKEN"] = token
    run = project.run(code=2)
    assert "not for a personal one" in run.log
    assert (project.tip(), bool(run.asked)) == ("", token == "an-older-kind")


def test_gitea_says_so_before_any_model_work(gitea_project):
    gitea_project.configure(**SIGN)
    run = gitea_project.run(code=2)
    assert ("works only on GitHub" in run.log, run.asked) == (True, [])


def test_a_rewritten_branch_keeps_a_persons_commit_as_theirs(project, github):
    project.configure(**SIGN)
    clean = project.tip("main")
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    project.correct(FIRST, MINE)
    git(project.clone, "push", "-qf", project.remote, f"{clean}:main")
    project.run()
    [theirs] = set(commits(project)) - github.verified
    assert git(project.clone, "log", "-1", "--format=%an", theirs) == "ana"
    assert MINE in project.read(GUIDE)
