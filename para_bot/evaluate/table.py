"""Evaluations as plain text."""

from collections.abc import Callable, Sequence

from para_bot.evaluate.results import Evaluation, JudgeResult, Method
from para_bot.report.judge import rates


def render(*results: Evaluation) -> str:
    """One table for the models, which all had the same sample, and one for the judges."""
    sample = results[0]
    lines = [
        f"{', '.join(result.model for result in results)} into {sample.language}."
        f" Pages: {len(sample.pages)}, units: {sample.units}, words: {sample.words}.",
        "",
    ]
    if any(result.methods for result in results):
        lines += [*_methods(results), ""]
    lines += _judges(results) if any(result.judges for result in results) else ["No judge was measured."]
    for result in results:
        if reason := result.error or result.stopped:
            lines += ["", f"Not finished for {result.model}: {reason}"]
    return "\n".join(lines)


def _methods(results: Sequence[Evaluation]) -> list[str]:
    units, terms, words = results[0].units, results[0].terms, results[0].words
    cells: dict[str, Callable[[Method], object]] = {
        "": lambda m: m.name,
        "Score": lambda m: "-" if m.score is None else m.score,
        "In doubt": lambda m: _share(m.in_doubt, units),
        "Passed first time": lambda m: _share(m.passed_first, units),
        "Passed after correction": lambda m: _share(m.passed_finally, units),
        "Pending": lambda m: _share(m.pending, units),
        "Not judged": lambda m: _share(m.not_judged, units),
        "Damaged units shipped": lambda m: _share(m.damaged, units),
        "Other blocks damaged": lambda m: m.other_damaged,
        "Left untranslated": lambda m: _share(m.untranslated, units),
        f"Terms used, of {terms}": lambda m: _share(m.terms_used, terms),
        "chrF": lambda m: "-" if m.chrf is None else m.chrf,
        "Requests": lambda m: m.usage.requests,
        "Tokens per source word": lambda m: f"{m.usage.tokens / words:.1f}",
        "Output tokens a second": _speed,
        "Seconds": lambda m: f"{m.seconds:.0f}",
    }
    methods = [method for result in results for method in result.methods]
    rows = [[label, *map(cell, methods)] for label, cell in cells.items()]
    names = ["" if n else _short(result.model) for result in results for n in range(len(result.methods))]
    return _aligned([["", *names], *rows] if len(results) > 1 else rows)


def _speed(method: Method) -> str:
    """By the server's own time, if it tells that, so that the judge's on this machine does not count."""
    seconds = min(method.seconds, method.usage.busy_seconds or method.seconds)
    return f"{method.usage.output_tokens / seconds:.1f}" if seconds else "-"


def _judges(results: Sequence[Evaluation]) -> list[str]:
    rows: list[list[object]] = [
        ["Judges", "Planted caught", "Good flagged", "Own doubted", "Seconds", "Server tokens"]
    ]
    notes = []
    for result in filter(lambda result: result.judges, results):
        rows.append([f"For {_short(result.model)}"])
        for judge in result.judges:
            rows.append([f"  {_short(judge.model)}", *_judge_cells(judge)])
            notes.append(f"Errors were planted in {judge.good_from}.")
            if test := judge.calibration:
                notes.append(
                    f"{judge.model} {'passed' if test.passed else 'failed'} its test: it {rates(test)}."
                )
            if judge.unreadable:
                notes.append(f"{judge.model} gave no verdict on {judge.unreadable} of the pairs.")
    return [*_aligned(rows), "", *dict.fromkeys(notes)]


def _judge_cells(judge: JudgeResult) -> list[object]:
    if judge.calibration and not judge.calibration.passed:
        return ["-"] * 5
    return [
        f"{judge.caught} of {judge.planted}",
        f"{judge.flagged} of {judge.good}",
        f"{judge.own_doubted} of {judge.own}",
        f"{judge.seconds:.0f}",
        judge.usage.tokens,
    ]


def _aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    """The rows with the first column flush left, and the others flush right."""
    widths = [max(len(str(row[n])) for row in rows if n < len(row)) for n in range(len(rows[0]))]
    return [
        "   ".join(f"{cell!s:{'>' if n else '<'}{widths[n]}}" for n, cell in enumerate(row)).rstrip()
        for row in rows
    ]


def _short(model: str) -> str:
    return model.rpartition("/")[2]


def _share(count: int | None, total: int) -> str:
    return "-" if count is None or not total else f"{count} ({count / total:.0%})"
