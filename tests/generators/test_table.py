"""A generator is one place and one name in the table."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import para_bot
from para_bot.generators.table import GENERATORS

PACKAGE = Path(para_bot.__file__).parent
NAMES = GENERATORS.keys() - {"github"}  # the default, and a forge


def named_in(code):
    """The generators in identifiers and imports, and in strings that are no sentence or pattern."""
    tree, words = ast.parse(code), set()
    for node in ast.walk(tree):
        for _, value in ast.iter_fields(node):
            if isinstance(value, str) and re.fullmatch(r"[\w./-]+", value):
                words.update(re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", value), re.split(r"[\W_]+", value))
    return NAMES & {word.lower() for word in words}


def test_a_name_is_found_in_code_and_not_in_prose():
    code = 'import a.hugo\nif x == "mkdocs.yml": is_myst = JekyllPages(VitePress, "Try Quarto.")  # Nextra'
    assert named_in(code) == {"hugo", "mkdocs", "myst", "jekyll", "vitepress"}


def test_a_generator_is_named_only_in_its_own_home_and_the_table():
    homes = PACKAGE / "generators"
    named = {}
    for path in PACKAGE.rglob("*.py"):
        home = path.relative_to(homes).parts[0].removesuffix(".py") if path.is_relative_to(homes) else ""
        if home not in (*GENERATORS, "__init__") and (names := named_in(path.read_text("utf-8"))):
            named[path] = names
    assert not named


def test_each_generator_has_the_name_of_its_home():
    assert [kind.dialect.name for kind in GENERATORS.values()] == list(GENERATORS)


def test_the_table_loads_no_parser():
    code = "import sys, para_bot.generators.table; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"tree_sitter", "markdown_it", "pathspec", "babel"} & set(loaded)
