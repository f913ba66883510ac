"""How each language stands, in one table: for the dashboard's issue, and for `status --markdown`."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from para_bot.languages import language_name
from para_bot.report.layout import count, duration, join, row, table_head
from para_bot.report.mark import ScoreMark
from para_bot.results import Probe, Totals

TITLE = "Translation dashboard"
_ABOUT = """\
The figures include the open pull requests.

- **Translated:** the pages whose translation is up to date.
- **Reviewed:** the units (paragraphs, headings, items and cells) that a person wrote or approved.
- **In doubt:** the units that need a reader.
- **Cost so far:** the tokens and the time of translating, in the runs since this issue was opened.

To have a page translated again, comment `/retranslate PAGE` here, with the path of its translation.

Para bot rewrites this text, and reopens the issue. To stop that, set `dashboard: false` in `.para.yml`."""


class Progress(Struct, frozen=True, omit_defaults=True):
    """How a language's pages stand. All but the first three count the pages that are up to date."""

    pages: int = 0
    waiting: int = 0  # pages that are missing or behind their source
    skipped: int = 0
    units: int = 0  # that have a translation
    read: int = 0
    in_doubt: int = 0
    pending: int = 0
    stale: int = 0
    unsure: int = 0
    score: str = "-"
    outdated: int = 0


class Standing(Struct, frozen=True, omit_defaults=True):
    """A language's row. The dashboard keeps these as JSON, so a new field needs a default."""

    language: str
    progress: Progress = Progress()
    pull: int = 0  # the number of its open pull request
    tokens: int = 0
    seconds: int = 0
    remark: str = ""  # why it is not moving


def progress_of(current: Iterable[Totals], waiting: int, skipped: int, probe: Probe) -> Progress:
    """The progress of a language, given the totals of each page that is up to date."""
    pages = list(current)
    totals = Totals.of(pages)
    units = totals.machine + totals.human
    return Progress(
        len(pages) + waiting + skipped,
        waiting,
        skipped,
        units,
        units - totals.unread,
        totals.below_threshold + totals.other_doubts,
        totals.pending,
        totals.stale,
        totals.unsure,
        ScoreMark(totals, probe).cell,
        totals.outdated,
    )


def render_dashboard(standings: Sequence[Standing]) -> str:
    """The issue's text. It holds nothing that differs between two idle runs."""
    return join(standings_table(standings, on_forge=True), _ABOUT)


def standings_table(standings: Sequence[Standing], *, on_forge: bool = False) -> str:
    """A row for each language. Only the forge knows of pull requests, and of what its runs cost."""
    extra = ("Pull request", "Cost so far") * on_forge
    names = ("Language", "Translated", "Reviewed", "In doubt", "Score", *extra, "Waiting")
    rows = (row(*_cells(standing, on_forge=on_forge)) for standing in standings)
    return "\n".join([table_head(*names, text_columns=len(names)), *rows])


def _cells(standing: Standing, *, on_forge: bool) -> list[str]:
    progress = standing.progress
    current = progress.pages - progress.waiting - progress.skipped
    cost = f"{standing.tokens:,} tokens, {duration(standing.seconds)}" if standing.tokens else "-"
    waits = (
        (progress.waiting, "page", "to translate"),
        (progress.skipped, "page", "skipped"),
        *((getattr(progress, word), "unit", word) for word in ("pending", "stale", "unsure", "outdated")),
    )
    waiting = [f"{count(number, noun)} {words}" for number, noun, words in waits if number]
    return [
        f"{language_name(standing.language)} (`{standing.language}`)",
        _share(current, progress.pages, f"{current:,} of {count(progress.pages, 'page')}"),
        _share(progress.read, progress.units),
        _share(progress.in_doubt, progress.units, count(progress.in_doubt, "unit") * bool(progress.in_doubt)),
        progress.score,
        *(f"#{standing.pull}" if standing.pull else "-", cost) * on_forge,
        ", ".join(filter(None, (standing.remark, *waiting))) or "-",
    ]


def _share(part: int, whole: int, detail: str = "") -> str:
    """A percentage that is 100 only for all, and 0 only for none."""
    if not whole:
        return "-"
    percent = 100 * part // whole
    return f"{percent or ('<1' if part else 0)}%" + f" ({detail})" * bool(detail)
