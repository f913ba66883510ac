import json
from collections.abc import Iterator

import pytest

from para_bot.errors import ServiceError
from para_bot.models import MissingModelError
from para_bot.translate.model import Message, ToolCall, TooLongError
from tests.fakes.model_client import LOOKUP, SCHEMA, ask, client
from tests.fakes.model_server import Refused, Response, pseudo
from tests.fakes.openai_server import FakeOpenAI


@pytest.fixture
def server() -> Iterator[FakeOpenAI]:
    with FakeOpenAI() as server:
        yield server


def model_of(server, **keys):
    return client(server.url + "/v1", **{"api": "openai", "name": server.model} | keys)


def formats(server):
    return [body.get("response_format", {}).get("type") for body in server.chats]


def test_a_reply_and_its_cost(server):
    server.key = "sk-0123456789"
    model = model_of(server, env={"PARA_API_KEY": server.key}, options={"top_p": 0.6})
    reply = model.chat(ask("Open\u2028the file."))
    assert (reply.text, reply.complete) == (pseudo("Open\u2028the file."), True)
    assert (reply.usage.requests, reply.usage.prompt_tokens, reply.usage.output_tokens) == (1, 4, 4)
    assert (model.info().context_limit, model.info().tools) == (8192, None)
    (body,) = server.chats
    assert (body["temperature"], body["top_p"], body["enable_thinking"]) == (0, 0.6, False)


@pytest.mark.parametrize(
    ("reason", "complete"),
    [("stop", True), ("eos", True), ("length", False), ("content_filter", False), (None, False)],
)
def test_only_a_natural_end_is_complete(server, reason, complete):
    event = {"choices": [{"delta": {"content": "Salut"}, "finish_reason": reason}]}
    server.faults = [Response(b"data:%s\n\n" % json.dumps(event).encode())]
    assert model_of(server).chat(ask()).complete is complete


def test_thoughts_are_stripped(server):
    server.answer = lambda _: "<think>Hm.</think>\n\nSalut"
    assert model_of(server).chat(ask()).text == "Salut"


@pytest.mark.parametrize(
    "said",
    [
        "This model's maximum context length is 4096 tokens. However, you requested 5000 tokens",
        "request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it",
        "length of prompt_tokens (5000) must be less than max_seq_len (4096).",
    ],
)
def test_each_servers_words_for_too_long(server, said):
    server.faults = [Refused(400, said)]
    with pytest.raises(TooLongError):
        model_of(server).chat(ask(schema=SCHEMA))
    assert len(server.chats) == 1


@pytest.mark.parametrize(
    ("name", "owner", "limit"),
    [("team/gemma:4b", "team", 4096), ("hf.co/team/gemma:Q4_0", "team", 4096), ("team/gemma", "team", 0)],
)
def test_ollama_is_known_by_a_model_of_any_namespace(server, name, owner, limit):
    server.model, server.listing = name, [{"id": name, "owned_by": owner}]
    assert model_of(server).info().context_limit == limit


@pytest.mark.parametrize("halves", [False, True])
def test_ollamas_silent_truncation_shows_in_the_counters(server, halves):
    server.halves = halves
    server.listing, server.truncates_at = [{"id": server.model, "owned_by": "library"}], 4096
    model = model_of(server)
    assert model.info().context_limit == 4096
    with pytest.raises(TooLongError):
        model.chat(ask("word " * 5000))


@pytest.mark.parametrize("vague", [False, True])
@pytest.mark.parametrize(
    ("refused", "tried"),
    [
        (set(), ["json_schema"]),
        ({"json_schema"}, ["json_schema", "json_object"]),
        ({"json_schema", "json_object"}, ["json_schema", "json_object", None]),
    ],
)
def test_the_format_steps_down_once(server, refused, tried, vague):
    server.refuses, server.vague = refused, vague
    model = model_of(server)
    for request in (ask(), ask(schema=SCHEMA), ask(schema=SCHEMA)):
        assert model.chat(request).complete
    assert formats(server) == [None, *tried, tried[-1]]
    assert server.chats[-1]["enable_thinking"] is False


@pytest.mark.parametrize("vague", [False, True])
def test_refused_fields_are_left_out_from_then_on(server, vague):
    server.refuses, server.vague = {"reasoning_effort", "chat_template_kwargs"}, vague
    model = model_of(server)
    assert model.chat(ask()).complete
    assert model.chat(ask()).complete
    assert len(server.chats) == 4
    assert server.chats[-1]["enable_thinking"] is False


