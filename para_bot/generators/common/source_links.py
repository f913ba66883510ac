"""Links from a translation to its source's page in the built site."""

import html
import re
from urllib.parse import quote

from para_bot.generators.base import Source


def to_address(source: Source, text: str, address: str) -> str:
    """Return a link in HTML, which a generator leaves alone."""
    return f'<a href="{quote(address)}" hreflang="{source.language}">{html.escape(text)}</a>'


def one_folder_up(source: Source, text: str, address: str) -> str:
    """Return the link from `/fr/ADDRESS` to `/ADDRESS`."""
    return to_address(source, text, "../" * (address.count("/") + 1) + address)


def to_html_file(source: Source, text: str) -> str:
    """Return the link from `/fr/guide.html` to `/guide.html`."""
    return one_folder_up(source, text, f"{as_index(source.name(source.folder))}.html")


def from_top(source: Source, text: str, top: str, suffix: str = "") -> str:
    """Return a link such as `/guide`, in which the slash stands for the folder `top`."""
    return f"[{text}](/{quote(source.name(top))}{suffix})"


def as_index(name: str) -> str:
    """Return `a/index` for `a/README`."""
    return re.sub(r"(^|/)README$", r"\1index", name)


def as_folder(name: str) -> str:
    """Return `a/` for `a` and for `a/index`."""
    return re.sub(r"(^|/)index/$", r"\1", f"{name}/")
