"""The files under `.para/` through merges, clones, damage and age, and `para-bot state`."""

import json
import subprocess
import sys

import pytest

from para_bot.document.phrase import Phrase
from para_bot.results import Totals
from para_bot.state.codec import encode_state, read_checkpoint, read_state
from para_bot.state.model import BlockRecord, Checkpoint, UnitRecord
from para_bot.state.side_files import decode_images, decode_judge
from tests.fakes.model_server import pseudo

STATE, TEXT = ".para/fr/docs/en/page.md.jsonl", "Open the lid slowly."


def show_image(docs, name, content):
    docs.write(f"docs/en/{name}.md", f"See ![a map]({name}.svg) on the {name}.\n")
    docs.write(f"docs/en/{name}.svg", content)
    docs.translate()
    docs.commit()


def test_two_branches_merge_and_their_copies_stay_the_bots(docs):
    docs.write(".para/.gitattributes", "*.jsonl merge=union\n* linguist-generated=true\n")
    show_image(docs, "left", "1")
    show_image(docs, "right", "1")
    docs.git("branch", "topic")
    for branch, name in (("topic", "left"), ("main", "right")):
        docs.git("checkout", "-q", branch)
        docs.write(".para/fr/judge.json", json.dumps({"judge": name}) + "\n")
        show_image(docs, name, "2")
        show_image(docs, f"top-{name}", "2")
    docs.git("merge", "--no-edit", "topic")
    assert decode_judge(docs.read(".para/fr/judge.json").encode()).judge == "left"
    names = ("left", "right", "top-left", "top-right")
    for name in names:
        docs.write(f"docs/en/{name}.svg", "3")
    docs.translate()
    assert {docs.read(f"docs/fr/{name}.svg") for name in names} == {"3"}


def test_a_list_of_copies_opens_however_it_is_laid_out():
    copies = {'fr/a "b".png': ("en/é.png", "12"), "fr/c.png": ("en/c.png", "34")}
    assert all(decode_images(json.dumps(copies, indent=each).encode()) == copies for each in (None, 2))


@pytest.mark.parametrize(("first", "second"), [("\n", "\r\n"), ("\r\n", "\n")])
def test_a_copy_follows_its_original_whatever_line_ends_git_gives_them(docs, first, second):
    show_image(docs, "left", f"<svg>{first}</svg>")
    for path in ("docs/en/left.svg", "docs/fr/left.svg"):
        docs.replace(path, first, second)
    before = docs.files()
    docs.translate()
    assert docs.files() == before
    docs.replace("docs/en/left.svg", "<svg>", "<svg><g/>")
    docs.translate()
    assert "<g/>" in docs.read("docs/fr/left.svg")


@pytest.mark.parametrize(
    "make",
    [
        lambda: BlockRecord("a" * 4_000_000),
        lambda: BlockRecord("a\n\n" * 600_000),
        lambda: BlockRecord(excerpt="a" * 9_000_000),
        lambda: BlockRecord(seen=("a",) * 500_000),
        lambda: BlockRecord(units=(UnitRecord("a"),) * 300_000),
        lambda: BlockRecord(units=(UnitRecord("a", "<x1/>" * 500_000),)),
        lambda: BlockRecord(units=(UnitRecord("a", base=Phrase("a " * 2_000_000, {})),)),
    ],
)
def test_a_state_with_more_than_a_page_can_hold_is_damaged(make):
    checkpoint = Checkpoint("", "", "", Totals())
    assert read_state(encode_state("a.md", "b.md", [BlockRecord("a")], checkpoint), STATE)
    assert not read_state(encode_state("a.md", "b.md", [make()], checkpoint), STATE)


def test_so_is_a_checkpoint():
    checkpoint = Checkpoint("", "", "", Totals(), links={"a/" * 2_000_000: ""})
    assert not read_checkpoint(encode_state("a.md", "b.md", [], checkpoint))


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("damage", ["", "<<<<<<< ours\n"])
def test_a_damaged_state_is_taken_from_gits_history(docs, damage, is_committed):
    docs.write("docs/en/page.md", f"{TEXT}\n\nThen wait a minute.\n")
    docs.translate()
    docs.commit()
    sound = docs.read(STATE)
    docs.write(STATE, damage)
    if is_committed:
        docs.commit()
    run = docs.translate()
    assert (run.totals["human"], docs.asked, docs.read(STATE)) == (0, [], sound)
    assert "is damaged" in run.err


def test_the_state_is_shown_as_plain_text(docs):
    docs.write("docs/en/page.md", f"{TEXT}\n\n```\nkey = hunter2\n```\n")
    docs.translate()
    old = '{"format":1,"source":"a.md","target":"b.md"}\n{"source":"Of a language that has left.\\n"}\n'
    docs.write(".para/de/a.md.jsonl", old)
    run = docs.run("state")
    lines = {f"{STATE}: {text}" for text in (TEXT, pseudo(TEXT), "key = hunter2")}
    assert lines | {".para/de/a.md.jsonl: Of a language that has left."} <= set(run.out.splitlines())
    assert run.code == 0
    docs.write(STATE, "<<<<<<< ours\n" + docs.read(STATE))
    run = docs.run("state", STATE)
    assert (run.code, "hunter2" in run.out, "is damaged" in run.err) == (1, True, True)


def test_old_records_leave_the_logs_but_peoples_text_stays(docs):
    old, new = (f'{{"time":"{year}-01-01T00:00:00+00:00","source":"a"}}\n' for year in (2020, 2999))
    for name in ("failures", "replaced"):
        docs.write(f".para/logs/{name}.jsonl", old + new)
    docs.write("docs/en/page.md", f"{TEXT}\n")
    docs.translate("--debug")
    assert (docs.read(".para/logs/failures.jsonl"), docs.read(".para/logs/replaced.jsonl")) == (
        new,
        old + new,
    )
    assert (docs.root / ".para/logs/trace.jsonl").stat().st_mode & 0o077 == 0


def test_glossary_says_when_its_output_has_emptied_the_glossary(docs):
    docs.configure(glossary="terms.csv")
    with (docs.root / "terms.csv").open("w") as file:
        command = [sys.executable, "-m", "para_bot", "glossary"]
        done = subprocess.run(command, cwd=docs.root, stdout=file, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "git restore terms.csv" in done.stderr) == (2, True)
