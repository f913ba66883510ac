"""What git ignores, or a site does not publish, does not become public through a translation."""

import pytest

from tests.fakes.model_server import pseudo

PUBLIC, SECRET = "Open the lid slowly.\n", "The merger is announced in May.\n"
HUGO = 'baseURL = "https://example.org/"\n'
MINTLIFY = {"docs.json": '{"navigation": {}}'}


def docusaurus(options):
    return {"docusaurus.config.js": f"export default {{presets: [['classic', {{docs: {options}}}]]}};"}


def vitepress(config):
    return {"docs/.vitepress/config.ts": config}


def set_up(docs, files, source="docs"):
    docs.configure(files=[{"source": source, "target": "out/{lang}/{path}"}])
    for path, text in {f"{source}/index.md": PUBLIC, **files}.items():
        docs.write(path, text)


def translated(docs):
    return {path.removeprefix("out/fr/") for path in docs.files() if path.startswith("out/")}


@pytest.mark.parametrize(
    ("source", "files"),
    [
        ("docs", {".gitignore": "/docs/inner/\n"}),
        ("docs", {"docs/inner/.gitignore": "plans.*\r\n"}),
        ("docs", {".git/info/exclude": "plans.md\n"}),
        ("docs", MINTLIFY | {".mintignore": "\ufeffdocs/inner/\r\n"}),
        ("docs", {"mkdocs.yml": "exclude_docs: |\n  /inner/*\n  !index.md\n"}),
        ("docs", {"mkdocs.yml": "INHERIT: base.yml\n", "base.yml": "draft_docs: plans.md\n"}),
        ("docs", {"mkdocs.yml": "plugins:\n- exclude:\n    glob: ['inn*']\n"}),
        ("docs", {"docs/_config.yml": "exclude: [inner/]\n"}),
        ("docs", {"_config.yml": "defaults:\n- {scope: {path: docs/inner}, values: {published: false}}\n"}),
        ("content", {"hugo.toml": HUGO + "ignoreFiles = ['content/inner/.*\\.md$']\n"}),
        (
            "content",
            {"hugo.toml": HUGO + "[[cascade]]\ndraft = true\n[cascade.target]\npath = '/inner/**'\n"},
        ),
        ("content", {"hugo.toml": HUGO, "content/inner/_index.md": "---\ncascade:\n  draft: true\n---\n"}),
        ("content", {"hugo.toml": HUGO, "content/inner/index.md": "+++\nheadless = true\n+++\n"}),
        ("content", {"hugo.toml": HUGO, "content/inner/_index.md": '{\n\t"cascade": {"draft": true}\n}\n'}),
        ("content", {"hugo.toml": HUGO, "content/inner/index.md": "\r\n---\r\nheadless: true\r\n---"}),
        ("docs", vitepress("export default defineConfig({srcExclude: ['**/{plans,todo}.md']})")),
        (
            "docs",
            vitepress("import {shared} from './shared'\nexport default {...shared}")
            | {"docs/.vitepress/shared.ts": "export const shared = {srcExclude: dev ? [] : ['inner/**']}"},
        ),
        ("docs", docusaurus("{exclude: ['inner/**']}")),
        ("docs", docusaurus("{include: ['*.{md,mdx}']}")),
        ("docs", {"docs/conf.py": "extensions = ['myst_parser']\nexclude_patterns = ['_build', 'inner']\n"}),
        (
            "docs",
            {"docs/conf.py": "# myst\nA = ['**/plans.md']\nexclude_patterns = []\nexclude_patterns += A\n"},
        ),
        ("docs", {"docs/myst.yml": "project:\n  toc:\n  - file: index.md\n"}),
        ("docs", {"docs/_quarto.yml": "project:\n  render: ['*.md', '!inner/']\n"}),
        ("docs", {"docs/_quarto.yml": "website:\n  drafts: [inner/plans.md]\n"}),
        ("docs", {"docs/_quarto.yml": "book:\n  chapters:\n  - {part: One, chapters: [index.md]}\n"}),
        ("docs", {"docs/_quarto.yml": "project: {}\n", "docs/inner/_metadata.yml": "draft: true\n"}),
        (
            "src",
            {"book.toml": "", "src/SUMMARY.md": "- [Home](./index.md)\n<!-- - [A](inner/plans.md) -->\n"},
        ),
        ("docs", {".gitbook.yaml": "root: ./docs/\n", "docs/SUMMARY.md": "* [Home](index.md)\n"}),
    ],
)
def test_a_private_page_is_not_translated(docs, source, files):
    set_up(docs, files | {f"{source}/inner/plans.md": SECRET}, source)
    docs.translate()
    assert translated(docs) - {"SUMMARY.md"} == {"index.md"}
    assert not [path for path in docs.files() if path.startswith(".para/") and "plans" in path]


def test_jekylls_drafts_and_the_users_own_ignore_file(docs, tmp_path):
    (tmp_path / "ignore").write_text("mine.md\n")
    docs.git("config", "core.excludesFile", str(tmp_path / "ignore"))
    set_up(docs, {"docs/_config.yml": "title: A\n", "docs/_drafts/plans.md": SECRET, "docs/mine.md": SECRET})
    docs.translate()
    assert translated(docs) == {"index.md"}


