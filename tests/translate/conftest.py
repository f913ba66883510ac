import pytest

from tests.fakes.model_server import FakeOllama


@pytest.fixture
def server():
    with FakeOllama() as fake:
        yield fake
