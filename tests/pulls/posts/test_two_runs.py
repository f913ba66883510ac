"""Two runs at the same moment post each thing once."""

import os
import subprocess
import sys

import pytest

from tests.fakes.github import Hook, git

pytestmark = pytest.mark.real


def together(project):
    command = [sys.executable, "-m", "para_bot", "run"]
    envs = (
        {"PATH": os.environ["PATH"]} | project.env | {"PARA_CACHE": str(project.folder / x)} for x in "ab"
    )
    runs = [subprocess.Popen(command, env=env, cwd=project.folder) for env in envs]
    assert [run.wait() for run in runs] == [0, 0]


def test_one_pull_request_one_review_and_one_reply(anywhere):
    together(anywhere)
    assert (len(anywhere.pulls()), len(anywhere.reviews())) == (1, 1)
    anywhere.comment("/retranslate --nonsense")
    together(anywhere)
    assert len(anywhere.replies()) == 1


def test_a_run_waits_for_anothers_claim_until_that_seems_dead(project, github, monkeypatch):
    posted_meanwhile = []
    monkeypatch.setattr("para_bot.pulls.posts.claim.LOOKS", 3)
    monkeypatch.setattr(
        "para_bot.pulls.posts.claim.sleep", lambda _: posted_meanwhile.append(len(github.pulls))
    )
    github.hooks.append(Hook("GET ", lambda: git(github.bare, "update-ref", "refs/para-posting/fr", "main")))
    project.run()
    assert (posted_meanwhile, len(project.reviews())) == ([0, 0, 0], 1)
    assert not git(github.bare, "for-each-ref", "refs/para-posting")
