"""Which judge a language has in this run, and the tasks that have it read candidates."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from para_bot.results import ENTAILMENT, Calibration
from para_bot.translate.confidence import Confidence
from para_bot.translate.dispatch import Computation, HaltedError
from para_bot.translate.judge import Judge
from para_bot.translate.judge.chat import ChatJudge
from para_bot.translate.query_state import QueryState
from para_bot.translate.scheduler import Scheduler, Task
from para_bot.translate.validator import Validator


class Judging:
    """`entailment` gives the default judge. `new_chat_judge` is called only if that is None or gives none."""

    def __init__(
        self,
        scheduler: Scheduler,
        languages: tuple[str, str],
        entailment: Callable[[], Judge | None] | None,
        new_chat_judge: Callable[[], ChatJudge | None],
        prepare: Callable[[ChatJudge], object],
    ) -> None:
        self._scheduler, self._languages = scheduler, languages
        self._entailment, self._new_chat_judge, self._prepare = entailment, new_chat_judge, prepare
        self.chat = None if entailment else new_chat_judge()
        self._lacks_entailment = not entailment

    @cached_property
    def judge(self) -> Judge | None:
        """The judge, if there is one. The first use fetches it, or asks its server."""
        if self._entailment:
            if judge := self._entailment():
                return judge
            self.chat, self._lacks_entailment = self._new_chat_judge(), True
        if self.chat:
            self._prepare(self.chat)
        return self.chat

    @property
    def name(self) -> str:
        """The judge's name; empty if there is none."""
        if not self._lacks_entailment:
            return ENTAILMENT
        return self.chat.name if self.chat else ""

    @property
    def calibration(self) -> Calibration | None:
        return self.chat.calibration if self.chat else None

    @property
    def may_judge(self) -> bool:
        """Whether there is a judge, and it has not failed its test."""
        return bool(self.name) and (not self.calibration or self.calibration.passed)

    def validator(self, confidence: Confidence) -> Validator | None:
        return Validator(self.judge, confidence, self._languages) if self.judge else None

    def screen(self, validator: Validator | None, states: Sequence[QueryState]) -> Task[bool]:
        """Have the validator read every candidate that could ship. Return whether it read any."""
        has_read = False
        while validator and (waiting := [(x, candidate) for x in states if (candidate := x.next_to_judge())]):
            if self._scheduler.halted:
                raise HaltedError
            if self.chat and not (yield from self.chat.has_passed()):
                break
            candidates = [(state.query, candidate) for state, candidate in waiting]
            if self.chat:
                pairs = validator.unread(candidates)
                validator.hear(pairs, (yield from self.chat.read(pairs)))
                validator.read(candidates)
            else:
                yield Computation(partial(validator.read, candidates))
            has_read = True
            if self.chat and self.chat.reads_all:
                for _, candidate in waiting:
                    candidate.lacks_findings = True
                yield from self.chat.explain(waiting)
        return has_read

    def explain(self, states: Sequence[QueryState]) -> Task[None]:
        """Have a chat judge say what is wrong with each best candidate that it doubts.

        A model that only stands in for the default judge is not asked: a small one's reasons mislead.
        """
        doubted = [(state, best) for state in states if (best := state.best) and best.doubt]
        if doubted and self.chat and not self._entailment:
            yield from self.chat.explain(doubted)
