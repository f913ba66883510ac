"""What Para bot can ask of a site generator. A subclass sets the facts and hooks in which it differs."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from para_bot.config import Files
from para_bot.errors import PageError
from para_bot.formats import is_page
from para_bot.formats.markdown.dialect import Dialect, NoticeStyle
from para_bot.generators.answers import Change, Navigation, Rule
from para_bot.paths import FileTree, within

# Layouts of translations. `init` fills in `source` and `site`, which leaves a `target`.
NESTED = "{source}/{{lang}}/{{path}}"
SUFFIXED = "{source}/{{dir}}/{{stem}}.{{lang}}{{ext}}"

_FRAGMENT = re.compile(r"(?:^|/)(?:_(?!index\.)[^/]*|SUMMARY\.md)$")


def script_files(stem: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{ext}" for ext in ("js", "ts", "mjs", "mts", "cjs"))


class Generator:
    """The generator of one site. The folders among its facts count from the site's own."""

    dialect: ClassVar[Dialect]  # on a site with no config

    # How a site is found.
    configs: ClassVar[tuple[str, ...]] = ()  # files that give it away; folders end in a slash
    config_holds: ClassVar[str] = ""  # a pattern that such a file must match, where its name is not enough
    manifest: ClassVar[str] = ""  # a file beside the config that a hook reads too
    own_suffixes: ClassVar[tuple[str, ...]] = ()  # of pages that have its dialect on any site
    sources: tuple[str, ...] = ("docs",)  # where the pages usually are
    not_pages: tuple[str, ...] = ()  # folders that hold its output or its packages
    pages_may_lie_outside = False  # of its folder, by a path that its config computes

    # How links are written.
    absolute_links: Literal["repository", "site", "url"] = "url"  # what a leading slash means
    link_root = "."  # where that is `site`: the folder that the slash stands for
    aliases: tuple[tuple[str, str], ...] = ()  # starts of paths, each with its folder
    local_menu = ""  # the name of a page of links in which a URL fails the build
    addresses_from_language = False  # in front matter, `url: a` means /fr/a, though `url: /a` does not
    has_one_site = False  # it never builds a language as a site of its own
    redirect_root = "/"  # how a redirect in front matter names the top of the site

    # What it calls a language. `codes.py` chooses by these.
    own_codes: tuple[str, ...] = ()  # for which it has labels, where another code means the same language
    language_setting = ""  # a pattern for what stands before the pages' language in its config
    strings_folder = ""  # of its interface strings, if `strings_name` names their files

    position_key = ""  # a pattern for the key whose number sorts a page or a folder in the navigation

    notice_style = NoticeStyle()

    # How a language is set up.
    layout = NESTED  # the usual one
    advice = ""  # what the site needs before it shows `{lang}`
    needs_plugin = False  # so the advice holds even if translations exist
    has_labels: ClassVar[bool] = False  # it has `navigation` and `turn_on`
    labels_are_config = False  # their translation is a file of the site's config

    def __init__(self, tree: FileTree, folder: str = ".", config: str = "", path: str = "") -> None:
        self.tree = tree
        self.folder = folder  # of the site; empty if none was found
        self.config, self.path = config, path  # the text of its config file, and where that is

    @property
    def name(self) -> str:
        return self.dialect.name

    def at(self, *parts: object) -> str:
        """Return a path from the top of the repository, given one from the site's folder."""
        return posixpath.normpath("/".join((self.folder or ".", *map(str, parts))))

    def site_dialect(self) -> Dialect:
        """Return the dialect as the site's config adapts it."""
        return self.dialect

    def builds(self, source: str) -> bool:
        """Return whether `source` is part of the site, as `docs` is and `CONTRIBUTING.md` often is not."""
        if self.dialect.jsx and is_page(source) and (posixpath.dirname(source) or ".") == self.folder:
            return False
        try:
            return any(within(source, x) or within(x, source) for x in map(self.at, self.page_folders()))
        except PageError:  # a slip in the config must not change the pages' dialect
            return posixpath.relpath(f"/{source}", f"/{self.folder}").partition("/")[0] in self.config

    def page_folders(self) -> Iterator[str]:
        """Yield the only folders that it may read pages from; the usual one first, which saves parsing."""
        yield "."

    def claims(self, source: str) -> bool:
        """Return whether it builds `source` unnamed, as a site in `website` may the top folder's `docs`."""
        return False

    def default_language(self) -> str:
        """Return the pages' language as the config names it; empty if it names none."""
        found = self.language_setting and re.search(
            rf"""(?m){self.language_setting}["']?([\w-]+)""", self.config
        )
        return found[1] if found else ""

    def locales(self) -> dict[str, str]:
        """Return the code of each language that the config declares, by what stands for `{lang}`."""
        return {}

    def named_source(self, language: str) -> str:
        """Return the folder of a language's pages as the config spells it; empty if it names none."""
        return ""

    def content_roots(self, source_language: str) -> list[Files]:
        """Return the entries of `files` that the site may need. Its main folder need not be among them."""
        return []

    def menu(self, folder: str) -> Iterator[str]:
        """Yield the pages that the navigation lists, in its order, given the folder of the source pages.

        A page may lack its suffix. A folder stands for its pages, sorted by `position_key` and by name.
        Whatever names no page is passed over, so labels may be among them.
        """
        return iter([folder] * bool(self.position_key))

    def unpublished(self, folder: str) -> Rule:
        """Return what the site leaves out of its build, given the folder of the source pages."""
        return Rule()

    def untitled(self, page: str, folder: str) -> Iterable[str]:
        """Return those of a page and its section in `folder` that readers see named after their path."""
        return ()

    def links_from_site(self) -> bool:
        """Return whether a link with no slash counts from `link_root` too, though an image does not."""
        return False

    def include_roots(self) -> tuple[str, ...]:
        """Return the site's folders that the `site` path of an include may count from."""
        return (".",)

    def is_built_apart(self, target: str) -> bool:
        """Return whether a translation is built as a site of its own, which needs its own downloads."""
        return False

    def page_finder(self, sources: Iterable[str], source_language: str, folder: str) -> "PageFinder":
        """Return what finds pages among `sources` for the links of the language with this folder."""
        return PageFinder()

    def site_notice_style(self) -> NoticeStyle:
        """Return `notice_style` as the site's config adapts it."""
        return self.notice_style

    def is_fragment(self, source: str) -> bool:
        """Return whether a file is a menu or a part of other pages, as `_sidebar.md` is."""
        return bool(_FRAGMENT.search(source))

    def source_link(self, source: "Source", text: str) -> str:
        """Return a link with this text to the source's built page; empty if its address cannot be known.

        The default links to its file. Most generators need another way, since they send such a link to the
        reader's own language, or stop the build.
        """
        return "" if source.is_overlaid else f"[{text}]({source.relative})"

    def language_folder(self, code: str) -> str:
        """Return a code as the site must spell it."""
        return code

    def known_codes(self) -> Iterable[str]:
        """Return the codes for which the site's theme has labels."""
        return self.own_codes

    def takes_code(self, folder: str) -> bool:
        """Return whether the site can be built with a language of this name."""
        return True

    def strings_name(self, folder: str) -> str:
        """Return what stands for `{lang}` in the name of a file in `strings_folder`."""
        return folder

    def overlay_target(self, inside: str) -> str:
        """Return a `target` that the source's build does not see, such as `_translations/{lang}/docs/{path}`.

        `inside` is the pages' folder, from the site's. The answer is empty if the generator needs none.
        """
        return ""

    def can_turn_on(self, pages: Files) -> bool:
        """Return whether `turn_on` can make the site build translations that are laid out like `pages`."""
        return self.has_labels and bool(self.path)

    def navigation(self, site: "SiteLanguage") -> Navigation:
        """Return the site's labels for one language. Raises `PageError` if its config cannot be read."""
        return Navigation(is_on=True)

    def turn_on(self, site: "SiteLanguage", pages: Files) -> Iterator[Change]:
        """Yield the smallest changes to the site's config that it still lacks for a language.

        It reads the files again after each, so make a change, if at all, before you ask for the next.
        """
        return iter(())


