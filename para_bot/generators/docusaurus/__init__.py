"""Docusaurus, whose pages are MDX."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import structs

from para_bot.config import Files
from para_bot.formats.markdown.dialect import DEFINITION_MARK, Dialect, Directive, NoticeStyle
from para_bot.generators.answers import Change, Navigation, Rule
from para_bot.generators.base import Generator, SiteLanguage, Source, script_files
from para_bot.generators.common.settings import script_may_set, text_at
from para_bot.generators.common.unpublished import globs
from para_bot.languages import standard_code
from para_bot.paths import within

if TYPE_CHECKING:
    from para_bot.generators.docusaurus.locales import Locales

_DEFAULT_EXCLUDE = ["**/_*"]


def _directive(_fence: str, info: str) -> Directive | None:
    return Directive(prose=True) if info == "mdx-code-block" else None


class Docusaurus(Generator):
    configs = script_files("docusaurus.config")
    manifest = "package.json"
    sources = ("docs", "../docs")
    aliases = (("@site/", "."),)
    layout = "{site}/i18n/{{lang}}/docusaurus-plugin-content-docs/current/{{path}}"
    advice = "Add {lang} to `i18n.locales` in docusaurus.config.js."
    own_codes = ("nb", "fil", "he", "id")
    pages_may_lie_outside = True
    has_labels = True
    position_key = "(?:sidebar_)?position"
    notice_style = NoticeStyle(
        '<div className="alert alert--info margin-bottom--md" role="note">{}</div>', DEFINITION_MARK, True
    )
    dialect = Dialect(
        "docusaurus",
        directive=_directive,
        jsx=True,
        # Version 3 reads the escaped form whatever its MDX settings. Version 2 shows it beside the page.
        heading_id="{text} \\{{#{id}}}",
        first_anchor_level=2,
    )

    def site_dialect(self) -> Dialect:
        manifest = text_at(self.tree, self.at(self.manifest)) if self.path else ""
        is_version_2 = re.search(r'"@docusaurus/core":\s*"\W*2\.', manifest)
        return structs.replace(self.dialect, heading_id="{text} {{#{id}}}") if is_version_2 else self.dialect

    def claims(self, source: str) -> bool:
        has_docs = not re.search(r"\bdocs:\s*false", self.config)
        return within(source, "docs") and has_docs and not self.tree.is_dir(f"{self.folder}/docs")

    @cached_property
    def _locales(self) -> "Locales":
        from para_bot.generators.docusaurus.locales import Locales

        return Locales(self)

    def default_language(self) -> str:
        default = self._locales.default
        return self._locales.codes.get(self._locales.folder(default), default)

    def locales(self) -> dict[str, str]:
        return self._locales.codes

    def language_folder(self, code: str) -> str:
        return self._locales.folder(standard_code(code))

    def content_roots(self, source_language: str) -> list[Files]:
        from para_bot.generators.docusaurus.plugins import content_roots

        return content_roots(self)

    def menu(self, folder: str) -> Iterator[str]:
        from para_bot.generators.docusaurus.plugins import sidebar_entries

        return sidebar_entries(self)

    def unpublished(self, folder: str) -> Rule:
        if not script_may_set(self.config, "exclude", "include"):
            return Rule(globs(folder, _DEFAULT_EXCLUDE), covers_translations=True)
        from para_bot.generators.docusaurus.plugins import unpublished

        return unpublished(self, _DEFAULT_EXCLUDE)

    def navigation(self, site: SiteLanguage) -> Navigation:
        from para_bot.generators.docusaurus.labels import read_navigation

        return read_navigation(site)

    def turn_on(self, site: SiteLanguage, pages: Files) -> Iterator[Change]:
        from para_bot.generators.docusaurus.turn_on import turn_on

        return turn_on(site)

    @property
    def _reads_plain_markdown(self) -> bool:
        return bool(re.search(r"""\bformat:\s*["'`](?:detect|md)\b""", self.config))

    def site_notice_style(self) -> NoticeStyle:
        style = self.notice_style
        return style._replace(box=NoticeStyle().box) if self._reads_plain_markdown else style

    def source_link(self, source: Source, text: str) -> str:
        """The page asks for its own address, which its slug, its version and its plugin all shape."""
        import html

        if self._reads_plain_markdown and not source.path.endswith(".mdx"):
            return ""
        # `localeConfigs` may give a locale's folder another name.
        locale = self._locales.locale(source.locale) if "localeConfigs" in self.config else source.locale
        own = 'require("@docusaurus/router").useLocation().pathname'
        return f'<a href={{{own}.replace({json.dumps(f"/{locale}/")}, "/")}}>{html.escape(text)}</a>'
