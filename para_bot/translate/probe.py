"""Can this judge see at all? Two planted errors and two good translations, in one request."""

from collections.abc import Sequence

from msgspec import structs

from para_bot.config.schema import Config, Language, Style
from para_bot.findings import Finding
from para_bot.translate.phrases import phrases
from para_bot.translate.verdict import Pair

_PLANTED = (True, False, False, True)  # not second, as the prompt's example is: a small judge copies that


def setting(config: Config, lang: str) -> tuple[Config, str]:
    """The run's own languages where there are sentences for them, else English to French; no style."""
    source, target = config.source_language, lang
    if not (phrases(source) and phrases(target)):
        source, target = "en", "fr"
    plain = structs.replace(config, source_language=source, languages={target: Language()}, style=Style())
    return plain, target


def pairs(source_lang: str, target_lang: str) -> list[Pair]:
    source, target = phrases(source_lang), phrases(target_lang)
    assert source
    assert target
    return [
        (source.forbid, target.command),
        (source.emphasised, target.emphasised),
        (source.heading, target.heading),
        (source.before, target.after),
    ]


def passes(found: Sequence[Sequence[Finding]]) -> bool:
    """Just the reversed meanings get a major finding, and not every translation gets some finding."""
    majors = tuple(any(finding.severity == "major" for finding in findings) for findings in found)
    return majors == _PLANTED and not all(found)
