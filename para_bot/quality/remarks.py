"""Tells a model's own remarks from the translation that they stand around, mostly by their shape."""

import re

from msgspec import Struct

from para_bot.languages import profile
from para_bot.quality.size import size
from para_bot.tags import TAG, strip_tags

_COLON = r"(?::\**\s+|：\**\s*|:(?=[\u3000-\ud7af]))"  # not the one in 10:30 or Leser:innen
_LABEL = re.compile(rf"([^:：<]{{1,100}}){_COLON}(\S.*)")
_INNER_COLON = re.compile(rf"{_COLON}(?=.*\w)")
_SOURCE_BREAK = re.compile(rf"{_INNER_COLON.pattern}| [-–] |—")
_SENTENCE_BREAK = re.compile(r"[.!?؟।:][\"”»)]* (?=\S)|[。！？：](?=.)")
_ENDS_SENTENCE = re.compile(r"[.!?؟।:。！？：)）][\"”»*_ ]*$")
_ASIDE = re.compile(r"\W*Note\b|[*_ ]*[(（]")
_DIVIDER = re.compile(r"[-*_=]{3,}")
_WHOLE = 0.65  # of the usual length; a text under it is not all of the translation


def count_sentences(prose: str) -> int:
    """How many sentences there are, where a colon also ends one."""
    return len(_SENTENCE_BREAK.findall(prose)) + 1


def translates_label(source_prose: str, target_prose: str, end: int) -> bool:
    """Whether the translation's colon at `end` stands for a colon or a dash of the source's.

    It does in "Astuce : ..." for "Tip: ...", since both are at about the same place.
    """
    breaks = [each.end() / len(source_prose) for each in _SOURCE_BREAK.finditer(source_prose)]
    if len(_INNER_COLON.findall(target_prose)) > len(breaks):
        return False
    return any(abs(place - end / len(target_prose)) < 0.3 for place in breaks)


class Remarks(Struct, frozen=True):
    """Finds the remarks in a reply to `source`, which is one line."""

    source: str
    source_lang: str
    target_lang: str

    def dropped_from(self, reply: str) -> str:
        """The reply without "Here it is:" before it and an aside after it, where those are certain."""
        lines = [line for line in map(str.strip, reply.splitlines()) if line]
        lines = [line for line in lines if line in self.source or not _DIVIDER.fullmatch(line)]
        while len(lines) > 1 and self._introduces(lines[0], " ".join(lines[1:])):
            del lines[0]
        while len(lines) > 1 and self._comments(lines[-1], " ".join(lines[:-1])):
            del lines[-1]
        label = _LABEL.fullmatch(lines[0]) if lines else None
        if label and self._announces(label[1], " ".join([label[2], *lines[1:]])):
            lines[0] = label[2]
        return "\n".join(lines)

    def may_be_in(self, text: str) -> bool:
        """Whether the first or the last of several lines may be a remark, such as "I hope this helps!"."""
        if "\n" not in text:
            return False
        (first, rest), (start, last) = text.split("\n", 1), text.rsplit("\n", 1)
        opens = _ENDS_SENTENCE.search(first) and self._is_spare(first, rest)
        return bool(opens or (_ENDS_SENTENCE.search(start) and self._is_spare(last, start)))

    def _is_spare(self, words: str, rest: str) -> bool:
        """Whether the reply can do without `words`: `rest` has all the tags, the sentences and the length."""
        source, prose = strip_tags(self.source), strip_tags(rest)
        return (
            not TAG.search(words)
            and count_sentences(prose) >= count_sentences(source)
            and size(prose, self.target_lang) >= _WHOLE * size(source, self.source_lang)
        )

    def _is_on_translating(self, words: str) -> bool:
        """Whether `words` speak of translating, as "Voici la traduction" does, and the source does not."""
        topics = profile(self.source_lang).topics
        if not topics or any(topic in self.source.lower() for topic in topics):
            return False
        return any(stem in words.lower() for lang in self._langs for stem in profile(lang).topics[:1])

    def _introduces(self, line: str, rest: str) -> bool:
        """Whether a first line that ends in a colon is the model's own, and `rest` is the translation."""
        if not line.rstrip("*_").endswith((":", "：")) or TAG.search(line):
            return False
        source = strip_tags(self.source)
        if translates_label(source, strip_tags(f"{line} {rest}"), len(line)):
            return False
        continues = rest[0].islower() and not source[:1].islower()
        return not continues and (self._is_on_translating(line) or self._is_spare(line, rest))

    def _comments(self, line: str, rest: str) -> bool:
        """Whether a last line is the model's own note on the translation `rest`."""
        if TAG.search(line) or not _ASIDE.match(line):
            return False
        added = not re.search(r"[(（]|\bNote\b", self.source) and self._is_spare(line, rest)
        return added or self._is_on_translating(line)

    def _announces(self, label: str, rest: str) -> bool:
        """Whether a label on the translation's own line is "Translation" or the language's name."""
        words, name = label.strip("* \u00a0\u202f"), profile(self.target_lang).name
        if translates_label(strip_tags(self.source), strip_tags(f"{label}: {rest}"), len(label)):
            return False
        if words == name and name not in self.source:
            return True
        # "Cela se traduit par : ..." has the same stem, and translates "This results in ...".
        said = f"{words.lower()}:"
        known = any(phrase in said for lang in self._langs for phrase in profile(lang).chatter)
        return self._is_on_translating(words) and (
            known or (" " not in words and self._is_spare(words, rest))
        )

    @property
    def _langs(self) -> tuple[str, ...]:
        return self.source_lang, self.target_lang, "en"
