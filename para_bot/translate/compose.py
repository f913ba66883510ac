"""The messages of each request.

What is the same for a whole language comes first, so that the server's prefix cache holds it: the role's
prompt and the style. The notes for this text follow in the same message, then a short example, then the
site's own, and last the text alone.

The example would be cached too if it stood in the system message, but a small model needs it as a turn:
without one, it loses a batch's numbering, or leaves half of a fragment untranslated. Notes are no turn of
their own, because it then answers the text as it answered the notes; and many chat templates allow only one
system message.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from string import Template

from msgspec import Struct

from para_bot.config.schema import Config, Style
from para_bot.languages import base_language, language_name
from para_bot.quality.glossary import Term
from para_bot.results import Finding
from para_bot.tags import PAIR_TAG, strip_tags
from para_bot.translate import batches, wire
from para_bot.translate.candidates import Candidate
from para_bot.translate.families import GENERAL, Family
from para_bot.translate.model import Message
from para_bot.translate.precedents import Correction, Precedent
from para_bot.translate.prompts import Prompts
from para_bot.translate.query_state import QueryState
from para_bot.translate.samples import example_sentences
from para_bot.translate.single import SingleMessage

Messages = tuple[Message, ...]
_TONES = {
    "formal": "Address the reader formally.",
    "informal": "Address the reader informally.",
    "neutral": "Use a neutral, impersonal tone.",
    None: "",
}
_REVISE = "The last text is an edit of the one before it. Change that one's translation as little as needed."
_SURROUNDED = {
    "heading": "It is the heading above",
    "cell": "It is a cell of the row",
    "link": "It is a link that follows",
}
_PLACE_CHARS = 160
_ECHO = re.compile(
    r"\n\s*(?:Section|Translated so far|Use these terms|Reviewers corrected.*"
    r"|Table header|Grammatical number|The reviewer asks|Faults|Avoid the faults.*):"
)


class Extras(Struct, frozen=True):
    """What a request holds beyond the text and its terms."""

    context: bool = True  # the sentences before it, which a failing model may have echoed
    earlier: bool = True  # the old source and its translation, if the query has them
    advice: str = ""  # what to do differently from the last try
    planted: tuple[Term, ...] = ()  # shown in the text itself, already translated
    examples: bool = True  # the site's own translations, which a failing model may have copied
    precedents: tuple[Precedent, ...] = ()  # those translations


class Composer:
    """Writes the messages of every request for one target language."""

    def __init__(self, config: Config, lang: str, prompts: Prompts) -> None:
        self._lang, self._prompts = lang, prompts
        self._values = {
            "source": language_name(config.source_language),
            "target": language_name(lang),
            "source_code": config.source_language,
            "target_code": lang,
            "style": _style(config.style_for(lang)),
        }
        roles = ("translator", "corrector", "judge", "agent")
        self._system = {role: prompts.fill(role, **self._values) for role in roles}
        self._source_lang = config.source_language

    def _examples(self, *, heading: bool, emphasis: bool) -> list[tuple[str, str]]:
        """The sentence with tags and those asked for, in both languages; none if a language lacks them."""
        source, target = example_sentences(self._source_lang), example_sentences(self._lang)
        if not (source and target):
            return []
        return [
            *([(source.heading, target.heading)] if heading else []),
            (source.tagged, target.tagged),
            *([(source.emphasised, target.emphasised)] if emphasis else []),
        ]

    def system(self, role: str, *notes: str) -> Message:
        """The system message: the role's prompt, and then each note on a line of its own."""
        return Message("system", "\n".join(filter(None, (self._system[role], *notes))))

    @cached_property
    def fixed(self) -> Messages:
        """The most that a batch carries beside its text, its notes and the site's own examples."""
        examples = self._examples(heading=True, emphasis=True)
        return (self.system("translator", batches.INSTRUCTION), *_numbered_turn(examples))

    def translation(self, states: Sequence[QueryState], extras: Extras) -> Messages:
        """The messages that ask a chat model to translate a batch, or to translate or revise one query."""
        notes, earlier = self._notes(states, extras), states[0].query.earlier
        text = Message("user", batches.pack([_shown(state, extras) for state in states]))
        # The most telling example goes last, next to the text.
        pairs = [_without_markup(example) for example in reversed(extras.precedents)]
        has_emphasis = any("<i" in state.query.text for state in states)
        examples = self._examples(heading=len(states) > 1, emphasis=has_emphasis)
        if len(states) > 1:
            system = self.system("translator", batches.INSTRUCTION, *notes)
            return (system, *_numbered_turn(examples), *_numbered_turn(pairs), text)
        if earlier and extras.earlier:
            return (self.system("translator", *notes, _REVISE), *_turns([*pairs, earlier]), text)
        return (self.system("translator", *notes), *_turns([*examples, *pairs]), text)

    def single(self, state: QueryState, extras: Extras, family: Family) -> SingleMessage:
        """The one message for a model that can only translate, with what its family has a place for."""
        if family.prompt not in self._prompts.own and GENERAL.prompt in self._prompts.own:
            family = Family(closing=family.closing)
        terms = (
            [*term_lines(state.terms, family), *_correction_lines([state], family)] if family.terms else []
        )
        notes = "\n".join([*terms, *_wishes(state)])
        style = self._values["style"] and Template(family.style).substitute(self._values)
        values = self._values | {"style": style, "notes": notes, "background": ""}
        text, label, before = _shown(state, extras), "", state.preceding(self._lang)
        context = [
            *_place(state),
            *_surroundings([state]),
            *([f"Translated so far: {before}"] if before else []),
        ]
        if family.background and extras.context and context:
            values["background"] = "\n".join([family.background[0], *context, ""])
            label = f"{family.background[1]}\n"
        closing = Template(family.closing).substitute(language=base_language(self._lang))
        content = self._prompts.fill(family.prompt, **values, text=label + text)
        return SingleMessage(
            content if content.endswith(closing.strip()) else content + closing,
            instructions=self._prompts.fill(family.prompt, **values, text=label),
            text=text,
            before=before if label else None,
        )

    def correction(self, state: QueryState, candidate: Candidate) -> Messages:
        """The messages that ask the corrector to mend the faults of `candidate`."""
        system = self.system(
            "corrector",
            *self._notes([state], Extras(context=False)),
            f"Translation: {wire.show(candidate.text)}",
            "Faults:",
            fault_lines(candidate.findings, state.query.text),
        )
        return (system, Message("user", wire.show(state.query.text)))

    def judgement(self, state: QueryState, example: tuple[str, str], shown: str) -> Messages:
        """The messages that ask a judge what is wrong with the pair `shown`, after an example of that."""
        text = "\n".join([*term_lines(state.terms), *_correction_lines([state]), shown])
        return (self.system("judge"), *_turn(*example), Message("user", text))

    def _notes(self, states: Sequence[QueryState], extras: Extras) -> list[str]:
        notes = _place(states[0])
        if extras.context:
            notes += _surroundings(states)
        if extras.context and (preceding := states[0].preceding(self._lang)):
            notes.append(f"Translated so far: {preceding}")
        notes += term_lines(term for state in states for term in state.terms)
        notes += _correction_lines(states)
        return [*notes, *_wishes(states[0]), extras.advice]


