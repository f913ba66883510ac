import pytest

from tests.docs_repo import DocsRepo


@pytest.fixture
def source(docs, tmp_path):
    """Another repository, whose `docs` is translated into the `docs` of the fixture of that name."""
    other = DocsRepo(tmp_path / "source", docs.model)
    other.git("remote", "add", "origin", "https://forge.example/acme/manual.git")  # only named in links
    docs.configure(files=[{"source": "docs", "target": "docs/{path}", "repository": str(other.root)}])
    return other
