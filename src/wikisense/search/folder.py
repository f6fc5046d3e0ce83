"""An index's folder: files that never change, and the manifest that says which of them count."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wikisense._core.validation import one_path
from wikisense.errors import StoreError
from wikisense.search.array_file import ArrayFile, ArrayFileWriter
from wikisense.store.claims import Claim
from wikisense.store.manifests import read_manifest, write_manifest

FORMAT = 3
Manifest = dict[str, Any]

_CLAIM = Claim(
    kind="an index",
    job="update",
    marker="wikisense-index.txt",
    notice="This folder is a wikisense search index. `wikisense search --index .` searches it.",
)


@dataclass(frozen=True)
class IndexFolder:
    path: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> "IndexFolder":
        return cls(one_path(path, "index's path").absolute())

    @property
    def is_made(self) -> bool:
        return _CLAIM.was_made_on(self.path) and self._manifest.is_file()

    @property
    def _manifest(self) -> Path:
        return self.path / "index.json"

    @property
    def parts(self) -> Path:
        return self.path / "parts"

    def holder(self, fingerprint: str) -> Path:
        """While this file exists, the knowledge base keeps the generation that the index needs."""
        return self.path / f"needs-{fingerprint}"

    def version(self) -> object:
        """Differs after any update, since each replaces the manifest."""
        try:
            facts = self._manifest.stat()
        except OSError:
            return None
        return facts.st_ino, facts.st_mtime_ns, facts.st_size

    def manifest(self, *, any_format: bool = False) -> Manifest:
        if not self.is_made:
            raise StoreError(f"There is no index at {self.path}. Make one with `wikisense index`.")
        with self.naming_damage():
            manifest = read_manifest(self._manifest, FORMAT, {}, "segments")
        if manifest["format"] < FORMAT and not any_format:
            raise StoreError(
                f"The index {self.path} was made by an older release. To bring it up to date, "
                f"with all its documents, run: wikisense upgrade {self.path}"
            )
        return manifest

    def read(self, opened: Mapping[str, ArrayFile]) -> tuple[Manifest, dict[str, ArrayFile]]:
        """The manifest and its files, by name. Those in `opened` are not opened again."""
        while True:
            manifest = self.manifest()
            try:
                with self.naming_damage():
                    return manifest, {
                        name: opened.get(name) or ArrayFile(self.parts / name, entry)
                        for name, entry in manifest["parts"].items()
                    }
            except StoreError:
                # An update may have published the next manifest, and deleted these files.
                if self.manifest() == manifest:
                    raise

    @contextlib.contextmanager
    def naming_damage(self) -> Iterator[None]:
        """Parts speak of a knowledge base, which would send the user to the wrong folder."""
        try:
            yield
        except StoreError as error:
            if f"{self.path}{os.sep}" not in str(error):
                raise
            raise StoreError(str(error).replace("The knowledge base", "The index", 1)) from error

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Claim the folder for one update, and afterwards delete what the manifest lacks."""
        try:
            with _CLAIM.on(self.path):
                try:
                    yield
                finally:
                    self._clear_unused()
        except OSError as error:
            if error.filename is None and error.errno is None:
                raise
            where = error.filename or self.path
            raise StoreError(f"Cannot update the index: {where}: {error.strerror}.") from error

    def save(self, kind: str, arrays: ArrayFileWriter) -> tuple[str, ArrayFile]:
        """Write a new file. It counts once a published manifest names it."""
        name = f"{kind}_{os.urandom(6).hex()}"
        self.parts.mkdir(exist_ok=True)
        return name, ArrayFile(self.parts / name, arrays.save(self.parts / name))

    def publish(self, manifest: Manifest, files: Mapping[str, ArrayFile]) -> None:
        # Each file has its own table of arrays, so the manifest stays small.
        parts: Manifest = {name: file.entry | {"arrays": {}} for name, file in files.items()}
        write_manifest(self._manifest, {**manifest, "parts": parts, "format": FORMAT})

    def _clear_unused(self) -> None:
        try:
            manifest = self.manifest(any_format=True) if self.is_made else None
        except StoreError:
            return
        for path in self.parts.glob("*"):
            if not manifest or path.name not in manifest["parts"]:
                # Windows keeps a file that a reader has mapped. The next update tries again.
                with contextlib.suppress(OSError):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
        needed = manifest and self.holder(manifest["origin"]["fingerprint"])
        for path in {*self.path.glob("needs-*"), *self.path.glob("index.json.*.tmp")} - {needed}:
            path.unlink(missing_ok=True)
