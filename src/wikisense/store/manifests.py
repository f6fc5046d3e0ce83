"""The file that describes a folder of parts: a knowledge base's generation, or an index."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wikisense.errors import NewerFormatError
from wikisense.store.disk import damaged, read_json, write_json


def write_manifest(path: Path, manifest: dict[str, Any]) -> None:
    write_json(path, {**manifest, "checksum": _checksum(manifest)})


def check_format(path: Path, found: object, known: int) -> None:
    if not isinstance(found, int) or found < 1:
        raise damaged(path, "it gives no format version")
    if found > known:
        raise NewerFormatError(
            f"{path} has format {found}, from a newer release; this one reads up to {known}. "
            "Upgrade wikisense."
        )


def read_manifest(
    path: Path, newest: int, part_formats: Mapping[str, int], sign: str = "site"
) -> dict[str, Any]:
    """`sign` is a key that only this kind of manifest has.

    Formats come first, since a newer release may take its checksum otherwise.
    """
    manifest = read_json(path)
    check_format(path, manifest.get("format"), newest)
    parts = manifest.get("parts")
    for name, entry in parts.items() if isinstance(parts, dict) else ():
        if name in part_formats and isinstance(entry, dict):
            check_format(path.parent / name, entry.get("format"), part_formats[name])
    if manifest.pop("checksum", None) != _checksum(manifest):
        raise damaged(path, "its checksum is wrong")
    if sign not in manifest:
        raise damaged(path, "it describes another kind of folder")
    if not all(
        name.isidentifier()
        and all(array.replace(".", "_").isidentifier() for array in entry["arrays"])
        for name, entry in manifest["parts"].items()
    ):
        raise damaged(path, "it names a file outside its folder")
    return manifest


def _checksum(manifest: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()
