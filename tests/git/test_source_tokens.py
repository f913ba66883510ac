"""Where the tokens for a source go: to a real Gitea, and not to a second server that notes what it gets."""

import base64
import os
import subprocess
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

from tests.docs_repo import DocsRepo
from tests.fakes.model_server import pseudo

pytestmark = pytest.mark.real
TEXT = "Install the program first."


@pytest.fixture
def publish(gitea, docs, tmp_path):
    """Makes a source on Gitea that `ana` owns, and returns its `owner/name`."""

    def publish(*, private):
        name = f"source-{uuid4().hex[:8]}"
        gitea.call("ana", "POST", "/user/repos", {"name": name, "private": private}).raise_for_status()
        source = DocsRepo(tmp_path / name, docs.model)
        source.write("docs/guide.md", f"{TEXT}\n\n![](a.png) [Code](../a.py)\n")
        source.write("docs/a.png", "image")
        source.write("a.py", "zebra = 1")
        source.commit()
        source.replace("docs/guide.md", "Code", "The code")
        source.commit()
        login = gitea.url.replace("://", f"://ana:{gitea.tokens['ana']}@")
        source.git("push", "-q", f"{login}/ana/{name}.git", "main")
        return f"ana/{name}"

    return publish


def read_from(docs, *repositories, **keys):
    entries = [{"source": "docs", "target": "docs/{path}", "repository": x} | keys for x in repositories]
    docs.configure(files=entries)


def test_a_private_source_needs_the_token_which_is_written_nowhere(
    docs, gitea, publish, monkeypatch, tmp_path
):
    docs.git("remote", "add", "origin", f"{gitea.url}/ana/french.git")
    read_from(docs, publish(private=True))
    assert "set PARA_SOURCE_TOKEN" in docs.translate(code=3).err

    token, commands, start = gitea.tokens["ana"], [], subprocess.Popen.__init__
    monkeypatch.setattr(
        subprocess.Popen, "__init__", lambda self, args, **x: commands.append(args) or start(self, args, **x)
    )
    monkeypatch.setenv("PARA_SOURCE_TOKEN", token)
    monkeypatch.setenv("GIT_TRACE_CURL", str(tmp_path / "trace"))
    monkeypatch.setenv("GIT_TRACE_REDACT", "0")
    run = docs.translate("--debug", "--since", "HEAD~1")  # which needs the history too
    assert pseudo(TEXT) in docs.read("docs/guide.md")
    assert docs.read("docs/a.png") == "image"
    files = [x for top in (tmp_path, Path(os.environ["PARA_CACHE"])) for x in top.rglob("*") if x.is_file()]
    seen = f"{commands}{run}".encode() + b"".join(file.read_bytes() for file in files)
    assert "fetch" in str(commands)
    assert token.encode() not in seen
    assert base64.b64encode(f"x-access-token:{token}".encode()) not in seen


def test_the_jobs_token_goes_only_to_its_forge(docs, gitea, publish, other_host, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", f"{gitea.url}/api/v1")
    monkeypatch.setenv("GITHUB_TOKEN", gitea.tokens["ana"])
    read_from(docs, publish(private=True))
    docs.translate()
    read_from(docs, f"{(other := other_host()).url}/ana/docs")
    docs.translate(code=3)
    assert set(other.tokens) == {""}


@pytest.mark.parametrize("ref", ["", "main"])
def test_a_public_source_needs_no_good_token_and_links_to_it_work(docs, gitea, publish, monkeypatch, ref):
    monkeypatch.setenv("PARA_SOURCE_TOKEN", "expired")
    read_from(docs, f"{gitea.url}/{publish(private=False)}", ref=ref)
    docs.translate()
    link = docs.read("docs/guide.md").rpartition("](")[2].partition(")")[0]
    assert link.startswith(gitea.url)
    assert "zebra" in httpx.get(link, follow_redirects=True).text


def test_no_token_follows_a_redirect(docs, gitea, publish, other_host, monkeypatch):
    monkeypatch.setenv("PARA_SOURCE_TOKEN", gitea.tokens["ana"])
    new = other_host()
    old = other_host(302, new.url)
    read_from(docs, f"{old.url}/ana/docs")
    assert "It has moved" in docs.translate(code=3).err
    assert (old.tokens[0], set(new.tokens)) == (gitea.tokens["ana"], {""})

    old.moved_to = gitea.url
    read_from(docs, f"{old.url}/{publish(private=True)}")
    docs.translate(code=3)
    read_from(docs, f"{old.url}/{publish(private=False)}")
    docs.translate()
    assert pseudo(TEXT) in docs.read("docs/guide.md")


def test_with_sources_on_two_hosts_the_tokens_host_must_be_named(
    docs, gitea, publish, other_host, monkeypatch
):
    monkeypatch.setenv("PARA_SOURCE_TOKEN", gitea.tokens["ana"])
    other = other_host()
    read_from(docs, f"{gitea.url}/{publish(private=True)}", f"{other.url}/ana/docs")
    assert "Set PARA_SOURCE_HOST" in docs.translate(code=2).err
    monkeypatch.setenv("PARA_SOURCE_HOST", gitea.url)
    assert f"cannot be read from {other.url}" in docs.translate(code=3).err
    assert set(other.tokens) == {""}


def test_in_a_job_the_config_alone_cannot_choose_who_gets_the_token(docs, other_host, monkeypatch):
    forge, other = other_host(), other_host()
    monkeypatch.setenv("GITHUB_SERVER_URL", forge.url)
    monkeypatch.setenv("PARA_SOURCE_TOKEN", "the-secret")
    read_from(docs, f"{other.url}/ana/docs")
    assert "set PARA_SOURCE_HOST" in docs.translate(code=2).err
    assert not other.tokens
    docs.configure(model=docs.settings["model"] | {"api_key_env": "PARA_SOURCE_TOKEN"})
    assert "api_key_env" in docs.translate(code=2).err


def test_a_failing_server_is_tried_again_and_cannot_put_the_token_in_the_log(docs, other_host, monkeypatch):
    monkeypatch.setattr("para_bot.git.private.sleep", (pauses := []).append)
    monkeypatch.setenv("PARA_SOURCE_TOKEN", "the-secret")
    read_from(docs, f"{other_host(503).url}/ana/docs")
    assert "No entry for ***" in docs.translate(code=3).err
    assert len(pauses) == 2
