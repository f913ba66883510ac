"""A translator's own box, beside the source's."""

import pytest

from tests.fakes.model_server import pseudo

EN, FR = "docs/en/page.md", "docs/fr/page.md"
FIRST, LAST = "Install the tool first.\n\n", "Then run the server.\n"
BOXES = [
    ("vitepress", "::: tip\n{}\n:::\n\n"),
    ("mkdocs", "/// tip\n\n{}\n\n///\n\n"),
    ("github", "<details>\n\n{}\n\n</details>\n\n"),
]


@pytest.mark.parametrize("run_between", [False, True])
@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize(("dialect", "box"), BOXES)
def test_it_stays_whole_when_the_sources_goes(docs, dialect, box, above, run_between):
    docs.configure(dialect)
    docs.write(EN, FIRST + box.format("Make a backup of your data.") + LAST)
    docs.translate()
    own, before = box.format("En France, voir le RGPD."), pseudo(FIRST if above else LAST)
    docs.replace(FR, before, before + own if above else own + before)
    if run_between:
        docs.translate()
    docs.write(EN, FIRST + LAST)
    docs.translate()
    assert docs.read(FR) == pseudo(FIRST) + own + pseudo(LAST)


@pytest.mark.parametrize(("dialect", "box"), BOXES)
def test_a_new_box_of_the_source_goes_beside_it(docs, dialect, box):
    docs.configure(dialect)
    docs.write(EN, FIRST + LAST)
    docs.translate()
    own = box.format("En France, voir le RGPD.")
    docs.write(FR, pseudo(FIRST) + own + pseudo(LAST))
    docs.translate()
    docs.write(EN, FIRST + box.format("It needs root access.") + LAST)
    docs.translate()
    assert docs.read(FR) == pseudo(FIRST) + own + box.format(pseudo("It needs root access.")) + pseudo(LAST)


AROUND = [
    ("docusaurus", ":::note", ":::"),
    ("docusaurus", '<Admonition type="note">', "</Admonition>"),
    ("hugo", "{{% alert %}}", "{{% /alert %}}"),
    ("jekyll", "{% if draft %}", "{% endif %}"),
    ("myst", "```{note}", "```"),
]
TEXTS = {
    "A": "Install it first.",
    "B": "The server has a port.",
    "C": "Restart the daemon.",
    "D": "Ask us for help.",
}


def spelt(layout, opener, closer, translate=str):
    parts = {"(": opener, ")": closer} | {name: translate(text) for name, text in TEXTS.items()}
    return "\n\n".join(parts[name] for name in layout) + "\n"


@pytest.mark.parametrize(("source", "expected"), [("ACD(B)", "A(C)D(B)"), ("A(B)DC", "A(B)D(C)")])
@pytest.mark.parametrize(("dialect", "opener", "closer"), AROUND)
def test_a_box_around_a_paragraph_moves_with_it(docs, dialect, opener, closer, source, expected):
    docs.configure(dialect)
    docs.write(EN, spelt("A(B)CD", opener, closer))
    docs.translate()
    docs.write(FR, spelt("A(B)(C)D", opener, closer, pseudo))
    docs.translate()
    docs.write(EN, spelt(source, opener, closer))
    docs.translate()
    assert docs.read(FR) == spelt(expected, opener, closer, pseudo)


@pytest.mark.parametrize(("dialect", "opener", "closer"), AROUND)
def test_a_page_whose_box_would_be_torn_is_left_as_it_is(docs, dialect, opener, closer):
    docs.configure(dialect)
    docs.write(EN, spelt("ABCD", opener, closer))
    docs.translate()
    docs.write(FR, theirs := spelt("(AB)CD", opener, closer, pseudo))
    docs.translate()
    docs.write(EN, spelt("BCDA", opener, closer))
    assert (docs.translate(code=1).pages[0]["action"], docs.read(FR)) == ("skipped", theirs)


def test_a_nested_one_survives_a_merge_that_doubles_the_records(docs):
    docs.configure("vitepress")
    docs.write(EN, FIRST + "::: tip\n\nMake a backup.\n\n:::\n\n" + LAST)
    docs.translate()
    inside = pseudo("Make a backup.")
    docs.replace(FR, inside, f"::: warning\n\n{inside}\n\n:::")
    docs.translate()
    state = ".para/fr/docs/en/page.md.jsonl"
    _, *lines = docs.read(state).splitlines(keepends=True)
    docs.write(state, docs.read(state) + "".join(lines))  # as git does when both branches changed each line
    before = docs.read(FR)
    docs.replace(EN, "Then run", "Then start")
    docs.translate()
    assert docs.read(FR) == before.replace(pseudo("Then run"), pseudo("Then start"))
