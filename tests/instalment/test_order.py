"""Instalments follow the order of the site's navigation."""

import json

import pytest

from para_bot.config import load_config
from para_bot.instalment.order import in_reading_order
from para_bot.session import Session
from tests.instalment.series import instalments, pages_changed

ORDER = ["index", "start/zebra", "start/apple", "middle", "about"]  # the last is in no menu
LINKS = "- [Z](start/zebra.md)\n  - [A](./start/apple.md#top)\n- [M](middle.md)\n"
MKDOCS = "nav:\n- Start: [start/zebra.md, Apple: start/apple.md]\n- about: https://example.org\n- middle.md\n"
VITEPRESS = """const start = () => [{text: 'Z', link: 'zebra'}, {text: 'A', link: 'apple.html'}]
export default defineConfig({themeConfig: {sidebar: {
  '/start/': {base: '/start/', items: start()}, '/': [{items: [{link: '/middle'}]}]}}})"""
DOCUSAURUS = "export default {presets: [['classic', {docs: {%s}}]]}"
STARLIGHT = """import starlight from '@astrojs/starlight'
export default defineConfig({integrations: [starlight({sidebar: [
  {label: 'Start', autogenerate: {directory: 'start'}}, {slug: 'middle'}]})]})"""
TOCTREE = "# Title\n\n```{toctree}\n:hidden:\n\n%s\n```\n"


def weighed(folder, key):
    pages = {"start/zebra": 2, "start/apple": 10, "middle": 5}
    return {f"{folder}/{name}.md": f"---\n{key}: {n}\n---\nText.\n" for name, n in pages.items()}


SITES = {
    "mkdocs": ("docs", {"mkdocs.yml": MKDOCS}),
    "mdbook": (
        "src",
        {"book.toml": "[book]\n", "src/SUMMARY.md": f"[I](index.md)\n{LINKS}- [B](about.md)\n"},
    ),
    "docsify": ("docs", {"docs/index.html": "window.$docsify = {}", "docs/_sidebar.md": LINKS}),
    "vitepress": ("docs", {"docs/.vitepress/config.ts": VITEPRESS}),
    "vitepress, beside the pages": (
        "docs/en",
        {"docs/.vitepress/config.ts": "export default {}", "docs/config.ts": VITEPRESS},
    ),
    "docusaurus": (
        "docs",
        {
            "docusaurus.config.js": DOCUSAURUS % "sidebarPath: './sidebars.js'",
            "sidebars.js": "export default {a: [{S: ['start/z', {id: 'start/apple'}]}, 'middle']}",
            "docs/start/zebra.md": "---\nid: z\n---\nText.\n",
        },
    ),
    "docusaurus, generated": (
        "docs",
        {
            "docusaurus.config.js": DOCUSAURUS % "",
            "docs/start/_category_.json": '{"label": "S", "position": 1}',
            **weighed("docs", "sidebar_position"),
        },
    ),
    "starlight": (
        "src/content/docs",
        {
            "astro.config.mjs": STARLIGHT,
            **weighed("src/content/docs", "sidebar:\n  order"),
        },
    ),
    "hugo": (
        "content",
        {
            "hugo.toml": "baseURL = '/'",
            "content/start/_index.md": "\ufeff+++\r\nweight = 1\r\n+++\r\n",
            **weighed("content", "weight"),
        },
    ),
    "sphinx": (
        "docs",
        {
            "docs/conf.py": "extensions = ['myst_parser']",
            "docs/index.md": TOCTREE % "Z <start/zebra>\nmiddle.md",
            "docs/start/zebra.md": TOCTREE % "apple\n/index",
        },
    ),
    "jupyter book": (
        "docs",
        {
            "docs/_toc.yml": "root: index\nchapters:\n- {file: start/zebra, sections: [file: start/apple]}\n"
            "- file: middle",
        },
    ),
    "quarto": (
        "docs",
        {
            "docs/_quarto.yml": "website: {sidebar: [start/zebra.md, href: start/apple.md, middle.md]}",
        },
    ),
    "mintlify": (
        "docs",
        {
            "docs/docs.json": json.dumps({"navigation": {"groups": [{"pages": ORDER[1:4]}]}}),
        },
    ),
}


def build(docs, folder, files):
    for path, text in ({f"{folder}/{name}.md": f"All about {name}.\n" for name in ORDER} | files).items():
        docs.write(path, text)
    docs.configure(files=[{"source": folder, "target": "out/{lang}/{path}"}])


def order(docs, folder):
    pages = in_reading_order(Session(docs.root, load_config(docs.root, {}), {}).site.pages("fr"))
    names = (page.source.removeprefix(f"{folder}/").removesuffix(".md") for page in pages)
    return [name for name in names if name in ORDER]


@pytest.mark.parametrize("site", SITES)
def test_each_generators_navigation(docs, site):
    build(docs, *SITES[site])
    assert order(docs, SITES[site][0]) == ORDER


def test_a_config_that_cannot_be_read_leaves_the_order_of_depth(docs):
    build(docs, "docs", {"mkdocs.yml": "nav: [\n"})
    assert order(docs, "docs") == ["index", "about", "middle", "start/apple", "start/zebra"]


def test_the_instalments_follow_it(docs):
    build(docs, *SITES["mkdocs"])
    taken = [{path[len("out/fr/") : -3] for path in pages_changed(docs)} for _ in instalments(docs, 2)]
    assert taken == [set(ORDER[:2]), set(ORDER[2:4]), set(ORDER[4:])]
