"""Slips that code can mend, so that no request is spent on them. No step adds or changes a word."""

import re
from html import unescape
from html.entities import html5

from para_bot.languages import is_dense
from para_bot.quality.remarks import Remarks
from para_bot.tags import TAG

_THINKING = re.compile(r"\A\s*<(think|thinking|thought|reasoning)>.*?</\1>", re.DOTALL | re.IGNORECASE)
_END_TOKEN = re.compile(r"(?:<\|\w+\|>|</?end_of_turn>|<eos>)\Z")
_FENCE = re.compile(r"(```|~~~)(?:[\w-]*\n)?(.*)\1", re.DOTALL)
_ELEMENT = re.compile(r"<(translation|translated|target|text|output|answer|p)>(.*)</\1>", re.DOTALL)
_QUOTES = {'"': '"', "'": "'", "“": "”", "„": "“", "«": "»", "「": "」", "‘": "’"}
_QUOTE = re.compile('["“”„«»「」『』]')
_BYTES = re.compile(r"(?:<0x[0-9A-Fa-f]{2}>)+|(?:\\x[89A-Fa-f][0-9A-Fa-f]){2,}")
_CODE_POINTS = re.compile(r"(?:\\u[0-9A-Fa-f]{4})+")
_LOOSE_TAG = re.compile(
    r"(?:\\?<|&lt;|＜) ?(\\?/)? ?([abigx]) ?(\d*) ?(\\?/)? ?(?:\\?>|&gt;|＞)", re.IGNORECASE
)
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{2,5}|#x[0-9a-fA-F]{2,4});")
# A lone mark in a word is part of it: Leser*innen, 2*3, o`zbek. Scripts without spaces have no such words.
_IN_WORD = r"[^\W_\u0e00-\u0eff\u3000-\ud7af]"
_ADDED_MARKS = {
    "`": re.compile(rf"(?<!{_IN_WORD})(`{{1,2}})([^`]+)\1"),
    "**": re.compile(r"(\*{2,3})([^*\s](?:(?:[^*]|(?<=\w)\*(?=\w))*[^*\s])?)\1"),
    "*": re.compile(rf"(?<!{_IN_WORD})(\*)([^*\s](?:[^*]*[^*\s])?)\1(?!{_IN_WORD})"),
    "__": re.compile(r"(?<!\w)(__)([^_]+)\1(?!\w)"),
}
_PAIR_TAGS = re.compile(r"(?<! ) *(?:</?[abig]\d+> *)+")
_BLOCK_MARK = re.compile(r"(?:#{1,6}|[-*>•]) (?!\d)|#{2,6} ")  # "> 5" and "- 5" say something
_OWN_BULLET = re.compile(r"[–—]|[^\w<] ")


def repair(
    source: str, reply: str, source_lang: str, target_lang: str, *, keep_spare_lines: bool = False
) -> str:
    """The reply on one line, without wrappers, remarks and misspelt tags.

    With `keep_spare_lines`, a reply that may still hold a remark keeps its lines, for the rules to refuse.
    """
    text = _decode(source, reply).replace("\r\n", "\n").replace("\ufeff", "").strip()
    if "<think" not in source:
        text = _THINKING.sub("", text).strip()
    if text.endswith(">") and not _END_TOKEN.search(source):
        text = _END_TOKEN.sub("", text).strip()
    remarks = Remarks(source, source_lang, target_lang)
    text = _unwrap(source, remarks.dropped_from(_unwrap(source, text)))
    text = _respell_tags(source, text)
    if not (keep_spare_lines and remarks.may_be_in(text)):
        text = _join_lines(text, target_lang)
    text = _drop_added_marks(source, text)
    return _tighten_pairs(source, text).strip()


def _decode(source: str, text: str) -> str:
    """Turn escapes such as `<0xC2><0xA0>` into their characters. Broken ones stay, for the rules."""

    def decode(found: re.Match[str], encoding: str) -> str:
        try:
            return bytes.fromhex(re.sub(r"<0x|>|\\[xu]", "", found[0])).decode(encoding)
        except UnicodeDecodeError:
            return found[0]

    if ("<0x" in text or "\\x" in text) and not _BYTES.search(source):
        text = _BYTES.sub(lambda found: decode(found, "utf-8"), text)
    if "\\u" in text and not _CODE_POINTS.search(source):
        text = _CODE_POINTS.sub(lambda found: decode(found, "utf-16-be"), text)
    return text


def _unwrap(source: str, text: str) -> str:
    """Take off a fence, an element or quotes around the whole reply."""
    if text[:1].isalnum():
        return text
    for wrapper in (_FENCE, _ELEMENT):
        if (found := wrapper.fullmatch(text)) and found[1] not in source and found[1] not in found[2]:
            text = found[2].strip()
    if len(text) > 2 and _QUOTES.get(text[0]) == text[-1]:
        inside, bare = text[1:-1], TAG.sub("", source).strip(" .,")
        quoted = bare[:1] in _QUOTES or bare[-1:] in _QUOTES.values()
        # The source's own quotation must still be there, in whichever marks.
        intact = len(_QUOTE.findall(inside)) >= len(_QUOTE.findall(source))
        if not quoted and intact and inside.count(text[0]) == source.count(text[0]):
            return inside.strip()
    return text


def _join_lines(text: str, lang: str) -> str:
    first, *lines = [line.strip() for line in text.splitlines() if line.strip()] if text else [""]
    joined = first
    for line in lines:
        needs_space = not is_dense(lang) or (joined[-1] + line[0]).isascii()
        joined += f" {line}" if needs_space else line
    return joined


def _respell_tags(source: str, text: str) -> str:
    """Mend tags such as `< X1 />` to `<x1/>`. One that the source lacks stays, for the rules to refuse."""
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
    """Take off Markdown and escapes of kinds that the source has none of, such as `**` or `&amp;`."""
    if "&" in text and not _ENTITY.search(source):
        text = _ENTITY.sub(_character, text)
    if "\\" in text and "\\" not in source:
        text = re.sub(r"""(?<!["'(«“])\\([!-/:-@\[\]^_`{-~])""", r"\1", text)  # not a backslash in quotes
    for mark, pattern in _ADDED_MARKS.items():
        is_sign = mark == "*" and "×" in source
        if mark in text and mark not in source and not is_sign:
            text = pattern.sub(r"\2", text)
    if (found := _BLOCK_MARK.match(text)) and found[0][0] not in source and not _OWN_BULLET.match(source):
        text = text[found.end() :]
    return text


def _character(entity: re.Match[str]) -> str:
    known = entity[0][1] == "#" or entity[0][1:] in html5
    return unescape(entity[0]).replace("\n", " ").replace("\r", " ") if known else entity[0]


def _tighten_pairs(source: str, text: str) -> str:
    """Move a space out of a pair, where it would undo emphasis: `a<b1> mot</b1>` to `a <b1>mot</b1>`."""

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

    return _PAIR_TAGS.sub(tighten, text) if "<" in text else text


def _spaced_inside(tag: str) -> str:
    return f" {tag}" if tag[1] == "/" else f"{tag} "
