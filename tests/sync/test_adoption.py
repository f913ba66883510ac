"""Translations that have no state, or whose state cannot be used."""

import pytest

from para_bot.state.codec import read_state
from tests.fakes.model_server import pseudo

EN, FR, STATE = "docs/en/page.md", "docs/fr/page.md", ".para/fr/docs/en/page.md.jsonl"
SOURCE = """\
---
title: Install
description: How to get the tool
---

# Install

Run `brew install tea` on version 12 or later.

The installer takes a while, so leave the window open until it says that it is done.

## Check it

Open the [dashboard](https://example.com/d) and look for the green light.
"""
THEIRS = """\
---
description: Comment obtenir l'outil
title: Installation
---

# Installation

Lancez `brew install tea` à partir de la version 12.

L'installation prend du temps : laissez la fenêtre ouverte jusqu'à ce qu'elle annonce la fin.

## Vérifier

Ouvrez le [tableau de bord](https://example.com/d) et cherchez le voyant vert.
"""
WAIT = "The installer takes a while, so leave the window open until it says that it is done."
ATTENDRE = THEIRS.split("\n\n")[3]


@pytest.fixture
def site(docs):
    docs.write(EN, SOURCE)
    docs.write(FR, THEIRS)
    return docs


def test_a_whole_translation_is_adopted_as_it_is(site):
    run = site.translate()
    assert (site.read(FR), site.model.chats, run.notes) == (THEIRS, [], [])
    assert (run.pages[0]["action"], run.totals["human"]) == ("adopted", 7)


def test_only_what_is_missing_is_translated(site):
    site.replace(FR, f"{ATTENDRE}\n\n", "")
    site.translate()
    assert site.read(FR) == THEIRS.replace(ATTENDRE, pseudo(WAIT))


def test_front_matter_that_a_translation_lacks_stays_out(site):
    site.write(FR, theirs := "Traduit par l'équipe.\n" + THEIRS.split("---\n")[2])
    run = site.translate()
    assert site.read(FR) == theirs
    assert [note["source"] for note in run.notes if "leaves this out" in note["message"]] == [
        "title: Install\n",
        "description: How to get the tool\n",
    ]


def test_what_has_no_source_stays_and_is_reported(site):
    site.write(FR, THEIRS + "\n## En France\n\nLe support répond en français.\n")
    run = site.translate()
    assert [(n["kind"], n["line"]) for n in run.notes] == [("unmatched", 16), ("unmatched", 18)]
    assert site.translate().notes == []


def test_history_gives_the_source_that_was_translated(site):
    site.commit()
    site.replace(EN, "version 12", "version 14")
    site.replace(EN, "example.com/d", "example.com/e")
    site.replace(EN, f"{WAIT}\n\n", "")
    site.commit()
    run = site.translate()
    [asked] = site.asked
    assert asked.endswith("on version 14 or later.")
    assert "[tableau de bord](https://example.com/e)" in site.read(FR)
    assert ATTENDRE not in site.read(FR)
    assert sorted(note["kind"] for note in run.notes) == ["removed", "replaced"]


@pytest.mark.parametrize("committed", [True, False])
def test_history_follows_a_source_that_has_moved(site, committed):
    (site.root / EN).rename(site.root / "docs/page.md")
    site.commit()
    site.git("mv", "docs/page.md", "docs/first.md")
    site.commit()
    site.git("mv", "docs/first.md", EN)
    site.replace(EN, "version 12", "version 14")
    if committed:
        site.commit()
    site.translate()
    [asked] = site.asked
    assert asked.endswith("on version 14 or later.")


def test_a_free_translation_in_its_place_is_not_doubled_when_the_source_has_grown(docs):
    code = "```sh\ntea --brew --hot --strong\n```\n\n", "```sh\ntea --serve --cups 4\n```\n"
    added = "\n## Cleaning\n\nRinse the pot.\n\nDry it well.\n"
    docs.write(
        EN, f"{code[0]}When it is ready, you may want to do something like the following:\n\n{code[1]}{added}"
    )
    docs.write(FR, theirs := f"{code[0]}Puis servez.\n\n{code[1]}")
    docs.translate()
    assert docs.read(FR) == theirs + pseudo(added)


def test_a_short_sentence_in_the_source_language_is_translated(site):
    site.write(EN, SOURCE + "\nNever run as root.\n")
    site.write(FR, THEIRS + "\nNever run as root.\n")
    site.translate()
    assert site.read(FR) == THEIRS + pseudo("\nNever run as root.\n")


def test_a_translation_edited_since_its_last_commit_is_taken_as_current(site):
    site.commit()
    site.replace(EN, "version 12", "version 14")
    site.replace(FR, "version 12", "version 14")
    site.translate()
    assert site.model.chats == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: b"",
        lambda state: b"\xff\xfe not JSON",
        lambda state: state[: len(state) // 2],
        lambda state: state.replace(b"\n{", b"\n<<<<<<< HEAD\n{", 1),
        lambda state: state.replace(b"docs/fr/page.md", b"../outside.md"),
    ],
)
def test_unreadable_state_is_rebuilt(site, damage):
    site.translate()
    site.write(STATE, damage(site.read(STATE).encode()))
    site.write(EN, SOURCE + "\nThat is all.\n")
    site.translate()
    assert site.read(FR) == THEIRS + pseudo("\nThat is all.\n")


