"""What a short script would do, as a baseline: one request with the page and its terms, and no check."""

import re
from collections.abc import Sequence

from para_bot.config.schema import Config
from para_bot.document.page import Page
from para_bot.evaluate.sample import prose
from para_bot.languages import language_name
from para_bot.quality.glossary import Terms
from para_bot.translate import sizing
from para_bot.translate.compose import term_lines
from para_bot.translate.dispatch import Call
from para_bot.translate.families import family_of
from para_bot.translate.model import Message, Model, Request
from para_bot.translate.scheduler import Scheduler, Task

_WHOLE_FENCE = re.compile(r"\A```(?:markdown|md)\n(.*\n)```\Z", re.DOTALL)


def translate_plainly(
    pages: Sequence[Page], config: Config, lang: str, terms: Terms, model: Model, scheduler: Scheduler
) -> list[str]:
    """Each page as the model returns it from one request; empty where it gave no reply."""
    server = config.translator(lang)
    context = sizing.context_size(config, server, sizing.LONGEST_QUERY, model.info().context_limit)
    source, target = language_name(config.source_language), language_name(lang)
    texts = [""] * len(pages)

    def ask(number: int, page: Page) -> Task[None]:
        lines = [
            f"Translate this Markdown page from {source} to {target}. Keep its structure, code and links"
            " as they are. Reply with the translated page only.",
            *term_lines(term for unit in prose(page) for term in terms.find(unit.plain)),
        ]
        messages: tuple[Message, ...] = (Message("system", "\n".join(lines)), Message("user", page.text))
        if family_of(server):
            messages = (Message("user", "\n\n\n".join(message.content for message in messages)),)
        cap = min(sizing.size_of(page.text) + 40, sizing.output_room(messages, context))
        reply = yield from scheduler.ask(Call("plain", model, Request(messages, cap, context)))
        texts[number] = _WHOLE_FENCE.sub(r"\1", reply.text.strip()) + "\n" if reply else ""

    scheduler.run(scheduler.together(ask(number, page) for number, page in enumerate(pages)))
    return texts
