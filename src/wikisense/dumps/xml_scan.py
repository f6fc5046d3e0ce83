"""Kernels that find the fields of each `<page>` and undo XML's escaping.

A general XML parser takes several times as long, and holds the GIL to hand over each field.
Both kernels return a negative number, `-1 - position`, at the first thing that is not XML.
"""

import numpy as np

from wikisense._core.arrays import I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import hash_span, same_bytes
from wikisense.text.utf8 import checked_length, encode

# A page's fields. Those from REVISION on belong to its newest revision.
TITLE, NAMESPACE, PAGE_ID, REDIRECT, REVISION, TIMESTAMP, MODEL, TEXT = range(8)
FIELD_COUNT = 8
OUT_OF_ROOM = -(1 << 62)
_NO_FIELD = -1
_DEEPEST = 16
_LONGEST_ENTITY = 32  # with room for leading zeros


def _code(name: bytes) -> int:
    return hash_span(np.frombuffer(name, np.uint8), 0, len(name))


_ROOT_TAG, _PAGE_TAG, _REVISION_TAG = map(_code, (b"mediawiki", b"page", b"revision"))
_PAGE_FIELDS = tuple(map(_code, (b"title", b"ns", b"id", b"redirect")))
_REVISION_FIELDS = tuple(map(_code, (b"id", b"timestamp", b"model", b"text")))
_ENTITIES = tuple(map(_code, (b"quot", b"lt", b"gt", b"amp", b"apos")))
_ENTITY_BYTES = tuple(b"\"<>&'")
_COMMENT, _COMMENT_END, _CDATA, _CDATA_END, _INSTRUCTION_END, _TITLE_ATTRIBUTE = (
    np.frombuffer(text, np.uint8)
    for text in (b"<!--", b"-->", b"<![CDATA[", b"]]>", b"?>", b"title=")
)
_LESS, _GREATER, _SLASH, _BANG, _QUERY, _COLON, _QUOTE, _APOSTROPHE = b"<>/!?:\"'"
_AMPERSAND, _HASH, _SEMICOLON, _RETURN, _NEWLINE, _SPACE, _X, _ZERO, _A = b"&#;\r\n x0a"
_PLAIN = np.array([0 < byte < 128 and byte not in b"&\r" for byte in range(256)])


@kernel
def find_fields(xml: U8, spans: Out[I64]) -> int:
    """Fill `spans[page, field]` with a start and an end, and return the number of pages.

    Returns OUT_OF_ROOM if `spans` is too short. It starts as zeros, and its last row is a
    spare that holds the revision being read.
    """
    names = np.zeros(_DEEPEST, np.int64)
    starts = np.zeros(_DEEPEST, np.int64)
    pages = depth = 0
    at = _find_byte(xml, 0, _LESS)
    while at < len(xml):
        end = _end_of_markup(xml, at)
        if end < 0 or depth == _DEEPEST:
            return -1 - at
        if pages == len(spans) - 1:
            return OUT_OF_ROOM
        name = _local_name(xml, at)
        # Dumps that were joined end to end repeat their root element.
        if xml[at + 1] in (_BANG, _QUERY) or (depth == 0 and name == _ROOT_TAG):
            at = _find_byte(xml, end, _LESS)
            continue
        closes = xml[at + 1] == _SLASH
        if not closes:
            names[depth], starts[depth] = name, at
            depth += 1
        if closes or xml[end - 2] == _SLASH:
            depth -= 1
            if depth < 0 or names[depth] != name:
                return -1 - at
            if names[0] == _PAGE_TAG:
                _record(xml, names[: depth + 1], starts[depth], at, spans[pages], spans[-1])
                pages += depth == 0
        at = _find_byte(xml, end, _LESS)
    return pages if depth == 0 else -1 - starts[depth - 1]


@inner
def _record(xml: U8, path: I64, opening: int, closing: int, page: I64, revision: I64) -> None:
    """Note the element that has just closed, if it is a field or a revision."""
    field = _NO_FIELD
    for number in range(len(_PAGE_FIELDS)):
        if len(path) == 2 and path[1] == _PAGE_FIELDS[number]:
            field = number
        elif len(path) == 3 and path[1] == _REVISION_TAG and path[2] == _REVISION_FIELDS[number]:
            field = REVISION + number
    if field == REDIRECT:
        page[field, 0], page[field, 1] = _title_attribute(xml, opening)
    elif field != _NO_FIELD:
        row = revision if field >= REVISION else page
        row[field, 0], row[field, 1] = min(_end_of_markup(xml, opening), closing), closing
    elif len(path) == 2 and path[1] == _REVISION_TAG:
        newer = _time(xml, revision) >= _time(xml, page)
        for field in range(REVISION, FIELD_COUNT):
            for side in range(2):
                if newer:
                    page[field, side] = revision[field, side]
                revision[field, side] = 0


@inner
def _time(xml: U8, fields: I64) -> int:
    return _digits(xml[fields[TIMESTAMP, 0] : fields[TIMESTAMP, 1]])


@inner
def _digits(text: U8) -> int:
    number = 0
    for byte in text:
        if _ZERO <= byte <= _ZERO + 9 and number < 10**17:
            number = 10 * number + byte - _ZERO
    return number


@kernel
def read_digits(data: U8, starts: I64, ends: I64, numbers: Out[I64]) -> None:
    """The digits of each span as one number: 2016-12-01T00:00:00Z gives 20161201000000."""
    for span in range(len(numbers)):
        numbers[span] = _digits(data[starts[span] : ends[span]])


