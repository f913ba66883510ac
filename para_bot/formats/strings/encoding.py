"""A file of strings as a text with one line for each value, and back.

To save such a text, each entry is cut from a file that has its key, the translation first, so comments and
layout stay.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace

from para_bot.document.encoding import Encoding, decode
from para_bot.errors import PageError
from para_bot.formats.keyed.nodes import SPACE, Key, Node, Notation, json_comments, read_nodes, walk
from para_bot.formats.keyed.spelling import data_string, scalar
from para_bot.formats.strings.items import Leaf, pair_items, renumbered
from para_bot.formats.strings.keyed_forms import kin
from para_bot.formats.strings.language_keys import Codes, is_code, top_key
from para_bot.formats.strings.lines import NO_VALUE, UNWRITABLE, line_of, readable, split_line

_Wanted = dict[Key, "_Wanted"]  # the entries to write, by the entry that holds them
_MISMATCH = (
    "its translation nests or spells keys in another way, or uses an anchor that is gone."
    " Make the source's change in it by hand"
)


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
        self.leaves = {keys[-1]: node for keys, node in walk(root) if not node.children}

    def with_top_key(self, name: str) -> "StringsFile":
        """Return the file with another code in place of the one that holds all of its keys."""
        if not is_code(old := top_key(self.leaves)) or old == name:
            return self
        text = self.text
        for child in reversed(self.entries[()].node.children):  # TOML repeats it for each table
            at = text.index(old, child.key_start)
            is_bare_yaml = self.notation == "yaml" and at == child.key_start
            text = text[:at] + (scalar(name) if is_bare_yaml else name) + text[at + len(old) :]
        return StringsFile(text, self.notation)

    def named_like(self, values: dict[Key, str]) -> "StringsFile":
        """Return the file with the names that its lists' items have among some `values`."""
        own = {key: self.value(node) for key, node in self.leaves.items()}
        these, those = (
            [Leaf(key, key[-1].partition("[")[0] + x, x) for key, x in each.items()] for each in (own, values)
        )
        rename, file = pair_items(these, those, "edit"), copy(self)
        file.leaves = {rename(key): node for key, node in self.leaves.items()}
        file.entries = {
            rename(key): replace(x, keys=tuple(map(rename, x.keys))) for key, x in self.entries.items()
        }
        return file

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

    @property
    def comments(self) -> list[str]:
        if self.notation == "json":
            return json_comments(self.text)
        edges = [
            0,
            *(edge for node in self.leaves.values() for edge in (node.start, node.end)),
            len(self.text),
        ]
        between = (self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        return [comment.strip() for text in between for comment in re.findall(r"(?<!\S)#.*", text)]

    def value(self, node: Node) -> str:
        """Return a leaf's value as a line of the text spells it."""
        if node.string is None or UNWRITABLE.search(node.string):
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
    codes: Codes = field(kw_only=True)
    files: tuple[StringsFile, ...] = ()  # that entries are cut from, the preferred one first
    source: StringsFile | None = None  # the one of them whose names for items the text has

    def encode(self, text: str) -> bytes:
        values = dict(map(split_line, text.split("\n")[:-1]))
        files = list(self.files)
        if self.codes.names_source(top_key(values)):
            tops = (top_key(file.leaves) for file in files)
            top = next((x for x in tops if is_code(x) and not self.codes.names_source(x)), self.codes.written)
            files = [file.with_top_key(top) for file in files]
            values = {(top, *key[1:]): value for key, value in values.items()}
        files = [
            x if was is self.source else x.named_like(values)
            for was, x in zip(self.files, files, strict=True)
        ]
        return Encoding.encode(self, _Writer(files, values).text() if files else "")

    def shown(self, text: str) -> str:
        return readable(text)

    def of_source(self) -> Encoding:
        return replace(self, source=next(iter(self.files), None))

    @property
    def is_misspelt(self) -> bool:
        return any(self.codes.names_source(top_key(file.leaves)) for file in self.files)

    def with_parts_of(self, other: Encoding) -> Encoding:
        assert isinstance(other, StringsEncoding)
        return replace(self, files=self.files + other.files, source=self.source or other.source)

    def comments_missing_from(self, content: bytes) -> list[str]:
        comments = self.files[0].comments if self.files else []
        saved = content.replace(b"\r\n", b"\n")
        return [comment for comment in comments if comment.encode() not in saved]


class _Writer:
    """Puts together the file that holds some `values`, from the entries of other `files`."""

    def __init__(self, files: list[StringsFile], values: dict[Key, str]) -> None:
        self._files, self._values = files, values

    def text(self) -> str:
        """Return the file's text, or raise `PageError` if it would not be read back as those values."""
        wanted: _Wanted = {}
        for key in self._values:
            file, model = self._model(key)
            level = wanted
            for above in (*file.entries[model].keys[:-1], key):
                level = level.setdefault(above, {})
        saved = self._container((), wanted)[1]
        try:
            written = StringsFile(saved, self._files[0].notation)
        except PageError:
            raise PageError(_MISMATCH) from None
        found = dict(
            zip(renumbered(list(written.leaves)), map(written.value, written.leaves.values()), strict=True)
        )
        for key, value in zip(renumbered(list(self._values)), self._values.values(), strict=True):
            if found.get(key) != value and not value.startswith("="):
                raise PageError(_MISMATCH)
        return saved

    def _model(self, key: Key) -> tuple[StringsFile, Key]:
        """Return a file that has a key, or else another form of the same plural, with the key it has."""
        for model in (key, *kin(key)):
            for file in self._files:
                if model in file.leaves:
                    return file, model
        raise PageError(_MISMATCH)

    def _entry(self, key: Key, below: _Wanted, column: int) -> tuple[Node, str]:
        """Return the node and the text of an entry, indented for a key at `column`."""
        if below:
            file, text = self._container(key, below)
            node = file.entries[key].node
        else:
            file, model = self._model(key)
            entry, node = file.entries[model], file.leaves[model]
            before, after = file.text[entry.start : node.start], file.text[node.end : entry.end]
            if model != key:
                before, after = _respelt_key(file, entry, key), ""
            text = before + file.spell(entry, self._values[key]) + after
        shift = column - file.column(node) if column >= 0 and file.notation != "toml" else 0
        return node, re.sub(rf"\n {{0,{max(0, -shift)}}}(?=.)", "\n" + " " * shift, text) if shift else text

    def _container(self, key: Key, wanted: _Wanted) -> tuple[StringsFile, str]:
        """Return the file that a container is cut from, and its text with the `wanted` entries in it."""
        holders = (file for file in self._files if key in file.entries and file.entries[key].node.children)
        if not (file := next(holders, None)):
            return self._files[0], self._files[0].text
        entry, parent = file.entries[key], file.entries[key].node
        spans = list(file.child_spans(parent))
        column = file.column(parent.children[0])
        is_aligned = not parent.in_brackets or "\n" in file.text[spans[0][0] : parent.children[0].key_start]
        children = [
            self._entry(each, below, column if is_aligned and (below or each not in file.leaves) else -1)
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


def _respelt_key(file: StringsFile, entry: _Entry, key: Key) -> str:
    """Return what stands before an entry's value, with the ending of `key` and no comment or anchor."""
    node, model = entry.node, entry.keys[-1]
    stem = model[-1].rfind("_") + 1
    space = re.search(r"\n?[ \t]*\Z", file.text[entry.start : node.key_start])
    before, _, after = file.text[node.key_start : node.start].rpartition(model[-1][stem:])
    return (space[0] if space else "") + before + key[-1][stem:] + re.sub(r"&\S+\s*", "", after)


def decode_strings(data: bytes, limit: int, notation: Notation, codes: Codes) -> tuple[str, Encoding]:
    """Return a line for each of a file's values, and what is needed to save them. Raises `PageError`."""
    saved, plain = decode(data, limit)
    if not saved.strip():
        return "", StringsEncoding(codes=codes)
    file = StringsFile(saved, notation)
    values = {key: file.value(node) for key, node in file.leaves.items()}
    if list(values) == [(codes.written,)] and values[codes.written,] in (*NO_VALUE, '="{}"'):
        values = {}  # as Rails's tools start a language
    breaks = [found.start() for found in re.finditer("\n", saved)]
    lines = tuple(1 + bisect_left(breaks, node.start) for node in file.leaves.values())
    encoding = StringsEncoding(
        plain.bom, plain.newline, plain.final_newline, (file,), lines=lines, codes=codes
    )
    return "".join(line_of(key, value) for key, value in values.items()), encoding
