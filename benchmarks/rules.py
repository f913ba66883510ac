"""False alarms, catch rates and speed of the rules: `python -m benchmarks.rules CORPUS [--show]`.

CORPUS holds `pairs/ntrex.en-*.jsonl`, and `fastapi/` and `vitepress/` with a folder per language.
`--catalogs /usr/share/locale` adds the messages of the installed programs, in many more languages.
"""

import argparse
import gettext
import json
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS
from para_bot.quality.glossary import Term, Terms
from para_bot.quality.rules import Checker
from para_bot.sentences import split_sentences
from para_bot.tags import TAG

Pairs = dict[str, list[tuple[str, str]]]  # by target language


def news(corpus: Path) -> Pairs:
    pairs: Pairs = defaultdict(list)
    for path in sorted(corpus.glob("pairs/ntrex.*.jsonl")):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            pairs[row["target_lang"]].append((row["source"], row["target"]))
    return pairs


def docs(corpus: Path) -> Pairs:
    """Units of published translations, where they line up with their source's and have the same tags."""
    pairs: Pairs = defaultdict(list)
    for site, dialect in [("fastapi", "mkdocs"), ("vitepress", "vitepress")]:
        for page in sorted((corpus / site).rglob("*.md")):
            lang, *rest = page.relative_to(corpus / site).parts
            original = corpus.joinpath(site, "en", *rest)
            if lang == "en" or not original.exists():
                continue
            pairs[lang] += aligned(original, page, Syntax(DIALECTS[dialect]))
    return pairs


def aligned(original: Path, translated: Path, syntax: Syntax) -> list[tuple[str, str]]:
    texts = [path.read_text(encoding="utf-8") for path in (original, translated)]
    sources, targets = (list(parse(text, syntax).units) for text in texts)
    if texts[0].count("\n") == texts[1].count("\n"):
        lines = [Counter(unit.line for unit in units) for units in (sources, targets)]
        sources, targets = (
            [u for u in units if lines[0][u.line] == lines[1][u.line]] for units in (sources, targets)
        )
    if len(sources) != len(targets):
        return []
    rows = [(source.plain, target.plain) for source, target in zip(sources, targets, strict=True)]
    return [(source, target) for source, target in rows if TAG.findall(source) == TAG.findall(target)]


def catalogs(folder: Path) -> Pairs:
    """Up to 500 translated sentences a language from gettext files, without those that hold markup."""
    pairs: Pairs = {}
    for lang in sorted(
        path.name for path in folder.iterdir() if re.fullmatch("[a-z]{2}(_[A-Z]{2})?", path.name)
    ):
        rows = set()
        for path in folder.glob(f"{lang}/LC_MESSAGES/*.mo"):
            with path.open("rb") as file, suppress(UnicodeError, IndexError, ValueError):
                if not path.name.startswith("iso_"):  # lists of names
                    rows |= {
                        row for row in gettext.GNUTranslations(file)._catalog.items() if is_sentence(*row)
                    }
        if len(rows) >= 500 and not lang.startswith("en"):
            sample = random.Random(2).sample(sorted(rows), 500)
            pairs[lang] = [(" ".join(source.split()), " ".join(target.split())) for source, target in sample]
    return pairs


def is_sentence(source: object, target: str) -> bool:
    if not isinstance(source, str) or source == target or source.count("\n") > 1:
        return False
    return len(source) > 45 and source[:2].istitle() and not re.search(r"[%\x04_`<$\[]|--", source)


def planted(pairs: Pairs, lang: str) -> Iterator[tuple[str, str, str]]:
    """The kind of fault, a source, and its translation with that fault."""
    others = {source: target for other in pairs if other != lang for source, target in pairs[other]}
    same_script = dict(pairs.get({"de": "fr", "fr": "de", "tr": "de", "es": "fr"}.get(lang, ""), []))
    for source, target in pairs[lang]:
        number = re.search(r"\b\d{2,4}\b", source)
        if number and target.count(number[0]) == 1:
            yield "number changed", source, target.replace(number[0], str(int(number[0]) + 7))
        if len(source) > 80:
            yield "echoed", source, source
            yield "cut to a quarter", source, target[: len(target) // 4]
            yield "cut to a half", source, target[: len(target) // 2]
            sentences = split_sentences(target, lang)
            if len(sentences) == len(split_sentences(source, "en")) == 2:
                yield "one of two sentences lost", source, sentences[0].strip()
            yield "said twice", source, f"{target} {target}"
            yield "source appended", source, f"{target} {source}"
            if source in others:
                yield "another language", source, same_script.get(source, others[source])


def report(name: str, pairs: Pairs, show: bool) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for lang, rows in pairs.items():
        checker = Checker("en", lang, {}, Terms())
        for kind, source, target in [*(("as published", *row) for row in rows), *planted(pairs, lang)]:
            findings = [f for f in checker.check(source, target) if f.severity != "minor"]
            critical = any(finding.severity == "critical" for finding in findings)
            tallies[kind].update(all=1, flagged=bool(findings), critical=critical)
            if show and bool(findings) == (kind == "as published"):
                print(kind, lang, [(f.severity, f.message) for f in findings], source, target, sep="\n    ")
    print(f"\n| {name}, {len(pairs)} languages | Units | Critical | Or major |\n| --- | --- | --- | --- |")
    for kind, n in tallies.items():
        print(f"| {kind} | {n['all']:,} | {n['critical'] / n['all']:.1%} | {n['flagged'] / n['all']:.1%} |")


def speed(pairs: Pairs) -> None:
    count = sum(map(len, pairs.values()))
    words = sorted({word for rows in pairs.values() for s, _ in rows for word in re.findall("[a-z]{6,}", s)})
    terms = Terms(Term(f"{words[n % len(words)]} {words[n // 7 % len(words)]}", "x") for n in range(5000))
    terms.find("build the index")
    for label, switches in [("check", {}), ("check without `language`", {"language": False})]:
        start = time.process_time()
        for lang, rows in pairs.items():
            checker = Checker("en", lang, switches, Terms())
            for row in rows:
                checker.check(*row)
        print(f"{label}: {(time.process_time() - start) / count * 1e6:.0f} µs a unit")
    start = time.process_time()
    for rows in pairs.values():
        for source, _ in rows:
            terms.find(source)
    print(f"finding 5,000 terms: {(time.process_time() - start) / count * 1e6:.0f} µs a unit")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--show", action="store_true", help="print each false alarm and each miss")
    parser.add_argument("--catalogs", type=Path, help="a folder of gettext locales")
    arguments = parser.parse_args()
    report("News", news(arguments.corpus), arguments.show)
    prose = docs(arguments.corpus)
    report("Docs", prose, arguments.show)
    if arguments.catalogs:
        report("Program messages", catalogs(arguments.catalogs), arguments.show)
    speed(prose)


if __name__ == "__main__":
    main()
