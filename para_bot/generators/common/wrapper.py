"""For generators that keep all languages' labels in one script, where pull requests would conflict.

Their config goes through a small generated module, which adds a language for each catalog beside it.
"""

import posixpath
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from para_bot.generators.answers import Change
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.changes import new_file, template
from para_bot.generators.common.script import WRAPPER, Module, text_of
from para_bot.generators.common.splice import wrapped


def wrap(site: SiteLanguage, module: Module, node: Node | None, folder: str, what: str) -> Iterator[Change]:
    """Yield the changes that write that module into `folder`, and pass `node` of the config through it."""
    path = site.generator.at(folder, "index.mjs")
    text = template(
        "common/catalogs.mjs", f"{site.generator.name}/wrapper.mjs", source_language=site.source_language
    )
    yield from new_file(site.tree, path, text)
    if WRAPPER in text_of(module.root):
        return
    relative = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{module.path}"))
    relative = relative if relative.startswith(".") else f"./{relative}"
    instruction = f"Add `import {{ {WRAPPER} }} from '{relative}'`, and wrap {what} in `{WRAPPER}(…)`."
    if WRAPPER.encode() not in (site.tree.read(path) or b""):
        yield Change(path, "Move this file away, and run `para-bot init` again.")
    elif not node or module.root.has_error or node.type.endswith("declaration"):
        yield Change(module.path, instruction)
    else:
        yield Change(module.path, instruction, partial(wrapped, node=node, function=WRAPPER, module=relative))
