"""The lines that open and close containers. A page has many that are alike, so text alone misplaces them."""

from collections.abc import Mapping, Sequence

from para_bot.document.page import Block


def snap_container_edges(
    pairs: Mapping[int, int], keys: Sequence[str], blocks: Sequence[Block]
) -> dict[int, int]:
    """Return `pairs` with each container's edge paired to the equal line that stands beside its content.

    Of three equal `:::` lines, a tip's closer is paired with the one right below the tip's translated text.
    The values of `pairs` are indices of `blocks`, and two blocks are equal if their `keys` are.
    """
    snapped, taken = dict(pairs), set(pairs.values())
    for role, inward in (("opens", 1), ("closes", -1)):
        for i in sorted(snapped, reverse=inward > 0):  # from the inside out
            j = snapped[i]
            if blocks[j].role != role or i + inward not in snapped:
                continue
            beside = snapped[i + inward] - inward
            if 0 <= beside < len(keys) and beside not in taken and keys[beside] == keys[j]:
                snapped[i] = beside
                taken ^= {j, beside}
    return snapped


def first_unclosed(blocks: Sequence[Block]) -> int:
    """Return the index of the first container that `blocks` leave open; their number if there is none."""
    opened: list[int] = []
    for index, block in enumerate(blocks):
        if block.role == "opens":
            opened.append(index)
        elif block.role == "closes":
            del opened[-1:]
    return opened[0] if opened else len(blocks)
