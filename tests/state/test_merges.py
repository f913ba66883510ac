"""Git, and Para bot itself, merge states of either format."""

import random
import subprocess
from codecs import BOM_UTF8
from itertools import product

import pytest

from para_bot.results import Totals
from para_bot.state.codec import encode_state, read_checkpoint, read_state
from para_bot.state.model import BlockRecord, Checkpoint
from tests.fakes.model_server import pseudo
from tests.state.format_1 import downgrade, in_format_1

EN, FR, STATE = "docs/en/page.md", "docs/fr/page.md", ".para/fr/docs/en/page.md.jsonl"
WORDS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "last")
PARAGRAPHS = {word: f"This is the {word} paragraph of the page." for word in WORDS}
SOURCE = "\n\n".join(PARAGRAPHS.values()) + "\n"


def commit_run(docs, version):
    docs.translate()
    if version == 1:
        downgrade(docs)
    docs.commit()


@pytest.mark.parametrize(("ancestor", "ours", "theirs"), list(product((1, 2), repeat=3)))
def test_git_merges_every_mix_of_formats(docs, ancestor, ours, theirs):
    docs.write(EN, SOURCE)
    commit_run(docs, ancestor)
    docs.git("checkout", "-q", "-b", "theirs")
    docs.replace(EN, "first", "very first")
    docs.replace(FR, pseudo(PARAGRAPHS["second"]), "Voici le deuxième.")
    commit_run(docs, theirs)
    docs.git("checkout", "-q", "main")
    docs.replace(EN, "last", "very last")
    docs.replace(FR, pseudo(PARAGRAPHS["sixth"] + "\n\n"), "")
    commit_run(docs, ours)
    docs.git("merge", "-q", "--no-edit", "theirs")
    assert read_checkpoint(docs.read(STATE).encode()) is None
    merged = docs.read(FR)
    run = docs.translate()
    assert (docs.read(FR), docs.asked, run.notes) == (merged, [], [])
    assert run.totals["machine"] == 6
    assert docs.read(STATE).count('"format"') == 1


def test_a_reverted_update_is_made_again(docs):
    docs.write(EN, SOURCE)
    commit_run(docs, 2)
    for word in ("first", "last"):
        docs.replace(EN, word, f"very {word}")
        docs.commit()
        commit_run(docs, 2)
    docs.git("revert", "--no-edit", "HEAD~2")
    run = docs.translate()
    assert (docs.read(FR), run.totals["human"]) == (pseudo(docs.read(EN)), 0)


def state_of(texts, version=2):
    checkpoint = Checkpoint(str(hash(tuple(texts))), "t", "c", Totals())
    data = encode_state("en.md", "fr.md", [BlockRecord(text) for text in texts], checkpoint)
    return data if version == 2 else in_format_1(data)


def union(folder, ours, ancestor, theirs):
    """Returns the sources of the records that git's union merge leaves."""
    for name, data in (("ours", ours), ("ancestor", ancestor), ("theirs", theirs)):
        (folder / name).write_bytes(data)
    command = ["git", "merge-file", "-p", "--union", "ours", "ancestor", "theirs"]
    state = read_state(subprocess.check_output(command, cwd=folder), "state")
    assert state.merged
    return [record.source for record in state.records]


@pytest.mark.parametrize("seed", range(15))
def test_edits_that_lie_apart_leave_nothing_over(tmp_path, seed):
    dice = random.Random(seed)

    def texts(count):
        return [dice.randbytes(dice.randrange(5, 200)).hex() for _ in range(count)]

    def edited(half):
        at = dice.randrange(5, len(half) - 10)
        return half[:at] + texts(dice.randrange(1, 4)) + half[at + dice.randrange(4) :]

    top, bottom = texts(dice.randrange(20, 150)), texts(dice.randrange(20, 150))
    new_top, new_bottom = edited(top), edited(bottom)
    versions = (new_top + bottom, top + bottom, top + new_bottom)
    assert union(tmp_path, *map(state_of, versions)) == new_top + new_bottom


@pytest.mark.parametrize(("ours", "theirs"), list(product((1, 2), repeat=2)))
def test_a_side_that_was_saved_with_crlf_and_a_bom_is_merged(tmp_path, ours, theirs):
    resaved = BOM_UTF8 + state_of("abcdE", theirs).replace(b"\n", b"\r\n")
    merged = union(tmp_path, state_of("Abcde", ours), state_of("abcde", 1), resaved)
    assert (set(merged[:2]), merged[2:5], set(merged[5:])) == ({"a", "A"}, list("bcd"), {"e", "E"})


@pytest.mark.parametrize("ancestor", [1, 2])
def test_a_record_that_git_doubled_is_not_taken_for_a_deleted_block(docs, ancestor):
    docs.write(EN, SOURCE)
    commit_run(docs, ancestor)
    for branch, words in (("theirs", ("first", "fifth")), ("ours", ("third", "seventh"))):
        docs.git("checkout", "-q", "-b", branch, "main")
        for word in words:
            docs.replace(EN, word, f"very {word}")
        commit_run(docs, 2)
    docs.git("merge", "-q", "--no-edit", "theirs")
    docs.write(EN, f"{docs.read(EN)}\n{PARAGRAPHS['second']}\n")
    docs.translate()
    assert docs.read(FR) == pseudo(docs.read(EN))
