"""After `init` and `translate`, a generator's ordinary build gives a whole site in the language."""

import json
import subprocess
import sys
from datetime import date

import pytest

from tests.fakes.model_server import pseudo
from tests.generators.built import BuiltPage, follow
from tests.generators.starters import HUGO, MKDOCS, STARLIGHT, VITEPRESS, init, set_up
from tests.generators.test_real_generators import TOOL, run

pytestmark = pytest.mark.real

PLUGIN = "plugins:\n  - i18n:\n      languages:\n        - {locale: en, name: English, default: true}\n"


def assert_translated(site, page, *phrases):
    english, french = BuiltPage(site / page).text, BuiltPage(site / "fr" / page).text
    assert [phrase for phrase in phrases if pseudo(phrase) not in french or pseudo(phrase) in english] == []


def test_mkdocs_with_a_blog(docs):
    init(docs, MKDOCS)
    docs.translate()
    run(docs, sys.executable, "-m", "mkdocs", "build", "--strict")
    site = docs.root / "site"
    assert_translated(site, "guide/brew/index.html", "First cups", "Made by the tea club", "Tip", "Use a lid")
    assert_translated(site, "blog/2026/01/01/leaves/index.html", "Fresh leaves")
    assert {"index.html", "fr/guide/brew/index.html", "fr/cup.svg"} <= follow(site, "fr/index.html")
    assert "fr/index.html" in follow(site, "guide/brew/index.html")
    assert "fr/_lid/index.html" in follow(site, "fr/blog/index.html")


def test_a_plugin_of_mkdocs_finds_the_files_beside_a_translated_page(docs):
    plugin = (
        "from pathlib import Path\n"
        "def on_page_markdown(markdown, page, **_):\n"
        "    return markdown + Path(page.file.abs_src_path).with_name('prices.csv').read_text()\n"
    )
    config = "site_name: Teapot\ntheme: {name: material, font: false}\nhooks: [table.py]\n"
    init(
        docs,
        {"mkdocs.yml": config, "table.py": plugin, "docs/index.md": "# Cups\n", "docs/prices.csv": "3,4"},
    )
    docs.translate()
    run(docs, sys.executable, "-m", "mkdocs", "build", "--strict")
    assert "3,4" in BuiltPage(docs.root / "site/fr/index.html").text


def test_mkdocs_with_its_own_plugin(docs):
    config = (
        MKDOCS["mkdocs.yml"].replace("plugins: [search, blog]\n", PLUGIN).replace("navigation.instant", "")
    )
    init(docs, MKDOCS | {"mkdocs.yml": config})
    docs.translate()
    run(docs, sys.executable, "-m", "mkdocs", "build", "--strict")
    assert_translated(
        docs.root / "site", "guide/brew/index.html", "First cups", "Made by the tea club", "Tip"
    )


@pytest.mark.parametrize("plugin", ["", PLUGIN])
def test_material_gets_its_own_code_for_each_language(docs, plugin):
    config = f"site_name: Teapot\ntheme: {{name: material, font: false}}\n{plugin}"
    set_up(docs, {"mkdocs.yml": config, "docs/index.md": "# Welcome in\n"}, "zh-HK,sr-Latn,sw,fr-CA")
    docs.translate()
    run(docs, sys.executable, "-m", "mkdocs", "build")
    homes = [path.read_text("utf-8") for path in docs.root.glob("site/*/index.html")]
    assert {home.partition('<html lang="')[2].partition('"')[0] for home in homes} == {
        "zh-Hant",
        "sh",
        "en",
        "fr",
    }


def test_zensical_with_the_config_of_mkdocs(docs, tmp_path):
    config = MKDOCS["mkdocs.yml"].replace("plugins: [search, blog]", "site_author: !ENV [AUTHOR, Nobody]")
    init(docs, MKDOCS | {"mkdocs.yml": config, "requirements.txt": "zensical==0.1.6\n"})
    docs.translate()
    run(docs, sys.executable, "-m", "venv", "--without-pip", tmp_path / "zensical")
    python = tmp_path / "zensical/bin/python"
    run(
        docs,
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-compile",
        "-r",
        "requirements.txt",
    )
    run(docs, python, "languages/build.py")
    site = docs.root / "site"
    assert_translated(site, "guide/brew/index.html", "First cups", "Made by the tea club", "Tip", "Use a lid")
    assert {"index.html", "fr/guide/brew/index.html", "fr/cup.svg"} <= follow(site, "fr/index.html")


