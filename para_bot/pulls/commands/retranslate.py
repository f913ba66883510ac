"""Carries out one `/retranslate` comment."""

from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from para_bot.engine.options import Options, Redo
from para_bot.errors import UsageError
from para_bot.forge.base import Comment, Place, Pull
from para_bot.git.runner import GitError
from para_bot.pulls.commands.parse import USAGE, Command, choose_pages, find_commands, parse_command
from para_bot.pulls.posts.combine import combined
from para_bot.pulls.posts.outbox import CommandReply
from para_bot.pulls.repository.clone import Clone
from para_bot.pulls.update.checkout import Checkout
from para_bot.pulls.update.loop import LanguageUpdate
from para_bot.pulls.update.work import LanguageWork
from para_bot.report.layout import join
from para_bot.report.pull_request import render_reply
from para_bot.report.text import code_span
from para_bot.results import LanguageResult


def retranslate(update: LanguageUpdate, pull: Pull, comment: Comment) -> None:
    """Redo what the comment asks for, publish it and reply; or reply why nothing was done."""
    try:
        options = _engine_options(update.work.checkout, pull, comment)
    except UsageError as error:
        update.reply_now(CommandReply(pull.number, comment, join(f"Nothing was done. {error}", USAGE)))
        return
    if not update.dry_run:
        update.publisher.acknowledge(comment)
    if options.redo:
        text = _redo(update.work, options.paths, options.redo, comment)
        still_to_sync = None
    else:
        text = "This pull request's translations are gone, so they were made afresh."
        still_to_sync = options
    update.reply_after_publishing(CommandReply(pull.number, comment, text))
    update.sync_and_publish(still_to_sync)


def _redo(work: LanguageWork, pages: tuple[str, ...], redo: Redo, comment: Comment) -> str:
    """Translate the units again, and return a reply that compares the pull request before and after."""
    work.finish_merge()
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
    asked_at, build = datetime.fromisoformat(comment.created_at).timestamp(), checkout.build
    return build.clone.paths_changed_by(x.sha for x in build.by_people if x.committed_at > asked_at)


def _engine_options(checkout: Checkout, pull: Pull, comment: Comment) -> Options:
    """Return what the command asks of the engine, or raise `UsageError` with Markdown for the reply.

    If the pull request is closed and its translations are gone, that is a plain sync with no `redo`.
    """
    if pull.merged_at:
        raise UsageError("This pull request is merged. Edit the page itself, or ask on an open pull request.")
    command, place, build = _read_command(comment), comment.place, checkout.build
    changed = build.changed_paths(build.tree())
    sources = {}  # of the pull request's pages, by translated page
    for page in checkout.pages.values():
        if page.target in changed or page.state in changed:
            sources[page.target] = page.source
    if not sources and not pull.is_open:
        return Options()
    if not sources:
        raise UsageError("This pull request changes no translated page.")
    if place and place.path not in checkout.pages:
        raise UsageError(f"{code_span(place.path)} is not a translated page, or its source is gone.")
    redo = Redo(command.failed, command.force, command.instruction)
    if place and place.lines:
        redo = replace(redo, lines=place.lines, seen=_page_as_seen(place, build.clone))
    targets = (place.path,) if place else choose_pages(command.paths, sources)
    on_base = {}
    for target in targets:
        if content := build.clone.read(checkout.base_files.get(target)):
            on_base[target] = content
    return Options(targets, redo=replace(redo, merged=on_base))


def _read_command(comment: Comment) -> Command:
    """Return the comment's one command, or raise `UsageError` if it does not suit where it was written."""
    first, *others = find_commands(comment.body or "")
    if others:
        raise UsageError("Give one `/retranslate` to a comment. It can name several pages.")
    command = parse_command(first)
    if comment.place and command.paths:
        raise UsageError("A comment in the diff takes no path. Put `--` before such an instruction.")
    if comment.place and comment.place.old_side:
        raise UsageError("That line is on the old side of the diff. Comment on a line of the new text.")
    return command


def _page_as_seen(place: Place, clone: Clone) -> bytes:
    """Return the page as it was in the commit that was commented on, which the comment's lines refer to."""
    with suppress(GitError):
        if page := clone.file_at(clone.fetch_commit(place.commit), place.path):
            return page
    raise UsageError("The commit that you commented on cannot be fetched. Comment on the current diff.")
