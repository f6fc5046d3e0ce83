import io
import json

import numpy as np
import pyarrow.parquet as pq
from hypothesis import given
from hypothesis import strategies as st

from wikisense._core.arrays import offsets_of
from wikisense._core.strings import Strings
from wikisense.export.columns import Lists, Nullable
from wikisense.export.json_lines import json_lines
from wikisense.export.parquet import write_parquet

TEXTS = st.text() | st.text('"\\\n\x00\x1f\x7f\x85\u2028\u2029é€😀')
NUMBERS = st.integers(-(2**63), 2**63 - 1)
RECORDS = st.lists(
    st.fixed_dictionaries(
        {
            "text": TEXTS,
            "number": NUMBERS,
            "flag": st.booleans(),
            "maybe": st.none() | TEXTS,
            "words": st.lists(TEXTS, max_size=3),
            "spans": st.lists(st.fixed_dictionaries({"at": NUMBERS}), max_size=3),
        }
    ),
    max_size=4,
)


def columns_of(records):
    def field(name):
        return [record[name] for record in records]

    def bounds(name):
        return offsets_of(np.array([len(items) for items in field(name)], np.int64))

    places = np.array([span["at"] for spans in field("spans") for span in spans], np.int64)
    return {
        # A view whose offsets do not start at 0.
        "text": Strings.from_texts(["before", *field("text")]).between(1, len(records) + 1),
        "number": np.array(field("number"), np.int64),
        "flag": np.array(field("flag"), bool),
        "maybe": Nullable(
            Strings.from_texts("unused" if text is None else text for text in field("maybe")),
            np.array([text is not None for text in field("maybe")], bool),
        ),
        "words": Lists(bounds("words"), Strings.from_texts(w for ws in field("words") for w in ws)),
        "spans": Lists(bounds("spans"), {"at": places}),
    }


def through_parquet(*batches):
    file = io.BytesIO()
    write_parquet(file, batches, "")
    return pq.ParquetFile(file).read().to_pylist()


@given(RECORDS)
def test_lines_are_what_the_json_module_reads_and_writes(records):
    columns = columns_of(records)
    lines = json_lines(columns).data.tobytes().decode().splitlines()
    assert [json.loads(line) for line in lines] == records
    in_ascii = json_lines(columns, ascii_only=True).texts()
    assert [json.loads(line) for line in in_ascii] == records
    assert in_ascii == [json.dumps({name: r[name] for name in columns}) + "\n" for r in records]


@given(RECORDS, RECORDS)
def test_parquet_holds_the_same_records(first, second):
    assert through_parquet(columns_of(first), columns_of(second)) == first + second


def test_fractions_are_equal_in_both_formats():
    columns = {"share": np.array([0, 1, 1 / 3, 0.0000149, 0.9999999, 12.5])}
    expected = [{"share": share} for share in (0.0, 1.0, 0.333333, 0.000015, 1.0, 12.5)]
    assert [json.loads(line) for line in json_lines(columns).texts()] == expected
    assert through_parquet(columns) == expected
