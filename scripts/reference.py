"""Rewrite the tables of docs/reference.md from the code: python -m scripts.reference

Each stands between `<!--generated:NAME-->` and `<!--end-->`. To change a row, change the help text of the
option, the description in `config/schema.py`, or `action.yml`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import msgspec
import yaml

from para_bot.cli import COMMANDS, group
from para_bot.config import Config

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/reference.md"
_SHARED_BY = 4  # an option that is alike in this many commands is described once
# These groups of keys get a table each. Those of any other are listed with dots, as in `limits.tokens`.
_OWN_TABLES = {"Language": "A language", "Files": "An entry of `files`", "ModelConfig": "A model"}
_MOST_CHOICES = 4

Schema = dict[str, Any]


def rewritten(text: str) -> str:
    parts = {"commands": _commands, "keys": _keys, "action": _action}
    return re.sub(
        r"(?s)(<!--generated:(\w+)-->).*?(<!--end-->)",
        lambda match: "\n\n".join([match[1], *parts[match[2]](), match[3]]),
        text,
    )


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _commands() -> Iterator[str]:
    commands = {name: group.get_command(click.Context(group), name) for name in COMMANDS}
    options = {name: list(_options(command)) for name, command in commands.items()}
    uses = Counter(row for rows in options.values() for row in rows)
    shared = [row for row, count in uses.items() if count >= _SHARED_BY]
    yield "### Shared options"
    yield _table(["Option", "Meaning"], shared)
    for name, command in commands.items():
        context = click.Context(command)
        arguments = [each.make_metavar(context) for each in command.params if type(each) is click.Argument]
        yield f"### `para-bot {name}`"
        sentences = [" ".join(command.help.split())]
        if takes := [*arguments, *(row[0].strip("`").split()[0] for row in options[name] if row in shared)]:
            sentences.append(f"It takes {', '.join(f'`{each}`' for each in takes)}.")
        yield " ".join(sentences)
        if own := [row for row in options[name] if row not in shared]:
            yield _table(["Option", "Meaning"], own)


def _options(command: click.Command) -> Iterator[tuple[str, str]]:
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            name = ", ".join(option.opts + option.secondary_opts)
            meaning = re.sub(r" *\[default: (.*)\]", r" Default: \1.", option.help or "")
            if not option.is_flag:
                name += f" {_placeholder(option)}"
                if option.default and isinstance(option.default, str | int | float):
                    meaning += f" Default: `{option.default}`."
            yield f"`{name}`", meaning


def _placeholder(option: click.Option) -> str:
    if isinstance(option.type, click.Choice):
        return "|".join(option.type.choices) if len(option.type.choices) <= _MOST_CHOICES else "NAME"
    if isinstance(option.type, click.Path):
        return option.metavar or "PATH"
    return option.metavar or ("N" if isinstance(option.type, click.IntRange | click.FloatRange) else "VALUE")


def _keys() -> Iterator[str]:
    groups = msgspec.json.decode(msgspec.json.encode(msgspec.json.schema(Config)))["$defs"]
    for name, title in {"Config": "Keys", **_OWN_TABLES}.items():
        yield f"### {title}"
        yield _table(["Key", "Default", "Meaning"], _key_rows(groups, name))


def _key_rows(groups: dict[str, Schema], name: str, prefix: str = "") -> Iterator[tuple[str, str, str]]:
    for key, schema in groups[name]["properties"].items():
        kinds = [schema, *schema.get("anyOf", ())]
        inner = next((kind["$ref"].rpartition("/")[2] for kind in kinds if "$ref" in kind), None)
        if inner and inner not in _OWN_TABLES and "description" not in schema:
            yield from _key_rows(groups, inner, f"{prefix}{key}.")
            continue
        meaning = schema.get("description") or groups[inner]["description"]
        choices = [choice for kind in kinds for choice in kind.get("enum", ())]
        if 0 < len(choices) <= _MOST_CHOICES:
            meaning += f" One of {', '.join(f'`{choice}`' for choice in choices)}."
        default = "required" if key in groups[name]["required"] else _value(schema.get("default"))
        yield f"`{prefix}{key}`", default, meaning


def _value(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_value, value))
    if value in (None, "") or isinstance(value, dict):
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def _action() -> Iterator[str]:
    action = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
    inputs, outputs = action["inputs"].items(), action["outputs"].items()
    yield _table(
        ["Input", "Default", "Meaning"],
        ((f"`{name}`", _value(each["default"]), each["description"]) for name, each in inputs),
    )
    yield _table(["Output", "Meaning"], ((f"`{name}`", each["description"]) for name, each in outputs))


if __name__ == "__main__":
    PAGE.write_text(rewritten(PAGE.read_text("utf-8")), "utf-8")
