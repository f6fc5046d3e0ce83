"""Features of all the mentions of a candidate together. An answer tends to recur."""

import numpy as np

from wikisense._core.arrays import Array
from wikisense.qa.context import QuestionContext
from wikisense.qa.factoids.candidates import CandidateSpans

# A candidate also gets the best value that any of its mentions has of these.
_POOLED = (
    "with_title",
    "near",
    "joined_to_focus",
    "joined_to_relation",
    "on_topic_page",
    "first_sentence",
)
_TEMPERATURE = 0.25


def redundancy_features(
    context: QuestionContext, found: CandidateSpans, features: dict[str, Array], promise: Array
) -> dict[str, Array]:
    """`promise` is a rough score of each mention."""
    # Mentions are of one thing if they have the same rarest word: "Bell" and "Graham Bell".
    rarity = np.where(context.is_asked | context.is_stop, -1, context.idf)
    places = np.minimum(found.firsts[:, None] + np.arange(6), found.stops[:, None] - 1)
    rarest = context.numbers[places[np.arange(len(places)), rarity[places].argmax(1)]]
    keys: dict[str, int] = {}
    equal = np.array([keys.setdefault(text.lower(), len(keys)) for text in found.texts])
    trust = np.exp((promise - promise.max()) / _TEMPERATURE)
    sources = np.unique(context.articles, return_inverse=True)[1][found.sentences]
    pooled = {
        "mentions": np.log(np.bincount(equal))[equal],
        "pages_mentioning": np.log(_summed(equal, sources, np.ones(len(equal)))),
        "support": np.log1p(_summed(equal, found.sentences, trust)),
        "support_of_pages": np.log1p(_summed(equal, sources, trust)),
        "support_of_word": np.log1p(_summed(rarest, found.sentences, trust)),
    }
    for name in _POOLED:
        best = np.zeros(len(keys))
        np.maximum.at(best, equal, features[name].astype(np.float64))
        pooled[f"any_{name}"] = best[equal]
    return pooled


def _summed(groups: Array, places: Array, values: Array) -> Array:
    """For each mention, the sum over places of the best value that its group has there."""
    best = np.zeros((groups.max() + 1, places.max() + 1))
    np.maximum.at(best, (groups, places), values)
    sums: Array = best.sum(1)[groups]
    return sums
