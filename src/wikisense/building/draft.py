"""An unfinished generation, and the record of finished stages that lets a build resume."""

import copy
import shutil
import threading
from pathlib import Path
from typing import Any

from wikisense.errors import StoreError
from wikisense.store.disk import read_json, write_json
from wikisense.store.generation import PART_FORMATS, Store

# The stage whose checkpoints are named after their source, so they outlast a change of the others.
READ = "read"


class Draft:
    FOLDER = "draft"

    def __init__(
        self, work: Path, key: str, manifest: dict[str, Any], base: Path | None = None
    ) -> None:
        """Resume the build that had this `key`, or start from `manifest`, with `base`'s parts."""
        self.folder = work / self.FOLDER
        self._work = work
        self._record = work / "progress.json"
        self._key = key
        self._lock = threading.Lock()
        self.store = self._resumed() or self._restarted(manifest, base)

    @property
    def manifest(self) -> dict[str, Any]:
        return self.store.manifest

    def is_finished(self, stage: str) -> bool:
        return stage in self.manifest["stages"]

    def scratch(self, stage: str) -> Path:
        return self._work / stage

    def add_part(self, name: str, entry: dict[str, Any]) -> None:
        self._note("parts", name, {"format": PART_FORMATS[name], **entry})

    def skip(self, stage: str, reason: str) -> None:
        self._note("skipped", stage, reason)

    def finish(self, stage: str, summary: dict[str, Any]) -> None:
        self._note("stages", stage, summary)
        with self._lock:
            write_json(self._record, {"key": self._key, "manifest": self.manifest})

    def drop(self, arrays: dict[str, tuple[str, ...]]) -> None:
        """Delete, from each part, the arrays whose names begin in one of these ways."""
        for part, starts in arrays.items():
            entry = self.manifest["parts"][part]
            kept = {name: a for name, a in entry["arrays"].items() if not name.startswith(starts)}
            dropped = sorted(entry["arrays"].keys() - kept.keys())
            self._note("parts", part, entry | {"arrays": kept, "dropped": dropped})
            for name in dropped:
                (self.folder / part / f"{name}.npy").unlink()

    def _note(self, section: str, name: str, value: Any) -> None:
        with self._lock:
            manifest = copy.copy(self.manifest)
            manifest[section] = dict(sorted({**manifest[section], name: value}.items()))
            self.store = Store(self.folder, manifest, trusted=True)

    def _resumed(self) -> Store | None:
        try:
            record = read_json(self._record)
            if record["key"] != self._key:
                return None
            manifest = record["manifest"]
            parts = manifest["parts"].items()
            manifest["parts"] = {name: part for name, part in parts if name in manifest["stages"]}
            store = Store(self.folder, manifest, trusted=True)
            store.verify()
        except (KeyError, StoreError):
            return None
        return store

    def _restarted(self, manifest: dict[str, Any], base: Path | None) -> Store:
        self._record.unlink(missing_ok=True)
        for folder in self._work.glob("*"):
            if folder.is_dir() and folder.name != READ:
                shutil.rmtree(folder)
        self.folder.mkdir(parents=True)
        if base:
            for name in manifest["parts"]:
                shutil.copytree(base / name, self.folder / name, copy_function=_link_or_copy)
        return Store(self.folder, manifest, trusted=True)


def _link_or_copy(source: str, target: str) -> None:
    """Arrays never change, so generations can share them where the file system has hard links."""
    try:
        Path(target).hardlink_to(source)
    except OSError:
        shutil.copy2(source, target)
