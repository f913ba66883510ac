#!/usr/bin/env python3
"""Start a real Ollama with two small models, for the demo and the tests. Standard library only.

    scripts/ollama_server.py [--port N] [--model NAME]           print the URL, serve until stopped
    scripts/ollama_server.py [--port N] [--model NAME] -- CMD    run CMD with PARA_TEST_OLLAMA set

The models come from Hugging Face, once, and are kept in the cache folder of `scripts/tool`.
"""

import argparse
import fcntl
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("PARA_DEV_CACHE") or USER_CACHE / "para-bot-dev")
STORE = CACHE / "ollama-models"
HUB = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
FILES = (
    "config.json", "generation_config.json", "special_tokens_map.json", "tokenizer.json",
    "tokenizer_config.json", "model.safetensors",
)  # fmt: skip

CHAT = """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
# The same, when a request has no tools. Ollama reports the `tools` capability for such a template.
CHAT_WITH_TOOLS = """{{- if .Tools }}<|im_start|>system
You can call these functions:
<tools>{{ .Tools }}</tools>
To call one, reply with nothing but:
<tool_call>[{"name": "function_name", "arguments": {"argument_name": "value"}}]</tool_call><|im_end|>
{{ end }}
{{- range .Messages }}<|im_start|>{{ if eq .Role "tool" }}user{{ else }}{{ .Role }}{{ end }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", \
"arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


@dataclass(frozen=True)
class Recipe:
    repository: str
    template: str
    flags: tuple[str, ...] = ()


RECIPES = {
    "smollm2:135m": Recipe("HuggingFaceTB/SmolLM2-135M-Instruct", CHAT),
    "smollm2:1.7b": Recipe("HuggingFaceTB/SmolLM2-1.7B-Instruct", CHAT_WITH_TOOLS, ("--quantize", "q8_0")),
}


@contextmanager
def ollama_server(models: Sequence[str] = tuple(RECIPES), port: int = 0) -> Iterator[str]:
    """Yield the URL of a new server that has `models`, and stop it afterwards."""
    tool = [str(Path(__file__).with_name("tool")), "ollama"]
    STORE.mkdir(parents=True, exist_ok=True)
    host = f"127.0.0.1:{_free_port(port)}"
    log = CACHE / f"ollama-{port}.log"
    env = os.environ | {
        "HOME": str(STORE),  # Ollama writes a key pair there
        "OLLAMA_HOST": host,
        "OLLAMA_MODELS": str(STORE),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",  # another server may be importing into the same folder
    }
    with _locked():
        program = subprocess.run(tool, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
    with log.open("wb") as output:
        server = subprocess.Popen(
            [program, "serve"], env=env, stdout=output, stderr=output, start_new_session=True
        )
    try:
        _wait(f"http://{host}", server, log)
        with _locked():
            for name in models:
                if subprocess.run([program, "show", name], env=env, capture_output=True).returncode:
                    _import(program, env, name)
        yield f"http://{host}"
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(10)
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)  # the server's own group: its model runners
        server.wait()


@contextmanager
def _locked() -> Iterator[None]:
    with (CACHE / "ollama.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _free_port(wanted: int) -> int:
    with socket.create_server(("127.0.0.1", wanted)) as probe:
        return int(probe.getsockname()[1])


def _wait(url: str, server: subprocess.Popen[bytes], log: Path) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(f"{url}/api/version", timeout=5):
            return
        time.sleep(0.1)
    raise RuntimeError(f"Ollama did not start. Its log is {log}.")


def _import(program: str, env: Mapping[str, str], name: str) -> None:
    recipe = RECIPES[name]
    with tempfile.TemporaryDirectory(dir=CACHE, prefix="download-") as folder:
        print(f"Downloading {recipe.repository}", file=sys.stderr)
        for file in FILES:
            _download(f"{HUB}/{recipe.repository}/resolve/main/{file}", Path(folder, file))
        modelfile = Path(folder, "Modelfile")
        modelfile.write_text(f'FROM .\nTEMPLATE """{recipe.template}"""\nPARAMETER stop <|im_end|>\n')
        print(f"Importing it as {name}", file=sys.stderr)
        create = [program, "create", name, "--file", str(modelfile), *recipe.flags]
        done = subprocess.run(create, env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"Ollama could not import {name}: {done.stderr[-500:]}")
    # Ollama keeps its own copy of the download and of the unquantized weights: 6 GB that nothing uses.
    manifests = "".join(path.read_text() for path in (STORE / "manifests").rglob("*") if path.is_file())
    for blob in (STORE / "blobs").glob("sha256-*"):
        if blob.name.removeprefix("sha256-") not in manifests:
            blob.unlink()


def _download(url: str, path: Path) -> None:
    try:
        with urllib.request.urlopen(url, timeout=300) as response, path.open("wb") as file:
            shutil.copyfileobj(response, file, 1 << 20)
            if response.length:
                raise OSError("the connection closed early")
    except OSError as error:
        raise RuntimeError(f"Could not download {url}: {error}") from error


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--port", type=int, default=0, help="a free one by default")
    parser.add_argument("--model", action="append", choices=RECIPES, help="both by default")
    parser.add_argument("command", nargs="*")
    args = parser.parse_args()
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        with ollama_server(args.model or tuple(RECIPES), args.port) as url:
            if args.command:
                return subprocess.run(args.command, env=os.environ | {"PARA_TEST_OLLAMA": url}).returncode
            print(url, flush=True)
            signal.pause()
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
    return 3


if __name__ == "__main__":
    sys.exit(main())
