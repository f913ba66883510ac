"""The bodies of requests and responses. The OpenAPI description is generated from these classes."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from para_bot.config.schema import Tone
from para_bot.config.validation import LANGUAGE_CODE
from para_bot.generators import DialectName
from para_bot.languages import language_name
from para_bot.results import Severity

_CODE = f"^{LANGUAGE_CODE.pattern}$"


def _known(code: str) -> str:
    if not re.fullmatch(_CODE, code) or language_name(code) == code:
        raise ValueError(f"{code!r} is not a known language code. Write one such as fr, pt-BR or zh-CN")
    return code


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds NUL characters, so it is not text. Remove them")
    return text


LanguageCode = Annotated[
    str, Field(max_length=30, json_schema_extra={"pattern": _CODE}), AfterValidator(_known)
]


class Order(BaseModel):
    """A text to translate."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        json_schema_extra={"examples": [{"text": "Open the **file**.", "target_lang": "fr"}]},
    )

    text: Annotated[
        str, Field(min_length=1, description="Markdown or plain text."), AfterValidator(_without_nul)
    ]
    target_lang: Annotated[LanguageCode, Field(description="A language code, such as fr, pt-BR or zh-CN.")]
    style: Annotated[Tone | None, Field(description="How the reader is addressed.")] = None
    source_lang: Annotated[LanguageCode | None, Field(description="By default the configured one.")] = None
    dialect: Annotated[DialectName, Field(description="The kind of Markdown.")] = "github"


class _Output(BaseModel):
    model_config = ConfigDict(
        frozen=True, from_attributes=True, json_schema_serialization_defaults_required=True
    )


class Finding(_Output):
    check: str
    severity: Severity
    message: str
    quote: str


class Flagged(_Output):
    """A paragraph, heading or other unit that has findings."""

    line: int
    source: str
    target: Annotated[str, Field(description="For a pending unit, the rejected attempt.")]
    score: int
    pending: Annotated[bool, Field(description="Every attempt broke a critical rule.")]
    findings: tuple[Finding, ...]


class Term(_Output):
    """A glossary term that the text holds, and how often its translation was used or missed."""

    term: str
    translation: str
    used: int
    missed: int


class Totals(_Output):
    """Counts of units."""

    units: int
    pending: int
    todo: int
    below_threshold: int
    not_judged: int


class Usage(_Output):
    requests: int
    prompt_tokens: int
    output_tokens: int


class Result(_Output):
    translation: str
    score: Annotated[float | None, Field(description="From 0 to 100; null if the text has no prose.")]
    complete: Annotated[bool, Field(description="No unit is untranslated or under the threshold.")]
    totals: Totals
    terms: tuple[Term, ...]
    review: tuple[Flagged, ...]
    usage: Usage


class Job(_Output):
    id: str
    status: Annotated[
        Literal["queued", "running", "done", "partial", "failed"],
        Field(description="`partial` has a result in which some units are still in the source language."),
    ]
    result: Result | None = None
    error: str | None = None


class Health(_Output):
    version: str
    queued: int
    running: int


class Problem(_Output):
    detail: str
