"""Gives a language's branch a new history, after commits were purged from the base.

The old commits cannot be replayed: their pages and states may hold the purged text, or a translation
of it. So the new ones are made backwards, from the tree that the branch should end with. Say Ana reworded
two lines, and one went with the purge. Her new commit adds the other line, and Para bot's commit before
it has the rest of that tree. So each line of the history is in that tree or on the base.
"""

from collections import Counter
from collections.abc import Container, Sequence

from para_bot.git.objects import TreeEntry
from para_bot.git.repository import LoggedCommit
from para_bot.pulls.repository.clone import Clone
from para_bot.report.layout import count
from para_bot.state.paths import is_para_file


def rewritten(
    clone: Clone, base: str, tree: str, by_people: Sequence[LoggedCommit], pages: Container[str], message: str
) -> str:
    """Return the tip of a history from `base` to `tree`. People's commits are given newest first."""
    commits = [commit for commit in by_people if len(commit.parents) == 1]
    changes = [clone.changes(commit.parents[0], commit.sha) for commit in commits]
    base_files, trees = clone.files(base), []
    for number, commit in enumerate(commits):
        trees.append(tree)
        files, undone = clone.files(tree), {}
        for path in changes[number]:
            if is_para_file(path):
                continue
            if path not in pages and not any(path in older for older in changes[number + 1 :]):
                undone[path] = base_files.get(path)
            elif (entry := files.get(path)) and entry.is_file:
                undone[path] = _without(clone, entry, added_lines(clone, commit.parents[0], commit.sha, path))
        tree = clone.tree(tree, undone)
    tip = clone.commit(tree, [base], message)
    for commit, its_tree in zip(reversed(commits), reversed(trees), strict=True):
        tip = clone.copy_commit(commit.sha, its_tree, tip)
    return tip


def added_lines(clone: Clone, old: str, new: str, path: str) -> Counter[bytes]:
    """Return the lines of a text file that the commit `new` has and `old` lacks, apart from blank ones."""
    before, after = (clone.file_at(commit, path) or b"" for commit in (old, new))
    if b"\0" in after:
        return Counter()
    return Counter(filter(bytes.strip, after.splitlines())) - Counter(before.splitlines())


def _without(clone: Clone, entry: TreeEntry, lines: Counter[bytes]) -> TreeEntry:
    kept = []
    for line in (clone.read(entry) or b"").splitlines(keepends=True):
        bare = line.rstrip(b"\r\n")
        if lines[bare] > 0:
            lines[bare] -= 1
        else:
            kept.append(line)
    return TreeEntry(entry.mode, clone.blob(b"".join(kept)))


def announcement(branch: str, by_people: Sequence[LoggedCommit], *, is_final: bool) -> str:
    """Return what the review says of a rewrite, as Markdown."""
    people = sum(len(commit.parents) == 1 for commit in by_people)
    sentences = [
        "**This branch's history was rewritten.** It held commits that the source branch no longer has, as "
        "after a force push, and merging it would have brought them back.",
        f"People's edits stay, in {count(people, 'commit')} under their own names." if people else "",
        ""
        if is_final
        else "**Do not merge yet:** unfinished pages may still hold text from those commits, so the next "
        "update rewrites the branch again.",
        f"If you have a copy of the branch, reset it to `origin/{branch}` before you push. Earlier reviews, "
        "and the forge's own record of old commits, may still show what was purged.",
    ]
    return " ".join(filter(None, sentences))
