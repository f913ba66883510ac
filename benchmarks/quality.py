"""`para-bot eval` on named pages of a corpus, with every request kept, and `plan`'s estimate beside it.

    python benchmarks/quality.py CORPUS/fastapi tutorial/debugging.md ... --methods loop plain

The corpus has one folder per language. The glossary is `glossary.json`, beside this script.
"""

import argparse
import hashlib
import json
from pathlib import Path

import msgspec

from para_bot.config.schema import Config, Files, Language, ModelConfig, Validator
from para_bot.evaluate.sample import choose, read_sample
from para_bot.evaluate.table import render
from para_bot.evaluate.trial import Trial
from para_bot.markdown import Syntax
from para_bot.models import connect
from para_bot.quality.glossary import Glossary, parse_glossary
from para_bot.quality.rules import Checker
from para_bot.translate.budget import Budget
from para_bot.translate.estimate import estimate
from para_bot.translate.loop import Translator
from para_bot.translate.model import Model, Reply, Request
from para_bot.translate.prompts import load_prompts


class Keeping:
    """A model whose replies are kept on disk."""

    def __init__(self, model: Model, folder: Path) -> None:
        self.name, self.slots, self.info, self.abort = model.name, model.slots, model.info, model.abort
        self._model, self._folder = model, folder
        folder.mkdir(exist_ok=True)

    def chat(self, request: Request) -> Reply:
        path = self._folder / hashlib.sha256(repr((self.name, request)).encode()).hexdigest()
        if not path.exists():
            path.write_bytes(msgspec.json.encode(self._model.chat(request)))
        return msgspec.json.decode(path.read_bytes(), type=Reply)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("pages", nargs="+")
    parser.add_argument("--url", nargs="+", default=["http://localhost:11434"])
    parser.add_argument("--model", default="smollm2:1.7b")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--units", type=int, default=150)
    parser.add_argument("--methods", nargs="+", default=["loop", "plain"], choices=["loop", "plain"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder of replies, to resume from; spoils the timing")
    parser.add_argument("--judge", action="store_true")
    parser.add_argument("--no-glossary", action="store_true")
    parser.add_argument("--trace", type=argparse.FileType("w", bufsize=1, encoding="utf-8"))
    return parser.parse_args()


def main(args: argparse.Namespace) -> None:
    server = ModelConfig(args.model, tuple(args.url), timeout=3600, options={"num_thread": args.threads})
    files = (Files("en", "{lang}/{path}"),)
    config = Config(
        {"fr": Language()}, files, model=server, validator=Validator(args.judge, rounds=args.rounds)
    )
    path = Path(__file__).with_name("glossary.json")
    terms = (Glossary() if args.no_glossary else parse_glossary(path.read_bytes(), path.name)).terms("fr")
    texts = {page: [(args.corpus / lang / page).read_text() for lang in ("en", "fr")] for page in args.pages}
    samples = choose((read_sample(page, Syntax("mkdocs"), *pair) for page, pair in texts.items()), args.units)
    model, budget = connect(server, {}), Budget()
    model = Keeping(model, args.keep) if args.keep else model
    trace = (lambda record: print(json.dumps(record), file=args.trace)) if args.trace else None

    def translator(_: bool) -> Translator:
        return Translator(
            config, "fr", translator=model, judge=model if args.judge else None, corrector=model,
            checker=Checker("en", "fr", {}, terms), prompts=load_prompts(None), budget=budget, trace=trace,
        )  # fmt: skip

    print("estimate:", estimate(config, "fr", [[job.text for job in sample.jobs()] for sample in samples]))
    result = Trial(config, "fr", samples, terms, model, translator, budget, print, trace).run(args.methods)
    print(render(result), msgspec.json.encode(result).decode(), sep="\n")


if __name__ == "__main__":
    main(arguments())
