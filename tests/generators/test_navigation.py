"""`init` sets a site up, its labels are kept in step, and what is left is told."""

import json
from datetime import date

import pytest

from para_bot.config import load_config
from tests.fakes.model_server import pseudo
from tests.generators.starters import DOCUSAURUS, GUIDE, HUGO, MKDOCS, STARLIGHT, STARTERS, VITEPRESS, init

CONFIG = "site/docusaurus.config.ts"
NAVBAR = "site/i18n/fr/docusaurus-theme-classic/navbar.json"
each_site = pytest.mark.parametrize("files", STARTERS.values(), ids=STARTERS)


def messages(docs, name):
    return {key: each["message"] for key, each in json.loads(docs.read(f"site/i18n/fr/{name}.json")).items()}


def gaps(docs):
    return {gap["what"]: gap["where"] for gap in docs.run("status", "--json").json["languages"][0]["gaps"]}


@each_site
def test_a_second_run_of_either_command_changes_nothing(docs, files):
    init(docs, files)
    assert docs.translate().notes == []
    before = docs.files()
    assert docs.run("init", "--lang", "fr").code == 0
    assert {page["action"] for page in docs.translate().pages} == {"unchanged"}
    assert (docs.files(), gaps(docs), docs.run("check").code) == (before, {}, 0)


@each_site
def test_two_languages_write_no_file_in_common(docs, files):
    init(docs, files)
    assert docs.run("init", "--lang", "pt-BR").code == 0
    changed = []
    for lang in ("fr", "pt-BR"):
        before = docs.files()
        docs.translate("--lang", lang)
        changed.append({path for path, data in docs.files().items() if before.get(path) != data})
    assert len(changed[1]) > 2
    assert not changed[0] & changed[1]
    assert [each["gaps"] for each in docs.run("status", "--json").json["languages"]] == [[], []]


@each_site
def test_no_site_leaves_the_config_and_prints_the_edit(docs, files):
    run = init(docs, files, "--no-site")
    docs.translate()
    assert all(docs.read(path) == text for path, text in files.items())
    assert not docs.exists("config")
    assert any(step in run.out for step in (": Add `", ": Write `"))
    assert gaps(docs)


def test_docusaurus_gets_the_smallest_edit_in_its_own_line_ends(docs):
    run = init(docs, DOCUSAURUS | {CONFIG: DOCUSAURUS[CONFIG].replace("\n", "\r\n")})
    docs.run("init", "--lang", "de")
    expected = DOCUSAURUS[CONFIG].replace(
        "// keep last\n", "// keep last\n        {type: 'localeDropdown', position: 'right'},\n"
    )
    expected = expected.replace(
        "object,\n", "object,\n  i18n: {defaultLocale: 'en', locales: ['en', 'fr', 'de']},\n"
    )
    assert docs.read(CONFIG) == expected.replace("\n", "\r\n")
    assert "+        {type: 'localeDropdown'" in run.out


def test_docusaurus_gets_every_root_and_its_own_keys(docs):
    init(docs, DOCUSAURUS)
    docs.translate()
    for page in ("docs/version-1/old.md", "docs-team/current/people.md", "blog/2026-01-01-news.md"):
        assert docs.exists(f"site/i18n/fr/docusaurus-plugin-content-{page}")
    tags = docs.read("site/i18n/fr/docusaurus-plugin-content-blog/tags.yml")
    assert tags == f"green:\n  label: {pseudo('Green tea')}\n  permalink: /green\n"
    assert list(messages(docs, "docusaurus-theme-classic/navbar")) == [
        "item.label.Learn more",
        "item.label.Our shop",
    ]
    copyright_ = pseudo(f"Made in {date.today().year} by the tea club")
    assert messages(docs, "docusaurus-theme-classic/footer") == {"copyright": copyright_}
    assert messages(docs, "docusaurus-plugin-content-docs/current") == {
        "version.label": pseudo("Next"),
        "sidebar.main.category.Brew the tea": pseudo("Brew the tea"),
        "sidebar.main.category.Short form": pseudo("Short form"),
        "sidebar.main.category.cups": pseudo("cups"),
        "sidebar.main.category.pots": pseudo("All pots"),
    }


def test_a_label_that_is_a_title_is_asked_for_once(docs):
    init(docs, DOCUSAURUS)
    docs.translate()
    assert "\n".join(docs.asked).count("Brew the tea") == 1


def test_a_teams_labels_and_edits_stay_while_a_new_one_arrives(docs):
    own = {"item.label.Our shop": {"message": "Boutique", "description": "Navbar item"}}
    init(docs, DOCUSAURUS | {NAVBAR: json.dumps(own, indent=2)})
    docs.translate()
    docs.replace(NAVBAR, pseudo("Learn more"), "En savoir plus")
    docs.replace("site/links.ts", "[{", "[{label: 'Our farm', href: 'https://farm.test/'}, {")
    docs.translate()
    assert docs.asked == ["Our farm"]
    assert json.loads(docs.read(NAVBAR)) == own | {
        "item.label.Learn more": {"message": "En savoir plus"},
        "item.label.Our farm": {"message": pseudo("Our farm")},
    }


