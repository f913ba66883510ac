import logging
import os
import socket
from uuid import uuid4

import pytest

from tests.docs_repo import DocsRepo
from tests.fakes.model_server import FakeOllama
from tests.real.gitea import real_gitea


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch, tmp_path_factory):
    """A developer's or a runner's variables must not reach the product."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "PARA_")) and not name.startswith(("PARA_TEST_", "PARA_DEV_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PARA_CACHE", str(tmp_path_factory.getbasetemp() / f"cache-{uuid4()}"))


@pytest.fixture(scope="session")
def closed_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


@pytest.fixture(autouse=True)
def _no_model_hub(monkeypatch, request, closed_port):
    """Unless a test is about real models, the default judge cannot be downloaded, and the fake one judges."""
    if not request.node.get_closest_marker("model"):
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed_port}")


class _Raising(logging.Handler):
    def emit(self, record):
        pytest.fail(record.getMessage())


@pytest.fixture(autouse=True)
def _no_hidden_bugs(monkeypatch):
    """A bug that the product would only log fails the test."""
    monkeypatch.setattr(logging.getLogger("para_bot.errors"), "handlers", [_Raising()])


@pytest.fixture
def docs(tmp_path):
    with FakeOllama() as model:
        yield DocsRepo(tmp_path / "repository", model)


@pytest.fixture(scope="session")
def gitea():
    with real_gitea() as server:
        yield server


@pytest.fixture
def source(docs, tmp_path):
    """Another repository, whose `docs` is translated into the `docs` of the fixture of that name."""
    other = DocsRepo(tmp_path / "source", docs.model)
    other.git("remote", "add", "origin", "https://forge.example/acme/manual.git")  # only named in links
    docs.configure(files=[{"source": "docs", "target": "docs/{path}", "repository": str(other.root)}])
    return other
