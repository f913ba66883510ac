"""The items of a list in a file of strings are paired by what they hold."""

import json
import random

import pytest
import yaml

from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.strings.format import JSON
from para_bot.sync.align import align
from para_bot.sync.align.model import OtherBranch, Version
from tests.fakes.model_server import pseudo

STEPS = {
    "Boil the water.": "Faites bouillir l’eau.",
    "Warm the pot.": "Chauffez la théière.",
    "Pour the tea.": "Versez le thé.",
}
LINKS = {"/get": ("Get the app", "Obtenir l’appli"), "/delete": ("Delete my account", "Supprimer mon compte")}
each_policy = pytest.mark.parametrize("hand_edits", ["revise", "suggest"])


def adopted(docs, source, theirs, ext="json", **settings):
    docs.configure(files=[{"source": f"en.{ext}", "target": f"{{lang}}.{ext}"}], **settings)
    for lang, value in (("en", source), ("fr", theirs)):
        docs.write(f"{lang}.{ext}", value if isinstance(value, str) else json.dumps(value))
    docs.translate()


def after(docs, source, code=0):
    docs.write("en.json", json.dumps(source))
    docs.translate(code=code)
    return json.loads(docs.read("fr.json"))


def menu(side, **more):
    return [{"label": x[side], "url": url, "kind": "a-1"} for url, x in (more | LINKS).items()]


@each_policy
@pytest.mark.parametrize("order", [(3, 0, 1, 2), (2, 0, 3, 1), (2, 1, 0)])
def test_a_text_keeps_its_translation_wherever_it_moves(docs, order, hand_edits):
    adopted(docs, list(STEPS), list(STEPS.values()), hand_edits=hand_edits)
    steps = [[*STEPS, "Buy the leaves."][n] for n in order]
    assert after(docs, steps) == [STEPS.get(step, pseudo(step)) for step in steps]
    assert docs.translate().totals["human"] == 3


@each_policy
def test_labels_stay_with_their_links(docs, hand_edits):
    adopted(docs, menu(0), menu(1), hand_edits=hand_edits)
    news = {"/news": ("Read the news", pseudo("Read the news"))}
    assert after(docs, menu(0, **news)) == menu(1, **news)


def test_an_item_that_another_replaced_keeps_its_link(docs):
    adopted(docs, menu(0), menu(1), hand_edits="suggest")
    new = {"label": "Create my account", "url": "/create", "kind": "a-1"}
    found = after(docs, [menu(0)[0], new], code=1)
    assert sorted(found, key=str) == sorted([*menu(1), new | {"label": pseudo(new["label"])}], key=str)
    assert after(docs, [new, menu(0)[0]], code=1)[0]["url"] == "/create"


def test_a_team_may_have_its_own_order_and_items(docs):
    theirs = [{"label": "Mentions légales", "url": "/legal"}, *reversed(menu(1))]
    adopted(docs, menu(0), theirs)
    changed = menu(0)
    changed[0]["label"] = "Get the tool"
    theirs[2]["label"] = pseudo("Get the tool")
    assert after(docs, changed) == theirs


def test_an_item_that_people_added_on_both_sides_is_there_once(docs):
    adopted(docs, list(STEPS), list(STEPS.values()))
    docs.write("fr.json", json.dumps(theirs := ["Achetez les feuilles.", *STEPS.values()]))
    assert after(docs, ["Buy the leaves.", *STEPS]) == theirs


def test_initials_that_two_languages_share_do_not_move(docs):
    adopted(docs, ["Sun", "Mon", "Mar", "Wed"], theirs := ["Dom", "Mar", "Lun", "Mer"])
    assert docs.read("fr.json") == json.dumps(theirs)


@pytest.mark.parametrize(
    ("ext", "item"),
    [
        ("yml", "- label: {0} # {2}\n  url: {1}\n"),
        ("toml", "\n# {2}\n[[menu]]\nlabel = '{0}'\nurl = '{1}'\n"),
    ],
)
def test_a_comment_moves_with_its_item(docs, ext, item):
    def text(side, *urls):
        top = "top: 1\nmenu:\n" if ext == "yml" else "top = 1\n"
        return top + "".join(item.format(LINKS[url][side], url, LINKS[url][side]) for url in urls)

    adopted(docs, text(0, *LINKS), text(1, *LINKS), ext)
    docs.write(f"en.{ext}", text(0, *reversed(LINKS)))
    docs.translate()
    assert docs.read(f"fr.{ext}") == text(1, *reversed(LINKS))


