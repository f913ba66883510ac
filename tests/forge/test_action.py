"""action.yml, the workflows, the image and the pinned requirements."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from para_bot.config import load_config
from para_bot.forge.base import DASHBOARD_MARK
from para_bot.setup.origin import Address, Origin
from para_bot.setup.workflow import workflow_text
from tests.fakes.github import git
from tests.fakes.model_server import pseudo
from tests.pulls.project import FIRST, GUIDE, INDEX, WELCOME
from tests.real.gitea import ROOT, tool

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
TEMPLATES = ROOT / "para_bot/templates"
WORKFLOWS = [
    TEMPLATES / "workflow.yml",
    TEMPLATES / "workflow-matrix.yml",
    *sorted(ROOT.glob(".github/workflows/*")),
]
COPY = Origin(Address("https://github.com", "acme/bot"), "a" * 40)
# act cannot download actions here, so this one stands in for actions/checkout.
CHECKOUT = """\
inputs: {ref: {}, persist-credentials: {}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {REF: "${{ inputs.ref }}"}
      run: git init -q && git fetch -q --depth=1 "$TEST_REMOTE" "$REF" && git checkout -q FETCH_HEAD
"""
# And this one for actions/upload-artifact.
UPLOAD = """\
inputs: {path: {}, archive: {}, overwrite: {}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FILE: "${{ inputs.path }}"}
      run: grep -q '<h1>English to' "$FILE" && echo "Uploaded ${FILE##*/}"
"""


def test_the_pins_cover_the_dependencies():
    text = (ROOT / "requirements.txt").read_text()
    pins = dict(re.findall(r"(?m)^([\w.-]+)==(\S+).*\\\n +--hash=sha256:", text))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for wanted in map(Requirement, project["project"]["dependencies"] + project["build-system"]["requires"]):
        assert pins.get(canonicalize_name(wanted.name), "0") in wanted.specifier, f"{wanted}: run scripts/pin"
        assert canonicalize_name(wanted.name) in pins, f"{wanted}: run scripts/pin"
    assert len(pins) == len(dict(re.findall(r"(?m)^(\w\S*)==(\S+)", text)))
    assert "://" not in text


def variable(name):
    return f"PARA_INPUT_{name.upper().replace('-', '_')}"


def refusal(**env):
    """What the Action's step says as it fails with 2."""
    inputs = {variable(key): x["default"] for key, x in ACTION["inputs"].items()}
    env = inputs | {"PATH": os.environ["PATH"]} | env
    done = subprocess.run([ROOT / "scripts/action"], env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    return done.stdout


def test_every_input_reaches_the_script_through_the_environment():
    [step] = ACTION["runs"]["steps"]
    assert step["env"] == {variable(x): f"${{{{ inputs.{x} }}}}" for x in ACTION["inputs"]}
    assert set(re.findall(r"PARA_INPUT_\w+", (ROOT / "scripts/action").read_text())) == set(step["env"])


@pytest.mark.parametrize(
    ("name", "value"), [("COMMAND", "serve"), ("DRY_RUN", "yse"), ("REPORT", "on"), ("REDO", "all")]
)
def test_a_bad_input_is_named(name, value):
    assert refusal(**{variable(name): value}).startswith(f"::error::The input {name.lower()} ")


def test_ubuntu_2204_is_told_which_python_to_install(tmp_path):
    for name in ("bash", "dirname", "tr"):
        (tmp_path / name).symlink_to(shutil.which(name))
    (tmp_path / "python3").write_text('#!/bin/sh\n[ "$1" = --version ] && echo Python 3.10.12\n')
    (tmp_path / "python3").chmod(0o755)
    assert re.search(r"has Python 3\.10\.12.*setup-python.*python3\.11-venv", refusal(PATH=str(tmp_path)))


def test_ci_installs_the_conda_that_its_image_lacks():
    *setup, checks = yaml.safe_load(WORKFLOWS[2].read_text())["jobs"]["test"]["steps"]
    assert checks["run"] == ".ci/run"
    assert any("/setup-micromamba@" in step["uses"] for step in setup)


@pytest.mark.real
def test_the_linters_find_nothing(project):
    elsewhere = Origin(Address("https://git.example.com", "acme/bot"), COPY.commit)
    workflows = [*WORKFLOWS, written(project, COPY), written(project, elsewhere, "fetching.yml")]
    subprocess.run([tool("actionlint"), *workflows], check=True)
    zizmor = Path(sys.executable).with_name("zizmor")
    subprocess.run(
        [zizmor, "--offline", "--quiet", "--strict-collection", ROOT / "action.yml", *workflows], check=True
    )


@pytest.mark.real
def test_the_images_install_steps_in_a_clean_folder(project, tmp_path):
    """All but the base image and its system packages, which need a Docker engine."""
    image = tmp_path / "image"
    steps = (ROOT / "Dockerfile").read_text().replace("\\\n", "").splitlines()
    for word, _, rest in (step.partition(" ") for step in steps):
        rest = re.sub(r'(?<=[ "])/(?=src|opt)', f"{image}/", rest)
        if word == "COPY":
            *sources, target = shlex.split(rest)
            for source in map(ROOT.joinpath, sources):
                if source.is_dir():
                    shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
                else:
                    Path(target).mkdir(parents=True, exist_ok=True)
                    shutil.copy(source, target)
        elif word == "RUN" and not rest.startswith("apt-get"):
            subprocess.run(["bash", "-c", rest], check=True)
        elif word == "ENTRYPOINT":
            entry = json.loads(rest)
    shutil.rmtree(image / "src")
    subprocess.run([*entry, "run"], env={"PATH": os.environ["PATH"]} | project.env, cwd=tmp_path, check=True)
    assert pseudo(FIRST) in project.read(GUIDE)


@pytest.fixture(scope="session")
def runner(tmp_path_factory):
    """A runner's disk: the Action as it would be downloaded, and a tool cache that outlasts jobs."""
    folder = tmp_path_factory.mktemp("runner")
    for name in ("para_bot", "prompts", "scripts"):
        shutil.copytree(ROOT / name, folder / "action" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("action.yml", "pyproject.toml", "requirements.txt", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder / "action")
    for name, text in {"checkout": CHECKOUT, "upload-artifact": UPLOAD}.items():
        (folder / name).mkdir()
        (folder / name / "action.yml").write_text(text)
    return folder


def written(project, origin, name="workflow.yml"):
    """The path of the workflow that `init` writes for a copy from `origin`."""
    (project.folder / name).write_text(workflow_text(load_config(project.clone, {}), ["main"], origin, None))
    return project.folder / name


def act(project, runner, workflow, event, code=0, **payload):
    """The log of running the workflow on this machine, with no Docker."""
    (project.folder / "event.json").write_text(
        json.dumps(payload | {"repository": {"default_branch": "main"}})
    )
    git(project.clone, "checkout", "-q", "-B", "main", project.tip("main"))
    others = re.finditer(r"actions/([\w-]+)@\w+", WORKFLOWS[1].read_text())
    env = {name: value for name, value in project.env.items() if name != "GITHUB_TOKEN"}
    command = [
        tool("act"), event, "-W", workflow, "-e", project.folder / "event.json",
        "-P", "self-hosted=-self-hosted", "-P", "ubuntu-latest=-self-hosted",
        "--container-daemon-socket", "-", "--no-cache-server", "--action-offline-mode",
        "--action-cache-path", runner / "act", "-s", f"GITHUB_TOKEN={project.env['GITHUB_TOKEN']}",
        "--local-repository", f"acme/bot@{COPY.commit}={runner / 'action'}",
        *(f"--local-repository={other[0]}={runner / other[1]}" for other in others),
        *(f"--env={name}={value}" for name, value in (env | {"TEST_REMOTE": project.remote}).items()),
    ]  # fmt: skip
    done = subprocess.run(
        command,
        cwd=project.clone,
        env=os.environ | {"ACT_DISABLE_VERSION_CHECK": "1", "XDG_CONFIG_HOME": str(runner)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == code, done.stdout
    return done.stdout


@pytest.mark.real
def test_the_users_workflow_on_each_event(project, runner):
    workflow = written(project, COPY)

    def comment(text, kind="User"):
        issue = {"number": 1, "pull_request": {"url": "x"}}
        said = {"body": text, "user": {"type": kind}}
        return act(project, runner, workflow, "issue_comment", issue=issue, comment=said)

    log = act(project, runner, workflow, "push", ref="refs/heads/main")
    assert "verdict=success" in log
    assert "| Uploaded para-bot-report.html" in log
    assert (project.diff(), len(project.reviews())) == ([GUIDE, INDEX], 1)

    project.comment("/retranslate index.md")
    assert "Job succeeded" not in comment("Thanks!") + comment("/retranslate", "Bot")
    project.model.answer = lambda text: pseudo(text).replace("ǒ", "ô")
    assert "Installing Para bot" not in comment("/retranslate index.md")
    assert project.model.answer(WELCOME) in project.read(INDEX)
    assert len(project.replies()) == 1

    project.merge()
    project.push({GUIDE: None})
    act(project, runner, workflow, "schedule")
    assert project.diff() == [GUIDE]

    project.push(
        {".para.yml": project.config(languages=["fr", "de", "es"]), "docs/en/a page.md": "Hello there.\n"}
    )
    inputs = {"languages": "de, es", "paths": "docs/en/a page.md, docs/en/index.md"}
    act(project, runner, workflow, "workflow_dispatch", inputs=inputs)
    assert project.diff("para/es") == ["docs/es/a page.md", "docs/es/index.md"]
    assert (len(project.pulls()), project.diff()) == (3, [GUIDE])


@pytest.mark.real
def test_the_matrix_workflow_gives_each_language_with_work_a_job(project, runner):
    text = re.sub(r"(?s)      - name: Say that.*?exit 1\n", "", WORKFLOWS[1].read_text())
    workflow = project.folder / "matrix.yml"
    workflow.write_text(text.replace("./para-bot-is-not-set", f"acme/bot@{COPY.commit}"))
    project.run()
    project.merge()
    assert "Translate fr" not in act(project, runner, workflow, "schedule")
    project.configure(languages=["fr", "de", "es"])
    log = act(project, runner, workflow, "push", ref="refs/heads/main")
    assert set(re.findall(r"Translate (\w\w)\b.*Job succeeded", log)) == {"de", "es"}
    assert set(re.findall(r"Uploaded para-bot-report-(\w\w).html", log)) == {"de", "es"}
    assert {pull["head"]["ref"] for pull in project.pulls()} == {"para/de", "para/es"}


@pytest.mark.real
def test_a_workflow_with_no_origin_fails_and_says_why(project, runner):
    log = act(project, runner, written(project, None), "schedule", code=1)
    assert "::error::This workflow does not say where Para bot is" in log


@pytest.mark.real
def test_a_copy_on_another_server_is_fetched_at_its_commit(project, runner, gitea, tmp_path):
    copy, repository = shutil.copytree(runner / "action", tmp_path / "copy"), gitea.create_repository("bot")
    for step in ("init -q", "add .", "commit -qm Pinned", "rm -q action.yml", "commit -qm Later"):
        git(copy, *step.split())
    url = f"{gitea.url}/{repository}.git".replace("://", f"://ana:{gitea.tokens['ana']}@")
    git(copy, "push", "-q", url, "HEAD:refs/heads/main")
    origin = Origin(Address(gitea.url, repository), git(copy, "rev-parse", "HEAD^"))
    assert "verdict=success" in act(project, runner, written(project, origin), "schedule")


@pytest.mark.real
def test_answers_start_a_job_and_other_talk_does_not(project, runner):
    workflow = yaml.safe_load(WORKFLOWS[0].read_text())
    job = {"runs-on": "self-hosted", "if": workflow["jobs"]["translate"]["if"], "steps": [{"run": "true"}]}
    (file := project.folder / "if.yml").write_text(yaml.safe_dump({"on": workflow[True], "jobs": {"a": job}}))

    def reviewed(state, branch="para/fr", home=project.env["GITHUB_REPOSITORY"]):
        pull = {"head": {"ref": branch, "repo": {"full_name": home}}}
        fields = {"number": 1, "review": {"state": state}, "pull_request": pull}
        return "Job succeeded" in act(project, runner, file, "pull_request_review", **fields)

    def commented(text, **issue):
        said = {"body": text, "user": {"type": "User"}}
        return "Job succeeded" in act(project, runner, file, "issue_comment", issue=issue, comment=said)

    assert reviewed("approved")
    assert commented("/accept", pull_request={"url": "x"})
    assert commented("/glossary a = b", body=f"{DASHBOARD_MARK} [] -->")
    assert not any(
        (reviewed("commented"), reviewed("approved", "fix"), reviewed("approved", home="eve/docs"))
    )
    assert not commented("/accept", body="A bug")


@pytest.mark.real
def test_only_runs_that_do_the_same_work_share_a_concurrency_group(project, runner):
    """act has no queue, but it works out the group's name as a runner does."""
    workflow = yaml.safe_load(WORKFLOWS[0].read_text())
    group = workflow["jobs"]["translate"]["concurrency"]["group"]
    job = {"runs-on": "self-hosted", "steps": [{"run": f"echo '[[{group}]]'"}]}
    (project.folder / "group.yml").write_text(yaml.safe_dump({"on": workflow[True], "jobs": {"group": job}}))
    names = [
        re.search(r"\| \[\[(.*)]]", act(project, runner, project.folder / "group.yml", event))[1]
        for event in ("push", "issue_comment", "schedule", "workflow_dispatch")
    ]
    assert names == ["para-bot-changes", "para-bot-changes", "para-bot-resync", "para-bot-1"]  # the run's id
