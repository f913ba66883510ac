"""Plurals with a key for each form: i18next's `cups_one`, or Rails's and Hugo's `cups.one`."""

import re
from collections.abc import Collection, Container, Iterator, Mapping

from para_bot.formats.keyed.nodes import Key
from para_bot.formats.strings.plurals import CATEGORIES, WORD_FOR_ONE, Form, Plural, categories, is_inflected
from para_bot.languages import base_language

_ENDING = re.compile(rf"(?:^|(?<=_))(?:{'|'.join(CATEGORIES)}|plural|[0-5])$")
_BESIDE_FORMS = frozenset({*CATEGORIES, "0", "1", "id", "description", "hash", "leftdelim", "rightdelim"})
# Where i18next 3 does not number the forms in CLDR's order.
_NUMBERED = {"sl": ["other", "one", "two", "few"], "lv": ["one", "other", "zero"]}
_THE_REST = re.compile(r"\b(?:others?|else)\b", re.I)
Forms = dict[Key, Form]


def with_ending(key: Key, ending: str) -> Key:
    """Return the key of another form of the same plural."""
    return (*key[:-1], _ENDING.sub(ending, key[-1]))


def kin(key: Key) -> list[Key]:
    """Return the keys that the general form has, if `key` is that of a plural's form."""
    if not _ENDING.search(key[-1]):
        return [(*key[:-1], f"{key[-1]}_plural")]
    return [with_ending(key, "other"), with_ending(key, "plural")]


def as_plural(key: Key) -> list[Key]:
    """Return the keys that the general form would have, if the string at `key` were a plural."""
    return [(*key[:-1], f"{key[-1]}_other"), (*key, "other")]


def plurals(
    strings: Mapping[Key, str], translated: Container[Key], languages: tuple[str, str]
) -> Iterator[tuple[list[Key], Forms]]:
    """Yield the keys of each plural among a source's `strings`, with the forms that take their place.

    Those are the language's, and any others that are `translated` already.
    """
    tables = plural_tables(strings)
    for key, text in strings.items():
        if key[-1].endswith("_other") or (key[-1] == "other" and key[:-1] in tables):
            yield from _by_category(key, strings, translated, languages)
        elif key[-1].endswith("_plural") and "{{count" in text:
            yield from _by_number(key, strings, translated, languages)
        elif "count" in text.lower():
            yield from _only_in_translation(key, strings, translated, languages)


def plural_tables(keys: Collection[Key]) -> set[Key]:
    """Return the keys that hold `other`, and nothing but a plural's forms and Hugo's notes on them."""
    crowded = {key[:-1] for key in keys if key[-1] not in _BESIDE_FORMS}
    return {key[:-1] for key in keys if key[-1] == "other"} - crowded


def _only_in_translation(
    key: Key, strings: Mapping[Key, str], translated: Container[Key], languages: tuple[str, str]
) -> Iterator[tuple[list[Key], Forms]]:
    """Yield the forms that a team gave a string such as "{{count}} selected", which needs none itself."""
    for other in as_plural(key):
        if other not in strings and any(with_ending(other, x) in translated for x in ("few", "other")):
            for _, forms in _by_category(other, {other: strings[key]}, translated, languages):
                yield [key], ({key: Form(strings[key], None)} if key in translated else {}) | forms


def _by_category(
    other: Key, strings: Mapping[Key, str], translated: Container[Key], languages: tuple[str, str]
) -> Iterator[tuple[list[Key], Forms]]:
    ordinal = other[-1].endswith("_ordinal_other")
    keys = {label: with_ending(other, label) for label in CATEGORIES}
    texts = {label: strings[key] for label, key in keys.items() if key in strings}
    # `step_one`, `step_two` and `step_other` are no plural, nor is Hugo's lone `other = "Read more"`.
    is_usual = "one" in texts and texts.keys() <= {
        "zero",
        *categories(languages[0], ordinal=ordinal, rare=True),
    }
    counter = Plural(texts, languages).counter(texts["other"])
    is_counted = "count" in counter.lower()
    own = [label for label, key in keys.items() if key in translated]
    has_own_forms = other[-1] == "other" and len(texts) == 1 and len(own) > 1
    if not (is_usual or ordinal or is_counted or has_own_forms):
        return
    is_unproven = is_usual and not (ordinal or counter or _differ_in_number(texts["one"], texts["other"]))
    if is_unproven and _names_the_rest(texts["one"], texts["other"]):
        return
    replaced = [keys[label] for label in texts]
    if other[-1] == "other" and other[:-1] in translated and categories(languages[1]) == ["other"]:
        yield replaced, {other[:-1]: Form(texts["other"], None)}  # Rails takes one string for all numbers
        return
    if not ordinal and (bare := (*other[:-1], other[-1].removesuffix("_other"))) != other and bare in strings:
        texts.setdefault("one", strings[bare])  # i18next falls back on `cups` where there is no `cups_one`
    # In any language, these libraries show `zero` for 0.
    plural = Plural({"=0" if x == "zero" else x: text for x, text in texts.items()}, languages, ordinal)
    has_zero = "zero" in texts or "zero" in own
    exact = ["=0"] * (has_zero and "zero" not in categories(languages[1], ordinal=ordinal))
    wanted = {*plural.needed(exact, rare=not own), *own, *["zero"] * has_zero}
    if is_unproven:  # the app may ask for each key by its name
        wanted.update(texts)
    labels = {"=0" if x == "zero" and exact else x: keys[x] for x in CATEGORIES if x in wanted}
    yield replaced, {labels[x]: form for x, form in plural.forms(labels).items()}


def _differ_in_number(one: str, other: str) -> bool:
    """Return whether two texts differ only as "A child" and "Children" do."""
    these, those = (re.findall(r"\w+", WORD_FOR_ONE.sub("", text)) for text in (one, other))
    return len(these) == len(those) and all(map(is_inflected, these, those))


def _names_the_rest(one: str, other: str) -> bool:
    """Return whether `other` is the last of some choices, as "Other" or "Something else" is after "First"."""
    return bool(_THE_REST.search(other)) and not re.search(r"(?i)other|else", one) and "{" not in other


def _by_number(
    other: Key, strings: Mapping[Key, str], translated: Container[Key], languages: tuple[str, str]
) -> Iterator[tuple[list[Key], Forms]]:
    """Yield a plural of i18next 3: `cups` and `cups_plural`, or with more forms `cups_0`, `cups_1` and on."""
    if (one := (*other[:-1], other[-1].removesuffix("_plural"))) not in strings:
        return
    labels = _NUMBERED.get(base_language(languages[1])) or categories(languages[1])
    numbered = {with_ending(other, str(n)): label for n, label in enumerate(labels)}
    named = {one: "one", other: labels[-1]}
    usual = numbered if len(labels) > 2 or with_ending(other, "0") in translated else named
    keys = {key: label for key, label in (named | numbered).items() if key in usual or key in translated}
    forms = Plural({"one": strings[one], "other": strings[other]}, languages).forms(set(keys.values()))
    yield [one, other], {key: forms[label] for key, label in keys.items()}
