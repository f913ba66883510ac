"""The messages of each request.

What is the same for a whole language comes first, so the server's prefix cache holds it: the role's
prompt, the style and the examples. Then come the notes for this text, and last the text alone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from para_bot.config.schema import Config
from para_bot.findings import Finding
from para_bot.languages import language_name
from para_bot.quality.glossary import Term
from para_bot.tags import strip_tags
from para_bot.translate import batches, verdict, wire
from para_bot.translate.model import Message
from para_bot.translate.phrases import phrases
from para_bot.translate.prompts import Prompts
from para_bot.translate.units import Candidate, Unit

Messages = tuple[Message, ...]
_TONES = {
    "formal": "Address the reader formally.",
    "informal": "Address the reader informally.",
    "neutral": "Use a neutral, impersonal tone.",
    None: "",
}
_REVISE = "The source was edited and follows again. Change your last translation as little as the edit needs."
_PLACE_CHARS = 160


@dataclass(frozen=True, slots=True)
class Extras:
    """What a request holds beyond the text and its terms."""

    context: bool = True
    earlier: bool = True
    advice: str = ""


class Composer:
    def __init__(self, config: Config, lang: str, prompts: Prompts) -> None:
        self._lang, self._prompts = lang, prompts
        style = config.style_for(lang)
        self._values = {
            "source": language_name(config.source_language),
            "target": language_name(lang),
            "source_code": config.source_language,
            "target_code": lang,
            "style": f"{_TONES[style.tone]} {style.instructions}".strip(),
        }
        self._system = {
            role: prompts.fill(role, **self._values) for role in ("translator", "corrector", "judge", "agent")
        }
        self._samples = [(_line(sample.source), _line(sample.target)) for sample in style.samples]
        ours, theirs = phrases(config.source_language), phrases(lang)
        examples = [(ours.tagged, theirs.tagged), (ours.heading, theirs.heading)] if ours and theirs else []
        examples = [(wire.show(source), wire.show(target)) for source, target in examples]
        alone = [message for pair in examples[:1] + self._samples for message in _turn(*pair)]
        self._alone = (self.system("translator"), *alone)
        self._batched: Messages = (Message("system", f"{self._system['translator']}\n{batches.INSTRUCTION}"),)
        if len(shown := examples + self._samples) > 1:
            self._batched += _turn(*(batches.pack(side) for side in zip(*shown, strict=True)))

    def system(self, role: str) -> Message:
        return Message("system", self._system[role])

    @property
    def fixed(self) -> Messages:
        return self._batched

    def translation(self, units: Sequence[Unit], extras: Extras) -> Messages:
        job = units[0].job
        notes = self._notes(units, extras)
        text = Message("user", batches.pack([wire.show(unit.job.text) for unit in units]))
        if job.earlier and extras.earlier:
            return (*self._alone, *_turn(*map(wire.show, job.earlier)), *_aside([*notes, _REVISE]), text)
        return (*(self._alone if len(units) == 1 else self._batched), *_aside(notes), text)

    def single(self, unit: Unit, extras: Extras) -> Messages:
        """A translation-only model would translate any context, so it gets terms and wishes alone."""
        notes = [*term_lines(unit.terms), _line(unit.job.instruction)]
        notes += [f"Follow this example: {source} = {target}" for source, target in self._samples]
        values = self._values | {"notes": "\n".join(filter(None, notes)), "text": wire.show(unit.job.text)}
        return (Message("user", self._prompts.fill("single", **values)),)

    def correction(self, unit: Unit, draft: Candidate) -> Messages:
        notes = [*self._notes([unit], Extras(context=False)), "Faults in your last translation:"]
        notes += [
            fault_lines(draft.findings, unit.job.text),
            "The source follows again. Reply with the corrected translation.",
        ]
        text = Message("user", wire.show(unit.job.text))
        return (self.system("corrector"), *_turn(text.content, wire.show(draft.text)), *_aside(notes), text)

    def judgement(self, units: Sequence[Unit], pairs: Sequence[verdict.Pair]) -> Messages:
        notes = [*_place(units[0]), *term_lines(term for unit in units for term in unit.terms)]
        return (self.system("judge"), Message("user", "\n".join([*notes, verdict.show(pairs)])))

    def _notes(self, units: Sequence[Unit], extras: Extras) -> list[str]:
        notes = []
        if extras.context:
            notes += _place(units[0])
            if preceding := units[0].preceding(self._lang):
                notes.append(f"Translated so far: {preceding}")
        notes += term_lines(term for unit in units for term in unit.terms)
        if units[0].job.instruction:
            notes.append(f"The reviewer asks: {_line(units[0].job.instruction)}")
        return [*notes, extras.advice] if extras.advice else notes


def term_lines(terms: Iterable[Term]) -> list[str]:
    lines = list(dict.fromkeys(map(_term, terms)))
    return ["Use these terms:", *lines] if lines else []


def fault_lines(findings: Iterable[Finding], source: str) -> str:
    markup = wire.markup_of(source)
    lines = (
        f"- Keep each of these, once: {markup}"
        if finding.check == "tags" and markup
        else _line(f"- {finding.message}" + (f' ("{strip_tags(finding.quote)}")' if finding.quote else ""))
        for finding in findings
    )
    return "\n".join(dict.fromkeys(lines))


def _term(term: Term) -> str:
    remarks = [f'never "{word}"' for word in term.forbidden] + ([term.note] if term.note else [])
    pair = f"{term.source} = {term.target}" if term.target else term.source
    return _line(f"{pair} ({'; '.join(remarks)})" if remarks else pair)


def _place(unit: Unit) -> list[str]:
    path = dict.fromkeys(
        strip_tags(name)[:_PLACE_CHARS] for name in (unit.job.title, *unit.job.headings) if name
    )
    return [f"Section: {' > '.join(path)}"] if path else []


def _line(text: str) -> str:
    return " ".join(text.split())


def _turn(asked: str, answered: str) -> Messages:
    return Message("user", asked), Message("assistant", answered)


def _aside(notes: Sequence[str]) -> Messages:
    """Notes are a turn of their own: many chat templates allow one system message, at the start."""
    return _turn("\n".join(notes), "OK") if notes else ()
