"""A few units through the loop and a real model."""

import pytest

from para_bot.config.schema import Config, Files, Language, ModelConfig, Validator
from para_bot.tags import TAG
from tests.fakes.loop import jobs, translator
from tests.real.ollama import real_ollama

SOURCES = ["Open the file <x1/> and add your name.", "Read <a1>the documentation</a1>.", "Wait 30 seconds."]


@pytest.mark.real
@pytest.mark.model
def test_the_small_model_translates_a_batch_and_its_verdict_is_readable():
    with real_ollama() as url:
        model = ModelConfig("smollm2:1.7b", (url,), options={"num_thread": 1})
        files = (Files("en", "{lang}/{path}"),)
        loop = translator(Config({"fr": Language()}, files, model=model, validator=Validator(threshold=0)))
        outcomes = loop.translate(jobs(SOURCES))
    assert (loop.error, [outcome.status for outcome in outcomes]) == ("", ["done"] * 3)
    for source, outcome, word in zip(
        SOURCES, outcomes, ("fichier", "documentation", "secondes"), strict=True
    ):
        assert word in outcome.text
        assert TAG.findall(outcome.text) == TAG.findall(source)
    assert any(outcome.judged for outcome in outcomes)
