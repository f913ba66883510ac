"""A source in another repository, with the same paths on both sides."""

import os
import shutil
from pathlib import Path

import pytest

from para_bot.config import load_config
from para_bot.git.source_clone import SourceClone
from para_bot.session import Session
from tests.fakes.model_server import pseudo

FIRST, SECOND, NEW = "Install the program first.", "Then open a new window.", "Press the green button."
GUIDE = f"# The guide\n\n{FIRST}\n\n{SECOND}\n"
FRENCH = "# Le guide\n\nInstallez d’abord le programme.\n\nOuvrez ensuite une fenêtre.\n"
THERE = "https://forge.example/acme/manual/tree/HEAD"


def commit(repository, files=(), day=""):
    """None deletes a file."""
    for path, content in dict(files).items():
        (repository.root / path).unlink() if content is None else repository.write(path, content)
    date = {"GIT_COMMITTER_DATE": f"{day}T12:00:00Z"} if day else {}
    repository.commit(env=os.environ | date)
    return repository.git("rev-parse", "HEAD").strip()


def change_entry(docs, **keys):
    docs.configure(files=[docs.settings["files"][0] | keys])


def upstream_of(docs):
    return Session(docs.root, load_config(docs.root, {}), os.environ).site.sections[0].upstream


def actions(run):
    return {page["target"]: page["action"] for page in run.pages}


def assert_idle(docs):
    before = docs.files()
    docs.translate()
    assert (docs.asked, docs.files()) == ([], before)
    assert docs.run("plan", "--matrix").json == {"lang": []}


def is_cached(docs, source, name):
    return not upstream_of(docs)._clone.missing([source.git("rev-parse", name).strip()])


@pytest.fixture
def fetches(monkeypatch):
    """What each fetch asked for."""
    noted, fetch = [], SourceClone._fetch

    def noting(self, wanted, *args, **options):
        noted.append(wanted)
        fetch(self, wanted, *args, **options)

    monkeypatch.setattr(SourceClone, "_fetch", noting)
    return noted


def test_a_page_is_created_updated_renamed_and_deleted(docs, source):
    commit(source, {"docs/guide.md": GUIDE, "docs/index.md": "Welcome to the manual.\n"})
    docs.write("docs/ours.md", "Une page à nous.\n")
    assert actions(docs.translate()) == {"docs/guide.md": "created", "docs/index.md": "created"}
    assert_idle(docs)

    docs.replace("docs/guide.md", pseudo(FIRST), "Installez-le.")
    commit(source, {"docs/guide.md": f"{GUIDE}\n{NEW}\n"})
    docs.translate()
    assert docs.asked == [NEW]

    commit(source, {"docs/guide.md": None, "docs/new/start.md": f"{GUIDE}\n{NEW}\n"})
    assert actions(docs.translate())["docs/new/start.md"] == "renamed"
    assert not docs.asked
    assert not docs.exists("docs/guide.md")
    assert "Installez-le." in docs.read("docs/new/start.md")

    commit(source, {"docs/index.md": None})
    assert actions(docs.translate())["docs/index.md"] == "deleted"
    assert docs.read("docs/ours.md") == "Une page à nous.\n"
    assert_idle(docs)


def test_an_excluded_page_is_not_deleted(docs, source):
    commit(source, {"docs/guide.md": GUIDE, "docs/index.md": "Welcome.\n"})
    docs.translate()
    change_entry(docs, exclude=["index.md"])
    docs.translate()
    assert docs.exists("docs/index.md")
    assert_idle(docs)


