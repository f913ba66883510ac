"""Mintlify's `docs.json` refers to a navigation for each language, which follows the source's."""

import json

import pytest

from para_bot.config import load_config
from para_bot.instalment.order import in_reading_order
from para_bot.site.pages import Site
from tests.fakes.model_server import pseudo
from tests.generators.starters import MINTLIFY, TITLED, init, set_up

FRENCH = "languages/fr.json"
REFERENCE = {"language": "fr", "$ref": f"./{FRENCH}"}


def read(docs, path):
    return json.loads(docs.read(path))


def site(navigation, **files):
    return MINTLIFY | {"docs.json": json.dumps({"navigation": navigation})} | files


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_the_navigation_becomes_the_default_languages(docs, indent):
    before = json.loads(MINTLIFY["docs.json"])
    set_up(docs, MINTLIFY | {"docs.json": json.dumps(before, indent=indent)}, "fr,nb")
    source, french, norwegian = read(docs, "docs.json")["navigation"]["languages"]
    assert source == {"language": "en", "default": True} | before["navigation"]
    assert (french, norwegian["language"], read(docs, FRENCH)) == (REFERENCE, "no", {})


def test_labels_are_translated_and_paths_lead_to_translations(docs):
    init(docs, MINTLIFY)
    docs.translate()
    groups = [{"group": pseudo("First cups"), "icon": "mug", "pages": ["fr/index", "fr/guide/brew"]}]
    specification = {"source": "/cups.json", "directory": "fr/api-reference"}
    assert read(docs, FRENCH) == {
        "navbar": {"links": [{"label": pseudo("Start here"), "href": "/fr/guide/brew"}]},
        "tabs": [
            {"tab": pseudo("All guides"), "groups": groups},
            {"tab": pseudo("For programs"), "openapi": specification},
        ],
    }


def test_it_follows_the_source_and_keeps_a_persons_label(docs):
    init(docs, MINTLIFY)
    docs.translate()
    docs.replace(FRENCH, pseudo("First cups"), "Premières tasses")
    config = read(docs, "docs.json")
    groups = config["navigation"]["languages"][0]["tabs"][0]["groups"]
    groups[0]["pages"] = ["guide/brew", "pots"]
    groups.insert(0, {"group": "Welcome in", "pages": ["index"]})
    docs.write("docs.json", json.dumps(config))
    docs.write("pots.mdx", TITLED)
    docs.translate()
    assert read(docs, FRENCH)["tabs"][0]["groups"] == [
        {"group": pseudo("Welcome in"), "pages": ["fr/index"]},
        {"group": "Premières tasses", "icon": "mug", "pages": ["fr/guide/brew", "fr/pots"]},
    ]


def test_a_page_that_gets_no_translation_is_left_out_with_its_empty_group(docs):
    groups = [{"group": "Welcome in", "pages": ["index"]}, {"group": "Guides", "pages": ["guide/brew"]}]
    init(docs, site({"groups": groups}))
    docs.replace(".para.yml", "# exclude: [drafts/]", "exclude: [guide/]")
    docs.translate()
    assert read(docs, FRENCH) == {"groups": [{"group": pseudo("Welcome in"), "pages": ["fr/index"]}]}


def test_references_are_followed_and_a_source_folder_is_replaced(docs):
    languages = [{"language": "de", "pages": ["de/a"]}, {"$ref": "./nav/en.json", "default": True}]
    files = {"nav/en.json": json.dumps({"language": "en", "pages": ["en/a"]}), "en/a.mdx": TITLED}
    init(docs, site({"languages": languages}) | files)
    docs.translate()
    assert read(docs, "docs.json")["navigation"]["languages"] == [*languages, REFERENCE]
    assert read(docs, FRENCH) == {"pages": ["fr/a"]}


def test_a_teams_own_language_stays_and_its_missing_pages_are_named(docs):
    languages = [
        {"language": "en", "pages": ["index", "guide/brew"]},
        {"language": "fr", "pages": ["fr/index"]},
    ]
    files = site({"languages": languages})
    init(docs, files)
    docs.translate()
    assert (docs.read("docs.json"), docs.exists(FRENCH)) == (files["docs.json"], False)
    assert "own navigation lacks: fr/guide/brew" in docs.run("doctor").out


@pytest.mark.parametrize(
    ("navigation", "code", "step"),
    [
        ({"pages": ["index"]}, "th", "Mintlify has no code for Thai"),
        ({"versions": [{"version": "1", "languages": [{"language": "en"}]}]}, "fr", "docs.json: Add `"),
    ],
)
def test_what_would_break_the_site_is_left_to_a_person(docs, navigation, code, step):
    assert step in set_up(docs, site(navigation), code).out
    assert read(docs, "docs.json") == {"navigation": navigation}


def test_the_navigation_waits_for_the_instalment_that_has_its_pages(docs):
    init(docs, MINTLIFY)
    order = in_reading_order(Site(docs.root, load_config(docs.root, {})).pages("fr"))
    assert [page.target for page in order] == ["fr/index.mdx", "fr/guide/brew.mdx", FRENCH]


@pytest.mark.parametrize(("present", "code"), [("pt", "pt-PT"), ("fr", "fr-BE"), ("zh-Hant", "zh-HK")])
def test_a_language_is_never_listed_as_another_region(docs, present, code):
    navigation = {"languages": [{"language": "en", "pages": ["index"]}, {"language": present, "pages": []}]}
    assert "Mintlify has no code" in set_up(docs, site(navigation), code).out
    assert read(docs, "docs.json") == {"navigation": navigation}


def test_the_sources_navigation_may_lie_among_the_catalogs(docs):
    languages = [{"language": "en", "$ref": "./languages/en.json"}]
    init(docs, site({"languages": languages}) | {"languages/en.json": '{"pages": ["index"]}'})
    docs.translate()
    assert read(docs, FRENCH) == {"pages": ["fr/index"]}
