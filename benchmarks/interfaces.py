"""Each interface's cost on a real site.

    python -m benchmarks.interfaces REPO SOURCE TARGET LANG OUT [DIALECT]

REPO is a git repository with pages in the folder SOURCE, and people's translations into LANG at the pattern
TARGET. It measures the release whose `para-bot` and `python` come first on PATH. The model is the tests'
fake, so the judge and language detection are off. The new folder OUT gets the site as the commands leave
it, and what they print: `diff -r` then compares two releases.

Linux counts this script's own memory, about 50 MB, as the least peak of each command.
"""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path
from urllib.parse import urlsplit

import httpx
from tenacity import retry, stop_after_delay, wait_fixed

from benchmarks import forge
from benchmarks.cost import cost_of
from tests.fakes.github import git
from tests.fakes.model_server import FakeOllama
from tests.pulls.project import Project
from tests.real.gitea import real_gitea

NEW_LANGUAGE = "sv"
SERVED_PAGES = 20
FUNCTION = """
import sys, para_bot
config = para_bot.config.load_config(".", {})
print(para_bot.translate_text(open(sys.argv[1]).read(), sys.argv[2], config=config).translation)
"""


class Bench:
    def __init__(self, out: Path, source: str, target: str, dialect: str, model: FakeOllama) -> None:
        self.out, self.root, self.source, self.target, self.model = out, out / "site", source, target, model
        self.dialect = dialect
        pages = sorted((self.root / source).rglob("*.md"), key=lambda page: (page.stat().st_size, page))
        self.pages = pages[len(pages) // 2 :][:SERVED_PAGES]  # of middling size
        self.page = str(self.pages[0].relative_to(self.root))

    def measure(self, label: str, *command: str) -> None:
        cost, printed = cost_of(command, self.root)
        (self.out / f"{label}.txt").write_bytes(printed)
        print(f"{label}: {cost}", flush=True)

    def command(self, *arguments: str, label: str = "") -> None:
        self.measure(label or arguments[0], "para-bot", *arguments)

    def configure(self, lang: str) -> None:
        config = {
            "languages": [lang],
            "files": [{"source": self.source, "target": self.target, "dialect": self.dialect}],
            "model": {"name": self.model.model, "url": self.model.url},
            "validator": {"enabled": False},
            "checks": {"language": False},
        }
        (self.root / ".para.yml").write_text(json.dumps(config))

    def adopt(self, lang: str) -> None:
        self.configure(lang)
        self.command("adopt", "--json")
        for name in ("status", "plan", "check", "glossary"):
            self.command(name, "--json")

    def translate(self) -> None:
        self.configure(NEW_LANGUAGE)
        self.command("translate", label="translate, first run")
        self.command("translate", label="translate, idle")
        self.pages[0].write_text(with_new_line(self.pages[0].read_text()))
        self.command("translate", label="translate, one line edited")
        self.command("doctor")
        self.command("eval", "--no-plain")
        self.command("text", "--lang", NEW_LANGUAGE, self.page)
        self.measure("translate_text", "python", "-c", FUNCTION, self.page, NEW_LANGUAGE)

    def serve(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120)

        @retry(wait=wait_fixed(0.5), stop=stop_after_delay(300))
        def wait_for(path: str) -> None:
            assert client.get(path).raise_for_status().json().get("status") not in ("queued", "running")

        def use(server: subprocess.Popen[bytes]) -> None:
            try:
                wait_for("/health")
                texts = ({"text": page.read_text(), "target_lang": NEW_LANGUAGE} for page in self.pages)
                for job in [client.post("/translate", json=text).raise_for_status() for text in texts]:
                    wait_for(job.headers["Location"])
            finally:
                server.terminate()

        cost, _ = cost_of(["para-bot", "serve", "--port", str(port)], self.root, meanwhile=use)
        print(f"serve, {len(self.pages)} pages: {cost}", flush=True)

    def init(self) -> None:
        """Measure `init` in a clone of its own, since it edits the site's config."""
        with tempfile.TemporaryDirectory() as folder:
            check_out(self.root, Path(folder))
            options = ("--source", self.source, "--model", self.model.model, "--url", self.model.url)
            cost, _ = cost_of(["para-bot", "init", "--lang", NEW_LANGUAGE, *options], Path(folder))
        print(f"init: {cost}", flush=True)

    def run(self) -> None:
        """Measure `run` on a real Gitea, in a repository that has just the source pages."""
        with real_gitea() as gitea, tempfile.TemporaryDirectory() as folder:
            repository = gitea.create_repository("docs")
            project = Project(Path(folder), self.model, f"{gitea.url}/api/v1", repository, gitea.tokens)
            shutil.rmtree(project.clone / "docs")
            shutil.copytree(self.root / self.source, project.clone / "docs/en")
            files = [{"source": "docs/en", "target": "docs/{lang}/{path}", "dialect": self.dialect}]
            project.commit({".para.yml": project.config(files=files, pull_request={"max_pages": 0})}, "main")
            with forge.Meter(urlsplit(gitea.url).port or 0) as meter:
                forge.measure("run, first", project, meter)
                project.merge()
                forge.measure("run, idle", project, meter)
                page = f"docs/en/{self.pages[0].relative_to(self.root / self.source)}"
                project.push({page: with_new_line(with_new_line(self.pages[0].read_text()))})
                forge.measure("run, one line edited", project, meter)
                meter.shutdown()


def with_new_line(text: str) -> str:
    return f"{text}\nThis page had {len(text)} characters before the present line came.\n"


def check_out(repository: Path, folder: Path) -> None:
    git(folder, "clone", "-q", "--shared", "--no-checkout", str(repository), ".")
    git(folder, "reset", "-q")
    # A mirror may lack its largest files.
    subprocess.run(["git", "checkout-index", "--all"], cwd=folder, capture_output=True, check=False)


def main(repository: str, source: str, target: str, lang: str, out: str, dialect: str = "github") -> None:
    (Path(out) / "site").mkdir(parents=True)
    check_out(Path(repository).absolute(), Path(out) / "site")
    with FakeOllama() as model:
        model.chats, model.paths = deque(maxlen=1), deque(maxlen=1)
        bench = Bench(Path(out), source, target, dialect, model)
        bench.adopt(lang)
        bench.translate()
        bench.serve()
        bench.init()
        bench.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