def test_every_command_reads_the_source_there(docs, source):
    commit(source, {"docs/guide.md": GUIDE + "\nWait 5 minutes.\n"})
    assert "docs/guide.md" in docs.run("plan").out
    assert docs.run("status", "--fail-if-stale").code == 1
    docs.translate("--file", "docs/guide.md")
    assert docs.run("status", "--fail-if-stale").code == docs.run("check").code == 0
    assert "docs has 1 page" in docs.run("doctor").out
    docs.write("docs/guide.md", FRENCH + "\nAttendez 6 minutes.\n")
    docs.run("eval", "--lang", "fr")
    assert FIRST in "".join(docs.asked)
    assert [finding["check"] for finding in docs.run("check", "--json").json["findings"]] == ["numbers"]


@pytest.mark.parametrize(
    ("keys", "code", "message"),
    [
        ({"ref": "mian"}, 2, "has no branch, tag or commit `mian`"),
        ({"ref": "1" * 40}, 2, "has no branch, tag or commit"),
        ({"repository": "../nowhere"}, 3, "The source cannot be read from"),
        ({"repository": "acme/manual"}, 2, "no `origin`"),
        ({"ref": "empty"}, 1, "there is no page there"),
    ],
)
def test_a_source_that_cannot_be_read_deletes_nothing(docs, source, keys, code, message):
    commit(source)
    source.git("tag", "empty")
    commit(source, {"docs/guide.md": GUIDE + "\n![](a.png)\n", "docs/a.png": "image"})
    docs.translate()
    change_entry(docs, **keys)
    before, run = docs.files(), docs.run("translate")
    assert (run.code, docs.files()) == (code, before)
    assert message in run.err + run.out


def test_the_cache_does_not_stand_in_for_a_source_that_is_gone(docs, source):
    commit(source, {"docs/guide.md": GUIDE})
    docs.translate()
    shutil.rmtree(source.root)
    assert docs.run("translate").code == 3


@pytest.mark.parametrize("kind", ["branch", "tag", "commit", "file URL", "relative", "beside origin"])
def test_the_ways_to_name_a_source(docs, source, kind):
    old = commit(source, {"docs/guide.md": GUIDE})
    source.git("branch", "release/1")
    source.git("tag", "-am", "One", "v1")
    commit(source, {"docs/guide.md": NEW})
    docs.git("remote", "add", "origin", str(docs.root.parent / "elsewhere.git"))
    keys = {
        "branch": {"ref": "release/1"},
        "tag": {"ref": "v1"},
        "commit": {"ref": old},
        "file URL": {"repository": source.root.as_uri()},
        "relative": {"repository": "../source"},
        "beside origin": {"repository": f"{source.root.parent.name}/source"},
    }[kind]
    change_entry(docs, **keys)
    docs.translate()
    assert pseudo(FIRST if "ref" in keys else NEW) in docs.read("docs/guide.md")


def test_only_what_is_needed_is_fetched_and_in_batches(docs, source, fetches):
    first = commit(source, {"docs/0.md": "An old text.\n"})
    files = {f"docs/{n}.md": f"Not `unused.png`.\n\n![]({n}.png)\n" for n in range(8)}
    files |= {f"docs/{n}.png": f"image {n}" for n in range(8)}
    commit(
        source,
        files | {"docs/unused.png": "unused", "video.mp4": "big", "next.config.js": "a", "docs.json": "{}"},
    )
    docs.translate()
    assert list(map(len, fetches)) == [1, 2, 8, 8]  # the ref, the configs, the pages, the images
    assert not any(
        is_cached(docs, source, name) for name in (first, "HEAD:docs/unused.png", "HEAD:video.mp4")
    )

    shutil.rmtree(os.environ["PARA_CACHE"])
    assert_idle(docs)
    assert not is_cached(docs, source, "HEAD:docs/1.png")


def test_a_run_keeps_to_one_commit(docs, source):
    docs.configure(languages=["fr", "de"])
    change_entry(docs, target="{lang}/{path}")
    commit(source, {"docs/guide.md": GUIDE})
    docs.model.answer = lambda text: commit(source, {"docs/guide.md": NEW}) and pseudo(text)
    docs.translate()
    assert pseudo(FIRST) in docs.read("de/guide.md")


