"""A site's labels go through the pull request like any page."""

import json

import pytest

from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE_EN, NEW

pytestmark = pytest.mark.real

CONFIG, CATALOG = "docs/.vitepress/config.mjs", "docs/.vitepress/languages/fr.json"
HEADING = "What readers will still see untranslated"


def test_labels_are_reviewed_edited_and_kept_in_step(anywhere):
    site = "export default {themeConfig: {nav: [{text: 'Our shop'}, {text: 'Our farm'}]}}\n"
    anywhere.push(
        {CONFIG: site, "docs/en/old.rst": "Old\n", ".para.yml": anywhere.config(navigation=["docs"])}
    )
    anywhere.run()
    [review] = anywhere.reviews()
    assert "`docs/en/old.rst`" in review.partition(HEADING)[2]
    anywhere.edit(CATALOG, pseudo("Our shop"), "Boutique", BRANCH)
    anywhere.edit(CONFIG, "Our farm", "Our garden")
    assert anywhere.run().asked == ["Our garden"]
    labels = json.loads(anywhere.read(CATALOG))
    assert (labels["Our shop"], labels["Our garden"], "Our farm" in labels) == (
        "Boutique",
        pseudo("Our garden"),
        False,
    )
    assert HEADING not in anywhere.reviews()[-1]
    anywhere.edit(GUIDE_EN, FIRST, NEW)
    assert anywhere.run().asked == [NEW]
