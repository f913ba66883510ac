"""Adds to an existing `.para.yml` what a further run of `init` finds missing."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec import structs

from para_bot.config import Config, Files
from para_bot.formats.keyed.nodes import Node, read_nodes
from para_bot.formats.keyed.spelling import scalar
from para_bot.generators.common.splice import yaml_with
from para_bot.paths import within
from para_bot.setup.starter import files_lines


def missing_from(
    config: Config, folders: Mapping[str, str], files: list[Files], site: str
) -> Iterator[Callable[[str], str]]:
    """Yield an edit for each of the languages, the entries of `files` and the site that the config lacks."""
    for code, folder in folders.items():
        if code not in config.languages:
            yield partial(_with_language, code, folder)
    for entry in files:
        if not any(_overlap(entry.source, known.source) for known in config.files):
            lines = files_lines(structs.replace(entry, dialect=None))
            yield partial(_with_item, "files", f"{{{', '.join(lines)}}}", "\n  ".join(lines))
    if site and site not in config.navigation:
        yield partial(_with_item, "navigation", scalar(site), scalar(site))


def _overlap(one: str, other: str) -> bool:
    """Return whether two sources share pages: `docs/api` and `docs` do, `docs/tags.yml` and `docs` do not."""
    is_file_in_folder = "." in one.rpartition("/")[2] and one != other
    return not is_file_in_folder and (within(one, other) or within(other, one))


def _value_of(text: str, key: str) -> tuple[Node, Node | None]:
    root = read_nodes(text, "yaml")
    return root, next((child for child in root.children if child.steps[0].lower() == key), None)


def _with_item(key: str, flow: str, block: str, text: str) -> str:
    """Return the config with one more item under `key`, which may be absent or have a single value."""
    root, node = _value_of(text, key)
    if not node:
        return yaml_with(text, root, f"{key}: [{flow}]", f"{key}: [{flow}]")
    if node.is_list:
        return yaml_with(text, node, flow, f"- {block}")
    if node.children and not node.in_brackets:  # a map on lines of its own becomes the first item
        line = text.rindex("\n", 0, node.children[0].key_start) + 1
        indent, lines = text[line : node.children[0].key_start], text[line : node.end].split("\n")
        item = "\n  ".join([f"{indent}- {lines[0].lstrip()}", *lines[1:]])
        return _with_item(key, flow, block, text[:line] + item + text[node.end :])
    items = ", ".join(filter(None, (text[node.start : node.end], flow)))
    return f"{text[: node.start].rstrip()} [{items}]{text[node.end :]}"


def _with_language(code: str, folder: str, text: str) -> str:
    settings = f"{code}: {{folder: {folder}}}" if folder != code else ""
    _, node = _value_of(text, "languages")
    assert node
    if node.string is not None:  # codes in one string
        listed = ", ".join(node.string.replace(",", " ").replace(";", " ").split())
        text = f"{text[: node.start]}[{listed}]{text[node.end :]}"
    elif not node.is_list:
        return yaml_with(text, node, settings or f"{code}: {{}}", settings or f"{code}: {{}}")
    return _with_item("languages", f"{{{settings}}}" if settings else code, settings or code, text)
