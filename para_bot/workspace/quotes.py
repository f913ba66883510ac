"""What a run keeps beside the pages' state: its logs, and the judge's probe."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct, structs

from para_bot.report.result import PageResult
from para_bot.workspace.tree import STATE_DIR, Tree

if TYPE_CHECKING:
    from para_bot.translate.jobs import Job, Outcome
    from para_bot.translate.loop import Translator

Verdict = Literal["passed", "failed", "not run"]
FAILURES = f"{STATE_DIR}/logs/failures.jsonl"
REPLACED = f"{STATE_DIR}/logs/replaced.jsonl"
TRACE = f"{STATE_DIR}/logs/trace.jsonl"


class _Probe(Struct):
    judge: str = ""
    stamp: str = ""
    verdict: Verdict = "not run"


def append_record(tree: Tree, path: str, record: Mapping[str, object]) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    tree.append(path, msgspec.json.encode({"time": now, **record}) + b"\n")


def log_failures(
    tree: Tree, lang: str, jobs: "Sequence[Job]", outcomes: "Sequence[Outcome]", threshold: int
) -> None:
    for job, outcome in zip(jobs, outcomes, strict=True):
        if outcome.status == "pending" or (outcome.status == "done" and outcome.score < threshold):
            record = {"language": lang, "page": job.page, "source": job.text, **msgspec.to_builtins(outcome)}
            append_record(tree, FAILURES, record)


class Quotes:
    """People's words go to disk before a page loses them, so the run after a kill can report them."""

    def __init__(self, tree: Tree, lang: str) -> None:
        self._tree, self._path = tree, f"{STATE_DIR}/logs/unreported-{lang}.jsonl"

    def keep(self, page: PageResult) -> None:
        if notes := tuple(note for note in page.notes if note.kind in ("replaced", "removed")):
            quoted = PageResult(page.source, page.target, "deleted", notes=notes)
            self._tree.append(self._path, b"\n" + msgspec.json.encode(quoted))
            append_record(self._tree, REPLACED, {"page": page.target, "notes": notes})

    @property
    def waiting(self) -> bool:
        return self._tree.exists(self._path)

    def hand_over(self, pages: Sequence[PageResult]) -> list[PageResult]:
        """`pages`, with the quotes that they lack."""
        if not self.waiting:
            return list(pages)
        by_target = {page.target: page for page in pages}
        for line in (self._tree.read(self._path) or b"").splitlines():
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                kept = msgspec.json.decode(line, type=PageResult)
                page = by_target.get(kept.target, structs.replace(kept, notes=()))
                told, now = {note.text for note in page.notes}, self._tree.read(page.target) or b""
                lost = [n for n in kept.notes if n.text not in told and n.text.encode() not in now]
                if lost:
                    by_target[page.target] = structs.replace(page, notes=(*page.notes, *lost))
        self._tree.remove(self._path)
        return list(by_target.values())


def _recorded(tree: Tree, lang: str) -> _Probe:
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode(tree.read(f"{STATE_DIR}/{lang}/judge.json") or b"{}", type=_Probe)
    return _Probe()


def last_probe(tree: Tree, lang: str, judge: str) -> Verdict:
    probe = _recorded(tree, lang)
    return probe.verdict if probe.judge == judge else "not run"


def probe_judge(tree: Tree, lang: str, translator: "Translator") -> Verdict:
    """Ask the judge about planted errors, unless this judge with these prompts was asked before."""
    recorded = _recorded(tree, lang)
    if not translator.judge_stamp or recorded.stamp == translator.judge_stamp:
        return recorded.verdict if translator.judge_stamp else "not run"
    if (passed := translator.probe()) is None:
        return "not run"
    probe = _Probe(translator.judge_name, translator.judge_stamp, "passed" if passed else "failed")
    tree.write(f"{STATE_DIR}/{lang}/judge.json", msgspec.json.encode(probe) + b"\n")
    return probe.verdict
