"""The names of the ways to search."""

import functools

from wikisense.errors import InputError

FUSED = "fused"
METHODS = (FUSED, "bm25", "rm3", "tfidf", "sr-text", "sr-word")


@functools.lru_cache(64)
def method_parts(method: str | None) -> tuple[str, ...]:
    """A method's name, or the names in a sum such as "bm25+sr-text"."""
    if method is None:
        return (FUSED,)
    names = method.lower().replace("_", "-").split("+")
    parts = tuple(dict.fromkeys(name.strip() for name in names))
    if parts == ("bm25", "rm3"):  # The usual name of BM25 with RM3 feedback, and no sum.
        return ("rm3",)
    if not set(parts) <= set(METHODS):
        raise InputError(
            f"There is no search method {method!r}. There are {', '.join(METHODS)}, and sums of "
            "them such as bm25+sr-text."
        )
    return parts
