import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wikis
import wikisense
from wikisense._core.arrays import offsets_of
from wikisense._core.csr import Csr
from wikisense.errors import UnsupportedError
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.embeddings import page_vectors, term_vectors
from wikisense.relatedness.embeddings import sample as vectors_sample
from wikisense.relatedness.embeddings.sample import GAP
from wikisense.relatedness.embeddings.table import VectorTable

SECRET = ("Secret", "zorblat quandle [[Hidden]] [[Outside3]] " * 50)
SUBJECTS, WORDS, ARTICLES = 10, 80, 22
FILLERS = ["the", "of", "and"]


def word(subject, number):
    return f"s{subject}w{number}"


def title(subject, number):
    return f"Article{subject}x{number}"


def subject_pages():
    """Just enough text for vectors. Words 0 and 1 of a subject never share an article."""
    draw = random.Random(0)
    for subject in range(SUBJECTS):
        for number in range(ARTICLES):
            own = [word(subject, n) for n in (number % 2, *range(2, WORDS))]
            words = draw.choices(own + FILLERS * 4, k=500)
            words[250] = f"[[Outside{subject}|{words[250]}]]"
            if number == 0:
                words[100] = f"[[Lonely{subject}|{words[100]}]]"
            yield title(subject, number), " ".join(words)


def build_in(folder, **options):
    (folder / "dump.xml").write_bytes(wikis.dump(*subject_pages(), SECRET))
    options = {"partial": True, "stages": ["vectors"], "holdout": ["Secret"], **options}
    return wikisense.build(folder / "dump.xml", folder / "kb", **options)


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    return build_in(tmp_path_factory.mktemp("topics"), workers=1)


@given(
    st.lists(st.lists(st.tuples(st.integers(-1, 4), st.integers(-9, 9)), max_size=11), max_size=4)
)
def test_weighted_sums_are_a_matrix_product(rows):
    vectors = unit_rows(np.random.default_rng(0).standard_normal((5, 256), np.float32))
    table = VectorTable.of(vectors, np.array([8, 4, 2, 1, 0]))
    matrix, decoded = np.zeros((len(rows), 6)), table.take(np.arange(5))
    for number, row in enumerate(rows):
        for place, weight in row:
            matrix[number, place] += weight
    ids, weights = np.array([entry for row in rows for entry in row], np.int32).reshape(-1, 2).T
    entries = Csr(offsets_of(np.array([len(row) for row in rows], int)), ids.copy(), weights)
    np.testing.assert_allclose(table.sums(entries), matrix[:, :5] @ decoded, atol=1e-4)
    known = Csr(entries.offsets, ids.clip(0), (weights * (ids >= 0)).astype(np.float32))
    products = term_vectors.weighted_sums(known, vectors)
    np.testing.assert_allclose(products, matrix[:, :5] @ vectors, atol=1e-4)


def test_a_vector_keeps_its_length_and_as_much_direction_as_its_bits_allow():
    vectors = unit_rows(np.random.default_rng(0).standard_normal((400, 256), np.float32))
    # The least distortion of a normal variable, after Max (1960), with equal steps.
    for bits, distortion in {1: 0.3634, 2: 0.1188, 4: 0.0115, 8: 0}.items():
        table = VectorTable.of(vectors, np.full(400, bits))
        decoded = table.take(np.arange(400))
        assert len(table.data) == 400 * (32 * bits + 2)
        assert np.linalg.norm(decoded, axis=1) == pytest.approx(1, abs=2e-3)
        cosine = (decoded * vectors).sum(axis=1).mean()
        assert cosine == pytest.approx((1 - distortion) ** 0.5, abs=3e-3)
        assert table.products(vectors[0], 400) == pytest.approx(decoded @ vectors[0], abs=1e-4)


def test_a_row_outside_the_table_is_an_error():
    entries = Csr(np.array([0, 1]), np.array([2], np.int32), np.ones(1))
    with pytest.raises(IndexError):
        VectorTable.of(np.eye(2, 256, dtype=np.float32), np.full(2, 8)).sums(entries)


