"""The parts of a unit that go to the model, and how their translations become the unit's phrase."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from para_bot.document.format import Prose
from para_bot.document.page import Unit
from para_bot.document.phrase import (
    Phrase,
    Sample,
    Tag,
    hide_characters,
    numbered,
    rename_tags,
    show_characters,
    tag_name,
    tag_names,
    unwrap,
)
from para_bot.tags import TAG, count_words, strip_tags

_LEADING = re.compile(r"<(x\d+)/>\s*")
_TRAILING = re.compile(r"(?<!\s)\s*<(x\d+)/>$")
_ENCLOSING = re.compile(r"(<([abig]\d+)>\s*)(.*?)(?<!\s)(\s*</\2>)", re.S)

Earlier = tuple[str, str]  # an older source and its translation, for the model to revise


class Segment(Struct, frozen=True, eq=False):
    """A unit, some of its sentences, or a title inside it: one text for the model."""

    text: str  # with its tags numbered from 1, so that equal texts look the same wherever they stand
    source: str  # as it stands in the unit
    names: Mapping[str, str]  # from the tags of `text` to the unit's
    lead: str  # markup at the edges, which the model need not see
    trail: str
    earlier: Earlier | None
    before: str  # the translation of the unit's sentences before it
    characters: Mapping[str, str]  # tags that the model sees as the characters that they spell
    code: Mapping[str, str]  # the inline code behind the tags of `text`
    sense: str = ""  # see `Unit.sense`
    sample: Sample | None = None  # if it is one form of a plural

    @property
    def key(self) -> tuple[str, Earlier | None, str]:
        """A value that is equal for segments that can share one answer."""
        return self.text, self.earlier, repr(self.sample) if self.sample else self.sense

    @property
    def unseen_number(self) -> str:
        """The number that it is to be worded for, if its text does not show that."""
        return self.sample.number if self.sample and not self.characters else ""

    def lacks_number(self, translation: str) -> bool:
        """Return whether a translation has no place for the placeholder that its text shows as a number.

        Where the number may go, "one list" and a dual will do. But "list" for "1 list" has only lost it, as
        a model is apt to after the number of its line in a batch.
        """
        if not self.sample:
            return False
        is_cut = self.text.startswith(("0 ", "1 ")) and count_words(translation) < count_words(self.text)
        if self.sample.may_go and not is_cut:
            return False
        text = hide_characters(rename_tags(translation, self.names), self.characters)
        return any(tag not in text for tag in self.characters)

    def in_unit(self, translation: str, unit: Unit, prose: Prose) -> str:
        """Return a translation of `text` with the unit's tags, line breaks and edges."""
        if translation == self.text:
            return self.lead + self.source + self.trail
        text = hide_characters(rename_tags(translation, self.names), self.characters)
        return self.lead + prose.wrap(unit, text, self.source) + self.trail


class Revision(Struct, frozen=True, dict=True):
    """A unit's new phrase, with holes for what the model has yet to translate."""

    parts: tuple[Segment | str, ...]
    tags: Mapping[str, Tag]
    values: Mapping[tuple[str, int], Segment] = {}  # titles, by tag and position
    kept: str = ""  # the wording that comes from an existing translation
    dropped: bool = False  # whether any of the unit's old translation goes
    unpatched: bool = False  # a link or code span changed that the translation does not have
    forms: Mapping[str, tuple["Revision", ...]] = {}  # of a plural, by its tag

    @property
    def sentences(self) -> list[Segment]:
        return [part for part in self.parts if isinstance(part, Segment)]

    @cached_property
    def segments(self) -> Sequence[Segment]:
        segments = [part for part in self.parts if isinstance(part, Segment)]
        segments += self.values.values()
        for forms in self.forms.values():
            segments += [segment for form in forms for segment in form.segments]
        return segments

    @property
    def builds_on_old(self) -> bool:
        """Whether it keeps or revises words of an existing translation."""
        return bool(self.kept) or any(segment.earlier for segment in self.segments)

    def phrase(self, fill: Callable[[Segment], str]) -> Phrase:
        """Return the phrase, with the text that `fill` gives for each segment."""
        text = "".join([part if isinstance(part, str) else fill(part) for part in self.parts])
        if not self.tags:
            return Phrase(text)
        tags = {name: self.tags[name] for name in tag_names(text)}
        for (name, index), segment in self.values.items():
            if tag := tags.get(name):
                values = list(tag.values)
                values[index] = values[index].with_text(fill(segment))
                tags[name] = replace(tag, values=tuple(values))
        for name in self.forms.keys() & tags.keys():
            tags[name] = replace(tags[name], values=tuple(x.phrase(fill) for x in self.forms[name]))
        return Phrase(text, tags)

    def tags_of(self, segment: Segment) -> Mapping[str, Tag]:
        """Return the tags that the names in one of its segments stand for."""
        forms = (form for each in self.forms.values() for form in each)
        return next((form.tags_of(segment) for form in forms if segment in form.segments), self.tags)

    def with_values(self, name: str, tag: Tag, known: Mapping[str, Phrase], prose: Prose) -> "Revision":
        """Return it with `tag`, whose values are taken from `known`, by their key, or else translated."""
        values = dict(self.values)
        for index, value in enumerate(tag.values):
            if value.key not in known and isinstance(segment := segment_of(value, prose), Segment):
                values[name, index] = segment
        filled = replace(tag, values=tuple(known.get(value.key, value) for value in tag.values))
        return replace(self, tags={**self.tags, name: filled}, values=values)


