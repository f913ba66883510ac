"""`align` by itself: which rows it makes of a source, a translation and a state."""

import random

import pytest

from para_bot.document.page import Page
from para_bot.formats.markdown.format import Markdown
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS
from para_bot.state.model import PageState
from para_bot.sync.align import align
from para_bot.sync.align.model import (
    Added,
    Matched,
    Omitted,
    OtherBranch,
    Untranslated,
    Version,
    is_unsure,
    sources_of,
    translation_of,
)
from para_bot.sync.plan import plan
from para_bot.sync.plan.memory import Memory
from para_bot.sync.plan.model import Policy
from para_bot.sync.render import render
from para_bot.translate.queries import Answer

MARKDOWN = Markdown(Syntax(DIALECTS["vitepress"]))
BOIL = "Boil fresh water in a kettle. Let it cool for 2 minutes."
WARM = "Warm the pot with `rinse --hot` before you start."
ADD = "Add 3 spoons of [green leaves](leaves.md) to the pot."
POUR = "Pour slowly, and serve at once in 4 small cups."
BOIL_1, BOIL_2 = "Faites bouillir de l'eau fraîche.", "Laissez-la refroidir pendant 2 minutes."
FRENCH = {
    BOIL: f"{BOIL_1} {BOIL_2}",
    WARM: "Chauffez la théière avec `rinse --hot` avant de commencer.",
    ADD: "Ajoutez 3 cuillères de [feuilles vertes](leaves.md) dans la théière.",
    POUR: "Versez lentement, et servez aussitôt dans 4 petites tasses.",
}
SOURCE = [BOIL, WARM, ADD]
BOUILLIR, CHAUFFEZ, AJOUTEZ = TARGET = [FRENCH[text] for text in SOURCE]
NOTE = "Chez nous, on préfère le café."


def page(blocks):
    return MARKDOWN.parse("\n\n".join(blocks) + "\n")


def state_of(source):
    """Return the state that the bot writes when it translates `source` as `FRENCH` has it."""
    known = {page([a]).units[0].plain: page([b]).units[0].plain for a, b in FRENCH.items()}
    planned = plan(
        align(page(source), Version(Page()), MARKDOWN, 1), MARKDOWN, Policy(("en", "fr")), Memory()
    )
    update = render(planned, {segment: Answer("done", known[segment.text]) for segment in planned.segments})
    return PageState("fr.md", tuple(update.records))


def aligned(source=SOURCE, target=TARGET, *, was=SOURCE, **options):
    """Align with the state of `was`; with no state if that is None."""
    return align(
        page(source), Version(page(target), state_of(was) if was else None), MARKDOWN, 1.15, **options
    )


def table(rows):
    """Return each row as its case, its sources and its translation."""
    return [
        (type(row), *(block.body.strip() for block in sources_of(row)), translation_of(row).strip())
        for row in rows
    ]


def matched(*sources):
    return [(Matched, source, FRENCH[source]) for source in sources]


def test_without_a_translation_every_block_is_untranslated():
    rows = align(page(SOURCE), Version(Page()), MARKDOWN, 1).rows
    assert table(rows) == [(Untranslated, text, "") for text in SOURCE]


def test_an_untouched_page_is_the_bots():
    alignment = aligned()
    assert table(alignment.rows) == matched(*SOURCE)
    assert not any(row.by_person or row.edited for row in alignment.rows)
    assert (alignment.removed, alignment.edits, alignment.notes) == ((), (), ())


def test_an_edit_is_a_persons_and_is_offered_to_the_memory():
    edited = BOUILLIR.replace("fraîche", "de source")
    alignment = aligned(target=[edited, CHAUFFEZ, AJOUTEZ])
    assert [(row.by_person, row.edited) for row in alignment.rows] == [(True, True), *[(False, False)] * 2]
    assert [record.text for record in alignment.edits] == [edited]


def test_rewrapping_is_no_edit():
    assert not aligned(target=[f"{BOIL_1}\n{BOIL_2}", CHAUFFEZ, AJOUTEZ]).rows[0].edited


PEOPLES_CHANGES = {
    "deleted": ([BOUILLIR, AJOUTEZ], [*matched(BOIL), (Omitted, WARM, ""), *matched(ADD)]),
    "added": ([BOUILLIR, NOTE, CHAUFFEZ, AJOUTEZ], [*matched(BOIL), (Added, NOTE), *matched(WARM, ADD)]),
    "reordered": ([AJOUTEZ, BOUILLIR, CHAUFFEZ], matched(ADD, BOIL, WARM)),
    "split": (
        [BOIL_1, BOIL_2, CHAUFFEZ, AJOUTEZ],
        [(Matched, BOIL, f"{BOIL_1}\n\n{BOIL_2}"), *matched(WARM, ADD)],
    ),
    "joined": (
        [BOUILLIR, f"{CHAUFFEZ} {AJOUTEZ}"],
        [*matched(BOIL), (Matched, WARM, ADD, f"{CHAUFFEZ} {AJOUTEZ}")],
    ),
}


@pytest.mark.parametrize(("target", "expected"), PEOPLES_CHANGES.values(), ids=PEOPLES_CHANGES)
def test_a_person_changed_the_translation(target, expected):
    assert table(aligned(target=target).rows) == expected


