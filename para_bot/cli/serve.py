"""`para-bot serve`."""

import os
import signal
from importlib.util import find_spec
from typing import Any

import click

from para_bot.errors import UsageError
from para_bot.service.settings import Settings, token_for

_DEFAULT = Settings()
_POSITIVE = click.IntRange(min=1)


@click.command("serve", context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="Any address but loopback needs PARA_SERVE_TOKEN.")
@click.option("--port", type=click.IntRange(0, 65535), default=8321, help="0 takes a free one.")
@click.option("--workers", type=click.IntRange(1, 64), default=_DEFAULT.workers, help="Jobs at a time.")
@click.option("--queue", type=click.IntRange(min=0), default=_DEFAULT.queue, help="Jobs that may wait.")
@click.option("--keep-seconds", type=_POSITIVE, default=_DEFAULT.keep_seconds, help="Life of a result.")
@click.option("--max-chars", type=_POSITIVE, default=_DEFAULT.max_chars, help="The longest text.")
def command(host: str, port: int, **limits: Any) -> int:
    """Translate pieces of text over HTTP."""
    settings = Settings(token=token_for(host, os.environ), **limits)
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise UsageError(
            "`para-bot serve` needs the `serve` extra. In a clone of Para bot, run `pip install '.[serve]'`."
        )
    from para_bot.cli.wiring import optional_config
    from para_bot.service.app import create_app
    from para_bot.service.server import listen, server_for, url_of
    from para_bot.service.translation import translator

    root, config = optional_config()
    app = create_app(translator(root, config), settings, config.source_language if config else "en")
    with listen(host, port) as listener:
        click.echo(f"Serving on {url_of(listener)}, described at /openapi.json", err=True)
        # Uvicorn shuts down and then repeats the signal. Jobs have nothing to save, so it may
        # end the process at once, rather than wait for the model.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        server_for(app).run([listener])
    return 0
