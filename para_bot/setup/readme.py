"""What `init` does for a repository whose pages are its README and the like."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from msgspec import structs

from para_bot.config import Files
from para_bot.formats import format_for, is_page
from para_bot.formats.markdown.marked_switcher import has_switcher, with_mark
from para_bot.generators.answers import Change
from para_bot.generators.common.settings import text_at
from para_bot.languages import native_name
from para_bot.setup.recognise import Recognised, recognise
from para_bot.site.pages import Site
from para_bot.site.section import Section
from para_bot.site.switchers import in_step, named_pages
from para_bot.site.tree import Tree

# A licence binds only in its own words, and a changelog grows with every release.
_COMPANION = re.compile(
    r"(?i)(?:\.github/)?(?:contributing|code.of.conduct|security|support|governance|install(?:ation)?|usage|faq"
    r"|building|develop(?:ment|ing)|troubleshooting|upgrading)"
)


def is_readme(files: Files) -> bool:
    return files.source.lower() == "readme.md"


def readme_entries(tree: Tree, site: Recognised) -> Iterator[Files]:
    """Yield the further entries of `files` for a repository whose README is its manual.

    That holds too where it has no site, and the README is longer than a `docs` folder's pages together.
    """
    readme, top = site.files, [path for path in tree.walk(".") if "/" not in path]
    if not is_readme(readme):
        name = next((path for path in top if path.lower() == "readme.md"), "")
        pages = filter(is_page, tree.walk(site.files.source))
        if site.generator.name != "github" or not name or tree.size(name) <= sum(map(tree.size, pages)):
            return
        yield (readme := recognise(tree, site.language, name).files)
    mark = re.search(r"[._-](?=\{lang\}\.\w+$)", readme.target)
    for path in sorted({*top, *tree.walk(".github", hidden=True)}):
        stem, ext = posixpath.splitext(path)
        if _COMPANION.fullmatch(stem) and is_page(path) and not tree.is_link(path):
            target = f"{stem}{mark[0] if mark else '.'}{{lang}}{ext}"
            yield structs.replace(readme, source=path, target=target)


def switcher_changes(site: Site) -> Iterator[Change]:
    """Yield a change for each page that is read on the forge and whose switcher lacks a language."""
    for section in named_pages(site):
        path = section.files.source
        if section.generator.name == "github" and not section.files.overlay and site.tree.is_file(path):
            edit, text = (
                partial(_with_switcher, site, section),
                text_at(site.tree, path).replace("\r\n", "\n"),
            )
            if not has_switcher(text) or edit(text) != text:
                yield Change(path, "Link to its translations, so that readers find them.", edit)


def _with_switcher(site: Site, section: Section, text: str) -> str:
    path = section.files.source
    if not has_switcher(text):
        page = format_for(path, section.syntax_of(path)).parse(text)
        text = with_mark(page, native_name(site.config.source_language))
    return in_step(site, section, path, text)