def test_a_tracked_page_is_not_ignored(docs):
    set_up(docs, {})
    docs.commit()
    set_up(docs, {".gitignore": "docs/\n", "docs/plans.md": SECRET})
    docs.translate()
    assert translated(docs) == {"index.md"}


@pytest.mark.parametrize(
    ("source", "files", "include"),
    [
        ("docs", docusaurus("{exclude: ['inner/**']}"), "import Part from './inner/part.md';\n"),
        ("docs", {"mkdocs.yml": "exclude_docs: inner/\n"}, '--8<-- "docs/inner/part.md"\n'),
        ("docs", {"mkdocs.yml": "exclude_docs: inner/\n"}, "--8<--\ninner/part.md\n--8<--\n"),
        (
            "docs",
            vitepress("export default {srcExclude: ['inner']}"),
            "<!--@include: @/inner/part.md{2,}-->\n",
        ),
        ("src", {"book.toml": "", "src/SUMMARY.md": "[A](index.md)\n"}, "{{#include inner/part.md}}\n"),
        ("docs", {"docs/_quarto.yml": "project: {render: [index.md]}"}, "{{< include inner/part.md >}}\n"),
        ("content", {"hugo.toml": HUGO + "ignoreFiles = ['inner']\n"}, '{{% include "/inner/part" %}}\n'),
    ],
)
def test_what_a_published_page_includes_is_translated(docs, source, files, include):
    pages = {"index.md": f"{PUBLIC}\n{include}", "inner/part.md": PUBLIC, "inner/plans.md": SECRET}
    set_up(docs, files | {f"{source}/{path}": text for path, text in pages.items()}, source)
    docs.translate()
    assert translated(docs) - {"SUMMARY.md"} == {"index.md", "inner/part.md"}


def test_a_headless_bundle_that_a_template_shows_is_translated(docs):
    bundle = {"content/news/index.md": "---\nheadless: true\n---\n", "content/news/a.md": PUBLIC}
    set_up(docs, bundle | {"hugo.toml": HUGO, "layouts/home.html": '{{ site.GetPage "/news" }}'}, "content")
    docs.translate()
    assert "news/a.md" in translated(docs)


def test_a_page_that_turns_private_loses_only_the_bots_translation(docs):
    set_up(docs, MINTLIFY | {"docs/own.md": SECRET + "\n![A map](map.png)\n", "docs/edited.md": SECRET})
    docs.write("docs/map.png", "map")
    docs.translate()
    docs.replace("out/fr/edited.md", pseudo("May"), "mai")
    docs.write(".mintignore", "/docs/own.md\n/docs/edited.md\n/docs/*.png\n")
    assert "out/fr/edited.md is not" in docs.translate(code=1).notes[0]["message"]
    assert translated(docs) == {"index.md", "edited.md"}
    assert "out/fr/edited.md is not" in docs.translate().err
    assert [path for path in docs.files() if path.endswith(".jsonl")] == [".para/fr/docs/index.md.jsonl"]


@pytest.mark.parametrize("rules", [".gitignore", ".mintignore"])
def test_a_private_image_is_not_copied(docs, rules):
    set_up(docs, MINTLIFY | {rules: "/docs/map.png\n", "docs/map.png": "map"})
    docs.write("docs/index.md", "See ![a map](map.png) here.\n")
    docs.translate()
    assert translated(docs) == {"index.md"}


def test_a_source_in_another_repository_keeps_its_sites_rules(docs, source):
    set_up(source, {"mkdocs.yml": "exclude_docs: /plans.md\n", "docs/plans.md": SECRET})
    source.commit()
    assert [page["source"] for page in docs.translate().pages] == ["docs/index.md"]


def test_settings_that_cannot_be_read_are_not_passed_over(docs):
    set_up(docs, {"mkdocs.yml": "exclude_docs: [\n"})
    assert "mkdocs.yml cannot be read" in docs.run("translate").err
    assert not translated(docs)


def test_computed_patterns_draw_a_warning(docs):
    set_up(docs, vitepress("export default {srcExclude: glob.sync('x')}"))
    assert "`srcExclude` is computed" in docs.translate().err


@pytest.mark.parametrize("is_gone", [False, True])
def test_an_excluded_page_keeps_its_translation_and_loses_its_state(docs, is_gone):
    set_up(docs, {"docs/plans.md": SECRET})
    docs.translate()
    docs.configure(files=[docs.settings["files"][0] | {"exclude": ["plans.md"]}])
    if is_gone:
        (docs.root / "docs/plans.md").unlink()
    docs.translate()
    assert docs.exists("out/fr/plans.md")
    assert not docs.exists(".para/fr/docs/plans.md.jsonl")


def test_a_page_that_was_excluded_for_a_while_is_still_the_bots(docs):
    set_up(docs, {"docs/plans.md": SECRET})
    for exclude in ([], ["plans.md"], []):
        docs.configure(files=[docs.settings["files"][0] | {"exclude": exclude}])
        run = docs.translate()
        docs.commit()
    assert (run.totals["machine"], run.totals["human"], docs.asked) == (2, 0, [])


def test_a_slip_in_source_costs_no_state(docs):
    set_up(docs, {})
    docs.translate()
    docs.configure(files=[{"source": "dcos", "target": "out/{lang}/{path}"}])
    docs.translate(code=1)
    assert docs.exists(".para/fr/docs/index.md.jsonl")
