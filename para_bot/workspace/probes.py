"""The judge's probe, whose result is kept so that each judge is asked once."""

from contextlib import suppress
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct

from para_bot.workspace.tree import STATE_DIR, Tree

if TYPE_CHECKING:
    from para_bot.translate.loop import Translator

Verdict = Literal["passed", "failed", "not run"]


class _Probe(Struct):
    judge: str = ""
    stamp: str = ""
    verdict: Verdict = "not run"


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
