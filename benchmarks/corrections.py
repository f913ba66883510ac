"""How often a term that was corrected once comes out right in new text, with a real model.

    python -m benchmarks.corrections CORPUS OUT [--url URL] [--model NAME] [--set measure] [--most N]

Each term of `corrections.tsv` gets three short sentences of the corpus. `para-bot translate` puts the first
into French, in OUT/draft. The other two are then added to copies of that site, four to a page. In OUT/with,
the same push has the table's edit of each first sentence; OUT/once is the same with no second try; and
OUT/without has no edits. A folder that exists is not made again. The edits are model-written and fit what
smollm3:3b writes, so another model, or even another processor, needs others.
"""

import argparse
import csv
import json
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from para_bot.sentences import split_sentences

SITES = (
    "fastapi/en", "vitepress/en", "material", "hugo", "jekyll", "docusaurus", "myst",
    "teams/react-fr/en", "teams/otel-zh/en", "teams/book-ja/en",
)  # fmt: skip
NEW_SENTENCES, PAGE_SENTENCES = 2, 4
CONDITIONS = ["without", "once", "with"]


def plain_sentences(corpus: Path) -> Iterator[str]:
    for page in (page for site in SITES for page in sorted((corpus / site).rglob("*.md*"))):
        for paragraph in re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")).split("\n\n"):
            for sentence in map(str.strip, split_sentences(" ".join(paragraph.split()), "en")):
                if re.fullmatch(r"[A-Z][A-Za-z ,'’-]+\.", sentence) and 6 <= len(sentence.split()) <= 20:
                    yield sentence


def choose(corpus: Path, terms: list[str]) -> dict[str, list[str]]:
    """Each term's sentences, drawn at random from those that have no other of the terms."""
    found: dict[str, list[str]] = {term: [] for term in terms}
    for sentence in dict.fromkeys(plain_sentences(corpus)):
        held = [term for term in terms if re.search(rf"\b{term}s?\b", sentence, re.IGNORECASE)]
        if len(held) == 1:
            found[held[0]].append(sentence)
    return {term: random.Random(term).sample(found[term], 1 + NEW_SENTENCES) for term in terms}


def write(page: Path, sentences: list[str]) -> None:
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text("\n\n".join(sentences) + "\n", "utf-8")


def read(page: Path) -> list[str]:
    return page.read_text("utf-8").strip().split("\n\n")


def translate(site: Path) -> None:
    command = [sys.executable, "-m", "para_bot", "translate", "--json", "--debug"]
    (site / "result.json").write_bytes(subprocess.run(command, cwd=site, stdout=subprocess.PIPE).stdout)


def in_pages(name: str, items: list) -> dict[str, list]:
    starts = range(0, len(items), PAGE_SENTENCES)
    return {f"{name}-{at:02}.md": items[at : at + PAGE_SENTENCES] for at in starts}


def draft(site: Path, sentences: list[str], model: dict[str, object]) -> None:
    for name, page in in_pages("first", sentences).items():
        write(site / "en" / name, page)
    config = {
        "languages": ["fr"],
        "files": [{"source": "en", "target": "{lang}/{path}"}],
        "model": model,
        "validator": {"enabled": False},
    }
    (site / ".para.yml").write_text(json.dumps(config))
    translate(site)


def correct(page: Path, rows: list[dict[str, str]]) -> None:
    """Make each row's edit in its sentence. Several edits are joined by `|`."""
    sentences = read(page)
    for n, row in enumerate(rows):
        for old, new in zip(row["old"].split("|"), row["new"].split("|"), strict=True):
            if not old or old not in sentences[n]:
                sys.exit(f"The edit for `{row['term']}` does not fit: {sentences[n]}")
            sentences[n] = sentences[n].replace(old, new)
    write(page, sentences)


def main(args: argparse.Namespace) -> None:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t", restval="") if row["set"] == args.set]
    chosen = choose(args.corpus, [row["term"] for row in rows])
    if not (args.out / "draft").exists():
        options = {"num_thread": args.threads} if args.threads else {}
        model = {"name": args.model, "url": args.url, "timeout": 3000, "context": 4096, "options": options}
        model["concurrency"] = args.concurrency
        draft(args.out / "draft", [sentences[0] for sentences in chosen.values()], model)
    new = [(row, chosen[row["term"]][1 + n]) for n in range(NEW_SENTENCES) for row in rows]
    new = new[: args.most]
    pages = in_pages("new", new)
    for condition in args.conditions:
        if not (site := args.out / condition).exists():
            shutil.copytree(args.out / "draft", site)
            for name, edits in in_pages("first", rows).items() if condition != "without" else ():
                correct(site / "fr" / name, edits)
            if condition == "once":
                config = json.loads((site / ".para.yml").read_text())
                config["validator"]["rounds"] = 0
                (site / ".para.yml").write_text(json.dumps(config))
            for name, cases in pages.items():
                write(site / "en" / name, [sentence for _, sentence in cases])
            translate(site)
        used = 0
        for name, cases in pages.items():
            for (row, source), translation in zip(cases, read(site / "fr" / name), strict=True):
                used += (hit := bool(re.search(row["wanted"], translation, re.IGNORECASE)))
                print(f"{'+' if hit else '-'} {row['term']}: {source}\n    {translation}")
        usage = json.loads((site / "result.json").read_text())["languages"][0]["usage"]
        print(f"{condition}: {used} of {len(new)} new sentences use the correction. {usage}\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:11434")
    parser.add_argument("--model", default="smollm3:3b")
    parser.add_argument("--set", default="measure", choices=["tune", "measure"])
    parser.add_argument("--most", type=int, help="new sentences; each term has one before any has two")
    parser.add_argument("--conditions", nargs="*", default=CONDITIONS, choices=CONDITIONS)
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--threads", type=int, default=0, help="1 is faster on a busy machine")
    main(parser.parse_args())
