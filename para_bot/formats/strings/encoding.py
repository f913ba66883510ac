"""A file of strings as a text with one line for each value, and back.

    ["nav", "home"]	"Back to the start"
    ["nav", "weight"]	="3"

A value after `=` is no string, and is given as the file spells it. To save such a text, each entry is cut
from a file that has its key, the translation first, so comments and layout stay.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from para_bot.document.encoding import Encoding, decode
from para_bot.errors import PageError
from para_bot.formats.keyed.nodes import SPACE, Key, Node, Notation, read_nodes, walk
from para_bot.formats.keyed.spelling import data_string

_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_Wanted = dict[Key, "_Wanted"]  # the entries to write, by the entry that holds them


def split_line(line: str) -> tuple[Key, str]:
    """Return the key of a line of the text, and its value as that line spells it."""
    key, _, value = line.rstrip("\n").partition("\t")
    return tuple(json.loads(key)), value


@dataclass(frozen=True, slots=True)
class _Entry:
    """A node with its share of the file: the space and comments before it, and the rest of its line."""

    keys: tuple[Key, ...]
    node: Node
    start: int
    end: int
    in_brackets: bool


class StringsFile:
    """One file's text, cut into entries."""

    def __init__(self, text: str, notation: Notation) -> None:
        self.text, self.notation = text, notation
        root = read_nodes(text, notation)
        if not root.children and not root.in_brackets and root.end > root.start:
            raise PageError("it holds one value and no keys")
        self.entries: dict[Key, _Entry] = {(): _Entry((), root, 0, len(text), in_brackets=False)}
        for keys, parent in (((), root), *walk(root)):
            for node, (start, end) in zip(parent.children, self.child_spans(parent), strict=True):
                key = (keys[-1] if keys else ()) + node.steps
                if key in self.entries:
                    raise PageError(f"the key `{'.'.join(key)}` is there twice. Remove one")
                self.entries[key] = _Entry((*keys, key), node, start, end, parent.in_brackets)

    def child_spans(self, parent: Node) -> Iterator[tuple[int, int]]:
        """Yield the start and end of each child's entry. Commas lie between them."""
        text, start = self.text, parent.start + 1
        for child in parent.children:
            if parent.in_brackets:
                space = SPACE.match(text, child.end)
                end = space.end() if space and child is not parent.children[-1] else child.end
            else:
                end = text.index("\n", child.end)
                if child is parent.children[0]:
                    line_break = text.rfind("\n", 0, child.key_start)
                    is_alone = line_break >= 0 and text[line_break : child.key_start].isspace()
                    start = line_break if is_alone else child.key_start
            yield start, end
            start = end + parent.in_brackets

    def column(self, node: Node) -> int:
        return node.key_start - self.text.rfind("\n", 0, node.key_start) - 1

    @cached_property
    def leaves(self) -> dict[Key, Node]:
        return {keys[-1]: node for keys, node in walk(self.entries[()].node) if not node.children}

    @property
    def comments(self) -> list[str]:
        edges = [
            0,
            *(edge for node in self.leaves.values() for edge in (node.start, node.end)),
            len(self.text),
        ]
        between = (self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        found = (comment.strip() for text in between for comment in re.findall(r"(?<!\S)#.*", text))
        return [] if self.notation == "json" else list(found)

    def value(self, node: Node) -> str:
        """Return a leaf's value as a line of the text spells it."""
        if node.string is None or _UNWRITABLE.search(node.string):
            return "=" + json.dumps(self.text[node.start : node.end], ensure_ascii=False)
        return json.dumps(node.string, ensure_ascii=False)

    def spell(self, entry: _Entry, value: str) -> str:
        """Return a line's value as the file must spell it, in the entry's style where that can hold it."""
        node, spelt = entry.node, self.text[entry.node.start : entry.node.end]
        if value == self.value(node):
            return spelt
        if value.startswith("="):
            return str(json.loads(value[1:]))
        string: str = json.loads(value)
        if self.notation != "yaml":
            return value
        block = re.match(r"([|>]-?(?:[ \t]+#.*)?)\n+( +)\S", spelt)
        lines = string.removesuffix("\n").split("\n")
        fits_block = lines[0][:1].strip() and lines[-1].strip() and (spelt[:1] == "|" or len(lines) == 1)
        if block and fits_block and string.endswith("\n") == (spelt[1] != "-"):
            return "\n".join([block[1], *(line and block[2] + line for line in lines)])
        if "\n" in string or not spelt:
            return value if spelt else f" {value}"
        return data_string(string, spelt[0] if spelt[0] in "'\"" else '"' * entry.in_brackets)


@dataclass(frozen=True, slots=True)
class StringsEncoding(Encoding):
    files: tuple[StringsFile, ...] = ()  # that entries are cut from, the preferred one first

    def encode(self, text: str) -> bytes:
        values = dict(map(split_line, text.split("\n")[:-1]))
        wanted: _Wanted = {}
        for key in values:
            level = wanted
            for above in next(file.entries[key].keys for file in self.files if key in file.leaves):
                level = level.setdefault(above, {})
        saved = self._container((), wanted, values)[1] if self.files else ""
        self._check(saved, values)
        return Encoding.encode(self, saved)

    def _check(self, saved: str, values: dict[Key, str]) -> None:
        """Raise `PageError` unless `saved` has just these strings."""
        try:
            written = StringsFile(saved, self.files[0].notation) if self.files else None
            found = {key: written.value(node) for key, node in written.leaves.items()} if written else {}
        except PageError:
            found = {}
        if any(found.get(key) != value for key, value in values.items() if not value.startswith("=")):
            raise PageError(
                "its translation nests or spells keys in another way, or uses an anchor that is gone."
                " Make the source's change in it by hand"
            )

    def _entry(self, key: Key, below: _Wanted, values: dict[Key, str], column: int) -> tuple[Node, str]:
        """Return the node and the text of an entry, indented for a key at `column`."""
        if below:
            file, text = self._container(key, below, values)
            node = file.entries[key].node
        else:
            file = next(file for file in self.files if key in file.leaves)
            entry, node = file.entries[key], file.leaves[key]
            before, after = file.text[entry.start : node.start], file.text[node.end : entry.end]
            text = before + file.spell(entry, values[key]) + after
        shift = column - file.column(node) if column >= 0 and file.notation != "toml" else 0
        return node, re.sub(rf"\n {{0,{max(0, -shift)}}}(?=.)", "\n" + " " * shift, text) if shift else text

    def _container(self, key: Key, wanted: _Wanted, values: dict[Key, str]) -> tuple[StringsFile, str]:
        """Return the file that a container is cut from, and its text with the `wanted` entries in it."""
        holders = (file for file in self.files if key in file.entries and file.entries[key].node.children)
        if not (file := next(holders, None)):
            return self.files[0], self.files[0].text
        entry, parent = file.entries[key], file.entries[key].node
        spans = list(file.child_spans(parent))
        column = file.column(parent.children[0])
        is_aligned = not parent.in_brackets or "\n" in file.text[spans[0][0] : parent.children[0].key_start]
        own = {key + child.steps for child in parent.children}
        children = [
            self._entry(each, below, values, column if is_aligned and (below or each not in own) else -1)
            for each, below in wanted.items()
        ]
        texts = [text for _, text in sorted(children, key=lambda child: child[0].is_table)]
        head, tail = file.text[entry.start : spans[0][0]], file.text[spans[-1][1] : entry.end]
        if parent.in_brackets:
            return file, head + ",".join(texts) + tail
        texts[1:] = (text if text.startswith("\n") else "\n" + " " * column + text for text in texts[1:])
        body = "".join(texts)
        if spans[0][0] == parent.children[0].key_start and (not head or not body.lstrip().startswith("#")):
            body = body.lstrip()
        elif body and not body.startswith("\n"):
            body = "\n" + " " * column + body
        return file, head + body + tail

    def with_parts_of(self, other: Encoding) -> Encoding:
        assert isinstance(other, StringsEncoding)
        return replace(self, files=self.files + other.files)

    def comments_missing_from(self, content: bytes) -> list[str]:
        comments = self.files[0].comments if self.files else []
        return [comment for comment in comments if comment.encode() not in content]


def decode_strings(data: bytes, limit: int, notation: Notation) -> tuple[str, Encoding]:
    """Return a line for each of a file's values, and what is needed to save them. Raises `PageError`."""
    saved, plain = decode(data, limit)
    if not saved.strip():
        return "", StringsEncoding()
    file = StringsFile(saved, notation)
    breaks = [found.start() for found in re.finditer("\n", saved)]
    text = "".join(f"{_spelt(key)}\t{file.value(node)}\n" for key, node in file.leaves.items())
    lines = tuple(1 + bisect_left(breaks, node.start) for node in file.leaves.values())
    return text, StringsEncoding(plain.bom, plain.newline, plain.final_newline, (file,), lines=lines)


def _spelt(key: Key) -> str:
    return json.dumps(key, ensure_ascii=any(map(_UNWRITABLE.search, key)))
