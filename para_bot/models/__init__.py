"""Clients for Ollama and for OpenAI-compatible servers."""

from collections.abc import Callable, Mapping

from para_bot.config.schema import ModelConfig
from para_bot.errors import ServiceError, UsageError
from para_bot.models.api import Api
from para_bot.models.connection import Connection
from para_bot.models.failures import MissingModelError
from para_bot.models.ollama import Ollama
from para_bot.models.openai import OpenAI
from para_bot.models.pool import Pool
from para_bot.models.privacy import warn_if_outside
from para_bot.models.server import Server
from para_bot.translate.model import Model

__all__ = ["MissingModelError", "connect", "is_on_cpu", "pull"]

_APIS: Mapping[str, Callable[[ModelConfig], Api]] = {"ollama": Ollama, "openai": OpenAI}
_RESERVED = {
    "num_ctx": "Set the model's `context` instead.",
    "model": "Set the model's `name` instead.",
    **dict.fromkeys(
        ("num_predict", "max_tokens", "messages", "stream", "tools", "response_format", "n"),
        "Remove it: it is set for each request.",
    ),
}


def connect(
    config: ModelConfig, env: Mapping[str, str], *, pause: Callable[[float], None] | None = None
) -> Model:
    """A client for the model on its servers, which has made no request yet.

    It warns if they may be outside the network. `pause` replaces the waits between tries.
    """
    if reserved := config.options.keys() & _RESERVED.keys():
        option = min(reserved)
        raise UsageError(f"A model's `options` cannot hold `{option}`. {_RESERVED[option]}")
    servers = [Server(url, _APIS[config.api](config), config, env, pause) for url in _urls(config)]
    for server in servers:
        warn_if_outside(config.name, server.url)
    return Pool(config.name, servers)


def pull(config: ModelConfig, env: Mapping[str, str], progress: Callable[[str, int, int], None]) -> None:
    """Have each server that lacks the model download it, reporting (status, bytes done, bytes in all).

    A `Model` that has found the model missing stays failed: `connect` again afterwards.
    """
    if config.api != "ollama":
        raise ServiceError("Only Ollama's own API can pull a model. Install it on the server.")
    api = Ollama(config)
    for url in _urls(config):
        connection = Connection(url, config, env)
        try:
            api.info(connection)
        except MissingModelError:
            api.pull(connection, progress)


def is_on_cpu(config: ModelConfig, env: Mapping[str, str]) -> bool:
    """Whether the first server, an Ollama, says that it runs the model without a GPU."""
    try:
        return Ollama(config).is_on_cpu(Connection(_urls(config)[0], config, env))
    except ServiceError:  # Open WebUI tells only its admins
        return False


def _urls(config: ModelConfig) -> list[str]:
    return list(dict.fromkeys(url.rstrip("/") for url in config.url))
