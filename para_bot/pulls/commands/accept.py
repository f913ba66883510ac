"""Carries out one `/accept` comment."""

from para_bot.accept.model import Acceptance
from para_bot.engine.options import Options
from para_bot.git.runner import GitError
from para_bot.pulls.commands.parse import COMMIT_GONE, CommandError, parse_accept
from para_bot.pulls.commands.request import Request
from para_bot.pulls.posts import markers
from para_bot.pulls.update.loop import LanguageUpdate
from para_bot.pulls.update.view import View, view_when
from para_bot.report.answers import accept_reply


def accept(update: LanguageUpdate, request: Request) -> None:
    """Settle the findings that the comment's author could see, publish that and reply."""
    work, place = update.work, request.comment.place
    paths, view = parse_accept(request.arguments[0], is_inline=bool(place)), _view(update, request)
    targets = request.pages(work.checkout, paths, view.pages_among(work.checkout.pages) if view else ())
    if not targets:
        raise CommandError("Name a page or a folder.")
    lines = _lines(update, request)
    targets |= {target: True for target in lines if target in work.checkout.pages}
    work.finish_merge()
    seen = view.seen(work.checkout.pages[target] for target in targets) if view else {}
    acceptances = {target: Acceptance(seen.get(target), lines.get(target, ())) for target in targets}
    pages = work.accept(acceptances)
    if behind := tuple(page.target for page in pages if page.refused):  # a run may not have recorded an edit
        work.sync(Options(behind))
        again = work.accept({target: acceptances[target] for target in behind})
        pages = [*(page for page in pages if not page.refused), *again]
    if any(page.accepted for page in pages):
        update.reply_after_publishing(request.reply(accept_reply(pages)))
        update.sync_and_publish(Options(tuple(page.target for page in pages if page.accepted)))
    else:
        update.reply_now(request.reply(accept_reply(pages)))


def _lines(update: LanguageUpdate, request: Request) -> dict[str, list[tuple[int, int]]]:
    """Return, by page, an inline comment's lines, and those of the repeats of a finding that it answers."""
    place = request.comment.place
    if not (place and place.lines):
        return {}
    lines = {place.path: [place.lines]}
    for path, line in markers.repeats_at(update.publisher.forge, request.number, place):
        lines.setdefault(path, []).append((line, line))
    return lines


def _view(update: LanguageUpdate, request: Request) -> View | None:
    """Return the pull request as it was when the comment was written; None on the dashboard."""
    if not (pull := request.pull):
        return None
    clone, tip = update.work.checkout.build.clone, update.remote.tip if pull.is_open else None
    try:
        return view_when(clone, update.publisher.forge, pull, request.comment, tip)
    except GitError as error:
        if error.transient:
            raise
        raise CommandError(COMMIT_GONE) from None
