"""Generates random histories of a docs repository: source edits, hand edits, merges, failures and kills.

A history depends only on its seed and its features. It asserts nothing, but keeps the facts that a
test needs. Two kinds of made-up word let text be traced: every source sentence has a *serial* such as
`qbbcd`, and every hand edit adds a *signature* such as `zzbbcf`.
"""

import contextlib
import functools
import os
import random
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from unittest import mock

from para_bot.engine.options import Options, OtherVersion, Redo
from tests.fakes.model_server import pseudo

FEATURES = (
    "tables",
    "lists",  # numbered and nested ones
    "markup",  # images, link titles and emphasis, and people who change links and code
    "front matter",
    "containers",  # `:::tip`, in Docusaurus or VitePress. Other histories have MkDocs' `!!! tip`
    "labels",  # link definitions and footnotes
    "contents",  # a table of contents, with `anchors` on
    "splits",  # source paragraphs are split and merged
    "chinese",  # a source language without spaces
    "second page",
    "adoption",  # the state is deleted, or no longer fits the dialect
    "redo",
    "limits",  # a run stops before it is done
    "formatter",
    "reports",  # `check` and `plan`
    "git merge",
    "other branch",  # the engine merges another branch's translation, as for a pull request
)
# With this feature people also add, delete, split, merge and move blocks. Without it they only reword.
RESHAPING = "reshaping"

WORDS = ("tea pot leaf water cup lid tin spoon tray milk sugar honey lemon steam flame kettle mug").split()
REPEATED = "Ask the team for help."
OWN_VALUE = "Traduit par"  # starts the value of a front-matter key that a person adds
SERIAL, SIGNATURE = re.compile(r"q[b-m]{4}"), re.compile(r"zz[b-m]{4}")
_DIGITS = "bcdfghjklm"
_FULL_STOP = re.compile(r"(?<!\d)\.(?=\s|$)")
_ROW_OR_ITEM = re.compile(r"\| | *(?:[-*]|\d+\.) ")


