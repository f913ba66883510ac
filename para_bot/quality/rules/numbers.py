"""Rules on numbers, versions and units. The way a number is written may change; its value may not."""

import re
from collections import Counter
from functools import lru_cache

from para_bot.languages import profile
from para_bot.quality.amounts import Amount, amounts, has_word_for, hidden_amounts, is_spelled
from para_bot.quality.numerals import Numeral, numerals
from para_bot.quality.rules.pair import Fault, Faults, Pair
from para_bot.results import Severity
from para_bot.tags import strip_tags

_DIGIT = re.compile(r"\d")
_VERSIONED = re.compile(r"(?:\bv|\b[Vv]ersions? |\b[A-Z][\w.]+ )$")
_NOT_A_NAME = re.compile(r"(?:^|[.!?] )\w+ $")
_NAME = re.compile(r"([A-Z][A-Za-z.]+) v?$")
_MINUS = re.compile(r"(?:^|[ (])[-−]$")
_SMALL = 12  # up to here, translators move freely between digits, words and the names of months
_LONGEST = 16  # digits of a number that someone might spell out

_amounts = lru_cache(maxsize=16)(amounts)  # both rules read the same two texts


def _match(pair: Pair) -> tuple[list[tuple[Amount, Amount]], list[Amount], list[Amount]]:
    """Three lists of amounts: those that are kept, each with its translation; the lost; the added."""
    added = list(_amounts(pair.target_prose, pair.target_lang))
    kept, lost = [], []
    for amount in _amounts(pair.source_prose, pair.source_lang):
        n = next((n for n, other in enumerate(added) if not amount.readings.isdisjoint(other.readings)), None)
        if n is None:
            lost.append(amount)
        else:
            kept.append((amount, added.pop(n)))
    return kept, lost, added


def numbers(pair: Pair) -> Faults:
    yield from _in_digits(pair)
    yield from _in_words(pair)


def _in_digits(pair: Pair) -> Faults:
    if not _DIGIT.search(pair.source_prose) and not _DIGIT.search(pair.target_prose):
        return
    kept, lost, added = _match(pair)
    for amount, _ in kept:
        yield from _misspelled(amount, pair)
    if not lost and not added:
        yield from _swapped(kept)
        return
    lost, added = _without_regrouped(lost, added, pair)
    added = [amount for amount in added if not is_spelled(amount, pair.source_prose, pair.source_lang)]
    if idiomatic := _idiomatic(pair):
        added = [amount for amount in added if idiomatic.isdisjoint(amount.readings)]
        lost = [amount for amount in lost if added or idiomatic.isdisjoint(amount.readings)]
    if lost and added:
        yield _changed(lost, added, pair)
        return
    said = {reading for amount, _ in kept for reading in amount.readings}
    for amount in lost:
        # A number that the source repeats need not be repeated.
        if said.isdisjoint(amount.readings) and not is_spelled(amount, pair.target_prose, pair.target_lang):
            zero_padded = amount.text.startswith("0") and amount.text != "0"
            unsure = _is_small(amount) and (zero_padded or not profile(pair.target_lang).numbers)
            yield Fault("minor" if unsure else "major", f"The number {amount.phrase} is lost.", amount.text)
    for amount in added:
        if said.isdisjoint(amount.readings) and not _is_small(amount) and not amount.scaled:
            yield Fault("major", f"The number {amount.phrase} is not in the source.", amount.text)


def _swapped(kept: list[tuple[Amount, Amount]]) -> Faults:
    """A fault if a unit or a name has gone to another number: "3 tries in 30 s" as "30 essais en 3 s"."""
    for label in (_unit_of, _name_of):
        had, has = ([label(amounts[side]) for amounts in kept] for side in (0, 1))
        for n, each in enumerate(had):
            if each and had.count(each) == has.count(each) == 1 and has[n] != each:
                right, wrong = kept[n][0], kept[has.index(each)][1]
                if right.readings.isdisjoint(wrong.readings):
                    yield Fault(
                        "major", f"The numbers {right.text} and {wrong.text} are swapped.", wrong.text
                    )
                    return


def _unit_of(amount: Amount) -> str:
    return amount.unit


def _name_of(amount: Amount) -> str:
    """The name that a version follows, such as "Python" before 3.12."""
    found = "." in amount.text and _NAME.search(amount.before)
    return found[1] if found else ""


def _in_words(pair: Pair) -> Faults:
    """A fault if a number that the source spells out is changed, as "three tries" to "deux essais"."""
    in_source = [each for each in numerals(pair.source_prose, pair.source_lang) if each.value > 1]
    if not in_source:
        return
    spelled = _numbers(pair.source_prose, pair.source_lang)
    written = _numbers(pair.target_prose, pair.target_lang)
    lost = [each for each in in_source if not _is_said(each, written, pair.target_prose, pair.target_lang)]
    if not lost:
        return
    # Where the word for "five hundred" is not on record, only the rest of the number is read.
    known = {1, *map(int, _idiomatic(pair)), *(each.value % 100 for each in lost)}
    for each in written:
        if each.value not in known and not _is_said(each, spelled, pair.source_prose, pair.source_lang):
            if each.text.isdigit() and each.value > _SMALL:
                continue  # reported as a number that the source lacks
            yield Fault(
                "major",
                f'The source has "{lost[0].text}" where the translation has "{each.text}".',
                each.text,
            )
            return


