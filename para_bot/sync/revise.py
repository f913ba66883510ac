"""One unit's new translation: what is kept of the old one, and what must be asked of the model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from msgspec import structs
from rapidfuzz.distance import Indel

from para_bot.languages import is_dense
from para_bot.markdown import Phrase, Tag, Unit
from para_bot.markdown.phrase import has_prose, match_tags, numbered, tag_name, tag_names, unwrap
from para_bot.sentences import split_sentences
from para_bot.sync.align import likeness
from para_bot.tags import TAG, is_balanced, strip_tags

_FOREIGN = 1000  # tags that only the translation has are numbered from here
_LEADING = re.compile(r"<(x\d+)/>\s*")
_TRAILING = re.compile(r"(?<!\s)\s*<(x\d+)/>$")
_ENCLOSING = re.compile(r"(<([abig]\d+)>\s*)(.*?)(?<!\s)(\s*</\2>)", re.S)
_DECORATION = ("icon", "attributes", "html", "newline", "wrapped image")


@dataclass(frozen=True, slots=True, eq=False)
class Ask:
    """A request for the model, with its tags numbered from 1 so that equal text is asked once."""

    text: str
    source: str  # as it stands in the unit
    names: Mapping[str, str]  # from the request's tags to the unit's
    lead: str = ""  # markup at the edges, which the model need not see
    trail: str = ""
    earlier: tuple[str, str] | None = None
    before: str = ""  # the translation of the sentences before it

    def answer(self, reply: str, unit: Unit) -> str:
        return self.lead + unit.wrapped_like(_rename(reply, self.names), self.source) + self.trail


def _rename(text: str, names: Mapping[str, str]) -> str:
    return TAG.sub(lambda tag: tag[0].replace(name := tag_name(tag[0]), names.get(name, name)), text)


def _peel(phrase: Phrase) -> tuple[str, str, str]:
    """Take off the tags around the sentence that are no part of it."""
    lead, text, trail = "", phrase.text, ""

    def decorates(found: re.Match[str] | None) -> bool:
        return bool(found and (phrase.tags[found[1]].ordered or phrase.tags[found[1]].kind in _DECORATION))

    while text.startswith("<") or text.endswith(">"):
        if (
            (found := _LEADING.match(text))
            and decorates(found)
            and not phrase.tags[found[1]].open.startswith("<abbr")
        ):
            lead, text = lead + found[0], text[found.end() :]
        elif (
            (found := _TRAILING.search(text))
            and decorates(found)
            and not phrase.tags[found[1]].open.startswith("<abbr")
        ):
            text, trail = text[: found.start()], found[0] + trail
        elif found := _ENCLOSING.fullmatch(text):
            lead, text, trail = lead + found[1], found[3], found[4] + trail
        else:
            break
    return lead, text, trail


def ask_for(phrase: Phrase, earlier: tuple[str, str] | None = None, before: str = "") -> "Ask | str":
    if not phrase.has_prose:
        return phrase.text
    lead, text, trail = _peel(phrase)
    names = numbered(phrase.with_text(text))
    if earlier:
        edge = set(tag_names(lead + trail))
        old, translated = (
            TAG.sub(lambda t: "" if tag_name(t[0]) in edge else t[0], each) for each in earlier
        )
        spare = [name for name in dict.fromkeys(tag_names(old + translated)) if name not in names]
        shown = names | {name: f"{name[0]}{n}" for n, name in enumerate(spare, len(names) + 1)}
        earlier = unwrap(_rename(old, shown)).strip(), unwrap(_rename(translated, shown)).strip()
    back = {new: name for name, new in names.items()}
    return Ask(unwrap(_rename(text, names)), text, back, lead, trail, earlier, strip_tags(before))


@dataclass(slots=True)
class Revision:
    unit: Unit
    parts: list[Ask | str]
    tags: dict[str, Tag]
    values: dict[tuple[str, int], Ask] = field(default_factory=dict)  # titles and the like, by tag and place
    kept: str = ""  # the wording that stays from the old translation
    dropped: bool = False  # whether any of that translation goes
    unpatched: bool = False  # a link or code span changed that the translation does not have

    @property
    def asks(self) -> list[Ask]:
        return [part for part in self.parts if isinstance(part, Ask)] + list(self.values.values())

    def phrase(self, replies: Mapping[Ask, str]) -> Phrase:
        """An ask that has no reply stays in the source language."""

        def text_of(ask: Ask) -> str:
            return ask.answer(replies.get(ask, ask.text), self.unit)

        text = "".join(part if isinstance(part, str) else text_of(part) for part in self.parts)
        tags = {name: self.tags[name] for name in tag_names(text)}
        for (name, index), ask in self.values.items():
            if tag := tags.get(name):
                values = (
                    *tag.values[:index],
                    tag.values[index].with_text(text_of(ask)),
                    *tag.values[index + 1 :],
                )
                tags[name] = structs.replace(tag, values=values)
        return Phrase(text, tags)

    def ask_values(self, name: str, known: Mapping[str, Phrase]) -> None:
        """Take over the translated values in `known`, by their source's key, and ask for the others."""
        tag = self.tags[name]
        self.tags[name] = structs.replace(
            tag, values=tuple(known.get(value.key, value) for value in tag.values)
        )
        for index, value in enumerate(tag.values):
            if value.key not in known and isinstance(ask := ask_for(value), Ask):
                self.values[name, index] = ask