@pytest.mark.parametrize("seed", range(4))
def test_random_changes_of_nested_lists_keep_every_edit(docs, seed):
    chance, words = random.Random(seed), "open close save print share copy move send".split()
    docs.configure(files=[{"source": "en.yml", "target": "{lang}.yml"}])
    groups, edits = [], {}

    def translated(text):
        return edits.get(text, pseudo(text))

    for step in range(5):
        groups.append({"title": f"Group {words[step]}", "url": f"/{step}", "tips": []})
        for n in range(3):
            chance.choice(groups)["tips"].append(f"{' '.join(chance.sample(words, 4))} {step}{n}")
        for each in (groups, *(group["tips"] for group in groups)):
            chance.shuffle(each)
        docs.write("en.yml", yaml.dump({"en": {"groups": groups}}))
        docs.translate()
        wanted = [x | {"title": pseudo(x["title"]), "tips": list(map(translated, x["tips"]))} for x in groups]
        assert yaml.safe_load(docs.read("fr.yml")) == {"fr": {"groups": wanted}}
        tip = chance.choice([tip for group in groups for tip in group["tips"] if tip not in edits])
        edits[tip] = f"Texte relu numéro {step}"
        docs.replace("fr.yml", pseudo(tip), edits[tip])


def test_two_branches_keep_their_own_items_and_edits():
    fmt = JSON(Syntax(languages=("en", "fr"), folder="fr"))

    def page(items):
        return fmt.parse(fmt.decode(json.dumps(items).encode(), 1000)[0])

    def version(items):
        return Version(page(items), base=page(menu(0)))

    ours = [*menu(1), {"label": "Mentions légales", "url": "/legal"}]
    theirs = [*menu(1), {"label": "Nous écrire", "url": "/mail"}]
    theirs[1] = theirs[1] | {"label": "Fermer mon compte"}
    other = OtherBranch(version(theirs), page(menu(1)))
    rows = align(page(menu(0)[::-1]), version(ours), fmt, 1.1, other=other).rows
    items = {}
    for block in (block for row in rows for block in row.target):
        items.setdefault(block.items, []).append(json.loads(block.body.partition("\t")[2]))
    assert {(label, url) for label, url, *_ in items.values()} == {
        (each["label"], each["url"]) for each in (*theirs, ours[-1])
    }


@pytest.mark.parametrize("written", ["Achetez les feuilles.", "Buy the leaves."])
def test_a_list_of_another_length_is_unsure_until_a_person_completes_it(docs, written):
    docs.configure(files=[{"source": "en.json", "target": "{lang}.json"}])
    docs.write("fr.json", json.dumps(theirs := list(STEPS.values())))
    assert after(docs, steps := ["Buy the leaves.", *STEPS], code=1) == theirs
    assert docs.translate("--resync", code=1).totals["unsure"] == 4
    docs.write("fr.json", json.dumps([written, *theirs]))
    assert after(docs, steps) == [pseudo(written) if written in steps else written, *theirs]
    assert after(docs, steps[2:]) == theirs[1:]


def test_a_shorter_list_with_links_or_ids_is_sure(docs):
    news = {"/news": ("Read the news", pseudo("Read the news"))}
    own, new = {"id": "law", "label": "Mentions légales"}, {"id": "tea", "label": "Tea"}
    adopted(docs, {"a": menu(0, **news), "b": [new]}, {"a": menu(1), "b": [own]})
    found = json.loads(docs.read("fr.json"))
    assert (found["a"], len(found["b"])) == (menu(1, **news), 2)


def test_one_new_translation_for_two_new_items_is_unsure(docs):
    adopted(docs, list(STEPS), list(STEPS.values()))
    docs.write("fr.json", json.dumps(theirs := [*STEPS.values(), "Buvez-le."]))
    assert after(docs, [*STEPS, "Add milk.", "Drink it."], code=1) == theirs


def test_a_note_names_an_item_by_its_place_in_the_file(docs):
    adopted(docs, {"menu": menu(0)}, {"menu": menu(1)})
    docs.write("en.json", json.dumps({"menu": menu(0)[1:]}))
    quotes = [(note["source"].strip(), note["text"].strip()) for note in docs.translate().notes]
    assert ('menu[0].label: "Get the app"', 'menu[0].label: "Obtenir l’appli"') in quotes
    assert "[+" not in str(quotes)