def test_hugo(docs):
    init(docs, HUGO)
    docs.translate()
    run(docs, subprocess.check_output([TOOL, "hugo"], text=True).strip(), "--panicOnWarning")
    site = docs.root / "public"
    assert_translated(
        site, "index.html", "First cups", "Our shop", "Fine cups", "Go up", "Made by the tea club"
    )
    assert_translated(site, "all-cups/index.html", "Warm the cup")
    assert "dark green" in BuiltPage(site / "fr/index.html").text
    assert follow(site, "fr/index.html") == {"index.html", "fr/brew/index.html", "fr/all-cups/index.html"}


def build_vitepress(docs):
    run(
        docs,
        "npm",
        "install",
        "--prefix",
        ".",
        "--no-audit",
        "--no-fund",
        "--ignore-scripts",
        "vitepress@1.6.4",
    )
    run(docs, "node_modules/.bin/vitepress", "build", "docs")
    return docs.root / "docs/.vitepress/dist"


def test_vitepress(docs):
    init(docs, VITEPRESS)
    docs.translate()
    site = build_vitepress(docs)
    footer = f"Made in {date.today().year} by the tea club"
    assert_translated(site, "guide/brew.html", "First cups", "Tip", "Note", "Skip to content", footer)
    links = BuiltPage(site / "fr/guide/brew.html").links
    assert {"/fr/guide/brew.html", "/guide/brew.html"} <= set(links)


@pytest.mark.parametrize(
    "rewrites",
    [
        "{'en/parts/:name/src/:page': ':name/:page', 'en/:rest*': ':rest*'}",
        "(id) => id.replace(/^en.(parts.)?/, '').replace('/src/', '/')",
    ],
)
def test_vitepress_with_rewrites(docs, rewrites):
    theme = "{outline: [2, 3], nav: [{text: ['U', 'se'].join(''), link: '/lid/use'}]}"
    hero = "---\nlayout: home\nhero: {actions: [{text: Go on, link: /brew}]}\n---\n"
    files = {
        "docs/.vitepress/config.mjs": f"export default {{rewrites: {rewrites}, themeConfig: {theme}}}\n",
        "docs/en/index.md": hero,
        "docs/en/brew.md": "# Brew\n\n## Lids\n\nSee [this](/lid/use#use) and [that](./later.md).\n",
        "docs/en/parts/lid/src/use.md": "# Use\n\nGo [back](../brew.md), or [on](../later).\n",
        "docs/en/later.md": "# Later\n",
    }
    init(docs, files)
    docs.replace(".para.yml", "# exclude: [drafts/]", "exclude: [later.md]")
    docs.translate()
    site = build_vitepress(docs)
    assert "/fr/brew.html" in BuiltPage(site / "fr/index.html").links
    assert {"fr/lid/use.html", "later.html", "brew.html"} <= follow(site, "fr/brew.html")
    assert "/fr/lid/use.html#use" in BuiltPage(site / "fr/brew.html").links
    assert {"fr/brew.html", "later.html", "lid/use.html"} <= follow(site, "fr/lid/use.html")
    assert '<a href="/lid/use.html">Lire l' in (site / "fr/lid/use.html").read_text("utf-8")
    assert_translated(site, "brew.html", "On this page", "Use")


def test_starlights_module_gives_it_locales_and_labels(docs):
    init(docs, STARLIGHT)
    docs.translate()
    docs.write("node_modules/@astrojs/starlight/index.js", "module.exports = (options) => options;")
    script = "import('./astro.config.mjs').then((config) => console.log(JSON.stringify(config.default)))"
    [options] = json.loads(subprocess.check_output(["node", "-e", script], cwd=docs.root))["integrations"]
    assert {name: each["label"] for name, each in options["locales"].items()} == {
        "root": "English",
        "fr": "Français",
    }
    assert [item["translations"]["fr"] for item in options["sidebar"]] == [pseudo("First cups"), "Boutique"]
    assert options["sidebar"][0]["badge"]["text"] == {"en": "Just added", "fr": pseudo("Just added")}
