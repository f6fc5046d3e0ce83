import gc
import pickle

import numpy as np
import pytest

pytest.importorskip("sklearn")

from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks, get_tags

from wikisense import WikisenseError
from wikisense.integrations.sklearn import (
    ConceptVectorizer,
    EmbeddingVectorizer,
    ZeroShotClassifier,
)

SPACE = ["a planet in orbit", "the Sun is a star", "Mars has two moons", "Venus and the Earth"]
MUSIC = ["a rock band", "the singer wrote a song", "an album by Queen", "guitar and piano"]
TEXTS, LABELS = SPACE + MUSIC, [0] * 4 + [1] * 4
WORDS = ["apple", "brick", "cloud", "daisy", "eagle", "flute"]


def unit(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)


def pages(words):
    return [(word.title(), f"{word} " * 150) for word in words]


def test_by_default_the_rows_are_the_wikis_vectors(sample, sample_kb, monkeypatch):
    monkeypatch.setenv("WIKISENSE_KB", str(sample_kb))
    for wiki in (sample, sample_kb, str(sample_kb), None):
        vectorizer = ConceptVectorizer(wiki).fit(TEXTS)
        rows = vectorizer.transform(iter([*TEXTS, None]))
        assert (rows != sample.vectors([*TEXTS, ""])).nnz == 0
    names = vectorizer.get_feature_names_out()
    assert (names.tolist(), names.dtype) == (sample.concept_titles(), object)
    best = [concept.title for concept in sample.concepts(TEXTS[0], 3)]
    assert vectorizer.inverse_transform(rows)[0][:3].tolist() == best


def test_top_k_keeps_each_texts_heaviest_concepts(sample):
    whole = sample.vectors([*TEXTS, ""]).toarray()
    expected = unit(whole * (whole >= np.sort(whole)[:, [-2]]))
    rows = ConceptVectorizer(sample, top_k=2).fit_transform([*TEXTS, ""])
    np.testing.assert_allclose(rows.toarray(), expected, atol=1e-6)


def test_columns_are_chosen_from_the_training_texts(sample):
    whole = sample.vectors(TEXTS).toarray()
    common = np.flatnonzero((whole[:6] > 0).sum(axis=0) >= 2)
    heaviest = np.sort(np.argsort(-whole[:6].sum(axis=0))[:5])
    for settings, columns in (({"min_df": 2}, common), ({"max_features": 5}, heaviest)):
        vectorizer = ConceptVectorizer(sample, **settings)
        fitted = vectorizer.fit_transform(iter(TEXTS[:6]))
        rows = pickle.loads(pickle.dumps(vectorizer)).transform(TEXTS).toarray()
        np.testing.assert_allclose(rows, unit(whole[:, columns]), atol=1e-6)
        np.testing.assert_allclose(fitted.toarray(), rows[:6])
        assert list(vectorizer.titles_) == [sample.concept_titles()[c] for c in columns]


@pytest.mark.parametrize(
    "check",
    """estimator_cloneable estimator_repr estimator_tags_renamed valid_tag_types mixin_order
    no_attributes_set_in_init parameters_default_constructible get_params_invariance set_params
    do_not_raise_errors_in_init_or_set_params""".split(),  # noqa: SIM905
)
def test_scikit_learns_checks_that_need_no_numeric_input(sample_kb, check):
    vectorizer = ConceptVectorizer(str(sample_kb), top_k=5)
    getattr(estimator_checks, f"check_{check}")("ConceptVectorizer", vectorizer)
    inputs = get_tags(vectorizer).input_tags
    assert (inputs.string, inputs.two_d_array) == (True, False)


