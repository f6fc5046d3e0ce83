from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.coref.evaluation import (
    CorefScore,
    b_cubed,
    ceaf_e,
    evaluate_chains,
    evaluate_gap,
    muc,
    name_to_noun,
)
from wikisense.files.chains import ChainedText
from wikisense.files.gap import GapPassage, read_gap


@pytest.mark.parametrize(
    ("measure", "precision", "recall"),
    [
        (muc, 2 / 5, 2 / 5),
        (b_cubed, (4 / 2 + 1 / 2 + 1 / 2 + 4 / 4) / 8, (4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7),
        (ceaf_e, (4 / 5 + 4 / 8) / 3, (4 / 5 + 4 / 8) / 2),
    ],
)
def test_an_example_worked_by_the_definitions(measure, precision, recall):
    score = CorefScore.of("", [measure(["abc", "defg"], ["ab", "cd", "fghi"])])
    assert (score.precision, score.recall) == pytest.approx((precision, recall))


PARTITIONS = st.dictionaries(st.integers(0, 9), st.integers(0, 3)).map(
    lambda owners: [{m for m in owners if owners[m] == owner} for owner in set(owners.values())]
)


@given(PARTITIONS, PARTITIONS)
def test_ceaf_finds_the_best_of_all_pairings(key, response):
    best = max(
        sum(2 * len(k & r) / (len(k) + len(r)) for k, r in zip(key, order, strict=False))
        for order in permutations([*response, *[set()] * (len(key) - len(response))])
    )
    assert ceaf_e(key, response)[0] == pytest.approx(best)


def test_documents_are_pooled_and_single_mentions_left_out():
    pair = [(0, 1), (2, 3)]
    documents = [ChainedText("", "a b c", [pair, [(4, 5)]]), ChainedText("", "d e", [pair])]
    conll = evaluate_chains(documents, lambda text: [pair] * (text == "a b c"))[0]
    assert (conll.precision, conll.recall, conll.f1) == pytest.approx((1, 1 / 2, 2 / 3))


def test_links_from_names_to_nouns_are_known_by_their_heads():
    text = "Dr Lee, Rome, the poet of Rome, the city, he, a man"
    lee, rome, poet, city, he, man = (0, 6), (8, 12), (14, 30), (32, 40), (42, 44), (46, 51)
    key = [[lee, poet, he, man], [rome, city]]
    assert name_to_noun(text, key, [[(3, 6), (14, 22), city]]) == (1, 2, 1, 2)
    assert name_to_noun(text, key, [[poet, he], [lee, man]]) == (0, 0, 0, 2)


def test_links_may_be_counted_for_some_names_only():
    text = "Lee, Rome, the poet, the city"
    lee, rome, poet, city = (0, 3), (5, 9), (11, 19), (21, 29)
    key, response = [[lee, poet], [rome, city]], [[rome, poet, city]]
    assert name_to_noun(text, key, response, among=[rome]) == (1, 2, 1, 1)
    assert name_to_noun(text, key, response, among=[lee]) == (0, 0, 0, 1)


def test_gap_counts_each_name():
    text = "Dr Ann met Sue. She left."
    passages = [GapPassage(text, (16, 19), [((3, 6), a), ((11, 14), not a)]) for a in (1, 1, 0)]
    whole, masculine, feminine = evaluate_gap(passages, lambda _: [[(0, 6), (11, 14), (16, 19)]])
    assert (whole.precision, whole.recall, masculine.f1, feminine.f1) == (1 / 2, 1, 0, 2 / 3)
    assert evaluate_gap(passages, lambda _: [[(0, 6), (16, 19)]])[0].f1 == pytest.approx(2 / 3)


def test_real_passages_beat_saying_yes_to_every_name(data, sample):
    passages = read_gap(data / "eval/coreference/gap/gap-validation.tsv")[:150]
    precision = sum(is_meant for passage in passages for _, is_meant in passage.names) / 300
    assert evaluate_gap(passages, sample.corefer)[0].f1 > 2 * precision / (precision + 1)
