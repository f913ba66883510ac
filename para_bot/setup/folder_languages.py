"""Which language a folder of pages holds, by its name, the site's config and its text."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping

from para_bot.errors import UsageError
from para_bot.formats import is_page
from para_bot.languages import base_language, language_name, meant_code, variant
from para_bot.paths import within
from para_bot.setup.written_in import other_languages, sample, with_script
from para_bot.site.tree import Tree
from para_bot.site.unlisted import suspects_among


def language_of_pages(
    tree: Tree, source: str, everything: list[str], assumed: str, declared: Iterable[str]
) -> str:
    """The language of the source pages: as their folder names it, or else as their text reads."""
    parts = source.split("/")
    if named := next((part for part in parts for x in (assumed, "en", *declared) if may_name(part, x)), ""):
        return named
    pages = [page for page in everything if within(page, source)]
    own = (each for each in suspects_among(pages, source, assumed) if not may_name(each.code, assumed))
    translations = {each.page for each in own}
    texts = sample([page for page in pages if page not in translations] or pages, tree.read)
    language, *others = other_languages(texts, assumed) or [with_script(assumed, texts)]
    if named := next((part for part in parts for x in (language, *others) if may_name(part, x)), ""):
        return named
    if others:
        names = " or ".join(map(language_name, (language, *others)))
        raise UsageError(f"The pages read as {names}. Name their language, as in `--from {language}`.")
    return language


def may_name(folder: str, code: str) -> bool:
    """Whether a folder may hold the pages of a language, as `zh` and `zh-cn` may those of zh-Hans."""
    is_same = folder in (code, base_language(code)) or variant(folder) == variant(code)
    return is_same and meant_code(folder) == folder


def own_folders(tree: Tree, path: str, language: str) -> list[str]:
    """The names in `path` that may be the folder of a language's pages, the likeliest first.

    `pt` may hold pt-BR, but not if `path` itself has each of its pages: then it holds their translations.
    """

    def has_own_pages(name: str) -> bool:
        top = posixpath.normpath(f"{path}/{name}")
        twins = (
            posixpath.normpath(path + page.removeprefix(top)) for page in tree.walk(top) if is_page(page)
        )
        return not all(map(tree.is_file, twins))

    names = [name for name in tree.listing(path)[0] if may_name(name, language)]
    exact = [name for name in names if variant(name) == variant(language)]
    return [language, *exact, *filter(has_own_pages, names)]


def believed(declared: Mapping[str, str]) -> dict[str, str]:
    """The code of each declared language. One that several share, such as a copied `en-us`, says nothing."""
    uses = Counter(declared.values())
    return {name: name if uses[code] > 1 and meant_code(name) else code for name, code in declared.items()}
