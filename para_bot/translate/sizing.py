"""How much fits a request. Servers offer no tokenizer, so sizes are UTF-8 bytes and tokens are guessed."""

from collections.abc import Iterable

from para_bot.config.schema import Config, ModelConfig
from para_bot.translate.families import Family
from para_bot.translate.model import Message

BATCH_QUERIES, BATCH_BYTES = 32, 2000  # at most
LONGEST_QUERY = 3000  # bytes; models start to skip sentences in more
_LEAST_CONTEXT = 4096  # Ollama's default on a modest GPU, so other clients cause no reload
_NOTES_TOKENS = 300


def size_of(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def prompt_tokens(messages: Iterable[Message]) -> int:
    """A guess at the tokens that the messages take, on the high side."""
    return sum(size_of(message.content) // 3 + 5 for message in messages)


def output_room(messages: Iterable[Message], context: int) -> int:
    """The tokens that the context leaves for a reply."""
    return max(64, context - prompt_tokens(messages))


def context_size(config: Config, model: ModelConfig, largest_page_chars: int, limit: int) -> int:
    """The context size to ask of `model`, in tokens: the configured one, or enough for the largest page.

    It depends on neither language nor role, because a second value would make Ollama reload the model.
    """
    size = model.context
    for lang in config.languages:
        for other in (config.translator(lang), config.judge(lang), config.corrector(lang)):
            if other.name == model.name and set(other.url) & set(model.url):
                size = max(size, other.context)
    if not size:
        styles = [config.style_for(lang) for lang in config.languages]
        style = max(size_of(s.instructions + "".join(x.source + x.target for x in s.samples)) for s in styles)
        needed = 1000 + style // 3 + 2 * min(largest_page_chars, LONGEST_QUERY)
        size = max(_LEAST_CONTEXT, 1 << (needed - 1).bit_length())
    return min(size, limit or size)


def text_room(context: int, fixed: Iterable[Message], family: Family | None) -> int:
    """The bytes of source that fit, with their translation, beside the fixed messages."""
    usable = min(context, family.context) if family else context
    return max(200, min(LONGEST_QUERY, (usable - prompt_tokens(fixed) - _NOTES_TOKENS) * 3 // 4))
