"""From the text of `.para.yml` to a `Config`, or to an error that names the key."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect as types

from para_bot.config.schema import Config, Language, ModelConfig, Style
from para_bot.config.validation import nearest, validate
from para_bot.config.yaml_text import parse_yaml
from para_bot.errors import UsageError

CONFIG_NAME = ".para.yml"
MAX_BYTES = 200_000
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# `model: name` and `style: formal` are short for a map with this one key.
SHORT_FORMS: dict[type, str] = {ModelConfig: "name", Style: "tone", Language: "folder"}


def load_config(root: str | Path, env: Mapping[str, str]) -> Config:
    """The config of the repository at `root`. `PARA_MODEL` and `PARA_MODEL_URL` override `model`."""
    path = Path(root, CONFIG_NAME)
    if not path.is_file():
        raise UsageError(f"There is no {CONFIG_NAME} in {root}. Run `para-bot init --lang fr` to write one.")
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{CONFIG_NAME} is larger than {MAX_BYTES:,} bytes. Is it the right file?")
    return parse_config(parse_yaml(path.read_bytes(), CONFIG_NAME), env)


def default_config(env: Mapping[str, str]) -> Config:
    """A config for text that belongs to no site. Its language and files are placeholders."""
    return parse_config(
        {"languages": ["fr"], "files": {"source": "README.md", "target": "README.{lang}.md"}}, env
    )


def parse_config(raw: Any, env: Mapping[str, str]) -> Config:
    """The checked config for what YAML gave, with the defaults filled in."""
    try:
        keys = _tidy(raw or {}, types.type_info(Config), "")
        _inherit_models(keys, env)
        return validate(msgspec.convert(keys, Config, strict=False))
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$.")
        where = f"`{where}: " if where else ""
        problem = problem.replace("Object missing required field", "missing the key")
        problem += ". Put quotes around it" * bool(
            re.match(r"Expected `str`, got `(int|float|date)`", problem)
        )
        raise UsageError(f"{CONFIG_NAME}: {where}{problem[0].lower()}{problem[1:]}.") from None
    except UsageError as error:
        raise UsageError(f"{CONFIG_NAME}: {error}") from None


def _inherit_models(keys: dict[str, Any], env: Mapping[str, str]) -> None:
    """Change `keys` in place: apply the environment to `model`, and fill the other models from it."""
    main = keys.setdefault("model", {})
    if name := env.get("PARA_MODEL"):
        main["name"] = name
    if urls := env.get("PARA_MODEL_URL"):
        main["url"] = urls.replace(",", " ").split()
    roles = [(keys.get("validator", {}), role) for role in ("judge", "corrector")]
    for owner, key in roles + [(language, "model") for language in keys.get("languages", {}).values()]:
        if key not in owner:
            continue
        inherited = dict(main)
        if owner[key].get("url", main.get("url")) != main.get("url"):
            # Another server: it has its own protocol, and must not be sent this one's key.
            inherited = {"name": main["name"]} if "name" in main else {}
            inherited["api_key_env"] = ""
        if "name" in owner[key]:
            inherited.pop("prompt_style", None)
        owner[key] = inherited | owner[key]


def _tidy(value: Any, kind: types.Type, where: str) -> Any:
    """Expand the short forms that people type, and refuse unknown keys and words."""
    match kind:
        case types.Metadata():
            return _tidy(value, kind.type, where)
        case types.UnionType():
            return _tidy(value, kind.types[0], where)
        case types.StructType():
            return _tidy_keys(value, kind, where)
        case types.DictType():
            return _tidy_map(value, kind, where)
        case types.VarTupleType():
            items = value if isinstance(value, list) else [value]
            return [_tidy(x, kind.item_type, f"{where}[{n}]") for n, x in enumerate(items) if x is not None]
        case types.BoolType() if not isinstance(value, bool):
            return _SWITCHES[_choose(value, _SWITCHES, where)]
        case types.LiteralType():
            return _choose(value, map(str, kind.values), where)
        case types.StrType() if isinstance(value, str):
            return value.strip()
    return value


def _tidy_map(value: Any, kind: types.DictType, where: str) -> dict[str, Any]:
    if where == "languages" and not isinstance(value, dict):
        items = value if isinstance(value, list) else re.split(r"[\s,;]+", str(value).strip())
        value = {}
        for item in filter(None, items):
            value |= item if isinstance(item, dict) else {str(item): None}
    if not isinstance(value, dict):
        raise UsageError(f"`{where}` must be a map of keys and values.")
    return {str(k): _tidy({} if v is None else v, kind.value_type, f"{where}.{k}") for k, v in value.items()}


def _tidy_keys(value: Any, kind: types.StructType, where: str) -> dict[str, Any]:
    if isinstance(value, str) and kind.cls in SHORT_FORMS:
        value = {SHORT_FORMS[kind.cls]: value}
    fields = {field.name: field.type for field in kind.fields}
    if not isinstance(value, dict):
        raise UsageError(
            f"{f'`{where}`' if where else 'the file'} must be a map with keys {', '.join(fields)}."
        )
    tidy = {}
    for key, item in value.items():
        path = f"{where}.{key}".lstrip(".")
        name = str(key).lower().replace("-", "_")
        if name not in fields:
            raise UsageError(f"unknown key `{path}`. {nearest(name, fields)}")
        if name in tidy:
            raise UsageError(f"`{path}` is there twice.")
        if item is not None:
            tidy[name] = _tidy(item, fields[name], path)
    return tidy


def _choose(value: Any, choices: Iterable[str], where: str) -> str:
    word, choices = str(value).strip().lower(), list(choices)
    if word not in choices:
        raise UsageError(f"`{where}` cannot be `{value}`. {nearest(word, choices)}")
    return word