def _numbers(prose: str, lang: str) -> list[Numeral]:
    """The whole numbers of a text, in words and in digits."""
    found = list(numerals(prose, lang))
    for amount in _amounts(prose, lang):
        for reading in sorted(amount.readings):
            if reading.isdigit() and len(reading) < _LONGEST:
                found.append(Numeral(amount.text, int(reading), (int(reading),)))
    return found


def _is_said(numeral: Numeral, others: list[Numeral], prose: str, lang: str) -> bool:
    """Whether the other text, whose numbers are `others`, has this number in digits or in words."""
    values = {other.value for other in others}
    return (
        values.issuperset(numeral.parts)
        or numeral.value in values
        or has_word_for(numeral.value, prose, lang)
    )


def _idiomatic(pair: Pair) -> set[str]:
    """The numbers that a translator may use or leave out for the source's idioms, such as 24/7."""
    found: set[str] = set()
    for idiom, values in profile(pair.source_lang).idioms.items():
        if re.search(idiom, pair.source_prose, re.IGNORECASE):
            found.update(map(str, values))
    return found


def _is_small(amount: Amount) -> bool:
    return amount.text.isdigit() and len(amount.text) < 3 and int(amount.text) <= _SMALL


def _misspelled(amount: Amount, pair: Pair) -> Faults:
    """Faults in a number whose digits are right: a version with a decimal comma, or a lost minus."""
    text = amount.text
    if "." in text and text not in pair.target_prose and text.replace(".", ",") in pair.target_prose:
        named = _VERSIONED.search(amount.before) and not _NOT_A_NAME.search(amount.before)
        if named and not amount.unit and not amount.scaled:
            yield Fault("major", f"Write the version {text} with its dot.", text.replace(".", ","))
    elif _MINUS.search(amount.before) and not re.search(
        f"[-−–－负負] ?0*{amount.digit_groups[0]}", pair.target_prose
    ):
        yield Fault("major", f"The number -{text} has lost its sign.", text)


def _without_regrouped(
    lost: list[Amount], added: list[Amount], pair: Pair
) -> tuple[list[Amount], list[Amount]]:
    """Drop what only differs in how digits are grouped: 4.40 and 4:40, 2024-01-15 and 15.01.2024."""
    lost_groups = Counter(group for amount in lost for group in amount.digit_groups)
    added_groups = Counter(group for amount in added for group in amount.digit_groups)
    if len(lost) != len(added) and lost_groups == added_groups:
        return [], []
    for amount in list(lost):
        if amount.scaled and profile(pair.target_lang).scales and amount.phrase not in pair.target_prose:
            continue
        # "10k" kept as it is, "5 kg" as 5千克, or a word for "million" that is not on record.
        twins = [b for b in added if _is_twin(amount, b)]
        if twins:
            lost.remove(amount)
            added.remove(twins[0])
    return lost, added


def _is_twin(lost: Amount, added: Amount) -> bool:
    """Whether two amounts have the same digits, and only one has a scale, as "5 million" and "5"."""
    if lost.scaled:
        return not added.scaled and _digits(lost) == _digits(added)
    return added.scaled and lost.digit_groups == added.digit_groups


def _digits(amount: Amount) -> str:
    return re.sub(r"\D", "", amount.text).strip("0")


def _changed(lost: list[Amount], added: list[Amount], pair: Pair) -> Fault:
    """The fault for numbers that were replaced by others.

    It is critical, unless translators make such changes too: miles to km, 24 hours to 1 day, '19 to 2019.
    """
    converted = profile(pair.source_lang).converted
    plausible = (
        (converted and re.search(rf"\d[ -]?(?:{converted})\b", pair.source_prose))
        or any(amount.scaled for amount in lost + added)
        or all(any(_is_next_unit(a, b) for b in added) for a in lost)
        or all(any(_is_same_year(a.text, b.text) for b in added) for a in lost)
        or (len(lost) != len(added) and all(is_spelled(a, pair.target_prose, pair.target_lang) for a in lost))
    )
    severity: Severity = "major" if plausible else "critical"
    old, new = (", ".join(amount.phrase for amount in side[:5]) for side in (lost, added))
    return Fault(severity, f"The source has {old} where the translation has {new}.", added[0].text)


def _is_next_unit(one: Amount, other: Amount) -> bool:
    """Whether one may be the other in a larger unit, as "60 s" is "1 min"."""
    return bool(one.unit and other.unit) and one.unit != other.unit and "1" in (one.text, other.text)


def _is_same_year(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) == 2 and long in (f"19{short}", f"20{short}")


def units(pair: Pair) -> Faults:
    in_source = hidden_amounts(pair.source, pair.source_lang) if "<x" in pair.source else []
    if _DIGIT.search(pair.source_prose):
        in_source += _amounts(pair.source_prose, pair.source_lang)
    if not in_source:
        return
    written: dict[str, dict[str, str]] = {}  # the translation's phrases, by number and unit
    hidden = hidden_amounts(pair.target, pair.target_lang)
    for other in _amounts(pair.target_prose, pair.target_lang) + hidden:
        for reading in other.readings:
            written.setdefault(reading, {})[other.unit] = other.phrase
    for amount in in_source:
        # In "5 s or 5 ms", each 5 may find its unit at either place. An unknown unit may be the right one.
        phrases = {unit: text for r in sorted(amount.readings) for unit, text in written.get(r, {}).items()}
        if amount.unit and phrases and amount.unit not in phrases and "" not in phrases:
            wrong = min(phrases.values())
            yield Fault(
                "critical",
                f"The source has {amount.phrase} where the translation has {wrong}.",
                strip_tags(wrong),
            )
