"""The corpus builder, with real git and local repositories in place of GitHub's."""

import json
import os
import re
import subprocess
import tomllib

import pytest

from benchmarks import corpus, judge, pages, rules

FENCE = "`" * 32
SITE = {"LICENSE": "MIT\n", "docs/en/a.md": "One.\n", "docs/fr/a.md": "Un.\n", "docs/en/b.md": "Two.\n"}
PAGES = 'folders = {"en/" = "docs/en/", "fr/" = "docs/fr/"}\npages = ["a.md"]'


class Hub:
    """Repositories, and a table that pins them."""

    def __init__(self, root):
        self.root, self.table, self.out = root, root / "corpus.toml", root / "out"
        self.table.write_text('[sites]\n"site/en" = "mkdocs"\n')

    def git(self, name, *args):
        return subprocess.check_output(["git", "-C", self.root / name, *args], text=True).strip()

    def commit(self, name, files):
        for path, text in files.items():
            (self.root / name / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name / path).write_text(text, "utf-8")
        self.git(name, "init", "-q")
        self.git(name, "config", "uploadpack.allowFilter", "true")
        self.git(name, "add", ".")
        self.git(name, "-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "-qm", "Write")
        return self.git(name, "rev-parse", "HEAD")

    def pin(self, part, name, commit, rest=PAGES):
        entry = f'[[parts.{part}]]\nrepository = "{name}"\ncommit = "{commit}"\nlicences = ["LICENSE"]\n'
        self.table.write_text(f"{self.table.read_text()}{entry}{rest}\n")

    def add(self, part, name, files, rest=PAGES):
        self.pin(part, name, self.commit(name, {"LICENSE": name} | files), rest)

    def build(self, *parts):
        return corpus.main([str(self.out), *parts])

    def files(self):
        paths = (path for path in self.out.rglob("*") if path.is_file())
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(tmp_path)
    monkeypatch.setattr(corpus, "TABLE", hub.table)
    for name, value in {
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{tmp_path.as_uri()}/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/",
    }.items():
        monkeypatch.setenv(name, value)
    return hub


def test_a_part_has_the_pinned_bytes_and_the_licence(hub):
    hub.add("site", "o/site", SITE | {".gitattributes": "*.md eol=crlf\n"})
    hub.commit("o/site", {"docs/en/a.md": "Later.\n"})
    assert hub.build() == 0
    files = hub.files()
    del files["index.json"]
    assert files == {"site/LICENSE": b"MIT\n", "site/en/a.md": b"One.\n", "site/fr/a.md": b"Un.\n"}
    assert [(name, syntax.dialect.name) for name, _, syntax in pages.pages(hub.out)] == [
        ("site/en/a.md", "mkdocs")
    ]


def test_other_files_and_history_are_not_fetched(hub):
    first = hub.commit("o/site", SITE)
    hub.add("site", "o/site", {"docs/en/a.md": "Later.\n"})
    for name in (first, hub.git("o/site", "rev-parse", "HEAD:docs/en/b.md")):
        (hub.root / "o/site/.git/objects" / name[:2] / name[2:]).rename(hub.root / name)
    (hub.root / "o/site/.git/shallow").write_text(hub.git("o/site", "rev-parse", "HEAD") + "\n")
    assert hub.build() == 0


def test_only_named_parts_are_built_and_none_twice(hub, capsys):
    hub.add("site", "o/site", SITE)
    hub.pin("other", "o/gone", "1" * 40)
    assert hub.build("site") == 0
    (hub.root / "o/site").rename(hub.root / "o/moved")
    assert hub.build("site") == 0
    assert capsys.readouterr().out == "site: built\nsite: already there\n"


def test_spec_examples_are_numbered_and_get_their_tabs(hub):
    text = f"{FENCE} example\n→a.\n.\n<p>\n{FENCE}\n\nProse\n.\n\n{FENCE} example table\n.\n{FENCE}\n"
    hub.add("spec", "o/spec", {"spec.txt": text}, 'kind = "spec"\ninto = "gfm"\nfile = "spec.txt"')
    assert hub.build() == 0
    assert [sample[:2] for sample in pages.examples(hub.out, "gfm")] == [("gfm 1", "\ta.\n"), ("gfm 2", "")]


def test_pairs_are_the_chosen_rows_with_both_licences(hub):
    def rated(label, severity, side="target_errors"):
        row = {"source": "Yes ", "target": "Non", "source_errors": [], "target_errors": []}
        return row | {side: [{"error_category": label, "severity": severity}]}

    news = 'kind = "ntrex"\nlicence_prefix = "news-"\nfiles = {en = "en", fr = "fr"}\nlines.fr = [2]'
    hub.add("pairs", "o/news", {"en": "One\r\nTwo\r\n", "fr": "Un\r\nDeux\r\n"}, news)
    first = [rated("Omission", "Major", "source_errors"), rated("Grammar", "Major")]
    second = [rated("Omission", "Neutral"), rated("Source errors", "Minor", "source_errors")]
    bio = 'kind = "biomqm"\nlanguage = "fr"\nfiles = ["1", "2"]\nrows = [4, 3, 2, 1]\n'
    files = {"1": "\ufeff" + json.dumps(first), "2": json.dumps(second)}
    hub.add("pairs", "o/bio", files, bio + 'categories.Omission = "accuracy"')
    assert hub.build() == 0
    assert rules.news(hub.out) == {"fr": [("Two", "Deux")]}
    made = hub.files()
    rows = [json.loads(line) for line in made["pairs/biomqm.en-fr.jsonl"].splitlines()]
    assert [len(row["errors"]) for row in rows] == [0, 0, 1, 1]
    assert [judge.has_meaning_error(row) for row in rows] == [False, False, False, True]
    assert (made["pairs/news-LICENSE"], made["pairs/LICENSE"]) == (b"o/news", b"o/bio")


@pytest.mark.parametrize(
    ("name", "commit", "rest", "message"),
    [
        ("o/gone", None, PAGES, "git fetch failed"),
        ("o/site", "1" * 40, PAGES, "git fetch failed"),
        ("o/site", None, 'pages = ["lost.md"]', "the commit has no lost.md"),
    ],
)
def test_a_failed_part_leaves_nothing_and_stops_no_other(hub, capsys, name, commit, rest, message):
    good = hub.commit("o/site", SITE)
    hub.pin("bad", "o/site", good)
    hub.pin("bad", name, commit or good, rest)
    hub.pin("site", "o/site", good)
    assert hub.build() == 1
    assert f"bad: not built: {name} at {commit or good}: {message}" in capsys.readouterr().err
    assert sorted(os.listdir(hub.out)) == ["index.json", "site"]


def test_missing_git_and_an_unknown_part_are_explained(hub, capsys, monkeypatch):
    hub.pin("site", "o/site", "1" * 40)
    monkeypatch.setenv("PATH", "")
    assert hub.build() == 1
    assert "git is not installed" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        hub.build("sight")
    assert "no part sight; the parts are site" in capsys.readouterr().err


def test_the_real_table_pins_every_source_with_a_licence():
    table = tomllib.loads(corpus.TABLE.read_text("utf-8"))
    assert {folder.split("/")[0] for folder in table["sites"]} <= set(table["parts"])
    for sources in table["parts"].values():
        for source in sources:
            assert re.fullmatch("[0-9a-f]{40}", source["commit"])
            assert source["licences"]
