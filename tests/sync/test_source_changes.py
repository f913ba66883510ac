"""What a change of the source costs, and what it does to the bot's own text."""

import pytest

from tests.fakes.model_server import pseudo, unpseudo

EN, FR = "docs/en/page.md", "docs/fr/page.md"
PAGE = """\
---
title: Brewing tea
---

# Brewing tea

Boil fresh water first. Warm the pot with a little of it. Then add `two` spoons of [leaves](https://example.com/a).

- Green tea needs cooler water.
- Black tea needs a full boil.

| Kind | Time |
| --- | --- |
| Green | Short steep |

```sh
brew --hot  # boil it
```

Serve the tea at once.
"""


@pytest.fixture
def page(docs):
    docs.write(EN, PAGE)
    docs.translate()
    return docs


def test_a_second_run_asks_and_writes_nothing(page):
    before = page.files()
    requests = len(page.model.chats)
    assert page.run("translate").out.endswith("fr: up to date.\n")
    assert (page.files(), len(page.model.chats)) == (before, requests)


@pytest.mark.parametrize(
    ("old", "new", "asked"),
    [
        ("Warm the pot", "Rinse the pot", ["Rinse the pot with a little of it."]),
        ("water first. ", "water first. Wait a moment. ", ["Wait a moment."]),
        ("Serve the tea at once.", "Serve the tea at once. Enjoy it.", ["Enjoy it."]),
        ("Short steep", "Very short steep", ["Very short steep"]),
        ("- Black", "- White tea is delicate.\n- Black", ["White tea is delicate."]),
        ("Warm the pot with a little of it. ", "", []),
        ("example.com/a", "example.com/b", []),
        ("`two`", "`three`", []),
        ("--hot", "--cold", []),
        ("- Green tea needs cooler water.\n- Black", "1. Green tea needs cooler water.\n2. Black", []),
        ("Serve the tea at once.", "> Serve the tea at once.", []),
        ("Serve the tea at once.", "## Serve the tea at once.", []),
        ("# Brewing tea\n", "## Brewing tea\n", []),
        ("| Green | Short steep |", "| Short steep | Green |", []),
        ("- Green tea needs cooler water.\n", "", []),
        ("Serve the tea at once.\n", "Serve the tea at once.\n\nGreen tea needs cooler water.\n", []),
    ],
)
def test_only_what_changed_goes_to_the_model(page, old, new, asked):
    page.replace(EN, old, new)
    page.translate()
    assert page.asked == asked
    assert unpseudo(page.read(FR)) == page.read(EN)


def test_a_changed_sentence_is_shown_with_its_old_pair(page):
    page.replace(EN, "Warm the pot", "Rinse the pot")
    page.translate()
    old = "Warm the pot with a little of it."
    earlier = [message["content"] for message in page.model.chats[-1]["messages"][:-1]]
    assert old in "\n".join(earlier)
    assert pseudo(old) in earlier


def test_rewrapping_the_source_keeps_the_bytes(page):
    before = page.read(FR)
    page.replace(EN, "first. Warm the", "first.\nWarm\nthe")
    page.translate()
    assert (page.read(FR), page.asked) == (before, [])


def test_a_moved_block_costs_nothing(page):
    page.write(
        EN, PAGE.replace("\nServe the tea at once.\n", "").replace("Boil", "Serve the tea at once.\n\nBoil")
    )
    page.translate()
    assert page.asked == []
    assert unpseudo(page.read(FR)) == page.read(EN)


def test_identical_units_are_translated_once_across_pages(docs):
    for name in "abc":
        docs.write(f"docs/en/{name}.md", f"Ask the team for `{name}` help.\n\nAsk the team for `x` help.\n")
    docs.translate()
    assert "".join(docs.asked).count("Ask the team") == 1
    assert docs.read("docs/fr/c.md").startswith(pseudo("Ask the team for ") + "`c`")


def test_a_failed_update_keeps_the_old_translation_until_a_resync(page):
    before = page.read(FR)
    page.replace(EN, "Warm the pot", "Rinse the pot")
    page.model.answer = lambda text: ""
    assert page.translate(code=1).totals["pending"] == 1
    assert page.read(FR) == before
    page.model.answer = pseudo
    page.replace(EN, "at once", "very soon")
    assert page.translate(code=1).totals["pending"] == 1
    assert page.asked == ["Serve the tea very soon."]
    page.translate("--resync")
    assert page.asked == ["Rinse the pot with a little of it."]
    assert unpseudo(page.read(FR)) == page.read(EN)


