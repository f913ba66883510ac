"""A loopback GitHub with one repository, as strict as the real one is documented or reported to be."""

import itertools
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from tests.fakes.github_http import BOT, Call, Hook, Refusal, Token, Wire, route

__all__ = ["BOT", "FakeGitHub", "Hook", "Refusal", "Token", "git"]

Json = dict[str, Any]
# An app may push a workflow file only if some branch has that very file already.
_PRE_RECEIVE = r"""#!/bin/sh
case $REMOTE_USER in *'[bot]') ;; *) exit 0 ;; esac
while read -r old new ref; do
  git ls-tree -r "$new" .github/workflows 2>/dev/null | while read -r mode kind sha path; do
    for tip in $(git for-each-ref --format='%(objectname)' refs/heads); do
      [ "$(git rev-parse -q --verify "$tip:$path")" = "$sha" ] && continue 2
    done
    echo "refusing to allow a GitHub App to create or update workflow" \
      "\`$path\` without \`workflows\` permission"
    exit 1
  done || exit 1
done
"""


def git(folder: Path, *args: str, who: str = "ana", **variables: str) -> str:
    """Git as a person, whatever this machine's config says."""
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": who, f"GIT_{role}_EMAIL": f"{who}@example.com"}
    done = subprocess.run(["git", *args], cwd=folder, env=env | variables, capture_output=True, check=False)
    assert done.returncode == 0, f"git {args}: {done.stdout.decode()}{done.stderr.decode()}"
    return done.stdout.decode().removesuffix("\n")


def _invalid(message: str) -> Refusal:
    return Refusal(
        422, "Validation Failed", {"resource": "PullRequest", "code": "custom", "message": message}
    )


def _check_size(body: str) -> None:
    if len(body) > 65536:
        raise _invalid("body is too long (maximum is 65536 characters)")


def _numbered(items: list[Json], number: str) -> Json:
    if found := next((x for x in items if x["number"] == int(number)), None):
        return found
    raise Refusal(404, "Not Found")


