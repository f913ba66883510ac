import pytest

from para_bot.formats import format_for
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS

SOURCE = """\
---
title: One
---

```sh
make
```

:::tip
Some text.
:::

<!-- A remark. -->

````md
```
````

The end.
"""


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("Some text.", "Du texte.", []),
        (":::tip\nSome text.\n:::\n", "", []),
        ("\n", "\r\n", []),
        ("make\n```\n", "make\n", [5, 16]),
        ("The end.", "~~~\nThe end.", [19]),
        ("text.\n:::\n", "text.\n", [9]),
        ("One\n---\n", "One\n", [1]),
    ],
)
def test_what_is_left_open(old, new, lines):
    assert faulty_lines("docusaurus", old, new) == lines


def test_an_open_comment_hides_the_rest():
    assert faulty_lines("github", " -->", "") == [13]


@pytest.mark.parametrize("added", ["<a id='x'></a>", "<BR>", "<div><img src=a></div>", "{{< youtube x >}}"])
def test_what_needs_no_closing_is_not_open(added):
    assert faulty_lines("hugo", "The end.", added) == []


@pytest.mark.parametrize("added", ["<div>", "{{< note >}}\n\n{{< note >}}\n\n{{< /note >}}"])
def test_an_added_container_must_be_closed(added):
    assert faulty_lines("hugo", "The end.", added) == [19]


def faulty_lines(dialect, old, new):
    markdown = format_for("fr.md", Syntax(DIALECTS[dialect]))
    text, _ = markdown.decode(SOURCE.replace(old, new).encode(), 1000)
    return [found.line for found in markdown.left_open(text, SOURCE)]
