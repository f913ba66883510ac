"""Time and peak memory of the command on large sites: python -m benchmarks.scale PAGES [LANGUAGES]

The model is the tests' fake, in this process, so the figures are the command's own work.
"""

import json
import random
import sys
import tempfile
from collections import deque
from pathlib import Path

from benchmarks.cost import cost_of
from tests.fakes.model_server import FakeOllama

LANGUAGES = ("fr", "de", "es", "it", "pt", "nl", "sv", "pl", "ro", "tr")
WORDS = (
    "the server reads each request and sends a reply to your client when it is ready so you can open "
    "another page or change one setting before we start this task with several small files from "
    "their folder"
).split()
PAGE = """\
---
title: {}
---

# {}

{}. {} with `code`. {}.

## {}

{} in the [next page](page-{next}.md). {}. {}.

- {}.
- **{}** at once.
- {}.

```sh
run --page {next}
```

| Name | Meaning |
| --- | --- |
| `one` | {} |
| `two` | {} |

{}. {}. {}.
"""


def write_site(root: Path, pages: int, languages: int, model: FakeOllama) -> None:
    dice = random.Random(1)
    (root / "docs/en").mkdir(parents=True)
    for n in range(pages):
        sentences = (" ".join(dice.sample(WORDS, 9)).capitalize() for _ in range(PAGE.count("{}")))
        (root / f"docs/en/page-{n}.md").write_text(PAGE.format(*sentences, next=(n + 1) % pages))
    config = {
        "languages": LANGUAGES[:languages],
        "files": [{"source": "docs/en", "target": "docs/{lang}/{path}"}],
        "model": {"name": model.model, "url": model.url},
        "validator": {"enabled": False},
        "checks": {"language": False},
    }
    (root / ".para.yml").write_text(json.dumps(config))


def measure(label: str, root: Path) -> None:
    print(f"{label}: {cost_of(['para-bot', 'translate'], root)[0]}", flush=True)


def main(pages: int, languages: int = len(LANGUAGES)) -> None:
    with FakeOllama() as model, tempfile.TemporaryDirectory() as folder:
        model.chats, model.paths = deque(maxlen=1), deque(maxlen=1)
        root = Path(folder)
        write_site(root, pages, languages, model)
        measure("first run", root)
        edited = root / "docs/en/page-0.md"
        edited.write_text(edited.read_text().replace("at once", "as soon as you can"))
        measure("one-line edit", root)
        measure("idle run", root)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