def without_echo(reply: str) -> str:
    """The reply without the notes that a small model may copy below its translation."""
    return _ECHO.split(reply.strip(), maxsplit=1)[0]


def echoes(messages: Messages, translation: str, source: str) -> bool:
    """Whether a translation repeats a line of the instructions.

    The rules could miss that: a copied fault even holds the term that was missed.
    """
    lines = messages[0].content.split("\n") if messages[0].role == "system" else []
    told = (line.removeprefix("- ").split(' ("')[0] for line in lines)
    return any(len(line) > 8 and line in translation and line not in source for line in told)


def term_lines(terms: Iterable[Term], family: Family = GENERAL) -> list[str]:
    """The lines that tell a model which glossary terms to use; none if there are no terms."""
    lines = list(dict.fromkeys(_term(term, family) for term in terms))
    return [family.terms, *lines] if lines else []


def fault_lines(findings: Iterable[Finding], source: str) -> str:
    """The findings as a list for a model, with any markup spelt as the model was shown it."""
    markup = wire.markup_of(source)
    lines = []
    for finding in findings:
        if finding.check == "tags" and markup:
            lines.append(f"- Keep each of these, once: {markup}")
        else:
            quote = f' ("{strip_tags(finding.quote)}")' if finding.quote else ""
            lines.append(_line(f"- {finding.message}{quote}"))
    return "\n".join(dict.fromkeys(lines))


