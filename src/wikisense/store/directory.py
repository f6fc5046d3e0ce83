"""A knowledge base's folder: its generations, and the pointer to the current one."""

import contextlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from wikisense._core.validation import one_path
from wikisense.errors import StoreError
from wikisense.store import leases, pins
from wikisense.store.claims import Claim
from wikisense.store.disk import write_json
from wikisense.store.generation import FORMAT, MANIFEST, POINTER, Store, current_generation

# The user's own aliases. They lie beside the generations, where a rebuild leaves them alone.
ALIASES = "aliases.json"

_CLAIM = Claim(
    kind="a knowledge base",
    job="build",
    marker="wikisense-kb.txt",
    notice="This folder is a wikisense knowledge base. `wikisense info --kb .` describes it.",
)


@dataclass(frozen=True)
class KbDirectory:
    path: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> "KbDirectory":
        """Absolute, so that a later change of working directory does not lose it."""
        return cls(one_path(path, "knowledge base's path").absolute())

    @property
    def work(self) -> Path:
        """The checkpoints of an unfinished build."""
        return self.path / "work"

    @property
    def downloads(self) -> Path:
        return self.path / "downloads"

    @property
    def is_ours(self) -> bool:
        """Whether a build has claimed the folder, finished or not."""
        return _CLAIM.was_made_on(self.path)

    @property
    def is_built(self) -> bool:
        return self._pointer.is_file()

    @property
    def _pointer(self) -> Path:
        return self.path / POINTER

    @property
    def _generations(self) -> Path:
        return self.path / "generations"

    def open(self, *, any_format: bool = False) -> Store:
        """The current generation. `Store.open` tells what `any_format` means."""
        if not self.is_built:
            raise StoreError(f"There is no knowledge base at {self.path}: {self._why_not_built()}")
        while True:
            generation = self._current()
            try:
                return Store.open(self._generations / str(generation), any_format=any_format)
            except StoreError:
                # A rebuild may have published the next generation, and cleared this one away.
                if self._current() == generation:
                    raise

    def writing(self) -> contextlib.AbstractContextManager[None]:
        """Claim the folder for one build."""
        return _CLAIM.on(self.path)

    def publish(self, draft: Path) -> Store:
        """Make a finished folder the current generation. Needs `writing`."""
        self._generations.mkdir(exist_ok=True)
        generation = max(self._numbers(), default=0) + 1
        draft.rename(self._generations / str(generation))
        store = Store.open(self._generations / str(generation))
        write_json(self._pointer, {"format": FORMAT, "generation": generation})
        shutil.rmtree(self.work, ignore_errors=True)
        self.clear_unused()
        return store

    def clear_unused(self) -> None:
        """Delete the older generations that no process has open or index needs. Needs `writing`."""
        for generation in set(self._numbers()) - {self._current()}:
            folder = self._generations / str(generation)
            with contextlib.suppress(OSError), leases.unleased(folder / MANIFEST):
                if not pins.is_pinned(folder):
                    folder.rename(folder.with_suffix(".old"))
        for folder in self._generations.glob("*.old"):
            shutil.rmtree(folder, ignore_errors=True)

    def _numbers(self) -> list[int]:
        return [int(path.name) for path in self._generations.iterdir() if path.name.isdecimal()]

    def _current(self) -> int:
        return current_generation(self._pointer)

    def _why_not_built(self) -> str:
        if self.is_ours:
            return "its build has not finished. Run the same `wikisense build` again to resume it."
        if self.path.is_file():
            return "that is a file. Make one from a dump with `wikisense build`."
        cause = "the folder holds none" if self.path.exists() else "there is no such folder"
        return f"{cause}. Make one with `wikisense build`."


def data_folder() -> Path:
    """Where knowledge bases go by default: `WIKISENSE_HOME`, else the user's data folder."""
    import platformdirs

    return Path(os.environ.get("WIKISENSE_HOME") or platformdirs.user_data_dir("wikisense"))


def default_directory() -> KbDirectory:
    """`WIKISENSE_KB`, else the only knowledge base in the data folder."""
    if named := os.environ.get("WIKISENSE_KB"):
        return KbDirectory.at(named)
    built = [found for found in map(KbDirectory, sorted(data_folder().glob("*"))) if found.is_built]
    if len(built) == 1:
        return built[0]
    found = ", ".join(str(directory.path) for directory in built)
    raise StoreError(
        "Name a knowledge base with --kb DIR or WIKISENSE_KB. "
        + (f"There are several: {found}." if built else "To make one, run `wikisense build`.")
    )
