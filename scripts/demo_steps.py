"""The demo's steps. `scripts/demo` installs Para bot and runs them."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from scripts.ollama_server import ollama_server

EXAMPLE = Path(__file__).parents[1] / "example"
SMALL_MODEL = "smollm3:3b"
OLD, NEW = "It keeps each copy for 30 days.", "It keeps each copy for 90 days."


def running_model(url: str) -> str:
    """`PARA_MODEL`, the demo's model, or the newest that can chat; empty if the server has none."""
    try:
        with httpx.Client(base_url=url, trust_env=False) as client:
            names = [model["name"] for model in client.get("/api/tags").raise_for_status().json()["models"]]
            for name in sorted(names, key=lambda name: name != SMALL_MODEL):
                facts = client.post("/api/show", json={"model": name}).json()
                if "completion" in facts.get("capabilities", ()) and not facts.get("remote_host"):
                    return os.environ.get("PARA_MODEL") or name
    except httpx.HTTPError:
        pass
    return ""


@contextmanager
def model_server() -> Iterator[tuple[str, str]]:
    url = os.environ.get("PARA_MODEL_URL") or "http://localhost:11434"
    if name := running_model(url):
        print(f"Using {name} on the Ollama at {url}. PARA_MODEL chooses another.")
        yield url, name
        return
    print(f"No Ollama with a model answers at {url}. Starting one with {SMALL_MODEL} (6 GB the first time).")
    with ollama_server([SMALL_MODEL], program=shutil.which("ollama") or "") as url:
        yield url, SMALL_MODEL
    print("\nThe Ollama that the demo started is stopped.")


def step(title: str) -> None:
    print(f"\n=== {title}\n")


def para_bot(site: Path, *arguments: str) -> None:
    print("$ para-bot", *arguments)
    # 1 is a finished run with findings, which a small model may well give.
    if (code := subprocess.run(["para-bot", *arguments], cwd=site).returncode) > 1:
        sys.exit(code)


def show(site: Path) -> None:
    source, target = site / "docs/en/index.md", site / "docs/fr/index.md"
    step("1. Translate the example site into French, and print the review that a pull request would get")
    print("The first run downloads the judge (574 MB), which then runs on this machine.")
    print("A small model tends to take “hardlinks” for symbolic links. No rule can see that.")
    para_bot(site, "translate", "--review")
    for page in sorted(target.parent.iterdir()):
        print(f"\n--- docs/fr/{page.name}\n{page.read_text('utf-8')}", end="")

    step(f"2. Change one sentence: {OLD!r} becomes {NEW!r}")
    source.write_text(source.read_text("utf-8").replace(OLD, NEW), "utf-8")
    para_bot(site, "plan")

    step("3. Translate again")
    para_bot(site, "translate", "--debug")

    step("4. What the model was asked to translate this time")
    calls = map(json.loads, (site / ".para/logs/trace.jsonl").read_text("utf-8").splitlines())
    for text in dict.fromkeys(
        call["messages"][-1]["content"] for call in calls if call["role"] == "translator"
    ):
        print(f"    {text}")
    print(f"\n--- docs/fr/index.md\n{target.read_text('utf-8')}", end="")


def main() -> None:
    sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with model_server() as (url, name), tempfile.TemporaryDirectory() as folder:
            os.environ.update(PARA_MODEL_URL=url, PARA_MODEL=name)
            show(shutil.copytree(EXAMPLE, Path(folder, "site")))
    except (RuntimeError, subprocess.CalledProcessError) as error:
        sys.exit(f"The demo could not start a model: {error}")


if __name__ == "__main__":
    main()
