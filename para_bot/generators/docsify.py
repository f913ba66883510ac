"""Docsify, which renders its pages in the browser."""

import re
from collections.abc import Iterator

from para_bot.formats.markdown.dialect import Dialect, NoticeStyle
from para_bot.generators.base import Generator, Source
from para_bot.generators.common.unpublished import summarised


def _slug(text: str) -> str:
    lower = re.sub("[A-Z]+", lambda letters: letters[0].lower(), text.strip())
    plain = re.sub(r"""[\u2000-\u206f\u2e00-\u2e7f\\'!"#$%&()*+,./:;<=>?@\[\]^`{|}~]""", "", lower)
    return re.sub(r"^(?=\d)", "_", re.sub(r"[\s-]+", "-", plain))


class Docsify(Generator):
    configs = ("index.html",)
    config_holds = r"\$docsify"
    sources = (".",)
    absolute_links = "site"
    advice = "Link to /{lang}/ from _navbar.md, so that readers find it."
    notice_style = NoticeStyle("?> {}")
    dialect = Dialect(
        "docsify",
        slug=_slug,
        navigation=True,
        heading_id="{text} :id={id}",
        valid_id=r"[A-Za-z0-9_-]+",
    )

    def menu(self, folder: str) -> Iterator[str]:
        return (f"{folder}/{path}" for path in summarised(self.tree, folder, "_sidebar.md"))

    def links_from_site(self) -> bool:
        return not re.search(r"\brelativePath:\s*true", self.config)

    def source_link(self, source: Source, text: str) -> str:
        from para_bot.generators.common.source_links import from_top

        return from_top(source, text, self.at())
