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
_PAIR_TAGS = re.compile(r"(?<! ) *(?:</?[abig]\d+> *)+")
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
        if not quoted and inside.count(text[0]) == source.count(text[0]):
            return inside.strip()
    return text


def _drop_remarks(source: str, text: str, source_lang: str, target_lang: str) -> str:
    """Take off "Here is the translation:" before the reply, and a paragraph about it after."""
    if not re.search("[:：\n]", text):
        return text
    topics = profile(source_lang).topics
    if not topics or any(topic in source.lower() for topic in topics):
        return text  # the source may say the same
    stems = [stem for lang in (source_lang, target_lang, "en") for stem in profile(lang).topics[:1]]

    def is_remark(words: str) -> bool:
        return not TAG.search(words) and any(stem in words.lower() for stem in stems)

    body, _, last = text.rpartition("\n\n")
    if body and is_remark(last) and re.match(r"\W*Note\b|\W*\(", last):
        text = body.strip()
    if not (label := _LABEL.fullmatch(text)):
        return text
    breaks = text.count("\n", label.end(1), label.start(2))
    if re.search("[:：]", source):  # then "Cela se traduit par : ..." may be its translation
        return label[2] if breaks and is_remark(label[1]) else text
    introduces = breaks > 1 and "\n" not in label[2] and len(label[2]) > len(source) / 4
    named = label[1].strip("* ") == profile(target_lang).name and profile(target_lang).name not in source
    return label[2] if introduces or named or is_remark(label[1]) else text


def _join_lines(text: str, lang: str) -> str:
    first, *lines = filter(None, (line.strip() for line in text.splitlines())) if text else [""]
    for line in lines:
        first += line if is_dense(lang) and not (first[-1] + line[0]).isascii() else f" {line}"
    return first


def _respell_tags(source: str, text: str) -> str:
    """Give the source's tags their one spelling. Anything else stays, for the rules to refuse."""
    wanted = TAG.findall(source)
    if not wanted or (TAG.findall(text) == wanted and text.count("<") == len(wanted)):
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

    def tighten(run: re.Match[str]) -> str:
        tags = TAG.findall(run[0])
        loose = any(slip in run[0] and slip not in source for slip in set(map(_spaced_inside, tags)))
        closers = [tag for tag in tags if tag[1] == "/"]
        if not loose or tags[: len(closers)] != closers:
            return run[0]
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        touches = (before in "('’" and not closers) or (after in ".,)。，、" and tags == closers)
        space = "" if touches else " "
        return "".join([*closers, space, *tags[len(closers) :]])

    return _PAIR_TAGS.sub(tighten, text)


def _spaced_inside(tag: str) -> str:
    return f" {tag}" if tag[1] == "/" else f"{tag} "
