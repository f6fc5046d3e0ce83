import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg

import wikis
import wikisense
from wikisense._core.csr import Csr
from wikisense.relatedness.methods import Method
from wikisense.relatedness.walk import measure
from wikisense.relatedness.walk import seeds as walk_seeds
from wikisense.relatedness.walk.pagerank import Walker, WalkGraph

PAGES = [
    ("Ant", "{{Infobox animal|rival=[[Elk]]}} It meets [[Bee]] and [[Cow]]. [[Category:Small]]"),
    ("Bee", "It stings a [[Cow]] now and then. [[Category:Small]]"),
    ("Cow", "It sees a [[Dog]] on the farm."),
    ("Dog", "It herds the [[Cow]] at dusk."),
    ("Elk", "[[Dog]]"),
]
# Nodes by their first letters; S is the category. C has three in-links, D two, A none.
CONTENT = ["AB", "AC", "BC", "CD", "DC", "ED"]


def solved(edges, size, teleport):
    """Personalized PageRank as the solution of its linear system."""
    matrix = np.zeros((size, size))
    for source, target in edges:
        matrix[target, source] += 1
    matrix[:, matrix.sum(axis=0) == 0] = (teleport / teleport.sum())[:, None]
    matrix /= matrix.sum(axis=0)
    return linalg.solve(np.eye(size) - 0.85 * matrix, 0.15 * teleport / teleport.sum())


@given(
    st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=40),
    st.dictionaries(st.integers(0, 9), st.floats(0.1, 1), min_size=1),
)
def test_ranks_match_scipy(edges, seeds):
    sources, targets = np.array(list(edges), np.int32).reshape(-1, 2).T
    links = Csr.summed(sources, targets, np.ones(len(edges), np.uint8), 10)
    walker = Walker(WalkGraph.of_links(links, np.zeros(11, np.int64)))
    pages, weights = np.array(list(seeds)), np.array(list(seeds.values()))
    expected = solved(edges, 10, np.bincount(pages, weights, 10))
    for exact, tolerance in [(True, 1e-5), (False, 1e-3), (True, 1e-5)]:
        nodes, ranks = walker.ranks(pages, weights, exact=exact)
        np.testing.assert_allclose(np.bincount(nodes, ranks, 10), expected, atol=tolerance)


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walk")
    (folder / "dump.xml").write_bytes(wikis.dump(*PAGES))
    return wikisense.build(folder / "dump.xml", folder / "kb", stages="taxonomy,phrases,esa")


@pytest.mark.parametrize(
    ("settings", "edges"),
    [
        ({}, [*CONTENT, "AE", "AS", "BS", "SA", "SB"]),
        ({"edges": ("content",)}, CONTENT),
        ({"edges": "Infobox, content"}, [*CONTENT, "AE"]),
        ({"edges": ("category",)}, ["AS", "BS", "SA", "SB"]),
        ({"edges": ("content",), "generality": 2}, ["AB", "AC", "BC", "ED"]),
        ({"edges": ("content",), "generality": -1.5}, ["CD"]),
        ({"edges": ("content", "infobox"), "min_words": 3}, CONTENT[:-1]),
    ],
)
def test_settings_pick_the_edges(wiki, settings, edges):
    numbered = [tuple(map("ABCDES".index, edge)) for edge in edges]
    ranks = np.array([solved(numbered, 6, seed) for seed in np.eye(6)[:4]])
    ranks /= np.linalg.norm(ranks, axis=1, keepdims=True)
    pairs = [(a, b) for a, _ in PAGES[:4] for b, _ in PAGES[:4]]
    scores = wiki.relatedness_many(pairs, Method("walk", "paper", teleport="names", **settings))
    np.testing.assert_allclose(scores, (ranks @ ranks.T).ravel(), atol=1e-5)


def test_a_text_starts_at_the_names_in_it(wiki):
    method = Method("walk", "paper", teleport="names", edges=("infobox",))
    assert wiki.relatedness("A bee, then a cow.", "Cow", method) == pytest.approx(0.5**0.5)


def test_paths_follow_links(wiki):
    method = Method("walk", "paper", teleport="names", edges=("content",))
    assert wiki.explain("Bee", "Dog", method).paths == [["Bee", "Cow", "Dog"]]


def test_the_default_also_walks_against_links(wiki):
    settings = {"teleport": "names", "edges": ("content",)}
    titles = [
        {
            concept.title
            for concept in wiki.explain("Cow", "Dog", Method("walk", preset, **settings)).concepts
        }
        for preset in ("paper", None)
    ]
    assert titles == [{"Cow", "Dog"}, {title for title, _ in PAGES}]


def test_a_small_page_is_no_seed(wiki):
    method = Method("walk", teleport="names", min_words=3)
    assert wiki.knows(["Elk", "Dog"], method).tolist() == [False, True]


def test_a_batch_too_large_for_memory_is_split(wiki, monkeypatch):
    pairs = [(a, b) for a, _ in PAGES for b, _ in PAGES]
    expected = wiki.relatedness_many(pairs, "walk")
    monkeypatch.setattr(measure, "_ENTRIES_AT_ONCE", 4 * measure._VECTOR_SIZE)
    np.testing.assert_array_equal(wiki.relatedness_many(pairs, "walk"), expected)


def test_a_repeated_name_is_looked_up_once_and_counts_each_time(wiki, monkeypatch):
    look_up, asked = walk_seeds.senses_of, []

    def noting(store, names):
        asked.extend(names.texts())
        return look_up(store, names)

    monkeypatch.setattr(walk_seeds, "senses_of", noting)
    seeds = walk_seeds.name_seeds(wiki.store, ["Cow, Cow, Dog, Cow, Cow"], is_paper=True)
    assert asked == ["Cow", "Dog"]
    np.testing.assert_allclose(seeds.values, np.array([4, 1]) / np.sqrt(17))
