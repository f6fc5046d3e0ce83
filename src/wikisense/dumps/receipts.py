"""Lets a downloaded file be deleted once it is read.

A small receipt, NAME.read, takes its place. It holds what a resumed build still needs to know of
the file: its size, time, checksum and header. The functions here answer from either of the two.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from wikisense.dumps.xml_file import first_bytes

SUFFIX = ".read"


def replace_by_receipt(path: Path) -> None:
    if not is_replaced(path):
        size, mtime_ns = size_and_time(path)
        facts = {"size": size, "mtime_ns": mtime_ns, "sha1": sha1_of(path)}
        # A receipt is read only once the file is gone, so a half-written one does no harm.
        with _receipt_path(path).open("w", encoding="utf-8") as receipt:
            json.dump(facts | {"start": first_bytes(path).hex()}, receipt)
            receipt.flush()
            os.fsync(receipt.fileno())
        path.unlink()


def is_replaced(path: Path) -> bool:
    return not path.exists() and _receipt_path(path).exists()


def size_and_time(path: Path) -> tuple[int, int]:
    """The file's size, and when it last changed."""
    if receipt := _receipt(path):
        return receipt["size"], receipt["mtime_ns"]
    stat = path.stat()
    return stat.st_size, stat.st_mtime_ns


def start_of(path: Path) -> bytes:
    """The first bytes of its content, which hold a dump's header."""
    receipt = _receipt(path)
    return bytes.fromhex(receipt["start"]) if receipt else first_bytes(path)


def sha1_of(path: Path) -> str:
    """The checksum that Wikimedia publishes for its dumps."""
    if receipt := _receipt(path):
        return str(receipt["sha1"])
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def _receipt(path: Path) -> dict[str, Any] | None:
    return json.loads(_receipt_path(path).read_bytes()) if is_replaced(path) else None


def _receipt_path(path: Path) -> Path:
    return path.with_name(path.name + SUFFIX)
