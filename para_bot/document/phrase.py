"""Prose with tags, together with the markup that each tag stands for."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from functools import cached_property

from msgspec import Struct, structs

from para_bot.tags import DENSE, TAG, strip_tags

SLOT = "\0"  # where a value goes in a tag's markup; pages never hold this character
_WORD = re.compile(r"(?<![\w./@$\\])[^\W\d_]{2,}+(?![\w@]|\.\w)|(?<=/)[^\W\d_]{2,}+(?= )")
# A letter of a script in which one letter can be a word.
_OTHER_SCRIPT = re.compile(r"[^\W\d\0-\u03ff\u1d00-\u2bff\U0001d400-\U0001d7ff]")
_SPACES = re.compile(r"[ \t]*+\n\s*|[ \t]{2,}|\t")
_DENSE_BREAK = re.compile(f"(?<={DENSE.pattern})\n(?={DENSE.pattern})")
_DECORATION = ("icon", "attributes", "html", "newline", "wrapped image")
_STYLES = ("strong", "em", "char", "newline")
_RESPELT = re.compile(r"[\s\\*_>\"']+")  # what formatters and containers add or change
_ZEROS = tuple(map(ord, "0٠۰०০๐၀０"))
_DELIMITERS = {"strong": "**", "em": "*"}


class Tag(Struct, frozen=True, omit_defaults=True):
    """The markup that one tag stands for. `open` is all of it, unless it wraps prose."""

    open: str
    close: str = ""
    kind: str = ""
    values: tuple["Phrase", ...] = ()  # prose inside it, such as a title
    ordered: bool = False  # it must keep its place among other such tags, as a template's must
    label: str = ""  # the reference that its text stands for; once translated, it must be spelt out

    @property
    def key(self) -> str:
        """A string that is equal for tags that mean the same, however a formatter or a person spelt them."""
        if self.kind in _DELIMITERS:
            return _DELIMITERS[self.kind]
        written = " ".join(f"{self.open}\1{self.spelt_out}".split())
        return written.casefold() if self.spelt_out.startswith("][") else written

    @property
    def spelt_out(self) -> str:
        """Its closing markup, with the label that a reference needs once its text is translated."""
        return f"][{self.label}]{self.close[1:].removeprefix('[]')}" if self.label else self.close

    @property
    def filled(self) -> "Tag":
        """The same tag, with its values as part of its markup."""
        close = _fill(self.close, self.values[self.open.count(SLOT) :])
        return structs.replace(self, open=_fill(self.open, self.values), close=close, values=())

    @property
    def excerpt(self) -> str:
        """Its markup in short, for a message."""
        return clip(f"{self.open}...{self.spelt_out}" if self.close else self.open)

    @property
    def bare_code(self) -> str:
        """The text of inline code, without its marks."""
        return self.open.strip("` ")

    @property
    def is_decoration(self) -> bool:
        """Whether it can be left out of a sentence that it starts or ends, like an icon."""
        return (self.ordered or self.kind in _DECORATION) and not self.open.startswith("<abbr")


class Sample(Struct, frozen=True, omit_defaults=True):
    """A number that one form of a plural is for. The model reads "5 cups", and so writes the form for 5."""

    number: str
    counter: str = ""  # the markup of the placeholder that it stands in for, if the text has one
    may_go: bool = False  # the form is for this number alone, so it may say it in words


class Phrase(Struct, frozen=True, omit_defaults=True, dict=True):
    """A unit's text, in which a newline is a soft line break, and its tags by names such as `x1`."""

    text: str
    tags: dict[str, Tag] = {}
    sample: Sample | None = None

    @cached_property
    def plain(self) -> str:
        """The text on one line, as a model sees it."""
        return unwrap(self.text)

    @property
    def has_prose(self) -> bool:
        return has_prose(self.text)

    @property
    def code(self) -> dict[str, str]:
        """The markup of its inline code and bare names, by tag."""
        return {name: tag.open for name, tag in self.tags.items() if tag.kind in ("code", "name")}

    @cached_property
    def key(self) -> str:
        """A string that is equal for phrases that differ only in wrapping and their markup's spelling."""
        tags = (tag.key + "".join(value.key for value in tag.values) for tag in self.tags.values())
        return "\2".join((self.plain, *tags))

    def markup_is_in(self, text: str) -> bool:
        """Return whether `text` spells out all of its tags, apart from those that only style the prose."""
        written = _RESPELT.sub("", text)
        pieces = Counter(
            _RESPELT.sub("", piece)
            for tag in self.tags.values()
            if tag.kind not in _STYLES
            for piece in f"{tag.open}{SLOT}{tag.close.removesuffix('[]')}".split(SLOT)
        )
        return all(written.count(piece) >= count for piece, count in pieces.items() if piece)

    def unmasked(self) -> str:
        """Return the text with its markup put back, and nothing escaped."""
        out: list[str] = []
        opened: dict[str, int] = {}
        at = 0
        for found in TAG.finditer(self.text):
            name = tag_name(found[0])
            tag = self.tags[name]
            out.append(self.text[at : found.start()])
            at = found.end()
            if found[0][1] != "/":
                out.append(_fill(tag.open, tag.values, is_quoted=tag.kind != "choice"))
                opened[name] = len(out)
                continue
            same = tag.label and re.sub(r"\s+", " ", "".join(out[opened[name] :])) == tag.label
            out.append(_fill(tag.close if same else tag.spelt_out, tag.values[tag.open.count(SLOT) :]))
        return "".join(out) + self.text[at:]

    def renamed(self, names: Mapping[str, str]) -> "Phrase":
        return Phrase(rename_tags(self.text, names), {names[name]: tag for name, tag in self.tags.items()})

    def part(self, text: str) -> "Phrase":
        """Return a piece of this phrase's text, with just the tags that it holds."""
        return Phrase(text, {name: self.tags[name] for name in tag_names(text)}, self.sample)

    def with_text(self, text: str) -> "Phrase":
        return structs.replace(self, text=text)


