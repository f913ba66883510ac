"""`init` finds the pages' language, and gives each new language the name that its site needs."""

import json

import pytest
import yaml

from para_bot.config import load_config
from para_bot.languages import closest_code, native_name, standard_code
from para_bot.setup.recognise import recognise
from para_bot.site.tree import Tree
from tests.generators.starters import TITLED, set_up

CURRENT = "docusaurus-plugin-content-docs/current"
CHINESE = "# 泡茶\n\n请先把水烧开，然后把茶叶放进壶里。\n"
TRADITIONAL = "# 泡茶\n\n請先把水燒開，然後把茶葉放進壺裡。\n"
GERMAN = "# Tee kochen\n\nBringen Sie zuerst das Wasser zum Kochen, und wärmen Sie dann die Kanne vor.\n"
ENGLISH = "# Tea\n\nBring the water to the boil first, and then warm the pot before you add the leaves.\n"
SHORT = "# Tea\n"


def docusaurus(i18n):
    config = f"export default {{\n  i18n: {i18n},\n  presets: [['classic', {{}}]],\n}};\n"
    return {"docusaurus.config.js": config, "docs/tea.md": TITLED}


def starlight(options):
    config = f"import s from '@astrojs/starlight';\nexport default {{integrations: [s({{{options}}})]}};\n"
    return {"astro.config.mjs": config, "src/content/docs/tea.md": TITLED}


def hugo(config):
    return {"hugo.toml": f'baseURL = "https://tea.test/"\n{config}', "content/tea.md": TITLED}


def plain(folder, text=TITLED):
    return {"docs/tea.md": TITLED, f"docs/{folder}/tea.md": text}


def test_a_code_has_one_standard_spelling():
    codes = ("pt_br", "ZH-hant-tw", "es-419")
    assert list(map(standard_code, codes)) == ["pt-BR", "zh-Hant-TW", "es-419"]


@pytest.mark.parametrize(
    ("code", "closest"),
    [
        ("zh-CN", "zh"), ("zh-HK", "zh-Hant"), ("zh_tw", "zh-TW"), ("no", "nb"), ("nb-NO", "nb"), ("nn", ""),
        ("pt-PT", "pt"), ("pt-br", "pt-BR"), ("sr-Latn", "sh"), ("sr-Cyrl", "sr"), ("fil", "tl"), ("sw", ""),
    ],
)  # fmt: skip
def test_the_closest_code_has_the_same_language_and_script(code, closest):
    assert closest_code(code, "nb pt-BR pt sh sr tl zh-TW zh-Hant zh".split()) == closest


@pytest.mark.parametrize(
    ("files", "code", "folder"),
    [
        (plain("pt"), "pt-BR", "pt-BR"),
        (plain("pt-BR"), "pt", "pt"),
        (plain("fr"), "fr-CA", "fr-CA"),
        (plain("es"), "es-419", "es-419"),
        (plain("zh-TW"), "zh-HK", "zh-HK"),
        (plain("sr", "Прво прокувајте воду, па чај.\n"), "sr-Latn", "sr-Latn"),
        (plain("sr", "Prvo prokuvajte vodu, pa čaj.\n"), "sr-Latn", "sr"),
        (plain("zh", TRADITIONAL), "zh-CN", "zh-CN"),
        (plain("zh", TRADITIONAL), "zh-TW", "zh"),
        (plain("zh-tw", TRADITIONAL), "zh-Hant", "zh-tw"),
        (plain("zhHans", CHINESE), "zh-CN", "zhHans"),
        (plain("de"), "de-DE", "de"),
        (plain("nb"), "no", "nb"),
        (docusaurus("{locales: ['en', 'zh-Hans']}"), "zh-CN", "zh-Hans"),
        (docusaurus("{locales: ['en']}"), "no", "nb"),
        (docusaurus("{locales: ['en']}"), "pt_br", "pt-BR"),
        (starlight("locales: {root: {lang: 'en'}, br: {lang: 'pt-BR'}}"), "pt-BR", "br"),
        (starlight(""), "zh-Hant", "zh-tw"),
        (hugo('[languages.en]\n[languages.pt]\nlocale = "pt-BR"\n'), "pt-BR", "pt"),
        (hugo('theme = "t"\n') | {"themes/t/i18n/nb.yaml": "a: b\n"}, "no", "nb"),
    ],
)
def test_a_language_gets_the_folder_of_its_own_variant(docs, files, code, folder):
    set_up(docs, files, code)
    assert load_config(docs.root, {}).folder(code) == folder


def test_two_codes_never_share_a_folder(docs):
    set_up(docs, docusaurus("{locales: ['en']}"), "no,nb")
    config = load_config(docs.root, {})
    assert (config.folder("no"), config.folder("nb")) == ("no", "nb")


def test_a_code_that_names_another_scripts_folder_is_refused(docs):
    run = set_up(docs, plain("zh", TRADITIONAL), "zh", code=2)
    assert "--lang zh-Hant" in run.err
    assert not docs.exists(".para.yml")


