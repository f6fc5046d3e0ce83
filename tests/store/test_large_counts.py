"""English Wikipedia has more postings and bytes than 32 bits can count."""

import sys

import numpy as np
import pytest

import wikisense
from wikisense._core.arrays import offsets_of
from wikisense._core.csr import Csr
from wikisense._core.postings import BLOCK_BITS
from wikisense.building.external_sort import Run, entry_ranges
from wikisense.relatedness.esa import paper

FAR = 2**32 + 5 * 2**BLOCK_BITS


@pytest.fixture(scope="module")
def far(sample_kb, tmp_path_factory):
    """The sample wiki, with every row and string moved far into a file that is mostly a hole."""
    if sys.platform != "linux":
        pytest.skip("needs sparse files")
    wiki, folder = wikisense.open(sample_kb), tmp_path_factory.mktemp("far")
    for part_name, entry in wiki.store.manifest["parts"].items():
        part = wiki.store.part(part_name)
        for name in entry["arrays"]:
            group, _, field = name.rpartition(".")
            if f"{group}.offsets" not in entry["arrays"]:
                continue
            if field in ("slots", "frequencies", "dictionary"):
                continue
            array = part.array(name)
            if field == "skips":
                part._mapped[name] = after_a_hole(array, folder / "hole", FAR >> BLOCK_BITS)
                continue
            if field in ("offsets", "frame_bounds"):
                part._mapped[name] = array + np.int64(FAR)
            else:
                part._mapped[name] = after_a_hole(array, folder / "hole")
    return wiki


def after_a_hole(array, path, size=FAR):
    moved = np.memmap(path, array.dtype, "w+", shape=size + len(array))
    moved[size:] = array
    path.unlink()
    return np.asarray(moved)


def calls(title, other, text):
    methods = ("blend", "esa", "links", "wup", "lin", "overlap")
    yield from (("relatedness", title, other, method) for method in methods)
    yield "relatedness", text, other, wikisense.Method("esa", preset="paper")
    yield "relatedness", title, other, wikisense.Method("walk", preset="paper")
    for name in ("page", "lookup", "related", "senses", "enrich", "search", "passages", "snippets"):
        yield name, title
    yield "lookup", title[:-1] + "x"
    for name in ("concepts", "link", "tag"):
        yield name, text


def test_features_give_the_same_results_from_beyond_four_billion_entries(sample, far, monkeypatch):
    monkeypatch.setattr(paper, "_FEWEST_WORDS", 10)
    hubs = np.argsort(-sample.store.links.incoming.lengths, stable=True)[:2]
    title, other = sample.store.pages.titles.strings.texts_of(hubs)
    text = sample.page(other).text[:600]
    assert far.store.terms.postings.offsets[0] == FAR
    assert sample.link(text)
    for name, *arguments in calls(title, other, text):
        assert getattr(far, name)(*arguments) == getattr(sample, name)(*arguments), name


def test_a_merge_is_planned_and_read_beyond_four_billion_entries():
    offsets = offsets_of(np.array([2**31 - 1, 2**31 - 1, 7, 3], np.int32))
    assert offsets.tolist() == [0, 2**31 - 1, 2**32 - 2, 2**32 + 5, 2**32 + 8]
    assert entry_ranges(offsets) == [range(row, row + 1) for row in range(4)]
    entries = np.broadcast_to(np.int32(9), offsets[-1])
    run = Run(np.array([0, 4, 2**30, 2**31 - 2], np.int32), Csr(offsets, entries, entries))
    numbers, rows = run.within(range(2**30, 2**31 - 1))
    assert (numbers.tolist(), rows.offsets.tolist()) == ([0, 2**30 - 2], [0, 7, 10])
    assert run.rows.take(np.array([3], np.int32)).ids.tolist() == [9, 9, 9]
