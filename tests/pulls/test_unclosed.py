import pytest

from para_bot.check.unclosed import unclosed
from para_bot.config import load_config
from para_bot.engine.options import Options
from para_bot.session import Session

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
def test_what_is_left_open(tmp_path, old, new, lines):
    assert faulty_lines(tmp_path, "docusaurus", old, new) == lines


def test_an_open_comment_hides_the_rest(tmp_path):
    assert faulty_lines(tmp_path, "github", " -->", "") == [13]


def faulty_lines(tmp_path, dialect, old, new):
    config = f"languages: [fr]\nfiles: [{{source: en.md, target: '{{lang}}.md', dialect: {dialect}}}]\n"
    for name, text in {".para.yml": config, "en.md": SOURCE, "fr.md": SOURCE.replace(old, new)}.items():
        (tmp_path / name).write_bytes(text.encode())
    scan = Session(tmp_path, load_config(tmp_path, {}), {}).scan("fr", Options())
    return [finding.line for finding in unclosed(scan, scan.pages[0])]
