"""What runs cost beside what was estimated for the same work, so that `plan` can correct its guess.

The record is a log that git ignores: times belong to one machine, and would change with every commit.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

import msgspec
from msgspec import Struct

from para_bot import __version__
from para_bot.config.schema import Config, ModelConfig
from para_bot.document.digest import file_digest
from para_bot.engine.logs import append_record
from para_bot.errors import PageError
from para_bot.report.outlook import Experience
from para_bot.results import Usage
from para_bot.site.tree import Tree
from para_bot.state.paths import COSTS
from para_bot.state.side_files import decode_lines
from para_bot.tags import count_words
from para_bot.translate.estimate import estimate
from para_bot.translate.judge.choice import chat_judge
from para_bot.translate.queries import Query

_ENOUGH_WORDS = 5000  # older runs are left out once newer ones add up to this


class _Run(Struct):
    language: str
    setup: str
    cost: Experience


class CostMeter:
    """Measures one language of one run."""

    def __init__(self, config: Config, lang: str) -> None:
        self._config, self._lang = config, lang
        self._cost = Experience()
        self._started = time.monotonic()

    def add(self, queries: Sequence[Query], usage: Usage, width: int) -> None:
        """Count a finished page. `usage` is that of all pages so far."""
        pages = [[query.text for query in page] for _, page in groupby(queries, lambda query: query.page)]
        self._cost = Experience(
            words=self._cost.words + sum(count_words(query.text) for query in queries),
            estimated=self._cost.estimated + estimate(self._config, self._lang, pages),
            used=usage,
            seconds=self._seconds(usage.busy_seconds, width),
        )

    def save(self, tree: Tree) -> None:
        """Log the run, if it finished any page. A failure to write is ignored."""
        if self._cost.words:
            run = _Run(self._lang, _setup(self._config, self._lang), self._cost)
            with suppress(OSError, PageError):
                append_record(tree, COSTS, msgspec.to_builtins(run))

    def _seconds(self, busy: float, width: int) -> float:
        """Return the server's busy time, with parallel requests counted once, or else the time elapsed."""
        return busy / max(1, width) if busy else time.monotonic() - self._started


def experience(tree: Tree, config: Config, lang: str) -> Experience:
    """Return the cost of the latest runs with today's setup. In a sum, a small run counts for little."""
    total, setup = Experience(), _setup(config, lang)
    log = None
    with suppress(PageError):
        log = tree.read(COSTS)
    for run in decode_lines(log, _Run, newest_first=True):
        if (run.language, run.setup) == (lang, setup):
            total += run.cost
        if total.words >= _ENOUGH_WORDS:
            break
    return total


def _models(config: Config, lang: str) -> list[ModelConfig]:
    return list(filter(None, (config.translator(lang), config.corrector(lang), chat_judge(config, lang))))


def _setup(config: Config, lang: str) -> str:
    """Return a digest of what a cost depends on, beside the text."""
    models = [
        (model.name, model.url, model.prompt_style, model.concurrency, sorted(model.options.items()))
        for model in _models(config, lang)
    ]
    facts = (__version__, models, config.mode, config.validator.threshold, config.validator.rounds)
    return file_digest(repr(facts).encode())[:12]
