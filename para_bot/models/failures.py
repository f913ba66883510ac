"""What a server's error means: try again, send less, or give the server up, and what to tell the user."""

import re
import shlex
import time
from email.utils import mktime_tz, parsedate_tz

from para_bot.config.schema import ModelConfig
from para_bot.errors import ServiceError
from para_bot.translate.model import TooLongError


class PassingError(ServiceError):
    """Another try may succeed, after `retry_after` seconds at the soonest."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class CrowdedError(PassingError):
    """The server may have had too many requests at once."""


class BusyError(CrowdedError):
    """The server takes no request for now, whatever its text."""


class DeadlineError(CrowdedError):
    """The reply was not finished in time."""


class GarbledError(PassingError):
    """The reply is not what the API describes."""


class UnusableError(ServiceError):
    """No request to this server will succeed."""


class MissingModelError(UnusableError):
    """The server answers, but does not have the model."""


class WrongAddressError(UnusableError):
    """Something answers, but not the configured API."""


class RejectedError(ServiceError):
    """The server will not take this request. `said` is its own reason."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__(message)
        self.said = said


class BadOutputError(ServiceError):
    """The server is well, and gave up on what the model was writing."""


LONGEST_RETRY_AFTER = 300

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|(exceed|longer than|too long).*context"
    r"|max_(seq_len|model_len|prompt_tokens|total_tokens)|(prompt|input) is too long",
    re.IGNORECASE,
)
_MISSING = re.compile(r"\bmodel\b.*(not found|not exist)|invalid model name", re.IGNORECASE)
_BAD_OUTPUT = re.compile(
    r"token repeat limit|(error parsing|failed to parse) tool call|XML syntax error|expected element type"
    r"|does not match the expected \S+ format|failed to parse input at pos"  # llama-server
    r"|model output limit was reached",  # OpenAI, when thoughts use up the cap
    re.IGNORECASE,
)
_NO_MEMORY = re.compile(
    r"requires more system memory|out.?of.?(device.?)?memory|(not enough|insufficient) memory"
    r"|(malloc|allocation) failed|failed to allocate",
    re.IGNORECASE,
)
_LASTING = re.compile(r"must be of type|invalid JSON schema|unable to load model|unknown model architecture")


def explain(config: ModelConfig, url: str, status: int, said: str, retry_after: str = "") -> ServiceError:
    """The error for a status and the server's words. Status 200 is an error inside a stream."""
    what = f"The model server at {url} answered {status}: {said.rstrip('.') or 'no reason given'}."
    if status == 200:
        what = f"The model server at {url} broke off its reply: {said.rstrip('.')}."
    if status in (408, 429, 502, 503, 504):
        wait = _seconds(retry_after)
        if wait > LONGEST_RETRY_AFTER:
            return UnusableError(f"{what} It asks for a pause of {wait:.0f} s. Run again after that.")
        return (BusyError if status in (429, 503) else CrowdedError)(what, wait)
    if _BAD_OUTPUT.search(said):  # first, since it may quote the model, which can say anything
        return BadOutputError(what)
    if "logprobs" in said:  # under 400, 403 or 500, depending on the server
        return RejectedError(what, said)
    if _NO_MEMORY.search(said):  # before the length, since it may name the context that did not fit
        return UnusableError(f"{what} Choose a smaller model, or lower its `context`.")
    if status == 413 or _TOO_LONG.search(said):
        return TooLongError(what)
    if status in (400, 404) and _MISSING.search(said):
        return missing_model(config, url)
    if remedy := _remedy(config, status, said):
        return UnusableError(f"{what} {remedy}")
    if status in (404, 405):
        return wrong_address(config, url)
    if "does not support tools" in said:
        return ServiceError(f"{what} Choose a model with tool calling, or set `mode: loop`.")
    return RejectedError(what, said) if 400 <= status < 500 else PassingError(what)


def _remedy(config: ModelConfig, status: int, said: str) -> str:
    variable = config.api_key_env or "that the model's `api_key_env` names"
    if status == 401:
        return f"Put a valid key in the environment variable {variable}."
    if status == 403 and not said:
        return "If Ollama is behind a proxy, have the proxy send the header `Host: localhost`."
    if status in (402, 403):
        return f"Check that the key in the variable {variable} is allowed to use {config.name}."
    if 300 <= status < 400:
        return "Redirects are not followed: set the model's `url` to the final address."
    if "does not support chat" in said:
        return "Set the model's `name` to a chat model."
    if _LASTING.search(said):
        return "Check the model's `options`, and that the server is new enough for this model."
    return ""


def missing_model(config: ModelConfig, url: str) -> MissingModelError:
    remedy = f"Run `ollama pull {shlex.quote(config.name)}` there."
    if config.api == "openai":
        remedy = f"Set the model's `name` to one that {url}/models lists."
    return MissingModelError(f"The server at {url} has no model {config.name}. {remedy}")


def wrong_address(config: ModelConfig, url: str) -> WrongAddressError:
    if config.api == "openai":
        return WrongAddressError(
            f"{url} is not an OpenAI-compatible API. The model's `url` usually ends in /v1."
        )
    return WrongAddressError(
        f"{url} is not Ollama's API. The model's `url` has no path, or ends in /ollama for Open WebUI; "
        "one that ends in /v1 needs `api: openai`."
    )


def unreachable(config: ModelConfig, url: str, cause: str) -> UnusableError:
    remedy = "Start it with `ollama serve`" if config.api == "ollama" else "Start the server"
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        remedy = "Name a file with its certificate authority in SSL_CERT_FILE"
    return UnusableError(
        f"Cannot reach the model server at {url} ({cause}). {remedy}, or correct the model's `url`."
    )


def _seconds(retry_after: str) -> float:
    """The seconds to wait for a `Retry-After` header, which holds a number or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else 0
