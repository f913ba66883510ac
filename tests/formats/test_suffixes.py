"""Only `formats` knows which suffix is a page's."""

import ast
import re
from pathlib import Path

import pytest

import para_bot
from para_bot.formats import suffixes

PACKAGE = Path(para_bot.__file__).parent
NAMES = "|".join(suffix[1:] for suffix in suffixes("page", "notebook"))
# A suffix alone, in a glob, or in a regular expression. A file's name, such as README.md, is none.
SUFFIX = re.compile(rf"(?i)^\*?\.(?:{NAMES})$|\\\.[(?:]*(?:{NAMES})\b")


def suffixes_in(code):
    strings = (node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant))
    return [text for text in strings if isinstance(text, str) and SUFFIX.search(text)]


def test_no_suffix_of_a_page_is_spelt_outside_formats():
    # A generator may say which files it builds itself, which a new format does not change.
    paths = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
    others = (path for path in paths if path.parts[0] not in ("formats", "generators"))
    found = {str(path): suffixes_in((PACKAGE / path).read_text(encoding="utf-8")) for path in others}
    assert {path: each for path, each in found.items() if each} == {}


@pytest.mark.parametrize("code", ['p.endswith((".x", ".MD"))', 'glob("*.ipynb")', r'r"\w+\.(?:qmd|x)"'])
def test_a_suffix_is_found(code):
    assert suffixes_in(code)
