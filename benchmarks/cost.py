"""What a process costs, together with those that it starts."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float
    cpu: float  # user and system
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.wall:.1f} s wall, {self.cpu:.2f} s CPU, {self.megabytes:.0f} MB"


def cost_of(
    command: Sequence[str],
    folder: Path,
    env: Mapping[str, str] = os.environ,
    meanwhile: Callable[[subprocess.Popen[bytes]], None] | None = None,
) -> tuple[Cost, bytes]:
    """Return a command's cost and its output. Exit code 1 only says that Para bot has found something."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile("w+") as errors:
        started = time.monotonic()
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        if meanwhile:
            meanwhile(process)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        errors.seek(0)
        said = errors.read()
        if os.waitstatus_to_exitcode(status) > 1 or "Traceback" in said:
            raise SystemExit(f"{' '.join(command)} failed:\n{said[-3000:]}")
        cost = Cost(time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
        return cost, output.read()
