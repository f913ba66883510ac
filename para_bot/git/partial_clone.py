"""A cached clone of another repository, which holds only the commits and files that were asked for."""

import base64
import hashlib
import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from time import sleep

from filelock import FileLock

from para_bot.errors import ServiceError, UsageError
from para_bot.git.access import SOURCE_TOKEN

_PAUSES = (1, 4)  # seconds before each further try
_HAS_HISTORY = "para-has-history"  # a file in the clone. Once it is there, no fetch is shallow
_PASSING = re.compile(
    r"(?i)(?:error:|HTTP) (?:5\d\d|429)|connect to|resolve host|timed out|hung up|early EOF"
)
_NO_SUCH_REF = re.compile(r"couldn't find remote ref|not our ref|unadvertised object")
_REMEDIES = {
    r"error: 30\d": "It has moved, and a token follows no redirect. Put its new address in `repository`.",
    r"error: 40[134]|Authentication failed|could not read Username|not found": (
        f"Check `repository`. If it is private, set {SOURCE_TOKEN} to a token that may read it."
    ),
    r"not appear to be a git repository": "Check `repository`.",
}
# These would point git to another repository, or have it write a token to a log.
_NOT_INHERITED = re.compile(
    r"GIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|SHALLOW_FILE|\w*OBJECT_DIR\w+|\w+_PATHSPECS"
    rf"|TRACE\w*|CURL_VERBOSE|CONFIG_PARAMETERS)|GITHUB_TOKEN|PARA_APP_KEY|PARA_INPUT_\w+|{SOURCE_TOKEN}"
)
_Settings = list[tuple[str, str]]


class _NoSuchRef(ServiceError):
    """The repository answered, and does not have what was asked for."""


