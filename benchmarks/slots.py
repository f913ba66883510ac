"""Time against a simulated server with several slots: python -m benchmarks.slots SOURCE [options]

SOURCE is a folder of pages or a JSON file of strings. The server takes a fixed time for each token, its slots
do not slow each other, and further requests queue. The plain way sends each file whole, one to a slot.
"""

import argparse
import heapq
import json
import re
import resource
import shutil
import subprocess
import tempfile
import threading
import time
from collections import deque
from pathlib import Path

from benchmarks.scale import LANGUAGES
from tests.fakes.model_server import FakeOllama, Refused, pseudo, tokens

SECONDS_IN = 0.001  # for a token of the prompt
# Marking every word would cut it into several of the judge's tokens, which no real language does.
_EVERY_FOURTH_WORD = re.compile(
    r"((?:\S+ +){0,3}?)(?<![`(\w])([A-Za-z]{2,})(?= |$)((?: +\S+){0,3})", re.MULTILINE
)


class SlowOllama(FakeOllama):
    def __init__(self, args: argparse.Namespace) -> None:
        super().__init__()
        self.args, self.worked, self.refusals = args, 0.0, 0
        self.answer = lambda text: _EVERY_FOURTH_WORD.sub(lambda x: x[1] + pseudo(x[2]) + x[3], text)
        self._free = threading.Semaphore(args.slots)
        self._accepted: deque[float] = deque()  # when, in the last minute

    def _generate(self, body: dict) -> list[dict]:
        started = time.monotonic()
        self._limit_rate(started)
        *chunks, last = super()._generate(body)
        reading, writing = last["prompt_eval_count"] * SECONDS_IN, last["eval_count"] / self.args.speed
        with self._free:
            time.sleep(reading + writing)
        with self.lock:
            self.worked += reading + writing
        seconds = {"total": time.monotonic() - started, "prompt_eval": reading, "eval": writing}
        durations = {
            f"{name}_duration": 0 if self.args.silent else int(x * 1e9) for name, x in seconds.items()
        }
        return [*chunks, last | durations]

    def _limit_rate(self, now: float) -> None:
        with self.lock:
            while self._accepted and self._accepted[0] < now - 60:
                self._accepted.popleft()
            if 0 < self.args.per_minute <= len(self._accepted):
                self.refusals += 1
                raise Refused(429, "rate limit reached")
            self._accepted.append(now)


def plain_seconds(files: list[Path], args: argparse.Namespace) -> float:
    slots = [0.0] * args.slots
    for size in sorted((tokens(file.read_text()) for file in files * args.languages), reverse=True):
        heapq.heapreplace(slots, slots[0] + size * (SECONDS_IN + 1 / args.speed))
    return max(slots)


def write_site(root: Path, model: SlowOllama, args: argparse.Namespace) -> list[Path]:
    """Return the source files."""
    if args.source.is_dir():
        files = list(Path(shutil.copytree(args.source, root / "en")).rglob("*.md"))
        entry = {"source": "en", "target": "{lang}/{path}", "dialect": "mkdocs"}
    else:
        files = [Path(shutil.copy(args.source, root / "en.json"))]
        entry = {"source": "en.json", "target": "{lang}.json"}
    config = {
        "languages": LANGUAGES[: args.languages],
        "files": [entry],
        "model": {"name": model.model, "url": model.url},
        "validator": {"enabled": args.judge},
        "checks": {"language": False, "untranslated": False},
    }
    (root / ".para.yml").write_text(json.dumps(config))
    return files


def main(args: argparse.Namespace) -> None:
    with SlowOllama(args) as model, tempfile.TemporaryDirectory() as folder:
        files = write_site(Path(folder), model, args)
        started = time.monotonic()
        done = subprocess.run(
            ["para-bot", "translate"], cwd=folder, capture_output=True, text=True, check=False
        )
        seconds, plain = time.monotonic() - started, plain_seconds(files, args)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu, least = used.ru_utime + used.ru_stime, model.worked / args.slots
    widths = re.findall(r"seen to run (\d+)", done.stderr)
    print(f"{seconds:.0f} s, {seconds / plain:.2f} of the plain way's {plain:.0f} s;", end=" ")
    print(f"slots {least / seconds:.0%} busy; width found: {widths[-1] if widths else 'none'};", end=" ")
    print(f"{len(model.chats)} requests, {model.refusals} refused;", end=" ")
    print(f"{cpu:.0f} s of CPU, so {cpu / least:.1f} cores keep up with the server")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--slots", type=int, default=8)
    parser.add_argument("--speed", type=float, default=50, help="tokens that a slot writes in a second")
    parser.add_argument("--languages", type=int, default=1)
    parser.add_argument("--judge", action="store_true", help="with the default judge")
    parser.add_argument("--silent", action="store_true", help="tell no durations, like OpenAI's API")
    parser.add_argument("--per-minute", type=int, default=0, help="refuse further requests with 429")
    main(parser.parse_args())
