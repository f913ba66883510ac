"""The steps of the loop, each a task for the scheduler: translate and improve."""

import hashlib
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol

from msgspec.structs import replace

from para_bot.config.schema import ModelConfig
from para_bot.quality.rules import Checker
from para_bot.results import SERVER_FAULT, Finding
from para_bot.sentences import split_sentences
from para_bot.translate import batches, wire
from para_bot.translate.batch_check import misplaced
from para_bot.translate.candidates import Candidate, examine, words
from para_bot.translate.compose import Composer, Extras, Messages, echoes, fault_lines, without_echo
from para_bot.translate.dispatch import Call
from para_bot.translate.families import Family, family_of
from para_bot.translate.model import Message, Model, Reply, Request
from para_bot.translate.precedents import Precedent, Precedents
from para_bot.translate.queries import Query
from para_bot.translate.query_state import QueryState
from para_bot.translate.reminder import only_corrects
from para_bot.translate.scheduler import Scheduler, Task
from para_bot.translate.sizing import output_room, size_of
from para_bot.translate.surprise import carried, of_pieces

_SECOND_LOOKS = 2  # with more, a wrong translation would pass the judge by luck
_EXAMPLE_BYTES = 1200  # in one request
_LEAST_LEAK = 20  # bytes; a shorter example is a term, which a translation may well hold
_ECHO = Finding("structure", "critical", "The reply repeats the instructions.")
_TOO_LONG = Finding(
    "structure", "critical", "A sentence is too long for the model. Shorten it, or raise `model.context`."
)
_UNANSWERED = Finding(
    SERVER_FAULT, "critical", "The model server fails on this text. The run's log says how."
)


@dataclass
class ModelRole:
    """A model as translator, corrector or judge. `Translator.prepare` fills in the last three fields."""

    name: str
    model: Model
    config: ModelConfig
    context: int = 0
    room: int = 0  # bytes of source in one request
    digest: str = ""

    @cached_property
    def family(self) -> Family | None:
        """None unless the model can only translate."""
        return family_of(self.config)


class KeptReplies(Protocol):
    """Keeps replies in case the run is killed. `keep` is called on other threads."""

    def find(self, key: str) -> Reply | None: ...

    def keep(self, key: str, reply: Reply) -> None: ...