def test_state_checked_out_with_crlf_is_read(site):
    site.translate()
    for path in (EN, FR, STATE):
        site.write(path, site.read(path).replace("\n", "\r\n"))
    before = site.files()
    site.translate()
    assert site.files() == before


def test_newer_state_is_refused(site):
    site.translate()
    site.replace(STATE, '"format":2', '"format":3')
    before = site.files()
    run = site.run("translate")
    assert (run.code, site.files()) == (2, before)
    assert f"{STATE} has format 3" in run.err
    assert "Upgrade" in run.err


def test_git_merges_the_state_of_two_branches(docs):
    paragraphs = [
        f"This is the {word} paragraph of the page." for word in ("first", "second", "third", "last")
    ]
    docs.write(EN, "\n\n".join(paragraphs) + "\n")
    docs.translate()
    docs.commit()
    for branch, word in (("one", "first"), ("two", "last")):
        docs.git("checkout", "-q", "-b", branch, "main")
        docs.replace(EN, word, f"very {word}")
        docs.translate()
        docs.commit()
    docs.git("merge", "-q", "--no-edit", "one")
    run = docs.translate()
    assert (docs.read(FR), docs.asked, run.totals["human"]) == (pseudo(docs.read(EN)), [], 0)


@pytest.mark.parametrize("neighbour", ["Warm the pot.", "Ask us for help."])
@pytest.mark.parametrize("edited_since", [False, True])
def test_a_merge_of_two_branches_keeps_a_persons_rewrite(docs, neighbour, edited_since):
    docs.write(
        EN, "Boil the water in a clean kettle before you begin.\n\nWarm the pot.\n\nAsk us for help.\n"
    )
    docs.translate()
    docs.commit()
    docs.git("checkout", "-q", "-b", "one")
    docs.write(FR, "D'abord : l'eau !\n" + docs.read(FR).partition("\n")[2])
    docs.translate()
    docs.commit()
    docs.git("checkout", "-q", "main")
    docs.replace(EN, neighbour, f"{neighbour} Do it now.")
    docs.translate()
    docs.commit()
    docs.git("merge", "-q", "--no-edit", "one")
    if edited_since:
        docs.replace(FR, pseudo("Ask us"), "Écrivez-nous")
    merged = docs.read(FR)
    run = docs.translate()
    assert (docs.read(FR), docs.asked, run.notes) == (merged, [], [])
    assert run.totals["human"] == 1 + edited_since


def test_what_a_merge_left_in_a_state_is_removed_and_not_reused(docs):
    docs.write(EN, "Warm the pot.\n")
    docs.translate()
    docs.write(FR, "Une version abandonnée.\n")
    docs.translate()
    abandoned = docs.read(STATE)
    docs.write(FR, "Chauffez la théière.\n")
    docs.translate()
    docs.write(STATE, abandoned + docs.read(STATE).partition("\n")[2])
    docs.write("docs/en/other.md", "Warm the pot.\n")
    docs.translate()
    assert docs.read("docs/fr/other.md") == docs.read(FR) == "Chauffez la théière.\n"
    assert "abandonnée" not in repr(read_state(docs.read(STATE).encode(), STATE).records)


def test_a_change_of_dialect_keeps_who_wrote_what(docs):
    docs.write(EN, "Serve the tea.\n\n::: tip\nWarm the pot first.\n:::\n\nAsk us for help.\n")
    docs.translate()
    docs.replace(FR, pseudo("Ask us for help."), "Écrivez-nous vite.")
    docs.translate()
    docs.configure("vitepress")
    docs.translate()
    assert "Écrivez-nous vite." in docs.read(FR)
    assert docs.translate().totals["machine"] >= 1


def test_a_copy_of_the_source_is_no_translation(docs):
    page = "# Good tea\n\nBoil fresh water in a clean kettle.\n\nWarm the pot with a little of it.\n\n{}\n"
    docs.configure("docusaurus", anchors=True)
    docs.write("docs/en/page.md", page.format("Serve it at once."))
    docs.write("docs/fr/page.md", page.format("Servez-le aussitôt."))
    run = docs.translate()
    assert (run.totals["machine"], run.totals["human"], run.notes) == (3, 1, [])
    assert docs.read("docs/fr/page.md").endswith(pseudo("a little of it.\n\n") + "Servez-le aussitôt.\n")


@pytest.mark.parametrize("whole", [False, True], ids=["one is missing", "all are there"])
def test_in_a_list_of_like_terms_a_partner_is_sure_only_if_none_is_missing(docs, whole):
    terms = ["the first wheel", "the black horse", "the green house", "the small table", "the large chair"]
    theirs = ["la roue avant", "le cheval noir", "la maison verte", "le petit bureau", "un gros fauteuil"]
    theirs = theirs if whole else theirs[:2] + theirs[3:]
    docs.write(EN, "".join(f"* {term}\n" for term in terms))
    docs.write(FR, "".join(f"* {term}\n" for term in theirs))
    assert docs.translate(code=None).totals["unsure"] == (not whole)

    docs.replace(EN, "* the black horse\n* the green house\n* the small table\n", "")
    run = docs.translate(code=None)

    assert ("le petit bureau" in docs.read(FR)) is not whole
    assert {note["kind"] for note in run.notes} == {"removed" if whole else "kept"}
