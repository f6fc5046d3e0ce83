"""How a search index keeps a generation from being cleared away between its uses.

A pin is a small file in the generation's folder. It holds the path of one of the index's files,
the holder, and keeps the generation for as long as that file exists.
"""

import contextlib
import hashlib
import os
from pathlib import Path

from wikisense.store.disk import replacing

_PINS = "pins"


def pin(generation: Path, holder: Path) -> None:
    """Pin this generation, and remove the holder's pins of older ones, if they can be written."""
    name = os.fsencode(holder.resolve())
    path = generation / _PINS / f"{hashlib.sha256(name).hexdigest()[:16]}.txt"
    with contextlib.suppress(OSError):
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as file:
                file.write(name)
            for older in generation.parent.glob("*"):
                if older.name.isdecimal() and int(older.name) < int(generation.name):
                    (older / _PINS / path.name).unlink(missing_ok=True)


def is_pinned(generation: Path) -> bool:
    """Raises OSError if a holder's folder is closed to us, so that nothing can be told."""
    for path in (generation / _PINS).glob("*.txt"):
        with contextlib.suppress(FileNotFoundError, NotADirectoryError, ValueError):
            Path(os.fsdecode(path.read_bytes())).stat()
            return True
    return False
