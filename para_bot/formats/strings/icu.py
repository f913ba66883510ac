"""Finds the plurals and selects of an ICU message, such as `{n, plural, one {# cup} other {# cups}}`."""

import re
from collections.abc import Callable
from typing import NamedTuple

HEAD = re.compile(
    r"\{\s*(?P<variable>[\w.]+)\s*,\s*(?P<type>plural|selectordinal|select)\s*,(?:\s*offset:\s*(?P<offset>\d+))?"
)
QUOTED = re.compile(r"(?<!')'(?:[{}]+|\{[^{}']*\}|[<#])'(?!')")  # syntax that is to be printed as it is
_LABEL = re.compile(r"\s*(=?[\w.-]+)\s*\{")
_CLOSE = re.compile(r"\s*\}")
_BRACE = re.compile(rf"{QUOTED.pattern}|[{{}}]")


class Choice(NamedTuple):
    """A plural or a select. Offsets count in its message."""

    start: int
    end: int
    variable: str
    type: str
    offset: int  # what is taken from the number before its form is chosen
    head: str  # all that stands before the first label
    forms: dict[str, str]  # the text for each label
    spans: tuple[tuple[int, int], ...]  # of those texts


def choice_at(message: str, start: int) -> Choice | None:
    """Return the choice that starts at an offset; None if there is none, or it is broken."""
    if not (head := HEAD.match(message, start)):
        return None
    forms, spans, at = {}, [], head.end()
    while label := _LABEL.match(message, at):
        depth = 1
        for brace in _BRACE.finditer(message, label.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                break
        if depth:
            return None
        forms[label[1]], at = message[label.end() : brace.start()], brace.end()
        spans.append((label.end(), brace.start()))
    if not (forms and (close := _CLOSE.match(message, at))):
        return None
    offset = int(head["offset"] or 0)
    return Choice(start, close.end(), head["variable"], head["type"], offset, head[0], forms, tuple(spans))


def choices(message: str) -> list[Choice]:
    """Return a message's choices, without those inside others."""
    found: list[Choice] = []
    for head in HEAD.finditer(message):
        if (not found or found[-1].end <= head.start()) and (choice := choice_at(message, head.start())):
            found.append(choice)
    return found


def replaced(message: str, text_for: Callable[[Choice], str]) -> str:
    """Return a message with another text in place of each choice."""
    pieces: list[str] = []
    at = 0
    for choice in choices(message):
        pieces += message[at : choice.start], text_for(choice)
        at = choice.end
    return "".join(pieces) + message[at:]


def form_of(choice: Choice, label: str) -> str:
    """Return the text that a choice shows for a label."""
    labels = label, "one" if label == "=1" else "other", "other"
    return next((choice.forms[each] for each in labels if each in choice.forms), "")


def whole_forms(message: str, variable: str) -> dict[str, str]:
    """Return the whole message for each label of its choices on a variable; nothing if it has none.

    `Add {n, plural, one {a cup} other {# cups}}.` is "Add a cup." for `one`, and "Add # cups." for `other`.
    """

    def whole(label: str) -> str:
        return replaced(message, lambda x: form_of(x, label) if x in own else message[x.start : x.end])

    own = [choice for choice in choices(message) if choice.variable == variable]
    return {label: whole(label) for choice in own for label in choice.forms}


def general_form(message: str) -> str:
    """Return a message with each choice's `other` text in its place, and `{n}` for `#`."""
    return replaced(message, lambda x: general_form(form_of(x, "other")).replace("#", f"{{{x.variable}}}"))
