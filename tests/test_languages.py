import re
import tomllib
from pathlib import Path

import pytest

from para_bot import languages
from para_bot.languages import is_dense, language_name, length_ratio, profile
from para_bot.quality.numerals import VALUES

CODES = list(tomllib.loads(Path(languages.__file__).with_suffix(".toml").read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    ("code", "name", "script"),
    [
        ("fr", "French", "Latn"),
        ("pt_BR", "Portuguese (Brazil)", "Latn"),
        ("zh", "Simplified Chinese", "Hans"),
        ("zh-CN", "Simplified Chinese", "Hans"),
        ("zh-TW", "Traditional Chinese (Taiwan)", "Hant"),
        ("zh-hant", "Traditional Chinese", "Hant"),
        ("sr-Latn", "Serbian (Latin)", "Latn"),
        ("ka", "Georgian", "Geor"),
        ("xx", "xx", ""),
    ],
)
def test_name_and_script(code, name, script):
    assert (language_name(code), profile(code).script) == (name, script)


def test_density_and_length():
    assert [code for code in ("ja", "zh-TW", "ko", "th", "fr") if is_dense(code)] == ["ja", "zh-TW"]
    assert length_ratio("en", "zh-CN") < 0.5 < 1 < length_ratio("en", "de") < length_ratio("ja", "de")


@pytest.mark.parametrize("code", CODES)
def test_entry_is_usable(code):
    facts = profile(code)
    assert facts.name
    assert set(facts.units) <= set(profile("en").units)
    assert all(re.compile(pattern).groups == 0 for pattern in [*facts.units.values(), *facts.scales.values()])
    assert all(phrase == phrase.lower() for phrase in facts.chatter + facts.topics)
    assert len(facts.numerals.split()) in (0, len(VALUES))
    patterns = [facts.numerals, facts.refusal, facts.excuses, facts.messages, facts.accented]
    assert all(re.compile(each).groups == 0 for each in [*patterns, *facts.idioms, *facts.elisions.values()])
    assert bool(facts.chatter) == bool(facts.topics)
