import logging
import mmap
import time
from pathlib import Path

import numpy as np
import pytest

from wikisense.linking.features import context_entities, similarity
from wikisense.store.mappings import mapped, resident_within
from wikisense.store.scratch import _spares, lent

MB = 1 << 20
on_linux = pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="watches Linux only")


def resident_of_files():
    return int(Path("/proc/self/statm").read_text().split()[2]) * mmap.PAGESIZE


@on_linux
@pytest.mark.parametrize(("budget", "stays"), [(32 * MB, False), (1024 * MB, True)])
def test_mapped_pages_are_handed_back_only_near_the_budget(write, budget, stays):
    content = np.frombuffer(mapped(write(b"\1" * 64 * MB)), np.uint8)
    before = resident_of_files()
    with resident_within(budget):
        assert content.sum() == 64 * MB
        for _ in range(5 if stays else 500):
            time.sleep(0.02)
            if resident_of_files() - before < 32 * MB:
                break
        assert (resident_of_files() - before > 32 * MB) == stays
    assert content.sum() == 64 * MB


@on_linux
def test_a_budget_that_was_too_small_is_reported(caplog):
    with caplog.at_level(logging.WARNING), resident_within(8 * MB):
        held = mmap.mmap(-1, 64 * MB, flags=mmap.MAP_PRIVATE)
        np.frombuffer(held, np.uint8)[:] = 1
        time.sleep(0.5)
    assert "more than it was given" in caplog.text


def test_scratch_is_reused_but_never_shared_nor_kept_after_a_failure(sample):
    def make(store):
        return np.zeros(store.pages.count)

    with lent(sample.store, make) as first, lent(sample.store, make) as second:
        assert first is not second
    with pytest.raises(ZeroDivisionError), lent(sample.store, make) as failed:
        raise ZeroDivisionError
    assert failed is first
    with lent(sample.store, make) as later:
        assert later is second


def test_linking_leaves_its_large_arrays_at_zero(sample):
    title = sample.store.pages.titles.strings.text(0)
    assert sample.link(sample.page(title).text)
    sample.enrich(title)
    large = [
        array
        for make, spares in _spares[sample.store].items()
        if make in (similarity._scratch, context_entities._scratch)
        for array in spares[0]
        if len(array) >= sample.store.pages.article_count
    ]
    assert len(large) == 3
    assert not any(array.any() for array in large)
