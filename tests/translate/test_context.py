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
