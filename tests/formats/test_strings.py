"""Files of strings: translated by key, with their layout, their placeholders and people's work intact."""

import json
import random
import tomllib

import pytest
import yaml

from para_bot.formats.strings.encoding import decode_strings
from para_bot.formats.strings.language_keys import Codes
from tests.fakes.model_server import pseudo

FILES = {
    "json": '{\n\t"home": "Go home",\n\t"count": 3,\n'
    '\t"menu": {"open": "Open it", "more": ["Show more", null]}\n}\n',
    "yml": (
        "# The menu\nhome: Go home  # short\ncount: 3\n\nmenu: &menu\n  # A button\n  open: 'Open it'\n"
        "  more:\n  - >-\n    Show more\n  - ~\nsame: !ENV HOME\n"
    ),
    "toml": (
        '# The menu\nhome = "Go home"  # short\ncount = 3\nday = 2026-01-02 03:04:05\n\n[menu]\n# A button\n'
        'open = "Open it"\nmore = ["Show more", true]\n'
    ),
}
LOAD = {"json": json.loads, "yml": yaml.safe_load, "toml": tomllib.loads}
each_notation = pytest.mark.parametrize("ext", FILES)


def strings(docs, ext, text, **keys):
    docs.write(f"i18n/en.{ext}", text)
    docs.configure(files=[{"source": f"i18n/en.{ext}", "target": f"i18n/{{lang}}.{ext}", **keys}])
    return f"i18n/en.{ext}", f"i18n/fr.{ext}"


def marked(text, *phrases):
    for phrase in phrases:
        text = text.replace(phrase, pseudo(phrase))
    return text


def dumped(ext, value, indent=2):
    if ext == "toml":
        tables = {key: inner for key, inner in value.items() if isinstance(inner, dict)}
        pairs = "".join(f"{key} = {json.dumps(value[key])}\n" for key in value if key not in tables)
        for name, inner in tables.items():
            pairs += f"\n[{name}]\n" + "".join(f"{key} = {json.dumps(inner[key])}\n" for key in inner)
        return pairs
    return (
        json.dumps(value, indent=indent)
        if ext == "json"
        else yaml.dump(value, indent=indent, sort_keys=False)
    )


@each_notation
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_strings_change(docs, ext, start, newline):
    text = start + FILES[ext].replace("\n", newline)
    _, target = strings(docs, ext, text)
    docs.translate()
    assert docs.read(target) == marked(text, "Go home", "Open it", "Show more")
    assert [page["action"] for page in docs.translate().pages] == ["unchanged"]
    assert docs.run("check").code == 0


@each_notation
def test_keys_come_and_go_around_a_persons_work(docs, ext):
    source, target = strings(
        docs, ext, dumped(ext, {"a": "Old news", "menu": {"b": "Open it", "c": "Shut it"}})
    )
    docs.translate()
    own = {"menu": {"c": "Fermer", "few": "Quelques", "b": pseudo("Open it")}, "a": pseudo("Old news")}
    comment = "" if ext == "json" else "\n# Relu par Ana\n"
    docs.write(target, dumped(ext, own, indent=4) + comment)
    new = {
        "menu": {"b": "Open it", "d": "Save it", "c": "Shut it"},
        "top": "Go up",
        "more": {"e": "Show more"},
    }
    docs.write(source, dumped(ext, new))
    docs.translate()
    assert LOAD[ext](docs.read(target)) == {
        "menu": {"b": pseudo("Open it"), "d": pseudo("Save it"), "c": "Fermer", "few": "Quelques"},
        "top": pseudo("Go up"),
        "more": {"e": pseudo("Show more")},
    }
    assert comment in docs.read(target)
    assert "Open it" not in "".join(docs.asked)


@each_notation
@pytest.mark.parametrize("seed", range(8))
def test_random_edits_on_both_sides_keep_every_key_and_edit(docs, ext, seed):
    chance, words = random.Random(seed), "open close save print share copy move".split()

    def text():
        return " ".join(chance.sample(words, 3)).capitalize()

    value, edits = {"menu": {"k": text()}}, {}
    source, target = strings(docs, ext, "")
    for step in range(5):
        for _ in range(3):
            table = value.setdefault(chance.choice(["menu", "help", "form"]), {})
            table[f"k{step}{chance.randrange(3)}"] = text()
        value = {name: dict(chance.sample(list(value[name].items()), len(value[name]))) for name in value}
        docs.write(source, dumped(ext, value))
        docs.translate()
        found = LOAD[ext](docs.read(target))
        assert {name: set(found[name]) for name in found} == {name: set(value[name]) for name in value}
        assert all(found[name][key] == edit for (name, key), edit in edits.items())
        name = chance.choice(list(found))
        key = chance.choice(list(found[name]))
        found[name][key] = edits[name, key] = f"Texte relu numéro {step}"
        docs.write(target, dumped(ext, dict(reversed(found.items())), indent=chance.choice([2, 4])))


