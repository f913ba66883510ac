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


def test_what_is_the_same_for_every_batch_stands_before_the_notes(docs):
    docs.write("docs/en/a.md", "# Hooks\n\nThey run *before* a commit.\n")
    docs.write("docs/en/b.md", "Nothing runs after it.\n\nThat is all.\n")
    docs.translate()
    short, long = sorted((chat["messages"][0]["content"] for chat in docs.model.chats), key=len)
    assert '\nExample: "Run `x1` and read [the guide](2) **first**." becomes "Exécutez' in short
    assert long.startswith(short)
    assert long.index("*chaque fichier*") < long.index("Section: Hooks")


def test_a_text_that_goes_alone_has_its_example_as_a_turn(docs):
    docs.write("docs/en/a.md", "duplicate or invalid\n")
    docs.translate()
    [chat] = docs.model.chats
    assert [message["role"] for message in chat["messages"]] == ["system", "user", "assistant", "user"]
