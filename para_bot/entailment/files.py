"""The entailment model's files: pinned, downloaded once or taken from a folder, and checked."""

import hashlib
import logging
from collections.abc import Mapping
from pathlib import Path

import httpx
from filelock import FileLock

from para_bot.errors import ServiceError, UsageError

REPOSITORY = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
REVISION = "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
FOLDER_VARIABLE = "PARA_JUDGE_FOLDER"
WEIGHTS, VOCABULARY = "model.safetensors", "tokenizer.json"
_SHA256 = {
    VOCABULARY: "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
    WEIGHTS: "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
}
_HUB = "https://huggingface.co"
_TIMEOUT = httpx.Timeout(120, connect=5)
_MEGABYTE = 1_000_000
_log = logging.getLogger(__name__)


class UnavailableError(ServiceError):
    """The model cannot be downloaded."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The default judge could not be downloaded ({' '.join(cause.split()):.200}). "
            "The translating model judges in its place, which is slower and finds less. "
            f"Let this machine reach huggingface.co, or set {FOLDER_VARIABLE}."
        )


def model_folder(env: Mapping[str, str], cache: Path) -> Path:
    """Return a folder that holds the pinned files: the user's own, or else one in `cache`."""
    if own := env.get(FOLDER_VARIABLE, "").strip():
        if faulty := _faulty(Path(own)):
            raise UsageError(
                f"{FOLDER_VARIABLE}: {Path(own, faulty[0])} is missing, or is another file. "
                f"Download it from {_HUB}/{REPOSITORY}/tree/{REVISION}."
            )
        return Path(own)
    folder = cache / "entailment" / REVISION
    if _faulty(folder):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock"):  # another run may be downloading it
                for name in _faulty(folder):
                    _download(env.get("HF_ENDPOINT") or _HUB, folder / name)
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            raise UnavailableError(str(error) or type(error).__name__) from error
    return folder


def _faulty(folder: Path) -> list[str]:
    """Return the names of the files that are missing from `folder`, or have another checksum."""
    return [name for name, checksum in _SHA256.items() if _checksum(folder / name) != checksum]


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _download(hub: str, path: Path) -> None:
    """Save the file of that name from the hub, if its checksum is right, and log the progress."""
    partial = path.with_suffix(".part")
    address = f"{hub.rstrip('/')}/{REPOSITORY}/resolve/{REVISION}/{path.name}"
    with httpx.stream("GET", address, follow_redirects=True, timeout=_TIMEOUT) as response:
        if not response.is_success:  # the address may be a signed one, so it is not quoted
            raise UnavailableError(f"the hub answered {response.status_code}")
        with partial.open("wb") as file:
            for piece in response.iter_bytes(_MEGABYTE):
                if path.name == WEIGHTS and (done := file.tell() // _MEGABYTE) % 50 == 0:
                    _log.info("Downloading the judge, once, into %s: %d of 558 MB", path.parent, done)
                file.write(piece)
    if _checksum(partial) != _SHA256[path.name]:
        partial.unlink()
        raise UnavailableError(f"{path.name} has the wrong checksum")
    partial.replace(path)
