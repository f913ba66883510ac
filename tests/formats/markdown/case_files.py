"""Reads the files in cases/.

A case is `@@ case Title [dialects and options]`, the page, any `@@ reply` lines that stand for the
model, `@@ gives` and the translation. Without replies the model upper-cases all that it is shown.
`·` is a space that an editor might trim, and `→` is a tab.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS
from tests.formats.markdown.pages import dialect_with, shout, translate

FOLDER = Path(__file__).parent / "cases"
_CASE = re.compile(r"(.*) \[(.*)\]\n((?s:.*?))((?:^@@ reply .*\n)*)^@@ gives\n((?s:.*))", re.M)
_CONFIGS = {"mkdocs": "markdown_extensions: [attr_list, pymdownx.emoji]"}


@dataclass(frozen=True)
class Case:
    title: str
    dialect: str
    options: tuple[str, ...]
    page: str
    replies: tuple[str, ...]
    expected: str

    @property
    def syntax(self):
        config = "" if "no-config" in self.options else _CONFIGS.get(self.dialect, "")
        return Syntax(dialect_with(self.dialect, config), keep_quoted="keep-quoted" in self.options)

    def translated(self):
        replies = iter(self.replies)
        model = (lambda _text: next(replies)) if self.replies else shout
        anchors, toc = "anchors" in self.options, "no-toc" not in self.options
        return translate(self.page, self.syntax, model, anchors=anchors, toc=toc)


def read_cases(text):
    for chunk in re.split(r"(?m)^@@ case ", text.replace("·", " ").replace("→", "\t"))[1:]:
        title, words, page, replies, expected = _CASE.fullmatch(chunk).groups()
        options, replies = tuple(words.split()), tuple(re.findall("@@ reply (.*)", replies))
        for dialect in DIALECTS if "all" in options else [word for word in options if word in DIALECTS]:
            yield Case(title, dialect, options, page, replies, expected.rstrip("\n") + "\n")


CASES = [case for file in sorted(FOLDER.glob("*.txt")) for case in read_cases(file.read_text("utf-8"))]
