"""Where a file of strings names its own language: in a top key, as Rails has it, or in a setting."""

from collections.abc import Iterable
from typing import NamedTuple

from para_bot.config.validation import LANGUAGE_CODE
from para_bot.formats.keyed.nodes import Key
from para_bot.languages import base_language, is_right_to_left, meant_code, variant

_CODE_KEYS = ("@@locale", "locale", "lang")
_DIRECTION_KEYS = ("dir", "direction")


def is_code(text: str) -> bool:
    return bool(LANGUAGE_CODE.fullmatch(text)) and meant_code(text) == text


def top_key(keys: Iterable[Key]) -> str:
    """Return the key that holds all of a file, if it is spelt like a language's code."""
    tops = {key[0] if len(key) > 1 else "" for key in keys}
    return top if len(tops) == 1 and LANGUAGE_CODE.fullmatch(top := tops.pop()) else ""


def is_language_setting(key: Key) -> bool:
    return len(key) == 1 and key[0] in _CODE_KEYS + _DIRECTION_KEYS


class Codes(NamedTuple):
    """The languages of a file and its translation."""

    source: str
    target: str
    folder: str  # the target's name in paths

    @property
    def written(self) -> str:
        """The target's code for its file. Rails and Flutter want the one that the file's name has."""
        return self.folder if is_code(self.folder) else self.target

    def names_source(self, text: str) -> bool:
        is_source = LANGUAGE_CODE.fullmatch(text) and base_language(text) == base_language(self.source)
        return bool(is_source) and text != self.folder and variant(text) != variant(self.target)

    def own_value(self, key: Key, value: str) -> str:
        """Return the value that a setting such as `"@@locale": "en"` has in the translation; else empty."""
        if is_language_setting(key) and key[0] in _CODE_KEYS and self.names_source(value):
            return self.written
        if is_language_setting(key) and key[0] in _DIRECTION_KEYS and value in ("ltr", "rtl"):
            return "rtl" if is_right_to_left(self.target) else "ltr"
        return ""
