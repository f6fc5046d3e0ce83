"""What every result that users get has in common."""

import dataclasses
import functools
import json
from collections.abc import Callable, Iterable
from typing import Any

from wikisense._core.display import record_html

_ATOMS = frozenset({str, int, float, bool, type(None)})
_Pack = Callable[[Iterable[Any]], Any]


@dataclasses.dataclass(frozen=True, slots=True)
class Result:
    """A frozen record with a JSON form."""

    def to_dict(self) -> dict[str, Any]:
        """Plain lists, dicts, strings and numbers, all the way down."""
        return _record(self, tuple)

    def to_json(self) -> str:
        """One line of JSON."""
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def _repr_html_(self) -> str:
        return record_html(self)


def plain(value: Any) -> Any:
    """The JSON form of anything that a `Wiki` returns: dicts, lists, strings, numbers and None.

    A sparse matrix becomes a list of rows, each with its `indices` and `values`.
    """
    return _plain(value, list)


def _plain(value: Any, pack_tuple: _Pack) -> Any:
    if isinstance(value, list):
        return [
            _record(item, pack_tuple) if isinstance(item, Result) else _plain(item, pack_tuple)
            for item in value
        ]
    if type(value) in _ATOMS:
        return value
    if isinstance(value, dict):
        return {_plain(key, tuple): _plain(item, pack_tuple) for key, item in value.items()}
    if isinstance(value, tuple):
        return pack_tuple([_plain(item, pack_tuple) for item in value])
    if dataclasses.is_dataclass(value):
        return _record(value, pack_tuple)
    if hasattr(value, "tocsr"):
        return [{"indices": r.indices.tolist(), "values": r.data.tolist()} for r in value.tocsr()]
    # Arrays and NumPy's scalars, without importing NumPy.
    return _plain(value.tolist(), pack_tuple) if hasattr(value, "tolist") else value


def _record(record: Any, pack_tuple: _Pack) -> dict[str, Any]:
    made = {}
    for name in _field_names(type(record)):  # type: ignore[arg-type]
        value = getattr(record, name)
        made[name] = value if type(value) in _ATOMS else _plain(value, pack_tuple)
    return made


@functools.cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))