def test_docusaurus_paths_hold_pages_and_labels(docs):
    i18n = "{path: './words', locales: ['en'], localeConfigs: {'pt-BR': {path: 'brasil'}}}"
    set_up(docs, docusaurus(i18n) | {"docs/more/cup.md": TITLED}, "pt-BR")
    docs.translate()
    assert "locales: ['en', 'pt-BR']" in docs.read("docusaurus.config.js")
    assert docs.exists(f"words/brasil/{CURRENT}/tea.md")
    assert docs.exists(f"words/brasil/{CURRENT}.json")
    assert "site reads" not in docs.run("doctor").out


@pytest.mark.parametrize("setting", ["path: 'words'", "localeConfigs: {fr: {path: 'words'}}"])
def test_doctor_tells_of_a_folder_that_docusaurus_no_longer_reads(docs, setting):
    set_up(docs, docusaurus("{locales: ['en']}"), "fr")
    docs.replace("docusaurus.config.js", "{locales", f"{{{setting}, locales")
    assert "words" in docs.run("doctor").out


@pytest.mark.parametrize(
    ("options", "code", "name"),
    [("", "pt-BR", "pt-BR"), ("locales: {root: {lang: 'en'}, cn: {lang: 'zh-Hans'}}", "zh-CN", "zh-Hans")],
)
def test_starlights_strings_are_named_by_the_locales_tag(docs, options, code, name):
    set_up(docs, starlight(options) | {"src/content/i18n/en.yaml": "edit: Improve this page\n"}, code)
    docs.translate()
    assert {path.name for path in docs.root.glob("src/content/i18n/*")} == {"en.yaml", f"{name}.yaml"}


@pytest.mark.parametrize(
    ("default", "name"), [("en-us", "en-US.yaml"), ("en-gb", "en.yml"), ("en", "EN.yaml")]
)
def test_hugos_strings_are_found_under_any_name_of_the_language(docs, default, name):
    set_up(docs, hugo(f'defaultContentLanguage = "{default}"\n') | {f"i18n/{name}": "more: Read on\n"}, "fr")
    docs.translate()
    assert docs.exists(f"i18n/fr.{name.partition('.')[2]}")


def test_a_bare_no_in_hugos_yaml_is_norwegian(docs):
    config = "baseURL: /\ndefaultContentLanguage: no\nlanguages:\n  no: {weight: 1}\n"
    set_up(docs, {"hugo.yaml": config, "content/tea.md": SHORT}, "fr")
    assert load_config(docs.root, {}).source_language == "no"
    assert [path.name for path in docs.root.glob("config/_default/*")] == ["languages.fr.json"]


def test_a_hugo_site_with_a_host_for_each_language_gets_one_more(docs):
    run = set_up(docs, hugo('[languages.en]\nbaseURL = "https://en.tea.test"\n'), "fr")
    assert json.loads(docs.read("config/_default/languages.fr.json"))["baseURL"] == "https://en.tea.test/fr/"
    assert "Serve public/fr" in run.out


@pytest.mark.parametrize(
    ("files", "language"),
    [
        (docusaurus("{defaultLocale: 'zh-Hans', locales: ['zh-Hans']}") | {"docs/tea.md": SHORT}, "zh-Hans"),
        (docusaurus("{defaultLocale: 'en', locales: ['en']}") | {"docs/tea.md": CHINESE}, "zh"),
        (docusaurus("{defaultLocale: 'ko', locales: ['ko']}") | {"docs/tea.md": ENGLISH}, "en"),
        (starlight("locales: {root: {lang: 'de'}}") | {"src/content/docs/tea.md": SHORT}, "de"),
        ({".vitepress/config.js": "export default {lang: 'zh-CN'}", "zh/tea.md": SHORT}, "zh"),
        ({"book.toml": '[book]\nlanguage = "ja"\n', "src/tea.md": SHORT}, "ja"),
        ({"docs/conf.py": "import myst\nlanguage = 'pt_BR'\n", "docs/tea.md": SHORT}, "pt_BR"),
        ({"README.md": TRADITIONAL, "README.en.md": ENGLISH}, "zh-Hant"),
        ({"docs/tea.md": GERMAN}, "de"),
        ({"docs/tea.md": ENGLISH, "docs/ja/a.md": CHINESE, "docs/ja/b.md": CHINESE}, "en"),
    ],
)
def test_the_source_language_comes_from_the_config_or_the_text(docs, files, language):
    set_up(docs, files, "fr")
    assert load_config(docs.root, {}).source_language == language
    assert "reads as" not in docs.run("doctor").out


def test_text_that_may_be_in_either_of_two_languages_asks_which(docs):
    assert "--from" in set_up(docs, {"README.md": "Сначала вскипятите воду\n"}, "fr", code=2).err


