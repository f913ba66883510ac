"""One prompt per role: the built-in text, or a repository's own."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from string import Template

from para_bot.errors import UsageError
from para_bot.translate.families import families

_LANGUAGES = ("source", "target", "source_code", "target_code")
_COMMON = (*_LANGUAGES, "style")
PLACEHOLDERS = {
    "translator": _COMMON,
    "single": (*_COMMON, "notes", "text"),
    "screen": _LANGUAGES,
    "judge": _COMMON,
    "corrector": _COMMON,
    "agent": _COMMON,
    **{family.prompt: (*_COMMON, "background", "notes", "text") for family in families()},
}


@dataclass(frozen=True, slots=True)
class Prompts:
    """The text of each role's prompt, with its placeholders still to fill."""

    texts: Mapping[str, str]  # by role
    own: frozenset[str] = frozenset()  # the roles whose text is the repository's, and differs

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(sorted(self.texts.items())).encode()).hexdigest()[:12]

    def fill(self, role: str, **values: str) -> str:
        """The prompt, without the lines that hold only an empty placeholder."""
        empty = {form for name, value in values.items() if not value for form in (f"${name}", f"${{{name}}}")}
        lines = [line for line in self.texts[role].split("\n") if line not in empty]
        return Template("\n".join(lines)).substitute(values)


def load_prompts(overrides: Path | None) -> Prompts:
    """The built-in prompts, each replaced by the file of the same name in `overrides`, if there is one."""
    package = Path(__file__).parent.parent
    folder = package / "prompts" if (package / "prompts").is_dir() else package.parent / "prompts"
    built_in = {role: _read(folder / f"{role}.txt") for role in PLACEHOLDERS}
    texts = dict(built_in)
    if overrides is not None:
        if not overrides.is_dir():
            raise UsageError(f"prompts: {overrides} is not a folder. Create it, or remove the `prompts` key.")
        for path in sorted(overrides.iterdir()):
            if not path.name.startswith(".") and path.stem.lower() != "readme":
                texts[_role(path)] = _read(path)
    return Prompts(texts, frozenset(role for role in texts if texts[role] != built_in[role]))


def _role(path: Path) -> str:
    names = [f"{role}.txt" for role in PLACEHOLDERS]
    if path.name.lower() not in names:
        near = "".join(f" Did you mean {name}?" for name in get_close_matches(path.name, names, 1))
        raise UsageError(f"{path}: not the name of a prompt.{near} The names are {', '.join(names)}.")
    return path.stem.lower()


def _read(path: Path) -> str:
    role = _role(path)
    if path.is_symlink():  # it could put any file of the machine into a prompt
        raise UsageError(f"{path}: a prompt may not be a symbolic link. Copy the file instead.")
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"{path}: cannot be read ({error}). Save it as UTF-8 text.") from error
    if fault := _fault(text, PLACEHOLDERS[role]):
        raise UsageError(f"{path}: {fault}")
    return text


def _fault(text: str, allowed: tuple[str, ...]) -> str:
    """What is wrong with a prompt, for an error message; empty if nothing is."""
    template = Template(text)
    choices = f"This prompt may use {', '.join('$' + name for name in allowed)}; write $$ for a dollar sign."
    if not text:
        return "the prompt is empty. Delete the file to use the built-in one."
    if not template.is_valid():
        return f"a $ starts no placeholder. {choices}"
    if unknown := [name for name in template.get_identifiers() if name not in allowed]:
        return f"unknown placeholder ${unknown[0]}. {choices}"
    if braced := re.search(rf"(?<!\$)\{{({'|'.join(allowed)})\}}", text):
        return f"write ${braced[1]}, not {braced[0]}."
    if "text" in allowed and "text" not in template.get_identifiers():
        return "the prompt needs $text, where the text to translate goes."
    return ""
