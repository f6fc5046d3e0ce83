"""Names the extra to install when an optional library is missing."""

import contextlib
import importlib
from collections.abc import Iterator

from wikisense.errors import MissingExtraError


@contextlib.contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Goes around the imports that `extra` provides."""
    try:
        yield
    except ImportError as error:
        # The project is not on a package index, so its name alone could fetch a stranger's.
        raise MissingExtraError(
            f"{purpose} needs the extra {extra!r}, which is not installed ({error}). "
            f"In a clone of wikisense, run: pip install '.[{extra}]'"
        ) from error


def require_parquet() -> None:
    """Called before any work is done for a Parquet file."""
    with needing_extra("parquet", "Reading or writing Parquet"):
        importlib.import_module("pyarrow.parquet")
