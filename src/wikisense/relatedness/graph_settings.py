"""Checks of the settings and the knowledge base that a graph measure is made with."""

import operator
from typing import Any

import numpy as np

from wikisense.errors import InputError, UnsupportedError
from wikisense.relatedness.methods import PAPER, Method, checked_method
from wikisense.rows import Rows

# A dump of plain text still has a stray link or category here and there.
_LEAST_SHARE_OF_ARTICLES = 0.01


def is_paper(method: Method) -> bool:
    return checked_method(method).preset == PAPER


def whole_number(name: str, value: Any, default: int, least: int, most: int) -> int:
    if value is None:
        return default
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
    return operator.index(value)


def is_widespread(of_articles: Rows) -> bool:
    """Whether more than a stray few articles have links, or categories."""
    return bool(np.count_nonzero(of_articles.lengths) > _LEAST_SHARE_OF_ARTICLES * of_articles.size)


def require_share(method: Method, of_articles: Rows, what: str) -> None:
    if not is_widespread(of_articles):
        having = np.count_nonzero(of_articles.lengths)
        few = f"only {having:,}" if having else "none"
        raise UnsupportedError(
            f"The method {method.name!r} needs {what}, but {few} of this knowledge base's "
            f"{of_articles.size:,} articles have any."
        )
