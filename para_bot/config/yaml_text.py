"""YAML as people type it, with errors that name the line and the slip."""

import re
from collections.abc import Hashable
from typing import Any

import yaml

from para_bot.errors import UsageError


class _Loader(yaml.SafeLoader):
    """YAML where `no` is Norwegian rather than false, and where no key hides an earlier one."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"`{key.value}` is there twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _bool_or_word(loader: _Loader, node: yaml.ScalarNode) -> bool | str:
    word: str = node.value
    return {"true": True, "false": False}.get(word.lower(), word)


_Loader.add_constructor("tag:yaml.org,2002:bool", _bool_or_word)


def parse_yaml(content: str | bytes, name: str) -> Any:
    """Read a YAML file that a person wrote; `name` is for the error message."""
    try:
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
        if error.problem_mark and re.search(r": +\{\w+\}\S", error.problem_mark.get_snippet() or ""):
            hint = " Put quotes around a value that starts with a brace."
        if error.problem_mark and "\xa0" in (error.problem_mark.buffer or ""):
            hint = " The file holds a no-break space; type an ordinary one in its place."
        raise UsageError(f"{name}{line}: not valid YAML: {error.problem}.{hint}") from None
    except yaml.reader.ReaderError as error:
        raise UsageError(f"{name}: not UTF-8 text ({error.reason}). Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name}: not valid YAML: {error}.") from None
