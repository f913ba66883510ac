"""Replays the commits of a project and of its translation team, with Para bot running between them.

    python -m benchmarks.replay SOURCE TEAM FOLDER SINCE UNTIL OUT [--lang fr] [--dialect NAME] [--together]

SOURCE and TEAM are clones that both have their pages in FOLDER. OUT becomes the team's repository as it was
on the date SINCE, and is adopted. Then each commit of either main branch arrives in order of time, and
`translate` runs twice with the tests' fake model. The team's changes are merged by line, and win conflicts.

With `--together`, the source only moves with a commit of the team, to the newest that it has merged. That
is how it looks to Para bot when translators update both sides at once.
"""

import argparse
import difflib
import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS
from tests.docs_repo import DocsRepo
from tests.fakes.model_server import FakeOllama, unpseudo


def git(clone: Path, *arguments: str) -> str:
    """Return git's output, which is empty if it fails."""
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True).stdout.decode()


def commits(clone: Path, folder: str, *limits: str) -> list[tuple[int, str]]:
    """Return the time and the hash of the main branch's commits to a folder, the oldest first."""
    listed = git(clone, "log", "--first-parent", "--reverse", "--format=%ct %H", *limits, "--", folder)
    return [(int(time), commit) for time, commit in map(str.split, listed.splitlines())]


def words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))


