"""How surely the text names each candidate elsewhere, under other names."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I32, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.mentions.arrays import KNOWN
from wikisense.ml.hashing import mixed


def support(context: FeatureContext) -> F32:
    mentions, candidates = context.everything, context.everything.candidates
    size = len(candidates.pages)
    room = 4 << size.bit_length()
    tally = np.zeros(room, np.int64), np.zeros(room), np.empty((2, size), np.int64)
    own = context.passages.texts, mentions.spots.keys, mentions.roles, context.passages.weights
    supports = np.empty(size, np.float32)
    _add_votes(*own, *candidates[:3], *tally, supports)
    return context.of_asked(supports)


@kernel
def _add_votes(
    texts: I64,
    keys: I32,
    roles: U8,
    weights: F32,
    offsets: I64,
    pages: I32,
    priors: F32,
    codes: Out[I64],
    votes: Out[F64],
    slots: Out[I64],
    supports: Out[F32],
) -> None:
    """Each name gives a page its strongest vote. All the links of a text count as one name.

    `codes` is a hash table. It has a slot for each page of a text, and one for each name of that.
    """
    for spot in range(len(keys)):
        key = ABSENT if roles[spot] == KNOWN else keys[spot]
        # The likeliest candidate comes first.
        sureness = weights[spot] / priors[offsets[spot]]
        for at in range(offsets[spot], offsets[spot + 1]):
            code = mixed(texts[spot] << 32, pages[at] + 1)
            of_page, of_name = _slot(codes, code), _slot(codes, mixed(code, key + 2))
            gain = max(sureness * priors[at] - votes[of_name], 0)
            votes[of_page] += gain
            votes[of_name] += gain
            slots[0, at], slots[1, at] = of_page, of_name
    for at in range(len(supports)):
        supports[at] = votes[slots[0, at]] - votes[slots[1, at]]


@inner
def _slot(codes: I64, code: int) -> int:
    slot = (code >> 32) & (len(codes) - 1)
    while codes[slot] and codes[slot] != code:
        slot = (slot + 1) & (len(codes) - 1)
    codes[slot] = code
    return slot
