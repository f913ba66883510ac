"""`para-bot glossary`."""

import pytest

from para_bot.quality.glossary import parse_glossary

PAGE = [
    ("Copy the token from Acme.", "Copiez le jeton depuis Acme.", "从 Acme 复制令牌。"),
    ("A token is valid for a day.", "Un jeton est valable un jour.", "令牌一天内有效。"),
    (
        "Never share your tokens with Acme.",
        "Ne partagez jamais vos jetons avec Acme.",
        "切勿把令牌交给 Acme。",
    ),
    ("Open the side panel in Acme.", "Ouvrez la barre latérale dans Acme.", "在 Acme 中打开侧边栏。"),
    ("The side panel is narrow.", "La barre latérale est étroite.", "侧边栏很窄。"),
    ("You can hide a side panel.", "Vous pouvez masquer une barre latérale.", "你可以隐藏侧边栏。"),
    ("Install the plugin.", "Installez le greffon.", "安装插件。"),
    ("A plugin can fail.", "Un greffon peut échouer.", "插件可能失败。"),
    ("Remove each plugin.", "Retirez chaque greffon.", "删除每个插件。"),
    ("Write a plugin.", "Écrivez un greffon.", "编写插件。"),
    ("Test your plugin.", "Testez votre extension.", "测试您的插件。"),
    ("The plugin is ready.", "Cette extension est prête.", "插件已就绪。"),
    ("Publish the plugin.", "Publiez une extension.", "发布插件。"),
]


def write_pairs(docs, pairs, languages=("fr",)):
    docs.configure(languages=list(languages))
    for lang, texts in zip(("en", *languages), zip(*pairs, strict=True), strict=True):
        docs.write(f"docs/{lang}/a.md", "".join(f"## {n}\n\n{text}\n\n" for n, text in enumerate(texts)))


@pytest.fixture
def site(docs):
    write_pairs(docs, PAGE, ("fr", "zh"))
    return docs


def loaded(run, lang, name="glossary.json"):
    assert run.code == 0, run.err
    return {term.source: term.target for term in parse_glossary(run.out.encode(), name).terms(lang)}


@pytest.mark.parametrize("name", ["terms.json", "terms.YML", "terms.csv", "terms.tsv"])
def test_it_prints_a_glossary_like_the_configured_one_and_touches_nothing(site, name):
    site.write(name, "")
    site.configure(glossary=name)
    before = site.files()
    run = site.run("glossary")
    french = {"token": "jeton", "side panel": "barre latérale", "plugin": "greffon", "Acme": "Acme"}
    assert loaded(run, "fr", name) == french
    assert loaded(run, "zh", name) == {
        "token": "令牌",
        "side panel": "侧边栏",
        "plugin": "插件",
        "Acme": "Acme",
    }
    assert "[fr] plugin: greffon (4), extension (3)" in run.err
    assert "[zh]" not in run.err
    assert site.files() == before
    assert not site.model.paths


def test_terms_of_the_glossary_are_left_out(site):
    site.write("terms.csv", "term,fr\nTokens,clé\nside-panel,volet\n")
    site.configure(glossary="terms.csv")
    assert loaded(site.run("glossary", "--format", "json"), "fr").keys() == {"plugin", "Acme"}


def test_json_for_one_language(site):
    found = site.run("glossary", "--json", "--lang", "fr", "--limit", "1").json
    seen = [{"text": "greffon", "sentences": 4}, {"text": "extension", "sentences": 3}]
    assert found == {
        "pages": 1,
        "terms": [{"term": "plugin", "texts": 7, "keep": False, "translations": {"fr": seen}}],
        "inconsistent": [{"term": "plugin", "language": "fr", "translations": seen}],
    }


def test_state_changes_nothing(site):
    before = site.run("glossary")
    site.translate()
    assert site.run("glossary") == before


def test_a_site_with_no_translation_gets_terms_to_fill_in(site):
    site.configure(languages=["no"])
    run = site.run("glossary", "--format", "yaml")
    assert loaded(run, "no", "glossary.yml") == {"Acme": "Acme"}
    assert "token: {'no': ''}" in run.out


@pytest.mark.parametrize("kind", ["json", "yaml", "csv", "tsv"])
def test_a_site_with_no_terms_gets_an_empty_glossary(docs, kind):
    docs.write("docs/en/a.md", "Hello.\n")
    assert loaded(docs.run("glossary", "--format", kind), "fr", f"glossary.{kind}") == {}


def test_a_page_that_cannot_be_read_is_named_and_the_rest_counts(site):
    site.write("docs/en/b.md", b"Caf\xe9 \xff\n")
    run = site.run("glossary", "--lang", "fr")
    assert "docs/en/b.md: Skipped" in run.err
    assert loaded(run, "fr")["token"] == "jeton"


def test_a_cognate_keeps_its_own_spelling_and_an_acronym_loses_its_plural(docs):
    docs.write(
        "docs/en/a.md", "Name the class in URLs.\n\nA class is not for URLs.\n\nTest each class with URLs.\n"
    )
    french = "Nommez la classe dans les URL.\n\nUne classe ne sert pas aux URL.\n\n"
    french += "Testez chaque classe avec des URL.\n"
    docs.write("docs/fr/a.md", french)
    assert loaded(docs.run("glossary"), "fr") == {"class": "classe", "URL": "URL"}


def test_another_joining_word_is_no_other_translation(docs):
    verbs = {"Add": "Ajoutez", "Read": "Lisez", "Test": "Testez", "Move": "Bougez", "Copy": "Copiez"}
    verbs |= {"Stop": "Cessez", "Save": "Gardez"}
    joints = ["de"] * 4 + ["du"] * 3
    write_pairs(
        docs,
        [
            (f"{verb} the build file.", f"{french} le fichier {joint} montage.")
            for (verb, french), joint in zip(verbs.items(), joints, strict=True)
        ],
    )
    run = docs.run("glossary")
    assert loaded(run, "fr") == {"build file": "fichier de montage"}
    assert "several ways" not in run.err


def test_a_phrase_does_not_get_the_translation_of_one_of_its_words(docs):
    write_pairs(
        docs,
        [
            ("Read the virtual DOM.", "Lisez le DOM virtuel."),
            ("Build a virtual DOM.", "Montez un DOM virtuel."),
            ("Save the virtual DOM.", "Gardez le DOM virtuel."),
            ("Copy the virtual DOM.", "Copiez le DOM virtuel."),
            ("Walk the virtual DOM.", "Parcourez l'arbre virtuel du DOM."),
            ("Test the virtual DOM.", "Testez la copie virtuelle du DOM."),
            *((f"{verb} the DOM.", f"{verb}ez le DOM.") for verb in ("Mont", "Test", "Chang", "Vid", "Clon")),
        ],
    )
    assert loaded(docs.run("glossary"), "fr")["virtual DOM"] == "DOM virtuel"


def test_a_plural_that_loses_its_accent_counts_for_the_singular(docs):
    pairs = [
        ("Read the option.", "Lee la opción."),
        ("Add the options.", "Añade las opciones."),
        ("Copy the options.", "Copia las opciones."),
        ("Save the options.", "Guarda las opciones."),
    ]
    write_pairs(docs, pairs, ["es"])
    assert loaded(docs.run("glossary"), "es") == {"option": "opción"}
