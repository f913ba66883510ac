"""The steps of scripts/check-release, which runs this in a scratch environment with the pinned libraries."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from para_bot import __version__
from para_bot.results import ENTAILMENT
from tests.fakes.model_server import FakeOllama

ROOT = Path(__file__).parents[1]
DIST = ROOT / "dist"
PIP = [sys.executable, "-I", "-m", "pip", "--quiet", "--disable-pip-version-check"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]
SOURCE, FRENCH = "Close every other program first.", "Fermez d'abord tous les autres programmes."


def run(*command: str | Path, folder: Path = ROOT) -> str:
    return subprocess.check_output(command, cwd=folder, text=True).strip()


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"Not fit for release: {fault}")


def check_version(tag: str) -> None:
    require(tag == f"v{__version__}", f"the tag is {tag}, and the version {__version__}.")
    headings = (ROOT / "CHANGELOG.md").read_text("utf-8").splitlines()
    require(f"## {__version__}" in headings, f"CHANGELOG.md has no section {__version__}.")


def build() -> Path:
    """Return the wheel. It is built from the source archive, so that trying it tries both."""
    shutil.rmtree(DIST, ignore_errors=True)
    run(sys.executable, "-I", "-m", "hatchling", "build", "--target", "sdist")
    [archive] = DIST.glob("*.tar.gz")
    run(*PIP, "wheel", *ALONE, "--no-cache-dir", "--wheel-dir", DIST, archive)
    [wheel] = DIST.glob("*.whl")
    return wheel


def check_contents(wheel: Path) -> None:
    wanted = {f"para_bot/{path}" for path in run("git", "ls-files", "prompts").splitlines()}
    wanted |= set(run("git", "ls-files", "para_bot").splitlines())
    with ZipFile(wheel) as files:
        missing = wanted - set(files.namelist())
    require(not missing, f"the wheel lacks {', '.join(sorted(missing))}.")
    print(f"{wheel.name} has all {len(wanted)} files of the package.")


def try_out(package: str, site: Path) -> None:
    """Install `package`, and have it set up and translate a new site, with the default judge."""
    run(*PIP, "install", *ALONE, "--force-reinstall", package)
    run(*PIP, "check")
    (site / "docs/en").mkdir(parents=True)
    (site / "docs/en/index.md").write_text(f"{SOURCE}\n", "utf-8")
    run("git", "init", "--quiet", folder=site)
    para_bot = Path(sys.executable).with_name("para-bot")
    with FakeOllama() as model:
        model.answer = lambda _: FRENCH
        run(para_bot, "init", "--lang", "fr", "--model", model.model, "--url", model.url, folder=site)
        [result] = json.loads(run(para_bot, "translate", "--json", folder=site))["languages"]
    require((site / ".github/workflows/translate.yml").exists(), "`init` wrote no workflow.")
    require(FRENCH in (site / "docs/fr/index.md").read_text("utf-8"), "the page is not translated.")
    require(result["judge"] == ENTAILMENT and not result["totals"]["not_judged"], "the judge did not run.")
    print(f"{package} translated a page, and the default judge read it.")


def main(work: str, tag: str = f"v{__version__}") -> None:
    check_version(tag)
    wheel = build()
    check_contents(wheel)
    try_out(str(wheel), Path(work, "from-wheel"))
    try_out(f"git+{ROOT.as_uri()}@{run('git', 'rev-parse', 'HEAD')}", Path(work, "from-git"))


if __name__ == "__main__":
    main(*sys.argv[1:])
