"""Parses `/retranslate` commands."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt

from para_bot.errors import UsageError
from para_bot.formats import suffixes
from para_bot.report.text import code_span

MAX_INSTRUCTION = 1000
USAGE = """\
```text
/retranslate [PAGE or FOLDER/ ...] [--failed] [--force] [--] [instruction]
```

| Part | Meaning |
| --- | --- |
| nothing | Redo every unit that the model translated in this pull request. |
| `guide.md`, `api/` | Only these pages or folders. |
| `--failed` | Only units that are pending or under the threshold. |
| `--force` | Also units that a person wrote. |
| other words | An instruction for the model, such as `use the informal "tu"`. |

As a comment on lines of the diff, it redoes the units on those lines, whoever wrote them."""

_COMMAND = re.compile(r"(?im)^[ \t]*/retranslate[:,.!]?(?=\s|$)")
_WORD = re.compile(r"""`[^`]+`|"[^"]+"|'[^']+'|“[^”]+”|\S+""")
_FLAG = re.compile(r"(?i)(?:--|[–—])(failed|force)")  # phones turn `--` into a dash
_PATH = re.compile(rf"(?i).*(/.*|{'|'.join(map(re.escape, suffixes()))})")


@dataclass(frozen=True)
class Command:
    """What one `/retranslate` asks for. `USAGE` explains the fields."""

    paths: tuple[str, ...] = ()
    failed: bool = False
    force: bool = False
    instruction: str = ""


def find_commands(body: str) -> list[str]:
    """Return what follows each `/retranslate` that starts a line, outside quotations, code and HTML."""
    if not _COMMAND.search(body.replace("\r", "\n")):
        return []
    paragraphs = [x.content for x in MarkdownIt().parse(body) if x.type == "inline" and x.level == 1]
    found: list[str] = []
    for text in paragraphs:
        hidden = [range(*match.span()) for match in re.finditer(r"(?s)(`+).*?\1|<!--.*?-->", text)]
        marks = []
        for mark in _COMMAND.finditer(text):
            if not any(mark.start() in span for span in hidden):
                marks.append(mark)
        ends = [mark.start() for mark in marks[1:]] + [len(text)]
        found += [text[mark.end() : end].strip() for mark, end in zip(marks, ends, strict=False)]
    return found


def parse_command(arguments: str) -> Command:
    """Return the command that `arguments` spell, or raise `UsageError` with Markdown for the reply.

    Paths and options come first, and the first other word starts the instruction.
    """
    paths, flags, instruction = [], set(), ""
    for word in _WORD.finditer(arguments):
        bare = word[0].rstrip(",:;.!").strip("`\"'“”").replace("\\", "/")
        if flag := _FLAG.fullmatch(word[0]):
            flags.add(flag[1].lower())
        elif word[0] in ("-", "--", "–", "—"):
            instruction = arguments[word.end() :]
            break
        elif word[0].startswith(("-", "–", "—")):
            raise UsageError(f"There is no option {code_span(word[0][:80])}.")
        elif bare and not _PATH.fullmatch(bare):
            instruction = arguments[word.start() :]
            if _FLAG.fullmatch(last := instruction.split()[-1]):
                raise UsageError(
                    f"If {code_span(last)} is an option, put it before the instruction. "
                    "If it is part of the instruction, put `--` before that."
                )
            break
        elif bare:
            paths.append(bare)
    instruction = " ".join(instruction.split())
    if len(instruction) > MAX_INSTRUCTION:
        raise UsageError(f"The instruction is longer than {MAX_INSTRUCTION:,} characters.")
    return Command(tuple(paths), "failed" in flags, "force" in flags, instruction)


def choose_pages(paths: Sequence[str], pages: Mapping[str, str]) -> tuple[str, ...]:
    """Return the translated pages that `paths` mean, or all if there are none.

    `pages` maps each translated page to its source. A path may name either, and may leave out leading
    folders.
    """
    chosen: dict[str, None] = {}
    for path in paths:
        chosen |= dict.fromkeys(_pages_at(path, pages))
    return tuple(chosen or pages)


def _pages_at(path: str, pages: Mapping[str, str]) -> list[str]:
    """Return the page or the folder's pages that `path` names.

    `index.md` means `fr/index.md` rather than `fr/api/index.md`, since that is less nested.
    """
    tail = "/" + path.removeprefix("./").strip("/").casefold()
    files, in_folder = [], []
    for target, source in pages.items():
        names = (f"/{target}".casefold(), f"/{source}".casefold())
        if any(name.endswith(tail) for name in names):
            files.append(target)
        if any(f"{tail}/" in name for name in names):
            in_folder.append(target)
    depth = min((target.count("/") for target in files), default=0)
    files = [target for target in files if target.count("/") == depth]
    if len(files) > 1:
        choices = " or ".join(map(code_span, files[:5]))
        raise UsageError(f"{code_span(path)} could be {choices}. Give more of the path.")
    if not (files or in_folder):
        raise UsageError(
            f"No page of this pull request matches {code_span(path[:200])}. "
            "If that is the start of an instruction, put `--` before it."
        )
    return files or in_folder
