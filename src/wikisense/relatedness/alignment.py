"""Word alignment: each word of one text is matched with the nearest word of the other.

Two different words match by their vectors or their spelling. The same word matches in full
unless its two contexts differ, as "bank" beside "river" and beside "loan". The score is the
harmonic mean of how much of each text is matched.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, F64, I8, I32, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.relatedness.embeddings.arithmetic import dot, stored_cosine
from wikisense.relatedness.word_weights import WeightedWords
from wikisense.text.tokens import Tokens
from wikisense.text.utf8 import decode

# These were chosen on the development sets.
_OTHER_SENSE_DISCOUNT = 0.5
_LEAST_SPELLING_OVERLAP = 0.5
_MOST_LETTERS = 32
_ZERO, _NINE = b"09"


class Alignments(NamedTuple):
    scores: F64
    # For the last pair: for each word of the first text, its partner in the second, and their
    # similarity. Words are counted within their own text.
    partners: I32
    similarities: F32


def align(words: WeightedWords, tokens: Tokens, pairs: I32) -> Alignments:
    """Only the words whose vectors `words` keeps are matched."""
    most = words.vectors.shape[1]
    found = Alignments(np.empty(len(pairs)), np.zeros(most, np.int32), np.zeros(most, np.float32))
    bounds, firsts, keys, weights, topicalities, _, vectors, sums = words
    read = bounds, firsts, keys, weights, topicalities, vectors, sums, *tokens.words, pairs
    _align(*read, found.scores, found.partners, found.similarities)
    return found


@kernel
def _align(
    bounds: I64,
    tokens: I32,
    keys: I64,
    weights: F32,
    topicalities: F32,
    vectors: I8,
    sums: F32,
    letters: U8,
    ends: I64,
    pairs: I32,
    scores: Out[F64],
    partners: Out[I32],
    of_first: Out[F32],
) -> None:
    most = vectors.shape[1]
    of_second, trigrams = np.empty(most, np.float32), np.empty((2, _MOST_LETTERS), np.int64)
    a_rest, b_rest = np.empty(sums.shape[1], np.float32), np.empty(sums.shape[1], np.float32)
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        a_start, b_start = bounds[a], bounds[b]
        a_count, b_count = min(bounds[a + 1] - a_start, most), min(bounds[b + 1] - b_start, most)
        for i in range(most):
            of_first[i] = of_second[i] = 0
        for i in range(a_count):
            x = a_start + i
            first = letters[ends[tokens[x]] : ends[tokens[x] + 1]]
            for j in range(b_count):
                y = b_start + j
                second = letters[ends[tokens[y]] : ends[tokens[y] + 1]]
                if keys[x] == keys[y]:
                    # A word that is a subject of its own seldom changes its sense.
                    doubt = _OTHER_SENSE_DISCOUNT * (1 - topicalities[x])
                    _without(sums[a], vectors[a, i], weights[x], a_rest)
                    _without(sums[b], vectors[b, j], weights[y], b_rest)
                    similarity = 1 - doubt * (1 - _agreement(a_rest, b_rest))
                elif _ZERO <= first[0] <= _NINE and _ZERO <= second[0] <= _NINE:
                    similarity = 0.0  # All numbers have like vectors.
                else:
                    similarity = max(
                        min(stored_cosine(vectors[a, i], vectors[b, j]), 1.0),
                        _spelling_overlap(first, second, trigrams),
                    )
                if similarity > of_first[i]:
                    of_first[i], partners[i] = similarity, j
                of_second[j] = max(of_second[j], similarity)
        one = _weighted_mean(of_first, weights[a_start : a_start + a_count])
        other = _weighted_mean(of_second, weights[b_start : b_start + b_count])
        scores[pair] = 2 * one * other / (one + other) if one + other else 0


@inner
def _without(sums: F32, vector: I8, weight: np.float32, rest: F32) -> None:
    for place in range(min(len(sums), len(vector), len(rest))):
        rest[place] = sums[place] - weight * np.float32(vector[place])


@inner
def _agreement(a: F32, b: F32) -> float:
    """The cosine of two texts, each without one of its words; 1 if nothing is left of one."""
    a_squares, b_squares = dot(a, a), dot(b, b)
    if min(a_squares, b_squares) < 1:
        return 1.0
    return min(max(float(dot(a, b) / np.sqrt(a_squares * b_squares)), 0.0), 1.0)


@inner
def _spelling_overlap(a: U8, b: U8, room: I64) -> float:
    """Dice's coefficient of the words' character trigrams, or 0 where that is low."""
    # Words that differ at both ends are nearly always too far apart to be worth the count.
    if (a[0] != b[0] or len(a) < 2 or len(b) < 2 or a[1] != b[1]) and a[-1] != b[-1]:
        return 0.0
    a_count, b_count, shared = _trigrams(a, room[0]), _trigrams(b, room[1]), 0
    for i in range(a_count):
        for j in range(b_count):
            if room[0, i] == room[1, j]:
                room[1, j], shared = -1, shared + 1
                break
    overlap = 2 * shared / (a_count + b_count)
    return overlap if overlap >= _LEAST_SPELLING_OVERLAP else 0.0


@inner
def _trigrams(word: U8, trigrams: I64) -> int:
    """Writes those of the word with a blank at each end, in 21 bits a character."""
    code, at = decode(word, 0)
    count = 0
    while at <= len(word) and count < len(trigrams):
        point, length = decode(word, at) if at < len(word) else (0, 1)
        code = (code & (1 << 42) - 1) << 21 | point
        trigrams[count], count, at = code, count + 1, at + length
    return count


@inner
def _weighted_mean(values: F32, weights: F32) -> float:
    total = weight = 0.0
    for at in range(len(weights)):
        total, weight = total + np.float64(values[at]) * weights[at], weight + weights[at]
    return total / weight if weight else 0.0
