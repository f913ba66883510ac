"""Writes a translation in a unit's place, so that none of it becomes syntax."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from para_bot.document.format import MisfitError
from para_bot.document.page import Unit
from para_bot.document.phrase import Phrase, avoid_quote, tag_name, unwrap
from para_bot.formats.keyed.spelling import data_string
from para_bot.formats.markdown.inline.emphasis import move_punctuation_out, space_out
from para_bot.formats.markdown.inline.grammar import ICON
from para_bot.formats.markdown.inline.marks import Context, TooDeepError
from para_bot.formats.markdown.inline.masking import mask
from para_bot.formats.markdown.inline.plain import is_plain
from para_bot.formats.markdown.wrapping import wrap_like
from para_bot.tags import TAG, is_balanced

_SPECIAL = "\\`*_[]<{}$~|"
_BACKSLASHED = "\\`*_[]"  # every generator's escapes include these; the rest become entities
_BLOCK_START = re.compile(
    r"\d{1,9}(?=[.)](?:\s|$))|(?=[#>%]|[-+*:](?:\s|$)|[-=_*+:/!?~]{3}"
    r"|[-=]+\s*$|\(\S+\)=|:[\w -]+:\s|(?:im|ex)port\b)"
)
# What is syntax only beside certain characters: an image's `!`, a mark, a key, an icon.
_SEQUENCES = re.compile(rf"!(?=<[ax]\d)|(?<==)=|(?<=\+)\+(?=\w)|(?={ICON}):")
_TAG_OPENING = re.compile(rf"(?!{TAG.pattern})<(?=[A-Za-z/!?]|<[/xabig])")
_DEFINITION = re.compile(r"(?m)^[ \t]*(\[[^\[\]\n]+\]):")  # a footnote or reference that moved to the front
_AFTER_TAG = re.compile(r"(<x\d+/>) *")
_IN_YAML = re.compile(r""":(?!\S)|(?<=\s)#|^["'!%@|>]""")  # what would end or change a value without quotes
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f\x85\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


# What each unit was last written as. A reply is written once to check it, and again to ship it.
_WRITTEN: WeakKeyDictionary[Unit, tuple[Phrase, str, str]] = WeakKeyDictionary()


def context_of(unit: Unit) -> Context:
    """Return what the parser noted of the unit's page."""
    assert isinstance(unit.context, Context)
    return unit.context


def write_unit(unit: Unit, phrase: Phrase, trusted: str = "") -> str:
    """Return the Markdown for `phrase` in the place of `unit`. A person wrote the characters of `trusted`."""
    last = _WRITTEN.get(unit)
    if not last or last[:2] != (phrase, trusted):
        if phrase.tags == unit.phrase.tags and unwrap(phrase.text) == unit.plain:
            return unit.raw
        last = _WRITTEN[unit] = phrase, trusted, spell(unit, phrase, trusted)
    return last[2]


def restore(unit: Unit, tagged: str) -> str:
    """Return the Markdown for a translation that uses the tags of `unit`."""
    if sorted(TAG.findall(tagged)) != sorted(TAG.findall(unit.phrase.text)):
        raise MisfitError("a tag was lost, doubled or invented")
    return write_unit(unit, unit.phrase.with_text(wrap_unit(unit, tagged, unit.phrase.text)))


def misfit(unit: Unit, tagged: str) -> str:
    """Return why `restore` refuses a translation; empty if it does not."""
    try:
        restore(unit, tagged)
    except MisfitError as error:
        return str(error)
    return ""


def wrap_unit(unit: Unit, translation: str, source: str) -> str:
    """Return `translation` broken about where `source` breaks, so that hard-wrapped pages stay so."""
    translation = unwrap(translation)  # a model's own line break could start a block
    if unit.setting not in ("paragraph", "html", "folded") or ">" in unit.indent or "\n" not in source:
        return translation
    return wrap_like(translation, source, unit.phrase.tags)


def place_unit(unit: Unit, current: Unit, *, moved: bool) -> Unit:
    """Return the source's `unit`, set to be written where the translation's `current` stands.

    It may use the translation's link definitions, and has its indentation and quotes unless it `moved`.
    """
    context, own_labels = context_of(unit), context_of(current).labels
    if own_labels - context.labels:
        unit = replace(unit, context=replace(context, labels=context.labels | own_labels))
    if moved or current.setting != unit.setting:
        return unit
    return replace(unit, indent=current.indent, quote=current.quote)


