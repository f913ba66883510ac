"""Runs that are limited, signalled, killed, doubled, or left without a server."""

import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from para_bot.translate.budget import Budget
from tests.fakes.model_server import pseudo

NAMES = ("alpha", "bravo", "charlie", "delta")
ROOT = Path(__file__).parents[2]


@pytest.fixture
def site(docs):
    for name in NAMES:
        docs.write(f"docs/en/{name}.md", f"This page is about {name} and nothing else.\n")
    return docs


def start(docs):
    command = [sys.executable, "-m", "para_bot", "translate"]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.Popen(
        command, cwd=docs.root, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def hold_at(docs, word):
    """Make the model wait when it meets `word`. Returns the events for having arrived and for going on."""
    arrived, release = threading.Event(), threading.Event()

    def answer(text):
        if word in text:
            arrived.set()
            release.wait(60)
        return pseudo(text)

    docs.model.answer = answer
    return arrived, release


def finish(docs, remaining):
    totals = docs.translate().totals
    assert [name for name in NAMES if name in " ".join(docs.asked)] == remaining
    assert (totals["machine"], totals["human"]) == (4, 0)


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 1), (signal.SIGTERM, 1), (signal.SIGKILL, -9)])
def test_a_signal_keeps_the_finished_pages(site, number, code):
    arrived, release = hold_at(site, "charlie")
    process = start(site)
    assert arrived.wait(60)
    process.send_signal(number)
    output = process.communicate(timeout=60)[0]
    release.set()
    assert process.returncode == code, output
    assert not site.exists("docs/fr/charlie.md")
    finish(site, ["charlie", "delta"])


def test_a_token_limit_stops_cleanly(site):
    run = site.translate("--max-tokens", "1", code=1)
    assert "limit of 1 tokens" in run.json["languages"][0]["stopped"]
    finish(site, ["bravo", "charlie", "delta"])


def test_a_second_run_waits_for_the_first(site):
    arrived, release = hold_at(site, "bravo")
    first = start(site)
    assert arrived.wait(60)
    second = start(site)
    assert "Waiting" in second.stdout.readline()
    release.set()
    for process in (first, second):
        process.communicate(timeout=60)
    assert (first.returncode, second.returncode, len(site.model.chats)) == (0, 0, 4)
    finish(site, [])


@pytest.mark.parametrize("moves", range(2, 6))
def test_a_kill_between_page_and_state_is_mended(site, monkeypatch, moves):
    site.translate()
    site.replace("docs/en/alpha.md", "nothing", "little")
    site.replace("docs/en/bravo.md", "nothing", "little")
    left, real = [moves], os.replace

    def replace(*paths):
        left[0] -= 1
        if not left[0]:
            raise SystemExit
        real(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace)
        with pytest.raises(SystemExit):
            site.run("translate")
    assert site.translate().totals["human"] == 0
    assert all(pseudo("little") in site.read(f"docs/fr/{name}.md") for name in NAMES[:2])
    assert not [path for path in site.files() if path.endswith((".next", ".page"))]


def test_a_missing_model_says_what_to_run_and_writes_no_page(site):
    site.configure(model={"name": "absent:7b", "url": site.model.url})
    run = site.run("translate")
    assert run.code == 3
    assert "ollama pull absent:7b" in run.err
    assert not site.exists("docs/fr")


def test_a_stopped_run_leaves_no_link_to_a_page_that_it_did_not_reach(site):
    site.write("docs/en/alpha.md", "Read about [the second](bravo.md) and [the last](delta.md#top).\n")

    def limited():
        run = site.translate("--max-tokens", "1", code=1)
        actions = {page["target"]: page["action"] for page in run.json["languages"][0]["pages"]}
        return actions["docs/fr/alpha.md"], links_in(site, "alpha")

    assert limited() == ("created", ["../en/bravo.md", "../en/delta.md#top"])
    site.write("docs/fr/alpha.md", site.read("docs/fr/alpha.md").rstrip() + " Bonne lecture !\n")
    assert limited() == ("updated", ["bravo.md", "../en/delta.md#top"])
    assert limited() == ("unchanged", ["bravo.md", "../en/delta.md#top"])
    site.translate()
    assert site.asked == ["This page is about delta and nothing else."]
    assert site.read("docs/fr/alpha.md").endswith("(delta.md#top). Bonne lecture !\n")


def links_in(docs, name):
    return re.findall(r"\]\((.*?)\)", docs.read(f"docs/fr/{name}.md"))


LINKS = "Read about [the second](bravo.md) and [the last](delta.md#top).\n"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_cancelled_run_leaves_no_link_to_a_page_that_it_did_not_reach(site, number):
    site.write("docs/en/alpha.md", LINKS)
    arrived, release = hold_at(site, "charlie")
    process = start(site)
    assert arrived.wait(60)
    process.send_signal(number)
    process.communicate(timeout=60)
    release.set()
    assert links_in(site, "alpha") == ["bravo.md", "../en/delta.md#top"]
    finish(site, ["charlie", "delta"])
    assert links_in(site, "alpha") == ["bravo.md", "delta.md#top"]


def cancel_after_a_page(docs, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Budget, "spend", lambda budget, tokens: budget.stop("SIGINT arrived"))
        docs.translate(code=None)


def test_the_next_run_mends_the_links_that_a_cancelled_one_had_no_time_for(site, monkeypatch):
    site.write("docs/en/alpha.md", LINKS)
    monkeypatch.setattr("para_bot.engine.run._SECONDS_TO_MEND", 0)
    cancel_after_a_page(site, monkeypatch)
    assert links_in(site, "alpha") == ["bravo.md", "delta.md#top"]
    site.translate("--max-tokens", "1", code=1)
    assert links_in(site, "alpha") == ["bravo.md", "../en/delta.md#top"]


def test_a_cancelled_run_follows_a_rename(site, monkeypatch):
    site.write("docs/en/zulu.md", "Read about [the first](alpha.md).\n")
    site.translate()
    (site.root / "docs/en/alpha.md").rename(site.root / "docs/en/able.md")
    site.replace("docs/en/zulu.md", "alpha", "able")
    site.replace("docs/en/bravo.md", "nothing", "little")
    cancel_after_a_page(site, monkeypatch)
    assert links_in(site, "zulu") == ["able.md"]


def test_a_stopped_run_follows_a_rename_in_pages_that_need_no_model(site):
    site.write("docs/en/zulu.md", "Read about [the first](alpha.md).\n")
    site.translate()
    (site.root / "docs/en/alpha.md").rename(site.root / "docs/en/able.md")
    site.replace("docs/en/zulu.md", "alpha", "able")
    site.replace("docs/en/bravo.md", "nothing", "little")
    site.translate("--max-tokens", "1", code=None)
    assert "(able.md)" in site.read("docs/fr/zulu.md")


def test_nothing_is_deleted_while_an_old_translation_may_link_to_it(site):
    site.write("docs/en/zulu.md", "Read about [the first](alpha.md).\n")
    site.translate()
    (site.root / "docs/en/alpha.md").unlink()
    site.write("docs/en/zulu.md", "Read nothing more.\n")
    site.configure(model={"name": "absent:7b", "url": site.model.url})
    assert (site.run("translate").code, site.exists("docs/fr/alpha.md")) == (3, True)
