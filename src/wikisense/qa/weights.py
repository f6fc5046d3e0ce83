"""The fitted weights. `benchmarks/qa/fit.py` writes them."""

import functools
import json
from collections.abc import Mapping
from importlib import resources
from typing import Any

Weights = Mapping[str, Mapping[str, float]]


@functools.cache
def shipped_weights() -> Weights:
    text = (resources.files(__package__) / "data/weights.json").read_text("utf-8")
    weights: Weights = json.loads(text)
    return weights


def weighed(features: Mapping[str, Any], weights: Mapping[str, float]) -> Any:
    """The weighted sum of numbers, or of arrays. A feature without a weight counts for nothing."""
    return sum(
        (weights[name] * values for name, values in features.items() if name in weights), 0.0
    )
