"""A run fetches what it needs, and the working tree behaves as a whole one would."""

import random
import subprocess
import sys

import pytest

from para_bot.pulls.repository import clone
from tests.fakes.github import git
from tests.fakes.model_server import pseudo
from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, INDEX_EN, MINE, NEW, SECOND, THIRD

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12345\n"


def noise(seed):
    return random.Random(seed).randbytes(200_000).hex()


def bytes_sent(project, github, monkeypatch):
    """How much the forge sends during one run."""
    sizes, serve = [], github.serve

    def counted(*request):
        answer = serve(*request)
        sizes.append(len(answer[2]))
        return answer

    with monkeypatch.context() as patch:
        patch.setattr(github, "serve", counted)
        project.run()
    return sum(sizes)


def test_only_an_image_that_must_be_copied_is_downloaded(project, github, monkeypatch):
    project.push({"old.bin": noise(1)})
    files = {"old.bin": None, "video.bin": noise(2), "docs/en/a.png": noise(3), "docs/en/b.png": noise(4)}
    project.push(files | {"docs/fr/b.png": noise(5), INDEX_EN: "![A map](a.png)\n\n![A plan](b.png)\n"})
    assert 200_000 < bytes_sent(project, github, monkeypatch) < 300_000
    assert bytes_sent(project, github, monkeypatch) < 50_000
    project.push({"docs/en/a.png": noise(6)})
    project.run()
    kept = [project.read(path) for path in ("docs/fr/a.png", "docs/fr/b.png", "video.bin")]
    assert kept == [f"{noise(seed)}\n" for seed in (6, 5, 2)]


def test_adoption_follows_a_rename_and_downloads_no_other_kind_of_file(project, github, monkeypatch):
    source = project.read(GUIDE_EN, "main")
    theirs = f"# Le guide\n\n{MINE}\n\nOuvrez ensuite une fenêtre.\n\nFermez-la en partant.\n"
    project.push({GUIDE: theirs, "old.bin": noise(1)})
    moved = {"docs/en/start.md": source.replace(SECOND, NEW), "docs/fr/start.md": theirs}
    project.push(moved | {GUIDE_EN: None, GUIDE: None, "old.bin": None, "new.bin": noise(2)})
    assert bytes_sent(project, github, monkeypatch) < 100_000
    assert f"{MINE}\n\n{pseudo(NEW)}\n" in project.read("docs/fr/start.md")


def test_history_is_fetched_as_far_back_as_adoption_and_the_fork_point_need(project, monkeypatch):
    monkeypatch.setattr(clone, "FIRST_DEPTH", 1)
    project.push({GUIDE: f"# Le guide\n\n{MINE}\n\nOuvrez ensuite une fenêtre.\n\nFermez-la en partant.\n"})
    project.edit(GUIDE_EN, SECOND, NEW)
    project.push({"main.py": "1\n"})
    assert "shallow" not in project.run().log
    assert f"{MINE}\n\n{pseudo(NEW)}\n" in project.read(GUIDE)

    fix = project.push({"notes.txt": "Mine.\n"}, BRANCH)
    git(project.clone, "checkout", "-q", "--detach", "origin/main")
    for _ in range(10):
        git(project.clone, "commit", "-q", "--allow-empty", "-m", "More")
    project.commit({"docs/en/new.md": f"{THIRD} {FIRST}\n"}, "main")
    project.run()
    assert project.has_commit(fix)
    assert "rewritten" not in project.reviews()[-1]


def test_a_copied_lfs_pointer_is_put_in_lfs(project):
    images = {"docs/en/a b.png": POINTER, "docs/en/c.gif": POINTER}
    rules = "docs/en/*.png filter=lfs -text\n*.gif filter=lfs -text\n"
    project.push(images | {INDEX_EN: "![A map](a%20b.png)\n\n![A plan](c.gif)\n"})
    project.push({".gitattributes": rules})
    project.run()
    git(project.clone, "read-tree", project.tip())
    assert git(project.clone, "check-attr", "--cached", "filter", "docs/fr/a b.png").endswith(": lfs")
    assert "gif" not in project.read("docs/fr/.gitattributes")


@pytest.mark.parametrize(("repository", "runner"), [("sha256", "sha1"), ("sha1", "sha256")])
def test_the_hash_is_the_repositorys_whatever_the_runners_default(request, github, repository, runner):
    if repository == "sha256":
        config = (github.bare / "config").read_text()
        for name in ("HEAD", "config"):
            (github.bare / name).unlink()
        git(github.bare, "init", "-q", "--bare", "--template=", "-b", "main", "--object-format=sha256")
        with (github.bare / "config").open("a") as file:
            file.write(config[config.index("[uploadpack]") :])
    project = request.getfixturevalue("project")
    project.env["GIT_DEFAULT_HASH"] = runner
    project.run()
    fix = project.correct(FIRST, MINE)
    project.edit(GUIDE_EN, SECOND, NEW)
    assert project.run().asked == [NEW]
    assert project.has_commit(fix)
    assert (len(fix), project.status()[0]) == (64 if repository == "sha256" else 40, "success")


def test_a_new_page_fetches_no_history_from_before_the_language_and_the_config(project, monkeypatch):
    monkeypatch.setattr(clone, "FIRST_DEPTH", 1)
    project.push({".para.yml": None})
    for _ in range(30):
        git(project.clone, "commit", "-q", "--allow-empty", "-m", "More")
    project.commit({".para.yml": project.config()}, "main")
    project.run()
    project.merge()
    project.push({"docs/en/new.md": f"{NEW}\n"})
    deepened, deepen = [], clone.Clone.deepen
    monkeypatch.setattr(clone.Clone, "deepen", lambda *given: deepened.append(1) or deepen(*given))
    project.run()
    assert project.read("docs/fr/new.md") == f"{pseudo(NEW)}\n"
    assert len(deepened) == 1


def test_the_command_loads_no_parser_until_there_is_work():
    code = "import sys, para_bot.cli.run, para_bot.pulls.run; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"markdown_it", "sentencex", "numpy"} & set(loaded)
