"""How each generator shows a notice, and how a link in it leads to the source in the built site.

A link to the source's file would not do: most generators send it to the reader's own language, and some
stop the build. Where the source's address cannot be known, there is no link.
"""

import html
import json
import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from para_bot.formats.keyed.front import find_front
from para_bot.formats.markdown.dialect import github_slug
from para_bot.formats.markdown.notices import DEFINITION, Style
from para_bot.generators.base import Generator, SiteLanguage
from para_bot.generators.common.settings import strings, table, text_at
from para_bot.generators.hugo.links import HugoPages
from para_bot.generators.mkdocs.settings import i18n_plugin, mkdocs_settings, plugin_options
from para_bot.paths import within

# The others get a quotation, which every theme styles and which needs no extension and no title.
_STYLES = {
    "github": Style("> [!NOTE]\n> {}"),
    "docusaurus": Style(
        '<div className="alert alert--info margin-bottom--md" role="note">{}</div>', DEFINITION, True
    ),
    "hugo": Style(mark=DEFINITION, follows_lead=True),
    "jekyll": Style(follows_lead=True),
    "mintlify": Style("<Note>{}</Note>"),
    "gitbook": Style('{{% hint style="info" %}}\n{}\n{{% endhint %}}'),
    "docsify": Style("?> {}"),
    "quarto": Style('::: {{.callout-note appearance="simple"}}\n{}\n:::'),
}
_FRAGMENT = re.compile(r"(?:^|/)(?:_(?!index\.)[^/]*|SUMMARY\.md)$")


class Source(NamedTuple):
    """The source of a translation in the same repository."""

    site: SiteLanguage
    path: str
    folder: str  # the `source` of its entry in `files`
    relative: str  # the file's path from the translation
    is_overlaid: bool
    is_built_apart: bool

    @property
    def generator(self) -> Generator:
        return self.site.generator

    def name(self, top: str) -> str:
        """Return the page's path from the folder `top`, with no suffix."""
        stem = posixpath.splitext(posixpath.relpath(f"/{self.path}", f"/{top}"))[0]
        return stem.removesuffix(f".{self.site.source_language}")


def notice_style(generator: Generator, *, is_mdx: bool) -> Style:
    style = _STYLES.get(generator.name, Style())
    if generator.name == "docusaurus" and _reads_plain_markdown(generator):
        style = style._replace(box=Style().box)
    return style._replace(mark=DEFINITION) if is_mdx else style


def is_fragment(generator: Generator, source: str) -> bool:
    """Return whether a file is a menu or a part of other pages, as `_sidebar.md` is."""
    if generator.name == "hugo" and not re.match(r"index\.", posixpath.basename(source)):
        folder = posixpath.dirname(source)
        if posixpath.basename(folder) != "content" and generator.tree.is_file(f"{folder}/index.md"):
            return True  # a resource of a leaf bundle
    return bool(_FRAGMENT.search(source))


def source_link(source: Source, text: str) -> str:
    """Return a link with this text to the source's built page; empty if its address cannot be known."""
    return _LINKS.get(source.generator.name, _to_file)(source, text)


def _to_file(source: Source, text: str) -> str:
    return "" if source.is_overlaid else f"[{text}]({source.relative})"


def _to_address(source: Source, text: str, address: str) -> str:
    """Return a link in HTML, which a generator leaves alone."""
    return f'<a href="{quote(address)}" hreflang="{source.site.source_language}">{html.escape(text)}</a>'


def _one_folder_up(source: Source, text: str, address: str) -> str:
    """Return the link from `/fr/ADDRESS` to `/ADDRESS`."""
    return _to_address(source, text, "../" * (address.count("/") + 1) + address)


def _as_index(name: str) -> str:
    return re.sub(r"(^|/)README$", r"\1index", name)


def _as_folder(name: str) -> str:
    return re.sub(r"(^|/)index/$", r"\1", f"{name}/")


def _mkdocs(source: Source, text: str) -> str:
    generator = source.generator
    settings = mkdocs_settings(generator.tree, generator.path) if generator.path else {}
    if not (source.is_overlaid or source.is_built_apart or i18n_plugin(settings)):
        return _to_file(source, text)
    name = source.name(generator.at(settings.get("docs_dir") or "docs"))
    name = _as_index(name.removeprefix(f"{source.site.source_language}/") if i18n_plugin(settings) else name)
    blog = plugin_options(settings, "blog")
    posts = str(blog.get("post_dir") or "{blog}/posts").replace("{blog}", str(blog.get("blog_dir", "blog")))
    plugins = [*strings(settings.get("plugins")), *table(settings.get("plugins"))]
    if (blog or "blog" in plugins) and within(name, posixpath.normpath(posts)):
        return ""  # its address comes from its date and its translated title
    is_folder = settings.get("use_directory_urls") is not False
    return _one_folder_up(source, text, _as_folder(name) if is_folder else f"{name}.html")


