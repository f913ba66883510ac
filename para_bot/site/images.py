"""Copies of the images that translated pages need beside them."""

import logging
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote

from para_bot.errors import PageError
from para_bot.formats import suffixes
from para_bot.site.lfs import is_pointer, track_if_pointer
from para_bot.site.pages import PageRef, Site
from para_bot.site.section import Section
from para_bot.site.tree import SourceTree
from para_bot.state.paths import images_path
from para_bot.state.side_files import ImageCopies, encode_images

MAX_IMAGE_BYTES = 50_000_000
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")
_OTHER_DOWNLOADS = (".pdf", ".zip", ".gz", ".csv", ".mp3", ".mp4", ".webm", ".pptx", ".xlsx", ".docx")
DOWNLOADS = _OTHER_DOWNLOADS + suffixes("notebook")
# The last part of a path in a link, a definition, a tag or an import. One that this misses is fetched later.
_LINKED_NAME = re.compile(
    r"""(?:\]\(<?|\]: *|\b(?:src|href)=["']|\bfrom ["']|\{(?:image|figure)\} )"""
    r"(?:[\w%@+.~/-]*/)?([\w%@+.~-]++)(?!:)"
)
_log = logging.getLogger(__name__)


class Images:
    """Makes and removes one language's copies. An image that `copies` does not list is a person's."""

    def __init__(self, site: Site, lang: str, copies: ImageCopies) -> None:
        self._site, self._tree, self._lang = site, site.tree, lang
        self._copies = dict(copies)
        self.changed: list[str] = []

    def _home(self, original: str, copy: str) -> SourceTree:
        """Return the tree that has the original, or had it."""
        folder, sections = self._site.config.folder(self._lang), self._site.sections
        homes = [section.source_tree for section in sections if section.mirror(original, folder) == copy]
        # Only a file of another repository can be copied to its own path.
        homes += [section.source_tree for section in sections if section.upstream and original == copy]
        return next((home for home in homes if home.is_file(original)), homes[0] if homes else self._tree)

    def _needs_no_look(self, original: str, copy: str) -> bool:
        """Return whether no copy is due, with no file read: git shows that a recorded one is the same."""
        if self._tree.same_content(original, copy) is (copy in self._copies):
            return True  # it is the bot's and up to date, or a person's
        return self._tree.is_file(original) and self._tree.size(original) > MAX_IMAGE_BYTES

    def _fetch(self, images: list[tuple[str, str]]) -> None:
        """Download the originals that differ from their copies, in one request to each repository."""
        wanted: dict[SourceTree, list[str]] = {}
        for original, copy in images:
            home = self._home(original, copy)
            if home is not self._tree and home.digest(original) not in home.digests_in(self._tree, copy):
                wanted.setdefault(home, []).append(original)
        for home, originals in wanted.items():
            home.fetch(originals)

    def fetch_for(self, pages: Iterable[PageRef]) -> None:
        """Download what these pages seem to show, so that no request is left for each page's turn."""
        folder = self._site.config.folder(self._lang)
        names: dict[Section, set[str]] = {}
        for page in pages:
            with suppress(PageError):
                if page.section.upstream and not page.section.files.overlay:
                    linked = _LINKED_NAME.findall((page.read_source() or b"").decode(errors="replace"))
                    names.setdefault(page.section, set()).update(map(unquote, linked))
        named = [
            (path, section.mirror(path, folder) or path)
            for section, shown in names.items()
            for path in section.source_tree.walk(".")
            if posixpath.basename(path) in shown and path.lower().endswith(IMAGES + DOWNLOADS)
        ]
        self._fetch(self.due(named))

    def due(self, images: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """Return the pairs of original and copy whose copy is missing, or is the bot's and out of date."""
        found = []
        for original, copy in sorted(set(images)):
            home = self._home(original, copy)
            if home is self._tree and self._needs_no_look(original, copy):
                continue
            now = home.digests_in(self._tree, copy)
            is_own, is_current = (
                not now.isdisjoint(self._copies.get(copy, ())[1:]),
                home.digest(original) in now,
            )
            if (
                not now or is_own != is_current
            ):  # one that is current, and not recorded, only needs its record
                found.append((original, copy))
        return found

    def orphans(self) -> list[str]:
        """Return the copies whose original is gone or private, if they are where the config puts them."""
        folder, empty = self._site.config.folder(self._lang), self._site.empty_sections
        sections = [section for section in self._site.sections if section not in empty]
        found = []
        for copy, (original, *_) in self._copies.items():
            owners = [section for section in sections if section.mirror(original, folder) == copy]
            is_private = any(section.is_private_file(original) for section in owners)
            if is_private or (owners and not self._home(original, copy).exists(original)):
                found.append(copy)
        return found

    def copy(self, images: Iterable[tuple[str, str]]) -> None:
        """Make and record the copies that are due."""
        self._fetch(due := self.due(images))
        for original, copy in due:
            home = self._home(original, copy)
            digest = home.digest(original)
            try:
                if digest not in home.digests_in(self._tree, copy):
                    content = self._content(original, home)
                    track_if_pointer(self._tree, copy, content)
                    self._tree.write(copy, content)
                    self.changed.append(copy)
            except PageError as error:
                _log.warning("%s.", error)
            else:
                self._copies[copy] = original, digest
        if due:
            self._save()

    def _content(self, original: str, home: SourceTree) -> bytes:
        content = home.read(original)
        if content is None:
            raise PageError(f"{original} is a symbolic link to nothing")
        if home is not self._tree and is_pointer(content):
            raise PageError(f"{original} is in the source's Git LFS, which is not read. Copy it yourself")
        return content

    def remove(self, copies: list[str]) -> None:
        """Forget these copies, and delete those that no person has replaced."""
        for copy in copies:
            original, *digests = self._copies.pop(copy)
            if self._home(original, copy).digests_in(self._tree, copy).intersection(digests):
                self._tree.remove(copy)
                self.changed.append(copy)
        if copies:
            self._save()

    def _save(self) -> None:
        self._tree.write(images_path(self._lang), encode_images(self._copies))
