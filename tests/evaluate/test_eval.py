"""`para-bot eval`, as a user runs it, against a fake server."""

import json
import re

import pytest

from para_bot.cli import main
from para_bot.results import ENTAILMENT
from para_bot.session import Session
from tests.fakes.judge import DOUBTFUL, seeing
from tests.fakes.loop import SENTENCES
from tests.fakes.model_server import FakeOllama, pseudo

PAGE = f"""# Server guide

Read [the manual](manual.md) before you start the server.

```sh
serve --port 80
```

## Limits

{SENTENCES[1]}

Wait 50 seconds before you run `stop` again.

{SENTENCES[4]}
"""
REFERENCE = re.sub(
    r"```.*?```|`stop`|\(manual.md\)|\w+",
    lambda m: pseudo(m[0]) if m[0].isalpha() else m[0],
    PAGE,
    flags=re.S,
)


@pytest.fixture
def server(tmp_path, monkeypatch):
    with FakeOllama() as fake:
        config = {
            "languages": ["fr", "de"],
            "files": [{"source": "en", "target": "{lang}/{path}"}],
            "model": {"name": fake.model, "url": fake.url},
            "checks": {"language": False},
            "glossary": "terms.json",
        }
        (tmp_path / ".para.yml").write_text(json.dumps(config))
        (tmp_path / "terms.json").write_text(json.dumps({"server": {"fr": pseudo("server")}}))
        for lang, text in (("en", PAGE), ("fr", REFERENCE)):
            (tmp_path / lang).mkdir()
            (tmp_path / lang / "guide.md").write_text(text, encoding="utf-8")
        monkeypatch.chdir(tmp_path)
        yield fake


def evaluations(capsys, *args, code=0):
    assert main(["eval", "--json", *args]) == code
    return json.loads(capsys.readouterr().out)["evaluations"]


def evaluate(capsys, *args, code=0):
    [result] = evaluations(capsys, *args, code=code)
    return result


def loop_judge(result):
    return next(judge for judge in result["judges"] if judge["model"] == result["loop_judge"])


def test_the_loop_is_measured_beside_a_plain_request_and_nothing_is_written(server, capsys, tmp_path):
    before = sorted(tmp_path.rglob("*"))
    result = evaluate(capsys)
    loop, plain = result["methods"]
    assert (result["units"], result["terms"], result["language"]) == (6, 2, "fr")
    assert (loop["passed_first"], loop["damaged"], loop["terms_used"], loop["chrf"]) == (6, 0, 2, 100)
    # The fake translates whatever it is shown, so a whole page comes back with its code changed.
    assert (plain["damaged"], plain["other_damaged"], plain["pending"]) == (1, 1, None)
    assert sorted(tmp_path.rglob("*")) == before
    assert len(server.loads) == 1


def test_corrected_and_pending_units_are_told_apart(server, capsys):
    def answer(message):
        reply = pseudo(message).replace("50", "60")
        return reply.replace("](1)", "]") if "\n" in message else reply

    server.answer = answer
    (loop,) = evaluate(capsys, "--no-plain")["methods"]
    assert (loop["passed_first"], loop["passed_finally"], loop["pending"]) == (4, 5, 1)
    assert (loop["damaged"], loop["untranslated"]) == (0, 1)


def test_a_blind_judge_and_one_that_flags_everything_show_as_such(server, capsys):
    blind = loop_judge(evaluate(capsys, "--no-plain"))
    assert (blind["planted"], blind["caught"], blind["unreadable"], blind["calibration"]["passed"]) == (
        2,
        0,
        4,
        False,
    )
    server.others, server.screen = ["eager:1"], seeing({"": DOUBTFUL})
    eager = loop_judge(evaluate(capsys, "--no-plain", "--judge", "eager:1"))
    assert (eager["caught"], eager["flagged"], eager["good"], eager["calibration"]["passed"]) == (
        2,
        2,
        2,
        True,
    )


