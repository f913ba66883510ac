"""Which generator builds a folder, and which of its folders are translations."""

import pytest

from para_bot.generators.detect import generator_of
from para_bot.site.tree import Tree


@pytest.mark.parametrize(
    ("config", "content", "source", "dialect"),
    [
        ("mkdocs.yml", "", "docs", "mkdocs"),
        ("mkdocs.yml", "docs_dir: 'manual' # here", "manual/en", "mkdocs"),
        ("mkdocs.yml", "docs_dir: manual\nnav: [", "manual/en", "mkdocs"),
        ("docs/en/mkdocs.yml", "", "docs/en/docs", "mkdocs"),
        ("docusaurus.config.ts", "", "docs", "docusaurus"),
        ("website/docusaurus.config.js", "", "docs", "docusaurus"),
        ("docs/.vitepress/config.mts", "", "docs/en", "vitepress"),
        ("hugo.toml", "baseURL = '/'", "content/en", "hugo"),
        ("hugo.yaml", "title: Docs", "content", "hugo"),
        ("config/_default/config.yaml", "contentDir: pages", "pages", "hugo"),
        ("docs/_config.yml", "", "docs", "jekyll"),
        ("docs/conf.py", "extensions = ['myst_parser']", "docs", "myst"),
        ("book/_toc.yml", "format: jb-book", "book", "myst"),
        ("book.toml", "", "src", "mdbook"),
        ("book.toml", '[book]\nsrc = "text"', "text", "mdbook"),
        ("docs/astro.config.mjs", "import s from '@astrojs/starlight'", "docs/src/content/docs", "starlight"),
        ("docs.json", '{"navigation": {}}', ".", "mintlify"),
        ("next.config.mjs", "import nextra from 'nextra'", "content", "nextra"),
        ("apps/web/package.json", '{"fumadocs-core": "16"}', "apps/web/content/docs", "fumadocs"),
        (".gitbook.yaml", "", "guides", "gitbook"),
        ("docs/.gitbook/assets/a.png", "", "docs", "gitbook"),
        ("docs/index.html", "window.$docsify = {}", "docs", "docsify"),
        ("_quarto.yml", "", ".", "quarto"),
        # A monorepo keeps the config apart from the pages.
        ("packages/site/docusaurus.config.mts", "", "docs", "docusaurus"),
        ("apps/web/docusaurus.config.js", "path: '../../guides'", "guides/en", "docusaurus"),
        ("tools/site/mkdocs.yml", "docs_dir: ../../manual", "manual", "mkdocs"),
        ("examples/site/docusaurus.config.js", "", "docs", "github"),
        ("tools/site/mkdocs.yml", "watch: [../..]", "manual", "github"),
        # Not pages of the site: they are read on GitHub, where its ids would show as text.
        ("mkdocs.yml", "", "README.md", "github"),
        ("mkdocs.yml", "", "CONTRIBUTING.md", "github"),
        ("mkdocs.yml", "", "examples", "github"),
        ("docusaurus.config.ts", "", "CONTRIBUTING.md", "github"),
        ("website/docusaurus.config.js", "", "examples", "github"),
        # Not a site's config at all.
        ("config.yaml", "port: 80", "content", "github"),
        ("next.config.js", "export default {}", "docs", "github"),
        ("conf.py", "DEBUG = True", "docs", "github"),
    ],
)
def test_the_dialect_is_detected(tmp_path, config, content, source, dialect):
    (tmp_path / config).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / config).write_text(content)
    assert generator_of(Tree(tmp_path), source, None).name == dialect


def test_an_inherited_folder_of_pages_is_the_sites(tmp_path):
    (tmp_path / "mkdocs.yml").write_text("INHERIT: base.yml")
    (tmp_path / "base.yml").write_text("docs_dir: manual")
    assert generator_of(Tree(tmp_path), "manual", None).name == "mkdocs"


def test_a_dialect_that_is_set_wins(tmp_path):
    (tmp_path / "mkdocs.yml").touch()
    assert generator_of(Tree(tmp_path), "docs", "hugo").name == "hugo"


@pytest.mark.parametrize(
    ("target", "others", "sources"),
    [
        ("docs/{lang}/{path}", ["de/index.md", "pt-BR/a.md", "it/a.md", "fil/a.md", "af/a.md"], []),
        ("docs/{lang}/{path}", [], ["ml/index.md", "it/printers.md", "api/a.md", "ts/a.md"]),
        ("docs/{dir}/{stem}.{lang}{ext}", ["a.de.md", "index.it.md"], ["a.draft.md", "node.js.md"]),
    ],
)
def test_translations_into_unlisted_languages_are_not_source(docs, target, others, sources):
    sources = ["index.md", "a.md", *sources]
    for name in sources + others:
        docs.write(f"docs/{name}", "Some text.\n")
    docs.configure(files=[{"source": "docs", "target": target}])
    assert {page["source"] for page in docs.translate().pages} == {f"docs/{name}" for name in sources}
