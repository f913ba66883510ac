"""Writes a translation into a string, so that its placeholders still work."""

import json
import re
from collections import Counter
from typing import cast

from msgspec import structs

from para_bot.document.format import Comparable, MisfitError, Prose
from para_bot.document.page import Unit
from para_bot.document.phrase import Phrase, Tag, tag_names
from para_bot.formats.markdown.compare import with_same_tags
from para_bot.formats.strings.placeholders import mask
from para_bot.tags import TAG, is_balanced

_SYNTAX = "{}<|@"  # what some library of messages would read as more than text
_CONTROL = re.compile("[\0-\x1f\x7f\x85\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def escaped(string: str) -> str:
    """Return a string as it stands between the quotes of a line of the text."""
    return json.dumps(string, ensure_ascii=False)[1:-1]


class StringsProse(Prose):
    def write(self, unit: Unit, phrase: Phrase, trusted: str) -> str:
        if phrase.tags == unit.phrase.tags and phrase.plain == unit.plain:
            return unit.raw
        phrase = _with_safe_apostrophes(phrase.with_text(phrase.text.strip()))
        prose, allowed = _all_prose(phrase), _all_prose(unit.phrase) + trusted
        if not phrase.text or not is_balanced(phrase.text) or _CONTROL.search(prose):
            raise MisfitError("its tags overlap, or it is empty or holds control characters")
        has_printf = any(tag.open.startswith("%") for tag in phrase.tags.values())
        for char in _SYNTAX + "%" * has_printf:
            if prose.count(char) > allowed.count(char):
                raise MisfitError(f"it adds a `{char}`, which a program may read as syntax")
        if not trusted and _order(phrase) != _order(unit.phrase):
            raise MisfitError("placeholders that are filled by position changed their order")
        string = phrase.unmasked()
        if _markup(mask(string, cast(tuple[str, ...], unit.context))) != _markup(phrase):
            raise MisfitError("its placeholders would not be read as the source's are")
        return escaped(string)

    def compare(self, unit: Unit, source: Phrase, translation: Phrase) -> Comparable:
        return with_same_tags(_without_branches(source), _without_branches(translation))


def _all_prose(phrase: Phrase) -> str:
    values = (value for tag in phrase.tags.values() for value in tag.values)
    return TAG.sub("", phrase.text) + "".join(map(_all_prose, values))


def _with_safe_apostrophes(phrase: Phrase, *, in_choice: bool = False) -> Phrase:
    """Return the phrase with no plain apostrophe before a brace or `#`, since ICU takes that for a quote."""
    text, tags = re.sub(r"(?<=\w)'$", "’", phrase.text) if in_choice else phrase.text, {}
    for name, tag in phrase.tags.items():
        if tag.open.startswith(("{", "#")):
            text = re.sub(rf"(?<=\w)'(?=<{name}/>)", "’", text)
        values = tuple(_with_safe_apostrophes(value, in_choice=True) for value in tag.values)
        tags[name] = structs.replace(tag, values=values)
    return Phrase(text, tags)


def _order(phrase: Phrase) -> tuple[list[str], list[str]]:
    """Return the keys of the tags that shape the string, and of those that are filled by position."""
    tags = [phrase.tags[name] for name in tag_names(phrase.text)]
    return [tag.key for tag in tags if tag.ordered], [tag.key for tag in tags if tag.kind == "positional"]


def _markup(phrase: Phrase) -> Counter[str]:
    """Return the tags that must survive being written and read again."""
    found = Counter(tag.key for tag in phrase.tags.values() if tag.kind != "name")
    return sum((_markup(value) for tag in phrase.tags.values() for value in tag.values), found)


def _without_branches(phrase: Phrase) -> Phrase:
    """Return the phrase with just the variable of each plural, since languages differ in their forms."""
    tags = {
        name: Tag(tag.open.partition(",")[0] + "}", kind=tag.kind) if tag.kind == "choice" else tag
        for name, tag in phrase.tags.items()
    }
    return Phrase(phrase.text, tags)
