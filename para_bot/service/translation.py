"""Turns an order into a call of `translate_text`."""

import os
from pathlib import Path

from msgspec import structs

from para_bot.config import parse_config
from para_bot.config.schema import Config, ModelConfig
from para_bot.service.jobs import Translate
from para_bot.service.schema import Order
from para_bot.session import Session
from para_bot.text import TextResult, translate_text

CONTEXT = 8192
# The keys that a config must have. A job names its own language, and reads no page.
_NO_SITE = {"languages": ["fr"], "files": {"source": "README.md", "target": "README.{lang}.md"}}


def translator(root: Path, config: Config | None) -> Translate:
    config = _one_context(config or parse_config(_NO_SITE, os.environ))
    # A broken glossary, prompt or key stops the start, rather than every job. This makes no request.
    Session(root, config, os.environ).translator(next(iter(config.languages)))

    def translate(order: Order) -> TextResult:
        return translate_text(
            order.text,
            order.target_lang,
            style=order.style,
            source_lang=order.source_lang,
            dialect=order.dialect,
            config=config,
            root=root,
        )

    return translate


def _one_context(config: Config) -> Config:
    """Each job would size the context from its own text, and Ollama reloads the model for each new size."""

    def fixed(model: ModelConfig) -> ModelConfig:
        return structs.replace(model, context=model.context or CONTEXT) if model.api == "ollama" else model

    judge, corrector = config.validator.judge, config.validator.corrector
    return structs.replace(
        config,
        model=fixed(config.model),
        languages={
            code: structs.replace(language, model=language.model and fixed(language.model))
            for code, language in config.languages.items()
        },
        validator=structs.replace(
            config.validator, judge=judge and fixed(judge), corrector=corrector and fixed(corrector)
        ),
    )
