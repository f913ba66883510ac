"""The site generators' dialects of Markdown, one module each. Light to import: patterns stay text."""

import re
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from para_bot.config.schema import FRONT_MATTER_KEYS, Config
from para_bot.formats.markdown.dialects import (
    docsify,
    docusaurus,
    fumadocs,
    gitbook,
    github,
    hugo,
    jekyll,
    mdbook,
    mintlify,
    mkdocs,
    myst,
    nextra,
    quarto,
    starlight,
    vitepress,
)
from para_bot.formats.markdown.dialects.base import Dialect
from para_bot.formats.markdown.dialects.common import completed

# Where one folder has the config files of two, the earlier one is taken.
_MODULES = (
    mkdocs, docusaurus, vitepress, mdbook, hugo, myst, jekyll, starlight, mintlify, nextra, fumadocs, quarto,
    docsify, gitbook, github,
)  # fmt: skip
DIALECTS: Mapping[str, Dialect] = {module.DIALECT.name: module.DIALECT for module in _MODULES}


class Syntax(Struct, frozen=True, cache_hash=True):
    """Everything that decides how a page is cut into units."""

    dialect: str = "github"
    front_matter: tuple[str, ...] = FRONT_MATTER_KEYS
    keep_quoted: bool = False
    site_config: str = ""  # the text of the generator's own config file
    attributes: tuple[str, ...] = ()  # further ones that hold prose, in lower case
    protect: tuple[str, ...] = ()  # the user's patterns
    mdx: bool = False  # the page is MDX, whatever its dialect's other pages are
    keys: tuple[str, ...] = ()  # to translate, in a file of strings
    with_navigation: bool = False  # the site's menus and addresses are translated too

    @classmethod
    def of(cls, config: Config, dialect: str, site_config: str = "") -> "Syntax":
        also = config.also_translate
        attributes = tuple(name.lower() for name in also.attributes)
        keys = config.front_matter + also.front_matter
        return cls(dialect, keys, config.keep_quoted, site_config, attributes, config.protect)

    def translates_key(self, key: str) -> bool:
        """Return whether a dotted key of front matter holds prose."""
        is_menu = self.with_navigation and re.fullmatch(self.spec.menu_keys, key.lower())
        return bool(is_menu) or key.lower() in map(str.lower, self.front_matter)

    @property
    def spec(self) -> Dialect:
        """The dialect's description, adapted to the site's config and with the syntax that all share."""
        return _configured(self.dialect, self.site_config, self.mdx)


@lru_cache(maxsize=64)
def _configured(name: str, site_config: str, mdx: bool) -> Dialect:
    dialect = DIALECTS[name]
    return completed(dialect.configure(dialect, site_config) if dialect.configure else dialect, mdx=mdx)