def tag_name(tag: str) -> str:
    return tag.strip("</>")


def tag_names(text: str) -> list[str]:
    """Return the names of a text's tags in order, with a pair named once."""
    return [tag_name(tag) for tag in TAG.findall(text) if tag[1] != "/"] if "<" in text else []


def rename_tags(text: str, names: Mapping[str, str]) -> str:
    if not names or list(names) == list(names.values()):
        return text
    return TAG.sub(lambda tag: tag[0].replace(name := tag_name(tag[0]), names.get(name, name)), text)


def show_characters(text: str, characters: Mapping[str, str]) -> str:
    """Return `text` with each tag in `characters` replaced by the character that it spells."""
    return TAG.sub(lambda tag: characters.get(tag[0], tag[0]), text) if characters else text


def hide_characters(text: str, characters: Mapping[str, str]) -> str:
    """Return `text` with those tags back, for each character that it has as often as the source does."""
    for char in set(characters.values()):
        tags = [tag for tag, each in characters.items() if each == char]
        pieces = re.split(rf"(</?[xabig]\d+/?>|&#?\w+;)|({_spellings(char)})", text)
        if sum(map(bool, pieces[2::3])) == len(tags):
            pieces[2::3] = [piece and tags.pop(0) for piece in pieces[2::3]]
            text = "".join(filter(None, pieces))
    return text


def _spellings(char: str) -> str:
    """Return the pattern for a character, or for a number in any language's digits and separators."""
    if not char[0].isdigit():
        return re.escape(char)
    digits = ("[.,٫]" if x == "." else f"[{''.join(chr(zero + int(x)) for zero in _ZEROS)}]" for x in char)
    joint = "" if len(char) < 4 else r"[\s.,'’٬]?"
    return rf"(?<!\d)(?<!\d[.,٫]){joint.join(digits)}(?![.,٫]?\d)"


def clip(markup: str) -> str:
    """Return the start of some markup on one line, for a message."""
    return " ".join(markup.replace(SLOT, "...").split())[:80]


def unwrap(text: str) -> str:
    """Return the text on one line. A break between characters of a script without spaces leaves none."""
    if "\n" in text and not text.isascii():
        text = _DENSE_BREAK.sub("", text)
    return _SPACES.sub(" ", text) if "\n" in text or "  " in text or "\t" in text else text


def has_prose(text: str) -> bool:
    """Return whether there is a word to translate. Names such as `main.py` and `max_age` do not count."""
    prose = strip_tags(text)
    return bool(_WORD.search(prose) or _OTHER_SCRIPT.search(prose))


def numbered(phrase: Phrase, first: int = 1) -> dict[str, str]:
    """Return new names for the tags that count from `first`, in the order of the text."""
    return {name: f"{name[0]}{n}" for n, name in enumerate(tag_names(phrase.text), first)}


def join(phrases: Iterable[Phrase], separator: str) -> Phrase:
    """Return the phrases as one, with their tags numbered anew."""
    texts: list[str] = []
    tags: dict[str, Tag] = {}
    for phrase in phrases:
        phrase = phrase.renamed(numbered(phrase, len(tags) + 1))
        texts.append(phrase.text)
        tags |= phrase.tags
    return Phrase(separator.join(texts), tags)


def match_tags(these: Phrase, those: Phrase) -> dict[str, str]:
    """Return the name in `those` of each tag of `these` that both have."""
    free: defaultdict[tuple[str, str], deque[str]] = defaultdict(deque)
    for name, tag in those.tags.items():
        free[name[0], tag.key].append(name)
    names = {}
    for name, tag in these.tags.items():
        if equal := free[name[0], tag.key]:
            names[name] = equal.popleft()
    return names


def _fill(markup: str, values: tuple[Phrase, ...], *, is_quoted: bool = True) -> str:
    """Return a tag's markup with its values in their slots."""
    if SLOT not in markup:
        return markup
    first, *rest = markup.split(SLOT)
    for piece, value in zip(rest, values, strict=False):
        quote = opening_quote(first, len(first)) if is_quoted else ""
        first += value.with_text(avoid_quote(value.text, quote)).unmasked() + piece
    return first


def opening_quote(markup: str, start: int) -> str:
    """Return the delimiter that opens the value at `start`. Spaces or options may stand between them."""
    return next((markup[at] for at in reversed(range(start)) if markup[at] in "\"'`(>"), "")


def avoid_quote(text: str, quote: str) -> str:
    """Return `text` without the `quote` that would end it. Typographic quotes never need escaping."""
    if quote == '"':
        return re.sub(r'(?<![^\s(>])"(?=\S)', "“", text).replace('"', "”")
    if quote == "(":
        return text.replace("(", "&#40;").replace(")", "&#41;")
    return text.replace("'", "’") if quote == "'" else text