def afresh(unit: Unit, phrase: Phrase, remembered: str = "") -> Revision:
    """Translate all of `phrase`, or fill it with the translation of an identical unit."""
    first = unit.wrapped_like(remembered, phrase.text) if remembered else ask_for(phrase)
    revision = Revision(unit, [first], dict(phrase.tags), dropped=True)
    for name, tag in phrase.tags.items():
        if tag.values:
            revision.ask_values(name, {})
    return revision


def in_source_tags(translation: Phrase, source: Phrase) -> Phrase:
    """The translation with each tag named as in the source, or from 1000 if the source lacks it."""
    return translation.renamed(numbered(translation, _FOREIGN) | match_tags(translation, source))


def revise(unit: Unit, new: Phrase, old: Phrase, current: Phrase, languages: tuple[str, str]) -> Revision:
    """Change `current`, which translates `old`, no more than `new` needs."""
    current = _with_twins(in_source_tags(current, old), old, new)
    was, now, translated = _sentences(old, new, current, languages)
    steps = SequenceMatcher(
        None, list(map(_shape, was)), list(map(_shape, now)), autojunk=False
    ).get_opcodes()
    # In a sentence that stays, tags pair by place, so a new link target is simply patched in.
    names = {
        a: b
        for step, i, end, j, stop in steps
        if step == "equal"
        for a, b in zip(tag_names("".join(was[i:end])), tag_names("".join(now[j:stop])), strict=True)
    }
    rest = (
        Phrase("", {n: tag for n, tag in old.tags.items() if n not in names}),
        Phrase("", {n: tag for n, tag in new.tags.items() if n not in names.values()}),
    )
    names |= match_tags(*rest)
    gone = {name: f"{name[0]}{2 * _FOREIGN + n}" for n, name in enumerate(old.tags) if name not in names}
    revision = Revision(
        unit, [], {gone.get(n, n): tag for n, tag in current.tags.items() if n not in names} | new.tags
    )
    _carry_tags(revision, names, old, new, current)
    gap = "" if is_dense(languages[1]) else " "
    for step, i, end, j, stop in steps:
        theirs = _rename("".join(translated[i:end]), names | gone)
        source, wanted = _rename("".join(was[i:end]), names | gone), "".join(now[j:stop])
        space = theirs[len(theirs.rstrip()) :]
        revision.dropped |= step in ("replace", "delete")
        if step == "equal":
            revision.parts += [theirs.rstrip(), space or gap]
            revision.kept += theirs
        elif step != "delete":
            earlier = (source, theirs) if likeness(strip_tags(source), strip_tags(wanted)) >= 0.3 else None
            revision.parts += [ask_for(new.part(wanted.rstrip()), earlier, revision.kept), space or gap]
        elif "\n\n" in space and revision.parts:
            revision.parts[-1] = space
    del revision.parts[-1]
    return revision


