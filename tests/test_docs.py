"""The manual says what the code does."""

import ast
import json
import re
import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path

import click
import jsonschema
import pytest
from msgspec import structs

from para_bot.cli import COMMANDS, group
from para_bot.config import Config, load_config, parse_config, parse_yaml
from para_bot.config.json_schema import json_schema
from para_bot.formats.markdown.dialect import github_slug
from para_bot.generators.table import DIALECTS
from para_bot.languages import profile
from para_bot.pulls.commands.parse import parse_command
from para_bot.quality.rules import RULES
from para_bot.setup.memory import choices
from scripts.reference import rewritten

ROOT = Path(__file__).parents[1]
PATHS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = {path: path.read_text("utf-8") for path in PATHS}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


def doc(name):
    return PAGES[ROOT / "docs" / name]


def blocks(text, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


@cache
def product():
    """The text of each file that the product is made of."""
    files = [
        *ROOT.glob("para_bot/**/*.py"),
        *ROOT.glob("para_bot/**/*.toml"),
        *ROOT.glob("para_bot/**/*.yml"),
    ]
    return {path: path.read_text("utf-8") for path in (*files, ROOT / "scripts/action", ROOT / "action.yml")}


def test_the_reference_is_current():
    assert doc("reference.md") == rewritten(doc("reference.md")), "Run `python -m scripts.reference`."


def test_the_reference_has_every_variable_and_no_other():
    def variables(text):
        return set(re.findall(r"\bPARA_(?!INPUT)[A-Z_]*[A-Z]\b", text))

    assert variables(doc("reference.md")) == variables("\n".join(product().values()))


def test_the_manual_recommends_what_doctor_does():
    for choice in choices():
        translators = ", ".join(f"`{name}`" for name in choice.translators)
        assert f"| {choice.memory} GB | {translators} | `{choice.general}` |" in doc("models.md")


def test_each_dialect_is_documented():
    assert all(f"| `{name}` |" in doc("pages.md") for name in DIALECTS)


def test_each_language_gets_the_help_that_is_listed():
    rows = dict(re.findall(r"(?m)^\| (An? .*?) \| (.*) \|$", doc("languages.md")))
    examples, numerals, units = (set(row.lower().split(", ")) for row in rows.values())
    assert examples == set(json.loads((ROOT / "para_bot/translate/samples.json").read_text("utf-8")))
    assert all(profile(code).numerals for code in numerals)
    assert all(profile(code).units for code in units)


def test_troubleshooting_quotes_real_messages():
    messages = "\n".join(
        text if path.suffix != ".py" else "\n".join(strings(text)) for path, text in product().items()
    )
    quoted = re.findall(r'(?m)^\| "(.*?)" \|', doc("troubleshooting.md"))
    assert quoted
    assert [words for words in quoted if words not in messages] == []


def strings(code):
    """The string literals in Python code, less the docstrings."""
    nodes = list(ast.walk(ast.parse(code)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]


@each_page
def test_example_commands_parse(page):
    for name, rest in re.findall(r"para-bot ([a-z]+)\b([^`\n|>#]*)", PAGES[page]):
        assert name in COMMANDS
        if arguments := shlex.split(rest):
            group.get_command(click.Context(group), name).make_context(name, arguments)
    for arguments in re.findall(r"`/retranslate( [^`]*)`", PAGES[page]):
        parse_command(arguments)
    for script in blocks(PAGES[page], "sh"):
        subprocess.run(["bash", "-n"], input=script, text=True, check=True)


@each_page
def test_scripts_and_benchmarks_exist(page):
    modules = re.findall(r"python -m ([\w.]+)", PAGES[page])
    for name in (*re.findall(r"\bscripts/[\w.-]+", PAGES[page]), *(x.replace(".", "/") for x in modules)):
        assert (ROOT / name).exists() or (ROOT / f"{name}.py").exists(), name


@each_page
def test_example_configs_are_valid(page):
    least = {"languages": ["fr"], "files": [{"source": "a.md", "target": "a.{lang}.md"}]}
    known = {field.name for field in structs.fields(Config)}
    inline = [text for text in re.findall(r"`(\w+: [^`\n]+)`", PAGES[page]) if text.split(":")[0] in known]
    for example in (*blocks(PAGES[page], "yaml"), *inline):
        keys = parse_yaml(example, page.name)
        if "env" not in keys and keys != {"checks": "read"}:  # those are a workflow's
            assert parse_config(least | keys, {}).languages
            jsonschema.validate(least | keys, json_schema(rule.id for rule in RULES))


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_the_example_glossaries_are_obeyed(docs, kind):
    docs.configure(glossary=f"terms.{kind}")
    docs.write(f"terms.{kind}", blocks(doc("quality.md"), kind)[0])
    docs.write("docs/en/a.md", "The Kubernetes library has a low latency.\n")
    docs.model.answer = lambda _: "La bibliothèque Kubernetes a une faible latence."
    terms = docs.translate().json["languages"][0]["terms"]
    assert {x["translation"] for x in terms if x["used"]} == {"latence", "Kubernetes", "bibliothèque"}


def test_the_guides_commands_print_what_it_shows(docs):
    """Apart from the figures, and from what depends on the model, on a site with the same files."""
    docs.write("mkdocs.yml", "site_name: pipx\ntheme:\n  name: material\n")
    for name in ("inject-packages", "pin-packages", "upgrade-pipx"):
        docs.write(f"docs/how-to/{name}.md", f"# About {name}\n\nRead the page on {name} first.\n")
    (docs.root / ".para.yml").unlink()
    for block in blocks(doc("guide.md"), "console"):
        command, *shown = block.splitlines()
        arguments = shlex.split(command.removeprefix("$ para-bot "))
        run = docs.run(*arguments)
        assert run.code == 0, run.err + run.out
        if arguments[0] == "init":
            [config] = blocks(doc("guide.md"), "yaml")
            written = parse_yaml(docs.read(".para.yml"), "init")
            assert parse_yaml(config, "guide").items() <= written.items()
            docs.configure(files=written["files"], navigation=written["navigation"])
        printed = re.sub(r"[\d,]+", "N", run.err + run.out)
        for line in shown:
            expected = re.sub(r"[\d,]+", "N", line.removesuffix(", 1 pending"))
            assert line.startswith("fr: ") or expected in printed


def test_the_python_example_runs_from_another_folder(docs):
    docs.configure(glossary="terms.csv")
    docs.write("terms.csv", "term,fr\nlatency,latence\n")
    docs.model.answer = lambda _: "La latence est faible."
    [example] = blocks(doc("scripting.md").replace("my-docs", docs.root.name), "python")
    code = "import para_bot; para_bot.config.load_config, para_bot.errors.UsageError\n" + example
    out = subprocess.check_output([sys.executable, "-c", code], cwd=docs.root.parent, text=True)
    assert out == "La latence est faible.\n"


def assert_exists(target, anchor):
    assert target.exists(), target
    if anchor:
        assert anchor in map(github_slug, re.findall(r"(?m)^#+ (.*)", PAGES[target])), f"{target}#{anchor}"


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|``.*?``|`[^`\n]*`", "", PAGES[page])
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        assert_exists((page.parent / path).resolve() if path else page, anchor)


def test_the_code_points_to_pages_that_exist():
    """A path in backticks is an example of a user's page."""
    for text in product().values():
        for path, anchor in re.findall(r"(?<=[ (])(docs/[\w-]+\.md)#?([\w-]*)", text):
            assert_exists(ROOT / path, anchor)


def test_the_architecture_names_files_that_exist():
    for path in re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", doc("architecture.md")):
        assert any((folder / path).exists() for folder in (ROOT, ROOT / "para_bot")), path


def test_the_readme_lists_every_page_and_the_example_site_loads():
    assert all(f"(docs/{page.name})" in PAGES[ROOT / "README.md"] for page in ROOT.glob("docs/*.md"))
    assert list(load_config(ROOT / "example", {}).languages) == ["fr"]
