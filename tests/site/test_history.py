"""A history that is read for many pages at once says what git says of each."""

import random

import pytest

from para_bot.site.history import LocalHistory
from tests.fakes.github import git

PAGES = [f"docs/{name}.md" for name in ("a", "b b", "é", "d", "e", "f")]


def make_history(root, dice, *, takes_theirs=False):
    """Edits, reverts and deletions on two branches, with merges that keep only one side."""
    (root / "docs").mkdir()
    (root / "docs/stays.txt").write_text("Here")
    git(root, "init", "-q", "-b", "main")
    branches = ["main", "side"]
    for step in range(24):
        when = {"GIT_COMMITTER_DATE": f"{1_700_000_000 + step} +0000"}
        page = root / dice.choice(PAGES)
        page.unlink(missing_ok=True) if dice.random() < 0.15 else page.write_text(dice.choice("xyz"))
        git(root, "add", "-A")
        git(root, "commit", "-q", "--allow-empty", "-m", str(step), **when)
        if not step:
            git(root, "branch", "side")
        elif dice.random() < 0.2:
            git(root, "merge", "-q", "-s", "ours", "--no-edit", branches[1], **when)
            if takes_theirs:
                git(root, "read-tree", "-u", "--reset", branches[1])
                git(root, "commit", "-q", "--amend", "--allow-empty", "--no-edit", **when)
        elif dice.random() < 0.4:
            branches.reverse()
            git(root, "checkout", "-q", branches[0])


@pytest.mark.parametrize("seed", range(6))
def test_a_pages_commits_do_not_depend_on_how_many_pages_came_before(tmp_path, seed):
    make_history(tmp_path, random.Random(seed))
    history = LocalHistory(tmp_path)
    for page in PAGES * 2:
        alone = git(tmp_path, "log", "-3", "--format=%H", "-s", "--diff-filter=AM", "--", page).split()
        assert history.changing(page, "AM", 3) == alone
        assert history.last_commit(page) == git(tmp_path, "rev-list", "-1", "HEAD", "--", page)
        for gone in git(tmp_path, "log", "--format=%H", "-s", "--diff-filter=D", "--", page).split():
            options = "-3", "--format=%H", "-s", "--diff-filter=AM", f"{gone}^"
            assert history.changing(page, "AM", 3, gone) == git(tmp_path, "log", *options, "--", page).split()


@pytest.mark.parametrize("seed", range(6))
def test_on_the_main_line_a_merge_stands_for_what_it_brings(tmp_path, seed):
    make_history(tmp_path, random.Random(seed), takes_theirs=True)
    history, options = LocalHistory(tmp_path), ("--format=%H", "-s", "--diff-filter=AM", "--first-parent")
    for page in PAGES * 2:
        alone = git(tmp_path, "log", "-3", *options, "--", page).split()
        assert history.changing(page, "AM", 3, first_parent=True) == alone


def test_each_of_many_moved_pages_knows_its_former_name(tmp_path):
    def text(page, lines):
        return "".join(f"Line {page * 1000 + n} of page {page}.\n" for n in lines)

    def commit(files):
        for path in tmp_path.glob("*.md"):
            path.unlink()
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        git(tmp_path, "add", "-A")
        git(tmp_path, "commit", "-qm", "Change")

    git(tmp_path, "init", "-q")
    commit({f"old-{n}.md": text(n, range(10)) for n in range(120)})
    moved = {f"new-{n}.md": text(n, range(9)) for n in range(120)}
    commit(moved | {"new-0-too.md": text(0, range(2, 10)), "other.md": "Something else.\n"})
    history = LocalHistory(tmp_path)
    found = [history.former_name("HEAD", name) for name in (*moved, "new-0-too.md", "other.md", "no.md")]
    assert found == [*(f"old-{n}.md" for n in range(120)), "old-0.md", "", ""]


def test_files_are_read_together_whatever_is_missing_among_them(tmp_path):
    (tmp_path / "docs").mkdir()
    files = {"docs/a b.md": b"0a blob 2\nText", "docs/empty.md": b"", "docs/z.md": b"\xff\n"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Add")):
        git(tmp_path, *command)
    names = ["docs/gone.md", "docs", *files, "docs/a b.md"]
    found = LocalHistory(tmp_path).contents([("HEAD", name) for name in names])
    assert found == [None, None, files["docs/a b.md"], None, b"\xff\n", files["docs/a b.md"]]
