"""What the config's types cannot say: language codes, paths, patterns and addresses."""

import posixpath
import re
from collections.abc import Iterable

from msgspec import structs

from para_bot.config.repository import check_repository
from para_bot.config.schema import Config, Files, ModelConfig
from para_bot.errors import UsageError
from para_bot.formats import file_type, is_page, is_strings

LANGUAGE_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,3}")
_FIELDS = ("lang", "path", "dir", "stem", "ext")


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest of `choices`."""
    from difflib import get_close_matches

    choices = list(choices)
    [best] = get_close_matches(word, choices, n=1, cutoff=0)
    return f"Did you mean `{best}`? Valid: {', '.join(choices)}."


def check_language(code: str, key: str) -> None:
    if not LANGUAGE_CODE.fullmatch(code):
        raise UsageError(f"`{key}`: `{code}` is not a language code. Write one such as fr, pt-BR or zh-CN.")


def validate(config: Config) -> Config:
    """The config with each path in one spelling. It raises `UsageError` for what cannot work."""
    check_language(config.source_language, "source_language")
    for code in config.languages:
        check_language(code, "languages")
    taken = {config.source_language.lower(): "the source language"}
    for code in config.languages:
        folder = config.folder(code)
        if not re.fullmatch(r"\w[\w.-]*", folder):
            raise UsageError(f"`languages.{code}.folder` must be one folder's name, not `{folder}`.")
        for name in {code.lower(), folder.lower()}:
            if name in taken:
                raise UsageError(f"`languages`: `{name}` already stands for {taken[name]}. Remove one.")
            taken[name] = f"`{code}`"
        for model in (config.model, config.translator(code), config.judge(code), config.corrector(code)):
            _check_model(model)
    for n, pattern in enumerate(config.protect):
        _check_pattern(pattern, f"protect[{n}]")
    return structs.replace(
        config,
        files=tuple(_check_files(files, f"files[{n}]", config) for n, files in enumerate(config.files)),
        navigation=tuple(dict.fromkeys(_inside(folder, "navigation") for folder in config.navigation)),
        glossary=config.glossary and _inside(config.glossary, "glossary"),
        prompts=config.prompts and _inside(config.prompts, "prompts"),
    )


def _check_pattern(pattern: str, key: str) -> None:
    try:
        matches_nothing = re.match(pattern, "")
    except re.error as error:
        raise UsageError(
            f"`{key}` is no regular expression: {error}. Put a backslash before a literal mark."
        ) from None
    if matches_nothing:
        raise UsageError(f"`{key}` matches an empty text. Make it need a character, as with `+` for `*`.")


def _check_model(model: ModelConfig) -> None:
    for url in model.url:
        if re.match(r"(?:\w+://)?[^/]*@", url):
            raise UsageError(
                "a model's `url` holds a password. Put a key in the environment (`api_key_env`)."
            )
        if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
            raise UsageError(f"a model's `url` cannot be `{url}`. Write it like http://localhost:11434.")
    if not re.fullmatch(r"[A-Z0-9_]*", model.api_key_env) or model.api_key_env.startswith(
        ("GITHUB_", "ACTIONS_", "PARA_SOURCE_", "PARA_INPUT_", "PARA_APP_")
    ):
        raise UsageError("`api_key_env` takes the name of a variable that holds the model server's own key.")


def _inside(path: str, key: str) -> str:
    """The path in its plain spelling. It raises `UsageError` unless it stays inside the repository."""
    clean = posixpath.normpath(path.replace("\\", "/"))
    parts = clean.lower().split("/")
    if parts[0] in ("", "..", "~", ".para") or ":" in parts[0] or ".git" in parts:
        raise UsageError(f"`{key}`: `{path}` must be a path inside the repository, from its top folder.")
    return clean


def _check_files(files: Files, key: str, config: Config) -> Files:
    check_repository(files.repository, files.ref, key)
    source, target = _inside(files.source, f"{key}.source"), _inside(files.target, f"{key}.target")
    if "*" in source:
        raise UsageError(f"`{key}.source` is a folder or one file, not a pattern. Narrow it with `exclude`.")
    used = re.findall(r"\{([^{}]*)\}", target)
    for field in used:
        if field not in _FIELDS:
            raise UsageError(f"`{key}.target` cannot hold `{{{field}}}`. {nearest(field.lower(), _FIELDS)}")
    if target.count("{") + target.count("}") != 2 * len(used):
        raise UsageError(f"`{key}.target` has a brace without its partner.")
    if "lang" not in used and not (files.repository and len(config.languages) == 1):
        why = ", since there are several languages" if files.repository else ""
        raise UsageError(f"`{key}.target` needs `{{lang}}`, as in docs/{{lang}}/{{path}}{why}.")
    if is_strings(source):
        if "ext" not in used and "path" not in used and file_type(target) != file_type(source):
            raise UsageError(f"`{key}.target` must end like its source, in {posixpath.splitext(source)[1]}.")
    elif files.keys:
        raise UsageError(f"`{key}.keys` is for a JSON, YAML or TOML source. For pages, use `also_translate`.")
    elif not is_page(source) and not {"path", "stem"} & set(used):
        raise UsageError(f"`{key}.target` needs `{{path}}` or `{{stem}}`, or all pages would share one file.")
    return structs.replace(files, source=source, target=target)
