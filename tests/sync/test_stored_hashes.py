"""Hashes that states store. If one changes, users' pages count as edited or are all read again.

Some are made from Python names, such as a slug function's, so a mere rename can change them. The settings
change on purpose with `PARSER_VERSION`.
"""

import contextlib

import pytest

from para_bot.cli.wiring import open_session
from para_bot.document.digest import digest
from para_bot.engine.options import Options
from para_bot.formats.markdown.format import Markdown
from para_bot.formats.markdown.syntax import Syntax
from para_bot.state.codec import read_checkpoint
from para_bot.translate.prompts import Prompts

# A text, the same after a formatter, and the fingerprint of each block.
FINGERPRINTS = [
    ("Boil *the* water, then wait.\n", "Boil _the_ water,\nthen wait.\n", "a73a1806f034"),
    ("## Green tea\n", "Green tea\n---\n", "71499a58f7da"),
    ("- One cup\n", "1. One cup\n", "526ee7c58f9e"),
    ("> One line\\\n> and another\n", "> One line  \n> and another\n", "81f2c64cfd3b"),
    ("```sh\nbrew --hot\n```\n", "~~~sh\nbrew --hot  \n~~~\n", "e139fae79c7b"),
    ("| Tea | Time |\n| --- | --- |\n", "Tea|Time\n:--|--:\n", "b33b5d34ec3b 2d2a93e3128c"),
    (
        "---\ntitle: Green tea\n---\n",
        '---\ntitle: "Green tea"\n---\n',
        "81d800765c5d 41652316729a e759ed345b5a",
    ),
    ("先烧水， 再等待。\n", "先烧水，\n再等待。\n", "46bd1caff993"),
    ("***\n", "- - -\n", "1070933b1300"),
    ("<div>Some tea</div>\n", "<div>Some\n  tea</div>\n", "26afd7face17"),
]
SETTINGS = {
    "mkdocs": "abda1821c7a2",
    "docusaurus": "eb7eac60bce1",
    "vitepress": "05fe8ee63b47",
    "mdbook": "d92b9ab56635",
    "hugo": "57b5783d0e80",
    "myst": "d1d086a20479",
    "jekyll": "0521d214705d",
    "github": "04926395b92d",
}
MKDOCS_SLUGS = {
    "pymdownx.slugs.slugify": "28c201f906a2",
    "pymdownx.slugs.uslugify": "037f8be51bfb",
    "slugify_unicode": "58b3f2d2a246",
}


def stored_settings(docs):
    docs.write("docs/en/page.md", "Boil the water.\n")
    docs.translate()
    return read_checkpoint(docs.read(".para/fr/docs/en/page.md.jsonl").encode()).settings


@pytest.mark.parametrize(("text", "restyled", "expected"), FINGERPRINTS)
def test_a_blocks_fingerprint(text, restyled, expected):
    markdown = Markdown(Syntax())
    for spelling in (text, restyled):
        assert [markdown.fingerprint(block) for block in markdown.parse(spelling).blocks] == expected.split()


def test_a_units_key():
    [unit] = Markdown(Syntax()).parse("Boil **the**\nwater.\n").units
    assert digest(unit.plain) == "20d85184963c"


@pytest.mark.parametrize("dialect", SETTINGS)
def test_the_settings_of_each_dialect(docs, dialect):
    docs.configure(dialect=dialect)
    assert stored_settings(docs) == SETTINGS[dialect]


@pytest.mark.parametrize("slugify", MKDOCS_SLUGS)
def test_the_settings_with_a_sites_own_slugs(docs, slugify):
    docs.write("mkdocs.yml", f"markdown_extensions:\n  - attr_list\n  - toc:\n      slugify: {slugify}\n")
    assert stored_settings(docs) == MKDOCS_SLUGS[slugify]


def test_the_stamp_of_a_model_and_a_style(docs, monkeypatch):
    monkeypatch.setattr(Prompts, "fingerprint", "fixed")  # new prompts are meant to change it
    style = {"tone": "formal", "instructions": "Be brief.", "samples": [{"source": "Tea", "target": "Thé"}]}
    docs.write("docs/en/page.md", "Boil the water.\n")
    docs.configure(model={"name": "tea:1b", "url": docs.model.url}, style=style)
    with contextlib.chdir(docs.root):
        assert open_session().scan("fr", Options()).conditions.stamp == "0eabe140"
