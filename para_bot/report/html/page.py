"""The report's page. Its policy lets it run only its own script and style, and load nothing."""

import base64
import hashlib
import shlex
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from posixpath import commonpath, dirname

from para_bot.languages import is_right_to_left, language_name
from para_bot.report.html.model import LanguageView, PageView, Reader, Side, Trouble, UnitView
from para_bot.report.html.text import side_html
from para_bot.report.layout import count
from para_bot.report.mark import ScoreMark
from para_bot.report.text import in_words
from para_bot.results import Totals

_TROUBLES: dict[Trouble, str] = {
    "in doubt": "Its meaning may be wrong.",
    "flagged": "It scores under the threshold.",
    "pending": "No attempt at it could be used.",
    "stale": "A person's text that no longer says what its source says.",
    "unsure": "Not inserted, as a person's text nearby may say it.",
    "waiting": "The next run translates it.",
}
_READERS: dict[Reader, tuple[str, str]] = {
    "person": ("✎", "by a person"),
    "reviewed": ("✓", "reviewed"),
    "accepted": ("○", "accepted"),
}
_FILTERS = {
    "all": ("All", "Every unit: a paragraph, heading, item or cell"),
    "doubts": ("Doubts", "What needs a person: in doubt, flagged, pending, stale or unsure"),
    "changes": ("Changes", "What is new or reworded"),
    "unread": ("Unread", "The model's text that no person has approved"),
}


def render_html(languages: Sequence[LanguageView]) -> bytes:
    """The report of some languages, as the content of a file."""
    style, script = (files(__package__).joinpath(x).read_text("utf-8") for x in ("page.css", "page.js"))
    policy = f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'"
    names = [escape(language_name(view.language)) for view in languages]
    options = "".join(
        f'<option value="{escape(view.language)}">{name}</option>'
        for view, name in zip(languages, names, strict=True)
    )
    filters = "".join(
        f'<button data-filter="{key}" title="{escape(meaning)}">{name} <small></small></button>'
        for key, (name, meaning) in _FILTERS.items()
    )
    page = f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{", ".join(names)} · Para bot</title><style>{style}</style></head>
<body><header><strong>Para bot</strong>
<select aria-label="Language"{" hidden" * (len(languages) < 2)}>{options}</select>
<div role="group" aria-label="Show">{filters}</div>
<input type="search" placeholder="Search text or paths" aria-label="Search">
<button id="next" title="j: next, k: previous">Next doubt <kbd>j</kbd></button></header>
{"".join(_language(view, is_first=view is languages[0]) for view in languages)}
<script>{script}</script></body></html>
"""
    return page.encode(errors="replace")


def _hash(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def _language(view: LanguageView, *, is_first: bool) -> str:
    code = escape(view.language)
    folder = commonpath([dirname(page.target) for page in view.pages] or [""])
    names = (escape(page.target[len(folder) :].lstrip("/")) for page in view.pages)
    links = "".join(f'<a href="#{code}-{n}"><bdi>{x}</bdi><small></small></a>' for n, x in enumerate(names))
    sides = _attributes(view.source_language), _attributes(view.language)
    pages = "\n".join(_page(view, page, f"{code}-{n}", sides) for n, page in enumerate(view.pages))
    return f"""<div class="language" data-language="{code}"{" hidden" * (not is_first)}>
