"""What requests are answered from: the wiki, and whatever else was named at start-up."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikisense.errors import InputError, StoreError, UnsupportedError
from wikisense.wiki import Wiki

if TYPE_CHECKING:
    from wikisense.qa.neural import Neural
    from wikisense.relatedness.cross_lingual import Bridge
    from wikisense.search.index import Index


@dataclass(frozen=True)
class Switch:
    """A parameter whose value is named at start-up. A request only says whether to use it."""

    attribute: str  # of `Served`
    flag: str
    by_default: bool


# By the parameter's name, in any operation that does not list it as `hidden`.
SWITCHES = {
    "other": Switch("other", "--other", by_default=False),
    "bridge": Switch("bridge", "--other", by_default=False),
    "neural": Switch("neural", "--neural", by_default=True),
    "wordnet": Switch("wordnet", "--wordnet", by_default=True),
    "model": Switch("coreference_model", "--coreference-model", by_default=True),
}


@dataclass
class Served:
    """Every process that unpickles it reads the same builds, and each index's newest state."""

    wiki: Wiki
    indexes: Mapping[str, Path] = field(default_factory=dict)
    other: Wiki | None = None
    neural: "bool | Neural" = False
    wordnet: Path | None = None
    coreference_model: Path | None = None
    has_aliases: bool = False
    encoder: str | None = None  # a model for `load`
    _opened: dict[str, "Index"] = field(default_factory=dict, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        given = {each.name: getattr(self, each.name) for each in fields(self) if each.init}
        return _reopened, (self._builds(), given)

    @cached_property
    def bridge(self) -> "Bridge | None":
        return None if self.other is None else self.wiki.bridge(self.other)

    def index(self, name: str | None) -> "Index":
        """The name may be left out if only one index is served."""
        if not self.indexes:
            raise _not_started_with("--index")
        if name is None and len(self.indexes) == 1:
            (name,) = self.indexes
        if name is None or name not in self.indexes:
            problem = "Name an index" if name is None else f"There is no index {name!r:.80}"
            raise InputError(f"{problem}. Choose from: {', '.join(self.indexes)}.")
        if name not in self._opened:
            self._opened[name] = self.wiki.open_index(self.indexes[name])
        self._opened[name].reload()
        return self._opened[name]

    def load(self) -> None:
        """Loads the encoder and opens the indexes, in the process that will use them."""
        if self.encoder is not None:
            self.wiki = self.wiki.with_encoder(self.encoder)
        for name in self.indexes:
            self.index(name)

    def switched(self, parameter: str, wanted: bool | None) -> Any:
        """The value for one of the `SWITCHES`, or None to leave the method's default."""
        switch = SWITCHES[parameter]
        if not (switch.by_default if wanted is None else wanted):
            return None
        value = getattr(self, switch.attribute) or None
        if wanted and value is None:
            raise _not_started_with(switch.flag)
        return value

    def _builds(self) -> str:
        manifests = [wiki.store.manifest for wiki in (self.wiki, self.other) if wiki is not None]
        return hashlib.sha256(json.dumps(manifests, sort_keys=True).encode()).hexdigest()


def _reopened(builds: str, given: dict[str, Any]) -> Served:
    served = Served(**given)
    # A rebuild keeps the open build, but deleting the folder and building it again does not.
    if served._builds() != builds:
        raise StoreError(
            "The knowledge base was replaced after the server started. Restart the server."
        )
    return served


def _not_started_with(flag: str) -> UnsupportedError:
    return UnsupportedError(f"This needs a server that was started with {flag}.")
