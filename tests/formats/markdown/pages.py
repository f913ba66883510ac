"""Translates one page in memory, through the product's own planning, splicing and structure check."""

from collections.abc import Callable
from pathlib import Path

from para_bot.document.page import Page
from para_bot.formats.markdown.format import Markdown
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import GENERATORS
from para_bot.site.tree import Tree
from para_bot.sync.align import align
from para_bot.sync.align.model import Version
from para_bot.sync.plan import plan
from para_bot.sync.plan.memory import Memory
from para_bot.sync.plan.model import Policy
from para_bot.sync.render import render
from para_bot.sync.render.units import misfit
from para_bot.tags import TAG
from para_bot.translate.queries import Answer


def shout(text: str) -> str:
    """Upper case for all that the model is shown, so that anything that should have been hidden shows."""
    tags = TAG.findall(text)
    return "".join(part.upper() + tag for part, tag in zip(TAG.split(text), [*tags, ""], strict=True))


def translate(
    text: str, syntax: Syntax, model: Callable[[str], str] = shout, *, anchors=False, toc=True
) -> str:
    """No rule stands between `model` and the page."""
    markdown = Markdown(syntax)
    source = markdown.localise(text, lambda path, _embedded: path, anchors=anchors, toc=toc)
    planned = plan(align(source, Version(Page()), markdown, 1.0), markdown, Policy(("en", "fr")), Memory())
    answers = {}
    for index in range(len(planned.blocks)):
        for unit in planned.units_to_translate(index):
            for segment in unit.segments:
                reply = model(segment.text)
                refused = misfit(unit, segment, markdown.prose, reply)
                answers[segment] = Answer("pending" if refused else "done", reply)
    return render(planned, answers).text


def dialect_with(name, config):
    """The dialect of a site whose config file has this text."""
    return GENERATORS[name](Tree(Path()), config=config).site_dialect()
