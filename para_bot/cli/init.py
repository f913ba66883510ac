"""`para-bot init`."""

import os
import posixpath
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click
from msgspec import structs

from para_bot.cli.wiring import find_root
from para_bot.config import CONFIG_NAME, Config, Files, Language, ModelConfig, load_config
from para_bot.config.validation import check_language, validate
from para_bot.errors import UsageError
from para_bot.formats import is_strings, is_translatable
from para_bot.languages import check_known, language_name, meant_code, normal_code
from para_bot.report.layout import count
from para_bot.report.text import log_safe
from para_bot.session import Session
from para_bot.site.tree import Tree

if TYPE_CHECKING:
    from para_bot.setup.recognise import Recognised

_DEFAULT = ModelConfig()
_EXAMPLES = """\b
Examples:
  para-bot init --lang fr
  para-bot init --lang de,ja --source handbook --model gemma4:26b
  para-bot init --lang fr --repository reactjs/react.dev --source src/content
"""


@click.command("init", epilog=_EXAMPLES, context_settings={"show_default": True})
@click.option("--lang", "langs", multiple=True, metavar="CODE", help="A language to translate into.")
@click.option(
    "--from",
    "source_language",
    default="",
    metavar="CODE",
    help="The pages' language.  [default: by the site's config and its text]",
)
@click.option("--source", type=click.Path(), default="", help="The pages' folder, if it is not found.")
@click.option("--repository", default="", metavar="NAME", help="Another repository that holds the pages.")
@click.option("--ref", default="", metavar="NAME", help="Its branch, tag or commit.")
@click.option("--model", default=_DEFAULT.name, help="The model.")
@click.option("--url", default=_DEFAULT.url[0], help="The Ollama server.")
@click.option("--no-site", is_flag=True, help="Leave the site's config alone, and print the edits to make.")
def command(
    langs: tuple[str, ...],
    source_language: str,
    source: str,
    repository: str,
    ref: str,
    model: str,
    url: str,
    no_site: bool,
) -> int:
    """Recognise the site, set it up for each language, and write .para.yml and the workflow.

    Run again, it adds only what is missing.
    """
    from para_bot.setup import starter
    from para_bot.setup.initialise import Initialiser
    from para_bot.setup.recognise import recognise, recognise_upstream

    if source_language:
        check_language(source_language, "--from")
        check_known(source_language, "--from")
    tree, chosen = Tree(find_root()), ModelConfig(model, (url,))
    config = load_config(tree.root, {}) if tree.exists(CONFIG_NAME) else None
    source = source and posixpath.normpath(source.replace("\\", "/"))
    if repository or ref or (config and config.files[-1].repository):
        present = config or Config({}, (), source_language or "en")
        wanted = _with_upstream(present, langs, Files(source or "docs", "", repository=repository, ref=ref))
        site = _tell(recognise_upstream(Session(tree.root, wanted, os.environ)))
        initialiser = Initialiser(tree, site, _say, edits_site=False)
        folders = {code: wanted.folder(code) for code in wanted.languages}
        initialiser.write_own_files(config, folders, [site.files], "", chosen)
    else:
        language = config.source_language if config else source_language
        site = _tell(recognise(tree, language, source or _known(tree, config)))
        folders = {code: config.folder(code) for code in config.languages} if config else {}
        if langs or not config:
            found = [site.languages[name] for name in site.translations]
            folders = starter.with_languages(folders, _languages(langs, found), site)
        initialiser = Initialiser(tree, site, _say, edits_site=not no_site)
        initialiser.run(config, folders, chosen, only_named=bool(source))
    click.echo("\nNext:")
    for number, step in enumerate(
        starter.next_steps(initialiser.by_hand, config.model if config else chosen), 1
    ):
        _say(f"{number}. {step}")
    return 0


def _say(line: str) -> None:
    click.echo(log_safe(line))


def _tell(site: "Recognised") -> "Recognised":
    _say(f"Found {count(site.pages, 'page')} in {site.files.source} ({site.generator.name} dialect).")
    if site.language != "en":
        _say(f"They are in {language_name(site.language)}. If that is wrong, mend `source_language`.")
    if site.translations:
        found = ", ".join(f"{name} ({count(pages, 'page')})" for name, pages in site.translations.items())
        _say(f"Found translations: {found}. Those of the languages that you list are adopted as they are.")
    return site


def _with_upstream(config: Config, langs: tuple[str, ...], entry: Files) -> Config:
    """Return the config with the languages, and with `entry` if that names a repository or a ref.

    One language takes its source's paths, and each of several takes a folder.
    """
    known = set(map(normal_code, config.languages))
    named = _languages(langs, ()) if langs or not known else ()
    languages = config.languages | {code: Language() for code in named if normal_code(code) not in known}
    is_file = is_translatable(entry.source)
    target = "{lang}/" * (len(languages) > 1) + entry.source + "/{path}" * (not is_file)
    added = [structs.replace(entry, target=target)] if entry.repository or entry.ref else []
    return validate(structs.replace(config, languages=languages, files=(*config.files, *added)))


def _known(tree: Tree, config: Config | None) -> str:
    """Return the first source of pages that an existing config names."""
    sources = (files.source for files in config.files if not files.repository) if config else ()
    return next((source for source in sources if tree.exists(source) and not is_strings(source)), "")


def _languages(given: tuple[str, ...], found: Iterable[str]) -> list[str]:
    """Return the codes that the options give, or else that the user types."""
    if not given and sys.stdin.isatty():
        default = ", ".join(map(meant_code, found)) or None
        given = (click.prompt("Translate into (codes such as fr, zh-CN)", default),)
    languages = list(dict.fromkeys(" ".join(given).replace(",", " ").split()))
    if not languages:
        raise UsageError("Name a language to translate into, as in `para-bot init --lang fr`.")
    for code in languages:
        check_language(code, "--lang")
        check_known(code, "--lang")
    return languages
