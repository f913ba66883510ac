"""Pages that are renamed, deleted or excluded."""

import re

import pytest

from tests.fakes.model_server import pseudo

TEXT = "# Tea\n\nBoil fresh water in a kettle.\n\nWarm the pot with a little of it.\n\nServe it hot.\n"


@pytest.fixture
def site(docs):
    docs.write("docs/en/tea.md", TEXT)
    docs.write("docs/en/index.md", "Read about [tea](tea.md).\n")
    docs.translate()
    docs.replace("docs/fr/tea.md", pseudo("Serve it hot."), "Servez chaud.")
    docs.commit()
    return docs


def pages(docs):
    return sorted(path for path in docs.files() if path.startswith(("docs/fr", ".para/fr")))


def test_a_moved_page_takes_its_translation_along(site):
    before = site.read("docs/fr/tea.md")
    (site.root / "docs/en/guide").mkdir()
    site.git("mv", "docs/en/tea.md", "docs/en/guide/brew.md")
    run = site.translate()
    assert (site.read("docs/fr/guide/brew.md"), site.asked, run.pages[0]["action"]) == (before, [], "renamed")
    assert not [path for path in pages(site) if "tea" in path]


def test_a_page_that_is_moved_and_edited_costs_only_the_difference(site):
    site.git("mv", "docs/en/tea.md", "docs/en/brew.md")
    site.replace("docs/en/brew.md", "Warm the", "Rinse the")
    site.translate()
    assert site.asked == ["Rinse the pot with a little of it."]
    assert "Servez chaud." in site.read("docs/fr/brew.md")


def in_letters(character):
    return "".join("bacedifolu"[int(digit)] for digit in str(ord(character[0]))[-3:]) + " "


def test_a_moved_and_edited_page_is_followed_in_a_language_without_spaces(docs):
    docs.configure(source_language="zh")
    docs.write("docs/en/tea.md", "先把新鲜的水烧开。\n\n再用少量热水温壶。\n\n最后趁热倒入杯中。\n")
    docs.model.answer = lambda text: re.sub("[\u4e00-\u9fff]", in_letters, text).replace(" 。", ".")
    docs.translate()
    docs.write("docs/fr/tea.md", docs.read("docs/fr/tea.md") + "\nUne note.\n")
    (docs.root / "docs/en/tea.md").rename(docs.root / "docs/en/brew.md")
    docs.replace("docs/en/brew.md", "少量", "一些")
    docs.translate()
    assert "Une note." in docs.read("docs/fr/brew.md")


def test_a_translation_moved_by_hand_keeps_its_state(site):
    for lang in ("en", "fr"):
        site.git("mv", f"docs/{lang}/tea.md", f"docs/{lang}/brew.md")
    assert site.translate().totals["human"] == 1


def test_a_moved_source_folder_and_a_new_layout_are_followed(site):
    site.git("mv", "docs/en", "docs/source")
    site.configure(files=[{"source": "docs/source", "target": "docs/{lang}/{path}"}])
    site.translate()
    site.configure(files=[{"source": "docs/source", "target": "i18n/{lang}/{path}"}])
    site.translate()
    assert "Servez chaud." in site.read("i18n/fr/tea.md")
    assert pages(site) == [".para/fr/docs/source/index.md.jsonl", ".para/fr/docs/source/tea.md.jsonl"]
    assert len(site.model.chats) == 2


def test_a_deleted_page_goes_and_the_persons_work_is_quoted(site):
    site.write("docs/fr/seulement.md", "Une page sans source.\n")
    site.git("rm", "-q", "docs/en/tea.md")
    [note] = site.translate().notes
    assert (note["kind"], note["text"]) == ("removed", "Servez chaud.\n")
    assert pages(site) == [".para/fr/docs/en/index.md.jsonl", "docs/fr/index.md", "docs/fr/seulement.md"]


def test_a_selection_deletes_only_within_itself(site):
    site.git("rm", "-q", "docs/en/tea.md")
    site.translate("--file", "index.md")
    assert site.exists("docs/fr/tea.md")
    site.translate("--file", "tea.md")
    assert not site.exists("docs/fr/tea.md")


