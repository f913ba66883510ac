import itertools

import pytest

from tests.fakes.github import FakeGitHub, git
from tests.fakes.model_server import FakeOllama
from tests.pulls.project import Project

_numbers = itertools.count()


@pytest.fixture
def model():
    with FakeOllama() as server:
        yield server


@pytest.fixture
def pauses(monkeypatch):
    """The waits between tries, which are noted and not waited for."""
    noted = []
    for module in ("forge.api", "git.private"):
        monkeypatch.setattr(f"para_bot.{module}.sleep", noted.append)
    return noted


@pytest.fixture
def github(tmp_path, pauses):
    with FakeGitHub(tmp_path / "github") as server:
        yield server


@pytest.fixture
def project(tmp_path, model, github):
    tokens = {"para": github.token} | {name: f"token-{name}" for name in ("ana", "eve", "lint[bot]")}
    object_format = git(github.bare, "rev-parse", "--show-object-format")
    return Project(tmp_path, model, github.api_url, github.repository, tokens, object_format)


@pytest.fixture
def gitea_project(tmp_path, model, gitea):
    repository = gitea.create_repository(f"docs{next(_numbers)}")
    return Project(tmp_path, model, f"{gitea.url}/api/v1", repository, gitea.tokens)


@pytest.fixture(params=["github", "gitea"])
def anywhere(request):
    """The project on the fake GitHub, and again on a real Gitea."""
    return request.getfixturevalue({"github": "project", "gitea": "gitea_project"}[request.param])
