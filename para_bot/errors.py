"""Expected failures. Each message gives the cause and the remedy; tracebacks are for bugs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


class ParaError(Exception):
    """A failure that is shown as a message, and ends the command with `exit_code`."""

    exit_code = 2


class UsageError(ParaError):
    """Bad arguments, config, glossary or state."""


class ServiceError(ParaError):
    """A model server, the forge or git failed."""

    exit_code = 3


class PageError(ParaError):
    """One page cannot be handled. It is named and skipped, and the run goes on."""


class BugError(PageError):
    """A bug of Para bot's that one page set off."""


@contextmanager
def only_this_page() -> Iterator[None]:
    """Turn a bug that one page sets off into a `PageError`, so that it costs no other page."""
    try:
        yield
    except ParaError:
        raise
    except Exception as error:
        import traceback

        place = traceback.extract_tb(error.__traceback__)[-1]
        what = f"{type(error).__name__} in {place.name}, line {place.lineno}: {error!s:.200}"
        raise BugError(f"Para bot failed on it ({what}). That is a bug: please report it") from error


@contextmanager
def passing_over_page() -> Iterator[None]:
    """Go on without a page that cannot be handled, in a step that can do without it.

    A bad page is named by the step that translates it. A bug may show only here, so it is logged.
    """
    try:
        with only_this_page():
            yield
    except BugError as bug:
        logging.getLogger(__name__).error("A page was passed over: %s.", bug)
    except PageError:
        pass
