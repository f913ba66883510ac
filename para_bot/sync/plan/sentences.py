"""Changes a translation no more than its changed source needs: tags are patched, and sentences kept."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from para_bot.document.format import Prose
from para_bot.document.phrase import Phrase, Tag, match_tags, rename_tags, tag_names, unwrap
from para_bot.languages import is_dense
from para_bot.sentences import split_sentences
from para_bot.similarity import ALIKE, RELATED, letter_likeness, likeness
from para_bot.sync.phrases import OWN_TAGS, in_source_tags, paired_sentences
from para_bot.sync.plan.gist import gist
from para_bot.sync.plan.segments import Revision, Segment, segment_of
from para_bot.tags import strip_tags

_GONE_TAGS = 2 * OWN_TAGS  # tags that only the old source has are numbered from here
_NUMBER = re.compile(r"(?<![0-9])(?<!<[xabig])(?<!</[abig])[0-9]+")  # other than a tag's
_WORDS = re.compile(r"[^\W\d_]+(?:['’ -][^\W\d_]+)*")

_Step = tuple[str, int, int, int, int]  # as `SequenceMatcher.get_opcodes` gives it


def revise(
    old: Phrase,
    new: Phrase,
    current: Phrase,
    languages: tuple[str, str],
    prose: Prose,
    *,
    by_person: bool,
    is_wrong: Callable[[str, str], bool] | None = None,
) -> Revision:
    """Return the smallest revision that makes `current`, a translation of `old`, translate `new`.

    A sentence `by_person` stays if its source has the same `gist`. `is_wrong` picks the sentences to
    translate again in any case, given their source and their translation.
    """
    shape = _gist if by_person else _shape
    current = _with_bare_code(_with_own_links(in_source_tags(current, old), old, new), old, new)
    was, now, translated = _sentences(old, new, current, languages, shape)
    if is_wrong and (pairs := paired_sentences(old, current, languages)):
        was, translated = map(list, zip(*pairs, strict=True))
        now = split_sentences(new.text, languages[0])
    if len(was) == len(now):
        was = list(map(_as_renumbered, was, now, translated))
    wrong = {i for i, pair in enumerate(zip(was, translated, strict=True)) if is_wrong and is_wrong(*pair)}
    shapes = [None if i in wrong else shape(sentence) for i, sentence in enumerate(was)]
    matcher = SequenceMatcher(None, shapes, list(map(shape, now)), autojunk=False)
    steps = matcher.get_opcodes()
    staying = _staying_tags(old, new, was, now, steps)
    gone = {name: f"{name[0]}{_GONE_TAGS + n}" for n, name in enumerate(old.tags) if name not in staying}
    word_space = "" if is_dense(languages[1]) else " "
    parts: list[Segment | str] = []  # each text is followed by the space after it
    kept = ""
    for step, i, end, j, stop in steps:
        source, translation = (
            rename_tags("".join(side[i:end]), staying | gone) for side in (was, translated)
        )
        wanted = "".join(now[j:stop])
        space = translation[len(translation.rstrip()) :]
        if step == "equal":
            parts += [translation.rstrip(), space or word_space]
            kept += translation
        elif step != "delete":
            related = likeness(strip_tags(source), strip_tags(wanted)) >= RELATED
            related &= wrong.isdisjoint(range(i, end))  # the model would copy the fault
            segment = segment_of(
                new.part(wanted.rstrip()), prose, (source, translation) if related else None, kept
            )
            parts += [segment, space or word_space]
        elif "\n\n" in space and parts:  # a person's paragraph break outlives the sentence before it
            parts[-1] = space
    tags = {gone.get(name, name): tag for name, tag in current.tags.items() if name not in staying} | new.tags
    dropped = any(step in ("replace", "delete") for step, *_ in steps)
    revision = Revision(tuple(parts[:-1]), tags, kept=kept, dropped=dropped)
    return _with_own_tags(revision, staying, old, new, current, prose)


def _sentences(
    old: Phrase, new: Phrase, current: Phrase, languages: tuple[str, str], shape: Callable[[str], str]
) -> tuple[list[str], list[str], list[str]]:
    """Return the old source, the new source and the translation, each cut into sentences.

    The old source and the translation have equally many, in pairs. Where they cannot be paired safely,
    each stays whole.
    """
    if shape(old.text) == shape(new.text):
        return [old.text], [new.text], [current.text]
    now = split_sentences(new.text, languages[0])
    if pairs := paired_sentences(old, current, languages):
        return [source for source, _ in pairs], now, [translation for _, translation in pairs]
    # Sentences added before or after the old ones need no pairing, unless a person has added them too.
    if len(split_sentences(current.text, languages[1])) != len(now):
        was = list(map(shape, split_sentences(old.text, languages[0])))
        shapes = list(map(shape, now))
        for start in range(len(now) - len(was) + 1):
            stop = start + len(was)
            whole = "".join(now[start:stop])
            if shapes[start:stop] == was and shape(whole) == shape(old.text):
                return [old.text], [*now[:start], whole, *now[stop:]], [current.text]
    return [old.text], [new.text], [current.text]


def _shape(sentence: str) -> str:
    """Return a sentence without its line breaks and its tags' numbers."""
    return re.sub(r"(</?[xabig])\d+", r"\1", unwrap(sentence)).strip()


