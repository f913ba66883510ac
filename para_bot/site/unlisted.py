"""Finds translations that lie among the source pages, in languages that the config does not list.

A page is suspected if its path holds a language's code, as `de/page.md` and `README.zh-CN.md` do. Its *twin*
is the page without that code. Many twins settle it. Otherwise the text does, as `id/` may be about ids.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from para_bot.languages import base_language, normal_code

# A list, as ISO 639 would also take `io`, `os` and `ts`.
_CODES = """
    af ak am ar as ast az be bg bn bs ca chr ckb cn cs cy da de dsb el en eo es et eu fa fi fil fr ga gd gl gu
    ha he hi hr hsb hu hy id ig is it ja jp jv ka kab kk km kn ko kok kr ku ky lb lo lt lv mk ml mn mr ms mt
    my nb ne nl nn no or pa pcm pl ps pt ro ru sd si sk sl so sq sr sv sw ta te tg th ti tk tl tr tt tw ug uk
    ur uz vi xh yo yue zh zu
""".split()
LANGUAGE = re.compile(
    rf"(?i:(?:{'|'.join(_CODES)})(?:[-_](?:[a-z]{{2}}|\d{{3}}|han[st]|latn|cyrl)){{0,2}}|zhhan[st])"
)
# These are also everyday names of folders, or suffixes of files.
_ALSO_WORDS = frozenset(
    "am ar as ast az be ca cs ga gd hr id is it lb mk ml ms my no or pcm ps sd so tk".split()
)
_INDEXES = ("index", "_index", "readme")
_SUFFIXED = re.compile(rf"(.+?)([._-])({LANGUAGE.pattern})(\.\w+)")
_FOLDERS_OF_LANGUAGES = re.compile(r"(?i)(?<![^/])(?:i18n|l10n|langs?|languages|locales?|translations?)/$")
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|<[^<>]*>|\]\([^()]*\)|\{[^{}]*\}|https?://\S+", re.S)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")
_MANY_TWINS, _READ_PAGES, _KNOWN_PAGES = 3, 5, 20
_ENOUGH_WORDS, _ENOUGH_KNOWN_WORDS = 30, 300
_FOREIGN, _NATIVE, _COPIED = 0.3, 0.7, 0.9  # shares of a text's words that the source pages have
_LEAD = 25  # in the detector's log-likelihood


class Suspect(NamedTuple):
    page: str
    code: str
    twin: str  # empty if there is none
    place: str  # the folder that the code names; or the `.`, `_` or `-` before it in the file's name

    @property
    def is_by_folder(self) -> bool:
        return self.place not in (".", "_", "-")


def suspects_among(pages: Collection[str], top: str, source_language: str) -> Iterator[Suspect]:
    """Yield the pages with a language's code in their path below `top`."""
    start = 0 if top == "." else len(top) + 1

    def first(*paths: str) -> str:
        return next((path for path in paths if path in pages), "")

    for page in pages:
        *folders, name = page[start:].split("/")
        for depth, code in enumerate(folders):
            if LANGUAGE.fullmatch(code):
                above = page[:start] + "".join(f"{each}/" for each in folders[:depth])
                tops = (above, f"{above}{source_language}/", _FOLDERS_OF_LANGUAGES.sub("", above))
                rest = page.removeprefix(f"{above}{code}/")
                yield Suspect(page, code, first(*(each + rest for each in tops)), above + code)
        if found := _SUFFIXED.fullmatch(name):
            stem, mark, code, ext = page.removesuffix(name) + found[1], found[2], found[3], found[4]
            yield Suspect(page, code, first(stem + ext, f"{stem}{mark}{source_language}{ext}"), mark)


