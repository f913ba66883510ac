"""A docs repository that tests drive through the command line, as a user would."""

import contextlib
import io
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from para_bot.cli import main
from tests.fakes.judge import is_screening


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def pages(self):
        return [page for language in self.json["languages"] for page in language["pages"]]

    @property
    def notes(self):
        return [note for page in self.pages for note in page["notes"]]

    @property
    def totals(self):
        return self.json["languages"][0]["totals"]


class DocsRepo:
    """By default `docs/en` goes to `docs/fr`, through a fake model, with no judge and no anchors."""

    def __init__(self, root: Path, model):
        self.root, self.model = root, model
        self.settings = {
            "languages": ["fr"],
            "files": [{"source": "docs/en", "target": "docs/{lang}/{path}"}],
            "model": {"name": model.model, "url": model.url, "concurrency": 1},
            "validator": {"enabled": False},
            "checks": {"language": False},
            "typography": False,
            "anchors": False,
        }
        root.mkdir(exist_ok=True)
        self.git("init", "-q", "-b", "main")
        self.configure()

    def configure(self, dialect=None, **settings):
        self.settings |= settings
        if dialect:
            self.settings["files"][0]["dialect"] = dialect
        self.write(".para.yml", json.dumps(self.settings))

    def git(self, *arguments, **options):
        who = ["-c", "user.name=Writer", "-c", "user.email=writer@example.com", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *who, *arguments], cwd=self.root, text=True, **options)

    def commit(self, **options):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Update the docs", **options)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def exists(self, path):
        return (self.root / path).exists()

    def replace(self, path, old, new):
        text = self.read(path)
        assert old in text, f"{path} lacks {old!r}:\n{text}"
        self.write(path, text.replace(old, new, 1))

    def files(self):
        paths = (
            p for p in self.root.rglob("*") if p.is_file() and not {".git", "logs", ".lock"} & set(p.parts)
        )
        return {str(path.relative_to(self.root)): path.read_bytes() for path in paths}

    def run(self, *arguments):
        """Afterwards, `asked` describes this run alone."""
        self._before = len(self.model.chats)
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
        with contextlib.chdir(self.root), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main(arguments)
        return Run(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def translate(self, *arguments, code=0):
        run = self.run("translate", "--json", *arguments)
        assert code in (None, run.code), run.err + run.out
        return run

    @property
    def asked(self):
        """The text that each translation request of the last run held."""
        chats = self.model.chats[self._before :]
        return [
            chat["messages"][-1]["content"]
            for chat in chats
            if not (chat.get("format") or is_screening(chat))
        ]
