"""Whether Ollama lets a GPU work on several requests at once."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from msgspec import structs

from para_bot.config import ModelConfig
from para_bot.models import connect, is_on_cpu
from para_bot.translate.model import Message, Request

_AT_ONCE = 4
_COUNTING = Message("user", "Count from one to twenty, in words: one, two, three, four, five, six, seven,")


def slots_advice(
    config: ModelConfig, env: Mapping[str, str], context: int
) -> tuple[Literal["ok", "warning"], str] | None:
    """Send one server a few short requests at once, and say how many it ran together, if it tells."""
    model = connect(structs.replace(config, concurrency=_AT_ONCE), env)
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        list(threads.map(model.chat, [Request((_COUNTING,), 16, context)] * _AT_ONCE))
    if not (width := model.width):
        return None
    number = (
        "one request"
        if width == 1
        else f"{width} requests"
        if width < _AT_ONCE
        else f"{width} or more requests"
    )
    seen = f"{config.url[0]} runs {number} for {config.name} at a time."
    if 0 < config.concurrency < width:
        return "warning", f"{seen} Remove `concurrency: {config.concurrency}` to use them all."
    if width > 1:
        return "ok", seen
    if is_on_cpu(config, env):
        return "ok", f"{seen} It uses no GPU, so more would gain little."
    return "warning", (
        f"{seen} A GPU is several times faster with more: start Ollama with OLLAMA_NUM_PARALLEL=4 or higher,"
        " as its memory allows. Some models, such as qwen3.5, always get one."
    )
