from collections.abc import Iterator

import pytest

from tests.fakes.model_server import FakeOllama


@pytest.fixture
def server() -> Iterator[FakeOllama]:
    with FakeOllama() as server:
        yield server


@pytest.fixture
def other() -> Iterator[FakeOllama]:
    with FakeOllama() as server:
        yield server
