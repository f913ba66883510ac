"""How often is a batch with the right line numbers but misplaced answers noticed? No model is needed.

    python -m benchmarks.lost_place CORPUS/fastapi fr de tr zh

Batches of eight neighbouring units are taken from existing translations, and then spoilt. An answer
counts as shipped if neither the batch check nor a critical rule stops it.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from para_bot.evaluate.compare import counterparts, same_blocks
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS
from para_bot.quality.glossary import Terms
from para_bot.quality.rules import Checker
from para_bot.translate.batch_check import misplaced

SIZE = 8


def batches(corpus: Path, lang: str) -> Iterator[tuple[list[str], list[str]]]:
    for path in sorted((corpus / "en").rglob("*.md")):
        paths = (path, corpus / lang / path.relative_to(corpus / "en"))
        source, target = (parse(page.read_text(), Syntax(DIALECTS["mkdocs"])) for page in paths)
        if same_blocks(source, target):
            pairs = {
                unit.source.plain: unit.target.plain for unit in counterparts(source, target) if unit.target
            }
            for start in range(0, len(pairs) - SIZE + 1, SIZE):
                yield list(pairs)[start : start + SIZE], list(pairs.values())[start : start + SIZE]


def spoilt(good: list[str], at: int, stranger: str) -> dict[str, list[str]]:
    merged = f"{good[at]} {good[at + 1]}"
    return {
        "skipped, rest shifted": [*good[:at], *good[at + 1 :], stranger],
        "merged, rest shifted": [*good[:at], merged, *good[at + 2 :], good[-1]],
        "merged, next kept": [*good[:at], merged, *good[at + 1 :]],
        "doubled, rest shifted": [*good[: at + 1], *good[at:-1]],
        "swapped": [*good[:at], good[at + 1], good[at], *good[at + 2 :]],
    }


def main(corpus: Path, langs: list[str]) -> None:
    chance = random.Random(1)
    for lang in langs:
        checker = Checker("en", lang, {"language": False}, Terms())
        found = list(batches(corpus, lang))
        leaks: Counter[str] = Counter()
        for number, (sources, good) in enumerate(found):
            leaks["good answers redone"] += len(misplaced(sources, good))
            for kind, translations in spoilt(
                good, chance.randrange(SIZE - 1), found[number - 5][1][0]
            ).items():
                wrong = {n for n in range(SIZE) if translations[n] != good[n]} - misplaced(
                    sources, translations
                )
                checked = (checker.check(sources[n], translations[n]) for n in wrong)
                leaks[kind] += any(all(f.severity != "critical" for f in findings) for findings in checked)
        print(f"{lang}: {len(found)} batches, {len(found) * SIZE} answers; {dict(leaks)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
