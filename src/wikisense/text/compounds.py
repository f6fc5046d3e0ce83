"""Splits compounds by the corpus's own word counts (Koehn and Knight 2003)."""

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Out
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings, StringTable, find_span, same_bytes

MOST_PARTS = 3
# In bytes. Shorter parts are mostly prefixes and endings that happen to be words.
_SHORTEST_PART = 4
_LONGEST_COMPOUND = 80


def compound_parts(words: Strings, known: StringTable, counts: I64, joints: Strings) -> I32:
    """For each word, the numbers of the known words that it is made of, padded with ABSENT.

    The split wins whose parts have the highest geometric mean of counts, if that is at least the
    whole word's count. `joints` may stand between parts, as the s of "Arbeitsmarkt" does.
    """
    parts = np.full((words.size, MOST_PARTS), ABSENT, np.int32)
    _split_all(words, known, counts, joints, parts)
    return parts


@kernel
@checked
def _split_all(
    words: Strings, known: StringTable, counts: I64, joints: Strings, parts: Out[I32]
) -> None:
    for number in range(len(parts)):
        word = words.data[words.offsets[number] : words.offsets[number + 1]]
        if not 2 * _SHORTEST_PART <= len(word) <= _LONGEST_COMPOUND:
            continue
        whole = find_span(known, word, 0, len(word))
        best = (counts[whole] if whole != ABSENT else 1) * (1 - 1e-9)
        for first_end in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            first = _leading_part(word[:first_end], known, counts, joints)
            for last_start in range(first_end, len(word) - _SHORTEST_PART + 1):
                if first == ABSENT:
                    break
                last = find_span(known, word, last_start, len(word))
                middle = _leading_part(word[first_end:last_start], known, counts, joints)
                if last == ABSENT or (middle == ABSENT and last_start > first_end):
                    continue
                product = float(counts[first]) * counts[last]
                mean = np.sqrt(product) if middle == ABSENT else np.cbrt(product * counts[middle])
                if mean > best:
                    best = mean
                    parts[number, 0], parts[number, 1], parts[number, 2] = first, middle, last


@inner
@checked
def _leading_part(text: U8, known: StringTable, counts: I64, joints: Strings) -> int:
    """The commonest known word that `text` is, with or without a joint after it."""
    best = find_span(known, text, 0, len(text)) if len(text) >= _SHORTEST_PART else ABSENT
    for number in range(len(joints.offsets) - 1):
        joint = joints.data[joints.offsets[number] : joints.offsets[number + 1]]
        end = len(text) - len(joint)
        if end >= _SHORTEST_PART and same_bytes(text[end:], joint):
            word = find_span(known, text, 0, end)
            if word != ABSENT and (best == ABSENT or counts[word] > counts[best]):
                best = word
    return best