class FakeGitHub(Wire):
    """`ana` may write and `eve` may only read. Each person's token is `token-<name>`."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.token = "ghs_secret0123456789"
        self.tokens = {self.token: Token(BOT)} | {f"token-{x}": Token(x) for x in ("ana", "eve", "lint[bot]")}
        self.access = {"ana": "write", "eve": "read"}
        self.actions_may_open_pulls = True
        self.is_private = True
        self.has_drafts = True
        self.merge_methods = {"merge", "squash", "rebase"}
        self.required_statuses: set[str] = set()  # the base's protection, which `admins` may bypass
        self.admins: set[str] = set()
        self.check_runs: dict[str, list[Json]] = defaultdict(list)  # by commit
        self.workflow_runs: dict[str, list[Json]] = defaultdict(list)
        self.verified: set[str] = set()  # the commits that GitHub signed
        self.workflow_inputs = {"languages", "paths", "continues"}  # that translate.yml declares
        self.dispatches: list[Json] = []
        self.names_merge_commits = True  # not from the API's version 2026-03-10 on
        self.pulls: list[Json] = []
        self.issues: list[Json] = []  # they share their numbers with the pull requests
        self.has_issues = True
        self.labels: set[str] = set()
        self.reactions: set[tuple[int, str]] = set()
        self.statuses: dict[str, list[Json]] = defaultdict(list)
        self._reviews: dict[int, list[Json]] = defaultdict(list)
        self._comments: dict[int, list[Json]] = defaultdict(list)
        self._inline: dict[int, list[Json]] = defaultdict(list)
        self._ids = itertools.count(100)
        self.bare = folder / f"{self.repository}.git"
        (self.bare / "hooks").mkdir(parents=True)
        git(self.bare, "init", "-q", "--bare", "--template=", "-b", "main")
        with (self.bare / "config").open("a") as config:
            config.write(
                "[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n"
                "[receive]\nhideRefs = refs/pull\nautogc = false\n"
            )
        (self.bare / "hooks/pre-receive").write_text(_PRE_RECEIVE)
        (self.bare / "hooks/pre-receive").chmod(0o755)

    def _tip(self, branch: str) -> str:
        return git(self.bare, "for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}")

    def after_push(self) -> None:
        for pull in self.pulls:
            if pull["state"] == "open" and pull["head"]["repo"] == pull["base"]["repo"]:
                if tip := self._tip(pull["head"]["ref"]):
                    pull["head"]["sha"] = tip
                    git(self.bare, "update-ref", f"refs/pull/{pull['number']}/head", tip)
                else:
                    pull["state"] = "closed"

    def _user(self, login: str) -> Json:
        return {"login": login, "id": len(login), "type": "Bot" if login.endswith("[bot]") else "User"}

    def _written(self, call: Call, body: str) -> Json:
        _check_size(body)
        number = next(self._ids)
        stamp = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        address = f"{self.url}/comment/{number}"
        return {
            "id": number,
            "body": body,
            "user": self._user(call.login),
            "html_url": address,
            "created_at": stamp,
        }

    @route("GET", "")
    def get_repository(self, call: Call) -> Json:
        return {"full_name": self.repository, "default_branch": "main", "private": self.is_private}

    @route("GET", "/installation", 200, "app")
    def get_installation(self, call: Call) -> Json:
        return {"id": 5}

    @route("POST", "/app/installations/{installation_id}/access_tokens", 201, "app")
    def create_token(self, call: Call, installation: str) -> Json:
        if (installation, call.body) != ("5", {"repositories": ["docs"]}):
            raise Refusal(404, "Not Found")
        token = f"ghs_minted{next(self._ids)}"
        self.tokens[token] = Token("translator[bot]", frozenset({"contents", "pull-requests", "statuses"}))
        return {"token": token}

    @route("POST", "/actions/workflows/{workflow_id}/dispatches", 204, "actions")
    def dispatch(self, call: Call, file: str) -> None:
        if (file, call.body["ref"]) != ("translate.yml", "main"):
            raise Refusal(404, "Not Found")
        if unknown := call.body["inputs"].keys() - self.workflow_inputs:
            raise Refusal(422, f"Unexpected inputs provided: {sorted(unknown)}")
        self.dispatches.append({"inputs": call.body["inputs"]})

    @route("GET", "/issues/{issue_number}/events")
    def list_events(self, call: Call, number: str) -> list[Json]:
        commit = self.get_pull(call, number)["merge_commit_sha"]
        return [{"event": "merged", "commit_id": commit}] if commit else []

    @route("GET", "/collaborators/{username}/permission")
    def get_permission(self, call: Call, login: str) -> Json:
        if login not in self.access:
            raise Refusal(404, f"{login} is not a user")
        return {"permission": self.access[login]}

    @route("GET", "/pulls")
    def list_pulls(self, call: Call) -> list[Json]:
        state, head = call.query.get("state", "open"), call.query.get("head", "")
        by_change = sorted(self.pulls, key=lambda pull: pull.get("updated_at", ""))
        return [
            {key: x for key, x in pull.items() if self.names_merge_commits or key != "merge_commit_sha"}
            for pull in reversed(by_change if call.query.get("sort") == "updated" else self.pulls)
            if state in ("all", pull["state"])
            and (":" not in head or head == pull["head"]["label"])
            and call.query.get("base") in (None, pull["base"]["ref"])
        ]

    def get_pull(self, call: Call | None, number: str) -> Json:
        return _numbered(self.pulls, number)

    @route("GET", "/pulls/{pull_number}")
    def show_pull(self, call: Call, number: str) -> Json:
        """Only this route tells whether it can be merged."""
        pull = self.get_pull(call, number)
        state = "draft" if pull["draft"] else "blocked" if self._is_blocked(pull) else "clean"
        return {"mergeable": True, "mergeable_state": state} | pull

    def _is_blocked(self, pull: Json) -> bool:
        latest = {x["context"]: x["state"] for x in self.statuses[pull["head"].get("sha", "")]}
        return any(latest.get(name) != "success" for name in self.required_statuses)

    @route("POST", "/pulls", 201, "pull-requests")
    def create_pull(self, call: Call) -> Json:
        head, base, label = call.body["head"], call.body["base"], f"acme:{call.body['head']}"
        if call.login == BOT and not self.actions_may_open_pulls:
            raise Refusal(403, "GitHub Actions is not permitted to create or approve pull requests.")
        if call.body.get("draft") and not self.has_drafts:
            raise _invalid("Draft pull requests are not supported in this repository.")
        if not (self._tip(head) and self._tip(base)):
            raise Refusal(
                422, "Validation Failed", {"resource": "PullRequest", "field": "head", "code": "invalid"}
            )
        existing = self.list_pulls(Call("", {"head": label, "base": base}, None))
        if any(pull["head"]["repo"] == pull["base"]["repo"] for pull in existing):
            raise _invalid(f"A pull request already exists for {label}.")
        if not git(self.bare, "rev-list", f"{base}..{head}"):
            raise _invalid(f"No commits between {base} and {head}")
        _check_size(call.body.get("body", ""))
        number, repository = len(self.pulls + self.issues) + 1, {"full_name": self.repository}
        self.pulls.append({
            "number": number, "state": "open", "title": call.body["title"], "body": call.body.get("body"),
            "html_url": f"{self.url}/{self.repository}/pull/{number}", "user": self._user(call.login),
            "draft": call.body.get("draft", False), "merged_at": None, "merge_commit_sha": None,
            "closed_at": None,
            "labels": [], "requested_reviewers": [], "requested_teams": [],
            "head": {"ref": head, "label": label, "repo": repository},
            "base": {"ref": base, "label": f"acme:{base}", "repo": repository},
        })  # fmt: skip
        self.after_push()
        return self.pulls[-1]

    @route("PATCH", "/pulls/{pull_number}", 200, "pull-requests")
    def edit_pull(self, call: Call, number: str) -> Json:
        _check_size(call.body.get("body", ""))
        self.get_pull(call, number).update(call.body)
        if "state" in call.body:
            self.get_pull(call, number)["closed_at"] = self._now() if call.body["state"] == "closed" else None
        return self.get_pull(call, number)

    def _now(self) -> str:
        """A second passes with each request."""
        return f"{datetime(2026, 1, 1) + timedelta(seconds=len(self.requests)):%Y-%m-%dT%H:%M:%SZ}"

    @route("PUT", "/pulls/{pull_number}/merge", 200, "contents")
    def merge_pull(self, call: Call, number: str) -> Json:
        pull = self.get_pull(call, number)
        head, base = pull["head"]["sha"], pull["base"]["ref"]
        if pull["state"] != "open" or pull["draft"]:
            raise Refusal(405, "Pull Request is not mergeable")
        if call.body.get("sha", head) != head:
            raise Refusal(409, "Head branch was modified. Review and try the merge again.")
        if call.body["merge_method"] not in self.merge_methods:
            raise Refusal(
                405, f"{call.body['merge_method'].title()} merges are not allowed on this repository."
            )
        if self._is_blocked(pull) and call.login not in self.admins:
            raise Refusal(405, "Required status checks are expected.")
        steps = {
            "merge": [("merge", "--no-ff", head)],
            "squash": [("merge", "--squash", head), ("commit", "-m", pull["title"])],
            "rebase": [("rebase", "--force-rebase", base, head)],  # like GitHub's, it drops merge commits
        }[call.body["merge_method"]]
        with tempfile.TemporaryDirectory() as folder:
            git(Path(folder), "clone", "-q", "-b", base, str(self.bare), ".")
            try:
                for step in steps:
                    git(Path(folder), *step, who="github")
            except AssertionError:
                raise Refusal(405, "Pull Request is not mergeable") from None
            git(Path(folder), "push", "-q", "origin", f"HEAD:{base}")
        pull.update(
            state="closed", closed_at=self._now(), merged_at=self._now(), merge_commit_sha=self._tip(base)
        )
        return {"merged": True}

    @route("POST", "/pulls/{pull_number}/requested_reviewers", 201, "pull-requests")
    def request_reviewers(self, call: Call, number: str) -> Json:
        pull = self.get_pull(call, number)
        if any(self.access.get(login) != "write" for login in call.body.get("reviewers", ())):
            raise Refusal(422, "Reviews may only be requested from collaborators.")
        if call.body.get("team_reviewers") and call.login == BOT:
            raise Refusal(422, "Validation Failed: Could not resolve to a node with the global id of 'T_1'.")
        pull["requested_reviewers"] += map(self._user, call.body.get("reviewers", ()))
        pull["requested_teams"] += [{"slug": slug} for slug in call.body.get("team_reviewers", ())]
        return pull

    @route("GET", "/issues")
    def list_issues(self, call: Call) -> list[Json]:
        """Pull requests are among them. A private repository lists issues only for a token that may."""
        keys = ("number", "state", "title", "body", "html_url", "user", "labels")
        pulls = [{key: x[key] for key in keys} | {"pull_request": {"url": x["html_url"]}} for x in self.pulls]
        may_read = "issues" in self.tokens[self.token].writes or call.login != BOT or not self.is_private
        state, label = call.query.get("state", "open"), call.query.get("labels")
        return [
            x
            for x in sorted(pulls + self.issues * may_read, key=lambda x: -x["number"])
            if state in ("all", x["state"]) and (not label or {"name": label} in x["labels"])
        ]

    @route("POST", "/issues", 201, "issues")
    def create_issue(self, call: Call) -> Json:
        if not self.has_issues:
            raise Refusal(410, "Issues has been disabled in this repository.")
        _check_size(call.body.get("body", ""))
        number = len(self.pulls + self.issues) + 1
        self.issues.append({
            "number": number, "state": "open", "title": call.body["title"], "body": call.body.get("body"),
            "html_url": f"{self.url}/{self.repository}/issues/{number}", "user": self._user(call.login),
            "labels": [],
        })  # fmt: skip
        return self.issues[-1]

    @route("PATCH", "/issues/{issue_number}", 200, "issues")
    def edit_issue(self, call: Call, number: str) -> Json:
        _check_size(call.body.get("body", ""))
        _numbered(self.issues, number).update(call.body)
        return _numbered(self.issues, number)

    @route("POST", "/issues/{issue_number}/labels", 200, "pull-requests")
    def add_labels(self, call: Call, number: str) -> list[Json]:
        names, labels = set(call.body["labels"]), _numbered(self.pulls + self.issues, number)["labels"]
        if names - self.labels and "issues" not in self.tokens[self.token].writes:
            raise Refusal(403, "You do not have permission to create labels on this repository.")
        self.labels |= names
        labels += [{"name": name} for name in names if {"name": name} not in labels]
        return labels

    def _anchored(self, call: Call, pull: Json, commit: str, fields: Json) -> Json:
        """An inline comment, which must lie within one hunk of the pull request's diff."""
        diff = git(self.bare, "diff", f"{pull['base']['ref']}...{commit}", "--", fields["path"])
        if not diff:
            raise Refusal(422, "Unprocessable Entity", "Path could not be resolved")
        side, last, kind = fields.get("side", "RIGHT"), fields.get("line"), fields.get("subject_type", "line")
        pattern = r"(?m)^@@ -(\d+),?(\d*)" if side == "LEFT" else r"(?m)^@@ \S+ \+(\d+),?(\d*)"
        hunks = [range(int(start), int(start) + int(size or 1)) for start, size in re.findall(pattern, diff)]
        if kind == "line" and not any(last in x and fields.get("start_line", last) in x for x in hunks):
            raise Refusal(422, "Unprocessable Entity", "Line could not be resolved")
        return self._written(call, fields["body"]) | {
            "path": fields["path"], "original_commit_id": commit, "subject_type": kind, "side": side,
            "original_line": last or 1, "original_start_line": fields.get("start_line"),
        }  # fmt: skip

    @route("GET", "/pulls/{pull_number}/reviews")
    def list_reviews(self, call: Call, number: str) -> list[Json]:
        return self._reviews[int(number)]

    @route("POST", "/pulls/{pull_number}/reviews", 200, "pull-requests")
    def create_review(self, call: Call, number: str) -> Json:
        pull = self.get_pull(call, number)
        if call.body["event"] != "COMMENT" and call.login == pull["user"]["login"]:
            raise Refusal(422, "Unprocessable Entity", "Can not approve your own pull request")
        commit = call.body.get("commit_id", pull["head"]["sha"])
        if commit not in git(self.bare, "rev-list", f"{pull['base']['ref']}..{pull['head']['sha']}"):
            raise Refusal(422, "Unprocessable Entity", "The commitOID is not part of the pull request")
        review = self._written(call, call.body.get("body", "")) | {"commit_id": commit}
        review["state"] = {"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}.get(
            call.body["event"], "COMMENTED"
        )
        review["submitted_at"] = review.pop("created_at")
        self._inline[int(number)] += [
            self._anchored(call, pull, commit, x) for x in call.body.get("comments", ())
        ]
        self._reviews[int(number)].append(review)
        return review

    @route("PUT", "/pulls/{pull_number}/reviews/{review_id}/dismissals", 200, "pull-requests")
    def dismiss_review(self, call: Call, number: str, review: str) -> Json:
        [found] = (x for x in self._reviews[int(number)] if x["id"] == int(review))
        found["state"] = "DISMISSED"
        return found

    @route("GET", "/pulls/{pull_number}/comments")
    def list_inline(self, call: Call, number: str) -> list[Json]:
        self.get_pull(call, number)  # an issue has no such route
        return self._inline[int(number)]

    @route("POST", "/pulls/{pull_number}/comments", 201, "pull-requests")
    def create_inline(self, call: Call, number: str) -> Json:
        comments = self._inline[int(number)]
        if thread := call.body.get("in_reply_to"):
            first = next((x for x in comments if x["id"] == thread and "in_reply_to_id" not in x), None)
            if not first:
                raise _invalid("in_reply_to invalid")
            comments.append(first | self._written(call, call.body["body"]) | {"in_reply_to_id": thread})
        else:
            comments.append(
                self._anchored(call, self.get_pull(call, number), call.body["commit_id"], call.body)
            )
        return comments[-1]

    @route("GET", "/issues/{issue_number}/comments")
    def list_comments(self, call: Call, number: str) -> list[Json]:
        return self._comments[int(number)]

    @route("POST", "/issues/{issue_number}/comments", 201, "pull-requests")
    def create_comment(self, call: Call, number: str) -> Json:
        self._comments[int(number)].append(comment := self._written(call, call.body["body"]))
        _numbered(self.pulls + self.issues, number)["updated_at"] = comment["created_at"]
        return comment

    def _react(self, call: Call, comments: dict[int, list[Json]], comment: str) -> Json:
        if not any(x["id"] == int(comment) for group in comments.values() for x in group):
            raise Refusal(404, "Not Found")
        self.reactions.add((int(comment), call.body["content"]))
        return {"content": call.body["content"]}

    @route("POST", "/issues/comments/{comment_id}/reactions", 201, "pull-requests")
    def react_to_comment(self, call: Call, comment: str) -> Json:
        return self._react(call, self._comments, comment)

    @route("POST", "/pulls/comments/{comment_id}/reactions", 201, "pull-requests")
    def react_to_inline(self, call: Call, comment: str) -> Json:
        return self._react(call, self._inline, comment)

    @route("GET", "/commits/{ref}/statuses")
    def list_statuses(self, call: Call, commit: str) -> list[Json]:
        return self.statuses[commit][::-1]

    @route("POST", "/statuses/{sha}", 201, "statuses")
    def create_status(self, call: Call, commit: str) -> Json:
        if len(call.body.get("description", "")) > 140:
            raise _invalid("description is too long (maximum is 140 characters)")
        if commit not in git(self.bare, "rev-list", "--all"):
            raise Refusal(422, f"No commit found for SHA: {commit}")
        self.statuses[commit].append({"id": next(self._ids), **call.body})
        return self.statuses[commit][-1]

    @route("GET", "/commits/{ref}/check-runs", 200, "checks", within="check_runs")
    def list_check_runs(self, call: Call, commit: str) -> list[Json]:
        return self.check_runs[commit]

    @route("GET", "/actions/runs", 200, "actions", within="workflow_runs")
    def list_workflow_runs(self, call: Call) -> list[Json]:
        return self.workflow_runs[call.query["head_sha"]][::-1]

    @route("POST", "/git/commits", 201, "contents")
    def create_commit(self, call: Call) -> Json:
        """Signed only for an app that names nobody. GitHub is then the committer, and trims the message."""
        is_signed = call.login.endswith("[bot]") and not call.body.keys() & {
            "author",
            "committer",
            "signature",
        }
        author = (call.login, f"1+{call.login}@users.noreply.github.com")
        people = {"AUTHOR": author, "COMMITTER": ("GitHub", "noreply@github.com") if is_signed else author}
        env = {}
        for role, (name, email) in people.items():
            env |= {f"GIT_{role}_NAME": name, f"GIT_{role}_EMAIL": email}
        parents = [word for parent in call.body.get("parents", ()) for word in ("-p", parent)]
        try:
            sha = git(
                self.bare,
                "commit-tree",
                call.body["tree"],
                *parents,
                "-m",
                call.body["message"].strip(),
                **env,
            )
        except AssertionError:
            raise Refusal(422, "Tree or parent SHA does not exist") from None
        self.verified |= {sha} if is_signed else set()
        return {
            "sha": sha,
            "verification": {"verified": is_signed, "reason": "valid" if is_signed else "unsigned"},
        }
