"""Works out a pull request's title from its tree, and from the pull request before it."""

from math import ceil

from para_bot.forge.base import Pull
from para_bot.git.objects import Changes
from para_bot.pulls.update.checkout import Checkout
from para_bot.report.title import Contents, instalment_in, render_shared_title, render_title
from para_bot.results import LanguageResult
from para_bot.state.answers import records_approval
from para_bot.state.paths import is_state, language_of_file, states_among


def title_for(checkout: Checkout, tree: str, whole: LanguageResult, latest: Pull | None) -> str:
    """Return the title of a pull request with `tree`. `latest` is that one, or else the one before it.

    The total of instalments is an estimate, which takes the later ones to be as large as this.
    """
    changes = checkout.build.clone.changes(checkout.build.base, tree)
    if checkout.shared:
        states = list(filter(is_state, changes))
        return render_shared_title(len(states), len(set(map(language_of_file, states))))
    number, total = instalment_in(latest.title) if latest else (1, 1)
    if latest and latest.merged_at:
        number = number + 1 if number < total else 1
    contents = _contents(checkout, changes, whole)
    size = sum(page.action != "skipped" for page in whole.pages) - contents.approved
    total = number + ceil(whole.waiting / max(1, size or contents.approved))
    return render_title(whole.language, contents, number, total)


def _contents(checkout: Checkout, changes: Changes, whole: LanguageResult) -> Contents:
    """A page that only records an approval is not updated, although its notice may go."""
    on_base, read = checkout.base_files, checkout.build.clone.read
    approved = {
        target
        for target, page in checkout.pages.items()
        if page.state in changes
        and page.state in on_base
        and records_approval(read(on_base[page.state]), checkout.session.site.tree.read(page.state))
    }
    written = [
        page for target, page in checkout.pages.items() if changes.get(target) and target not in approved
    ]
    # Beside other pages, a file of labels counts as one, as it does in the body and on the dashboard.
    pages = [] if all(page.section.is_gathered for page in written) else written
    new = sum(page.target not in on_base for page in pages)
    removed = states_among({path for path, entry in changes.items() if not entry})
    adopted = len(states_among(set(changes))) if whole.only_adopts else 0
    return Contents(new, len(pages) - new, len(removed), adopted, len(approved), has_labels=written != pages)
