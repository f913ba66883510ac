"""A docs repository on a forge, with what people do to it and what they see. It suits both forges."""

import io
import json
import os
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import httpx
import yaml

from para_bot.cli import main
from tests.fakes.github import git
from tests.fakes.model_server import FakeOllama, pseudo
from tests.real.gitea import wait_for

Json = dict[str, Any]
BRANCH = "para/fr"
GUIDE_EN, GUIDE, INDEX_EN, INDEX = (
    "docs/en/guide.md",
    "docs/fr/guide.md",
    "docs/en/index.md",
    "docs/fr/index.md",
)
FIRST, SECOND, THIRD = "Install the program first.", "Then open a new window.", "Close it when you are done."
WELCOME, CODE = "Welcome to the manual.", "Run `make` now."
NEW, MINE = "Press the green button.", "Installez d’abord le programme."
PAGES = {
    GUIDE_EN: f"# The guide\n\n{FIRST}\n\n{SECOND}\n\n{THIRD}\n",
    INDEX_EN: f"# Home page\n\n{WELCOME}\n",
}


def botches(text: str) -> str:
    """A model that ruins CODE beyond use, however it is asked, and translates all else."""
    return pseudo(text).replace(pseudo("Run"), "https://example.org/made-up")


@dataclass(frozen=True)
class Run:
    code: int
    log: str
    summary: str
    outputs: dict[str, str]
    asked: list[str]  # the texts that were sent to be translated


