"""What an encoder adds: how near a sentence's meaning is to each statement of the article."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, F64, Array
from wikisense.ml.vectors import unit_rows
from wikisense.store.encoding import WikiEncoder
from wikisense.wiqa.candidates import Candidates
from wikisense.wiqa.form_features import Features

# Encoding takes nearly all of a call's time, so only the likeliest repeats are compared.
_MOST_STATEMENTS = 120
_NEAREST = 5


class Meaning(NamedTuple):
    features: Features
    cosines: Array  # between the chosen sentences


def meaning_of(
    found: Candidates, chosen: Array, said: list[str], likeness: F64, encoder: WikiEncoder
) -> Meaning:
    """For the chosen sentences. `likeness` compares their words with each statement's."""
    ranks = np.argsort(np.argsort(-likeness, stable=True)).min(axis=0)
    compared = np.argsort(ranks, stable=True)[:_MOST_STATEMENTS]
    pages = found.topic.store.pages.titles.strings.texts_of(found.articles[chosen])
    texts = [*found.wording.sentences.texts_of(chosen), *pages, found.topic.names[0]]
    rows = encoder.encode([*texts, *(said[at] for at in compared.tolist())])
    asked, titles, (name,), known = np.split(rows, [len(chosen), len(texts) - 1, len(texts)])
    rescaled = encoder.baseline("sentence").rescaled
    cosines = rescaled(asked @ known.T)
    # All these sentences share the topic's name, which makes them alike.
    asked_alone, known_alone = _without(asked, name), _without(known, name)
    features = {
        "nearest_meaning": cosines.max(axis=1),
        "near_meanings": np.sort(cosines)[:, -_NEAREST:].mean(axis=1),
        "mean_meaning": cosines.mean(axis=1),
        "nearest_beside_name": (asked_alone @ known_alone.T).max(axis=1),
        "nearest_with_words": (cosines + likeness[:, compared]).max(axis=1),
        "near_name": rescaled(asked @ name),
        "page_near_article": rescaled(titles @ known.T).mean(axis=1),
    }
    return Meaning(features, asked_alone @ asked_alone.T)


def _without(rows: F32, direction: F32) -> F32:
    return unit_rows(rows - np.outer(rows @ direction, direction))
