"""Reads a built site as a browser would, and finds what leads nowhere."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit


class BuiltPage(HTMLParser):
    def __init__(self, file: Path):
        super().__init__()
        self.ids, self.links, self.heading_ids, self.text = set(), [], [], ""
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        values = dict(attrs)
        self.ids.add(values.get("id"))
        if tag in ("h1", "h2", "h3") and values.get("id"):
            self.heading_ids.append(values["id"])
        if tag in ("a", "img") and (link := values.get("href") or values.get("src")):
            self.links.append(link)

    def handle_data(self, data):
        if self.lasttag != "script":
            self.text += data


def follow(site: Path, page: str) -> set[str]:
    """The files that a page's links and images name. Fails on one that is dead."""
    reached = set()
    for link in BuiltPage(site / page).links:
        url = urlsplit(urljoin(f"https://docs.test/{page}", link))
        if url.netloc != "docs.test":
            continue
        file = site / unquote(url.path).lstrip("/")
        file = file / "index.html" if file.is_dir() else file
        assert file.is_file(), f"{page}: {link} leads nowhere"
        if url.fragment:
            assert unquote(url.fragment) in BuiltPage(file).ids, f"{page}: {link} has a dead anchor"
        reached.add(file.relative_to(site).as_posix())
    return reached
