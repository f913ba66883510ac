"""The wire of the fake GitHub: tokens, routing, paging, faults, and real git over HTTP."""

import base64
import json
import os
import re
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import jwt

from tests.fakes.github_spec import Operation

BOT = "github-actions[bot]"
PERMISSIONS = frozenset({"contents", "pull-requests", "statuses", "issues", "checks", "actions"})


class Refusal(Exception):
    def __init__(
        self, status: int, message: str, *errors: Any, headers: dict[str, str] | None = None
    ) -> None:
        self.status, self.headers = status, headers or {}
        self.body = {"message": message} | ({"errors": list(errors)} if errors else {})


@dataclass
class Token:
    login: str
    writes: frozenset[str] = PERMISSIONS  # for `checks`, it may read


@dataclass
class Call:
    login: str
    query: dict[str, str]
    body: Any


@dataclass
class Hook:
    """Runs on the next `times` requests that match, before or after they take effect."""

    pattern: str  # against "VERB path", the path being below the repository
    action: Callable[[], object] | Refusal
    after: bool = False
    times: int = 1


def route(verb: str, template: str, status: int = 200, needs: str = "", within: str = "") -> Callable:
    """`within` is the key under which a listing's pages hold their items."""

    def mark(handler: Callable) -> Callable:
        handler.route = (verb, template, status, needs, within)
        return handler

    return mark


class Wire:
    """Subclasses add `@route` methods. A request that breaks GitHub's description fails the test."""

    repository = "acme/docs"

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tokens: dict[str, Token] = {}
        self.app_key: Any = None  # the public key of the App that is installed
        self.hooks: list[Hook] = []
        self.requests: list[str] = []
        self.violations: list[str] = []
        self.page_size = 100
        self._lock = threading.RLock()
        self._routes = [getattr(self, name) for name, x in vars(type(self)).items() if hasattr(x, "route")]
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.wire = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.api_url = f"{self.url}/api/v3"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()
        assert not self.violations

    def after_push(self) -> None:
        """Lets the subclass take in what was pushed."""

    def _fire(self, request: str, *, after: bool) -> None:
        for hook in list(self.hooks):
            if hook.times and hook.after == after and re.fullmatch(hook.pattern, request):
                hook.times -= 1
                if isinstance(hook.action, Refusal):
                    raise hook.action
                hook.action()

    def serve(
        self, verb: str, target: str, headers: Any, content: bytes
    ) -> tuple[int, dict[str, str], bytes]:
        url = urlsplit(target)
        is_git = not url.path.startswith("/api/v3/")
        prefix = f"/{self.repository}.git" if is_git else f"/api/v3/repos/{self.repository}"
        path = unquote(url.path).removeprefix(prefix)
        request = f"{verb} {path}" + (f"?{url.query}" if is_git and url.query else "")
        with self._lock:
            try:
                token = self._token(headers.get("Authorization", ""))
                if url.path.startswith("/api/v3/app/"):
                    path = url.path.removeprefix("/api/v3")
                elif not url.path.startswith(prefix):
                    raise Refusal(404, "Not Found")
                self.requests.append(request)
                self._fire(request, after=False)
                if is_git:
                    answer = self._git(verb, url, headers, content, token)
                else:
                    answer = self._api(verb, path, dict(parse_qsl(url.query)), content, token)
                self._fire(request, after=True)
            except Refusal as refusal:
                return refusal.status, refusal.headers, json.dumps(refusal.body).encode()
            return answer

    def _token(self, header: str) -> Token:
        scheme, _, secret = header.partition(" ")
        if scheme == "Basic":
            secret = base64.b64decode(secret).decode().partition(":")[2]
        if scheme == "Bearer" and self.app_key:
            with suppress(jwt.PyJWTError):
                return Token(f"app {jwt.decode(secret, self.app_key, ['RS256'])['iss']}", frozenset({"app"}))
        if secret not in self.tokens:
            raise Refusal(401, "Bad credentials", headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
        return self.tokens[secret]

    def _git(
        self, verb: str, url: Any, headers: Any, content: bytes, token: Token
    ) -> tuple[int, dict, bytes]:
        if "git-receive-pack" in url.path + url.query and "contents" not in token.writes:
            raise Refusal(403, f"Permission to {self.repository}.git denied to {token.login}.")
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
            "CONTENT_TYPE": headers.get("Content-Type", ""),
            "REQUEST_METHOD": verb,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "REMOTE_USER": token.login,
        }
        done = subprocess.run(
            ["git", "http-backend"], input=content, env=env, capture_output=True, check=False
        )
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        fields = dict(line.split(": ", 1) for line in head.decode().splitlines())
        if url.path.endswith("git-receive-pack"):
            self.after_push()
        return int(fields.pop("Status", "200")[:3]), fields, body

    def _api(
        self, verb: str, path: str, query: dict, content: bytes, token: Token
    ) -> tuple[int, dict, bytes]:
        for handler in self._routes:
            method, template, status, needs, within = handler.route
            if method == verb and (match := re.fullmatch(re.sub(r"\{\w+\}", "([^/]+)", template), path)):
                break
        else:
            self.violations.append(f"no route for {verb} {path}")
            raise Refusal(404, "Not Found")
        operation, body = Operation(verb, template), json.loads(content) if content else None
        if problems := operation.request_problems(query, body):
            self.violations += [f"{verb} {path}: {problem}" for problem in problems]
            raise Refusal(422, "Invalid request.")
        if needs and needs not in token.writes:
            raise Refusal(403, "Resource not accessible by integration")
        answer, headers = handler(Call(token.login, query, body), *match.groups()), {}
        if verb == "GET" and isinstance(answer, list):
            size, page = min(int(query.get("per_page", 30)), self.page_size), int(query.get("page", 1))
            total = len(answer)
            if total > size * page:
                link = f"{self.api_url}/repos/{self.repository}{path}?{urlencode(query | {'page': page + 1})}"
                headers["Link"] = f'<{link}>; rel="next"'
            answer = answer[size * (page - 1) : size * page]
            answer = {"total_count": total, within: answer} if within else answer
        self.violations += [f"{verb} {path}: {x}" for x in operation.response_problems(status, answer)]
        return status, headers, b"" if answer is None else json.dumps(answer).encode()


class _Handler(BaseHTTPRequestHandler):
    def _content(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def _answer(self) -> None:
        status, headers, body = self.server.wire.serve(self.command, self.path, self.headers, self._content())
        if not status:  # the connection drops
            return
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = _answer

    def log_message(self, *_: object) -> None:
        pass
