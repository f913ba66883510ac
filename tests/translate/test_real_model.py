"""A few queries through the loop and a real model, and its replies to the judge's question."""

import pytest

from para_bot.config.schema import Config, Language, ModelConfig, Validator
from para_bot.models import connect
from para_bot.tags import TAG
from para_bot.translate.judge.known_pairs import known_pairs
from para_bot.translate.judge.screen import ScreenPrompt, read_odds
from para_bot.translate.prompts import load_prompts
from tests.fakes.loop import queries, translator
from tests.real.ollama import real_ollama

pytestmark = [pytest.mark.real, pytest.mark.model]

SOURCES = ["Open the file <x1/> and add your name.", "Read <a1>the documentation</a1>.", "Wait 30 seconds."]


@pytest.fixture(scope="module")
def model():
    with real_ollama() as url:
        yield ModelConfig("smollm3:3b", (url,))


def test_it_translates_a_batch(model):
    loop = translator(Config({"fr": Language()}, (), model=model, validator=Validator(enabled=False)))
    answers = loop.translate(queries(SOURCES))
    assert (loop.error, [answer.status for answer in answers]) == ("", ["done"] * 3)
    for source, answer, word in zip(SOURCES, answers, ("fichier", "documentation", "secondes"), strict=True):
        assert word in answer.text
        assert TAG.findall(answer.text) == TAG.findall(source)


def test_it_tells_a_lost_negation_from_a_good_translation(model):
    client = connect(model, {})
    prompt = ScreenPrompt(load_prompts(None), ("en", "fr"), known_pairs("en", "fr"))
    good, wrong = (
        read_odds(client.chat(prompt.request(("Do not rename the folder.", translation), 4096)))
        for translation in ("Ne renommez pas le dossier.", "Renommez le dossier.")
    )
    assert good > 0 > wrong
