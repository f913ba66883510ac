"""Previews the pages that need work. An idle language does not load this, or the parsers behind it."""

from para_bot.engine.load import Loader
from para_bot.engine.plan import Preview, preview
from para_bot.engine.scan import Scan
from para_bot.errors import PageError, only_this_page
from para_bot.forecast.people import in_page
from para_bot.report.outlook import PageOutlook, Step
from para_bot.results import Usage
from para_bot.tags import count_words
from para_bot.translate.estimate import estimate


def preview_work(scan: Scan) -> tuple[list[PageOutlook], set[tuple[str, str]], Usage]:
    """Return the outlook of each page that needs work, the images that they show, and the cost."""
    loader = Loader(scan)
    memory = loader.memory()
    pages: list[PageOutlook] = []
    images: set[tuple[str, str]] = set()
    asked: set[object] = set()
    texts: list[list[str]] = []
    for work in scan.work:
        ref = work.page
        try:
            with only_this_page():
                page = preview(loader, memory, work)
                totals = page.update.totals
        except PageError as error:
            pages.append(PageOutlook(ref.source, ref.target, "skip", reason=f"Skipped: {error}."))
            continue
        wanted = dict.fromkeys(segment.key for segment in page.planned.plan.segments)
        texts.append([key[0] for key in wanted if key not in asked])
        asked.update(wanted)
        images.update(page.planned.images)
        words, redone = sum(map(count_words, texts[-1])), totals.outdated * (ref.source in scan.redo.sources)
        people = tuple(in_page(page.planned)) if scan.options.since else ()
        pages.append(
            PageOutlook(ref.source, ref.target, _step(page), totals, words, people=people, redone=redone)
        )
    return pages, images, estimate(scan.site.config, scan.lang, texts)


def _step(page: Preview) -> Step:
    planned = page.planned
    if planned.work.origin != planned.work.page:
        return "rename"
    if planned.target is None:
        return "create"
    if planned.plan.segments or page.changes_text:
        return "update"
    return "adopt" if planned.adopted else "none"
