"""Prepares an existing translation for the rules, which expect it to have just its source's tags."""

import html
import re
from contextlib import suppress

from para_bot.config.validation import LANGUAGE_CODE
from para_bot.document.format import Comparable
from para_bot.document.page import Unit
from para_bot.document.phrase import SLOT, Phrase, Tag, match_tags, tag_name, unwrap
from para_bot.formats.markdown.inline.marks import Context, TooDeepError
from para_bot.formats.markdown.inline.masking import mask
from para_bot.formats.markdown.write import context_of
from para_bot.results import Finding
from para_bot.tags import TAG

_STYLES = ("strong", "em", "char", "name", "brackets", "newline", "wrapped brackets")
_ADDED = 900  # tags that only the translation has are numbered from here
_QUOTE = "[\"'«»‹›„“”‚‘’「」『』]"


def comparable(unit: Unit, source: Phrase, translation: Phrase) -> Comparable:
    return with_same_tags(*_recut(source, translation, context_of(unit)))


def with_same_tags(source: Phrase, translation: Phrase) -> Comparable:
    """Return both texts with the same names for the same tags, less the markup that people may vary."""
    names = match_tags(translation, source)
    lost = [name for name in source.tags if name not in names.values()]
    findings = []
    for name, tag in translation.tags.items():
        twin = next((n for n in lost if n[0] == name[0] and source.tags[n].kind == tag.kind), None)
        if name not in names and twin and not _is_style(tag):
            names[name] = twin
            lost.remove(twin)
            if _differs(source.tags[twin], tag):
                what = "A link's target" if _is_link(tag) else "Code or markup"
                message = f"{what} differs from the source's {source.tags[twin].excerpt}."
                findings.append(Finding("tags", "major", message, tag.excerpt))
    # A person may add code marks, an abbreviation or a link; the rules see only what the source has.
    added = {name: f"{name[0]}{_ADDED + n}" for n, name in enumerate(translation.tags) if name not in names}
    shown = _without(translation.renamed(names | added), set(added.values()))
    return Comparable(_without(source, set()), shown, source, findings)


def _is_style(tag: Tag) -> bool:
    return tag.kind in _STYLES or tag.open.startswith(("<abbr", "<dfn"))


def _is_link(tag: Tag) -> bool:
    return tag.kind.removeprefix("wrapped ") in ("link", "image", "url") or tag.open.startswith("<a ")


def _differs(source: Tag, translated: Tag) -> bool:
    """Return whether two tags differ. Links to `/en/faq#why` and to `/fr/faq#pourquoi` do not."""
    if not _is_link(source):
        return not re.fullmatch('[^"]*'.join(map(re.escape, source.key.split(SLOT))), translated.key)
    address = _address(source)
    folder, _, name = _address(translated).rpartition("/")
    return name != address.rpartition("/")[2] and not (folder == address and LANGUAGE_CODE.fullmatch(name))


def _address(tag: Tag) -> str:
    written = tag.close if tag.close[:1] == "]" else tag.open
    found = re.search(r"""\]\(<?([^\s)>#]*)|href=["']([^"'#]*)""", written)
    return ("".join(found.groups("")) if found else written.partition("#")[0]).rstrip("/")


def _without(phrase: Phrase, added: set[str]) -> str:
    """Return the phrase's text with plain words in place of its style tags and of those in `added`."""

    def shown(written: str) -> str:
        tag = phrase.tags[tag_name(written)]
        if tag_name(written) not in added and not _is_style(tag):
            return written
        if tag.kind == "char":
            return html.unescape(tag.open.removeprefix("\\"))
        if tag.kind == "name":
            return tag.open
        words = re.findall(r"[^\W_]+", re.sub(r"<[^<>]*>|\]\(.*\)|\S+://\S+", "", tag.open))
        return "" if tag.close else f" {' '.join(words)} "

    return unwrap(TAG.sub(lambda found: shown(found[0]), phrase.text)).strip()


def _recut(source: Phrase, target: Phrase, context: Context) -> tuple[Phrase, Phrase]:
    """Return both phrases masked anew, where their wording made them differ in what is one tag.

    `[v2](/new)` has no prose and is one tag, while `[version deux](/new)` is a pair. Such a tag is opened up
    unless both sides have it. The source's kept quotations stay whole.
    """
    in_source, in_target = _whole_tags(source), _whole_tags(target)
    if in_source == in_target:
        return source, target
    quotations = {tag.key: tag.open for tag in source.tags.values() if _is_quote(tag)}
    hidden, written = "\n".join(in_source & in_target | quotations.keys()), target.unmasked()
    for quote in quotations.values():
        written = _requote(written, quote)
    with suppress(TooDeepError):
        return mask(source.unmasked(), context, hidden), mask(written, context, hidden)
    return source, target


def _whole_tags(phrase: Phrase) -> set[str]:
    return {tag.key for tag in phrase.tags.values() if _is_quote(tag) or tag.kind.startswith("wrapped ")}


def _is_quote(tag: Tag) -> bool:
    return tag.kind == "code" and tag.open[0] in '"“'


def _requote(markdown: str, quote: str) -> str:
    """Return `markdown` with the source's `quote` where it has those words in other marks, or none."""
    words = r"\s+".join(map(re.escape, quote[1:-1].rstrip(".,").split())) or "(?!)"
    for pattern in (rf"{_QUOTE}\s*{words}[.,]*\s*{_QUOTE}", rf"(?<![A-Za-z0-9/`]){words}(?![A-Za-z0-9/`])"):
        if re.search(pattern, markdown):
            return re.sub(pattern, lambda _: quote, markdown)
    return markdown
