import json

import httpx
import pytest

from para_bot.errors import ServiceError
from para_bot.translate.model import Message
from tests.fakes.model_client import ask, client
from tests.fakes.model_server import FakeOllama, Refused, Response
from tests.fakes.open_webui import FakeOpenWebUI
from tests.fakes.openai_server import FakeOpenAI

MESSAGES = (Message("system", "Answer Yes or No."), Message("user", "Is water wet?"))
QUESTION = ask(messages=MESSAGES, max_tokens=1, logprobs=True, top_logprobs=10)


@pytest.fixture(params=[(FakeOllama, ""), (FakeOpenWebUI, "/ollama"), (FakeOpenAI, "/v1")])
def pair(request):
    """A server of each kind, and a model on it."""
    kind, path = request.param
    with kind() as server:
        keys = {"api": "openai", "name": server.model} if kind is FakeOpenAI else {}
        yield server, client(server.url + path, env={"PARA_API_KEY": server.key}, **keys)


def stream(server, *chunks):
    """A reply in the server's protocol. A chunk is its thoughts, its text and its tokens."""
    lines = []
    for thoughts, text, tokens in chunks:
        entries = [{"token": token, "logprob": logprob} for token, logprob in tokens]
        if isinstance(server, FakeOpenAI):
            choice = {"delta": {"reasoning": thoughts, "content": text}, "logprobs": {"content": entries}}
            lines.append("data: " + json.dumps({"choices": [choice]}))
        else:
            lines.append(
                json.dumps({"message": {"thinking": thoughts, "content": text}, "logprobs": entries})
            )
    return Response("\n".join(lines).encode())


@pytest.mark.parametrize(("log_odds", "word"), [(3.0, "Yes"), (-1.5, "No")])
def test_a_one_token_reply_has_its_word_and_its_odds(pair, log_odds, word):
    server, model = pair
    server.screen = lambda _: log_odds
    reply = model.chat(QUESTION)
    assert (reply.text, reply.complete) == (word, False)
    assert reply.first_token["Yes"] - reply.first_token["No"] == pytest.approx(log_odds)
    assert (server.chats[0]["logprobs"], server.chats[0]["top_logprobs"]) == (True, 10)


def test_other_requests_ask_for_none(pair):
    server, model = pair
    assert model.chat(ask()).first_token == {}
    assert not {"logprobs", "top_logprobs"} & server.chats[0].keys()


@pytest.mark.parametrize(
    "fault", [None, Refused(400, "unknown field: logprobs"), Refused(500, "logprobs are not implemented")]
)
def test_a_server_without_them_gives_the_word_and_is_not_asked_again(pair, fault):
    server, model = pair
    server.logprobs, server.faults = False, [fault]
    for _ in range(2):
        reply = model.chat(QUESTION)
        assert (reply.text, reply.first_token) == ("Yes", {})
    assert ["logprobs" in body for body in server.chats] == [True, False, False][: 3 if fault else 2]


def test_a_vague_refusal_costs_no_other_field():
    with FakeOpenAI() as server:
        server.refuses, server.vague = {"top_logprobs"}, True
        model = client(server.url + "/v1", api="openai", name=server.model)
        assert model.chat(QUESTION).text == "Yes"
        server.chats.clear()
        model.chat(QUESTION)
        assert [("logprobs" in body, "enable_thinking" in body) for body in server.chats] == [(False, True)]


def test_a_refusal_for_another_reason_teaches_nothing(server):
    server.faults = [Refused(400, "The content was flagged.")] * 4  # the easy text is refused too
    model = client(server.url)
    with pytest.raises(ServiceError, match="flagged"):
        model.chat(QUESTION)
    assert model.chat(QUESTION).first_token


def test_one_reply_without_them_does_not_end_the_asking(pair):
    server, model = pair
    server.faults = [None, stream(server, ("", "No", []))]
    assert [bool(model.chat(QUESTION).first_token) for _ in range(3)] == [True, False, True]


@pytest.mark.parametrize(
    ("chunks", "text", "first"),
    [
        ([("Yes", "", [("Yes", -1)]), ("", "Yes", [("Yes", -2)])], "Yes", {"Yes": -2}),
        ([("Yes", "", [("Yes", -1)]), ("", "Yes", [])], "Yes", {}),
        ([("Yes", "Yes", [("Yes", -1)])], "Yes", {}),
        ([("", "", [("Yes", -1)]), ("Yes", "", [])], "", {}),
        (
            [("", "<think>No</think>No", [("<think>", 0), ("No", -1), ("</think>", 0), ("No", -2)])],
            "No",
            {"No": -2},
        ),
        ([("", "<think>No</think>No", [("No", -1)])], "No", {}),
        ([("", "<think>No", [("<think>", 0), ("No", -1)])], "", {}),
        ([("", "", [("<|final|>", 0), ("\n", -1)]), ("", " No", [(" No", -2)])], " No", {" No": -2}),
        ([("", "Yes", []), ("", ".", [(".", -1)])], "Yes.", {}),
    ],
)
def test_only_the_answers_first_token_counts(pair, chunks, text, first):
    server, model = pair
    server.faults = [stream(server, *chunks)]
    reply = model.chat(QUESTION)
    assert (reply.text, reply.first_token) == (text, first)


def test_a_model_that_thinks_gives_its_odds_once_it_has_room(server):
    server.capabilities.append("thinking")
    model = client(server.url, options={"think": True})
    cut = model.chat(QUESTION)
    assert (cut.text, cut.first_token) == ("", {})
    assert model.chat(ask(messages=MESSAGES, logprobs=True, top_logprobs=10)).first_token.keys() == {
        "Yes",
        "No",
    }


def test_the_fake_refuses_too_many_alternatives_as_ollama_does(server):
    body = {"model": "fake", "messages": [], "logprobs": True, "top_logprobs": 21}
    assert httpx.post(server.url + "/api/chat", json=body).status_code == 400


def test_a_server_that_gives_none_with_a_translation_is_still_asked_with_a_question(server):
    model = client(server.url)
    server.logprobs = False
    assert model.chat(ask(logprobs=True)).surprise == ()
    server.logprobs = True
    assert model.chat(QUESTION).first_token
