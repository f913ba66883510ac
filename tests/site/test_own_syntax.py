"""What a user tells Para bot of their site's syntax, and what a page's suffix does."""

import re

import pytest

from tests.fakes.model_server import pseudo


def test_further_keys_and_attributes_add_to_the_defaults(docs):
    docs.configure(also_translate={"front_matter": "seo.blurb", "attributes": ["data-Blurb"]})
    page = '---\ntitle: {0}\nseo:\n  blurb: {1}\n---\n\n<div data-blurb="{2}" title="{3}" id="tea"></div>\n'
    texts = ("Good tea", "Hot tea", "green tea", "Black tea")
    docs.write("docs/en/page.md", page.format(*texts))
    docs.translate()
    assert docs.read("docs/fr/page.md") == page.format(*map(pseudo, texts))


def test_a_pattern_of_the_users_is_kept_and_so_is_its_own_line(docs):
    docs.configure(protect=[r"(?i)<<([a-z ]+)>>", r"(?m)^@tab .*"])
    docs.write("docs/en/page.md", "@tab by hand\nAsk <<the shop>> or <<The owner>> now.\n")
    docs.translate()
    ask, or_, now = map(pseudo, ("Ask", "or", "now"))
    assert docs.read("docs/fr/page.md") == f"@tab by hand\n{ask} <<the shop>> {or_} <<The owner>> {now}.\n"


@pytest.mark.parametrize(("pattern", "cause"), [("(name", "no regular expression"), ("a*", "empty text")])
def test_a_pattern_that_cannot_work_is_refused(docs, pattern, cause):
    docs.configure(protect=["fine", pattern])
    run = docs.run("plan")
    assert run.code == 2
    assert "`protect[1]`" in run.err
    assert cause in run.err


@pytest.mark.parametrize(
    ("name", "page"),
    [("a.mdx", "<Pill>\n\n    {0} {{minutes * sixty}}.\n\n</Pill>\n"), ("a.qmd", "a.  {0}.\n")],
)
def test_a_suffix_outranks_the_dialect(docs, name, page):
    docs.configure("github")
    docs.write(f"docs/en/{name}", page.format("Wait here"))
    docs.translate()
    assert docs.read(f"docs/fr/{name}") == page.format(pseudo("Wait here"))


@pytest.mark.parametrize(
    "tag", ['<Card note="Save your work" />', 'Press <b note="Save your work">it</b> now.']
)
def test_a_value_follows_its_source_though_its_translation_looks_like_no_sentence(docs, tag):
    docs.model.answer = lambda text: pseudo(re.sub(r"Save your (\w+)", r"\1 Speichern", text))
    docs.write("docs/en/page.md", f"{tag}\n")
    docs.translate()
    assert pseudo("work Speichern") in docs.read("docs/fr/page.md")
    docs.replace("docs/en/page.md", "work", "files")
    docs.translate()
    assert pseudo("files Speichern") in docs.read("docs/fr/page.md")
    docs.write("docs/en/page.md", docs.read("docs/en/page.md").replace("now", "today"))
    docs.translate()
    assert pseudo("files Speichern") in docs.read("docs/fr/page.md")
