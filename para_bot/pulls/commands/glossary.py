"""Carries out one `/glossary` comment."""

from collections import Counter
from contextlib import suppress

from para_bot.errors import PageError, UsageError
from para_bot.pulls.commands.parse import CommandError
from para_bot.pulls.commands.request import Request
from para_bot.pulls.update.checkout import Checkout
from para_bot.pulls.update.loop import LanguageUpdate
from para_bot.quality.glossary import Term, Terms
from para_bot.quality.glossary.settled import SPACED_EQUALS, parse_term
from para_bot.report.answers import glossary_reply
from para_bot.state.paths import terms_path


def glossary(update: LanguageUpdate, request: Request) -> None:
    """Record the comment's terms. The sync that follows the commands mends, publishes and replies."""
    try:
        terms = dict(parse_term(line) for arguments in request.arguments for line in _term_lines(arguments))
    except UsageError as error:
        raise CommandError(str(error)) from None
    checkout, lang = update.work.checkout, update.work.lang
    checkout.session.settle_terms(lang, terms)
    known = checkout.session.terms(lang)
    forms = [form for term in terms for form in _verb_forms(term) if not known.find(form)]
    pages = _pages_with(checkout, [*terms, *forms])
    reply = glossary_reply(terms, pages, terms_path(lang), [form for form in forms if pages[form]])
    update.reply_after_publishing(request.reply(reply))


def _term_lines(arguments: str) -> list[str]:
    """Return the command's own line, and those below it that are further terms and not a remark."""
    first, *rest = arguments.split("\n")
    return [first, *(line for line in rest if SPACED_EQUALS.search(line) or "＝" in line)]


def _verb_forms(term: str) -> list[str]:
    """Return what an English verb might become, such as "pinned" and "pinning" for "pin".

    A term does not cover them, since "setting" is seldom a form of "set": the reviewer must decide.
    """
    return [stem + ending for stem in (term.removesuffix("e"), term + term[-1]) for ending in ("ed", "ing")]


def _pages_with(checkout: Checkout, words: list[str]) -> Counter[str]:
    """Return how many source pages have each term. A misspelt one is in none."""
    terms = Terms(map(Term, words), checkout.session.config.source_language)
    found: Counter[str] = Counter()
    for page in checkout.pages.values():
        with suppress(PageError):
            found.update(x.source for x in terms.find((page.read_source() or b"").decode(errors="replace")))
    return found
