"""Warns when text may leave the user's network. It goes by names and addresses, and looks nothing up."""

import functools
import ipaddress
import logging
from urllib.parse import urlsplit

import httpx

log = logging.getLogger(__name__)

_PRIVATE_DOMAINS = (
    ".localhost", ".local", ".localdomain", ".internal", ".intranet", ".lan", ".home", ".home.arpa",
    ".corp", ".private", ".svc", ".ts.net",
)  # fmt: skip


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        name = host.rstrip(".")
        return "." not in name or name.endswith(_PRIVATE_DOMAINS)


def is_cloud_model(name: str) -> bool:
    return ":" in name and name.lower().endswith((":cloud", "-cloud"))


def may_pass_on(name: str, remote_url: str) -> bool:
    """Return whether a server may pass text on: the model's name says so, or it stays in the network."""
    host = urlsplit(remote_url if "//" in remote_url else f"//{remote_url}").hostname
    return is_cloud_model(name) or bool(host and is_private(host))


def warn_if_outside(name: str, url: str) -> None:
    host = httpx.URL(url).host
    if is_cloud_model(name):
        warn_remote(name, "ollama.com")
    if not is_private(host):
        plain = " The connection is not encrypted." if url.startswith("http:") else ""
        _warn_once(f"Your text is sent to {host}, which may be outside your network.{plain}")


def warn_remote(name: str, host: str) -> None:
    _warn_once(f"{name} does not run on your server: your text is passed on to {host}.")


@functools.cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)
