"""What `plan --since` tells a source's author of people's translations."""

import pytest

from tests.fakes.model_server import pseudo

EN, FR = "docs/en/guide.md", "docs/fr/guide.md"
MINE = {
    "Install the program first.": "Installez d'abord le programme.",
    "Read [the notes](https://example.org/a) today.": "Lisez [les notes](https://example.org/a) aujourd'hui.",
    "Close it when you are done.": "Fermez-le quand vous avez fini.",
}


@pytest.fixture
def edited(docs):
    """A guide in which people wrote three paragraphs of four."""
    docs.write(EN, "\n\n".join([*MINE, "Then open a new window."]) + "\n")
    docs.write("docs/en/index.md", "Welcome to the manual.\n")
    docs.translate()
    for source, text in MINE.items():
        docs.replace(FR, pseudo(source), text)
    docs.translate()
    docs.commit()
    return docs


def people(docs):
    return docs.run("plan", "--since", "HEAD", "--json").json["languages"][0]["people"]


@pytest.mark.parametrize(("hand_edits", "fate"), [("revise", "revised"), ("suggest", "stale")])
def test_it_names_the_texts_that_the_run_then_reports(edited, hand_edits, fate):
    edited.configure(hand_edits=hand_edits)
    for old, new in (("first", "last"), ("org/a", "org/b"), ("window", "tab")):
        edited.replace(EN, old, new)
    text, source = "Installez d'abord le programme.", "Install the program last."
    assert people(edited) == [{"path": FR, "line": 1, "fate": fate, "text": text, "source": source}]
    out = edited.run("plan", "--since", "HEAD").out
    assert all(words in out for words in (f"{FR}:1: a person's text would be", fate, text, source))
    assert (edited.asked, text in edited.run("plan").out) == ([], False)
    run = edited.translate(code=None)
    stale = [x["target"] for page in run.pages for x in page["changes"] if x.get("stale")]
    assert [x["text"] for x in run.notes if x["kind"] == "replaced"] + stale == [text]


def test_a_paragraph_or_a_page_that_goes(edited):
    edited.replace(EN, "Close it when you are done.\n\n", "")
    assert [(x["line"], x["fate"]) for x in people(edited)] == [(5, "removed")]
    (edited.root / EN).unlink()
    [page] = people(edited)
    assert (page["line"], page["fate"], all(text in page["text"] for text in MINE.values())) == (
        0,
        "removed",
        True,
    )
