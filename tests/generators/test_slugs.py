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


LOWER = "slugify: !!python/object/apply:pymdownx.slugs.slugify\n      kwds:\n        case: lower"
INHERITS = "INHERIT: base.yml\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"mkdocs.yml": INHERITS, "base.yml": "markdown_extensions: [attr_list]"},
         "{ #cafe-tea-the_best-v12 }"),
        # Maps are merged.
        ({"mkdocs.yml": INHERITS + "markdown_extensions: {extra: {}}",
          "base.yml": f"markdown_extensions:\n  toc:\n    {LOWER}"},
         "{ #café--tea-the_best-v12 }"),
        # A list is replaced, so this site would show the id as text.
        ({"mkdocs.yml": INHERITS + "markdown_extensions: [toc]",
          "base.yml": "markdown_extensions: [attr_list]"},
         '<a id="cafe-tea-the_best-v12">'),
        ({"hugo.toml": "", "config/_default/languages.toml": "[en]\ncontentDir = 'docs/en'",
          "config/_default/markup.yaml": "goldmark: {parser: {autoIDType: github-ascii}}"},
         "{#cafe--tea-the_best-v12}"),
    ],
)  # fmt: skip
def test_settings_count_in_any_of_a_sites_config_files(docs, files, expected):
    for path, text in (files | {"docs/en/page.md": PAGE}).items():
        docs.write(path, text)
    docs.configure(anchors=True)
    docs.translate()
    assert expected in docs.read("docs/fr/page.md")
