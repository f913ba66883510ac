"""Runs git in Para bot's own clones, through GitPython: with a token, no hooks, no prompts and retries."""

import base64
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import sleep

from para_bot.git.access import SOURCE_TOKEN, GitAccess
from para_bot.git.failures import BAD_TOKEN, NO_SUCH_REF, QueuedError, is_transient, remedy
from para_bot.git.runner import LOCATION, PATHSPECS, Finished, Git, GitError

_MOST_SAID = 3000  # characters; push protection names the page and its address only after a long preamble
# Besides: those that have git write a token to a log, those that override its config, and the secrets.
_NOT_INHERITED = re.compile(
    rf"{LOCATION}|{PATHSPECS}|GIT_(?:TRACE\w*|CURL_VERBOSE|CONFIG_PARAMETERS)"
    rf"|GITHUB_TOKEN|PARA_APP_KEY|PARA_INPUT_\w+|{SOURCE_TOKEN}"
)


class PrivateGit(Git):
    """Runs git in `git_dir`, whatever the environment points to. The token goes to `url` alone."""

    _PAUSES: Sequence[int]  # seconds before each further try
    _CONFIG: Mapping[str, str]
    _IGNORES_CTRL_C = False

    def __init__(self, folder: Path, git_dir: Path, url: str, env: Mapping[str, str]) -> None:
        super().__init__(folder, strict=True)
        self.git_dir, self.url, self._env, self._token = git_dir, url, env, ""

    def retried(self, *args: str, stdin: bytes = b"") -> str:
        """Run a command that uses the network, and try again after a transient failure."""
        for pause in self._PAUSES:
            try:
                return self._try(args, stdin)
            except GitError as error:
                if not error.transient:
                    raise
            sleep(pause)
        return self._try(args, stdin)

    def _try(self, args: tuple[str, ...], stdin: bytes) -> str:
        raise NotImplementedError

    def _start(self, args: tuple[str, ...], stdin: bytes, env: Mapping[str, str]) -> Finished:
        import git  # without the program, it fails on import

        env = {**self._variables(), **self._env, **env}
        # GitPython can add a variable, but cannot take one away.
        dropped = [f"-u{name}" for name in os.environ if _NOT_INHERITED.fullmatch(name) and name not in env]
        with tempfile.TemporaryFile() as stream:
            stream.write(stdin)
            stream.seek(0)
            status, output, errors = git.Git(self.folder).execute(
                [*(["env", *dropped] if dropped else []), "git", *args],
                istream=stream,
                env=env,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                start_new_session=self._IGNORES_CTRL_C,
            )
        for secret in (_login(self._token), self._token) if self._token else ():  # a server may repeat it
            errors = errors.replace(secret, "***")
        return Finished(status, bytes(output), errors)

    def _variables(self) -> dict[str, str]:
        """Return git's variables. They carry the config, so that no token is in a file or a command line."""
        config = [
            ("core.hooksPath", os.devnull),
            ("core.fsmonitor", "false"),
            ("http.lowSpeedLimit", "1"),
            *self._CONFIG.items(),
        ]
        if self._token:
            config += [
                # After a redirect, git would send its further requests to the new host with this header.
                (f"http.{self.url}.followRedirects", "false"),
                (f"http.{self.url}.extraHeader", ""),  # drops any header that the machine's config has
                (f"http.{self.url}.extraHeader", f"Authorization: Basic {_login(self._token)}"),
                ("credential.helper", ""),
            ]
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        env = {
            "GIT_DIR": str(self.git_dir),
            "GIT_ALLOW_PROTOCOL": "https:http:ssh:file",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_ASKPASS": "",
            "GIT_CONFIG_COUNT": str(first + len(config)),
        }
        for number, (key, value) in enumerate(config, first):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return env


class ForgeGit(PrivateGit):
    """For the clone of the repository that gets the pull requests. Its token may change during a run."""

    _PAUSES = (2, 4, 8)
    _CONFIG: Mapping[str, str] = {
        "gc.auto": "0",
        "maintenance.auto": "false",
        "http.lowSpeedTime": "300",
        "core.looseCompression": "0",  # the clone does not outlast the run, and a push compresses anyway
        "pack.window": "0",  # a push holds different pages, so the search for deltas among them is in vain
    }
    _IGNORES_CTRL_C = True  # that is for Para bot, which then still has to push

    def __init__(self, root: Path, access: GitAccess) -> None:
        env = {"GIT_WORK_TREE": str(root)}
        for role in ("AUTHOR", "COMMITTER"):
            env |= {f"GIT_{role}_NAME": access.name, f"GIT_{role}_EMAIL": access.email}
        super().__init__(root, root / ".git", access.url, env)
        self._access = access
        self._renew_token()

    def _renew_token(self) -> bool:
        """Take the token that holds now, and return whether that is a new one."""
        old, self._token = self._token, self._access.token()
        return self._token != old

    def _try(self, args: tuple[str, ...], stdin: bytes) -> str:
        self._renew_token()
        return self.text(*args, stdin=stdin)

    def _start(self, args: tuple[str, ...], stdin: bytes, env: Mapping[str, str]) -> Finished:
        while True:  # any command may fetch a file that the clone lacks
            done = super()._start(args, stdin, env)
            if not (done.status and re.search(BAD_TOKEN, done.errors) and self._renew_token()):
                return done

    def _failure(self, command: str, said: str) -> GitError:
        message = f"git {command} failed: {said[:_MOST_SAID]}"
        if "queued for merging" in said:
            return QueuedError(message, said)
        message = f"{message} {remedy(said, 'forge')}".strip()
        return GitError(message, said, transient=is_transient(said, self.url))


class SourceGit(PrivateGit):
    """For the cached clone of another repository. Without a token, the user's own credentials apply."""

    _PAUSES = (1, 4)
    _CONFIG: Mapping[str, str] = {
        "protocol.version": "2",
        "gc.autoDetach": "false",
        "maintenance.strategy": "gc",  # the default of newer versions leaves a partial clone's packs
        "http.lowSpeedTime": "120",
    }

    def __init__(self, git_dir: Path, url: str, token: str) -> None:
        super().__init__(Path(), git_dir, url, {})
        # A public repository may turn down a token that is not for it, or may have moved.
        self._tokens = [token, ""] if token else [""]

    def _try(self, args: tuple[str, ...], stdin: bytes) -> str:
        """Run the command with the token, or else without. Whichever works is used from then on."""
        failures = []
        for token in self._tokens:
            self._token = token
            try:
                output = self.text(*args, stdin=stdin)
            except GitError as error:
                failures.append(error)
            else:
                self._tokens = [token]
                return output
        raise next((error for error in failures if NO_SUCH_REF.search(error.said)), failures[0])

    def _failure(self, command: str, said: str) -> GitError:
        said = (said[:_MOST_SAID].rstrip(".") or "nothing") + "."
        if command == "fetch":
            message = f"The source cannot be read from {self.url}. Git says: {said} {remedy(said, 'source')}"
            return GitError(message.strip(), said, transient=is_transient(said, self.url))
        advice = f"Delete {self.git_dir}, and run again."
        return GitError(f"git {command} failed in the cache of {self.url}: {said} {advice}", said)


def _login(token: str) -> str:
    return base64.b64encode(f"x-access-token:{token}".encode()).decode()
