"""A writer with a bug gets no file past the last check."""

import json

import pytest

from para_bot.document.encoding import Encoding

YAML = "---\n# Owned by ops\ntitle: Lid\nweight: 10\ntags: [red, blue]\nimage: a.png\n---\n\nSome text.\n"
TOML = '+++\ntitle = "Lid"\nweight = 10 # first\n[params]\nicon = "cup"\n+++\n\nSome text.\n'
STRINGS = (
    '{"items": [{"id": "one", "label": "Go home", "url": "/home", "rank": 10}], "label": "Some text."}\n'
)
CELLS = [
    {"cell_type": "markdown", "metadata": {"tags": ["intro"]}, "source": ["Some text."]},
    {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": [], "source": ["x = 10"]},
]
NOTEBOOK = json.dumps({"cells": CELLS, "metadata": {"kernel": "py"}, "nbformat": 4, "nbformat_minor": 4})
FAULTS = [
    ("a.md", YAML, "a.png", "a.pngg", "`image`"),
    ("a.md", YAML, "10", "'10'", "`weight`"),
    ("a.md", YAML, "red, blue", "blue, red", "`tags.0`"),
    ("a.md", YAML, "weight: 10\n", "", "`weight` would be lost"),
    ("a.md", YAML, "weight", "draft: false\nweight", "`draft`"),
    ("a.md", YAML, "title: ", "title: a: ", "could not be read"),
    ("a.md", YAML, "title: ", "title:\n- ", "`title.0`"),
    ("a.md", TOML, "cup", "tasse", "`params.icon`"),
    ("a.md", '{\n"title": "Lid",\n"weight": 10\n}\n\nSome text.\n', "10", "11", "`weight`"),
    ("a.json", STRINGS, "/home", "/maison", "`items.0.url`"),
    ("a.json", STRINGS, "10", "10.0", "`items.0.rank`"),
    ("a.yml", "- id: one\n  label: Some text.\n", "one", "un", "`0.id`"),
    ("a.ipynb", NOTEBOOK, "x = 10", "x = 11", "cell 2"),
    ("a.ipynb", NOTEBOOK, "intro", "début", "cell 1"),
    ("a.ipynb", NOTEBOOK, '"py"', '"r"', "metadata"),
]


def with_source(docs, name, text):
    files = {"source": f"docs/en/{name}", "target": f"docs/{{lang}}/{name}"}
    docs.configure(files=[files | ({"keys": ["label"]} if name.endswith("json") else {})])
    docs.write(f"docs/en/{name}", text)


def break_writer(monkeypatch, old, new):
    encode = Encoding.encode
    monkeypatch.setattr(Encoding, "encode", lambda self, text: encode(self, text.replace(old, new)))


@pytest.mark.parametrize("is_update", [False, True])
@pytest.mark.parametrize(("name", "text", "old", "new", "named"), FAULTS)
def test_a_damaged_page_is_named_and_not_written(docs, monkeypatch, name, text, old, new, named, is_update):
    with_source(docs, name, text)
    if is_update:
        docs.translate()
        docs.replace(f"docs/en/{name}", "Some text", "Other words")
    before = {path: data for path, data in docs.files().items() if name in path}
    break_writer(monkeypatch, old, new)
    run = docs.translate(code=1)
    assert f"docs/fr/{name} was not written" in run.out
    assert named in run.out
    assert {path: data for path, data in docs.files().items() if name in path} == before


@pytest.mark.parametrize(("text", "comment"), [(YAML, "ops"), (TOML, "first")])
def test_a_comment_must_stay_too(docs, monkeypatch, text, comment):
    with_source(docs, "a.md", text)
    break_writer(monkeypatch, comment, "other")
    assert "comments" in docs.translate(code=1).out
    assert not docs.exists("docs/fr/a.md")


def test_a_persons_settings_pass_and_excuse_no_other(docs, monkeypatch):
    with_source(docs, "a.md", YAML)
    docs.translate()
    docs.replace("docs/fr/a.md", "weight: 10\ntags: [red, blue]", "weight: '10'\ntags: [rouge]\nlang: fr")
    docs.replace("docs/en/a.md", "Some text", "Other words")
    docs.translate()
    docs.replace("docs/en/a.md", "Other words", "More words")
    break_writer(monkeypatch, "rouge", "vert")
    assert "`tags.0`" in docs.translate(code=1).out


def test_a_setting_that_did_not_follow_its_source_is_caught(docs, monkeypatch):
    with_source(docs, "a.md", YAML)
    docs.translate()
    docs.write("docs/en/a.md", YAML.replace("10", "20").replace("Some", "Other"))
    break_writer(monkeypatch, "20", "10")
    assert "`weight`" in docs.translate(code=1).out


def test_items_that_a_person_put_in_another_order_pass(docs):
    one, two = ({"id": name, "label": f"Go {name}", "url": f"/{name}"} for name in ("home", "away"))
    with_source(docs, "a.json", json.dumps([one, two], indent=2))
    docs.translate()
    docs.write("docs/fr/a.json", json.dumps(json.loads(docs.read("docs/fr/a.json"))[::-1], indent=2))
    docs.replace("docs/en/a.json", "/home", "/start")
    docs.translate()
    assert {item["url"] for item in json.loads(docs.read("docs/fr/a.json"))} == {"/start", "/away"}
