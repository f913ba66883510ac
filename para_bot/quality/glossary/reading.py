"""From a glossary file, in JSON, YAML or CSV, to terms by language."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from para_bot.config import parse_yaml
from para_bot.errors import UsageError
from para_bot.languages import base_language, fallbacks, normal_code, profile
from para_bot.quality.glossary.columns import GlossaryRow, meaning, unknown_title
from para_bot.quality.glossary.table import table_rows
from para_bot.quality.glossary.terms import Term, Terms

MAX_BYTES = 5_000_000
MAX_TERM = 200
_SWITCHES = dict.fromkeys(["true", "yes", "y", "x", "1", "on"], True)
_SWITCHES |= dict.fromkeys(["false", "no", "n", "0", "off"], False)
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ud800-\udfff]")


@dataclass(slots=True)
class _GlossaryEntry:
    """One term in all languages. In the maps, the key "" stands for every language."""

    keep: bool = False
    targets: dict[str, tuple[str, ...]] = field(default_factory=dict)
    forbidden: dict[str, tuple[str, ...]] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Glossary:
    """A glossary file's entries in all languages, by source term."""

    entries: dict[str, _GlossaryEntry] = field(default_factory=dict)
    source_lang: str = "en"

    @property
    def languages(self) -> frozenset[str]:
        """The lower-case codes that have a translation or a forbidden one."""
        return frozenset(code for e in self.entries.values() for code in (*e.targets, *e.forbidden) if code)

    def terms(self, lang: str) -> Terms:
        """The terms that say something about `lang`. zh-CN falls back to zh, but zh-TW does not."""
        chain = [code for code in self._codes(lang) if profile(code).script == profile(lang).script]
        terms = []
        for source, entry in self.entries.items():
            default = (source,) if entry.keep else ("",)
            target, *variants = next((entry.targets[c] for c in chain if c in entry.targets), default)
            banned = [word for code in (*chain, "") for word in entry.forbidden.get(code, ())]
            forbidden = tuple(word for word in dict.fromkeys(banned) if word not in (target, *variants))
            note = next((entry.notes[c] for c in (*chain, "") if c in entry.notes), "")
            if target or forbidden:
                terms.append(Term(source, target, note, forbidden, tuple(variants)))
        return Terms(terms, self.source_lang)

    def _codes(self, lang: str) -> list[str]:
        """The columns that may serve `lang`, closest first.

        A language's only column serves its bare code: fr-FR serves fr, but not fr-CA.
        """
        columns = {code for entry in self.entries.values() for code in entry.targets}
        own = [code for code in columns if base_language(code) == normal_code(lang)]
        return fallbacks(lang) + (own if len(own) == 1 else [])


def parse_glossary(content: bytes, name: str, source_lang: str = "en") -> Glossary:
    """Read a glossary. The end of `name` tells the format, and errors start with it."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in (".json", ".yml", ".yaml", ".csv", ".tsv"):
        raise UsageError(f"{name}: a glossary's name must end in .json, .yml, .yaml, .csv or .tsv.")
    if len(content) > MAX_BYTES:
        raise UsageError(f"{name} is larger than {MAX_BYTES:,} bytes. Is it the right file?")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f'{name} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").') from None
    if suffix in (".csv", ".tsv"):
        rows = table_rows(text, name, source_lang)
    else:
        rows = _map_rows(_parse_json(text, name) if suffix == ".json" else parse_yaml(text, name), name)
    entries: dict[str, _GlossaryEntry] = {}
    for where, term, fields in rows:
        try:
            _add(entries, clean_text(term), fields)
        except UsageError as error:
            raise UsageError(f"{where}: {error}") from None
    return Glossary(entries, source_lang)


def _parse_json(text: str, name: str) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if found.setdefault(key, value) != value:
                raise UsageError(f"{name}: `{key}` is there twice. Keep one.")
        return found

    try:
        return json.loads(text if text.strip() else "{}", object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise UsageError(f"{name}, line {error.lineno}: not valid JSON: {error.msg}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name}: not valid JSON: {error}.") from None


def _map_rows(data: Any, name: str) -> Iterator[GlossaryRow]:
    example = '{"latency": {"fr": "latence"}, "Git": {"keep": true}}'
    if not isinstance(data, dict | None):
        raise UsageError(f"{name} must be a map from term to translations, such as {example}.")
    for term, fields in (data or {}).items():
        if not isinstance(fields, dict):
            raise UsageError(f"{name}: `{term}` needs a map of languages, as in {example}.")
        pairs: list[tuple[Any, Any]] = []
        for key, value in fields.items():
            if isinstance(value, dict) and meaning(key)[0] in ("forbidden", "note"):
                pairs += [(f"{key} {lang}", each) for lang, each in value.items()]
            else:
                pairs.append((key, value))
        yield f"{name}, `{str(term)[:MAX_TERM]}`", term, pairs


def clean_text(value: Any) -> str:
    if not isinstance(value, str):
        raise UsageError("expected text. Put a number, true or false in quotes.")
    if re.fullmatch(r"#(?:N/A|[A-Z]+[!?])", value):
        raise UsageError(f"`{value}` is a spreadsheet error, not text. Fix or clear the cell.")
    return " ".join(_INVISIBLE.sub("", value).split())


def _phrases(value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if isinstance(value, str):
        items = re.split("[|;]", value)
    return tuple(filter(None, map(clean_text, items)))


def _add(entries: dict[str, _GlossaryEntry], term: str, fields: list[tuple[Any, Any]]) -> None:
    if not term or len(term) > MAX_TERM:
        raise UsageError(f"a term must have 1 to {MAX_TERM} characters.")
    entry = entries.setdefault(term, _GlossaryEntry())
    for key, value in fields:
        kind, lang = meaning(key)
        if not kind:
            raise UsageError(unknown_title(key))
        if kind == "ignored" or value is None or value == "":
            continue
        if kind == "keep":
            if (word := str(value).strip().lower()) not in _SWITCHES:
                raise UsageError(f"`{key}` takes yes or no, not `{value}`.")
            entry.keep = _SWITCHES[word]
        elif kind == "note":
            notes = dict.fromkeys([entry.notes.get(lang, ""), clean_text(value)])
            entry.notes[lang] = "; ".join(filter(None, notes))
        elif kind == "forbidden":
            entry.forbidden[lang] = entry.forbidden.get(lang, ()) + _phrases(value)
        elif (targets := _phrases(value)) and entry.targets.setdefault(lang, targets) != targets:
            raise UsageError(
                f"`{term}` is already `{entry.targets[lang][0]}` in {lang}. Keep one translation."
            )
    for lang, targets in entry.targets.items():
        if clash := set(targets) & set(entry.forbidden.get(lang, ())):
            raise UsageError(f"`{min(clash)}` is both the translation and forbidden in {lang}. Remove one.")
