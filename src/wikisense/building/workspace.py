"""What a stage works with: the sources, the parts built so far, workers and checkpoints."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from wikisense._core.arrays import split_evenly
from wikisense._core.parallel.workers import Workers
from wikisense._core.progress import Progress
from wikisense.building.checkpoints import Saved, run_and_save
from wikisense.building.config import ResolvedConfig
from wikisense.building.draft import Draft
from wikisense.dumps.sources import Sources
from wikisense.store.generation import Store
from wikisense.store.parts import PartWriter

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Workspace:
    stage: str
    sources: Sources
    settings: ResolvedConfig
    draft: Draft
    workers: Workers
    progress: Progress
    stopped: threading.Event
    # What the closing summary tells of this stage.
    summary: dict[str, Any] = field(default_factory=dict)

    @property
    def store(self) -> Store:
        return self.draft.store

    @contextlib.contextmanager
    def part(self) -> Iterator[PartWriter]:
        """Write this stage's part. After the block, `store` has it."""
        with PartWriter(self.draft.folder / self.stage) as writer:
            yield writer
        self.draft.add_part(self.stage, writer.entry)

    def checkpoint(self, name: str, kind: type[_Result]) -> Saved[_Result]:
        return Saved(self.scratch / name, kind)

    @property
    def scratch(self) -> Path:
        return self.draft.scratch(self.stage)

    def check_running(self) -> None:
        """End this stage if another has failed, or the user has interrupted the build."""
        if self.stopped.is_set():
            raise CancelledError

    def map(
        self, step: str, function: Callable[..., _Result], items: Iterable[Any], *shared: Any
    ) -> Iterator[_Result]:
        """`function(item, *shared)` for each item, on the workers. It must be a pure function."""
        for done, result in enumerate(self.workers.map(function, items, *shared), 1):
            self.check_running()
            yield result
            if isinstance(items, Sequence):
                self.progress(f"{self.stage}: {step}", done, len(items))

    def map_saved(
        self, step: str, function: Callable[..., _Result], items: Iterable[Any], *shared: Any
    ) -> Iterator[Saved[_Result]]:
        """Like `map`, but each result is kept on disk, where a resumed build finds it."""
        kind, stem = function.__annotations__["return"], step.replace(" ", "-")
        tasks = ((self.checkpoint(f"{stem}-{n}", kind), item) for n, item in enumerate(items))
        all_tasks = list(tasks) if isinstance(items, Sequence) else tasks
        return self.map(step, run_and_save, all_tasks, function, *shared)

    def article_ranges(self) -> list[range]:
        """The articles in shards: enough to share out, and few enough for a large wiki's merges."""
        offsets = self.store.pages.body_blocks.offsets
        return split_evenly(offsets, int(np.clip(offsets[-1] // 256, 3 << 20, 24 << 20)))
