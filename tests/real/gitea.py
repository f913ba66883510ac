"""A real Gitea on loopback, with the users `para` (the bot), `ana` and `eve`."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

ROOT = Path(__file__).parents[2]
CONFIG = """\
RUN_USER = {user}
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[actions]
ENABLED = false
[log]
LEVEL = Error
"""


def tool(name: str) -> str:
    return subprocess.check_output([ROOT / "scripts/tool", name], text=True).strip()


def wait_for(condition: Callable[[], Any], what: str) -> Any:
    """Gitea takes in pushes and merges in the background."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gitea: no {what}"
        time.sleep(0.1)
    return value


@dataclass(frozen=True)
class Gitea:
    url: str
    tokens: dict[str, str]

    def call(self, who: str, verb: str, path: str, body: Any = None) -> httpx.Response:
        headers = {"Authorization": f"token {self.tokens[who]}"}
        return httpx.request(verb, f"{self.url}/api/v1{path}", json=body, headers=headers, timeout=60)

    def create_repository(self, name: str, *, bot_access: str = "admin") -> str:
        """`ana` owns it, and `eve` can read it."""
        self.call("ana", "POST", "/user/repos", {"name": name, "default_branch": "main"}).raise_for_status()
        access = {"permission": bot_access}
        self.call("ana", "PUT", f"/repos/ana/{name}/collaborators/para", access).raise_for_status()
        return f"ana/{name}"


@contextmanager
def real_gitea() -> Iterator[Gitea]:
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())  # it refuses root
    with tempfile.TemporaryDirectory(prefix="para-gitea-") as folder, socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
        spare.close()
        program = shutil.copy(tool("gitea"), folder)  # the cache may be closed to that account
        Path(folder, "app.ini").write_text(CONFIG.format(user=account.pw_name, folder=folder, port=port))
        for path in (folder, f"{folder}/app.ini"):
            os.chown(path, account.pw_uid, -1)
        env = {"PATH": os.environ["PATH"], "HOME": folder, "USER": account.pw_name, "GITEA_WORK_DIR": folder}
        options: dict[str, Any] = {"env": env, "cwd": folder, "user": account.pw_uid, "text": True}
        gitea = [program, "-c", f"{folder}/app.ini"]
        subprocess.check_output([*gitea, "migrate"], **options)
        tokens = {}
        for name in ("para", "ana", "eve"):
            scopes = "write:repository,write:issue" if name == "para" else "all"  # as the docs advise
            create = f"admin user create --username {name} --email {name}@example.com --random-password"
            create += f" --must-change-password=false --access-token --access-token-scopes {scopes}"
            said = subprocess.check_output([*gitea, *create.split()], **options)
            tokens[name] = said.partition("successfully created... ")[2].split()[0]
        with subprocess.Popen([*gitea, "web"], stdout=subprocess.DEVNULL, **options) as process:
            try:
                wait_for(lambda: _answers(port) or process.poll() is not None, "start")
                yield Gitea(f"http://127.0.0.1:{port}", tokens)
            finally:
                process.kill()


def _answers(port: int) -> bool:
    try:
        return httpx.get(f"http://127.0.0.1:{port}/api/v1/version").is_success
    except httpx.TransportError:
        return False