def spell(unit: Unit, phrase: Phrase, trusted: str) -> str:
    """Return the plainest Markdown for `phrase` that has the same markup when it is read back."""
    if _needs_no_escape(unit, phrase):
        return _in_setting(unit, phrase.text.strip())
    if not _is_sound(phrase, unit.raw + trusted):
        raise MisfitError("its tags overlap, or it is empty or holds control characters")
    wanted = _markup(phrase)
    hidden = "\n".join(wanted)
    if not trusted and _order(phrase) != _order(unit.phrase):
        raise MisfitError("template tags changed their order")
    for candidate in _spellings(unit, phrase.with_text(phrase.text.strip()), unit.phrase.text + trusted):
        markdown = candidate.unmasked()
        with suppress(TooDeepError):
            read = mask(markdown, context_of(unit), hidden)
            if _markup(read) == wanted or _differs_only_in_slots(candidate, hidden, context_of(unit)):
                return _in_setting(unit, markdown)
    raise MisfitError("its links, code or emphasis would not render as the source's do")


def _needs_no_escape(unit: Unit, phrase: Phrase) -> bool:
    """Return whether a phrase is plain words, for a place that no quote or colon can end."""
    if phrase.tags or unit.phrase.tags or unit.setting not in ("paragraph", "heading", "cell"):
        return False
    text = phrase.text.strip()
    return bool(text) and is_plain(phrase.text, context_of(unit)) and not _BLOCK_START.match(text)


def _differs_only_in_slots(phrase: Phrase, hidden: str, context: Context) -> bool:
    """Return whether a phrase reads back with its markup, though a value no longer looks like a sentence.

    "Save your work" does, and its German, "Arbeit speichern", does not.
    """
    values = [value for tag in phrase.tags.values() for value in tag.values]
    if not values or any(_markup(mask(value.unmasked(), context)) != _markup(value) for value in values):
        return False
    wanted = _markup(_filled(phrase))
    return _markup(_filled(mask(phrase.unmasked(), context, "\n".join([hidden, *wanted])))) == wanted


def _filled(phrase: Phrase) -> Phrase:
    return Phrase(phrase.text, {name: tag.filled for name, tag in phrase.tags.items()})


def _spellings(unit: Unit, phrase: Phrase, allowed: str) -> Iterator[Phrase]:
    """Yield the ways to write a phrase, the plainest first."""
    phrase = _keep_urls_whole(phrase)
    for allowance in (allowed, ""):
        safe = _escape(unit, phrase, allowance)
        yield safe
        emphasis = {name: tag for name, tag in safe.tags.items() if tag.kind in ("strong", "em", "double")}
        if emphasis:
            stars = {
                name: replace(tag, open=tag.open.replace("_", "*"), close=tag.close.replace("_", "*"))
                for name, tag in emphasis.items()
            }
            safe = Phrase(safe.text, safe.tags | stars)
            yield safe
            for repair in (move_punctuation_out, space_out):
                for name in emphasis:
                    safe = safe.with_text(repair(safe.text, name))
                yield safe


def _escape(unit: Unit, phrase: Phrase, allowance: str) -> Phrase:
    """Return the phrase with each special character escaped that it has more of than `allowance`."""
    carets = "^" * ("^" in context_of(unit).syntax.spec.doubles)
    special = _SPECIAL + carets if unit.setting not in ("data", "folded") else "<{}"
    chars = _excess(special, phrase.text, allowance)
    if unit.setting == "cell":
        chars += "|"
    elif unit.setting not in ("paragraph", "heading", "title"):
        chars = chars.replace("|", "")
    ends_early = unit.setting == "quoted" and unit.quote not in unit.phrase.text
    text = avoid_quote(phrase.text, unit.quote) if ends_early else phrase.text
    text = _replace(text, chars, partial(_literal, unit))
    if not _TAG_OPENING.search(allowance):
        text = _TAG_OPENING.sub("&lt;", text)
    if not allowance:
        text = _SEQUENCES.sub(lambda found: _entity(found[0]), text)
    if unit.setting == "paragraph" or (unit.setting == "cell" and not unit.quote):
        text = _guard_line_starts(unit, phrase.with_text(text))
    elif unit.quote == ":":
        text = _IN_YAML.sub(lambda found: _entity(found[0]), text)
    elif unit.setting == "heading" and not unit.phrase.text.endswith("#"):
        text = re.sub(r"#$", "&#35;", text)
    tags = dict(phrase.tags)
    for name, tag in phrase.tags.items():
        if tag.values:
            tags[name] = replace(tag, values=tuple(_escape_value(unit, each) for each in tag.values))
    return Phrase(text, tags)


