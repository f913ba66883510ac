"""What is particular to a language. The facts are in `languages.toml`; CLDR fills in for the rest."""

import re
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from para_bot.errors import UsageError

if TYPE_CHECKING:
    from decimal import Decimal

    from babel import Locale

_OTHER_NAMES = {"no": "nb", "tl": "fil", "iw": "he", "in": "id", "sh": "sr-latn"}
_NO_USUAL_REGION = ("en", "es", "pt")  # a folder `pt` is European on one site, and Brazilian on the next


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One entry of `languages.toml`, which explains each field."""

    name: str = ""
    script: str = "Latn"
    length: float = 1.1
    dense: bool = False
    full_stop: bool = True
    kin: tuple[str, ...] = ()
    plurals: tuple[tuple[str, str], ...] = ()
    common: str = ""
    articles: str = ""
    general: str = ""
    numbers: dict[int, str] = {}
    numerals: str = ""
    joiner: str = ""
    idioms: dict[str, tuple[int, ...]] = {}
    discount: str = ""
    scales: dict[int, str] = {}
    units: dict[str, str] = {}
    converted: str = ""
    chatter: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    refusal: str = ""
    excuses: str = ""
    messages: str = ""
    accents: float = 0
    accented: str = ""
    quotation_marks: tuple[str, str] | None = None
    spaced: dict[str, str] = {}
    wide: dict[str, str] = {}
    elisions: dict[str, str] = {}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def normal_code(code: str) -> str:
    """The code in lower case and with hyphens: pt-br for pt_BR."""
    return code.lower().replace("_", "-")


def base_language(code: str) -> str:
    """The code without its script and region: pt for pt-BR."""
    return normal_code(code).partition("-")[0]


def standard_code(code: str) -> str:
    """The code as BCP 47 spells it: pt-BR for pt_br, and zh-Hant for zh-hant."""
    base, *rest = normal_code(code).split("-")
    return "-".join([base, *({2: part.upper(), 4: part.title()}.get(len(part), part) for part in rest)])


class Variant(NamedTuple):
    """One written form of a language. Codes that mean the same, as zh-TW and zh-Hant do, have equal ones."""

    language: str
    script: str
    region: str  # with any further parts of the code


@cache
def variant(code: str) -> Variant:
    """What a code or a folder's name stands for, with the usual script and region where it names none."""
    from babel.core import get_global

    base, dash, rest = normal_code(re.sub("(?<=^zh)(?=Han)", "-", code)).partition("-")
    language, *parts = standard_code(
        (_OTHER_NAMES.get(base) or meant_code(base) or base) + dash + rest
    ).split("-")
    likely = get_global("likely_subtags")
    usual = likely.get("_".join([language, *parts[:1]])) or likely.get(language) or "__"
    _, script, region = usual.split("_")
    if parts and len(parts[0]) == 4:
        script = parts.pop(0)
    return Variant(language, script, "-".join(parts) or ("" if language in _NO_USUAL_REGION else region))


def closest_code(code: str, choices: Iterable[str]) -> str:
    """The one of `choices` that serves a reader of `code` best; "" if none has its language and script.

    Of a theme's languages, that is zh for zh-CN, nb for no, zh-Hant for zh-HK and es for es-MX.
    """
    wanted = variant(code)

    def distance(choice: str) -> tuple[bool, ...]:
        has_region = any(len(part) != 4 for part in normal_code(choice).split("-")[1:])
        return choice != code, normal_code(choice) != normal_code(code), variant(choice) != wanted, has_region

    return min((each for each in choices if variant(each)[:2] == wanted[:2]), key=distance, default="")


def fallbacks(code: str) -> list[str]:
    """The lower-case codes that may stand for `code`, closest first: zh-hk, zh-hant, zh-tw, zh."""
    parts = normal_code(code).split("-")
    chain = ["-".join(parts[:n]) for n in range(len(parts), 0, -1)]
    if parts[0] == "zh":
        traditional = "hans" not in parts and {"hant", "tw", "hk", "mo"} & set(parts)
        at = max(1, len(chain) - 1)
        chain[at:at] = ["zh-hant", "zh-tw"] if traditional else ["zh-hans", "zh-cn"]
    return list(dict.fromkeys(chain))


