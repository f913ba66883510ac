"""MkDocs, ProperDocs and Zensical: each gets what builds its languages, under its theme's codes."""

import json

import pytest

from para_bot.config import load_config
from tests.fakes.model_server import pseudo
from tests.generators.starters import GUIDE, ZENSICAL, init, set_up

MATERIAL = "site_name: Teapot\ntheme: {name: material}\n"
PLUGIN = "plugins:\n  - i18n:\n      languages:\n        - {locale: en, name: English, default: true}\n"
PAGES = {"docs/index.md": GUIDE}
WORKFLOW = ".github/workflows/docs.yml"


def test_zensicals_own_config_gets_a_script_and_a_catalog(docs):
    assert "in place of `zensical build`" in init(docs, ZENSICAL).out
    docs.translate()
    labels = json.loads(docs.read("languages/fr.json"))
    assert [labels[key] for key in ("First cups", "theme.language", "language.name")] == [
        *(pseudo("First cups"), "fr", "Français")
    ]
    assert "{ #brew-the-tea }" in docs.read("languages/fr/docs/guide/brew.md")
    assert docs.read("zensical.toml") == ZENSICAL["zensical.toml"]


@pytest.mark.parametrize(
    ("files", "builder"),
    [
        ({WORKFLOW: "- run: uv run zensical build --clean\n"}, "build.py"),
        ({"requirements.txt": "zensical==0.1.6\n"}, "build.py"),
        ({"requirements.txt": "zensical\nmkdocs\n", WORKFLOW: "- run: mkdocs gh-deploy\n"}, "hook.py"),
        ({"requirements.txt": "mkdocs  # not zensical yet\n"}, "hook.py"),
    ],
)
def test_the_build_tells_who_reads_mkdocs_yml(docs, files, builder):
    init(docs, PAGES | files | {"mkdocs.yml": MATERIAL})
    assert [path.name for path in docs.root.glob("languages/*")] == [builder]


def test_a_config_that_is_renamed_for_properdocs_keeps_its_labels(docs):
    init(docs, PAGES | {"mkdocs.yml": MATERIAL})
    docs.translate()
    docs.replace("languages/fr.json", pseudo("Warning"), "Attention")
    before = docs.read("languages/fr.json")
    (docs.root / "mkdocs.yml").rename(docs.root / "properdocs.yml")
    docs.translate()
    assert (docs.read("languages/fr.json"), docs.asked) == (before, [])


def test_a_file_that_a_page_includes_is_translated_too(docs):
    files = {"docs/index.md": '--8<-- "README.md"\n', "README.md": GUIDE}
    init(docs, files | {"properdocs.yml": MATERIAL.replace("material", "materialx")})
    docs.translate()
    assert pseudo("Pour the water slowly") in docs.read("languages/fr/README.md")


@pytest.mark.parametrize(
    ("code", "locale"), [("zh-CN", "zh"), ("no", "nb"), ("es-419", "es"), ("fil", "tl"), ("fr-ca", "fr-CA")]
)
def test_the_plugin_gets_a_locale_that_it_takes(docs, code, locale):
    set_up(docs, PAGES | {"mkdocs.yml": MATERIAL + PLUGIN}, code)
    assert load_config(docs.root, {}).folder(code) == locale
    assert f"locale: {locale}\n" in docs.read("mkdocs.yml")


@pytest.mark.parametrize(
    ("code", "files", "step"),
    [("ckb", {}, "refuses the locale"), ("sw", {"languages/hook.py": ""}, "Move this file away")],
)
def test_a_locale_that_would_fail_the_build_is_not_added(docs, code, files, step):
    assert step in set_up(docs, PAGES | files | {"mkdocs.yml": MATERIAL + PLUGIN}, code).out
    assert docs.read("mkdocs.yml") == MATERIAL + PLUGIN
