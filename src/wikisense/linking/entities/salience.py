"""How central each entity is to a text: often named, and early."""

from collections.abc import Sequence


def saliences(counts: Sequence[float], first_starts: Sequence[int], length: int) -> list[float]:
    """Each entity's share of the weight of all.

    An entity weighs its count of mentions, in which a doubtful one counts for less than 1: twice
    that if it opens the text, falling to once if it first comes at the end.
    """
    weights = [
        count * (2 - start / max(length, 1))
        for count, start in zip(counts, first_starts, strict=True)
    ]
    total = sum(weights) or 1
    return [weight / total for weight in weights]
