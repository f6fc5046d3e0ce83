from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wikis
import wikisense
from wikisense import Method
from wikisense.errors import InputError
from wikisense.relatedness.methods import METHODS

SENTENCE = "The lion is a large cat that hunts zebras on the plains of Africa."


@pytest.mark.parametrize(
    ("a", "b", "kind", "weights"),
    [
        ("lion", "tiger", "word", {"esa": (0.13, 0.5), "links": (0.22, 1)}),
        ("Lion", "tiger", "word", {"esa": (0.13, 0.5), "links": (0.22, 1)}),
        ("Lion", "Tiger", "entity", {"esa": (0.1, 0.5), "links": (0.45, 0.7)}),
    ],
)
def test_the_blend_is_the_documented_mean_of_what_the_wiki_supports(sample, a, b, kind, weights):
    own = {method: sample.relatedness(a, b, method) for method in weights}
    added = {method: weight * own[method] ** power for method, (weight, power) in weights.items()}
    explanation = sample.explain(a, b)
    expected = sum(added.values()) / sum(weight for weight, _ in weights.values())
    assert explanation.score == sample.relatedness(a, b) == pytest.approx(expected)
    assert explanation.kind == kind
    assert {part.measure: part.score for part in explanation.parts} == own
    shares = {method: value / sum(added.values()) for method, value in added.items()}
    assert {part.measure: part.share for part in explanation.parts} == pytest.approx(shares)
    assert 0.5 < sum(concept.share for concept in explanation.concepts) <= 1 + 1e-6


def test_the_weights_move_smoothly_from_words_to_sentences_to_documents(sample):
    def share_of_alignment(words):
        # Equal texts get 1 from every measure, so the shares are the weights.
        text = "lion " * words
        parts = {part.measure: part.share for part in sample.explain(text, text).parts}
        return parts.get("alignment", 0)

    shares = [share_of_alignment(words) for words in (1, 4, 5, 10, 45, 60, 100)]
    assert (
        0 == shares[0] < shares[1] < shares[2] < shares[3] > shares[4] > shares[5] > shares[6] == 0
    )
    assert shares[3] == pytest.approx(0.73 / (0.73 + 0.15))


def aligned(wiki, a, b):
    return next(part.score for part in wiki.explain(a, b).parts if part.measure == "alignment")


def test_words_align_by_stem_and_spelling_but_numbers_only_with_themselves(build):
    wiki = build(("Cat", "A cat."), ("Dog", "A dog."), ("Owl", "An owl."), stages=["esa"])
    known, unknown = log(4 / 1.5) ** 0.6, log(4 / 0.5) ** 0.6
    # With a blank at each end, the two spellings have 7 and 8 trigrams, and share 6.
    matched = 2 * known + unknown * 12 / 15
    score = aligned(wiki, "cats, dog, zanziba, 1984", "Dogs cat zanzibar 1985")
    assert score == pytest.approx(matched / (2 * known + 2 * unknown))
    words = wiki.explain("cats, dog, zanziba, 1984", "Dogs cat zanzibar 1985").words
    assert {(word.first, word.second) for word in words} == {
        ("cats", "cat"),
        ("dog", "Dogs"),
        ("zanziba", "zanzibar"),
    }


def test_a_contraction_is_a_function_word(build):
    wiki = build(
        ("Cup", "They won it."), ("Dog", "It barks."), ("Owl", "It hoots."), stages=["esa"]
    )
    assert wiki.explain("the dog won't bark", "the team won the cup").concepts == []
    assert wiki.explain("the dog won by barking", "the team won the cup").concepts[0].title == "Cup"


WORDS = st.sampled_from("lion Tiger hunts the my Mozart piano New York 42 zzyzx 東京 é".split())  # noqa: SIM905
TEXTS = st.lists(WORDS | st.text(max_size=4), max_size=12).map(" ".join)


@settings(max_examples=40)
@given(TEXTS, TEXTS, TEXTS)
def test_a_score_is_bounded_symmetric_and_the_same_in_any_batch(sample, a, b, other):
    score = sample.relatedness(a, b)
    assert 0 <= score <= 1
    assert sample.relatedness_many([(other, a), (b, a)])[1] == pytest.approx(score, abs=1e-12)
    assert sample.explain(a, b).score == score


