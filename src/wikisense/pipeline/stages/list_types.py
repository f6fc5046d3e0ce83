"""The list_types stage."""

from wikisense.errors import UnsupportedError
from wikisense.pipeline.workspace import Workspace


def run(work: Workspace) -> None:
    raise UnsupportedError("this stage is not written yet")