class Project:
    """`tokens` has the bot's as `para`, a writer's as `ana` and an outsider's as `eve`."""

    branch = BRANCH  # the one that is meant where none is named

    def __init__(
        self,
        folder: Path,
        model: FakeOllama,
        api_url: str,
        repository: str,
        tokens: dict[str, str],
        object_format: str = "sha1",
    ) -> None:
        self.folder, self.model, self.tokens = folder, model, tokens
        self.is_gitea = api_url.endswith("/v1")
        self._api = httpx.Client(base_url=f"{api_url}/repos/{repository}", timeout=60)
        server = api_url.partition("/api/")[0]
        self.env = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": api_url,
            "GITHUB_SERVER_URL": server,
            "GITHUB_REPOSITORY": repository,
            "GITHUB_TOKEN": tokens["para"],
            "PARA_CACHE": str(folder / "cache"),
        }
        self.remote = f"{server}/{repository}.git".replace("://", f"://ana:{tokens['ana']}@")
        self.clone = folder / "ana"
        self.clone.mkdir()
        git(self.clone, "init", "-q", "--template=", "-b", "main", f"--object-format={object_format}")
        self.commit(PAGES | {".para.yml": self.config()}, "main")
        wait_for(lambda: self.call("GET", "/pulls", check=False).is_success, "first push")

    def config(self, **keys: Any) -> str:
        return yaml.safe_dump(sort_keys=False, data={
            "languages": ["fr"],
            "files": [{"source": "docs/en", "target": "docs/{lang}/{path}"}],
            "model": {"name": self.model.model, "url": self.model.url, "concurrency": 1},
            "validator": {"enabled": False, "rounds": 1},
            "checks": {"language": False},
            "typography": False,
        } | keys)  # fmt: skip

    def configure(self, **keys: Any) -> None:
        self.push({".para.yml": self.config(**keys)})

    def run(self, *args: str, event: str = "push", payload: Json | None = None, code: int | None = 0) -> Run:
        files = {
            name: self.folder / name for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "GITHUB_EVENT_PATH")
        }
        for path, text in zip(files.values(), ("", "", json.dumps(payload or {})), strict=True):
            path.write_text(text)
        env = {"GITHUB_EVENT_NAME": event, "GITHUB_REF": "refs/heads/main", "GITHUB_RUN_ID": "7"} | self.env
        before = len(self.model.chats)
        env |= {name: str(path) for name, path in files.items()}
        with patch.dict(os.environ, env), redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            exit_code = main(["run", *args])
        log = output.getvalue()
        assert code in (None, exit_code), log
        assert "Traceback" not in log, log
        summary, outputs, _ = (path.read_text() for path in files.values())
        assert self.env["GITHUB_TOKEN"] not in log + summary + outputs
        asked = [x["messages"][-1]["content"] for x in self.model.chats[before:] if not x.get("format")]
        return Run(exit_code, log, summary, dict(x.split("=", 1) for x in outputs.splitlines()), asked)

    # Git, as ana

    def tip(self, branch: str = "") -> str:
        """Empty if the branch is gone."""
        branch = branch or self.branch
        git(self.clone, "fetch", "-q", "--prune", self.remote, "+refs/heads/*:refs/remotes/origin/*")
        return git(self.clone, "for-each-ref", "--format=%(objectname)", f"refs/remotes/origin/{branch}")

    def read(self, path: str, branch: str = "") -> str:
        return git(self.clone, "show", f"{self.tip(branch)}:{path}") + "\n"

    def diff(self, branch: str = "") -> list[str]:
        """The files of the pull request, apart from state."""
        names = git(
            self.clone, "diff", "--name-only", "--no-renames", "-z", f"origin/main...{self.tip(branch)}"
        )
        return [name for name in names.split("\0") if name and not name.startswith(".para/")]

    def has_commit(self, commit: str, branch: str = BRANCH) -> bool:
        return commit in git(self.clone, "rev-list", self.tip(branch))

    def push(self, files: dict[str, str | None], branch: str = "main") -> str:
        """None deletes a file."""
        git(self.clone, "checkout", "-q", "--detach", self.tip(branch) or self.tip("main"))
        return self.commit(files, branch)

    def edit(self, path: str, old: str, new: str, branch: str = "main") -> str:
        text = self.read(path, branch)
        assert old in text
        return self.push({path: text.replace(old, new)}, branch)

    def correct(self, source: str, text: str, branch: str = BRANCH) -> str:
        """Replace the guide's translation of `source` by hand."""
        return self.edit(GUIDE, pseudo(source), text, branch)

    def commit(self, files: dict[str, str | None], branch: str) -> str:
        for name, text in files.items():
            path = self.clone / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_bytes(text.encode())
        git(self.clone, "add", "-A")
        git(self.clone, "commit", "-q", "--allow-empty", "-m", "Edit by hand")
        git(self.clone, "push", "-q", self.remote, f"HEAD:refs/heads/{branch}")
        return git(self.clone, "rev-parse", "HEAD")

    def delete_branch(self) -> None:
        git(self.clone, "push", "-q", self.remote, f":{BRANCH}")

    # The forge's pages

    def call(
        self, verb: str, path: str, body: Any = None, who: str = "ana", check: bool = True
    ) -> httpx.Response:
        response = self._api.request(
            verb, path, json=body, headers={"Authorization": f"token {self.tokens[who]}"}
        )
        assert response.is_success or not check, response.text
        return response

    def pulls(self, state: str = "open") -> list[Json]:
        return sorted(self.call("GET", f"/pulls?state={state}").json(), key=lambda pull: pull["number"])

    def pull(self) -> Json:
        [pull] = self.pulls()
        return pull

    def reviews(self, number: int = 1) -> list[str]:
        return [x["body"] for x in self.call("GET", f"/pulls/{number}/reviews").json() if x["body"]]

    def inline(self, number: int = 1) -> list[tuple[str, int, str]]:
        if not self.is_gitea:
            comments = self.call("GET", f"/pulls/{number}/comments").json()
            return [(x["path"], x["original_line"], x["body"]) for x in comments]
        reviews = self.call("GET", f"/pulls/{number}/reviews").json()
        lists = (self.call("GET", f"/pulls/{number}/reviews/{x['id']}/comments").json() for x in reviews)
        return [(x["path"], x["position"], x["body"]) for comments in lists for x in comments]

    def replies(self, number: int = 1) -> list[str]:
        texts = [x["body"] for x in self.call("GET", f"/issues/{number}/comments").json()]
        texts += [body for _, _, body in self.inline(number)]
        return [text for text in texts if text.startswith("<!-- para-bot answer")]

    def status(self, branch: str = BRANCH) -> tuple[str, str]:
        last = max(self.call("GET", f"/commits/{self.tip(branch)}/statuses").json(), key=lambda x: x["id"])
        return last.get("state") or last["status"], last["description"]

    def comment(self, text: str, who: str = "ana", number: int = 1) -> int:
        return self.call("POST", f"/issues/{number}/comments", {"body": text}, who).json()["id"]

    def comment_on_line(self, text: str, line: int, **fields: Any) -> None:
        where = {"path": GUIDE, "body": text, "new_position" if self.is_gitea else "line": line} | fields
        if self.is_gitea:
            self._await_head(1)
            self.call(
                "POST", "/pulls/1/reviews", {"event": "COMMENT", "commit_id": self.tip(), "comments": [where]}
            )
        else:
            self.call("POST", "/pulls/1/comments", where | {"commit_id": self.tip()})

    def approve(self, who: str = "ana", number: int = 1) -> int:
        self._await_head(number)
        review = {"event": "APPROVED" if self.is_gitea else "APPROVE", "commit_id": self.tip()}
        return self.call("POST", f"/pulls/{number}/reviews", review, who).json()["id"]

    def _await_head(self, number: int) -> None:
        tip = self.tip()
        wait_for(lambda: tip in git(self.clone, "ls-remote", self.remote, f"refs/pull/{number}/head"), "head")

    def merge(self, method: str = "squash", number: int = 0) -> None:
        number = number or self.pull()["number"]
        if self.is_gitea:
            self._await_head(number)
            wait_for(
                lambda: self.call("POST", f"/pulls/{number}/merge", {"Do": method}, check=False).is_success,
                "merge",
            )
        else:
            self.call("PUT", f"/pulls/{number}/merge", {"merge_method": method})

    def close(self) -> None:
        self.call("PATCH", f"/pulls/{self.pull()['number']}", {"state": "closed"})
