"""GitBook: Markdown with tags such as `{% hint %}`."""

import re
from collections.abc import Iterator

from para_bot.formats.markdown.dialect import Dialect, NoticeStyle
from para_bot.generators.answers import Rule
from para_bot.generators.base import Generator
from para_bot.generators.common.settings import read_settings, table
from para_bot.generators.common.unpublished import summarised, unlisted


def _slug(text: str) -> str:
    words = re.findall(r"[\w.+]+", re.sub("['’]", "", text.lower()).replace("&", " and "))
    return re.sub(r"^(?=\d)", "id-", "-".join(words)).rstrip(".")


class GitBook(Generator):
    configs = (".gitbook.yaml", ".gitbook.yml", ".gitbook/")
    sources = (".",)
    advice = "Sync the {lang} folder with a space of its own, and add that to the site as a variant."
    notice_style = NoticeStyle('{{% hint style="info" %}}\n{}\n{{% endhint %}}')
    dialect = Dialect(
        "gitbook",
        includes=r"""\{%\s*include\s+["'](?P<path>[^"'\n]+)""",
        slug=_slug,
        navigation=True,
        heading_id='{text} <a href="#{id}" id="{id}"></a>',
        first_anchor_level=2,
    )

    def menu(self, folder: str) -> Iterator[str]:
        return (f"{folder}/{path}" for path in summarised(self.tree, folder, "SUMMARY.md"))

    def unpublished(self, folder: str) -> Rule:
        """A page that the table of contents does not list."""
        settings = read_settings(self.tree, self.path) if self.path else {}
        structure, top = table(settings.get("structure")), self.at(settings.get("root") or ".")
        summary, readme = structure.get("summary") or "SUMMARY.md", structure.get("readme") or "README.md"
        return unlisted(self.tree, top, str(summary), also=(str(readme),))
