"""A plural is one message: it gets each form of its language, and a change of its source reaches them all."""

import json
import re
import tomllib

import pytest
import yaml

from tests.fakes.model_server import pseudo, unpseudo

CUPS = {"cups_one": "{{count}} cup is ready", "cups_other": "{{count}} cups are ready"}
SENT = "We sent {n, plural, one {# parcel} other {# parcels}} home."
WYSLANO = "Wysłano {n, plural, one {# paczkę} few {# paczki} many {# paczek} other {# paczki}} do domu."


class App:
    """One file of strings, in English and one other language."""

    def __init__(self, docs, source, lang="pl", theirs=None, ext="json", **settings):
        self.docs, self.source, self.target = docs, f"en.{ext}", f"{lang}.{ext}"
        files = [{"source": self.source, "target": f"{{lang}}.{ext}"}]
        docs.configure(languages=[lang], files=files, **settings)
        self.write(self.source, source)
        if theirs:
            self.write(self.target, theirs)

    def write(self, path, value):
        self.docs.write(path, value if isinstance(value, str) else json.dumps(value, indent=2))

    def text(self, source=None, code=0):
        """Translate, after any change of the source, and return the file without the model's marks."""
        if source:
            self.write(self.source, source)
        self.run = self.docs.translate(code=code)
        return unpseudo(self.docs.read(self.target))

    def values(self, source=None, code=0):
        return json.loads(self.text(source, code))

    @property
    def asked(self):
        return [re.sub(r"^\d+\. ", "", line) for text in self.docs.asked for line in text.split("\n")]


@pytest.mark.parametrize(
    ("lang", "samples"),
    [
        ("pl", {"one": "1", "few": "2", "many": "5", "other": "1.5"}),
        ("ar", {"zero": "0", "one": "1", "two": "2", "few": "5", "many": "11", "other": "100"}),
        ("pt-BR", {"one": "1", "many": "1000000", "other": "5"}),
        ("ja", {"other": "5"}),
    ],
)
def test_each_form_is_asked_for_with_its_number(docs, lang, samples):
    app = App(docs, CUPS, lang)
    assert app.values() == {f"cups_{x}": CUPS.get(f"cups_{x}", CUPS["cups_other"]) for x in samples}
    assert [text.split()[0] for text in app.asked] == list(samples.values())
    assert docs.run("check").code == 0
    app.values(CUPS | {"new": "Warm the pot"})
    assert app.asked == ["Warm the pot"]


def test_rails_and_hugo_get_their_forms_in_their_own_layout(docs):
    rails = "en:\n  cups:\n    zero: No cups\n    one: One cup\n    # Why\n    other: '%{count} cups' # so\n"
    assert App(docs, rails, "ru", ext="yml").text() == (
        "ru:\n  cups:\n    zero: No cups\n    one: \"%{count} cup\"\n    few: '%{count} cups'\n"
        "    many: '%{count} cups'\n    # Why\n    other: '%{count} cups' # so\n"
    )
    hugo = '[more]\nother = "Read more"\n\n[time]\none = "One minute"\nother = "{{ .Count }} minutes"\n'
    assert tomllib.loads(App(docs, hugo, ext="toml").text()) == {
        "more": {"other": "Read more"},
        "time": {"one": "One minute"} | dict.fromkeys(["few", "many", "other"], "{{ .Count }} minutes"),
    }


@pytest.mark.parametrize(
    ("lang", "source", "keys"),
    [
        ("pl", {"a": "{{count}} cup", "a_plural": "{{count}} cups"}, ["a_0", "a_1", "a_2"]),
        ("de", {"a": "{{count}} cup", "a_plural": "{{count}} cups"}, ["a", "a_plural"]),
        (
            "fr",
            {f"a_ordinal_{x}": "Cup {{count}}" for x in ("one", "two", "other")},
            ["a_ordinal_one", "a_ordinal_other"],
        ),
        (
            "pl",
            {"a_one": "First cup", "a_two": "Next cup", "a_other": "Any cup"},
            ["a_one", "a_two", "a_other"],
        ),
        (
            "pl",
            {"one": "Pick one", "other": "Something else", "spam": "It is spam"},
            ["one", "other", "spam"],
        ),
    ],
)
def test_only_a_plural_gets_other_keys(docs, lang, source, keys):
    assert list(App(docs, source, lang).values()) == keys


