"""A judge's catch and false-alarm rates on Bio-MQM, whose errors professional linguists labelled.

python benchmarks/judge.py CORPUS/pairs/biomqm.en-fr.jsonl --each 30
"""

import argparse
import json
import random
from pathlib import Path

from para_bot.config.schema import Config, Files, Language, ModelConfig
from para_bot.evaluate.trial import tally
from para_bot.models import connect
from para_bot.quality.glossary import Terms
from para_bot.quality.rules import Checker
from para_bot.translate.budget import Budget
from para_bot.translate.loop import Translator
from para_bot.translate.prompts import load_prompts


def has_meaning_error(row: dict) -> bool:
    grave = (error for error in row["errors"] if error["severity"] != "minor")
    return any(error["category"].startswith(("accuracy", "terminology")) for error in grave)


def main(args: argparse.Namespace) -> None:
    rows = [json.loads(line) for line in args.pairs.read_text().splitlines()]
    lang, chance = rows[0]["target_lang"], random.Random(args.seed)
    rows = chance.sample([row for row in rows if has_meaning_error(row)], args.each) + chance.sample(
        [row for row in rows if not row["errors"]], args.each
    )
    chance.shuffle(rows)
    server = ModelConfig(args.model, (args.url,), timeout=3600, options={"num_thread": args.threads})
    model = connect(server, {})
    loop = Translator(
        Config({lang: Language()}, (Files("en", "{lang}/{path}"),), model=server), lang,
        translator=model, judge=model, corrector=model, checker=Checker("en", lang, {}, Terms()),
        prompts=load_prompts(args.prompts), budget=Budget(),
        trace=(lambda record: print(record.get("reply"), flush=True)) if args.verbose else None,
    )  # fmt: skip
    verdicts = loop.review([(row["source"], row["target"]) for row in rows])
    for label, faulty in (("meaning errors", True), ("clean", False)):
        group = [found for found, row in zip(verdicts, rows, strict=True) if bool(row["errors"]) is faulty]
        count, flagged, major = tally(group)
        print(f"{label}: of {count}, {flagged} flagged, {major} as major, {group.count(None)} not judged")
    print(f"probe passed: {loop.probe()}; {loop.usage} {loop.error}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--url", default="http://localhost:11434")
    parser.add_argument("--model", default="smollm2:1.7b")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--each", type=int, default=30, help="pairs with a meaning error, and clean ones")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--prompts", type=Path)
    parser.add_argument("--verbose", action="store_true")
    main(parser.parse_args())