@given(st.lists(st.lists(st.integers(0, 7), min_size=1, max_size=30), min_size=1, max_size=4))
def test_contexts_are_weighed_as_documented(articles):
    words = np.array([-1] * GAP + [w for article in articles for w in article + [-1] * GAP])
    rows = term_vectors._contexts_of(range(8), term_vectors._uses(words.astype(np.int32), 8))
    shares = np.bincount(words[words >= 0], minlength=8) ** 0.75
    for term in range(8):
        near = Counter()
        for article in articles:
            for i, j in np.ndindex(len(article), len(article)):
                if article[i] == term != article[j] and abs(i - j) <= 4:
                    near[article[j]] += (5 - abs(i - j)) / 4
        expected = {
            context: np.log(1 + n / near.total() / (shares[context] / shares.sum()) / np.e**2)
            * (n / (n + 1))
            for context, n in near.items()
        }
        found = dict(zip(*(column.tolist() for column in rows.row(term)), strict=True))
        assert found == pytest.approx({c: w for c, w in expected.items() if w > 0.1}, rel=1e-4)


def test_the_sample_knows_where_its_articles_and_links_start(build):
    pages = ("A", "[[B|red]] blue [[C|green]]"), ("B", "blue [[A|red]]"), ("C", "red [[A|blue]]")
    store = build(*pages, stages=["terms"]).store
    table = store.terms.vocabulary.terms
    terms = np.array([table.find(name) for name in ("red", "blue", "green")], np.int32)
    rows = np.full(store.terms.postings.size, -1, np.int32)
    rows[terms] = range(3)
    plan = vectors_sample.SamplePlan(np.array([True, False, True]), terms, rows, *np.ones((2, 3)))
    sample = vectors_sample._read(range(3), store, plan)
    assert sample.words.tolist() == [0, 1, 2, *[-1] * GAP, 0, 1, *[-1] * GAP]
    assert sample.bounds.tolist() == [0, 3 + GAP, 5 + 2 * GAP]
    assert sample.link_places.tolist() == [0, 2, 4 + GAP]
    assert sample.link_pages.tolist() == [1, 2, 0]


def test_words_that_never_meet_are_related_by_their_company(wiki):
    a, b, other = word(0, 0), word(0, 1), word(1, 1)
    assert wiki.relatedness(a, b, "esa") == 0
    for method in ("vectors", "blend"):
        assert wiki.relatedness(a, b, method) > 0.3 > 0.15 > wiki.relatedness(a, other, method)
    titles = [concept.title for concept in wiki.explain(a, b, "vectors").concepts]
    assert len(titles) == 10
    assert all(name.startswith("Article0x") for name in titles)


@pytest.mark.parametrize("page", ["Outside3", "Lonely3"])
def test_a_page_outside_the_slice_is_known_by_its_links(wiki, page):
    scores = wiki.relatedness_many([(page, title(n, 5)) for n in range(10)], "vectors")
    assert scores[3] > 0.7 > 0.3 > np.delete(scores, 3).max()


def test_related_lists_the_articles_of_the_subject(wiki):
    pages = wiki.related(word(4, 0), 22)
    assert {page.title for page in pages} == {title(4, n) for n in range(22)}
    scores = [page.score for page in pages]
    assert 1 >= scores[0] > scores[-1] > 0
    assert scores == sorted(scores, reverse=True)
    assert wiki.related(title(2, 7), 1)[0].title == title(2, 7)
    assert wiki.related("nothing known") == wiki.related(word(4, 0), 0) == []


@pytest.mark.parametrize("method", ["vectors", "blend"])
def test_stop_words_do_not_make_unknown_texts_alike(wiki, method):
    explanation = wiki.explain("the xyzzy", "the plugh", method)
    assert (explanation.score, explanation.unknown) == (0, ["xyzzy", "plugh"])
    assert explanation.note.startswith("Neither text")


TEXTS = st.lists(
    st.sampled_from(
        [word(0, 0), word(0, 9), word(1, 4), word(2, 2), word(2, 3), "Outside1", "the", "zq"]
    ),
    max_size=9,
).map(" ".join)


@given(TEXTS, TEXTS, st.sampled_from(["vectors", "blend"]))
def test_scores_are_symmetric_bounded_and_the_same_in_a_batch(wiki, a, b, method):
    score = wiki.relatedness(a, b, method)
    pairs = [(word(5, 5), b), (a, b), (b, a), (a, a)]
    *scores, with_itself = wiki.relatedness_many(pairs, method)[1:].tolist()
    assert 0 <= score <= 1
    assert scores == [score, score]
    assert with_itself == wiki.knows([a], method)[0]
    explanation = wiki.explain(a, b, method)
    assert (explanation.score, explanation.note is None) == (score, score > 0)


