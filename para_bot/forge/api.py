"""Sends requests below `/repos/{owner}/{repo}`, with paging, retries, and errors that say what to change.

PyGithub carries the requests. Its object layer is not used: it follows URLs that Gitea does not
send, and makes hidden requests. Its own retries are off, because they repeat a POST blindly.
"""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from time import sleep, time
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec
from github import Auth, Github, GithubException
from github.Requester import Requester
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from para_bot.errors import ServiceError
from para_bot.forge.app import InstallationToken, app_login
from para_bot.forge.base import ForgeError
from para_bot.forge.settings import CHAIN_INPUT, ForgeSettings
from para_bot.git.access import NEW_TOKEN

T = TypeVar("T")
TRIES = 5
LONGEST_WAIT = 900
ALLOW_PULL_REQUESTS = (
    'Under Settings > Actions > General > Workflow permissions, turn on "Allow GitHub Actions to create '
    "and approve pull requests\". If it is greyed out, turn it on in the organization's settings first."
)
_CANNOT_SEE_TEAMS = (
    "A workflow's own token cannot see teams. Name users, or pass a token that can read the team."
)
_CHECK_APP = (
    "Check `app-id`, `app-key` and the runner's clock, and that the App is installed on the repository."
)


class _Installation(msgspec.Struct):
    id: int


class _Minted(msgspec.Struct):
    token: str


class ForgeApi:
    """One repository's REST API. Each `path` counts from the repository's own address."""

    def __init__(self, settings: ForgeSettings) -> None:
        self._settings = settings
        self._auth: Auth.Auth
        if settings.app:
            as_app = self._connect(app_login(settings.app))
            self._auth = InstallationToken(lambda: self._mint(as_app), masks=settings.in_actions)
        else:
            self._auth = Auth.Token(settings.token)
        self._requester = self._connect(self._auth)

    def token(self) -> str:
        """Return the token that holds now."""
        return _retrying()(lambda: self._auth.token)

    def _mint(self, as_app: Requester) -> str:
        """Return a new token of the App's, for this repository alone."""
        repository = self._settings.repository
        try:
            found = self._send(as_app, "GET", f"/repos/{repository}/installation")[1]
            url = f"/app/installations/{self.parse(found, _Installation).id}/access_tokens"
            minted = self._send(as_app, "POST", url, {"repositories": [repository.partition("/")[2]]})[1]
        except ForgeError as error:
            if error.transient:
                raise
            # Not a `ForgeError`, whose status a caller would take for the answer to its own request.
            raise ServiceError(f"GitHub gave the App no token ({error.said}). {_CHECK_APP}") from None
        return self.parse(minted, _Minted).token

    def _connect(self, auth: Auth.Auth) -> Requester:
        # Only GitHub's own cloud asks for a second between writes.
        cloud = str(urlsplit(self._settings.api_url).hostname).startswith("api.")
        return Github(
            base_url=self._settings.api_url,
            auth=auth,
            user_agent="para-bot",
            timeout=60,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=1 if cloud else None,
        ).requester

    def get(self, path: str, kind: type[T]) -> T:
        return self.parse(_retrying()(self._request, "GET", path)[1], kind)

    def pages(self, path: str, kind: type[T], within: str = "", **query: str) -> Iterator[T]:
        """Yield every item of a listing. If its pages are objects, `within` is the key of their items.

        Pages are asked for by number, because Gitea's links name its public address, which a runner
        may not reach.
        """
        size = {"limit": 50} if self._settings.is_gitea else {"per_page": 100}
        seen = 0
        for page in itertools.count(1):
            headers, data = _retrying()(self._request, "GET", path, query={**query, **size, "page": page})
            data = self.parse(data, dict[str, Any]).get(within) if within else data
            items = self.parse(data or [], list[Any])
            for item in items:
                if item:  # Forgejo lists a broken one as null
                    yield self.parse(item, kind)
            seen += len(items)
            more = 'rel="next"' in headers.get("link", "") or int(headers.get("x-total-count", 0)) > seen
            if not (items and more):
                return

    def write(
        self, verb: str, path: str, body: Mapping[str, Any], landed: Callable[[], bool] | None = None
    ) -> Any:
        """Send a write, with retries, and return the forge's answer.

        A write that must not happen twice passes `landed`, which is asked before each retry. If it says
        that an earlier try took effect, the result is None.
        """
        tries = itertools.count()

        def send() -> Any:
            is_retry = next(tries) > 0
            if is_retry and landed and landed():
                return None
            return self._request(verb, path, body)[1]

        return _retrying()(send)

    def parse(self, data: Any, kind: type[T]) -> T:
        """Return decoded JSON as `kind`, or raise `ServiceError` if it has another shape."""
        try:
            return msgspec.convert(data, kind)
        except msgspec.ValidationError as error:
            raise self._not_a_forge(error) from None

    def _request(
        self,
        verb: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        query: dict[str, Any] | None = None,
    ) -> tuple[dict[str, Any], Any]:
        return self._send(self._requester, verb, f"/repos/{self._settings.repository}{path}", body, query)

    def _send(
        self,
        requester: Requester,
        verb: str,
        url: str,
        body: Mapping[str, Any] | None = None,
        query: dict[str, Any] | None = None,
    ) -> tuple[dict[str, Any], Any]:
        try:
            return requester.requestJsonAndCheck(verb, url, query, input=body)
        except GithubException as error:
            raise self._refusal(error, verb, url, body or {}) from None
        except (OSError, ValueError) as error:  # no answer, or half of one
            raise ForgeError(
                f"No answer from {self._settings.api_url} to {verb} {url} ({type(error).__name__}). "
                "Check GITHUB_API_URL and the network, then run again."
            ) from None
        except RuntimeError as error:  # a redirection to another host
            raise self._not_a_forge(error) from None

    def _not_a_forge(self, error: Exception) -> ServiceError:
        return ServiceError(
            f"{self._settings.api_url} does not answer as a forge's API does ({error}). Check GITHUB_API_URL."
        )

    def _refusal(self, error: GithubException, verb: str, url: str, body: Mapping[str, Any]) -> ForgeError:
        said = _explanation(error)
        wait = _rate_limit(error.status, error.headers or {}, said)
        if wait is not None:
            remedy = f"This is a rate limit. Run again in {wait / 60 + 1:.0f} minutes."
        elif "Could not resolve to a node" in said:
            if "team_reviewers" in body and "'PR_" not in said:
                remedy = _CANNOT_SEE_TEAMS
            else:  # GitHub says so of a pull request for a moment after it opens
                wait, remedy = 2.0, "Run again."
        else:
            remedy = self._remedy(error.status, said, url.removeprefix(f"/repos/{self._settings.repository}"))
        message = f"The forge answered {error.status} to {verb} {url}{f': {said}' if said else ''}. {remedy}"
        return ForgeError(message.strip(), error.status, wait, said)

    def _remedy(self, status: int, said: str, path: str) -> str:
        if status == 401:
            return NEW_TOKEN
        if "not permitted to create" in said:
            return ALLOW_PULL_REQUESTS
        if status == 403 and self._settings.is_gitea:
            return (
                "The token needs the scopes `write:repository` and `write:issue`, and its user write access."
            )
        if status == 403:
            return f"Add `{_permission(path, said)}` to the job's `permissions`, or grant it to the token."
        if status in (404, 422) and path.endswith("/dispatches"):
            return (
                f"The workflow must be on the default branch, with the input `{CHAIN_INPUT}`, "
                "as `para-bot init` writes it."
            )
        if status == 404 and not path:
            return "Check GITHUB_REPOSITORY and GITHUB_API_URL, and that the token may read the repository."
        return "Run again later." if status >= 500 else ""


