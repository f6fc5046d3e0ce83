import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wikisense
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.relatedness.wikirelate import taxonomy as categories_graph
from wikisense.relatedness.wikirelate.taxonomy import is_maintenance, taxonomy_of
from wikisense.store.taxonomy import Taxonomy


def rows(edges, size):
    sources, targets = np.array(list(edges), np.int32).reshape(-1, 2).T
    return Csr.summed(sources, targets, np.ones(len(sources), np.int32), size)


def taxonomy(edges, size):
    """From (child, parent) pairs."""
    return taxonomy_of(rows(edges, size), rows([], 0), np.ones(size, bool), np.ones(0, bool))


def edges_of(graph):
    return set(zip(graph.entry_rows().tolist(), graph.ids.tolist(), strict=True))


def reach(edges, size):
    """Whether one edge or more lead from each node to each other."""
    matrix = np.zeros((size, size), bool)
    for edge in edges:
        matrix[edge] = True
    for node in range(size):
        matrix |= matrix[:, [node]] & matrix[[node]]
    return matrix


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=20))
def test_only_edges_of_cycles_go_and_counts_are_exact(edges):
    made = taxonomy(edges, 8)
    kept = edges_of(made.parents)
    before, after = reach(edges, 8), reach(kept, 8)
    assert kept <= edges
    assert not after.diagonal().any()
    assert all(before[parent, child] for child, parent in edges - kept)
    assert (made.depths > 0).all()
    expected = 1 - np.log(after.sum(axis=0) + 1) / np.log(8)
    np.testing.assert_allclose(made.information, expected, atol=1e-6)


def test_a_cycle_loses_the_edge_that_leads_away_from_the_root():
    made = taxonomy([(1, 0), (2, 1), (3, 2), (1, 3)], 4)
    assert edges_of(made.parents) == {(1, 0), (2, 1), (3, 2)}
    assert made.depths.tolist() == [1, 2, 3, 4]


def test_a_stray_root_lifts_nothing():
    assert taxonomy([(1, 0), (2, 1), (3, 2), (3, 4)], 5).depths.tolist() == [1, 2, 3, 4, 1]


def test_large_counts_are_estimated_closely(monkeypatch):
    monkeypatch.setattr(categories_graph, "_COUNTING_WORK", 0)
    size = 2**13 - 1
    made = taxonomy([(node, (node - 1) // 2) for node in range(1, size)], size)
    exact = 1 - np.log(2.0 ** (14 - made.depths) - 1) / np.log(size)
    assert 0 < np.abs(made.information - exact).max() < 0.05
    assert (made.information[made.parents.ids] <= made.information[1:]).all()


@pytest.mark.parametrize(
    ("lang", "upkeep", "subjects"),
    [
        (
            "en",
            ["France stubs", "All articles lacking sources", "Use dmy dates from May 2012"],
            ["Articles of Confederation", "Template engines", "Yellow pages", "Wikipedia"],
        ),
        ("de", ["Wikipedia:Lesenswert", "Pages with broken file links"], ["Seitenwagen"]),
        ("it", ["Stub - fisica", "Senza fonti - storia"], ["Progettisti", "Fisica"]),
        ("ltg", ["User en-3"], ["User interfaces", "Latgola"]),
    ],
)
def test_maintenance_categories(lang, upkeep, subjects):
    found = is_maintenance(Strings.from_texts(upkeep + subjects), lang)
    assert found.tolist() == [True] * len(upkeep) + [False] * len(subjects)


@pytest.mark.parametrize("name", ["itwiki-2013-categories", "ltgwiki-2017-complete"])
def test_real_graphs_lose_their_cycles(data, tmp_path, name):
    from scipy.sparse import csgraph, csr_array

    store = wikisense.build(
        data / "wiki" / name / "*.bz2", tmp_path / "kb", stages="taxonomy"
    ).store
    made = Taxonomy.of(store.part("taxonomy"))
    offsets, parents, _ = made.parents
    graph = csr_array(
        (np.ones(len(parents)), parents.copy(), offsets.copy()), (len(made.depths),) * 2
    )
    assert csgraph.connected_components(graph, connection="strong")[0] == len(made.depths)
    assert len(parents) > 0.75 * len(store.categories.parents.ids)
    assert (made.information[parents] <= made.information[made.parents.entry_rows()]).all()
