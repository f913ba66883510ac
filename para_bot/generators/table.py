"""Each generator by its name. Every run loads them all, so each imports what is heavy only inside a hook."""

from collections.abc import Mapping
from importlib import import_module
from inspect import getmembers, isclass
from typing import get_args

from para_bot.formats.markdown.dialect import Dialect
from para_bot.generators import DialectName
from para_bot.generators.base import Generator


def _defined_in(module: str) -> type[Generator]:
    classes = (each for _, each in getmembers(import_module(module), isclass) if each.__module__ == module)
    return next(each for each in classes if issubclass(each, Generator))


GENERATORS: Mapping[str, type[Generator]] = {
    name: _defined_in(f"para_bot.generators.{name}") for name in get_args(DialectName)
}
DIALECTS: Mapping[str, Dialect] = {name: kind.dialect for name, kind in GENERATORS.items()}
DIALECT_OF_SUFFIX: Mapping[str, Dialect] = {
    suffix: kind.dialect for kind in GENERATORS.values() for suffix in kind.own_suffixes
}
