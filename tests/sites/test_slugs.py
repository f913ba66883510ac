"""A site's own way to make a heading's id is followed, or else named."""

import pytest

PAGE = "## Café & tea: the_best (v1.2)!\n"


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("github-ascii", "cafe--tea-the_best-v12"), ("blackfriday", "café-tea-the-best-v1-2")],
)
def test_hugos_kinds_of_id_are_followed(docs, kind, expected):
    docs.write(
        "hugo.toml", f"contentDir = 'docs/en'\n[markup.goldmark.parser]\nautoHeadingIDType = '{kind}'\n"
    )
    docs.write("docs/en/page.md", PAGE)
    docs.configure(anchors=True)
    docs.translate()
    assert docs.read("docs/fr/page.md").endswith(f"{{#{expected}}}\n")


@pytest.mark.parametrize(
    ("path", "config", "notes"),
    [
        ("docs/.vitepress/config.ts", "export default {markdown: {anchor: {slugify: (s) => s}}}", 1),
        ("docs/.vitepress/config.ts", "export default {markdown: {anchor: {level: 2}}}", 0),
        ("docs/conf.py", "myst_heading_slug_func = own\n", 1),
        ("mkdocs.yml", "markdown_extensions:\n  - toc:\n      slugify: !!python/name:own.slug\n", 1),
        ("mkdocs.yml", "markdown_extensions:\n  - toc:\n      permalink: true\n      separator: _\n", 1),
        ("mkdocs.yml", "markdown_extensions:\n  - toc:\nplugins:\n  - search:\n      separator: x\n", 0),
    ],
)
def test_a_slug_function_that_is_not_known_is_named(docs, path, config, notes):
    docs.write(path, config)
    docs.write("docs/en/page.md", PAGE)
    docs.configure(anchors=True)
    assert sum("may miss" in note["message"] for note in docs.translate().notes) == notes
