"""The real generators build a translated site with no dead link, anchor or image."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes.model_server import pseudo
from tests.generators.built import BuiltPage, follow

pytestmark = pytest.mark.real

TOOL = Path(__file__).parents[2] / "scripts" / "tool"
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg"/>'
HEADINGS = """
## What's new in v2.0?

## 1. Größe & `my_opt`

## 安装 指南

## Before -- after

## The `--force` flag

## Usage

## Usage

## A [linked](https://example.com) *word* &amp; more

## Party :tada: time

## 🚀 Launch it

## With ![an icon](https://example.com/i.png) inside

## Press <kbd>Enter</kbd> now...

## Closed one ##

Underlined one
--------------
"""


def run(docs, *command):
    done = subprocess.run(command, cwd=docs.root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def assert_same_anchors(source: Path, translation: Path):
    before, after = BuiltPage(source), BuiltPage(translation)
    assert len(before.heading_ids) >= 14
    assert set(before.heading_ids) - after.ids == set()
    assert pseudo("Usage") in after.text
    assert not any(f"#{id_}" in after.text for id_ in before.heading_ids), "an id shows as text"


MKDOCS = """\
site_name: Docs
site_url: https://docs.test/
theme: {{name: material, font: false}}
validation: {{anchors: warn, unrecognized_links: warn}}
plugins:
  - i18n:
      docs_structure: {structure}
      languages: [{{locale: en, name: English, default: true}}, {{locale: fr, name: Français}}]
markdown_extensions:
  - admonition
  - pymdownx.superfences
  - pymdownx.tabbed: {{alternate_style: true}}
{more}
"""
EXTENSIONS = """\
  - attr_list
  - pymdownx.emoji
  - toc:
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
"""
MKDOCS_HOME = """\
# Welcome home

- [Read on](#read-on)
- [Last part](#last-part)

## Read on

!!! tip "Save often"

    See [the second usage](guide/use.md#usage_1), [the draft][] and [the data](data.csv).

=== "By hand"

    ![A cat](img/cat.svg)

## Last part

[the draft]: draft.md#not-ready
"""


@pytest.mark.parametrize(
    ("structure", "source", "target", "more"),
    [
        ("suffix", "docs", "docs/{dir}/{stem}.{lang}{ext}", EXTENSIONS),
        ("folder", "docs/en", "docs/{lang}/{path}", "  - attr_list"),
        ("folder", "docs/en", "docs/{lang}/{path}", ""),
    ],
    ids=["suffix", "folder", "folder without attr_list"],
)
def test_mkdocs_material(docs, structure, source, target, more):
    docs.write("mkdocs.yml", MKDOCS.format(structure=structure, more=more))
    docs.write(f"{source}/index.md", MKDOCS_HOME)
    docs.write(
        f"{source}/guide/use.md",
        f"# Use\n\nGo [back](../index.md#read-on).\n\n![A cat](../img/cat.svg)\n{HEADINGS}",
    )
    docs.write(f"{source}/draft.md", "# Not ready\n")
    docs.write(f"{source}/img/cat.svg", PICTURE)
    docs.write(f"{source}/data.csv", "1,2\n")
    docs.configure(anchors=True, files=[{"source": source, "target": target, "exclude": ["draft.md"]}])
    docs.translate()
    run(docs, sys.executable, "-m", "mkdocs", "build", "--strict")
    site = docs.root / "site"
    assert_same_anchors(site / "guide/use/index.html", site / "fr/guide/use/index.html")
    assert "fr/guide/use/index.html" in follow(site, "fr/index.html")
    assert "fr/index.html" in follow(site, "fr/guide/use/index.html")
    assert "!!!" not in BuiltPage(site / "fr/index.html").text


HUGO = """\
baseURL = "https://docs.test/"
disableKinds = ["taxonomy", "term", "rss", "sitemap"]
[markup.goldmark.renderer]
unsafe = true
[languages.en]
weight = 1
{}
[languages.fr]
weight = 2
{}
"""
HUGO_HOME = """\
+++
title = "Welcome home"
+++

{{% note title="Be careful" %}}
See [the second usage](guide/index.md#usage-1) and [the flag]({{< relref "guide#the---force-flag" >}}).
{{% /note %}}
"""


@pytest.mark.parametrize(
    ("source", "target", "folders"),
    [
        ("content", "content/{dir}/{stem}.{lang}{ext}", ("", "")),
        ("content/en", "content/{lang}/{path}", ('contentDir = "content/en"', 'contentDir = "content/fr"')),
    ],
    ids=["suffix", "folder"],
)
def test_hugo(docs, source, target, folders):
    docs.write("hugo.toml", HUGO.format(*folders))
    docs.write("layouts/all.html", "<title>{{ .Title }}</title>{{ .Content }}")
    docs.write("layouts/_shortcodes/note.html", '**{{ .Get "title" }}**\n{{ .Inner }}')
    docs.write(f"{source}/_index.md", HUGO_HOME)
    docs.write(f"{source}/guide/index.md", f"---\ntitle: Use it\n---\n\n![A cat](cat.svg)\n{HEADINGS}")
    docs.write(f"{source}/guide/cat.svg", PICTURE)
    docs.configure(anchors=True, files=[{"source": source, "target": target}])
    docs.translate()
    run(docs, subprocess.check_output([TOOL, "hugo"], text=True).strip(), "--panicOnWarning")
    site = docs.root / "public"
    assert_same_anchors(site / "guide/index.html", site / "fr/guide/index.html")
    assert follow(site, "fr/index.html") == {"fr/guide/index.html"}
    assert [Path(file).name for file in follow(site, "fr/guide/index.html")] == ["cat.svg"]
    assert pseudo("Welcome home") in BuiltPage(site / "fr/index.html").text
