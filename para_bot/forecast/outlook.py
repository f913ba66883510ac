"""What a run would do, and how each page stands, without a model and without writing."""

from msgspec.structs import replace

from para_bot.engine.redo_request import saved_request
from para_bot.engine.scan import Scan
from para_bot.report.outlook import Experience, LanguageOutlook, PageOutlook
from para_bot.results import Usage
from para_bot.site.images import Images
from para_bot.state.recipes import Recipe, read_recipe


def forecast(scan: Scan) -> LanguageOutlook:
    """Return what would happen to each page and image, and what that would cost."""
    pages = [PageOutlook(ref.source, ref.target, "delete") for ref in scan.deleted]
    if pages and scan.options.since:
        from para_bot.forecast.people import in_deleted_page

        pages = [
            replace(x, people=in_deleted_page(scan, ref)) for x, ref in zip(pages, scan.deleted, strict=True)
        ]
    for page in scan.settled:
        reason = " ".join(note.message for note in page.notes)
        pages.append(
            PageOutlook(page.source, page.target, "skip" if reason else "none", page.totals, reason=reason)
        )
    cost, learned = Usage(), Experience()
    wanted_images, judge = scan.wanted_images, scan.conditions.judge
    if scan.work:
        from para_bot.engine.costs import experience
        from para_bot.forecast.work import preview_work
        from para_bot.translate.estimate import calibration_cost

        learned = experience(scan.site.tree, scan.site.config, scan.lang)
        planned_pages, their_images, estimated = preview_work(scan)
        pages += planned_pages
        wanted_images = wanted_images | their_images
        cost = learned.corrected(estimated)
        if cost.requests and judge and not judge.calibration:
            cost += calibration_cost(scan.site.config, scan.lang)
    images = Images(scan.site, scan.lang, scan.image_copies)
    copies = [copy for _, copy in images.due(wanted_images)] + scan.stray_images(images)
    return LanguageOutlook(
        scan.lang,
        tuple(sorted(pages, key=lambda page: page.source)),
        tuple(copies),
        cost,
        learned,
        made_with=_made_with(scan),
        is_redoing=bool(saved_request(scan.site.tree, scan.lang, scan.conditions.recipe)),
    )


def _made_with(scan: Scan) -> tuple[str, ...]:
    """Return, for each recipe of outdated units, the first way in which it differs from the present one."""
    present = read_recipe(scan.conditions.recipe)

    def difference(old: Recipe) -> str:
        if old.model != present.model:
            return old.model or "a model that an earlier release did not record"
        return "another style" if old.style != present.style else "another prompt"

    return tuple(sorted({difference(read_recipe(each)) for each in scan.old_recipes}))
