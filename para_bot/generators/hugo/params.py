"""Tells the texts for readers in Hugo's `params` from the settings that have the same kind of key."""

import re
from collections.abc import Iterator
from typing import Any

_ALWAYS_TEXT = ("copyright", "description", "tagline", "subtitle")
TEXT_KEYS = (*_ALWAYS_TEXT, "text", "content", "message")
_META_NAME_KEYS = ("name", "property", "http-equiv", "httpequiv", "http_equiv", "itemprop")
_META_NAME = re.compile(r"[a-z]\S*|[A-Z]{2}\S*")  # `robots` or `twitter:card`, unlike `Jane Doe`
_META_WITH_TEXT = re.compile(r"(?i)(?:description|title|keywords|alt)$")
_SETTING = re.compile(
    r"""[a-z][A-Za-z]*$                          # one word: left, noIndex
      | (?=[!-~]+$).*[\d_#/]                     # #333, UTF-8, summary_large_image
      | [\w-]+=                                  # width=device-width, initial-scale=1
      | [a-z][a-z\d:-]*(?:,\ ?[a-z\d:-]+)+$      # noindex, nofollow
      | [a-z-]+-src\b                            # default-src 'self'
      | (?:[a-z]+[-:][^\sA-Z]+(?:\ |$))+$        # text-lg font-bold
      | (?=.*\b2006\b).*\b(?:Jan|January|01)\b   # a layout for dates: January 2, 2006
    """,
    re.X,
)


def is_text_key(key: str) -> bool:
    return key in (*TEXT_KEYS, "title", "label") or key.endswith("text")


def is_setting(key: str, value: str, table: dict[str, Any]) -> bool:
    """Return whether a program reads a value of `table`: `content = "noindex"`, unlike `"Welcome"`."""
    if key in _ALWAYS_TEXT:
        return False
    name = next((str(table[each]) for each in _META_NAME_KEYS if each in table), "")
    is_meta_tag = _META_NAME.fullmatch(name) or (name and "name" not in table)
    if key == "content" and is_meta_tag:
        return not _META_WITH_TEXT.search(name)
    return bool(_SETTING.match(value))


def settings_in(params: object, above: str = "") -> Iterator[str]:
    """Yield each setting that stands at or below a key for text. `above` is the nearest such key."""
    if isinstance(params, list):
        for item in params:
            yield from settings_in(item if isinstance(item, dict | list) else {above: item}, above)
    elif isinstance(params, dict):
        table = {str(key).lower(): value for key, value in params.items()}
        for key, value in table.items():
            nearest = key if is_text_key(key) else above
            if not isinstance(value, str):
                yield from settings_in(value, nearest)
            elif nearest and is_setting(key, value, table):
                yield value
