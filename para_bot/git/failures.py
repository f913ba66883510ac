"""What git's complaints mean: whether to try again, and what a person can do about them."""

import re
from typing import Literal

from para_bot.git.access import NEW_TOKEN, SOURCE_TOKEN
from para_bot.git.runner import GitError

RemoteKind = Literal["forge", "source"]  # the repository with the pull requests, or one that is only read
BAD_TOKEN = r"error: 401|Authentication failed|could not read Username"
NO_SUCH_REF = re.compile(r"couldn't find remote ref|not our ref|unadvertised object")
_TRANSIENT = re.compile(
    r"(?i)(?:error:|HTTP) (?:5\d\d|429)|connect|resolve host|timed out|too slow|hung up|early EOF|Empty reply"
    r"|due to timeout"  # GitHub's check of the workflow files in a push
)
_REMEDIES: tuple[tuple[RemoteKind, str, str], ...] = (
    ("forge", r"push protection|cannot contain secrets",
     "GitHub's push protection takes some text for a secret, and no branch can be exempted from it. "
     "If it is a sample, allow it at the address that GitHub gives. If not, take it out of the source page."),
    ("forge", r"file (path|size|extension)s?\b.*(restrict|exceed|limit)|restricted file",
     "A push ruleset refuses a file, on any branch. Add Para bot to its bypass list, or `exclude` the page."),
    ("forge", r"without `?workflows?`? (permission|scope)",
     "A workflow file on the branch differs from the base branch's, and this token may not push those. "
     'Press "Update branch" on the pull request, or use a token with the `workflows` permission.'),
    ("forge", BAD_TOKEN, NEW_TOKEN),
    ("forge", r"error: 403|permission.*denied|not granted",
     "Add `contents: write` to the job's `permissions`, or give the token write access."),
    ("forge", r"protected branch|rule violations|hook declined",
     "Exempt the branches `para/**` from the rule that refused the push."),
    ("forge", r"refs/heads/para' exists|directory file conflict",
     "Rename the branch `para`: it blocks `para/<lang>`."),
    ("forge", r"error: 30\d",
     "The repository has moved, and a token follows no redirect. "
     "Put its new name in GITHUB_REPOSITORY, or its new server in GITHUB_SERVER_URL."),
    ("source", r"error: 30\d",
     "It has moved, and a token follows no redirect. Put its new address in `repository`."),
    ("source", rf"{BAD_TOKEN}|error: 40[34]|not found",
     f"Check `repository`. If it is private, set {SOURCE_TOKEN} to a token that may read it."),
    ("source", r"not appear to be a git repository", "Check `repository`."),
)  # fmt: skip


class QueuedError(GitError):
    """The branch cannot be pushed, because its pull request is in a merge queue."""


def is_transient(said: str, url: str) -> bool:
    """Whether a failure may pass. The name of a repository or a page, such as `connect.md`, is no sign."""
    is_refusal = "GH013" in said or NO_SUCH_REF.search(said)
    return not is_refusal and bool(_TRANSIENT.search(said.replace(url, "")))


def remedy(said: str, kind: RemoteKind) -> str:
    """Return what to do about a failure, or "" if that is not known."""
    return next((text for of, sign, text in _REMEDIES if of == kind and re.search(sign, said, re.I)), "")
