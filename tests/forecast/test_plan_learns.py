import json
import threading
import time

import pytest

from tests.fakes.loop import SENTENCES
from tests.fakes.model_server import Refused, pseudo

COSTS = ".para/logs/costs.jsonl"
PAGE = "\n\n".join(SENTENCES[:16]) + "\n"


def plan(docs, *arguments):
    return docs.run("plan", "--json", *arguments).json["languages"][0]


def forget_translations(docs):
    """Leaves the same work to do again. The logs stay, since git ignores them."""
    docs.git("clean", "-fdq", "docs/fr", ".para/fr")


@pytest.fixture
def site(docs):
    """One page, and a slow model that fails at every batch."""
    docs.write("docs/en/a.md", PAGE)
    docs.commit()
    docs.model.answer = lambda text: "Voilà." if "\n" in text else pseudo(text)
    docs.model.seconds = 10
    return docs


@pytest.fixture
def used(site):
    """The usage of a first run, whose work is to do again."""
    usage = site.translate().json["languages"][0]["usage"]
    forget_translations(site)
    return usage


def test_a_first_plan_is_a_guess(site):
    assert plan(site)["learned_from_words"] == 0
    assert plan(site) == plan(site, "--speed", "50")
    assert site.run("plan").out.endswith(" at 50 tokens a second.\n")


def test_the_same_work_is_foretold_as_it_went(site, used):
    learned = plan(site)
    assert learned["requests"] == used["requests"] > 16
    assert learned["tokens"] == used["prompt_tokens"] + used["output_tokens"]
    assert learned["seconds"] == 10 * used["requests"]
    assert learned["learned_from_words"] == learned["words"]
    assert site.run("plan").out.endswith(
        f" min, going by what this model needed for {learned['words']} words.\n"
    )


def test_a_given_speed_still_sets_the_time(site, used):
    seconds = (used["output_tokens"] + used["prompt_tokens"] / 10) / 2
    assert plan(site, "--speed", "2")["seconds"] == round(seconds)
    assert " at 2 tokens a second, going by " in site.run("plan", "--speed", "2").out


def test_a_tiny_run_barely_moves_what_a_larger_one_taught(site, used):
    before = plan(site)
    site.write("docs/en/b.md", "Serve it hot.\n")
    site.model.seconds = 30
    site.translate("--file", "b.md")
    after = plan(site)
    assert after["learned_from_words"] == before["words"] + 3
    assert after["seconds"] == pytest.approx(before["seconds"], rel=0.2)


def test_a_large_run_replaces_older_ones(site, used):
    run = json.loads(site.read(COSTS))
    large = run | {"cost": run["cost"] | {"words": 5000, "seconds": run["cost"]["seconds"] / 10}}
    site.write(COSTS, f"{json.dumps(run)}\n{json.dumps(large)}\n")
    assert (plan(site)["learned_from_words"], plan(site)["seconds"]) == (5000, used["requests"])


def test_another_setup_or_language_starts_from_the_guess(site, used):
    settings = dict(site.settings)
    for change in (
        {"model": settings["model"] | {"name": "other:1b"}},
        {"mode": "agent"},
        {"validator": {"judge": {}}},
        {"languages": ["de"]},
    ):
        site.configure(**{"mode": "loop"} | settings | change)
        assert plan(site)["learned_from_words"] == 0, change
    site.configure(**{"mode": "loop"} | settings)
    assert plan(site)["learned_from_words"] > 0


def test_requests_side_by_side_take_less_time(site):
    site.configure(model=site.settings["model"] | {"concurrency": 2})
    site.write("docs/en/a.md", "Warm the cups.\n")
    site.write("docs/en/b.md", "Pour the tea.\n")
    together = threading.Barrier(2, timeout=30)
    site.model.answer = lambda text: (together.wait(), time.sleep(1), pseudo(text))[2]
    busy = site.translate().json["languages"][0]["usage"]["busy_seconds"]
    forget_translations(site)
    assert plan(site)["seconds"] == busy / 2


def test_an_idle_run_logs_nothing_and_git_sees_no_log(site):
    site.translate()
    logged = site.read(COSTS)
    site.translate()
    assert site.read(COSTS) == logged
    assert "costs" not in site.git("status", "--porcelain", "-uall")


def test_work_that_was_broken_off_teaches_nothing(site):
    site.model.faults = [None, Refused(401, "The key has expired.")]
    site.translate(code=3)
    assert not site.exists(COSTS)


def test_damaged_lines_are_passed_over(site, used):
    before = plan(site)
    site.write(COSTS, site.read(COSTS).encode() + b'[]\n\xff\n{"language": "fr", "set')
    assert plan(site) == before
