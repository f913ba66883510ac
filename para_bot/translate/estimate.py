"""What the work will cost, without a model: the loop's own requests, if each succeeds at once."""

import math
from collections.abc import Sequence

from para_bot.config.schema import Config
from para_bot.languages import base_language, length_ratio, profile
from para_bot.results import Usage
from para_bot.translate.families import family_of
from para_bot.translate.judge.choice import chat_judge
from para_bot.translate.sizing import BATCH_BYTES, BATCH_QUERIES, size_of

# Tokens beside the text: the prompt and notes of a request, and the numbering of a query.
_BATCH, _ALONE, _AGENT_STEP, _LINE = 190, 150, 350, 3
# The judge's prompt comes with each sentence, though a server's prefix cache holds it.
_JUDGE, _SENTENCE_CHARS = 340, 400
_TEST_PAIRS, _TEST_PAIR_TOKENS = 64, 30


def estimate(config: Config, lang: str, pages: Sequence[Sequence[str]]) -> Usage:
    """The requests and tokens that translating `pages` would take. A page is the texts of its queries."""
    queries, chars = sum(map(len, pages)), sum(len(text) for page in pages for text in page)
    source = chars / _chars_per_token(config.source_language) + queries * _LINE
    target = chars * length_ratio(config.source_language, lang) / _chars_per_token(lang) + queries * _LINE
    style = config.style_for(lang)
    extra = size_of(style.instructions + "".join(each.source + each.target for each in style.samples)) // 4
    agent = config.mode == "agent"
    alone = agent or family_of(config.translator(lang))
    requests = queries if alone else _batches(pages, BATCH_QUERIES)
    usage = _usage(requests, requests * ((_ALONE if alone else _BATCH) + extra) + source, target)
    if _is_judged_on_server(config, lang):
        requests = queries + chars // _SENTENCE_CHARS
        usage += _usage(requests, requests * _JUDGE + source + target, requests * 2)
    if agent:  # one step to translate, and one to review
        usage += _usage(
            2 * queries, 2 * (queries * (_AGENT_STEP + extra) + source) + target, 2 * queries * 20
        )
    return usage


def calibration_cost(config: Config, lang: str) -> Usage:
    """What it costs to test the language's judge, if it passes."""
    pairs = _TEST_PAIRS if _is_judged_on_server(config, lang) else 0
    return _usage(pairs, pairs * (_JUDGE + _TEST_PAIR_TOKENS), pairs * 2)


def _is_judged_on_server(config: Config, lang: str) -> bool:
    judge = chat_judge(config, lang)
    return judge is not None and not family_of(judge)


def _chars_per_token(lang: str) -> float:
    if base_language(lang) == "en":
        return 4.2
    if profile(lang).dense:
        return 1.4
    return 3.4 if profile(lang).script == "Latn" else 2.6


def _batches(pages: Sequence[Sequence[str]], most: int) -> int:
    """How many requests the pages take, if a batch has `most` queries at most and never spans two pages."""
    requests = 0
    for page in pages:
        by_count = math.ceil(len(page) / most)
        by_size = math.ceil(sum(map(size_of, page)) / BATCH_BYTES)
        requests += max(by_count, by_size)
    return requests


def _usage(requests: int, prompt: float, output: float) -> Usage:
    return Usage(requests, round(prompt), round(output))
