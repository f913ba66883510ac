"""A chat judge's catch and false-alarm rates on Bio-MQM, whose errors professional linguists labelled.

python -m benchmarks.judge CORPUS/pairs/biomqm.en-fr.jsonl --each 30
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from benchmarks.kept import KeptSession, add_model_options, model_config
from para_bot.config.schema import Config, Language, Validator
from para_bot.translate.queries import Query


def has_meaning_error(row: dict) -> bool:
    grave = (error for error in row["errors"] if error["severity"] != "minor")
    return any(error["category"].startswith(("accuracy", "terminology")) for error in grave)


def main(args: argparse.Namespace) -> None:
    rows = [json.loads(line) for line in args.pairs.read_text().splitlines()]
    lang, chance = rows[0]["target_lang"], random.Random(args.seed)
    groups = {
        "meaning errors": chance.sample([row for row in rows if has_meaning_error(row)], args.each),
        "clean": chance.sample([row for row in rows if not row["errors"]], args.each),
    }
    model = model_config(args)
    config = Config({lang: Language()}, (), model=model, validator=Validator(judge=model))
    with tempfile.TemporaryDirectory() as folder:
        loop = KeptSession(Path(folder), config, args.keep).translator(lang)
        for label, group in groups.items():
            verdicts = loop.review([(Query(row["source"]), row["target"]) for row in group])
            doubted, unread = sum(map(bool, verdicts)), verdicts.count(None)
            print(f"{label}: {doubted} of {len(group)} doubted, {unread} not judged")
    print(loop.calibration, loop.usage, loop.error)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    add_model_options(parser)
    parser.add_argument("--each", type=int, default=30, help="pairs with a meaning error, and clean ones")
    parser.add_argument("--seed", type=int, default=1)
    main(parser.parse_args())
