import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.linking.name_variants import WrittenName, bare_name, long_forms


def names(written):
    """From "Kurt Cobain/PER, (KC)"."""
    parts = [part.partition("/") for part in written.split(", ")]
    return [WrittenName(tuple(n.strip("()").split()), t or None, n[0] == "(") for n, _, t in parts]


@pytest.mark.parametrize(
    ("written", "heads"),
    [
        ("Kurt Cobain/PER, Seattle/LOC, Cobain/LOC, Kurt/PER, SEATTLE", [0, 1, 0, 0, 1]),
        ("Cobain/PER, Kurt Cobain/PER", [1, 1]),
        ("Kurt Cobain/PER, Cobain, Frances Cobain/PER, Cobain", [0, 0, 2, 2]),
        ("Mary Ann Lee/PER, Mary Lee/PER, Lee/PER", [0, 0, 0]),
        ("Texas Instruments/ORG, Texas/LOC", [0, 1]),
        ("Acme Tool Works/ORG, Acme/ORG, Works/ORG, ATW", [0, 0, 2, 0]),
        ("Bank of England/ORG, BoE, Bank/ORG, England/LOC", [0, 0, 2, 3]),
        ("Deutsche Presse Agentur/ORG, (DPAg), DPAg", [0, 0, 0]),
        ("Madeira Co Ltd/ORG, Madeira/LOC", [0, 0]),
        ("U S/LOC, US/LOC", [0, 0]),
        ("Agrippa I/PER, I", [0, 1]),
        ("Anna Price/PER, AP/ORG", [0, 1]),
    ],
)
def test_short_names_find_their_long_forms(written, heads):
    assert long_forms(names(written)) == heads


@pytest.mark.parametrize(
    ("name", "bare"),
    [("Sony Co Ltd", "Sony"), ("Merck and Co", "Merck"), ("Total S A", "Total"), ("Inc", "Inc")],
)
def test_legal_forms_come_off(name, bare):
    assert bare_name(name.split()) == bare.split()


words = st.lists(st.sampled_from(["Ann", "Lee", "of", "AL", "A", "L"]), min_size=1, max_size=4)
labels = st.sampled_from(["PER", "ORG", "LOC", None])


@given(st.lists(st.builds(WrittenName, words.map(tuple), labels, st.booleans()), max_size=8))
def test_each_group_has_a_head_of_its_own(written):
    heads = long_forms(written)
    assert all(heads[head] == head for head in heads)
