"""A person edits the translation, and the source changes in the same place."""

import re
from typing import NamedTuple

import pytest

from tests.fakes.model_server import pseudo

EN, FR = "docs/en/page.md", "docs/fr/page.md"


def french(text):
    """What stands between guillemets is the model's."""
    return re.sub("«(.*?)»", lambda found: pseudo(found[1]), text, flags=re.S)


class Case(NamedTuple):
    source: str
    edited: str  # the translation as a person left it
    changed: str  # the source afterwards
    expected: str
    asked: tuple[str, ...] = ()
    quoted: str = ""  # what a note must hold
    is_older: bool = False  # a run saw the edit before the source changed, so it is not their update


HEAD = "| Name | Meaning |\n| --- | --- |\n"
TEA = "Boil the water first. Warm the `pot` well.{}Add two spoons of tea. Wait a little."
THE = "Faites bouillir l'eau. «Warm the» `pot` «well».{}Ajoutez deux doses de thé. «Wait a little»."
CASES = {
    "the source splits a paragraph": Case(
        TEA.format(" "), THE.format(" "), TEA.format("\n\n"), THE.format("\n\n")
    ),
    "the source merges two paragraphs": Case(
        TEA.format("\n\n"), THE.format("\n\n"), TEA.format(" "), THE.format(" ")
    ),
    "a paragraph becomes a list, with one new sentence": Case(
        TEA.format(" "),
        THE.format(" "),
        "- " + TEA.format("\n- Find a cup. "),
        "- " + THE.format("\n- «Find a cup». "),
        ("Find a cup.",),
    ),
    "sentences change places": Case(
        "Boil the water first. Warm the pot well.",
        "Faites bouillir l'eau. Chauffez bien le pot.",
        "Warm the pot well. Boil the water first.",
        "Chauffez bien le pot. Faites bouillir l'eau.",
        is_older=True,
    ),
    "a hard break is an edit": Case(
        "Boil it. Warm it.",
        "«Boil it».\\\n«Warm it».",
        "Other words.",
        "«Other words».",
        ("Other words.",),
        "\\\n",
    ),
    "indentation in a sample is an edit": Case(
        "```py\nif a:\nb()\n```",
        "```py\nif a:\n  b()\n```",
        "```py\nc()\n```",
        "```py\nc()\n```",
        (),
        "  b()",
        is_older=True,
    ),
    "an anchor before a heading's text is an edit": Case(
        '## <a id="a"></a>Tea time',
        '## <a id="mien"></a>«Tea time»',
        '## <a id="b"></a>Tea time',
        '## <a id="b"></a>«Tea time»',
        quoted="mien",
    ),
    "an attribute": Case(
        '<img src="/a.png" width="100">',
        '<img src="/a.png" width="200">',
        '<img src="/b.png" width="100">',
        '<img src="/b.png" width="200">',
    ),
    "an attribute, when the block grows": Case(
        "<div>\n<p>First text.</p>\n</div>",
        '<div lang="fr">\n<p>Premier texte.</p>\n</div>',
        "<div>\n<p>First text.</p>\n<p>More text.</p>\n</div>",
        '<div lang="fr">\n<p>Premier texte.</p>\n<p>«More text».</p>\n</div>',
        ("More text.",),
    ),
    "a box's own title": Case(
        "!!! note\n\n    Some text.",
        '!!! note "Remarque"\n\n    «Some text».',
        "!!! warning\n\n    Some text.",
        '!!! warning "Remarque"\n\n    «Some text».',
    ),
    "an image's own path": Case(
        "![A fine cat](/cat.png)",
        "![«A fine cat»](/fr/cat.png)",
        "![A very fine cat](/cat.png)",
        "![«A very fine cat»](/fr/cat.png)",
        ("A very fine cat",),
    ),
    "a number in a cell": Case(
        HEAD + "| 1.5 | `a` |", f"«{HEAD}»| 1,5 | `a` |", HEAD + "| 1.5 | `b` |", f"«{HEAD}»| 1,5 | `b` |"
    ),
    "a further column": Case(
        HEAD + "| `a` | First thing |",
        "| «Name» | «Meaning» | Avis |\n| --- | --- | --- |\n| `a` | «First thing» | Très bien |",
        "| Name | Meaning |\n|:-----|---|\n| `b` | First good thing |",
        "| «Name» | «Meaning» | Avis |\n|:-----|---| --- |\n| `b` | «First good thing» | Très bien |",
        ("First good thing",),
    ),
    "a note below a table that grows": Case(
        HEAD + "| `a` | First thing |",
        f"«{HEAD}»| `a` | «First thing» |\n\nUne note.",
        HEAD + "| `a` | First thing |\n| `b` | Second thing |",
        f"«{HEAD}»| `a` | «First thing» |\n| `b` | «Second thing» |\n\nUne note.",
        ("Second thing",),
    ),
    "a person's row in a table that goes": Case(
        HEAD + "\nSome text.",
        f"«{HEAD}»| `a` | Autre chose |\n\n«Some text».",
        "Some text.",
        "«Some text».",
        quoted="Autre chose",
    ),
    "a new item below one that a person deleted": Case(
        "Some text.\n\n* Boil water",
        "«Some text».",
        "Some text.\n\n* Boil water\n    * Use a kettle",
        "«Some text».\n\n  * «Use a kettle»",
        ("Use a kettle",),
    ),
    "a note below a box that grows": Case(
        "!!! note\n\n    Some text.",
        "!!! note\n\n    «Some text».\n\nUne note.",
        "!!! note\n\n    Some text.\n\n    Further words.",
        "!!! note\n\n    «Some text».\n\n    «Further words».\n\nUne note.",
        ("Further words.",),
    ),
    "a note between paragraphs that go into a box": Case(
        "Some text.\n\nFurther words.",
        "«Some text».\n\nUne note.\n\n«Further words».",
        "!!! note\n\n    Some text.\n\n    Further words.",
        "!!! note\n\n    «Some text».\n\n    Une note.\n\n    «Further words».",
    ),
    "a formatter's indentation": Case(
        "* Boil water\n    * Use a kettle\n\n        ```sh\n        boil\n        ```",
        "- «Boil water»\n  - «Use a kettle»\n\n    ```sh\n    boil\n    ```",
        "* Boil water\n    * Use a kettle\n\n        ```sh\n        boil -x\n        ```\n\n        Wait.",
        "- «Boil water»\n  - «Use a kettle»\n\n    ```sh\n    boil -x\n    ```\n\n    «Wait».",
        ("Wait.",),
    ),
    "a person's key outlives the source's front matter": Case(
        "---\nweight: 1\n---\n\nSome text.",
        "---\nweight: 1\ntranslator: Zoe\n---\n\n«Some text».",
        "Some text.",
        "---\ntranslator: Zoe\n---\n\n«Some text».",
    ),
    "the source's new front matter joins a person's": Case(
        "Some text.",
        "---\ntranslator: Zoe\n---\n\n«Some text».",
        "---\nweight: 1\n---\n\nSome text.",
        "---\ntranslator: Zoe\nweight: 1\n---\n\n«Some text».",
    ),
    "a new key where a person deleted the front matter": Case(
        "---\nweight: 1\n---\n\nSome text.",
        "«Some text».",
        "---\nweight: 1\ndraft: true\n---\n\nSome text.",
        "---\ndraft: true\n---\n\n«Some text».",
    ),
    "both sides add an item": Case(
        "- Boil water",
        "- «Boil water»\n- Servez chaud",
        "- Boil water\n- Serve it hot",
        "- «Boil water»\n- Servez chaud",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_both_changes_arrive(docs, name):
    case = CASES[name]
    docs.configure("mkdocs")
    docs.write(EN, f"{case.source}\n")
    docs.translate()
    docs.write(FR, french(f"{case.edited}\n"))
    if case.is_older:
        docs.translate()
    docs.write(EN, f"{case.changed}\n")
    run = docs.translate()
    assert (docs.read(FR), tuple(docs.asked)) == (french(f"{case.expected}\n"), case.asked)
    assert case.quoted in "".join(note["text"] for note in run.notes)
    before = docs.files()
    docs.translate("--resync")
    assert (docs.files(), docs.asked) == (before, [])


def test_chinese_sentences_are_merged_without_a_space_and_stay_a_persons(docs):
    docs.configure(languages=["zh"])
    docs.write(EN, "Boil the water first.\n\nWarm the `pot` well. Add two spoons of tea.\n")
    docs.write("docs/zh/page.md", "先把水烧开。\n\n把 `pot` 好好温一下。加入两勺茶叶。\n")
    docs.translate()
    docs.replace(EN, "first.\n\nWarm the `pot` well. ", "first. Warm the `pot` well.\n\n")
    run = docs.translate()
    assert docs.read("docs/zh/page.md") == "先把水烧开。把 `pot` 好好温一下。\n\n加入两勺茶叶。\n"
    assert (docs.asked, run.totals["human"]) == ([], 2)


def test_a_link_that_both_sides_changed_alike_needs_no_note(docs):
    docs.write(EN, "See [the guide](/a) now.\n")
    docs.translate()
    for path in (EN, FR):
        docs.replace(path, "/a", "/b")
    assert docs.translate().notes == []


def test_a_link_that_a_formatter_respelt_still_follows_the_source(docs):
    docs.write(EN, "See [the guide](/a_b) now.\n")
    docs.translate()
    docs.replace(FR, "/a_b", "/a\\_b")
    docs.replace(EN, "/a_b", "/c")
    docs.translate()
    assert docs.read(FR) == french("«See» [«the guide»](/c) «now».\n")


@pytest.mark.parametrize("swap", [False, True])
def test_an_edit_follows_its_text_to_another_page(docs, swap):
    first, second = "# Cups\n\nRinse each cup.\n", "# Pots\n\nWarm the pot well.\n"
    docs.write("docs/en/a.md", first)
    docs.write("docs/en/b.md", second)
    docs.translate()
    docs.write("docs/fr/b.md", "# Théières\n\nChauffez la théière.\n")
    docs.translate()
    docs.write("docs/en/a.md", second if swap else f"{first}\n{second}")
    docs.write("docs/en/b.md", first if swap else "---\nweight: 1\n---\n")
    docs.translate()
    assert docs.read("docs/fr/a.md").endswith("# Théières\n\nChauffez la théière.\n")
    assert pseudo(first) in docs.read("docs/fr/b.md" if swap else "docs/fr/a.md")
    assert docs.asked == []


def test_a_fresh_correction_follows_its_text_to_another_page(docs):
    moved = "Warm the pot well before you begin.\n"
    docs.write("docs/en/a.md", "Rinse each cup.\n")
    docs.write("docs/en/b.md", f"Boil the water.\n\n{moved}")
    docs.translate()
    docs.replace("docs/fr/b.md", pseudo("pot"), "théière")
    docs.write("docs/en/a.md", f"Rinse each cup.\n\n{moved}")
    docs.write("docs/en/b.md", "Boil the water.\n")
    docs.translate()
    assert ["théière" in docs.read(f"docs/fr/{name}.md") for name in "ab"] == [True, False]
    assert docs.asked == []
