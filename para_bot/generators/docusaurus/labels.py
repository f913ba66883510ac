"""The labels of a Docusaurus site, under the keys that `write-translations` would give."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from para_bot.config import CONFIG_NAME
from para_bot.formats import suffixes
from para_bot.generators.answers import Catalog, Navigation
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.script import Scripts
from para_bot.generators.common.settings import read_settings, text_at
from para_bot.generators.common.values import LabelFinder, Value, member, string
from para_bot.generators.docusaurus.locales import Locales
from para_bot.generators.docusaurus.plugins import Plugin, content_plugins, versions
from para_bot.results import Gap

_PAGE_SUFFIXES = suffixes("page", "notebook")  # only in lower case
_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_BEFORE_3_9 = re.compile(r'"@docusaurus/core":\s*"(?:\W*2\.|~?3\.[0-8]\.)')
_WORDS = re.compile(r"(?:^|>)[^<>]*[^\W\d]{2}[^<>]*(?:<|$)")  # outside tags
_Messages = Iterator[tuple[str, str]]  # keys with their texts


def read_navigation(site: SiteLanguage) -> Navigation:
    reader = _Reader(site)
    config, theme = reader.config, reader.finder.member(reader.config, "themeConfig")
    reader.add("docusaurus-theme-classic/navbar", reader.navbar(reader.finder.member(theme, "navbar")))
    reader.add("docusaurus-theme-classic/footer", reader.footer(reader.finder.member(theme, "footer")))
    for plugin in content_plugins(config, site.generator.folder):
        if plugin.kind == "blog" and site.tree.is_dir(plugin.folder):
            reader.add(f"{plugin.i18n_folder}/options", reader.blog(plugin.options))
        for version, folder, sidebars in (
            versions(site.tree, reader.scripts, plugin) if plugin.kind == "docs" else ()
        ):
            name = version if version == "current" else f"version-{version}"
            reader.add(f"{plugin.i18n_folder}/{name}", reader.version(plugin, version, folder, sidebars))
    gaps = reader.finder.gaps
    without_key = {"tagline": member(config, "tagline"), "announcementBar": member(theme, "announcementBar")}
    for key in filter(without_key.get, without_key):
        remedy = "Choose its text in the config by `process.env.DOCUSAURUS_CURRENT_LOCALE`."
        if "DOCUSAURUS_CURRENT_LOCALE" not in site.generator.config:
            gaps.append(
                Gap(f"The `{key}`, which Docusaurus cannot translate", remedy, (site.generator.path,))
            )
    menus = [member(theme, "navbar", "items"), member(theme, "footer", "links")]
    if any(_WORDS.search(html) for _, html in LabelFinder(True).under(menus, ("html", "value"))):
        gaps.append(
            Gap("HTML items of the navbar or footer", "Give each a `label` instead.", (site.generator.path,))
        )
    locale = reader.locales.locale(site.folder)
    if (folder := reader.locales.folder(locale)) != site.folder:
        what = f"All pages, since the site reads `{locale}` from {reader.locales.top}/{folder}"
        gaps.append(Gap(what, f"Set the language's `folder` in {CONFIG_NAME} to `{folder}`."))
    is_on = reader.locales.is_on(site.folder)
    allows_twins = _BEFORE_3_9.search(text_at(site.tree, site.generator.at(site.generator.manifest)))
    return Navigation(is_on, reader.catalogs, gaps, [] if allows_twins else reader.clashes, keys=("message",))


class _Reader:
    def __init__(self, site: SiteLanguage) -> None:
        self._site, self.scripts = site, Scripts(site.tree)
        self.config = self.scripts.export(site.generator.path)
        self.locales = Locales(site.generator)
        self.finder = LabelFinder(has_patterns=False)
        self.catalogs: list[Catalog] = []
        self.clashes: list[Gap] = []

    def add(self, name: str, messages: _Messages) -> None:
        if labels := {key: {"message": text} for key, text in messages}:
            target = f"{self.locales.top}/{self._site.folder}/{name}.json"
            short = name.removeprefix("docusaurus-theme-classic/").removeprefix("docusaurus-plugin-content-")
            self.catalogs.append(Catalog(short.replace("/", "-"), target, labels))

    def _fixed(self, key: str, value: Value) -> _Messages:
        return ((key, text) for text in self.finder.texts(value)[:1])

    def navbar(self, navbar: Value) -> _Messages:
        yield from self._fixed("logo.alt", member(navbar, "logo", "alt"))
        for _, text in self.finder.under(self.finder.member(navbar, "items"), ("label",)):
            yield f"item.label.{text}", text

    def footer(self, footer: Value) -> _Messages:
        for prefix, key in (("link.title", "title"), ("link.item.label", "label")):
            for _, text in self.finder.under(self.finder.member(footer, "links"), (key,)):
                yield f"{prefix}.{text}", text
        yield from self._fixed("copyright", member(footer, "copyright"))
        yield from self._fixed("logo.alt", member(footer, "logo", "alt"))

    def blog(self, options: Value) -> _Messages:
        yield from self._fixed("title", member(options, "blogTitle") or "Blog")
        yield from self._fixed("description", member(options, "blogDescription") or "Blog")
        yield from self._fixed("sidebar.title", member(options, "blogSidebarTitle") or "Recent posts")

    def version(self, plugin: Plugin, version: str, folder: str, sidebars: Value) -> _Messages:
        has_versions = self._site.tree.is_dir(plugin.versioned("docs"))
        default = "Next" if version == "current" and has_versions else None
        yield from self._fixed(
            "version.label", member(plugin.options, "versions", version, "label") or default
        )
        for named in self.finder.items(sidebars):
            for name, items in named.items() if isinstance(named, dict) else ():
                messages = list(self._sidebar(items, folder))
                yield from ((f"sidebar.{name}.{key}", text) for key, text in messages)
                if twice := [key for key, n in Counter(key for key, _ in messages).items() if n > 1]:
                    what = f"Items of the sidebar `{name}` ({version}) that share a label"
                    remedy = "Since 3.9 that fails the build of a translation. Give each item its own `key`."
                    self.clashes.append(Gap(what, remedy, tuple(twice)))

    def _sidebar(self, items: Value, folder: str) -> _Messages:
        for item in self.finder.items(items):
            if not isinstance(item, dict):
                continue
            kind = string(item.get("type"))
            if kind == "autogenerated":
                yield from self._generated(posixpath.normpath(f"{folder}/{string(item.get('dirName'))}"))
            elif kind:
                yield from self._item("doc" if kind == "ref" else kind, item)
                yield from self._sidebar(item.get("items"), folder)
            else:  # the short form: labels with their items
                for label, below in item.items():
                    yield f"category.{label}", label
                    yield from self._sidebar(below, folder)

    def _item(self, kind: str, item: dict[str, Value]) -> _Messages:
        for label in self.finder.texts(item.get("label")):
            key = f"{kind}.{string(item.get('key'), label)}"
            yield key, label
            for part in ("title", "description"):
                yield from self._fixed(f"{key}.link.generated-index.{part}", member(item, "link", part))

    def _generated(self, folder: str) -> _Messages:
        """Yield the labels of the categories that Docusaurus makes of the folders in a folder."""
        tree = self._site.tree
        for name in tree.listing(folder)[0]:
            below = f"{folder}/{name}"
            if name.startswith(("_", ".")) or not any(
                page.endswith(_PAGE_SUFFIXES) for page in tree.walk(below)
            ):
                continue
            files = tree.listing(below)[1]
            described = [file for file in files if re.fullmatch(r"_category_\.(?:json|ya?ml)", file)]
            item = read_settings(tree, f"{below}/{described[0]}") if described else {}
            stems = {posixpath.splitext(file)[0].lower() for file in files if file.endswith(_PAGE_SUFFIXES)}
            if "link" in item or stems.isdisjoint(("index", "readme", name.lower())):  # else a page names it
                item = {"label": _NUMBER_PREFIX.sub("", name)} | item
            yield from self._item("category", item)
            yield from self._generated(below)