<nav aria-label="Pages">{links}</nav><main>{_summary(view)}{pages}
<p class="nothing" hidden>Nothing matches.</p></main></div>"""


def _attributes(language: str) -> str:
    return f'lang="{escape(language)}" dir="{"rtl" if is_right_to_left(language) else "ltr"}"'


def _summary(view: LanguageView) -> str:
    totals = Totals.of(page.totals for page in view.pages)
    mark, written = ScoreMark(totals, view.probe), totals.machine + totals.human
    figures = {
        "pages": f"{len(view.pages):,}",
        "score": mark.cell,
        "in doubt": f"{totals.below_threshold + totals.other_doubts:,}",
        **{name: f"{n:,}" for name in ("pending", "stale", "unsure") if (n := getattr(totals, name))},
        "reviewed or by people": f"{100 * (written - totals.unread) // max(1, written)}%",
    }
    cards = "".join(f"<div><dd>{value}</dd><dt>{name}</dt></div>" for name, value in figures.items())
    remarks = [
        f'The pages of <a href="{escape(view.pull_url)}">this pull request</a>.' * bool(view.pull_url),
        "<mark>Marked words</mark> are those that the model was unsure of.",
        f"<ins>Changes</ins> count from <code>{escape(view.against)}</code>.",
        ", ".join(f"{_sign(reader)} {meaning}" for reader, (_, meaning) in _READERS.items()) + ".",
        f"Not shown: {count(view.missing, 'page')} with no translation yet." * bool(view.missing),
    ]
    names = (escape(language_name(code)) for code in (view.source_language, view.language))
    return f"<h1>{' to '.join(names)}</h1><dl>{cards}</dl><p class='about'>{' '.join(remarks)}</p>"


def _page(view: LanguageView, page: PageView, anchor: str, sides: tuple[str, str]) -> str:
    buttons = "".join(
        f'<button class="copy" data-text="{escape(command)}" title="{escape(command)}">Copy {name}</button>'
        for name, command in _commands(view, page)
    )
    problem = f'<div class="unit doubts pending"><p class="note">Not shown: {escape(page.problem)}.</p></div>'
    units = problem if page.problem else "\n".join(_unit(unit, sides) for unit in page.units)
    title = f"<h2><bdi>{escape(page.target)}</bdi></h2>"
    return f'<section id="{anchor}"><div class="title">{title}{buttons}</div>{units}</section>'


def _commands(view: LanguageView, page: PageView) -> Iterator[tuple[str, str]]:
    """The answers that a reader can give about a page, each with its name: in a comment, or in a shell."""
    has_doubts = any(unit.trouble in ("in doubt", "flagged") for unit in page.units)
    if view.pull_url:
        path = f'"{page.target}"' if " " in page.target else page.target
        yield from [("/accept", f"/accept {path}")] * has_doubts
        yield "/retranslate", f"/retranslate {path}"
    elif has_doubts:
        yield "accept command", shlex.join(["para-bot", "accept", "--file", page.target])


def _unit(unit: UnitView, sides: tuple[str, str]) -> str:
    classes = {
        "heading": unit.is_heading,
        "doubts": unit.trouble not in ("", "waiting"),
        "changes": unit.is_changed,
        "unread": unit.reader in ("unread", "accepted"),
        "pending": unit.trouble == "pending",
    }
    names = " ".join(["unit", *(name for name, holds in classes.items() if holds)])
    source = _side(unit.source, sides[0], "Only in the translation")
    lack = "Left out by a person" if unit.reader == "person" else "Not translated"
    target = _side(unit.target, sides[1], lack, unit.unsure)
    cells = f'<span class="line">{unit.line}</span><div>{source}</div><div>{target}{_notes(unit)}</div>'
    return f'<div class="{names}">{cells}{_sign(unit.reader)}</div>'


def _sign(reader: Reader) -> str:
    if reader not in _READERS:
        return ""
    sign, meaning = _READERS[reader]
    return f'<span class="sign" role="img" title="{meaning}">{sign}</span>'


def _side(side: Side, attributes: str, lack: str, unsure: Sequence[str] = ()) -> str:
    now, before = side_html(side, unsure)
    earlier = f'<p class="before" {attributes}>{before}</p>' if before else ""
    return f"<p {attributes}>{now}</p>{earlier}" if now else f'<p class="lack">{lack}</p>'


def _notes(unit: UnitView) -> str:
    notes = [escape(in_words(finding.message)) for finding in unit.findings]
    if unit.trouble:
        risk = f" · risk {unit.risk}%" if unit.trouble == "in doubt" and unit.risk else ""
        notes.insert(0, f'<span class="badge">{unit.trouble}{risk}</span> {_TROUBLES[unit.trouble]}')
    return f'<p class="note">{" ".join(notes)}</p>' if notes else ""
