"""Checks of the settings and the knowledge base that a graph measure is made with."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from wikisense._core.arrays import Bools
from wikisense._core.csr import Csr
from wikisense.errors import InputError, UnsupportedError
from wikisense.relatedness.graph.sparse import where
from wikisense.relatedness.methods import PAPER, Method
from wikisense.store.generation import Store
from wikisense.store.taxonomy import Taxonomy

# A dump of plain text still has a stray link or category here and there.
_LEAST_SHARE_OF_ARTICLES = 0.01
_ARTICLES_SAMPLED = 4096


def is_paper(method: Method) -> bool:
    return method.preset == PAPER


def whole_number(name: str, value: Any, default: int, least: int, most: int) -> int:
    if value is None:
        return default
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
    return operator.index(value)


def _is_widespread(of_articles: Csr) -> bool:
    """Whether more than a stray few articles have links, or categories."""
    return bool(np.count_nonzero(of_articles.lengths) > _LEAST_SHARE_OF_ARTICLES * of_articles.size)


def require_share(method: Method, of_articles: Csr, what: str) -> None:
    if not _is_widespread(of_articles):
        having = np.count_nonzero(of_articles.lengths)
        few = f"only {having:,}" if having else "none"
        raise UnsupportedError(
            f"The method {method.name!r} needs {what}, but {few} of this knowledge base's "
            f"{of_articles.size:,} articles have any."
        )


def require_kind(
    method: Method, of_articles: Csr, is_wanted: Callable[[Csr], Bools], what: str
) -> None:
    """As `require_share`, for some of the entries. An even sample of the articles decides."""
    step = of_articles.size // _ARTICLES_SAMPLED or 1
    sample = of_articles.take(np.arange(0, of_articles.size, step))
    if not _is_widespread(where(sample, is_wanted(sample))):
        raise UnsupportedError(
            f"The method {method.name!r} needs {what}, but few or none of this knowledge base's "
            "articles have any."
        )


def required_taxonomy(method: Method, store: Store) -> Taxonomy:
    of_articles = store.categories.of_articles
    require_share(method, of_articles, "categories")
    taxonomy = Taxonomy.of(store.part("taxonomy"))
    what = "categories other than hidden and maintenance ones"
    require_kind(method, of_articles, lambda own: taxonomy.depths[own.ids] > 0, what)
    return taxonomy
