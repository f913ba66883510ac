"""What `para-bot run` costs on a real Gitea: python -m benchmarks.forge pages COUNT | history MEGABYTES

The model is the tests' fake. CPU time and peak memory are those of the command and its git processes.
"""

import os
import random
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.cost import cost_of
from benchmarks.scale import write_site
from tests.fakes.github import git
from tests.fakes.model_server import FakeOllama, pseudo
from tests.pulls.project import Project
from tests.real.gitea import real_gitea

PAGE = "docs/en/page-0.md"
BINARY_BYTES = 2_000_000
COMMITS_PER_BINARY = 20  # that change only code


class Meter(socketserver.ThreadingTCPServer):
    """Passes connections on to a port on loopback, and counts the bytes that come back."""

    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.received: list[int] = []
        self._port = port
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, request: socket.socket, client_address: object) -> None:  # type: ignore[override]
        with socket.create_connection(("127.0.0.1", self._port)) as server:
            threading.Thread(target=_pass_on, args=(request, server, []), daemon=True).start()
            _pass_on(server, request, self.received)


def _pass_on(source: socket.socket, sink: socket.socket, sizes: list[int]) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sizes.append(len(data))
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def measure(label: str, project: Project, meter: Meter) -> None:
    """Print the cost of one run, which starts with nothing on disk."""
    meter.received.clear()
    with tempfile.TemporaryDirectory() as cache:
        addresses = {"GITHUB_API_URL": f"{meter.url}/api/v1", "GITHUB_SERVER_URL": meter.url}
        env = os.environ | project.env | addresses | {"PARA_CACHE": cache}
        cost, _ = cost_of(["para-bot", "run"], Path(cache), env)
    print(f"{label}: {cost}, {sum(meter.received) / 1e6:.2f} MB downloaded", flush=True)


def push_site(project: Project, count: int) -> None:
    git(project.clone, "rm", "-rq", "docs")
    write_site(project.clone, count, 1, project.model)
    project.commit({".para.yml": project.config()}, "main")


def measure_life(project: Project, meter: Meter) -> None:
    """Measure the runs from a whole site's first pull request to an edit after its merge."""
    project.configure(pull_request={"max_pages": 0})
    measure("first run, with no limit on pages", project, meter)
    measure("idle, with that pull request open", project, meter)
    project.merge()
    measure("idle, after its merge", project, meter)
    project.configure()
    project.edit(PAGE, "at once", "as soon as you can")
    measure("one line edited", project, meter)
    measure("idle, with that edit's pull request open", project, meter)


def pages(project: Project, meter: Meter, count: int) -> None:
    push_site(project, count)
    measure("first instalment", project, meter)
    measure("idle, with that instalment open", project, meter)
    project.close()
    project.delete_branch()
    project.push({"docs/en/index.md": "# Home page\n"})  # a closed pull request waits for a change
    measure_life(project, meter)


def history(project: Project, meter: Meter, megabytes: int) -> None:
    """Half of the binaries are earlier versions, and the rest lie among the pages and the code."""
    push_site(project, 100)
    binaries, dice = megabytes * 1_000_000 // BINARY_BYTES, random.Random(1)
    command = ["git", "-c", "core.compression=0", "fast-import", "--quiet", "--depth=0"]
    with subprocess.Popen(command, cwd=project.clone, stdin=subprocess.PIPE) as importer:
        assert importer.stdin
        importer.stdin.write(f"reset refs/heads/heavy\nfrom {project.tip('main')}\n".encode())
        for number in range(binaries):
            path = ("docs/en/images/{}.png", "assets/{}.bin")[number // 2 % 2].format(number // 2)
            importer.stdin.write(_commit(path, dice.randbytes(BINARY_BYTES)))
            for _ in range(COMMITS_PER_BINARY):
                path = f"src/{dice.randrange(50)}/{dice.randrange(50)}.py"
                importer.stdin.write(_commit(path, dice.randbytes(500).hex().encode()))
    light = ("-c", "core.compression=0", "-c", "pack.window=0")  # noise does not compress
    git(project.clone, *light, "push", "-q", project.remote, "heavy:main")
    print(f"{git(project.clone, 'rev-list', '--count', 'heavy')} commits, {megabytes} MB", flush=True)
    measure_life(project, meter)
    text = "# Notes\n\nA person translated this page.\n"
    project.push({"docs/en/notes.md": text, "docs/fr/notes.md": pseudo(text)})
    measure("adopting a page", project, meter)
    measure("idle, after that", project, meter)


def _commit(path: str, content: bytes) -> bytes:
    """Return a commit of one file, as `git fast-import` reads it."""
    header = "commit refs/heads/heavy\ncommitter Ana <ana@example.com> 1700000000 +0000\ndata 4\nWork\n"
    return f"{header}M 644 inline {path}\ndata {len(content)}\n".encode() + content + b"\n"


def main(kind: str, size: str) -> None:
    with FakeOllama() as model, real_gitea() as gitea, tempfile.TemporaryDirectory() as folder:
        model.chats, model.paths = deque(maxlen=1), deque(maxlen=1)
        repository = gitea.create_repository("docs")
        project = Project(Path(folder), model, f"{gitea.url}/api/v1", repository, gitea.tokens)
        with Meter(urlsplit(gitea.url).port or 0) as meter:
            {"pages": pages, "history": history}[kind](project, meter, int(size))
            meter.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
