"""Which characters are only another way to write others. The tables are `unicodedata`'s."""

import functools
import unicodedata
from collections.abc import Iterator
from itertools import chain

# Kinds of compatibility decomposition that change only a character's look. Superscripts, fractions
# and enclosed forms are left alone: "10²" is not "102", and "Windows™" is not "WindowsTM".
_LOOKS = ("<wide>", "<narrow>", "<small>", "<vertical>", "<font>", "<sub>", "<compat>")
_ARABIC_SHAPES = ("<isolated>", "<initial>", "<medial>", "<final>")
# Thai, Lao, Tibetan and Korean letters that have such a decomposition but are the usual spelling.
_USUAL_SPELLINGS = ((0x0E00, 0x0FFF), (0x3131, 0x318E))
# Variation selectors and the grapheme joiner: marks that are not seen.
_UNSEEN_MARKS = ((0x034F, 0x034F), (0x180B, 0x180F), (0xFE00, 0xFE0F), (0xE0100, 0xE01EF))
# The basic plane without its ideographs, Korean syllables and private use, which are all plain.
_IRREGULAR_BLOCKS = ((0, 0x3400), (0xA490, 0xAC00), (0xD800, 0xE000), (0xF900, 0x10000))

EM_DASH, SOFT_HYPHEN = "\u2014", "\u00ad"
_PUNCTUATION = {
    character: plain
    for plain, characters in {
        "'": "‘’‚‛‹›′´ʼ",
        '"': "“”„‟«»″",
        "-": "\u2010\u2011\u2012\u2013\u2212",
        EM_DASH: "\u2015\u2e3a\u2e3b",
        "\t": "\t",
        "\n": "\n\r\v\x85\u2028",
        "\n\n": "\f\u2029",
    }.items()
    for character in characters
}


@functools.lru_cache(1 << 14)
def plain_form(character: str) -> str:
    """The usual way to write a character: "fi" for its ligature, "" for a zero-width space."""
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    category = unicodedata.category(character)
    if category in ("Zs", "Cc"):
        return " "
    if category == "Cf" or _is_within(character, _UNSEEN_MARKS):
        return ""
    if category == "Cs":
        return "\ufffd"
    is_variant = unicodedata.decomposition(character).startswith(_LOOKS + _ARABIC_SHAPES)
    if is_variant and category != "Sk" and not _is_within(character, _USUAL_SPELLINGS):
        usual = unicodedata.normalize("NFKC", character)
    else:
        usual = unicodedata.normalize("NFC", character)
    return character if usual == character else "".join(map(plain_form, usual))


@functools.cache
def variants() -> str:
    """Every character of the basic plane that has a plainer form."""
    suspects = (
        c
        for c in _irregular_characters()
        if c in _PUNCTUATION or not c.isprintable() or unicodedata.decomposition(c)
    )
    unseen = (chr(point) for first, last in _UNSEEN_MARKS[:-1] for point in range(first, last + 1))
    return "".join(c for c in sorted({*suspects, *unseen}) if plain_form(c) != c)


@functools.cache
def marks() -> str:
    """Those characters of the basic plane that may combine with the one before them."""
    korean = map(chr, range(0x1160, 0x1200))
    return "".join(
        [*(c for c in _irregular_characters() if unicodedata.category(c)[0] == "M"), *korean]
    )


def _irregular_characters() -> Iterator[str]:
    return map(chr, chain.from_iterable(range(*block) for block in _IRREGULAR_BLOCKS))


def _is_within(character: str, ranges: tuple[tuple[int, int], ...]) -> bool:
    return any(first <= ord(character) <= last for first, last in ranges)
