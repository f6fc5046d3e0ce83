"""Which words of a query count: all but the stop words that are not part of a name."""

import numpy as np

from wikisense._core.arrays import ABSENT, I64, U8, Bools, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import StringTable, find_span
from wikisense.text.alphabet import CAPITAL
from wikisense.text.doc import Docs
from wikisense.text.lang import stop_words
from wikisense.text.phrases import HashedTexts, find_phrases
from wikisense.text.tokens import Tokens

_SPACE, _APOSTROPHE, _AMPERSAND, _PLUS, _HYPHEN, _LETTER_I, _A, _Z = b" '&+-IAZ"
# In a text of this many words that all have capitals, a capital says nothing.
_TITLE_WORDS = 4
_OPERATORS = StringTable.of(["AND", "OR", "NOT"])


def is_content(docs: Docs) -> Bools:
    """For each token, whether it counts.

    A stop word does where it is capitalised for a reason ("IT jobs", "The Who"), where punctuation
    binds it into a name ("AT&T", "A+"), or where it is the letter that ends one of the wiki's names
    ("vitamin a"). A text that has nothing but stop words may be left with no token that counts.
    """
    tokens = docs.tokens
    counts, is_doubtful = np.zeros((2, len(tokens.hashes)), np.bool_)
    stops = stop_words(docs.lang)
    doubts = _mark(*docs.strings, tokens, stops, _OPERATORS, counts, is_doubtful)
    if doubts and docs.store.has("phrases"):
        names = find_phrases(docs.store.phrases.slots, HashedTexts.of(tokens))
        lasts = (names.firsts + names.lengths - 1)[names.lengths > 1]
        counts[lasts] |= is_doubtful[lasts]
    return counts


@kernel
def _mark(
    data: U8,
    offsets: I64,
    tokens: Tokens,
    stops: StringTable,
    operators: StringTable,
    counts: Out[Bools],
    is_doubtful: Out[Bools],
) -> int:
    """Returns how many tokens are doubtful: small single letters after a word that counts."""
    (letters, ends), doubts = tokens.words, 0
    for number in range(len(offsets) - 1):
        text = data[offsets[number] : offsets[number + 1]]
        first, stop = tokens.bounds[number], tokens.bounds[number + 1]
        capitals = shouted = 0
        for token in range(first, stop):
            counts[token] = find_span(stops, letters, ends[token], ends[token + 1]) == ABSENT
            capitals += tokens.flags[token] & CAPITAL != 0
            shouted += _is_upper(text[tokens.starts[token] : tokens.ends[token]])
        is_title = capitals == stop - first >= _TITLE_WORDS
        is_shouted = shouted == stop - first >= _TITLE_WORDS
        for token in range(first, stop):
            if counts[token]:
                continue
            start, end = tokens.starts[token], tokens.ends[token]
            follows = token > first and start - tokens.ends[token - 1] == 1
            follows = follows and text[start - 1] == _SPACE
            if _is_bound(text, start, end):
                counts[token] = True
            elif end - start > 1 and _is_upper(text[start:end]):
                is_operator = (
                    first < token < stop - 1 and find_span(operators, text, start, end) >= 0
                )
                counts[token] = not (is_shouted or is_operator)
            elif follows and end - start == 1:
                # "I" is a numeral after a name, as in "Elizabeth I", and else a pronoun.
                is_marked = tokens.flags[token - (text[start] == _LETTER_I)] & CAPITAL != 0
                is_marked = (is_marked and not is_title) or (token == stop - 1)
                counts[token] = counts[token - 1] and is_marked
                is_doubtful[token] = counts[token - 1] and not is_marked
                doubts += is_doubtful[token]
            elif follows and tokens.flags[token] & CAPITAL and not is_title:
                counts[token] = True
                counts[token - 1] |= tokens.flags[token - 1] & CAPITAL != 0
    return doubts


@inner
def _is_upper(word: U8) -> bool:
    capitals = 0
    for byte in word:
        capitals += _A <= byte <= _Z
    return capitals == len(word)


@inner
def _is_bound(text: U8, start: int, end: int) -> bool:
    """Whether punctuation makes a word part of a name: "AT&T", "A+" or "T-shirt"."""
    before = text[start - 1] if start else _SPACE
    after = text[end] if end < len(text) else _SPACE
    if _AMPERSAND in (before, after) or after == _PLUS:
        return True
    return end - start == 1 and after == _HYPHEN and before not in (_APOSTROPHE, _HYPHEN)
