"""What a run does when one of GitHub's rules refuses its push."""

import pytest

from tests.fakes.model_server import pseudo
from tests.pulls.project import GUIDE, GUIDE_EN, INDEX, NEW, SECOND

pytestmark = pytest.mark.real


def refuse(github, refs, message):
    """Refuse pushes to these refs, and return the hook's file."""
    hook = github.bare / "hooks/pre-receive"
    hook.write_text(f"#!/bin/sh\ngrep -q ' {refs}' || exit 0\necho '{message}'\nexit 1\n")
    return hook


def test_a_forge_that_takes_no_hidden_ref_still_gets_its_pull_request(project, github):
    refuse(github, "refs/para", "No such refs here.")
    project.run()
    assert (project.diff(), len(project.reviews()), project.status()[0]) == ([GUIDE, INDEX], 1, "success")


@pytest.mark.parametrize(
    ("rule", "remedy"),
    [
        ("GITHUB PUSH PROTECTION\n- Push cannot contain secrets\npath: docs/fr/connect.md:3", "allow it at"),
        ("File path is restricted", "push ruleset"),
        ("Cannot force-push to this branch", "Exempt the branches"),
    ],
)
def test_each_kind_of_rule_has_its_own_remedy(project, github, pauses, rule, remedy):
    refuse(github, "refs/heads/para", f"GH013: Repository rule violations found.\n{rule}")
    log = project.run(code=3).log
    assert (remedy in log, "Exempt" in log, pauses) == (True, "Exempt" in remedy, [])


def test_work_waits_while_the_pull_request_is_in_a_merge_queue(project, github):
    project.run()
    project.edit(GUIDE_EN, SECOND, NEW)
    said = "GH006: Protected branch update failed. Branches that are queued for merging cannot be updated."
    hook = refuse(github, "refs/heads/para", said)
    run = project.run()
    assert (run.outputs["verdict"], "merge queue" in run.summary) == ("pending", True)
    hook.unlink()
    project.merge()
    assert project.run().asked == []
    assert pseudo(NEW) in project.read(GUIDE)
