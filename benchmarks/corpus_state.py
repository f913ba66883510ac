"""The size of the state on the corpus's sites: python -m benchmarks.corpus_state CORPUS

Each site is translated by the tests' fake model, and each of people's translations is adopted.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import state
from tests.fakes.model_server import FakeOllama


def sites(corpus: Path) -> Iterator[tuple[Path, str, Path | None]]:
    """Yield each folder of English pages with its dialect: alone, and with each translation beside it."""
    dialects = json.loads((corpus / "index.json").read_text())["sites"]
    if (teams := corpus / "teams/index.json").exists():
        dialects |= {f"teams/{name}/en": x["dialect"] for name, x in json.loads(teams.read_text()).items()}
    for name, dialect in dialects.items():
        english = corpus / name
        yield english, dialect, None
        for folder in sorted(english.parent.iterdir()) if english.name == "en" else ():
            if folder.is_dir() and folder != english:
                yield english, dialect, folder


def translate(root: Path, english: Path, dialect: str, existing: Path | None, model: FakeOllama) -> None:
    shutil.copytree(english, root / "en")
    if existing:
        shutil.copytree(existing, root / existing.name)
    config = {
        "languages": [existing.name if existing else "fr"],
        "files": [{"source": "en", "target": "{lang}/{path}", "dialect": dialect}],
        "model": {"name": model.model, "url": model.url},
        "validator": {"enabled": False},
        "checks": {"language": False},
    }
    (root / ".para.yml").write_text(json.dumps(config))
    done = subprocess.run(["para-bot", "translate"], cwd=root, capture_output=True, text=True)
    if done.returncode > 1:  # 1 only says that some unit needs a person
        sys.exit(done.stderr)


def main(corpus: Path) -> None:
    with FakeOllama() as model:
        for english, dialect, existing in sites(corpus):
            with tempfile.TemporaryDirectory() as folder:
                name = english.parent.name if english.name == "en" else english.name
                root = Path(folder, f"{name}-{'adopted' if existing else 'translated'}")
                translate(root, english, dialect, existing, model)
                state.main([root])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
