"""Only `state/` knows the files under `.para/`."""

import ast
import re
from pathlib import Path

import para_bot

PACKAGE = Path(para_bot.__file__).parent
FILE_NAME = re.compile(r"\.para(/|$)|\.jsonl|(images|judge)\.json|\.(lock|next|page|tmp|gitattributes)$")
ALLOWED = {
    # They only refuse paths there.
    ("config/validation.py", ".para"),
    ("site/snapshot.py", ".para"),
    # These are git's files, elsewhere.
    ("site/lfs.py", ".gitattributes"),
    *(("git/source_clone.py", name) for name in (".lock", "*.lock", "refs/para/*.lock")),
    ("entailment/files.py", ".lock"),  # in the user's cache
}


def test_no_other_package_names_a_file():
    found = set()
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        if name.startswith("state/"):
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            text = node.value if isinstance(node, ast.Constant) else None
            if isinstance(text, str) and " " not in text and FILE_NAME.search(text):  # sentences may
                found.add((name, text))
    assert found == ALLOWED


def test_the_code_that_opens_the_files_does_not_encode_them():
    for path in (*PACKAGE.glob("engine/*.py"), *PACKAGE.glob("site/*.py"), PACKAGE / "session.py"):
        assert not re.search(r"\bjson\.\w+\(|import .*\bjson\b", path.read_text("utf-8")), path
