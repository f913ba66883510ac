"""What names another page in a generator's own way: aliases, includes, titles and language switchers."""

import pytest

from tests.fakes.model_server import pseudo

STARLIGHT = {"astro.config.mjs": "import starlight from '@astrojs/starlight'"}


@pytest.mark.parametrize(
    ("site", "source", "written", "expected"),
    [
        ({"docusaurus.config.js": ""}, "docs", "import A from '@site/docs/b.mdx'", "@site/docs/fr/b.mdx"),
        ({"docusaurus.config.js": ""}, "docs", "import A from '@site/src/A.js'", "'@site/src/A.js'"),
        (STARLIGHT, "src/content/docs", "import A from '~/content/docs/b.mdx'", "~/content/docs/fr/b.mdx"),
        (
            STARLIGHT | {"src/a.png": ""},
            "src/content/docs",
            "---\nhero: {file: ../../a.png}\n---",
            " ../../../a.png",
        ),
        (STARLIGHT, "src/content/docs", "[Tea](/b/#top)", "(/fr/b/#top)"),
        (
            STARLIGHT | {"tsconfig.json": '{"paths": {"@docs/*": ["./src/content/docs/*"]}} // ours'},
            "src/content/docs",
            "import A from '@docs/b.mdx'",
            "@docs/fr/b.mdx",
        ),
        ({"docs/docs.json": '{"navigation": {}}'}, "docs", "import A from '/b.mdx'", "'/fr/b.mdx'"),
        ({"docs/index.html": "$docsify"}, "docs", "[Tea](b.mdx)", "(fr/b.mdx)"),
        ({"mkdocs.yml": ""}, "docs", '--8<-- "docs/b.mdx:top"', '"docs/fr/b.mdx:top"'),
        ({"mkdocs.yml": "base_path: [docs]"}, "docs", "--8<--\nb.mdx\n--8<--", "\nfr/b.mdx\n"),
        ({"(docs)/a.js": ""}, "(docs)", "import A from './a.js'", "'../a.js'"),
    ],
)
def test_a_path_leads_to_the_translation(docs, site, source, written, expected):
    for path, text in (site | {f"{source}/a.mdx": f"{written}\n", f"{source}/b.mdx": "Pour it.\n"}).items():
        docs.write(path, text)
    docs.configure(files=[{"source": source, "target": f"{source}/{{lang}}/{{path}}"}])
    docs.translate()
    assert expected in docs.read(f"{source}/fr/a.mdx")


@pytest.mark.parametrize(
    ("switcher", "expected"),
    [
        (
            "[English](README.md) | [Français](fr/README.md)",
            "[English](../README.md) | [Français](README.md)",
        ),
        ("**English** · [中文](zh/README.md)", "**[English](../README.md)** · [中文](../zh/README.md)"),
        (
            '<p>English | <a href="./fr/README.md">Français</a></p>',
            '<p><a href="../README.md">English</a> | <a href="README.md">Français</a></p>',
        ),
        ("[🇬🇧](README.md) [🇫🇷](fr/README.md)", "[🇬🇧](../README.md) [🇫🇷](README.md)"),
        ("[en]: README.md\n[fr]: fr/README.md", "[en]: ../README.md\n[fr]: README.md"),
        ("## [English](README.md) | Deutsch (soon)", "## [English](../README.md) | Deutsch (soon)"),
        ("- [English](README.md)", "- [English](../README.md)"),
    ],
)
def test_a_switcher_leads_to_each_language(docs, switcher, expected):
    docs.write("README.md", f"{switcher}\n\nGo to [the top](README.md#top).\n")
    docs.configure(files=[{"source": "README.md", "target": "{lang}/README.md"}])
    docs.translate()
    assert docs.read("fr/README.md") == f"{expected}\n\n{pseudo('Go to [the top]')}(README.md#top).\n"


def test_a_parent_follows_the_translated_title_and_a_persons_edit_of_it(docs):
    docs.configure("jekyll")
    docs.write("docs/en/backup.md", "---\ntitle: Make a backup\nparent: Daily tasks\n---\n")
    docs.write("docs/en/index.md", "---\ntitle: >-\n  Daily tasks\n---\n")
    docs.translate()
    assert f"parent: {pseudo('Daily tasks')}\n" in docs.read("docs/fr/backup.md")
    docs.replace("docs/fr/index.md", pseudo("Daily tasks"), "Tâches : le quotidien")
    docs.translate()
    assert "parent: 'Tâches : le quotidien'\n" in docs.read("docs/fr/backup.md")
    assert docs.asked == []