def test_a_grid_search_runs_in_two_processes(sample):
    pipeline = make_pipeline(ConceptVectorizer(sample), LogisticRegression())
    grid = {"conceptvectorizer__top_k": [5, None], "conceptvectorizer__min_df": [0, 1]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(TEXTS, LABELS)
    serial = clone(search).set_params(n_jobs=None).fit(TEXTS, LABELS)
    assert list(search.cv_results_["mean_test_score"]) == list(
        serial.cv_results_["mean_test_score"]
    )
    assert search.predict(["Jupiter", "Freddie Mercury sang"]).tolist() == [0, 1]
    assert clone(search.best_estimator_)[0].wiki is sample


def test_a_column_transformer_names_the_features(sample):
    frame = pytest.importorskip("pandas").DataFrame({"text": [*TEXTS, None]})
    columns = make_column_transformer((ConceptVectorizer(sample), "text")).fit(frame)
    assert "conceptvectorizer__Venus" in columns.get_feature_names_out()
    with pytest.raises(WikisenseError, match="must be one column"):
        make_column_transformer((ConceptVectorizer(sample), ["text"])).fit(frame)


def test_mistakes_are_named(sample):
    with pytest.raises(NotFittedError):
        ConceptVectorizer(sample).transform(TEXTS)
    with pytest.raises(WikisenseError, match="not str"):
        ConceptVectorizer(sample).fit("one text")
    mistakes = {"top_k": 0, "min_df": 0.5, "max_features": "all", "wiki": 5}
    for name, value in mistakes.items():
        with pytest.raises(WikisenseError, match=f"({name}|path) must be"):
            ConceptVectorizer(sample).set_params(**{name: value}).fit(TEXTS)
    with pytest.raises(WikisenseError, match="No concept is in 9 or more of the 8 texts"):
        ConceptVectorizer(sample, min_df=9).fit(TEXTS)


@pytest.mark.parametrize("by_path", [True, False])
def test_a_column_keeps_its_article_through_a_rebuild(build, tmp_path, sample, by_path):
    wiki = build(*pages(WORDS), stages=["esa"])
    vectorizer = ConceptVectorizer(tmp_path / "kb" if by_path else wiki).fit([])
    before, saved = vectorizer.transform(WORDS).toarray(), pickle.dumps(vectorizer)
    assert [vectorizer.titles_[row.argmax()].lower() for row in before] == WORDS
    del wiki, vectorizer
    gc.collect()
    build(*pages(["acorn", "zebra", *WORDS[:0:-1]]), stages=["esa"])
    with pytest.warns(UserWarning, match="another build.*lacks 1 of the 6 concepts"):
        after = pickle.loads(saved).transform([*WORDS, "zebra"]).toarray()
    np.testing.assert_allclose(after, [[0] * 6, *before[1:], [0] * 6], atol=1e-6)
    with pytest.raises(WikisenseError, match="Fit it again"):
        pickle.loads(saved).set_params(wiki=sample).transform(WORDS)


def vowels(texts):
    return [[1 + text.count(letter) for letter in "aeiou"] for text in texts]


def test_embeddings_keep_their_encoder_and_notice_another(sample):
    wiki = sample.with_encoder(vowels)
    fitted = pickle.loads(pickle.dumps(clone(EmbeddingVectorizer(wiki)).fit(["a"])))
    rows = fitted.transform(["lion", "piano"])
    assert np.array_equal(rows, wiki.embed(["lion", "piano"]))
    assert len(fitted.get_feature_names_out()) == rows.shape[1]
    with pytest.raises(WikisenseError, match="another build or encoder"):
        fitted.set_params(encoder=None).transform(["lion"])


def test_the_classifier_needs_no_training_texts_but_can_use_them(sample_kb):
    texts = ["Mozart wrote operas.", "Lions hunt zebras.", "The Moon orbits the Earth."]
    untrained = ZeroShotClassifier(sample_kb, ["space", "music", "animals"]).fit()
    assert untrained.score(texts, ["music", "animals", "space"]) == 1
    assert untrained.decision_function(texts).argmax(axis=1).tolist() == [1, 0, 2]
    trained = clone(ZeroShotClassifier(sample_kb)).fit(["a tiger", "a piano concerto"], [10, 2])
    trained = pickle.loads(pickle.dumps(trained))
    assert trained.predict(texts[:2]).tolist() == [2, 10]
    assert (trained.decision_function(texts[:2]) > 0).tolist() == [False, True]
    with pytest.raises(WikisenseError, match="labels"):
        ZeroShotClassifier(sample_kb).fit(texts)
