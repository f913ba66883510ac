import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Noting(BaseHTTPRequestHandler):
    def do_GET(self):
        login = self.headers.get("Authorization", "").removeprefix("Basic ")
        self.server.tokens.append(token := base64.b64decode(login).decode().partition(":")[2])
        body = f"No entry for {token}".encode()
        self.send_response(self.server.status)
        self.send_header("Location", self.server.moved_to + self.path)
        self.send_header("WWW-Authenticate", 'Basic realm="other"')
        self.send_header("Content-Type", "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def other_host():
    """Starts a server that gives every request one answer. `tokens` has each request's, or ""."""
    servers = []

    def start(status=401, moved_to=""):
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), _Noting))
        server.status, server.moved_to, server.tokens = status, moved_to, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
