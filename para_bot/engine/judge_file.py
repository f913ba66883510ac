"""The file that keeps what the validator has learnt of one language's models, so that it learns it once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec import structs

from para_bot.engine.cache import cache_folder
from para_bot.errors import PageError
from para_bot.results import Calibration, probe_of
from para_bot.site.tree import Tree
from para_bot.state.paths import judge_path
from para_bot.state.side_files import JudgeRecord, decode_judge, encode_judge
from para_bot.translate.judge.calibration import CaseOdds

_MOST_MODELS = 3


@dataclass(frozen=True)
class JudgeFile:
    """The translation loop's `Records`, for one language."""

    tree: Tree
    lang: str

    def last(self, judge: str) -> JudgeRecord:
        """Return what is recorded of the judge of that name; a blank record if nothing is."""
        record = self._read()
        return record if record.judge == judge else JudgeRecord()

    def load(self, stamp: str) -> tuple[list[CaseOdds], Calibration | None]:
        record = self._read()
        if record.stamp != stamp:
            return [], None
        return [CaseOdds(*odds) for odds in record.answers], record.calibration

    def save(self, judge: str, stamp: str, odds: Sequence[CaseOdds], result: Calibration | None) -> None:
        self._write(JudgeRecord(judge, stamp, probe_of(result), result, tuple(odds), self._read().surprises))

    def surprises(self, model: str) -> Sequence[float]:
        return self._read().surprises.get(model, ())

    def save_surprises(self, model: str, surprises: Sequence[float]) -> None:
        record = self._read()
        others = [item for item in record.surprises.items() if item[0] != model][1 - _MOST_MODELS :]
        self._write(structs.replace(record, surprises=dict(others) | {model: tuple(surprises)}))

    def _write(self, record: JudgeRecord) -> None:
        """Write the record if possible. Without it, the same is only learnt again."""
        with suppress(PageError, OSError):
            self.tree.write(judge_path(self.lang), encode_judge(record))

    def _read(self) -> JudgeRecord:
        with suppress(PageError):
            return decode_judge(self.tree.read(judge_path(self.lang)))
        return JudgeRecord()


def in_user_cache(env: Mapping[str, str], source_lang: str, lang: str) -> JudgeFile:
    """Return the file for work that writes to no repository."""
    return JudgeFile(Tree(cache_folder(env) / "judges" / source_lang), lang)
