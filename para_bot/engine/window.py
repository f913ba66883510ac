"""The pages that are planned and not yet saved, which the model works on side by side."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from para_bot.engine.plan import PlannedPage
from para_bot.engine.queries import QuerySet
from para_bot.engine.replies import ReplyFile
from para_bot.sync.plan.segments import Segment
from para_bot.translate.ledger import MOST_AHEAD
from para_bot.translate.loop import Job, Translator
from para_bot.translate.queries import Answer

_MOST_PAGES = 200
_MOST_BYTES = 2_000_000  # of source, since a plan takes many times its page's size
_PROSE_SHARE = 0.5  # of a source's bytes, as a guess

_ByKey = dict[object, Answer]  # by `Segment.key`


@dataclass(slots=True, eq=False)
class OpenPage:
    """A page in the window. It has no job if it needs no model."""

    planned: PlannedPage
    queries: QuerySet = field(default_factory=lambda: QuerySet(()))
    job: Job | None = None
    replies: ReplyFile | None = None
    answers: _ByKey = field(default_factory=dict)  # of its own queries, once it has left the window
    borrowed: dict[Segment, _ByKey] = field(default_factory=dict)  # the answers of the page that asks each
    bytes_done: float = 0  # of its source, by the share of its queries that have a translation

    @property
    def sections(self) -> int:
        return self.job.sections if self.job else 0


class Window:
    """Pages enter and leave in the order of the plan, and one enters only when another has left.

    So each page is planned from the same files and the same memory, however fast the server is.
    """

    def __init__(self, translator: Callable[[], Translator], instruction: str) -> None:
        self._translator, self._instruction = translator, instruction
        self._pages: deque[OpenPage] = deque()
        self._asked: dict[object, _ByKey] = {}  # where the answer for each key will be
        self._sections = self._bytes = 0
        self._bytes_done = 0.0

    def __iter__(self) -> Iterator[OpenPage]:
        return iter(self._pages)

    def __len__(self) -> int:
        return len(self._pages)

    @property
    def oldest(self) -> OpenPage:
        return self._pages[0]

    @property
    def has_room(self) -> bool:
        """Whether the pages behind the oldest are too few to keep a wide server busy while that one ends."""
        return not self._pages or (
            len(self._pages) <= _MOST_PAGES
            and self._sections - self.oldest.sections < MOST_AHEAD
            and self._bytes - self.oldest.planned.work.size < _MOST_BYTES
        )

    @property
    def bytes_left(self) -> float:
        """About how much of its pages' source has no translation yet."""
        return self._bytes - self._bytes_done

    def add(
        self, planned: PlannedPage, replies: ReplyFile, bytes_to_follow: int, progress: Callable[[int], None]
    ) -> None:
        """Start on a page. A text that an earlier page in the window asks is not asked again."""
        plan, page = planned.plan, OpenPage(planned)

        def on_translated(queries: int) -> None:
            done = planned.work.size * queries / len(page.queries.queries)
            page.bytes_done += done
            self._bytes_done += done
            progress(queries)

        if needs_model(planned):
            page.queries = QuerySet([(planned.work.page.source, plan)], self._instruction, self._asked)
            page.borrowed = {x: self._asked[x.key] for x in plan.segments if x.key in self._asked}
            page.replies = replies
            page.job = self._translator().start(
                page.queries.queries,
                page.queries.unjudged,
                progress=on_translated,
                kept=replies,
                bytes_to_follow=int(bytes_to_follow * _PROSE_SHARE),
            )
            self._asked |= dict.fromkeys(page.queries.keys, page.answers)
        self._pages.append(page)
        self._sections += page.sections
        self._bytes += planned.work.size

    def drop_oldest(self) -> None:
        page = self._pages.popleft()
        self._sections -= page.sections
        self._bytes -= page.planned.work.size
        self._bytes_done -= page.bytes_done
        for key in page.queries.keys:
            del self._asked[key]


def needs_model(planned: PlannedPage) -> bool:
    return bool(planned.plan.segments or planned.plan.unjudged)
