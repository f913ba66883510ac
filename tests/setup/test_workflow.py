"""The workflow that `init` writes, and `doctor`'s warnings about one."""

import json
import re

import pytest
import yaml

from para_bot.config import parse_config
from para_bot.setup.origin import Address, Origin, UnknownOriginError, origin_from
from para_bot.setup.workflow import WORKFLOW, workflow_text
from tests.fakes.github import git
from tests.real.gitea import ROOT

COMMIT = "0123456789abcdef0123456789abcdef01234567"
ON_GITHUB = Origin(Address("https://github.com", "acme/bot"), COMMIT)
FILES = {"source": "docs/en", "target": "docs/{lang}/{path}"}


def from_git(url, **fields):
    return json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": COMMIT}} | fields)


def written(origin=ON_GITHUB, home=None, **keys):
    return workflow_text(
        parse_config({"languages": ["fr"], "files": [FILES]} | keys, {}), ["main"], origin, home
    )


def job(text):
    return yaml.safe_load(text)["jobs"]["translate"]


@pytest.mark.parametrize(
    "record",
    [
        from_git("https://github.com/acme/bot"),
        from_git("https://ana:s3cret@GitHub.com/acme/bot.git/"),
        from_git("https://s3cret@github.com/acme/bot.git?token=s3cret#s3cret"),
        from_git("https://${USER}:${TOKEN}@github.com/acme/bot.git"),
        from_git("ssh://git@github.com/acme/bot.git"),
        from_git("ssh://git@ssh.github.com:443/acme/bot.git"),
        from_git("git@github.com:acme/bot.git"),
        json.dumps({"url": f"https://s3cret@github.com/acme/bot/archive/{COMMIT}.zip", "archive_info": {}}),
    ],
)
def test_any_spelling_of_the_address_gives_the_same_pin_and_no_credential(record):
    assert origin_from(record) == ON_GITHUB


@pytest.mark.parametrize(
    "record",
    [
        "",
        "[]",
        json.dumps({"url": "file:///tmp/para_bot.whl", "archive_info": {}}),
        json.dumps({"url": "file:///no/such/folder", "dir_info": {}}),
        json.dumps({"url": "https://github.com/acme/bot/archive/main.zip", "archive_info": {}}),
        from_git("work:acme/bot.git"),
        from_git("https://ana:s3/cret@example.com/acme/bot"),
        from_git("https://example.com/acme/two words"),
        from_git("https://github.com/acme/bot", subdirectory="a: b"),
    ],
)
def test_an_origin_is_not_guessed(record):
    with pytest.raises(UnknownOriginError):
        origin_from(record)


def test_a_checkout_counts_once_its_commit_is_pushed(tmp_path):
    folder = tmp_path / "my tools/bot"
    folder.mkdir(parents=True)
    record = json.dumps({"url": folder.as_uri(), "dir_info": {"editable": True}})
    git(folder.parent, "init", "-q")
    git(folder, "remote", "add", "origin", "https://ana:s3cret@github.com/acme/tools.git")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Something else")
    git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
    with pytest.raises(UnknownOriginError, match="no git checkout of it"):
        origin_from(record)
    (folder / "action.yml").write_text("")
    git(folder, "add", ".")
    git(folder, "commit", "-q", "-m", "Add Para bot")
    with pytest.raises(UnknownOriginError, match="not pushed"):
        origin_from(record)
    git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
    step, _ = job(written(origin_from(record)))["steps"]
    assert step["uses"] == f"acme/tools/bot@{git(folder, 'rev-parse', 'HEAD')}"


@pytest.mark.parametrize(
    ("server", "home", "is_short"),
    [
        ("https://github.com", None, True),
        ("https://github.example.com", "https://github.example.com", True),
        ("https://github.example.com", "https://github.com", False),
        ("https://git.example.com", "https://git.example.com", False),
        ("https://git.example.com", None, False),
    ],
)
def test_a_short_name_is_used_only_where_it_means_that_repository(server, home, is_short):
    steps = job(written(Origin(Address(server, "acme/bot"), COMMIT), home and Address(home, "acme/docs")))[
        "steps"
    ]
    [own] = (step for step in steps if step.get("id") == "para")
    assert own["uses"] == (f"acme/bot@{COMMIT}" if is_short else "./.para-bot")
    assert is_short or f"{server}/acme/bot.git {COMMIT}" in steps[0]["run"]
    assert own["with"]["source-token"] == "${{ secrets.PARA_SOURCE_TOKEN }}"
    can_upload = (home or server) == "https://github.com"
    assert ("report" in own["with"], "upload-artifact" in steps[-1]["uses"]) == (can_upload, can_upload)


