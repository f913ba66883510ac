"""The translator's log-probabilities, from its reply to the words that a review marks."""

import json

import pytest

from para_bot.models.logprobs import Token, surprise_of
from para_bot.translate.queries import Query
from tests.fakes.judge import is_screening, seeing
from tests.fakes.loop import SENTENCES, configure, queries, translator
from tests.fakes.model_server import pseudo

TERM, UNLIKELY = pseudo("signature"), -2.5


def unsure_words(answers):
    return [[word for finding in answer.findings for word in finding.unsure] for answer in answers]


def test_an_unlikely_word_is_found_in_its_own_line_of_a_batch(server):
    server.unsure = {TERM: UNLIKELY}
    answers = translator(configure(server, judge=True, validator={"rounds": 0})).translate(
        queries(SENTENCES[:8])
    )
    assert unsure_words(answers) == [[]] * 6 + [[TERM], []]
    assert answers[6].risk > 50 > answers[0].risk
    assert "\n7. " in server.chats[0]["messages"][-1]["content"]


def test_it_is_carried_past_a_remark_markup_and_typography_into_its_sentence(server):
    server.answer = lambda _: (
        "Voici la traduction :\n\nLancez `x1`: c'est **tout**! Puis [épinglez-le](3) ici."
    )
    server.unsure = {"épinglez": UNLIKELY, "traduction": -9}
    query = Query("Run <x1/>: that is <b2>all</b2>! Then <a3>pin it</a3> here.")
    [answer] = translator(configure(server, judge=True)).translate([query])
    [finding] = answer.findings
    assert (finding.unsure, finding.quote) == (("épinglez-le",), "Puis épinglez-le ici.")


@pytest.mark.parametrize("has_bytes", [True, False])
def test_tokens_that_are_parts_of_a_character_leave_the_others_in_place(has_bytes):
    parts = [
        ("运行".encode(), -0.1),
        ("轮".encode()[:2], -2.0),
        ("轮".encode()[2:], 0.0),
        ("子".encode(), -0.5),
    ]
    tokens = [
        Token(x.decode(errors="replace"), logprob, list(x) if has_bytes else None) for x, logprob in parts
    ]
    assert surprise_of(tokens, "运行轮子") == (0.1, 0.1, 2.0 if has_bytes else 0.0, 0.5)


def test_no_alternatives_are_asked_for_and_nothing_at_all_without_a_judge(server):
    for judge in (True, False):
        translator(configure(server, judge=judge)).translate(queries(SENTENCES[:1]))
    asked = [(x.get("logprobs"), x.get("top_logprobs")) for x in server.chats if not is_screening(x)]
    assert asked == [(True, 0), (None, None)]


def test_a_server_that_gives_none_still_gets_its_text_judged(server):
    server.unsure, server.logprobs = {TERM: UNLIKELY}, False
    [answer] = translator(configure(server, judge=True)).translate(queries(SENTENCES[6:7]))
    assert (answer.judged, answer.findings) == (True, ())


def test_a_model_is_no_surer_of_a_word_for_having_copied_it(server):
    def answer(_):
        server.unsure = {} if server.chats[:-1] else {"rouleau": UNLIKELY}
        return f"Construisez un rouleau sur {'l’hôte' if server.chats[:-1] else 'le serveur'}."

    server.answer = answer
    loop = translator(configure(server, judge=True), terms={"server": {"fr": "hôte"}})
    [answer] = loop.translate([Query("Build a wheel on the server.")])
    assert ("hôte" in answer.text, unsure_words([answer])) == (True, [["rouleau"]])


@pytest.fixture
def site(docs):
    docs.configure(validator={"judge": {}, "rounds": 0})
    docs.model.screen = seeing()
    docs.write("docs/en/a.md", "".join(f"Step {n}: {SENTENCES[n % 6]}\n\n" for n in range(100)))
    return docs


@pytest.mark.parametrize(("usual", "doubts"), [(-0.02, 1), (-0.4, 0)])
def test_the_cutoff_follows_what_the_model_wrote_here_in_earlier_runs(site, usual, doubts):
    site.model.usual = usual
    site.translate(code=None)
    site.write("docs/en/b.md", f"{SENTENCES[6]}\n")
    site.model.unsure = {TERM: -1.3}
    [page] = [page for page in site.translate(code=None).pages if page["action"] == "created"]
    assert len(page["flagged"]) == doubts
    assert len(json.loads(site.read(".para/fr/judge.json"))["surprises"][site.model.model]) == 101


def test_a_model_that_is_surer_everywhere_scores_higher(site):
    totals = []
    for usual in (-0.02, -0.4):
        site.model.usual = usual
        totals.append(site.translate("--redo", "all").totals)
        (site.root / ".para/fr/judge.json").unlink()
    assert totals[0]["score"] > totals[1]["score"]


def test_the_review_ranks_doubts_by_risk_and_marks_the_words(site):
    site.write("docs/en/a.md", "Check the signature of `signature`.\n\nAsk the collector for it.\n")
    site.model.answer = lambda text: pseudo(text)
    site.model.unsure = {TERM: -2.6, pseudo("collector"): -3.2}
    review = site.run("translate", "--review").out
    marks = [review.index(f"<ins><b>{word}</b></ins>") for word in (pseudo("collector"), TERM)]
    assert (marks == sorted(marks), review.count("<ins>"), review.count("· risk ")) == (True, 2, 2)
