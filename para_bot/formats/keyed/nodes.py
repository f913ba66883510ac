"""A JSON, YAML or TOML text as a tree of nodes that know their places in it."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

import yaml

from para_bot.errors import PageError
from para_bot.formats.keyed.yaml_events import Events, read_yaml

Notation = Literal["json", "yaml", "toml"]
Key = tuple[str, ...]  # the steps from the top; an item of a list is `[its id]` or `[its index]`

_JSON_COMMENT = r"//.*|/\*(?s:.*?)\*/"
SPACE = re.compile(rf"(?>\s|#.*|{_JSON_COMMENT})*+")
_IN_JSON = re.compile(
    rf'"(?>\\.|[^"\\])*+"?|(?P<comment>{_JSON_COMMENT})|/\*(?s:.*)|(?P<comma>,(?={SPACE.pattern}[\]}}]))'
)
ID_KEYS = ("id", "identifier", "key", "slug")
_STRING = r"""(?s:"{3}(?:\\.|.)*?"{3,5}|'{3}.*?'{3,5})|"(?>\\.|[^"\\])*+"|'[^']*+'"""
_SCALAR = re.compile(rf"{_STRING}|[^\s,\]}}#/]++(?: \d[^\s,\]}}#]*+)?")
_STEP = re.compile(r"""[ \t]*+("(?>\\.|[^"\\])*+"|'[^']*+'|[\w-]++)[ \t]*+(\.)?""")
_PROPERTIES = re.compile(r"(?>[&!]\S*+\s*+)*+")
_NO_YAML_STRING = re.compile(r"(?:yes|no|on|off|(?i:true|false|null)|~|[-+]?\.?(?:\d[\w.:+-]*|inf|nan))?")


@dataclass(slots=True)
class Node:
    """A value with its key. Offsets count in the file's text."""

    start: int  # of its value
    end: int
    string: str | None = None  # None for a number, a container or the like
    children: list["Node"] = field(default_factory=list)
    in_brackets: bool = False  # its children are set apart by commas, not by lines
    is_list: bool = False
    bare: str = ""  # a YAML value without quotes or a tag, such as `3D` or `No`, whose type readers differ on
    is_anchored: bool = False  # a YAML value that an alias may repeat under another key
    is_table: bool = False  # it starts with a TOML header
    steps: Key = ()  # from its parent; several for TOML's dotted keys
    key_start: int = 0  # of its key, or of its dash in a list

    def child(self, name: str) -> "Node | None":
        return next((child for child in self.children if child.steps == (name,)), None)


def read_nodes(text: str, notation: Notation) -> Node:
    """Return the top node, or raise `PageError` with the cause."""
    try:
        if notation == "yaml":
            return read_yaml(text, lambda events: _YamlReader(text, events).document())
        if notation == "toml":
            tomllib.loads(text)
            return _BracketReader(text, notation).tables()
        json.loads(plain_json(text))
        return _BracketReader(text, notation).value()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise PageError(f"it is not valid YAML: {error.problem} (line {line})") from None
    except (ValueError, yaml.YAMLError) as error:
        raise PageError(f"it is not valid {notation.upper()}: {error}") from None
    except RecursionError:
        raise PageError("its keys are nested too deeply") from None


def json_comments(text: str) -> list[str]:
    if "//" not in text and "/*" not in text:
        return []
    return [found[0] for found in _IN_JSON.finditer(text) if found["comment"]]


def plain_json(text: str) -> str:
    """Return JSON with spaces in place of its comments. A file that has any may have trailing commas too."""
    if not json_comments(text):
        return text
    return _IN_JSON.sub(lambda found: re.sub(r"\S", " ", found[0]) if found.lastgroup else found[0], text)


def walk(node: Node, above: tuple[Key, ...] = ()) -> Iterator[tuple[tuple[Key, ...], Node]]:
    """Yield each node below `node`, after the keys of the nodes on the way down to it."""
    for child in node.children:
        keys = (*above, (above[-1] if above else ()) + child.steps)
        yield keys, child
        yield from walk(child, keys)


def is_item(step: str) -> bool:
    return step.startswith("[") and step.endswith("]")


def outside_lists(name: str) -> tuple[str, ...]:
    """Return the steps of a key, given as a JSON list, as far as its first list."""
    return tuple(takewhile(lambda step: not is_item(step), json.loads(name)))


def dotted(key: Key) -> str:
    """Return a key as the config names it, without its items: `hero.actions.text`."""
    return ".".join(step for step in key if not is_item(step))


def _item_name(item: Node, index: int, taken: set[str]) -> str:
    """Return the step to an item of a list. An id keeps it the same when other items come and go."""
    ids = (child.string for name in ID_KEYS if (child := item.child(name)))
    name = next((f"[{each}]" for each in ids if each and not each.isdigit()), f"[{index}]")
    name = f"[{index}]" if name in taken else name
    taken.add(name)
    return name