def _reads_plain_markdown(generator: Generator) -> bool:
    return bool(re.search(r"""\bformat:\s*["'`](?:detect|md)\b""", generator.config))


def _docusaurus(source: Source, text: str) -> str:
    """The page asks for its own address, which its slug, its version and its plugin all shape."""
    if _reads_plain_markdown(source.generator) and not source.path.endswith(".mdx"):
        return ""
    locale = source.site.folder
    if "localeConfigs" in source.generator.config:  # it may give a locale's folder another name
        from para_bot.generators.docusaurus.locales import Locales

        locale = Locales(source.generator).locale(locale)
    own = 'require("@docusaurus/router").useLocation().pathname'
    return f'<a href={{{own}.replace({json.dumps(f"/{locale}/")}, "/")}}>{html.escape(text)}</a>'


def _hugo(source: Source, text: str) -> str:
    site = source.site
    pages = HugoPages(source.generator, (), site.source_language, site.folder)
    return f"[{text}]({pages.reference(source.path)})" if pages.is_content(source.path) else ""


def _starlight(source: Source, text: str) -> str:
    generator = source.generator
    base = re.search(r"""\bbase\b\s*(?::\s*(?:["']([^"']*)["'])?|(?=[,}]))""", generator.config)
    top, found, _ = source.path.rpartition("content/docs/")
    if not found or (base and base[1] is None):
        return ""
    front = find_front(text_at(generator.tree, source.path).replace("\r\n", "\n"))
    own = re.search(r"""(?m)^slug: *["']?([^\s"']+)""", front.text) if front else None
    slug = own[1].strip("/") if own else "/".join(map(github_slug, source.name(top + found).split("/")))
    address = posixpath.join("/", base[1].strip("/") if base else "", _as_folder(slug))
    is_bare = re.search(r"""\b(?:trailingSlash:\s*["']never|format:\s*["']file)""", generator.config)
    return _to_address(source, text, (address.rstrip("/") or "/") if is_bare else address)


def _vitepress(source: Source, text: str) -> str:
    """With `rewrites`, a link names the page's new place, unless the generated module sees to that."""
    config, language = source.generator.config, re.escape(source.site.source_language)
    if "rewrites" not in config:
        return _to_file(source, text)
    if re.search(rf"""\{{\s*["']{language}/(:\w+\*)["']\s*:\s*["']\1["'],?\s*\}}""", config):
        return f"[{text}](/{quote(source.name(source.folder))}.md)"
    module = text_at(source.generator.tree, source.generator.at(".vitepress/languages/index.mjs"))
    is_mended = "rewrites" in module and source.site.folder not in source.generator.locales()
    return _to_file(source, text) if is_mended else ""


def _jekyll(source: Source, text: str) -> str:
    if source.is_overlaid:
        return f"[{text}]({{{{ site.baseurl }}}}/..{{{{ page.url }}}})"
    return "" if "polyglot" in source.generator.config else _to_file(source, text)


def _myst(source: Source, text: str) -> str:
    if not source.is_overlaid:
        return _to_file(source, text)
    has_versions = any(source.generator.tree.is_file(f".readthedocs.{ext}") for ext in ("yaml", "yml"))
    if has_versions or not source.generator.path.endswith("conf.py"):
        return ""
    return _one_folder_up(source, text, f"{source.name(source.generator.at())}.html")


def _html_file(source: Source, text: str) -> str:
    return _one_folder_up(source, text, f"{_as_index(source.name(source.folder))}.html")


def _from_top(source: Source, text: str) -> str:
    return f"[{text}](/{quote(source.name(source.generator.at()))})"


def _nextra(source: Source, text: str) -> str:
    """Each language has a folder, which is the start of its addresses."""
    if posixpath.basename(source.folder) != source.site.source_language:
        return ""
    name = source.name(posixpath.dirname(source.folder))
    return _to_address(source, text, "/" + re.sub(r"/(?:index|page)$", "", name))


_LINKS: dict[str, Callable[[Source, str], str]] = {
    "docsify": _from_top,
    "docusaurus": _docusaurus,
    "fumadocs": lambda _source, _text: "",  # the site's own code sets its routes
    "hugo": _hugo,
    "jekyll": _jekyll,
    "mdbook": _html_file,
    "mintlify": _from_top,
    "mkdocs": _mkdocs,
    "myst": _myst,
    "nextra": _nextra,
    "quarto": _html_file,
    "starlight": _starlight,
    "vitepress": _vitepress,
}