def test_computed_locales_are_left_to_a_person(docs):
    config = DOCUSAURUS[CONFIG].replace(
        "  title:", "  i18n: {locales: process.env.LOCALES.split(',')},\n  title:"
    )
    assert "Add 'fr' to `i18n.locales`." in init(docs, DOCUSAURUS | {CONFIG: config}).out
    assert "'fr'" not in docs.read(CONFIG)


def test_a_locale_that_would_fail_the_build_is_not_turned_on(docs):
    twice = "export default {main: [{'Same name': ['brew']}, {'Same name': ['more/pots/pot']}]};\n"
    assert "its own `key`" in init(docs, DOCUSAURUS | {"site/sidebars.js": twice}).out
    assert docs.read(CONFIG) == DOCUSAURUS[CONFIG]
    assert "The language is not turned on in the site" in gaps(docs)


def test_the_repositorys_code_is_never_run(docs):
    code = "import {writeFileSync} from 'fs';\nwriteFileSync('ran', '');\nconst a = [...a, b()];\n"
    init(docs, DOCUSAURUS | {"site/links.ts": code + "export const links = a;\n"})
    docs.translate()
    assert not list(docs.root.rglob("ran"))
    assert gaps(docs) == {"Labels that are computed during the build": ["site/links.ts:3"]}


def test_a_config_that_cannot_be_read_costs_only_its_labels(docs):
    init(docs, DOCUSAURUS)
    docs.translate()
    docs.write("site/docs/more/pots/_category_.yml", "label: [\n")
    [note] = docs.translate(code=1).notes
    assert "_category_.yml cannot be read" in note["message"]
    assert docs.exists(NAVBAR)


def test_starlight_keeps_its_own_translations_and_the_sources_address(docs):
    init(docs, STARLIGHT)
    docs.translate()
    assert list(json.loads(docs.read("languages/fr.json"))) == ["First cups", "Just added"]
    assert "slug: fr/tea/brew\n" in docs.read("src/content/docs/fr/brew.md")


def test_a_locale_that_vitepress_has_is_left_alone(docs):
    path = "docs/.vitepress/config.mjs"
    config = VITEPRESS[path].replace(
        "  title", "  locales: {root: {label: 'English'}, fr: {label: 'FR'}},\n  title"
    )
    init(docs, VITEPRESS | {path: config})
    docs.translate()
    assert (docs.read(path), docs.exists("docs/.vitepress/languages")) == (config, False)


def test_hugo_is_given_only_what_its_own_locale_lacks(docs):
    config = (
        HUGO["hugo.yaml"]
        + "languages:\n  en: {weight: 1}\n  fr: {weight: 2, menus: {main: [{name: Tasses}]}}\n"
    )
    init(docs, HUGO | {"hugo.yaml": config})
    docs.translate()
    assert json.loads(docs.read("config/_default/languages.fr.json")) == {
        "copyright": pseudo("Made by the tea club")
    }


def test_what_stays_english_is_named_with_its_remedy(docs):
    init(docs, DOCUSAURUS, "--source", "site/docs")
    docs.write("site/src/pages/index.tsx", "")
    docs.write("site/docs/old.rst", "")
    docs.write("site/parts/_lid.mdx", "Use a lid.\n")
    docs.write("site/docs/brew.md", f"import Lid from '@site/parts/_lid.mdx';\n\n{GUIDE}")
    docs.write("site/parts/_cup.markdown", "Use a cup.\n")
    docs.write("site/docs/pour.md", "import Cup from '../parts/_cup.markdown';\n")
    found = gaps(docs)
    assert "site/versioned_docs/version-1/old.md" in found.pop("Content that no entry of `files` covers")
    assert found == {
        "Pages that are components, not Markdown": ["site/src/pages/index.tsx"],
        "Pages in a format that is not read": ["site/docs/old.rst"],
        "Files that pages include": ["site/parts/_cup.markdown", "site/parts/_lid.mdx"],
    }
    for command in (["doctor"], ["status"], ["status", "--markdown"]):
        assert "Convert them to Markdown" in docs.run(*command).out
    docs.run("init")
    assert "Content that no entry of `files` covers" not in gaps(docs)


