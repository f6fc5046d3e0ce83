"""The YAML fields at the head of a note."""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any

import yaml

from wikisense import limits
from wikisense.errors import LimitError
from wikisense.markdown.syntax import FRONT_MATTER

# Each field's values. A nested field is named by its path, as in "author.name".
Fields = dict[str, list[str]]

_NOTHING = ("", "~", "null")
_log = logging.getLogger(__name__)


def split_front_matter(source: str, name: str) -> tuple[Fields, int]:
    """The fields, and where the text starts. `name` is the note's, for messages.

    What only looks like front matter stays part of the text.
    """
    if not (found := FRONT_MATTER.match(source)):
        return {}, 0
    try:
        # This loader makes only strings, lists and mappings, so "no" and "1.10" stay as written.
        content = yaml.load(found["yaml"], yaml.BaseLoader) or {}
        if not isinstance(content, dict):
            return {}, 0
        values = list(islice(_flattened("", content), limits.FRONT_MATTER_VALUES + 1))
    except (yaml.YAMLError, RecursionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        place = f"{name}, line {mark.line + 2}" if mark else name
        _log.warning("%s: the front matter is not YAML (%s), so it is read as text", place, problem)
        return {}, 0
    if len(values) > limits.FRONT_MATTER_VALUES:
        raise LimitError(
            f"{name}: the front matter has over {limits.FRONT_MATTER_VALUES:,} values, the limit."
        )
    fields: Fields = {}
    for field, value in values:
        if value not in _NOTHING:
            fields.setdefault(field, []).append(value)
    return fields, found.end()


def _flattened(field: str, value: Any) -> Iterator[tuple[str, str]]:
    match value:
        case dict() if value:
            for key, inner in value.items():
                yield from _flattened(f"{field}.{key}" if field else key, inner)
        case [[str(name)]]:  # How YAML reads a wiki link that is not in quotes.
            yield field, f"[[{name}]]"
        case list() if value:
            for item in value:
                yield from _flattened(field, item)
        case _:
            yield field, (value or "").strip()
