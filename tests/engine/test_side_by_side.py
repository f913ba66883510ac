"""Sections, pages and languages run at once, and the result does not show it."""

import json
import random
import threading
import time
import zlib

import pytest

from tests.docs_repo import DocsRepo
from tests.engine.test_stopping import start
from tests.fakes.judge import DOUBTFUL, SURE, seeing
from tests.fakes.loop import SENTENCES
from tests.fakes.model_server import pseudo

PATIENCE = 30  # only a broken run takes this long


def with_concurrency(docs, concurrency):
    docs.configure(model=docs.settings["model"] | {"concurrency": concurrency})


def needs_at_once(docs, count):
    """Have the model answer only once it has `count` requests."""
    with_concurrency(docs, 0)
    together = threading.Barrier(count, timeout=PATIENCE)
    docs.model.answer = lambda text: (together.wait(), pseudo(text))[1]


def topics(count, name=""):
    """A page with a section for each of `count` headings."""
    return "".join(
        f"## Topic {name}{n}\n\n" + "".join(f"Step {name}{n}: {text}\n\n" for text in SENTENCES[:10])
        for n in range(count)
    )


def test_the_sections_of_a_page_run_at_once(docs):
    docs.write("docs/en/a.md", topics(6))
    needs_at_once(docs, 6)
    docs.translate()
    assert len(docs.asked) == 6


def test_revisions_run_at_once(docs):
    docs.write("docs/en/a.md", "".join(f"Wait for the lock number {n}.\n\n" for n in range(5)))
    docs.translate()
    docs.write("docs/en/a.md", docs.read("docs/en/a.md").replace("lock", "green lock"))
    needs_at_once(docs, 5)
    docs.translate()
    assert len(docs.asked) == 5


def test_languages_run_at_once_and_are_reported_in_order(docs):
    docs.configure(languages=["fr", "de", "es"])
    docs.write("docs/en/a.md", "Warm the cups.\n")
    needs_at_once(docs, 3)
    assert [each["language"] for each in docs.translate().json["languages"]] == ["fr", "de", "es"]
    assert len(docs.asked) == 3


def test_a_language_on_another_model_waits_for_the_server(docs):
    docs.model.others = ["other:latest"]
    docs.configure(languages={"fr": {}, "de": {"model": {"name": "other:latest"}}})
    with_concurrency(docs, 0)
    docs.write("docs/en/a.md", topics(12))
    docs.translate()
    assert [name for name, _ in docs.model.loads] == ["fake:latest", "other:latest"]


def test_the_default_judge_reads_while_the_server_works(docs, monkeypatch):
    has_read = threading.Event()

    class Judge:
        name = "entailment"

        def odds(self, pairs, languages):
            has_read.set()
            return [SURE] * len(pairs)

    monkeypatch.setattr("para_bot.session.Session.entailment", Judge())
    docs.configure(validator={})
    docs.write("docs/en/a.md", topics(2))
    docs.model.answer = lambda text: pseudo(text) if "Topic 0" in text or has_read.wait(PATIENCE) else ""
    assert (docs.translate().totals["pending"], len(docs.asked)) == (0, 2)


def test_a_text_on_two_pages_is_asked_once(docs):
    for name in "ab":
        docs.write(f"docs/en/{name}.md", f"Warm the cups.\n\nThis is page {name}.\n")
    docs.translate()
    assert "".join(docs.asked).count("Warm") == 1
    assert pseudo("Warm the cups.") in docs.read("docs/fr/b.md")


def test_a_kill_in_a_large_file_loses_only_the_requests_under_way(docs):
    docs.configure(files=[{"source": "i18n/en.json", "target": "i18n/{lang}.json"}])
    docs.write("i18n/en.json", json.dumps({f"key{n}": f"Open report number {n}" for n in range(320)}))
    docs.model.answer = lambda text: (process.kill() if "number 319" in text else None, pseudo(text))[1]
    process = start(docs)
    process.communicate(timeout=120)
    assert (process.returncode, len(docs.model.chats), docs.exists("i18n/fr.json")) == (-9, 10, False)
    assert (docs.translate().totals["machine"], len(docs.asked)) == (320, 1)
    assert not docs.exists(".para/logs/replies-fr")


def moody(server, seed):
    """Make each reply depend on all of its prompt, and its delay on nothing but chance."""
    chance, judge = random.Random(seed), seeing({pseudo("lock"): DOUBTFUL})

    def reply(body):
        time.sleep(chance.random() ** 6 / 20)
        mood = zlib.crc32(json.dumps([body["messages"], body["options"]]).encode())
        text = pseudo(body["messages"][-1]["content"]).replace(" ", " ǎh ", mood % 3 == 0)
        text = text.replace(". ǎh ", ". ", 1).replace(pseudo("cache"), f"{pseudo('cache')} 77", mood % 2)
        return text.replace("\n", " ", mood % 7 == 0), []

    server._reply = reply
    server.screen = judge
    server.unsure, server.usual = {pseudo("signature"): -2.4, pseudo("collector"): -2.0}, -0.05


class FixedJudge:
    name = "entailment"

    def odds(self, pairs, languages):
        time.sleep(random.random() / 100)
        return [zlib.crc32(text.encode()) % 40 - 4.0 for _, text in pairs]

    def source_words(self, pair, words):
        return [""] * len(words)


@pytest.mark.parametrize(("validator", "pages"), [({}, 9), ({"judge": {}}, 1)], ids=["entailment", "chat"])
def test_neither_the_width_nor_the_order_of_replies_changes_anything(
    docs, tmp_path, monkeypatch, validator, pages
):
    monkeypatch.setattr("para_bot.session.Session.entailment", FixedJudge())
    monkeypatch.setattr("para_bot.engine.window._MOST_PAGES", 5)

    def run(seed, concurrency):
        site = DocsRepo(tmp_path / str(seed), docs.model)
        site.configure(languages=["fr", "de"], validator=validator, glossary="terms.json")
        site.write("terms.json", json.dumps({"archive": {"fr": "fonds", "de": "Bestand"}}))
        with_concurrency(site, concurrency)
        for n in range(pages):
            site.write(
                f"docs/en/{n}.md", topics(4, "abcdefg"[n % 7]) + f"This is [page {n}](0.md) of the archive.\n"
            )
        moody(docs.model, seed)
        docs.model.chats.clear()
        report = site.translate(code=None).json
        for language in report["languages"]:
            del language["seconds"], language["usage"]["busy_seconds"]
        files = {path: content for path, content in site.files().items() if path != ".para.yml"}
        return sorted(map(json.dumps, docs.model.chats)), files, report

    first = run(0, 1)
    assert any("Faults:" in request for request in first[0])
    assert any(page["flagged"] for page in first[2]["languages"][0]["pages"])
    for seed, concurrency in enumerate((4, 64), 1):
        assert run(seed, concurrency) == first
