"""Keeps a request to redo outdated text beside the state, so that later runs go on until it is done."""

import logging
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from para_bot.engine.options import Options
from para_bot.errors import PageError
from para_bot.results import PageResult
from para_bot.site.pages import PageRef
from para_bot.site.tree import Tree
from para_bot.state.codec import read_checkpoint
from para_bot.state.paths import redo_path
from para_bot.state.recipes import outdated_by_recipe
from para_bot.state.side_files import RedoRequest, decode_redo, encode_redo


@dataclass(frozen=True, slots=True)
class StandingRedo:
    """The request that a run follows, which may be its own."""

    tree: Tree
    lang: str
    request: RedoRequest | None = None
    sources: Collection[str] = ()  # of the pages that it covers
    is_new: bool = False  # its file does not say so yet
    has_lapsed: bool = False  # the file has one for another recipe, which nobody has asked to follow

    def is_due(self, page: PageResult) -> bool:
        """Return whether a page has outdated text that is to be redone."""
        return bool(page.totals.outdated) and page.source in self.sources

    def save(self) -> None:
        if self.request and self.is_new:
            self.tree.write(redo_path(self.lang), encode_redo(self.request))
        elif self.has_lapsed:
            self.tree.remove(redo_path(self.lang))
            logging.getLogger(__name__).warning(
                "%s: the model, style or prompt has changed during `--redo outdated`, so that has ended.",
                self.lang,
            )

    def end_if_done(self, pages: Iterable[PageRef]) -> None:
        """Delete the request if none of its pages has outdated text."""
        if self.request and not any(self._is_left(page, self.request.recipe) for page in pages):
            self.tree.remove(redo_path(self.lang))

    def _is_left(self, page: PageRef, recipe: str) -> bool:
        with suppress(PageError):
            checkpoint = read_checkpoint(self.tree.read(page.state)) if page.source in self.sources else None
            return bool(checkpoint and outdated_by_recipe(checkpoint, recipe))
        return False


def saved_request(tree: Tree, lang: str, recipe: str) -> RedoRequest | None:
    """Return the request that an earlier run left, if it is for this recipe."""
    saved = decode_redo(tree.read(redo_path(lang)))
    return saved if saved and saved.recipe == recipe else None


def standing_redo(
    tree: Tree, lang: str, options: Options, recipe: str, pages: Iterable[PageRef], chosen: Collection[str]
) -> StandingRedo:
    """Return what a run with `options` is to redo. A new request adds its `chosen` pages to the saved one."""
    if options.outdated == "leave":
        return StandingRedo(tree, lang)
    request = saved = saved_request(tree, lang, recipe)
    if options.outdated == "redo" and chosen:
        is_for_all = not (options.paths or options.since) or (saved and not saved.pages)
        named = () if is_for_all else tuple(sorted({*chosen, *(saved.pages if saved else ())}))
        request = RedoRequest(recipe, named)
    if not request:
        return StandingRedo(tree, lang, has_lapsed=tree.exists(redo_path(lang)))
    sources = set(request.pages) or {page.source for page in pages}
    return StandingRedo(tree, lang, request, sources, is_new=request != saved)
