"""The values of a script, as far as they can be known without running it, and how to find labels in them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from tree_sitter import Node

from para_bot.generators.common.unpublished import warn_computed
from para_bot.results import Gap


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    node: Node

    def __str__(self) -> str:
        return f"{self.path}:{self.node.start_point.row + 1}"


@dataclass(frozen=True, slots=True)
class Computed:
    """What only running the script would give. `parts` are the values that go into it."""

    place: Place
    parts: tuple["Value", ...] = ()
    is_known: bool = False  # it holds nothing but some of its parts, as a condition does


@dataclass(frozen=True, slots=True)
class Template:
    """A string with holes. A number is the present year, and None is anything else."""

    place: Place
    pieces: tuple[str | int | None, ...]

    @property
    def pattern(self) -> str:
        """Its text with `{0}`, `{1}` and so on for the holes."""
        holes = count()
        return "".join(piece if isinstance(piece, str) else f"{{{next(holes)}}}" for piece in self.pieces)


class Array(list["Value"]):
    def __init__(self, items: Iterable["Value"], place: Place) -> None:
        super().__init__(items)
        self.place = place


class Object(dict[str, "Value"]):
    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place
        self.is_whole = True  # false if it has further keys that cannot be known

    def spread(self, other: "Value") -> None:
        self.is_whole &= isinstance(other, dict) and getattr(other, "is_whole", True)
        for each in objects(other):
            self.update(each)


Value = str | bool | None | Template | Computed | list["Value"] | dict[str, "Value"]


def objects(value: Value) -> Iterator[dict[str, Value]]:
    """Yield the objects that a value is, or that go into it."""
    if isinstance(value, dict):
        yield value
    for part in value.parts if isinstance(value, Computed) else ():
        yield from objects(part)


def member(value: Value, *names: str) -> Value:
    """Return what stands under these keys, one below the other; None if nothing is known to."""
    for name in names:
        value = next((each[name] for each in objects(value) if name in each), None)
    return value


def string(value: Value, default: str = "") -> str:
    return value if isinstance(value, str) else default


@dataclass(slots=True)
class LabelFinder:
    """Finds labels in values, and keeps the places of those that it cannot read."""

    has_patterns: bool  # whether the site can look a label up by a pattern
    computed: list[Place] = field(default_factory=list)

    def member(self, value: Value, *names: str) -> Value:
        """Return what `member` does, and note it if that lies inside a value which cannot be read."""
        for name in names:
            if isinstance(value, Computed) and not any(objects(value)):
                self.computed.append(value.place)
            value = member(value, name)
        return value

    def items(self, value: Value) -> Iterator[Value]:
        """Yield the items of a list, and of the lists in it."""
        if isinstance(value, Computed) and not value.is_known:
            self.computed.append(value.place)
        if isinstance(value, Computed | list):
            for part in value.parts if isinstance(value, Computed) else value:
                yield from self.items(part)
        elif value:
            yield value

    def texts(self, value: Value) -> list[str]:
        """Return the texts that a label can have."""
        if isinstance(value, Computed) and value.is_known:
            return [text for part in value.parts for text in self.texts(part)]
        if isinstance(value, Template) and self.has_patterns:
            if any(isinstance(piece, str) and piece.strip() for piece in value.pieces):
                return [value.pattern]
        elif isinstance(value, Template) and None not in value.pieces:
            return ["".join(map(str, value.pieces))]
        if isinstance(value, Computed | Template):
            self.computed.append(value.place)
        return [value] if isinstance(value, str) and value.strip() else []

    def under(self, value: Value, keys: Iterable[str]) -> Iterator[tuple[Mapping[str, Value], str]]:
        """Yield each text under one of `keys`, at any depth, after the object that has it."""
        for item in self.items(value):
            for key, inner in item.items() if isinstance(item, dict) else ():
                if isinstance(item, dict) and key in keys and not isinstance(inner, dict):
                    yield from ((item, text) for text in self.texts(inner))
                elif _holds_objects(inner) or key == "items":
                    yield from self.under(inner, keys)

    @property
    def gaps(self) -> list[Gap]:
        places = sorted(set(map(str, self.computed)))
        remedy = "Write them out in the config, or translate them in its code."
        return [Gap("Labels that are computed during the build", remedy, tuple(places))] if places else []


def _holds_objects(value: Value) -> bool:
    if isinstance(value, Computed | list):
        return any(map(_holds_objects, value.parts if isinstance(value, Computed) else value))
    return isinstance(value, dict)


def patterns(options: Value, setting: str) -> list[str]:
    """Return a setting's patterns. Of `isDraft ? [] : ["a/**"]`, both sides count."""
    finder = LabelFinder(has_patterns=False)
    found = [text for item in finder.items(member(options, setting)) for text in finder.texts(item)]
    for place in finder.computed[:1]:
        warn_computed(place, setting)
    return found