@pytest.mark.parametrize(
    ("one", "other", "japanese", "polish"),
    [
        ("First", "Other", "one other", "one other"),
        ("Pick one", "Something else", "one other", "one other"),
        ("Single", "Shared", "one other", "one few many other"),
        ("person", "people", "one other", "one few many other"),
        ("post", "posts", "other", "one few many other"),
        ("A child", "Children", "other", "one few many other"),
        ("One other", "{{count}} others", "other", "one few many other"),
    ],
)
def test_a_key_goes_only_if_the_texts_show_a_plural(docs, one, other, japanese, polish):
    source = {"a": {"one": one, "other": other}, "b_one": one, "b_other": other}
    for lang, keys in (("ja", japanese.split()), ("pl", polish.split())):
        app = App(docs, source, lang)
        found = app.values()
        assert (list(found.pop("a")), list(found)) == (keys, [f"b_{key}" for key in keys])
        before = app.text()
        assert (app.text(), app.asked, docs.run("check").code) == (before, [], 0)


def test_a_form_that_shows_no_number_is_told_its_number_and_is_not_reused(docs):
    app = App(docs, "en:\n  cup: {one: Cup, other: Cups}\n", ext="yml")
    assert list(yaml.safe_load(app.text())["pl"]["cup"]) == ["one", "few", "many", "other"]
    notes = "".join(chat["messages"][0]["content"] for chat in docs.model.chats)
    assert re.findall(r"used with ([\d.]*\d)", notes) == ["2", "5", "1.5"]
    app.text("en:\n  cup: {one: Cup, other: Cups}\n  menu: Cups\n")
    assert app.asked == ["Cups"]


@pytest.mark.parametrize(
    ("reply", "written"),
    [
        ("Gotowe: 1,5 filiżanki", "Gotowe: {{count}} filiżanki"),
        ("Gotowe: ١٫٥ filiżanki", "Gotowe: {{count}} filiżanki"),
        ("Gotowe: półtorej filiżanki", None),
        ("Gotowe: 1,5 z 1,5 filiżanki", None),
    ],
)
def test_the_number_becomes_the_placeholder_again_or_the_reply_is_refused(docs, reply, written):
    docs.model.answer = lambda text: re.sub(r"1\.5 .*", reply, pseudo(text))
    found = App(docs, CUPS).values(code=0 if written else 1)
    assert found["cups_other"] == (written or CUPS["cups_other"])


def test_a_form_for_one_number_may_say_it_in_words(docs):
    docs.model.answer = lambda text: re.sub(r"\b1 c.*", "Jedna filiżanka jest gotowa", pseudo(text))
    assert App(docs, CUPS).values()["cups_one"] == "Jedna filiżanka jest gotowa"
    assert docs.run("check").code == 0
    assert App(docs, CUPS, "ru").values(code=1)["cups_one"] == CUPS["cups_one"]  # it is for 21 too
    docs.model.answer = lambda text: re.sub(r"\b1 c.*", "Tasse ist fertig", pseudo(text))
    assert App(docs, CUPS, "de").values(code=1)["cups_one"] == CUPS["cups_one"]


@pytest.mark.parametrize("has_state", [True, False])
@pytest.mark.parametrize(
    ("lang", "forms"), [("pl", "few many one other zero"), ("fr", "one other"), ("ja", "one other")]
)
def test_a_change_reaches_the_forms_that_only_the_team_has(docs, lang, forms, has_state):
    theirs = {f"cups_{form}": f"Gotowe {{{{count}}}} {form}" for form in forms.split()}
    app = App(docs, CUPS, lang, theirs)
    if has_state:
        assert list(app.values().items()) == list(theirs.items())
    docs.commit()
    found = app.values({key: text.replace("ready", "empty") for key, text in CUPS.items()})
    assert list(found) == list(theirs)
    assert all(text.endswith("empty") for text in found.values())
    assert {note["text"] for note in app.run.notes} >= set(theirs.values())


