"""How unsure a model was of each character that it wrote, carried along while code mends the text."""

from collections.abc import Iterable

from rapidfuzz.distance import Indel

# For each character of a text, the negative log-probability of its token. Empty if that is not known.
Surprise = tuple[float, ...]


def carried(surprise: Surprise, old: str, new: str) -> Surprise:
    """The surprise of `new`, given that of `old`. Characters that only `new` has get none."""
    if not surprise or old == new:
        return surprise
    result = [0.0] * len(new)
    for block in Indel.opcodes(old, new).as_matching_blocks():
        result[block.b : block.b + block.size] = surprise[block.a : block.a + block.size]
    return tuple(result)


def of_pieces(surprise: Surprise, text: str, pieces: Iterable[str]) -> list[Surprise]:
    """The surprise of each of some pieces of `text`, such as its lines. They must be in order."""
    found, end = [], 0
    for piece in pieces:
        end = text.index(piece, end) + len(piece)
        found.append(surprise[end - len(piece) : end])
    return found