def _with_twins(current: Phrase, old: Phrase, new: Phrase) -> Phrase:
    """A link or image that a person pointed elsewhere takes the name of the source's, if that stays."""
    names = {name: name for name in current.tags}
    staying = {tag.key for tag in new.tags.values()}
    for name, tag in old.tags.items():
        if name in current.tags or tag.key not in staying or not tag.kind.endswith(("link", "image")):
            continue
        twins = [
            (Indel.normalized_similarity(*(each.key.partition("#")[0] for each in (tag, theirs))), own)
            for own, theirs in current.tags.items()
            if own not in old.tags and names[own] == own and (own[0], theirs.kind) == (name[0], tag.kind)
        ]
        if twins and max(twins)[0] >= 0.6:
            names[max(twins)[1]] = name
    return current.renamed(names)


def _carry_tags(
    revision: Revision, names: Mapping[str, str], old: Phrase, new: Phrase, current: Phrase
) -> None:
    """Keep the translation's own spelling of a tag that did not change, and its translated values."""
    sources = {b: a for a, b in names.items()}
    for name, tag in new.tags.items():
        was = old.tags.get(sources.get(name, ""))
        theirs = current.tags.get(sources.get(name, ""))
        known: dict[str, Phrase] = {}
        if was and theirs and was.key == tag.key and len(theirs.values) != len(tag.values):
            revision.tags[name] = theirs
            continue
        if was and theirs:
            known = {a.key: b for a, b in zip(was.values, theirs.values, strict=False)}
            revision.dropped |= not known.keys() <= {value.key for value in tag.values}
            if was.key == tag.key:
                revision.tags[name] = structs.replace(theirs, values=tag.values)
        elif was:
            revision.unpatched |= tag.key not in (was.key, *(own.key for own in current.tags.values()))
            continue
        if tag.values:
            revision.ask_values(name, known)


def _shape(sentence: str) -> str:
    return re.sub(r"(</?[xabig])\d+", r"\1", unwrap(sentence)).strip()


def _sentences(
    old: Phrase, new: Phrase, current: Phrase, languages: tuple[str, str]
) -> tuple[list[str], list[str], list[str]]:
    """The old source, the new source and the translation in pieces; the first and last pair up."""
    if _shape(old.text) == _shape(new.text):
        return [old.text], [new.text], [current.text]
    now = split_sentences(new.text, languages[0])
    if pairs := paired_sentences(old, current, languages):
        return [a for a, _ in pairs], now, [b for _, b in pairs]
    was, translated = split_sentences(old.text, languages[0]), split_sentences(current.text, languages[1])
    # Sentences added before or after the old ones need no pairing, unless a person has added them too.
    shapes, size = list(map(_shape, now)), len(was)
    for start in range(len(now) - size + 1) if len(translated) != len(now) else ():
        whole = "".join(now[start : start + size])
        if shapes[start : start + size] == list(map(_shape, was)) and _shape(whole) == _shape(old.text):
            return [old.text], [*now[:start], whole, *now[start + size :]], [current.text]
    return [old.text], [new.text], [current.text]


def paired_sentences(
    source: Phrase, translation: Phrase, languages: tuple[str, str]
) -> list[tuple[str, str]]:
    """Each sentence with its translation, which has the source's names for its tags. Empty if unsure."""
    ours, theirs = split_sentences(source.text, languages[0]), split_sentences(translation.text, languages[1])
    return list(zip(ours, theirs, strict=True)) if _pair_up(ours, theirs, translation) else []


def _pair_up(source: list[str], translated: list[str], current: Phrase) -> bool:
    """Whether each sentence surely translates its counterpart: same tags and numbers, and like length."""
    if len(source) != len(translated):
        return False
    ratio = len(strip_tags("".join(translated))) / max(1, len(strip_tags("".join(source))))
    numbers = set(re.findall(r"\d+", strip_tags(current.text)))
    for a, b in zip(source, translated, strict=True):
        own = {name for name in tag_names(b) if int(name[1:]) < _FOREIGN}
        if (
            own != set(tag_names(a)) & current.tags.keys()
            or not is_balanced(b)
            or has_prose(a) != has_prose(b)
        ):
            return False
        a, b = strip_tags(a), strip_tags(b)
        if not set(re.findall(r"\d+", a)) & numbers <= set(re.findall(r"\d+", b)):
            return False
        if not 0.5 <= (len(b) + 12 * ratio) / ((len(a) + 12) * ratio or 1) <= 2:
            return False
    return True
