"""The whole command, on the example site, with a model that cannot translate."""

import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.real.ollama import real_ollama


def skeleton(text):
    """All that stock markdown-it sees, but the words."""
    found = []
    for token in MarkdownIt().parse(text):
        inline = [
            (t.type, t.attrs, t.content) for t in token.children or () if t.type not in ("text", "softbreak")
        ]
        found.append(
            sorted(map(repr, inline)) if token.type == "inline" else (token.type, token.tag, token.content)
        )
    return found


@pytest.mark.real
@pytest.mark.model
def test_a_useless_model_breaks_no_page_and_is_no_success(docs):
    shutil.copytree(Path(__file__).parents[1] / "example/docs", docs.root / "docs")
    with real_ollama() as url:
        docs.configure(
            model={"name": "smollm2:135m", "url": url, "options": {"num_thread": 1}},
            checks={},
            validator={"enabled": False, "rounds": 1},
        )
        run = docs.translate(code=1)
    assert run.totals["pending"] > run.totals["units"] / 2
    for name in ("index.md", "install.md"):
        assert skeleton(docs.read(f"docs/fr/{name}")) == skeleton(docs.read(f"docs/en/{name}"))
