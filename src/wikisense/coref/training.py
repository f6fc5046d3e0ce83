"""Fits the resolver's weights to documents whose chains people marked."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I64, Bools, offsets_of
from wikisense._core.validation import one_path
from wikisense.coref.document import CorefDocument
from wikisense.coref.model import check_replaceable, default_weights, save_weights
from wikisense.coref.pairs import MentionPairs
from wikisense.coref.resolver import Resolver, pairs_of
from wikisense.errors import InputError
from wikisense.files.chains import Cluster, read_chains
from wikisense.ml.softmax_ranker import fit_softmax_ranker
from wikisense.results import Result
from wikisense.store.generation import Store

# The inverse variance of the prior around the default weights.
_PRIOR = 2.0


class HasStore(Protocol):
    """A `Wiki`."""

    @property
    def store(self) -> Store: ...


@dataclass(frozen=True, slots=True)
class CorefTrainingSummary(Result):
    """What a coreference model was fitted to.

    Attributes:
        documents: The documents in the files.
        mentions: Their mentions in chains of two or more.
        found: Those of the mentions that the resolver finds.
        pairs: The pairs of an anaphor and a candidate antecedent.
    """

    documents: int
    mentions: int
    found: int
    pairs: int


class RankingExamples(NamedTuple):
    """A column of features for each candidate of each anaphor.

    An anaphor's first column is all zeros, and stands for having no antecedent.
    """

    features: F32
    are_right: Bools
    sizes: I64

    @classmethod
    def of(cls, pairs: MentionPairs, are_right: Bools) -> "RankingExamples":
        starts = np.flatnonzero(np.diff(pairs.anaphors, prepend=ABSENT))
        sizes = np.diff(starts, append=len(pairs.anaphors))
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
) -> CorefTrainingSummary:
    """Fit a model for `wiki.corefer` to CoNLL-2012 or CoNLL-U files, and write it to `out`.

    What the files have no examples of keeps its default weight.

    Args:
        wiki: An English wiki.
        files: One or more files with marked chains. They may be gzipped.
        out: The model's file. It replaces an earlier model, but no other file.
        wikipedia: Whether to use what the wiki says of names. Use the model with the same setting.
        wordnet: The folder of WordNet's database, to use it too.

    Returns:
        How many documents, mentions and pairs the model was fitted to.

    Raises:
        InputError: A file cannot be read or has no chains, or `out` cannot be written.
        UnsupportedError: The wiki is not in English.

    Example:
        >>> rows = ["Paul -", "met -", "John (1)", ". -", "He (1)", "left -"]
        >>> with open("train.conll", "w") as file:
        ...     print("#begin document (d); part 000", file=file)
        ...     for number, row in enumerate(rows):
        ...         print("d 0", number, row, file=file)
        ...     print("#end document", file=file)
        >>> wikisense.train_coreference(wiki, "train.conll", "model.json").mentions
        2
    """
    resolver, target = Resolver(wiki.store), one_path(out, "model")
    given = files if isinstance(files, Iterable) and not isinstance(files, str) else [files]
    paths = [one_path(file, "training file") for file in given]
    nouns = None if wordnet is None else one_path(wordnet, "WordNet folder")
    check_replaceable(target)
    documents = [document for path in paths for document in read_chains(path)]
    examples: dict[tuple[str, tuple[str, ...]], list[RankingExamples]] = {}
    marked = found = count = 0
    for _, text, clusters in documents:
        chains = [chain for chain in clusters if len(chain) > 1]
        document = resolver.read(text, wikipedia, nouns)
        numbers = chain_numbers(document, chains)
        marked, found = marked + sum(map(len, chains)), found + int((numbers != ABSENT).sum())
        for pairs, ranked in examples_of(document, numbers):
            examples.setdefault((pairs.kind, pairs.names), []).append(ranked)
            count += len(pairs.anaphors)
    if not found or not count:
        raise InputError("The files have no chains of English names, nouns or pronouns to learn.")
    weights = dict(default_weights())
    for (kind, names), each in examples.items():
        start = np.array([weights[kind].get(name, 0.0) for name in names])
        weights[kind] = dict(zip(names, fit(each, start).round(4).tolist(), strict=True))
    save_weights(weights, target)
    return CorefTrainingSummary(len(documents), marked, found, count)


def examples_of(
    document: CorefDocument, chains: I64
) -> Iterator[tuple[MentionPairs, RankingExamples]]:
    for pairs in pairs_of(document):
        own = chains[pairs.anaphors]
        if len(own):
            yield (
                pairs,
                RankingExamples.of(pairs, (own != ABSENT) & (own == chains[pairs.antecedents])),
            )


def chain_numbers(document: CorefDocument, chains: list[Cluster]) -> I64:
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


def fit(examples: list[RankingExamples], start: F64, prior: float = _PRIOR) -> F64:
    """Maximise the chance that each anaphor picks any one of its right candidates."""
    features, are_right, sizes = (np.hstack(columns) for columns in zip(*examples, strict=True))
    return fit_softmax_ranker(features.T, are_right, offsets_of(sizes), start=start, penalty=prior)
