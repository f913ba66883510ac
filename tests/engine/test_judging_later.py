"""A score needs a calibrated judge's verdict on every unit, whichever run wrote it."""

import pytest

from tests.fakes.judge import DOUBTFUL, screened, seeing
from tests.fakes.model_server import pseudo
from tests.state.format_1 import downgrade

PAGE = "Make a backup before you run `upgrade`.\n\nDo not delete the folder. It holds your keys.\n"
STATE = ".para/fr/docs/en/a.md.jsonl"


@pytest.fixture
def site(docs):
    docs.write("docs/en/a.md", PAGE)
    docs.configure(validator={"judge": {}})
    docs.model.screen = seeing()
    return docs


def is_idle(site, *flags):
    site.model.paths.clear()
    before = site.files()
    site.translate(*flags, code=None)
    return not site.model.paths and site.files() == before


def test_a_run_that_ends_before_the_judge_says_so_and_the_next_only_judges(site):
    site.write("docs/en/a.md", "Make a backup before you run `upgrade`.\n")
    run = site.translate("--max-tokens", "1", code=1)
    assert "limit" in run.json["languages"][0]["stopped"]
    assert (run.totals["machine"], run.totals["not_judged"]) == (1, 1)
    page = site.read("docs/fr/a.md")
    run = site.translate()
    assert (run.totals["not_judged"], run.totals["score"], site.asked) == (0, 100, [])
    assert "`upgrade`" in screened(site.model.chats)[0][1]
    assert site.read("docs/fr/a.md") == page
    assert is_idle(site)
    assert is_idle(site, "--resync")


def test_a_resync_judges_what_was_written_with_the_judge_off(site):
    site.configure(validator={"enabled": False})
    site.translate()
    page = site.read("docs/fr/a.md")
    site.configure(validator={"judge": {}})
    assert is_idle(site)
    site.model.screen = seeing({pseudo("folder"): DOUBTFUL})
    run = site.translate("--resync", code=1)
    assert [unit["line"] for unit in run.pages[0]["flagged"]] == [3]
    assert (run.totals["not_judged"], run.totals["below_threshold"], site.asked) == (0, 1, [])
    assert site.read("docs/fr/a.md") == page
    assert is_idle(site, "--resync")


def test_a_blind_judge_makes_no_work_for_a_resync(site):
    site.model.screen = lambda _: 5.0
    assert site.translate().totals["not_judged"] == 2
    assert is_idle(site, "--resync")


def test_the_word_of_an_uncalibrated_judge_earns_no_score(site):
    site.translate()
    downgrade(site)
    released = site.read(STATE).replace(',"screened":true}}', "}}").replace('"screened"', '"judged"')
    site.write(STATE, released)
    assert "meaning not checked" in site.run("translate").out
    assert is_idle(site)
    site.write("docs/en/a.md", f"{PAGE}\nThen restart the server.\n")
    assert "meaning checked in 1 of 3 units" in site.run("translate").out
    assert site.translate("--resync").totals["not_judged"] == 0


def test_a_doubt_that_a_low_threshold_lets_pass_is_still_told_by_later_runs(site):
    site.configure(validator={"judge": {}, "threshold": 70})
    site.model.screen = seeing({pseudo("folder"): DOUBTFUL})
    site.translate()
    assert "1 in doubt" in site.run("translate").out
    assert "1 in doubt" in site.run("status").out


def test_a_doubt_about_the_revision_of_a_persons_text_stands_until_they_edit_it(site):
    site.translate()
    site.replace("docs/fr/a.md", pseudo("keys"), "clés")
    site.translate()
    site.replace("docs/en/a.md", "the folder", "the archive")
    site.model.screen = seeing({pseudo("archive"): DOUBTFUL})
    site.translate()
    assert "1 in doubt" in site.run("translate").out
    site.replace("docs/fr/a.md", pseudo("archive"), "archives")
    assert "in doubt" not in site.run("translate").out


def test_what_the_model_rewrote_in_a_persons_text_is_scored_until_they_edit_it(site):
    site.write("docs/en/a.md", "Do not delete the folder. It holds your keys.\n")
    site.translate()
    site.replace("docs/fr/a.md", pseudo("keys"), "clés")
    assert site.translate().totals["score"] is None
    site.replace("docs/en/a.md", "the folder", "the archive")
    assert "this update: 100 / 100" in site.run("translate", "--review").out
    assert (site.translate().totals["human"], "clés" in site.read("docs/fr/a.md")) == (1, True)
    site.replace("docs/fr/a.md", pseudo("archive"), "archives")
    assert site.translate().totals["score"] is None


def test_the_plan_counts_the_calibration_until_there_is_one(site):
    def requests():
        return site.run("plan", "--json").json["languages"][0]["requests"]

    first = requests()
    site.translate()
    site.write("docs/en/b.md", "Then restart the server.\n")
    assert first > 64 > requests()
