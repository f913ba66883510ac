"""The real default judge, behind every command that uses it. The translating model is the fake."""

import os
import signal

import pytest

from para_bot.entailment import Entailment, entailment_judge
from para_bot.entailment.deberta import Deberta
from para_bot.entailment.files import model_folder
from scripts.ollama_server import CACHE

pytestmark = [pytest.mark.real, pytest.mark.model]

FRENCH = "en", "fr"
SOURCE = "Do not rename the folder while the program is running."
GOOD = "Ne renommez pas le dossier pendant que le programme est en cours d'exécution."
WRONG = "Renommez le dossier pendant que le programme est en cours d'exécution."


@pytest.fixture(scope="module")
def folder():
    return model_folder(os.environ, CACHE)


@pytest.fixture
def site(docs, folder, monkeypatch):
    monkeypatch.setenv("PARA_JUDGE_FOLDER", str(folder))
    docs.configure(validator={})
    docs.write("docs/en/a.md", f"{SOURCE}\n")
    return docs


@pytest.fixture
def judge(site):
    return entailment_judge(os.environ, CACHE)


@pytest.mark.parametrize(
    ("lang", "good", "faulty"),
    [
        ("fr", GOOD, [WRONG, "Ne renommez pas.", f"{GOOD[:-1]}, et supprimez toutes les sauvegardes."]),
        (
            "zh",
            "程序运行时，请勿重命名该文件夹。",
            [
                "程序运行时，请重命名该文件夹。",
                "程序正在运行。",
                "程序运行时，请勿重命名该文件夹，并删除所有备份。",
            ],
        ),
    ],
)
def test_it_doubts_a_reversed_meaning_a_lost_clause_and_an_added_one(judge, lang, good, faulty):
    odds = judge.odds([(SOURCE, x) for x in (good, *faulty)], ("en", lang))
    assert [each < 0 for each in odds] == [False, True, True, True]


def test_only_a_clear_translation_of_no_more_than_the_usual_length_is_read_in_one_direction(
    judge, monkeypatch
):
    terse, read, logits = "Ne renommez pas le dossier quand le programme tourne.", [], Deberta.logits
    monkeypatch.setattr(Deberta, "logits", lambda self, pairs: read.extend(pairs) or logits(self, pairs))
    judge.odds([(SOURCE, x) for x in (terse, GOOD, "Renommez le dossier.")], FRENCH)
    assert [text for source, text in read if source == SOURCE] == [GOOD, "Renommez le dossier."]


def test_a_pairs_odds_do_not_depend_on_its_neighbours_or_on_text_that_looks_like_its_marks(judge):
    others = [(f"Wait {n} seconds. [SEP]", f"Attendez {n} secondes. [CLS]") for n in range(30)]
    assert judge.odds([*others, (SOURCE, GOOD)], FRENCH)[-1] == pytest.approx(
        judge.odds([(SOURCE, GOOD)], FRENCH)[0], abs=0.011
    )


@pytest.mark.parametrize(
    ("translation", "words", "expected"),
    [
        (
            "Ne renommez pas le tiroir pendant que le programme tourne.",
            ["tiroir", "renommez"],
            ["folder", "rename"],
        ),
        ("程序运行时，请勿重命名该抽屉。", ["抽屉", "程序", "absent"], ["folder", "program", ""]),
    ],
)
def test_it_tells_which_source_word_a_wrong_word_stands_for(judge, translation, words, expected):
    assert judge.source_words((SOURCE, translation), words) == expected
    assert judge.source_words(("...", translation), words[:1]) == [""]


def test_a_doubt_names_the_unsure_word_with_its_source_word(site):
    site.model.answer, site.model.unsure = lambda _: GOOD.replace("dossier", "tiroir"), {"tiroir": -9.0}
    [unit] = site.translate(code=None).pages[0]["flagged"]
    assert "unsure of “tiroir” for “folder”." in unit["findings"][0]["message"]


def test_a_translation_is_judged_with_no_further_request(site):
    site.model.answer = lambda _: GOOD
    run = site.translate()
    assert (len(site.model.chats), run.totals["not_judged"]) == (1, 0)
    assert run.totals["score"] > 90
    assert "real translations, they found 36% of the errors" in site.run("translate", "--review").out


def test_a_wrong_translation_is_replaced_by_a_right_one(site):
    replies = [WRONG, GOOD]
    site.model.answer = lambda _: replies.pop(0)
    site.translate()
    assert site.read("docs/fr/a.md") == f"{GOOD}\n"


def test_a_model_that_can_only_translate_is_judged_too(site):
    site.configure(model=site.settings["model"] | {"prompt_style": "single"})
    site.model.answer = lambda _: WRONG
    [unit] = site.translate(code=1).pages[0]["flagged"]
    assert unit["findings"][0]["risk"] > 50


def test_check_and_adopt_need_no_model_server(site):
    site.write("docs/fr/a.md", f"{WRONG}\n")
    [finding] = site.run("check", "--judge", "--json").json["findings"]
    assert (finding["check"], finding["line"]) == ("meaning", 1)
    assert "the judge doubts" in site.run("adopt").out
    assert site.model.paths == []


def test_a_run_that_is_cancelled_while_it_judges_keeps_its_text_and_the_next_reads_the_rest(
    site, monkeypatch
):
    site.write("docs/en/a.md", "".join(f"Wait {n} days.\n\n" for n in range(2, 42)))
    site.model.answer = lambda text: text.replace("Wait", "Attendez").replace("days", "jours")
    odds = Entailment.odds
    with monkeypatch.context() as cancelling:
        cancelling.setattr(
            Entailment, "odds", lambda *asked: signal.raise_signal(signal.SIGTERM) or odds(*asked)
        )
        totals = site.translate(code=None).totals
    assert (totals["machine"], totals["not_judged"]) == (40, 8)
    assert (site.translate().totals["not_judged"], site.asked) == (0, [])
