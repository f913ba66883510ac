"""The release's scripts. The release workflow runs scripts/check-release whole."""

import subprocess
import zipfile
from pathlib import Path

import pytest

from para_bot import __version__
from scripts.release_steps import check_contents, check_version

MOVE = Path(__file__).parents[1] / "scripts/move-major-tag"


def test_the_tag_and_the_changelog_must_match_the_version():
    check_version(f"v{__version__}")
    with pytest.raises(SystemExit, match=r"the tag is v0\.0\.1"):
        check_version("v0.0.1")


def test_a_wheel_without_its_data_is_refused(tmp_path):
    zipfile.ZipFile(tmp_path / "empty.whl", "w").close()
    with pytest.raises(SystemExit, match=r"para_bot/languages\.toml.*para_bot/prompts/translator\.txt"):
        check_contents(tmp_path / "empty.whl")


def test_the_major_tag_follows_the_latest_release_and_never_goes_back(docs, tmp_path):
    docs.git("init", "-q", "--bare", tmp_path / "origin")
    docs.git("remote", "add", "origin", tmp_path / "origin")
    for tag, latest in [
        ("v1.9.0", "v1.9.0"),
        ("v1.10.0", "v1.10.0"),
        ("v1.9.1", "v1.10.0"),
        ("v2.0.0", "v1.10.0"),
    ]:
        docs.commit()
        docs.git("tag", "-a", "-m", tag, tag)
        subprocess.run([MOVE, tag], cwd=docs.root, check=True)
        commit = docs.git("rev-parse", f"{latest}^{{commit}}").strip()
        assert docs.git("ls-remote", "origin", "refs/tags/v1") == f"{commit}\trefs/tags/v1\n"
