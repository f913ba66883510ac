"""A file of strings as a `Format`: one keyed block for each value, with a unit if that is prose."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import ClassVar, cast

from msgspec.structs import replace

from para_bot.config.validation import LANGUAGE_CODE
from para_bot.document.digest import digest
from para_bot.document.encoding import Encoding
from para_bot.document.format import Format, Kinship, Layout, Placement, Prose, Renamer, Sighting
from para_bot.document.page import Block, Frame, Page, Unit
from para_bot.document.phrase import Phrase, Sample
from para_bot.errors import PageError
from para_bot.formats.keyed.nodes import Key, Notation, dotted, is_item
from para_bot.formats.markdown.rough import rough_prose
from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.strings import bars, keyed_forms, settings
from para_bot.formats.strings.encoding import decode_strings
from para_bot.formats.strings.items import Leaf, is_place, pair_items
from para_bot.formats.strings.language_keys import Codes, is_code, top_key
from para_bot.formats.strings.lines import NO_VALUE, line_of, split_line, string_in
from para_bot.formats.strings.messages import Context, has_own_forms
from para_bot.formats.strings.placeholders import mask
from para_bot.formats.strings.prose import StringsProse, escaped


class StringsLayout(Layout):
    """The encoding puts each value in its place, so there is next to nothing to arrange."""

    def frame_words(self, frame: Frame) -> list[str]:
        value = "".join(frame).partition("\t")[2].strip()
        return [] if value in NO_VALUE else value.split()

    def has_id(self, item: Key) -> bool:
        return not is_place(item[-1])

    def gap(self, previous: Placement | None, placement: Placement, *, spaced: bool) -> str:
        return ""


@dataclass(frozen=True, slots=True)
class Strings(Format):
    notation: Notation
    syntax: Syntax
    prose: ClassVar[Prose] = StringsProse()
    layout: ClassVar[Layout] = StringsLayout()
    rough_prose = staticmethod(rough_prose)  # strings hold Markdown and HTML too

    @property
    def codes(self) -> Codes:
        return Codes(*self.syntax.languages, self.syntax.folder)

    def decode(self, data: bytes, limit: int) -> tuple[str, Encoding]:
        return decode_strings(data, limit, self.notation, self.codes)

    def parse(self, text: str) -> Page:
        lines = list(map(split_line, text.split("\n")[:-1]))
        notes = settings.notes({key for key, _ in lines})
        return Page(
            tuple(self._block(key, value, n, key in notes) for n, (key, value) in enumerate(lines, 1))
        )

    def _block(self, key: Key, value: str, number: int, is_note: bool, sample: Sample | None = None) -> Block:
        body, string = line_of(key, value), string_in(value)
        name, text = body.partition("\t")[0], string.strip()
        block = Block("front", 0, "", body, number, (body,), name=name, items=_items(key))
        if not (text and self._is_wanted(key, text, is_note)):
            return block
        if not _has_prose(phrase := mask(text, self.syntax.protect)):
            return block
        has_bars = bars.is_plural(text)
        has_forms = has_bars or any(tag.kind == "choice" and tag.values for tag in phrase.tags.values())
        if sample and not has_forms:
            phrase = replace(phrase, sample=sample)
        context = Context(
            self.syntax.protect, self.syntax.languages, has_bars and bars.follows_cldr(key, text)
        )
        before, prose, after = map(escaped, string.partition(text))
        unit = Unit(phrase, prose, number, "string", context, has_forms=has_forms)
        return replace(block, frame=(f'{name}\t"{before}', f'{after}"\n'), units=(unit,))

    def _is_wanted(self, key: Key, string: str, is_note: bool) -> bool:
        """Return whether a string may be prose. A note or a setting is, if the config names its very key."""
        keys, name = self.syntax.keys, dotted(key)
        is_open = not keys or any(is_chosen(dotted(each), keys) for each in (key, *keyed_forms.kin(key)))
        if settings.is_id(key) or not is_open or settings.is_date_pattern(key, string):
            return False
        is_named = not is_chosen(name.rpartition(".")[0], keys)
        return is_named or not (is_note or settings.is_setting(key, string))

    def fingerprint(self, block: Block, *, former: bool = False) -> str:
        """Return a hash that is the same wherever an item stands, and under any language's top key."""
        if former:
            return digest(block.body)
        key, value = split_line(block.body) if block.body.startswith('["') else ((), "")
        steps = key[1:] if len(key) > 1 and LANGUAGE_CODE.fullmatch(key[0]) else key
        return digest(line_of(tuple("[]" if is_place(x) else x for x in steps), value) if key else block.body)

    def renamer(self, blocks: Iterable[Block], model: Iterable[Sighting], kinship: Kinship) -> Renamer | None:
        these, those = [Sighting(block) for block in blocks], list(model)
        ours, theirs = ([_key_of(each.block) for each in side] for side in (these, those))
        top, wanted = top_key(ours), top_key(theirs)
        has_other_top = bool(top) and top != wanted and self.codes.names_source(wanted) and is_code(top)
        if not has_other_top and not any(each.block.items for each in these):
            return None

        def rooted(key: Key) -> Key:
            return (wanted, *key[1:]) if has_other_top and key[0] == top else key

        own = [
            self._leaf(rooted(key), each) for key, each in zip(ours, these, strict=True) if each.block.items
        ]
        others = [self._leaf(key, each) for key, each in zip(theirs, those, strict=True) if each.block.items]
        paired = pair_items(own, others, kinship)
        return lambda block: _with_key(block, paired(rooted(_key_of(block))))

    def _leaf(self, key: Key, seen: Sighting) -> Leaf:
        block = seen.block
        text = (seen.wording or block.wording) if block.units else string_in(split_line(block.body)[1])
        return Leaf(key, seen.fingerprint or self.fingerprint(block), text, bool(block.units))

    def fitted(self, source: Page, translation: Sequence[Block]) -> Page:
        """Return the source with the plurals' forms and the language's settings that the translation needs.

        A translation that goes without some of ARB's metadata gets none.
        """
        rename = self.renamer(translation, map(Sighting, source.blocks), "translation")
        theirs = {_key_of(rename(block) if rename else block): block for block in translation}
        blocks = {_key_of(block): block for block in source.blocks}
        self._check_top_keys(list(blocks), list(theirs))
        strings = {key: text for key, x in blocks.items() if (text := string_in(split_line(x.body)[1]))}
        described = {key[0] for key in theirs}
        changes: dict[Key, list[Block]] = {
            key: [] for key in blocks if theirs and settings.is_metadata(key) and key[0] not in described
        }
        for key, string in strings.items():
            if own := self.codes.own_value(key, string):
                changes[key] = [self._block(key, f'"{escaped(own)}"', 0, is_note=True)]
        for keys, forms in keyed_forms.plurals(strings, theirs, self.syntax.languages):
            changes |= {key: [] for key in keys}
            changes[keys[-1]] = [
                self._block(key, f'"{escaped(text)}"', 0, is_note=False, sample=sample)
                for key, (text, sample) in forms.items()
            ]
        changes |= _with_usual_forms(blocks, theirs) | _with_own_forms(blocks, theirs)
        if not changes:
            return source
        fitted = (each for key, block in blocks.items() for each in changes.get(key, [block]))
        return Page(tuple(replace(block, line=n) for n, block in enumerate(fitted, 1)))

    def _check_top_keys(self, source: list[Key], translation: list[Key]) -> None:
        """Raise `PageError` if a translation would be written under a key that names the source language."""
        first = source[0][0] if source and len(source[0]) > 1 else ""
        is_top = self.codes.names_source(first) and (self.notation == "yaml" or top_key(source))
        if is_top and any(key[0] != first for key in (*source, *translation)):
            raise PageError(
                f"its top key, `{first}`, names the language, but it or its translation has other top keys."
                " Put all of each file below its language's code"
            )


