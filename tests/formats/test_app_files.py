"""Rails's files, ARB and JSON with comments; and the strings in them that are no prose."""

import json

import pytest
import yaml

from tests.fakes.model_server import pseudo


def translated(docs, name, text, lang="fr", theirs=None, **entry):
    docs.configure(languages=[lang], files=[{"source": name.format(lang="en"), "target": name, **entry}])
    docs.write(name.format(lang="en"), text)
    if theirs:
        docs.write(name.format(lang=lang), theirs)
    docs.translate()
    return docs.read(name.format(lang=lang))


@pytest.mark.parametrize(
    ("ext", "text", "lang", "top"),
    [
        ("yml", "---\n# Rails\nTOP:\n  a: &x Go home\n  b: *x\n", "pt-BR", "pt-BR"),
        ("yml", "TOP:\n  a: Go home\n", "no", '"no"'),
        ("json", '{"TOP": {"a": "Go home"}}', "de", "de"),
        ("toml", '[TOP.a]\nb = "Go home"\n\n[TOP.c]\nd = 1\n', "de", "de"),
    ],
)
def test_the_top_key_names_the_new_language(docs, ext, text, lang, top):
    found = translated(docs, f"{{lang}}.{ext}", text.replace("TOP", "en-US"), lang)
    assert found == text.replace("TOP", top).replace("Go home", pseudo("Go home"))


@pytest.mark.parametrize(("top", "wanted"), [("nb", "nb"), ("en", "no")])
def test_a_teams_top_key_stays_unless_it_is_the_sources(docs, top, wanted):
    found = translated(docs, "{lang}.yml", "en:\n  a: Go home\n", "no", f"{top}:\n  a: Hjem\n")
    assert yaml.safe_load(found) == {wanted: {"a": "Hjem"}}
    found = translated(docs, "{lang}.yml", "en:\n  a: Go home\n  b: {c: Go up}\n", "no")
    assert yaml.safe_load(found) == {wanted: {"a": "Hjem", "b": {"c": pseudo("Go up")}}}


@pytest.mark.parametrize("empty", ["---\nfr: {}\n", "fr:\n"])
def test_a_language_that_has_only_its_top_key_is_filled(docs, empty):
    assert (
        translated(docs, "{lang}.yml", "en:\n  a: Go up\n", theirs=empty) == f"fr:\n  a: {pseudo('Go up')}\n"
    )


def test_an_arb_file_names_its_language_and_keeps_its_metadata(docs):
    about = {"description": "On the door", "placeholders": {"who": {"type": "String", "example": "Ana"}}}
    source = {"@@locale": "en", "hi": "Welcome, {who}", "@hi": about}
    found = json.loads(translated(docs, "app_{lang}.arb", json.dumps(source), "pt_BR"))
    assert found == source | {"@@locale": "pt_BR", "hi": pseudo("Welcome") + ", {who}"}
    theirs = '{"@@locale": "de_DE", "hi": "Hallo, {who}"}'
    docs.write("app_de.arb", theirs)
    docs.commit()
    assert translated(docs, "app_{lang}.arb", json.dumps(source), "de") == theirs


def test_comments_in_json_stay(docs):
    text = '// Don\'t edit\n{\n  /* A "b" */\n  "a": "See http://a.test/* now", // why\n'
    text += '  "n": 1// one\n  ,"b": ["Go up",],\n}\n'
    wanted = (
        text.replace("See", pseudo("See")).replace("now", pseudo("now")).replace("Go up", pseudo("Go up"))
    )
    assert translated(docs, "{lang}.jsonc", text) == wanted
    docs.write("en.jsonc", '{"b": ["Go up"]}')
    assert '/* A "b" */' in docs.translate().notes[0]["text"]


def test_date_patterns_and_settings_are_not_prose(docs):
    patterns = [
        "January 2, 2006",
        "Mon, Jan 2",
        "MMMM d, yyyy",
        "dddd, MMMM Do YYYY [at] h:mm A",
        "DD/MM/YYYY",
        "d MMM 'at' HH:mm",
        "%b %d, %Y",
    ]
    kept = {"dates": patterns, "dateFormat": "jS F Y", "icon": "house", "menu": [{"type": "link"}]}
    prose = {"timeFormat": "Time format", "month": "January", "type": "kind", "hint": "Add mm"}
    found = json.loads(translated(docs, "{lang}.json", json.dumps(kept | prose | {"dir": "ltr"}), "ar"))
    assert found == kept | {key: pseudo(text) for key, text in prose.items()} | {"dir": "rtl"}


def test_a_note_for_translators_is_prose_only_if_its_key_is_named(docs):
    text = '{"go": {"message": "Go up", "description": "A button"}}'
    assert translated(docs, "{lang}.json", text) == text.replace("Go up", pseudo("Go up"))
    assert pseudo("A button") in translated(docs, "{lang}.json", text, keys=["message", "description"])


@pytest.mark.parametrize(("more", "theirs"), [("b: Go on\n", ""), ("", "fr: {a: Monter}\nde: {a: Hoch}\n")])
def test_a_top_key_with_others_beside_it_is_refused(docs, more, theirs):
    docs.configure(files=[{"source": "en.yml", "target": "{lang}.yml"}])
    docs.write("en.yml", f"en:\n  a: Go up\n{more}")
    docs.write("fr.yml", theirs)
    assert "has other top keys" in docs.translate(code=1).notes[0]["message"]
    assert (docs.read("fr.yml"), docs.asked) == (theirs, [])
