"""Scores clusters against people's: CoNLL's three measures, links to names, and GAP's F1."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wikisense.coref.grammar import grammar
from wikisense.files.chains import ChainedText, Cluster, read_chains
from wikisense.files.gap import GapPassage, Span, is_gap, read_gap
from wikisense.ml.metrics import f1
from wikisense.results import Result

Resolve = Callable[[str], list[Cluster]]
Clusters = Sequence[Collection[Hashable]]
# The numerator and denominator of precision, then those of recall. They add up over documents.
Tally = tuple[float, float, float, float]

_DEFINITE = ("the", "this", "that", "these", "those")
_WORD = re.compile(r"\w+(?:[-.]\w+)*|[,;:(]")
_POSSESSIVE = re.compile(r" ?['’]s?$")


@dataclass(frozen=True, slots=True)
class CorefScore(Result):
    """One measure's precision, recall and F1, over all the documents of a set."""

    measure: str
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, measure: str, tallies: Iterable[Tally]) -> "CorefScore":
        right, found, recalled, wanted = map(sum, zip((0, 0, 0, 0), *tallies, strict=True))
        precision, recall = right / (found or 1), recalled / (wanted or 1)
        return cls(measure, precision, recall, f1(precision, recall))


def evaluate_file(path: Path, resolve: Resolve) -> list[CorefScore]:
    if is_gap(path):
        return evaluate_gap(read_gap(path), resolve)
    return evaluate_chains(read_chains(path), resolve)


def evaluate_chains(documents: Sequence[ChainedText], resolve: Resolve) -> list[CorefScore]:
    """Mentions must match exactly. Chains of one mention are left out, as in CoNLL-2012."""
    keys = [[chain for chain in document.clusters if len(chain) > 1] for document in documents]
    responses = [resolve(document.text) for document in documents]
    scores = [
        CorefScore.of(name, map(measure, keys, responses))
        for name, measure in (("muc", muc), ("b3", b_cubed), ("ceaf-e", ceaf_e))
    ]
    means = np.mean([(score.precision, score.recall, score.f1) for score in scores], axis=0)
    links = map(name_to_noun, (document.text for document in documents), keys, responses)
    return [CorefScore("conll", *means.tolist()), *scores, CorefScore.of("name-noun", links)]


def _overlaps(key: Clusters, response: Clusters) -> Counter[tuple[int, int]]:
    """How many mentions each chain shares with each cluster. A mention counts in one chain."""
    chains = {mention: number for number, chain in enumerate(key) for mention in chain}
    return Counter(
        (chains[mention], number)
        for number, cluster in enumerate(response)
        for mention in cluster
        if mention in chains
    )


def muc(key: Clusters, response: Clusters) -> Tally:
    """Vilain et al. (1995): the share of the links that are right."""
    right = sum(shared - 1 for shared in _overlaps(key, response).values())
    return right, sum(len(c) - 1 for c in response), right, sum(len(c) - 1 for c in key)


def b_cubed(key: Clusters, response: Clusters) -> Tally:
    """Bagga and Baldwin (1998): for each mention, the share of its cluster that is right."""
    overlaps = _overlaps(key, response).items()
    precise = sum(shared**2 / len(response[r]) for (_, r), shared in overlaps)
    recalled = sum(shared**2 / len(key[k]) for (k, _), shared in overlaps)
    return precise, sum(map(len, response)), recalled, sum(map(len, key))


def ceaf_e(key: Clusters, response: Clusters) -> Tally:
    """Luo (2005): the likeness of chains and clusters, under the best pairing of them."""
    from scipy.sparse import coo_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    best = 0.0
    if overlaps := _overlaps(key, response):
        likeness = [2 * n / (len(key[k]) + len(response[r])) for (k, r), n in overlaps.items()]
        cells = tuple(np.array(list(overlaps), np.int32).T)
        paired = coo_array((np.add(likeness, 1), cells), shape=(len(key), len(response)))
        # Every chain gains 1 by any partner, and has one of its own that stands for none.
        gains = hstack([paired, eye_array(len(key))], format="csr")
        best = float(gains[min_weight_full_bipartite_matching(gains, maximize=True)].sum())
        best -= len(key)
    return best, len(response), best, len(key)


def name_to_noun(
    text: str,
    key: Sequence[Cluster],
    response: Sequence[Cluster],
    among: Sequence[Span] | None = None,
) -> Tally:
    """A definite common noun that is tied to names is right if its chain has one of them.

    With `among`, only the names whose heads are within those spans count.
    """
    wanted, found = _named_nouns(text, key), _named_nouns(text, response)
    if among is not None:
        places = {place for span in among for place in range(*span)}
        wanted, found = (
            {noun: names & places for noun, names in links.items() if names & places}
            for links in (wanted, found)
        )
    right = sum(not names.isdisjoint(wanted.get(noun, ())) for noun, names in found.items())
    return right, len(found), right, len(wanted)


def _named_nouns(text: str, clusters: Sequence[Cluster]) -> dict[int, set[int]]:
    """Mentions are known by where their heads stand, and told apart by the head's capital."""
    named: dict[int, set[int]] = {}
    for cluster in clusters:
        names, nouns = set(), []
        for start, end in cluster:
            words = _up_to_head(_POSSESSIVE.sub("", text[start:end]))
            if not words or words[-1][0].lower() in grammar().closed_class:
                continue
            if words[-1][0][0].isupper():
                names.add(start + words[-1].start())
            elif words[-1][0][0].islower() and words[0][0].lower() in _DEFINITE:
                nouns.append(start + words[-1].start())
        named.update(dict.fromkeys(nouns, names) if names else {})
    return named


def _up_to_head(phrase: str) -> list[re.Match[str]]:
    """The head is the last word before any preposition, clause or mark."""
    words: list[re.Match[str]] = []
    for word in _WORD.finditer(phrase):
        if words and (word[0] in ",;:(" or grammar().closed_class.get(word[0], "N") in "IFBtWC"):
            break
        words.append(word)
    return words


def evaluate_gap(passages: Sequence[GapPassage], resolve: Resolve) -> list[CorefScore]:
    """The resolver sees only the text. A name is chosen if the pronoun's cluster overlaps it."""
    tallies: dict[str, list[Tally]] = {"gap": [], "gap-masculine": [], "gap-feminine": []}
    for text, pronoun, names in passages:
        cluster = next((cluster for cluster in resolve(text) if pronoun in cluster), [])
        is_feminine = text[slice(*pronoun)].lower() in ("she", "her", "hers", "herself")
        for name, is_meant in names:
            is_chosen = any(_overlap(name, mention) for mention in cluster)
            tally = is_chosen and is_meant, is_chosen, is_chosen and is_meant, is_meant
            tallies["gap"].append(tally)
            tallies["gap-feminine" if is_feminine else "gap-masculine"].append(tally)
    return [CorefScore.of(measure, found) for measure, found in tallies.items()]


def _overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]
