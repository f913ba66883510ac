"""Finds a value of front matter, or of a file of strings, that a translation must not have."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from para_bot.formats.guard.values import Contents, Path, Value, names_of, spelt


@dataclass(frozen=True, slots=True)
class Leeway:
    """How a translation's keys may differ from its source's."""

    is_prose: Callable[[Path], bool]
    adjusted: Collection[tuple[str, str]] = ()  # each path or address, with what it was to become
    peoples: Collection[Path] = ()  # the keys at or below which people changed or left out something
    commit: str = ""  # the new value of a pin
    is_per_language: Callable[[Path], bool] = lambda _path: False  # it may be added, changed or left out

    def is_peoples(self, path: Path) -> bool:
        return any(path[:length] in self.peoples for length in range(len(path) + 1))


def first_difference(source: Contents, new: Contents, earlier: Sequence[Contents], leeway: Leeway) -> str:
    """Return what is wrong with `new`; empty if nothing is. `earlier` has the translations that it replaces.

    A value must be the source's: `weight: 10` stays 10. Under a key that people changed, it may also be what
    an earlier translation had, or stand elsewhere in its list.
    """
    known: dict[Path, set[Value]] = {}
    for contents in (source, *earlier) if leeway.peoples else ():
        for path, value in contents.values.items():
            known.setdefault(names_of(path), set()).add(value)
    for path, value in new.values.items():
        if value.kind == "str" and leeway.is_per_language(path):
            continue
        if path in source.values and _may_become(source.values[path], value, path, leeway):
            continue
        if not leeway.is_peoples(path):
            return f"`{spelt(path)}` would differ from the source's"
        others = known.get(names_of(path), set())
        is_pin = leeway.commit and leeway.commit in value.text
        if not (value in others or is_pin or any(_may_become(each, value, path, leeway) for each in others)):
            return f"`{spelt(path)}` would be neither the source's nor the translation's"
    names, *earlier_names = ({names_of(path) for path in each.values} for each in (new, *earlier))
    for path in source.values:
        if path in new.values or leeway.is_per_language(path):
            continue
        was_there = earlier and all(names_of(path) in each for each in earlier_names)
        if not leeway.is_peoples(path) or (was_there and names_of(path) not in names):
            return f"`{spelt(path)}` would be lost"
    has_same_keys = new.values.keys() == source.values.keys()
    if not earlier and not leeway.peoples and has_same_keys and new.rest != source.rest:
        return "the comments or marks between its values would differ from the source's"
    return ""


def _may_become(old: Value, new: Value, path: Path, leeway: Leeway) -> bool:
    if old == new:
        return True
    if not old.kind == new.kind == "str":
        return False
    if leeway.is_prose(path):
        return True
    before, after = (value.text.strip().removeprefix("./") for value in (old, new))
    return any(before.startswith(a) and after == b + before[len(a) :] for a, b in leeway.adjusted)
