"""The workflow that `init` writes, and what `doctor` finds wrong with an existing one."""

import json
import posixpath
import re
from collections.abc import Iterator
from textwrap import indent

from para_bot.config import Config
from para_bot.setup.changes import template
from para_bot.setup.origin import Address, Origin
from para_bot.site.tree import Tree

WORKFLOW = ".github/workflows/translate.yml"
SET_USES = (
    "set `uses` to your copy of Para bot, as <owner>/<repository>@<commit>, "
    "and delete the step before it if that only reports this"
)
_FOLDERS = (".github/workflows", ".gitea/workflows", ".forgejo/workflows")
_UNSET = "uses: ./para-bot-is-not-set"
_UNSET_STEPS = re.compile(rf"(?ms)^      - name: Say that Para bot is not set$.*?{_UNSET}.*?$")
# The accounts that earlier templates and docs named. Neither is this project's.
_PLACEHOLDER = re.compile(r"""(?im)^[^#\n]*\buses: *["']?((?:para-bot|your-org)/para-bot)@""")
_FETCH = """\
- name: Fetch Para bot
  run: |
    rm -rf .para-bot && git init --quiet .para-bot && cd .para-bot
    git fetch --quiet --depth=1 {url} {commit}
    git checkout --quiet FETCH_HEAD
- uses: ./{folder} # zizmor: ignore[self-repository]"""


def workflow_text(config: Config, branch: str, origin: Origin | None, home: Address | None) -> str:
    """Return the workflow for the repository at `home`. With no `origin`, it fails and says what to set."""
    text = template("workflow.yml")
    if branch not in ("", "main", "master"):
        text = text.replace("[main, master,", f"[{json.dumps(branch)},", 1)
    if any(files.repository for files in config.files):
        daily = '- cron: "17 3 * * *" # daily: a push to the source\'s repository starts no run here'
        text = re.sub(r"- cron: .*", daily, text)
    if config.pull_request.auto_merge:
        text = re.sub(r"# (?=(?:checks|actions): read)", "", text)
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


def _unmet_needs(text: str, config: Config) -> Iterator[str]:
    """Yield what the config needs and the workflow's `text`, which has no comments, lacks."""
    if any(files.repository for files in config.files) and not re.search(r"\bcron\b", text):
        yield f"{WORKFLOW} has no `schedule`, and a push to the source's repository starts no run. Add one."
    grants = all(re.search(rf"\b{name}: *(read|write)", text) for name in ("checks", "actions"))
    if config.pull_request.auto_merge and not grants and not re.search(r"(?<!-)\btoken:", text):
        yield f"`auto_merge` must see the checks. Add `checks: read` and `actions: read` to {WORKFLOW}."


def _workflows(tree: Tree) -> Iterator[tuple[str, str]]:
    for folder in _FOLDERS:
        for file in sorted((tree.root / folder).glob("*.y*ml")):
            if file.is_file():
                yield f"{folder}/{file.name}", file.read_text("utf-8-sig", "replace")
