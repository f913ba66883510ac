"""A pull request's branch and its base may hold a page's state in different formats."""

import pytest

from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, MINE, NEW, SECOND, THIRD
from tests.state.format_1 import in_format_1

STATE = f".para/fr/{GUIDE_EN}.jsonl"


def downgraded(project, branch):
    return {STATE: in_format_1(project.read(STATE, branch).encode()).decode()}


def check_merge(project, on_branch, on_base):
    project.configure(anchors=False)
    project.run()
    project.merge()
    original = {path: project.read(path, "main") for path in (GUIDE, STATE)}
    # The base's side: a correction, with the state that records it, as `translate` would leave them.
    project.correct(FIRST, MINE, "main")
    project.edit(GUIDE_EN, "The guide", "The handbook", "main")
    project.run()
    corrected = {path: project.read(path) for path in (GUIDE, STATE)}
    if on_base == 1:
        corrected |= downgraded(project, BRANCH)
    project.merge()
    project.push(original | {STATE: in_format_1(original[STATE].encode()).decode()})
    # The branch's side: an update, and a reviewer's correction.
    project.edit(GUIDE_EN, THIRD, NEW)
    project.run()
    if on_branch == 1:
        project.push(downgraded(project, BRANCH), BRANCH)
    project.correct(SECOND, "Ouvrez ensuite une fenêtre.")
    project.push(corrected)

    assert project.run().asked == []
    expected = f"{pseudo('# The handbook')}\n\n{MINE}\n\nOuvrez ensuite une fenêtre.\n\n{pseudo(NEW)}\n"
    assert project.read(GUIDE) == expected
    project.merge("merge")
    assert (project.run().asked, project.pulls(), project.read(GUIDE, "main")) == ([], [], expected)


@pytest.mark.parametrize(("on_branch", "on_base"), [(1, 2), (2, 1)])
def test_both_sides_work_is_kept(project, on_branch, on_base):
    check_merge(project, on_branch, on_base)


@pytest.mark.real
@pytest.mark.parametrize(("on_branch", "on_base"), [(1, 2), (2, 1)])
def test_both_sides_work_is_kept_on_gitea(gitea_project, on_branch, on_base):
    check_merge(gitea_project, on_branch, on_base)
