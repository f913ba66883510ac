"""The files that `init` writes, and the steps that it leaves to a person."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress

from para_bot.config import Files, ModelConfig
from para_bot.errors import PageError, UsageError
from para_bot.formats.keyed.spelling import scalar
from para_bot.generators.codes import folder_for
from para_bot.languages import language_name, normal_code, variant
from para_bot.setup.recognise import Recognised
from para_bot.setup.workflow import WORKFLOW


def with_languages(folders: Mapping[str, str], codes: list[str], site: Recognised) -> dict[str, str]:
    """Return `folders` with what `{lang}` is to stand for in each of the languages that it lacks."""
    found = dict(folders)
    for code in codes:
        if normal_code(code) in map(normal_code, found):
            continue
        if variant(code) == variant(site.language):
            raise UsageError(
                f"The pages are in {language_name(code)} already. If not, name their language with --from."
            )
        if site.mistaken_for and variant(code).language == variant(site.mistaken_for).language:
            raise UsageError(
                f"{site.generator.path} says that the pages are in `{site.mistaken_for}` already, but they"
                f" are in {language_name(site.language)}. Make `{site.language}` the default language there,"
                " and run `para-bot init` again."
            )
        others = (each for each in codes if normal_code(each) != normal_code(code))
        of_source = (name for name, each in site.languages.items() if each == site.language)
        taken = {site.language, *of_source, *found, *found.values(), *others}
        found[code] = code
        with suppress(PageError):  # turning the language on will tell of it
            found[code] = folder_for(site.generator, code, site.languages, taken)
    return found


def files_lines(files: Files) -> list[str]:
    """Return the keys of an entry of `files`, one to a line."""
    lists = {"exclude": files.exclude, "keys": files.keys}
    return [
        *[f"repository: {scalar(files.repository)}"] * bool(files.repository),
        *[f"ref: {json.dumps(files.ref, ensure_ascii=False)}"] * bool(files.ref),
        f"source: {scalar(files.source)}",
        f"target: {scalar(files.target)}",
        *[f"dialect: {files.dialect}"] * bool(files.dialect),
        *["overlay: true"] * files.overlay,
        *(f"{key}: [{', '.join(map(scalar, items))}]" for key, items in lists.items() if items),
    ]


def config_text(
    source_language: str, folders: Mapping[str, str], files: list[Files], navigation: str, model: ModelConfig
) -> str:
    """Return a first `.para.yml`. `folders` has what `{lang}` stands for in each language."""
    if all(code == folder for code, folder in folders.items()):
        listed = f" [{', '.join(folders)}]"
    else:
        listed = "".join(f"\n  {code}: {{folder: {folder}}}" for code, folder in folders.items())
    entries = [files_lines(entry) for entry in files]
    if not files[0].exclude:
        entries[0].append("# exclude: [drafts/]       # gitignore patterns")
    lines = ["  - " + "\n    ".join(entry) for entry in entries]
    if navigation:
        lines.append(f"navigation: [{scalar(navigation)}]  # the site whose menus and labels are translated")
    pages = "\n".join(lines)
    return f"""\
# Para bot. `para-bot schema` describes every key.
source_language: {source_language}
languages:{listed}
files:
{pages}
notice: true  # a page says so while it is unreviewed, behind its source or partly untranslated
model:
  name: {scalar(model.name)}
  url: {model.url[0]}
dashboard: true  # one issue that shows how each language stands
# pull_request: {{combine: true}}  # one pull request for all languages
# validator: {{enabled: false}}  # no judge model, for quick drafts; the rules always run
# glossary: glossary.json      # terms that must be translated your way
# style: formal                # or informal
"""


def next_steps(by_hand: list[str], model: ModelConfig) -> Iterator[str]:
    yield from by_hand
    yield f"Run `para-bot doctor`. It checks the model server, and offers to pull {model.name}."
    yield "Run `para-bot plan` to see the cost, and `para-bot translate --file PAGE` to try one page."
    yield f"Add a self-hosted runner that reaches the model, or change `runs-on` in {WORKFLOW}."
    yield (
        "On GitHub, open Settings > Actions > General > Workflow permissions, and tick"
        ' "Allow GitHub Actions to create and approve pull requests".'
        " On Gitea or Forgejo, set the step's `token` to that of a user who administers the repository."
    )
    yield "Commit and push. Each language gets a pull request."
