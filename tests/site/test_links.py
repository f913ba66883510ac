"""Links, images and includes, from wherever the translation lies."""

import pytest

from tests.fakes.model_server import unpseudo

PICTURE = b"\x89PNG one"


def layout(docs, source, target, **more):
    docs.configure(files=[{"source": source, "target": target, **more}])


def translated(docs, path):
    docs.translate(code=None)
    return unpseudo(docs.read(path))


DOCUSAURUS = "i18n/{lang}/docusaurus-plugin-content-docs/current/{path}"


@pytest.mark.parametrize(
    ("target", "page", "expected"),
    [
        (
            "docs/{lang}/{path}",
            "docs/fr/sub/a.md",
            ["../b.md#part", "../../draft.md", "../../../LICENSE", "../img/c.png"],
        ),
        (
            "docs/{dir}/{stem}.{lang}{ext}",
            "docs/sub/a.fr.md",
            ["../b.fr.md#part", "../draft.md", "../../LICENSE", "../img/c.png"],
        ),
        (
            DOCUSAURUS,
            "i18n/fr/docusaurus-plugin-content-docs/current/sub/a.md",
            ["../b.md#part", "../../../../../docs/draft.md", "../../../../../LICENSE", "../img/c.png"],
        ),
    ],
)
def test_links_land_in_every_layout(docs, target, page, expected):
    text = "See [one]({}), [two]({}), [three]({}), ![four]({}) and [five](gone.md).\n"
    docs.write("docs/sub/a.md", text.format("../b.md#part", "../draft.md", "../../LICENSE", "../img/c.png"))
    for path in ("docs/b.md", "docs/draft.md", "LICENSE", "docs/img/c.png"):
        docs.write(path, "Some text.\n")
    layout(docs, "docs", target, exclude=["draft.md"])
    assert translated(docs, page) == text.format(*expected)
    assert all(((docs.root / page).parent / link.split("#")[0]).is_file() for link in expected)
    before = docs.files()
    docs.translate()
    assert docs.files() == before, "a translation inside the source folder was taken for source"


def test_a_readme_links_to_the_translated_docs(docs):
    docs.write("README.md", "See [the guide](docs/en/a.md), [all](/docs/en/) and ![this](docs/en/c.png).\n")
    docs.write("docs/en/a.md", "Go [back](../../README.md?plain=1#top).\n")
    docs.write("docs/en/c.png", PICTURE)
    docs.configure(files=[*docs.settings["files"], {"source": "README.md", "target": "README.{lang}.md"}])
    assert translated(docs, "README.fr.md") == (
        "See [the guide](docs/fr/a.md), [all](/docs/fr/) and ![this](docs/en/c.png).\n"
    )
    assert translated(docs, "docs/fr/a.md") == "Go [back](../../README.fr.md?plain=1#top).\n"


@pytest.mark.parametrize(
    ("dialect", "line"),
    [
        ("github", "[label]: {}f.txt"),
        ("github", '<a href="{}f.txt">Some text</a>'),
        ("github", '<img srcset="{0}f.txt 1x, {0}f.txt 2x">'),
        ("github", "[Some text](<{}f g.txt>)"),
        ("github", "[Some text]({}f%20g.txt)"),
        ("github", "[Some text]({}größe.txt)"),
        ("github", "| Some text |\n|---|\n| [More text]({}f.txt) |"),
        ("github", "<!-- para:skip -->\n[Some text]({}f.txt)"),
        ("mkdocs", '{{% include-markdown "{}f.txt" %}}'),
        ("mdbook", "```rust\n{{{{#include {}f.txt:2:5}}}}\n```"),
        ("mdbook", "{{{{#playground {}f.txt editable}}}}"),
        ("vitepress", "<<< {}f.txt#region{{2}}"),
        ("vitepress", "```md\n<!--@include: {}f.txt-->\n```"),
        ("vitepress", "<script setup>\nimport Box from '{}Box.js'\n</script>"),
        ("docusaurus", "import Box from '{}Box';"),
        ("docusaurus", "import Text from '!!raw-loader!{}f.txt';"),
        ("docusaurus", "<Image sources={{{{light: require('{}f.txt').default}}}} />"),
        ("docusaurus", "---\nimage: {}f.txt\n---"),
        ("myst", "```{{literalinclude}} {}f.txt\n```"),
        ("myst", "Get {{download}}`the data <{}f.txt>` now."),
    ],
)
def test_a_path_is_rebased(docs, dialect, line):
    for name in ("f.txt", "f g.txt", "größe.txt", "Box.js"):
        docs.write(f"shared/{name}", "x")
    docs.write("docs/a.md", line.format("../shared/") + "\n")
    layout(docs, "docs", "docs/{lang}/{path}", dialect=dialect)
    assert translated(docs, "docs/fr/a.md") == line.format("../../shared/") + "\n"


