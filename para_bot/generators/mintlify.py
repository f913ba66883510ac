"""Mintlify, whose pages are MDX."""

from para_bot.formats.markdown.dialect import Dialect
from para_bot.generators.answers import Rule
from para_bot.generators.base import Generator
from para_bot.generators.common.settings import text_at
from para_bot.generators.common.unpublished import gitignore

_NEVER_BUILT = "/README.md\n/LICENSE.md\n/CHANGELOG.md\n/CONTRIBUTING.md\n"


class Mintlify(Generator):
    configs = ("docs.json", "mint.json")
    config_holds = r'mintlify\.com|"navigation"\s*:'
    sources = (".",)
    absolute_links = "site"
    advice = "Add {lang} to `navigation.languages` in docs.json, with its own tree of pages."
    dialect = Dialect(
        "mintlify",
        jsx=True,
        heading_id="{text} {{#{id}}}",
        first_anchor_level=2,
    )

    def unpublished(self, folder: str) -> Rule:
        patterns = _NEVER_BUILT + text_at(self.tree, self.at(".mintignore"))
        return Rule(gitignore(self.at(), patterns), covers_images=True)
