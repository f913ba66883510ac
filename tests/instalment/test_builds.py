"""The real generators build each instalment with no dead link."""

import subprocess
import sys

import pytest

from tests.generators.built import follow
from tests.generators.starters import HUGO, MKDOCS, VITEPRESS, init
from tests.generators.test_real_generators import HUGO as HUGO_CONFIG
from tests.generators.test_real_generators import MKDOCS as PLUGIN_CONFIG
from tests.generators.test_real_generators import TOOL, run
from tests.instalment.series import instalments

pytestmark = pytest.mark.real


def reached_in_each(docs, max_pages, command, site):
    """For each instalment, the French pages and the others that the links of French pages lead to."""
    docs.write(".gitignore", f"{site}\nnode_modules\n.hugo_build.lock\n__pycache__\ncache\n")
    site, reached = docs.root / site, []
    for _ in instalments(docs, max_pages):
        run(docs, *command)
        pages = (page for page in (site / "fr").rglob("*.html") if page.name != "404.html")
        reached.append(set().union(*(follow(site, str(page.relative_to(site))) for page in pages)))
    return reached


def hugo():
    return subprocess.check_output([TOOL, "hugo"], text=True).strip(), "--panicOnWarning"


def test_mkdocs(docs):
    init(docs, MKDOCS)
    assert len(reached_in_each(docs, 3, (sys.executable, "-m", "mkdocs", "build", "--strict"), "site")) == 2


@pytest.mark.parametrize(
    ("structure", "source", "target"),
    [("suffix", "docs", "docs/{dir}/{stem}.{lang}{ext}"), ("folder", "docs/en", "docs/{lang}/{path}")],
)
def test_mkdocs_with_its_plugin(docs, structure, source, target):
    docs.write("mkdocs.yml", PLUGIN_CONFIG.format(structure=structure, more="  - attr_list"))
    docs.write(f"{source}/index.md", "# Welcome home\n\nSee [the usage](guide/use.md#usage).\n")
    docs.write(f"{source}/guide/use.md", "# Use\n\n## Usage\n\nGo [back](../index.md#welcome-home).\n")
    docs.configure(anchors=True, files=[{"source": source, "target": target}])
    assert len(reached_in_each(docs, 1, (sys.executable, "-m", "mkdocs", "build", "--strict"), "site")) >= 2


@pytest.mark.parametrize(
    ("source", "target", "folders"),
    [
        ("content", "content/{dir}/{stem}.{lang}{ext}", ("", "")),
        ("content/en", "content/{lang}/{path}", ('contentDir = "content/en"', 'contentDir = "content/fr"')),
    ],
    ids=["suffix", "folder"],
)
def test_hugo_with_each_kind_of_link(docs, source, target, folders):
    docs.write("hugo.toml", HUGO_CONFIG.format(*folders))
    docs.write("layouts/all.html", "<title>{{ .Title }}</title>{{ .Content }}")
    links = (
        "guide/use.md#usage",
        "../guide/use/#usage",
        '{{< relref "guide/use#usage" >}}',
        '{{< ref "/guide/use.md" >}}',
        '{{% relref path="./guide/use" %}}',
    )
    text = "\n\n".join(f"See [the usage]({link}) now." for link in links)
    docs.write(f"{source}/_index.md", "---\ntitle: Welcome home\n---\n")
    docs.write(f"{source}/about.md", f"---\ntitle: About us\n---\n\n{text}\n")
    docs.write(f"{source}/guide/use.md", "---\ntitle: Use it\n---\n\n## Usage\n")
    docs.configure(anchors=True, files=[{"source": source, "target": target}])
    assert reached_in_each(docs, 2, hugo(), "public") == [
        {"guide/use/index.html"},
        {"fr/guide/use/index.html"},
    ]
    assert "lang=" not in docs.read(
        target.format(dir=".", stem="about", lang="fr", ext=".md", path="about.md")
    )


def test_hugo_with_a_menu(docs):
    init(docs, HUGO | {"content/about.md": "---\ntitle: About us\n---\n"})
    reached = reached_in_each(docs, 1, hugo(), "public")
    assert "brew/index.html" in reached[0]
    assert "fr/brew/index.html" in reached[-1]


def test_vitepress(docs):
    init(
        docs, VITEPRESS | {"docs/about.md": "# About us\n\nRead [the guide](./guide/brew.md#brew-the-tea).\n"}
    )
    flags = ("--no-audit", "--no-fund", "--ignore-scripts")
    run(docs, "npm", "install", "--prefix", ".", *flags, "vitepress@1.6.4")
    command = "node_modules/.bin/vitepress", "build", "docs"
    first, *_, last = reached_in_each(docs, 2, command, "docs/.vitepress/dist")
    assert ("guide/brew.html" in first, "fr/guide/brew.html" in last) == (True, True)
