"""The generator of large dumps, and a build of what it writes."""

import re

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array

import wikisense
from benchmarks.building.generated_dump import write_dump
from wikisense.linking.training import tables


@pytest.fixture(scope="module")
def generate(tmp_path_factory):
    def generate(articles, article_bytes, seed=0):
        write_dump(path := tmp_path_factory.mktemp("dump") / "d.xml", articles, article_bytes, seed)
        return path

    return generate


@pytest.fixture(scope="module")
def store(generate, tmp_path_factory):
    dump, out = generate(20_000, 300), tmp_path_factory.mktemp("kb")
    return wikisense.build(dump, out, stages=["terms"]).store


def test_the_seed_alone_decides_the_dump(generate):
    first, again, other = (generate(100, 1000, seed).read_bytes() for seed in (1, 1, 2))
    assert first == again != other


def test_the_vocabulary_grows_by_heaps_law(generate):
    words = re.findall(rb"[a-z]+", generate(1000, 10_000).read_bytes().lower())
    growth = len(set(words)) / len(set(words[: len(words) // 10]))
    assert 0.5 < np.log10(growth) < 0.7


def test_it_has_hubs_ambiguous_names_and_cycles_of_categories(store):
    in_links = store.links.incoming.lengths
    assert in_links.max() > 100 * in_links.mean()
    assert (store.names.pages.lengths > 1).sum() > 500
    assert store.manifest["stages"]["pages"]["broken_redirects"] == 0
    offsets, parents, ones = store.categories.parents
    graph = csr_array((ones, parents, offsets), (store.categories.count,) * 2)
    assert csgraph.connected_components(graph, connection="strong")[0] < store.categories.count


def test_mutual_links_are_found_when_in_links_are_read_in_pieces(store, monkeypatch):
    monkeypatch.setattr(tables, "_LINKS_AT_ONCE", 500)
    outgoing = store.links.outgoing
    edges = set(zip(outgoing.entry_rows().tolist(), outgoing.ids.tolist(), strict=True))
    codes = np.concatenate(list(tables._mutual_links(store, range(2, 3000)))).tolist()
    expected = {(a, b) for a, b in edges if 2 <= a < 3000 and (b, a) in edges}
    assert expected
    assert {((code >> 32) + 2, code & 0xFFFFFFFF) for code in codes} == expected


def test_every_default_stage_trains_on_it(generate, tmp_path):
    wiki = wikisense.build(generate(400, 3000), tmp_path / "kb")
    assert not wiki.info().stages_skipped