def afresh(unit: Unit, prose: Prose, remembered: str = "") -> Revision:
    """Return the revision that translates all of a unit, or fills it with a `remembered` translation."""
    phrase = unit.phrase
    whole = prose.wrap(unit, remembered, phrase.text) if remembered else segment_of(phrase, prose)
    if unit.sense and isinstance(whole, Segment):
        whole = replace(whole, sense=unit.sense)
    revision = Revision((whole,), phrase.tags, kept=remembered, dropped=True)
    for name, tag in phrase.tags.items():
        if tag.values:
            revision = revision.with_values(name, tag, {}, prose)
    return revision


def segment_of(
    phrase: Phrase, prose: Prose, earlier: Earlier | None = None, before: str = ""
) -> Segment | str:
    """Return the segment that translates `phrase`; or its text, if it has no word to translate."""
    if not phrase.has_prose:
        return phrase.text
    lead, source, trail = _split_edges(phrase)
    characters = prose.characters(phrase.with_text(source))
    text = show_characters(source, characters)
    names = numbered(phrase.with_text(text))
    return Segment(
        text=unwrap(rename_tags(text, names)),
        source=source,
        names={shown: name for name, shown in names.items()},
        lead=lead,
        trail=trail,
        earlier=earlier and _as_shown(earlier, names, set(tag_names(lead + trail)), characters),
        before=strip_tags(before),
        characters=characters,
        code={names[name]: written for name, written in phrase.code.items() if name in names},
        sample=phrase.sample,
    )


def _split_edges(phrase: Phrase) -> tuple[str, str, str]:
    """Return the tags before the sentence that are no part of it, the sentence, and the tags after it.

    Of `<x1/> <b2>Try it</b2>`, where `<x1/>` is an icon, the model sees only "Try it".
    """
    lead, text, trail = "", phrase.text, ""
    while text.startswith("<") or text.endswith(">"):
        if (found := _LEADING.match(text)) and phrase.tags[found[1]].is_decoration:
            lead, text = lead + found[0], text[found.end() :]
        elif (found := _TRAILING.search(text)) and phrase.tags[found[1]].is_decoration:
            text, trail = text[: found.start()], found[0] + trail
        elif found := _ENCLOSING.fullmatch(text):
            lead, text, trail = lead + found[1], found[3], found[4] + trail
        else:
            break
    return lead, text, trail


def _as_shown(
    earlier: Earlier, names: dict[str, str], edges: set[str], characters: Mapping[str, str]
) -> Earlier:
    """Return the earlier pair without the tags in `edges`, and with the others named as in the segment."""

    def without_edges(text: str) -> str:
        return TAG.sub(lambda tag: "" if tag_name(tag[0]) in edges else tag[0], text)

    source, translation = (without_edges(show_characters(text, characters)) for text in earlier)
    gone = [name for name in dict.fromkeys(tag_names(source + translation)) if name not in names]
    shown = names | {name: f"{name[0]}{n}" for n, name in enumerate(gone, len(names) + 1)}
    return unwrap(rename_tags(source, shown)).strip(), unwrap(rename_tags(translation, shown)).strip()
