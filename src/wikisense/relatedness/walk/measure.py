"""WikiWalk (Yeh et al. 2009): texts compared by where random walks from them lead."""

import contextlib
import math
import numbers
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from wikisense._core.arrays import F64, I32, Array, Bools
from wikisense._core.csr import Csr
from wikisense.errors import InputError, UnsupportedError
from wikisense.relatedness.batches import ONE_PAIR, used_texts
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.explaining import heaviest, shared_concepts, unknown_texts, which_lacks
from wikisense.relatedness.graph.pairs import category_title
from wikisense.relatedness.graph.senses import as_names, named_pages, plausible_senses
from wikisense.relatedness.graph.settings import (
    is_paper,
    require_kind,
    require_share,
    required_taxonomy,
    whole_number,
)
from wikisense.relatedness.graph.sparse import (
    concatenated,
    cosines,
    joined,
    shared_entries,
    unit_vectors,
    where,
)
from wikisense.relatedness.methods import Method
from wikisense.relatedness.results import Explanation
from wikisense.relatedness.walk.pagerank import DAMPING, Walker, WalkGraph
from wikisense.relatedness.walk.seeds import concept_seeds, mixed_seeds, name_seeds
from wikisense.store.generation import Store
from wikisense.wikitext.scanned import LinkKind

# As in the paper, a content link is any that is not in an infobox.
_KIND_BITS = {
    "content": 0xFF ^ 1 << LinkKind.INFOBOX,
    "infobox": 1 << LinkKind.INFOBOX,
    "category": 0,
}
_TELEPORTS = ("both", "esa", "names")
# These were chosen on the development sets.
_HUB_DISCOUNT = 8.0
_COSINE_POWER = 0.8
# How many of the highest ranks a vector keeps.
_VECTOR_SIZE = 4000
_EXACT_VECTOR_SIZE = 1 << 16
_ENTRIES_AT_ONCE = 1 << 25
_PATHS_EXPLAINED = 3
_SEEDS_EXPLAINED = 100


