"""The names of the measures. Light to import, since the command line's help lists them."""

from dataclasses import dataclass

METHODS = ("esa",)
DEFAULT_METHOD = "esa"


@dataclass(frozen=True)
class Method:
    """A measure with its settings. One that is None takes the measure's default, or its preset's."""

    name: str = DEFAULT_METHOD
    preset: str | None = None  # "paper" for the published settings
    depth: int | None = None  # how far the category measures search
    teleport: str | None = None  # where a walk starts: "names" or "esa"
    edges: tuple[str, ...] | None = None  # a walk's links: "content", "infobox", "category"
    generality: float | None = None  # a walk's filter on links, by in-link counts
    min_words: int | None = None  # a walk leaves out smaller pages
    exact: bool | None = None  # a walk runs to convergence
