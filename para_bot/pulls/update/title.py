"""Works out a pull request's title from its tree, and from the pull request before it."""

from math import ceil

from para_bot.forge.base import Pull
from para_bot.pulls.update.checkout import Checkout
from para_bot.report.title import Contents, instalment_in, render_shared_title, render_title
from para_bot.results import LanguageResult
from para_bot.state.paths import is_state, language_of_file, states_among


def title_for(checkout: Checkout, tree: str, whole: LanguageResult, latest: Pull | None) -> str:
    """Return the title of a pull request with `tree`. `latest` is that one, or else the one before it.

    The total of instalments is an estimate, which takes the later ones to be as large as this.
    """
    if checkout.shared:
        states = list(filter(is_state, checkout.build.clone.changes(checkout.build.base, tree)))
        return render_shared_title(len(states), len(set(map(language_of_file, states))))
    number, total = instalment_in(latest.title) if latest else (1, 1)
    if latest and latest.merged_at:
        number = number + 1 if number < total else 1
    size = sum(page.action != "skipped" and not page.totals.reviewed for page in whole.pages)
    size = size or len(whole.pages)  # approved pages ride along with the next instalment
    total = number + ceil(whole.waiting / max(1, size))
    return render_title(whole.language, _contents(checkout, tree, whole), number, total)


def _contents(checkout: Checkout, tree: str, whole: LanguageResult) -> Contents:
    build = checkout.build
    changes = build.clone.changes(build.base, tree)
    written = [page for target, page in checkout.pages.items() if changes.get(target)]
    pages = [page for page in written if not page.section.is_gathered]
    new = sum(page.target not in checkout.base_files for page in pages)
    removed = states_among({path for path, entry in changes.items() if not entry})
    adopted = len(states_among(set(changes))) if whole.only_adopts else 0
    reviewed = sum(bool(page.totals.reviewed) for page in whole.pages)
    return Contents(new, len(pages) - new, len(removed), adopted, reviewed, has_labels=written != pages)
