"""What is packed to save room reads back as it was written."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense._core.arrays import offsets_of
from wikisense._core.strings import Strings, StringTable
from wikisense.store.blocks import Blocks, BlocksWriter, Compressed, trained_dictionary
from wikisense.store.parts import PartWriter
from wikisense.store.span_rows import SpanRows, compressed_rows

PLACE = st.integers(0, 2**31 - 1)


@given(st.lists(st.lists(st.tuples(st.integers(0, 9), PLACE, PLACE), max_size=5), min_size=1))
def test_rows_of_spans_read_back_in_any_order(tmp_path_factory, articles):
    rows = np.array([row for own in articles for row in own], np.int32).reshape(-1, 3)
    offsets = offsets_of(np.array([len(own) for own in articles]))
    with PartWriter(tmp_path_factory.mktemp("rows")) as part:
        BlocksWriter(part, "rows").append(compressed_rows(rows, offsets))
        stored = SpanRows(part.finished(), "rows", 3)
    for asked in (range(len(articles) // 2, len(articles)), np.arange(len(articles))[::-1]):
        found, bounds = stored.of(asked)
        each = [list(map(tuple, own.tolist())) for own in np.split(found, bounds[1:-1])]
        assert each == [articles[number] for number in asked]


def test_a_dictionary_makes_text_smaller_and_leaves_it_whole(tmp_path):
    chance = np.random.default_rng(0)
    words = ["".join(chance.choice(list("abcdefghij"), 12)) for _ in range(3000)]
    texts = [" ".join(chance.choice(words, 1500)) for _ in range(80)]
    strings = Strings.from_texts(texts)
    dictionary = trained_dictionary([strings])
    compressed = Compressed.of(strings, dictionary)
    with PartWriter(tmp_path) as part:
        BlocksWriter(part, "texts", dictionary).append(compressed)
        blocks = Blocks(part.finished(), "texts")
    assert blocks.strings(range(3, 80)).texts() == texts[3:]
    assert blocks.raw(41).decode() == texts[41]
    assert len(compressed.frames.data) < 0.7 * len(Compressed.of(strings).frames.data)


@pytest.mark.parametrize(("last", "kind"), [(2**31 - 1, np.int32), (2**31, np.int64)])
def test_offsets_are_narrowed_only_where_they_fit(tmp_path, last, kind):
    with PartWriter(tmp_path) as part:
        part.append_offsets("rows.offsets", np.array([0, 5]))
        part.append_offsets("rows.offsets", np.array([5, last]))
        stored = part.finished()
    stored.verify()
    assert stored.array("rows.offsets").tolist() == [0, 5, last]
    assert stored.array("rows.offsets").dtype == kind


def test_a_stored_table_takes_under_six_bytes_of_slots_for_a_string(tmp_path):
    names = [f"Name {number}" for number in range(5000)]
    with PartWriter(tmp_path) as part:
        part.write("names", StringTable.of(names))
        table = part.written("names", StringTable)
    assert table.slots.nbytes < 6 * len(names)
    assert table.find_all(Strings.from_texts([*names, "Name"])).tolist() == [*range(5000), -1]
    assert (table.find("Name 4999"), table.find("Name 5000")) == (4999, -1)
