"""GitHub's own OpenAPI description, from the npm package @octokit/openapi (MIT), as a checker."""

import functools
import json
import os
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from filelock import FileLock
from jsonschema import Draft4Validator

VERSION = "24.0.0"
REPOSITORY = "/repos/{owner}/{repo}"


@functools.cache
def description() -> dict[str, Any]:
    """Fetched once, into the cache of `scripts/tool`."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    cache = Path(os.environ.get("PARA_DEV_CACHE") or home / "para-bot-dev")
    path = cache / f"github-openapi-{VERSION}.json"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=cache) as folder:
                subprocess.run(
                    ["npm", "pack", "--silent", f"@octokit/openapi@{VERSION}"], cwd=folder, check=True
                )
                with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
                    content = archive.extractfile("package/generated/api.github.com.json").read()
                Path(folder, "whole").write_bytes(content)
                Path(folder, "whole").rename(path)
    return json.loads(path.read_bytes())


def _resolve(node: dict[str, Any]) -> dict[str, Any]:
    while "$ref" in node:
        node = functools.reduce(dict.__getitem__, node["$ref"].split("/")[1:], description())
    return node


def _unknown(value: Any, schema: dict[str, Any], where: str = "") -> list[str]:
    """Fields that the description lacks. GitHub would ignore them, which hides a misspelling."""
    schema = _resolve(schema)
    if "properties" not in schema and (parts := schema.get("allOf")):
        return sorted(set.intersection(*(set(_unknown(value, part, where)) for part in parts)))
    if "properties" not in schema and (choices := schema.get("oneOf") or schema.get("anyOf")):
        return min((_unknown(value, choice, where) for choice in choices), key=len)
    if isinstance(value, list):
        return [x for item in value for x in _unknown(item, schema.get("items", {}), where)]
    if not isinstance(value, dict):
        return []
    if schema.get("additionalProperties") is True:
        return []
    known = schema.get("properties", {})
    return [
        problem
        for key, item in value.items()
        for problem in (_unknown(item, known[key], f"{where}.{key}") if key in known else [f"{where}.{key}"])
    ]


class Operation:
    def __init__(self, verb: str, template: str) -> None:
        self._spec = description()["paths"][
            template if template.startswith("/app/") else REPOSITORY + template
        ][verb.lower()]

    def request_problems(self, query: dict[str, str], body: Any) -> list[str]:
        problems = []
        parameters = {
            x["name"]: x["schema"] for x in map(_resolve, self._spec["parameters"]) if x["in"] == "query"
        }
        for name, text in query.items():
            value = int(text) if re.fullmatch(r"\d+", text) and "page" in name else text
            if name not in parameters or not Draft4Validator(parameters[name]).is_valid(value):
                problems.append(f"bad parameter {name}={text}")
        if "requestBody" in self._spec:
            schema = self._spec["requestBody"]["content"]["application/json"]["schema"]
            validator = Draft4Validator({**schema, "components": description()["components"]})
            problems += [error.message for error in validator.iter_errors(body)]
            problems += [f"unknown field {name}" for name in _unknown(body, schema)]
        return problems

    def response_problems(self, status: int, body: Any) -> list[str]:
        """Keeps the fake honest: it may leave fields out, but may not make any up."""
        if str(status) not in self._spec["responses"]:
            return [f"undocumented status {status}"]
        if body is None:
            return []
        schema = _resolve(self._spec["responses"][str(status)])["content"]["application/json"]["schema"]
        return [f"made-up field {name}" for name in _unknown(body, schema)]
