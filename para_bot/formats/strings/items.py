"""Pairs the items of two files' lists by what they hold, so that both can have the same keys."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from para_bot.document.digest import digest
from para_bot.document.format import Kinship
from para_bot.formats.keyed.nodes import Key
from para_bot.sequences import match
from para_bot.similarity import ALIKE, letter_likeness, likeness

# The step to an item that has no id: its index, or after `+` a name for one that has no partner.
_PLACE = re.compile(r"\[(?:\d+|\+.*)\]")
_ADDRESS = re.compile(r"[/#]|\w\.\w")


class Leaf(NamedTuple):
    """One value of a file."""

    key: Key
    sign: str  # equal for the same value under the same key, in whichever item
    text: str  # empty unless it is a string
    is_prose: bool = True


_Item = list[Leaf]


def is_place(step: str) -> bool:
    return step.startswith("[") and bool(_PLACE.fullmatch(step))


def renumbered(keys: Sequence[Key]) -> list[Key]:
    """Return the keys with each item that has no id named by its order among them."""
    places: dict[Key, dict[str, int]] = {}

    def step_of(key: Key, at: int) -> str:
        if not is_place(key[at]):
            return key[at]
        known = places.setdefault(key[:at], {})
        return f"[{known.setdefault(key[at], len(known))}]"

    return [tuple(step_of(key, at) for at in range(len(key))) for key in keys]


def pair_items(these: Sequence[Leaf], those: Sequence[Leaf], kinship: Kinship) -> Callable[[Key], Key]:
    """Return the function that gives a key of `these` the items' names of `those`, or new ones."""
    names: dict[Key, str] = {}

    def visit(ours: Sequence[Leaf], theirs: Sequence[Leaf], start: int) -> None:
        partners = _lists(theirs, start)
        for path, items in _lists(ours, start).items():
            others, at = partners.get(path, []), start + len(path)
            pairs = _Pairing(items, others, at, kinship).pairs()
            for i, item in enumerate(items):
                key = item[0].key[: at + 1]
                if i in pairs:
                    names[key] = others[pairs[i]][0].key[at]
                    visit(item, others[pairs[i]], at + 1)
                elif not key[at].startswith("[+"):
                    names[key] = f"[+{key[at][1:-1]} {digest(''.join(leaf.sign for leaf in item))[:4]}]"

    visit(these, those, 0)
    return lambda key: tuple(names.get(key[: at + 1], step) for at, step in enumerate(key))


def _lists(leaves: Sequence[Leaf], start: int) -> dict[Key, list[_Item]]:
    """Return the items of the outermost lists below step `start`, by the steps from there to each list."""
    lists: dict[Key, dict[str, _Item]] = {}
    for leaf in leaves:
        if (at := next((n for n in range(start, len(leaf.key)) if is_place(leaf.key[n])), None)) is not None:
            lists.setdefault(leaf.key[start:at], {}).setdefault(leaf.key[at], []).append(leaf)
    return {path: list(items.values()) for path, items in lists.items()}


class _Traits(NamedTuple):
    """An item, with the signs that no other item of its list has."""

    words: str
    prose: set[str]
    settings: set[str]
    addresses: set[str]


def _traits(items: Sequence[_Item]) -> list[_Traits]:
    counts = Counter(leaf.sign for item in items for leaf in item)
    found = []
    for item in items:
        telling = [leaf for leaf in item if leaf.text and counts[leaf.sign] == 1]
        settings = [leaf for leaf in telling if not leaf.is_prose]
        words = " ".join(leaf.text for leaf in item if leaf.is_prose) or " ".join(x.text for x in item)
        prose, addresses = (
            (x for x in telling if x.is_prose),
            (x for x in settings if _ADDRESS.search(x.text)),
        )
        found.append(_Traits(words, *({leaf.sign for leaf in each} for each in (prose, settings, addresses))))
    return found


class _Pairing:
    """Compares the items of one list, `i`, with those of another, `j`. Step `at` of a key names its item."""

    def __init__(self, these: Sequence[_Item], those: Sequence[_Item], at: int, kinship: Kinship) -> None:
        self._sides, self._at, self._kinship = (these, those), at, kinship
        self._is_translated = kinship in ("translation", "update")
        self._these, self._those = _traits(these), _traits(those)

    def pairs(self) -> dict[int, int]:
        """Return each item's partner: an equal one, one that shares a value, or the likest nearby."""
        these, those = (
            [self._identity(item, side) for item in each] for side, each in enumerate(self._sides)
        )
        # Of three translations and four sources, no place says which source has none.
        is_guess = self._is_translated and len(these) != len(those)
        return match(these, those, (lambda _i, _j: 0) if is_guess else self._near, self._far)

    def _identity(self, item: _Item, side: int) -> str:
        if self._kinship == "update":
            return item[0].key[self._at]
        # "M" among the days' initials may be Monday in one language, and Tuesday in the other.
        return str(side) if self._is_translated else "".join(sorted(leaf.sign for leaf in item))

    def _far(self, i: int, j: int) -> float:
        a, b = self._these[i], self._those[j]
        if self._is_translated:
            return len(a.settings & b.settings)
        if self._is_replaced(a, b):
            return 0
        shared, alike = len(a.settings & b.settings) + len(a.prose & b.prose), likeness(a.words, b.words)
        return shared + alike if shared else alike - ALIKE

    def _near(self, i: int, j: int) -> float:
        """Score a pair between the same neighbours. As many pair as can, and likeness says which."""
        a, b = self._these[i], self._those[j]
        if self._is_replaced(a, b):
            return 0
        lengths = sorted((len(a.words), len(b.words)))
        fit = letter_likeness(a.words, b.words) + lengths[0] / (lengths[1] or 1) * self._is_translated
        return 1 + fit / (2 * len(self._these) + 1)

    def _is_replaced(self, a: _Traits, b: _Traits) -> bool:
        """Return whether a source has another item in place of one: with other words, and another link."""
        if self._kinship != "source" or a.prose & b.prose:
            return False
        ours, theirs = (a.addresses, b.addresses) if a.addresses and b.addresses else (a.settings, b.settings)
        return bool(ours and theirs) and ours.isdisjoint(theirs)
