import os
import threading
import time

import pytest

from para_bot.setup.memory import advice
from tests.fakes.openai_server import FakeOpenAI


@pytest.fixture
def site(docs):
    docs.write("docs/en/a.md", "Serve it hot.\n")
    return docs


def test_a_sound_setup_passes_and_nothing_is_written(site):
    before = site.files()
    run = site.run("doctor", "--json")
    outcomes = {check["subject"]: check["outcome"] for check in run.json["checks"]}
    passed = dict.fromkeys(("config", "pages", "model", "memory"), "ok")
    assert outcomes == passed | {"token": "not checked"}
    assert (run.code, site.files()) == (0, before)


@pytest.mark.parametrize(
    ("settings", "code", "remedy"),
    [
        ({"langauges": ["fr"]}, 2, "Did you mean `languages`?"),
        ({"checks": {"nubmers": False}}, 2, "Did you mean `numbers`?"),
        ({"glossary": "terms.csv"}, 2, "does not exist"),
        ({"files": [{"source": "doc", "target": "{lang}/{path}"}]}, 2, "Check `source`"),
        ({"validator": {"judge": "absent:7b"}}, 3, "ollama pull absent:7b"),
        ({"mode": "agent"}, 3, "cannot call tools"),
    ],
)
def test_each_failure_has_its_remedy(site, settings, code, remedy):
    site.configure(**settings)
    run = site.run("doctor")
    assert run.code == code
    assert [line for line in run.out.splitlines() if line.startswith("failed") and remedy in line], run.out


@pytest.mark.parametrize(
    ("script", "url", "expected"),
    [
        (
            "echo 8188",
            "http://localhost:11434",
            "8 GB of GPU memory, try hf.co/tencent/Hy-MT2-7B-GGUF:Q4_K_M",
        ),
        ("echo 12288; echo 12288", "http://[::1]:11434", "translategemma:27b"),
        ("echo 24564", "http://gpu-2:11434", "1.8B-GGUF:Q4_K_M from 4 GB"),
        ("echo 2048", "http://localhost:11434", "Q8_0 from 12 GB"),
        ("echo '[N/A]'", "http://localhost:11434", "from 4 GB"),
        ("echo 8188; exit 9", "http://localhost:11434", "from 4 GB"),
    ],
)
def test_the_advice_goes_by_the_gpu_only_if_the_server_has_it(tmp_path, monkeypatch, script, url, expected):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert expected in advice([url])


@pytest.mark.parametrize(
    ("slots", "vram", "concurrency", "outcome", "words"),
    [
        (1, 10**9, 0, "warning", "OLLAMA_NUM_PARALLEL=4"),
        (1, 0, 0, "ok", "no GPU"),
        (2, 10**9, 0, "ok", "runs 2 requests"),
        (8, 10**9, 1, "warning", "Remove `concurrency: 1`"),
    ],
)
def test_it_says_what_holds_a_gpu_back(site, slots, vram, concurrency, outcome, words):
    free = threading.Semaphore(slots)

    def answer(_):
        with free:
            time.sleep(0.8)
        return "eight"

    site.model.answer, site.model.seconds, site.model.vram = answer, 0.8, vram
    site.configure(model=site.settings["model"] | {"concurrency": concurrency})
    run = site.run("doctor", "--json")
    [check] = [check for check in run.json["checks"] if check["subject"] == "speed"]
    assert (run.code, check["outcome"], words in check["message"]) == (0, outcome, True)


def test_a_small_context_fails(site):
    site.model.context_limit = 1024
    assert "context is under 2048" in site.run("doctor").out


def test_it_pulls_a_missing_model_when_told_to(site):
    site.model.library = ["wanted:1b"]
    site.configure(model={"name": "wanted:1b", "url": site.model.url})
    assert [site.run("doctor", *flags).code for flags in ((), ("--pull",), ())] == [3, 0, 0]


def test_a_key_is_tried_although_the_list_of_models_is_public(site):
    with FakeOpenAI() as server:
        server.key, server.public = "secret", ("/v1/models",)
        site.configure(model={"name": server.model, "api": "openai", "url": server.url})
        run = site.run("doctor")
    assert (run.code, "PARA_API_KEY" in run.out) == (3, True)
