"""What a caller may ask of a run."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Literal

from msgspec import Struct

from para_bot.results import LanguageResult, PageResult

# Called when a page is saved and more are to come, with a way to get the result so far.
OnSaved = Callable[[Callable[[], LanguageResult]], None]

# What to do with outdated text. `resume` goes on with what an earlier `redo` left.
Outdated = Literal["leave", "resume", "redo"]


class Redo(Struct, frozen=True):
    """Translate units again although their source is the same. It applies to the selected pages."""

    failed_only: bool = False  # only pending units and those under the threshold
    force: bool = False  # a person's units too, and reviewed ones
    named: Collection[str] = ()  # pages asked for one by one, by either path: their reviewed units are redone
    instruction: str = ""
    # Only the units on these lines of the translated page, a person's too. The lines are counted
    # in `seen`, the page as the reviewer saw it.
    lines: tuple[int, int] | None = None
    seen: bytes | None = None
    # By translated page, its content on the base branch. Units that stand there are left alone,
    # unless they are pending or `lines` names them.
    merged: Mapping[str, bytes] = {}


class OtherVersion(Struct, frozen=True):
    """Another branch's version of a translated page, to merge with the working tree's."""

    page: bytes
    state: bytes | None
    ancestor: bytes | None  # the page where the branches parted


class Instalment(Struct, frozen=True):
    """Do only as much as one pull request has room for. The working tree holds that pull request's files."""

    max_pages: int  # 0 is no limit of any kind
    changed: Collection[str]  # the paths that it changes already
    on_base: Callable[[str], bytes | None]  # reads one of those as the base has it
    parts: int = 1  # the languages that share the pull request, and so the size that a forge shows


class Options(Struct, frozen=True):
    """Which pages a run looks at, and what it does beyond bringing them up to date."""

    paths: tuple[str, ...] = ()  # files or folders, source or translated; all pages if empty
    since: str = ""  # a date or a revision
    resync: bool = False  # try pending units again
    redo: Redo | None = None
    other_versions: Mapping[str, OtherVersion] = {}  # by translated page
    instalment: Instalment | None = None
    turn: float = math.inf  # the share of the run's budget after which no further page is begun
    outdated: Outdated = "leave"


class Progress(Struct, frozen=True):
    """How far a language's run has come."""

    language: str
    pages_done: int
    pages: int  # that need work
    units_done: int
    page: PageResult | None = None  # the one that was just finished
    share: float = 0  # of the work that is done, by the size of its sources
    output_tokens: int = 0
