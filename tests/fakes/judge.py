"""Judges for `FakeOllama.screen`, whose default says "Yes" to everything and so fails calibration."""

from functools import cache
from pathlib import Path

from para_bot.translate.judge import known_pairs
from tests.fakes.model_server import is_screen, pseudo

SURE, DOUBTFUL = 4.0, -4.0


@cache
def _tests():
    """Whether each built-in test pair is good, in every language and in the fake's own French."""
    codes = [path.stem for path in Path(known_pairs.__file__).parent.glob("*.txt") if path.stem != "spoilt"]
    directions = [("en", code) for code in codes] + [(code, "en") for code in codes]
    cases = [case for languages in directions for case in known_pairs.known_pairs(*languages).tests]
    cases += known_pairs.tests_from(list(map(pseudo, known_pairs.english_tests())))
    spoilt = {_spaced(case.spoilt): False for case in cases}
    return spoilt | {_spaced(case.good): True for case in cases}


def _spaced(pair):
    return tuple(" ".join(text.split()) for text in pair)


def pair_of(body):
    """The source and the translation of a screening request."""
    return tuple(line.partition(": ")[2] for line in body["messages"][-1]["content"].split("\n"))


def seeing(odds=None, *, shift=0.0):
    """A judge that passes calibration. `odds` maps words of a translation to the log-odds that it gets."""

    def screen(body):
        pair = pair_of(body)
        if pair in _tests():
            return (SURE if _tests()[pair] else DOUBTFUL) + shift
        return min((value for words, value in (odds or {}).items() if words in pair[1]), default=SURE) + shift

    return screen


def screened(chats):
    """The pairs that the judge was asked about, without those of its calibration."""
    return [pair_of(chat) for chat in chats if is_screening(chat) and pair_of(chat) not in _tests()]


def is_screening(chat):
    return "format" not in chat and is_screen(chat, chat["options"]["num_predict"])