def test_a_rewrite_is_certain_only_if_it_alone_fills_its_place():
    alone = aligned(target=[BOUILLIR, NOTE, AJOUTEZ]).rows[1]
    assert (alone.old.body.strip(), alone.certain) == (WARM, True)
    rows = aligned(target=[BOUILLIR, NOTE, "Voilà tout.", AJOUTEZ]).rows
    assert [row.certain for row in rows if isinstance(row, Matched)] == [True, False, True]


def test_a_new_block_follows_its_neighbour_in_the_source():
    rows = aligned([BOIL, POUR, WARM, ADD], [AJOUTEZ, BOUILLIR, CHAUFFEZ]).rows
    assert table(rows) == [*matched(ADD, BOIL), (Untranslated, POUR, ""), *matched(WARM)]


def test_a_moved_and_reworded_block_takes_its_translation_and_the_note_below_it():
    reworded = BOIL.replace("fresh", "cold")
    rows = aligned([WARM, ADD, reworded], [BOUILLIR, NOTE, CHAUFFEZ, AJOUTEZ]).rows
    assert table(rows) == [*matched(WARM, ADD), (Matched, reworded, BOUILLIR), (Added, NOTE)]
    assert rows[2].old.body.strip() == BOIL


@pytest.mark.parametrize(("text", "notes"), [(CHAUFFEZ, []), (f"{CHAUFFEZ} Merci.", ["removed"])])
def test_a_translation_goes_with_its_source_and_a_persons_is_quoted(text, notes):
    alignment = aligned([BOIL, ADD], [BOUILLIR, text, AJOUTEZ])
    assert table(alignment.rows) == matched(BOIL, ADD)
    assert table(alignment.removed) == [(Matched, text)]
    assert [note.kind for note in alignment.notes] == notes


def test_a_block_that_a_person_added_to_both_pages_is_matched_only_on_evidence():
    source = "Run `steep --long` and `strain` after 90 seconds."
    translation = "Lancez `steep --long` et `strain` après 90 secondes."
    assert table(aligned([*SOURCE, source], [*TARGET, translation]).rows)[3:] == [
        (Matched, source, translation)
    ]
    alignment = aligned([*SOURCE, source], [*TARGET, NOTE])
    assert {type(row) for row in alignment.rows[3:]} == {Omitted, Added}
    assert sum(map(is_unsure, alignment.rows)) == 1


def test_without_state_all_is_a_persons_and_a_missing_block_shifts_nothing():
    alignment = aligned([BOIL, WARM, ADD, POUR], [BOUILLIR, AJOUTEZ, FRENCH[POUR]], was=None)
    assert table(alignment.rows) == [*matched(BOIL), (Untranslated, WARM, ""), *matched(ADD, POUR)]
    assert all(row.by_person for row in alignment.rows if row.target)


def test_without_state_keys_pair_by_name():
    source, target = "---\ntitle: Tea\ndescription: Hot\n---", "---\ndescription: Chaud\ntitle: Thé\n---"
    assert table(aligned([source], [target], was=None).rows)[1:3] == [
        (Matched, "description: Hot", "description: Chaud"),
        (Matched, "title: Tea", "title: Thé"),
    ]


@pytest.mark.parametrize("keep_copies", [False, True])
def test_a_copy_of_the_source_is_the_bots_to_translate(keep_copies):
    rows = aligned(SOURCE, SOURCE, was=None, keep_copies=keep_copies).rows
    assert [row.by_person for row in rows] == [keep_copies] * 3


def test_a_new_container_does_not_take_the_edges_of_an_equal_one():
    old = ["::: tip", BOIL, ":::"]
    rows = aligned(["::: tip", POUR, ":::", *old], ["::: tip", BOUILLIR, ":::"], was=old).rows
    assert [type(row) for row in rows] == [Untranslated] * 3 + [Matched] * 3


def test_two_branches_give_each_block_the_side_that_a_person_changed():
    ours, theirs = [f"{BOUILLIR} Ici.", CHAUFFEZ, AJOUTEZ], [f"{BOUILLIR} Là.", CHAUFFEZ, f"{AJOUTEZ} Là."]
    other = OtherBranch(Version(page(theirs), state_of(SOURCE)), ancestor=page(TARGET))
    alignment = aligned(target=ours, other=other)
    assert [translation_of(row).strip() for row in alignment.rows] == [ours[0], CHAUFFEZ, theirs[2]]
    assert [note.text.strip() for note in alignment.notes] == [theirs[0]]


@pytest.mark.parametrize("was", [SOURCE, None], ids=["with state", "without"])
def test_no_block_is_lost_or_doubled(was):
    for seed in range(100):
        dice = random.Random(seed)
        source = dice.choices([*FRENCH, "## Tea", "```\nbrew\n```"], k=dice.randint(1, 6))
        target = dice.choices([*FRENCH.values(), BOIL_1, BOIL_2, NOTE, "## Thé"], k=dice.randint(1, 6))
        alignment = aligned(source, target, was=was)
        sources = [block.line for row in alignment.rows for block in sources_of(row)]
        assert sorted(sources) == [block.line for block in alignment.source.blocks], seed
        shown = [block.line for row in alignment.rows for block in row.target]
        removed = {block.line for row in alignment.removed for block in row.target}
        assert len(shown) == len(set(shown)), seed
        assert removed.union(shown) == {block.line for block in alignment.target.blocks}, seed
