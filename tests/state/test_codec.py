"""A state's bytes: what they must keep meaning, and what damage does. Never edit `every_field.jsonl`."""

import base64
import gzip
import json
import random
import tracemalloc
from codecs import BOM_UTF8
from pathlib import Path

import pytest
from msgspec import structs

from para_bot.document.phrase import Phrase, Tag
from para_bot.errors import UsageError
from para_bot.results import Totals
from para_bot.state.codec import encode_state, read_checkpoint, read_state, read_target
from para_bot.state.model import BlockRecord, Checkpoint, PageState, UnitRecord
from tests.state.format_1 import in_format_1

BASE = Phrase("<a1>Tea</a1>", {"a1": Tag("[", "](u)", "link", (Phrase("Hot"),), ordered=True, label="l")})
UNIT = UnitRecord(
    key="k", text="お茶", status="stale", score=80, judged=True, terms=("tea",), base=BASE, stamp="m",
    tries=2, missed=("tea",), in_doubt=True, awaits_judge=True, corrected="茶",
)  # fmt: skip
RECORDS = (
    BlockRecord(
        source='"Tea"\r\n', seen=("f", "g"), person=True, link="unsure", units=(UNIT, UnitRecord("l")),
        excerpt="お", place=1,
    ),
    BlockRecord(),
    BlockRecord("Milk\n", units=(UnitRecord("m", "Lait"),)),
)  # fmt: skip
TOTALS = Totals(
    units=1, machine=2, human=3, pending=4, todo=5, below_threshold=6, not_judged=7, words=8, points=9,
    other_doubts=10, stale=11, unsure=12,
)  # fmt: skip
CHECKPOINT = Checkpoint(
    source="s", target="t", settings="c", totals=TOTALS, stamp="m", glossary="g", terms="e",
    links={f"../listings/{n}/main.rs": f"../../listings/{n}/main.rs" for n in range(9)}, awaits_judge=True,
)  # fmt: skip
PLAIN = Checkpoint("s", "t", "c", Totals(), links={"format": "b.md"})
SAVED = Path(__file__).with_name("every_field.jsonl")


def encoded(records=RECORDS, checkpoint=CHECKPOINT):
    return encode_state("en.md", "fr.md", records, checkpoint)


def records_of(data):
    state = read_state(data, "state")
    return state and state.records


def twice(data):
    """Returns a state as git leaves it when both sides changed just the checkpoint."""
    return data + data.splitlines(keepends=True)[-1]


def with_pack(text, numbers=b"1\n"):
    header, last_line = encoded((), PLAIN).splitlines(keepends=True)
    return header + numbers + b'"%s"\n' % base64.b64encode(gzip.compress(text, 1)) + last_line


def long_page(count=1500):
    dice = random.Random(1)
    texts = (dice.randbytes(dice.randrange(5, 100)).hex() for _ in range(count))
    return [BlockRecord(text, (text[:12],), units=(UnitRecord(text[-12:], text[::-1]),)) for text in texts]


def test_every_field_of_format_2_keeps_its_meaning():
    data = SAVED.read_bytes()
    assert read_state(data, "state") == PageState("fr.md", RECORDS)
    assert read_checkpoint(data) == CHECKPOINT
    assert read_state(twice(data), "state") == PageState("fr.md", RECORDS, merged=True)


def test_every_field_of_format_1_keeps_its_meaning():
    data = (
        '{"format":1,"source":"en.md","target":"fr.md"}\n'
        '{"source":"Tea\\n","seen":["f"],"units":[{"key":"k","text":"Thé","screened":true},'
        '{"key":"l","status":"pending","base":{"text":"<a1>Tea</a1>","tags":{"a1":{"open":"[",'
        '"close":"](u)","kind":"link","values":[{"text":"Hot"}],"ordered":true,"label":"l"}}}}]}\n'
        '{"person":true,"place":0}\n'
        '{"seal":{"source":"s","target":"t","settings":"c","totals":{"units":2,"machine":1,"human":0,'
        '"pending":1,"todo":0,"below_threshold":0,"not_judged":0,"words":0,"points":0,"other_doubts":0},'
        '"links":{"a.md":"b.md"},"screened":true}}\n'
    ).encode()
    units = (UnitRecord("k", "Thé", judged=True), UnitRecord("l", status="pending", base=BASE))
    records = (BlockRecord("Tea\n", ("f",), units=units), BlockRecord(person=True, place=0))
    checkpoint = Checkpoint("s", "t", "c", Totals(units=2, machine=1, pending=1), links={"a.md": "b.md"})
    assert (records_of(data), read_checkpoint(data)) == (records, checkpoint)
    assert in_format_1(encoded(records, checkpoint)) == data


