"""The logs that a run keeps beside the state. Git ignores them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from para_bot.site.tree import Tree
from para_bot.state.paths import FAILURES, REPLACED, TRACE
from para_bot.state.side_files import encode_log_line

if TYPE_CHECKING:
    from para_bot.translate.queries import Answer, Query

_KEPT_FOR = timedelta(days=30)


def append_record(tree: Tree, path: str, record: Mapping[str, object]) -> None:
    tree.append(path, encode_log_line(record))


def trim_logs(tree: Tree, paths: Iterable[str] = (FAILURES, TRACE)) -> None:
    """Drop old records, which hold pages' text. People's replaced text is kept: it may be nowhere else."""
    oldest = encode_log_line({}, datetime.now(UTC) - _KEPT_FOR).removesuffix(b"}\n")
    for path in paths:
        # Each line starts with its time, so lines compare as their times do.
        if not tree.is_link(path) and (tree.read(path, len(oldest)) or oldest) < oldest:
            kept = [line for line in (tree.read(path) or b"").splitlines(keepends=True) if line >= oldest]
            tree.put(path, b"".join(kept))


def copy_logs(tree: Tree, folder: Path) -> bool:
    """Add the logs to those in `folder`, for a tree that is about to be deleted. False if there are none."""
    logs = {path: data for path in (FAILURES, REPLACED, TRACE) if (data := tree.read(path))}
    for path, data in logs.items():
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        Tree(folder).append(Path(path).name, data)
    trim_logs(Tree(folder), (Path(FAILURES).name, Path(TRACE).name))
    return bool(logs)


def log_failures(
    tree: Tree, lang: str, queries: "Sequence[Query]", answers: "Sequence[Answer]", threshold: int
) -> None:
    """Log each query whose answer is pending or under the threshold."""
    for query, answer in zip(queries, answers, strict=True):
        if answer.status == "pending" or (answer.status == "done" and answer.score < threshold):
            record = {
                "language": lang,
                "page": query.page,
                "source": query.text,
                **msgspec.to_builtins(answer),
            }
            append_record(tree, FAILURES, record)
