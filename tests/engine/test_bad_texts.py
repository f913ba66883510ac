"""A text that a sound server fails on holds up nothing else, and is tried again."""

import pytest

from tests.fakes.model_server import Refused, pseudo

PAGE = "Fuel the engines first.\n\nLaunch the rocket today.\n\nThen watch the sky.\n"


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("para_bot.models.server._LONGEST_PAUSE", 0)


def failing_on(word, status):
    def answer(text):
        if word in text:
            raise Refused(status, "unexpected EOF")
        return pseudo(text)

    return answer


@pytest.mark.parametrize("status", [400, 500, 502])
def test_its_neighbours_and_later_pages_are_translated_and_it_follows_once_it_can(docs, status):
    docs.write("docs/en/a.md", PAGE)
    docs.write("docs/en/b.md", "Warm the cups.\n")
    docs.model.answer = failing_on("rocket", status)
    run = docs.translate(code=1)
    assert docs.read("docs/fr/a.md") == pseudo(PAGE).replace(
        pseudo("Launch the rocket today"), "Launch the rocket today"
    )
    assert docs.read("docs/fr/b.md") == pseudo("Warm the cups.\n")
    assert [each["check"] for each in run.pages[0]["flagged"][0]["findings"]] == ["server"]
    docs.model.answer = pseudo
    docs.translate()
    assert docs.read("docs/fr/a.md") == pseudo(PAGE)


def test_after_three_runs_it_waits_for_a_resync(docs):
    docs.write("docs/en/a.md", PAGE)
    docs.model.answer = failing_on("rocket", 500)
    for _ in range(3):
        docs.translate(code=1)
        assert docs.asked
    docs.translate(code=1)
    assert not docs.asked
    docs.translate("--resync", code=1)
    assert docs.asked


def test_a_server_that_answers_only_the_easy_text_has_failed(docs):
    for number in range(20):
        docs.write(f"docs/en/{number}.md", f"Launch rocket {number} today.\n")
    docs.model.answer = failing_on("rocket", 500)
    assert "unexpected EOF" in docs.translate(code=3).err