@pytest.mark.parametrize(
    ("files", "code"), [({"exclude": ["tea.md"]}, 0), ({"exclude": ["*.md"]}, 1), ({"source": "docs/eng"}, 1)]
)
def test_excluding_or_a_wrong_source_deletes_no_translation(site, files, code):
    before = [path for path in pages(site) if code or not path.endswith("tea.md.jsonl")]
    site.configure(files=[site.settings["files"][0] | files])
    site.translate(code=code)
    assert pages(site) == before


def test_a_source_folder_that_is_missing_deletes_nothing(site):
    before = pages(site)
    site.git("rm", "-rq", "docs/en")
    assert "no page there" in site.translate(code=1).notes[0]["message"]
    assert pages(site) == before


def test_a_deleted_translation_comes_back(site):
    site.translate()
    before = site.read("docs/fr/tea.md")
    site.git("rm", "-q", "docs/fr/tea.md")
    site.translate()
    assert (site.read("docs/fr/tea.md"), site.asked) == (before, [])


def test_state_cannot_name_another_file_for_deletion(site):
    site.write("README.md", "Keep me.\n")
    site.replace(".para/fr/docs/en/tea.md.jsonl", "docs/fr/tea.md", "README.md")
    site.git("rm", "-q", "docs/en/tea.md")
    site.translate()
    assert site.read("README.md") == "Keep me.\n"


STEEP = "# Steeping\n\nLeave the leaves for three minutes or so.\n"


@pytest.mark.parametrize("takes_its_name", ["a renamed page", "a new page"])
def test_a_translation_follows_its_page_when_another_takes_the_name(site, takes_its_name):
    if takes_its_name == "a renamed page":
        site.write("docs/en/steep.md", STEEP)
        site.translate()
        (site.root / "docs/en/steep.md").unlink()
    site.write("docs/fr/tea.md", before := site.read("docs/fr/tea.md") + "\n> Note : sans sucre.\n")
    site.write("docs/en/water.md", TEXT)
    site.write("docs/en/tea.md", STEEP)

    assert site.translate("--file", "tea.md", code=1).pages[0]["action"] == "skipped"
    run = site.translate()

    assert (site.read("docs/fr/water.md"), site.read("docs/fr/tea.md")) == (before, pseudo(STEEP))
    assert bool(site.asked) is (takes_its_name == "a new page")
    assert {note["kind"] for note in run.notes} == {"page"}
    assert not site.exists("docs/fr/steep.md")
    assert {page["action"] for page in site.translate().pages} == {"unchanged"}


def test_a_page_that_was_copied_and_then_edited_keeps_its_translation(site):
    site.write("docs/fr/tea.md", site.read("docs/fr/tea.md") + "\n> Note : sans sucre.\n")
    site.write("docs/en/water.md", TEXT)
    site.replace("docs/en/tea.md", "fresh", "cold")
    site.translate()
    assert ["sans sucre" in site.read(f"docs/fr/{name}.md") for name in ("tea", "water")] == [True, False]


def test_pages_that_swap_names_together_with_their_translations_stay_as_they_are(docs):
    steps = ["Boil water", "Warm a pot", "Add leaves", "Pour slowly", "Wait some minutes"]
    rules = ["Bills arrive monthly", "Refunds take days", "Cards are accepted", "Tax is extra", "Prices vary"]
    for name, lines in (("a", steps), ("b", rules)):
        docs.write(f"docs/en/{name}.md", ".\n\n".join(lines) + ".\n")
    docs.translate()
    for folder in ("docs/en", "docs/fr"):
        a, b = (docs.read(f"{folder}/{name}.md") for name in "ab")
        docs.write(f"{folder}/a.md", b)
        docs.write(f"{folder}/b.md", a)
    docs.translate()
    assert (docs.read("docs/fr/a.md"), docs.read("docs/fr/b.md"), docs.asked) == (b, a, [])


def test_a_translation_written_for_the_page_that_took_a_name_stays_there(site):
    site.write("docs/en/water.md", TEXT)
    site.write("docs/en/tea.md", STEEP)
    site.write("docs/fr/tea.md", "# Infusion\n\nLaissez les feuilles environ trois minutes.\n")
    site.translate(code=None)
    assert pseudo("Boil fresh water") in site.read("docs/fr/water.md")
    assert "Laissez" not in site.read("docs/fr/water.md")
