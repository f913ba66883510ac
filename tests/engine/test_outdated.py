"""`--redo outdated` brings another model, style or prompt to earlier text."""

import shutil
from pathlib import Path

import pytest

from tests.fakes.judge import screened, seeing
from tests.fakes.model_server import pseudo

EN, FR, STATE = "docs/en/a.md", "docs/fr/a.md", ".para/fr/docs/en/a.md.jsonl"
OTHER_EN, OTHER = "docs/en/b.md", "docs/fr/b.md"
REQUEST = ".para/fr/redo.json"
BOIL, WARM, POUR = "Boil the water for 3 minutes.", "Warm the pot first.", "Pour it over the leaves."
REDO = ("--redo", "outdated")


def better(text):
    """The second model's wording."""
    return pseudo(text).replace(pseudo("the"), "le")


def switch(docs, name="better", answer=better):
    docs.model.others.append(f"{name}:latest")
    docs.model.answer = answer
    docs.configure(model=docs.settings["model"] | {"name": name})


def outdated(docs):
    return docs.run("status", "--json").totals["outdated"]


def judge(docs, odds=None):
    docs.model.screen = seeing(odds)
    docs.configure(validator={"judge": {}, "rounds": 1})


@pytest.fixture
def site(docs):
    docs.write(EN, f"{BOIL}\n\n{WARM}\n")
    docs.write(OTHER_EN, f"{POUR}\n")
    return docs


@pytest.fixture
def old(site):
    site.translate()
    switch(site)
    return site


def test_a_new_model_changes_nothing_until_it_is_asked_for(old):
    before = old.files()
    old.translate("--resync")
    assert (old.asked, old.files()) == ([], before)
    status = old.run("status", "--fail-if-stale")
    assert status.code == 0
    assert "Outdated: 3 units, made with fake. To redo them, use `--redo outdated`." in status.out
    assert "fr: nothing to do." in old.run("plan").out
    assert f"update {FR}: 2 units, 10 words" in old.run("plan", *REDO).out
    assert old.run("plan", "--json", *REDO).json["languages"][0]["units"] == 3
    assert old.files() == before
    assert "fr: 3 outdated units redone." in old.run("translate", *REDO).out
    assert old.read(FR) == better(f"{BOIL}\n\n{WARM}\n")
    assert (outdated(old), old.exists(REQUEST)) == (0, False)
    old.translate(*REDO)
    assert old.asked == []


def test_status_parses_no_page_for_it(old, monkeypatch):
    old.translate(*REDO, "--max-tokens", "1", code=1)
    monkeypatch.setattr("para_bot.forecast.work.preview_work", None)
    assert "Outdated: 1 unit, made with fake. A redo is under way." in old.run("status").out


@pytest.mark.parametrize(
    ("keys", "prompt", "cause"),
    [
        ({"style": {"tone": "informal"}}, "", "another style"),
        ({"languages": {"fr": {"style": {"instructions": "Be brief."}}}}, "", "another style"),
        ({"prompts": "prompts"}, "translator", "another prompt"),
        ({"prompts": "prompts"}, "judge", ""),
        ({"validator": {"enabled": False, "threshold": 70}}, "", ""),
        ({"model": {"name": "fake", "url": "http://localhost:9", "concurrency": 4}}, "", ""),
    ],
)
def test_only_what_shapes_the_text_makes_it_outdated(site, keys, prompt, cause):
    site.translate()
    site.write(f"prompts/{prompt or 'readme'}.txt", "Translate into $target.")
    site.configure(**keys)
    lines = [line for line in site.run("status").out.splitlines() if line.startswith("Outdated")]
    assert lines == [f"Outdated: 3 units, made with {cause}. To redo them, use `--redo outdated`."] * bool(
        cause
    )


def test_a_release_that_rewords_the_built_in_prompts_outdates_nothing(site, monkeypatch):
    site.translate()
    monkeypatch.setattr("para_bot.translate.prompts._read", lambda _: "Other words.")
    assert outdated(site) == 0


def test_peoples_text_and_accepted_text_stay(site):
    judge(site, {pseudo("Pour"): -4})
    site.translate(code=1)
    assert site.run("accept", "--file", OTHER).code == 0
    site.replace(FR, pseudo(WARM), "Chauffez la théière.")
    switch(site)
    assert outdated(site) == 1
    site.translate(*REDO, "--file", FR, "--file", OTHER)
    assert site.asked == [BOIL]
    assert site.read(FR) + site.read(OTHER) == f"{better(BOIL)}\n\nChauffez la théière.\n{pseudo(POUR)}\n"


def test_a_plain_run_goes_on_after_a_stop_and_takes_new_work_first(old):
    run = old.run("translate", *REDO, "--max-tokens", "1")
    assert (run.code, old.read(OTHER)) == (1, pseudo(f"{POUR}\n"))
    assert "The next run goes on from here" in run.out
    assert "does not take up" not in run.err
    old.write("docs/en/z.md", "Serve the tea.\n")
    assert f"update {OTHER}: 1 unit" in old.run("plan").out
    old.translate()
    assert old.asked == ["Serve the tea.", POUR]
    assert (outdated(old), old.exists(REQUEST)) == (0, False)


