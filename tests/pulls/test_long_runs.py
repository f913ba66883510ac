"""What is done gets published: as a long run goes, and when it is stopped."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest

from para_bot.translate.budget import Budget
from tests.fakes.github import BOT, Token
from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, INDEX, MINE, WELCOME

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

LAST_EN, LAST, BYE = "docs/en/last.md", "docs/fr/last.md", "That is all for today."


def on(project, sentence, action):
    """Do `action` while the model is asked for `sentence`."""

    def answer(text):
        if sentence in text:
            action()
        return pseudo(text)

    project.model.answer = answer


def once_published(project, sentence, action):
    """Do `action` while the model is asked for `sentence`, and an earlier page has got its status."""

    def wait_and_act():
        for _ in range(600):
            if project.tip(BRANCH) and project.call("GET", f"/commits/{project.tip(BRANCH)}/statuses").json():
                return action()
            time.sleep(0.1)
        return None

    on(project, sentence, wait_and_act)


def test_a_long_run_publishes_as_it_goes(project):
    project.configure(pull_request={"publish_every": 1e-9})
    seen = []
    once_published(
        project, WELCOME, lambda: seen.extend([project.diff(), project.status()[0], project.pull()["body"]])
    )
    project.run()
    assert seen[:2] == [[GUIDE], "pending"]
    assert re.search("unfinished|still to do", seen[2])
    assert (project.diff(), project.status()[0]) == ([GUIDE, INDEX], "success")
    first, second = project.reviews()
    assert "translated 4 units" in first
    assert "translated 2 units" in second
    assert GUIDE not in second


def test_a_reviewer_can_work_during_a_long_run(project):
    project.push({LAST_EN: f"{BYE}\n", ".para.yml": project.config(pull_request={"publish_every": 1e-9})})
    once_published(project, WELCOME, lambda: project.correct(FIRST, MINE))
    asked = project.run().asked
    assert len(asked) == len(set(asked))
    assert project.diff() == [GUIDE, INDEX, LAST]
    assert MINE in project.read(GUIDE)
    assert sum(INDEX in review for review in project.reviews()) == 1


def test_a_limit_publishes_what_is_done_and_the_next_run_goes_on(project):
    project.configure(languages=["fr", "de"], limits={"tokens": 1})
    run = project.run()
    assert (run.outputs["verdict"], project.status()[0]) == ("pending", "pending")
    assert "the limit of 1 tokens was reached" in project.reviews()[0]
    assert (project.diff(), project.tip("para/de")) == ([GUIDE], "")
    project.configure()
    assert not any(FIRST in text for text in project.run().asked)
    assert (project.diff(), project.status()[0]) == ([GUIDE, INDEX], "success")


def test_a_failed_model_server_publishes_what_is_done(project):
    name = project.model.model
    on(project, FIRST, lambda: setattr(project.model, "model", "other:latest"))
    project.run(code=3)
    assert (project.diff(), project.status()[0]) == ([GUIDE], "error")
    project.model.model = name
    assert not any(FIRST in text for text in project.run().asked)
    assert project.status()[0] == "success"


def test_a_fix_on_the_base_is_not_lost_when_the_model_server_is_down(project):
    project.run()
    project.merge()
    project.edit(GUIDE_EN, "new window", "new tab")
    project.run()
    project.correct(FIRST, MINE, "main")
    project.push({GUIDE_EN: project.read(GUIDE_EN, "main") + f"\n{BYE}\n", "docs/en/a.md": "A first page.\n"})
    project.model.model = "other:latest"
    project.run(code=3)
    project.merge()
    assert MINE in project.read(GUIDE, "main")
    assert pseudo("new tab") in project.read(GUIDE, "main")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_publishes_what_is_done(project, stop):
    ended = threading.Event()
    on(project, WELCOME, lambda: (process.send_signal(stop), ended.wait(120)))
    env = {"PATH": os.environ["PATH"]} | project.env
    with subprocess.Popen([sys.executable, "-m", "para_bot", "run"], env=env, cwd=project.folder) as process:
        assert process.wait() == 0
    ended.set()
    assert (project.diff(), project.status(BRANCH)[0]) == ([GUIDE], "pending")
    assert "stopped early" in project.reviews()[0]


@pytest.fixture
def slow(project, monkeypatch):
    """Each page takes the model 100 minutes.

    They pass once its reply is in, since a time limit breaks off a request that is under way.
    """
    passed, spend = [], Budget.spend
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + 6000 * len(passed))
    monkeypatch.setattr("para_bot.translate.budget.time", clock)
    monkeypatch.setattr(Budget, "spend", lambda budget, n: passed.append(n) or spend(budget, n))
    project.push(
        dict.fromkeys((GUIDE_EN, "docs/en/index.md"))
        | {f"docs/en/{x}.md": f"About the {x}.\n" for x in NAMES}
    )
    return project


NAMES = ("apple", "berry", "cherry", "date")


def test_a_long_first_run_gives_each_language_a_turn_and_finishes_by_itself(slow, github):
    slow.configure(languages=["fr", "de", "es"])
    run = slow.run()
    assert (run.outputs["verdict"], len(slow.pulls()), len(github.dispatches)) == ("pending", 3, 1)
    for payload in github.dispatches:  # it grows
        run = slow.run(event="workflow_dispatch", payload=payload)
    assert run.outputs["verdict"] == "success"
    assert [len(slow.diff(f"para/{lang}")) for lang in ("fr", "de", "es")] == [4, 4, 4]


def test_a_language_gets_the_time_that_the_others_leave(slow, github):
    slow.configure(languages=["de"], limits={"minutes": 700})
    slow.run()
    slow.configure(languages=["fr", "de"], limits={"minutes": 450})
    assert (slow.run().outputs["verdict"], len(slow.diff()), github.dispatches) == ("success", 4, [])


def test_the_next_run_starts_with_a_language_that_had_no_turn_and_keeps_the_inputs(slow, github):
    slow.configure(languages=["fr", "de", "es", "it"], limits={"minutes": 150})
    slow.run("--path", "docs/en", event="workflow_dispatch", payload={"inputs": {"paths": "docs/en"}})
    [payload] = github.dispatches
    assert (payload["inputs"]["paths"], slow.tip("para/es")) == ("docs/en", "")
    slow.run(event="workflow_dispatch", payload=payload)
    assert slow.tip("para/es")


def test_a_run_that_finishes_nothing_starts_no_other(slow, github):
    slow.configure(limits={"minutes": 1e-9})
    assert ("finished nothing" in slow.run().log, github.dispatches) == (True, [])


def test_a_chain_of_runs_shares_the_limit_on_tokens(slow, github):
    slow.configure(limits={"minutes": 150})
    slow.run()
    [payload] = github.dispatches
    spent = int(re.search(r'"tokens":(\d+)', payload["inputs"]["continues"])[1])
    slow.configure(limits={"minutes": 150, "tokens": spent + 1})
    run = slow.run(event="workflow_dispatch", payload=payload)
    assert (len(run.asked), "`limits.tokens` is spent" in run.log, len(github.dispatches)) == (1, True, 1)


def test_an_older_workflow_is_told_what_it_lacks(slow, github):
    slow.configure(limits={"minutes": 150}, languages=["fr", "de"])
    github.workflow_inputs.remove("continues")
    assert re.search("::warning::.*could not be started.*input `continues`", slow.run().log)
    github.tokens[github.token] = Token(BOT, frozenset({"contents", "pull-requests", "statuses"}))
    assert re.search("::warning::.*could not be started.*`actions: write`", slow.run().log)


def test_languages_are_translated_at_once_and_each_gets_only_its_own_pages(project):
    languages = ["fr", "de", "es"]
    project.configure(languages=languages, model={"name": project.model.model, "url": project.model.url})
    together = threading.Barrier(3, timeout=120)
    on(project, WELCOME, together.wait)
    assert project.run().outputs["verdict"] == "success"
    for lang in languages:
        assert project.diff(f"para/{lang}") == [x.replace("/fr/", f"/{lang}/") for x in (GUIDE, INDEX)]
    assert not project.run().asked


def test_a_chain_of_runs_finishes_a_redo(slow, github):
    slow.configure(limits={"minutes": 1000})
    slow.run()
    slow.merge()
    slow.configure(limits={"minutes": 150}, style={"tone": "informal"})
    asked = slow.run("--redo", "outdated", event="workflow_dispatch").asked
    assert github.dispatches
    for payload in github.dispatches:  # it grows
        run = slow.run(event="workflow_dispatch", payload=payload)
        asked += run.asked
    assert (run.outputs["verdict"], sorted(asked)) == ("success", [f"About the {x}." for x in NAMES])
