"""Keeps a page's marked language switcher in step with the config's languages."""

import posixpath
from collections.abc import Iterator

from para_bot.document.encoding import MAX_PAGE_BYTES, decode
from para_bot.errors import passing_over_page
from para_bot.formats import file_type
from para_bot.site.pages import PageRef, Site
from para_bot.site.section import Section
from para_bot.state.paths import language_folder

LANGUAGES = "para:languages"  # the mark's words, and its key among a checkpoint's links


def named_pages(site: Site) -> Iterator[Section]:
    """Yield the entries of `files` that are one page of this repository, as a README is."""
    return (x for x in site.sections if file_type(x.files.source).kind == "page" and not x.upstream)


def listed(site: Site, section: Section, source: str) -> dict[str, str]:
    """Return the languages that a page's switcher must link to, by their translation's path from the page."""
    config = site.config
    targets = {section.target(source, config.folder(lang)): lang for lang in config.languages}
    return {
        _beside(source, target): lang
        for target, lang in targets.items()
        if config.languages[lang].pages == "all" or site.tree.exists(target)
    }


def in_step(site: Site, section: Section, source: str, text: str) -> str:
    """Return a source's text with its switcher up to date. People's own translations stay in it."""
    from para_bot.formats.markdown.marked_switcher import with_languages
    from para_bot.languages import native_name

    def is_gone(written: str) -> bool:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(source), written))
        if not (folder := section.language_of(path)) or path == source:
            return False
        return not site.tree.exists(path) or site.tree.is_dir(language_folder(folder))

    names = {path: native_name(lang) for path, lang in listed(site, section, source).items()}
    return with_languages(text, names, is_gone)


def for_translation(site: Site, page: PageRef, text: str) -> str:
    """Return a source's text with its switcher as the translation must have it."""
    from para_bot.formats.markdown.marked_switcher import in_translation
    from para_bot.languages import native_name

    text, own = in_step(site, page.section, page.source, text), _beside(page.source, page.target)
    return in_translation(
        text, own, posixpath.basename(page.source), native_name(site.config.source_language)
    )


def updated_source(site: Site, section: Section, saved: bytes | None) -> bytes | None:
    """Return the file of one of the `named_pages` with its switcher up to date; None if it is already."""
    with passing_over_page():  # the run reports a page that cannot be read
        if saved and LANGUAGES.encode() in saved:
            text, encoding = decode(saved, MAX_PAGE_BYTES)
            new = in_step(site, section, section.files.source, text)
            return encoding.encode(new) if new != text else None
    return None


def update_sources(site: Site) -> Iterator[str]:
    """Update the switchers of the `named_pages` in the working tree, and yield each page that changed."""
    for section in named_pages(site):
        path = section.files.source
        with passing_over_page():
            new = updated_source(site, section, site.tree.read(path, MAX_PAGE_BYTES + 1))
            if new and not site.tree.is_link(path):
                with site.tree.locked():
                    site.tree.write(path, new)
                yield path


def _beside(source: str, target: str) -> str:
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))
