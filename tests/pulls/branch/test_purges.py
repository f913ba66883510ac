"""What a force push takes off the base leaves the pull request's history too."""

import base64
import gzip
import re

import pytest

from tests.fakes.github import git
from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, MINE, NEW, PAGES, SECOND, THIRD

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

SECRET = "hunter2"
LEAKED = {GUIDE_EN: PAGES[GUIDE_EN].replace(SECOND, f"Log in with `{SECRET}`."), "secret.txt": f"{SECRET}\n"}


def purge(project, clean):
    git(project.clone, "push", "-qf", project.remote, f"{clean}:main")


def history(project):
    """Every message, author and changed line in the branch's history, with the states' packs unpacked."""
    log = git(project.clone, "log", "-p", "-m", project.tip())
    packs = re.findall(r'"(H4sI[^"]+)"', log)
    assert packs
    return log + "".join(gzip.decompress(base64.b64decode(pack)).decode() for pack in packs)


def test_the_secret_goes_from_every_commit_and_peoples_edits_keep_their_author(anywhere):
    clean = anywhere.tip("main")
    leak = anywhere.push(LEAKED)
    anywhere.run()
    fix = anywhere.correct(FIRST, MINE)
    anywhere.push({"mkdocs.yml": "nav: []\n", "secret.txt": f"{SECRET}\nMy remark.\n"}, BRANCH)
    purge(anywhere, clean)

    assert anywhere.run().asked == [SECOND]

    assert SECRET not in history(anywhere) + anywhere.reviews()[-1]
    assert not anywhere.has_commit(leak)
    assert anywhere.read(GUIDE).endswith(f"{MINE}\n\n{pseudo(SECOND)}\n\n{pseudo(THIRD)}\n")
    assert anywhere.read("mkdocs.yml") == "nav: []\n"
    tip, facts = anywhere.tip(), "--format=%an %ae %at %s"
    assert git(anywhere.clone, "log", "-1", facts, f"-S{MINE}", tip, "--", GUIDE) == git(
        anywhere.clone, "log", "-1", facts, fix
    )
    assert all(words in anywhere.reviews()[-1] for words in ("history was rewritten", "My remark."))
    assert (anywhere.run().asked, anywhere.tip(), len(anywhere.reviews())) == ([], tip, 2)


def test_a_commit_that_came_with_update_branch_goes_too(project):
    project.run()
    clean, leak = project.tip("main"), project.push({"secret.txt": f"{SECRET}\n"})
    git(project.clone, "checkout", "-q", project.tip())
    git(project.clone, "merge", "-m", f"Merge branch 'main' into {BRANCH}", leak)
    project.commit({}, BRANCH)
    purge(project, clean)
    assert project.run().asked == []
    assert SECRET not in history(project)


def test_an_old_copy_of_the_branch_that_is_merged_back_is_purged_again(project):
    clean = project.tip("main")
    project.push({"secret.txt": f"{SECRET}\n"})
    project.run()
    old = project.tip()
    purge(project, clean)
    project.edit(GUIDE_EN, SECOND, "Press the red button.")
    project.run()
    git(project.clone, "checkout", "-q", project.tip())
    git(project.clone, "merge", "-X", "ours", "-m", "Pull", old)
    project.commit({}, BRANCH)
    project.edit(GUIDE_EN, "Press the red button.", NEW)
    project.run()
    assert SECRET not in history(project)
    assert NEW in project.read(GUIDE_EN)
    assert pseudo(NEW) in project.read(GUIDE)


def test_a_page_that_could_not_be_redone_at_once_is_rewritten_when_it_is(project):
    clean, name = project.tip("main"), project.model.model
    project.push(LEAKED)
    project.run()
    purge(project, clean)
    project.model.model = "other:latest"
    project.run(code=3)
    assert project.status()[0] == "error"
    assert "Do not merge yet" in project.reviews()[-1]
    project.model.model = name
    project.run()
    assert SECRET not in history(project) + "".join(project.reviews()[1:])
    assert project.status()[0] == "success"


def test_a_purge_while_the_model_works_is_never_pushed(project):
    clean = project.tip("main")
    project.push(LEAKED)
    project.model.answer = lambda text: purge(project, clean) or pseudo(text)
    project.run()
    assert SECRET not in history(project) + project.reviews()[0]


@pytest.mark.parametrize("hand_edits", ["revise", "suggest"])
@pytest.mark.parametrize("mine", ["", "Connectez-vous.\n\n"], ids=["deleted", "reworded"])
@pytest.mark.parametrize("recorded", [False, True])
def test_a_secret_that_a_reviewer_took_out_of_the_page_leaves_its_state(project, hand_edits, mine, recorded):
    project.configure(hand_edits=hand_edits)
    clean = project.tip("main")
    project.push({GUIDE_EN: PAGES[GUIDE_EN].replace(SECOND, f"{SECOND}\n\nLog in with `{SECRET}`.")})
    project.run()
    project.edit(GUIDE, f"{pseudo('Log in with')} `{SECRET}`.\n\n", mine, BRANCH)
    if recorded:
        project.push({"docs/en/new.md": f"{NEW}\n"})
        project.run()
    purge(project, clean)
    project.run()
    assert SECRET not in history(project) + project.reviews()[-1]


@pytest.mark.parametrize("hand_edits", ["revise", "suggest"])
def test_a_secret_in_a_sentence_that_a_reviewer_reworded_leaves_its_state(project, hand_edits):
    project.configure(hand_edits=hand_edits)
    clean = project.tip("main")
    project.edit(GUIDE_EN, SECOND, f"Then open a new window as {SECRET}.")
    project.run()
    project.correct(f"Then open a new window as {SECRET}.", "Ouvrez ensuite une fenêtre.")
    purge(project, clean)
    project.run()
    assert SECRET not in project.reviews()[-1]
    assert SECRET not in history(project) or project.status()[0] == "failure"


def test_a_secret_leaves_the_state_of_a_page_that_was_only_adopted(project):
    clean = project.push({GUIDE: f"# Le guide\n\n{MINE}\n\nOuvrez une fenêtre.\n\nFermez-la en partant.\n"})
    project.push({GUIDE_EN: f"---\npassword: {SECRET}\n---\n\n{PAGES[GUIDE_EN]}"})
    project.run()
    purge(project, clean)
    project.run()
    assert SECRET not in history(project)
