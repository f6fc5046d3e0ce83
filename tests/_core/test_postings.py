import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wikisense._core.arrays import offsets_of
from wikisense._core.csr import Csr
from wikisense._core.postings import Postings

documents = st.integers(0, 200) | st.integers(0, 20_000) | st.integers(0, 2**31 - 1)
counts = st.integers(1, 16) | st.sampled_from([4095, 4096, 65_535, 70_000])
rows = st.lists(st.dictionaries(documents, counts, max_size=70), min_size=1, max_size=4)


def csr(rows):
    pairs = np.array([pair for row in rows for pair in sorted(row.items())], np.int32)
    offsets = offsets_of(np.array([len(row) for row in rows], np.int64))
    return Csr(offsets, *pairs.reshape(-1, 2).T.copy())


@given(rows, st.lists(documents, max_size=5))
def test_postings_read_back_as_they_were_given(rows, others):
    packed, rows = Postings.of(csr(rows)), [{d: min(n, 65_535) for d, n in r.items()} for r in rows]
    for term, row in enumerate([*rows, {}]):
        term = term if term < len(rows) else -1
        assert list(zip(*packed.row(term), strict=True)) == sorted(row.items())
        asked = [*others, *row]
        found = packed.counts_in(np.array([term]), np.array(asked, np.int32))
        assert found.tolist() == [[row.get(document, 0) for document in asked]]


@given(rows, rows)
def test_packing_in_two_steps_gives_the_same_arrays(first, second):
    whole, head = Postings.of(csr(first + second)), Postings.of(csr(first))
    tail = Postings.of(csr(second), len(head.entries))
    assert [*head.entries, *tail.entries] == whole.entries.tolist()
    assert [*head.skips, *tail.skips] == whole.skips.tolist()


def test_an_ordinary_posting_takes_two_bytes():
    assert Postings.of(csr([dict.fromkeys(range(0, 10**6, 1000), 3)])).entries.nbytes == 2000
