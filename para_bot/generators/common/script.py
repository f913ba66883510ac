"""The values that a JavaScript or TypeScript config spells out, found without running it."""

import json
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from para_bot.document.encoding import MAX_PAGE_BYTES, decode
from para_bot.errors import PageError
from para_bot.generators.common.values import Array, Computed, Object, Place, Template, Value, member
from para_bot.paths import FileTree

WRAPPER = "withLanguages"  # the generated function, which leaves the source language as it is
_ENDINGS = ("", ".ts", ".mts", ".js", ".mjs", ".cjs", ".json", "/index.ts", "/index.js", "/index.mjs")
_WRAPPERS = (
    "parenthesized_expression", "satisfies_expression", "as_expression", "non_null_expression",
    "await_expression", "spread_element",
)  # fmt: skip
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_KEEP_ITEMS = ("filter", "sort", "reverse", "slice", "flat", "concat")
_ESCAPES = {"n": "\n", "t": "\t", "\n": ""}
_THIS_YEAR = "newDate().getFullYear()"


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_typescript.language_typescript()))


@lru_cache(maxsize=64)
def parse_script(text: str) -> Node:
    return _parser().parse(text.encode()).root_node


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def parts_of(node: Node | None) -> list[Node]:
    """Return a node's children, without punctuation and comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def descendants(node: Node, *, skip: tuple[str, ...] = ()) -> Iterator[Node]:
    for child in node.named_children:
        yield child
        if child.type not in skip:
            yield from descendants(child, skip=skip)


@dataclass(frozen=True, slots=True)
class Module:
    path: str
    root: Node

    @property
    def default_export(self) -> Node | None:
        for statement in parts_of(self.root):
            if statement.type == "export_statement" and any(c.type == "default" for c in statement.children):
                return parts_of(statement)[-1]
            for part in parts_of(statement):
                if text_of(part.child_by_field_name("left")) == "module.exports":
                    return part.child_by_field_name("right")
        return None

    def imported_as(self, package: str) -> str:
        """Return the name that the module gives to the default export of a package."""
        for statement in parts_of(self.root):
            if text_of(statement.child_by_field_name("source"))[1:-1] == package:
                return text_of(next(iter(parts_of(parts_of(statement)[0])), None))
        return ""


class Scripts:
    """Reads modules of one repository, and follows their relative imports."""

    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        self._modules: dict[str, Module] = {}
        self._values: dict[tuple[str, int], Value] = {}

    def module(self, path: str) -> Module:
        if path not in self._modules:
            text, _ = decode(self._tree.read(path, MAX_PAGE_BYTES + 1) or b"", MAX_PAGE_BYTES)
            self._modules[path] = Module(path, parse_script(text))
        return self._modules[path]

    def find(self, folder: str, name: str) -> str:
        """Return the file that a relative import in `folder` names; empty if there is none."""
        path = posixpath.normpath(f"{folder or '.'}/{name}")
        stems = dict.fromkeys((path, path.removesuffix(".js").removesuffix(".mjs")))
        files = (stem + ending for stem in stems for ending in _ENDINGS)
        return "" if path.startswith("..") else next(filter(self._tree.is_file, files), "")

    def export(self, path: str, name: str = "default") -> Value:
        """Return what a module or a JSON file exports. Raises `PageError` if it cannot be read."""
        if path.endswith(".json"):
            try:
                content: Value = json.loads(self._tree.read(path, MAX_PAGE_BYTES) or b"")
            except ValueError as error:
                raise PageError(f"{path} is not valid JSON: {error}") from None
            return content if name == "default" else member(content, name)
        module = self.module(path)
        if name == "default" and (node := module.default_export):
            return self.value(module, node)
        return self._declared(module, module.root, name) or Computed(Place(path, module.root))

    def value(self, module: Module, node: Node | None) -> Value:
        if not node:
            return None
        if (key := (module.path, node.id)) not in self._values:
            self._values[key] = Computed(Place(module.path, node))  # stands while a name refers to itself
            self._values[key] = self._evaluate(module, node)
        return self._values[key]

    def _evaluate(self, module: Module, node: Node) -> Value:
        place, parts = Place(module.path, node), parts_of(node)
        match node.type:
            case kind if kind in _WRAPPERS and parts:
                return self.value(module, parts[0])
            case "string" | "template_string" | "binary_expression":
                return self._joined(module, node)
            case "true" | "false" | "null" | "undefined" | "number":
                return {"true": True, "false": False}.get(node.type)
            case "array":
                return Array((self.value(module, part) for part in parts), place)
            case "object":
                return self._object(module, node)
            case "identifier" | "shorthand_property_identifier":
                return self._named(module, node)
            case "member_expression":
                return member(self.value(module, parts[0]), text_of(parts[-1])) or Computed(place)
            case "ternary_expression":
                return Computed(place, tuple(self.value(module, part) for part in parts[1:]), is_known=True)
            case "call_expression":
                return self._call(module, node)
            case kind if kind in _FUNCTIONS:
                return Computed(place, tuple(self.value(module, each) for each in _returned(node)), True)
        return Computed(place)

    def _joined(self, module: Module, node: Node) -> Value:
        """Return a string, a template, or the result of an operator."""
        parts, place = parts_of(node), Place(module.path, node)
        operator = text_of(node.child_by_field_name("operator"))
        if operator not in ("", "+"):
            sides = parts[1:] if operator == "&&" else parts
            return Computed(place, tuple(self.value(module, side) for side in sides), is_known=True)
        pieces: list[str | int | None] = []
        for part in parts:
            if part.type in ("string_fragment", "escape_sequence"):
                pieces.append(text_of(part) if part.type == "string_fragment" else _unescaped(text_of(part)))
                continue
            inner = parts_of(part)[0] if part.type == "template_substitution" else part
            value = self.value(module, inner)
            if isinstance(value, Template):
                pieces += value.pieces
            elif "".join(text_of(inner).split()) == _THIS_YEAR:
                pieces.append(date.today().year)
            else:
                pieces.append(value if isinstance(value, str) else None)
        if all(isinstance(piece, str) for piece in pieces):
            return "".join(map(str, pieces)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Template(place, tuple(pieces))

    def _object(self, module: Module, node: Node) -> Object:
        found = Object(Place(module.path, node))
        for part in parts_of(node):
            if part.type == "spread_element":
                found.spread(self.value(module, part))
            elif part.type == "pair":
                key = parts_of(part)[0]
                name = self.value(module, key) if key.type == "string" else text_of(key)
                found[str(name)] = self.value(module, part.child_by_field_name("value"))
            else:
                found[text_of(part.child_by_field_name("name") or part)] = self.value(module, part)
        return found

    def _call(self, module: Module, node: Node) -> Value:
        place, function = Place(module.path, node), node.child_by_field_name("function")
        arguments = [self.value(module, each) for each in parts_of(node.child_by_field_name("arguments"))]
        name, last = text_of(function), arguments[-1] if arguments else None
        if name in ("require", "import") and isinstance(last, str):
            return self._imported(module, last, "default") or Computed(place)
        if name == WRAPPER:
            return last
        if name.endswith(("resolve", "join")) and isinstance(last, str):
            return last  # a path, as in `require.resolve("./sidebars.js")`
        if function and function.type == "member_expression":
            owner, method = self.value(module, parts_of(function)[0]), name.rpartition(".")[2]
            if method in _KEEP_ITEMS:
                return Computed(place, (owner, *(arguments if method == "concat" else ())), is_known=True)
            return Computed(place, (*arguments, owner))
        return Computed(place, (*arguments, self.value(module, function)), is_known=not arguments)

    def _named(self, module: Module, node: Node) -> Value:
        """Return what a name stands for, by the nearest scope that declares it."""
        name, scope = text_of(node), node.parent
        while scope:
            parameters = scope.child_by_field_name("parameters") or scope.child_by_field_name("parameter")
            if parameters and name in map(text_of, (parameters, *descendants(parameters))):
                break
            is_block = scope.type in ("program", "statement_block")
            if is_block and (found := self._declared(module, scope, name)) is not None:
                return found
            scope = scope.parent
        return Computed(Place(module.path, node))

    def _declared(self, module: Module, scope: Node, name: str) -> Value:
        for outer in parts_of(scope):
            statement = outer.child_by_field_name("declaration") or outer
            if source := statement.child_by_field_name("source"):
                if exported := _export_named(statement, name):
                    return self._imported(module, text_of(source)[1:-1], exported)
            elif statement.type == "function_declaration":
                if text_of(statement.child_by_field_name("name")) == name:
                    return self.value(module, statement)
            elif statement.type in ("lexical_declaration", "variable_declaration"):
                for declarator in parts_of(statement):
                    if text_of(declarator.child_by_field_name("name")) == name:
                        value = self.value(module, declarator.child_by_field_name("value"))
                        return self._with_pushed(module, scope, name, value)
        return None

    def _with_pushed(self, module: Module, scope: Node, name: str, value: Value) -> Value:
        """Return an array together with the items that later statements may add to it."""
        if not isinstance(value, Array):
            return value
        adders = (f"{name}.push", f"{name}.unshift")
        calls = [
            node for node in descendants(scope) if text_of(node.child_by_field_name("function")) in adders
        ]
        added = [self.value(module, part) for call in calls for part in parts_of(parts_of(call)[-1])]
        return Computed(value.place, (value, *added), is_known=True) if added else value

    def _imported(self, module: Module, source: str, name: str) -> Value:
        path = self.find(posixpath.dirname(module.path), source) if source.startswith(".") else ""
        with suppress(PageError, RecursionError):
            return self.export(path, name) if path else None
        return None


def _export_named(statement: Node, name: str) -> str:
    """Return the other module's name for what an import calls `name`; empty if it has no such thing."""
    for node in descendants(statement):
        if node.type == "import_clause" and text_of(parts_of(node)[0]) == name:
            return "default"
        if node.type in ("import_specifier", "export_specifier") and text_of(parts_of(node)[-1]) == name:
            return text_of(parts_of(node)[0])
    return ""


def _returned(function: Node) -> list[Node]:
    body = function.child_by_field_name("body")
    if not body or body.type != "statement_block":
        return [body] if body else []
    returns = (node for node in descendants(body, skip=_FUNCTIONS) if node.type == "return_statement")
    return [part for node in returns for part in parts_of(node)]


def _unescaped(sequence: str) -> str:
    if sequence[1] in "ux" and len(sequence) > 2:
        return chr(int(sequence[2:].strip("{}"), 16))
    return _ESCAPES.get(sequence[1], sequence[1:])