def test_a_target_that_the_site_takes_its_source_for_is_refused(docs):
    files = docusaurus("{defaultLocale: 'en', locales: ['en']}") | {"docs/tea.md": GERMAN}
    assert "Make `de` the default language" in set_up(docs, files, "en", code=2).err


def test_hugo_is_told_the_language_of_its_pages(docs):
    set_up(docs, hugo("[params]\n") | {"content/tea.md": GERMAN}, "en")
    assert docs.read("hugo.toml").startswith('defaultContentLanguage = "de"\n')
    assert {path.name.split(".")[1] for path in docs.root.glob("config/_default/*")} == {"de", "en"}


def test_doctor_notices_a_wrong_source_language(docs):
    docs.write("docs/en/tea.md", GERMAN)
    assert "Set `source_language: de`" in docs.run("doctor").out


def test_a_language_that_the_site_declares_is_no_source_whatever_its_name(docs):
    files = hugo("[languages.en]\n[languages.greek]\n") | {"content/tea.greek.md": "# Τσάι\n"}
    assert "Found 1 page" in set_up(docs, files, "fr").out
    assert [page["source"] for page in docs.translate().pages if "#" not in page["source"]] == [
        "content/tea.md"
    ]


def test_a_translation_into_another_script_of_the_sources_language_is_found(docs):
    set_up(docs, {"README.md": TRADITIONAL * 3, "README.zh-Hans.md": TRADITIONAL * 2 + CHINESE}, "zh-CN")
    assert load_config(docs.root, {}).folder("zh-CN") == "zh-Hans"


def test_the_sources_own_language_is_refused(docs):
    assert "--from" in set_up(docs, {"README.md": GERMAN}, "de", code=2).err


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (starlight("locales: {root: {lang: 'zh-CN'}}") | {"src/content/docs/tea.md": CHINESE}, "zh-Hans"),
        (docusaurus("{defaultLocale: 'de', locales: ['de']}") | {"docs/tea.md": GERMAN}, "de-DE"),
    ],
)
def test_another_code_for_the_sources_language_is_refused(docs, files, code):
    assert "--from" in set_up(docs, files, code, code=2).err


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (starlight("locales: {root: {lang: 'en'}, uk: {lang: 'en-GB'}}"), "uk"),
        (hugo('[languages.en]\n[languages.ca]\nlocale = "fr-CA"\n'), "ca"),
        (
            docusaurus("{defaultLocale: 'en', locales: ['en'], localeConfigs: {en: {htmlLang: 'en-GB'}}}"),
            "en",
        ),
    ],
)
def test_a_code_that_names_another_languages_folder_is_refused(docs, files, code):
    assert f"The site's `{code}` is" in set_up(docs, files, code, code=2).err


def test_a_tag_that_was_copied_to_each_language_is_not_believed(docs):
    config = "".join(f'[languages.{name}]\nlanguageCode = "en-us"\n' for name in ("en", "de"))
    set_up(docs, hugo(config) | {"content/tea.de.md": GERMAN}, "de")
    assert load_config(docs.root, {}).folder("de") == "de"
    assert recognise(Tree(docs.root), "", "").languages["de"] == "de"


def test_starlights_strings_never_take_the_file_of_a_language_with_the_same_tag(docs):
    strings = {"src/content/i18n/en.yaml": "edit: Improve this page\n"}
    set_up(docs, starlight("locales: {root: {lang: 'en'}, fr: {lang: 'en'}}") | strings, "fr")
    docs.translate()
    assert docs.read("src/content/i18n/en.yaml") == "edit: Improve this page\n"
    assert docs.exists("src/content/i18n/fr.yaml")


@pytest.mark.parametrize(
    ("pages", "language", "source", "target"),
    [
        (["en/tea.md"], "en-US", "docs/en", "docs/{lang}/{path}"),
        (["index.md", "en/index.md", "en/tea.md"], "en-US", "docs/en", "docs/{lang}/{path}"),
        (["zh-tw/tea.md", "zh/tea.md"], "zh-Hant", "docs/zh-tw", "docs/{lang}/{path}"),
        (["tea.md", "pt/tea.md"], "pt-BR", "docs", "docs/{lang}/{path}"),
    ],
)
def test_the_source_is_the_folder_of_its_own_variant_and_holds_no_other(
    docs, pages, language, source, target
):
    set_up(docs, {f"docs/{page}": SHORT for page in pages}, "fr", "--from", language)
    files = load_config(docs.root, {}).files[0]
    assert (files.source, files.target) == (source, target)


def test_a_name_with_a_comma_stays_one_value_in_the_i18n_plugin(docs):
    config = "site_name: Tea\nplugins:\n  - i18n: {languages: [{locale: en, name: English, default: true}]}\n"
    set_up(docs, {"mkdocs.yml": config, "docs/tea.md": TITLED}, "sr-Latn-RS")
    _, added = yaml.safe_load(docs.read("mkdocs.yml"))["plugins"][0]["i18n"]["languages"]
    assert added == {"locale": "sr-Latn-RS", "name": native_name("sr-Latn-RS")}
