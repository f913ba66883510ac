"""What a request is told beyond its text: a short text's surroundings."""

import pytest

from tests.fakes.loop import prompt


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


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("duplicate or invalid\n", "Run `x1` and read [the guide](2) **first**."),
        ("5 lists\n\n11 lists\n", "1. Next steps\n2. Run `x1` and read [the guide](2) **first**."),
    ],
)
def test_the_example_is_a_turn_in_the_form_of_the_request(docs, page, shown):
    docs.write("docs/en/a.md", page)
    docs.translate()
    [chat] = docs.model.chats
    assert [message["role"] for message in chat["messages"]] == ["system", "user", "assistant", "user"]
    assert chat["messages"][1]["content"] == shown


@pytest.mark.parametrize(("word", "is_shown"), [("*before*", True), ("before", False)])
def test_the_example_of_emphasis_is_shown_only_where_there_is_some(docs, word, is_shown):
    docs.write("docs/en/a.md", f"# Hooks\n\nThey run {word} a commit.\n")
    docs.translate()
    assert ("*chaque fichier*" in prompt(docs.model.chats[0])) == is_shown
