"""Runs git with the token and a fixed configuration, and turns its failures into errors with a remedy."""

import base64
import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from time import sleep

from git import Git
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from para_bot.errors import ServiceError
from para_bot.git.access import NEW_TOKEN, GitAccess

_MOST_SAID = 3000  # characters; push protection names the page and its address only after a long preamble
_TRANSIENT = re.compile(
    r"error: (5\d\d|429)|HTTP (5\d\d|429)|connect|resolve host|timed out|too slow|hung up|Empty reply"
    r"|due to timeout",  # GitHub's check of the workflow files in a push
    re.I,
)
_BAD_TOKEN = r"error: 401|Authentication failed|could not read Username"
_REMEDIES = (
    (r"push protection|cannot contain secrets",
     "GitHub's push protection takes some text for a secret, and no branch can be exempted from it. "
     "If it is a sample, allow it at the address that GitHub gives. If not, take it out of the source page."),
    (r"file (path|size|extension)s?\b.*(restrict|exceed|limit)|restricted file",
     "A push ruleset refuses a file, on any branch. Add Para bot to its bypass list, or `exclude` the page."),
    (r"without `?workflows?`? (permission|scope)",
     "A workflow file on the branch differs from the base branch's, and this token may not push those. "
     'Press "Update branch" on the pull request, or use a token with the `workflows` permission.'),
    (_BAD_TOKEN, NEW_TOKEN),
    (r"error: 403|permission.*denied|not granted",
     "Add `contents: write` to the job's `permissions`, or give the token write access."),
    (r"protected branch|rule violations|hook declined",
     "Exempt the branches `para/**` from the rule that refused the push."),
    (r"refs/heads/para' exists|directory file conflict",
     "Rename the branch `para`: it blocks `para/<lang>`."),
)  # fmt: skip


class GitError(ServiceError):
    """A git command failed. `transient` says whether it may succeed later."""

    def __init__(self, message: str, *, transient: bool) -> None:
        super().__init__(message)
        self.transient = transient


class QueuedError(GitError):
    """The branch cannot be pushed, because its pull request is in a merge queue."""


class GitRunner:
    """Runs git in the repository at `root`, whatever repository the environment points to."""

    def __init__(self, root: Path, access: GitAccess) -> None:
        self._git, self._root, self._access, self._token = Git(root), root, access, ""
        self._read_token()

    def _read_token(self) -> bool:
        """Give git the token that holds now, and return whether that is a new one."""
        old, self._token = self._token, self._access.token()
        self._git.update_environment(**_environment(self._root, self._access, self._token))
        return self._token != old

    def text(self, *args: str, stdin: bytes = b"", index: str = "") -> str:
        """Run a command, and return its output without the last newline."""
        return os.fsdecode(self.raw(*args, stdin=stdin, index=index)).removesuffix("\n")

    def raw(self, *args: str, stdin: bytes = b"", index: str = "", ok: Sequence[int] = (0,)) -> bytes:
        """Run a command, and return its output. `index` is another index file; `ok` are good exit codes."""
        with tempfile.TemporaryFile() as stream:
            stream.write(stdin)
            stream.seek(0)
            status, out, err = self._git.execute(
                ["git", *args],
                istream=stream,
                env={"GIT_INDEX_FILE": index} if index else None,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                start_new_session=True,  # a Ctrl-C is for Para bot, which then still has to push
            )
        if status not in ok:
            if (
                re.search(_BAD_TOKEN, err) and self._read_token()
            ):  # any command may fetch a file that it lacks
                return self.raw(*args, stdin=stdin, index=index, ok=ok)
            raise _failure(args[2] if args[0] == "-c" else args[0], err)
        return bytes(out)

    def retried(self, *args: str, stdin: bytes = b"") -> str:
        """Run a command that uses the network, and try again after a transient failure."""
        self._read_token()
        return Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, GitError) and error.transient),
            stop=stop_after_attempt(4),
            wait=wait_exponential(2),
            sleep=sleep,
            reraise=True,
        )(self.text, *args, stdin=stdin)


def _failure(command: str, stderr: str) -> GitError:
    said = " ".join(re.sub(r"(?m)^remote:|—{3,}", "", stderr).split())
    remedy = next((text for pattern, text in _REMEDIES if re.search(pattern, said, re.I)), "")
    if "queued for merging" in said:
        return QueuedError(f"git {command} failed: {said[:_MOST_SAID]}", transient=False)
    # A refusal may name a page, such as `connect.md`.
    transient = bool(_TRANSIENT.search(said)) and "GH013" not in said
    return GitError(f"git {command} failed: {said[:_MOST_SAID]} {remedy}".strip(), transient=transient)


def _environment(root: Path, access: GitAccess, token: str) -> dict[str, str]:
    """Return git's variables. The token is among them, so that it is in no file and no command line."""
    login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    header = f"http.{access.server_url}/.extraheader"
    config = [
        (header, ""),  # drops any header that the machine's config has
        (header, f"Authorization: Basic {login}"),
        ("credential.helper", ""),
        ("core.hooksPath", os.devnull),
        ("core.fsmonitor", "false"),
        ("gc.auto", "0"),
        ("maintenance.auto", "false"),
        ("http.lowSpeedLimit", "1"),
        ("http.lowSpeedTime", "300"),
    ]
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    env = {
        "GIT_DIR": str(root / ".git"),
        "GIT_WORK_TREE": str(root),
        "GIT_INDEX_FILE": str(root / ".git/index"),
        "GIT_AUTHOR_NAME": access.name,
        "GIT_AUTHOR_EMAIL": access.email,
        "GIT_COMMITTER_NAME": access.name,
        "GIT_COMMITTER_EMAIL": access.email,
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",
        "GIT_CONFIG_COUNT": str(first + len(config)),
    }
    for number, (key, value) in enumerate(config, first):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env
