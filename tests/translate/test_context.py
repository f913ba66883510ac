"""What a request is told beyond its text: the site's terms, and a short text's surroundings."""

import pytest

from para_bot.translate.precedents.concordance import Concordance
from tests.fakes.loop import prompt

PAIRS = [
    ("Copy the token from the page.", "Copiez le jeton depuis la page."),
    ("A token lasts one day.", "Un jeton dure un jour."),
    ("Never share your tokens with <x1/>.", "Ne partagez jamais vos jetons avec <x1/>."),
    ("Open the sidebar on the left.", "Ouvrez la barre latérale à gauche."),
    ("The sidebar lists every page.", "La barre latérale liste chaque page."),
    ("You can hide a sidebar.", "Vous pouvez masquer une barre latérale."),
    ("Getting started", "Premiers pas"),
]


def concordance(pairs):
    known = Concordance("en")
    for pair in pairs:
        known.learn(*pair)
    return known


def test_a_term_is_found_from_the_texts_that_share_it():
    found = concordance(PAIRS).terms_in(["See <a1>Getting started</a1> to put the token in the sidebar."])
    assert found == {"getting started": "Premiers pas", "token": "jeton", "sidebar": "barre latérale"}


@pytest.mark.parametrize(
    ("translations", "term"),
    [
        (
            [
                "ページからトークンをコピーします。",
                "トークンは1日有効です。",
                "トークンを共有しないでください。",
            ],
            "トークン",
        ),
        (["从页面复制访问令牌。", "访问令牌一天内有效。", "切勿分享访问令牌给他人。"], "访问令牌"),
    ],
)
def test_scripts_without_spaces(translations, term):
    pairs = zip((source for source, _ in PAIRS), translations, strict=False)
    assert concordance(pairs).terms_in(["Renew the token."]) == {"token": term}


def test_a_word_in_two_roles_is_left_free():
    nouns = [(f"The build {x}.", f"La compilation {y}.") for x, y in zip("abc", "def", strict=True)]
    verbs = [(f"You build {x} sites.", f"Vous créez {y} sites.") for x, y in zip("ghi", "jkl", strict=True)]
    others = [("The end is near.", "La fin est proche.")]
    assert concordance(nouns + others).terms_in(["Start the build."]) == {"build": "compilation"}
    assert concordance(nouns + others).terms_in(["You can now build all of them."]) == {}
    assert concordance(nouns + verbs + others).terms_in(["Start the build."]) == {}


def test_two_texts_are_no_evidence():
    assert concordance(PAIRS[:2]).terms_in(["Renew the token."]) == {}


@pytest.fixture
def adopted(docs):
    for side, lang in enumerate(("en", "fr")):
        lines = [pair[side].replace("<x1/>", "`curl`") for pair in PAIRS]
        docs.write(f"docs/{lang}/old.md", "\n\n".join([f"# {lines.pop()}", *lines]) + "\n")
    docs.translate()
    docs.write("docs/en/new.md", "Renew the token, as [Getting started](old.md) says.\n")
    return docs


def test_a_later_run_tells_the_model_the_sites_terms(adopted):
    adopted.translate()
    assert "getting started = Premiers pas; token = jeton" in prompt(adopted.model.chats[-1])


def test_the_glossary_outranks_them(adopted):
    adopted.write("terms.csv", "term,fr\ntoken,tǒkĕn\n")
    adopted.configure(glossary="terms.csv")
    adopted.translate(code=None)
    assert "token = jeton" not in prompt(adopted.model.chats[-1])


def test_a_page_gets_the_terms_of_the_one_before_it_in_the_same_run(docs):
    docs.write("docs/en/a.md", "\n\n".join(source for source, _ in PAIRS[3:6]) + "\n")
    docs.write("docs/en/b.md", "Close the sidebar again.\n")
    docs.translate()
    assert "sidebar = sǐdĕbǎr" in prompt(docs.model.chats[-1])


@pytest.mark.parametrize(
    ("old", "new", "notes"),
    [
        ("# Hooks", "# Git hooks", ["It is the heading above: They run before a commit."]),
        (
            "| Off |",
            "| Never |",
            ["Table header: Option | Default", "It is a cell of the row: Retry | Never"],
        ),
        ("[Commands]", "[The reference]", ["It is a link that follows: Read on here:"]),
    ],
)
def test_a_short_text_that_goes_alone_is_told_its_surroundings(docs, old, new, notes):
    table = "| Option | Default |\n| --- | --- |\n| Retry | Off |"
    page = f"# Hooks\n\nThey run before a commit.\n\n{table}\n\nRead on here:\n\n- [Commands](https://a.example)\n"
    docs.write("docs/en/a.md", page)
    docs.translate()
    docs.replace("docs/en/a.md", old, new)
    docs.translate()
    assert set(notes) <= set(prompt(docs.model.chats[-1]).split("\n"))
