"""UTF-8 for kernels."""

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner


@inner
def decode(data: U8, at: int) -> tuple[int, int]:
    """The code point that starts at `at`, and its length. Never reads past the end."""
    lead = int(data[at])
    length = 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0)
    if length == 1 or at + length > len(data):
        return lead, 1
    point = lead & (0xFF >> (length + 1))
    for byte in data[at + 1 : at + length]:
        point = (point << 6) | (byte & 0x3F)
    return point, length


@inner
def encode(point: int, out: U8, at: int) -> int:
    """Write a code point at `at`, and return the position after it."""
    length = encoded_length(point)
    if length == 1:
        out[at] = point
        return at + 1
    for offset in range(length - 1, 0, -1):
        out[at + offset] = 0x80 | (point & 0x3F)
        point >>= 6
    out[at] = ((0xFF00 >> length) & 0xFF) | point
    return at + length


@inner
def encoded_length(point: int) -> int:
    return 1 + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)


@inner
def checked_length(data: U8, at: int) -> int:
    """The length of the character at `at`; 0 if it is NUL or not well-formed."""
    point, length = decode(data, at)
    for byte in data[at + 1 : at + length]:
        if byte & 0xC0 != 0x80:
            return 0
    is_character = 0 < point <= 0x10FFFF and not 0xD800 <= point < 0xE000 and data[at] < 0xF8
    return length if is_character and encoded_length(point) == length else 0
