"""Keeps what a stage would else hold in memory in its scratch folder, and maps it from there."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from wikisense.building.workspace import Workspace
from wikisense.store.parts import PartWriter

_Columns = TypeVar("_Columns", bound=NamedTuple)


def scratch_part(work: Workspace, name: str) -> PartWriter:
    """Arrays that last only as long as the stage's checkpoints."""
    return PartWriter(work.scratch / name)


def joined_on_disk(work: Workspace, name: str, batches: Iterable[_Columns]) -> _Columns:
    """One or more tuples of arrays or strings, joined field by field. The result is read-only."""
    with scratch_part(work, name) as writer:
        for batch in batches:
            for field, value in batch._asdict().items():
                (writer.append if isinstance(value, np.ndarray) else writer.append_runs)(
                    field, value
                )
    part = writer.finished()
    return batch._make(
        part.array(field) if isinstance(value, np.ndarray) else part.columns(field, type(value))
        for field, value in batch._asdict().items()
    )
