"""One query through the loop: retries, corrections, and which candidate ships."""

import pytest

from para_bot.translate.queries import Query
from tests.fakes.judge import DOUBTFUL, is_screening, seeing
from tests.fakes.loop import SENTENCES, configure, in_turn, last, prompt, queries, translator
from tests.fakes.model_server import Refused, pseudo

SOURCE = "Wait 50 seconds before you restart the server."
GOOD = "Attendez 50 secondes avant de redémarrer le serveur."
OTHER = "Patientez 50 secondes avant de relancer le serveur."
WRONG = "Attendez 50 secondes après avoir redémarré le serveur."
BROKEN = "Attendez 500 secondes avant de redémarrer le serveur."


def run(server, query=None, terms=None, **keys):
    return translator(configure(server, **keys), terms=terms).translate([query or Query(SOURCE)])[0]


def test_a_good_translation_costs_one_greedy_request_with_the_bare_text_last(server):
    answer = run(server, Query("Read <a1>the guide</a1> and run <x2/> now."))
    assert (answer.status, answer.score, answer.judged) == ("done", 100, False)
    assert answer.text == pseudo("Read <a1>the guide</a1> and run <x2/> now.")
    (chat,) = server.chats
    assert last(chat) == "Read [the guide](1) and run `x2` now."
    assert chat["options"]["temperature"] == 0


def test_a_retry_samples_and_is_told_the_fault(server):
    server.answer = in_turn(BROKEN, BROKEN.replace("500", "5"), GOOD)
    answer = run(server)
    assert (answer.text, [a.score for a in answer.attempts]) == (GOOD, [0, 0, 100])
    assert len({(chat["options"]["temperature"], chat["options"]["seed"]) for chat in server.chats}) == 3
    assert answer.attempts[0].findings[0].message in prompt(server.chats[1])


def test_a_later_run_does_not_repeat_the_requests_of_an_earlier_one(server):
    server.answer = in_turn(BROKEN)
    for attempt in range(3):
        run(server, Query(SOURCE, attempt=attempt))
    assert len({chat["options"]["seed"] for chat in server.chats}) == len(server.chats) == 6


def test_it_gives_up_when_a_retry_repeats_itself(server):
    server.answer = in_turn(BROKEN)
    answer = run(server, validator={"rounds": 10})
    assert (answer.status, answer.text, len(server.chats)) == ("pending", BROKEN, 2)


@pytest.mark.parametrize("rounds", [0, 1, 3])
def test_rounds_bound_the_attempts(server, rounds):
    server.answer = in_turn(*(GOOD.replace("50", str(n)) for n in range(60, 70)))
    assert run(server, validator={"rounds": rounds}).status == "pending"
    assert len(server.chats) == rounds + 1


def test_a_translation_that_would_break_its_page_is_pending(server):
    answer = run(server, Query(SOURCE, misfit=lambda text: "It would start a list."))
    assert answer.status == "pending"
    assert [(f.check, f.severity) for f in answer.findings] == [("structure", "critical")]


def test_notes_that_the_model_copies_below_its_answer_do_not_ship(server):
    server.answer = in_turn(f"{GOOD}\n\nFaults:\n- None.")
    assert run(server).text == GOOD


@pytest.mark.parametrize("echo", ['"server" must be translated as "hôte".', "server = hôte"])
def test_a_copy_of_the_fault_does_not_pass_for_its_correction(server, echo):
    server.answer = in_turn("Redémarrez le serveur.", echo)
    answer = run(server, Query("Restart the server now."), terms={"server": {"fr": "hôte"}})
    assert (answer.text, answer.attempts[1].score) == ("Redémarrez le serveur.", 0)


def test_no_switch_lets_an_empty_reply_ship(server):
    server.answer = in_turn("")
    off = dict.fromkeys(("empty", "cut-off", "length", "numbers", "untranslated"), False)
    assert run(server, checks=off).status == "pending"


def test_the_correctors_history_does_not_grow(server):
    terms = {"wait": {"fr": "patientez"}, "restart": {"fr": "relancer"}, "server": {"fr": "hôte"}}
    mended = OTHER.replace("le serveur", "l'hôte")
    server.answer = in_turn(GOOD, GOOD.replace("Attendez", "Patientez"), OTHER, mended)
    assert run(server, terms=terms).text == mended
    corrections = [chat for chat in server.chats if "Faults:" in prompt(chat)]
    assert [len(chat["messages"]) for chat in corrections] == [2, 2, 2]


def test_only_the_terms_in_the_text_are_sent_and_a_missed_one_is_corrected(server):
    terms = {"server": {"fr": "hôte", "note": "the machine"}, "latency": {"fr": "latence"}}
    server.answer = in_turn(GOOD, GOOD.replace("le serveur", "l'hôte"))
    assert "l'hôte" in run(server, terms=terms).text
    assert all("the machine" in prompt(chat) and "latence" not in prompt(chat) for chat in server.chats)


def test_a_term_that_the_corrector_leaves_out_is_put_into_the_text(server):
    server.answer = lambda text: GOOD.replace("le serveur", "l'hôte") if "hôte" in text else GOOD
    loop = translator(configure(server), terms={"server": {"fr": "hôte"}})
    assert all(loop.translate([Query(SOURCE)])[0].score == 100 for _ in range(20))
    assert sum("Faults:" in prompt(chat) for chat in server.chats) == 7  # and then it is not asked to edit


