"""The validator on errors that models really made: `python -m benchmarks.real_errors [--half tune]`.

Each line of sentences.jsonl is a sentence that `para-bot translate` shipped with the judge off, in tagged
text. `surprise` has runs of characters with their token's negative log-probability. `label` is `meaning` for
an error of meaning, `language` for one of language alone, or `good`.
"""

import argparse
import json
import os
import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks.kept import KeptSession, add_model_options, model_config
from para_bot.config.schema import Config, Language
from para_bot.config.schema import Validator as ValidatorKeys
from para_bot.engine.cache import cache_folder
from para_bot.entailment import entailment_judge
from para_bot.quality.glossary import Terms
from para_bot.terms.doubted import DoubtedTerms
from para_bot.translate.candidates import Candidate
from para_bot.translate.confidence import Confidence
from para_bot.translate.pairs import readable
from para_bot.translate.queries import Query
from para_bot.translate.validator import Validator

FALSE_ALARMS = 0.06  # at which a single signal's cut-off is set, on the very sentences that it is tried on


def query(row: dict) -> Query:
    return Query(row["source"], code=row["code"])


def candidate(row: dict) -> Candidate:
    surprise = tuple(value for length, value in row["surprise"] for _ in range(length))
    return Candidate(row["target"], (), row["model"], surprise)


def read(rows: list[dict]) -> None:
    """Give each row the validator's signals, and print each page's terms to settle.

    A page is read as a site's first run would read it.
    """
    judge = entailment_judge(os.environ, cache_folder(os.environ))
    for (site, lang, model), group in groupby(rows, lambda row: (row["site"], row["lang"], row["model"])):
        page, confidence, terms = list(group), Confidence(lang, None), DoubtedTerms(("en", lang), Terms())
        confidence.learn(model, map(candidate, page))
        validator = Validator(judge, confidence, ("en", lang))
        readings = validator.readings([(query(x), candidate(x)) for x in page])
        for row, sentences in zip(page, readings, strict=True):
            worst = min(sentences, key=lambda each: each.odds)
            level = worst.unsureness.level if worst.unsureness else 0.0
            row.update(odds=worst.odds, entailment=min(worst.judged, 20), unsureness=level)
            terms.add(
                row["source"], row["target"], validator.unsure_words([x for x in sentences if x.odds < 0])
            )
        for term in terms.recurring():
            print(f"{site} {lang}: {term.term} = {term.translation}")


def rates(rows: list[dict], is_doubted) -> str:
    counts = []
    for label in ("meaning", "good", "language"):
        own = [row for row in rows if row["label"] == label]
        doubted = sum(map(is_doubted, own))
        counts += [f"{label} {doubted}/{len(own)} ({doubted / len(own):.1%})"] if own else []
    return ", ".join(counts)


def report(rows: list[dict]) -> None:
    print("validator:", rates(rows, lambda row: row["odds"] < 0))
    for key in sorted({(row["model"], row["lang"]) for row in rows}):
        own = [row for row in rows if (row["model"], row["lang"]) == key]
        print(" ", *key, rates(own, lambda row: row["odds"] < 0))
    print("without log-probabilities:", rates(rows, lambda row: row["entailment"] < 0))
    for name, signal in {
        "risk": lambda row: -row["odds"],
        "confidence alone": lambda row: row["unsureness"],
        "entailment alone": lambda row: -row["entailment"],
        "length alone": lambda row: len(row["source"]),
    }.items():
        good, bad = (np.array([signal(x) for x in rows if x["label"] == y]) for y in ("good", "meaning"))
        area = np.mean((bad[:, None] > good) + 0.5 * (bad[:, None] == good))
        found = np.mean(bad > np.quantile(good, 1 - FALSE_ALARMS, method="higher"))
        print(f"{name}: ROC area {area:.2f}; finds {found:.0%} at {FALSE_ALARMS:.0%} false alarms")


def fit(rows: list[dict]) -> None:
    """Print the logistic regression of an error of meaning on both signals, by Newton's method."""
    rows = [row for row in rows if row["label"] != "language" and row["entailment"] < 20]
    x = np.array([(1, row["unsureness"], row["entailment"]) for row in rows])
    y, weights = np.array([row["label"] == "meaning" for row in rows]), np.zeros(3)
    for _ in range(20):
        chance = 1 / (1 + np.exp(-x @ weights))
        weights -= np.linalg.solve(x.T * (chance * (1 - chance)) @ x, x.T @ (chance - y))
    print("log-odds of an error: constant, unsureness, entailment", weights.round(2))


def ask_chat_judge(rows: list[dict], args: argparse.Namespace) -> None:
    """Have the translating model judge its own errors, and every third good sentence."""
    own = [row for row in rows if row["model"] == args.model]
    asked = [x for x in own if x["label"] == "meaning"] + [x for x in own if x["label"] == "good"][::3]
    for lang in sorted({row["lang"] for row in asked}):
        model, some = model_config(args), [row for row in asked if row["lang"] == lang]
        config = Config({lang: Language()}, (), model=model, validator=ValidatorKeys(judge=model))
        with tempfile.TemporaryDirectory() as folder:
            loop = KeptSession(Path(folder), config, args.keep).translator(lang)
            pairs = [tuple(readable(row[side], row["code"]) for side in ("source", "target")) for row in some]
            for row, is_confirmed in zip(some, loop.confirms(pairs), strict=True):
                row["chat"] = not is_confirmed
        print(lang, loop.calibration, rates(some, lambda row: row["chat"]))
    print("the model as judge:", rates(asked, lambda row: row["chat"]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=("tune", "test"), default="test")
    parser.add_argument("--fit", action="store_true", help="print the regression's weights too")
    parser.add_argument("--chat", action="store_true", help="measure --model as a chat judge instead")
    add_model_options(parser)
    args = parser.parse_args()
    lines = Path(__file__).with_name("sentences.jsonl").read_text("utf-8").splitlines()
    chosen = [row for row in map(json.loads, lines) if row["half"] == args.half]
    if args.chat:
        ask_chat_judge(chosen, args)
    else:
        read(chosen)
        report(chosen)
        if args.fit:
            fit(chosen)