def test_the_workflow_has_what_the_config_needs_and_no_more():
    plain = written()
    full = written(files=[FILES | {"repository": "acme/english"}], pull_request={"auto_merge": True})
    assert [yaml.safe_load(x)[True]["schedule"][0]["cron"] for x in (plain, full)] == [
        "17 3 * * 1",
        "17 3 * * *",
    ]
    assert job(full)["permissions"].items() - job(plain)["permissions"].items() == {
        ("checks", "read"),
    }


@pytest.mark.parametrize("is_known", [True, False])
def test_init_reads_its_installers_record(docs, tmp_path, monkeypatch, is_known):
    installed = tmp_path / "site-packages/para_bot-1.dist-info"
    installed.mkdir(parents=True)
    if is_known:
        (installed / "direct_url.json").write_text(from_git("https://ana:s3cret@github.com/acme/bot.git"))
    monkeypatch.syspath_prepend(installed.parent)
    docs.write("docs/en/a.md", "Serve it hot.\n")
    said = docs.run("init", "--lang", "fr").out
    first = job(docs.read(WORKFLOW))["steps"][0]
    assert "s3cret" not in said + docs.read(WORKFLOW)
    assert first["uses"] == f"acme/bot@{COMMIT}" if is_known else "exit 1" in first["run"]
    assert ("The workflow fails until" in said) != is_known
    assert ("does not say where Para bot is" in docs.run("doctor").out) != is_known


@pytest.mark.parametrize(
    ("path", "text", "keys", "warning"),
    [
        (WORKFLOW, "steps:\r\n  - uses: para-bot/para-bot@v1 # old\r\n", {}, "a placeholder"),
        (".gitea/workflows/a.yaml", "\ufeffuses: 'Your-Org/para-bot@COMMIT'", {}, "a placeholder"),
        (WORKFLOW, f"# uses: para-bot/para-bot@v1\nuses: acme/para-bot@{COMMIT}", {}, ""),
        (WORKFLOW, written(), {"pull_request": {"base": "live"}}, "A push to `live`"),
        (WORKFLOW, written().replace("actions: write", ""), {}, "cannot start the next"),
        (WORKFLOW, written(), {"pull_request": {"auto_merge": True}}, "checks: read"),
        (WORKFLOW, written(pull_request={"auto_merge": True}), {"pull_request": {"auto_merge": True}}, ""),
        (WORKFLOW, written().replace("issues: write", ""), {"dashboard": True}, "issues: write"),
    ],
    ids=[
        "old template",
        "old readme",
        "mended",
        "other branch",
        "no chain",
        "no checks",
        "checks",
        "no issues",
    ],
)
def test_doctor_warns_about_a_workflow(docs, path, text, keys, warning):
    docs.write("docs/en/a.md", "Serve it hot.\n")
    docs.configure(**keys)
    docs.write(path, text)
    run = docs.run("doctor", "--json")
    found = [x["message"] for x in run.json["checks"] if x["subject"] == "workflow"]
    assert (run.code, [warning in message for message in found]) == (0, [True] if warning else [])


def test_no_template_or_page_names_an_account_that_a_stranger_could_own():
    for path in (*ROOT.glob("para_bot/templates/*.yml"), *ROOT.glob("docs/*.md"), ROOT / "README.md"):
        assert set(re.findall(r"uses: *([\w-]+)/", path.read_text())) <= {"actions"}, path


@pytest.mark.parametrize("default", ["main", "trunk"])
def test_init_on_a_topic_branch_of_a_repository_that_was_not_cloned(docs, default):
    docs.write("docs/en/a.md", "Serve it hot.\n")
    for step in (
        f"init -q -b {default}",
        f"checkout -qB {default}",
        "add .",
        "commit -qm One",
        "checkout -qb topic",
    ):
        git(docs.root, *step.split())
    docs.run("init", "--lang", "fr")
    assert default in yaml.safe_load(docs.read(WORKFLOW))[True]["push"]["branches"]
    assert "does not start" not in docs.run("doctor").out


def test_doctor_does_not_send_the_user_back_to_init(docs):
    docs.write("docs/index.md", "Serve it hot.\n")
    docs.write("mkdocs.yml", "site_name: Tea\ntheme: {name: material}\n")
    docs.run("init", "--lang", "fr")
    assert "init --lang" not in docs.run("doctor").out
