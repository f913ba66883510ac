"""An upgrade from the release that knew no plural forms, top keys or moving items. It wrote `0920a30/`."""

import shutil
from pathlib import Path

import pytest
import yaml

from tests.fakes.model_server import pseudo

SAVED = Path(__file__).with_name("released") / "0920a30"
BEFORE = yaml.safe_load((SAVED / "ru.yml").read_text())["en-US"]


@pytest.fixture
def upgraded(docs):
    shutil.copytree(SAVED / "state", docs.root / ".para")
    for name in ("en.yml", "ru.yml"):
        shutil.copy(SAVED / name, docs.root)
    docs.configure(languages=["ru"], files=[{"source": "en.yml", "target": "{lang}.yml"}])
    return docs


def test_it_adds_the_missing_forms_and_keeps_who_wrote_what(upgraded):
    upgraded.configure(hand_edits="suggest")
    totals = upgraded.translate(code=1).totals
    assert (totals["human"], totals["stale"]) == (5, 1)
    cups, pots = ("%{count} " + pseudo(text) for text in ("cups are ready", "pots are warm"))
    forms = "".join(f" {x} {{{pseudo('We sent # parcels home.')}}}" for x in ("few", "many", "other"))
    assert yaml.safe_load(upgraded.read("ru.yml")) == {
        "ru": BEFORE
        | {
            "cups": BEFORE["cups"] | {"many": cups},
            "pots": BEFORE["pots"] | {"few": pots, "many": pots},
            "sent": f"{{n, plural, one {{{pseudo('We sent # parcel home.')}}}{forms}}}",
        }
    }
    assert "Go home" not in "".join(upgraded.asked)


def test_a_change_in_the_same_run_reaches_a_teams_own_form_and_spares_their_item(upgraded):
    upgraded.replace("en.yml", "cups are ready", "cups are empty")
    upgraded.replace("en.yml", "  - Boil", "  - Buy the leaves.\n  - Boil")
    run = upgraded.translate()
    found = yaml.safe_load(upgraded.read("ru.yml"))["ru"]
    assert found["steps"] == [pseudo("Buy the leaves."), *BEFORE["steps"]]
    assert (found["cups"]["one"], found["kept"]) == (BEFORE["cups"]["one"], BEFORE["kept"])
    assert found["cups"]["few"] == "%{count} " + pseudo("cups are empty")
    assert BEFORE["cups"]["few"] in [note["text"] for note in run.notes]
