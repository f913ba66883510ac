"""The loop on named pages of a corpus: `para-bot eval`'s figures, and every candidate for reading.

    python -m benchmarks.quality CORPUS/fastapi OUT tutorial/debugging.md ... [--judge]

The corpus has one folder per language. The glossary is `glossary.json`, beside this script.
OUT gets `units.jsonl`, with each unit's source, candidates and result, and the trace under `.para/`.
"""

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec

from benchmarks.kept import KeptSession, add_model_options, model_config
from para_bot.config.schema import Config, Language, Validator
from para_bot.evaluate.sample import choose, read_sample
from para_bot.evaluate.table import render
from para_bot.evaluate.trial import Trial
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS
from para_bot.translate.queries import Answer, Query


class ReadableTrial(Trial):
    """A trial that keeps each query with its answer."""

    answered: Sequence[tuple[Query, Answer]] = ()

    def _translate(self, loop, queries):
        answers = super()._translate(loop, queries)
        self.answered = list(zip(queries, answers, strict=True))
        return answers


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("pages", nargs="+")
    add_model_options(parser)
    parser.add_argument("--lang", default="fr")
    parser.add_argument("--dialect", default="mkdocs")
    parser.add_argument("--units", type=int, default=150)
    parser.add_argument("--method", default="loop", choices=["loop", "agent", "plain"])
    parser.add_argument("--judge", action="store_true")
    parser.add_argument("--rounds", type=int, default=Validator().rounds)
    parser.add_argument("--no-glossary", action="store_true")
    return parser.parse_args()


def main(args: argparse.Namespace) -> None:
    args.out.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("glossary.json"), args.out)
    config = Config(
        {args.lang: Language()},
        (),
        model=model_config(args),
        mode="agent" if args.method == "agent" else "loop",
        validator=Validator(args.judge, rounds=args.rounds),
        glossary="" if args.no_glossary else "glossary.json",
    )
    session = KeptSession(args.out, config, args.keep)
    pages = (
        read_sample(
            page,
            Syntax(DIALECTS[args.dialect]),
            *(read(args.corpus, lang, page) for lang in ("en", args.lang)),
        )
        for page in args.pages
    )
    loop, terms = session.translator(args.lang), session.glossary.terms(args.lang)
    model, samples = session.model(config.model), choose(pages, args.units)
    trial = ReadableTrial(config, args.lang, samples, terms, model, lambda _: loop, session.budget, print)
    result = trial.run([args.method])
    rows = [{"source": query.text, "code": query.code, "outcome": answer} for query, answer in trial.answered]
    (args.out / "units.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(rows))
    print(render(result))
    print(f"The work: {result.methods[0].usage}\nThe calibration: {loop.spent('test')} {loop.calibration}")


def read(corpus: Path, lang: str, page: str) -> str:
    return (corpus / lang / page).read_text("utf-8")


if __name__ == "__main__":
    main(arguments())
