"""Where a source page's links and images must point from the translation's place."""

import posixpath
import re
from collections.abc import Container, Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, unquote

from para_bot.document.encoding import decode
from para_bot.document.page import BY_TITLE, FORMER_ADDRESS, FROM_SITE, IN_LANGUAGE, OWN_ADDRESS, TO_SOURCE
from para_bot.errors import PageError
from para_bot.formats import suffixes
from para_bot.generators.base import PageFinder
from para_bot.generators.common.aliases import aliases_of
from para_bot.site.images import DOWNLOADS, IMAGES, MAX_IMAGE_BYTES
from para_bot.site.pages import PageRef, Site
from para_bot.site.section import Section
from para_bot.site.switchers import LANGUAGES, listed
from para_bot.site.tree import SourceTree

if TYPE_CHECKING:
    from para_bot.site.titles import Titles
    from para_bot.site.upstream import Upstream

_NOT_A_FILE = re.compile(r"=?(?:[A-Za-z][\w+.-]*:|//)|.*[{}<>]")
_ESCAPE = re.compile(r"\\(?=[()_ ])")
_IN_REPOSITORY = re.compile(r"(?:/blob/[^/]+/|path=(?:(?:lab/|lab%2F)?tree(?:/|%2F))?)([^?#&]+)$")
_MEDIA = IMAGES + DOWNLOADS
_SERVED_FROM_TOP = ("public", "static", ".vuepress/public")  # folders of a site
_INDEX_PAGES = ("/index.md", "/index.mdx", "/index.qmd", "/README.md", "/_index.md")
_PAGE_TAILS = suffixes("page", "notebook") + _INDEX_PAGES
_SCRIPT_TAILS = (".js", ".jsx", ".ts", ".tsx", ".json", ".mjs", ".vue")


class Link(NamedTuple):
    written: str
    image: tuple[str, str] | None = None  # a file to copy: from, to


class _Goal(NamedTuple):
    """Where a link must lead. With neither a path nor a URL, it is left alone."""

    path: str = ""  # in this repository
    image: tuple[str, str] | None = None
    url: str = ""


def link_key(path: str, embedded: bool) -> str:
    """Return what a checkpoint records of a link; empty for one that can never change."""
    if path.startswith((BY_TITLE, IN_LANGUAGE, OWN_ADDRESS)):
        return path
    file = re.split("[#?]", path, maxsplit=1)[0]
    is_anchor = not file.removeprefix(TO_SOURCE) and path != TO_SOURCE
    return "" if is_anchor or _NOT_A_FILE.match(file) else "!" * embedded + file


def _copied(page: PageRef) -> tuple[str, ...]:
    """Return the suffixes of linked files to copy. A language built as its own site needs downloads too."""
    return _MEDIA if page.section.generator.is_built_apart(page.target) else IMAGES


def _to_own_file(page: PageRef, url: str) -> str:
    """Return the URL of the translation, given one that opens its source on a forge, Colab or Binder."""
    found = _IN_REPOSITORY.search(url)
    if not found or page.section.upstream or unquote(found[1]) != page.source:
        return ""
    return url[: found.start(1)] + quote(page.target, safe="" if "%2F" in found[1] else "/")


def _root(section: Section) -> str:
    """Return the folder that a leading slash stands for; empty if only the site's server can know."""
    generator = section.generator
    if generator.absolute_links == "site" and generator.folder:
        return generator.at(generator.link_root)
    return "." if generator.absolute_links == "repository" else ""


def _quoted(path: str, written: str) -> str:
    """Return a path with the escapes that it needs: `a%20b.md`, unless the `written` one has spaces too."""
    # An import is no URL, so brackets are left as they are where a link can bear them too.
    brackets = "()" if re.search("[()]", re.sub(r"\([^()]*\)", "", path)) or "%28" in written else ""
    for char in "%#?" if " " in written else f"%#? {brackets}":
        path = path.replace(char, f"%{ord(char):02X}")
    return path


