"""What git inherits in a user's checkout, and what it does not in Para bot's own clones."""

import pytest

from para_bot.git.access import GitAccess
from para_bot.git.local import ignored_below
from para_bot.git.private import ForgeGit, SourceGit
from para_bot.git.runner import Git, GitError
from tests.fakes.github import git

TOKEN = "the-secret"


@pytest.fixture(params=["forge", "source"])
def private(request, tmp_path, monkeypatch):
    """Makes each kind of runner for a URL."""
    monkeypatch.setattr("para_bot.git.private.sleep", lambda _: None)
    git(tmp_path, "init", "-q")

    def make(url):
        if request.param == "source":
            return SourceGit(tmp_path / ".git", url, TOKEN)
        return ForgeGit(tmp_path, GitAccess(url=url, token=lambda: TOKEN, name="Bot", email="bot@x.invalid"))

    return make


def test_a_private_clone_inherits_no_secret_no_trace_and_no_other_repository(private, tmp_path, monkeypatch):
    names = {"GITHUB_TOKEN", "PARA_APP_KEY", "GIT_TRACE_CURL", "GIT_NAMESPACE", "GIT_OBJECT_DIRECTORY"}
    for name in (*names, "GIT_DIR", "HTTPS_PROXY"):
        monkeypatch.setenv(name, str(tmp_path / "elsewhere"))
    listed = private("/nowhere").names("-c", "alias.variables=!env -0", "variables")
    seen = dict(line.split("=", 1) for line in listed)
    assert names.isdisjoint(seen)
    assert (seen["GIT_DIR"], seen["HTTPS_PROXY"]) == (str(tmp_path / ".git"), str(tmp_path / "elsewhere"))


def test_no_token_follows_a_redirect(private, other_host):
    new = other_host()
    old = other_host(301, new.url)
    with pytest.raises(GitError, match="has moved"):
        private(url := f"{old.url}/acme/docs.git").retried("fetch", url)
    assert old.tokens[0] == TOKEN
    assert TOKEN not in new.tokens


def test_a_server_cannot_put_the_token_in_a_message(private, other_host):
    server = other_host(503)
    with pytest.raises(GitError, match=r"No entry for \*\*\*"):
        private(url := f"{server.url}/acme/docs.git").retried("fetch", url)
    assert server.tokens.count(TOKEN) >= 3


def test_a_repositorys_name_is_no_reason_to_try_again(private, other_host):
    server = other_host(403)
    with pytest.raises(GitError):
        private(url := f"{server.url}/acme/connect.git").retried("fetch", url)
    assert server.tokens.count(TOKEN) == 1


def test_a_checkout_keeps_the_users_config_and_excludes_even_in_a_hook(tmp_path, monkeypatch):
    git(tmp_path, "init", "-q")
    (folder := tmp_path / "docs").mkdir()
    for name in ("draft.md", "page.md"):
        (folder / name).write_text("Text.\n")
    (tmp_path / "excludes").write_text("draft.md\n")
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", f"'core.excludesFile={tmp_path}/excludes'")
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_GLOB_PATHSPECS", "1")
    assert ignored_below(folder) == ("draft.md",)
    assert Git(folder).names("ls-files", "-z", "--others", "--", "page.md", "*.md") == ["page.md"]


def test_without_git_a_question_has_no_answer(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert Git(tmp_path).text("version") == ""
    with pytest.raises(GitError):
        Git(tmp_path, strict=True).text("version")
