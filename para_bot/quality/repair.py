"""Slips that code can mend, so that no request is spent on them. No step adds or changes a word."""

import html
import re

from para_bot.languages import is_dense, profile
from para_bot.tags import TAG

_THINKING = re.compile(r"\A\s*<(think|thinking|thought|reasoning)>.*?</\1>", re.DOTALL | re.IGNORECASE)
_END_TOKEN = re.compile(r"(?:<\|\w+\|>|</?end_of_turn>|<eos>)\Z")
_FENCE = re.compile(r"(```|~~~)(?:[\w-]*\n)?(.*)\1", re.DOTALL)
_ELEMENT = re.compile(r"<(translation|translated|target|text|output|answer|p)>(.*)</\1>", re.DOTALL)
_QUOTES = {'"': '"', "'": "'", "“": "”", "„": "“", "«": "»", "「": "」"}
_LABEL = re.compile(r"([^\n:：<]{1,100})[:：]\**\s*(\S.*)", re.DOTALL)
_LOOSE_TAG = re.compile(
    r"(?:\\?<|&lt;|＜) ?(\\?/)? ?([abigx]) ?(\d*) ?(\\?/)? ?(?:\\?>|&gt;|＞)", re.IGNORECASE
)
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{2,5}|#x[0-9a-fA-F]{2,4});")
_ADDED_MARKS = {
    "`": re.compile(r"(`{1,2})([^`]+)\1"),
    "*": re.compile(r"(\*{1,3})([^*\s](?:[^*]*[^*\s])?)\1"),
    "__": re.compile(r"(?<!\w)(__)([^_]+)\1(?!\w)"),
}
_BLOCK_MARK = re.compile(r"(?:#{1,6}|[-*>•]) ")


def repair(source: str, reply: str, source_lang: str, target_lang: str) -> str:
    text = reply.replace("\r\n", "\n").replace("\ufeff", "").strip()
    if "<think" not in source:
        text = _END_TOKEN.sub("", _THINKING.sub("", text)).strip()
    text = _unwrap(source, text)
    text = _unwrap(source, _drop_remarks(source, text, source_lang, target_lang))
    text = _join_lines(text, target_lang)
    text = _respell_tags(source, text)
    text = _drop_added_marks(source, text)
    return _tighten_pairs(source, text).strip()


def _unwrap(source: str, text: str) -> str:
    """Take off a fence, an element or quotes around the whole reply."""
    for wrapper in (_FENCE, _ELEMENT):
        if (found := wrapper.fullmatch(text)) and found[1] not in source and found[1] not in found[2]:
            text = found[2].strip()
    if len(text) > 2 and _QUOTES.get(text[0]) == text[-1]:
        inside, bare = text[1:-1], TAG.sub("", source).strip(" .")
        quoted = bare[:1] in _QUOTES or bare[-1:] in _QUOTES.values()
        if not quoted and (text[0] not in inside or text[0] in source) and text[-1] not in inside[:1]:
            return inside.strip() if inside.count(text[0]) == source.count(text[0]) else text
    return text


def _drop_remarks(source: str, text: str, source_lang: str, target_lang: str) -> str:
    """Take off "Here is the translation:" before the reply, and a paragraph about it after."""
    if ":" not in text and "：" not in text and "\n" not in text:
        return text
    stems = [profile(lang).topics[0] for lang in (source_lang, target_lang, "en") if profile(lang).topics]

    def is_remark(words: str) -> bool:
        return not TAG.search(words) and any(stem in words.lower() for stem in stems)

    if not profile(source_lang).topics or any(t in source.lower() for t in profile(source_lang).topics):
        return text  # the source may say the same
    if (label := _LABEL.fullmatch(text)) and is_remark(label[1]):
        # On one line, "Cela se traduit par : ..." may be the translation of a source that has a colon.
        if "\n" in text[label.end(1) : label.start(2)] or not re.search("[:：]", source):
            text = label[2]
    body, _, last = text.rpartition("\n\n")
    return body.strip() if body and is_remark(last) and re.match(r"\W*Note\b|\W*\(", last) else text


def _join_lines(text: str, lang: str) -> str:
    first, *lines = filter(None, (line.strip() for line in text.splitlines())) if text else [""]
    for line in lines:
        first += line if is_dense(lang) and not (first[-1] + line[0]).isascii() else f" {line}"
    return first


def _respell_tags(source: str, text: str) -> str:
    """Give the source's tags their one spelling. Anything else stays, for the rules to refuse."""
    wanted = TAG.findall(source)
    if not wanted or TAG.findall(text) == wanted and text.count("<") == len(wanted):
        return text
    opened: list[str] = []

    def respell(found: re.Match[str]) -> str:
        closes, letter, number, alone = found[1], found[2].lower(), found[3], found[4]
        name = letter + number
        if not number and closes and opened and opened[-1][0] == letter:
            name = opened[-1]
        if f"<{name}/>" in wanted:
            return f"</{name}>" if closes else f"<{name}/>"
        if f"<{name}>" not in wanted:
            return found[0]
        if opened[-1:] == [name] and (closes or f"</{name}>" not in text):
            return f"</{opened.pop()}>"
        if closes or alone:
            return found[0]
        opened.append(name)
        return f"<{name}>"

    return re.sub(r"(<(x\d+)/>) ?</\2>", r"\1", _LOOSE_TAG.sub(respell, text))


def _drop_added_marks(source: str, text: str) -> str:
    """Take off Markdown and escapes of kinds that the source has none of."""
    if "&" in text and not _ENTITY.search(source):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\n", " "), text)
    if "\\" in text and "\\" not in source:
        text = re.sub(r"\\([!-/:-@\[\]^_`{-~])", r"\1", text)
    for mark, pattern in _ADDED_MARKS.items():
        if mark in text and mark not in source:
            text = pattern.sub(r"\2", text)
    if (found := _BLOCK_MARK.match(text)) and found[0][0] not in source and source[:1] not in "–—":
        text = text[found.end() :]
    return text


def _tighten_pairs(source: str, text: str) -> str:
    """Move a space from just inside a pair, where it would undo emphasis, to just outside."""

    def opening(found: re.Match[str]) -> str:
        tags = found[2].replace(" ", "")
        return found[0] if found[2] in source else f"{' ' * (found[1] not in ('(', chr(39), '’'))}{tags}"

    def closing(found: re.Match[str]) -> str:
        return found[0] if found[1] in source else found[1].replace(" ", "") + (found[2] or " ")

    text = re.sub(r" *(?<=(.))((?:<[abig]\d+>)*<[abig]\d+> (?:<[abig]\d+>| )*)", opening, " " + text)
    return re.sub(r"(?<! )( (?: |</[abig]\d+>)*</[abig]\d+>) *([.,)。，、]?)", closing, text)
