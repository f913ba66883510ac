"""YAML is read alike with libyaml and without it."""

import pytest
import yaml

from para_bot.errors import PageError
from para_bot.formats.guard.values import read_contents
from para_bot.formats.keyed import yaml_events
from para_bot.formats.keyed.nodes import read_nodes


@pytest.mark.parametrize(
    "text",
    [
        "title: 😀 Café 日本語\nnext: [a, 'b']\n",
        "a: &x One # note\nb: *x\nc: !tag Two\nd:\n  - e: >-\n      Three\n\n  - |\n    Four\n",
        'title: "\\ud83d\\ude00 as JSON spells it"\n',
    ],
)
def test_nodes_and_values_do_not_depend_on_the_parser(text, monkeypatch):
    quick = read_nodes(text, "yaml"), read_contents(text, "yaml")
    monkeypatch.setattr(yaml_events, "FAST_LOADER", yaml.SafeLoader)
    assert quick == (read_nodes(text, "yaml"), read_contents(text, "yaml"))
    assert quick[0].children


@pytest.mark.parametrize("opener", ["[", "{a: ", "- "])
def test_keys_that_are_nested_without_end_are_refused_and_crash_nothing(opener):
    with pytest.raises(PageError, match="nested too deeply"):
        read_nodes(opener * 100_000, "yaml")
    assert read_contents(opener * 100_000, "yaml") is None


def test_an_error_names_the_character_at_fault():
    with pytest.raises(PageError, match=r"found character '@' that cannot start any token \(line 2\)"):
        read_nodes("a: 1\nb: @c\n", "yaml")
