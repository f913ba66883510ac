"""Where a `repository` of the config is, and which token may be sent there."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote

from para_bot.config.repository import LOCAL, ON_FORGE
from para_bot.errors import UsageError
from para_bot.git.access import SOURCE_TOKEN
from para_bot.git.local import remote_url
from para_bot.git.urls import parse_url, server_of_api

SOURCE_HOST = "PARA_SOURCE_HOST"


def url_of(repository: str, root: Path, env: Mapping[str, str]) -> str:
    """Return what git fetches from: a URL, or an absolute path."""
    if LOCAL.fullmatch(repository):
        is_url = repository.startswith("file://")
        return os.path.abspath(root / (unquote(repository.removeprefix("file://")) if is_url else repository))
    if not ON_FORGE.fullmatch(repository):
        return re.sub(r"^\w+://", lambda scheme: scheme[0].lower(), repository).rstrip("/")
    name = repository.removesuffix(".git")
    if server := _job_server(env):
        return f"{server}/{name}.git"
    if not (beside := re.fullmatch(r"(.*[/:])[^/:]+/[^/]+/?", remote_url(root))):
        raise UsageError(
            f"`repository: {repository}` names no host, and this clone has no `origin` that does."
            f" Write its URL, as in https://github.com/{name}."
        )
    return url_of(beside[1] + name + ".git" * (not LOCAL.match(beside[1])), root, env)


def web_url(url: str) -> str:
    """Return the repository's page on its forge. A folder has that of its `origin`, or none."""
    found = parse_url(remote_url(Path(url)) if url.startswith("/") else url)
    return f"{found.server}/{found.repository}" if found and found.is_plain else ""


def token_for(url: str, all_urls: Iterable[str], env: Mapping[str, str]) -> str:
    """Return the token that may be sent to `url`, or "". `all_urls` are those of the whole config."""
    if not (server := _server(url)):
        return ""
    name = "GITHUB_TOKEN" if server == _server(f"{_job_server(env)}/_") else ""
    if env.get(SOURCE_TOKEN, "").strip() and server == _token_server(all_urls, env):
        name = SOURCE_TOKEN
    token = env.get(name, "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise UsageError(f"{name} has a space or a character that no token has. Copy the token again.")
    return token


def _token_server(urls: Iterable[str], env: Mapping[str, str]) -> str:
    """Return the one server that the token for sources belongs to."""
    if host := env.get(SOURCE_HOST, "").strip().rstrip("/"):
        return _server(f"{host}/_" if "://" in host else f"https://{host}/_")
    first, *others = sorted(set(filter(None, map(_server, urls))))
    if not others and (forge := _job_server(env)) and first != _server(f"{forge}/_"):
        # A job's config may be a stranger's, from a pull request.
        raise UsageError(
            f"The config would send {SOURCE_TOKEN} to {first}, which is not this job's forge."
            f" If the token belongs there, set {SOURCE_HOST} to that host in the workflow."
        )
    if others:
        raise UsageError(
            f"The sources are on {first} and {', '.join(others)}, and {SOURCE_TOKEN} may go to only one."
            f" Set {SOURCE_HOST} to the one that it belongs to."
        )
    return first


def _server(url: str) -> str:
    """Return the scheme, host and port of an HTTP URL in one spelling; empty for any other."""
    found = parse_url(url)
    server = found.server.lower() if found and found.is_http and found.is_plain else ""
    return server.removesuffix(":443" if server.startswith("https:") else ":80")


def _job_server(env: Mapping[str, str]) -> str:
    """Return the address of the forge that runs this job; empty outside a job."""
    server, api = (env.get(f"GITHUB_{name}_URL", "").strip().rstrip("/") for name in ("SERVER", "API"))
    return (
        server or server_of_api(api) or "https://github.com" * bool(env.get("GITHUB_REPOSITORY", "").strip())
    )