def _gist(sentence: str) -> str:
    return gist(_shape(sentence))


def _as_renumbered(was: str, now: str, translated: str) -> str:
    """Return `was` with the new numbers, if only those changed and a person has already written them.

    "Wait 5 s" became "Wait 9 s", and the French says "9 s": the sentence counts as unchanged.
    """
    old, new, written = (_NUMBER.findall(text) for text in (was, now, translated))
    if sorted(new) != sorted(written) or sorted(old) == sorted(new) or len(old) != len(new):
        return was
    numbers = iter(new)
    renumbered = _NUMBER.sub(lambda _: next(numbers), was)
    return renumbered if _shape(renumbered) == _shape(now) else was


def _staying_tags(
    old: Phrase, new: Phrase, was: list[str], now: list[str], steps: Sequence[_Step]
) -> dict[str, str]:
    """Return the new name of each old tag that stays.

    In a sentence that stays, tags pair by place, so a new link target is simply patched in.
    """
    names: dict[str, str] = {}
    for step, i, end, j, stop in steps:
        if step == "equal":
            names.update(zip(tag_names("".join(was[i:end])), tag_names("".join(now[j:stop])), strict=True))
    other_old = Phrase("", {name: tag for name, tag in old.tags.items() if name not in names})
    other_new = Phrase("", {name: tag for name, tag in new.tags.items() if name not in names.values()})
    return names | match_tags(other_old, other_new)


def _with_own_links(current: Phrase, old: Phrase, new: Phrase) -> Phrase:
    """Return `current` with a link that a person redirected named as the source's, if that one stays.

    Their link to `/fr/guide` then stands for the source's to `/en/guide`, and survives a revision.
    """

    def address(tag: Tag) -> str:
        return tag.key.partition("#")[0]

    names = {name: name for name in current.tags}
    staying = {tag.key for tag in new.tags.values()}
    for name, tag in old.tags.items():
        if name in current.tags or tag.key not in staying or not tag.kind.endswith(("link", "image")):
            continue
        candidates = []
        for own_name, own in current.tags.items():
            is_free = own_name not in old.tags and names[own_name] == own_name
            if is_free and (own_name[0], own.kind) == (name[0], tag.kind):
                candidates.append((letter_likeness(address(tag), address(own)), own_name))
        score, best = max(candidates, default=(0, ""))
        if score >= ALIKE:
            names[best] = name
    return current.renamed(names)


def _with_bare_code(current: Phrase, old: Phrase, new: Phrase) -> Phrase:
    """Return `current` with a tag for code that changes, and that a person wrote once without its marks.

    If they wrote --force with no backticks and the source renames that option, it can then be patched.
    """
    staying = {tag.key for tag in new.tags.values()}
    for name, tag in old.tags.items():
        if tag.kind != "code" or name in current.tags or tag.key in staying:
            continue
        if not _WORDS.fullmatch(tag.bare_code):  # plain words may be the language's own
            alone = rf"(?<![^\s(«“\"']){re.escape(tag.bare_code)}(?=[.,;:!?]?(?:[\s)»”\"']|$))"
            text, count = re.subn(alone, f"<{name}/>", current.text)
            if count == 1:
                current = Phrase(text, current.tags | {name: tag})
    return current


def _with_own_tags(
    revision: Revision, staying: Mapping[str, str], old: Phrase, new: Phrase, current: Phrase, prose: Prose
) -> Revision:
    """Return `revision` with each unchanged tag as the translation spells it, values included."""
    old_names = {new_name: old_name for old_name, new_name in staying.items()}
    for name, tag in new.tags.items():
        was, own = old.tags.get(old_names.get(name, "")), current.tags.get(old_names.get(name, ""))
        if not was:
            revision = revision.with_values(name, tag, {}, prose)
        elif not own:  # a person took it out, or its translated value no longer looks like a sentence
            is_known = tag.key in (was.key, *(each.key for each in current.tags.values()))
            if not is_known or [each.key for each in tag.values] != [each.key for each in was.values]:
                revision = replace(revision, unpatched=True)
            if any(name in tag_names(each.lead + each.source + each.trail) for each in revision.sentences):
                revision = revision.with_values(name, tag, {}, prose)
        elif was.key == tag.key and len(own.values) != len(tag.values):
            revision = replace(revision, tags={**revision.tags, name: own})
        else:
            known = {value.key: translated for value, translated in zip(was.values, own.values, strict=False)}
            if not known.keys() <= {value.key for value in tag.values}:
                revision = replace(revision, dropped=True)
            spelt = replace(own, values=tag.values) if was.key == tag.key else tag
            revision = revision.with_values(name, spelt, known, prose)
    return revision
