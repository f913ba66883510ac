"""Each construct of each dialect: all its prose is translated, and nothing else changes."""

import re

import pytest

from para_bot.formats.markdown.blocks.parser import parse
from tests.formats.markdown.case_files import CASES
from tests.formats.markdown.pages import translate

each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.title} ({case.dialect})")


@each_case
def test_the_translation_is_as_written_down(case):
    assert case.translated() == case.expected


@each_case
def test_a_model_that_changes_nothing_gives_the_page_back(case):
    assert parse(case.page, case.syntax).text == case.page
    assert translate(case.page, case.syntax, lambda text: text) == case.page


def test_every_numbered_construct_has_a_case():
    assert {int(found[1]) for case in CASES if (found := re.match(r"(\d+)\.", case.title))} == {*range(1, 35)}
