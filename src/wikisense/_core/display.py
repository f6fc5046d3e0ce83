"""How results show in notebooks: as tables and highlighted text, escaped and of bounded size."""

import dataclasses
import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

_ROWS, _ROWS_UNFOLDED, _TEXTS, _MARKS, _ITEMS_IN_A_CELL, _ITEMS_IN_A_FIELD = 60, 10, 5, 200, 4, 30
_CELL_CHARACTERS, _FIELD_CHARACTERS, _CONTEXT_CHARACTERS, _WHOLE_TEXT = 300, 3000, 60, 5000
# Only these become links: a URL from a dump or an alias file could be a script.
WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]{1,1000}", re.I)
# A URL shows as its title's link.
_NO_COLUMNS = ("url", "page_id", "revision")
_HUES = {"PER": 270, "ORG": 190, "LOC": 30, "MISC": 110}
_LEFT = 'style="text-align:left;vertical-align:top"'


class Results(list[T]):
    """A list of results, which a notebook shows as a table. It pickles as a plain list."""

    __slots__ = ()
    _most_shown = _ROWS

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)

    def _repr_html_(self) -> str:
        return _framed(self._html())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """A notebook saves this plain form beside the HTML, so it is bounded too."""
        printer.pretty(self[: self._most_shown])
        if len(self) > self._most_shown:
            printer.text(f" and {len(self) - self._most_shown:,} more")

    def _html(self) -> str:
        return _table(self) if self else _note("Nothing found.")


class Highlighted(Results[T]):
    """Mentions, entities or clusters of spans, which a notebook shows in their text."""

    __slots__ = ("_text",)

    def __init__(self, items: Iterable[T] = (), text: str | Callable[[], str] = "") -> None:
        list.__init__(self, items)
        self._text = text

    def _html(self) -> str:
        text = self._text if isinstance(self._text, str) else self._text()
        marks = sorted(_marks_of(self), key=lambda mark: (mark.start, -mark.end))
        shown = _highlighted(text, marks[:_MARKS]) + _more(len(marks) - _MARKS)
        if not self:
            return shown + _note("Nothing found.")
        if all(map(dataclasses.is_dataclass, self)):
            return shown + _folded(f"Table of {len(self):,}", _table(self))
        return shown


class PerText(Results[list[T]]):
    """A list of results for each text of a batch. A notebook shows the first few."""

    __slots__ = ()
    _most_shown = _TEXTS

    def _html(self) -> str:
        shown = (
            _note(f"[{place}]") + (item._html() if isinstance(item, Results) else _cell(item))
            for place, item in enumerate(self[:_TEXTS])
        )
        return "".join(shown) + _more(len(self) - _TEXTS) if self else _note("No texts.")


def record_html(record: Any) -> str:
    """One result: its title as a heading, then each field that has a value. Long ones fold."""
    fields = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    heading = ""
    if title := fields.pop("title", None):
        heading = f"<p><big><b>{_linked(_cell(title), fields.pop('url', None))}</b></big></p>"
    rows = ((name, _field(value)) for name, value in fields.items() if not _is_empty(value))
    return _framed(heading + _facts(rows))


def _field(value: Any) -> str:
    if isinstance(value, str):
        shown = f'<div style="white-space:pre-wrap">{_escaped(value, _FIELD_CHARACTERS)}</div>'
        is_long = len(value) > 2 * _CELL_CHARACTERS
        return _folded(f"{len(value):,} characters", shown) if is_long else shown
    if isinstance(value, dict):
        shown = _facts((key, _cell(value[key])) for key in list(value)[:_ROWS])
        shown += _more(len(value) - _ROWS)
    elif isinstance(value, list) and dataclasses.is_dataclass(value[0]):
        shown = _table(value)
    elif isinstance(value, list) and isinstance(value[0], list):
        paths = (_cell(path, _ITEMS_IN_A_FIELD, " → ") for path in value[:_ROWS])
        shown = "<br>".join(paths) + _more(len(value) - _ROWS)
    else:
        return _cell(value, _ITEMS_IN_A_FIELD)
    return _folded(f"{len(value):,} items", shown) if len(value) > _ROWS_UNFOLDED else shown


def _facts(rows: Iterable[tuple[Any, str]]) -> str:
    lines = (f"<tr><th {_LEFT}>{_cell(name)}</th><td {_LEFT}>{v}</td></tr>" for name, v in rows)
    return f'<table style="margin-left:0">{"".join(lines)}</table>'


def _table(records: Sequence[Any]) -> str:
    shown = records[:_ROWS]
    columns = _columns(shown)
    lines = ["".join(f"<th {_LEFT}>{name}</th>" for name in ["", *columns])]
    for place, record in enumerate(shown):
        cells = (_column_cell(record, name, values[place]) for name, values in columns.items())
        lines.append(f"<th {_LEFT}>{place}</th>" + "".join(f"<td {_LEFT}>{c}</td>" for c in cells))
    head, *body = (f"<tr>{line}</tr>" for line in lines)
    table = f"<thead>{head}</thead><tbody>{''.join(body)}</tbody>"
    return f'<table style="margin-left:0">{table}</table>{_more(len(records) - _ROWS)}'


