"""Translations into a language that the config does not list are no sources, wherever they lie."""

import pytest

ENGLISH, OTHER = (
    "Boil the water first, and then open the lid.\n",
    "Each user has a number that never changes.\n",
)
GERMAN, CHINESE = (
    "Kochen Sie zuerst das Wasser, und öffnen Sie dann den Deckel.\n",
    "先把水烧开，然后打开盖子。\n",
)
ITALIAN = "Per prima cosa fai bollire l'acqua, poi apri il coperchio.\n"
TRANSLATIONS = {
    "page.de.md": GERMAN, "page.it.md": ITALIAN, "only.de.md": GERMAN, "README.zh-CN.md": CHINESE,
    "README_zh.md": CHINESE, "README-it.md": ITALIAN, "de/page.md": GERMAN, "de/own.md": GERMAN,
    "de/more.md": GERMAN, "it/index.md": ITALIAN, "i18n/zh-Hans/page.md": CHINESE, "page.nl.md": ENGLISH,
}  # fmt: skip
SOURCES = dict.fromkeys(("page.md", "index.md", "README.md", "node.md"), ENGLISH) | dict.fromkeys(
    ("it.md", "id/page.md", "id/index.md", "node.js.md", "page-id.md", "es/index.md", "no-code/page.md"),
    OTHER,
)


@pytest.mark.parametrize(
    "target", ["docs/{lang}/{path}", "docs/{dir}/{stem}.{lang}{ext}", "elsewhere/{lang}/{path}"]
)
def test_only_the_sources_are_taken(docs, target):
    docs.configure(files=[{"source": "docs", "target": target}])
    for path, text in (TRANSLATIONS | SOURCES).items():
        docs.write(f"docs/{path}", text)
    assert {page["source"].removeprefix("docs/") for page in docs.run("plan", "--json").pages} == set(SOURCES)


@pytest.mark.parametrize(
    ("language", "source", "target", "page"),
    [
        ("en-US", "docs/en", "docs/{lang}/{path}", "docs/en/a.md"),
        ("zh-CN", "docs/cn", "docs/{lang}/{path}", "docs/cn/a.md"),
        ("zh", "docs/en", "docs/{lang}/{path}", "docs/en/a.md"),
        ("en-GB", "docs", "docs/{dir}/{stem}.{lang}{ext}", "docs/a.en.md"),
    ],
)
def test_sources_under_another_code_than_the_configs_are_sources(docs, language, source, target, page):
    docs.configure(source_language=language, files=[{"source": source, "target": target}])
    docs.write(page, "Warm the cups before you pour the tea into them.\n")
    assert [each["source"] for each in docs.translate(code=None).pages] == [page]
