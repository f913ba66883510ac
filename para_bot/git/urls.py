"""Reads the address of a remote repository, or of its forge."""

import re
from typing import NamedTuple

_LOGIN = r"(?:(?P<login>[^/]*)@)?"
_HOST = r"(?P<host>\w[\w.-]*|\[[0-9A-Fa-f:.]+\])"
_PATH = r"(?P<path>[\w~][\w.~%+/-]*)"
_URL = re.compile(rf"(?P<scheme>(?i:https?)|ssh|git)://{_LOGIN}{_HOST}(?P<port>:\d{{1,5}})?/{_PATH}", re.A)
_SHORT_SSH = re.compile(rf"{_LOGIN}{_HOST}:/?{_PATH}", re.A)  # git@host:owner/name


class Url(NamedTuple):
    """Where a repository is on the web. It has no place for a user or a password."""

    server: str  # such as https://github.com, also for `git@github.com:owner/name`
    repository: str  # such as owner/name
    is_http: bool
    is_plain: bool  # HTTP with no login, or SSH with at most a user's name; a config may hold no other


def parse_url(text: str) -> Url | None:
    """Return the parts of an HTTP, SSH or git URL; None for anything else, such as a local path."""
    if not (found := _URL.fullmatch(text) or _SHORT_SSH.fullmatch(text)):
        return None
    scheme, login, host = found.groupdict().get("scheme", ""), found["login"], found["host"]
    repository = found["path"].rstrip("/").removesuffix(".git")
    if scheme.lower() in ("http", "https"):
        return Url(f"{scheme}://{host}{found['port'] or ''}", repository, True, login is None)
    is_plain = scheme == "ssh" if login is None else bool(re.fullmatch(r"\w[\w.-]*", login, re.A))
    host = host.removeprefix("ssh.")  # GitHub's `ssh.github.com` serves no pages
    return Url(f"https://{host}", repository, False, is_plain and scheme != "git")


def server_of_api(api: str) -> str:
    """Return a forge's web address, given that of its API: `https://api.HOST`, or `https://HOST/api/v3`."""
    has_path = "/" in api.partition("://")[2]
    return re.sub(r"/api/v[13]$", "", api) if has_path else api.replace("://api.", "://", 1)
