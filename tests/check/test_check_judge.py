"""`check --judge` on translations that people wrote."""

import pytest

from tests.fakes.judge import DOUBTFUL, screened, seeing
from tests.fakes.loop import verdict

SOURCE = "# Backups\n\nMake a backup before you run `upgrade`.\n\nDo not delete the folder.\n"
TRANSLATION = "# Sauvegardes\n\nFaites une sauvegarde avant de lancer `upgrade`.\n\nSupprimez le dossier.\n"


@pytest.fixture
def site(docs):
    docs.write("docs/en/a.md", SOURCE)
    docs.write("docs/fr/a.md", TRANSLATION)
    docs.model.screen = seeing({"Supprimez": DOUBTFUL})
    docs.configure(validator={"enabled": False, "judge": {}})
    return docs


def test_a_wrong_paragraph_is_reported_with_the_judges_rates(site):
    site.model.judge = lambda _: verdict(("Supprimez", "minor"))
    run = site.run("check", "--judge", "--json")
    [found], [judge] = run.json["findings"], run.json["judges"]
    assert (run.code, found["path"], found["line"], found["check"]) == (1, "docs/fr/a.md", 5, "meaning")
    assert (found["severity"], found["quote"]) == ("major", "Supprimez")
    assert (judge["units"], judge["judged"], judge["calibration"]["caught"]) == (3, 3, 32)
    assert "`upgrade`" in screened(site.model.chats)[1][1]
    assert site.read("docs/fr/a.md") == TRANSLATION


def test_the_calibration_is_kept_until_the_judge_changes(site):
    site.replace("docs/fr/a.md", "Supprimez", "Ne supprimez pas")
    site.model.others = ["other:1"]
    requests = []
    for name in (site.model.model, site.model.model, "other:1"):
        site.configure(validator={"judge": {"name": name}})
        site.model.chats.clear()
        run = site.run("check", "--judge")
        requests.append(len(site.model.chats))
        assert (run.code, "fr: meaning checked in 3 of 3 units." in run.out) == (0, True)
    assert requests == [67, 3, 67]


def test_without_the_flag_or_without_pages_the_model_is_not_asked(site):
    assert "Meaning was not checked" in site.run("check").out
    (site.root / "docs/fr/a.md").unlink()
    assert (site.run("check", "--judge").code, site.model.paths) == (0, [])


def test_a_blind_judge_is_no_success(site):
    site.model.screen = lambda _: 5.0
    run = site.run("check", "--judge")
    assert run.code == 1
    assert "not-judged: The meaning of 3 units was not checked: the judge failed its test." in run.out


def test_a_missing_judge_is_a_failure_of_the_server(site):
    site.configure(validator={"judge": {"name": "absent:1"}})
    run = site.run("check", "--judge")
    assert (run.code, "absent:1" in run.err, site.exists(".para/fr/judge.json")) == (3, True, False)


def test_a_row_whose_cells_do_not_line_up_is_read_whole(site):
    table = "| {} | {} |\n| --- | --- |\n| {} | {} |\n"
    site.write("docs/en/a.md", table.format("Step", "Advice", "Last of all", "Do not delete the folder."))
    site.write("docs/fr/a.md", table.format("Étape", "Conseil", "", "Pour finir : Supprimez le dossier."))
    findings = site.run("check", "--judge", "--json").json["findings"]
    assert [found["line"] for found in findings if found["check"] == "meaning"] == [3]
