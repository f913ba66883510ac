"""Which models to try with the GPU memory at hand. The choices are in `memory.toml`."""

import subprocess
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct, toml

from para_bot.models.privacy import is_loopback

_QUERY = ("nvidia-smi", "--query-gpu=memory.total", "--format=csv,noheader,nounits")  # MiB, a line a GPU
_UNTESTED = "That is on their makers' word: compare them with `para-bot eval --model A --model B`."


class Choice(Struct, frozen=True):
    memory: int  # GB
    translators: tuple[str, ...]  # the best first
    general: str


def choices() -> list[Choice]:
    table = Path(__file__).with_suffix(".toml").read_bytes()
    return toml.decode(table, type=dict[str, list[Choice]])["choices"]


def advice(urls: Iterable[str]) -> str:
    """The models that fit the GPU, if the servers at `urls` are this machine; else one for each size."""
    memory = _gpu_memory() if all(is_loopback(urlsplit(url).hostname or "") for url in urls) else 0
    if fitting := [choice for choice in choices() if choice.memory <= memory]:
        best = fitting[-1]
        return (
            f"For this machine's {memory} GB of GPU memory, try {' or '.join(best.translators)}, which are"
            f" trained to translate, or the general {best.general}. {_UNTESTED}"
        )
    least = {choice.translators[0]: choice.memory for choice in reversed(choices())}
    listed = ", ".join(f"{name} from {size} GB" for name, size in reversed(least.items()))
    return f"By the server's GPU memory, try a model that is trained to translate: {listed}. {_UNTESTED}"


def _gpu_memory() -> int:
    """The GB of all NVIDIA GPUs together, as Ollama spreads a model over them; 0 if that is not known."""
    try:
        told = subprocess.run(_QUERY, capture_output=True, check=True, timeout=10).stdout
        return round(sum(map(int, told.split())) / 1024)
    except (OSError, subprocess.SubprocessError, ValueError):
        return 0
