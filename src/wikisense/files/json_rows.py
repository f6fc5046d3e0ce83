"""The one writer of JSON Lines from Python's objects."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

# JSON allows these line breaks unescaped, but readers that split lines would cut there.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")
_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def json_text(rows: Iterable[Mapping[str, Any]]) -> str:
    text = "".join([_json(row) + "\n" for row in rows])
    for mark in _LINE_BREAKS:
        text = text.replace(mark, f"\\u{ord(mark):04x}")
    return text
