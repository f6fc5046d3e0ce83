import dataclasses
import json

import numpy as np
import scipy.sparse

import wikisense
from wikisense.results import plain


def test_a_result_has_a_json_form_all_the_way_down():
    link = {"start": 2, "end": 3, "anchor": "é", "target": "É", "kind": "content"}
    parsed = wikisense.parse("a [[é]]")
    assert json.loads(parsed.to_json())["links"] == [link] == [parsed.links[0].to_dict()]


def test_the_dict_is_that_of_dataclasses_and_shares_nothing_with_the_result():
    parsed = wikisense.parse("{{Infobox x|a=b}} [[c]]\n{|\n|d\n|}\n[[Category:E]][[fr:F]]")
    made = parsed.to_dict()
    assert made == dataclasses.asdict(parsed)
    made["categories"].clear()
    made["languages"].clear()
    assert (parsed.categories, parsed.languages) == (["E"], {"fr": "F"})


def test_any_returned_value_has_a_plain_form():
    concept = wikisense.Concept("A", np.float32(0.5))
    matrix = scipy.sparse.csr_matrix([[0, 0.25], [0, 0]])
    value = [[concept], [(1, np.int64(2))], np.array([True]), {"a": None}, matrix]
    rows = [{"indices": [1], "values": [0.25]}, {"indices": [], "values": []}]
    expected = [[{"title": "A", "weight": 0.5}], [[1, 2]], [True], {"a": None}, rows]
    assert plain(value) == json.loads(json.dumps(plain(value))) == expected
