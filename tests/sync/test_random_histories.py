"""What must hold through any history of edits, merges, failures and kills. `histories.py` makes them."""

import os
import re

import pytest

from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS
from tests.fakes.model_server import unpseudo
from tests.sync.histories import RESHAPING, History, features_for, serials, to_english

SEEDS = int(os.environ.get("PARA_TEST_HISTORIES", "24"))
SKIPS_A_PAGE = 43  # this history ends with a page that cannot keep its structure


class CheckedHistory(History):
    def after_run(self, run):
        assert self.may_skip or not self.skipped, run.out
        kept_or_quoted = self.translations() + "\n".join(note["text"] for note in run.notes)
        assert not {word for word in self.signatures if word not in kept_or_quoted}


def words(history, text):
    """Returns a page's words in English, without what a translation may rightly add or restyle."""
    if history.has("contents"):
        text = re.sub(r' \\?\{ ?#[^{}\n]+\}|<a id="[^"]+"></a>', "", text)
    text = re.sub(r"\szz\w+|>", "", unpseudo(to_english(text)))
    if history.has("formatter"):
        text = text.replace("* ", "- ").replace("------", "---")
    return text.split()


def shape(history, text):
    return [(block.kind, block.depth) for block in parse(text, Syntax(DIALECTS[history.dialect])).blocks]


@pytest.mark.parametrize("seed", sorted({*range(SEEDS), SKIPS_A_PAGE}))
def test_nothing_is_lost_and_the_translation_converges(docs, seed):
    history = CheckedHistory(docs, seed, features_for(seed))
    history.play()
    for page in history.pages:
        if history.misled or page.source in history.skipped:
            continue
        source, target = docs.read(page.source), docs.read(page.target)
        if history.has(RESHAPING) or history.contested:
            assert serials(source) - serials(target) <= history.left_out | history.contested
        else:
            assert words(history, target) == words(history, source)
            assert shape(history, target) == shape(history, source)
    before = docs.files()
    history.run()
    assert docs.files() == before
    assert not docs.asked
