"""Reads the `GITHUB_*` variables, which the Actions of GitHub, Gitea and Forgejo all set."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from para_bot.engine.cache import cache_folder
from para_bot.errors import UsageError
from para_bot.forge.base import Chain
from para_bot.git.urls import server_of_api

CHAIN_INPUT = "continues"
_GITEA_API = "/api/v1"
# By default GitHub ends a job after 360 minutes, and Gitea after 180. The rest is for publishing.
_GITHUB_MINUTES, _GITEA_MINUTES = 330, 160


class _Numbered(msgspec.Struct):
    number: int = 0


class _EventPayload(msgspec.Struct):
    """The part of an event's payload that is read. What to do is decided from the repository instead."""

    issue: _Numbered | None = None
    pull_request: _Numbered | None = None
    inputs: dict[str, Any] | None = None


@dataclass(frozen=True)
class App:
    """A GitHub App's id, or its client id, and its private key."""

    id: str
    key: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class ForgeSettings:
    """Where the repository is, the token for it, and the event that started the job."""

    repository: str
    token: str = field(repr=False)  # may be empty if there is an `app`
    app: App | None = None
    api_url: str
    server_url: str
    event: str = ""
    pushed: str = ""  # the branch of a push event
    commented: int = 0  # the pull request or issue of a comment or a review
    inputs: Mapping[str, Any] = field(default_factory=dict)  # of a `workflow_dispatch` event
    in_actions: bool = False
    run_url: str = ""
    workflow: str = ""  # the name of the workflow that Para bot runs in
    workflow_file: str = ""  # and its path
    cache: Path  # this repository's folder for unpublished work and logs

    @property
    def is_gitea(self) -> bool:
        return self.api_url.endswith(_GITEA_API)

    @property
    def job_minutes(self) -> float:
        """How long a run may work before its job is in danger of being ended; 0 outside Actions."""
        return (_GITEA_MINUTES if self.is_gitea else _GITHUB_MINUTES) if self.in_actions else 0

    @property
    def chain(self) -> Chain:
        """What the run before handed on, if that started this one."""
        try:
            return msgspec.json.decode(str(self.inputs.get(CHAIN_INPUT) or "{}"), type=Chain)
        except ValueError:
            raise UsageError(f"Leave the workflow's input `{CHAIN_INPUT}` empty. Para bot sets it.") from None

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
    app = _app(get("PARA_APP_ID"), get("PARA_APP_KEY"))
    if not re.fullmatch(r"[!-~]*" if app else r"[!-~]+", token):
        raise UsageError(f"Set GITHUB_TOKEN to a token that may push to {repository} and open pull requests.")
    api_url, server_url = _addresses(get("GITHUB_API_URL").rstrip("/"), get("GITHUB_SERVER_URL").rstrip("/"))
    if app and api_url.endswith(_GITEA_API):
        raise UsageError("Gitea and Forgejo have no Apps. Remove `app-id` and `app-key`, and pass `token`.")
    has_payload = event.startswith("pull_request") or event in ("issue_comment", "workflow_dispatch")
    payload = _payload(get("GITHUB_EVENT_PATH") if has_payload else "")
    digest = hashlib.sha256(f"{server_url}/{repository}".lower().encode()).hexdigest()[:12]
    # Versions of Gitea and Forgejo disagree on which number names a run's page, so they get the list.
    run = get("GITHUB_RUN_ID")
    page = "actions" if api_url.endswith(_GITEA_API) else f"actions/runs/{run}"
    return ForgeSettings(
        repository=repository,
        token=token,
        app=app,
        api_url=api_url,
        server_url=server_url,
        event=event,
        pushed=get("GITHUB_REF").partition("refs/heads/")[2] if event == "push" else "",
        commented=(payload.pull_request or payload.issue or _Numbered()).number,
        inputs=payload.inputs or {},
        in_actions=get("GITHUB_ACTIONS") == "true",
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
    return api, server or server_of_api(api)


def _app(app_id: str, key: str) -> App | None:
    if bool(app_id) != bool(key):
        raise UsageError("An App needs both `app-id` and `app-key` (PARA_APP_ID and PARA_APP_KEY).")
    return App(app_id, key.replace("\\n", "\n")) if app_id else None  # some stores keep a key on one line


def _payload(path: str) -> _EventPayload:
    if not path:
        return _EventPayload()
    try:
        return msgspec.json.decode(Path(path).read_text("utf-8-sig"), type=_EventPayload)
    except (OSError, ValueError) as error:
        raise UsageError(f"GITHUB_EVENT_PATH does not name an event's JSON file: {error}") from None
