"""Mintlify, whose pages are MDX."""

from collections.abc import Iterator

from para_bot.config import Files
from para_bot.formats.markdown.dialect import Dialect, NoticeStyle
from para_bot.generators.answers import Change, Navigation, Rule
from para_bot.generators.base import Generator, SiteLanguage, Source
from para_bot.generators.common.settings import read_settings, strings_in, text_at
from para_bot.generators.common.unpublished import gitignore
from para_bot.generators.mintlify.labels import read_navigation
from para_bot.generators.mintlify.settings import by_language, read_config
from para_bot.languages import standard_code

_NEVER_BUILT = "/README.md\n/LICENSE.md\n/CHANGELOG.md\n/CONTRIBUTING.md\n"


class Mintlify(Generator):
    configs = ("docs.json", "mint.json")
    config_holds = r'mintlify\.com|"navigation"\s*:'
    sources = (".",)
    absolute_links = "site"
    advice = "Add {lang} to `navigation.languages` in docs.json, with its own tree of pages."
    has_labels = True
    own_codes = tuple(
        """
        ar ca cs da de en es fi fr fr-CA he hi hu id it ja ko lv nl no pl pt pt-BR ro ru sv tr uk uz vi zh
        zh-CN zh-Hans zh-Hant zh-TW
        """.split()
    )
    notice_style = NoticeStyle("<Note>{}</Note>")
    dialect = Dialect(
        "mintlify",
        jsx=True,
        heading_id="{text} {{#{id}}}",
        first_anchor_level=2,
    )

    def menu(self, folder: str) -> Iterator[str]:
        return map(self.at, strings_in(read_settings(self.tree, self.path).get("navigation")))

    def unpublished(self, folder: str) -> Rule:
        patterns = _NEVER_BUILT + text_at(self.tree, self.at(".mintignore"))
        return Rule(gitignore(self.at(), patterns), covers_images=True)

    def default_language(self) -> str:
        return next(iter(self.locales().values()), "")

    def locales(self) -> dict[str, str]:
        codes = by_language(read_config(self))
        return {code: code for code in codes}

    def language_folder(self, code: str) -> str:
        return standard_code(code)

    def takes_code(self, folder: str) -> bool:
        return folder in self.own_codes

    def can_turn_on(self, pages: Files) -> bool:
        """The older `mint.json` has no languages."""
        return self.path.endswith("docs.json")

    def navigation(self, site: SiteLanguage) -> Navigation:
        return read_navigation(site)

    def turn_on(self, site: SiteLanguage, pages: Files) -> Iterator[Change]:
        from para_bot.generators.mintlify.turn_on import turn_on

        return turn_on(site)

    def source_link(self, source: Source, text: str) -> str:
        from para_bot.generators.common.source_links import from_top

        return from_top(source, text, self.at())