def test_an_icu_plural_is_translated_as_whole_sentences(docs):
    app = App(docs, {"a": SENT})
    forms = "".join(f" {x} {{We sent # parcels home.}}" for x in ("few", "many", "other"))
    assert app.values() == {"a": f"{{n, plural, one {{We sent # parcel home.}}{forms}}}"}
    assert app.asked == ["We sent 1 parcel home.", *(f"We sent {n} parcels home." for n in (2, 5, 1.5))]
    assert docs.run("check").code == 0


def test_a_teams_icu_forms_are_revised_one_by_one(docs):
    app = App(docs, {"a": SENT}, theirs={"a": WYSLANO})
    assert app.values() == {"a": WYSLANO}
    assert docs.run("check").code == 0
    assert app.values({"a": SENT.replace("# parcel}", "# box}")})["a"] == (
        "{n, plural, one {We sent # box home.} few {Wysłano # paczki do domu.}"
        " many {Wysłano # paczek do domu.} other {Wysłano # paczki do domu.}}"
    )
    assert docs.model.chats[-1]["messages"][-2]["content"] == "Wysłano 1 paczkę do domu."
    assert app.run.notes[0]["text"] == WYSLANO


def test_a_teams_icu_plural_only_gets_a_proposal_if_they_say_so(docs):
    app = App(docs, {"a": SENT}, theirs={"a": WYSLANO}, hand_edits="suggest")
    app.values()
    assert app.values({"a": SENT.replace("home", "away")}, code=1) == {"a": WYSLANO}
    assert "many {" + pseudo("We sent # parcels away.") in app.run.pages[0]["changes"][0]["proposal"]


@pytest.mark.parametrize(
    ("theirs", "gained"),
    [
        ("{n, plural, one {# paczka} other {# paczek}}", ["few", "many"]),
        ("{n, plural, one {# paczka} few {# paczki} other {# paczek}}", []),
        ("Wysłane paczki: {n}", []),
    ],
)
def test_a_teams_icu_plural_gains_forms_only_if_it_is_wrong_for_some_number(docs, theirs, gained):
    found = App(docs, {"a": SENT}, theirs={"a": theirs}).values()["a"]
    assert re.findall(r"(\w+) \{We sent", found) == gained
    assert all(words in found for words in re.findall(r"# pacz\w+|paczki: ", theirs))


@pytest.mark.parametrize(
    ("lang", "source", "wanted"),
    [
        ("pl", "a cup | {n} cups", "{n} cups | a cup | {n} cups | {n} cups"),
        ("pl", "no cups | one cup | {count} cups", "no cups | one cup | {count} cups | {count} cups"),
        ("de", "no cups | one cup | {count} cups", "no cups | one cup | {count} cups"),
        ("ar", "cup|cups", "cups|cup|cups|cups|cups|cups"),
        ("pl", ":count cup|:count cups", ":count cup|:count cups|:count cups"),
        ("pl", "{count} items | {count} selected", "{count} items | {count} selected"),
        ("pl", "{n} followers | {n} following", "{n} followers | {n} following"),
        ("pl", "{n} open | {n} closed", "{n} open | {n} closed"),
        ("pl", "{n} person | {n} people", "{n} people | {n} person | {n} people | {n} people"),
        ("pl", "{n} needs tea | {n} need tea", "{n} need tea | {n} needs tea | {n} need tea | {n} need tea"),
        ("pl", "Home | The tea shop", "Home | The tea shop"),
    ],
)
def test_forms_between_bars(docs, lang, source, wanted):
    assert App(docs, {"a": source}, lang).values() == {"a": wanted}
    assert docs.run("check").code == 0


def test_forms_between_bars_are_as_many_as_the_team_writes(docs):
    source = {"a": "{n} cup | {n} cups", "b": "{n} pot | {n} pots"}
    theirs = {"a": "{n} kubek | {n} kubki | {n} kubków"}
    app = App(docs, source, theirs=theirs)
    assert app.values() == theirs | {"b": "{n} pot | {n} pots | {n} pots"}
    assert app.values(source | {"a": "{n} mug | {n} cups"})["a"] == "{n} mug | {n} kubki | {n} kubków"


def test_two_choices_on_one_number_make_one_sentence(docs):
    app = App(
        docs, {"a": "{n, plural, =0 {No} other {#}} {n, plural, one {cup is} other {cups are}} left"}, "de"
    )
    assert app.values() == {
        "a": "{n, plural, =0 {No cups are left} one {# cup is left} other {# cups are left}}"
    }


