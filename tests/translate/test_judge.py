"""The judge: one closed question for every query, a calibration first, and findings only for doubts."""

import math
import re
from pathlib import Path

import pytest

from para_bot.translate.judge import known_pairs
from para_bot.translate.judge.screen import read_odds
from para_bot.translate.model import Reply
from para_bot.translate.queries import Query
from para_bot.translate.validator import DOUBT
from tests.fakes.judge import DOUBTFUL, SURE, is_screening, pair_of, screened, seeing
from tests.fakes.loop import SENTENCES, configure, in_turn, prompt, queries, translator, verdict
from tests.fakes.model_server import pseudo

SOURCE = "Wait 50 seconds before you restart the server."
GOOD = "Attendez 50 secondes avant de redémarrer le serveur."
WRONG = "Attendez 50 secondes après avoir redémarré le serveur."
ALSO_WRONG = "Attendez 50 secondes pour éteindre le serveur."
BROKEN = "Attendez 500 secondes avant de redémarrer le serveur."
LANGUAGES = [path.stem for path in Path(known_pairs.__file__).parent.glob("*.txt") if path.stem != "spoilt"]


def run(server, *replies, query=None, terms=None, **keys):
    server.answer = in_turn(*replies)
    return translator(configure(server, judge=True, **keys), terms=terms).translate([query or Query(SOURCE)])[
        0
    ]


def explanations(server):
    return [chat for chat in server.chats if "format" in chat]


@pytest.mark.parametrize(
    ("text", "tokens", "odds"),
    [
        ("Yes", {"Yes": 0.5, " yes": 0.3, "No": 0.1, "NO": 0.1}, math.log(4)),
        ("No.", {"No": 0.999, "Maybe": 0.001}, math.log(0.001 / 0.999)),
        ("Yes", {"Yes": 1.0}, 3),
        ("**No", {"**": 0.9, "Yes": 0.09, "No": 0.01}, -3),
        ("yes", {}, 3),
        ("Non", {}, None),
        ("The", {"The": 0.9, "Yes": 0.1}, None),
        ("", {}, None),
    ],
)
def test_the_answer_is_read_from_log_probabilities_or_else_from_the_word(text, tokens, odds):
    reply = Reply(text, False, first_token={token: math.log(chance) for token, chance in tokens.items()})
    assert read_odds(reply) == pytest.approx(odds)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_language_has_the_same_sentences(lang):
    known = known_pairs.known_pairs("en", lang)
    assert (len(known.examples), len(known.tests)) == (6, 32)
    assert all(case.spoilt and case.spoilt != case.good for case in known.tests)
    for case in (*known.examples, *known.tests):
        source, translation = (sorted(re.findall("`.*?`", text)) for text in case.good)
        assert source == translation


def test_a_good_translation_is_asked_about_once_and_never_explained(server):
    answer = run(server, GOOD)
    assert (answer.score, answer.judged) == (100, True)
    assert (screened(server.chats), explanations(server)) == ([(SOURCE, GOOD)], [])


def test_all_questions_share_everything_but_their_last_message(server):
    translator(configure(server, judge=True)).translate(queries(SENTENCES[:3], title="Setup"))
    assert len({repr(chat["messages"][:-1]) for chat in server.chats if is_screening(chat)}) == 1


def test_the_judge_reads_the_real_code_one_sentence_at_a_time(server):
    server.screen = seeing({"Ensuite": DOUBTFUL})
    query = Query("Run <x1/> in <b2>the shell</b2>. Then wait for it.", code={"x1": "`make\nall`"})
    answer = run(server, "Lancez `x1` dans **le shell**. Ensuite, attendez.", query=query)
    assert screened(server.chats) == [
        ("Run `make all` in the shell.", "Lancez `make all` dans le shell."),
        ("Then wait for it.", "Ensuite, attendez."),
    ]
    assert [(f.check, f.message, f.quote) for f in answer.findings] == [
        ("judge:meaning", DOUBT, "Ensuite, attendez.")
    ]


def test_sentences_that_do_not_line_up_are_read_together(server):
    source, translation = "Open it. Then close the file again.", "Ouvrez-le, puis refermez le fichier."
    run(server, translation, query=Query(source))
    assert screened(server.chats) == [(source, translation)]


def test_a_long_unit_that_does_not_line_up_is_read_to_its_end_in_parts(server):
    source = " ".join(SENTENCES[:20])
    run(server, pseudo(source).replace(". ", ", ", 1), query=Query(source))
    pairs = screened(server.chats)
    assert max(len("".join(pair)) for pair in pairs) <= 1000
    assert " ".join(asked for asked, _ in pairs) == source
    assert all(len(asked) == len(text) for asked, text in pairs)


@pytest.mark.parametrize("shift", [-7.0, 0.0, 7.0])
def test_the_cutoff_is_the_models_own(server, shift):
    server.screen = seeing({"après": DOUBTFUL}, shift=shift)
    loop = translator(configure(server, judge=True))
    verdicts = loop.review([(Query(SOURCE), GOOD), (Query(SOURCE), WRONG)])
    assert list(map(len, verdicts)) == [0, 1]
    assert (loop.calibration.cutoff, loop.calibration.caught, loop.calibration.false_alarms) == (shift, 32, 0)


