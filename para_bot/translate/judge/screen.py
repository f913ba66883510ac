"""The yes-or-no question that a chat judge is asked of every translation, and how its reply is read."""

import math
import re

from para_bot.languages import language_name
from para_bot.translate.judge.known_pairs import KnownPairs
from para_bot.translate.model import Message, Reply, Request
from para_bot.translate.pairs import TextPair
from para_bot.translate.prompts import Prompts

_REPLY_TOKENS = 2  # one is enough, unless the model starts with a star or a quotation mark
_ALTERNATIVES = 10
_ODDS_OF_A_WORD = 3.0  # what "Yes" or "No" counts for when the server gives no log-probabilities
_YES_OR_NO = re.compile(r"\W*(yes|no)\b", re.IGNORECASE)


class ScreenPrompt:
    """Makes the requests that ask whether two texts say the same.

    All but the last message is fixed, so that the server's prefix cache holds it.
    """

    def __init__(self, prompts: Prompts, languages: tuple[str, str], known: KnownPairs) -> None:
        self._languages = languages
        source, target = languages
        names = {"source": language_name(source), "target": language_name(target)}
        system = prompts.fill("screen", **names, source_code=source, target_code=target)
        self.prefix = [Message("system", system)]
        for example in known.examples:
            self.prefix.append(_shown(example.spoilt or example.good, known.languages))
            self.prefix.append(Message("assistant", "No" if example.spoilt else "Yes"))

    def request(self, pair: TextPair, context: int) -> Request:
        messages = (*self.prefix, _shown(pair, self._languages))
        return Request(messages, _REPLY_TOKENS, context, logprobs=True, top_logprobs=_ALTERNATIVES)


def _shown(pair: TextPair, languages: tuple[str, str]) -> Message:
    """The pair as a message with one line for each side, so that no text can pose as the other."""
    lines = (
        f"{language_name(lang)}: {' '.join(text.split())}" for lang, text in zip(languages, pair, strict=True)
    )
    return Message("user", "\n".join(lines))


def read_odds(reply: Reply, cutoff: float = 0.0) -> float | None:
    """The log-odds of "Yes" against "No"; None if the reply is neither.

    A bare word counts from `cutoff`, which a server that gave log-probabilities may have set.
    """
    if not (word_said := _YES_OR_NO.match(reply.text)):
        return None
    said = word_said[1].lower()
    chances = {"yes": 0.0, "no": 0.0}
    for token, logprob in reply.first_token.items():
        if (word := token.strip().lower()) in chances:
            chances[word] += math.exp(logprob)
    if not chances[said] or not reply.text.lstrip()[0].isalpha():  # the first token was not the answer
        return cutoff + (_ODDS_OF_A_WORD if said == "yes" else -_ODDS_OF_A_WORD)
    # A word that is not among the alternatives is at most as likely as the last of them.
    least = math.exp(max(-30.0, min(reply.first_token.values())))
    other = min(least, chances[said] * math.exp(-_ODDS_OF_A_WORD))
    return math.log(chances["yes"] or other) - math.log(chances["no"] or other)
