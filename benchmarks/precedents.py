"""Time and memory of the index of a site's translations: python -m benchmarks.precedents [PAGES]

The site is generated: 30 units a page, of 6 to 40 words that are drawn by Zipf's law from 30,000. All of it
is people's work, which is the worst case, and one unit in 50 is a correction. The states are real files.
"""

import json
import os
import random
import resource
import statistics
import string
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from para_bot.config import load_config
from para_bot.engine.load import Loader
from para_bot.engine.options import Options
from para_bot.engine.precedents import teach
from para_bot.quality.glossary import Terms
from para_bot.results import Totals
from para_bot.session import Session
from para_bot.state.codec import encode_state
from para_bot.state.model import BlockRecord, Checkpoint, UnitRecord
from para_bot.translate.precedents import Precedents
from para_bot.translate.queries import Query

UNITS, VOCABULARY, QUERIES = 30, 30_000, 500
DICE = random.Random(1)
WORDS = ["the", "a", "to", "of", "and", "is", "you", "in", "your"]
WORDS += ["".join(DICE.choices(string.ascii_lowercase, k=DICE.randint(3, 9))) for _ in range(VOCABULARY)]
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def sentence() -> str:
    return " ".join(DICE.choices(WORDS, cum_weights=WEIGHTS, k=DICE.randint(6, 40))) + "."


def record() -> BlockRecord:
    source = sentence()
    words = [word[::-1] for word in source[:-1].split()]
    text, corrected = " ".join(words) + ".", ""
    if DICE.random() < 1 / 50:
        words[DICE.randrange(len(words))] = DICE.choice(WORDS)
        corrected = " ".join(words) + "."
    return BlockRecord(f"{source}\n\n", ("0",), True, units=(UnitRecord("0", text, corrected=corrected),))


def write_site(root: Path, pages: int) -> None:
    config = {"languages": ["fr"], "files": [{"source": "en", "target": "{lang}/{path}"}]}
    (root / ".para.yml").write_text(json.dumps(config))
    (root / ".para/fr/en").mkdir(parents=True)
    (root / "en").mkdir()
    for n in range(pages):
        records = [record() for _ in range(UNITS)]
        (root / f"en/{n}.md").write_text("".join(each.source for each in records))
        state = encode_state(f"en/{n}.md", f"fr/{n}.md", records, Checkpoint("", "", "", Totals()))
        (root / f".para/fr/en/{n}.md.jsonl").write_bytes(state)


class Learner:
    """Takes the translator's place, to keep what it would be taught."""

    def learn(self, precedents, prose):
        self.precedents = Precedents(("en", "fr"), Terms(), precedents, prose)


def megabytes() -> float:
    """The most memory that the process has had so far, on Linux."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(pages: int = 5000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root, learner = Path(folder), Learner()
        write_site(root, pages)
        loader = Loader(Session(root, load_config(root, os.environ), os.environ).scan("fr", Options()))
        before, started = megabytes(), time.process_time()
        teach(learner, loader)
    seconds = time.process_time() - started
    print(
        f"Reading and indexing {pages * UNITS:,} units: {seconds:.2f} s CPU;"
        f" peak memory from {before:.0f} to {megabytes():.0f} MB"
    )
    times, examples = [], 0
    for query in (Query(sentence()) for _ in range(QUERIES)):
        started = time.process_time()
        found = learner.precedents.examples([(query, learner.precedents.corrections(query))], 1200)
        times.append(1000 * (time.process_time() - started))
        examples += len(found)
    print(
        f"Examples for one unit: {times[0]:.0f} ms CPU at first, {statistics.median(times):.1f} ms median and"
        f" {max(times):.0f} ms at most in {QUERIES:,}; {examples / QUERIES:.1f} examples a unit;"
        f" peak memory {megabytes():.0f} MB"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
