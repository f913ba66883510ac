"""The forms of a `files` entry's `repository` and `ref`. None can pass for an option or a helper of git's."""

import re

from para_bot.errors import UsageError
from para_bot.git.urls import parse_url

ON_FORGE = re.compile(r"\w[\w.-]*/(?!\.+$)[\w.-]+", re.A)
LOCAL = re.compile(r"(?:file:///|/|\.\.?/)[^\x00-\x1f]*")
_REF = re.compile(r"\w[^\x00-\x20\x7f~^:?*\[\\]*")
_NOT_IN_REF = re.compile(r"\.\.|@\{|//|/\.|\.lock(?:/|$)|[./]$")


def is_ref(name: str) -> bool:
    """Return whether `name` can be a branch, a tag or a commit."""
    return bool(_REF.fullmatch(name)) and not _NOT_IN_REF.search(name)


def check_repository(repository: str, ref: str, key: str) -> None:
    """Raise `UsageError` unless both have a known form. The address is not repeated: it may hold a secret."""
    if ref and not repository:
        raise UsageError(f"`{key}.ref` is for a source in another repository. Name that as `repository`.")
    if ref and not is_ref(ref):
        raise UsageError(f"`{key}.ref` cannot be `{ref}`. Name a branch, a tag or a commit.")
    url = parse_url(repository)
    if (
        not repository
        or (url and url.is_plain)
        or ON_FORGE.fullmatch(repository)
        or LOCAL.fullmatch(repository)
    ):
        return
    if re.match(r"\w+://[^/]*@", repository):
        raise UsageError(
            f"`{key}.repository` holds a login. Remove it, and put the token in PARA_SOURCE_TOKEN."
        )
    raise UsageError(
        f"`{key}.repository` must be `owner/name`, an https, http or ssh URL, or a path that starts"
        " with `/`, `./` or `../`."
    )
