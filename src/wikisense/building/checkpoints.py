"""A task's result in one file: a named tuple of arrays, JSON values and more such tuples."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from wikisense.store.disk import replacing
from wikisense.store.mappings import mapped

_Result = TypeVar("_Result")
_ALIGNMENT = 8


@dataclass(frozen=True)
class Saved(Generic[_Result]):
    """The file holds each array's bytes, a JSON list of the leaves, and that list's length."""

    path: Path
    kind: type[_Result]

    @property
    def exists(self) -> bool:
        # After a power cut, a file that was renamed may still have lost its end.
        try:
            self.load()
        except (FileNotFoundError, ValueError):
            return False
        return True

    def save(self, result: _Result) -> "Saved[_Result]":
        leaves: list[Any] = []
        with replacing(self.path) as file:
            for leaf in _leaves(result):
                if isinstance(leaf, np.ndarray):
                    leaves.append([leaf.dtype.str, leaf.shape, leaf.size, file.tell()])
                    file.write(np.ascontiguousarray(leaf).reshape(-1).data)
                    file.write(bytes(-leaf.nbytes % _ALIGNMENT))
                else:
                    leaves.append({"value": leaf})
            index = json.dumps(leaves).encode()
            file.write(index + len(index).to_bytes(8, "little"))
        return self

    def load(self) -> _Result:
        """Mapped, so only what is used is read."""
        content = mapped(self.path)
        index = content[-8 - int.from_bytes(content[-8:], "little") : -8]
        leaves = (
            leaf["value"]
            if isinstance(leaf, dict)
            else np.frombuffer(content, leaf[0], leaf[2], leaf[3]).reshape(leaf[1])
            for leaf in json.loads(index)
        )
        result: _Result = _assembled(self.kind, leaves)
        return result


def run_and_save(
    task: tuple[Saved[_Result], Any], function: Callable[..., _Result], *shared: Any
) -> Saved[_Result]:
    """What a worker runs: nothing, if an earlier build got this far."""
    saved, item = task
    return saved if saved.exists else saved.save(function(item, *shared))


def _leaves(value: Any) -> Iterator[Any]:
    if hasattr(value, "_fields"):
        for field in value:
            yield from _leaves(field)
    else:
        yield value


def _assembled(kind: Any, leaves: Iterator[Any]) -> Any:
    if hasattr(kind, "_fields"):
        return kind._make([_assembled(field, leaves) for field in kind.__annotations__.values()])
    return next(leaves)