def features_for(seed):
    """Returns a seed's features. Some seeds have few and others many; every odd one has reshaping."""
    dice, share = random.Random(f"features {seed}"), (0.1, 0.3, 0.45, 0.6)[seed // 2 % 4]
    chosen = {name for name in FEATURES if dice.random() < share}
    return chosen | {RESHAPING} if seed % 2 else chosen


def engine_options(redo=None, other_branches=()):
    """Gives the next command the options that only a pull request sets. No other code here is internal."""
    other_versions = {
        target: OtherVersion(page, state, ancestor) for target, page, state, ancestor in other_branches
    }
    options = functools.partial(Options, redo=redo and Redo(**redo), other_versions=other_versions)
    return mock.patch("para_bot.cli.selection.Options", options)


# A made-up Chinese, word for word, so that the fake model can translate it.

_VOCABULARY = [*WORDS, "ask", "the", "team", "for", "help", "link"]
_HANZI = dict(zip(_VOCABULARY, "茶壶叶水杯盖罐勺盘奶糖蜜柠汽火锅碗问这队为帮链", strict=True))
_ENGLISH = {hanzi: word for word, hanzi in _HANZI.items()}
_FIRST_SERIAL = 0x9000  # each serial is one character too, from here on
_CHINESE_WORD = re.compile(f"(请)?([{''.join(_ENGLISH)}\u9000-\u93e7])")


def spelt(number):
    """Returns a number as four consonants, which no translation changes."""
    return f"{number:04}".translate(str.maketrans("0123456789", _DIGITS))


def to_chinese(text):
    """Returns the text with its prose in Chinese. 请 stands for a capital letter."""

    def word(found):
        if SERIAL.fullmatch(found[0]):
            return chr(_FIRST_SERIAL + int(found[0][1:].translate(str.maketrans(_DIGITS, "0123456789"))))
        hanzi = _HANZI.get(found[0].lower())
        return "请" * found[0].istitle() + hanzi if hanzi else found[0]

    text = _FULL_STOP.sub("。", re.sub(r"[A-Za-z]+", word, text))
    return re.sub(r"(?<=[一-鿿。]) (?=[一-鿿])", "", text)


def to_english(text):
    """Undoes `to_chinese`, and leaves any other text as it is."""

    def word(found):
        capital, hanzi = found.groups()
        english = _ENGLISH.get(hanzi) or "q" + spelt(ord(hanzi) - _FIRST_SERIAL)
        space = " " if re.match("[一-鿿。]", text[found.start() - 1 : found.start()]) else ""
        return space + (english.capitalize() if capital else english)

    return _CHINESE_WORD.sub(word, text).replace("。", ".")


def translate(text):
    """Returns a good model's answer."""
    return pseudo(to_english(text))


def serials(text):
    return set(SERIAL.findall(to_english(text)))


# Source pages.

_TEMPLATES = {
    "paragraph": "{}",
    "heading": "## {}",
    "subheading": "### {}",
    "bold": "**{}**",
    "item": "- {}",
    "quote": "> {}",
    "admonition": "!!! tip\n\n    {}",
    "sample": "```sh\nrun  # {}\n```",
}


@dataclass
class Block:
    """In a table, list or container, each sentence is a row, item or paragraph of its own."""

    shape: str
    sentences: list[str]

    def markdown(self):
        first, *rest = sentences = self.sentences
        match self.shape:
            case "table":
                rows = [f"| {sentence.replace(' ', ' | ', 1)} |" for sentence in sentences]
                rule = "| --- | --- |" if len(rows) % 2 else "| --- | ---: |"
                return "\n".join(["| Tea | The link |", rule, *rows])
            case "numbered list":
                return "\n".join(f"{n}. {sentence}" for n, sentence in enumerate(sentences, 1))
            case "nested list":
                return "\n".join([f"- {first}", *(f"    - {sentence}" for sentence in rest)])
            case "container":
                return "\n\n".join([":::tip", *sentences, ":::"])
            case "nested containers":
                return "\n\n".join(["::::info Ask the team", *rest, f":::tip\n{first}\n:::", "::::"])
        return _TEMPLATES[self.shape].format(" ".join(sentences))


@dataclass
class Page:
    name: str
    blocks: list[Block]
    front_matter: dict[str, str] = field(default_factory=dict)

    @property
    def source(self):
        return f"docs/en/{self.name}.md"

    @property
    def target(self):
        return f"docs/fr/{self.name}.md"

    @property
    def state(self):
        return f".para/fr/{self.source}.jsonl"


class Killed(BaseException):
    pass


class History:
    """Plays one history on a `DocsRepo`. A test overrides `after_run` and reads these attributes:

    - `signatures`: those that must still be in a page, or be quoted by the run that removes them.
    - `left_out`: the serials that a person deleted or wrote over, or that a report quoted.
    - `contested`: the serials of blocks that changed on both sides at once, where a person's text stays.
      A block with no serial counts as `REPEATED`.
    - `may_skip`: whether a person did something for which a page may be skipped.
    - `skipped`: the source pages that the last run skipped.
    - `misled`: whether a person made a stale translation look current, which nothing can notice.
    """

    def __init__(self, docs, seed, features):
        self.docs, self.random, self.features = docs, random.Random(seed), features
        self.signatures, self.left_out, self.skipped = set(), set(), set()
        self.may_skip = self.misled = False
        self.contested, self.settled = set(), (set(), set())  # the sources' and translations' parts then
        self.counter = self.unfinished = 0
        self.definitions = {}  # the address or footnote of each label
        self.dialect = self.random.choice(["docusaurus", "vitepress"]) if self.has("containers") else "mkdocs"
        self.pages = [self.new_page("page", 8)]
        if self.has("second page"):
            self.pages.append(self.new_page("other", 5))
        docs.model.answer = translate
        language = "zh" if self.has("chinese") else "en"
        docs.configure(self.dialect, anchors=self.has("contents"), source_language=language)
        self.save()

    def has(self, feature):
        return feature in self.features

    def choose(self, always, by_feature):
        """Returns one of `always` or of the choices that this history's features add."""
        added = [choice for feature, more in by_feature.items() if self.has(feature) for choice in more]
        return self.random.choice([*always, *added])

    def chance(self, probability):
        return self.random.random() < probability

    def play(self, steps=30):
        """Plays the history, and ends with a run that should leave nothing to do."""
        self.run()
        common = [self.edit_source] * 6 + [self.edit_translation] * 4 + [self.run] * 3
        common += [self.rename, self.run_badly, self.run_and_die]
        by_feature = {
            RESHAPING: [self.edit_both_sides] * 2,
            "front matter": [self.edit_front_matter] * 2,
            "labels": [self.edit_definition],
            "splits": [self.split_or_merge] * 3,
            "second page": [self.trade_block] * 2,
            "adoption": [self.delete_state, self.delete_state, self.change_dialect],
            "redo": [self.redo],
            "limits": [self.run_briefly],
            "formatter": [self.format_translation],
            "reports": [self.report],
            "git merge": [self.merge_with_git],
            "other branch": [self.merge_with_engine],
        }
        for _ in range(steps):
            self.choose(common, by_feature)()
        self.run("--resync")
        for page in self.pages:  # a key that a person wrote first stands for the source's
            if f"\ndescription: {OWN_VALUE}" in self.docs.read(page.target):
                self.left_out |= serials(page.front_matter.get("description", ""))

    # New text.

    def unique(self, prefix):
        self.counter += 1
        return prefix + spelt(self.counter)

    def plain_sentence(self, *ending):
        words = [*self.random.sample(WORDS, self.random.randint(3, 7)), self.unique("q"), *ending]
        return " ".join(words).capitalize() + "."

    def sentence(self):
        markup = ["", "", "", "", "`code`", "`code`", "[the link](https://example.com/a)", "42"]
        titled = ["![tea pot](https://example.com/a.png)", '[tea](https://example.com/a "the link")']
        ending = self.choose(markup, {"labels": ["reference", "footnote"], "markup": [*titled, "`--all`"]})
        if ending == "reference":
            label = self.unique("ref")
            self.definitions[label] = f"https://example.com/{label}"
            ending = f"[the link][{label}]"
        elif ending == "footnote":
            label = self.unique("^n")
            self.definitions[label] = self.plain_sentence()
            ending = f"tea[{label}]"
        return self.plain_sentence(*ending.split())

    def reworded(self, sentence):
        return sentence.replace(" ", f" {self.random.choice(WORDS)} ", 1)

    def prose_shape(self):
        return self.choose(
            ["paragraph"] * 3 + ["heading", "item", "quote"],
            {
                "tables": ["table"] * 2,
                "lists": ["numbered list", "nested list"],
                "containers": ["container", "nested containers"],
                "contents": ["heading", "heading", "subheading"],
                "markup": ["bold"],
                "splits": ["paragraph"] * 2,
            },
        )

    def new_block(self):
        if self.chance(0.15):
            return Block("paragraph", [REPEATED])
        shape = self.prose_shape()
        if self.chance(0.25):
            shape = self.random.choice(["sample", "container" if self.has("containers") else "admonition"])
        if shape.endswith("heading") and self.has("contents"):
            return Block(shape, [self.plain_sentence()])
        return Block(shape, [self.sentence() for _ in range(self.random.randint(1, 3))])

    def new_page(self, name, length):
        page = Page(name, [self.new_block() for _ in range(length)])
        if self.has("front matter") and self.chance(0.6):
            page.front_matter = {"title": self.plain_sentence(), "weight": "1"}
        return page

    def markdown(self, page):
        in_source_language = to_chinese if self.has("chinese") else str
        parts = [block.markdown() for block in page.blocks]
        used = "".join(parts)
        parts += [f"[{label}]: {text}" for label, text in self.definitions.items() if f"[{label}]" in used]
        parts = list(map(in_source_language, parts))
        headings = [part[3:] for part in parts if part.startswith("## ") and "[" not in part]
        if self.has("contents") and headings:
            slugs = [re.sub(r"[^\w ]", "", text.lower()).replace(" ", "-") for text in headings]
            parts.insert(0, "\n".join(map("- [{}](#{})".format, headings, slugs)))
        if page.front_matter:
            keys = [f"{key}: {in_source_language(value)}" for key, value in page.front_matter.items()]
            parts.insert(0, "\n".join(["---", *keys, "---"]))
        return "\n\n".join(parts) + "\n"

    def save(self):
        for page in self.pages:
            self.docs.write(page.source, self.markdown(page))

    # Changes to the source.

    def edit_source(self):
        self.edit_blocks(self.random.choice(self.pages).blocks)
        self.save()

    def edit_blocks(self, blocks):
        at = self.random.randrange(len(blocks))
        match self.random.choice(["insert", "remove", "move", "reshape", *["sentences"] * 4]):
            case "insert":
                blocks.insert(at, self.new_block())
            case "remove" if len(blocks) > 4:
                del blocks[at]
            case "move":
                blocks.insert(self.random.randrange(len(blocks)), blocks.pop(at))
            case "reshape" if blocks[at].shape == "heading" and self.chance(0.5):
                blocks[at].shape = "subheading"
            case "reshape" if blocks[at].shape != "sample":
                blocks[at].shape = self.prose_shape()
            case "sentences":
                self.edit_sentences(blocks[at].sentences)

    def edit_sentences(self, sentences):
        at = self.random.randrange(len(sentences))
        match self.random.choice(["reword", "reword", "append", "insert", "remove", "move", "markup"]):
            case "reword":
                sentences[at] = self.reworded(sentences[at])
            case "append":
                sentences.append(self.sentence())
            case "insert":
                sentences.insert(at, self.sentence())
            case "remove" if len(sentences) > 1:
                del sentences[at]
            case "move":
                sentences.insert(self.random.randrange(len(sentences)), sentences.pop(at))
            case _:
                for old, new in ((".com/", ".com/b"), ("`code", "`codes"), ("`--", "`--no-"), (" 42", " 43")):
                    sentences[:] = [sentence.replace(old, new) for sentence in sentences]

    def split_or_merge(self):
        blocks = self.random.choice(self.pages).blocks
        paragraphs = [n for n, block in enumerate(blocks) if block.shape == "paragraph"]
        if not paragraphs:
            return
        at = self.random.choice(paragraphs)
        sentences = blocks[at].sentences
        if at + 1 in paragraphs and len(blocks) > 4:
            sentences += blocks.pop(at + 1).sentences
        elif len(sentences) > 1:
            cut = self.random.randrange(1, len(sentences))
            blocks[at : at + 1] = [Block("paragraph", sentences[:cut]), Block("paragraph", sentences[cut:])]
        self.save()

    def edit_front_matter(self):
        keys = self.random.choice(self.pages).front_matter
        key = self.random.choice(["title", "description", "weight"])
        if key in keys and self.chance(0.3):
            del keys[key]
        elif key == "weight":
            keys[key] = str(self.random.randrange(100))
        else:
            keys[key] = self.reworded(keys[key]) if key in keys else self.plain_sentence()
        self.save()

    def edit_definition(self):
        if self.definitions:
            label, text = self.random.choice(list(self.definitions.items()))
            self.definitions[label] = self.reworded(text) if label.startswith("^") else f"{text}/b"
            self.save()

    def trade_block(self):
        """Copies or moves a block from one page to the other."""
        giver, taker = (page.blocks for page in self.random.sample(self.pages, 2))
        at = self.random.randrange(len(giver))
        block = giver.pop(at) if len(giver) > 4 and self.chance(0.6) else giver[at]
        taker.insert(self.random.randrange(len(taker)), Block(block.shape, list(block.sentences)))
        self.save()

    def rename(self):
        self.run()  # a page that is renamed and rewritten at once is another page
        page = self.random.choice(self.pages)
        if page.source in self.skipped:  # its translation would stay under the old name
            return
        (self.docs.root / page.source).unlink()
        page.name = self.unique("page")
        self.save()
        self.run()

    # Changes to the translation.

    def translations(self):
        """Returns the text of every translated page."""
        files = sorted((self.docs.root / "docs/fr").glob("*.md"))
        return "\n".join(file.read_text(encoding="utf-8") for file in files)

    def sign(self):
        self.signatures.add(word := self.unique("zz"))
        return word

    def forget_deleted_signatures(self):
        self.signatures &= set(SIGNATURE.findall(self.translations()))

    def edit_translation(self, page=None):
        page = page or self.random.choice(self.pages)
        # Editing a pending unit settles it, whatever the edit says.
        if not self.docs.exists(page.target) or (self.unfinished and not self.has(RESHAPING)):
            return
        parts = self.docs.read(page.target).rstrip("\n").split("\n\n")
        edits = [self.reword, self.reword, self.rewrap]
        if self.has(RESHAPING):
            edits += [self.reshape_paragraphs] * 7
            by_feature = {
                "tables": [self.reshape_rows, self.reshape_rows, self.add_column],
                "markup": [self.change_markup] * 2,
                "lists": [self.reshape_rows] * 2,
                "front matter": [self.add_key],
                "containers": [self.add_container],
                "labels": [self.use_label],
            }
            self.choose(edits, by_feature)(parts)
        else:
            self.random.choice(edits)(parts)
        self.docs.write(page.target, "\n\n".join(parts) + "\n")
        self.forget_deleted_signatures()

    def edit_both_sides(self):
        """Changes the form of a block's translation, and then the same block of the source."""
        page = self.random.choice(self.pages)
        if not self.docs.exists(page.target):
            return
        block = self.random.choice(page.blocks)
        parts = self.docs.read(page.target).rstrip("\n").split("\n\n")
        wanted = serials(" ".join(block.sentences))
        places = [n for n, part in enumerate(parts) if serials(part) & wanted and "](#" not in part]
        if not places:
            return
        at = self.random.choice(places)
        if block.shape == "table":
            parts[at] = re.sub(r"^\| \w+ (?=.*q[b-m]{4})", "| ", parts[at], flags=re.MULTILINE)
        elif block.shape == "nested list":
            parts[at] = parts[at].replace("\n    ", "\n  ")
        else:
            parts[at] = re.sub(r"^- ", "* ", re.sub(r"^## ", "#### ", parts[at]))
        self.docs.write(page.target, "\n\n".join(parts) + "\n")
        self.edit_sentences(block.sentences)
        block.shape = {"heading": "subheading", "item": "quote"}.get(block.shape, block.shape)
        self.save()

    # Each of these edits `parts`, the translation's text between blank lines.

    def reword(self, parts):
        at = self.random.randrange(len(parts))
        if stops := [found.start() for found in _FULL_STOP.finditer(parts[at])]:
            stop = self.random.choice(stops)
            parts[at] = f"{parts[at][:stop]} {self.sign()}{parts[at][stop:]}"

    def rewrap(self, parts):
        if plain := _paragraphs(parts):
            at = self.random.choice(plain)
            parts[at] = parts[at].replace(" ", "\n", 1)

    def reshape_paragraphs(self, parts):
        if not (plain := _paragraphs(parts)):
            return
        at = self.random.choice(plain)
        match self.random.choice(["note", "split", "merge", "swap", "delete", "rewrite"]):
            case "note":
                parts.insert(at, f"Note du traducteur {self.sign()}.")
            case "split":
                parts[at] = parts[at].replace(". ", ".\n\n", 1)
            case "merge" if at + 1 in plain:
                parts[at] += " " + parts.pop(at + 1)
            case "swap":
                other = self.random.choice(plain)
                parts[at], parts[other] = parts[other], parts[at]
            case "delete" if len(parts) > 3:
                self.left_out |= serials(parts.pop(at))
            case "rewrite":
                self.left_out |= serials(parts[at])
                parts[at] = f"Tout autre chose {self.sign()}."

    def reshape_rows(self, parts):
        """Adds, deletes or moves a table's row or a list's item."""
        runs = [n for n, part in enumerate(parts) if all(map(_ROW_OR_ITEM.match, part.split("\n")))]
        if not runs:
            return
        at = self.random.choice(runs)
        lines, is_table = parts[at].split("\n"), parts[at].startswith("|")
        fixed = 2 if is_table else 1  # the header, or the item that the others may be nested in
        head, rows = lines[:fixed], lines[fixed:]
        kind = self.random.choice(["add", "delete", "move"])
        if kind == "add" or not rows:
            marker = _ROW_OR_ITEM.match(lines[-1])[0]
            row = f"| Note | Du traducteur {self.sign()}. |" if is_table else f"{marker}Note {self.sign()}."
            rows.insert(self.random.randint(0, len(rows)), row)
        elif kind == "delete":
            self.left_out |= serials(rows.pop(self.random.randrange(len(rows))))
        else:
            rows.append(rows.pop(0))
        parts[at] = "\n".join(head + rows)

    def add_column(self, parts):
        if tables := [n for n, part in enumerate(parts) if part.startswith("|")]:
            at = self.random.choice(tables)
            header, rule, *rows = parts[at].split("\n")
            rows = [f"{row} Note {self.sign()}. |" for row in rows]
            parts[at] = "\n".join([f"{header} Remarque |", f"{rule} --- |", *rows])

    def change_markup(self, parts):
        """Gives a block its own link or number, takes the marks off its code, or adds HTML."""
        changes = [("example.com/", "example.fr/c"), (" 42", " 43"), ("`", ""), (" q", " <kbd>F1</kbd> q")]
        old, new = self.random.choice(changes)
        if places := [n for n, part in enumerate(parts) if old in part and "```" not in part]:
            at = self.random.choice(places)
            parts[at] = parts[at].replace(old, new)

    def add_key(self, parts):
        if not parts[0].startswith("---\n"):
            parts.insert(0, "---\n---")
        key = self.random.choice(["translator", "description"])
        if f"\n{key}:" not in parts[0]:
            parts[0] = parts[0].replace("\n", f"\n{key}: {OWN_VALUE} {self.sign()}.\n", 1)

    def add_container(self, parts):
        if plain := _paragraphs(parts):
            at = self.random.choice(plain)
            parts[at : at + 1] = [":::warning", parts[at], ":::"]
            self.may_skip = True

    def use_label(self, parts):
        """Adds a note that uses one of the page's labels, or one that it defines itself."""
        labels = re.findall(r"^\[(\S+)\]: ", "\n".join(parts), re.MULTILINE)
        if labels and self.chance(0.6):
            label = self.random.choice(labels)
        else:
            label = self.unique("own")
            parts.append(f"[{label}]: https://example.fr/{self.sign()}")
        use = f"ceci[{label}]" if label.startswith("^") else f"[ceci][{label}]"
        parts.insert(self.random.choice(_paragraphs(parts) or [len(parts)]), f"Voir {use} {self.sign()}.")

    def format_translation(self):
        """Restyles a page as a formatter would: bullets, indents, table rules and wrapping."""
        page = self.random.choice(self.pages)
        if not self.docs.exists(page.target):
            return
        text = re.sub(r"^( *)- ", r"\1* ", self.docs.read(page.target), flags=re.MULTILINE)
        text = text.replace("\n    * ", "\n  * ")
        parts = text.replace("| --- |", "| ------ |").rstrip("\n").split("\n\n")
        for at in _paragraphs(parts):
            if ":::" not in parts[at]:
                parts[at] = re.sub(r"(.{30,}?) (?=[^\W\d])", "\\1\n", parts[at].replace("\n", " "))
        self.docs.write(page.target, "\n\n".join(parts) + "\n")

    def delete_state(self):
        """Has the pages adopted: as they are, as a copy of the source, or after edits that git shows."""
        self.run("--resync")
        shutil.rmtree(self.docs.root / ".para")
        if self.chance(0.2):
            page = self.random.choice(self.pages)
            self.docs.write(page.target, self.docs.read(page.source))
            self.forget_deleted_signatures()
        # Without the older commits, no translation was last committed with another source than today's.
        (self.docs.root / ".git/refs/heads/main").unlink(missing_ok=True)
        if self.chance(0.5):
            self.docs.commit()
            self.edit_source()
            self.edit_source()
        self.run()

    def change_dialect(self):
        """Runs once in a dialect that reads other blocks, so that the state no longer fits the page."""
        self.run("--resync")
        for dialect in ("github", self.dialect):
            self.docs.configure(dialect)
            self.run()

    # Runs.

    def after_run(self, run):
        """Is called after each finished run, before `signatures` drops those that left the pages."""

    def run(self, *arguments):
        self.note_contested()
        run = self.docs.translate(*arguments, code=None)
        if not run.totals["todo"]:
            self.settled = self.parts()
        self.unfinished = run.totals["pending"] + run.totals["todo"]
        self.skipped = {page["source"] for page in run.pages if page["action"] == "skipped"}
        for note in run.notes:
            self.left_out |= serials(note["source"] + note["text"])
        self.after_run(run)
        self.forget_deleted_signatures()
        return run

    def parts(self):
        sources = "\n\n".join(self.docs.read(page.source) for page in self.pages)
        return tuple({part.strip() for part in text.split("\n\n")} for text in (sources, self.translations()))

    def note_contested(self):
        changed, edited = (
            [serials(part) or {REPEATED} for part in then ^ now]
            for then, now in zip(self.settled, self.parts(), strict=True)
        )
        touched = set().union(*edited)
        if any(REPEATED in each for each in edited) and changed:
            self.contested.add(REPEATED)
        for _ in range(2):  # a block's old version, and through that its new one
            clashing = set().union(*(each for each in changed if each & touched))
            self.contested |= clashing
            touched |= clashing

    def run_badly(self):
        """Runs with a model that gives no answer to most requests."""
        self.docs.model.answer = lambda text: "" if len(text) % 3 else translate(text)
        self.run()
        self.docs.model.answer = translate

    def run_briefly(self):
        self.run("--max-tokens", "1")

    def run_and_die(self):
        """Kills the run just before it moves one of its first files into place."""
        moves, real = iter(range(self.random.randrange(4))), os.replace

        def replace(*paths):
            if next(moves, None) is None:
                raise Killed
            real(*paths)

        with contextlib.suppress(Killed), mock.patch("os.replace", replace):
            self.run()

    def redo(self):
        """Asks for translations again, by `--redo` or as `/retranslate` does."""
        page, line = self.random.choice(self.pages), self.random.randint(1, 12)
        request = self.random.choice(
            ["all", "failed", {"force": True, "instruction": "Be brief."}, {"lines": (line, line + 2)}]
        )
        if isinstance(request, str):
            self.run("--redo", request)
        else:
            with engine_options(redo=request):
                self.run("--file", page.source)

    def report(self):
        for command in ("check", "plan"):
            self.docs.run(command, "--json")

    # Two branches.

    def work_on_branch(self, blocks, others_before=(), others_after=()):
        """Edits some of the first page's blocks and its translation, with runs in between."""
        page = self.pages[0]
        for _ in range(self.random.randint(1, 4)):
            if self.chance(0.6):
                self.edit_translation(page)
                continue
            self.edit_blocks(blocks)
            page.blocks = [*others_before, *blocks, *others_after]
            self.save()
            self.run()
        if self.chance(0.5):
            self.run()

    def merge_signatures(self, ancestors, theirs):
        """Expects the signatures that either branch added, and the older ones that both kept."""
        ours = self.signatures
        self.signatures = (ours & theirs) | ((ours | theirs) - ancestors)

    def merge_with_git(self):
        """Has git merge two branches that each changed one half of the source, and the translation."""
        self.run("--resync")
        docs, page, ancestors = self.docs, self.pages[0], set(self.signatures)
        middle = len(page.blocks) // 2
        top, bottom = page.blocks[:middle], page.blocks[middle:]
        old_top = [Block(block.shape, list(block.sentences)) for block in top]
        docs.commit()
        docs.git("checkout", "-q", "-B", "theirs")
        self.work_on_branch(top, others_after=bottom)
        docs.commit()
        docs.git("checkout", "-q", "main")
        theirs, self.signatures = self.signatures, set(ancestors)
        page.blocks = old_top + bottom
        self.work_on_branch(bottom, others_before=old_top)
        docs.commit()
        with contextlib.suppress(subprocess.CalledProcessError):
            docs.git("merge", "-q", "--no-commit", "--no-ff", "theirs", stderr=subprocess.DEVNULL)
        page.blocks = top + bottom
        self.save()
        self.merge_signatures(ancestors, theirs)
        if "<<<<<<<" in docs.read(page.target):
            self.resolve_conflicts(page)
        docs.commit()
        self.run()

    def resolve_conflicts(self, page):
        """Runs once with the conflict markers in place, and then keeps our side of each conflict."""
        before, self.may_skip = self.may_skip, True
        self.run()
        self.may_skip, self.misled = before, True
        conflict = re.compile(r"^<{7} .*?\n(.*?)^={7}\n.*?^>{7} .*?\n", re.MULTILINE | re.DOTALL)
        self.docs.write(page.target, conflict.sub(r"\1", self.docs.read(page.target)))
        self.forget_deleted_signatures()

    def merge_with_engine(self):
        """Hands the engine the translation of a branch that saw only the earlier of the source's edits."""
        self.run("--resync")
        docs, page, ancestors = self.docs, self.pages[0], set(self.signatures)
        at_fork = {path: docs.read(path).encode() for path in (page.target, page.state)}
        self.work_on_branch(page.blocks)
        their_page, their_state = (docs.read(path).encode() for path in at_fork)
        for path, content in at_fork.items():
            docs.write(path, content)
        theirs, self.signatures = self.signatures, set(ancestors)
        self.work_on_branch(page.blocks)
        self.merge_signatures(ancestors, theirs)
        with engine_options(other_branches=[(page.target, their_page, their_state, at_fork[page.target])]):
            self.run()


def _paragraphs(parts):
    """Returns the indexes of the parts that are paragraphs, with no marker or indent."""
    return [n for n, part in enumerate(parts) if part[:1].isalpha()]