@pytest.mark.parametrize("method", ["blend", "esa", "links", "gloss", "walk"])
def test_the_form_of_a_text_does_not_change_its_score(sample, method):
    for plain, typed in [
        ("Wolfgang Amadeus Mozart", "Ｗolfgang\u00a0Ama\u00addeus Mo\u200bzart"),
        ("The lion's first café - a field", "The lion’s ﬁrst cafe\u0301 – a ﬁeld"),
    ]:
        assert sample.explain(plain, "Piano", method) == sample.explain(typed, "Piano", method)


@pytest.mark.parametrize("text", ["lion", "Jaguar", "Wolfgang Amadeus Mozart", SENTENCE])
def test_equal_texts_score_exactly_one(sample, text):
    assert sample.relatedness(text, text) == sample.explain(text, f" {text.upper()}").score == 1


@pytest.mark.parametrize(
    ("a", "b", "note"),
    [
        ("", "", "Neither text"),
        ("xyzzy", "xyzzy", "Neither text"),
        ("lion", " ?! ", "The second text"),
        ("xyzzy", "lion", "The first text"),
    ],
)
def test_empty_or_unknown_text_scores_zero_with_the_reason(sample, a, b, note):
    explanation = sample.explain(a, b)
    assert explanation.score == sample.relatedness(a, b) == 0
    assert explanation.note.startswith(note)
    assert explanation.unknown == ["xyzzy"] * (a == "xyzzy")


@pytest.mark.parametrize(
    ("lang", "cat", "dog", "piano", "animal", "music"),
    [
        ("de", "Katze", "Hund", "Klavier", "Haustier mit Fell", "spielt Musik"),
        ("ru", "Кошка", "Собака", "Рояль", "домашнее животное", "музыкальный инструмент"),
        ("zh", "猫", "狗", "钢琴", "家养的动物", "一种乐器"),
    ],
)
def test_a_wiki_of_three_pages_in_another_language(
    write, tmp_path, lang, cat, dog, piano, animal, music
):
    pages = (cat, f"{animal} [[{dog}]]"), (dog, f"{animal} [[{cat}]]"), (piano, music)
    wiki = wikisense.build(write(wikis.dump(*pages, lang=lang)), tmp_path / "kb")
    assert wiki.relatedness(cat, dog) > 0.3
    assert wiki.relatedness_many([(cat, piano), (piano, piano)]).tolist() == [0, 1]
    assert [page.title for page in wiki.related(cat)] == [cat, dog]


def test_the_blend_needs_only_esa(build):
    wiki = build(("Cat", "A pet with fur."), ("Dog", "A pet that barks."), stages=["esa"])
    esa = wiki.relatedness("fur", "pet", "esa")
    assert 0 < wiki.relatedness("fur", "pet") == pytest.approx(esa**0.5)


def test_related_without_vectors(sample):
    titles = [page.title for page in sample.related("Lion", 5)]
    assert titles[0] == "Lion"
    assert {"Tiger", "Panthera"} & set(titles)


@pytest.mark.parametrize("name", sorted(set(METHODS) - {"vectors"}))
def test_every_method_answers_every_call(sample, name):
    near, far = sample.relatedness_many([("Lion", "Tiger"), ("Lion", "Piano")], name.upper())
    assert 1 >= near > far >= 0
    assert sample.explain("Lion", "Tiger", Method(name)).score == pytest.approx(near)
    assert sample.knows(["Lion", "xyzzy"], name).tolist() == [True, False]


def test_settings_reach_the_measure_each_time(sample):
    def score(depth):
        return sample.relatedness("Lion", "Dog", Method("path", depth=depth))

    assert score(1) == 0 < score(6)
    assert score(1) == 0


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (Method(preset="paper"), "'preset' does not apply to the method 'blend'"),
        (Method("esa", depth=3), "only to: path, lch, wup, resnik, lin"),
        (Method("lin", exact=False), "only to: walk"),
        (Method("esa", preset="best"), "no preset 'best'"),
        (7, "no method 7"),
    ],
)
def test_a_setting_that_does_not_apply_is_refused(sample, method, message):
    with pytest.raises(InputError, match=message):
        sample.relatedness_many([], method)