def test_a_small_sample_ends_at_a_section_and_so_does_its_reference(server, capsys):
    result = evaluate(capsys, "--sample", "1")
    assert (result["units"], result["methods"][0]["chrf"]) == (2, 100)


def test_other_models_and_agent_mode(server, capsys):
    server.others, server.capabilities = ["big:1", "judge:1"], ["completion", "tools"]
    server.agent = lambda _: [("translate_text", {}), ("review_translation", {})]
    result = evaluate(capsys, "--model", "big:1", "--judge", "judge:1", "--agent", "--lang", "de")
    loop, agent, _ = result["methods"]
    assert (agent["name"], agent["passed_finally"], agent["chrf"]) == ("agent", 6, None)
    assert agent["usage"]["requests"] > loop["usage"]["requests"]
    assert {chat["model"] for chat in server.chats} == {"big:1", "judge:1"}
    assert loop_judge(result)["good_from"] == "the model's own translations"


def test_agent_mode_without_tools_is_refused_before_any_work(server, capsys):
    assert main(["eval", "--agent"]) == 2
    assert (server.chats, "do without `eval --agent`" in capsys.readouterr().err) == ([], True)


def test_a_missing_model_gives_no_figures(server, capsys):
    result = evaluate(capsys, "--model", "absent:1", code=3)
    assert (result["methods"], "absent:1" in result["error"]) == ([], True)


class Entailment:
    """Stands in for the model that cannot be downloaded here. It doubts the text that has a 50."""

    name = ENTAILMENT

    def odds(self, pairs, languages):
        return [-5.0 if "50" in text else 9.0 for _, text in pairs]


def test_the_judges_are_compared_on_the_same_pairs(server, capsys, monkeypatch):
    monkeypatch.setattr(Session, "entailment", Entailment())
    server.others, server.screen = ["judge:1"], seeing({pseudo("manual"): DOUBTFUL})
    result = evaluate(capsys, "--no-plain", "--judge", "judge:1")
    assert [judge["model"] for judge in result["judges"]] == [ENTAILMENT, "judge:1", server.model]
    assert {(x["planted"], x["good"], x["own"], x["own_doubted"]) for x in result["judges"]} == {(2, 2, 6, 1)}
    assert [judge["usage"]["requests"] > 0 for judge in result["judges"]] == [False, True, True]
    assert loop_judge(result) == result["judges"][1]


def test_several_models_get_a_score_each_and_one_table(server, capsys, monkeypatch):
    monkeypatch.setattr(Session, "entailment", Entailment())
    server.others = ["translategemma:4b"]

    def answer(message):
        _, is_single, text = message.rpartition("\n\n\n")
        return pseudo(text).replace("50", "60") if is_single else pseudo(text)

    server.answer = answer
    flags = ["--model", server.model, "--model", "translategemma:4b", "--no-plain"]
    general, special = evaluations(capsys, *flags)
    assert [[x["model"] for x in each["judges"]] for each in (general, special)] == [
        [ENTAILMENT, server.model],
        [ENTAILMENT],
    ]
    (first,), (second,) = general["methods"], special["methods"]
    assert (first["in_doubt"], second["in_doubt"], second["pending"], second["not_judged"]) == (1, 0, 1, 0)
    assert 100 > first["score"] > second["score"]
    assert main(["eval", *flags]) == 0
    out = capsys.readouterr().out
    assert re.search(r"fake:latest +translategemma:4b\n.*\nScore.*\nIn doubt +1 \(17%\) +0 \(0%\)", out)


def test_a_missing_model_does_not_cost_the_others_figures(server, capsys):
    absent, present = evaluations(capsys, "--model", "absent:1", "--model", server.model, code=3)
    assert (absent["methods"], len(present["methods"]), present["error"]) == ([], 2, "")


def test_a_translation_only_model_is_refused_as_judge(server, capsys):
    assert (main(["eval", "--judge", "translategemma:4b"]), server.chats) == (2, [])


def test_the_table(server, capsys):
    assert main(["eval"]) == 0
    assert re.search(r"Damaged units shipped +0 \(0%\) +1 \(17%\)", capsys.readouterr().out)