class WalkMeasure:
    def __init__(self, store: Store, method: Method, esa: Callable[[], Esa]) -> None:
        self._store, self._is_paper = store, is_paper(method)
        teleport = _teleport(store, method)
        if method.exact not in (None, True, False):
            raise InputError(f"exact must be True or False, not {method.exact!r}.")
        self._is_exact = self._is_paper if method.exact is None else bool(method.exact)
        self._size = _EXACT_VECTOR_SIZE if self._is_exact else _VECTOR_SIZE
        self._walker = Walker(_edges(store, method))
        self._esa = None if teleport == "names" else esa()
        self._uses_names = teleport != "esa"
        if self._uses_names:
            store.part("phrases")

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        most_texts = _ENTRIES_AT_ONCE // self._size
        if len(texts) <= most_texts:
            return self._compared(self._vectors(self._seeds(texts)), pairs)
        scores = np.empty(len(pairs))
        for start in range(0, len(pairs), most_texts // 2):
            some = slice(start, start + most_texts // 2)
            scores[some] = self.scores(*used_texts(texts, pairs[some]))
        return scores

    def knows(self, texts: Sequence[str]) -> Bools:
        return self._seeds(texts).lengths > 0

    def explain(self, a: str, b: str) -> Explanation:
        seeds = self._seeds([a, b])
        vectors, known = self._vectors(seeds), seeds.lengths > 0
        score = float(self._compared(vectors, ONE_PAIR)[0])
        if self._esa is None:
            unknown = unknown_texts(as_names(self._store, [a, b]), known)
        else:
            unknown = self._esa.unknown_words([a, b])
        if not known.all():
            note = f"{which_lacks(known, 'leads to')} page that a walk could start from."
            return Explanation(0.0, [], [], unknown, note)
        if not score:
            return Explanation(0.0, [], [], unknown, "The two walks reach no page in common.")
        shared, shares = shared_entries(vectors)
        pages = np.flatnonzero(shared < self._store.pages.count)  # The rest are categories.
        best = pages[heaviest(shares[pages])]
        concepts = shared_concepts(list(map(self._title, shared[best])), shares[best], score)
        ways = self._paths(self._path_ends(a, b, seeds), shared[heaviest(shares)].tolist())
        paths = [list(map(self._title, way)) for way in ways]
        return Explanation(score, concepts, paths, unknown, None)

    def _compared(self, vectors: Csr, pairs: I32) -> F64:
        return cosines(vectors, *pairs.T) ** (1.0 if self._is_paper else _COSINE_POWER)

    def _seeds(self, texts: Sequence[str]) -> Csr:
        if self._esa is None:
            seeds = name_seeds(self._store, texts, is_paper=self._is_paper)
        else:
            seeds = concept_seeds(self._esa, texts, is_paper=self._is_paper)
            if self._uses_names:
                seeds = mixed_seeds(seeds, name_seeds(self._store, texts, is_paper=self._is_paper))
        if not len(is_large := self._walker.edges.is_large):
            return seeds
        return where(seeds, (seeds.ids < len(is_large)) & is_large.take(seeds.ids, mode="clip"))

    def _vectors(self, seeds: Csr) -> Csr:
        def vector(texts: I32) -> Csr:
            nodes, ranks = np.zeros(0, np.int32), np.zeros(0)
            if len(texts) and len((own := seeds.row(texts[0]))[0]):
                nodes, ranks = self._walker.ranks(*own, exact=self._is_exact)
                if not self._is_paper:
                    ranks = self._without_hub_bias(nodes, ranks, *own)
            cut = unit_vectors(Csr(np.array([0, len(nodes)]), nodes, ranks), self._size)
            order = np.argsort(cut.ids)
            return Csr(cut.offsets, cut.ids[order], cut.values[order])

        return joined(vector, np.arange(seeds.size, dtype=np.int32), 1)

    def _without_hub_bias(self, nodes: I32, ranks: F64, seeds: I32, weights: Array) -> F64:
        """Discounts the rank that any walk would give a node, or hubs would relate all texts."""
        placed = np.zeros(len(nodes))
        order = np.argsort(seeds)
        is_seed = np.isin(nodes, seeds)
        own = order[np.searchsorted(seeds, nodes[is_seed], sorter=order)]
        placed[is_seed] = (1 - DAMPING) * weights[own] / weights.sum()
        walked = (ranks - placed).clip(1e-12)
        expected = _HUB_DISCOUNT * self._walker.edge_shares(nodes)
        discounted: F64 = placed + walked**2 / (walked + expected)
        return discounted

    def _path_ends(self, a: str, b: str, seeds: Csr) -> Csr:
        """Where each text's paths may start: at its plausible senses if any, else at its seeds."""
        if not self._store.has("phrases"):
            return seeds
        named = named_pages(self._store, as_names(self._store, [a, b]), attested=True)
        senses = plausible_senses(named, lambda pages: np.ones(len(pages), np.bool_)).senses
        return concatenated(
            [(senses if senses.lengths[n] else seeds).between(n, n + 1) for n in (0, 1)]
        )

    def _paths(self, seeds: Csr, nodes: list[int]) -> list[list[int]]:
        """For shared nodes within a step of both texts' seeds: seed, node and seed."""
        origins: list[dict[int, int]] = []
        for pages, weights in map(seeds.row, (0, 1)):
            origins.append({node: node for node in nodes if node in pages})
            for seed in pages[np.argsort(-weights, stable=True)[:_SEEDS_EXPLAINED]].tolist():
                for node in np.intersect1d(self._walker.neighbours(seed), nodes).tolist():
                    origins[-1].setdefault(node, seed)
        of_a, of_b = origins
        ways = ((of_a[node], node, of_b[node]) for node in nodes if node in of_a and node in of_b)
        paths = dict.fromkeys(tuple(node for node, _ in groupby(way)) for way in ways)
        return [list(path) for path in paths if len(set(path)) == len(path)][:_PATHS_EXPLAINED]

    def _title(self, node: int) -> str:
        pages = self._store.pages
        if node < pages.count:
            return pages.titles.strings.text(node)
        return category_title(self._store, node - pages.count)


def _edges(store: Store, method: Method) -> WalkGraph:
    kinds = _kinds(store, method)
    min_words = whole_number("min_words", method.min_words, 0, 0, 1 << 30)
    bits = sum(_KIND_BITS[kind] for kind in kinds)
    if bits:
        require_share(method, store.links.outgoing, "links")
    if kinds == {"infobox"}:
        require_kind(
            method, store.links.outgoing, lambda own: own.values & bits > 0, "infobox links"
        )
    edges = WalkGraph.of_links(store.links.outgoing, store.links.incoming.offsets)
    edges = edges._replace(kinds=bits, generality=_generality(method))
    if not is_paper(method):
        edges = edges._replace(back_links=store.links.incoming)
    if min_words:
        edges = edges._replace(is_large=store.terms.article_lengths >= min_words)
        if not edges.is_large.any():
            raise InputError(f"min_words leaves no page to walk on: none has {min_words:,} words.")
    if "category" not in kinds:
        return edges
    taxonomy = required_taxonomy(method, store)
    return edges._replace(
        is_topic=taxonomy.depths > 0,
        categories=store.categories.of_articles,
        members=store.categories.members,
        parents=taxonomy.parents,
    )


def _teleport(store: Store, method: Method) -> str:
    if method.teleport is None:
        return "esa" if is_paper(method) or not store.has("phrases") else "both"
    if (teleport := str(method.teleport).lower()) not in _TELEPORTS:
        raise InputError(
            f"teleport must be one of {', '.join(_TELEPORTS)}, not {method.teleport!r}."
        )
    return teleport


def _kinds(store: Store, method: Method) -> set[str]:
    asked = method.edges
    if asked is None:
        if is_paper(method):
            with contextlib.suppress(UnsupportedError):
                required_taxonomy(method, store)
                return set(_KIND_BITS)
        return {"content", "infobox"}
    items = asked if isinstance(asked, tuple | list | set | frozenset) else [asked]
    kinds = {kind.strip().lower() for item in items for kind in str(item).split(",")}
    if not kinds or kinds - _KIND_BITS.keys():
        raise InputError(f"edges must be some of {', '.join(_KIND_BITS)}, not {asked!r}.")
    return kinds


def _generality(method: Method) -> float:
    value: object = 0.0 if method.generality is None else method.generality
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise InputError(
            f"generality must be a number, such as 2, -2 or 0 for none, not {value!r}."
        )
    return float(value)
