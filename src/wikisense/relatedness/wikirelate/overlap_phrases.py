"""The phrases that two texts share, longest first (Banerjee and Pedersen 2003)."""

import numpy as np

from wikisense._core.arrays import ABSENT, I32, Array, Bools

# A longer run of shared words counts as several phrases.
_LONGEST_PHRASE = 100


def shared_phrases(a: I32, b: I32, is_stop_word: Bools) -> list[range]:
    """Where each stands in `a`, given two texts as terms, and a flag for each word of both.

    No word is in two phrases, and no phrase starts or ends with a stop word.
    """
    terms = np.concatenate((a, [ABSENT], b, [ABSENT]))
    is_stop_word = np.insert(is_stop_word, len(a), True)
    free, phrases = np.ones(len(terms), np.bool_), []
    for length, (starts, keys) in reversed(list(enumerate(_shared_runs(terms, len(a)), 1))):
        lasts = starts + length - 1
        # Longer phrases went first, so one that overlaps this covers one of its ends.
        able = ~is_stop_word[starts] & ~is_stop_word[lasts] & free[starts] & free[lasts]
        starts, keys = _on_both_sides(starts[able], keys[able], len(a))
        waiting: dict[int, list[int]] = {}
        for start, key in zip(starts[::-1].tolist(), keys[::-1].tolist(), strict=True):
            if start > len(a):
                waiting.setdefault(key, []).append(start)
        for start, key in zip(starts.tolist(), keys.tolist(), strict=True):
            if start > len(a) or not free[start]:
                continue
            while waiting[key]:
                other = waiting[key].pop()
                if free[other] and free[other + length - 1]:
                    free[start : start + length] = free[other : other + length] = False
                    phrases.append(range(start, start + length))
                    break
    return phrases


def _shared_runs(terms: Array, border: int) -> list[tuple[Array, Array]]:
    """For each length from 1, where the runs that both texts have start, and which each is."""
    starts, keys = np.arange(len(terms)), np.zeros(len(terms), np.int64)
    levels: list[tuple[Array, Array]] = []
    while len(starts) and len(levels) < _LONGEST_PHRASE:
        following = terms[starts + len(levels)]
        known = following != ABSENT
        _, keys = np.unique(keys[known] << 32 | following[known], return_inverse=True)
        starts, keys = _on_both_sides(starts[known], keys, border)
        levels.append((starts, keys))
    return levels


def _on_both_sides(starts: Array, keys: Array, border: int) -> tuple[Array, Array]:
    shared = np.isin(keys, keys[starts < border]) & np.isin(keys, keys[starts > border])
    return starts[shared], keys[shared]
