"""Keeps the replies for a page on disk until the page is saved, so that a kill loses none of them."""

import threading
from contextlib import suppress
from dataclasses import replace

from msgspec import Struct

from para_bot.document.digest import file_digest
from para_bot.errors import PageError
from para_bot.results import Usage
from para_bot.site.tree import Tree
from para_bot.state.paths import replies_folder, replies_path
from para_bot.state.side_files import decode_lines, encode_line
from para_bot.translate.model import Reply

_folder = threading.Lock()  # it goes with its last file, while another thread may be adding one


class _Line(Struct):
    key: str
    reply: Reply


class ReplyFile:
    """The translation loop's `KeptReplies`, for one page. It only saves time, so a failure is ignored."""

    def __init__(self, tree: Tree, lang: str, source: str) -> None:
        self._tree = tree
        self._path = replies_path(lang, file_digest(source.encode(errors="replace")))
        self._earlier: dict[str, Reply] = {}
        with suppress(PageError):
            self._earlier = {line.key: line.reply for line in decode_lines(tree.read(self._path), _Line)}

    def find(self, key: str) -> Reply | None:
        return self._earlier.get(key)

    def keep(self, key: str, reply: Reply) -> None:
        if reply.complete and reply.text.strip():
            with _folder, suppress(OSError, PageError, UnicodeError):
                self._tree.root.mkdir(mode=0o700, parents=True, exist_ok=True)  # if it is the cache
                self._tree.append(self._path, encode_line(_Line(key, replace(reply, usage=Usage()))))

    def drop(self) -> None:
        with _folder, suppress(OSError, PageError):
            self._tree.remove(self._path)


def drop_all_replies(tree: Tree, lang: str) -> None:
    """Delete what is kept for any of the language's pages, such as one that is gone since."""
    with suppress(OSError, PageError):
        for path in list(tree.walk(replies_folder(lang))):
            tree.remove(path)