def _escape_value(unit: Unit, value: Phrase) -> Phrase:
    """Return a title or the like escaped with entities, which every kind of attribute understands."""
    source = "".join(each.text for tag in unit.phrase.tags.values() for each in tag.values)
    chars = _excess("`*[]<{}", value.text, source) + "\\" + "|" * (unit.setting == "cell")
    return value.with_text(_replace(value.text, chars, _entity))


def _literal(unit: Unit, char: str) -> str:
    """Return a special character spelt so that it is read as itself in the unit's place."""
    if unit.setting in ("html", "quoted"):
        return _entity(char)
    takes_backslash = char in _BACKSLASHED or (char == "|" and unit.setting == "cell")
    return f"\\{char}" if takes_backslash else _entity(char)


def _guard_line_starts(unit: Unit, phrase: Phrase) -> str:
    """Return the phrase's text with an escape wherever a line would start like a block, such as a list."""
    text = phrase.text
    starts = [] if _BLOCK_START.match(unit.plain) and unit.plain[:2] == text[:2] else [0]
    for tag in _AFTER_TAG.finditer(text):
        as_in_source = text[tag.start() : tag.end() + 4] in unit.phrase.text  # such as Pandoc's dash, `--- `
        if phrase.tags[tag_name(tag[1])].kind == "newline" and not as_in_source:
            starts.append(tag.end())
    for start in reversed(starts):
        if found := _BLOCK_START.match(text, start):
            at = found.end()
            safe = f"\\{text[at]}" if text[at] in "#>-+*_!.)" else _entity(text[at])
            text = text[:at] + safe + text[at + 1 :]
    return text


def _in_setting(unit: Unit, markdown: str) -> str:
    """Return inline Markdown with the quotes or the indentation that the unit's place needs."""
    if unit.setting == "data":
        return data_string(markdown.replace("\n", " "), unit.quote)
    if unit.setting not in ("paragraph", "html", "folded", "heading"):
        return markdown.replace("\n", " ")
    if unit.setting == "paragraph" and "]:" in markdown and not _DEFINITION.search(unit.raw):
        markdown = _DEFINITION.sub(r"\1&#58;", markdown)
    first, *rest = markdown.split("\n")
    return "\n".join([first, *(unit.indent + line if line else unit.indent.rstrip() for line in rest)])


def _entity(char: str) -> str:
    return "&lt;" if char == "<" else f"&#{ord(char)};"


def _excess(chars: str, text: str, source: str) -> str:
    """Return those of `chars` that the prose of `text` has more of than that of `source`."""
    text = TAG.sub("", text)
    found = [char for char in chars if char in text]
    source = TAG.sub("", source) if found else ""
    return "".join([char for char in found if text.count(char) > source.count(char)])


def _replace(text: str, chars: str, escape: Callable[[str], str]) -> str:
    if not chars:
        return text
    return re.sub(f"{TAG.pattern}|([{re.escape(chars)}])", lambda m: escape(m[1]) if m[1] else m[0], text)


def _is_sound(phrase: Phrase, source: str) -> bool:
    """Return whether a phrase has text, nested tags, and no control character that `source` lacks."""
    text = phrase.text
    if not text.strip() or not is_balanced(text) or any(c not in source for c in _CONTROL.findall(text)):
        return False
    return all(_is_sound(value, source) for tag in phrase.tags.values() for value in tag.values)


def _markup(phrase: Phrase) -> list[str]:
    """Return the tags that must survive being written and read again. Escapes and bare names may vary."""
    found = []
    for tag in phrase.tags.values():
        if tag.kind not in ("char", "name"):
            found.append(tag.key)
            found += [f"in a value: {key}" for value in tag.values for key in _markup(value)]
    return sorted(found)


def _order(phrase: Phrase) -> list[str]:
    """Return the keys of the tags that must keep their order."""
    return [tag.key for name in TAG.findall(phrase.text) if (tag := phrase.tags[tag_name(name)]).ordered]


def _keep_urls_whole(phrase: Phrase) -> Phrase:
    """Return the phrase with spaces around bare addresses, which run on to the next plain space."""
    text = phrase.text
    for name, tag in phrase.tags.items():
        if tag.kind == "url":
            text = re.sub(rf"(?<=<{name}/>)[\u00a0\u202f]", " ", text)
            text = re.sub(rf"(?<=<{name}/>)(?![.,;:!?)'\"]*(?:\s|$|</))", " ", text)
            text = re.sub(rf"(?<=\w)(?=<{name}/>)", " ", text)
    return phrase.with_text(text)
