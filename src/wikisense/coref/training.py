"""Fits the resolver's weights to documents whose chains people marked."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I64, Bools, offsets_of
from wikisense._core.validation import one_path
from wikisense.coref.document import Document
from wikisense.coref.model import check_replaceable, default_weights, save_weights
from wikisense.coref.pairs import Pairs
from wikisense.coref.resolver import Resolver, pairs_of
from wikisense.errors import InputError
from wikisense.files.chains import Cluster, read_chains
from wikisense.ml.groups import group_max
from wikisense.results import Result
from wikisense.store.generation import Store

# The inverse variance of the prior around the default weights.
_PRIOR = 2.0


class HasStore(Protocol):
    """A `Wiki`."""

    store: Store


@dataclass(frozen=True, slots=True)
class Trained(Result):
    documents: int
    mentions: int  # in chains of two or more
    found: int  # those of them that the resolver finds
    pairs: int


class Choices(NamedTuple):
    """Each anaphor's candidates, after a column of zeros that stands for having no antecedent."""

    features: F32
    are_right: Bools
    sizes: I64

    @classmethod
    def of(cls, pairs: Pairs, are_right: Bools) -> "Choices":
        _, starts, sizes = np.unique(pairs.anaphors, return_index=True, return_counts=True)
        has_none = ~np.logical_or.reduceat(are_right, starts)
        features = np.insert(pairs.features, starts, 0, axis=1)
        return cls(features, np.insert(are_right, starts, has_none), sizes + 1)


def train_coreference(
    wiki: HasStore,
    files: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    *,
    wikipedia: bool = True,
    wordnet: str | os.PathLike[str] | None = None,
) -> Trained:
    """Fit a model for `wiki.corefer` to CoNLL-2012 or CoNLL-U files, and write it to `out`.

    What the files have no examples of keeps its default weight.
    """
    resolver, target = Resolver(wiki.store), one_path(out, "model")
    given = files if isinstance(files, Iterable) and not isinstance(files, str) else [files]
    paths = [one_path(file, "training file") for file in given]
    nouns = None if wordnet is None else one_path(wordnet, "WordNet folder")
    check_replaceable(target)
    documents = [document for path in paths for document in read_chains(path)]
    examples: dict[tuple[str, tuple[str, ...]], list[Choices]] = {}
    marked = found = count = 0
    for _, text, clusters in documents:
        chains = [chain for chain in clusters if len(chain) > 1]
        document = resolver.read(text, wikipedia, nouns)
        numbers = chain_numbers(document, chains)
        marked, found = marked + sum(map(len, chains)), found + int((numbers != ABSENT).sum())
        for pairs, choices in choices_of(document, numbers):
            examples.setdefault((pairs.kind, pairs.names), []).append(choices)
            count += len(pairs.anaphors)
    if not found or not count:
        raise InputError("The files have no chains of English names, nouns or pronouns to learn.")
    weights = dict(default_weights())
    for (kind, names), each in examples.items():
        start = np.array([weights[kind].get(name, 0.0) for name in names])
        weights[kind] = dict(zip(names, fit(each, start).round(4).tolist(), strict=True))
    save_weights(weights, target)
    return Trained(len(documents), marked, found, count)


def choices_of(document: Document, chains: I64) -> Iterator[tuple[Pairs, Choices]]:
    for pairs in pairs_of(document):
        own = chains[pairs.anaphors]
        if len(own):
            yield pairs, Choices.of(pairs, (own != ABSENT) & (own == chains[pairs.antecedents]))


def chain_numbers(document: Document, chains: list[Cluster]) -> I64:
    """Each mention's chain: that of the same span, or else of the shortest with the same start."""
    numbers = np.full(len(document.spans), ABSENT)
    starting: dict[int, list[tuple[int, int]]] = {}
    for mention, (start, end) in enumerate(document.spans):
        starting.setdefault(start, []).append((end, mention))
    marked = sorted((span, number) for number, chain in enumerate(chains) for span in chain)
    for (start, end), number in marked:
        within = [option for option in starting.get(start, []) if option[0] <= end]
        if within and numbers[max(within)[1]] == ABSENT:
            numbers[max(within)[1]] = number
    return numbers


def fit(examples: list[Choices], start: F64, prior: float = _PRIOR) -> F64:
    """Maximise the chance that each anaphor picks any one of its right candidates."""
    from scipy.optimize import minimize

    features, are_right, sizes = (np.hstack(columns) for columns in zip(*examples, strict=True))
    offsets = offsets_of(sizes)

    def loss(weights: F64) -> tuple[float, F64]:
        scores = np.einsum("f,fn->n", weights, features)
        odds = np.exp(scores - group_max(scores, offsets)) + 1e-300
        every, right = (np.add.reduceat(part, offsets[:-1]) for part in (odds, odds * are_right))
        errors = odds / np.repeat(every, sizes) - odds * are_right / np.repeat(right, sizes)
        moved = weights - start
        misfit = np.log(every / right).sum() + prior * (moved**2).sum() / 2
        return misfit, np.einsum("fn,n->f", features, errors) + prior * moved

    fitted: F64 = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return fitted
