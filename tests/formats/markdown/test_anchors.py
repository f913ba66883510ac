"""The id of a heading, by each generator's rule."""

import pytest

from para_bot.formats.markdown.anchors import heading_ids
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.table import DIALECTS
from tests.formats.markdown.pages import dialect_with

PAGE = (
    "## What's new in v2.0?\n## 1. Größe & `my_opt`\n## 安装 指南\n## A -- B\n## `--flag`\n## Dup\n## Dup\n"
)
GITHUB = "whats-new-in-v20 1-größe--my_opt 安装-指南 a----b --flag dup dup-1"
SMART = GITHUB.replace("a----b", "a--b")
PYMDOWNX = "slugify: !!python/object/apply:pymdownx.slugs.slugify"


@pytest.mark.parametrize(
    ("dialect", "config", "ids"),
    [
        ("github", "", GITHUB),
        ("docusaurus", "", GITHUB),
        ("myst", "", GITHUB),
        ("hugo", "", SMART),
        ("jekyll", "", SMART),
        ("mdbook", "", SMART),
        ("mdbook", "smart-punctuation = false", GITHUB),
        ("mkdocs", "", "whats-new-in-v20 1-groe-my_opt _1 a-b -flag dup dup_1"),
        ("mkdocs", PYMDOWNX + " {kwds: {case: lower}}", GITHUB.replace("dup-1", "dup_1")),
        ("mkdocs", PYMDOWNX + " {}", "Whats-new-in-v20 1-Größe--my_opt 安装-指南 A----B --flag Dup Dup_1"),
        ("vitepress", "", "what-s-new-in-v2-0 _1-große-my-opt 安装-指南 a-b flag dup dup-1"),
    ],
)
def test_ids_follow_the_generator(dialect, config, ids):
    assert ids_of(PAGE, Syntax(dialect_with(dialect, config))) == ids.split()


@pytest.mark.parametrize(
    ("dialect", "ids"),
    [
        ("mkdocs", "a-b c-d e-f"),
        ("vitepress", "a-amp-b c-d e-f"),
        ("hugo", "a--b c-tada-d e-icon-f"),
        ("mdbook", "a--b c-tada-d e--f"),
        ("myst", "a--b c-tada-d e--f"),
    ],
)
def test_generators_differ_on_entities_emoji_and_images(dialect, ids):
    assert (
        ids_of("## A &amp; B\n## C :tada: D\n## E ![icon](i.png) F\n", Syntax(DIALECTS[dialect]))
        == ids.split()
    )


def ids_of(page, syntax):
    return [anchor.id for anchor in heading_ids(parse(page, syntax), syntax.spec).values()]
