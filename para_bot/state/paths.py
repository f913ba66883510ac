"""Names the files under `.para/`, and tells them apart. Paths count from the top of the repository."""

from collections.abc import Collection, Iterable

STATE_DIR = ".para"
LOCK = f"{STATE_DIR}/.lock"
SCRATCH = f"{STATE_DIR}/write.tmp"  # a file is written here, and then moved into place
LOGS_FOLDER = f"{STATE_DIR}/logs"
COSTS = f"{LOGS_FOLDER}/costs.jsonl"
FAILURES = f"{LOGS_FOLDER}/failures.jsonl"
REPLACED = f"{LOGS_FOLDER}/replaced.jsonl"
TRACE = f"{LOGS_FOLDER}/trace.jsonl"
NEVER_COMMITTED = (LOGS_FOLDER, LOCK, f"{STATE_DIR}/*.tmp")  # git pathspecs
GIT_SETTINGS = {  # the lines that each file must have
    f"{STATE_DIR}/.gitignore": (b"/logs/", b"/.lock", b"*.tmp"),
    # A union merge never conflicts. It keeps both sides' lines, and each file's reader copes with that.
    f"{STATE_DIR}/.gitattributes": (
        b"*.jsonl merge=union",
        b"* linguist-generated=true",
        b"/*/images.json merge=union",
        b"/*/judge.json merge=union",
        b"/.git* merge=union",
    ),
}
_STATE, _STAGED_PAGE, _STAGED_STATE = ".jsonl", ".page", ".next"


def is_para_file(path: str) -> bool:
    """Return whether the path is under `.para/`."""
    return path.startswith(f"{STATE_DIR}/")


def is_state(path: str) -> bool:
    return is_para_file(path) and path.endswith(_STATE)


def is_terms(path: str) -> bool:
    """Return whether the path is that of some language's settled terms."""
    return is_para_file(path) and path == terms_path(path.split("/")[1])


def is_housekeeping(path: str) -> bool:
    """Return whether the path is under `.para/` and is not worth a pull request, as `.gitattributes` is."""
    return is_para_file(path) and not (is_state(path) or is_terms(path))


def language_folder(lang: str) -> str:
    """Return the folder that holds the states of a language's pages."""
    return f"{STATE_DIR}/{lang}"


def language_of_file(path: str) -> str:
    """Return the language in whose folder under `.para/` a file is; "" for any other file."""
    return path.split("/")[1] if is_para_file(path) and path.count("/") > 1 else ""


def state_path(lang: str, source: str) -> str:
    return f"{language_folder(lang)}/{source}{_STATE}"


def images_path(lang: str) -> str:
    return f"{language_folder(lang)}/images.json"


def judge_path(lang: str) -> str:
    return f"{language_folder(lang)}/judge.json"


def redo_path(lang: str) -> str:
    return f"{language_folder(lang)}/redo.json"


def terms_path(lang: str) -> str:
    return f"{language_folder(lang)}/glossary.txt"


def quotes_path(lang: str) -> str:
    return f"{LOGS_FOLDER}/unreported-{lang}.jsonl"


def replies_folder(lang: str) -> str:
    return f"{LOGS_FOLDER}/replies-{lang}"


def replies_path(lang: str, source_digest: str) -> str:
    return f"{replies_folder(lang)}/{source_digest}.jsonl"


def states_among(files: Iterable[str]) -> list[str]:
    """Return the pages' states, sorted, given the files in a language's folder."""
    return sorted(path for path in files if path.endswith(_STATE))


def source_of_state(lang: str, path: str) -> str | None:
    """Return the source page whose state would be at `path`; None outside the language's folder."""
    folder = f"{language_folder(lang)}/"
    return path.removeprefix(folder).removesuffix(_STATE) if path.startswith(folder) else None


def staging_paths(state: str) -> tuple[str, str]:
    """Return where a new page, and its new state, wait until both are written."""
    return state + _STAGED_PAGE, state + _STAGED_STATE


def staged_states(files: Collection[str]) -> list[str]:
    """Return the states for which a page or a new state is waiting among `files`."""
    staged = (path for path in files if path.endswith((_STAGED_PAGE, _STAGED_STATE)))
    return sorted({path.rpartition(".")[0] for path in staged})
