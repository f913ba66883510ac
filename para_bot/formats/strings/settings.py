"""The strings of a file that a program or a translator reads, and that are no prose."""

import re
from collections.abc import Collection

from para_bot.formats.keyed.nodes import ID_KEYS, Key, dotted, is_item
from para_bot.formats.strings.keyed_forms import plural_tables

_WORD = re.compile(r"[^\W\d_]+")
_LITERAL = re.compile(r"'[^']*'|\[[^\]]*\]")  # the words in a date pattern, as in `d MMM 'at' HH:mm`
# The letters of ICU's, Moment's and PHP's date patterns, and those that give one away.
_DATE_LETTERS = re.compile(r"[yYMLdDEHhmsSzZT]+|Do|jS|aa|[A-Za-z]")
_SURELY_A_DATE = re.compile(r"yy|YY|MMM|LLL|EEE|dddd|[Hh]:mm|mm:ss|(?:dd|DD)\W+MM|MM\W+(?:dd|DD)")
_GO_WORDS = frozenset({"Jan", "January", "Mon", "Monday", "MST", "PM", "pm", "T", "Z"})
_GO_NUMBER = re.compile(r"(?<!\d)(?:2006|0?2|06|15:04|0?3:04)(?!\d)")
_FORMAT_KEY = re.compile(r"format|layout|pattern", re.I)
_TOKEN = re.compile(r"[a-z0-9]+(?:[-_:/+][A-Za-z0-9]+)*|[A-Z]{3}|UTF-8")
_SETTING_KEYS = frozenset("charset class classname dir encoding href icon lang locale src url".split())
# Outside a list, these are often labels: `color: colour`.
_ITEM_SETTING_KEYS = frozenset("align color layout link order rel size style target to type variant".split())
_MESSAGE_KEYS = ("message", "defaultMessage")
_NOTE_KEYS = ("description", "hash")


def is_setting(key: Key, string: str) -> bool:
    """Return whether a string is a word for a program, as in `icon: house`."""
    name = dotted(key).rpartition(".")[2].lower()
    if string.lower() == name:
        return False
    is_named = name in _SETTING_KEYS or (name in _ITEM_SETTING_KEYS and any(map(is_item, key)))
    return string in ("ltr", "rtl", "true", "false") or (is_named and bool(_TOKEN.fullmatch(string)))


def is_date_pattern(key: Key, string: str) -> bool:
    """Return whether a string is all pattern, as `MMM d, yyyy` and Go's `Monday, Jan 2` are."""
    if not (words := _WORD.findall(bare := _LITERAL.sub(" ", string))):
        return False
    if _GO_WORDS.issuperset(words):
        return bool(_FORMAT_KEY.search(key[-1]) or _GO_NUMBER.search(string))
    is_announced = bool(_FORMAT_KEY.search(dotted(key)))
    return all(map(_DATE_LETTERS.fullmatch, words)) and (is_announced or bool(_SURELY_A_DATE.search(bare)))


def is_id(key: Key) -> bool:
    return key[-1] in ID_KEYS and len(key) > 1 and is_item(key[-2])


def is_metadata(key: Key) -> bool:
    """Return whether a key is below one of ARB's `@name`, which describe the message `name`."""
    return len(key) > 1 and key[0].startswith("@")


def notes(keys: Collection[Key]) -> set[Key]:
    """Return the keys of what a file tells its translators: ARB's metadata, and messages' descriptions."""
    found = {key for key in keys if is_metadata(key) or key[0].startswith("@@")}
    messages = plural_tables(keys)
    found |= {key for key in keys if key[-1] in _NOTE_KEYS and key[:-1] in messages}
    beside = [key for key in keys if len(key) != 2 or key[1] not in _MESSAGE_KEYS]
    if all(
        key[1:2] in (("description",), ("placeholders",)) and any((key[0], x) in keys for x in _MESSAGE_KEYS)
        for key in beside
    ):
        found.update(key for key in beside if key[-1] != "content")
    return found