class Links:
    """Resolves one language's links. `due` has the sources whose translations count before they exist."""

    def __init__(self, site: Site, lang: str, pages: list[PageRef], *, due: Container[str]) -> None:
        self._tree, self._folder = site.tree, site.config.folder(lang)
        self._site, self._pages = site, pages
        self._by_source = {(page.section.source_tree, page.source): page for page in pages}
        self._known: dict[tuple[Section, str, str, str], Link] = {}
        self._due = due
        self._source_language = site.config.source_language
        self._finder = cache(self._page_finder)
        self._aliases = cache(aliases_of)

    @cached_property
    def _titles(self) -> "Titles":
        from para_bot.site.titles import Titles

        return Titles(self._tree, self._pages)

    def _translation(self, tree: SourceTree, source: str) -> str:
        """Return the translation of a page in `tree` if there is or will be one, else ""."""
        if not (page := self._by_source.get((tree, source))):
            return ""
        if self._tree.exists(page.target):
            return page.target
        if source not in self._due:
            return ""
        try:
            decode(page.read_source() or b"", page.source_limit)
        except PageError:
            return ""
        return page.target

    def resolve(self, page: PageRef, key: str) -> Link:
        """Return how the translation of `page` must write the link with this `link_key`."""
        if key == LANGUAGES:
            return Link(" ".join(listed(self._site, page.section, page.source)))
        if key.startswith(BY_TITLE):
            return Link(BY_TITLE + self._titles.translated(key.removeprefix(BY_TITLE), page))
        if key.startswith(OWN_ADDRESS) and (own := _to_own_file(page, key)):
            return Link(own)
        if key.startswith(OWN_ADDRESS):
            lead = FORMER_ADDRESS if key.startswith(FORMER_ADDRESS) else OWN_ADDRESS
            return Link(lead + self._own_address(page.section, key.removeprefix(lead), lead))
        if page.section.syntax.spec.page_reference and (link := self._across_languages(page, key)):
            return link
        if page.section.files.overlay and key != TO_SOURCE:
            return Link(key.removeprefix("!"))
        if key.startswith(TO_SOURCE):
            return Link(TO_SOURCE + self._to_source(page, key.removeprefix(TO_SOURCE)))
        where = page.source.rpartition("/")[0], page.target.rpartition("/")[0], key
        known = page.section, *where
        if known not in self._known:
            self._known[known] = self._resolve(page, *where)
        return self._known[known]

    def _page_finder(self, section: Section) -> PageFinder:
        sources = (page.source for page in self._pages)
        return section.generator.page_finder(sources, self._source_language, self._folder)

    def _across_languages(self, page: PageRef, key: str) -> Link | None:
        """Return the answer for a reference, and for a relative link to a page that has no translation."""
        is_reference = key.startswith(IN_LANGUAGE)
        if not page.section.upstream and not key.startswith(("/", "!", TO_SOURCE)):
            pages, path = self._finder(page.section), unquote(key.removeprefix(IN_LANGUAGE))
            source = (pages.referred_to if is_reference else pages.linked_to)(page.source, path)
            if source and not self._translation(page.section.source_tree, source):
                return Link(IN_LANGUAGE + pages.language if is_reference else pages.reference(source))
        return Link(IN_LANGUAGE) if is_reference else None

    def _resolve(self, page: PageRef, here: str, there: str, key: str) -> Link:
        written = key.removeprefix("!")
        if written.startswith(FROM_SITE):
            return self._from_site(page.section, written)
        if written.startswith(("@", "~")):
            return self._redirected(page.section, written, self._aliases(page.section.generator))
        path, absolute = unquote(_ESCAPE.sub("", written)), written.startswith("/")
        if absolute or (page.section.generator.links_from_site() and key == written):
            here = there = _root(page.section)
            if served := absolute and self._served_file(page.section, path):
                return Link(written, served)
            if not here:
                return Link(self._address(page.section, written))
        start = posixpath.normpath(f"{here or '.'}/{path}")
        if f"{start}/".startswith("../") or "\0" in start or ".git" in start.split("/"):
            return Link(written)
        if upstream := page.section.upstream:
            goal, image, url = self._goal_upstream(page.section, upstream, start, embedded=key != written)
        else:
            goal, image, url = self._goal(page, start, embedded=key != written, absolute=absolute)
        if url:
            # A menu that takes only the site's own pages shows an entry with no link as one to come.
            return Link("" if posixpath.basename(page.source) == page.section.generator.local_menu else url)
        if not goal or posixpath.normpath(f"{there or '.'}/{path}") == goal:
            return Link(written, image)
        new = posixpath.relpath(f"/{goal}", f"/{there}") + "/" * path.endswith("/")
        lead = "/" if absolute else "./" if path.startswith(".") and not new.startswith(".") else ""
        return Link(lead + _quoted(new, written), image)

    def _own_address(self, section: Section, address: str, lead: str) -> str:
        """Return `/fr/tea/` for `permalink: /tea/`, so that a translation has an address of its own."""
        generator, slash = section.generator, "/" * address.startswith("/")
        is_shared = section.shares_site or (generator.has_one_site and not section.is_whole_site)
        if not is_shared or (generator.addresses_from_language and not slash) or "://" in address:
            return address
        if slash and lead == FORMER_ADDRESS:
            slash = generator.redirect_root
        return f"{slash}{self._folder}/{address.lstrip('/').removeprefix(f'{self._source_language}/')}"

    def _address(self, section: Section, written: str) -> str:
        """Return an address from the site's top: `/fr/guide/` for `/guide/`, unless the site sees to that."""
        source = section.syntax.with_navigation and self._finder(section).at_address(unquote(written))
        return f"/{self._folder}{written}" if source and self._translation(self._tree, source) else written

    def switcher_links(self, page: PageRef, keys: Iterable[str]) -> set[str]:
        """Return the keys of a page's links to itself and to its translations, if it has both kinds."""
        here = posixpath.dirname(page.source)
        goals = {key: posixpath.normpath(posixpath.join(here, key).lstrip("/")) for key in keys}
        to_itself = {key for key, goal in goals.items() if goal == page.source}
        to_others = set()
        for key in goals.keys() - to_itself if to_itself else ():
            name = page.section.language_of(goals[key])
            if name and goals[key] == page.section.target(page.source, name):
                to_others.add(key)
        return to_itself | to_others if to_others else set()

    def _to_source(self, page: PageRef, written: str) -> str:
        """Return a path that leads from the translation to the same file; with none given, to its source."""
        here, there = (posixpath.dirname(f"/{path}") for path in (page.source, page.target))
        if upstream := page.section.upstream:
            path = posixpath.join(here, unquote(written)) if written else page.source
            path = posixpath.normpath(path).lstrip("/")
            return (upstream.tree.exists(path) and upstream.file_url(path)) or written
        if written.startswith("/") or (
            written and (here == there or page.section.generator.links_from_site())
        ):
            return written
        goal = posixpath.join(here, unquote(written)) if written else f"/{page.source}"
        return _quoted(posixpath.relpath(goal, there), written) + "/" * written.endswith("/")

    def _from_site(self, section: Section, written: str) -> Link:
        roots = [(FROM_SITE, section.generator.at(root)) for root in section.generator.include_roots()]
        return self._redirected(section, written, roots)

    def _redirected(self, section: Section, written: str, roots: list[tuple[str, str]]) -> Link:
        """Return `@/fr/a.md` for `@/a.md`. Each root is a path's start, such as `@/`, with its folder."""
        tree = section.source_tree
        for start, folder in roots:
            if not written.startswith(start):
                continue
            source = posixpath.normpath(f"{folder}/{written.removeprefix(start)}")
            if section.upstream and tree.is_file(source):
                goal = self._goal_upstream(section, section.upstream, source, embedded=True)
            elif (tree, source) in self._by_source:
                goal = _Goal(self._translation(tree, source) or source)
            else:
                continue
            return Link(start + posixpath.relpath(f"/{goal.path or source}", f"/{folder}"), goal.image)
        return Link(written)

    def _served_file(self, section: Section, address: str) -> tuple[str, str] | None:
        """Return the copy to make of another repository's file that its site serves at this address."""
        if not section.upstream or not address.lower().endswith(_MEDIA):
            return None
        tops = (section.generator.folder or ".", section.folder)
        paths = (posixpath.normpath(f"{top}/{name}{address}") for top in tops for name in _SERVED_FROM_TOP)
        found = next(filter(section.source_tree.is_file, paths), "")
        return self._copy_from_upstream(section, found).image if found else None

    def _copy(self, original: str, copy: str) -> _Goal:
        """Return the path to link to and the copy to make. What cannot be copied is linked where it is."""
        has_copy = self._tree.is_file(copy)
        if self._tree.is_link(copy) or (not has_copy and self._tree.size(original) > MAX_IMAGE_BYTES):
            return _Goal(copy if has_copy else original)
        return _Goal(copy, (original, copy))

    def _copy_from_upstream(self, section: Section, original: str) -> _Goal:
        """Return the place here of a file that a page needs, and the copy to make.

        Strangers may write that page, so it cannot bring in a workflow, a config or a script of the build:
        only media are copied from outside the source's folder, or to a hidden place.
        """
        mirror = section.mirror(original, self._folder)
        copy = mirror or original
        is_safe = original.lower().endswith(_MEDIA) or (mirror and "/." not in f"/{copy}")
        is_due = is_safe and not self._tree.is_link(copy) and not section.is_private_file(original)
        return _Goal(copy, (original, copy) if is_due else None)

    def _translated_folder(self, section: Section, folder: str) -> str:
        """Return the folder that holds the translations of a folder's pages; empty if there is none."""
        tree = section.source_tree
        if folder == ".":
            return section.mirror(folder, self._folder) or ""
        inside = (page for page in self._pages if page.source.startswith(f"{folder}/"))
        first = next((page for page in inside if self._translation(tree, page.source)), None)
        return (first and first.section.mirror(folder, self._folder)) or ""

    def _goal(self, page: PageRef, start: str, *, embedded: bool, absolute: bool) -> _Goal:
        """Return where a link to the path `start` of this repository must lead."""
        tree = self._tree
        if (tree, start) in self._by_source:
            return _Goal(self._translation(tree, start) or start)
        mirror = page.section.mirror(start, self._folder)
        if tree.is_file(start):
            if mirror and not absolute and (embedded or start.lower().endswith(_copied(page))):
                return _Goal(start) if page.section.is_private_file(start) else self._copy(start, mirror)
            return _Goal(start)
        if source := _page_meant(tree, start):
            if _is_left_to_site(page.section, start):
                return _Goal()
            return _Goal(_spelt_like(start, source, self._translation(tree, source) or source))
        if tree.is_dir(start):
            return _Goal(self._translated_folder(page.section, start) or start)
        return _Goal(start if any(tree.is_file(start + tail) for tail in _SCRIPT_TAILS) else "")

    def _goal_upstream(self, section: Section, upstream: "Upstream", start: str, *, embedded: bool) -> _Goal:
        """Return where a link to the path `start` of another repository must lead.

        That is a translation, a copy, or the file's counterpart here. Failing those, it is the file there.
        """
        tree = upstream.tree
        source = start if tree.is_file(start) else _page_meant(tree, start)
        if target := self._translation(tree, source):
            is_address = source != start and _is_left_to_site(section, start)
            return _Goal("" if is_address else _spelt_like(start, source, target))
        is_page = (tree, source) in self._by_source
        if source == start and (embedded or (start.lower().endswith(_MEDIA) and not is_page)):
            return self._copy_from_upstream(section, start)
        if not source and not tree.is_dir(start):
            return _Goal()
        if not source and (folder := self._translated_folder(section, start)):
            return _Goal(folder)
        source = source or start
        here = section.mirror(source, self._folder) or source
        if embedded or (not is_page and self._tree.exists(here)):
            return _Goal(_spelt_like(start, source, here))
        return _Goal(url=upstream.file_url(source))


def _page_meant(tree: SourceTree, start: str) -> str:
    """Return the page that a path without its suffix, or with `.html`, stands for; empty if none."""
    return next(filter(tree.is_file, (start.removesuffix(".html") + tail for tail in _PAGE_TAILS)), "")


def _is_left_to_site(section: Section, start: str) -> bool:
    """Return whether a link to a page is a URL, which the site itself takes to the reader's language."""
    return section.generator.absolute_links == "url" and not start.endswith(".html")


def _spelt_like(start: str, source: str, target: str) -> str:
    """Return `target` spelt like the link `start`: `fr/a.html` for `fr/a.md`, if `a.html` meant `a.md`."""
    stem = start.removesuffix(".html")
    tail = source.removeprefix(stem)
    return target.removesuffix(tail) + start[len(stem) :] if target.endswith(tail) else target
