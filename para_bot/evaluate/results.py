"""What `para-bot eval` found. Field names are the JSON output's, so they are kept."""

from msgspec import Struct

from para_bot.results import Calibration, Usage


class Method(Struct, frozen=True):
    """One way of translating the sample. Counts are units, unless named otherwise."""

    name: str  # loop, agent or plain
    damaged: int  # lost, or with other code, links or emphasis than the source
    other_damaged: int  # blocks without prose, such as code samples, lost or changed
    untranslated: int  # still in the source language, pending ones included
    terms_used: int  # of the sample's `terms`
    chrf: float | None
    usage: Usage
    seconds: float
    # A plain request has no rules, so none of these.
    passed_first: int | None = None
    passed_finally: int | None = None
    pending: int | None = None
    not_judged: int | None = None
    score: float | None = None  # the mean by words, with each unit's risk; a pending unit has 0
    in_doubt: int | None = None  # None too if nothing was judged


class JudgeResult(Struct, frozen=True):
    """How a judge did on planted errors, on good translations and on the model's own."""

    model: str
    good_from: str  # "existing translations" or "the model's own translations"
    planted: int
    caught: int
    good: int
    flagged: int
    unreadable: int  # with no verdict; all of them if the judge failed its calibration
    calibration: Calibration | None = None
    own: int = 0  # the model's first translations that it gave a verdict on
    own_doubted: int = 0
    seconds: float = 0  # that those took
    usage: Usage = Usage()  # that those cost the server


class Evaluation(Struct, frozen=True):
    language: str
    model: str
    pages: tuple[str, ...]
    units: int
    words: int
    terms: int  # glossary terms in the sample, once for each unit that has them
    methods: tuple[Method, ...]  # those that were finished
    loop_judge: str = ""  # the `model` of the one of `judges` that the loop had
    stopped: str = ""
    error: str = ""
    judges: tuple[JudgeResult, ...] = ()
