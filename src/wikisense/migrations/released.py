"""Which earlier formats were released. Only those are upgraded."""

from pathlib import Path

from wikisense.errors import StoreError

_RELEASED = {1}


def check_released(path: Path, found: int) -> None:
    if found not in _RELEASED:
        raise StoreError(
            f"{path} has format {found}, which no release wrote, so it cannot be upgraded. "
            "Delete it, and make it again."
        )
