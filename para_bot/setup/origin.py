"""Finds the repository and the commit that this copy of Para bot was installed from."""

import re
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import msgspec
from msgspec import Struct

from para_bot.git.local import remote_url
from para_bot.git.runner import Git
from para_bot.git.urls import parse_url

_COMMIT = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"
_PATH = r"\w[\w.-]*(?:/[\w.][\w.-]*)*"  # nothing that YAML or a shell would read as syntax
_ARCHIVE = re.compile(rf"(.+)/archive/({_COMMIT})\.(?:zip|tar\.gz)(?:[?#].*)?")


class UnknownOriginError(Exception):
    """No runner could fetch this copy, or nothing says where from. The message is the reason, as a clause."""


@dataclass(frozen=True)
class Address:
    """Where a repository is on the web. It has no place for a user or a password."""

    server: str  # such as https://github.com
    repository: str  # such as owner/name


@dataclass(frozen=True)
class Origin:
    """The commit that a workflow should run."""

    address: Address
    commit: str
    folder: str = ""  # the one with action.yml, if that is not the top


class _Revision(Struct, frozen=True):
    vcs: str
    commit_id: str


class _DirectUrl(Struct, frozen=True):
    """An installer's `direct_url.json` (PEP 610)."""

    url: str
    vcs_info: _Revision | None = None
    dir_info: dict[str, object] | None = None
    subdirectory: str = ""


def installed_origin() -> Origin:
    """Return the origin of the installed package. Raises `UnknownOriginError`."""
    try:
        return origin_from(distribution("para-bot").read_text("direct_url.json") or "")
    except PackageNotFoundError:
        raise UnknownOriginError("it runs without being installed") from None


def origin_from(direct_url: str) -> Origin:
    """Return the origin that the text of a `direct_url.json` tells of. Raises `UnknownOriginError`."""
    try:
        record = msgspec.json.decode(direct_url, type=_DirectUrl)
    except msgspec.DecodeError:
        raise UnknownOriginError("its installer kept no record of that") from None
    commit = record.vcs_info.commit_id if record.vcs_info and record.vcs_info.vcs == "git" else ""
    if record.url.startswith("file:") and (commit or record.dir_info is not None):
        folder = Path(url2pathname(urlsplit(record.url).path), record.subdirectory)
        return _from_checkout(folder, commit or "HEAD")
    if archive := _ARCHIVE.fullmatch(record.url):
        return _origin(archive[1], archive[2], "")
    return _origin(record.url, commit, record.subdirectory)


def address_of(url: str) -> Address | None:
    """Return the web address that a git URL stands for, or None for a local path or an SSH alias."""
    found = parse_url(re.sub(r"[?#].*", "", url))
    if not (found and re.fullmatch(_PATH, found.repository)):
        return None
    server = found.server.lower()
    if "[" in server or not (found.is_http or "." in server):
        return None
    return Address(server, found.repository)


def home_of(root: Path) -> Address | None:
    """Return the address of the repository that is checked out at `root`, if it has one."""
    return address_of(remote_url(root))


def _from_checkout(folder: Path, revision: str) -> Origin:
    """Return the checkout's commit, on a remote that is known to have it."""
    git = Git(folder)
    if not git.text("ls-tree", revision, "action.yml"):
        raise UnknownOriginError("it was installed from a folder that is no git checkout of it")
    commit = git.text("rev-parse", revision)
    for remote in sorted(git.text("remote").split(), key=lambda name: name != "origin"):
        url = remote_url(folder, remote)
        if address_of(url) and git.text("for-each-ref", "--contains", commit, f"refs/remotes/{remote}"):
            return _origin(url, commit, git.text("rev-parse", "--show-prefix"))
    raise UnknownOriginError(
        "the commit of the checkout that it was installed from is not pushed to a server"
    )


def _origin(url: str, commit: str, folder: str) -> Origin:
    address, folder = address_of(url), folder.strip("/")
    if not (address and re.fullmatch(_COMMIT, commit) and re.fullmatch(_PATH, f"top/{folder}".rstrip("/"))):
        raise UnknownOriginError("it was not installed from a commit on a git server")
    return Origin(address, commit, folder)
