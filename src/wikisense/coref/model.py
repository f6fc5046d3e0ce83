"""The weights of the features: the default ones, or those of a file that training wrote."""

import contextlib
import functools
import json
import tomllib
from importlib import resources
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from wikisense._core.arrays import F64
from wikisense.coref.pairs import MentionPairs
from wikisense.errors import InputError
from wikisense.files.lines import read_text
from wikisense.store.disk import write_json

FORMAT = 1
_KIND = "wikisense coreference model"
_HEAVIEST = 1e6

# For each kind of anaphor, the weight of each feature.
Weights = dict[str, dict[str, float]]


@functools.cache
def default_weights() -> Weights:
    folder = resources.files(__package__) / "data"
    files = (folder / name for name in ("weights.toml", "pronoun_weights.toml"))
    return tomllib.loads("".join(file.read_text("utf-8") for file in files))


def weights_for(pairs: MentionPairs, weights: Weights) -> F64:
    return np.fromiter(map(weights[pairs.kind].get, pairs.names, repeat(0.0)), np.float64)


def check_replaceable(path: Path) -> None:
    """Training replaces an earlier model, but never another file, such as its own data."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file for the model, such as model.json.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    with contextlib.suppress(OSError), path.open("rb") as file:
        if (start := file.read(100)) and _KIND.encode() not in start:
            raise InputError(f"{path} exists and is not a coreference model. Choose another name.")


def save_weights(weights: Weights, path: Path) -> None:
    try:
        write_json(path, {"kind": _KIND, "format": FORMAT, "weights": weights})
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def load_weights(file: Path) -> Weights:
    """A file is read again only once it has changed."""
    path = file.absolute()
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return _loaded(path, status.st_ino, status.st_mtime_ns, status.st_size)


@functools.lru_cache(8)
def _loaded(path: Path, *_version: int) -> Weights:
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("kind") != _KIND:
        raise InputError(f"{path} is not a coreference model. Make one with `corefer --train`.")
    if content.get("format") != FORMAT:
        raise InputError(
            f"{path} has format {content.get('format')!r:.20}, and this release reads {FORMAT}. "
            "Upgrade wikisense, or train the model again."
        )
    weights: Any = content.get("weights")
    for kind in default_weights():
        named = weights.get(kind) if isinstance(weights, dict) else None
        if not isinstance(named, dict) or not all(map(_is_weight, named.values())):
            raise InputError(f"{path} is damaged: the weights for {kind!r} are not all numbers.")
    return dict(weights)


def _is_weight(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < _HEAVIEST
