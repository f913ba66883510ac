"""Each thing that a run depends on, checked without changing anything."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from msgspec import structs

from para_bot.config import CONFIG_NAME, ModelConfig
from para_bot.engine.cache import cache_folder
from para_bot.engine.scan import check_can_scan
from para_bot.entailment.files import UnavailableError, model_folder
from para_bot.errors import ParaError
from para_bot.formats import is_strings
from para_bot.languages import language_name
from para_bot.models import MissingModelError, connect
from para_bot.report.gaps import gap_line
from para_bot.report.layout import count
from para_bot.results import ENTAILMENT, Gap
from para_bot.session import Session
from para_bot.setup.memory import advice
from para_bot.setup.slots import slots_advice
from para_bot.setup.workflow import OPEN_RUNNER, asks_for_own_runner, workflow_warnings
from para_bot.setup.written_in import other_languages, sample
from para_bot.translate.model import SMALLEST_REQUEST
from para_bot.translate.sizing import LONGEST_QUERY, context_size

_SMALL_CONTEXT = 2048


class Diagnosis(NamedTuple):
    """One line of `para-bot doctor`. Unless the outcome is `ok`, the message gives the remedy."""

    subject: str
    outcome: Literal["ok", "warning", "failed", "not checked"]
    message: str


def diagnose(session: Session, pull: Callable[[ModelConfig], bool]) -> Iterator[Diagnosis]:
    """The result of each check, as it is made. `pull` may fetch a missing model, and says whether it did."""
    last_error = None
    for subject, checks in (
        ("config", _config(session)),
        ("glossary", _glossary(session)),
        ("source", _sources(session)),
        ("pages", _pages(session)),
        ("language", _source_language(session)),
        ("site", _site(session)),
        ("workflow", _workflow(session)),
        *(("model", _model(session, config, roles, pull)) for config, roles in _models(session)),
        ("memory", _memory(session)),
        ("judge", _judge(session)),
        ("token", _token(session)),
    ):
        try:
            yield from checks
        except ParaError as error:
            if error is not last_error:  # a source that cannot be read stops three checks
                yield Diagnosis(subject, "failed", str(error))
            last_error = error


def _config(session: Session) -> Iterator[Diagnosis]:
    from para_bot.quality.rules import read_switches

    config = session.config
    read_switches(config.checks)  # raises for an unknown rule
    _ = session.prompts  # raises for a broken prompt file
    names = ", ".join(map(language_name, config.languages))
    yield Diagnosis(
        "config", "ok", f"{CONFIG_NAME} translates {language_name(config.source_language)} into {names}."
    )
    for code in (config.source_language, *config.languages):
        if language_name(code) == code:
            yield Diagnosis(
                "config", "warning", f"`{code}` is no known language. Use its code, and set `folder: {code}`."
            )


def _glossary(session: Session) -> Iterator[Diagnosis]:
    name = session.config.glossary
    for lang in session.config.languages if name else ():
        if terms := len(list(session.terms(lang))):
            yield Diagnosis("glossary", "ok", f"{name} has {count(terms, 'term')} for {lang}.")
        else:
            yield Diagnosis("glossary", "warning", f"{name} has no term for {lang}. Add some under `{lang}`.")


def _sources(session: Session) -> Iterator[Diagnosis]:
    for upstream in filter(None, dict.fromkeys(section.upstream for section in session.site.sections)):
        message = f"{upstream.name} can be read, and its {upstream.ref} is commit {upstream.commit[:12]}."
        yield Diagnosis("source", "ok", message)


def _pages(session: Session) -> Iterator[Diagnosis]:
    site = session.site
    for section in site.sections:
        pages = sum(owner is section for owner in site.sources.values())
        if private := [page for page, owner in site.private.items() if owner is section]:
            left = f"{count(len(private), 'page')}, such as {private[0]}"
            yield Diagnosis("pages", "ok", f"Left out, as git ignores or the site does not publish: {left}.")
        if pages and is_strings(section.files.source):
            yield Diagnosis("pages", "ok", f"{section.files.source} is a file of strings.")
        elif pages:
            yield Diagnosis(
                "pages",
                "ok",
                f"{section.files.source} has {count(pages, 'page')} ({section.generator.name} dialect).",
            )
        else:
            yield Diagnosis(
                "pages", "failed", f"{section.files.source} has no page. Check `source` and `exclude`."
            )
    for lang in session.config.languages:
        check_can_scan(site, lang)


def _source_language(session: Session) -> Iterator[Diagnosis]:
    site, code = session.site, session.config.source_language
    for section in site.sections:
        pages = [page for page, owner in site.sources.items() if owner is section and not is_strings(page)]
        if others := other_languages(sample(pages, section.read), code):
            yield Diagnosis(
                "language",
                "warning",
                f"{section.files.source} reads as {' or '.join(map(language_name, others))}, and not as"
                f" {language_name(code)}. Set `source_language: {others[0]}` in {CONFIG_NAME}.",
            )


def _site(session: Session) -> Iterator[Diagnosis]:
    languages: dict[Gap, list[str]] = {}
    for lang in session.config.languages:
        for gap in session.gaps(lang):
            languages.setdefault(gap, []).append(lang)
    for gap, codes in languages.items():
        yield Diagnosis("site", "warning", f"{', '.join(codes)}: {gap_line(gap)}")


def _workflow(session: Session) -> Iterator[Diagnosis]:
    for warning in workflow_warnings(session.site.tree, session.config):
        yield Diagnosis("workflow", "warning", warning)


def _models(session: Session) -> list[tuple[ModelConfig, set[str]]]:
    """Each model on each of its servers, with its roles."""
    config = session.config
    found: dict[str, tuple[ModelConfig, set[str]]] = {}
    for lang in config.languages:
        roles = {"translator": config.translator(lang), "corrector": config.corrector(lang)}
        roles |= {"judge": judge} if (judge := session.chat_judge(lang)) else {}
        for role, model in roles.items():
            for url in model.url:
                one = structs.replace(model, url=(url,))
                found.setdefault(repr(one), (one, set()))[1].add(role)
    return list(found.values())


def _model(
    session: Session, config: ModelConfig, roles: set[str], pull: Callable[[ModelConfig], bool]
) -> Iterator[Diagnosis]:
    try:
        info = connect(config, session.env).info()
    except MissingModelError:
        if not pull(config):
            raise
        info = connect(config, session.env).info()
    if config.api == "openai":  # llama-server lists its models to anyone, so only a request tries the key
        connect(config, session.env).chat(SMALLEST_REQUEST)
    limit = info.context_limit
    size = f"a context of up to {limit:,} tokens" if limit else "a context size that the server does not tell"
    yield Diagnosis(
        "model", "ok", f"{config.url[0]} has {config.name} ({', '.join(sorted(roles))}), with {size}."
    )
    if limit and config.context > limit:
        yield Diagnosis(
            "model", "warning", f"`context` is over {config.name}'s limit. Lower it to {limit}, or remove it."
        )
    if 0 < min(config.context or limit, limit or config.context) < _SMALL_CONTEXT:
        yield Diagnosis(
            "model",
            "failed",
            f"The context is under {_SMALL_CONTEXT} tokens. Raise `context`, or take another model.",
        )
    if session.config.mode == "agent" and "translator" in roles and info.tools is False:
        yield Diagnosis(
            "model",
            "failed",
            f"{config.name} cannot call tools. Take another model, or remove `mode: agent`.",
        )
    if config.api == "ollama" and "translator" in roles:
        context = context_size(session.config, config, LONGEST_QUERY, limit)
        if slots := slots_advice(config, session.env, context):
            yield Diagnosis("speed", *slots)


def _memory(session: Session) -> Iterator[Diagnosis]:
    config = session.config
    yield Diagnosis(
        "memory", "ok", advice(url for lang in config.languages for url in config.translator(lang).url)
    )


def _judge(session: Session) -> Iterator[Diagnosis]:
    if ENTAILMENT not in map(session.judge_name, session.config.languages):
        return
    try:
        folder = model_folder(session.env, cache_folder(session.env))
    except UnavailableError as error:
        yield Diagnosis("judge", "warning", str(error))
    else:
        yield Diagnosis("judge", "ok", f"The entailment model is in {folder}, and runs on this machine.")


def _token(session: Session) -> Iterator[Diagnosis]:
    if not (session.env.get("GITHUB_TOKEN") or session.env.get("PARA_APP_ID")):
        remedy = (
            "Only `run` needs one. To check it, set GITHUB_TOKEN and GITHUB_REPOSITORY (and GITHUB_API_URL)."
        )
        yield Diagnosis("token", "not checked", remedy)
        return
    from para_bot.setup.access import check_access, is_public

    checks = check_access(session.env, signs=session.config.pull_request.sign)
    for ok, message in checks:
        yield Diagnosis("token", "ok" if ok else "failed", message)
    if checks[0][0] and asks_for_own_runner(session.site.tree) and is_public(session.env):
        yield Diagnosis("workflow", "warning", OPEN_RUNNER)
