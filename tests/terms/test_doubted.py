"""The terms behind a run's doubts."""

import pytest
from msgspec import structs

from para_bot.quality.glossary import Term, Terms
from para_bot.report.review import render_review
from para_bot.report.terminal import summary
from para_bot.results import DoubtedTerm
from para_bot.terms.doubted import DoubtedTerms
from tests.fakes.judge import seeing
from tests.report.values import result

WHEELS = [
    ("Upload the wheel to the index.", "Envoyez le rouleau vers l'index."),
    ("Wheels are built once a day.", "Les rouleaux sont construits une fois par jour."),
    ("Nobody signs a <a1>wheel</a1> with <x2/>.", "Personne ne signe un <a1>rouleau</a1> avec <x2/>."),
    ("Open the index.", "Ouvrez l'index."),
]


def recurring(pairs, *unsure, lang="fr", glossary=(), source_word=""):
    """The model was unsure of some words in the first sentence only."""
    terms = DoubtedTerms(("en", lang), Terms(glossary))
    for number, pair in enumerate(pairs):
        terms.add(*pair, {} if number else dict.fromkeys(unsure, source_word))
    return list(map(structs.astuple, terms.recurring()))


def test_one_doubt_is_enough_if_the_model_then_copies_itself():
    assert recurring(WHEELS, "rouleau") == [("wheel", "rouleau", 3, 1)]


def test_nothing_is_listed_without_a_doubt_or_without_a_second_sentence():
    assert recurring(WHEELS) == []
    assert recurring(WHEELS, "Envoyez", "l", "le") == []
    assert recurring([WHEELS[0], WHEELS[0], WHEELS[3]], "rouleau") == []


def test_the_terms_other_wordings_are_listed_too():
    others = [("This wheel is big.", "Cette roue est grosse."), ("Pick a wheel.", "Choisissez une roue.")]
    assert recurring(WHEELS + others, "rouleau") == [("wheel", "rouleau", 3, 1), ("wheel", "roue", 2, 0)]


def test_a_term_of_the_glossary_is_settled_already():
    assert recurring(WHEELS, "rouleau", glossary=[Term("wheel", "rouleau")]) == []


@pytest.mark.parametrize(
    ("lang", "unsure", "wording", "texts"),
    [
        ("fr", "hachage", "code de hachage", ["Lisez le {}.", "Un {} reste stable."]),
        ("de", "Streuwert", "Streuwert", ["Lesen Sie den {}.", "Ein {} bleibt stabil."]),
        ("zh", "散列", "散列码", ["请读取{}。", "每个{}都很稳定。"]),
    ],
)
def test_a_term_of_two_words_gets_its_whole_wording(lang, unsure, wording, texts):
    sources = ["Read the hash code.", "A hash code is stable."]
    pairs = [(source, text.format(wording)) for source, text in zip(sources, texts, strict=True)]
    assert recurring(pairs, unsure, lang=lang) == [("hash code", wording, 2, 1)]


def test_a_word_whose_cognate_stands_in_the_translation_is_not_the_term():
    pairs = [
        ("The version is in the pin.", "Le piège contient la version."),
        ("A pin has a version.", "Un piège a une version."),
    ]
    assert recurring(pairs, "piège") == [("pin", "piège", 2, 1)]


def test_the_judges_source_word_decides_between_words_that_always_stand_together():
    pairs = [
        ("Use the pin of a lock.", "Prenez le piège du verrou."),
        ("A pin has a lock.", "Un piège a un verrou."),
    ]
    for word in ("pin", "lock"):
        assert recurring(pairs, "piège", source_word=word) == [(word, "piège", 2, 1)]
    assert recurring(pairs, "piège", source_word="of") == []


def test_many_sentences_show_a_wording_that_is_longer_than_its_term():
    verbs = {"Hide": "Masquez", "Move": "Déplacez", "Edit": "Modifiez", "Sort": "Triez", "Copy": "Copiez"}
    pairs = [(f"{en} the footnote.", f"{fr} la note de bas de page.") for en, fr in verbs.items()]
    assert recurring(pairs, "note") == [("footnote", "note de bas de page", 5, 1)]


def test_a_name_that_was_kept_is_not_listed():
    pairs = [("Ask the Acme.", "Demandez à Acme."), ("We like Acme.", "Nous aimons Acme.")]
    assert recurring(pairs, "Acme") == []


def test_a_verb_is_a_term_only_on_the_judges_word():
    pairs = [("You can override it.", "On peut le surcharger."), ("We override all.", "On surcharge tout.")]
    assert recurring(pairs, "surcharger") == []
    assert recurring(pairs, "surcharger", source_word="override") == [("override", "surcharge", 2, 1)]


def test_a_word_that_translates_many_is_no_term():
    nouns = ["flag", "switch", "setting", "choice"]
    pairs = [(f"Set the {noun}.", "Activez l'option.") for noun in nouns] + [("The flag.", "L'option.")]
    assert recurring([*pairs, ("Set the clock.", "Réglez l'heure.")], "option") == []


def test_a_term_stays_text_in_the_reports():
    found = result(doubted_terms=(DoubtedTerm("a|b", "@all\n::error::", 2, 1),))
    assert "| `a\\|b` | `@all ::error::` (2) | `/glossary a\\|b = @all ::error::` | 1 |" in render_review(
        found
    )
    assert any(line.startswith("  a|b: @all") and "(2 sentences)" in line for line in summary(found))
    assert not any(line.lstrip().startswith("::") for line in "\n".join(summary(found)).splitlines())


def test_a_run_lists_a_term_that_recurs_over_its_pages(docs):
    docs.configure(validator={"judge": {}, "rounds": 0})
    docs.model.screen = seeing()
    docs.model.unsure = {"(?<=Thĕ )vǒlǔmĕ": -9.0}
    docs.write("docs/en/a.md", "The volume is full.\n")
    docs.write("docs/en/b.md", "Mount a volume here. Then stop.\n")
    run = docs.translate("--json", code=None)
    assert run.json["languages"][0]["doubted_terms"] == [
        {"term": "volume", "translation": "vǒlǔmĕ", "sentences": 2, "doubted": 1}
    ]