class Replay:
    def __init__(self, options: argparse.Namespace, model: FakeOllama) -> None:
        self.options, self.count = options, Counter[str]()
        self.source, self.team, self.folder = options.source.resolve(), options.team.resolve(), options.folder
        start = git(
            self.team, "rev-list", "-1", "--first-parent", f"--before={options.since}", "HEAD"
        ).strip()
        subprocess.run(["git", "clone", "-qsn", self.team, options.out], check=True)
        git(options.out, "checkout", "-qB", "replay", start)
        self.docs = DocsRepo(options.out.resolve(), model)
        self.source_lines: set[str] = set()  # of every version so far, which are no person's words
        self.ref = (
            self.merged_into(start) or commits(self.source, self.folder, f"--until={options.since}")[-1][1]
        )
        self.move_source(self.ref)

    def merged_into(self, commit: str) -> str:
        """Return the source's newest commit that one of the team's has merged; empty if it has none."""
        known = set(git(self.team, "rev-list", commit).split())
        return next((each for each in git(self.source, "rev-list", "HEAD").split() if each in known), "")

    def move_source(self, ref: str) -> None:
        since = self.ref if self.source_lines else git(self.source, "hash-object", "-t", "tree", "/dev/null")
        changes = git(self.source, "diff", since.strip(), ref, "--", self.folder)
        self.source_lines.update(words(line[1:]) for line in changes.splitlines())
        self.ref = ref
        entry = {"repository": str(self.source), "ref": ref, "dialect": self.options.dialect}
        entry |= {"source": self.folder, "target": f"{self.folder}/{{path}}"}
        entry["exclude"] = ["*.md", *(f"!{name}" for name in self.options.only)] if self.options.only else []
        self.docs.configure(languages=[self.options.lang], files=[entry])

    def take_teams(self, commit: str) -> dict[str, set[str]]:
        """Merge a commit of the team, and return the lines that it wrote in each page."""
        fresh = {}
        for path in git(self.team, "diff", "--name-only", f"{commit}^", commit, "--", self.folder).split(
            "\n"
        ):
            if not path.endswith(".md"):
                continue
            old, new = (git(self.team, "show", f"{each}:{path}") for each in (f"{commit}^", commit))
            if not new:
                (self.docs.root / path).unlink(missing_ok=True)
                continue
            is_rewrite = not (old and self.docs.exists(path)) or self.is_mostly_source(old)
            self.docs.write(path, new if is_rewrite else merged(self.docs.read(path), old, new))
            known = set(map(words, old.splitlines()))
            fresh[path] = {line for line in new.splitlines() if words(line) not in known}
        return fresh

    def is_mostly_source(self, text: str) -> bool:
        return sum(words(line) not in self.source_lines for line in text.splitlines()) < 3

    def pages(self) -> dict[str, str]:
        found = (self.docs.root / self.folder).rglob("*.md")
        return {str(path.relative_to(self.docs.root)): path.read_bytes().decode() for path in found}

    def step(self, name: str, fresh: dict[str, set[str]]) -> None:
        """Run twice, and count and print what went wrong."""
        before = self.pages()
        self.docs.git("add", "-A")
        self.docs.git("commit", "-q", "--allow-empty", "-m", name)  # to look into a fault later
        run = self.docs.translate(code=None)
        assert run.code in (0, 1), f"{name}: {run.err}"
        after = self.pages()
        self.count["runs"] += 1
        for page in run.pages:
            if page["action"] == "skipped":
                self.fault("skipped pages", name, page["source"], page["notes"][0]["message"])
        for path, lines in fresh.items():
            own = {
                line
                for line in lines & set(before[path].splitlines())
                if words(line) not in self.source_lines
            }
            self.count["fresh lines"] += len(own)
            kept = words(after.get(path, ""))
            for line in own - set(after.get(path, "").splitlines()):
                self.fault(
                    "fresh lines patched" if words(line) in kept else "fresh lines changed", name, path, line
                )
        for path, text in after.items():
            if text != before.get(path, text):
                self.look_for_doubles(name, path, before[path], text)
        self.docs.commit()
        self.docs.translate(code=None)
        if self.docs.asked or self.docs.git("status", "--porcelain"):
            self.fault("second runs with work", name, "", self.docs.git("diff", "--stat"))
        self.totals = run.totals

    def look_for_doubles(self, name: str, path: str, before: str, after: str) -> None:
        """Count the model's new blocks that make a page longer than both its source and itself before."""
        source = git(self.source, "show", f"{self.ref}:{path}")
        wanted, had, has = (
            [
                block.body
                for block in parse(text, Syntax(DIALECTS[self.options.dialect])).blocks
                if block.units
            ]
            for text in (source, before, after)
        )
        written = [text for text in has if text not in had and unpseudo(text) != text]
        self.count["blocks written"] += len(written)
        if doubles := min(len(written), max(0, len(has) - max(len(wanted), len(had)))):
            diff = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
            self.fault("blocks perhaps doubled", name, path, "\n".join(diff), doubles)

    def fault(self, kind: str, step: str, path: str, text: str, count: int = 1) -> None:
        self.count[kind] += count
        print(f"## {kind}: {step} {path}\n{text}", flush=True)

    def play(self) -> None:
        adoption = self.docs.run("adopt")
        print(adoption.err, *adoption.out.splitlines()[-2:], sep="\n", flush=True)
        self.step("first run", {})
        span = f"--since={self.options.since}", f"--until={self.options.until}"
        upstream = commits(self.source, self.folder, *span)
        events = [(*each, True) for each in commits(self.team, self.folder, *span)]
        events += [] if self.options.together else [(*each, False) for each in upstream]
        first = self.ref
        for _, commit, is_teams in sorted(events):
            if not is_teams or self.options.together:
                self.move_source(self.merged_into(commit) if is_teams else commit)
            self.count["commits of the team"] += is_teams
            self.step(
                f"{'team' if is_teams else 'source'} {commit[:9]}",
                self.take_teams(commit) if is_teams else {},
            )
        self.count["commits of the source"] = len(commits(self.source, self.folder, f"{first}..{self.ref}"))
        print(json.dumps({**self.count, "at the end": self.totals}))


def merged(ours: str, base: str, theirs: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("ours", ours), ("base", base), ("theirs", theirs)):
            Path(folder, name).write_bytes(text.encode())
        return git(Path(folder), "merge-file", "--theirs", "--stdout", "ours", "base", "theirs")


def noon(date: str) -> str:
    """Return a date with a time, for which git would else take the present one."""
    return f"{date}T12:00:00Z"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, kind in (("source", Path), ("team", Path), ("folder", str), ("since", noon), ("until", noon)):
        parser.add_argument(name, type=kind)
    parser.add_argument("out", type=Path)
    parser.add_argument("--lang", default="fr")
    parser.add_argument("--dialect", default="github")
    parser.add_argument("--only", nargs="+", metavar="PATTERN", help="just these pages")
    parser.add_argument("--together", action="store_true")
    with FakeOllama() as model:
        Replay(parser.parse_args(), model).play()


if __name__ == "__main__":
    main()