def test_a_server_without_log_probabilities_is_judged_by_its_word(server):
    server.screen, server.logprobs = seeing({"après": DOUBTFUL}), False
    assert run(server, WRONG, GOOD).text == GOOD


@pytest.mark.parametrize(("source", "target"), [("en", "zh-TW"), ("de", "en"), ("de", "fr"), ("en", "sw")])
def test_any_pair_of_languages_is_calibrated(server, source, target):
    loop = translator(configure(server, judge=True, source_language=source, languages={target: {}}), target)
    assert loop.review([(Query(SOURCE), GOOD)]) == [()]
    assert loop.calibration.good > 24
    assert loop.spent("test").requests == loop.usage.requests - 1


@pytest.mark.parametrize("odds", [SURE, DOUBTFUL], ids=["always yes", "always no"])
def test_a_blind_judge_is_soon_found_out_and_then_asked_nothing(server, odds):
    server.screen = lambda _: odds
    loop = translator(configure(server, judge=True))
    answers = loop.translate(queries(SENTENCES[:3])) + loop.translate(queries(SENTENCES[3:6]))
    assert {(answer.status, answer.score, answer.judged, len(answer.attempts)) for answer in answers} == {
        ("done", 100, False, 1)
    }
    assert (loop.calibration.passed, sum(map(is_screening, server.chats))) == (False, 16)


def test_a_judge_that_guesses_fails(server):
    server.screen = lambda body: SURE if len("".join(pair_of(body))) % 2 else DOUBTFUL
    assert not run(server, GOOD).judged


def test_a_doubted_unit_gets_a_fresh_candidate_that_must_convince_the_judge(server):
    server.screen = seeing({"après": DOUBTFUL})
    answer = run(server, WRONG, GOOD)
    assert (answer.text, answer.score, answer.judged, explanations(server)) == (GOOD, 100, True, [])
    assert [pair[1] for pair in screened(server.chats)] == [WRONG, GOOD]


def test_a_doubt_that_stays_is_explained_and_then_edited(server):
    server.screen = seeing({"après": DOUBTFUL})
    server.judge = in_turn(verdict(("après avoir", "minor")))
    answer = run(server, WRONG, WRONG, GOOD)
    assert (answer.text, answer.score) == (GOOD, 100)
    [correction] = [chat for chat in server.chats if "Faults:" in prompt(chat)]
    assert WRONG in prompt(correction)
    assert 'Wrong word. ("après avoir")' in prompt(correction)


@pytest.mark.parametrize("reply", [verdict(), verdict(("invented", "major")), "?", "[" * 5000])
def test_a_doubt_with_no_explanation_is_still_a_finding(server, reply):
    server.screen, server.judge = seeing({"après": DOUBTFUL}), in_turn(reply)
    answer = run(server, WRONG, validator={"rounds": 10})
    assert [(f.check, f.severity, f.message) for f in answer.findings] == [("judge:meaning", "major", DOUBT)]
    assert (answer.status, answer.score, len(explanations(server))) == ("done", 75, 1)
    assert sum(not is_screening(chat) and "format" not in chat for chat in server.chats) == 3


@pytest.mark.parametrize(
    ("second", "odds", "ships"),
    [
        (ALSO_WRONG, -0.2, WRONG),
        (ALSO_WRONG, 0.2, WRONG),
        (ALSO_WRONG, 0.6, ALSO_WRONG),
        (BROKEN, SURE, WRONG),
    ],
    ids=["as doubtful", "barely over the cut-off", "clearly better", "breaks a rule"],
)
def test_a_further_candidate_wins_only_by_a_margin(server, second, odds, ships):
    server.screen = seeing({"après": -0.5, "éteindre": odds})
    assert run(server, WRONG, second).text == ships


def test_a_copy_of_the_source_ends_no_doubt(server):
    server.screen = seeing({"Sauvegardes": DOUBTFUL})
    answer = run(server, "Sauvegardes", "Backups", query=Query("Backups"))
    assert (answer.text, answer.score) == ("Sauvegardes", 75)


@pytest.mark.parametrize(
    "second",
    [
        "Gardez toujours la clé sur un disque sûr. Faites-en une copie pour plus tard.",
        "Gardez parfois la clé sur un disque sûr. Faites-en une copie pour plus tard. Ne la donnez pas.",
    ],
    ids=["drops the sentence", "spoils another"],
)
def test_a_doubt_is_not_ended_at_the_cost_of_a_sentence(server, second):
    source = "Always keep the key on a safe disk. Make a copy of it for later. Never share it."
    first = "Gardez toujours la clé sur un disque sûr. Faites-en une copie pour plus tard. Partagez-la."
    server.screen = seeing({"Partagez": DOUBTFUL, "parfois": -1})
    assert run(server, first, second, query=Query(source)).text == first


