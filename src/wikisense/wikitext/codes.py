"""Names for bytes, and the classes that they belong to.

The first pass leaves signals for the second in bytes that text cannot hold: control characters,
which XML forbids, and those that UTF-8 never uses.

Kernels write `data[at] + 0` to widen a byte, so that each callee is compiled for one type only.
"""

import string

import numpy as np

from wikisense._core.arrays import U8

NEWLINE, SPACE, TAB, BANG, HASH, PERCENT, AMPERSAND, APOSTROPHE = b"\n \t!#%&'"
STAR, PLUS, COMMA, MINUS, DOT, SLASH, COLON, SEMICOLON = b"*+,-./:;"
EQUALS, BACKSLASH, CARET, UNDERSCORE, PIPE, ZERO, SMALL_X = b"=\\^_|0x"
LEFT_PAREN, RIGHT_PAREN, LEFT_BRACKET, RIGHT_BRACKET = b"()[]"
LEFT_BRACE, RIGHT_BRACE, LESS, GREATER = b"{}<>"
QUOTE, QUESTION_MARK, SMALL_A, SMALL_E, SMALL_Z = b'"?aez'
LATIN_1_LEAD = 0xC2  # starts the no-break space and the soft hyphen
CASE_BIT = 0x20

GAP = 1  # something was dropped here, so the punctuation around may need mending
JOIN = 2  # writes nothing, but keeps its neighbours from being read as one piece of markup
HELD_PIPE, HELD_EQUALS = 3, 4  # from an inner template: they must not split the outer one
BREAK, BLOCK, ITEM, VERSE, VERSE_END = 5, 6, 7, 8, 11
INFOBOX, NOTE, GALLERY, CLOSE, FIELD, VALUE = range(14, 20)  # CLOSE ends any of the first three
TABLE, INFOBOX_TABLE, TABLE_END, ROW, CELL, HEADER_CELL, TABLE_CAPTION = range(20, 27)

# Signals to the first pass, in its source: from template expansion, and from the reading of tabs.
SOURCE_PIPE, SOURCE_EQUALS, SOURCE_BLOCK = _SOURCE_SIGNALS = b"\xc0\xc1\xf5"

_MARKUP = b"[]{}|'=*#:;!_"
_STAND_INS = bytes([0xC0, 0xC1, *range(0xF5, 0x100)])
_CONTROLS = bytes(range(32))
_HELD = bytes([HELD_PIPE, HELD_EQUALS])


def _translation(old: bytes, new: bytes) -> U8:
    return np.frombuffer(bytes.maketrans(old, new), np.uint8)


# Text inside <nowiki> has stand-ins for its markup characters until it is written out.
TO_LITERAL = _translation(_MARKUP + _CONTROLS, _STAND_INS + b" " * 32)
FROM_LITERAL = _translation(_STAND_INS, _MARKUP)
HOLD = _translation(b"|=", _HELD)
FROM_SOURCE = _translation(_SOURCE_SIGNALS + b"\t", _HELD + bytes([BLOCK, SPACE]))
TO_PLAIN = _translation(_SOURCE_SIGNALS, b"|= ")
RELEASE = _translation(_HELD, b"|=")

CLASSES = np.zeros(256, np.int32)


def _new_class(members: bytes) -> int:
    bit = 1 << int(CLASSES.max()).bit_length()
    CLASSES[list(members)] |= bit
    return bit


IS_SPACE = _new_class(b" ")
IS_NEWLINE = _new_class(b"\n")
IS_GAP = _new_class(bytes([GAP]))
IS_JOIN = _new_class(bytes([JOIN]))
IS_DIGIT = _new_class(string.digits.encode())
IS_LETTER = _new_class(string.ascii_letters.encode())
IS_BULLET = _new_class(b"*#:;")
IS_CLAUSE_END = _new_class(b",;:")
IS_INDENT = _new_class(bytes([COLON, BLOCK]))
IS_BREAK = _new_class(bytes([BREAK, BLOCK]))
IS_ANGLE = _new_class(b"<>")
IS_BRACKET = _new_class(b"[]")
IS_BRACE = _new_class(b"{}")
IS_PIPE = _new_class(b"|")
IS_BANG = _new_class(b"!")
IS_EQUALS = _new_class(b"=")
HUGS_LEFT = _new_class(b",.)")
IS_OPERATOR = _new_class(b"+-=,/")
IS_OPENER = _new_class(bytes([INFOBOX, NOTE, GALLERY]))
IS_STRUCTURE = _new_class(bytes(range(INFOBOX, VALUE + 1)))
IS_CONTROL = _new_class(_CONTROLS + _STAND_INS)
ENDS_SOURCE_RUN = _new_class(b"<{}" + _SOURCE_SIGNALS + _CONTROLS.replace(b"\n", b""))
ENDS_TEXT_RUN = _new_class(b"[]{}|!'&_\xc2" + _CONTROLS + _STAND_INS)
ENDS_TITLE_RUN = _new_class(b"#%&_\xc2\xe1\xe2\xe3" + _CONTROLS)

IS_WHITE = IS_SPACE | IS_NEWLINE
IS_VOID = IS_SPACE | IS_GAP | IS_JOIN
IS_BLANK = IS_VOID | IS_NEWLINE
ENDS_LINE = IS_NEWLINE | IS_STRUCTURE
