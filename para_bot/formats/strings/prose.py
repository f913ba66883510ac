"""Writes a translation into a string, so that its placeholders still work."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import cast

from msgspec import structs

from para_bot.document.format import Comparable, Message, MisfitError, Prose
from para_bot.document.page import Unit
from para_bot.document.phrase import Phrase, Tag, tag_name, tag_names
from para_bot.formats.markdown.compare import with_same_tags
from para_bot.formats.strings import bars, icu, messages
from para_bot.formats.strings.messages import MARK, Context
from para_bot.formats.strings.placeholders import mask
from para_bot.tags import TAG, is_balanced

_SYNTAX = "{}<|@"  # what some library of messages would read as more than text
_CONTROL = re.compile("[\0-\x1f\x7f\x85\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_APOSTROPHE = re.compile(r"(?<!')'(?!')")
_OPENING_QUOTE = re.compile(r"(?<![^\s(\[])'(?!')(?=\S)")
_BEFORE_TAG = re.compile(rf"(?<!')'({TAG.pattern})")


def escaped(string: str) -> str:
    """Return a string as it stands between the quotes of a line of the text."""
    return json.dumps(string, ensure_ascii=False)[1:-1]


class StringsProse(Prose):
    def write(self, unit: Unit, phrase: Phrase, trusted: str) -> str:
        if phrase.tags == unit.phrase.tags and phrase.plain == unit.plain:
            return unit.raw
        phrase = _with_safe_apostrophes(phrase.with_text(phrase.text.strip()), unit.raw + trusted)
        if not phrase.text:
            raise MisfitError("it is empty")
        allowed = "".join(TAG.sub("", each.text) for each, _ in _texts(unit.phrase)) + trusted
        for each, in_choice in _texts(phrase):
            _check_text(each, allowed, _context(unit), in_choice=in_choice)
            in_order = each if unit.has_forms else unit.phrase
            if not trusted and _order(each, tag_names(each.text)) != _order(in_order, _by_number(in_order)):
                raise MisfitError("placeholders that are filled by position changed their order")
        if re.search(MARK, string := phrase.unmasked()) and not re.search(MARK, unit.raw):
            raise MisfitError("one of its choices stands inside markup")
        return escaped(string)

    def characters(self, phrase: Phrase) -> Mapping[str, str]:
        if not (sample := phrase.sample):
            return {}
        counters = (name for name in tag_names(phrase.text) if phrase.tags[name].open == sample.counter)
        return {f"<{name}/>": sample.number for name in counters}

    def message(self, unit: Unit, earlier: tuple[Phrase, Phrase] | None) -> Message:
        texts = earlier and (earlier[0].unmasked(), earlier[1].unmasked())
        return messages.message(unit.phrase.unmasked(), texts, _context(unit))

    def lacks_forms(self, unit: Unit, translation: Phrase, *, by_person: bool) -> bool:
        texts = unit.phrase.unmasked(), translation.unmasked()
        return messages.lacks_forms(*texts, _context(unit), by_person=by_person)

    def compare(self, unit: Unit, source: Phrase, translation: Phrase) -> Comparable:
        """Return a plural's general form alone, since languages differ in the others."""
        if unit.has_forms:
            source, translation = (_general_form(unit, each) for each in (source, translation))
        elif source.sample and source.sample.may_go and source.sample.counter not in translation.unmasked():
            source = mask(source.unmasked().replace(source.sample.counter, ""), _context(unit).protect)
        return with_same_tags(_unquoted(source), _unquoted(translation))


def _context(unit: Unit) -> Context:
    return cast(Context, unit.context)


def _general_form(unit: Unit, phrase: Phrase) -> Phrase:
    string = phrase.unmasked()
    is_icu = icu.choices(string) or icu.choices(unit.phrase.unmasked())
    form = icu.general_form(string) if is_icu else bars.split(string)[-1]
    return mask(form.strip(), _context(unit).protect)


def _unquoted(phrase: Phrase) -> Phrase:
    """Return the phrase with `{name}` for `'{name}'`. Outside ICU, a translator may choose other quotes."""
    tags = {
        x: Tag(tag.open[1:-1], kind="placeholder") for x, tag in phrase.tags.items() if tag.kind == "quoted"
    }
    return Phrase(phrase.text, phrase.tags | tags)


def _texts(phrase: Phrase, *, in_choice: bool = False) -> Iterator[tuple[Phrase, bool]]:
    """Yield a phrase and each form inside it, with whether that stands between ICU's braces."""
    yield phrase, in_choice
    for tag in phrase.tags.values():
        for value in tag.values:
            yield from _texts(value, in_choice=tag.open.startswith("{"))


def _check_text(phrase: Phrase, allowed: str, context: Context, *, in_choice: bool) -> None:
    """Raise `MisfitError` if a string or one of its forms has more syntax than the prose in `allowed`."""
    prose = TAG.sub("", phrase.text)
    if not is_balanced(phrase.text) or _CONTROL.search(prose):
        raise MisfitError("its tags overlap, or it holds control characters")
    has_printf = any(tag.open.startswith("%") for tag in phrase.tags.values())
    for char in _SYNTAX + "%" * has_printf:
        if prose.count(char) > allowed.count(char):
            raise MisfitError(f"it adds a `{char}`, which a program may read as syntax")
    bare = Phrase(phrase.text, {x: Tag("⟦choice⟧") if tag.values else tag for x, tag in phrase.tags.items()})
    if _markup(mask(bare.unmasked(), (MARK, *context.protect), in_choice=in_choice)) != _markup(bare):
        raise MisfitError("its placeholders would not be read as the source's are")


def _with_safe_apostrophes(phrase: Phrase, known: str, *, in_choice: bool = False) -> Phrase:
    """Return the phrase with typographic apostrophes if ICU would take one of its own for a quote.

    `l'{name}` prints "l{name}". What `known` has already is the app's way. If that doubles its apostrophes,
    as in `it''s`, no single one is safe.
    """
    text = phrase.text

    def is_quoted(written: str) -> bool:
        tag = phrase.tags[tag_name(written)]
        markup = tag.close if written[1] == "/" else tag.open
        return markup.startswith(("{", "<", "#", "'")) and escaped(f"'{markup}") not in known

    ends_form = in_choice and text.endswith("'")
    if "'" in text and (ends_form or "''" in known or any(map(is_quoted, _BEFORE_TAG.findall(text)))):
        text = _APOSTROPHE.sub("’", _OPENING_QUOTE.sub("‘", text))
    tags = {}
    for name, tag in phrase.tags.items():
        values = tuple(_with_safe_apostrophes(value, known, in_choice=True) for value in tag.values)
        tags[name] = structs.replace(tag, values=values)
    return Phrase(text, tags)


def _by_number(phrase: Phrase) -> list[str]:
    """Return the names of a phrase's tags in the order that its source has them in."""
    return sorted(tag_names(phrase.text), key=lambda name: int(name[1:]))


def _order(phrase: Phrase, names: list[str]) -> tuple[list[str], list[str]]:
    """Return the keys of the tags that shape the string, and of those that are filled by position."""
    tags = [phrase.tags[name] for name in names]
    return [tag.key for tag in tags if tag.ordered], [tag.key for tag in tags if tag.kind == "positional"]


def _markup(phrase: Phrase) -> Counter[str]:
    """Return the tags that must survive being written and read again."""
    return Counter(tag.key for tag in phrase.tags.values() if tag.kind not in ("name", "argument"))
