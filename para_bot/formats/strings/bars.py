"""Plurals whose forms stand between bars, as in `no cups | one cup | {n} cups`. A form is known by place."""

import re

from para_bot.formats.strings.plurals import WORD_FOR_ONE, categories, is_inflected
from para_bot.similarity import letter_likeness

_BAR = re.compile(r"\|(?![^{}]*\})")
_RANGE = re.compile(r"\s*(?:[\[\]]-?\w+,|\{[1-9][\d, ]*\}\s)")  # the form names its own numbers
NUMBER = re.compile(r"\{\s*(?:n|count)\s*\}|%count%|:count\b")
_PLURAL_NOUN = re.compile(r"\w{2,}[^siu]s")
_PARTICIPLE = re.compile(r"\w{3,}(?:ed|ing)")
_ALIKE = 0.8  # of their letters, that "cup" and "cups" share


def split(string: str) -> list[str]:
    return _BAR.split(string)


def is_plural(string: str) -> bool:
    """Return whether a string's bars part the forms of a plural. In "Home | Kettle" they do not."""
    if "|" not in string or "\n" in string or not 2 <= len(forms := split(string)) <= 6:
        return False
    if not all(map(str.strip, forms)) or any(map(_RANGE.match, forms)):
        return False
    one, other = (form.strip().lower() for form in forms[-2:])
    if len(forms) == 2 and NUMBER.search(one) and NUMBER.search(other):
        return not _are_two_counts(one, other)
    if NUMBER.search(other) and (len(forms) > 2 or WORD_FOR_ONE.search(one)):
        return True
    one, other = (WORD_FOR_ONE.sub("", NUMBER.sub("", form)).strip() for form in (one, other))
    same_words = len(one.split()) == len(other.split())
    return letter_likeness(one, other) >= _ALIKE or (same_words and other.startswith(one[:-1] or "\0"))


def _are_two_counts(one: str, other: str) -> bool:
    """Return whether the words that differ are no singular and plural, as in "{n} items | {n} selected"."""
    these, those = (set(re.findall(r"\w+", form)) for form in (one, other))
    these, those = these - those, those - these
    if not (these and those) or any(is_inflected(a, b) or is_inflected(b, a) for a in these for b in those):
        return False
    has_no_singular = all(_PLURAL_NOUN.fullmatch(word) or _PARTICIPLE.fullmatch(word) for word in these)
    return has_no_singular or all(map(_PARTICIPLE.fullmatch, those))


def follows_cldr(key: tuple[str, ...], string: str) -> bool:
    """Return whether a plural is Docusaurus's, Laravel's or Symfony's, which pick its form by CLDR."""
    return (key[-1] == "message" and " | " not in string) or bool(re.search("%count%|:count", string))


def labels(lang: str, in_source: int, count: int = 0, *, by_cldr: bool) -> list[str]:
    """Return the labels of `count` forms; those of a new translation if that is 0, or fits no order.

    vue-i18n takes two forms for 1 and more, and three for 0, 1 and more. A language with further forms gets
    them after those for 0 and 1, so that these are right even if the app has no rule of its own for it.
    """
    own = categories(lang)
    one, more = "one" if "one" in own else "=1", own[-1]
    plain = ["=0", one, more] if in_source > 2 else [one, more]
    from_zero = own if own[:2] == ["zero", "one"] else ["=0", *own]
    if by_cldr:
        orders = [own, categories(lang, rare=True), [one, more]]
    else:
        orders = [from_zero if len(own) > 2 else plain, plain, own, from_zero, [one, more], ["=0", one, more]]
    return next((order for order in orders if len(order) == count), orders[0])
