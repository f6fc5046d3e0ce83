"""How a writer takes a folder: only an empty one or one of ours, and one writer at a time."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wikisense.errors import StoreError

# What a file manager leaves in a folder that was only looked at.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Claim:
    kind: str  # what the folder is, with its article
    job: str  # what writes to it
    marker: str  # the file that shows the folder to be ours
    notice: str

    def was_made_on(self, path: Path) -> bool:
        return (path / self.marker).is_file()

    @contextlib.contextmanager
    def on(self, path: Path) -> Iterator[None]:
        """The lock ends with the process, however that ends."""
        import filelock

        if path.exists() and not path.is_dir():
            raise StoreError(f"{path} is a file. {self.kind.capitalize()} needs a folder.")
        path.mkdir(parents=True, exist_ok=True)
        names = {entry.name for entry in path.iterdir()} - _LITTER
        if names and self.marker not in names:
            raise StoreError(
                f"{path} holds other files and is not {self.kind}, so it was left as it is. "
                "Choose a new or empty folder."
            )
        (path / self.marker).write_text(f"{self.notice}\n", "utf-8")
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(filelock.FileLock(path / f"{self.job}.lock", timeout=0))
            except filelock.Timeout as error:
                raise StoreError(f"Another {self.job} is writing to {path}.") from error
            yield
