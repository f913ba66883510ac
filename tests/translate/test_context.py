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


def test_what_is_the_same_for_every_request_stands_before_the_notes(docs):
    docs.write("docs/en/a.md", "# Hooks\n\nThey run *before* a commit.\n")
    docs.write("docs/en/b.md", "Nothing runs after it.\n")
    docs.translate()
    prompts = sorted((prompt(chat).split("\n") for chat in docs.model.chats), key=len)
    [instruction, example, _] = prompts[0]
    assert example.startswith('Example: "Run `x1` and read [the guide](2) **first**." becomes "Exécutez')
    assert prompts[1][:2] == [instruction, example]
    assert any("*chaque fichier*" in line for line in prompts[1][2:])
