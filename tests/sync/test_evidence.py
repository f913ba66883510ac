import random

import pytest

from para_bot.formats.markdown.format import Markdown
from para_bot.formats.markdown.syntax import Syntax
from para_bot.sync.align import evidence
from para_bot.sync.align.evidence import Evidence

BLOCKS = (
    "Run `{0}` on the server.",
    "Lancez `{0}` sur le serveur, à {1} heures !",
    "- Step {1}",
    "## Title {1} {{#{0}}}",
    "[^{0}]: A note of {1} words.",
    "```\n{0}\n```",
    "<div>{0} and more</div>",
    "<!-- {0} -->",
)


def blocks(dice):
    texts = (dice.choice(BLOCKS).format(dice.choice(("make", "npm")), dice.randrange(4)) for _ in range(20))
    return Markdown(Syntax()).parse("---\ntitle: A page\n---\n\n" + "\n\n".join(texts)).blocks


@pytest.mark.parametrize("seed", range(10))
def test_tiles_and_shortlists_only_save_time(seed, monkeypatch):
    monkeypatch.setattr(evidence, "_TILE", 7)
    dice = random.Random(seed)
    found = Evidence(blocks(dice), blocks(dice), Markdown.layout, 1.2)
    among = range(2, len(found.target) - 2)
    for i, source in enumerate(found.source):
        alone = {j: found.score(source, found.target[j]) for j in among}
        assert {j: found(i, j) for j in among} == pytest.approx(alone)
        assert {j for j in among if alone[j] > -1} <= set(found.shortlist(i, among, -1)) <= set(among)
