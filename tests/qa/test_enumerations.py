import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.qa.lists.enumerations import enumerations_in


def found(sentence):
    groups = enumerations_in(sentence, lambda name: name == "Arden and Corva")
    return [[sentence[start:end] for start, end in group.items] for group in groups]


@pytest.mark.parametrize(
    ("sentence", "items"),
    [
        ("Its towns are Orlo, Bay of Tay (a port), and the Aven.", ["Orlo", "Bay of Tay", "Aven"]),
        ("It meets Orlo to the north; Tay to the east; and Aven.", ["Orlo", "Tay", "Aven"]),
        ("They are Orlo, Arden and Corva, and Tay.", ["Orlo", "Arden and Corva", "Tay"]),
        ('She wrote "Salt and Ice," "A Ferry" and "Up".', ["Salt and Ice", "A Ferry", "Up"]),
        ("The mill grinds rye, oats and barley for export.", ["rye", "oats", "barley"]),
        (
            "It needs table salt, olive oil and wheat flour.",
            ["table salt", "olive oil", "wheat flour"],
        ),
    ],
)
def test_an_enumeration_is_found(sentence, items):
    assert items in found(sentence)


def test_a_town_and_its_region_are_no_enumeration():
    assert found("She was born in Orlo, Norland.") == []


@given(
    st.lists(st.sampled_from(["Orlo", "rye", "The", "and", ",", ";", '"', "(", ")", "'s", "of"]))
)
def test_items_are_in_order_and_never_overlap(words):
    sentence = " ".join(words)
    for group in enumerations_in(sentence, lambda name: False):
        edges = [edge for span in group.items for edge in span]
        assert edges == sorted(edges) and edges[-1] <= len(sentence) and len(group.items) > 1
