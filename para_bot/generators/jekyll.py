"""Jekyll: kramdown with Liquid."""

import re
from fnmatch import fnmatchcase
from typing import Any

from msgspec import structs

from para_bot.formats.markdown.dialect import Dialect, Marker, NoticeStyle, between
from para_bot.generators.answers import Rule
from para_bot.generators.base import Generator, Source
from para_bot.generators.common.settings import read_settings, strings, table, text_at
from para_bot.generators.common.unpublished import below, globs

_OWN_CHOICE = re.compile(r"(?m)^published: *true\b")


class Jekyll(Generator):
    configs = ("_config.yml", "_config.yaml")
    sources = ("docs", "_docs", ".")
    not_pages = ("_site", "vendor/bundle", "vendor/cache", "vendor/gems", "vendor/ruby")
    language_setting = r"^(?:default_lang|lang|language|locale) *: *"
    advice = "Jekyll builds one language at a time: lay {lang} over a copy, as the manual shows."
    position_key = "nav_order"
    notice_style = NoticeStyle(follows_lead=True)
    dialect = Dialect(
        "jekyll",
        markers=(
            Marker(between(r"\{::(?:comment|nomarkdown)\}", r"\{:/\w*\}")),
            Marker(r"[-*+1.]++ .*\n[ \t]*\{:[ \t]*toc[ \t]*\}"),
            Marker(r"<\w++(?=[^<>]*\smarkdown=)[^<>]*+>"),
        ),
        # Liquid refuses `..` in an include, so that file is copied rather than re-based.
        includes=r"\{%-?\s*(?:include_relative\s+(?P<asset>[^\s%]+)|link\s+/?(?P<site>[^\s%]+))",
        title_keys=("parent", "grand_parent", "ancestor"),  # Just the Docs builds its menu from these
        address_keys=("permalink",),
        redirect_keys=("redirect_from",),
        bare_tables=True,
        smart_dashes=True,
        heading_id="{text} {{#{id}}}",
        valid_id=r"[A-Za-z][A-Za-z0-9_:-]*",
    )

    def site_dialect(self) -> Dialect:
        """Polyglot pairs a page's languages by their one permalink, and adds the language itself."""
        if "polyglot" in self.config:
            return structs.replace(self.dialect, address_keys=(), redirect_keys=())
        return self.dialect

    def overlay_target(self, inside: str) -> str:
        return f"{self.folder}/_translations/{{lang}}/{inside}/{{path}}"

    def unpublished(self, folder: str) -> Rule:
        """`exclude`, `_drafts`, and `defaults` that set `published: false`."""
        is_set = re.search("exclude|published|source", self.config)
        settings = read_settings(self.tree, self.path) if is_set else {}
        top = self.at(settings.get("source") or ".")
        exclude, include = strings(settings.get("exclude")), strings(settings.get("include"))
        scopes = [(globs(".", [scope]), is_on) for scope, is_on in _published_by_scope(settings)]

        def hides(path: str) -> bool:
            if "_drafts" in path.split("/") or (_matches(path, exclude) and not _matches(path, include)):
                return True
            is_on = next((is_on for covers, is_on in scopes if covers(path)), True)
            return not is_on and not _OWN_CHOICE.search(text_at(self.tree, f"{top}/{path}"))

        return Rule(below(top, hides), covers_images=True)

    def source_link(self, source: Source, text: str) -> str:
        if source.is_overlaid:
            return f"[{text}]({{{{ site.baseurl }}}}/..{{{{ page.url }}}})"
        return "" if "polyglot" in self.config else super().source_link(source, text)


def _matches(path: str, patterns: list[str]) -> bool:
    """Return whether a pattern names the file or a folder of it. Jekyll's `*` also matches slashes."""
    names = (pattern.removeprefix("./").strip("/") for pattern in patterns)
    return any(fnmatchcase(path, name) or fnmatchcase(path, f"{name}/*") for name in names)


def _published_by_scope(settings: dict[str, Any]) -> list[tuple[str, bool]]:
    """Return each path for which `defaults` sets `published`, with its value; the longest first."""
    found = []
    for default in map(table, settings.get("defaults") or ()):
        scope, value = table(default.get("scope")), table(default.get("values")).get("published")
        collection = "" if scope.get("type") in (None, "pages") else f"**/_{scope['type']}"
        if isinstance(value, bool):
            found.append((str(scope.get("path") or collection or "**"), value))
    return sorted(found, key=lambda each: -len(each[0].strip("*")))
