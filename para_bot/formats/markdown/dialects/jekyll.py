"""Jekyll: kramdown with Liquid."""

from msgspec import structs

from para_bot.formats.markdown.dialects import base
from para_bot.formats.markdown.dialects.base import Dialect, Marker


def _configure(dialect: Dialect, config: str) -> Dialect:
    """Polyglot pairs a page's languages by their one permalink, and adds the language itself."""
    return structs.replace(dialect, address_keys=(), redirect_keys=()) if "polyglot" in config else dialect


DIALECT = Dialect(
    "jekyll",
    configs=("_config.yml", "_config.yaml"),
    sources=("docs", "_docs", "."),
    not_pages=("_site", "vendor/bundle", "vendor/cache", "vendor/gems", "vendor/ruby"),
    advice="Jekyll builds one language at a time: lay {lang} over a copy, as the manual shows.",
    markers=(
        Marker(base.between(r"\{::(?:comment|nomarkdown)\}", r"\{:/\w*\}")),
        Marker(r"[-*+1.]++ .*\n[ \t]*\{:[ \t]*toc[ \t]*\}"),
        Marker(r"<\w++(?=[^<>]*\smarkdown=)[^<>]*+>"),
    ),
    # Liquid refuses `..` in an include, so that file is copied rather than re-based.
    includes=r"\{%-?\s*(?:include_relative\s+(?P<asset>[^\s%]+)|link\s+/?(?P<site>[^\s%]+))",
    title_keys=("parent", "grand_parent", "ancestor"),  # Just the Docs builds its menu from these
    address_keys=("permalink",),
    redirect_keys=("redirect_from",),
    configure=_configure,
    bare_tables=True,
    smart_dashes=True,
    heading_id="{text} {{#{id}}}",
    valid_id=r"[A-Za-z][A-Za-z0-9_:-]*",
)