def test_a_list_item_is_known_by_its_id(docs):
    source, target = strings(docs, "yml", "- id: home\n  translation: Go home\n")
    docs.write(target, "- id: home\n  translation: Accueil\n")
    docs.translate()
    docs.write(source, "- id: search\n  translation: Find it\n" + docs.read(source))
    docs.translate()
    assert (
        docs.read(target)
        == f"- id: search\n  translation: {pseudo('Find it')}\n- id: home\n  translation: Accueil\n"
    )


def test_an_existing_file_is_adopted_and_its_blank_values_are_filled(docs):
    _, target = strings(docs, "json", '{"a": "Go home", "b": "Open it", "c": ""}')
    docs.write(target, '{"b": "", "a": "Accueil", "c": ""}')
    docs.translate()
    assert docs.read(target) == f'{{"b": "{pseudo("Open it")}", "a": "Accueil", "c": ""}}'


def test_a_removed_key_quotes_what_a_person_wrote(docs):
    source, target = strings(docs, "toml", 'a = "Go home"\nb = "Open it"\n')
    docs.translate()
    docs.replace(target, pseudo("Go home"), "Accueil")
    docs.write(source, 'b = "Open it"\n')
    [note] = docs.translate().notes
    assert "Accueil" in note["text"]
    assert docs.read(target) == f'b = "{pseudo("Open it")}"\n'


def test_keys_chooses_what_is_translated(docs):
    text = "type: plain text\nnav:\n  - label: Go home\n    icon: small house\nform:\n  ok: Send it\n"
    _, target = strings(docs, "yml", text, keys=["label", "for*"])
    docs.translate()
    assert docs.read(target) == marked(text, "Go home", "Send it")


@pytest.mark.parametrize(
    ("string", "phrases"),
    [
        ("Found {count} pages", ["Found", "pages"]),
        ("Hello {{ .Name }} and {{name}}", ["Hello", " and "]),
        ("Moved %s to %1$s and %(where)s", ["Moved", " to ", " and "]),
        ('Read <a href="/terms">the rules</a>\nbefore you go ', ["Read", "the rules", "before you go"]),
        ("See [the rules](https://example.com/a) or :name", ["See", "the rules", " or "]),
        ("See @:menu.water-level and @.lower:{'a b'} or @:(c)", ["See", " and ", " or "]),
        ("Greet %<who>s and %1 and :Name and :userName or $(it)", ["Greet", " and ", " or "]),
        ('Greet $t(cups, {"n": f(1)}) and %#@cups@ or <%= who %>', ["Greet", " and ", " or "]),
        ("Sent %A, %-d %B %Y around %H:%M", ["Sent", "around"]),
        ("Posted Monday, January 2, 2006 at 3:04 PM by us", ["Posted", "by us"]),
        ("Type '{name}' or '{' here", ["Type", " or ", "here"]),
    ],
)  # fmt: skip
def test_placeholders_stay(docs, string, phrases):
    _, target = strings(docs, "json", json.dumps({"a": string}))
    docs.translate()
    assert json.loads(docs.read(target)) == {"a": marked(string, *phrases)}
    assert not set("{}%") & set("".join(docs.asked))


@pytest.mark.parametrize("reply", ["Vers <x2/> depuis <x1/> déplacé", "Déplacé <x1/> vers {<x2/> enfin"])
def test_a_reply_that_would_break_the_string_is_refused(docs, reply):
    _, target = strings(docs, "json", '{"a": "Moved %s into %d now"}')
    docs.model.answer = lambda _: reply
    assert docs.translate(code=1).totals["pending"] == 1
    assert json.loads(docs.read(target)) == {"a": "Moved %s into %d now"}


def test_an_apostrophe_does_not_quote_a_placeholder(docs):
    _, target = strings(docs, "json", '{"a": "Open the {thing} now"}')
    docs.model.answer = lambda _: "Ouvrez l'<x1/> maintenant"
    docs.translate()
    assert json.loads(docs.read(target)) == {"a": "Ouvrez l’{thing} maintenant"}


def test_a_translation_that_yaml_would_misread_gets_quotes(docs):
    _, target = strings(docs, "yml", "a: Note this well\nb: |\n  First line\n  Second line\n")
    docs.model.answer = lambda text: pseudo(text).replace(pseudo("Note "), "Note: ")
    docs.translate()
    assert yaml.safe_load(docs.read(target))["a"] == f"Note: {pseudo('this well')}"
    assert docs.read(target).endswith(f"b: |\n  {pseudo('First line')}\n  {pseudo('Second line')}\n")


