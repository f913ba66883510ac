"""Sphinx, Jupyter Book and MyST: their patterns, and a table of contents that decides what is built."""

import ast
import posixpath
from collections.abc import Iterator

from para_bot.errors import PageError
from para_bot.site.generators import Generator
from para_bot.site.navigation.settings import read_settings, table
from para_bot.site.tree import SourceTree, within
from para_bot.site.unpublished.rule import (
    Matcher,
    Rule,
    any_of,
    below,
    globs,
    in_site,
    strings,
    warn_computed,
)


def rule(tree: SourceTree, generator: Generator, folder: str) -> Rule:
    top, name = in_site(generator), posixpath.basename(generator.path)
    if name == "conf.py":
        return Rule(_sphinx(generator, top if within(folder, top) else folder))
    if name == "myst.yml":
        project = table(read_settings(tree, generator.path).get("project"))
        exclude, toc = strings(project.get("exclude")), project.get("toc")
    elif name and tree.is_file(config := in_site(generator, "_config.yml")):
        settings = read_settings(tree, config)
        exclude = strings(settings.get("exclude_patterns"))
        toc = settings.get("only_build_toc_files") and read_settings(tree, generator.path)
    else:
        return Rule()
    is_listed = globs(".", [each + tail for each in _entries(toc) for tail in ("", ".*")] or ["**"])
    return Rule(any_of(globs(top, exclude), below(top, lambda path: not is_listed(path))))


def _entries(toc: object) -> Iterator[str]:
    """Yield the files and patterns of a table of contents."""
    for item in toc if isinstance(toc, list) else [toc]:
        for key, value in table(item).items():
            yield from strings(value) if key in ("root", "file", "glob", "pattern") else _entries(value)


def _sphinx(generator: Generator, top: str) -> Matcher:
    if "clude_patterns" not in generator.config:
        return any_of()
    try:
        module = ast.parse(generator.config.removeprefix("\ufeff"))
    except (SyntaxError, ValueError) as error:
        raise PageError(f"{generator.path} cannot be read: {error}") from None
    exclude, include = (
        list(_patterns(module, name, generator.path)) for name in ("exclude_patterns", "include_patterns")
    )
    is_in = globs(".", include or ["**"])
    return any_of(globs(top, exclude), below(top, lambda path: not is_in(path)))


def _patterns(module: ast.Module, name: str, path: str, seen: tuple[str, ...] = ()) -> Iterator[str]:
    """Yield the strings that any statement puts in a list, whatever condition it stands under."""
    values = list(_values_of(module, name))
    if seen and not values:
        warn_computed(path, seen[0])
    for value in values:
        match value:
            case ast.Constant(str(text)):
                yield text
            case ast.List(parts) | ast.Tuple(parts):
                values += parts
            case ast.BinOp(left, ast.Add(), right) | ast.IfExp(_, left, right):
                values += left, right
            case ast.Starred(inner):
                values.append(inner)
            case ast.Name(other):
                yield from () if other in (*seen, name) else _patterns(module, other, path, (*seen, name))
            case _:
                warn_computed(f"{path}:{value.lineno}", (*seen, name)[0])


def _values_of(module: ast.Module, name: str) -> Iterator[ast.expr]:
    for node in ast.walk(module):
        match node:
            case (
                ast.Assign([ast.Name(target)], value)
                | ast.AugAssign(ast.Name(target), _, value)
                | ast.AnnAssign(ast.Name(target), _, ast.expr() as value)
                | ast.Call(ast.Attribute(ast.Name(target), "append" | "extend" | "insert"), [*_, value])
            ) if target == name:
                yield value
