"""How long jobs tell their caller how far they are."""

from collections.abc import Callable

# Called with the name of a step, how much of it is done, and its total. May come from any thread.
Progress = Callable[[str, int, int], None]


def silent(step: str, done: int, total: int) -> None:
    """The Progress of a caller who does not want to know."""


def size_text(size: float) -> str:
    """A number of bytes, as people read it."""
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 1000:
            return f"{size:.0f} {unit}" if unit == "bytes" else f"{size:.1f} {unit}"
        size /= 1000
    return f"{size:.1f} TB"
