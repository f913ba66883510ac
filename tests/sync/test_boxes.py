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
    docs.write(EN, FIRST + box.format("It needs root access.") + LAST)
    docs.translate()
    assert docs.read(FR) == pseudo(FIRST) + own + box.format(pseudo("It needs root access.")) + pseudo(LAST)
