"""What the work will cost, without a model: the loop's own requests, if each succeeds at once."""

from collections.abc import Sequence

from para_bot.config.schema import Config
from para_bot.findings import Usage
from para_bot.languages import length_ratio
from para_bot.translate.batches import BATCH_BYTES
from para_bot.translate.sizing import size_of


def estimate(config: Config, lang: str, pages: Sequence[Sequence[str]]) -> Usage:
    chars = sum(len(text) for page in pages for text in page)
    requests = sum(1 + sum(map(size_of, page)) // BATCH_BYTES for page in pages if page)
    output = int(chars * length_ratio(config.source_language, lang) / 3)
    usage = Usage(requests, requests * 250 + chars // 4, output, output / 50)
    if config.validator.enabled:
        usage += Usage(requests, requests * 250 + chars // 4 + output, requests * 10, requests)
    return usage