@pytest.mark.parametrize("records", [(), RECORDS[1:2], RECORDS, RECORDS * 3, tuple(long_page())], ids=len)
@pytest.mark.parametrize("checkpoint", [PLAIN, CHECKPOINT], ids=["plain links", "packed links"])
@pytest.mark.parametrize(("start", "line_end"), [(b"", b"\n"), (BOM_UTF8, b"\r\n")])
def test_what_is_written_is_read(records, checkpoint, start, line_end):
    data = start + encoded(records, checkpoint).replace(b"\n", line_end)
    assert (read_state(data, "state"), read_checkpoint(data)) == (PageState("fr.md", records), checkpoint)


def test_standard_tools_read_it():
    header, *numbers, pack, _ = map(json.loads, encoded().splitlines())
    columns = json.loads(gzip.decompress(base64.b64decode(pack)))
    assert (header["format"], len(numbers), columns["unit.text"]) == (2, 3, ["お茶", "", "Lait"])


def test_a_field_of_a_later_release_is_passed_over():
    data = with_pack(b'{"source":["Tea"],"units":[1],"unit.key":["k"],"unit.later":[7]}')
    assert records_of(data) == (BlockRecord("Tea", units=(UnitRecord("k"),)),)
    assert records_of(twice(data)) is None  # its records would seem to be gone


def test_an_edit_of_a_long_page_changes_few_lines():
    records = long_page()
    before = set(encoded(records).splitlines())
    records[200:201] = structs.replace(records[200], source="Tea"), BlockRecord("Milk")
    new_lines = [line for line in encoded(records).splitlines() if line not in before]
    assert len(new_lines) == 4  # two numbers, a pack and the checkpoint
    assert sum(map(len, new_lines)) < len(encoded(records)) / 5


def test_states_that_differ_differ_in_their_last_line():
    assert encoded().splitlines()[-1] != encoded(RECORDS[:2]).splitlines()[-1]


@pytest.mark.parametrize("start", [b"", BOM_UTF8])
def test_a_later_format_is_refused_also_below_a_merge(start):
    later = start + encoded().replace(b'"format":2', b'"format":3')
    for data in (later, encoded() + later):
        with pytest.raises(UsageError, match=r"format 3.*Upgrade"):
            read_target(data, "state")


def test_damage_never_yields_other_records():
    data, dice = encoded(), random.Random(1)
    lines = data.splitlines(keepends=True)
    for n in range(len(lines)):
        assert records_of(b"".join(lines[:n] + lines[n + 1 :])) is None
    for at in range(len(data)):
        changed = data[:at] + bytes([dice.randrange(256)]) + data[at + 1 :]
        for damaged in (data[:at], changed):
            read_checkpoint(damaged)
            assert records_of(damaged) in (None, RECORDS)


def nested(depth):
    base = b'{"text":"","tags":{"a":{"open":"","values":[' * depth + b"]}}}" * depth
    return b'{"units":[1],"unit.key":["k"],"unit.base":[%s]}' % base


UNREADABLE = {
    "no object": lambda: with_pack(b"[]"),
    "no counts": lambda: with_pack(b'{"source":["Tea"]}'),
    "no keys": lambda: with_pack(b'{"units":[1]}'),
    "a short column": lambda: with_pack(b'{"units":[0],"source":[]}'),
    "a wrong type": lambda: with_pack(b'{"units":[0],"source":[1]}'),
    "a negative count": lambda: with_pack(b'{"units":[-1,1]}', b"1\n2\n"),
    "a huge count": lambda: with_pack(b'{"units":[99999999999999999999]}'),
    "deep nesting": lambda: with_pack(nested(9000)),
    "a pack that swells": lambda: with_pack(b'{"units":[0],"source":["%s"]}' % (b"a" * 40_000_000)),
    "millions of records": lambda: with_pack(b'{"units":[%s0]}' % (b"0," * 5_000_000)),
    "millions of lines": lambda: with_pack(b'{"units":[0]}', b"12\n" * 5_000_000),
    "a huge number": lambda: twice(with_pack(b'{"units":[0]}', b"1" * 9000 + b"\n")),
    "many versions": lambda: encoded() * 50,
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_it_is_unreadable_within_bounded_memory(name):
    data = UNREADABLE[name]()
    tracemalloc.start()
    try:
        assert records_of(data) is None
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()


def test_repeated_numbers_do_not_multiply_a_large_record():
    header, number, *rest = twice(encoded([BlockRecord("a" * 1_000_000)])).splitlines(keepends=True)
    assert len(records_of(b"".join([header, number * 2, *rest]))) == 2
    assert records_of(b"".join([header, number * 9000, *rest])) is None
