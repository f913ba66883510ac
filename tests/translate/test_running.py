"""A whole run: phases, the context size, concurrency, limits and a failing server."""

import threading

import pytest

from para_bot.translate.budget import Budget
from para_bot.translate.estimate import estimate
from para_bot.translate.queries import Query
from tests.fakes.judge import DOUBTFUL, seeing
from tests.fakes.loop import SENTENCES, configure, prompt, queries, translator
from tests.fakes.model_server import Refused, Response, pseudo

PAGES = [query for n in range(6) for query in queries(SENTENCES[n : 20 + n], page=f"page-{n}")]
GONE = Refused(404, "model 'fake:latest' not found")


def test_two_models_are_loaded_once_for_each_phase(server):
    server.others = ["judge:latest"]
    loop = translator(configure(server, judge=True, validator={"judge": {"name": "judge:latest"}}))
    assert all(answer.judged for answer in loop.translate(PAGES))
    assert [name for name, _ in server.loads] == [server.model, "judge:latest"]


@pytest.mark.parametrize("judge", [{}, {"context": 6000}])
def test_one_context_size_serves_every_language_and_role(server, judge):
    languages = {"fr": {}, "de": {"style": {"instructions": "Be exact. " * 200}}}
    config = configure(server, judge=True, languages=languages, validator={"judge": judge})
    for lang in languages:
        loop = translator(config, lang)
        loop.prepare(1400)
        loop.translate(queries(SENTENCES[:3]))
    assert server.loads == [(server.model, judge.get("context", 8192))]


@pytest.mark.parametrize(
    ("chars", "limit", "size"), [(300, 32768, 4096), (10**6, 32768, 8192), (10**6, 2048, 2048)]
)
def test_the_context_follows_the_work_and_the_models_limit(server, chars, limit, size):
    server.context_limit = limit
    loop = translator(configure(server))
    loop.prepare(chars)
    loop.translate(queries(SENTENCES[:1]))
    assert server.chats[0]["options"]["num_ctx"] == size


def test_as_many_requests_run_at_once_as_there_are_slots(server):
    together = threading.Barrier(3, timeout=30)
    server.answer = lambda message: (together.wait(), pseudo(message))[1]
    work = [Query(text, page=str(n)) for n, text in enumerate(SENTENCES[:6])]
    answers = translator(configure(server, model={"concurrency": 3})).translate(work)
    assert {answer.status for answer in answers} == {"done"}


def test_a_token_limit_keeps_the_request_that_reached_it(server):
    budget = Budget(tokens=1)
    loop = translator(configure(server, judge=True, model={"concurrency": 0}), budget=budget)
    answers = loop.translate(PAGES)
    assert [(answer.status, answer.judged) for answer in answers] == [("done", False)] * 20 + [
        ("todo", False)
    ] * 100
    assert (loop.error, loop.usage.requests, loop.calibration) == ("", 1, None)
    assert "1 tokens" in budget.stopped


def test_a_spent_time_limit_makes_no_request(server):
    budget = Budget(minutes=1e-12)
    assert {answer.status for answer in translator(configure(server), budget=budget).translate(PAGES)} == {
        "todo"
    }
    assert (server.paths, "time limit" in budget.stopped) == ([], True)


def test_a_stop_ends_a_request_that_is_under_way(server):
    budget = Budget()
    server.faults = [None, "silence"]
    threading.Thread(target=lambda: server.stalled.wait(30) and budget.stop("SIGTERM")).start()
    loop = translator(configure(server), budget=budget)
    assert [answer.status for answer in loop.translate(PAGES)].count("done") == 20
    assert (loop.error, budget.stopped) == ("", "SIGTERM")


def test_a_failed_server_is_asked_no_more_and_finished_work_is_kept(server):
    server.faults = [None, GONE]
    loop = translator(configure(server))
    assert [answer.status for answer in loop.translate(PAGES)] == ["done"] * 20 + ["todo"] * 100
    assert {answer.status for answer in loop.translate(PAGES)} == {"todo"}
    assert (len(server.chats), server.model in loop.error) == (2, True)


def test_a_missing_judge_is_found_before_any_work(server):
    loop = translator(configure(server, judge=True, validator={"judge": {"name": "absent:1b"}}))
    assert {answer.status for answer in loop.translate(PAGES)} == {"todo"}
    assert (server.chats, "absent:1b" in loop.error) == ([], True)


def test_a_unit_whose_retries_were_never_reached_is_still_to_do(server):
    server.answer = lambda _: ""
    server.faults = [None, GONE]
    assert translator(configure(server)).translate(queries(SENTENCES[:1]))[0].status == "todo"


def test_a_correction_that_the_judge_never_saw_does_not_win(server):
    def second_try(text):
        server.faults = [GONE]
        return pseudo(text).replace("rĕǎds", "lit")

    replies = iter([pseudo, second_try])
    server.answer = lambda text: next(replies)(text)
    server.screen = seeing({pseudo("reads"): DOUBTFUL})
    (answer,) = translator(configure(server, judge=True)).translate(queries(SENTENCES[:1]))
    assert (answer.text, answer.score, len(answer.attempts)) == (pseudo(SENTENCES[0]), 75, 2)


def test_a_model_that_thinks_past_the_output_cap_gets_more_room(server):
    cut = {
        "message": {"role": "assistant", "content": "", "thinking": "Hm"},
        "done": True,
        "done_reason": "length",
    }
    server.faults = [Response(cut)]
    assert translator(configure(server)).translate(queries(SENTENCES[:1]))[0].text == pseudo(SENTENCES[0])
    first, second = (chat["options"]["num_predict"] for chat in server.chats)
    assert second > 10 * first


def test_the_trace_holds_each_prompt_and_reply(server):
    records = []
    translator(configure(server), trace=records.append).translate(queries(SENTENCES[:1]))
    assert [(prompt(record), record["reply"]) for record in records] == [
        (prompt(server.chats[0]), pseudo(SENTENCES[0]))
    ]


@pytest.mark.parametrize("judge", [False, True])
def test_the_estimate_is_near_a_run_without_retries(server, judge):
    config = configure(server, judge=judge)
    loop = translator(config)
    loop.translate(queries(SENTENCES))
    guess, used = estimate(config, "fr", [SENTENCES]), loop.usage - loop.spent("test")
    assert guess.requests == pytest.approx(used.requests, rel=0.35)
    assert guess.tokens == pytest.approx(used.tokens, rel=0.4)
    assert estimate(config, "fr", [[]]).tokens == 0
