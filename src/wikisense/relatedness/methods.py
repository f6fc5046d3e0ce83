"""The names of the measures. Light to import, since the command line's help lists them."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from wikisense.errors import InputError

CATEGORY_METHODS = ("path", "lch", "wup", "resnik", "lin")
# Each method, and the settings that apply to it.
_SETTINGS: dict[str, tuple[str, ...]] = {
    "blend": (),
    "esa": ("preset",),
    "vectors": (),
    "links": ("preset",),
    "walk": ("preset", "teleport", "edges", "generality", "min_words", "exact"),
    **dict.fromkeys(CATEGORY_METHODS, ("preset", "depth")),
    "gloss": ("preset",),
    "overlap": ("preset",),
}
METHODS = tuple(_SETTINGS)
DEFAULT_METHOD = "blend"
CONCEPT_METHODS = ("context", "esa")
PAPER = "paper"


@dataclass(frozen=True)
class Method:
    """A relatedness measure with its settings.

    A setting left at None takes the measure's or the preset's default.

    Args:
        name: The measure, such as "blend", "esa", "links", "walk" or "path".
        preset: "paper" for the published settings.
        depth: How many levels of categories the category measures search.
        teleport: Where a walk starts: "names", "esa" or "both".
        edges: The links that a walk follows: any of "content", "infobox" and "category".
        generality: A walk's filter on links, by their ends' in-link counts.
        min_words: A walk leaves out pages with fewer words.
        exact: Whether a walk runs to convergence.

    Raises:
        InputError: When it is used, if the name is unknown or a setting does not apply to it.

    Example:
        >>> wiki.relatedness("tiger", "lion", wikisense.Method("path", preset="paper"))
        1.0
    """

    name: str = DEFAULT_METHOD
    preset: str | None = None
    depth: int | None = None
    teleport: str | None = None
    edges: tuple[str, ...] | None = None
    generality: float | None = None
    min_words: int | None = None
    exact: bool | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """Those that are given."""
        return {
            key: value for key, value in vars(self).items() if key != "name" and value is not None
        }


def checked_method(asked: str | Method | None) -> Method:
    """The method in lower case. Refuses an unknown one, and settings that do not apply to it."""
    method = (
        asked if isinstance(asked, Method) else Method(DEFAULT_METHOD if asked is None else asked)
    )
    name = str(method.name).strip().lower()
    if name not in _SETTINGS:
        raise InputError(f"There is no method {method.name!r}. Choose from: {', '.join(METHODS)}.")
    for setting in method.settings:
        if setting not in _SETTINGS[name]:
            takers = ", ".join(other for other in METHODS if setting in _SETTINGS[other])
            raise InputError(
                f"The setting {setting!r} does not apply to the method {name!r}, only to: {takers}."
            )
    if method.preset is not None and str(method.preset).lower() != PAPER:
        raise InputError(f"There is no preset {method.preset!r}. The only one is {PAPER!r}.")
    return dataclasses.replace(method, name=name, preset=method.preset and PAPER)