JSON, YAML, TOML = partial(Strings, "json"), partial(Strings, "yaml"), partial(Strings, "toml")


def is_chosen(key: str, keys: tuple[str, ...]) -> bool:
    """Return whether the config's `keys` choose a dotted key for translation."""
    return not keys or bool(_pattern(keys).search(key))


def _with_usual_forms(
    source: Mapping[Key, Block], translation: Mapping[Key, Block]
) -> dict[Key, list[Block]]:
    """Return the plurals between bars, each knowing how many forms the team writes for one like it."""
    plurals = {key: x for key, x in source.items() if x.units and x.units[0].has_forms and "|" in x.body}
    counts = Counter(
        (len(bars.split(block.body)), count)
        for key, block in plurals.items()
        if key in translation
        and (count := len(bars.split(translation[key].body))) > len(bars.split(block.body))
    )
    usual = dict(pair for pair, _ in reversed(counts.most_common()))
    changed = {}
    for key, block in plurals.items():
        if count := usual.get(len(bars.split(block.body)), 0):
            context = replace(cast(Context, block.units[0].context), usual_forms=count)
            changed[key] = [replace(block, units=(replace(block.units[0], context=context),))]
    return changed


def _with_own_forms(source: Mapping[Key, Block], translation: Mapping[Key, Block]) -> dict[Key, list[Block]]:
    """Return the strings that have forms only in the translation, each as a unit that `has_forms`."""
    changed = {}
    for key, own in translation.items():
        if own.units and own.units[0].has_forms and (block := source.get(key)) and block.units:
            unit, said = block.units[0], own.units[0]
            if has_own_forms(unit.phrase.unmasked(), said.phrase.unmasked()):
                changed[key] = [replace(block, units=(replace(unit, has_forms=True, context=said.context),))]
    return changed


def _key_of(block: Block) -> Key:
    return tuple(json.loads(block.name))


def _items(key: Key) -> tuple[Key, ...]:
    return tuple(key[: n + 1] for n, step in enumerate(key) if is_item(step))


def _with_key(block: Block, key: Key) -> Block:
    if (name := line_of(key, "").partition("\t")[0]) == block.name:
        return block
    body, first = (name + text.removeprefix(block.name) for text in (block.body, block.frame[0]))
    return replace(block, body=body, frame=(first, *block.frame[1:]), name=name, items=_items(key))


def _has_prose(phrase: Phrase) -> bool:
    return phrase.has_prose or any(_has_prose(value) for tag in phrase.tags.values() for value in tag.values)


@cache
def _pattern(keys: tuple[str, ...]) -> re.Pattern[str]:
    """Return the pattern for a dotted key that has one of `keys` among its steps."""
    choices = "|".join(re.escape(key).replace(r"\*", "[^.]*") for key in keys)
    return re.compile(rf"(?:^|\.)(?:{choices})(?:\.|$)", re.I)