def test_style_comes_before_anything_that_changes(server):
    style = {
        "tone": "informal",
        "instructions": "Be brief.",
        "samples": [{"source": "Hi", "target": "Salut"}],
    }
    loop = translator(configure(server, style=style))
    for n, page in enumerate("ab"):
        loop.translate([Query(SENTENCES[n], page=page, title=f"Title {page}", instruction="Say tu.")])
    first, second = (chat["messages"] for chat in server.chats)
    shared = first[0]["content"].split("Section:")[0]
    assert second[0]["content"].startswith(shared)
    assert "informally. Be brief." in shared
    assert "Hi = Salut" in shared
    assert "Say tu." in first[0]["content"]


def test_a_request_knows_its_place_and_the_last_two_translated_sentences(server):
    place = {"page": "p", "title": "Setup", "headings": ("Linux", "The <x1/> service")}
    texts = [*SENTENCES[:8], "3. This looks like a batch, and goes alone."]
    work = [*queries(texts, **place), Query(SOURCE, page="q", before="Une phrase. La suite. La fin.")]
    translator(configure(server)).translate(work)
    assert "Setup > Linux > The service" in prompt(server.chats[0])
    prompts = "".join(map(prompt, server.chats[1:]))
    assert f": {pseudo(SENTENCES[6])} {pseudo(SENTENCES[7])}\n" in prompts
    assert ": La suite. La fin.\n" in prompts


def test_a_revision_shows_the_old_pair(server):
    old = (SOURCE.replace("before", "after"), WRONG)
    server.answer = in_turn(GOOD)
    assert run(server, Query(SOURCE, earlier=old)).text == GOOD
    (chat,) = server.chats
    turns = [(message["role"], message["content"]) for message in chat["messages"]]
    assert turns[1:3] == [("user", old[0]), ("assistant", old[1])]


def test_a_revision_that_ignores_the_edit_is_redone_without_the_old_pair(server):
    server.answer = in_turn(WRONG, GOOD)
    assert run(server, Query(SOURCE, earlier=(SOURCE.replace("before", "after"), WRONG))).text == GOOD
    assert WRONG not in prompt(server.chats[1])


def test_the_stale_translation_does_not_ship_when_the_fresh_ones_fail(server):
    server.answer = lambda _: WRONG if WRONG in prompt(server.chats[-1]) else BROKEN
    assert run(server, Query(SOURCE, earlier=(SOURCE.replace("before", "after"), WRONG))).status == "pending"


def test_a_fixed_typo_may_leave_the_translation_as_it_was(server):
    server.answer = in_turn(GOOD)
    answer = run(server, Query(SOURCE, earlier=(SOURCE.replace("before", "befor"), GOOD)))
    assert (answer.status, answer.text, len(server.chats)) == ("done", GOOD, 2)


def test_a_rejected_translation_yields_to_any_sound_other(server):
    server.answer = in_turn(GOOD, OTHER)
    assert run(server, Query(SOURCE, rejected=GOOD)).text == OTHER
    assert server.chats[0]["options"]["temperature"] > 0


def test_a_long_query_is_split_at_sentences_and_every_part_is_judged(server):
    server.context_limit = 1024
    text, counted = " ".join(SENTENCES), []
    (answer,) = translator(configure(server, judge=True)).translate([Query(text)], counted.append)
    assert (answer.text, answer.judged, counted) == (pseudo(text), True, [1])
    parts = [last(chat) for chat in server.chats if not is_screening(chat)]
    assert len(parts) > 2
    assert all(part.endswith(".") for part in parts)


def test_a_query_is_split_when_the_server_says_that_it_is_too_long(server):
    text = " ".join(SENTENCES[:14])
    server.faults = [Refused(400, "the input length exceeds the context length")]
    assert run(server, Query(text)).text == pseudo(text)
    assert len(last(server.chats[1])) < len(text) * 0.6


def test_a_sentence_that_cannot_fit_is_pending_and_says_why(server):
    server.context_limit = 256
    answer = run(server, Query(" and ".join(SENTENCES).replace(".", "").lower()))
    assert answer.status == "pending"
    assert "too long for the model" in answer.findings[0].message


def test_a_translation_only_model_gets_one_message_and_does_not_judge(server, caplog):
    server.model = "translategemma:4b"
    server.answer = lambda message: pseudo(message.split("\n\n\n")[1])
    loop = translator(configure(server, judge=True), terms={"server": {"fr": pseudo("server")}})
    answers = loop.translate(queries(SENTENCES[:3], title="Setup"))
    assert [(answer.text, answer.judged) for answer in answers] == [
        (pseudo(text), False) for text in SENTENCES[:3]
    ]
    assert [[m["role"] for m in chat["messages"]] for chat in server.chats] == [["user"]] * 3
    assert (loop.calibration, loop.judge_name) == (None, "")
    assert "nothing is judged" in caplog.text


def test_a_translation_only_model_translates_afresh_in_place_of_correcting(server):
    server.others = ["general:latest"]
    server.answer = in_turn(WRONG, GOOD)
    server.screen = seeing({"après": DOUBTFUL})
    keys = {"model": {"prompt_style": "single"}, "validator": {"judge": {"name": "general:latest"}}}
    assert run(server, judge=True, **keys).text == GOOD
    assert len(server.chats[-2]["messages"]) == 1
