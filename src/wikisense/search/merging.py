"""Decides which segments an update merges, as Lucene's log merge policy does.

Segments fall into tiers by size, and a few of one tier become one of the next. So there are few
segments, and each document is written only a few times. Only neighbours merge, which keeps the
documents in the order in which they came.
"""

from collections.abc import Sequence

# Segments under this cost merge at once: that takes a few milliseconds.
SMALL_COST = 1 << 13
_SEGMENTS_IN_A_TIER = 4


def merge_groups(costs: Sequence[int], largest: int) -> list[range]:
    """Runs of segments that each become one, of at most the cost `largest`. They cover all."""
    starts, totals = list(range(len(costs))), list(costs)
    while len(totals) > 1:
        tier, count = _tier(totals[-1]), 1
        while count < len(totals) and _tier(totals[-count - 1]) <= tier:
            if sum(totals[-count - 1 :]) > largest:
                break
            count += 1
        if count < (_SEGMENTS_IN_A_TIER if tier else 2):
            break
        totals[-count:] = [sum(totals[-count:])]
        del starts[len(totals) :]
    return list(map(range, starts, [*starts[1:], len(costs)]))


def _tier(cost: int) -> int:
    tier = 0
    while cost >= SMALL_COST * _SEGMENTS_IN_A_TIER**tier:
        tier += 1
    return tier
