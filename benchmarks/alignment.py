"""How often adoption pairs a block wrongly: python -m benchmarks.alignment CORPUS [--fit]

In `fastapi/`, each translated page has its source's sequence of blocks, so the right pairs are known.
A tenth of the blocks on each side are deleted, and as many from other pages are put into the translation.
"""

import random
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

from para_bot.document.page import Block, Page
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.format import Markdown
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS
from para_bot.languages import length_ratio
from para_bot.sync.align.evidence import Evidence
from para_bot.sync.align.from_scratch import adopt
from para_bot.sync.align.model import Added, Joined, Matched, Untranslated

SHARE = 0.1
SEEDS = range(5)
VITEPRESS = Syntax(DIALECTS["vitepress"])


def read(folder: Path) -> dict[Path, Page]:
    paths = sorted(folder.rglob("*.md"))
    return {
        path.relative_to(folder): parse(path.read_text("utf-8"), Syntax(DIALECTS["mkdocs"])) for path in paths
    }


def trial(
    source: Page, target: Page, foreign: list[Block], ratio: float, dice: random.Random
) -> Counter[str]:
    truth = {id(b): a for a, b in zip(source.blocks, target.blocks, strict=True)}
    ours = [block for block in source.blocks if dice.random() > SHARE]
    theirs = []
    for block in target.blocks:
        theirs += [block] * (dice.random() > SHARE) + [dice.choice(foreign)] * (dice.random() < SHARE)
    counts: Counter[str] = Counter()
    pairable = {id(truth[id(block)]) for block in theirs if id(block) in truth}
    for row in adopt(Page(tuple(ours)), Page(tuple(theirs)), Markdown(Syntax(DIALECTS["mkdocs"])), ratio):
        units = len(row.new.units) if row.new else 0
        counts["units"] += units
        if isinstance(row, Joined):
            counts["wrong"] += units
        elif isinstance(row, Untranslated):
            counts["missed"] += units * (id(row.new) in pairable)
        elif isinstance(row, Matched):
            right = [truth.get(id(block)) for block in row.target]
            if not all(each and each.key == row.old.key for each in right):
                counts["wrong"] += units
                counts["wrong and sure"] += units * row.certain
            elif not row.certain:
                counts["right but unsure"] += units
    return counts


def doubles(corpus: Path, lang: str) -> tuple[int, int]:
    """In VitePress's own translations: blocks unpaired beside an unpaired source block, and all blocks."""
    found = total = 0
    for path in sorted((corpus / "vitepress" / lang).rglob("*.md")):
        english = corpus / "vitepress/en" / path.relative_to(corpus / "vitepress" / lang)
        text = english.read_text("utf-8")
        source = Markdown(VITEPRESS).localise(text, lambda link, _: link, anchors=True, toc=True)
        target = parse(path.read_text("utf-8"), VITEPRESS)
        rows = adopt(source, target, Markdown(VITEPRESS), length_ratio("en", lang))
        for _, group in groupby(rows, lambda row: isinstance(row, Matched)):
            cases = Counter(map(type, group))
            found += min(cases[Added], cases[Untranslated])
        total += len(target.blocks)
    return found, total


def fit(corpus: Path) -> None:
    """Print `clues.WEIGHTS`: true pairs against blocks of the same kind, in German and Chinese."""
    import numpy

    english, dice = read(corpus / "fastapi/en"), random.Random(0)
    rows, labels = [], []
    for lang in ("de", "zh"):
        pages = read(corpus / "fastapi" / lang)
        prose = [block for page in pages.values() for block in page.blocks if block.units]
        for name, page in pages.items():
            blocks = [*page.blocks, *dice.sample(prose, len(page.blocks) // 5)]
            compare = Evidence(english[name].blocks, blocks, Markdown.layout, length_ratio("en", lang))
            clues = numpy.dstack(
                numpy.broadcast_arrays(*compare.clues.tables(compare.source, compare.target))
            )
            for index, a in enumerate(compare.source):
                for j in (index, *dice.choices(range(len(blocks)), k=3)):
                    b = compare.target[j]
                    if (
                        a.block.units
                        and a.block.kind == b.block.kind
                        and (j == index or b.block.key != blocks[index].key)
                    ):
                        rows.append(clues[index, j])
                        labels.append(j == index)
    x, y, weights = numpy.array(rows, float), numpy.array(labels), numpy.zeros(len(rows[0]))
    # These translations follow their source more closely than most, so the weights are held back hard.
    penalty = 30
    for _ in range(30):
        p = 1 / (1 + numpy.exp(-x @ weights))
        curvature = x.T @ (x * (p * (1 - p))[:, None]) + penalty * numpy.eye(len(weights))
        weights += numpy.linalg.solve(curvature, x.T @ (y - p) - penalty * weights)
    print(tuple(weights.round(1).tolist()))


def main(corpus: Path) -> None:
    english = read(corpus / "fastapi/en")
    columns = ("wrong", "wrong and sure", "missed", "right but unsure")
    print("language", "units", *columns, sep="\t")
    for lang in ("de", "fr", "zh", "tr"):
        pages = read(corpus / "fastapi" / lang)
        total: Counter[str] = Counter()
        for name, page in pages.items():
            if [b.kind for b in page.blocks] != [b.kind for b in english[name].blocks]:
                continue
            foreign = [
                b for other, p in pages.items() if other != name for b in p.blocks if b.kind != "front"
            ]
            for seed in SEEDS:
                total += trial(
                    english[name], page, foreign, length_ratio("en", lang), random.Random(f"{name}{seed}")
                )
        print(
            lang, total["units"], *(f"{total[column] / total['units']:.2%}" for column in columns), sep="\t"
        )
    for lang in ("es", "ja", "zh"):
        print(
            lang, "VitePress: {} of {} blocks would get a second translation".format(*doubles(corpus, lang))
        )


if __name__ == "__main__":
    (fit if "--fit" in sys.argv else main)(Path(sys.argv[1]))