def test_a_stop_inside_the_last_page_is_no_success(docs):
    docs.write(EN, "".join(f"Fill the cup number {n}.\n\n" for n in range(40)))
    docs.configure(notice=True)
    docs.translate()
    switch(docs)
    run = docs.translate(*REDO, "--max-tokens", "1", code=1)
    assert 0 < run.totals["outdated"] < 40
    assert (run.totals["todo"], run.totals["machine"]) == (0, 40)
    docs.translate()
    assert pseudo("the cup") not in docs.read(FR)


def test_no_new_text_ships_uncompared_and_none_is_asked_twice(docs):
    docs.write(EN, f"{WARM}\n")
    judge(docs)
    docs.translate()
    switch(docs)
    docs.translate(*REDO, "--max-tokens", "1", code=1)
    assert (docs.asked, docs.read(FR), outdated(docs)) == ([WARM], pseudo(f"{WARM}\n"), 1)
    docs.translate()
    assert (WARM in docs.asked, docs.read(FR), outdated(docs)) == (False, better(f"{WARM}\n"), 0)


def test_a_deletion_does_not_wait_for_the_redo(old):
    (old.root / OTHER_EN).unlink()
    old.translate(*REDO, "--max-minutes", "1e-9", code=1)
    assert (old.exists(OTHER), outdated(old)) == (False, 2)


def test_a_request_keeps_to_its_pages(old):
    old.translate(*REDO, "--file", OTHER_EN, "--max-minutes", "1e-9", code=1)
    old.translate()
    assert (old.asked, outdated(old), old.exists(REQUEST)) == ([POUR], 2, False)


def test_a_request_ends_with_its_recipe(old):
    old.translate(*REDO, "--max-tokens", "1", code=1)
    switch(old, "third")
    old.write("docs/en/z.md", "Serve the tea.\n")
    assert "so that has ended" in old.translate().err
    assert (old.asked, outdated(old), old.exists(REQUEST)) == (["Serve the tea."], 3, False)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace("3", "4"),
        lambda text: text.replace(pseudo("Boil"), "https://example.org/made-up"),
    ],
    ids=["a major fault", "refused"],
)
def test_text_that_breaks_a_rule_does_not_replace_the_old_and_is_tried_once(old, spoil):
    old.model.answer = lambda text: better(text).replace(better(BOIL), spoil(better(BOIL)))
    run = old.run("translate", *REDO)
    assert (run.code, old.read(FR)) == (0, f"{pseudo(BOIL)}\n\n{better(WARM)}\n")
    assert "3 outdated units redone; for 1 the old text stays" in run.out
    old.translate(*REDO, "--resync")
    assert (old.asked, outdated(old)) == ([], 0)
    switch(old, "third")
    assert outdated(old) == 3


def test_a_kept_text_is_not_outdated_for_the_model_that_made_it(old):
    old.model.answer = lambda text: better(text).replace("3", "4")
    old.translate(*REDO)
    switch(old, "fake")
    assert outdated(old) == 2


@pytest.mark.parametrize("was_judged", [True, False])
@pytest.mark.parametrize(
    ("old_odds", "new_odds", "stays"), [(4, 4, False), (4, -4, True), (-4, 4, False), (-4, -4, False)]
)
def test_the_judge_decides_between_old_and_new(docs, was_judged, old_odds, new_odds, stays):
    docs.write(EN, f"{WARM}\n")
    if was_judged:
        judge(docs, {pseudo(WARM): old_odds})
    docs.translate(code=None)
    switch(docs)
    judge(docs, {pseudo(WARM): old_odds, better(WARM): new_odds})
    before = len(docs.model.chats)
    run = docs.translate(*REDO, code=None)
    assert docs.read(FR) == (pseudo if stays else better)(f"{WARM}\n")
    assert ((WARM, pseudo(WARM)) in screened(docs.model.chats[before:])) != was_judged
    assert (run.totals["outdated"], run.totals["not_judged"]) == (0, 0)
    assert run.code == (max(old_odds, new_odds) < 0)


@pytest.mark.parametrize("was_judged", [True, False])
def test_an_unsure_model_loses_only_to_a_text_whose_confidence_is_known(docs, was_judged):
    docs.write(EN, f"{WARM}\n")
    if was_judged:
        judge(docs)
    docs.translate()
    switch(docs)
    judge(docs)
    docs.model.unsure = {better(WARM)[:-1]: -3.0}
    docs.translate(*REDO, code=int(not was_judged))
    assert docs.read(FR) == (pseudo if was_judged else better)(f"{WARM}\n")