def test_a_force_push_and_a_killed_fetch_do_not_spoil_the_cache(docs, source):
    commit(source, {"docs/guide.md": GUIDE})
    docs.translate()
    [cache] = Path(os.environ["PARA_CACHE"]).glob("sources/*/")
    (cache / "shallow.lock").touch()
    source.write("docs/guide.md", f"{GUIDE}\n{NEW}\n")
    source.git("commit", "-qa", "--amend", "-m", "Rewritten")
    docs.translate()
    assert docs.asked == [NEW]


def test_the_cache_is_tidied_without_fetching_more(docs, source, monkeypatch):
    for name, value in {"COUNT": "1", "KEY_0": "gc.autoPackLimit", "VALUE_0": "2"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    for n in range(3):
        commit(source, {"docs/guide.md": f"Step {n}.\n", "video.mp4": "big"})
        docs.translate()
    assert len(list(Path(os.environ["PARA_CACHE"]).rglob("*.pack"))) <= 2
    assert not is_cached(docs, source, "HEAD:video.mp4")
    assert "2" in docs.read("docs/guide.md")


def test_images_are_copied_updated_and_removed_but_a_persons_stay(docs, source):
    page = "![](a.png) ![](b.png) ![](../assets/c.png) ![](/img/d.png)\n"
    images = ("docs/a.png", "docs/b.png", "assets/c.png", "public/img/d.png")
    commit(source, {"docs/guide.md": page} | dict.fromkeys(images, "old"))
    docs.write("docs/b.png", "French")
    docs.translate()
    assert docs.read("docs/guide.md") == page
    assert list(map(docs.read, images)) == ["old", "French", "old", "old"]
    commit(source, dict.fromkeys(images, "new"))
    docs.translate()
    assert list(map(docs.read, images)) == ["new", "French", "new", "new"]
    assert_idle(docs)
    commit(source, {"docs/guide.md": GUIDE} | dict.fromkeys(images))
    docs.translate()
    assert not docs.exists("docs/a.png")
    assert docs.exists("docs/b.png")


@pytest.mark.parametrize("entry", [{}, {"source": ".", "target": "{path}"}])
def test_a_page_cannot_bring_in_a_workflow_or_a_file_of_this_machine(docs, source, entry):
    change_entry(docs, **entry)
    docs.write("../outside.png", "not the source's")
    (source.root / "docs").mkdir()
    (source.root / "docs/link.png").symlink_to("../../outside.png")
    page = "![](../.github/workflows/a.yml) ![](../.para/a.png) ![](link.png)\n"
    commit(source, {"docs/guide.md": page, ".github/workflows/a.yml": "on: push", ".para/a.png": "image"})
    docs.translate()
    assert docs.read("docs/guide.md") == page
    assert not any(map(docs.exists, (".github", ".para/a.png", "docs/link.png")))


def test_an_image_in_the_sources_lfs_is_named_and_not_copied(docs, source):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
    commit(source, {"docs/guide.md": "![](a.png)\n", "docs/a.png": pointer})
    assert "docs/a.png is in the source's Git LFS" in docs.translate().err
    assert not docs.exists("docs/a.png")


@pytest.mark.parametrize(
    ("link", "written"),
    [
        ("other.md#top", "other.md#top"),
        ("/docs/other.md", "/pages/fr/other.md"),
        ("lacked.md#top", f"{THERE}/docs/lacked.md#top"),
        ("lacked", f"{THERE}/docs/lacked.md"),
        ("../examples/a%20b.py", f"{THERE}/examples/a%20b.py"),
        ("../examples/", f"{THERE}/examples"),
        ("../LICENSE", "../../LICENSE"),
        ("../only-here.md", "../only-here.md"),
        ("/learn/thinking", "/learn/thinking"),
    ],
)
def test_a_link_leads_to_the_file_here_or_else_there(docs, source, link, written):
    change_entry(docs, target="pages/fr/{path}")
    files = dict.fromkeys(("docs/other.md", "docs/lacked.md", "examples/a b.py", "LICENSE"), "Some text.\n")
    commit(source, files | {"docs/guide.md": f"See [this]({link}).\n"})
    for path in ("LICENSE", "only-here.md", "docs/lacked.md"):
        docs.write(path, "A file of this repository.\n")
    docs.translate("--file", "guide.md", "--file", "other.md")
    assert f"]({written})" in docs.read("pages/fr/guide.md")


def test_a_link_comes_home_once_its_page_is_translated(docs, source):
    commit(source, {"docs/guide.md": "See [this](other.md).\n", "docs/other.md": f"{NEW}\n"})
    docs.translate("--file", "docs/guide.md")
    docs.translate()
    assert docs.asked == [NEW]
    assert "](other.md)" in docs.read("docs/guide.md")


def test_the_dialect_is_the_sources_and_a_page_keeps_its_own_address(docs, source):
    page = "---\nurl: /start/\n---\n\nSome text.\n"
    change_entry(docs, source="content", target="content/{path}")
    commit(source, {"hugo.toml": "title = 'Manual'\n", "content/guide.md": page})
    docs.translate()
    assert "hugo dialect" in docs.run("doctor").out
    assert "url: /start/" in docs.read("content/guide.md")


def test_sources_from_here_and_from_there_side_by_side(docs, source):
    commit(source, {"manual/guide.md": GUIDE})
    docs.write("docs/index.md", f"{NEW}\n")
    there = docs.settings["files"][0] | {"source": "manual", "target": "docs/manual/{path}"}
    docs.configure(files=[{"source": "docs", "target": "docs/{lang}/{path}"}, there])
    assert set(actions(docs.translate())) == {"docs/fr/index.md", "docs/manual/guide.md"}
    assert_idle(docs)


@pytest.mark.parametrize(
    ("name", "message"), [("docs/guide.md", "share one state"), ("guide.md", "replace it")]
)
def test_a_source_here_is_not_taken_for_one_there(docs, source, name, message):
    commit(source, {"docs/guide.md": GUIDE})
    docs.write(name, NEW)
    there = docs.settings["files"][0] | {"target": "{path}"}
    docs.configure(files=[{"source": name, "target": "ours.{lang}.md"}, there])
    assert message in docs.translate(code=2).err


@pytest.mark.parametrize("is_fork", [True, False])
def test_adoption_translates_what_changed_since_the_translation_was_in_step(docs, source, is_fork):
    in_step = commit(source, {"docs/guide.md": GUIDE}, "2020-01-01")
    config = docs.settings
    if is_fork:  # it was behind already on the day of its commit
        (docs.root / ".para.yml").unlink()
        docs.git("pull", "-q", str(source.root))
        docs.configure(**config)
    ours = commit(docs, {"docs/guide.md": FRENCH}, "2020-06-01")
    commit(source, {"docs/guide.md": GUIDE.replace(SECOND, NEW)}, "2020-03-01" if is_fork else "2020-09-01")
    assert upstream_of(docs).revision_for(ours) == in_step
    docs.translate()
    assert docs.asked == [NEW]
    assert "Installez d’abord le programme." in docs.read("docs/guide.md")


def test_a_fork_that_translates_a_change_without_merging_it_is_current(docs, source):
    commit(source, {"docs/guide.md": GUIDE}, "2020-01-01")
    config = docs.settings
    (docs.root / ".para.yml").unlink()
    docs.git("pull", "-q", str(source.root))
    docs.configure(**config)
    commit(docs, {"docs/guide.md": FRENCH}, "2020-02-01")
    commit(source, {"docs/guide.md": GUIDE.replace(SECOND, NEW)}, "2020-03-01")
    theirs = FRENCH.rpartition("\n\n")[0] + "\n\nVoici ce qui a changé depuis.\n"
    commit(docs, {"docs/guide.md": theirs}, "2020-04-01")
    docs.translate()
    assert (docs.asked, docs.read("docs/guide.md")) == ([], theirs)


def test_each_commit_of_a_fork_is_beside_what_it_had_merged_and_what_was_newest(docs, source):
    first, second, third = (f"{GUIDE}\nThis is version {n}.\n" for n in range(3))
    commit(source, {"docs/guide.md": first}, "2020-01-01")
    config = docs.settings
    (docs.root / ".para.yml").unlink()
    docs.git("pull", "-q", str(source.root))
    docs.configure(**config)
    early = commit(docs, {"docs/guide.md": FRENCH}, "2020-02-01")
    merged = commit(source, {"docs/guide.md": second}, "2020-03-01")
    behind = commit(docs, {"notes.txt": "One"}, "2020-04-01")
    docs.git("pull", "-q", "--no-rebase", "--no-commit", "-s", "ours", str(source.root))
    commit(docs, {}, "2020-05-01")
    commit(source, {"docs/guide.md": third}, "2020-06-01")
    late = commit(docs, {"notes.txt": "Two"}, "2020-07-01")
    upstream = upstream_of(docs)
    for _ in ("while the versions are fetched", "once they are here"):
        found = upstream.sources_beside([early, behind, late], "docs/guide.md")
        assert [[text.decode() for text in each] for each in found] == [
            [first],
            [second, first],
            [third, second],
        ]
    assert (upstream.revision_for(late), upstream.revision_for("no-such-branch")) == (merged, "")


def test_history_follows_renames_and_knows_no_other_revision(docs, source):
    first = commit(source, {"docs/a.md": GUIDE, "docs/gone.md": "Something else entirely.\n"})
    source.git("tag", "v1")
    commit(source, {"docs/a.md": None, "docs/b.md": GUIDE})
    last = commit(
        source, {"docs/b.md": None, "docs/gone.md": None, "docs/c.md": GUIDE + NEW, "docs/d.md": NEW}
    )
    tip = commit(source, {"README.md": "Read me."})
    upstream = upstream_of(docs)
    assert upstream.commit_url == f"https://forge.example/acme/manual/commit/{tip}"
    assert upstream.last_commit("docs/c.md") == last
    assert {upstream.resolve(name) for name in (first, first[:8], "v1", "HEAD~3", "main~3")} == {first}
    assert upstream.source_at("v1", "docs/c.md") == GUIDE.encode()
    assert upstream.source_at(first, "docs/d.md") is None
    for unknown in ("", "1" * 40, "1234567", "v9", "HEAD~9", "--all", "a:b", "*"):
        assert (upstream.resolve(unknown), upstream.source_at(unknown, "docs/c.md")) == ("", None)


def test_old_versions_are_fetched_together(docs, source, fetches):
    pages = [f"docs/{n}.md" for n in range(6)]
    commits = [commit(source, {page: f"{page}, version {n}" for page in pages}) for n in range(7)]
    upstream = upstream_of(docs)
    for n, page in enumerate(pages):
        assert upstream.source_at(commits[n], page) == f"{page}, version {n}".encode()
    assert len(fetches) == 4  # the ref, the history, the first page, and all others


@pytest.mark.parametrize("since", ["HEAD~1", "v1", "2020-06-01", "ours"])
def test_since_looks_at_the_sources_history(docs, source, since):
    commit(source, {"docs/old.md": GUIDE, "docs/new.md": GUIDE}, "2020-01-01")
    source.git("tag", "v1")
    commit(source, {"docs/new.md": NEW}, "2020-09-01")
    commit(docs, day="2020-06-01")
    docs.git("tag", "ours")
    assert set(actions(docs.translate("--since", since))) == {"docs/new.md"}
    assert "neither a revision" in docs.translate("--since", "nonsense", code=2).err
