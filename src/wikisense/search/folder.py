"""An index's folder: parts that never change, and the one file that says which of them count."""

import contextlib
import os
import shutil
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wikisense.errors import InputError, StoreError
from wikisense.store import leases
from wikisense.store.claims import Claim
from wikisense.store.disk import damaged
from wikisense.store.manifests import read_manifest, write_manifest
from wikisense.store.parts import Part, PartWriter

FORMAT = 1
Manifest = dict[str, Any]

_LEASE = "lease"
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
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"An index's path must be a str or a Path, not {type(path).__name__}.")
        return cls(Path(path).expanduser().absolute())

    @property
    def is_made(self) -> bool:
        return _CLAIM.was_made_on(self.path) and self._manifest.is_file()

    @property
    def _manifest(self) -> Path:
        return self.path / "index.json"

    @property
    def _parts(self) -> Path:
        return self.path / "parts"

    def holder(self, fingerprint: str) -> Path:
        """The file whose being there keeps a generation of the knowledge base pinned."""
        return self.path / f"needs-{fingerprint}"

    def manifest(self) -> Manifest:
        if not self.is_made:
            raise StoreError(f"There is no index at {self.path}. Make one with `wikisense index`.")
        with self.naming_damage():
            return read_manifest(self._manifest, FORMAT, {}, "segments")

    def read(self, pinned: Manifest | None = None) -> tuple[Manifest, dict[str, Part]]:
        """The index as it stands, or as `pinned` lists it. Updates leave parts in use alone."""
        while True:
            manifest = pinned or self.manifest()
            try:
                with self.naming_damage():
                    parts = manifest["parts"].items()
                    return manifest, {name: self._leased(name, entry) for name, entry in parts}
            except StoreError:
                if pinned or self.manifest() == manifest:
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
        """Claim the folder for one update, and clear away afterwards what the index lacks."""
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

    def new_part(self, kind: str) -> tuple[str, PartWriter]:
        name = f"{kind}_{os.urandom(6).hex()}"
        writer = PartWriter(self._parts / name)
        (self._parts / name / _LEASE).touch()
        return name, writer

    def publish(self, manifest: Manifest) -> None:
        write_manifest(self._manifest, {**manifest, "format": FORMAT})

    def _leased(self, name: str, entry: dict[str, Any]) -> Part:
        part, lease = Part(self._parts / name, entry), self._parts / name / _LEASE
        with contextlib.ExitStack() as on_failure:
            try:
                on_failure.enter_context(leases.lease(lease))
            except OSError as error:
                raise damaged(lease, error.strerror or "it cannot be read") from error
            part.check_sizes()
            weakref.finalize(part, on_failure.pop_all().close)
        return part

    def _clear_unused(self) -> None:
        try:
            manifest = self.manifest() if self.is_made else None
        except StoreError:
            return
        for folder in self._parts.glob("*"):
            if not manifest or folder.name not in manifest["parts"]:
                with contextlib.suppress(OSError), leases.unleased(folder / _LEASE):
                    shutil.rmtree(folder.rename(folder.with_suffix(".old")), ignore_errors=True)
        needed = manifest and self.holder(manifest["origin"]["fingerprint"])
        for path in {*self.path.glob("needs-*"), *self.path.glob("index.json.*.tmp")} - {needed}:
            path.unlink(missing_ok=True)
