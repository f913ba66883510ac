"""Carries out one `/retranslate` comment."""

from contextlib import suppress

from msgspec.structs import replace

from para_bot.engine.options import Options, Redo
from para_bot.forge.base import Comment, Place
from para_bot.git.runner import GitError
from para_bot.pulls.commands.parse import COMMIT_GONE, CommandError, parse_command
from para_bot.pulls.commands.request import Request
from para_bot.pulls.posts.combine import combined
from para_bot.pulls.repository.clone import Clone
from para_bot.pulls.update.checkout import Checkout
from para_bot.pulls.update.loop import LanguageUpdate
from para_bot.pulls.update.work import LanguageWork
from para_bot.report.layout import join
from para_bot.report.pull_request import render_reply
from para_bot.report.text import code_span
from para_bot.results import LanguageResult
from para_bot.site.pages import PageRef
from para_bot.state.answers import wordings
from para_bot.state.codec import read_state


def retranslate(update: LanguageUpdate, request: Request) -> None:
    """Redo what the comment asks for, publish it and reply."""
    options = _engine_options(update.work.checkout, request)
    if options.redo:
        update.work.finish_merge()
        update.record_approvals(before_redo=True)
        text = _redo(update.work, options.paths, options.redo, request.comment)
        still_to_sync = None
    else:
        text = "This pull request's translations are gone, so they were made afresh."
        still_to_sync = options
    update.reply_after_publishing(request.reply(text))
    update.sync_and_publish(still_to_sync)


def _redo(work: LanguageWork, pages: tuple[str, ...], redo: Redo, comment: Comment) -> str:
    """Translate the units again, and return a reply that compares the pull request before and after."""
    build = work.checkout.build
    before = work.whole(build.tree())
    later = _edited_since(work.checkout, comment) if redo.force else frozenset()
    spared = tuple(page for page in pages if page in later)
    others = tuple(page for page in pages if page not in later)
    result = LanguageResult(work.lang)
    for paths, how in ((others, redo), (spared, replace(redo, force=False))):
        if paths:
            result = combined(result, work.sync(Options(paths, redo=how)))
    names = ", ".join(map(code_span, spared[:10])) + (" and more" if spared[10:] else "")
    caution = (
        f"People's text stays in {names}, which someone edited after this request. Ask again to redo it."
    )
    return join(
        render_reply(before, work.whole(build.tree()), result, redo.instruction), caution if spared else ""
    )


def _edited_since(checkout: Checkout, comment: Comment) -> frozenset[str]:
    """Return the paths that people have changed since the comment, which its author cannot have meant."""
    asked_at, build = comment.time, checkout.build
    return build.clone.paths_changed_by(x.sha for x in build.by_people if x.committed_at > asked_at)


def _engine_options(checkout: Checkout, request: Request) -> Options:
    """Return what the command asks of the engine, or raise `CommandError`.

    If the pull request is closed and its translations are gone, that is a plain sync with no `redo`.
    """
    command, place, build = parse_command(request.arguments[0]), request.comment.place, checkout.build
    pull = request.pull if request.pull and not request.pull.merged_at else None
    changed = build.changed_paths(build.tree()) if pull else set()
    own = [page for page in checkout.pages.values() if page.target in changed or page.state in changed]
    if pull and not (own or pull.is_open or command.paths):
        return Options()
    targets = request.pages(checkout, command.paths, own)
    if not targets:
        why = "This pull request is merged" if request.pull else "This is no pull request"
        why = "This pull request changes no translated page" if pull else why
        raise CommandError(f"{why}, so name a page or a folder.")
    most = checkout.session.config.pull_request.max_pages
    if most and len(targets.keys() - {page.target for page in own}) > most:
        raise CommandError(f"That is more pages than a pull request takes. Name at most {most:,} at a time.")
    redo = Redo(
        command.failed,
        command.force,
        named=[page for page in targets if targets[page]],
        instruction=command.instruction,
    )
    if place and place.lines:
        redo = replace(redo, lines=place.lines, seen=_page_as_seen(place, build.clone))
    on_base = {}
    for page in (page for page in own if page.target in targets):
        content = build.clone.read(checkout.base_files.get(page.target))
        if content and (not targets[page.target] or _has_new_units(checkout, page)):
            on_base[page.target] = content
    return Options(tuple(targets), redo=replace(redo, merged=on_base))


def _has_new_units(checkout: Checkout, page: PageRef) -> bool:
    """Whether the pull request has text of its own in a page, and not only a new link, notice or record."""
    states = (
        checkout.session.site.tree.read(page.state),
        checkout.build.clone.read(checkout.base_files.get(page.state)),
    )
    now, on_base = (wordings(read_state(state, page.state)) for state in states)
    return bool(now - on_base)


def _page_as_seen(place: Place, clone: Clone) -> bytes:
    """Return the page as it was in the commit that was commented on, which the comment's lines refer to."""
    with suppress(GitError):
        if page := clone.file_at(clone.fetch_commit(place.commit), place.path):
            return page
    raise CommandError(COMMIT_GONE)
