import pytest

from para_bot.config import load_config
from para_bot.engine.options import Options
from para_bot.engine.unclosed import unclosed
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
        ("make\n```\n", "make\n", [5]),
        ("The end.", "~~~\nThe end.", [19]),
        ("text.\n:::\n", "text.\n", [9]),
        (" -->", "", [13]),
        ("One\n---\n", "One\n", [1]),
    ],
)
def test_what_is_left_open(tmp_path, old, new, lines):
    config = "languages: [fr]\nfiles: [{source: en.md, target: '{lang}.md', dialect: docusaurus}]\n"
    for name, text in {".para.yml": config, "en.md": SOURCE, "fr.md": SOURCE.replace(old, new)}.items():
        (tmp_path / name).write_bytes(text.encode())
    scan = Session(tmp_path, load_config(tmp_path, {}), {}).scan("fr", Options())
    assert [finding.line for finding in unclosed(scan, scan.pages[0])] == lines
