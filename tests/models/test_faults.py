"""Tries, deadlines, stopping, and several servers."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from para_bot.config.schema import ModelConfig
from para_bot.errors import ServiceError
from para_bot.models import connect
from tests.fakes.model_client import ask, client
from tests.fakes.model_server import Refused, Response, pseudo

BUSY = Refused(503, "server busy, please try again.  maximum pending requests exceeded")
PATIENCE = 20  # only a broken client takes this long


@pytest.mark.parametrize(
    "fault",
    [
        BUSY,
        Refused(500, "model runner has unexpectedly stopped"),
        Refused(500, "timed out waiting for llama runner to start: context canceled"),
        Response(b"<html>Bad Gateway</html>", 502),
        Response(b""),
        Response(b'{"message": {"content": "Ou'),
        Response(b'{"message": {"content": "\xff"}}'),
        "hang-up",
        "cut",
        "error-line",
    ],
)
def test_a_passing_fault_is_tried_again_and_leaves_no_trace_in_the_text(server, fault):
    server.faults, pauses = [fault] * 4, []
    reply = client(server.url, pauses=pauses).chat(ask())
    assert (reply.text, reply.complete, pauses) == (pseudo("Open the file."), True, [2, 4, 8, 16])


def test_after_five_tries_the_server_stays_dead(server):
    server.faults = [BUSY] * 5
    model = client(server.url)
    for _ in range(2):
        with pytest.raises(ServiceError, match="503: server busy"):
            model.chat(ask())
    assert len(server.chats) == 5


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        (Refused(500, "model requires more system memory (9 GiB) than is available"), "smaller model"),
        (Refused(500, 'option "num_thread" must be of type integer'), "`options`"),
        (Refused(404, 'model "fake" not found, try pulling it first'), "ollama pull fake"),
        (Response(b"", 403), "Host: localhost"),
        (Response(b"", 308, {"Location": "/elsewhere"}), "final address"),
        (Refused(400, '"fake" does not support chat'), "does not support chat"),
        (Refused(429, "quota", {"Retry-After": "3600"}), "pause of 3600 s"),
    ],
)
def test_a_lasting_fault_is_not_tried_again(server, fault, remedy):
    server.faults = [fault]
    with pytest.raises(ServiceError, match=remedy):
        client(server.url).chat(ask())
    assert len(server.chats) == 1


@pytest.mark.parametrize(("header", "pause"), [("45", 45), ("0", 2), ("soon", 2), ("-5", 2), ("date", 200)])
def test_retry_after_is_honoured(server, header, pause):
    value = formatdate(time.time() + pause, usegmt=True) if header == "date" else header
    server.faults, pauses = [Refused(429, "slow down", {"Retry-After": value})], []
    client(server.url, pauses=pauses).chat(ask())
    assert pauses == [pytest.approx(pause, rel=0.1)]


def test_a_server_that_was_never_there_fails_without_a_pause(server):
    server.stop()
    pauses = []
    with pytest.raises(ServiceError, match="`ollama serve`"):
        client(server.url, pauses=pauses).chat(ask())
    assert pauses == []


def test_a_server_that_goes_away_is_waited_for(server):
    pauses = []
    model = client(server.url, pauses=pauses, concurrency=2)
    model.info()
    server.stop()
    with pytest.raises(ServiceError, match="Lost the model server"):
        model.chat(ask())
    assert pauses == [2, 4, 8, 16]


@pytest.mark.parametrize("fault", ["silence", "endless"])
def test_the_deadline_covers_the_whole_reply_and_is_forgiven_once(server, fault):
    server.faults = [fault] * 5
    with pytest.raises(ServiceError, match=r"did not finish a reply in 0\.7 s"):
        client(server.url, timeout=0.7).chat(ask())
    assert len(server.chats) == 3  # the last is the easy text
    assert server.abandoned.wait(PATIENCE)


@pytest.mark.parametrize("fault", ["silence", "endless"])
def test_abort_ends_calls_under_way_waiting_and_later(server, fault):
    server.faults = [fault]
    model = client(server.url, concurrency=1)
    with ThreadPoolExecutor(2) as threads:
        calls = [threads.submit(model.chat, ask()) for _ in range(2)]
        assert server.stalled.wait(PATIENCE)
        model.abort()
        assert all("stopped" in str(call.exception(PATIENCE)) for call in calls)
    assert server.abandoned.wait(PATIENCE)
    with pytest.raises(ServiceError, match="stopped"):
        model.chat(ask())
    assert len(server.chats) == 1


def test_abort_ends_a_pause(server, caplog):
    server.faults = [Refused(429, "slow down", {"Retry-After": "60"})]
    model = connect(ModelConfig(name="fake", url=(server.url,)), {})
    with ThreadPoolExecutor(1) as threads:
        call = threads.submit(model.chat, ask())
        while "Trying again in 60 s" not in caplog.text and not call.done():
            time.sleep(0.01)
        model.abort()
        assert "stopped" in str(call.exception(PATIENCE))
    assert len(server.chats) == 1


def test_every_slot_is_used_and_no_server_gets_more(server, other):
    together = threading.Barrier(4, timeout=PATIENCE)
    server.answer = other.answer = lambda text: (together.wait(), text)[1]
    model = client(server.url, other.url, server.url + "/", concurrency=2)
    assert model.slots == 4
    texts = [f"text {n}" for n in range(24)]
    with ThreadPoolExecutor(model.slots) as threads:  # as many as the dispatcher starts
        assert [reply.text for reply in threads.map(model.chat, map(ask, texts))] == texts
    assert [(len(s.chats), len(s.connections)) for s in (server, other)] == [(12, 2), (12, 2)]


def test_the_work_of_a_server_that_dies_goes_to_the_others(server, other, caplog):
    server.faults = [None, "silence"]
    model = client(server.url, other.url, concurrency=2)
    model.chat(ask())
    texts = [f"text {n}" for n in range(40)]
    with ThreadPoolExecutor(model.slots) as threads:
        replies = threads.map(model.chat, map(ask, texts))
        assert server.stalled.wait(PATIENCE)
        server.stop()
        assert [reply.text for reply in replies] == [pseudo(text) for text in texts]
    assert caplog.text.count("Going on without this server") == 1
    assert len(other.connections) <= 2


def test_a_server_without_the_model_is_left_out(server, other, caplog):
    server.model = "something:else"
    assert client(server.url, other.url).chat(ask()).complete
    assert (len(server.chats), len(other.chats)) == (0, 1)
    assert "ollama pull fake" in caplog.text


def test_when_all_have_failed_each_is_named(server, other):
    server.stop()
    other.faults = [BUSY] * 5
    with pytest.raises(ServiceError, match=f"{server.url}.*{other.url}"):
        client(server.url, other.url).chat(ask())


def test_the_smallest_context_counts(server, other):
    other.context_limit = 4096
    assert client(server.url, other.url).info().context_limit == 4096


def test_a_servers_words_stay_on_one_short_line(server, caplog):
    server.faults = [Refused(500, "oops\n::error::forged \x1b[2J" + "x" * 9000)]
    with caplog.at_level(logging.WARNING):
        client(server.url).chat(ask())
    (message,) = caplog.messages
    assert message.isprintable()
    assert len(message) < 600