def test_of_two_doubted_texts_the_less_risky_stays_and_is_shown(docs):
    docs.write(EN, f"{WARM}\n")
    judge(docs, {pseudo(WARM): -1, better(WARM): -4})
    docs.translate(code=1)
    switch(docs)
    [page] = docs.translate(*REDO, code=1).pages
    assert ([each["target"] for each in page["flagged"]], page["kept"]) == ([pseudo(WARM)], 1)


def test_a_doubt_that_outlasts_a_new_sentence_is_shown(docs):
    docs.write(EN, f"{WARM} {BOIL}\n")
    judge(docs, {pseudo(WARM): -4, pseudo(f"{WARM} {BOIL}"): -4})
    docs.translate(code=1)
    docs.replace(EN, BOIL, POUR)
    [page] = docs.translate(code=1).pages
    [unit] = page["flagged"]
    assert (docs.asked, unit["target"]) == ([POUR], pseudo(f"{WARM} {POUR}"))
    assert "in doubt before" in unit["findings"][0]["message"]


def test_old_words_stay_outdated_through_edits_and_reuse(old):
    old.replace(EN, WARM, f"{WARM} Dry the lid.")
    old.write("docs/en/copy.md", f"{POUR}\n\nServe the tea.\n")
    old.translate()
    assert (old.asked, outdated(old)) == (["Dry the lid.", "Serve the tea."], 4)


def test_one_run_leaves_nothing_outdated_whatever_else_changed(docs):
    page = (
        "---\ntitle: Make the tea\n---\n\n- [Use the pot](#use-the-pot)\n- [Fill the cup](#fill-the-cup)\n\n"
        f"## Use the pot\n\n{WARM} {BOIL}\n\n## Fill the cup\n\nRead [the guide](https://example.org/a).\n\n"
        "| Name the thing | Size |\n| --- | --- |\n| the cup | `1` |\n\n![See the pot](https://example.org/p.png)\n"
    )
    docs.write(EN, page)
    docs.translate()
    switch(docs)
    docs.write(EN, page.replace("org/a", "org/b").replace("3 minutes", "a while"))
    docs.write(OTHER_EN, "Read [the guide](https://example.org/a).\n")
    docs.translate(*REDO)
    assert pseudo("the ") not in docs.read(FR) + docs.read(OTHER)
    assert ("org/b" in docs.read(FR), outdated(docs), docs.exists(REQUEST)) == (True, 0, False)


@pytest.mark.parametrize("number", ["7", "8"])
def test_every_form_of_a_plural_is_redone_or_none(docs, number):
    docs.write(
        "ui/en.json", '{"a": "{n, plural, one {Send the # box in 7 days.} other {Send the # boxes.}}"}\n'
    )
    docs.configure(files=[{"source": "ui/en.json", "target": "ui/{lang}.json"}])
    docs.translate()
    before = docs.read("ui/fr.json")
    switch(docs, answer=lambda text: better(text).replace("7", number))
    docs.translate(*REDO)
    assert docs.read("ui/fr.json") == (before.replace(pseudo("the "), "le ") if number == "7" else before)
    assert outdated(docs) == 0


def test_a_kept_text_still_gets_its_new_link(docs):
    docs.write(EN, "Read [the 3 guides](https://example.org/a).\n")
    docs.translate()
    before = docs.read(FR)
    switch(docs, answer=lambda text: better(text).replace("3", "4"))
    docs.replace(EN, "org/a", "org/b")
    docs.translate(*REDO)
    assert (docs.read(FR), outdated(docs)) == (before.replace("org/a", "org/b"), 0)


def test_a_text_that_was_redone_elsewhere_is_reused(old):
    old.write(OTHER_EN, f"{WARM}\n")
    old.translate()
    old.translate(*REDO, "--file", EN)
    old.translate(*REDO)
    assert (old.asked, old.read(OTHER), outdated(old)) == ([], better(f"{WARM}\n"), 0)


@pytest.mark.parametrize("release", ["09bafb3", "83465c7"])
def test_a_released_state_is_outdated_and_is_redone_only_when_asked(docs, release):
    saved = Path(__file__).parent.parent / "state" / "released" / release
    shutil.copytree(saved / "docs", docs.root / "docs")
    shutil.copytree(saved / "state", docs.root / ".para")
    switch(docs)
    assert "13 units, made with a model that an earlier release did not record" in docs.run("status").out
    docs.translate()
    assert (docs.model.chats, outdated(docs)) == ([], 13)
    assert not any(b"recipes" in content for content in docs.files().values())
    totals = docs.translate(*REDO).totals
    assert (totals["machine"], totals["human"], outdated(docs)) == (13, 2, 0)
    assert better("Rinse the pot.") in docs.read("docs/fr/tea.md")
    assert "Servez sans attendre." in docs.read("docs/fr/tea.md")


def test_a_missing_pages_units_are_to_do_and_not_stale(site):
    names, row, *_ = (
        line.replace("To do", "To-do").split() for line in site.run("status").out.splitlines()[1:]
    )
    figures = dict(zip(names, row, strict=False))
    assert (figures["State"], figures["To-do"], figures["Stale"]) == ("missing", "2", "0")
