"""The manual says what the code does."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import jsonschema
import pytest
from msgspec import inspect, structs

from para_bot.cli import COMMANDS, group
from para_bot.config import Config, Files, Language, ModelConfig, load_config, parse_config, parse_yaml
from para_bot.config.json_schema import json_schema
from para_bot.formats.markdown.dialect import github_slug
from para_bot.generators.table import DIALECTS
from para_bot.quality.rules import RULES
from para_bot.setup.memory import choices

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


def doc(name):
    return PAGES[ROOT / "docs" / name]


def section(text, title):
    return re.search(rf"(?ms)^#+ {re.escape(title)}\n(.*?)(?=^#+ |\Z)", text)[1]


def first_column(text):
    return {name for row in re.findall(r"(?m)^\| (`.*?) \|", text) for name in re.findall("`(.*?)`", row)}


def options(name):
    command = group.get_command(click.Context(group), name)
    return {
        option
        for parameter in command.params
        for option in parameter.secondary_opts or parameter.opts
        if option.startswith("--")
    }


def test_every_config_key_is_documented_and_no_other():
    keys = set()
    for field in inspect.type_info(Config).fields:
        kind = getattr(field.type, "type", field.type)
        nested = isinstance(kind, inspect.StructType) and kind.cls is not ModelConfig
        keys |= {f"{field.name}.{inner.name}" for inner in kind.fields} if nested else {field.name}
    text = doc("configuration.md")
    assert first_column(section(text, "Keys")) == keys
    for title, struct in (("A language", Language), ("Files", Files), ("A model", ModelConfig)):
        assert {name for name in first_column(section(text, title)) if "{" not in name} == {
            field.name for field in structs.fields(struct)
        }


def test_the_manual_recommends_what_doctor_does():
    for choice in choices():
        translators = ", ".join(f"`{name}`" for name in choice.translators)
        assert f"| {choice.memory} GB | {translators} | `{choice.general}` |" in doc("models.md")


def test_each_dialect_is_documented():
    assert all(f"`{name}`" in doc("configuration.md") for name in DIALECTS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_documented_and_no_other(name):
    text = section(doc("commands.md"), f"`para-bot {name}`")
    text += {"eval": section(doc("models.md"), "`para-bot eval`"), "serve": doc("service.md")}.get(name, "")
    if name in ("translate", "adopt", "plan", "status", "check", "glossary"):
        text += section(doc("commands.md"), "Choosing pages")
    assert set(re.findall(r"`(--[a-z-]+)", text)) | {"--json"} == options(name) | {"--json"}


@each_page
def test_example_commands_use_real_options(page):
    for name, rest in re.findall(r"para-bot ([a-z]+)\b([^`\n|>]*)", PAGES[page]):
        assert name in COMMANDS
        assert {word for word in shlex.split(rest.replace('"', "")) if word.startswith("--")} <= options(name)


@each_page
def test_example_configs_are_valid(page):
    least = {"languages": ["fr"], "files": [{"source": "a.md", "target": "a.{lang}.md"}]}
    for example in re.findall(r"(?s)```yaml\n(.*?)```", PAGES[page]):
        keys = parse_yaml(example, page.name)
        if isinstance(keys, dict) and keys.keys() & {field.name for field in structs.fields(Config)}:
            assert parse_config(least | keys, {}).languages
            jsonschema.validate(least | keys, json_schema(rule.id for rule in RULES))


def test_the_python_example_runs_from_another_folder(docs):
    docs.configure(glossary="terms.csv")
    docs.write("terms.csv", "term,fr\nlatency,latence\n")
    docs.model.answer = lambda _: "La latence est faible."
    example = re.findall(r"(?s)```python\n(.*?)```", doc("commands.md"))[-1].replace(
        "my-docs", docs.root.name
    )
    code = "import para_bot; para_bot.config.load_config, para_bot.errors.UsageError\n" + example
    out = subprocess.check_output([sys.executable, "-c", code], cwd=docs.root.parent, text=True)
    assert out == "La latence est faible.\n"


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", PAGES[page])
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in map(github_slug, re.findall(r"(?m)^#+ (.*)", PAGES[target]))


def test_the_readme_lists_every_page_and_the_example_site_loads():
    assert all(f"(docs/{page.name})" in PAGES[ROOT / "README.md"] for page in ROOT.glob("docs/*.md"))
    assert list(load_config(ROOT / "example", {}).languages) == ["fr"]
