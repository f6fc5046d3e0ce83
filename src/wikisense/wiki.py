"""The one object that users hold. Each feature's `calls.py` gives it that feature's methods."""

import os

from wikisense.coref.calls import CorefCalls
from wikisense.export.calls import ExportCalls
from wikisense.graph.calls import GraphCalls
from wikisense.linking.calls import LinkingCalls
from wikisense.ner.calls import NerCalls
from wikisense.qa.calls import QaCalls
from wikisense.relatedness.calls import RelatednessCalls
from wikisense.search.calls import SearchCalls
from wikisense.store.directory import KbDirectory, default_directory
from wikisense.wiqa.calls import WiqaCalls


def open(path: str | os.PathLike[str] | None = None) -> "Wiki":
    """Open a knowledge base. Its arrays are mapped when they are first used, so this is quick.

    Args:
        path: Its folder. By default `WIKISENSE_KB`, or else the only one in the data folder.

    Returns:
        The `Wiki`, which can be used in a `with` block.

    Raises:
        StoreError: There is none at that path, or it is damaged, or it needs `wikisense upgrade`.

    Example:
        >>> wikisense.open(wiki.info().path).page("Lion").title
        'Lion'
    """
    return Wiki((default_directory() if path is None else KbDirectory.at(path)).open())


class Wiki(
    GraphCalls,
    ExportCalls,
    RelatednessCalls,
    LinkingCalls,
    NerCalls,
    CorefCalls,
    SearchCalls,
    QaCalls,
    WiqaCalls,
):
    """A knowledge base. It is safe to share between threads, and pickles as its path.

    It stays on the build that it opened, even while that folder is rebuilt. A pickle gives that
    build while it exists, and the folder's current build after that.
    """
