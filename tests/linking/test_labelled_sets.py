import gzip
import json

import pytest

from wikisense.errors import InputError
from wikisense.linking.evaluation.datasets import read_labelled


def line(**fields):
    return json.dumps({"text": "Venus", "mentions": [{"start": 0, "end": 5, **fields}]}).encode()


@pytest.mark.parametrize("fields", [{"title": "Venus"}, {"titles": "Venus"}, {"titles": ["Venus"]}])
def test_a_title_may_stand_alone_or_in_a_list(write, fields):
    (text,) = read_labelled(write(gzip.compress(line(**fields)), "set.jsonl.gz"))
    assert text.labels == [(0, 5, ("Venus",), None)]


@pytest.mark.parametrize("fields", [{"qid": ["Q1"]}, {"title": 7}, {"title": "Venus", "end": 4.5}])
def test_a_malformed_label_is_refused_with_its_line(write, fields):
    with pytest.raises(InputError, match="line 1"):
        read_labelled(write(line(**fields), "set.jsonl"))
