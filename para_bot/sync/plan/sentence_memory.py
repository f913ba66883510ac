"""Lets sentences keep their translation when the source splits, joins or reorders its paragraphs."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from para_bot.document.format import Prose
from para_bot.document.phrase import Phrase, match_tags, numbered
from para_bot.languages import is_dense
from para_bot.sentences import split_sentences
from para_bot.state.model import UnitRecord
from para_bot.sync.phrases import OWN_TAGS, in_source_tags, paired_sentences
from para_bot.sync.plan.segments import Revision, Segment, segment_of
from para_bot.tags import strip_tags

_REUSED_TAGS = 3 * OWN_TAGS  # tags that only a reused translation has are numbered from here
_LONGEST_RUN = 20  # sentences


class Passage(Struct, frozen=True):
    """A paragraph or a sentence with its translation."""

    source: Phrase
    translation: Phrase
    record: UnitRecord  # of the unit that it comes from
    by_person: bool


class SentenceMemory:
    """The translations of one page's paragraphs whose source has changed or gone, whole and by sentence."""

    def __init__(self, paragraphs: Iterable[Passage], languages: tuple[str, str]) -> None:
        self._paragraphs, self._languages = list(paragraphs), languages

    def fill(self, revision: Revision, phrase: Phrase, prose: Prose) -> tuple[Revision, list[Passage]]:
        """Return the revision with known sentences in place of its segments, and the passages used."""
        if not self._paragraphs:
            return revision, []
        word_space = "" if is_dense(self._languages[1]) else " "
        used: list[Passage] = []
        parts: list[Segment | str] = []
        for part in revision.parts:
            passages = self._cut(part, phrase) if isinstance(part, Segment) else []
            if not passages:
                parts.append(part)
            for n, (source, passage) in enumerate(passages):
                if n:
                    parts.append(word_space)
                if passage:
                    revision, text = _reuse(revision, source, passage)
                    parts.append(text)
                    used.append(passage)
                else:
                    parts.append(segment_of(source, prose, before=revision.kept))
        return replace(revision, parts=tuple(parts)), used

    @cached_property
    def _known(self) -> dict[str, Passage]:
        known: dict[str, Passage] = {}
        for paragraph in sorted(self._paragraphs, key=lambda each: each.by_person):  # a person's wins
            source, translation = paragraph.source, in_source_tags(paragraph.translation, paragraph.source)
            sentences = paired_sentences(source, translation, self._languages)
            for a, b in [(source.text, translation.text), *sentences]:
                passage = replace(
                    paragraph, source=source.part(a.strip()), translation=translation.part(b.strip())
                )
                known[_key(passage.source)] = passage
        return known

    def _cut(self, segment: Segment, phrase: Phrase) -> list[tuple[Phrase, Passage | None]]:
        """Return a segment cut into known passages and the rest; nothing if it is best left whole."""
        sentences = split_sentences(segment.lead + segment.source + segment.trail, self._languages[0])
        passages: list[tuple[str, Passage | None]] = []
        while sentences:
            size, passage = self._longest_known(sentences, phrase)
            text, sentences = "".join(sentences[:size]), sentences[size:]
            if not passage and passages and not passages[-1][1]:
                text = passages.pop()[0] + text
            passages.append((text, passage))
        known = [passage is not None for _, passage in passages]
        # A revision of the unit's own translation is worth more than a few of its sentences.
        worth_it = all(known) if segment.earlier else any(known)
        return [(phrase.part(text.strip()), passage) for text, passage in passages] if worth_it else []

    def _longest_known(self, sentences: list[str], phrase: Phrase) -> tuple[int, Passage | None]:
        """Return how many of the first sentences make a known passage, and that; else 1 and None."""
        for size in range(min(len(sentences), _LONGEST_RUN), 0, -1):
            if passage := self._known.get(_key(phrase.part("".join(sentences[:size]).strip()))):
                return size, passage
        return 1, None


def _key(phrase: Phrase) -> str:
    return phrase.renamed(numbered(phrase)).key


def _reuse(revision: Revision, source: Phrase, passage: Passage) -> tuple[Revision, str]:
    """Return the revision with the passage's tags, and the passage's translation with their new names."""
    own = numbered(passage.translation, _REUSED_TAGS + len(revision.tags))
    translation = passage.translation.renamed(own | match_tags(passage.translation, source))
    values = {place: segment for place, segment in revision.values.items() if place[0] not in source.tags}
    kept = f"{revision.kept} {strip_tags(translation.text)}"
    tags = {**revision.tags, **translation.tags}
    return replace(revision, tags=tags, values=values, kept=kept), translation.text
