"""The one place that chooses what a site calls a language: the name that stands for `{lang}`."""

from collections.abc import Collection, Mapping

from para_bot.errors import UsageError
from para_bot.generators.base import Generator
from para_bot.languages import closest_code, language_name, meant_code, normal_code, variant


def folder_for(generator: Generator, code: str, present: Mapping[str, str], taken: Collection[str]) -> str:
    """Return the name that the site has for a language, or else the one that its generator knows it by.

    `present` has the code of each language that the site has, by its name there. `taken` has the names that
    `.para.yml` needs for other languages. So zh-CN gets a present `zh`, but pt-BR never a present `pt`.
    """
    used = set(map(normal_code, taken))
    plain, wanted = generator.language_folder(code), variant(code)
    namesakes = [name for name in present if normal_code(name) == normal_code(plain)]
    for name in (*namesakes, *present):
        if variant(present[name]) == wanted and normal_code(name) not in used:
            return name
    for name in namesakes:
        theirs = variant(present[name])
        is_other = theirs[:2] != wanted[:2] or (wanted.region and theirs.region != wanted.region)
        if normal_code(name) in used or (is_other and meant_code(present[name])):
            raise UsageError(
                f"The site's `{name}` is {language_name(present[name])}. Pass `--lang {present[name]}` for"
                f" that, or a fuller code than `{code}` for {language_name(code)}."
            )
        return name
    used.update(map(normal_code, present))
    known = closest_code(code, generator.known_codes())
    if known and (variant(known) == wanted or not generator.takes_code(plain)):
        own = generator.language_folder(known)
        return plain if normal_code(own) in used else own
    return plain
