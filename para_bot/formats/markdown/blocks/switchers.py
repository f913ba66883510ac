"""A language switcher, such as `English | [Français](README.fr.md)`, which is never translated."""

import re
from functools import lru_cache

from para_bot.document.page import Block
from para_bot.formats.markdown.dialect import SWITCHER_MARK
from para_bot.formats.markdown.rough import rough_prose

# Each language in its own words.
_NAMES = """
    English Français Deutsch Español Italiano Português(?:_(?:do_Brasil|Brasileiro))? Nederlands Polski
    Čeština Slovenčina Magyar Română Svenska Dansk Norsk Suomi Türkçe Català Hrvatski Srpski Filipino
    Tiếng_Việt (?:Bahasa_)?Indonesia Bahasa_Melayu Русский Українська Български Ελληνικά العربية فارسی
    עברית اردو हिन्दी हिंदी বাংলা தமிழ் (?:ภาษา)?ไทย
    한국어 日本語 (?:简体|繁體|繁体|正體)?中文(?:文档|版|简体|繁體)?
"""
LANGUAGE_NAME = re.compile(
    rf"(?<![\w/.-])(?:(?i:{'|'.join(_NAMES.split()).replace('_', ' ')})|EN|FR|DE|ES|ZH|CN|JA|KO|RU|PT)"
    r"(?![\w-]|\.\w)"
)
LINK = re.compile(r"<a\b.*?</a>|\[(?:[^\[\]]|\[[^\[\]]*\])*\](?:\([^()]*\))?", re.S)
_KINDS = ("paragraph", "html", "row", "heading")
_MOST_CHARS = 5000
_MOST_OTHER_WORDS = 6  # as in "Read this page in other languages"


def is_switcher(block: Block) -> bool:
    """Return whether a block is links that are named after languages, with at most a short lead-in."""
    may_be = block.paths and block.kind in _KINDS and len(block.body) <= _MOST_CHARS
    return bool(may_be) and _is_switcher(block.body)


@lru_cache(maxsize=2048)  # a page's versions share most of their blocks
def _is_switcher(body: str) -> bool:
    if f" {SWITCHER_MARK}" in body and f"{SWITCHER_MARK}`" not in body:
        return True
    if not LANGUAGE_NAME.search(body):
        return False
    linked = sum(bool(LANGUAGE_NAME.search(_words(link))) for link in LINK.findall(body))
    lead_in, *rest = LANGUAGE_NAME.split(_words(body))
    if not linked or re.search(r"[^\W\d]{2}", re.sub(r"\b(?:or|and)\b", "", " ".join(rest))):
        return False
    words = len(re.findall(r"[^\W\d]{2,}", lead_in))
    return not words or (words <= _MOST_OTHER_WORDS and (linked > 1 or ":" in lead_in))


def is_language_link(link: str) -> bool:
    """Return whether a link's words are only a language's name: "Français", but not "English style"."""
    rest, names = LANGUAGE_NAME.subn("", _words(link))
    return bool(names) and not re.search(r"[^\W\d]{2}", rest)


def unlinked_name(switcher: str) -> tuple[int, int] | None:
    """Return the place in a switcher of the one language that is not a link, if there is just one."""
    names = [found.span() for found in LANGUAGE_NAME.finditer(outside_links(switcher))]
    return names[0] if len(names) == 1 else None


def outside_links(switcher: str) -> str:
    """Return the text with spaces in place of its links and tags."""
    return re.sub(f"{LINK.pattern}|<[^<>]*>", lambda link: " " * len(link[0]), switcher, flags=re.S)


def _words(markdown: str) -> str:
    """Return the prose, less remarks in brackets such as "(Brasil)"."""
    return re.sub(r"\([^()]*\)|&\w+;|<x1/>", " ", rough_prose(markdown))
