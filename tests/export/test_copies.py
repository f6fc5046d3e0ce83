import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wikisense._core.strings import Strings
from wikisense.export.copies import Copies

PAGES = st.tuples(st.sampled_from("abcdefgh"), st.integers(0, 2), st.integers(0, 2))


def admitted(copies, batches):
    kept = []
    for batch in batches:
        ages = (np.array([page[at] for page in batch], np.int64) for at in (1, 2))
        titles = Strings.from_texts(page[0] for page in batch)
        mask = copies.admit(titles, *ages, np.ones(len(batch), bool))
        kept += [page for page, is_kept in zip(batch, mask, strict=True) if is_kept]
    return kept


@given(st.lists(st.lists(PAGES, max_size=5), max_size=8))
def test_the_newest_copy_comes_last_and_then_alone(batches):
    newest = {page[0]: page for page in sorted(page for batch in batches for page in batch)}
    copies = Copies()
    first_pass = admitted(copies, batches)
    assert {page[0]: page for page in first_pass} == newest
    assert copies.outdated == len(first_pass) - len(newest)
    copies.start_again()
    assert sorted(admitted(copies, batches)) == sorted(newest.values())
    assert copies.outdated == 0
