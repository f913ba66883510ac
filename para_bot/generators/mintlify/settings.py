"""A Mintlify site's `docs.json`, with the files that it refers to."""

import json
import posixpath
from collections.abc import Iterator
from typing import Any

from para_bot.errors import PageError
from para_bot.generators.base import Generator
from para_bot.generators.common.settings import table, text_at

FOLDER = "languages"  # of each language's navigation, from the site's
REFERENCE = "$ref"


def read_config(generator: Generator, part: str = "") -> dict[str, Any]:
    """Return the config, or the file `part` of it, with each reference replaced by its file.

    One to a catalog is not followed, and keeps only the file's name.
    """

    def read(path: str, above: tuple[str, ...]) -> Any:
        if path in above or path.startswith("..") or not generator.tree.is_file(path):
            raise PageError(f"{above[-1]} refers to {path}, which is missing or refers back to it")
        try:
            return resolved(json.loads(text_at(generator.tree, path)), (*above, path))
        except ValueError as error:
            raise PageError(f"{path} is not valid JSON: {error}") from None

    def resolved(value: Any, files: tuple[str, ...]) -> Any:
        if not isinstance(value, dict):
            return [resolved(each, files) for each in value] if isinstance(value, list) else value
        own = {key: resolved(inner, files) for key, inner in value.items() if key != REFERENCE}
        if REFERENCE not in value:
            return own
        path = posixpath.normpath(posixpath.join(posixpath.dirname(files[-1]), str(value[REFERENCE])))
        folder, name = posixpath.split(path)
        if folder == generator.at(FOLDER) and "language" in value:
            return own | {REFERENCE: name}
        other = read(path, files)
        return other | own if isinstance(other, dict) else other

    return table(read(part, (generator.path,)) if part else read(generator.path, ()))


def by_language(config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Return each entry of `navigation.languages` by its code, the default one first."""
    entries = map(table, table(config.get("navigation")).get("languages") or ())
    return {str(each.get("language")): each for each in sorted(entries, key=lambda x: not x.get("default"))}


def entries_in(value: object) -> Iterator[tuple[str, Any]]:
    """Yield each key below `value` with its value."""
    for key, inner in (("", each) for each in value) if isinstance(value, list) else table(value).items():
        yield key, inner
        yield from entries_in(inner)
