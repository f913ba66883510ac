"""Runs the engine as `run` does, with the working tree as the pull request and HEAD as the base."""

import subprocess
from contextlib import suppress

from para_bot.config import load_config
from para_bot.engine.options import Instalment, Options
from para_bot.session import Session


def changed(docs):
    docs.git("add", "-A")
    return docs.git("diff", "--cached", "--name-only", "--no-renames").splitlines()


def pages_changed(docs):
    return [path for path in changed(docs) if path.endswith(".md")]


def sync(docs, max_pages):
    def on_base(path):
        with suppress(subprocess.CalledProcessError):
            return subprocess.check_output(
                ["git", "show", f"HEAD:{path}"], cwd=docs.root, stderr=subprocess.DEVNULL
            )

    options = Options(instalment=Instalment(max_pages, changed(docs), on_base))
    return Session(docs.root, load_config(docs.root, {}), {}).sync("fr", options)


def instalments(docs, max_pages):
    """Yield each instalment's result, and then merge it. Each must survive a second run unchanged."""
    docs.commit()
    for _ in range(30):
        result = sync(docs, max_pages)
        if not changed(docs):
            assert result.clean
            return
        files, requests = docs.files(), len(docs.model.chats)
        assert sync(docs, max_pages).waiting == result.waiting
        assert (docs.files(), len(docs.model.chats)) == (files, requests)
        yield result
        docs.commit()
    raise AssertionError("the instalments do not end")