@cache
def profile(code: str) -> Profile:
    """The facts about a language; a regional code inherits from its base."""
    chain = fallbacks(code)
    facts: dict[str, Any] = {}
    for key in reversed(chain):
        facts |= _table().get(key, {})
    if scripts := [part.title() for part in chain[0].split("-")[1:] if len(part) == 4 and part.isalpha()]:
        facts["script"] = scripts[0]
    elif not facts:
        from babel.core import get_global

        likely = get_global("likely_subtags").get(base_language(code), "")
        facts["script"] = likely.split("_")[1] if likely else ""
    return msgspec.convert(facts, Profile, strict=False)


def has_profile(code: str) -> bool:
    """Whether `languages.toml` has the language, as it has all that docs are commonly written in."""
    return base_language(code) in _table()


@cache
def language_name(code: str) -> str:
    """The English name, as a prompt should give it; the code itself if it is unknown."""
    chain = fallbacks(code)
    if chain[0] in _table():
        return profile(code).name
    from babel import Locale

    english = Locale("en")
    base, *rest = chain[0].split("-")
    name = profile(code).name or english.languages.get(base)
    if not name:
        return code
    if base == "zh":
        rest = [part for part in rest if part not in ("hans", "hant", "cn")]
    details = [english.territories.get(p.upper()) or english.scripts.get(p.title()) or p for p in rest]
    return f"{name} ({', '.join(details)})" if details else name


def _cldr(code: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    for each in fallbacks(code):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(each, sep="-")
    return None


def native_name(code: str) -> str:
    """The name that a language has for itself, as a switcher shows it."""
    locale = _cldr(code)
    name = (locale and locale.display_name) or language_name(code)
    if locale and locale.language == "zh" and locale.script and locale.territory in (None, "CN", "TW"):
        name = locale.languages[
            f"zh_{locale.script}"
        ]  # 简体中文, where CLDR's full name is 中文 (简体, 中国)
    return name[:1].upper() + name[1:]


def name_in(code: str, language: str) -> str:
    """The name of the language `code` in another `language`: anglais for en in fr."""
    locale = _cldr(language)
    return str((locale and locale.languages.get(base_language(code))) or language_name(code))


def plural_rule(code: str, *, ordinal: bool) -> "Callable[[Decimal], str]":
    """What gives CLDR's category for a number: `few` for 2 in pl. A language that it lacks has English's."""
    locale = _cldr(code) or _cldr("en")
    assert locale
    return locale.ordinal_form if ordinal else locale.plural_form


def is_right_to_left(code: str) -> bool:
    locale = _cldr(code)
    return bool(locale and locale.text_direction == "rtl")


def meant_code(code: str) -> str:
    """The language code that someone probably meant, or "".

    That is `code` itself if it is a language's, and for a country's code that country's language: ja for jp.
    """
    if language_name(code) != code:
        return code
    from babel.core import get_global

    likely: str = get_global("likely_subtags").get(f"und_{base_language(code).upper()}", "")
    return likely.partition("_")[0]


def check_known(code: str, key: str) -> None:
    """Raise `UsageError`, naming the option `key`, unless `code` is a known language's."""
    if (meant := meant_code(code)) != code:
        hint = (
            f"Did you mean `{meant}` ({language_name(meant)})?"
            if meant
            else "Write a code such as fr or zh-CN."
        )
        raise UsageError(f"`{key}`: `{code}` is not a known language. {hint}")


@cache
def common_words(code: str) -> frozenset[str]:
    """Lower-case words that mark text as this language rather than a name."""
    return frozenset(profile(code).common.split())


def code_for_name(name: str) -> str:
    """The code of a language given by its English name, or ""."""
    words = set(name.lower().split())  # in any order: "Chinese Simplified"
    return next((code for code, facts in _table().items() if set(facts["name"].lower().split()) == words), "")


def is_dense(code: str) -> bool:
    """Whether sentences follow each other with no space."""
    return profile(code).dense


def length_ratio(source_lang: str, target_lang: str) -> float:
    """Characters of a typical translation for each character of its source."""
    return profile(target_lang).length / profile(source_lang).length
