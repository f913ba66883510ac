"""Whether it helps a model to be told how the site has translated a sentence's words.

    python -m benchmarks.hints SITE OUT [--lang fr] [--sentences N] [--url URL] [--model NAME]

SITE has the folders `en` and LANG. Every third page is held out, and the others are the precedents. Some
held-out sentences that get hints are translated with and without them, and written to the file OUT.
With `--sentences 0`, no model is asked, and only the hints are counted.
"""

import argparse
import json
import os
import random
import shutil
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from para_bot.check.site_texts import read_texts
from para_bot.config import load_config
from para_bot.engine.options import Options
from para_bot.evaluate.chrf import chrf
from para_bot.quality.glossary import Term, Terms
from para_bot.session import Session
from para_bot.tags import strip_tags
from para_bot.translate import wire
from para_bot.translate.compose import Composer, Extras
from para_bot.translate.model import Request
from para_bot.translate.precedents import Precedent, Precedents
from para_bot.translate.queries import Query
from para_bot.translate.query_state import QueryState

ARMS = ("without", "with")


def open_part(args: argparse.Namespace, root: Path, *, held_out: bool) -> Session:
    for number, page in enumerate(sorted((args.site / "en").rglob("*.md"))):
        name = page.relative_to(args.site / "en")
        if (number % 3 == 0) == held_out and (args.site / args.lang / name).exists():
            for lang in ("en", args.lang):
                (root / lang / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(args.site / lang / name, root / lang / name)
    model = {"name": args.model, "url": args.url, "timeout": 3000, "concurrency": args.concurrency}
    config = {
        "languages": [args.lang],
        "files": [{"source": "en", "target": "{lang}/{path}"}],
        "model": model,
    }
    (root / ".para.yml").write_text(json.dumps(config))
    return Session(root, load_config(root, os.environ), os.environ)


def main(args: argparse.Namespace, folder: Path) -> None:
    taught, session = (open_part(args, folder / str(x), held_out=x) for x in (False, True))
    known, held = (read_texts(each.scan(args.lang, Options()))[1] for each in (taught, session))
    precedents = Precedents(("en", args.lang), Terms(), (Precedent(*pair, True) for pair in known))
    cases = [
        (source.strip(), text.strip(), guidance)
        for source, text in dict.fromkeys(held)
        if (guidance := precedents.guidance([(Query(source), ())], 1200)).terms
    ]
    hints = [(Term(*term), text) for _, text, guidance in cases for term in guidance.terms]
    right = sum(term.used_in(text) for term, text in hints)
    print(f"{len(cases)} of {len(held)} sentences get {len(hints)} hints; the site's own text has {right}.")
    print(dict(Counter(f"{term.source} = {term.target}" for term, _ in hints).most_common()))

    # A hint comes again only when all the others have had their turn, so that no frequent one decides.
    cases = [case for case in cases if 6 <= len(case[0].split()) <= 22]
    random.Random(1).shuffle(cases)
    seen: Counter[tuple[str, str]] = Counter()
    turns = []
    for case in cases:
        turns.append((min(seen[term] for term in case[2].terms), case))
        seen.update(case[2].terms)
    cases = [case for _, case in sorted(turns, key=lambda turn: turn[0])][: args.sentences]
    composer = Composer(session.config, args.lang, session.prompts)
    model = session.model(session.config.translator(args.lang))

    def translate(case, arm):
        source, _, guidance = case
        extras = Extras(guidance=guidance if arm == "with" else replace(guidance, terms=()))
        messages = composer.translation([QueryState(Query(source), ())], extras)
        reply = model.chat(Request(messages, len(source) // 2 + 16, 4096))
        return strip_tags(wire.read(reply.text, source)), reply.usage

    with ThreadPoolExecutor(args.concurrency) as pool:
        jobs = [{arm: pool.submit(translate, case, arm) for arm in ARMS} for case in cases]
    rows = [
        {"source": strip_tags(source), "site": strip_tags(text), "hints": guidance.terms}
        | {arm: job[arm].result()[0] for arm in ARMS}
        for (source, text, guidance), job in zip(cases, jobs, strict=True)
    ]
    args.out.write_text(json.dumps(rows, ensure_ascii=False, indent=1), "utf-8")
    wanted = [(term, row) for row in rows for x in row["hints"] if (term := Term(*x)).used_in(row["site"])]
    for arm in ARMS if rows else ():
        used = sum(term.used_in(row[arm]) for term, row in wanted)
        tokens = sum(job[arm].result()[1].tokens for job in jobs)
        score = chrf((row[arm], row["site"]) for row in rows)
        print(f"{arm} hints: {used} of {len(wanted)} terms agree, chrF {score:.1f}, {tokens} tokens")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--lang", default="fr")
    parser.add_argument("--sentences", type=int, default=32)
    parser.add_argument("--url", default="http://127.0.0.1:11434")
    parser.add_argument("--model", default="smollm3:3b")
    parser.add_argument("--concurrency", type=int, default=1)
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args(), Path(temporary))