@pytest.mark.parametrize(
    "languages",
    ["languages: [de]", "languages: de", "languages:\n- de  # first", "Languages:\n  de: {toc: false}"],
)
@pytest.mark.parametrize(
    "files",
    [
        "files:\n  - source: docs\n    target: i/{lang}/{path}",
        "files:\n  source: docs\n  target: i/{lang}/{path}",
    ],
)
def test_an_existing_config_gets_what_it_lacks(docs, languages, files):
    for path, text in HUGO.items():
        docs.write(path.replace("content/", "docs/"), text.replace("params:", "contentDir: docs\nparams:"))
    docs.write(".para.yml", f"# Ours.\n{languages}\n{files}\n# The end.\n")
    run = docs.run("init", "--lang", "zh-CN")
    config = load_config(docs.root, {})
    assert (list(config.languages), config.folder("zh-CN"), config.navigation) == (
        ["de", "zh-CN"],
        "zh-cn",
        (".",),
    )
    assert [each.source for each in config.files] == ["docs", "i18n/en.yaml"], run.out
    assert docs.read(".para.yml").count("# ") == 2 + ("#" in languages)


def test_text_that_comes_from_paths_or_code_is_named(docs):
    init(docs, HUGO | {"content/notes/cup.md": "# Cups\n\n::: tea.Cup\n"})
    assert gaps(docs) == {
        "Pages and sections that are named after their path": ["content/notes", "content/notes/cup.md"],
        "Text that the build takes from code or data": ["content/notes/cup.md"],
    }


def test_without_a_site_it_lists_the_likely_folders(docs):
    (docs.root / ".para.yml").unlink()
    for path in ("README.md", "book/en/a.md", "book/en/b/c.md", "src/x/README.md", "src/y/README.md"):
        docs.write(path, GUIDE)
    run = docs.run("init", "--lang", "fr")
    assert (run.code, docs.exists(".para.yml")) == (2, False)
    assert "Likely folders: book/en (2 pages)." in run.err


def test_navigation_must_name_a_site(docs):
    docs.configure(navigation=["docs"])
    assert "holds no config" in docs.translate(code=2).err


def test_an_overlay_keeps_paths_and_copies_nothing(docs):
    init(docs, MKDOCS)
    docs.translate()
    assert "(guide/brew.md)" in docs.read("languages/fr/docs/index.md")
    assert not docs.exists("languages/fr/docs/cup.svg")


@pytest.mark.parametrize(
    ("path", "config"),
    [
        (CONFIG, "const {themeConfig} = require('./theme');\nexport default {themeConfig};\n"),
        (CONFIG, "import * as all from './all';\nexport default {themeConfig: {footer: all.footer}};\n"),
        (
            "docs/.vitepress/config.mjs",
            "import {theme} from '@/theme';\nexport default {themeConfig: theme};\n",
        ),
    ],
)
def test_a_theme_that_cannot_be_followed_is_a_gap(docs, path, config):
    init(docs, {path: config, "docs/a.md": GUIDE})
    assert "Labels that are computed during the build" in gaps(docs)


def test_pushed_items_and_a_sites_own_theme_labels_are_found(docs):
    config = (
        "const nav = [];\nnav.push({text: 'Our shop'});\n"
        "export default {themeConfig: {nav, darkModeSwitchLabel: 'Colours', notFound: {title: 'Lost'}}};\n"
    )
    init(docs, VITEPRESS | {"docs/.vitepress/config.mjs": config})
    docs.translate()
    assert {"Our shop", "Colours", "Lost"} <= json.loads(
        docs.read("docs/.vitepress/languages/fr.json")
    ).keys()


@pytest.mark.parametrize(("version", "anchor"), [("^2.4.0", " {#cups}"), ("3.10.2", " \\{#cups}")])
def test_each_version_of_docusaurus_gets_the_anchor_that_it_hides(docs, version, anchor):
    manifest = json.dumps({"dependencies": {"@docusaurus/core": version}})
    init(docs, DOCUSAURUS | {"site/package.json": manifest, "site/docs/brew.md": "## Cups\n"})
    docs.translate()
    page = docs.read("site/i18n/fr/docusaurus-plugin-content-docs/current/brew.md")
    assert page.startswith(f"## {pseudo('Cups')}{anchor}\n")


def test_a_vitepress_config_among_the_pages_is_a_gap_until_the_language_has_its_own(docs):
    layer = "export default {themeConfig: {nav: [{text: 'Our lids', link: '/'}]}}\n"
    init(docs, VITEPRESS | {"docs/guide/config.ts": layer, "docs/snippets/config.js": "export const a = 1\n"})
    assert gaps(docs) == {"Labels in configs among the pages": ["docs/guide/config.ts"]}
    docs.write("docs/fr/guide/config.ts", layer)
    assert gaps(docs) == {}


def test_a_vitepress_config_that_a_plugin_extends_is_a_gap(docs):
    config = "import {withMenu} from 'menu'\nexport default withMenu({title: 'Teapot'}, {top: 'docs'})\n"
    init(docs, VITEPRESS | {"docs/.vitepress/config.mjs": config})
    assert list(gaps(docs)) == ["Labels that are computed during the build"]
