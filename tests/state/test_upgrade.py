"""An upgrade from format 1. Each folder of `released/` is what that commit wrote; never edit one."""

import shutil
from pathlib import Path

import pytest

from tests.fakes.model_server import pseudo
from tests.state.format_1 import downgrade

EN, FR, STATE = "docs/en/tea.md", "docs/fr/tea.md", ".para/fr/docs/en/tea.md.jsonl"


@pytest.fixture(params=["09bafb3", "af0d317"])
def upgraded(docs, request):
    saved = Path(__file__).with_name("released") / request.param
    shutil.copytree(saved / "docs", docs.root / "docs")
    shutil.copytree(saved / "state", docs.root / ".para")
    return docs


def pages(docs):
    return {path: content for path, content in docs.files().items() if path.startswith("docs/")}


@pytest.mark.parametrize("options", [(), ("--resync",)])
def test_it_asks_nothing_and_changes_no_page(upgraded, options):
    before = pages(upgraded)
    run = upgraded.translate(*options)
    assert (upgraded.model.chats, pages(upgraded), run.notes) == ([], before, [])
    assert (run.totals["machine"], run.totals["human"]) == (13, 2)


def test_the_next_edit_converts_a_page_and_costs_only_itself(upgraded):
    before = upgraded.read(FR)
    upgraded.replace(EN, "Rinse the pot.", "Dry the lid.")
    upgraded.translate()
    assert upgraded.asked == ["Dry the lid."]
    assert upgraded.read(FR) == before.replace(pseudo("Rinse the pot."), pseudo("Dry the lid."))
    assert upgraded.read(STATE).startswith('{"format":2,')


@pytest.mark.parametrize("converted", [False, True])
def test_a_deleted_page_is_restored(upgraded, converted):
    if converted:
        upgraded.write(FR, upgraded.read(FR) + "\n")
        upgraded.translate()
    (upgraded.root / FR).unlink()
    upgraded.translate()
    assert "Servez sans attendre." in upgraded.read(FR)
    assert pseudo("Rinse the pot.") in upgraded.read(FR)
    assert upgraded.asked == ["This is of no use in France."]  # it never had a translation to keep


def test_an_idle_page_stays_in_format_1(docs):
    docs.write(EN, "Boil the water.\n")
    docs.write("docs/en/other.md", "Warm the pot.\n")
    docs.translate()
    downgrade(docs)
    before = docs.read(STATE)
    docs.write("docs/en/other.md", "Warm the pot.\n\nBoil the water.\n")
    docs.translate("--resync")
    assert (docs.read(STATE), docs.asked) == (before, [])
