"""Looks through bytes and decodes characters. A search that fails returns its `end`."""

import numpy as np

from wikisense._core.arrays import I32, U8
from wikisense._core.bisection import lower_bound
from wikisense._core.jit.kernel import inner
from wikisense.wikitext import codes as c

_LAST_CASED = 0x1F000
_GEORGIAN = range(0x10D0, 0x1100)


def _case_pairs() -> I32:
    """Small letters above their capitals, where Wikimedia raises them: not ß, nor Georgian."""
    everything = np.arange(_LAST_CASED, dtype="<u4").tobytes().decode("utf-32-le", "ignore")
    blocks = (everything[at : at + 128] for at in range(0, len(everything), 128))
    letters = "".join(block for block in blocks if block.upper() != block)
    pairs = [
        (ord(letter), ord(capital))
        for letter in letters
        if len(capital := letter.upper()) == 1 and capital != letter
        if ord(letter) not in _GEORGIAN
    ]
    return np.array(pairs, np.int32).T.copy()


_SMALL, _CAPITAL = _case_pairs()
_UPPER = np.unique([code for code in _CAPITAL if len(chr(code).lower()) == 1]).astype(np.int32)
_LOWER = np.array([ord(chr(code).lower()) for code in _UPPER], np.int32)
RAISED = dict(zip(_SMALL.tolist(), _CAPITAL.tolist(), strict=True))


@inner
def peek(data: U8, at: int) -> int:
    """The byte at `at`, or 0 outside the data."""
    return int(data[at]) + 0 if 0 <= at < len(data) else 0


@inner
def is_a(byte: int, classes: int) -> bool:
    return bool(c.CLASSES[byte] & classes)


@inner
def find(data: U8, at: int, end: int, byte: int) -> int:
    while at < end and data[np.uint64(at)] != byte:
        at += 1
    return at


@inner
def seek(data: U8, at: int, end: int, classes: int) -> int:
    """The first byte of any of these classes."""
    while at < end and not c.CLASSES[data[np.uint64(at)]] & classes:
        at += 1
    return at


@inner
def skip(data: U8, at: int, end: int, classes: int) -> int:
    """The first byte of none of these classes."""
    while at < end and c.CLASSES[data[np.uint64(at)]] & classes:
        at += 1
    return at


@inner
def skip_back(data: U8, start: int, end: int, classes: int) -> int:
    """Where the span ends without its trailing bytes of these classes."""
    while end > start and c.CLASSES[data[np.uint64(end - 1)]] & classes:
        end -= 1
    return end


@inner
def skip_run(data: U8, at: int, end: int, byte: int) -> int:
    while at < end and data[np.uint64(at)] == byte:
        at += 1
    return at


@inner
def trimmed(data: U8, start: int, end: int) -> tuple[int, int]:
    start = skip(data, start, end, c.IS_BLANK)
    return start, skip_back(data, start, end, c.IS_BLANK)


@inner
def copy(source: U8, start: int, end: int, target: U8, at: int) -> int:
    """Copy a span, forwards, to `target[at:]`. Returns where it ends there."""
    for step in range(end - start):
        target[np.uint64(at + step)] = source[np.uint64(start + step)]
    return at + end - start


@inner
def contains(data: U8, start: int, end: int, word: U8) -> bool:
    for at in range(start, end - len(word) + 1):
        length = 0
        while length < len(word) and data[at + length] == word[length]:
            length += 1
        if length == len(word):
            return True
    return False


@inner
def read_character(data: U8, at: int, end: int) -> tuple[int, int]:
    """The code point at `at`, and where the next one starts."""
    code = int(data[at]) + 0
    if code < 0xC2 or code > 0xF4:
        return code, at + 1
    length = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    if at + length > end:
        return code, at + 1
    code &= 0x7F >> length
    for step in range(1, length):
        code = code << 6 | int(data[at + step]) & 0x3F
    return code, at + length


@inner
def raised(code: int) -> int:
    """The capital of a letter."""
    if code < 0x80:
        return code - c.CASE_BIT if 0x61 <= code <= 0x7A else code
    place = lower_bound(_SMALL, 0, len(_SMALL) - 1, code)
    return int(_CAPITAL[place]) if _SMALL[place] == code else code


@inner
def lowered(code: int) -> int:
    """The small form of a letter."""
    place = lower_bound(_UPPER, 0, len(_UPPER) - 1, code)
    return int(_LOWER[place]) if _UPPER[place] == code else code


@inner
def is_space(code: int) -> bool:
    if code < 0x1680:
        return code == c.SPACE or 9 <= code <= 13 or code == 0xA0 or code == 0x85
    return 0x2000 <= code <= 0x200A or code in (0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000)


@inner
def is_invisible(code: int) -> bool:
    """Controls, the soft hyphen and direction marks."""
    return code < c.SPACE or code == 0xAD or 0x200E <= code <= 0x200F or 0x202A <= code <= 0x202E