class PageFinder:
    """Finds the source page that a link names, where a generator does not go by paths. Empty means none."""

    language = ""  # the source's, as the site calls it

    def referred_to(self, source: str, path: str) -> str:
        """Return the page that the dialect's `page_reference` finds from `source`."""
        return ""

    def linked_to(self, source: str, path: str) -> str:
        """Return the page that a relative link in `source` leads to."""
        return ""

    def at_address(self, address: str) -> str:
        """Return the page at an address such as `/guide/`, if its translation is at `/fr/guide/`."""
        return ""

    def reference(self, source: str) -> str:
        """Return how a translation links to a page that has none."""
        return ""


@dataclass(frozen=True, slots=True)
class SiteLanguage:
    """One site of a repository, and one language to show it in."""

    generator: Generator
    source_language: str
    code: str
    folder: str  # what the site calls the language
    translation_of: Callable[[str], str] = lambda _: ""  # a page's, if it has one or is due to get one

    @property
    def tree(self) -> FileTree:
        return self.generator.tree


class Source(NamedTuple):
    """The source of a translation in the same repository."""

    path: str
    folder: str  # the `source` of its entry in `files`
    language: str
    relative: str  # the file's path from the translation
    locale: str  # what the site calls the translation's language
    is_overlaid: bool
    is_built_apart: bool

    def name(self, top: str) -> str:
        """Return the page's path from the folder `top`, with no suffix."""
        stem = posixpath.splitext(posixpath.relpath(f"/{self.path}", f"/{top}"))[0]
        return stem.removesuffix(f".{self.language}")
