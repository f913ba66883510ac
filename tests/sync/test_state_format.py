"""State that a release wrote must open whole in every later one. Never edit the files in `formats/`."""

import shutil
from pathlib import Path

import pytest

from tests.fakes.model_server import pseudo


@pytest.mark.parametrize("saved", sorted(Path(__file__).with_name("formats").iterdir()), ids=lambda p: p.name)
def test_saved_state_still_knows_everything(docs, saved):
    shutil.copytree(saved / "docs", docs.root / "docs")
    shutil.copytree(saved / "state", docs.root / ".para")
    before = docs.read("docs/fr/page.md")
    docs.replace("docs/en/page.md", "# Tea", "# Good tea")
    run = docs.translate("--resync")
    assert sorted("\n".join(docs.asked).count(text) for text in ("Good tea", "Rinse the pot.")) == [1, 1]
    assert "Boil" not in "\n".join(docs.asked)
    assert docs.read("docs/fr/page.md") == before.replace(pseudo("# Tea"), pseudo("# Good tea")).replace(
        pseudo("Warm the pot."), pseudo("Rinse the pot.")
    )
    assert (run.totals["machine"], run.totals["human"], run.notes) == (2, 4, [])
