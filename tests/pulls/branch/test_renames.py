"""Pages move, and changes are taken back, while a pull request holds people's words."""

import pytest

from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, INDEX_EN, MINE, SECOND, THIRD

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

OTHER = "# Another topic\n\nBananas grow in warm places.\n\nMonkeys like them a lot.\n"
NOTE = "Note : voir aussi le forum."


@pytest.fixture
def merged(project):
    project.run()
    project.merge()
    return project


def rename(project, old, new, more=None):
    project.push({old: None, new: project.read(old, "main")} | (more or {}))


def reword(project):
    project.edit(GUIDE_EN, "new window", "new tab")
    project.run()


def test_a_new_target_takes_the_pull_requests_version_along(merged):
    reword(merged)
    merged.correct(FIRST, MINE)
    before = merged.read(GUIDE)
    merged.configure(files=[{"source": "docs/en", "target": "i18n/{lang}/{path}"}])
    assert (merged.run().asked, merged.read("i18n/fr/guide.md")) == ([], before)


def test_a_reviewers_words_follow_a_translation_that_the_base_moved(merged):
    reword(merged)
    merged.correct(FIRST, MINE)
    before = merged.read(GUIDE)
    rename(merged, GUIDE_EN, "docs/en/b.md", {GUIDE: None, "docs/fr/b.md": merged.read(GUIDE, "main")})
    assert (merged.run().asked, merged.read("docs/fr/b.md")) == ([], before)


@pytest.mark.parametrize("run_between", [False, True])
def test_an_edit_on_the_base_follows_a_page_whose_name_another_took(merged, run_between):
    reword(merged)
    rename(merged, GUIDE_EN, "docs/en/old.md", {GUIDE_EN: OTHER})
    if run_between:
        merged.run()
    merged.correct(THIRD, f"{MINE}\n\n{NOTE}", "main")
    merged.run()
    assert merged.read("docs/fr/old.md").endswith(f"{MINE}\n\n{NOTE}\n")
    assert merged.read(GUIDE).endswith(pseudo("Monkeys like them a lot.\n"))
    assert NOTE not in merged.read(GUIDE)


@pytest.mark.parametrize(("edited", "branch", "last"), [("b", BRANCH, "guide"), ("guide", "main", "c")])
def test_an_edit_survives_a_second_rename(merged, edited, branch, last):
    rename(merged, GUIDE_EN, "docs/en/b.md")
    merged.run()
    merged.edit(f"docs/fr/{edited}.md", pseudo(FIRST), MINE, branch)
    rename(merged, "docs/en/b.md", f"docs/en/{last}.md")
    assert merged.run().asked == []
    assert MINE in merged.read(f"docs/fr/{last}.md")


def test_a_reverted_removal_brings_back_the_persons_text_from_the_base(merged):
    merged.correct(FIRST, MINE, "main")
    merged.run()
    merged.edit(GUIDE_EN, SECOND, f"{SECOND} Wait.")
    merged.run()
    merged.merge()
    merged.edit(GUIDE_EN, f"{FIRST}\n\n", "")
    merged.run()
    merged.correct(THIRD, NOTE)
    merged.edit(GUIDE_EN, SECOND, f"{FIRST}\n\n{SECOND}")
    assert merged.run().asked == []
    assert MINE in merged.read(GUIDE)
    assert NOTE in merged.read(GUIDE)


def test_an_older_pull_request_that_is_reopened_and_squashed_counts_as_merged(project):
    project.run()
    project.close()
    reword(project)
    project.close()
    project.call("PATCH", "/pulls/1", {"state": "open"})
    project.correct(FIRST, f"{MINE}\n\n{NOTE}")
    project.merge("squash")
    project.edit(GUIDE, f"\n\n{NOTE}", "", "main")
    project.edit(INDEX_EN, "manual", "book")
    project.run()
    assert NOTE not in project.read(GUIDE)
