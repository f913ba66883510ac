"""The size of a repository's state against that of its source: python -m benchmarks.state REPOSITORY...

Each state is counted as it is, and as this release would write it.
"""

import json
import sys
from pathlib import Path

from para_bot.state.codec import encode_state, read_checkpoint, read_state
from para_bot.state.paths import STATE_DIR


def sizes(root: Path, language: Path) -> list[tuple[int, int, int]]:
    """Return the bytes of each page's source, of its state, and of that state written anew."""
    pages = []
    for path in language.rglob("*.jsonl"):
        data = path.read_bytes()
        if (state := read_state(data, path.name)) and (checkpoint := read_checkpoint(data)):
            source = json.loads(data.partition(b"\n")[0])["source"]
            if (root / source).is_file():
                anew = encode_state(source, state.target, state.records, checkpoint)
                pages.append(((root / source).stat().st_size, len(data), len(anew)))
    return pages


def main(roots: list[Path]) -> None:
    for root in roots:
        for language in sorted((root / STATE_DIR).iterdir()):
            if pages := sizes(root, language):
                source, present, anew = map(sum, zip(*pages, strict=True))
                print(
                    f"{root.name} {language.name}: {len(pages)} pages of {source // len(pages)} bytes,"
                    f" {present / source:.2f} now, {anew / source:.2f} written anew"
                )


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
