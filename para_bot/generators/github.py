"""No generator: pages that are read on GitHub."""

from para_bot.formats.markdown.dialect import GITHUB, NoticeStyle
from para_bot.generators.base import Generator


class GitHub(Generator):
    sources = ("docs", "doc", "README.md")
    absolute_links = "repository"
    advice = "Link to the translation from the source, so that readers find it."
    notice_style = NoticeStyle("> [!NOTE]\n> {}")
    dialect = GITHUB