def _correction_lines(states: Sequence[QueryState], family: Family = GENERAL) -> list[str]:
    """The lines that tell a model what reviewers corrected.

    Where the term is unknown, only its example is shown, until a candidate has had either wording.
    """
    lines = dict.fromkeys(
        _correction(each, family)
        for state in states
        for each in state.corrections
        if each.term
        or any(each.is_undone_by(c.text) or each.is_followed_by(c.text) for c in state.candidates)
    )
    return ["Reviewers corrected these words, so use theirs:", *lines] if lines else []


def _correction(correction: Correction, family: Family) -> str:
    if correction.term:
        return _term(Term(correction.term, correction.new), family)
    return _line(f'"{correction.new}", not "{correction.old}"')


def _without_markup(example: Precedent) -> tuple[str, str]:
    """An example's two texts with no tags but those of hidden text, and those only if both have as many."""
    texts = [re.split(r"<x\d+/>", PAIR_TAG.sub("", text)) for text in (example.source, example.text)]
    tags = [f"<x{n}/>" if len(texts[0]) == len(texts[1]) else "" for n in range(1, max(map(len, texts)))]
    source, translation = (
        _line(first + "".join(tag + piece for tag, piece in zip(tags, rest, strict=False)))
        for first, *rest in texts
    )
    return source, translation


def _shown(state: QueryState, extras: Extras) -> str:
    """The query's text as the model sees it, with the planted terms already translated."""
    text = wire.show(state.query.text)
    if not extras.planted:
        return text
    targets = {term.source.lower(): term.target for term in extras.planted}
    choices = "|".join(map(re.escape, sorted(targets, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w<`/])(?:{choices})(?=s?\b)", re.IGNORECASE)
    return pattern.sub(lambda found: targets.get(found[0].lower(), found[0]), text)


def _style(style: Style) -> str:
    lines = [f"{_TONES[style.tone]} {style.instructions}".strip()]
    if style.samples:
        lines += ["Follow the style of these:", *(_line(f"{s.source} = {s.target}") for s in style.samples)]
    return "\n".join(filter(None, lines))


def _term(term: Term, family: Family) -> str:
    remarks = [f'never "{word}"' for word in term.forbidden] + ([term.note] if term.note else [])
    pair = (
        Template(family.term).substitute(source=term.source, target=term.target)
        if term.target
        else term.source
    )
    return _line(f"{pair} ({'; '.join(remarks)})" if remarks else pair)


def _wishes(state: QueryState) -> list[str]:
    number, instruction = state.query.number, _line(state.query.instruction)
    form = f"Grammatical number: the form used with {number}. Do not add that number."
    return [form] * bool(number) + [f"The reviewer asks: {instruction}"] * bool(instruction)


def _place(state: QueryState) -> list[str]:
    names = filter(None, (state.query.title, *state.query.headings))
    path = dict.fromkeys(strip_tags(name)[:_PLACE_CHARS] for name in names)
    return [f"Section: {' > '.join(path)}"] if path else []


def _surroundings(states: Sequence[QueryState]) -> list[str]:
    """Notes that say where a short text stands.

    In a batch its neighbours show that, so only a table's header is given.
    """
    found = [state.query.surroundings for state in states if state.query.surroundings]
    headers = dict.fromkeys(each.header for each in found if each.header)
    notes = [f"Table header: {header}" for header in headers]
    if len(states) == 1 and found and found[0].text:
        notes.append(f"{_SURROUNDED[found[0].kind]}: {found[0].text}")
    return notes


def _line(text: str) -> str:
    return " ".join(text.split())


def _turn(asked: str, answered: str) -> Messages:
    return Message("user", wire.show(asked)), Message("assistant", wire.show(answered))


def _turns(pairs: Iterable[tuple[str, str]]) -> Messages:
    return tuple(message for pair in pairs for message in _turn(*pair))


def _numbered_turn(pairs: Sequence[tuple[str, str]]) -> Messages:
    """One turn that shows the pairs as a batch; none if there are no pairs."""
    if not pairs:
        return ()
    asked, answered = (batches.numbered([*map(wire.show, side)]) for side in zip(*pairs, strict=True))
    return Message("user", asked), Message("assistant", answered)
