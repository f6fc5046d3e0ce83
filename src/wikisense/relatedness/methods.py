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
PAPER = "paper"


@dataclass(frozen=True)
class Method:
    """A measure with its settings. One left at None takes the measure's or the preset's default."""

    name: str = DEFAULT_METHOD
    preset: str | None = None  # "paper" for the published settings
    depth: int | None = None  # how far the category measures search
    teleport: str | None = None  # where a walk starts: "names", "esa" or "both"
    edges: tuple[str, ...] | None = None  # a walk's links: "content", "infobox", "category"
    generality: float | None = None  # a walk's filter on links, by in-link counts
    min_words: int | None = None  # a walk leaves out smaller pages
    exact: bool | None = None  # a walk runs to convergence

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