def test_a_reasoning_model_gets_its_cap_by_the_other_name_and_no_temperature(server):
    server.reasons, server.listing = True, None
    model = model_of(server)
    assert model.chat(ask()).complete
    server.chats.clear()
    assert model.chat(ask()).complete
    (body,) = server.chats
    assert (body["max_completion_tokens"], {"max_tokens", "temperature"} & body.keys()) == (200, set())


def test_a_reasoning_model_may_refuse_log_probabilities_and_a_small_cap(server):
    server.reasons = True
    model = model_of(server)
    cut = model.chat(ask(max_tokens=1, logprobs=True, top_logprobs=5))
    assert (cut.text, cut.complete) == ("", False)
    assert model.chat(ask(logprobs=True, top_logprobs=5)).complete


def test_a_refusal_for_another_reason_is_reported_and_teaches_nothing(server):
    server.faults = [Refused(400, "The content was flagged.")] * 16  # the easy text is refused too
    model = model_of(server)
    with pytest.raises(ServiceError, match="400: The content was flagged"):
        model.chat(ask(schema=SCHEMA))
    assert model.chat(ask(schema=SCHEMA)).complete
    assert server.chats[-1] == server.chats[0]


def test_a_refused_option_of_the_users_is_reported(server):
    server.refuses = {"reasoning_effort"}
    with pytest.raises(ServiceError, match="reasoning_effort is not supported"):
        model_of(server, options={"reasoning_effort": "low"}).chat(ask())


@pytest.mark.parametrize("fault", ["error-line", "cut", Refused(429, "slow down"), Response(b"<html>")])
def test_passing_faults_are_tried_again(server, fault):
    server.faults, pauses = [fault], []
    assert model_of(server, pauses=pauses).chat(ask()).text == pseudo("Open the file.")
    assert pauses == [2]


def test_a_tool_exchange(server):
    server.calls = [("lookup_glossary", {"term": "file"}), ("lookup_glossary", {"term": "clé"})]
    model = model_of(server)
    reply = model.chat(ask(tools=(LOOKUP,)))
    assert reply.complete
    assert reply.calls == (
        ToolCall("lookup_glossary", {"term": "file"}, "c0"),
        ToolCall("lookup_glossary", {"term": "clé"}, "c1"),
    )
    history = (Message("assistant", "", calls=reply.calls), Message("tool", "key", answers=reply.calls[1]))
    assert model.chat(ask(messages=history)).complete


def test_calls_that_share_an_index_stay_apart(server):
    pieces = [{"index": 0, "id": name, "function": {"name": name, "arguments": "{}"}} for name in "ab"]
    event = {"choices": [{"delta": {"tool_calls": pieces}, "finish_reason": "tool_calls"}]}
    server.faults = [Response(b"data: %s\n\n" % json.dumps(event).encode())]
    assert model_of(server).chat(ask(tools=(LOOKUP,))).calls == (
        ToolCall("a", {}, "a"),
        ToolCall("b", {}, "b"),
    )


def test_arguments_that_are_not_an_object_make_the_reply_incomplete(server):
    server.calls = [("lookup_glossary", ["file"])]
    reply = model_of(server).chat(ask(tools=(LOOKUP,)))
    assert (reply.complete, reply.calls) == (False, ())


@pytest.mark.parametrize(
    ("listing", "limit"), [(None, 0), ([{"id": "/models/a.gguf", "meta": {"n_ctx": 2048}}], 2048)]
)
def test_a_model_that_answers_need_not_be_listed(server, listing, limit):
    server.listing = listing
    assert model_of(server).info().context_limit == limit
    assert [body["max_tokens"] for body in server.chats] == [1]


def test_a_missing_model_and_a_wrong_address_are_told_apart(server):
    with pytest.raises(MissingModelError, match="/v1/models lists"):
        model_of(server, name="other").info()
    with pytest.raises(ServiceError, match="usually ends in /v1"):
        client(server.url, api="openai").info()


@pytest.mark.parametrize(
    "said",
    [
        "The model produced output that does not match the expected peg-native format",
        "Failed to parse input at pos 0: Raise the context size.",
    ],
)
@pytest.mark.parametrize("in_stream", [False, True])
def test_output_that_llama_server_cannot_parse_is_not_held_against_it(server, said, in_stream):
    model = model_of(server)
    model.info()
    event = f"data: {json.dumps({'error': {'code': 500, 'message': said}})}\n\n".encode()
    server.faults = [Response(event) if in_stream else Refused(500, said)]
    assert not model.chat(ask()).complete
    assert model.chat(ask()).complete
