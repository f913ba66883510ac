"""What a run would do, and how each page stands, without a model and without writing."""

from typing import TYPE_CHECKING

from para_bot.engine.scan import Scan
from para_bot.errors import PageError, only_this_page
from para_bot.report.outlook import Experience, LanguageOutlook, PageOutlook, Step
from para_bot.results import Usage
from para_bot.site.images import Images
from para_bot.tags import count_words

if TYPE_CHECKING:
    from para_bot.engine.plan import PlannedPage


def forecast(scan: Scan) -> LanguageOutlook:
    """Return what would happen to each page and image, and what that would cost."""
    pages = [PageOutlook(ref.source, ref.target, "delete") for ref in scan.deleted]
    for page in scan.settled:
        reason = " ".join(note.message for note in page.notes)
        pages.append(
            PageOutlook(page.source, page.target, "skip" if reason else "none", page.totals, reason=reason)
        )
    cost, learned = Usage(), Experience()
    wanted_images, judge = scan.wanted_images, scan.conditions.judge
    if scan.work:
        from para_bot.engine.costs import experience
        from para_bot.translate.estimate import calibration_cost

        learned = experience(scan.site.tree, scan.site.config, scan.lang)
        planned_pages, their_images, estimated = _plan_work(scan)
        pages += planned_pages
        wanted_images = wanted_images | their_images
        cost = learned.corrected(estimated)
        if cost.requests and judge and not judge.calibration:
            cost += calibration_cost(scan.site.config, scan.lang)
    images = Images(scan.site, scan.lang, scan.image_copies)
    copies = [copy for _, copy in images.due(wanted_images)] + scan.stray_images(images)
    return LanguageOutlook(
        scan.lang, tuple(sorted(pages, key=lambda page: page.source)), tuple(copies), cost, learned
    )


def _plan_work(scan: Scan) -> tuple[list[PageOutlook], set[tuple[str, str]], Usage]:
    """Return the outlook of each page that needs work, the images that they show, and the cost."""
    from para_bot.engine.load import Loader
    from para_bot.engine.plan import plan_page
    from para_bot.sync.render import render
    from para_bot.translate.estimate import estimate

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
                planned = plan_page(loader, memory, work)
                updated = render(planned.plan, {})
        except PageError as error:
            pages.append(PageOutlook(ref.source, ref.target, "skip", reason=f"Skipped: {error}."))
            continue
        wanted = dict.fromkeys(segment.key for segment in planned.plan.segments)
        texts.append([key[0] for key in wanted if key not in asked])
        asked.update(wanted)
        images.update(planned.images)
        step = _step(planned, changes=bool(wanted) or updated.text != planned.plan.target.text)
        pages.append(
            PageOutlook(ref.source, ref.target, step, updated.totals, sum(map(count_words, texts[-1])))
        )
    return pages, images, estimate(scan.site.config, scan.lang, texts)


def _step(planned: "PlannedPage", *, changes: bool) -> Step:
    if planned.work.origin != planned.work.page:
        return "rename"
    if planned.target is None:
        return "create"
    return "update" if changes else "adopt" if planned.adopted else "none"
