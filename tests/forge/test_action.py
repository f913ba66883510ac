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

from tests.fakes.github import git
from tests.fakes.model_server import pseudo
from tests.forge.project import FIRST, GUIDE, INDEX, WELCOME
from tests.real.gitea import ROOT, tool

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
TEMPLATES = ROOT / "para_bot/templates"
WORKFLOWS = [TEMPLATES / "workflow.yml", TEMPLATES / "workflow-matrix.yml", ROOT / ".github/workflows/ci.yml"]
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


def test_the_pins_cover_the_dependencies():
    text = (ROOT / "requirements.txt").read_text()
    pins = dict(re.findall(r"(?m)^([\w.-]+)==(\S+).*\\\n +--hash=sha256:", text))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for wanted in map(Requirement, project["project"]["dependencies"] + project["build-system"]["requires"]):
        assert pins.get(canonicalize_name(wanted.name), "0") in wanted.specifier, f"{wanted}: run scripts/pin"
        assert canonicalize_name(wanted.name) in pins, f"{wanted}: run scripts/pin"
    assert len(pins) == len(dict(re.findall(r"(?m)^(\w\S*)==(\S+)", text)))
    assert "://" not in text


@pytest.mark.parametrize("kind", ["inputs", "outputs"])
def test_the_docs_describe_the_action(kind):
    table = (ROOT / "docs/setup.md").read_text().partition(f"### {kind.title()}\n")[2].partition("\n#")[0]
    rows = [line.strip("| ").split(" | ") for line in table.splitlines() if line.startswith("| `")]
    assert {row[0].strip("`"): row[-1] for row in rows} == {
        k: v["description"] for k, v in ACTION[kind].items()
    }
    if kind == "inputs":
        assert [row[1].strip("`") for row in rows] == [x["default"] or "none" for x in ACTION[kind].values()]


def test_every_input_reaches_the_script_through_the_environment():
    [step] = ACTION["runs"]["steps"]
    assert step["env"] == {f"PARA_INPUT_{x.upper()}": f"${{{{ inputs.{x} }}}}" for x in ACTION["inputs"]}
    assert set(re.findall(r"PARA_INPUT_\w+", (ROOT / "scripts/action").read_text())) == set(step["env"])


@pytest.mark.parametrize(("name", "value"), [("COMMAND", "serve"), ("DRY_RUN", "yse")])
def test_a_bad_input_is_named(name, value):
    env = {f"PARA_INPUT_{key.upper()}": x["default"] for key, x in ACTION["inputs"].items()}
    env |= {"PATH": os.environ["PATH"], f"PARA_INPUT_{name}": value}
    done = subprocess.run([ROOT / "scripts/action"], env=env, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.split()[:3]) == (2, ["::error::The", "input", name.lower()])


@pytest.mark.real
def test_the_linters_find_nothing():
    subprocess.run([tool("actionlint"), *WORKFLOWS], check=True)
    zizmor = Path(sys.executable).with_name("zizmor")
    subprocess.run(
        [zizmor, "--offline", "--quiet", "--strict-collection", ROOT / "action.yml", *WORKFLOWS], check=True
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
    (folder / "checkout").mkdir()
    (folder / "checkout/action.yml").write_text(CHECKOUT)
    return folder


def act(project, runner, workflow, event, **payload):
    """The log of running the workflow on this machine, with no Docker."""
    (project.folder / "event.json").write_text(
        json.dumps(payload | {"repository": {"default_branch": "main"}})
    )
    git(project.clone, "checkout", "-q", "-B", "main", project.tip("main"))
    checkout = re.search(r"actions/checkout@\w+", WORKFLOWS[1].read_text())[0]
    env = {name: value for name, value in project.env.items() if name != "GITHUB_TOKEN"}
    command = [
        tool("act"), event, "-W", TEMPLATES / workflow, "-e", project.folder / "event.json",
        "-P", "self-hosted=-self-hosted", "-P", "ubuntu-latest=-self-hosted",
        "--container-daemon-socket", "-", "--no-cache-server", "--action-offline-mode",
        "--action-cache-path", runner / "act", "-s", f"GITHUB_TOKEN={project.env['GITHUB_TOKEN']}",
        "--local-repository", f"para-bot/para-bot@v1={runner / 'action'}",
        "--local-repository", f"{checkout}={runner / 'checkout'}",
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
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.mark.real
def test_the_users_workflow_on_each_event(project, runner):
    def comment(text, kind="User"):
        issue = {"number": 1, "pull_request": {"url": "x"}}
        said = {"body": text, "user": {"type": kind}}
        return act(project, runner, "workflow.yml", "issue_comment", issue=issue, comment=said)

    assert "verdict=success" in act(project, runner, "workflow.yml", "push", ref="refs/heads/main")
    assert (project.diff(), len(project.reviews())) == ([GUIDE, INDEX], 1)

    project.comment("/retranslate index.md")
    assert "Job succeeded" not in comment("Thanks!") + comment("/retranslate", "Bot")
    project.model.answer = lambda text: pseudo(text).replace("ǒ", "ô")
    assert "Installing Para bot" not in comment("/retranslate index.md")
    assert project.model.answer(WELCOME) in project.read(INDEX)
    assert len(project.replies()) == 1

    project.merge()
    project.push({GUIDE: None})
    act(project, runner, "workflow.yml", "schedule")
    assert project.diff() == [GUIDE]

    project.push(
        {".para.yml": project.config(languages=["fr", "de", "es"]), "docs/en/a page.md": "Hello there.\n"}
    )
    inputs = {"languages": "de, es", "paths": "docs/en/a page.md, docs/en/index.md"}
    act(project, runner, "workflow.yml", "workflow_dispatch", inputs=inputs)
    assert project.diff("para/es") == ["docs/es/a page.md", "docs/es/index.md"]
    assert (len(project.pulls()), project.diff()) == (3, [GUIDE])


@pytest.mark.real
def test_the_matrix_workflow_gives_each_language_with_work_a_job(project, runner):
    project.run()
    project.merge()
    assert "Translate fr" not in act(project, runner, "workflow-matrix.yml", "schedule")
    project.configure(languages=["fr", "de", "es"])
    log = act(project, runner, "workflow-matrix.yml", "push", ref="refs/heads/main")
    assert set(re.findall(r"Translate (\w\w)\b.*Job succeeded", log)) == {"de", "es"}
    assert {pull["head"]["ref"] for pull in project.pulls()} == {"para/de", "para/es"}
