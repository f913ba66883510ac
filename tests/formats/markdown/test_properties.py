"""Seeded random text against stock parsers."""

import os
import random
import re

import pytest
from markdown_it import MarkdownIt

from para_bot.errors import PageError
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.markdown.unsafe import check_is_safe
from para_bot.generators.table import DIALECTS
from para_bot.tags import TAG
from tests.formats.markdown.case_files import CASES
from tests.formats.markdown.oracles import Skeleton, own_markup, stock_markup
from tests.formats.markdown.pages import translate

SCALE = int(os.environ.get("PARA_TEST_SCALE", "1"))  # for a longer search

# fmt: off
JUNK = [
    *"`*_[]()<>{}#|\\!$~&\"'=+-:%^", "\n", "\n\n", "\r", "\t", "    ", " ", " ", "\0", "\u2028", "\xa0",
    "```", "~~~", "**", "\n# ", "\n- ", "\n===\n", "1. ", "- ", "> ", "# ", "---", "<div>", "</p>", "<div ",
    "<script>", "<!--", "-->", "<b>", "[a](http://other.test)", "](x)", "![", "[guide]", "[^1]", "[guide]: ",
    "<http://other.test>", "{{", "{%", "{#id}", "{: .x }", "!!! note ", ": ", "&#96;", "&", "<x9/>", "</a1>",
    "注意：", "「", "é", "word", "two words",
]
# fmt: on
COMMON = """\
# The *title* of it

Run `make all` and read [the guide](a.md "More text"), or [guide] and
![a cat](cat.png) with **bold `code`** at <https://example.com>.\\
When a < b, take 2 * 3 or a_b, a ` tick and [brackets] too.

Underlined title
----------------

- First item with `code`
- Second [item](b.md)

    Its second paragraph.

Between the lists.

1. Numbered item
2. Another one

> Quoted text that
> goes on with `code`.

| Name here | Value here |
|-----------|------------|
| `key` one | See [this](c.md "A hint") |

<p align="center">Raw <a href="d.md" title="Its title">link text</a> and
<img src="e.png" alt="A picture"></p>

```sh
make all
```

[guide]: guide.md
"""
PAGES = {
    "github": COMMON,
    "mkdocs": COMMON
    + """
!!! tip "Save often"

    Body with [a link](f.md){ .button title="Go on" }.

=== "By hand"

    Tab text.[^1]

Some term
:   Its meaning.

[^1]: The note.
""",
}


def bad_model(rng):
    """Mostly keeps the tags, since a reply that does not is refused at once."""

    def reply(text):
        parts = [part for part in re.split(f"({TAG.pattern})", text) if part]
        if rng.random() < 0.2:
            rng.shuffle(parts)
        if rng.random() < 0.15:
            del parts[rng.randrange(len(parts))]
        for _ in range(rng.randrange(4)):
            parts.insert(rng.choice([0, len(parts), rng.randint(0, len(parts))]), rng.choice(JUNK))
        return "".join(parts)

    return reply


@pytest.mark.parametrize("dialect", PAGES)
def test_no_reply_changes_code_targets_or_blocks(dialect):
    page, changed = PAGES[dialect], 0
    wanted = Skeleton(page, dialect).facts
    for seed in range(100 * SCALE):
        result = translate(page, Syntax(DIALECTS[dialect]), bad_model(random.Random(seed)))
        assert Skeleton(result, dialect).facts == wanted, f"seed {seed}:\n{result}"
        changed += len(set(result.split("\n")) - set(page.split("\n")))
    assert changed > 500 * SCALE, "many replies should ship, or this proves nothing"


def test_no_reply_makes_a_page_of_any_dialect_fail():
    for seed in range(SCALE):
        for case in CASES:
            result = translate(
                case.page, case.syntax, bad_model(random.Random(f"{seed}{case.title}{case.dialect}"))
            )
            before, after = (
                [(block.kind, block.depth) for block in parse(text, case.syntax).blocks]
                for text in (case.page, result)
            )
            assert before == after, f"seed {seed}:\n{result}"


def test_the_inline_scanner_agrees_with_markdown_it():
    pieces = [
        "*",
        "**",
        "***",
        "_",
        "__",
        "`",
        "``",
        "[",
        "](u)",
        "![",
        "\\*",
        " ",
        " ",
        "a",
        "b",
        ".",
        "“",
        "字",
    ]
    stock, rng = MarkdownIt(), random.Random(1)
    for _ in range(3000 * SCALE):
        text = "".join(rng.choices(pieces, k=rng.randint(2, 10))).strip()
        assert own_markup(text) == stock_markup(stock.parseInline(text)), text


@pytest.mark.parametrize("dialect", DIALECTS)
def test_any_text_is_cut_without_loss_and_can_be_translated(dialect):
    lines = sorted({line for case in CASES for line in case.page.split("\n")})
    junk = [piece for piece in JUNK if piece not in ("\0", "\r")]  # `decode` lets neither through
    rng = random.Random(dialect)
    for _ in range(60 * SCALE):
        pieces = (rng.choice(lines) + "\n" if rng.random() < 0.5 else rng.choice(junk) for _ in range(8))
        text = "".join(pieces) + "\n"
        assert parse(text, Syntax(DIALECTS[dialect])).text == text
        try:
            check_is_safe(parse(text, Syntax(DIALECTS[dialect])), Syntax(DIALECTS[dialect]).spec)
        except PageError:
            continue  # such a page is refused by name
        assert translate(text, Syntax(DIALECTS[dialect]), lambda same: same) == text
        assert (
            len(translate(text, Syntax(DIALECTS[dialect]), anchors=True).split()) >= len(text.split()) - 3
        ), text
