"""Which judge a language has."""

from collections.abc import Set

from para_bot.config.schema import Config, ModelConfig
from para_bot.languages import base_language
from para_bot.translate.families import family_of

# The languages of CC-100, on which that model was first trained.
_KNOWN_TO_ENTAILMENT = frozenset(
    "af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fil fr fy ga gd gl gu ha he hi hr "
    "hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl nn no om or pa pl "
    "ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh".split()
)


def chat_judge(config: Config, lang: str, own_prompts: Set[str] = frozenset()) -> ModelConfig | None:
    """The chat model that judges the language; None if the entailment model does, or nothing.

    One judges if it is named, if `own_prompts` has a judge's, or if the entailment model lacks the language.
    """
    model = config.judge(lang)
    is_wanted = (config.validator.judge or own_prompts & {"screen", "judge"}) and not family_of(model)
    is_needed = not {base_language(config.source_language), base_language(lang)} <= _KNOWN_TO_ENTAILMENT
    return model if config.validator.enabled and (is_wanted or is_needed) else None