@inner
def _find_byte(xml: U8, at: int, wanted: int) -> int:
    # A block with no early exit compiles to vector instructions.
    while at + 64 <= len(xml):
        block, found = xml[at : at + 64], False
        for step in range(64):
            found |= block[step] == wanted
        if found:
            break
        at += 64
    while at < len(xml) and xml[at] != wanted:
        at += 1
    return at


@inner
def _starts_with(xml: U8, at: int, wanted: U8) -> bool:
    return same_bytes(xml[at : at + len(wanted)], wanted)


@inner
def _after(xml: U8, at: int, wanted: U8) -> int:
    """The position after the next `wanted`, or -1."""
    while at < len(xml) and not _starts_with(xml, at, wanted):
        at = _find_byte(xml, at + 1, wanted[0])
    return at + len(wanted) if at < len(xml) else -1


@inner
def _end_of_markup(xml: U8, at: int) -> int:
    """The position after the tag, comment or CDATA section that starts at `at`, or -1."""
    if at + 2 >= len(xml):
        return -1
    if xml[at + 1] == _QUERY:
        return _after(xml, at + 2, _INSTRUCTION_END)
    if xml[at + 1] == _BANG:
        if _starts_with(xml, at, _CDATA):
            return _after(xml, at, _CDATA_END)
        return _after(xml, at + 4, _COMMENT_END) if _starts_with(xml, at, _COMMENT) else -1
    at += 1
    while at < len(xml) and xml[at] != _LESS:
        if xml[at] == _GREATER:
            return at + 1
        if xml[at] in (_QUOTE, _APOSTROPHE):
            at = _find_byte(xml, at + 1, xml[at])
        at += 1
    return -1


@inner
def _local_name(xml: U8, at: int) -> int:
    start = end = at + 1 + (xml[at + 1] == _SLASH)
    while xml[end] > _SPACE and xml[end] not in (_SLASH, _GREATER):
        end += 1
        if xml[end - 1] == _COLON:
            start = end
    return hash_span(xml, start, end)


@inner
def _title_attribute(xml: U8, opening: int) -> tuple[int, int]:
    """The span of the tag's title. Without one it is empty, but not at 0 as an absent field is."""
    tag = xml[: _end_of_markup(xml, opening)]
    quote = _after(tag, opening, _TITLE_ATTRIBUTE)
    if quote < 0:
        return opening, opening
    return quote + 1, _find_byte(tag, quote + 1, tag[quote])


@kernel
def unescape(xml: U8, starts: I64, ends: I64, out: Out[U8], offsets: Out[I64]) -> int:
    """Write the text of each span to `out`, bounded by `offsets`, checking that it is UTF-8."""
    offsets[0] = 0
    for span in range(len(starts)):
        written = _unescape(xml[starts[span] : ends[span]], out[offsets[span] :])
        if written < 0:
            return written - int(starts[span])
        offsets[span + 1] = offsets[span] + written
    return 0


@inner
def _unescape(text: U8, out: U8) -> int:
    at = written = 0
    while at < len(text):
        stop, end, escaped = _find_byte(text, at, _LESS), 0, True
        if stop > at:
            end = stop
        elif _starts_with(text, at, _CDATA):
            end = _end_of_markup(text, at)
            at, stop, escaped = at + len(_CDATA), end - len(_CDATA_END), False
        elif at + 1 < len(text) and text[at + 1] in (_BANG, _QUERY):
            end = _end_of_markup(text, at)
        if end <= 0:
            return -1 - at
        length = _copy_characters(text[at:stop], out[written:], escaped)
        if length < 0:
            return length - at
        at, written = end, written + length
    return written


@inner
def _copy_characters(text: U8, out: U8, escaped: bool) -> int:
    at = written = 0
    while True:
        plain = _copy_plain(text[at:], out[written:])
        at, written = at + plain, written + plain
        if at == len(text):
            return written
        if text[at] == _AMPERSAND and escaped:
            point, step = _entity(text[at : at + _LONGEST_ENTITY])
            written = encode(point, out, written)
        elif text[at] == _RETURN:
            out[written], step = _NEWLINE, 1
            written += at + 1 == len(text) or text[at + 1] != _NEWLINE
        else:
            step = checked_length(text, at)
            for offset in range(step):
                out[written + offset] = text[at + offset]
            written += step
        if step == 0:
            return -1 - at
        at += step


@inner
def _copy_plain(text: U8, out: U8) -> int:
    """Copy up to the first byte that needs a closer look, and return how many there were."""
    for at in range(len(text)):
        if not _PLAIN[text[at]]:
            return at
        out[at] = text[at]
    return len(text)


@inner
def _entity(text: U8) -> tuple[int, int]:
    """The code point and length of the entity that `text` starts with; a length of 0 if none."""
    end = _find_byte(text, 0, _SEMICOLON)
    if end == len(text):
        return 0, 0
    if text[1] != _HASH:
        name = hash_span(text, 1, end)
        for number in range(len(_ENTITIES)):
            if name == _ENTITIES[number]:
                return _ENTITY_BYTES[number], end + 1
        return 0, 0
    base, point = 16 if text[2] == _X else 10, 0
    for byte in text[2 + (base == 16) : end]:
        digit = byte - _ZERO if byte <= _ZERO + 9 else (byte | 32) - _A + 10
        if not 0 <= digit < base or point > 0x10FFFF:
            return 0, 0
        point = point * base + digit
    return (point, end + 1) if 0 < point <= 0x10FFFF and not 0xD800 <= point < 0xE000 else (0, 0)
