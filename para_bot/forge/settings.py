"""Reads the `GITHUB_*` variables, which the Actions of GitHub, Gitea and Forgejo all set."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from para_bot.engine.cache import cache_folder
from para_bot.errors import UsageError

_GITEA_API = "/api/v1"


class _Numbered(msgspec.Struct):
    number: int = 0


class _EventPayload(msgspec.Struct):
    """The part of an event's payload that is read. What to do is decided from the repository instead."""

    issue: _Numbered | None = None
    pull_request: _Numbered | None = None


@dataclass(frozen=True, kw_only=True)
class ForgeSettings:
    """Where the repository is, the token for it, and the event that started the job."""

    repository: str
    token: str = field(repr=False)
    api_url: str
    server_url: str
    event: str = ""
    pushed: str = ""  # the branch of a push event
    commented: int = 0  # the pull request or issue of a comment event
    run_url: str = ""
    workflow: str = ""  # the name of the workflow that Para bot runs in
    workflow_file: str = ""  # and its path
    cache: Path  # this repository's folder for unpublished work and logs

    @property
    def is_gitea(self) -> bool:
        return self.api_url.endswith(_GITEA_API)

    @property
    def git_url(self) -> str:
        return f"{self.server_url}/{self.repository}.git"


def read_settings(env: Mapping[str, str]) -> ForgeSettings:
    """Return the settings in `env`, or raise with what to set. An empty variable counts as unset."""

    def get(name: str) -> str:
        return env.get(name, "").strip()

    repository, token, event = get("GITHUB_REPOSITORY"), get("GITHUB_TOKEN"), get("GITHUB_EVENT_NAME")
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
        raise UsageError(
            "Set GITHUB_REPOSITORY to `owner/name`, as GitHub Actions does. "
            "To translate the working tree without a pull request, run `para-bot translate`."
        )
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError(f"Set GITHUB_TOKEN to a token that may push to {repository} and open pull requests.")
    api_url, server_url = _addresses(get("GITHUB_API_URL").rstrip("/"), get("GITHUB_SERVER_URL").rstrip("/"))
    digest = hashlib.sha256(f"{server_url}/{repository}".lower().encode()).hexdigest()[:12]
    # Versions of Gitea and Forgejo disagree on which number names a run's page, so they get the list.
    run = get("GITHUB_RUN_ID")
    page = "actions" if api_url.endswith(_GITEA_API) else f"actions/runs/{run}"
    return ForgeSettings(
        repository=repository,
        token=token,
        api_url=api_url,
        server_url=server_url,
        event=event,
        pushed=get("GITHUB_REF").partition("refs/heads/")[2] if event == "push" else "",
        commented=_commented(get("GITHUB_EVENT_PATH")) if event.endswith("_comment") else 0,
        run_url=f"{server_url}/{repository}/{page}" if run else "",
        workflow=get("GITHUB_WORKFLOW"),
        workflow_file=get("GITHUB_WORKFLOW_REF").partition("@")[0].split("/", 2)[-1],
        cache=(cache_folder(env) / digest).absolute(),
    )


def _addresses(api: str, server: str) -> tuple[str, str]:
    """Return the addresses of the API and of the web server.

    Once one is set, the other never defaults to github.com, since the token would go to the wrong host.
    """
    if not api and server not in ("", "https://github.com"):
        raise UsageError(f"Set GITHUB_API_URL: {server}/api/v3 for GitHub, or {server}/api/v1 for Gitea.")
    api = api or "https://api.github.com"
    parts = urlsplit(api)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise UsageError("GITHUB_API_URL must be an address that starts with https:// or http://.")
    web = re.sub(r"/api/v[13]$", "", api) if parts.path else api.replace("://api.", "://", 1)
    return api, server or web


def _commented(path: str) -> int:
    """Return the number of the pull request or issue in the event's payload file, or 0."""
    if not path:
        return 0
    try:
        event = msgspec.json.decode(Path(path).read_text("utf-8-sig"), type=_EventPayload)
    except (OSError, ValueError) as error:
        raise UsageError(f"GITHUB_EVENT_PATH does not name an event's JSON file: {error}") from None
    return (event.pull_request or event.issue or _Numbered()).number