class Translations:
    """Tells which suspects are translations. `read` returns the start of a page.

    `was_listed` says whether a code has a folder of states, and so is a language for certain.
    """

    def __init__(
        self,
        suspects: Iterable[Suspect],
        pages: Iterable[str],
        source_language: str,
        read: Callable[[str], str],
        was_listed: Callable[[str], bool],
    ) -> None:
        self._source_language, self._read, self._was_listed = source_language, read, was_listed
        self._groups: dict[tuple[str, str], list[Suspect]] = defaultdict(list)
        for each in suspects:
            # `page.en.md` is a source of `en-US` too, unless a `page.md` stands beside it.
            own_codes = normal_code(source_language), "" if each.twin else base_language(source_language)
            if normal_code(each.code) not in own_codes:
                self._groups[each.place, each.code].append(each)
        self._pages = pages

    def __iter__(self) -> Iterator[str]:
        for group in self._groups.values():
            is_whole = group[0].is_by_folder or (group[0].place == "." and len(group) > _READ_PAGES)
            for part in [group] if is_whole else ([each] for each in group):
                if self._are_translations(part):
                    yield from (each.page for each in part)

    def _are_translations(self, group: list[Suspect]) -> bool:
        """Return whether pages with one code are translations.

        Three pages in `de/` with twins are. `it/printers.md` is not, as it has no twin and `it` is a word.
        `README.de.md` is, unless most of its words are the sources' without being a plain copy.
        """
        code, twinned = group[0].code, [each for each in group if each.twin]
        is_set_apart = group[0].is_by_folder or group[0].place == "."
        is_plain_code = (code not in _ALSO_WORDS and is_set_apart) or len(code) > 3 or self._was_listed(code)
        if not (twinned or is_plain_code):
            return False
        named = [x for x in twinned if posixpath.basename(x.twin).lower().partition(".")[0] not in _INDEXES]
        is_likely = is_plain_code and 2 * len(twinned) >= len(group)
        is_variant = base_language(code) == base_language(self._source_language)  # so its words tell nothing
        if is_likely and (len(named) >= _MANY_TWINS or is_variant):
            return True
        read = (twinned + [each for each in group if not each.twin])[:_READ_PAGES]
        words, twins_words = self._words(x.page for x in read), set(self._words(x.twin for x in read))
        has_shape = is_set_apart and (2 * len(named) >= len(group) or group[0].place == ".")
        if twinned and (is_likely or has_shape) and _share(words, twins_words) >= _COPIED:  # a bare copy
            return True
        known = twins_words | self._known_words
        if len(words) >= _ENOUGH_WORDS and _share(words, known) >= _NATIVE:
            return False
        if is_likely and (named or not group[0].is_by_folder):
            return True
        is_telling = len(words) >= _ENOUGH_WORDS and len(known) >= _ENOUGH_KNOWN_WORDS
        if is_telling and _share(words, known) <= _FOREIGN and twinned:
            return True
        return bool(words) and self._reads_as_foreign(" ".join(words), code, is_likely=is_likely)

    def _reads_as_foreign(self, text: str, code: str, *, is_likely: bool) -> bool:
        """Ask the detector, which takes most of a second to load."""
        from py3langid import rank

        ranking: list[tuple[str, float]] = rank(text)
        scores, (best, top) = dict(ranking), ranking[0]
        source = base_language(self._source_language)
        if best in (source, "zxx") or source not in scores:  # `zxx` is no language at all
            return is_likely and best != source
        return is_likely or best == base_language(code) or top - scores[source] > _LEAD

    @cached_property
    def _known_words(self) -> set[str]:
        """The words of some pages whose paths name no other language."""

        def is_plain(page: str) -> bool:
            codes = (each.code for each in suspects_among([page], ".", self._source_language))
            return all(normal_code(code) == normal_code(self._source_language) for code in codes)

        return set(self._words(islice(filter(is_plain, self._pages), _KNOWN_PAGES)))

    def _words(self, pages: Iterable[str]) -> list[str]:
        return [word for page in pages if page for word in words_in(self._read(page))]


def words_in(text: str) -> list[str]:
    """Return the words of a page's prose, roughly and in lower case. Each Chinese character is one."""
    return _WORD.findall(_NOT_PROSE.sub(" ", text).lower())


def _share(words: list[str], known: set[str]) -> float:
    return sum(word in known for word in words) / len(words) if words else 1
