"""`plan`, `status` and `check`: they need no model and write nothing."""

import json

import pytest

from tests.fakes.model_server import pseudo


@pytest.fixture
def site(docs):
    docs.configure(languages=["fr", "de"])
    docs.write("docs/en/a.md", "# Tea\n\nWait 50 ms before you [pour](https://example.com/p) the `water`.\n")
    docs.write("docs/en/b.md", "Serve it hot, in a warm cup.\n")
    docs.translate()
    docs.model.chats.clear()
    return docs


def run_reading(docs, *arguments):
    before = docs.files()
    run = docs.run(*arguments)
    assert (docs.files(), docs.model.chats) == (before, [])
    return run


def test_plan_lists_the_work_that_a_run_then_does(site):
    assert run_reading(site, "plan").out == "fr: nothing to do.\nde: nothing to do.\n"
    site.write("docs/en/c.md", "Dry the pot after use.\n\nServe it hot, in a warm cup.\n")
    (site.root / "docs/en/a.md").unlink()
    [french] = run_reading(site, "plan", "--lang", "FR", "--json").json["languages"]
    assert [(p["action"], p["units"], p["words"]) for p in french["pages"]] == [
        ("delete", 0, 0),
        ("create", 1, 5),
    ]
    used = site.translate("--lang", "fr").json["languages"][0]["usage"]
    assert french["requests"] == used["requests"]
    assert french["tokens"] > used["output_tokens"] > 0


def test_the_matrix_holds_the_languages_with_work(site, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_OUTPUT", str(output := tmp_path / "output"))
    assert site.run("plan", "--matrix").json == {"lang": []}
    (site.root / "docs/de/b.md").unlink()
    assert site.run("plan", "--matrix").json == {"lang": ["de"]}
    assert output.read_text() == 'matrix={"lang":[]}\nany=false\nmatrix={"lang":["de"]}\nany=true\n'


def test_status_shows_each_page_and_gates(site):
    assert run_reading(site, "status", "--fail-if-stale").code == 0
    site.write("docs/fr/b.md", "Servez chaud.\n")
    assert run_reading(site, "status", "--fail-if-stale").code == 0
    site.replace("docs/en/a.md", "50", "60")
    site.write("docs/en/c|d.md", "Dry the pot.\n")
    run = run_reading(site, "status", "--json", "--lang", "fr", "--fail-if-stale")
    rows = [(p["state"], p["totals"]["todo"], p["totals"]["human"], p["totals"]["score"]) for p in run.pages]
    assert (run.code, rows) == (1, [("stale", 1, 0, 100), ("current", 0, 1, None), ("missing", 1, 0, None)])
    assert "fr: 1 of 3 pages current" in run_reading(site, "status").out
    assert "| `docs/fr/c\\|d.md` | missing |" in run_reading(site, "status", "--markdown").out


@pytest.mark.parametrize("with_state", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("50 ms", "500 ms", ("numbers", "critical")),
        ("`water`", "eau", ("tags", "critical")),
        ("example.com/p", "example.com/q", ("tags", "major")),
        ("example.com/p", "example.com/fr/p", None),
        ("before", '<abbr title="x">**before**</abbr>', None),
    ],
)
def test_check_finds_faults_in_a_persons_translation(site, with_state, old, new, found):
    site.replace("docs/fr/a.md", old if old in site.read("docs/fr/a.md") else pseudo(old), new)
    if not with_state:
        (site.root / ".para/fr/docs/en/a.md.jsonl").unlink()
    run = run_reading(site, "check", "--json")
    findings = [
        (f["path"], f["line"], f["check"], f["severity"])
        for f in run.json["findings"]
        if f["severity"] != "minor"
    ]
    assert (run.code, findings[:1]) == ((1, [("docs/fr/a.md", 3, *found)]) if found else (0, []))


def test_check_reports_what_is_stale_or_missing_and_annotates_it(site, monkeypatch):
    site.replace("docs/en/b.md", "warm cup.", "warm mug.\n\n## ##[error]Next\n")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    out = run_reading(site, "check", "--lang", "fr").out
    assert "::error file=docs/fr/b.md,line=1::major stale" in out
    assert "major missing" in out
    assert "##[error]" not in out
    assert "##[error]" in json.loads(site.run("check", "--json").out)["findings"][1]["quote"]


@pytest.mark.parametrize("command", ["plan", "status", "check"])
def test_it_is_said_when_since_selects_no_page(site, command):
    site.commit()
    assert site.run(command, "--since", "HEAD").err == "warning: No selected page has changed since HEAD.\n"
    site.replace("docs/en/b.md", "hot", "cold")
    assert site.run(command, "--since", "HEAD").err == ""