@pytest.mark.parametrize(
    ("ext", "text", "cause"),
    [
        ("json", '{"a": "Go home",}', "not valid JSON"),
        ("json", '{"a": "Go home", "a": "Go up"}', "`a` is there twice"),
        ("yml", "a: [Go home\n", "not valid YAML"),
        ("yml", "a: Go home\n---\nb: Go up\n", "several YAML documents"),
        ("toml", "a = Go home\n", "not valid TOML"),
    ],
)
def test_a_broken_file_is_skipped_with_the_cause(docs, ext, text, cause):
    _, target = strings(docs, ext, text)
    [note] = docs.translate(code=1).notes
    assert cause in note["message"]
    assert not docs.exists(target)


@pytest.mark.parametrize(
    ("entry", "remedy"),
    [
        ({"source": "en.json", "target": "{lang}.yml"}, "must end like its source"),
        ({"source": "docs", "target": "{lang}/{path}", "keys": ["a"]}, "`also_translate`"),
    ],
)
def test_a_wrong_entry_is_refused(docs, entry, remedy):
    docs.configure(files=[entry])
    assert remedy in docs.translate(code=2).err


@pytest.mark.parametrize(
    ("notation", "text"),
    [
        ("yaml", "---\n# top\n- - a\n  - b\n-   c: &x {d: e, f: [g , h], }\n    i:\n    j: *x\n\n# end\n"),
        ("yaml", 'a:   # why\n\n    # how\n    b: >\n      long\n      text\n\n    c: "two\n      lines"\n'),
        (
            "toml",
            "[[a.b]]\nid = 'x'\n[a.b.c]\nd.e = {f = 1, g = [\n  'h', # i\n]}\n[[a.b]]\nj = '''\nk'''\n[l]\n",
        ),
        ("json", '[ {"a" : { } , "b\\n": "\\ud83d"} ,\n1e3, [] ]'),
    ],
)
def test_a_file_is_saved_as_it_was_read(notation, text):
    lines, encoding = decode_strings(text.encode(), 1000, notation, Codes("en", "fr", "fr"))
    assert encoding.encode(lines).decode() == text


def test_a_comment_that_loses_its_key_is_quoted(docs):
    source, target = strings(docs, "yml", "a: Go home\nb: Open it\n")
    docs.write(target, "# Un brouillon\n")
    assert [note["text"] for note in docs.translate().notes] == ["# Un brouillon"]
    docs.replace(target, pseudo("Open it"), pseudo("Open it") + " # validé")
    docs.replace(source, "b:", "c:")
    assert [note["text"] for note in docs.translate().notes] == ["# validé"]


def test_a_string_that_a_person_emptied_stays_empty(docs):
    source, target = strings(docs, "json", '{"a": " items left"}')
    docs.translate()
    docs.write(target, '{"a": ""}')
    docs.translate()
    docs.write(source, '{"a": " items left", "b": 1}')
    docs.translate()
    assert json.loads(docs.read(target)) == {"a": "", "b": 1}


def test_copies_and_nulls_in_an_adopted_file_are_translated(docs):
    _, target = strings(docs, "json", '{"a": "Read the whole guide", "b": "Help", "c": "Open it"}')
    docs.write(target, '{"a": "Lire tout le guide", "b": "Help", "c": null}')
    docs.translate()
    assert json.loads(docs.read(target)) == {
        "a": "Lire tout le guide",
        "b": pseudo("Help"),
        "c": pseudo("Open it"),
    }


def test_a_persons_alias_is_never_left_without_its_anchor(docs):
    source, target = strings(docs, "yml", "a: Go home\nb: Go back\n")
    docs.write(target, "a: &x Retour\nb: *x\n")
    docs.translate()
    docs.write(source, "b: Go back\n")
    docs.translate(code=1)
    assert docs.read(target) == "a: &x Retour\nb: *x\n"


def test_switches_and_rarer_placeholders_stay(docs):
    text = "on_top: yes\nflag: off\na: Greet %name% and __user__ and [[who]] and %e\n"
    _, target = strings(docs, "yml", text)
    docs.translate()
    assert docs.read(target) == marked(text, "Greet", " and ")


@pytest.mark.parametrize(
    "item",
    ["- id: blog\n  label: {}\n  url: /blog\n", "- label: {}\n  rank: 2\n", "- {{id: blog, label: {}}}\n",
     "- id: more\n  links:\n  - id: blog\n    label: {}\n"],
)  # fmt: skip
def test_a_persons_item_that_the_source_dropped_stays_whole(docs, item):
    docs.configure(files=[{"source": "en.yml", "target": "{lang}.yml"}], hand_edits="suggest")
    first = "items:\n- id: app\n  label: {}\n"
    docs.write("en.yml", first.format("Get the app") + item.format("Our blog"))
    docs.write("fr.yml", theirs := first.format("Obtenir l'appli") + item.format("Notre blogue"))
    docs.translate()
    docs.write("en.yml", first.format("Get the app") + "footer: Made with care\n")
    for _ in range(2):
        docs.translate(code=None)
        assert docs.read("fr.yml") == f"{theirs}footer: {pseudo('Made with care')}\n"
