"""Pages as people really save them, and those that must be skipped."""

import random

import pytest

from para_bot.quality.rules import RULES
from tests.fakes.model_server import pseudo
from tests.formats.markdown.oracles import Skeleton
from tests.formats.markdown.test_properties import PAGES, bad_model

PAGE = "---\ntitle: Start\n---\n# Set up\n\n-\tFirst line of it\n\tand the second.\n\n```\n\tcode\n```\n"
SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text[:-1],
    "all three": lambda text: "\ufeff" + text[:-1].replace("\n", "\r\n"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_translation_is_saved_as_its_source_is(docs, save):
    docs.configure(anchors=True)
    docs.write("docs/en/clean.md", PAGE)
    docs.write("docs/en/saved.md", save(PAGE))
    docs.translate()
    assert f"-\t{pseudo('First line of it')}\n\t{pseudo('and')}" in docs.read("docs/fr/clean.md")
    assert docs.read("docs/fr/saved.md") == save(docs.read("docs/fr/clean.md"))


@pytest.mark.parametrize(
    "name", ["two words.md", "größe/安装.md", "UPPER.MD", "{lang} 100%.md", "-a[1].markdown"]
)
def test_odd_file_names(docs, name):
    docs.write(f"docs/en/{name}", "Some text.\n")
    docs.translate()
    assert docs.read(f"docs/fr/{name}") == pseudo("Some text.\n")
    assert [page["action"] for page in docs.translate().pages] in ([], ["unchanged"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Größe\n".encode("latin-1"), "not UTF-8"),
        ("Some text.\n".encode("utf-16"), "not UTF-8"),
        ("Some text.\n".encode("utf-16-le"), "not UTF-8"),
        ("Some text.\n\n" * 200_000, "larger than 2,000,000 bytes"),
        (">" * 100 + " Some text.\n", "nested more than 30 deep"),
        ("Some " + "<b>" * 40 + "text" + "</b>" * 40, "nested more than 30 deep"),
        ("Some text. " * 5000, "more than 50,000 characters"),
        ("---\n" + "key: value\n" * 10_000 + "---\n", "front matter is longer"),
    ],
    ids=range(8),
)
def test_a_page_that_cannot_be_read_is_named_and_the_run_goes_on(docs, content, cause):
    docs.write("docs/en/bad.md", content)
    docs.write("docs/en/good.md", "Some text.\n")
    run = docs.translate(code=1)
    [skipped] = [page for page in run.pages if page["action"] == "skipped"]
    assert skipped["source"] == "docs/en/bad.md"
    assert cause in skipped["notes"][0]["message"]
    assert (docs.exists("docs/fr/bad.md"), docs.exists("docs/fr/good.md")) == (False, True)


@pytest.fixture
def outside(docs):
    folder = docs.root.parent / "outside"
    folder.mkdir()
    (folder / "private.md").write_text("Private words.\n")
    docs.write("docs/en/a.md", "Some text.\n\n![A cat](img/cat.png)\n")
    yield folder
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [
        ("private.md", "Private words.\n")
    ]
    assert "Private" not in str(docs.model.chats)


@pytest.mark.parametrize(
    ("link", "goal"),
    [
        ("docs/en/b.md", "private.md"),
        ("docs/en/more", "."),
        ("docs/en/img/cat.png", "private.md"),
        ("docs/fr", "."),
        ("docs/fr/a.md", "private.md"),
        (".para", "."),
    ],
)
def test_no_symlink_leads_out_of_the_repository(docs, outside, link, goal):
    (docs.root / link).parent.mkdir(exist_ok=True)
    (docs.root / link).symlink_to(outside / goal)
    docs.translate(code=None)
    copies = (content for path, content in docs.files().items() if not path.startswith(link))
    assert not any(b"Private" in content for content in copies)


def test_no_image_is_written_through_a_symlink(docs, outside):
    docs.write("docs/en/img/cat.png", "x")
    (docs.root / "docs/fr").mkdir()
    (docs.root / "docs/fr/img").symlink_to(outside)
    docs.translate()
    assert "(../en/img/cat.png)" in docs.read("docs/fr/a.md")


def test_a_symlink_to_the_source_images_is_used(docs):
    docs.write("docs/en/a.md", "![A cat](img/cat.png)\n")
    docs.write("docs/en/img/cat.png", "x")
    (docs.root / "docs/fr").mkdir()
    (docs.root / "docs/fr/img").symlink_to("../en/img")
    assert not docs.translate().err.count("not copied")
    assert "(img/cat.png)" in docs.read("docs/fr/a.md")


@pytest.mark.parametrize(
    "files",
    [
        {"source": "../outside", "target": "docs/{lang}/{path}"},
        {"source": "docs/en", "target": "../outside/{lang}/{path}"},
        {"source": "docs/en", "target": "docs/{lang}/../../../outside/{lang}/{path}"},
        {"source": "docs/en", "target": ".git/{lang}/{path}"},
    ],
)
def test_no_pattern_leads_out_of_the_repository(docs, outside, files):
    docs.configure(files=[files])
    assert "inside the repository" in str(docs.translate(code=2))


def test_with_the_rules_off_a_bad_model_still_breaks_nothing(docs):
    docs.configure(checks={rule.id: False for rule in RULES}, dialect="mkdocs")
    docs.write("docs/en/a.md", PAGES["mkdocs"])
    docs.model.answer = bad_model(random.Random(1))
    docs.translate(code=None)
    assert docs.read("docs/fr/a.md") != PAGES["mkdocs"]
    assert Skeleton(docs.read("docs/fr/a.md"), "mkdocs").facts == Skeleton(PAGES["mkdocs"], "mkdocs").facts
