"""Both clients against a real Ollama."""

import json
import math
from collections.abc import Iterator

import pytest

from para_bot.errors import ServiceError
from para_bot.models import MissingModelError
from para_bot.translate.model import Message, TooLongError
from tests.fakes.model_client import LOOKUP, SCHEMA, ask, client
from tests.real.ollama import real_ollama

pytestmark = [pytest.mark.real, pytest.mark.model]

SMALL = "smollm2:135m"
WITH_TOOLS = "granite3.3:2b"
COUNT = "Count from 1 to 500, separated by commas: 1, 2, 3,"


@pytest.fixture(scope="module")
def url() -> Iterator[str]:
    with real_ollama() as url:
        yield url


@pytest.fixture(params=["ollama", "openai"])
def connect(request, url):
    path = "/v1" if request.param == "openai" else ""
    return lambda name=SMALL: client(url + path, name=name, api=request.param)


def test_a_reply_and_its_cost(connect):
    reply = connect().chat(ask("What is the capital of France? Answer in one word."))
    assert reply.complete
    assert "Paris" in reply.text
    assert min(reply.usage.prompt_tokens, reply.usage.output_tokens, reply.usage.busy_seconds) > 0


def test_the_output_cap_makes_a_reply_incomplete(connect):
    reply = connect().chat(ask(COUNT, max_tokens=5))
    assert (reply.complete, reply.usage.output_tokens) == (False, 5)


def test_log_probabilities_of_the_first_token(connect):
    reply = connect().chat(
        ask("Is water wet? Answer Yes or No.", max_tokens=1, logprobs=True, top_logprobs=5)
    )
    odds = reply.first_token
    assert (reply.complete, len(odds)) == (False, 5)
    assert max(odds, key=odds.get).strip() == reply.text.strip()
    assert 0 < sum(map(math.exp, odds.values())) <= 1.001


def test_a_schema_is_enforced(connect):
    reply = connect().chat(ask('Is water wet? Reply as JSON, like {"ok": true}.', schema=SCHEMA))
    assert isinstance(json.loads(reply.text)["ok"], bool)


def test_a_missing_model(connect):
    with pytest.raises(MissingModelError):
        connect("absent:1b").info()


def test_a_model_without_tools(connect):
    with pytest.raises(ServiceError, match="mode: loop"):
        connect().chat(ask(tools=(LOOKUP,)))


def test_a_tool_exchange(connect):
    model = connect(WITH_TOOLS)
    # The call is dictated: left to itself, so small a model words it differently on each kind of processor.
    dictated = '<|tool_call|>[{"name": "lookup_glossary", "arguments": {"term": "branch"}}]'
    text = f'Look up the term "branch" in the glossary. Reply with exactly this call:\n{dictated}'
    request = ask(text, tools=(LOOKUP,), max_tokens=60, context=4096)
    (call,) = model.chat(request).calls
    assert (call.name, call.arguments) == ("lookup_glossary", {"term": "branch"})
    history = (*request.messages, Message("assistant", "", (call,)), Message("tool", "branche", answers=call))
    assert model.chat(ask(messages=history, max_tokens=1, context=4096)).usage.output_tokens == 1


def test_info(url):
    small, large = client(url, name=SMALL).info(), client(url, name=WITH_TOOLS).info()
    assert (small.context_limit, small.tools, large.tools) == (8192, False, True)
    assert small.digest != large.digest


@pytest.mark.parametrize("later", [(), (Message("assistant", "Yes."), Message("user", "Thanks."))])
def test_truncation_is_an_error(url, later):
    with pytest.raises(TooLongError):
        client(url, name=SMALL).chat(ask(messages=(Message("user", "word " * 500), *later), context=64))


@pytest.mark.parametrize(("options", "tokens"), [({}, range(66, 300)), ({"shift": False}, range(60, 66))])
def test_a_full_context_makes_a_reply_incomplete(url, options, tokens):
    request = ask("Write a long story about a lighthouse.", context=64)
    reply = client(url, name=SMALL, options=options).chat(request)
    assert not reply.complete
    assert reply.usage.tokens in tokens
