"""The command works away from the checkout, with its prompts, data and templates."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs_repo import DocsRepo
from tests.fakes.model_server import pseudo

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]  # the libraries are this environment's


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_copy_translates(docs, tmp_path, kind):
    copy = DocsRepo(tmp_path / "copy", docs.model)
    for name in ("para_bot", "prompts", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, copy.root / name)
    copy.commit()
    package = f"git+{copy.root.as_uri()}"
    if kind == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", tmp_path, copy.root], check=True)
        [package] = tmp_path.glob("*.whl")
    subprocess.run([*PIP, "install", *ALONE, "--target", tmp_path / "installed", package], check=True)
    shutil.rmtree(copy.root)

    def run(*command):
        env = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
        return subprocess.check_output([sys.executable, *command], cwd=docs.root, env=env, text=True)

    docs.write("docs/en/a.md", "Serve the tea at once.\n")
    for arguments in (["translate"], ["init", "--lang", "fr"]):
        run(tmp_path / "installed/bin/para-bot", *arguments)
    assert run("-c", "import para_bot; print(para_bot.__file__)").startswith(str(tmp_path))
    assert docs.read("docs/fr/a.md") == pseudo("Serve the tea at once.\n")
    assert docs.exists(".github/workflows/translate.yml")


def test_no_pin_is_skipped_on_a_release_candidate_of_python():
    """Ubuntu 22.04 has 3.11.0rc1, with a pip for which that is neither below 3.12 nor above."""
    assert "python_full_version" not in (ROOT / "requirements.txt").read_text()
