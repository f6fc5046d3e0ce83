"""Moves a rendered page from the scanner's buffers into the arrays of its batch."""

from wikisense._core.arrays import I64, U8, Array
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import Strings, hash_span
from wikisense.wikitext import codes as c
from wikisense.wikitext import writing as w
from wikisense.wikitext.arguments import are_equal
from wikisense.wikitext.reading import copy, skip_back
from wikisense.wikitext.scanned import (
    MARK_END,
    MARK_KIND,
    MARK_LEVEL,
    MARK_START,
    MarkKind,
    ScannedPages,
)
from wikisense.wikitext.state import LACKS_BYTES, LACKS_ROWS, LINK_ROW, REDIRECT_ROW, State

_LAST_LINE_MARK = int(MarkKind.LIST_ITEM)
# Only names made to collide take this many; a repeat among those is then kept.
_PROBES = 64


@inner
def collect(s: State, out: U8, rows: Array, seen: I64, page: int, batch: ScannedPages) -> None:
    """Append page number `page`, or set `s.lacks`."""
    part = len(out) // 3
    is_redirect = s.row_count > 0 and rows[0].kind == REDIRECT_ROW
    text_end = 0 if is_redirect else skip_back(out, 0, s.end, c.IS_WHITE)
    asides_end = part + 1 if is_redirect else s.other_end
    first_link, first_mark = batch.link_offsets[page], batch.mark_offsets[page]
    target_bytes = s.targets_end - 2 * part
    if first_link + s.row_count > len(batch.link_kinds) or first_mark + s.row_count > len(
        batch.marks
    ):
        s.lacks = LACKS_ROWS
    elif not (
        _fits(batch.bodies, page, text_end + asides_end - part)
        and _fits(batch.redirects, page, target_bytes if is_redirect else 0)
        and _fits(batch.link_targets, first_link, target_bytes)
    ):
        s.lacks = LACKS_BYTES
    if s.lacks:
        return
    # The asides follow the text after a newline, and lose their last one.
    at = copy(out, 0, text_end, batch.bodies.data, batch.bodies.offsets[page])
    batch.bodies.offsets[page + 1] = copy(out, part, asides_end - 1, batch.bodies.data, at)
    batch.text_lengths[page] = text_end
    batch.is_disambiguation[page] = s.is_disambiguation != 0 and not is_redirect
    batch.is_hidden[page], s.is_hidden = s.is_hidden != 0, 0
    _append(batch.redirects, page, out, 2 * part, rows[0].level + 0 if is_redirect else 0)
    _place_rows(rows[: s.row_count], part, text_end, text_end + asides_end - 1 - part)
    _collect_marks(rows[: 0 if is_redirect else s.row_count], page, batch)
    _collect_links(out, rows[: s.row_count], seen, page, batch)


@inner
def _fits(strings: Strings, number: int, length: int) -> bool:
    return bool(strings.offsets[number] + length <= len(strings.data))


@inner
def _append(strings: Strings, number: int, out: U8, start: int, length: int) -> None:
    at = strings.offsets[number]
    strings.offsets[number + 1] = copy(out, start, start + length, strings.data, at)


@inner
def _place_rows(rows: Array, part: int, text_end: int, body_end: int) -> None:
    """Make spans count from the start of the body."""
    for number in range(len(rows)):
        row = rows[number]
        shift, end = (text_end - part, body_end) if row.start >= part else (0, text_end)
        row.start, row.end = min(row.start + shift, end), min(row.end + shift, end)


@inner
def _collect_marks(rows: Array, page: int, batch: ScannedPages) -> None:
    marks, count = batch.marks, batch.mark_offsets[page]
    for number in range(len(rows)):
        row = rows[number]
        if row.kind < LINK_ROW and (row.kind > _LAST_LINE_MARK or row.start < row.end):
            marks[count, MARK_KIND], marks[count, MARK_LEVEL] = row.kind, row.level
            marks[count, MARK_START], marks[count, MARK_END] = row.start, row.end
            count += 1
    batch.mark_offsets[page + 1] = count


@inner
def _collect_links(out: U8, rows: Array, seen: I64, page: int, batch: ScannedPages) -> None:
    first = count = batch.link_offsets[page]
    at = 2 * (len(out) // 3)
    is_redirect = len(rows) > 0 and rows[0].kind == REDIRECT_ROW
    for number in range(len(rows)):
        row = rows[number]
        kind = row.kind - LINK_ROW
        if kind < 0:
            continue
        _append(batch.link_targets, count, out, at, row.level + 0)
        at += row.level
        if kind == w.CATEGORY or (kind == w.LANGUAGE and not is_redirect):
            row.start = row.end = 0
            is_kept = _is_new(seen, batch.link_targets, first, count)
        else:
            is_kept = row.start < row.end and not is_redirect
        if is_kept:
            batch.link_starts[count], batch.link_ends[count] = row.start, row.end
            batch.link_kinds[count] = kind
            count += 1
    batch.link_offsets[page + 1] = count


@inner
def _is_new(seen: I64, targets: Strings, first: int, link: int) -> bool:
    """Enter a link in a hash set of link numbers plus one. Earlier pages' count as empty."""
    data, offsets = targets
    start, end = offsets[link], offsets[link + 1]
    code = hash_span(data, start, end)
    for step in range(_PROBES):
        slot = (code + step) & (len(seen) - 1)
        other = seen[slot] - 1
        if other < first:
            seen[slot] = link + 1
            break
        if are_equal(data, start, end, data, offsets[other], offsets[other + 1]):
            return False
    return True