class Steps:
    """Gets candidates from a model and adds them to the queries' states."""

    def __init__(
        self,
        scheduler: Scheduler,
        composer: Composer,
        checker: Checker,
        languages: tuple[str, str],
        *,
        logprobs: bool = False,
    ) -> None:
        self._logprobs = logprobs
        self.scheduler, self.composer, self.checker = scheduler, composer, checker
        self._source_lang, self._lang = languages
        self.kept: KeptReplies | None = None
        self.precedents = Precedents(languages, checker.terms)

    def new_state(self, query: Query, previous: QueryState | None) -> QueryState:
        """A query with the glossary's terms and the reviewers' corrections that concern it."""
        terms = self.checker.terms.find(query.text)
        return QueryState(query, terms, previous, self.precedents.corrections(query))

    def translate_section(
        self,
        role: ModelRole,
        queue: deque[QueryState],
        size: batches.BatchSize,
        on_done: Callable[[Sequence[QueryState]], None],
        known_size: Callable[[], Task[int]] | None = None,
    ) -> Task[None]:
        """Get a first translation of a section's queries, in order, since each is context for the next.

        If a batch is lost, `known_size` is asked once how large a one the model has managed elsewhere.
        """
        while queue:
            first = queue[0]
            if size_of(first.query.text) > role.room and (parts := self.parts_of(first, role.room)):
                first.parts = parts
                queue.popleft()
                queue.extendleft(reversed(parts))
            batch = batches.take(queue, 1 if role.family else size.now, role.room)
            redo = batch if len(batch) == 1 else (yield from self._translate_batch(role, batch, size))
            if redo is None:
                queue.extendleft(reversed(batch))
                if known_size:
                    size.now, known_size = min(size.now, (yield from known_size())), None
                continue
            for state in batch:
                state.first = state.shipped()
            if len(batch) == 1:
                yield from self.translate_alone(role, batch[0], Extras())
            else:
                yield from self.scheduler.together(
                    self.translate_alone(role, state, Extras(context=not state.candidates)) for state in redo
                )
            for state in redo:
                state.first = state.shipped()
            if len(batch) == 1 and batch[0].first:
                size.kept(1)
            on_done(batch)

    def _translate_batch(
        self, role: ModelRole, batch: list[QueryState], size: batches.BatchSize
    ) -> Task[list[QueryState] | None]:
        """Translate the batch in one request, and return the queries that must be redone alone.

        It returns None if nothing in the reply can be trusted.
        """
        examples = self._examples(role, batch)
        messages = self.composer.translation(batch, Extras(precedents=examples))
        reply = yield from self._ask(role, batch, messages, Extras())
        lines = batches.unpack(reply.text, len(batch)) if reply and reply.complete else None
        sources = [state.query.text for state in batch]
        translations = [self._clean(state, line) for state, line in zip(batch, lines or (), strict=False)]
        doubts = misplaced(sources, translations) if translations else set(range(len(batch)))
        if len(doubts) == len(batch):
            size.lost(len(batch))
            return None
        assert reply
        assert lines
        surprises = of_pieces(reply.surprise, reply.text, lines)
        for number, (state, translation) in enumerate(zip(batch, translations, strict=True)):
            is_copied = echoes(messages, translation, state.query.text) or _leaks(
                examples, state, translation
            )
            if number not in doubts and not is_copied:
                candidate = examine(self.checker, state.query, translation)
                candidate.model = role.model.name
                candidate.surprise = carried(surprises[number], lines[number], translation)
                state.add(candidate)
        redo = [state for state in batch if not state.shipped()]
        if len(redo) * 2 > len(batch):
            size.lost(len(batch))
        elif len(redo) * 4 <= len(batch):
            size.kept(len(batch))
        return redo

    def translate_alone(self, role: ModelRole, state: QueryState, extras: Extras) -> Task[None]:
        """Translate one query by itself. If it does not fit the context, split it, or else send it bare."""
        if (yield from self.attempt(role, state, extras)) or state.candidates:
            return
        if parts := self.parts_of(state, size_of(state.query.text) // 2):
            state.parts = parts
            for part in state.parts:
                yield from self.translate_alone(role, part, extras)
                part.first = part.shipped()
        elif not (yield from self.attempt(role, state, Extras(context=False, earlier=False, examples=False))):
            state.add(Candidate("", (_TOO_LONG,)))
            state.finished = True

    def attempt(self, role: ModelRole, state: QueryState, extras: Extras) -> Task[Candidate | None]:
        """Add one fresh translation to the candidates and return it; None if it does not fit the context."""
        if candidate := (yield from self._translate(role, state, extras)):
            state.add(candidate)
        return candidate

    def _translate(self, role: ModelRole, state: QueryState, extras: Extras) -> Task[Candidate | None]:
        if role.family:
            return (yield from self._translate_single(role, role.family, state, extras))
        extras = replace(extras, precedents=self._examples(role, [state]) if extras.examples else ())
        messages = self.composer.translation([state], extras)
        reply = yield from self._ask(role, [state], messages, extras)
        if reply is None:
            return None
        candidate = self._candidate(role, state, messages, reply)
        if extras.earlier and _ignores_edit(state, candidate):
            return (yield from self._translate(role, state, replace(extras, earlier=False)))
        if _leaks(extras.precedents, state, candidate.text):
            return (yield from self._translate(role, state, replace(extras, examples=False)))
        return candidate

    def _translate_single(
        self, role: ModelRole, family: Family, state: QueryState, extras: Extras
    ) -> Task[Candidate | None]:
        """Ask a model that can only translate, and again without the background if it may have seeped in."""
        single = self.composer.single(state, extras, family)
        reply = yield from self._ask(role, [state], single.messages, extras)
        if reply is None:
            return None
        if single.may_hold_background(reply.text):
            return (yield from self._translate_single(role, family, state, replace(extras, context=False)))
        return self._candidate(role, state, (Message("system", single.instructions),), reply)

    def remind(self, role: ModelRole, state: QueryState) -> Task[None]:
        """Run one round for a sound translation that has a wording which a reviewer corrected elsewhere."""
        state.rounds += 1
        state.reminded = True
        best, relapses = state.best, state.relapses
        assert best
        planted = tuple(term for each in relapses for term in each.terms_in(state.query.text, best.text))
        candidate = yield from self._translate(role, state, Extras(context=False, planted=planted))
        if candidate and only_corrects(relapses, (best.text, candidate.text), self._lang):
            state.add(candidate)

    def improve(self, role: ModelRole, state: QueryState, *, can_edit: bool) -> Task[None]:
        """Run one round of correction.

        It edits the best candidate if that is usable and no edit of it has failed, and else translates
        afresh. `can_edit` is false for a model that has returned broken texts unchanged.
        """
        best, known = state.best, len(state.candidates)
        assert best
        state.rounds += 1
        rejected = best.text == state.query.rejected
        if state.is_only_doubted:
            return (yield from self._look_again(role, state, best))
        futile = _breaks_rule(best) and not can_edit
        if best.ships and not (role.family or rejected or futile or state.edited is best):
            return (yield from self._edit(role, state, best))
        advice = f"Avoid the faults of an earlier try:\n{fault_lines(best.findings, state.query.text)}"
        if rejected:
            advice = f"A reviewer rejected this wording, so find another: {wire.show(best.text)}"
        # A model that ignores the list of terms often copies a term that it finds in the text.
        missed = tuple(term for term in state.terms if term.target and not term.obeyed_by(best.text))
        extras = Extras(
            context=False, earlier=state.rounds == 1 and not rejected, advice=advice, planted=missed
        )
        yield from self.attempt(role, state, extras)
        state.finished = len(state.candidates) == known

    def _look_again(self, role: ModelRole, state: QueryState, doubted: Candidate) -> Task[None]:
        """Get another candidate for a query whose only fault is the judge's doubt.

        It is an edit if the judge has said what is wrong. Else it is a fresh translation that is told
        nothing, since the doubt may be a false alarm.
        """
        state.second_looks += 1
        if doubted.doubt and doubted.doubt.reasoned and not role.family:
            yield from self._edit(role, state, doubted)
        else:
            yield from self.attempt(role, state, Extras(earlier=False))
        state.finished = state.second_looks >= _SECOND_LOOKS

    def _edit(self, role: ModelRole, state: QueryState, faulty: Candidate) -> Task[None]:
        state.edited = faulty
        messages = self.composer.correction(state, faulty)
        reply = yield from self._ask(role, [state], messages, None)
        if reply and not _ignores_edit(state, candidate := self._candidate(role, state, messages, reply)):
            if candidate.surprise and faulty.surprise:  # a model is sure of any word that it only copies
                copied = carried(faulty.surprise, faulty.text, candidate.text)
                candidate.surprise = tuple(map(max, candidate.surprise, copied))
            state.add(candidate)
            if _breaks_rule(faulty):  # a judge's finding may be wrong, and then no change is right
                state.edits.append(candidate.text != faulty.text)

    def _examples(self, role: ModelRole, states: Sequence[QueryState]) -> tuple[Precedent, ...]:
        """The site's translations that bear on the queries, as far as there is room for them."""
        spare = 2 * (role.room - sum(size_of(state.query.text) for state in states))
        queries = [(state.query, state.corrections) for state in states]
        return self.precedents.examples(queries, min(spare, _EXAMPLE_BYTES))

    def parts_of(self, state: QueryState, room: int) -> list[QueryState]:
        """The query cut at sentences into parts of about `room` bytes; empty if it cannot be cut."""
        texts = [""]
        for sentence in split_sentences(state.query.text, self._source_lang):
            if texts[-1] and size_of(texts[-1] + sentence) > room:
                texts.append("")
            texts[-1] += sentence
        if len(texts) == 1:
            return []
        parts = []
        before, previous = state.query.before, state.previous
        for text in map(str.strip, texts):
            query = replace(state.query, text=text, before=before, earlier=None, misfit=None)
            parts.append(self.new_state(query, previous))
            before, previous = "", parts[-1]
        parts[-1].last_part_of = state.last_part_of or state
        return parts

    def _ask(
        self, role: ModelRole, states: Sequence[QueryState], messages: Messages, extras: Extras | None
    ) -> Task[Reply | None]:
        """The model's reply to `messages`; None if they do not fit the context. An edit has no `extras`.

        A first try is greedy. Any other samples, with a seed that no earlier try or run had, so that it does
        not repeat them.
        """
        runs = max(state.query.attempt + bool(state.query.rejected) for state in states)
        tries = states[0].rounds + bool(states[0].candidates)
        temperature = min(60, 15 * (tries + runs if extras else 1)) / 100  # hotter, and meaning drifts
        history = repr([(state.query.attempt, state.query.rejected) for state in states])
        seed = (
            zlib.crc32(f"{tries} {len(states[0].candidates)} {history}".encode()) >> 1 if temperature else 0
        )
        # A token for each byte is three times the usual need, and ends a looping model soon enough.
        cap = sum(size_of(state.query.text) + 8 for state in states) + 32
        if states[0].rounds > 1:  # in case this language does need more
            cap *= 2
        request = Request(
            messages,
            min(cap, output_room(messages, role.context)),
            role.context,
            temperature,
            seed,
            logprobs=self._logprobs,
        )
        keep = None
        if self.kept:
            key = self._key(role, states, extras, seed)
            if reply := self.kept.find(key):
                return reply
            keep = partial(self.kept.keep, key)
        return (yield from self.scheduler.ask(Call(role.name, role.model, request, keep)))

    def _key(self, role: ModelRole, states: Sequence[QueryState], extras: Extras | None, seed: int) -> str:
        """A digest of what a request asks. It leaves out the examples, which each saved page changes."""
        asked = [(replace(x.query, misfit=None, vocabulary=frozenset()), x.terms) for x in states]
        corrected = [(each.old, each.new) for state in states for each in state.corrections]
        tried = [candidate.text for state in states for candidate in state.candidates]
        model = role.model.name, role.digest, role.config.options, self._logprobs
        extras = extras and replace(extras, precedents=())
        facts = model, self._prompt_digest, asked, corrected, tried, extras, seed
        return _digest(facts)

    @cached_property
    def _prompt_digest(self) -> str:
        return _digest(self.composer.fixed)

    def _clean(self, state: QueryState, reply: str) -> str:
        """A reply as tagged text, with the slips mended that code can mend."""
        source = state.query.text
        return wire.rewrap(self.checker.repair(source, wire.read(reply, source)), source, state.terms)

    def _candidate(self, role: ModelRole, state: QueryState, messages: Messages, reply: Reply) -> Candidate:
        if reply.failed:
            return Candidate("", (_UNANSWERED,))
        text = self._clean(state, without_echo(reply.text))
        candidate = examine(self.checker, state.query, text, complete=reply.complete)
        candidate.model, candidate.surprise = role.model.name, carried(reply.surprise, reply.text, text)
        if echoes(messages, text, state.query.text):
            candidate.faults += (_ECHO,)
        return candidate


def _digest(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def _breaks_rule(candidate: Candidate) -> bool:
    return any(not finding.by_judge for finding in candidate.faults)


def _leaks(examples: Sequence[Precedent], state: QueryState, translation: str) -> bool:
    """Whether the translation holds a whole example's, although its source lacks words of that example's."""
    if not examples:
        return False
    written, asked = "".join(words(translation)), set(words(state.query.text))
    for example in examples:
        shown = "".join(words(example.text))
        is_copy = shown == written or (size_of(shown) > _LEAST_LEAK and shown in written)
        source = set(words(example.source))
        if is_copy and (source != asked if shown == written else not source <= asked):
            return True
    return False


def _ignores_edit(state: QueryState, candidate: Candidate) -> bool:
    """Whether the candidate repeats the old translation although the source's words have changed."""
    if not state.query.earlier:
        return False
    source, translation = state.query.earlier
    return words(candidate.text) == words(translation) and words(state.query.text) != words(source)
