"""Columns as JSON Lines, spaced as Python's `json` spaces them."""

import functools
import json

import numpy as np

from wikisense._core.strings import Strings
from wikisense.export import joining
from wikisense.export.columns import DECIMALS, Column, Columns, Lists, Nullable
from wikisense.export.joining import Escapes, Piece, chosen, concatenated, digits, escaped

_COMMA = b", "


def json_lines(columns: Columns, *, ascii_only: bool = False) -> Strings:
    """A line for each row, with its newline."""
    return concatenated([*_pieces(columns, _escapes(ascii_only)), b"\n"])


@functools.cache
def _escapes(ascii_only: bool) -> Escapes:
    def escape(byte: bytes) -> bytes:
        text = json.dumps(byte.decode("latin-1"), ensure_ascii=ascii_only)
        return text[1:-1].encode("latin-1")

    escapes = Escapes.like(escape)
    if ascii_only:
        escapes.actions[0x80:] = joining.CODED
    else:
        # JSON allows Unicode's own line breaks, but readers that split lines would cut there.
        escapes.actions[[0xC2, 0xE2]] = joining.CODED_IF_LINE_BREAK
    return escapes


def _pieces(column: Column | Columns, escapes: Escapes) -> list[Piece]:
    if isinstance(column, dict):
        pieces: list[Piece] = []
        for name, values in column.items():
            pieces += [_COMMA, f'"{name}": '.encode(), *_pieces(values, escapes)]
        return [b"{", *pieces[1:], b"}"]
    if isinstance(column, Strings):
        return [b'"', escaped(column, escapes), b'"']
    if isinstance(column, Nullable):
        written = concatenated(_pieces(column.values, escapes))
        return [written.emptied(~column.present), chosen(["null", ""], column.present)]
    if isinstance(column, Lists):
        items = concatenated([*_pieces(column.items, escapes), _COMMA])
        bounds = items.offsets[column.offsets]
        ends = np.maximum(bounds[1:] - len(_COMMA), bounds[:-1])
        return [b"[", Strings.from_spans(items.data, bounds[:-1], ends), b"]"]
    if column.dtype.kind == "b":
        return [chosen(["false", "true"], column)]
    if column.dtype.kind == "f":
        whole, fraction = np.divmod(np.rint(column * 10**DECIMALS), 10**DECIMALS)
        return [digits(whole), b".", digits(fraction, DECIMALS)]
    return [digits(column)]
