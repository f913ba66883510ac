"""Adds a language to `docs.json`, as one line that refers to its catalog."""

import json
import re
from collections.abc import Iterator
from functools import partial

from para_bot.formats.keyed.nodes import Node, read_nodes
from para_bot.generators.answers import Change
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.changes import new_file
from para_bot.generators.mintlify.labels import entry_of
from para_bot.generators.mintlify.settings import FOLDER, REFERENCE, by_language, entries_in, read_config
from para_bot.languages import closest_code, language_name, variant


def turn_on(site: SiteLanguage) -> Iterator[Change]:
    generator, config = site.generator, read_config(site.generator)
    languages, catalog = by_language(config), f"{FOLDER}/{site.folder}.json"
    if entry_of(site, languages):
        return
    source = closest_code(site.source_language, generator.own_codes)
    free = (each for each in generator.own_codes if each not in (*languages, source))
    code = closest_code(site.code, (each for each in free if _may_stand_for(each, site.code)))
    if not code or not (source or languages):
        name = language_name(site.source_language if code else site.code)
        yield Change(generator.path, f"Mintlify has no code for {name}, so it cannot show {site.code}.")
        return
    entry = json.dumps({"language": code, REFERENCE: f"./{catalog}"})
    instruction = f"Add `{entry}` to `navigation.languages`, after an entry with the present navigation."
    top = _navigation(generator.config.removeprefix("\ufeff"))
    has_any = any(key == "languages" for key, _ in entries_in(config.get("navigation")))
    listed = top and top.child("languages")
    yield from new_file(site.tree, generator.at(catalog), "{}\n")  # Mintlify refuses a missing file
    if listed and listed.is_list and listed.children:
        yield Change(generator.path, instruction, partial(_with_entry, entry))
    elif top and top.children and not has_any:
        yield Change(generator.path, instruction, partial(_with_languages, source, entry), "languages")
    else:
        yield Change(generator.path, instruction)


def _may_stand_for(own: str, code: str) -> bool:
    """Return whether one of Mintlify's codes names no other region: `fr` may stand for fr-BE, `fr-CA` not."""
    return not own[-1].isupper() or variant(own) == variant(code)


def _navigation(text: str) -> Node | None:
    return read_nodes(text, "json").child("navigation")


def _space_before(text: str, node: Node) -> str:
    """Return the line break and the indentation before a node; one space if it starts no line."""
    found = re.search(r"\n[ \t]*\Z", text[: node.key_start])
    return found[0] if found else " "


def _with_entry(entry: str, text: str) -> str:
    top = _navigation(text)
    languages = top and top.child("languages")
    assert languages
    last = languages.children[-1]
    return f"{text[: last.end]},{_space_before(text, last)}{entry}{text[last.end :]}"


def _with_languages(source: str, entry: str, text: str) -> str:
    """Return the config with its navigation moved two levels in, as the first of `languages`."""
    top = _navigation(text)
    assert top
    outer, inner = _space_before(text, top), _space_before(text, top.children[0])
    step, start, end = inner.removeprefix(outer), top.children[0].key_start, top.children[-1].end
    body = f'"language": "{source}",{inner}"default": true,{inner}{text[start:end]}'
    first = f"{{{inner}{body}{outer}}}".replace("\n", f"\n{step}{step}")
    return f'{text[:start]}"languages": [{inner}{step}{first},{inner}{step}{entry}{inner}]{text[end:]}'
