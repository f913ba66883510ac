"""A `Translator` on the real client, rules and prompts, for tests that script a fake server."""

import json
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from para_bot.config.schema import Config
from para_bot.models import connect
from para_bot.quality.glossary import parse_glossary
from para_bot.quality.rules import Checker
from para_bot.translate.budget import Budget
from para_bot.translate.loop import Translator
from para_bot.translate.prompts import load_prompts
from para_bot.translate.queries import Query
from tests.fakes.model_server import FakeOllama

_SUBJECTS = ("The server", "Each worker process", "A client", "This small command line tool", "Your proxy")
_ENDINGS = (
    "reads the file.",
    "keeps a copy of every answer until the cache is full, and then drops the oldest.",
    "waits for the lock before it writes.",
    "can be stopped at any time.",
    "sends its logs to the collector, which stores them for a week unless you choose otherwise.",
    "starts again.",
    "checks the signature of each package that it downloads.",
)
SENTENCES = [f"{_SUBJECTS[n % 5]} {_ENDINGS[n % 7]}" for n in range(35)]


def queries(texts: Iterable[str], **fields: Any) -> list[Query]:
    return [Query(text, **fields) for text in texts]


def configure(server: FakeOllama, *, judge: bool = False, **keys: Any) -> Config:
    """`model` and the roles in `validator` hold only what differs from the server's own model."""
    base = {"name": server.model, "url": [server.url], "concurrency": 1}  # so that a script keeps its order
    validator = {"enabled": judge} | ({"judge": {}} if judge else {}) | keys.pop("validator", {})
    validator |= {role: base | validator[role] for role in ("judge", "corrector") if role in validator}
    common = {
        "languages": {"fr": {}},
        "files": [{"source": "docs/en", "target": "docs/{lang}/{path}"}],
        "checks": {"language": False},
        "model": base | keys.pop("model", {}),
        "validator": validator,
    }
    return msgspec.convert(common | keys, Config)


def translator(
    config: Config,
    lang: str = "fr",
    *,
    terms: dict[str, Any] | None = None,
    budget: Budget | None = None,
    trace: Callable[[Any], None] | None = None,
) -> Translator:
    glossary = parse_glossary(json.dumps(terms or {"unused": {lang: "inutile"}}).encode(), "glossary.json")
    return Translator(
        config,
        lang,
        translator=connect(config.translator(lang), {}),
        judge=connect(config.judge(lang), {}) if config.validator.enabled else None,
        corrector=connect(config.corrector(lang), {}),
        checker=Checker(config.source_language, lang, config.checks, glossary.terms(lang)),
        prompts=load_prompts(None),
        budget=budget or Budget(),
        trace=trace,
    )


def in_turn(*replies: str) -> Callable[[Any], str]:
    """Gives the replies in order, and then the last one again."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def verdict(*findings: tuple[str, str]) -> str:
    """A judge's reply, from (quote, severity)."""
    listed = [
        {"quote": quote, "problem": "Wrong word.", "category": "meaning", "severity": severity}
        for quote, severity in findings
    ]
    return json.dumps({"findings": listed})


def prompt(body: dict[str, Any]) -> str:
    return "\n".join(message["content"] for message in body["messages"])


def last(body: dict[str, Any]) -> str:
    return body["messages"][-1]["content"]