class PartialClone:
    """Git is told of the remote only while it fetches, so no other command can download a missing file."""

    def __init__(self, url: str, token: str, cache: Path) -> None:
        self.url = url
        self.path = (cache / "sources" / hashlib.sha256(os.fsencode(url)).hexdigest()[:16]).absolute()
        # A public repository may turn down a token that is not for it, or may have moved.
        self._tokens = [token, ""] if token else [""]
        self._secrets = (_login(token), token) if token else ()

    def text(self, *args: str, lines: Iterable[str] = ()) -> str:
        """Run a command that needs no network, and return its output."""
        return os.fsdecode(self._output(*args, lines=lines)).removesuffix("\n")

    def commit_of(self, revision: str) -> str:
        """Return the id of a commit that is here, or else ""."""
        args = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return self._run(args).stdout.decode().strip()

    def blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        """Return the content of each file by its id, after one fetch of those that are not here."""
        self.fetch_blobs(ids := list(ids))
        output, found, at = self._output("cat-file", "--batch", lines=ids), {}, 0
        for blob in ids:
            start = output.index(b"\n", at) + 1
            end = start + int(output[at:start].split()[2])
            found[blob], at = output[start:end], end + 1
        return found

    def missing(self, ids: Iterable[str]) -> list[str]:
        listed = self._output("cat-file", "--batch-check", lines=sorted(set(ids))).decode().splitlines()
        return [line.split()[0] for line in listed if line.endswith(" missing")]

    def fetch_blobs(self, ids: Iterable[str]) -> None:
        if missing := self.missing(ids):
            self._fetch(missing, settings=[("fetch.negotiationAlgorithm", "noop")])

    def fetch_ref(self, ref: str) -> str:
        """Fetch a branch, a tag or a commit with no file's content. Return its commit, or "" for none."""
        kept = f"refs/para/{hashlib.sha256(ref.encode()).hexdigest()[:16]}"
        try:
            self._fetch([f"+{ref}:{kept}"], may_be_shallow=True)
        except _NoSuchRef:
            return ""
        return self.commit_of(kept)

    def fetch_history(self, commit: str) -> None:
        """Fetch the commits that lead to one, and from now on those that lead to any other."""
        (self.path / _HAS_HISTORY).touch()
        if (self.path / "shallow").exists():
            self._fetch([commit], "--depth=2147483647")  # unlike `--unshallow`, two runs may both do this

    def _fetch(
        self,
        wanted: list[str],
        *options: str,
        may_be_shallow: bool = False,
        settings: _Settings | None = None,
    ) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock"):
                self._prepare()
                if may_be_shallow and not (self.path / _HAS_HISTORY).exists():
                    options += ("--depth=1",)
                args = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--update-shallow",
                        "--filter=blob:none", "--stdin", *options, "source")  # fmt: skip
                said = self._try_fetch(args, wanted, settings or [])
                for pause in _PAUSES:
                    if _PASSING.search(said) and not _NO_SUCH_REF.search(said):
                        sleep(pause)
                        said = self._try_fetch(args, wanted, settings or [])
        except OSError as error:
            raise UsageError(
                f"The source's cache cannot be kept in {self.path.parent}: {error.strerror}."
                " Set PARA_CACHE to a folder that can be written."
            ) from None
        if said:
            remedy = next((text for sign, text in _REMEDIES.items() if re.search(sign, said)), "")
            kind = _NoSuchRef if _NO_SUCH_REF.search(said) else ServiceError
            raise kind(f"The source cannot be read from {self.url}. Git says: {said} {remedy}".strip())

    def _prepare(self) -> None:
        """Make the clone if it is not there, and clear the locks of a git that was killed."""
        for stale in (*self.path.glob("*.lock"), *self.path.glob("refs/para/*.lock")):
            stale.unlink()
        if not (self.path / "objects/pack").is_dir():
            self._output("init", "--quiet", "--bare", "--template=")

    def _try_fetch(self, args: tuple[str, ...], wanted: list[str], settings: _Settings) -> str:
        """Fetch with the token, or else without. Return why that failed, or "" if it did not."""
        failures = []
        for token in self._tokens:
            done = self._run(args, wanted, [*settings, *self._remote(token)])
            if not done.returncode:
                self._tokens = [token]
                return ""
            failures.append(self._complaint(done))
        return next(filter(_NO_SUCH_REF.search, failures), failures[0])

    def _remote(self, token: str) -> _Settings:
        """Return the settings for a fetch."""
        settings = [
            ("remote.source.url", self.url),
            ("remote.source.promisor", "true"),
            ("remote.source.partialCloneFilter", "blob:none"),
            ("protocol.version", "2"),
            ("fetch.recurseSubmodules", "false"),
            ("gc.autoDetach", "false"),
            ("maintenance.strategy", "gc"),  # the default of newer versions leaves a partial clone's packs
            ("http.lowSpeedLimit", "1"),
            ("http.lowSpeedTime", "120"),
        ]
        if self.url.startswith("/"):
            settings.append(("remote.source.uploadpack", "git -c uploadpack.allowFilter=true upload-pack"))
        if token:
            settings += [
                # After a redirect, git would send its further requests to the new host with this header.
                (f"http.{self.url}.followRedirects", "false"),
                (f"http.{self.url}.extraHeader", ""),
                (f"http.{self.url}.extraHeader", f"Authorization: Basic {_login(token)}"),
                ("credential.helper", ""),
            ]
        return settings

    def _output(self, *args: str, lines: Iterable[str] = ()) -> bytes:
        done = self._run(args, lines)
        if done.returncode:
            raise ServiceError(
                f"git {args[0]} failed in the cache of {self.url}: {self._complaint(done)}"
                f" Delete {self.path}, and run again."
            )
        return done.stdout

    def _run(
        self, args: tuple[str, ...], lines: Iterable[str] = (), settings: Iterable[tuple[str, str]] = ()
    ) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            ["git", f"--git-dir={self.path}", "--literal-pathspecs", *args],
            input=os.fsencode("".join(f"{line}\n" for line in lines)),
            env=_environment([("core.hooksPath", os.devnull), *settings]),
            capture_output=True,
            check=False,
        )

    def _complaint(self, done: subprocess.CompletedProcess[bytes]) -> str:
        said = done.stderr.decode(errors="replace")
        for secret in self._secrets:  # a server's message may repeat it
            said = said.replace(secret, "***")
        return " ".join(said.split())[:1000].rstrip(".") + "." if said.strip() else "nothing."


def _login(token: str) -> str:
    return base64.b64encode(f"x-access-token:{token}".encode()).decode()


def _environment(settings: _Settings) -> Mapping[str, str]:
    """Return git's variables. They carry the settings, so that no token is in a file or a command line."""
    env = {name: value for name, value in os.environ.items() if not _NOT_INHERITED.fullmatch(name)}
    count = int(env.get("GIT_CONFIG_COUNT") or 0)
    for key, value in settings:
        env[f"GIT_CONFIG_KEY_{count}"], env[f"GIT_CONFIG_VALUE_{count}"] = key, value
        count += 1
    return env | {
        "GIT_CONFIG_COUNT": str(count),
        "GIT_ALLOW_PROTOCOL": "https:http:ssh:file",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",
        "LC_ALL": "C",
    }