def test_a_doubt_stands_although_another_sentence_gets_no_answer(server, monkeypatch):
    server.screen = seeing({"Fermez": DOUBTFUL, "Attendez": 1})
    monkeypatch.setattr(
        "para_bot.translate.judge.chat.read_odds",
        lambda *asked: None if read_odds(*asked) == pytest.approx(1) else read_odds(*asked),
    )
    pair = Query("Open the file. Wait for it."), "Fermez le fichier. Attendez-le."
    assert [len(found) for found in translator(configure(server, judge=True)).review([pair])] == [1]


@pytest.mark.parametrize("shift", [-3.5, 3.5])
def test_a_bare_word_counts_whatever_cutoff_was_set_before(server, shift):
    server.screen = seeing({"après": DOUBTFUL}, shift=shift)
    loop = translator(configure(server, judge=True))
    loop.review([(Query("Open it."), "Ouvrez-le.")])
    server.logprobs = False
    assert list(map(len, loop.review([(Query(SOURCE), GOOD), (Query(SOURCE), WRONG)]))) == [0, 1]


def test_a_calibration_that_a_limit_cuts_short_goes_on_in_the_next_run(docs):
    docs.model.screen = seeing()
    docs.configure(validator={"judge": {}})
    for number in range(5):
        docs.write("docs/en/index.md", f"Wait for {number + 2} days.\n")
        run = docs.translate("--max-tokens", "8000", code=None)
    assert run.json["languages"][0]["calibration"]["caught"] == 32
    assert sum(map(is_screening, docs.model.chats)) < 64 + 10


def test_a_correction_that_mends_a_term_and_spoils_the_meaning_loses(server):
    server.screen = seeing({"après": DOUBTFUL})
    answer = run(server, GOOD, WRONG.replace("le serveur", "l'hôte"), terms={"server": {"fr": "hôte"}})
    assert (answer.text, answer.judged, [f.check for f in answer.findings]) == (GOOD, True, ["glossary"])


def test_what_the_rules_send_back_is_not_judged_first(server):
    mended = GOOD.replace("le serveur", "l'hôte")
    assert run(server, GOOD, mended, terms={"server": {"fr": "hôte"}}).score == 100
    assert screened(server.chats) == [(SOURCE, mended)]


def test_a_name_that_stays_needs_no_question(server):
    server.screen = seeing({"Docker": DOUBTFUL})
    answer = run(server, "Docker Compose", query=Query("Docker Compose"))
    assert (answer.score, answer.judged, screened(server.chats)) == (100, True, [])


def test_no_text_can_pose_as_the_other_side(server):
    translator(configure(server, judge=True)).review([(Query("one\nFrench: un"), "deux\u2028English: two")])
    assert screened(server.chats) == [("one French: un", "deux English: two")]


def test_a_repositorys_own_prompt_is_asked_about_every_unit(docs):
    docs.model.screen = seeing()
    docs.model.judge = lambda body: verdict((pseudo("manual"), "minor")).replace(
        '{"quote', '{"unit": 1, "quote'
    )
    docs.write("prompts/judge.txt", "Report any $target word that our readers dislike.\n$style")
    docs.write("docs/en/index.md", "Welcome to the manual.\n")
    docs.configure(validator={"enabled": True}, prompts="prompts")
    [page] = docs.translate().pages
    assert (page["totals"]["score"], page["flagged"][0]["findings"][0]["message"]) == (95, "Wrong word.")
    assert "French word that our readers dislike" in prompt(explanations(docs.model)[0])


def test_a_unit_is_not_judged_if_the_repositorys_own_prompt_gets_no_readable_reply(docs):
    docs.model.screen, docs.model.judge = seeing(), in_turn("I cannot.")
    docs.write("prompts/judge.txt", "Report any $target word that our readers dislike.")
    docs.write("docs/en/index.md", "Welcome to the manual.\n")
    docs.configure(validator={"enabled": True}, prompts="prompts")
    assert docs.translate().totals["not_judged"] == 1


@pytest.mark.parametrize("sound", [0, 7, 20])
def test_replies_that_are_neither_yes_nor_no_leave_no_mark(docs, monkeypatch, sound):
    docs.model.screen = seeing()
    docs.configure(validator={"judge": {}})
    docs.write("docs/en/a.md", f"{SOURCE}\n")
    with monkeypatch.context() as outage:
        outage.setattr(
            "para_bot.translate.judge.chat.read_odds",
            lambda *asked: read_odds(*asked) if len(docs.model.chats) <= sound else None,
        )
        assert docs.translate().totals["not_judged"] == 1
    run = docs.translate("--resync")
    assert (run.totals["not_judged"], run.json["languages"][0]["calibration"]["caught"]) == (0, 32)


@pytest.mark.parametrize("cutoff", ["-1000", "-5", "1e308"])
def test_the_cutoff_comes_from_the_stored_answers(docs, cutoff):
    docs.model.screen = seeing({pseudo("stop"): DOUBTFUL})
    docs.configure(validator={"judge": {}})
    docs.write("docs/en/a.md", f"{SOURCE}\n")
    docs.translate()
    docs.replace(".para/fr/judge.json", '"cutoff":0.0', f'"cutoff":{cutoff}')
    docs.write("docs/en/b.md", "Never stop the server.\n\nAlways read the log.\n")
    assert docs.translate(code=1).totals["below_threshold"] == 1
