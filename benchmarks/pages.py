"""Identity on real pages and on the specs' examples, and the time for large and hostile pages.

    python -m benchmarks.pages CORPUS

CORPUS holds index.json, whose `sites` maps folders of pages to dialects, and
spec/{commonmark,gfm}/examples.json.
"""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from unittest import mock

from markdown_it import MarkdownIt

from para_bot.document.encoding import decode
from para_bot.errors import PageError
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.format import MarkdownProse
from para_bot.formats.markdown.inline.marks import label_key
from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.markdown.write import spell
from para_bot.generators.table import DIALECTS
from tests.formats.markdown.oracles import own_markup, stock_markup
from tests.formats.markdown.pages import translate

Sample = tuple[str, str, Syntax]
HOSTILE = (
    "[",
    "[a](",
    "`a ``",
    "<!-- ",
    "<code>",
    "{{ ",
    "{% raw %}",
    "*a ",
    " ",
    "<b>a</b> ",
    "- a\n",
    "$$\n\n",
)
_STOCK = MarkdownIt().enable(["table", "strikethrough"])


def pages(corpus: Path) -> Iterator[Sample]:
    for folder, dialect in json.loads((corpus / "index.json").read_text())["sites"].items():
        for path in sorted((corpus / folder).rglob("*.md*")):
            yield str(path.relative_to(corpus)), path.read_text("utf-8"), Syntax(DIALECTS[dialect])


def examples(corpus: Path, spec: str) -> Iterator[Sample]:
    for example in json.loads((corpus / "spec" / spec / "examples.json").read_text("utf-8")):
        yield f"{spec} {example['example']}", example["markdown"], Syntax()


def round_trip(data: bytes, syntax: Syntax) -> bytes:
    text, encoding = decode(data, len(data))
    return encoding.encode(translate(text, syntax, lambda same: same))


def identity(title: str, samples: list[Sample]) -> bool:
    """As the product runs, and again with every unit written anew from its tagged text."""
    same = respelt = rewrapped = 0
    for name, text, syntax in samples:
        forms = [text.encode(), text.replace("\n", "\r\n").encode()]
        same += all(round_trip(data, syntax) == data for data in forms)
        with mock.patch.object(MarkdownProse, "write", staticmethod(spell)):
            results = [round_trip(data, syntax) for data in forms]
        if results == forms:
            respelt += 1
        elif _shown(results[0].decode()) == _shown(text):
            rewrapped += 1
        else:
            print(f"  {name} renders differently when written anew")
    print(
        f"{title}: {same} of {len(samples)} byte-identical as LF and CRLF. Written anew:"
        f" {respelt} byte-identical, {rewrapped} more render the same"
    )
    return same == respelt + rewrapped == len(samples)


def _shown(text: str) -> str:
    return "".join(_STOCK.render(text).split())


def agreement(samples: list[Sample]) -> None:
    """Emphasis, links, images and code spans, against markdown-it's inline parser."""
    runs, differing = 0, []
    for name, text, _ in samples:
        env: dict[str, dict[str, object]] = {}
        tokens = [token for token in _STOCK.parse(text, env) if token.type == "inline"]
        labels = frozenset(map(label_key, env.get("references", ())))
        runs += len(tokens)
        differing += [name for t in tokens if own_markup(t.content, labels) != stock_markup(t.children)]
    print(f"Inline scanner: agrees with markdown-it on {runs - len(differing)} of {runs} runs")
    print("  differs on", ", ".join(differing))


def seconds(work, text: str, syntax: Syntax) -> float:
    start = time.process_time()
    with suppress(PageError):
        work(text, syntax)
    return time.process_time() - start


def timing(samples: list[Sample]) -> None:
    """Processor time. The large pages are real ones, one after another, each word numbered by its copy."""
    real = "\n".join(text for _, text, syntax in samples if syntax.dialect.name == "mkdocs")
    text = "\n".join(real.replace(" the ", f" the {copy} ") for copy in range(1 + 1_000_000 // len(real)))
    for size in (100_000, 1_000_000):
        page = text[: text.index("\n\n", size) + 1]
        parsing = seconds(parse, page, Syntax(DIALECTS["mkdocs"]))
        whole = seconds(lambda *given: translate(*given, anchors=True), page, Syntax(DIALECTS["mkdocs"]))
        print(f"{size // 1000} kB page: {parsing:.2f} s to parse, {whole:.2f} s to translate without a model")
    for piece in HOSTILE:
        small, large = (
            seconds(parse, "a " + piece * (size // len(piece)) + "z\n", Syntax(DIALECTS["jekyll"]))
            for size in (100_000, 1_000_000)
        )
        print(f"  {piece!r} repeated: {small:.2f} s for 100 kB, {large:.2f} s for 1 MB")


def main(corpus: Path) -> int:
    real = list(pages(corpus))
    specs = [*examples(corpus, "commonmark"), *examples(corpus, "gfm")]
    results = [identity("Pages", real), identity("CommonMark and GFM examples", specs)]
    agreement(specs)
    timing(real)
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
