"""A chat model as judge: it is tested once, says Yes or No to each sentence, and explains its doubts."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import count, starmap, takewhile

from msgspec import json, structs

from para_bot.results import Calibration
from para_bot.translate.candidates import Candidate
from para_bot.translate.compose import Composer
from para_bot.translate.dispatch import Call, HaltedError
from para_bot.translate.judge import calibration, known_pairs, reasons
from para_bot.translate.judge.calibration import CalibrationStore, CaseOdds
from para_bot.translate.judge.known_pairs import Case, KnownPairs
from para_bot.translate.judge.screen import ScreenPrompt, read_odds
from para_bot.translate.model import Request
from para_bot.translate.pairs import TextPair, readable
from para_bot.translate.prompts import Prompts
from para_bot.translate.query_state import QueryState
from para_bot.translate.scheduler import Outcome, Scheduler, Task
from para_bot.translate.sizing import output_room
from para_bot.translate.steps import ModelRole

_OWN_PROMPT_FINDINGS = 3
_SPEED_OPTIONS = ("num_thread", "num_gpu", "num_batch", "keep_alive")  # these change no reply
_log = logging.getLogger(__name__)


class ChatJudge:
    """A `Judge` on a model server.

    For a language that has no built-in test sentences, `translate` has the model `translator` make them.
    """

    def __init__(
        self,
        role: ModelRole,
        scheduler: Scheduler,
        composer: Composer,
        prompts: Prompts,
        languages: tuple[str, str],
        *,
        store: CalibrationStore | None,
        translator: str,
        translate: Callable[[Sequence[str]], Task[list[str]]],
    ) -> None:
        self.role, self.name = role, role.model.name
        self.calibration: Calibration | None = None
        self._scheduler, self._composer, self._prompts = scheduler, composer, prompts
        self._languages = languages
        self._store, self._translator, self._translate = store, translator, translate

    @cached_property
    def _known(self) -> KnownPairs | None:
        return known_pairs.known_pairs(*self._languages)

    @cached_property
    def _prompt(self) -> ScreenPrompt:
        return self._prompt_for(self._languages)

    @cached_property
    def _test_prompt(self) -> ScreenPrompt:
        """The prompt for the test sentences, of which one side is always English."""
        return self._prompt_for(self._known.languages if self._known else ("en", self._languages[1]))

    def _prompt_for(self, languages: tuple[str, str]) -> ScreenPrompt:
        examples = self._known or known_pairs.known_pairs("en", "fr")
        assert examples
        return ScreenPrompt(self._prompts, languages, examples)

    @property
    def reads_all(self) -> bool:
        """Whether all candidates are asked for findings: a repository's prompt may look for anything."""
        return "judge" in self._prompts.own

    def has_passed(self) -> Task[bool]:
        """Whether its verdicts count. The first task to ask starts the test, and all wait for it."""
        yield from self._test.result()
        if not self.calibration:
            raise HaltedError
        return self.calibration.passed

    @cached_property
    def _test(self) -> Outcome[None]:
        return self._scheduler.start(self._calibrate(), rank=0, purpose="test")

    @cached_property
    def _stamp(self) -> str:
        config = self.role.config
        options = sorted(item for item in config.options.items() if item[0] not in _SPEED_OPTIONS)
        judge = self.name, self.role.digest, config.context, options
        facts = calibration.METHOD, judge, self._prompt.prefix, self._known or self._translator
        return hashlib.sha256(json.encode(facts)).hexdigest()[:12]

    def _calibrate(self) -> Task[None]:
        """Set `calibration` from the stored answers, and ask for those that are missing.

        It stays None if the run ends meanwhile.
        """
        stored, result = self._store.load(self._stamp) if self._store else ([], None)
        if stored and result:
            self.calibration = calibration.calibrate(stored)  # the stored figures are only for reports
            return
        tests = yield from self._tests()
        odds = stored + (yield from self._run_tests(tests[len(stored) : calibration.FIRST_TESTS]))
        if calibration.sees_anything(odds[: calibration.FIRST_TESTS]):
            odds += yield from self._run_tests(tests[len(odds) :])
        result = None if self._scheduler.halted else calibration.calibrate(odds)
        self.calibration = result
        # A reply that was neither Yes nor No may be a passing fault, so the next run asks from there on.
        answered = odds if result and result.passed else list(takewhile(lambda x: None not in x, odds))
        if self._store and odds:
            self._store.save(self.name, self._stamp, answered, result if answered == odds else None)
        if result:
            self._warn(result, len(tests), odds)

    def _tests(self) -> Task[Sequence[Case]]:
        if self._known:
            return self._known.tests
        return known_pairs.tests_from((yield from self._translate(known_pairs.english_tests())))

    def _warn(self, result: Calibration, tests: int, odds: Sequence[CaseOdds]) -> None:
        if tests <= calibration.FIRST_TESTS:
            _log.warning("%s could not translate the sentences that test the judge.", self._translator)
        elif 2 * sum(each.good is None for each in odds) > len(odds):
            _log.warning(
                "The judge %s answered neither Yes nor No. Is its `context` large enough?", self.name
            )
        if self.reads_all and not result.passed:
            _log.warning("The judge %s failed its test, so your `judge.txt` is not used.", self.name)

    def _run_tests(self, tests: Sequence[Case]) -> Task[list[CaseOdds]]:
        """The judge's odds for each of `tests`; for only the first few, if the run ends meanwhile."""
        odds: dict[int, CaseOdds] = {}

        def ask(number: int, test: Case) -> Task[None]:
            assert test.spoilt
            good = yield from self._ask(self._test_prompt, test.good)
            odds[number] = CaseOdds(good, (yield from self._ask(self._test_prompt, test.spoilt)))

        with suppress(HaltedError):
            yield from self._scheduler.together(map(ask, range(len(tests)), tests))
        return [odds[number] for number in takewhile(odds.__contains__, count())]

    def odds(self, pairs: Sequence[TextPair], languages: tuple[str, str]) -> Sequence[float | None]:
        del languages  # its prompts name them
        self._scheduler.wait(odds := self._scheduler.start(self.read(pairs)))
        return odds.value or []

    def read(self, pairs: Sequence[TextPair]) -> Task[list[float | None]]:
        """The task that gives `odds`. If the run ends meanwhile, it gives those that it has."""
        assert self.calibration
        cutoff = self.calibration.cutoff
        odds: dict[TextPair, float] = {}

        def ask(pair: TextPair) -> Task[None]:
            if (given := (yield from self._ask(self._prompt, pair))) is not None:
                odds[pair] = given - cutoff

        with suppress(HaltedError):
            yield from self._scheduler.together(map(ask, pairs))
        return [odds.get(pair) for pair in pairs]

    def source_words(self, pair: TextPair, words: Sequence[str]) -> Sequence[str]:
        return [""] * len(words)

    def _ask(self, prompt: ScreenPrompt, pair: TextPair) -> Task[float | None]:
        call = Call(self.role.name, self.role.model, prompt.request(pair, self.role.context))
        reply = yield from self._scheduler.ask(call)
        return read_odds(reply, self.calibration.cutoff if self.calibration else 0.0) if reply else None

    def explain(self, candidates: Sequence[tuple[QueryState, Candidate]]) -> Task[None]:
        """Ask what is wrong with each candidate, side by side."""
        return self._scheduler.together(starmap(self._explain, candidates))

    def _explain(self, state: QueryState, candidate: Candidate) -> Task[None]:
        """Ask what is wrong, once. A doubt takes on the first finding, and stands without one."""
        doubt = candidate.doubt if candidate.doubt and candidate.doubt.by_judge else None
        if candidate.explained or candidate.odds is None or not (doubt or self.reads_all):
            return
        if doubt and not self.reads_all:
            pair, most = doubt.sentence, 1
        else:
            source, translation = (readable(x, state.query.code) for x in (state.query.text, candidate.text))
            pair, most = (source, translation), _OWN_PROMPT_FINDINGS
        messages = self._composer.judgement(state, reasons.EXAMPLE, reasons.show(pair))
        cap = min(30 + reasons.TOKENS_PER_FINDING * most, output_room(messages, self.role.context))
        request = Request(messages, cap, self.role.context, schema=reasons.schema(most))
        reply = yield from self._scheduler.ask(Call(self.role.name, self.role.model, request))
        listed = reasons.read(reply.text, pair) if reply and reply.complete else None
        candidate.explained = True
        if listed is None:
            return
        candidate.lacks_findings, found = False, listed[:most]
        if doubt and found:
            reason = found.pop(0)
            message = f"{doubt.finding.message} Its reason: {reason.message}"
            finding = structs.replace(doubt.finding, check=reason.check, message=message, quote=reason.quote)
            candidate.doubt = replace(doubt, sentence=pair, finding=finding, reasoned=True)
        candidate.faults += tuple(found)
