"""The width that is found on simulated servers, whose clock is a number; and what the gate does with it."""

import heapq
import random
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import pytest

from para_bot.models.width import MOST, Timing, Width
from tests.fakes.model_client import ask, client
from tests.fakes.model_server import FakeOllama, Refused, pseudo

PATIENCE = 30  # only a broken client takes this long


def simulate(slots, *, tells=True, accepts=MOST, concurrency=0, requests=2000, seed=0):
    """Return the width, the limit at each reply, how busy the slots were, and the refusals.

    A request takes 1 to 10 s, give or take a tenth that its tokens do not explain.
    """
    chance, width = random.Random(seed), Width(concurrency)
    queue, running, limits = deque(), [], []
    now = worked = refusals = 0
    while len(limits) < requests:
        while (under_way := len(queue) + len(running)) < width.limit:
            if under_way >= accepts:
                refusals += 1
                width.refused(under_way)
            else:
                queue.append((now, under_way + 1, chance.uniform(50, 500)))
        while queue and len(running) < slots:
            sent, under_way, tokens = queue.popleft()
            seconds = tokens / 50 * chance.uniform(0.9, 1.1)
            heapq.heappush(running, (now + seconds, now, sent, under_way, tokens))
        worked += len(running) * (running[0][0] - now)
        now, begun, sent, under_way, tokens = heapq.heappop(running)
        durations = (now - begun, begun - sent) if tells else ()
        width.answered(Timing(now, now - sent, under_way, tokens, *durations))
        limits.append(width.limit)
    return width, limits, worked / now / slots, refusals


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("slots", [1, 2, 3, 4, 16, 40, 64])
def test_ollamas_durations_show_the_slots(slots, seed):
    width, limits, used, _ = simulate(slots, requests=20 * slots + 40, seed=seed)
    assert width.found == slots
    assert used > 0.85
    assert max(limits[len(limits) // 2 :]) <= 3 * slots


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("slots", [1, 4, 16, 64])
def test_throughput_shows_the_slots_of_a_server_that_tells_nothing(slots, seed):
    width, limits, used, _ = simulate(slots, tells=False, seed=seed)
    assert width.found == slots
    assert used > 0.8
    assert limits.count(slots) > len(limits) / 2


@pytest.mark.parametrize("tells", [True, False])
@pytest.mark.parametrize("accepts", [1, 3, 20])
def test_a_server_that_refuses_more_is_seldom_asked_for_more(accepts, tells):
    width, _, used, refusals = simulate(MOST, tells=tells, accepts=accepts)
    assert width.found == accepts
    assert used * MOST > 0.85 * accepts
    assert refusals < 50


@pytest.mark.parametrize("tells", [True, False])
def test_a_concurrency_that_is_set_stays_the_limit(tells):
    width, limits, _, _ = simulate(16, tells=tells, concurrency=3, requests=200)
    assert (max(limits), width.found) == (3, 3)


def chat_all(model, count):
    texts = [f"text {n}" for n in range(count)]
    with ThreadPoolExecutor(count) as threads:
        assert [reply.text for reply in threads.map(model.chat, map(ask, texts))] == list(map(pseudo, texts))


def test_the_wait_in_a_servers_queue_is_no_part_of_the_timeout(server):
    slot = threading.Lock()

    def answer(text):
        with slot:
            time.sleep(0.6)
        return pseudo(text)

    server.answer = answer
    chat_all(client(server.url, timeout=3), 8)
    assert len(server.chats) == 8


@pytest.mark.parametrize("status", [429, 503])
def test_a_server_that_refuses_a_third_request_loses_none(server, status):
    slots = threading.Semaphore(2)

    def answer(text):
        if not slots.acquire(blocking=False):
            raise Refused(status, "too many requests")
        time.sleep(0.1)
        slots.release()
        return pseudo(text)

    server.answer = answer
    chat_all(client(server.url), 24)
    assert len(server.chats) < 24 + 20


def test_a_limit_by_the_minute_is_waited_out(server):
    pauses = []
    model = client(server.url, pauses=pauses)
    server.faults = [None, *[Refused(429, "slow down")] * 6]
    assert [model.chat(ask()).complete for _ in range(2)] == [True, True]
    assert sum(pauses) > 60


def test_the_clients_of_a_process_share_a_servers_limit():
    slots, waits = threading.Semaphore(2), []

    def answer(text):
        waits.append(not slots.acquire(blocking=False))
        time.sleep(0.02)
        slots.release()
        return pseudo(text)

    with FakeOllama() as server, ThreadPoolExecutor(3) as threads:
        server.answer = answer
        list(threads.map(chat_all, [client(server.url, concurrency=2) for _ in range(3)], [6] * 3))
    assert waits == [False] * 18


def test_two_models_take_a_server_in_turn(server):
    server.others, asked = ["other:latest"], threading.Barrier(13, timeout=PATIENCE)
    release = threading.Event()
    server.answer = lambda text: (release.wait(PATIENCE), text)[1]
    models = [client(server.url, name=name, concurrency=2) for name in ("fake", "other")]
    with ThreadPoolExecutor(12) as threads:
        calls = [threads.submit(lambda x: (x.info(), asked.wait(), x.chat(ask())), x) for x in models * 6]
        asked.wait()
        time.sleep(0.5)
        release.set()
    assert all(call.result()[2].complete for call in calls)
    assert len(server.loads) == 2
