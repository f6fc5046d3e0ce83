"""How long jobs tell their caller how far they are."""

from collections.abc import Callable

# Called with the name of a step, how much of it is done, and its total. May come from any thread.
Progress = Callable[[str, int, int], None]


def silent(step: str, done: int, total: int) -> None:
    """The Progress of a caller who does not want to know."""
