"""Looks after the other languages' pages, on a branch that several languages share.

A language's commit takes in the base for all of them. Git's merge by line would part another language's page
from its state, and a new history after a purge would keep its purged text. So each language that this
concerns is checked out and merged first. No model is asked: what is left to translate waits for its turn.
"""

import dataclasses
from collections.abc import Callable

from para_bot.config import CONFIG_NAME
from para_bot.git.objects import TreeEntry
from para_bot.pulls.branch.compare import taken_from
from para_bot.pulls.posts.outbox import Report
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.repository.remote import Remote
from para_bot.pulls.repository.source import SourceBranch
from para_bot.pulls.update.checkout import Checkout, check_out_language
from para_bot.pulls.update.unpublished import Unpublished
from para_bot.pulls.update.work import LanguageWork, UnmergeableError
from para_bot.results import LanguageResult, Note, PageResult
from para_bot.site.pages import Site
from para_bot.state.codec import read_target
from para_bot.state.paths import images_path, is_state, is_terms, language_of_file
from para_bot.state.side_files import decode_images
from para_bot.translate.budget import Budget


def check_out(
    source: SourceBranch, publisher: Publisher, remote: Remote, unpublished: Unpublished
) -> Checkout:
    """Return what `check_out_language` does, with the other languages' part of the branch merged too."""
    checkout = check_out_language(source, publisher, remote, unpublished)
    if not publisher.shared:
        return checkout
    owner = _owners(checkout.session.site, publisher.shared)
    due = sorted(_concerned(checkout, owner) - {"", publisher.lang})
    merges = [_merge(source, dataclasses.replace(publisher, lang=lang), remote) for lang in due]
    if merges:  # they have used the working tree
        checkout = check_out_language(source, publisher, remote, unpublished)
    build, clone = checkout.build, source.clone
    build.is_anothers = lambda path: owner(path) not in ("", publisher.lang)
    notes = [page for page in checkout.notes if owner(page.target) not in due]
    for lang, merge in zip(due, merges, strict=True):
        changes = clone.changes(build.merged_tree, merge.tree)
        own: dict[str, TreeEntry | None] = {path: x for path, x in changes.items() if owner(path) == lang}
        build.merged_tree = clone.tree(build.merged_tree, own)
        build.collides |= merge.collides or bool(own)
        notes += merge.notes
    notes += _take_out_former_languages(checkout, owner)
    return dataclasses.replace(
        checkout,
        notes=tuple(notes),
        others_behind=tuple(lang for lang, merge in zip(due, merges, strict=True) if merge.is_unfinished),
        unmergeable=next(filter(None, (merge.unmergeable for merge in merges)), None),
    )


def _take_out_former_languages(checkout: Checkout, owner: Callable[[str], str]) -> list[PageResult]:
    """Undo Para bot's work for languages that have left the config, and return the review's notes on that.

    A page that a person has edited on the branch stays, with its state. So do the settled terms.
    """
    build, clone, notes = checkout.build, checkout.build.clone, []
    changes = clone.changes(build.base, build.merged_tree)
    for lang in sorted(set(map(language_of_file, changes)) - {"", *checkout.session.config.languages}):
        undone: set[str] = set()
        for path in (path for path in changes if language_of_file(path) == lang and not is_terms(path)):
            content = clone.read(changes[path] or checkout.base_files.get(path))
            files = {path, *(decode_images(content) if path == images_path(lang) else ())}
            if is_state(path) and (target := read_target(content, path)):
                files.add(target)
            if files.isdisjoint(checkout.changed_by_people) and not any(map(owner, files)):
                undone |= files
        if undone:
            build.merged_tree = clone.tree(build.merged_tree, taken_from(checkout.base_files, undone))
            build.collides = True
            note = Note(
                "page", f"`{lang}` has left the config, so its pages leave too, unless people edited them."
            )
            notes.append(PageResult(CONFIG_NAME, CONFIG_NAME, "updated", notes=(note,)))
    return notes


def _owners(site: Site, langs: tuple[str, ...]) -> Callable[[str], str]:
    """Return the function from a path to the one of `langs` whose file it is, or to ""."""
    langs = tuple(lang for lang in langs if lang in site.config.languages)
    by_folder = {site.config.folder(lang): lang for lang in langs}
    catalogs = {
        site.ref(lang, name, section).target: lang
        for lang in langs
        for section in site.label_sections(lang)
        for name in section.candidates
    }

    def owner(path: str) -> str:
        if lang := catalogs.get(path) or language_of_file(path):
            return lang if lang in langs else ""
        return next(filter(None, (by_folder.get(x.language_of(path)) for x in site.sections)), "")

    return owner


def _concerned(checkout: Checkout, owner: Callable[[str], str]) -> set[str]:
    """Return the languages that both branches have changed; after a purge, all that the branch has."""
    fork, clone, base = checkout.fork, checkout.build.clone, checkout.build.base
    if not fork.tip or (fork.commit == base and not checkout.after_purge):
        return set()
    ours = set(map(owner, clone.changes(fork.commit, fork.tip)))
    return ours if checkout.after_purge else ours & set(map(owner, clone.changes(fork.commit, base)))


@dataclasses.dataclass(frozen=True)
class _Merge:
    """The branch as another language's own update would merge it."""

    tree: str
    collides: bool = False
    is_unfinished: bool = False
    notes: tuple[PageResult, ...] = ()  # they may quote a person's text
    unmergeable: PageResult | None = None


def _merge(source: SourceBranch, publisher: Publisher, remote: Remote) -> _Merge:
    unpublished = Unpublished(None, Report(LanguageResult(publisher.lang)))
    checkout = check_out_language(source, publisher, remote, unpublished)
    build, session = checkout.build, checkout.session.with_keys()
    session.budget = Budget(tokens=1, spent=1)
    own_notes = tuple(page for page in checkout.notes if page.target in checkout.pages)
    work = LanguageWork(
        publisher.lang, dataclasses.replace(checkout, session=session, notes=own_notes), unpublished
    )
    try:
        work.finish_merge()
    except UnmergeableError as error:
        return _Merge(build.merged_tree, unmergeable=error.page)
    tree, pages = build.tree(), unpublished.report.result.pages
    notes = tuple(PageResult(x.source, x.target, "updated", notes=x.notes) for x in pages if x.notes)
    return _Merge(tree, build.collides, work.is_unfinished(tree), notes)
