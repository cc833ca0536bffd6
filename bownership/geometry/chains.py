"""Puts linked items in order without a Python loop over them."""

import numpy as np

from bownership.arrays import Array, offsets_of

_DISTANCE_BITS = 31


def order_chains(previous: Array) -> tuple[Array, Array, Array]:
    """Sort items into chains and loops, given the item before each (-1 at a chain's head).

    Returns the items in order, the offsets at which the chains start, and which chains are loops.
    A loop starts at its lowest item.
    """
    count = len(previous)
    items = np.arange(count)
    is_head = previous < 0
    back = np.where(is_head, items, previous)
    # Pointer jumping. Each item packs the best head seen so far above its distance from that
    # head, so that one minimum updates both. True heads rank below all other items.
    best = np.where(is_head, items, items + count) << _DISTANCE_BITS
    reach = 1
    while ((further := best[back] + reach) < best).any():
        np.minimum(best, further, out=best)
        back = back[back]
        reach *= 2
    head = (best >> _DISTANCE_BITS) % max(count, 1)
    distance = best & ((1 << _DISTANCE_BITS) - 1)
    starts = distance == 0
    chain = (np.cumsum(starts) - 1)[head]
    offsets = offsets_of(np.bincount(chain))
    order = np.empty(count, np.int64)
    order[offsets[chain] + distance] = items
    return order, offsets, ~is_head[starts]