def test_choosing_one_forms_key_chooses_them_all(docs):
    app = App(docs, CUPS)
    docs.configure(files=[{"source": "en.json", "target": "{lang}.json", "keys": ["cups_other"]}])
    assert len(app.values()) == len(app.asked) == 4


def test_a_plural_with_a_refused_form_is_not_written(docs):
    docs.model.answer = lambda text: pseudo(text).replace(" 2 ", " dwie ")
    assert App(docs, {"a": SENT}).values(code=1) == {"a": SENT}


def test_choices_on_several_variables_stay_in_their_sentence(docs):
    text = (
        "Pay ${n, plural, one {# coin} other {# coins}} for {who, select, me {my tea} other {your tea}} now"
    )
    assert App(docs, {"a": text}, "de").values() == {"a": text}
    assert "Pay" not in docs.read("de.json")


@pytest.mark.parametrize(
    ("source", "theirs", "wanted"),
    [
        (
            "Cups: {n}",
            "{n, plural, one {# kubek} few {# kubki} other {# kubków}}",
            "{n, plural, one {Mugs: {n}} few {Mugs: {n}} many {Mugs: {n}} other {Mugs: {n}}}",
        ),
        (
            "Cups of {who}",
            "{sex, select, f {Kubki pani {who}} other {Kubki pana {who}}}",
            "{sex, select, f {Mugs of {who}} other {Mugs of {who}}}",
        ),
        ("Cups: {n}", "{n} kubek | {n} kubki | {n} kubków", "Mugs: {n} | Mugs: {n} | Mugs: {n}"),
        ("Cups: :count", ":count kubek|:count kubki|:count kubków", "Mugs: :count|Mugs: :count|Mugs: :count"),
    ],
)
def test_a_string_keeps_the_forms_that_only_the_team_gave_it(docs, source, theirs, wanted):
    app = App(docs, {"a": source}, theirs={"a": theirs})
    assert (app.values(), docs.run("check").code) == ({"a": theirs}, 0)
    assert app.values({"a": source.replace("Cups", "Mugs")}) == {"a": wanted}
    assert app.values({"a": source.replace("Cups", "Pots")}) == {"a": wanted.replace("Mugs", "Pots")}
    assert (app.values({"a": "All the pots"}) == {"a": "All the pots"}) == ("select" not in theirs)


FORMS = dict.fromkeys(("one", "few", "many", "other"), "Wybrano {{count}}")


@pytest.mark.parametrize(
    ("lang", "source", "theirs"),
    [
        ("pl", {"a": "{{count}} selected"}, {f"a_{form}": text for form, text in FORMS.items()}),
        ("pl", {"a": "{{count}} selected"}, {"a": FORMS}),
        ("pl", {"a": {"other": "The selected"}}, {"a": {form: f"Wybrano {form}" for form in FORMS}}),
        ("ja", {"a": {"one": "One selected", "other": "{{count}} selected"}}, {"a": "Wybrano {{count}}"}),
    ],
)
def test_a_change_reaches_a_plural_whose_keys_the_team_chose(docs, lang, source, theirs):
    app = App(docs, source, lang, theirs)
    assert (app.values(), app.run.notes) == (theirs, [])
    found = app.values(json.dumps(source).replace("selected", "chosen"))
    assert str(found).count("chosen") == str(theirs).count("Wybrano")
    assert "Wybrano" not in str(found)
    again = app.values(json.dumps(source).replace("selected", "marked"))
    assert str(again) == str(found).replace("chosen", "marked")


def test_a_bare_key_beside_other_is_the_singular(docs):
    found = App(docs, {"a": "A cup", "a_other": "{{count}} cups"}, "de").values()
    assert found == {"a": "A cup", "a_one": "A cup", "a_other": "{{count}} cups"}


def test_hugos_description_of_a_lone_form_is_no_prose(docs):
    app = App(docs, '[a]\ndescription = "About it"\nother = "{{ .Count }} words"\n', ext="toml")
    app.text()
    assert ("About it" in docs.read(app.target), docs.run("check").code) == (True, 0)
