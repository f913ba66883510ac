"""The forms that a plural needs in a language, and the source text and the sample number for each.

A label is a category of CLDR, such as `few`, or one number, such as `=0`.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from para_bot.document.phrase import Phrase, Sample
from para_bot.formats.strings.placeholders import mask
from para_bot.languages import plural_rule
from para_bot.tags import PAIR_TAG

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
# The best samples come first. A model is less apt to spell out 5 than 2.
_EVERYDAY = tuple(map(str, (5, 2, 3, 4, *range(6, 201), 1, 0)))
_RARE = ("1000000", "2000000", "1.5", "2.5")
_COUNT_WORDS = frozenset({"count", "counter", "n", "num", "number"})
_PLACEHOLDERS = ("placeholder", "positional", "argument")
WORD_FOR_ONE = re.compile(r"\b(?:1|one|an?)\b", re.I)
_SAYS_ONE = re.compile(r"(?<![^\s>(])(?:1|one|an?)(?=[\s<])", re.I)


@cache
def _category(number: str, lang: str, ordinal: bool) -> str:
    return plural_rule(lang, ordinal=ordinal)(Decimal(number))


@cache
def _numbers(lang: str, ordinal: bool) -> dict[str, tuple[str, ...]]:
    """Return the numbers of each category of a language: everyday ones, or else millions or fractions."""

    def among(numbers: tuple[str, ...], label: str) -> tuple[str, ...]:
        return tuple(number for number in numbers if _category(number, lang, ordinal) == label)

    found = {label: among(_EVERYDAY, label) or among(_RARE, label) for label in CATEGORIES}
    return {label: numbers for label, numbers in found.items() if numbers}


def categories(lang: str, *, ordinal: bool = False, rare: bool = False) -> list[str]:
    """Return a language's categories. A `rare` one is only for millions or fractions, as French `many` is."""
    return [label for label, numbers in _numbers(lang, ordinal).items() if rare or numbers[0] in _EVERYDAY]


def is_inflected(one: str, other: str) -> bool:
    """Return whether a word is another, or that with a plural's ending, as "cities" is for "city"."""
    stem = one[: max(3, len(one) - 1)].lower()
    return other.lower().startswith(stem) and 0 <= len(other) - len(one) <= len("ren")


class Form(NamedTuple):
    """What to translate for one form."""

    text: str
    sample: Sample | None


@dataclass(frozen=True, slots=True)
class Plural:
    """A plural of the source, with the language that it is to be translated into."""

    texts: Mapping[str, str]  # by label, with `other` among them
    languages: tuple[str, str]
    ordinal: bool = False
    variable: str = ""  # the name of its number in ICU, where `#` stands for that too
    offset: int = 0

    def needed(self, exact: Collection[str], *, rare: bool) -> list[str]:
        """Return the categories that have a number left beside the `exact` labels. `other` always has."""
        wanted = categories(self.languages[1], ordinal=self.ordinal, rare=rare)
        return [x for x in CATEGORIES if x == "other" or (x in wanted and self._left(x, exact))]

    def is_served_by(self, labels: Collection[str]) -> bool:
        """Return whether forms with these labels are enough: `other` can stand in for one category."""
        wanted = categories(self.languages[1], ordinal=self.ordinal)
        unserved = [x for x in wanted if x == "other" or x not in labels]
        return sum(bool(set(self._left(label, labels)) - {"0", "1"}) for label in unserved) <= 1

    def forms(self, labels: Collection[str]) -> dict[str, Form]:
        """Return the form for each label. It has no sample if its text shows no number and is its own."""
        forms = {label: self._form(label, labels) for label in labels}
        texts = [form.text for form in forms.values()]
        return {
            label: Form(text, sample if sample and (sample.counter or texts.count(text) > 1) else None)
            for label, (text, sample) in forms.items()
        }

    def _left(self, label: str, labels: Collection[str]) -> list[str]:
        """Return the numbers that a label's form is shown for, where other `labels` take some."""
        if label.startswith("="):
            return [str(max(0, int(label[1:]) - self.offset)) if label[1:].isdigit() else label[1:]]
        spare = {"zero": ("0",), "one": ("1",), "two": ("2",)}.get(label, ("5", "6"))
        numbers = _numbers(self.languages[1], self.ordinal).get(label, spare)
        return [number for number in numbers if self._exact(number) not in labels]

    def _exact(self, number: str) -> str:
        return f"={Decimal(number) + self.offset}"

    def _source_label(self, number: str) -> str:
        labels = self._exact(number), _category(number, self.languages[0], self.ordinal)
        return next((label for label in labels if label in self.texts), "other")

    def _form(self, label: str, labels: Collection[str]) -> Form:
        numbers = self._left(label, labels) or self._left(label, ())
        if label.startswith("=") and label in self.texts:
            return self._with_sample(self.texts[label], numbers, is_only=True)
        by_source: dict[str, list[str]] = {}
        for number in numbers:
            by_source.setdefault(self._source_label(number), []).append(number)
        source_label = label if label in by_source else next(iter(by_source))
        text, samples, general = self.texts[source_label], by_source[source_label], self.texts["other"]
        # "One file" will not do where the form is also that for 21.
        if len(by_source) > 1 and (counter := self.counter(general)) and not self.counter(text):
            if len(said := _SAYS_ONE.findall(text)) == 1 and said[0] not in general.split():
                text = _SAYS_ONE.sub(lambda _: counter, text)
            else:
                text, samples = general, [x for x in numbers if x not in samples and x != "0"] or samples
        return self._with_sample(text, samples, is_only=len(numbers) == 1)

    def _with_sample(self, text: str, numbers: list[str], *, is_only: bool) -> Form:
        """Return the form with a number that its text does not hold already."""
        written = re.findall(r"\d+(?:\.\d+)?", re.sub(r"<x\d+/>", "", _plain(mask(text, ()))))
        if not (number := next((each for each in numbers if each not in written), "")):
            return Form(text, Sample(numbers[0]))
        counter = self.counter(text)
        return Form(text, Sample(number, counter, may_go=is_only and self._is_named(counter)))

    def counter(self, text: str) -> str:
        """Return the placeholder that holds the number in one of the texts; empty if none does.

        It is known by its name, or else by standing before a word that another form lacks: `{0} Followers`.
        """
        phrase = mask(text, (), in_choice=bool(self.variable))
        placeholders = {x: tag.open for x, tag in phrase.tags.items() if tag.kind in _PLACEHOLDERS}
        if named := next(filter(self._is_named, placeholders.values()), ""):
            return named
        shared = set.intersection(*(set(re.findall(r"\w+", each)) for each in self.texts.values()))
        counted = re.findall(r"<(x\d+)/>\s*(\w+)", _plain(phrase))
        found = [placeholders[name] for name, word in counted if name in placeholders and word not in shared]
        found += (each for each in placeholders.values() if not _COUNT_WORDS.isdisjoint(_words(each)))
        return next(iter(found), "")

    def _is_named(self, placeholder: str) -> bool:
        name = re.findall(r"\w+", placeholder)[:1]
        is_variable = name and name[0].lower() in (self.variable.lower(), "count") and not self.offset
        return placeholder == "#" or bool(is_variable)


def _plain(phrase: Phrase) -> str:
    return PAIR_TAG.sub("", phrase.text)


def _words(placeholder: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", placeholder)}
