"""Changes and pasted text that look like no work, and are."""

import pytest

from para_bot.sync.plan.gist import gist
from tests.fakes.model_server import pseudo

EN, FR = "docs/en/page.md", "docs/fr/page.md"
SOURCE = (
    "# Kettle\n\nThe kettle boils 2 litres of water in about 3 minutes, and then it switches itself off.\n"
)
THEIRS = (
    "# Bouilloire\n\nLa bouilloire chauffe 2 litres d'eau en 3 minutes environ, puis elle s'éteint seule.\n"
)
NEW = "Unplug the kettle and let it cool before you pour in any vinegar."
MARKED = [
    "TODO: translate {}",
    "TODO: translate\n{}",
    "[TRANSLATE] {}",
    "**TODO** {}",
    "{}（未翻訳）",
    "{} (à traduire)",
    "[EN] {}",
    "🚧 {}",
    "<!-- TODO: translate --> {}",
    "<!-- TODO: translate -->\n{}",
    "{} <!-- TODO -->",
    "TODO: translate\n\n{}",
    "{}\n\nTODO: translate the paragraph above.",
    "> TODO: {}",
    "TODO: translate this paragraph into French, please. {}",
]


@pytest.mark.parametrize("when", ["adopted", "added", "appended", "reworded"])
@pytest.mark.parametrize("marked", MARKED)
def test_source_text_with_a_mark_is_no_translation(docs, marked, when):
    old = (
        "\nLet it cool before you pour in any vinegar.\n",
        "\nLaissez-la refroidir avant d'y verser du vinaigre.\n",
    )
    docs.write(EN, SOURCE + old[0] * (when == "reworded"))
    docs.write(FR, THEIRS + old[1] * (when == "reworded"))
    if when != "adopted":
        docs.translate()
    gap = " " if when == "appended" else "\n\n"
    docs.write(EN, f"{SOURCE.strip()}{gap}{NEW}\n")
    docs.write(FR, f"{THEIRS.strip()}{gap}{marked.format(NEW)}\n")
    run = docs.translate(code=None)
    assert THEIRS.strip() in docs.read(FR)
    assert pseudo(NEW) in docs.read(FR) or run.totals["stale"] + run.totals["unsure"]


@pytest.mark.parametrize(("theirs", "stays"), [("Cache (mémoire)", True), ("Cache (TODO)", False)])
def test_a_label_may_have_its_translation_beside_it(docs, theirs, stays):
    docs.write(EN, f"{SOURCE}\n## Cache\n")
    docs.write(FR, f"{THEIRS}\n## {theirs}\n")
    docs.translate()
    assert docs.read(FR) == f"{THEIRS}\n## {theirs if stays else pseudo('Cache')}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("It carries 100 Mb.", "It carries 100 MB."),
        ("It draws 5 mW.", "It draws 5 MW."),
        ("It is 5 m.", "It is 5 M."),
        ("Press q to quit.", "Press Q to quit."),
        ("Pass -r to it.", "Pass -R to it."),
        ("Write to us.", "Write to US."),
        ("Set it to true.", "Set it to True."),
        ("Open /users now.", "Open /Users now."),
        ("It is safe.", "It is safe?"),
        ("No changes are saved.", "No, changes are saved."),
        ("Then resign it.", "Then re-sign it."),
        ("It is a typical fault.", "It is atypical fault."),
        ("Delete the user's files.", "Delete the users' files."),
        ("It costs 1,500 euros.", "It costs 1.500 euros."),
    ],
)
def test_case_and_punctuation_that_may_change_the_meaning(old, new):
    assert gist(old) != gist(new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Run a test in 3 steps", "Run A Test in 3 Steps."),
        ("Read, write and run it:", "Read, write, and run it."),
        ('It\'s "open source" - use it', "It’s “open-source”—use it!"),
        ("Use 5MB, e.g. for logs.", "Use 5 MB, e.g., for logs."),
    ],
)
def test_case_and_punctuation_that_do_not(old, new):
    assert gist(old) == gist(new)


@pytest.mark.parametrize("also", ["", " Then serve it."])
def test_a_new_term_redoes_only_its_sentence(docs, also):
    docs.write(EN, "Boil the water first. Warm the pot well. Add the leaves last.\n")
    docs.translate()
    docs.replace(EN, "last.", f"last.{also}")
    docs.write("glossary.json", '{"pot": {"fr": "théière"}}')
    docs.configure(glossary="glossary.json")
    docs.model.answer = lambda text: (
        pseudo(text).replace(pseudo("pot"), "théière").replace(pseudo("the"), "la")
    )
    docs.translate()
    assert docs.read(FR).startswith(
        pseudo("Boil the water first. Warm ") + "la théière" + pseudo(" well. Add the")
    )


@pytest.mark.parametrize("remedy", ["accept", "paste"])
def test_a_block_that_was_left_out_waits_for_a_person_once_its_source_is_reworded(docs, remedy):
    docs.write(EN, f"{SOURCE}\nLet it cool before you pour in any vinegar.\n")
    docs.translate()
    docs.write(FR, pseudo(SOURCE))
    docs.translate()
    docs.write(EN, f"{SOURCE}\n{NEW}\n")
    assert docs.translate(code=1).totals["stale"] == 1
    docs.replace(EN, "# Kettle", "# Kettles")
    assert docs.translate(code=None).totals["stale"] == 1
    if remedy == "accept":
        docs.run("adopt", "--accept")
    else:
        docs.write(FR, f"{docs.read(FR)}\n{NEW}\n")
    assert docs.translate().totals["stale"] == 0
    assert (pseudo(NEW) in docs.read(FR)) == (remedy == "paste")


def test_an_addition_waits_for_a_person_once_its_section_has_moved_away(docs):
    section, note = f"## Descaling\n\n{NEW}\n", "\nLe vinaigre blanc convient le mieux.\n"
    docs.write(EN, f"{SOURCE}\n{section}")
    docs.translate()
    docs.write(FR, docs.read(FR) + note)
    docs.write(EN, SOURCE)
    docs.write("docs/en/care.md", section)
    assert (docs.translate(code=1).totals["stale"], docs.read(FR)) == (1, pseudo(SOURCE) + note)
    docs.write(FR, pseudo(SOURCE))
    assert docs.translate().totals["stale"] == 0
