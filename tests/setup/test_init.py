import subprocess

import pytest
import yaml

from para_bot.config import load_config

PAGE = "# Tea\n\nServe it hot.\n"
SITES = {
    "readme": ({"README.md": PAGE}, "github", "README.md", "README.{lang}.md"),
    "plain": ({"README.md": PAGE, "docs/a.md": PAGE}, "github", "docs", "docs/{lang}/{path}"),
    "mkdocs": (
        {"mkdocs.yml": "docs_dir: 'manual'\n", "manual/a.md": PAGE},
        *("mkdocs", "manual", "manual/{dir}/{stem}.{lang}{ext}"),
    ),
    "mkdocs, a project per language": (
        {f"docs/{lang}/{name}": PAGE for lang in ("de", "en") for name in ("mkdocs.yml", "docs/a.md")},
        *("mkdocs", "docs/en/docs", "docs/{lang}/docs/{path}"),
    ),
    "docusaurus": (
        {"website/docusaurus.config.ts": "", "docs/a.md": PAGE},
        *("docusaurus", "docs", "website/i18n/{lang}/docusaurus-plugin-content-docs/current/{path}"),
    ),
    "vitepress": (
        {"docs/.vitepress/config.mts": "", "docs/a.md": PAGE, "docs/zh/a.md": PAGE},
        *("vitepress", "docs", "docs/{lang}/{path}"),
    ),
    "hugo": (
        {"hugo.toml": 'baseURL = "/"\n', "content/en/a.md": PAGE},
        *("hugo", "content/en", "content/{lang}/{path}"),
    ),
    "a theme with its site": (
        {"hugo.toml": "", "site/hugo.toml": "", "site/content/a.md": PAGE},
        *("hugo", "site/content", "site/content/{dir}/{stem}.{lang}{ext}"),
    ),
    "jekyll": ({"_config.yml": "", "a.md": PAGE}, "jekyll", ".", "_translations/{lang}/{path}"),
    "myst": (
        {"doc/conf.py": "extensions = ['myst_parser']", "doc/a.md": PAGE},
        "myst",
        "doc",
        "doc-{lang}/{path}",
    ),
    "mdbook": ({"book.toml": "", "src/a.md": PAGE}, "mdbook", "src", "{lang}/src/{path}"),
}


@pytest.fixture
def bare(docs):
    (docs.root / ".para.yml").unlink()
    return docs


@pytest.mark.parametrize("name", SITES)
def test_it_recognises_the_site_and_the_config_works(bare, name):
    files, *expected = SITES[name]
    for path, text in files.items():
        bare.write(path, text)
    run = bare.run("init", "--lang", "fr", "--model", bare.model.model, "--url", bare.model.url)
    assert run.code == 0, run.err
    [entry] = load_config(bare.root, {}).files
    assert [entry.dialect, entry.source, entry.target] == expected
    assert "Allow GitHub Actions to create and approve pull requests" in run.out
    bare.write(".para.yml", bare.read(".para.yml") + "checks: {language: false}\n")
    assert [page["action"] for page in bare.translate().pages if "#" not in page["source"]] == ["created"]
    assert {page["action"] for page in bare.translate().pages} == {"unchanged"}


def test_it_finds_the_layout_and_folder_of_existing_translations(bare):
    for path in ("mkdocs.yml", "docs/a.md", "docs/zh/a.md", "docs/de/a.md"):
        bare.write(path, PAGE)
    run = bare.run("init", "--lang", "zh-CN,no")
    config = load_config(bare.root, {})
    assert (config.files[0].target, config.folder("zh-CN"), config.folder("no")) == (
        "docs/{lang}/{path}",
        "zh",
        "no",
    )
    assert "de (1 page), zh (1 page)" in run.out


def test_a_folder_named_for_the_country_is_adopted(bare):
    for path in ("docs/a.md", "docs/jp/a.md"):
        bare.write(path, PAGE)
    bare.run("init", "--lang", "ja")
    assert load_config(bare.root, {}).folder("ja") == "jp"


def test_a_config_with_an_unknown_language_still_loads(docs):
    docs.configure(languages=["jp"])
    assert list(load_config(docs.root, {}).languages) == ["jp"]


TOML = '[languages.de]\ncontentDir = "content/de"\n[languages.en]\ncontentDir = "content/en"\n'
YAML = "de:\n  contentDir: content/de\nen:\n  contentdir: content/en\n"


@pytest.mark.parametrize(
    ("files", "arguments", "language"),
    [
        ({"hugo.toml": TOML}, (), "en"),
        ({"hugo.toml": 'defaultContentLanguage = "en"\n' + TOML}, (), "en"),
        ({"hugo.toml": 'defaultContentLanguage = "de"\n' + TOML}, (), "de"),
        ({"hugo.toml": 'defaultContentLanguage = "de"\n' + TOML}, ("--from", "en"), "en"),
        ({"hugo.yaml": "defaultContentLanguage: de", "config/_default/languages.yaml": YAML}, (), "de"),
        ({"hugo.toml": "[broken"}, (), "en"),
    ],
)
def test_a_hugo_site_is_translated_from_its_default_language(bare, files, arguments, language):
    for path, text in (files | {"content/de/a.md": PAGE, "content/en/a.md": PAGE}).items():
        bare.write(path, text)
    assert bare.run("init", "--lang", "fr", *arguments).code == 0
    config = load_config(bare.root, {})
    assert (config.source_language, config.files[0].source) == (language, f"content/{language}")


def test_ignored_pages_and_jekylls_gems_are_not_translated(bare):
    for path in ("_config.yml", "a.md", "tmp/b.md", "notes.md"):
        bare.write(path, PAGE)
    bare.write(".gitignore", "tmp\nnotes.md\nvendor\n")
    assert "Found 1 page in ." in bare.run("init", "--lang", "fr").out
    bare.write("vendor/bundle/gem/README.md", PAGE)
    assert [page["source"] for page in bare.run("plan", "--json").pages] == ["a.md"]


def test_an_ignored_folder_may_be_named_as_the_source(bare):
    bare.write("built/a.md", PAGE)
    bare.write(".gitignore", "built\n")
    assert "Found 1 page in built" in bare.run("init", "--lang", "fr", "--source", "built").out


def test_it_overwrites_nothing(docs):
    docs.write("docs/en/a.md", PAGE)
    docs.write(".github/workflows/translate.yml", "mine\n")
    before = docs.files()
    assert docs.run("init", "--lang", "fr").code == 0
    assert docs.files() == before


def test_the_workflow_follows_the_source_branch(bare):
    bare.write("README.md", PAGE)
    subprocess.run(["git", "symbolic-ref", "HEAD", "refs/heads/trunk"], cwd=bare.root, check=True)
    bare.run("init", "--lang", "fr")
    assert "trunk" in yaml.safe_load(bare.read(".github/workflows/translate.yml"))[True]["push"]["branches"]


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ((), "--lang fr"),
        (("--lang", "French"), "not a language code"),
        (("--lang", "fr,jp"), "`jp` is not a known language. Did you mean `ja` (Japanese)?"),
        (("--lang", "fr", "--from", "cn"), "Did you mean `zh`"),
        (("--lang", "qqq"), "Write a code such as"),
        (("--lang", "fr", "--source", "x"), "--source"),
    ],
)
def test_off_a_terminal_it_does_not_ask(bare, arguments, remedy):
    bare.write("README.md", PAGE)
    run = bare.run("init", *arguments)
    assert (run.code, bare.exists(".para.yml")) == (2, False)
    assert remedy in run.err