def _explanation(error: GithubException) -> str:
    """Return the forge's own words for a refusal: its message, then each detail."""
    data = error.data if isinstance(error.data, dict) else {}
    details = data.get("errors")
    parts = [data.get("message")]
    for detail in details if isinstance(details, list) else [details]:
        parts.append(detail.get("message", detail.get("code")) if isinstance(detail, dict) else detail)
    return ": ".join(str(part).rstrip(".") for part in parts if part)[:500]


def _permission(path: str, said: str) -> str:
    """Return the workflow permission that a refused request needed."""
    if "/statuses" in path:
        return "statuses: write"
    if path.endswith("/check-runs"):
        return "checks: read"
    if path.startswith("/actions/"):
        return "actions: write" if path.endswith("/dispatches") else "actions: read"
    if path.startswith("/git/") or path.endswith("/merge"):
        return "contents: write"
    if re.fullmatch(r"/labels|/issues(/\d+)?", path) or "create labels" in said:
        return "issues: write"
    return "pull-requests: write" if path else "contents: write"


def _rate_limit(status: int, headers: Mapping[str, str], said: str) -> float | None:
    """Return the seconds to wait, or None if the refusal is not a rate limit."""
    if status not in (403, 422, 429):
        return None
    if headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    if status != 422 and headers.get("x-ratelimit-remaining") == "0":
        return max(1.0, float(headers.get("x-ratelimit-reset", 0)) - time() + 1)
    return 60.0 if status == 429 or "rate limit" in said.lower() or "too quickly" in said else None


def _retrying() -> Retrying:
    """Return the retry policy: wait as long as a rate limit asks, or else twice as long each time."""

    def worth_it(error: BaseException) -> bool:
        return isinstance(error, ForgeError) and error.transient and (error.wait or 0) <= LONGEST_WAIT

    def pause(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        if isinstance(error, ForgeError) and error.wait is not None:
            return min(error.wait * state.attempt_number, LONGEST_WAIT)
        return 2.0**state.attempt_number

    return Retrying(
        retry=retry_if_exception(worth_it),
        stop=stop_after_attempt(TRIES),
        wait=pause,
        sleep=sleep,
        reraise=True,
    )