@pytest.mark.parametrize(
    ("dialect", "line"),
    [
        ("github", "Write `[a](../f.txt)` or see [this](https://example.com/../f.txt)."),
        ("github", "```\n[a](../f.txt)\n```"),
        ("github", "See [this](../../outside.txt) and [that](../.git/HEAD)."),
        ("mdbook", "\\{{#include ../f.txt}}"),
        ("docusaurus", "Write `require('../f.txt')` there."),
        ("mkdocs", '--8<-- "../f.txt"'),  # from the project's folder, not the page's
    ],
)
def test_a_path_is_left_alone(docs, dialect, line):
    docs.write("f.txt", "x")
    docs.write("../outside.txt", "x")
    docs.write("docs/a.md", line + "\n")
    layout(docs, "docs", "docs/{lang}/{path}", dialect=dialect)
    assert translated(docs, "docs/fr/a.md") == line + "\n"


def test_a_link_to_a_page_that_cannot_be_translated_goes_to_the_source(docs):
    docs.write("docs/en/a.md", "See [the other](b.md).\n")
    docs.write("docs/en/b.md", "Größe\n".encode("latin-1"))
    assert translated(docs, "docs/fr/a.md") == "See [the other](../en/b.md).\n"
    docs.write("docs/en/b.md", "Size\n")
    assert translated(docs, "docs/fr/a.md") == "See [the other](b.md).\n"
    assert docs.asked == ["Size"]


def test_vitepress_links_from_the_root_stay_in_the_language(docs):
    page = "---\nhero:\n  actions:\n    - link: {0}/guide/\n---\n"
    page += "See [one]({0}/guide/b#part), [two]({0}/guide/b.html), ![three](/logo.png).\n"
    docs.write("docs/index.md", page.format(""))
    for path in ("guide/index.md", "guide/b.md", ".vitepress/config.mts", "public/logo.png"):
        docs.write(f"docs/{path}", "Some text.\n")
    layout(docs, "docs", "docs/{lang}/{path}")
    assert translated(docs, "docs/fr/index.md") == page.format("/fr")


def test_jekyll_link_tags_and_relative_includes(docs):
    page = "See [this]({{% link docs/{}b.md %}}).\n\n{{% include_relative part.txt %}}\n"
    docs.write("docs/a.md", page.format(""))
    for path in ("_config.yml", "docs/b.md", "docs/part.txt"):
        docs.write(path, "Some text.\n")
    layout(docs, "docs", "docs/{lang}/{path}")
    assert translated(docs, "docs/fr/a.md") == page.format("fr/")
    assert docs.exists("docs/fr/part.txt")


def test_a_book_of_its_own_gets_the_files_that_it_links_to(docs):
    docs.write("book.toml", "[book]\n")
    docs.write("src/a.md", "Get [the slides](slides.pdf).\n")
    docs.write("src/slides.pdf", "x")
    layout(docs, "src", "{lang}/src/{path}")
    assert translated(docs, "fr/src/a.md") == "Get [the slides](slides.pdf).\n"
    assert docs.exists("fr/src/slides.pdf")


@pytest.fixture
def illustrated(docs):
    docs.write("docs/en/a.md", "![A cat](img/cat.png)\n")
    docs.write("docs/en/img/cat.png", PICTURE)
    docs.write("docs/en/img/unused.png", PICTURE)
    docs.translate()
    return docs


def test_a_copied_image_follows_its_original(illustrated):
    docs, copy = illustrated, "docs/fr/img/cat.png"
    assert docs.files()[copy] == PICTURE
    assert not docs.exists("docs/fr/img/unused.png")
    docs.write("docs/en/img/cat.png", b"two")
    docs.translate()
    assert (docs.read(copy), docs.asked) == ("two", [])
    (docs.root / "docs/en/img/cat.png").unlink()
    docs.translate()
    assert not docs.exists(copy)


def test_a_localised_image_stays(illustrated):
    docs, copy = illustrated, "docs/fr/img/cat.png"
    docs.write(copy, b"localised")
    docs.write("docs/en/img/cat.png", b"two")
    docs.translate()
    assert docs.read(copy) == "localised"
    (docs.root / "docs/en/img/cat.png").unlink()
    docs.translate()
    assert docs.read(copy) == "localised"


def test_an_image_too_large_to_copy_is_linked_where_it_is(docs, monkeypatch):
    monkeypatch.setattr("para_bot.site.links.MAX_IMAGE_BYTES", 3)
    docs.write("docs/en/a.md", "![A cat](cat.png)\n")
    docs.write("docs/en/cat.png", PICTURE)
    assert translated(docs, "docs/fr/a.md") == "![A cat](../en/cat.png)\n"
    assert not docs.exists("docs/fr/cat.png")