class _BracketReader:
    """Reads JSON or TOML that is known to be valid."""

    def __init__(self, text: str, notation: Notation) -> None:
        self._text, self._notation, self._at = text, notation, 0

    def _next_character(self) -> str:
        self._take(SPACE)
        return self._text[self._at : self._at + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self._text, self._at)
        assert found
        self._at = found.end()
        return found

    def _string(self, spelt: str) -> str:
        return str(json.loads(spelt) if self._notation == "json" else tomllib.loads(f"x = {spelt}")["x"])

    def _steps(self) -> Key:
        steps = []
        while True:
            name, dot = self._take(_STEP).groups()
            steps.append(self._string(name) if name[0] in "\"'" else name)
            if not dot:
                return tuple(steps)

    def _pair(self) -> Node:
        key_start, steps = self._at, self._steps()
        self._next_character()
        self._at += 1
        node = self.value()
        node.steps, node.key_start = steps, key_start
        return node

    def value(self) -> Node:
        opener, start = self._next_character(), self._at
        if opener not in "[{":
            spelt = self._take(_SCALAR)[0]
            return Node(start, self._at, self._string(spelt) if opener in "\"'" else None)
        self._at += 1
        children: list[Node] = []
        taken: set[str] = set()
        while (character := self._next_character()) not in "]}":
            if character == ",":
                self._at += 1
            elif opener == "{":
                children.append(self._pair())
            else:
                item = self.value()
                item.steps, item.key_start = (_item_name(item, len(children), taken),), item.start
                children.append(item)
        self._at += 1
        return Node(start, self._at, children=children, in_brackets=True, is_list=opener == "[")

    def _pairs(self) -> list[Node]:
        pairs = []
        while self._next_character() not in ("", "["):
            pairs.append(self._pair())
        return pairs

    def tables(self) -> Node:
        """Return a TOML file, with its first pairs and then each of its tables as children."""
        children = self._pairs()
        items: dict[Key, set[str]] = {}  # the names in each array of tables
        latest: dict[Key, str] = {}
        while self._next_character():
            key_start, brackets = self._at, 1 + self._text.startswith("[[", self._at)
            self._at += brackets
            *above, last = self._steps()
            steps: Key = ()
            for step in above:
                steps += (step, latest[*steps, step]) if (*steps, step) in latest else (step,)
            self._at = start = self._at + brackets
            pairs = self._pairs()
            table = Node(start, pairs[-1].end if pairs else start, children=pairs, is_table=True)
            table.steps, table.key_start = (*steps, last), key_start
            if brackets == 2:
                taken = items.setdefault(table.steps, set())
                latest[table.steps] = _item_name(table, len(taken), taken)
                table.steps += (latest[table.steps],)
            children.append(table)
        return Node(0, children[-1].end if children else 0, children=children)


class _YamlReader:
    """Reads YAML from its events, so that an alias or a tag stays the text that it is."""

    def __init__(self, text: str, events: Events) -> None:
        self._text = text
        self._events = iter(events.get_event, None)
        self._anchors: set[str | None] = set()

    def document(self) -> Node:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        documents = [self._node(next(self._events)) for _ in starts]
        if len(documents) > 1:
            raise PageError("it holds several YAML documents. Put each in a file of its own")
        return documents[0] if documents else Node(0, 0)

    def _span(self, event: yaml.Event) -> tuple[int, int]:
        assert event.start_mark
        assert event.end_mark
        return event.start_mark.index, event.end_mark.index

    def _node(self, event: yaml.Event) -> Node:
        start, end = self._span(event)
        if isinstance(event, yaml.AliasEvent) and event.anchor not in self._anchors:
            raise PageError(f"it is not valid YAML: no anchor is named `{event.anchor}`")
        self._anchors.add(getattr(event, "anchor", None))
        if isinstance(event, yaml.CollectionStartEvent):
            return self._collection(event)
        if not isinstance(event, yaml.ScalarEvent):
            return Node(start, end)
        properties = _PROPERTIES.match(self._text, start, end)
        start = properties.end() if properties else start
        bare = "" if event.tag or event.style else event.value
        is_string = not event.tag and (event.style or not _NO_YAML_STRING.fullmatch(bare))
        end = start + len(self._text[start:end].rstrip())
        return Node(start, end, event.value if is_string else None, bare=bare, is_anchored=bool(event.anchor))

    def _collection(self, opening: yaml.CollectionStartEvent) -> Node:
        start, after_opening = self._span(opening)
        children: list[Node] = []
        taken: set[str] = set()
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            if isinstance(opening, yaml.MappingStartEvent):
                key, child = self._node(event), self._node(next(self._events))
                child.steps = (key.string or self._text[key.start : key.end],)
                child.key_start = self._span(event)[0]
            else:
                child = self._node(event)
                child.steps, child.key_start = (_item_name(child, len(children), taken),), child.start
                if not opening.flow_style:
                    child.key_start = self._dash(children[-1] if children else None, after_opening)
            children.append(child)
        is_list = isinstance(opening, yaml.SequenceStartEvent)
        if opening.flow_style:
            end = self._span(event)[1]
            return Node(after_opening - 1, end, children=children, in_brackets=True, is_list=is_list)
        return Node(start, children[-1].end, children=children, is_list=is_list)

    def _dash(self, previous: Node | None, after_opening: int) -> int:
        if not previous:
            return self._text.rindex("-", 0, after_opening + 1)
        space = SPACE.match(self._text, previous.end)
        assert space
        return space.end()
