"""i18next, vue-i18n's core and intl-messageformat show the right form of a translated plural."""

import json
import re
import subprocess

import pytest

from tests.fakes.model_server import pseudo, unpseudo

pytestmark = pytest.mark.real

PACKAGES = ["i18next@25.6.0", "intl-messageformat@10.7.18", "@intlify/core@11.1.12"]
NUMBERS = [0, 1, 2, 3, 5, 11, 21, 22, 100, 101, 1.5, 1000000]
SCRIPT = """
const [library, lang, strings, numbers] = JSON.parse(process.argv[1]);
const rules = new Intl.PluralRules(lang);
const show = {
  i18next(key, count) {
    const i18n = require("i18next").createInstance();
    const resources = { [lang]: { translation: strings } };
    i18n.init({ lng: lang, fallbackLng: false, initAsync: false, resources });
    return i18n.t(key, { count });
  },
  icu(key, n) {
    const { IntlMessageFormat } = require("intl-messageformat");
    const values = { n, m: n, who: "Ana", kind: "tea", b: (parts) => parts.join("").toUpperCase() };
    return new IntlMessageFormat(strings[key], lang).format(values);
  },
  vue(key, n) {
    const { createCoreContext, translate } = require("@intlify/core");
    return translate(createCoreContext({ locale: lang, messages: { [lang]: strings } }), key, n);
  },
}[library];
console.log(JSON.stringify(numbers.map((n) => [show("a", n), rules.select(n)])));
"""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    options = ["--prefix", ".", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(["npm", "install", *options, *PACKAGES], cwd=folder, check=True, capture_output=True)
    return lambda *given: json.loads(
        subprocess.check_output(["node", "-e", SCRIPT, json.dumps(given)], cwd=folder)
    )


def translated(docs, lang, source):
    docs.configure(languages=[lang], files=[{"source": "en.json", "target": "{lang}.json"}])
    docs.write("en.json", json.dumps(source))
    docs.translate()
    return json.loads(docs.read(f"{lang}.json"))


def name_the_forms(docs, node, lang):
    """Have the model end "5 cups" with the category that JavaScript has for 5."""
    samples = [*NUMBERS, 4, 6]
    named = {
        str(n): form for n, (_, form) in zip(samples, node("icu", lang, {"a": ""}, samples), strict=True)
    }
    docs.model.answer = lambda text: pseudo(
        re.sub(r"([\d.]+) cups?", lambda x: f"{x[1]} cup-{named[x[1]]}", text)
    )


@pytest.mark.parametrize("lang", ["pl", "ar", "ru", "fr", "ja"])
@pytest.mark.parametrize(
    ("library", "source"),
    [
        ("i18next", {"a_one": "Pour {{count}} cup", "a_other": "Pour {{count}} cups"}),
        ("icu", {"a": "Pour {n, plural, one {# cup} other {# cups}} for {who}"}),
        ("icu", {"a": "{kind, select, tea {Pour {n, plural, one {{n} cup} other {{n} cups}}} other {Wait}}"}),
        ("icu", {"a": "Pour {n, plural, one {# cup} other {# cups}}, then {m, plural, other {# cups}}"}),
    ],
)
def test_each_number_gets_the_form_that_was_written_for_its_kind(docs, node, lang, library, source):
    name_the_forms(docs, node, lang)
    for text, form in node(library, lang, translated(docs, lang, source), NUMBERS):
        assert set(re.findall(r"\d cup-(\w+)", unpseudo(text))) == {form}, text


def test_vue_needs_no_rule_of_the_apps_for_the_first_forms(docs, node):
    name_the_forms(docs, node, "pl")
    shown = node("vue", "pl", translated(docs, "pl", {"a": "Pour {n} cup | Pour {n} cups"}), [0, 1, 2])
    assert [unpseudo(text) for text, _ in shown] == ["Pour 0 cup-many", "Pour 1 cup-one", "Pour 2 cup-few"]


@pytest.mark.parametrize(
    ("source", "reply", "shown"),
    [
        ("Rename {who} for all", "Renommer '`x1`' pour tous", "Renommer ‘Ana’ pour tous"),
        ("Open the <b>tool</b> now", "Ouvrez l'<g1>outil</g1> vite", "Ouvrez l’OUTIL vite"),
        ("It''s '{who}' here", "C'est `x1` ici", "C’est {who} ici"),
        (
            "{n, plural, other {Near # cups (hot)}}",
            "Près d'5 tasses (du 'thé')",
            "Près d’5 tasses (du ‘thé’)",
        ),
        ("{n, plural, other {Pour # cups of tea}}", "Versez 5 tasses de 'thé'", "Versez 5 tasses de ‘thé’"),
    ],
)
def test_an_apostrophe_switches_nothing_off(docs, node, source, reply, shown):
    docs.model.answer = lambda _: reply
    assert node("icu", "id", translated(docs, "id", {"a": source}), [5])[0][0] == shown
