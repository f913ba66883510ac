"""What is done gets published: as a long run goes, and when it is stopped."""

import os
import re
import signal
import subprocess
import sys
import threading

import pytest

from tests.fakes.model_server import pseudo
from tests.forge.project import BRANCH, FIRST, GUIDE, GUIDE_EN, INDEX, MINE, WELCOME

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

LAST_EN, LAST, BYE = "docs/en/last.md", "docs/fr/last.md", "That is all for today."


def on(project, sentence, action):
    """Do `action` while the model is asked for `sentence`."""

    def answer(text):
        if sentence in text:
            action()
        return pseudo(text)

    project.model.answer = answer


def test_a_long_run_publishes_as_it_goes(project):
    project.configure(pull_request={"publish_every": 1e-9})
    seen = []
    on(project, WELCOME, lambda: seen.extend([project.diff(), project.status()[0], project.pull()["body"]]))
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
    on(project, WELCOME, lambda: project.correct(FIRST, MINE))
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
