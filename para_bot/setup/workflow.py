"""The workflow that `init` writes, and what `doctor` finds wrong with an existing one."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from importlib.resources import files
from pathlib import Path
from textwrap import indent
from typing import Any

from para_bot.config import Config, parse_yaml
from para_bot.errors import UsageError
from para_bot.git.local import default_branches
from para_bot.setup.origin import Address, Origin
from para_bot.site.tree import Tree

WORKFLOW = ".github/workflows/translate.yml"
SET_USES = (
    "set `uses` to your copy of Para bot, as <owner>/<repository>@<commit>, "
    "and delete the step before it if that only reports this"
)
OPEN_RUNNER = (
    "The repository is public, so anyone's pull request can bring a workflow that asks for your self-hosted "
    "runner. Under Settings > Actions > General, require approval for all outside contributors."
)
_FOLDERS = (".github/workflows", ".gitea/workflows", ".forgejo/workflows")
_USUAL_BRANCHES = ("main", "master")
_UNSET = "uses: ./para-bot-is-not-set"
_UNSET_STEPS = re.compile(rf"(?ms)^      - name: Say that Para bot is not set$.*?{_UNSET}.*?$")
_REPORT_STEPS = re.compile(r"(?ms)^ +report: true.*")
# The accounts that earlier templates and docs named. Neither is this project's.
_PLACEHOLDER = re.compile(r"""(?im)^[^#\n]*\buses: *["']?((?:para-bot|your-org)/para-bot)@""")
_FETCH = """\
- name: Fetch Para bot
  run: |
    rm -rf .para-bot && git init --quiet .para-bot && cd .para-bot
    git fetch --quiet --depth=1 {url} {commit}
    git checkout --quiet FETCH_HEAD
- uses: ./{folder} # zizmor: ignore[self-repository]"""


def source_branches(root: Path, config: Config) -> list[str]:
    """Return the source branch, or each branch that it may be. A push to another only starts an idle run."""
    return [config.pull_request.base] if config.pull_request.base else default_branches(root)


def workflow_text(
    config: Config, branches: Sequence[str], origin: Origin | None, home: Address | None
) -> str:
    """Return the workflow for the repository at `home`. With no `origin`, it fails and says what to set."""
    text = files("para_bot").joinpath("templates/workflow.yml").read_text("utf-8")
    others = "".join(f" {json.dumps(name)}," for name in branches if name not in _USUAL_BRANCHES)
    text = text.replace("[main, master,", f"[main, master,{others}", 1)
    if any(files.repository for files in config.files):
        daily = '- cron: "17 3 * * *" # daily: a push to the source\'s repository starts no run here'
        text = re.sub(r"- cron: .*", daily, text)
    if config.pull_request.auto_merge:
        text = re.sub(r"# (?=checks: read)", "", text)
    likely_home = home or (origin.address if origin else None)
    if likely_home and likely_home.server != "https://github.com":  # upload-artifact refuses other servers
        text = _REPORT_STEPS.sub("", text)
    return _UNSET_STEPS.sub(indent(_steps(origin, home), " " * 6), text) if origin else text


def _steps(origin: Origin, home: Address | None) -> str:
    """Return the steps that start the Action.

    `uses: owner/name` means a repository on github.com, or on the GitHub server that runs the workflow.
    For a copy anywhere else it would name a stranger's, so that one is fetched by its address.
    """
    server, repository = origin.address.server, origin.address.repository
    is_github = re.search(r"\b(github|ghe)\b", server)
    if server == "https://github.com" or (is_github and home and home.server == server):
        return f"- uses: {posixpath.join(repository, origin.folder).rstrip('/')}@{origin.commit}"
    folder = posixpath.join(".para-bot", origin.folder).rstrip("/")
    return _FETCH.format(url=f"{server}/{repository}.git", commit=origin.commit, folder=folder)


def workflow_warnings(tree: Tree, config: Config) -> Iterator[str]:
    """Yield what is wrong with the repository's workflows, each with its remedy."""
    for path, text in _workflows(tree):
        if placeholder := _PLACEHOLDER.search(text):
            yield (
                f"{path} runs `{placeholder[1]}`, a placeholder. Whoever owns that account gets your token. "
                "Delete the file and run `para-bot init`, or point `uses` at a commit of your own copy."
            )
        if _UNSET in text:
            yield f"{path} does not say where Para bot is, so it fails. To mend it, {SET_USES}."
        if path == WORKFLOW:
            yield from _unmet_needs(re.sub(r"(?m)(^|\s)#.*", "", text), config)
            yield from _missed_pushes(text, source_branches(tree.root, config))


def _missed_pushes(text: str, branches: Sequence[str]) -> Iterator[str]:
    """Yield a warning if the workflow lists the branches whose pushes start it, and not the source branch."""
    try:
        listed: Any = parse_yaml(text, WORKFLOW)
    except UsageError as error:
        yield str(error)
        return
    for keys in (("on", True), ("push",), ("branches",)):  # YAML 1.1 reads `on` as true
        listed = (
            next((listed[key] for key in keys if key in listed), None) if isinstance(listed, dict) else None
        )
    patterns = [listed] if isinstance(listed, str) else listed if isinstance(listed, list) else ["*"]
    likely = [name for name in branches if name in _USUAL_BRANCHES] or branches
    if likely and not any(fnmatchcase(name, str(pattern)) for name in likely for pattern in patterns):
        yield f"A push to `{likely[0]}` does not start {WORKFLOW}. Add it to `on.push.branches`."


def _unmet_needs(text: str, config: Config) -> Iterator[str]:
    """Yield what the config needs and the workflow's `text`, which has no comments, lacks."""
    if any(files.repository for files in config.files) and not re.search(r"\bcron\b", text):
        yield f"{WORKFLOW} has no `schedule`, and a push to the source's repository starts no run. Add one."
    if "workflow_dispatch" in text and not (re.search(r"\bactions: *write", text) and "continues:" in text):
        yield (
            f"A long run cannot start the next: {WORKFLOW} lacks `actions: write` or the input "
            "`continues`. Delete the file and run `para-bot init`."
        )
    if "/retranslate" in text and not ("/accept" in text and re.search(r"\bpull_request_review:", text)):
        yield (
            f"An approval, `/accept` or `/glossary` does not start {WORKFLOW}, and waits for the next run. "
            "Delete the file and run `para-bot init`."
        )
    has_own_token = re.search(r"(?<!-)\btoken:", text)
    if config.dashboard and not (re.search(r"\bissues: *write", text) or has_own_token):
        yield f"`dashboard` must write an issue. Add `issues: write` to the `permissions` in {WORKFLOW}."
    grants = all(re.search(rf"\b{name}: *(read|write)", text) for name in ("checks", "actions"))
    if config.pull_request.auto_merge and not (grants or has_own_token):
        yield f"`auto_merge` must see the checks. Add `checks: read` and `actions: write` to {WORKFLOW}."


def asks_for_own_runner(tree: Tree) -> bool:
    return any(re.search(r"(?m)^ *runs-on:[^#\n]*self-hosted", text) for _, text in _workflows(tree))


def _workflows(tree: Tree) -> Iterator[tuple[str, str]]:
    for folder in _FOLDERS:
        for file in sorted((tree.root / folder).glob("*.y*ml")):
            if file.is_file():
                yield f"{folder}/{file.name}", file.read_text("utf-8-sig", "replace")
