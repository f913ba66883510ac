"""The trials of one `para-bot eval`: each model, with the judges to compare on it."""

import logging
from collections.abc import Sequence
from functools import partial

from msgspec import structs

from para_bot.config.schema import ModelConfig
from para_bot.engine.judge_file import in_user_cache
from para_bot.errors import UsageError
from para_bot.evaluate.judges import Contender, OnPlanted
from para_bot.evaluate.sample import SampledPage
from para_bot.evaluate.trial import Trial
from para_bot.results import ENTAILMENT
from para_bot.session import Session
from para_bot.translate.families import family_of
from para_bot.translate.judge.choice import chat_judge
from para_bot.translate.loop import Translator
from para_bot.translate.prompts import load_prompts

_log = logging.getLogger(__name__)


def line_up(
    session: Session, lang: str, samples: Sequence[SampledPage], models: Sequence[str], judges: Sequence[str]
) -> list[Trial]:
    """A trial for each of `models`, or for the configured one. The first of `judges` judges in the loop."""
    config = session.config
    named = [structs.replace(config.judge(lang), name=name) for name in judges]
    if judge := next(filter(family_of, named), None):
        raise UsageError(f"{judge.name} can only translate. Give `--judge` a general model.")
    if named:
        session = _judged_by(session, named[0])
    on_planted: OnPlanted = {}
    # The default judge is fetched first, so that every copy of the session has it.
    has_entailment = bool(
        session.config.validator.enabled
        and not chat_judge(_judged_by(session, None).config, lang)
        and session.entailment
    )

    def trial(name: str) -> Trial:
        model = structs.replace(config.translator(lang), name=name)
        own = session.with_keys(
            languages=config.languages | {lang: structs.replace(config.languages[lang], model=model)}
        )
        rivals = {ENTAILMENT: _with_entailment(own)} if has_entailment else {}
        for chat in (own.config.judge(lang), *named, model):
            if own.config.validator.enabled and not family_of(chat):
                rivals.setdefault(chat.name, _judged_by(own, chat))
        contenders = [
            Contender(judge, partial(_loop, rival, lang, agent=False), on_planted)
            for judge, rival in rivals.items()
        ]
        terms, loop = session.terms(lang), partial(_loop, own, lang)
        return Trial(
            own.config, lang, samples, terms, own.model(model), loop, own.budget, _log.info, contenders
        )

    return [trial(name) for name in dict.fromkeys(models or [config.translator(lang).name])]


def _judged_by(session: Session, judge: ModelConfig | None) -> Session:
    return session.with_keys(validator=structs.replace(session.config.validator, enabled=True, judge=judge))


def _with_entailment(session: Session) -> Session:
    other = _judged_by(session, None)
    other.prompts = load_prompts(None)  # a repository's own would call for a chat judge
    return other


def _loop(session: Session, lang: str, agent: bool) -> Translator:
    records = in_user_cache(session.env, session.config.source_language, lang)
    return session.with_keys(mode="agent" if agent else "loop").translator(lang, records)
