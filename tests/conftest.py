import os

import pytest

from tests.docs_repo import DocsRepo
from tests.fakes.model_server import FakeOllama


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    """A developer's or a runner's variables must not reach the product."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "PARA_")) and not name.startswith(("PARA_TEST_", "PARA_DEV_")):
            monkeypatch.delenv(name)


@pytest.fixture
def docs(tmp_path):
    with FakeOllama() as model:
        yield DocsRepo(tmp_path / "repository", model)