def test_held_out_articles_teach_nothing(wiki):
    assert wiki.knows(["zorblat", "Hidden", word(0, 0)], "vectors").tolist() == [False, False, True]
    pages = np.array([wiki.store.find_title(name) for name in ("Secret", title(0, 0))])
    assert wiki.store.part("vectors").columns("pages", VectorTable).has(pages).tolist() == [0, 1]


def test_the_number_of_workers_changes_nothing(wiki, tmp_path):
    other = build_in(tmp_path, workers=3)
    assert other.store.manifest["parts"]["vectors"] == wiki.store.manifest["parts"]["vectors"]


def test_a_wiki_past_the_bounds_is_sampled(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors_sample, "_MOST_WORDS", 102_000)
    monkeypatch.setattr(vectors_sample, "_MOST_TERMS", 700)
    monkeypatch.setattr(term_vectors, "_CONTEXTS", 400)
    monkeypatch.setattr(term_vectors, "_TERMS_AT_ONCE", 200)
    monkeypatch.setattr(page_vectors, "_MOST_PAGES", 100)
    wiki = build_in(tmp_path)
    part = wiki.store.part("vectors")
    sizes = [np.diff(part.array(f"{name}.offsets")) for name in ("terms", "pages")]
    assert list(map(np.count_nonzero, sizes)) == [700, 100]
    near, far = wiki.relatedness_many([("Outside1", word(n, 5)) for n in (1, 2)])
    assert near > far + 0.2


def test_a_small_wiki_has_no_vectors_and_says_why(sample):
    with pytest.raises(UnsupportedError, match=r"words, and learning vectors takes 100,000"):
        sample.relatedness("lion", "tiger", "vectors")


def test_a_large_wiki_of_few_words_has_none_either(build):
    wiki = build(("A", "tick tock " * 60_000), stages=["vectors"])
    assert "only 2 words recur" in wiki.info().stages_skipped["vectors"]
    assert wiki.relatedness("tick", "tick") == 1


def phrase(subject, *numbers):
    return " ".join(word(subject, number) for number in numbers)


def test_a_short_texts_concepts_need_the_support_of_several_words(wiki):
    text = f"{phrase(1, 5, 6)} {word(2, 5)} {word(2, 5)} {word(2, 5)} {word(2, 5)} {word(2, 5)}"
    assert wiki.concepts(text, 1, "esa")[0].title.startswith("Article2x")
    concepts = wiki.concepts(text, 1000)
    assert concepts[0].title.startswith("Article1x")
    assert sum(concept.weight**2 for concept in concepts) == pytest.approx(1)
    assert wiki.concepts(word(1, 5)) == wiki.concepts(word(1, 5), method="esa")


@pytest.mark.parametrize("words", [0, 1, 2, 19, 40, 59, 60])
def test_texts_of_every_length_have_concepts_and_vectors(wiki, words):
    text = f"{phrase(3, *range(2, 2 + words))} the xyzzy"
    assert {concept.title[:9] for concept in wiki.concepts(text)} == {"Article3x"} or not words
    assert np.linalg.norm(wiki.embed([text])) == pytest.approx(1)


def test_sentences_align_by_vectors_and_a_shared_word_by_its_context(wiki):
    def aligned(a, b):
        return next(p.score for p in wiki.explain(a, b).parts if p.measure == "alignment")

    assert aligned(phrase(1, 2, 3, 4, 5), phrase(1, 6, 7, 8, 9)) > 0.5
    assert aligned(phrase(1, 2, 3, 4, 5), phrase(2, 6, 7, 8, 9)) < 0.1

    def share_of_xyzzy(subject):
        why = wiki.explain(f"xyzzy {phrase(1, 2, 3, 4)}", f"xyzzy {phrase(subject, 2, 3, 4)}")
        return why.words[0].share * next(p.score for p in why.parts if p.measure == "alignment")

    # An unknown word has a topicality of a half, so an unrelated context takes off about a quarter.
    assert share_of_xyzzy(2) / share_of_xyzzy(1) == pytest.approx(0.75, abs=0.05)


def test_labels_and_embeddings_cover_words_that_they_never_met(wiki):
    texts, labels = (
        [phrase(n, 0, 9) for n in range(SUBJECTS)],
        [word(n, 1) for n in range(SUBJECTS)],
    )
    assert [ranked[0].label for ranked in wiki.classify(texts, labels)] == labels
    nearest = (wiki.embed(texts) @ wiki.embed(labels).T).argmax(axis=1)
    assert nearest.tolist() == list(range(SUBJECTS))