def test_pending_units_are_tried_again_with_another_model(docs):
    docs.write(EN, "Serve the tea at once.\n")
    docs.model.answer = lambda text: ""
    docs.translate(code=1)
    assert docs.read(FR) == docs.read(EN)
    docs.model.answer = pseudo
    docs.translate(code=1)
    assert docs.asked == []
    docs.model.others = ["better:latest"]
    docs.configure(model={"name": "better:latest", "url": docs.model.url})
    docs.translate()
    assert docs.read(FR) == pseudo(docs.read(EN))


def test_a_one_letter_translation_ships(docs):
    docs.write(EN, "or\n\nPick tea **and** coffee.\n")
    docs.model.answer = lambda text: pseudo(text).replace(pseudo("or"), "o").replace(pseudo("and"), "y")
    docs.translate()
    assert docs.read(FR) == "o\n\n" + pseudo("Pick tea **y** coffee.\n")
    docs.replace(EN, "coffee", "cocoa")
    docs.translate()
    assert docs.read(FR) == "o\n\n" + pseudo("Pick tea **y** cocoa.\n")


def test_a_new_front_matter_key_in_the_config_is_translated(docs):
    docs.write(EN, "---\nblurb: Fine teas\n---\n\nServe the tea.\n")
    docs.translate()
    docs.configure(front_matter=["blurb"])
    docs.translate()
    assert docs.asked == ["Fine teas"]
    assert f"blurb: {pseudo('Fine teas')}\n" in docs.read(FR)


def test_a_new_term_mends_a_sentence_whose_neighbour_obeys_it(docs):
    right, wrong = "You can pin the main package.", "It skips the upgrade if you pin it."
    docs.write("docs/en/a.md", f"{right} {wrong}\n")
    docs.model.answer = lambda text: pseudo(text).replace(pseudo("pin"), "épingler", 1)
    docs.translate()
    docs.run("glossary", "--lang", "fr", "--set", "pin = épingler")
    docs.translate()
    assert (docs.asked, docs.read("docs/fr/a.md").count("épingler")) == ([wrong], 2)
    docs.translate()
    assert docs.asked == []


def test_a_glossary_edit_redoes_only_the_bots_units_that_break_it(docs):
    docs.write(EN, "Warm the pot well.\n\nDry the pot after use.\n\nServe the tea at once.\n")
    docs.write("docs/en/other.md", "Nothing of the kind here.\n")
    docs.write("glossary.json", "{}")
    docs.configure(glossary="glossary.json")
    docs.translate()
    docs.replace(FR, pseudo("Dry the pot after use."), "Séchez le récipient.")
    other = docs.read(".para/fr/docs/en/other.md.jsonl")
    docs.write("glossary.json", f'{{"pot": {{"fr": "théière"}}, "tea": {{"fr": "{pseudo("tea")}"}}}}')
    docs.model.answer = lambda text: pseudo(text).replace(pseudo("pot"), "théière")
    run = docs.translate()
    assert docs.asked == ["Warm the pot well."]
    assert "Séchez le récipient." in docs.read(FR)
    assert [unit["target"] for page in run.pages for unit in page["flagged"]] == ["Séchez le récipient."]
    assert run.json["languages"][0]["terms"] == [
        {"term": "pot", "translation": "théière", "used": 1, "missed": 0}
    ]
    assert docs.read(".para/fr/docs/en/other.md.jsonl") == other
    assert not any(page["flagged"] for page in docs.translate().pages)


@pytest.mark.parametrize("entry", ["", f'"pot": {{"fr": ["théière", "{pseudo("pot")}"]}}'])
def test_a_missed_term_gives_its_points_back_when_it_goes_or_is_accepted(docs, entry):
    docs.write(EN, "Warm the pot with water.\n")
    docs.write("glossary.json", '{"pot": {"fr": "théière"}, "water": {"fr": "flotte"}}')
    docs.configure(glossary="glossary.json")
    docs.model.answer = lambda text: pseudo("Warm the pot with water.")
    assert docs.translate(code=1).totals["score"] == 50
    docs.write("glossary.json", f'{{"water": {{"fr": "flotte"}}{", " * bool(entry)}{entry}}}')
    assert (docs.translate(code=1).totals["score"], docs.asked) == (75, [])


def test_an_echoed_heading_is_flagged_if_the_page_shows_that_it_is_no_name(docs):
    docs.write(EN, "# Query Parameters\n\nEach query takes one parameter.\n\n## Docker Compose\n")
    docs.model.answer = lambda text: text.replace(
        "Each query takes one parameter.", "Chaque requête a un paramètre."
    )
    [flagged] = docs.translate(code=1).pages[0]["flagged"]
    assert (flagged["source"], flagged["score"]) == ("Query Parameters", 75)
