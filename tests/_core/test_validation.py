import pickle
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pytest

import wikisense
from wikisense import IndexOptions, Method, Reading, WikisenseError
from wikisense._core.validation import many_pairs, many_texts

TEXT = "Mercury is the closest planet to the Sun."
HUGE = 10**5000


@pytest.fixture
def pd():
    return pytest.importorskip("pandas")


@pytest.fixture(scope="module")
def index(sample, tmp_path_factory):
    return sample.index([{"id": "text", "text": TEXT}], tmp_path_factory.mktemp("index"))


@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]", "category"])
def test_a_series_with_missing_values_gives_empty_texts(pd, dtype):
    values = ["nan", None, np.nan, pd.NA, pd.NaT, "None"]
    # A label is also an attribute, so this Series has `.columns`.
    series = pd.Series(values, ["columns", *"abcde"], object).astype(dtype)
    assert list(many_texts(series)) == ["nan", "", "", "", "", "None"]


@pytest.mark.parametrize(
    "values",
    [
        np.array(["a", "", "é"]),
        np.array(["a", np.nan, "é"], np.dtypes.StringDType(na_object=np.nan)),
        np.ma.array(["a", "b", "é"], mask=[0, 1, 0]),
        pa.chunked_array([["a", None], ["é"]]),
        iter(["a", np.datetime64("NaT", "s"), "é"]),
        {1: "a", 2: np.float32("nan"), 3: "é"}.values(),
    ],
)
def test_other_iterables_give_plain_strings(values):
    texts = list(many_texts(values))
    assert texts == ["a", "", "é"]
    assert {type(text) for text in texts} == {str}


def test_each_batch_call_keeps_the_place_of_a_missing_value(pd, sample, index):
    series = pd.Series([None, TEXT], [7, 3], "string")
    assert sample.link_many(series) == [[], sample.link(TEXT)]
    spans = pd.Series([np.nan, [(0, 3)]], [7, 3])
    assert sample.disambiguate_many(series, spans) == [[], sample.disambiguate(TEXT, [(0, 3)])]
    assert sample.tag_many(text for text in series) == [[], sample.tag(TEXT)]
    assert index.search_many(series) == [[], index.search(TEXT)]
    assert sample.knows(series, "esa").tolist() == [False, True]
    assert (sample.vectors(series).getnnz(axis=1) > 0).tolist() == [False, True]


def test_a_table_or_dict_is_not_taken_for_its_keys(pd, sample, index):
    columns = {"text": [TEXT]}
    calls = [sample.link_many, sample.tag_many, sample.vectors, index.search_many, index.delete]
    for call in calls:
        for table in (pd.DataFrame(columns), pa.table(columns)):
            with pytest.raises(WikisenseError, match=r"one column, not a whole .* \['text'\]"):
                call(table)
        with pytest.raises(WikisenseError, match="not a dict"):
            call(columns)
    assert "text" in index


def test_pairs_and_spans_may_be_tables_of_two_columns(pd, sample):
    columns = {"ab": ["x", None], "cd": ["y", "z"]}
    for table in (pd.DataFrame(columns), pa.table(columns)):
        assert list(many_pairs(table)) == [("x", "y"), ("", "z")]
    with pytest.raises(WikisenseError, match=r"two columns. This has \['ab', 'cd', 'e'\]"):
        sample.relatedness_many(pd.DataFrame(columns).assign(e=1))
    spans = pd.DataFrame({"start": [0], "end": [7]})
    assert sample.disambiguate(TEXT, spans)[0].title == "Mercury (planet)"


def test_a_table_of_documents_is_indexed(pd, sample, tmp_path):
    frame = pd.DataFrame({"ID": [4, 5], "Text": [TEXT, None], "title": [pd.NA, "Jaguar"], 0: 1})
    index = sample.index(frame, tmp_path / "index")
    index.add(pd.DataFrame({"text": ["a loan"]}, pd.Index(["x"], name="id")))
    index.add(pa.table({"id": ["y"], "text": ["a snake"]}))
    found = [index.search(word, 1, "bm25")[0] for word in ("planet", "jaguar", "loan", "snake")]
    assert [(h.id, h.title) for h in found] == [(4, None), (5, "Jaguar"), ("x", None), ("y", None)]
    with pytest.raises(WikisenseError, match=r"'id' and 'text', and this has \['text'\].*rename"):
        sample.index(pd.DataFrame({"text": [TEXT]}), tmp_path / "index")
    with pytest.raises(WikisenseError, match="Document 0 has no id"):
        index.add(pd.DataFrame({"id": [None], "text": [TEXT]}))
    assert len(pickle.loads(pickle.dumps(index))) == 4


@pytest.mark.parametrize(
    "wrong", [-HUGE, 1.5, b"x", object(), np.array([1, 2]), np.array("x"), "a\0b"], ids=type
)
def test_an_argument_of_a_wrong_type_is_our_error(sample, index, tmp_path, wrong):
    calls = [
        wikisense.open,
        sample.open_index,
        sample.with_aliases,
        sample.link_many,
        sample.relatedness_many,
        index.sync,
        index.refresh,
        index.add,
        lambda value: sample.export("pages", value),
        lambda value: sample.export("pages", tmp_path / "a.jsonl", workers=value),
        lambda value: sample.export("pages", tmp_path / "a.jsonl", progress=value),
        lambda value: sample.index([], value),
        lambda value: sample.index([], tmp_path / "new", options=value),
        lambda value: sample.concepts(TEXT, value),
        lambda value: sample.relatedness("a", "b", value),
        lambda value: sample.search(TEXT, method=value),
        lambda value: sample.link(TEXT, value),
        lambda value: sample.link(TEXT, threshold=value),
        lambda value: sample.enrich("Venus", value),
        lambda value: sample.disambiguate(TEXT, value),
        lambda value: sample.disambiguate(TEXT, [(0, value)]),
        lambda value: sample.corefer(TEXT, model=value),
        lambda value: index.sync(tmp_path, value),
        lambda value: index.sync(tmp_path, Reading(progress=value)),
        lambda value: index.search(TEXT, method=value),
        lambda value: index.search(TEXT, spaces=value),
    ]
    for call in calls:
        with pytest.raises(WikisenseError):
            call(wrong)


def test_the_message_says_what_was_wanted(sample, index, tmp_path):
    calls = {
        "path must be a str or a Path, not int": lambda: wikisense.open(5),
        "cannot name a file": lambda: wikisense.open("x" * 5000),
        "must be a wikisense.IndexOptions": lambda: index.refresh({"vectors": False}),
        "vectors must be True or False, not 'no'": lambda: index.refresh(IndexOptions("no")),
        "names_only must be True or False": lambda: sample.link(TEXT, names_only="no"),
        "id_column must be a str, not int": lambda: index.sync(tmp_path, Reading(id_column=1)),
        "thousands of digits": lambda: sample.disambiguate(TEXT, [(0, HUGE)]),
        "from 0 to 1": lambda: sample.link(TEXT, threshold=Fraction(HUGE)),
        "depth cannot be": lambda: sample.explain("a", "b", Method("path", depth=np.ones(2))),
        "item 1 must be a str, not int": lambda: sample.vectors(["a", HUGE]),
    }
    for message, call in calls.items():
        with pytest.raises(WikisenseError, match=message):
            call()
    names = sample.link(TEXT, threshold=np.float32(0.5), names_only=np.True_)
    assert names == sample.link(TEXT, threshold=0.5, names_only=True) != []