def _columns(records: Sequence[Any]) -> dict[str, list[Any]]:
    """The fields that say something. A caller may have put anything into the list."""
    if len({type(record) for record in records}) > 1 or not dataclasses.is_dataclass(records[0]):
        return {"item": list(records)}
    columns = {
        field.name: [getattr(record, field.name) for record in records]
        for field in dataclasses.fields(records[0])
        if (field.repr or field.name == "summary") and field.name not in _NO_COLUMNS
    }
    if columns.get("id") == columns.get("title"):
        columns.pop("id", None)
    return {name: values for name, values in columns.items() if not all(map(_is_empty, values))}


def _column_cell(record: Any, name: str, value: Any) -> str:
    if name == "share":
        width = 6 * min(max(value, 0), 1)
        style = f"display:inline-block;height:.7em;width:{width:.2f}em;background:{_tint(215, 0.8)}"
        return f'<span style="white-space:nowrap"><span style="{style}"></span> {value:.0%}</span>'
    return _linked(_cell(value), getattr(record, "url", None) if name == "title" else None)


def _cell(value: Any, most: int = _ITEMS_IN_A_CELL, between: str = "; ") -> str:
    if isinstance(value, list | tuple):
        items = [_cell(item) for item in value[:most]]
        return between.join(items + ["…"] * (len(value) > most))
    if dataclasses.is_dataclass(value):
        return _cell(getattr(value, dataclasses.fields(value)[0].name))
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else _escaped(str(value), _CELL_CHARACTERS)


class _Mark(NamedTuple):
    start: int
    end: int
    hue: int
    label: str = ""
    tip: str = ""
    url: str | None = None


def _marks_of(items: Iterable[Any]) -> Iterator[_Mark]:
    for place, item in enumerate(items):
        if isinstance(item, list):
            # Steps of the golden angle keep neighbouring clusters' colours apart.
            yield from (_Mark(start, end, place * 137 % 360, str(place)) for start, end in item)
        elif hasattr(item, "salience"):
            hue, tip = _HUES.get(item.type, 55), item.title or item.name
            yield from (_Mark(a, b, hue, item.type or "", tip, item.url) for a, b in item.spans)
        elif hasattr(item, "label"):
            yield _Mark(item.start, item.end, _HUES.get(item.label, 55), item.label)
        elif hasattr(item, "confidence"):
            title = item.title or "no page"
            label = "" if title.casefold() == item.text.casefold() else title
            tip = f"{title}: {item.confidence:.0%}"
            hue = _HUES.get(item.type, 215) if item.title else 0
            yield _Mark(item.start, item.end, hue, label, tip, item.url)


def _highlighted(text: str, marks: Iterable[_Mark]) -> str:
    """Marks may nest. One that crosses another's end is cut there."""
    pieces: list[str] = []
    opened: list[_Mark] = []
    at, context = 0, _WHOLE_TEXT if len(text) <= _WHOLE_TEXT else _CONTEXT_CHARACTERS

    def advance(end: int) -> None:
        nonlocal at
        if end - at > 3 * context:
            head, tail = text[at : at + context], text[end - context : end]
            piece = f"{head.rsplit(' ', 1)[0]} […] {tail.split(' ', 1)[-1]}"
        else:
            piece = text[at:end]
        pieces.append(_linked(html.escape(piece), opened[-1].url if opened else None))
        at = end

    def close_until(place: int) -> None:
        while opened and opened[-1].end <= place:
            advance(opened[-1].end)
            label = _cell(opened.pop().label)
            style = "font-size:.7em;font-weight:bold;margin-left:.4em"
            pieces.append(f'<small style="{style}">{label}</small></mark>' if label else "</mark>")

    for mark in marks:
        close_until(mark.start)
        advance(mark.start)
        opened.append(mark._replace(end=min(mark.end, opened[-1].end if opened else len(text))))
        style = f"background:{_tint(mark.hue, 0.3)};color:inherit;padding:.1em .2em"
        pieces.append(f'<mark style="{style};border-radius:.3em" title="{_cell(mark.tip)}">')
    close_until(len(text))
    advance(len(text))
    style = "white-space:pre-wrap;line-height:1.9;max-height:30em;overflow-y:auto"
    return f'<div dir="auto" style="{style}">{"".join(pieces)}</div>'


def _framed(inside: str) -> str:
    """The classes keep MathJax from reading dollar signs. A lone surrogate cannot be saved."""
    encodable = inside.encode(errors="replace").decode()
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{encodable}</div>'


def _linked(shown: str, url: object) -> str:
    if not (shown and isinstance(url, str) and WEB_ADDRESS.fullmatch(url)):
        return shown
    return (
        f'<a href="{html.escape(url)}" target="_blank" rel="noopener noreferrer" '
        f'style="color:inherit;text-decoration:underline">{shown}</a>'
    )


def _tint(hue: int, opacity: float) -> str:
    """Translucent, so that the theme's own text colour stays legible on it, light or dark."""
    return f"hsla({hue},80%,50%,{opacity})"


def _escaped(text: str, most: int) -> str:
    return html.escape(text if len(text) <= most else text[:most] + "…")


def _folded(summary: str, inside: str) -> str:
    return f'<details><summary style="cursor:pointer">{summary}</summary>{inside}</details>'


def _more(count: int) -> str:
    return _note(f"… and {count:,} more") if count > 0 else ""


def _note(text: str) -> str:
    return f'<div style="opacity:.75;margin:.4em 0">{text}</div>'


def _is_empty(value: Any) -> bool:
    return value is None or value is False or (isinstance(value, str | list | dict) and not value)
