"""Reads the commands in a comment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from para_bot.errors import UsageError
from para_bot.formats import suffixes
from para_bot.report.text import code_span

MAX_INSTRUCTION = 1000
COMMIT_GONE = "The commit that you commented on cannot be fetched. Comment on the current diff."
_RETRANSLATE = """\
```text
/retranslate [PAGE or FOLDER/ ...] [--failed] [--force] [--] [instruction]
```

| Part | Meaning |
| --- | --- |
| nothing | Redo every unit that the model translated in this pull request. |
| `guide.md`, `api/` | Only these pages or folders. They may be merged already. |
| `--failed` | Only units that are pending or under the threshold. |
| `--force` | Also units that a person wrote, and reviewed ones in pages that you do not name. |
| other words | An instruction for the model, such as `use the informal "tu"`. |

As a comment on lines of the diff, it redoes the units on those lines, whoever wrote them."""
_ACCEPT = """\
```text
/accept [PAGE or FOLDER/ ...]
```

It settles the findings in this pull request, or in these pages. As a comment on lines of the diff, it settles
those on the lines, and the repeats that Para bot's comment there lists."""
_GLOSSARY = """\
```text
/glossary TERM = TRANSLATION
```

A comment may have one such line for each term."""
USAGES = {"retranslate": _RETRANSLATE, "accept": _ACCEPT, "glossary": _GLOSSARY}

_COMMAND = re.compile(rf"(?im)^[ \t]*/((?a:{'|'.join(USAGES)}))[:,.!]?(?=\s|$)")
_LANGUAGE = re.compile(r"(?i)(?:--|[–—])lang[ =]+(\S+)\s*")
_WORD = re.compile(r"""`[^`]+`|"[^"]+"|'[^']+'|“[^”]+”|\S+""")
_FLAG = re.compile(r"(?i)(?:--|[–—])(failed|force)")  # phones turn `--` into a dash
_PATH = re.compile(rf"(?i).*(/.*|{'|'.join(map(re.escape, suffixes()))})")


class CommandError(UsageError):
    """A command cannot be obeyed, and nothing was done. The message is Markdown for the reply."""


@dataclass(frozen=True)
class Command:
    """What one `/retranslate` asks for. `USAGES` explains the fields."""

    paths: tuple[str, ...] = ()
    failed: bool = False
    force: bool = False
    instruction: str = ""


def find_commands(body: str) -> list[tuple[str, str]]:
    """Return each command that starts a line, outside quotations, code and HTML, with what follows it."""
    if not _COMMAND.search(body.replace("\r", "\n")):
        return []
    from markdown_it import MarkdownIt  # an idle run does without

    paragraphs = [x.content for x in MarkdownIt().parse(body) if x.type == "inline" and x.level == 1]
    found: list[tuple[str, str]] = []
    for text in paragraphs:
        hidden = [range(*match.span()) for match in re.finditer(r"(?s)(`+).*?\1|<!--.*?-->", text)]
        marks = []
        for mark in _COMMAND.finditer(text):
            if not any(mark.start() in span for span in hidden):
                marks.append(mark)
        ends = [mark.start() for mark in marks[1:]] + [len(text)]
        found += [(x[1].lower(), text[x.end() : end].strip()) for x, end in zip(marks, ends, strict=False)]
    return found


def one_command(found: Sequence[tuple[str, str]]) -> tuple[str, str, tuple[str, ...]]:
    """Return a comment's command, the language that its `--lang` names, and its arguments each time."""
    name = found[0][0]
    if found[1:] and any(each != "glossary" for each, _ in found):
        raise CommandError(f"Give a comment one `/{name}` and no other command.")
    options = [(_LANGUAGE.match(text), text) for _, text in found]
    langs = {option[1] for option, _ in options if option}
    if len(langs) > 1:
        raise CommandError("Give each language a comment of its own.")
    return name, "".join(langs), tuple(text[option.end() if option else 0 :] for option, text in options)


def parse_accept(arguments: str, *, is_inline: bool) -> tuple[str, ...]:
    """Return the paths of an `/accept`. A misspelt one must not pass for a remark, and so accept all."""
    command = parse_command(arguments)
    if command.failed or command.force:
        raise CommandError("`/accept` has no options.")
    if command.instruction and not is_inline:
        word = code_span(command.instruction.split()[0][:80])
        raise CommandError(f"{word} is no page or folder. Put a remark in a paragraph of its own.")
    return command.paths


def parse_command(arguments: str) -> Command:
    """Return the command that `arguments` spell, or raise `CommandError`.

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
            raise CommandError(f"There is no option {code_span(word[0][:80])}.")
        elif bare and not _PATH.fullmatch(bare):
            instruction = arguments[word.start() :]
            if _FLAG.fullmatch(last := instruction.split()[-1]):
                raise CommandError(
                    f"If {code_span(last)} is an option, put it before the instruction. "
                    "If it is part of the instruction, put `--` before that."
                )
            break
        elif bare:
            paths.append(bare)
    instruction = " ".join(instruction.split())
    if len(instruction) > MAX_INSTRUCTION:
        raise CommandError(f"The instruction is longer than {MAX_INSTRUCTION:,} characters.")
    return Command(tuple(paths), "failed" in flags, "force" in flags, instruction)


def choose_pages(paths: Sequence[str], own: Mapping[str, str], others: Mapping[str, str]) -> dict[str, bool]:
    """Return the translated pages that `paths` mean, each with whether a path names just that page.

    A path is looked for among the pull request's `own` pages, and then among `others`. Both map a translated
    page to its source. With no path, all of `own` are meant.
    """
    chosen: dict[str, bool] = {}
    for path in paths:
        found = pages_at(path, own) or pages_at(path, others)
        if not found:
            raise CommandError(
                f"No translated page matches {code_span(path[:200])}. "
                "If that is the start of an instruction, put `--` before it."
            )
        if len(found) > 1 and all(found.values()):
            choices = " or ".join(map(code_span, list(found)[:5]))
            raise CommandError(f"{code_span(path)} could be {choices}. Give more of the path.")
        chosen |= {page: is_named or chosen.get(page, False) for page, is_named in found.items()}
    return chosen or dict.fromkeys(own, False)


def pages_at(path: str, pages: Mapping[str, str]) -> dict[str, bool]:
    """Return the pages that `path` may name, with True, or else the pages of that folder, with False.

    It may be a source's or a translation's, and may leave out leading folders. `index.md` means `fr/index.md`
    rather than `fr/api/index.md`, since that is less nested.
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
    return dict.fromkeys(files, True) or dict.fromkeys(in_folder, False)
