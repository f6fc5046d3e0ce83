"""Two vectorizers and a classifier for scikit-learn. See docs/reference/integrations.md."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

import wikisense.wiki
from wikisense._core.arrays import ABSENT, F32, I32, I64, Array
from wikisense._core.csr import Csr
from wikisense._core.extras import needing_extra
from wikisense._core.topk import heaviest_entries
from wikisense._core.validation import how_many, many_texts
from wikisense.errors import InputError, StoreError
from wikisense.ml.encoders.encoder import Encoder, EncoderLike
from wikisense.relatedness.labels import checked_labels
from wikisense.relatedness.results import LabelScore
from wikisense.search.origin import fingerprint
from wikisense.store.generation import Store
from wikisense.wiki import Wiki

with needing_extra("sklearn", "A scikit-learn estimator"):
    from sklearn import get_config
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.preprocessing import normalize
    from sklearn.utils.validation import check_is_fitted, column_or_1d


class _Binding(NamedTuple):
    """The fitted columns, found in one build."""

    given: object  # the `wiki` parameter that led to it
    wiki: Wiki
    columns: I32 | None  # each concept's column, or ABSENT; None if they are the same


class _WikiEstimator(BaseEstimator):  # type: ignore[misc]
    """What the estimators share: texts as input, and a `wiki` that pickles as its folder."""

    wiki: Wiki | str | os.PathLike[str] | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        state.pop("_binding", None)
        if isinstance(self.wiki, Wiki):
            # A saved model has to outlast the build that it was fitted on.
            state["wiki"] = self.wiki.store.folder
            state["_was_open"] = True
            if self.wiki.encoder and "encoder" in state and state["encoder"] is None:
                state["encoder"] = self.wiki.encoder.encoder
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("_was_open", False):
            state["wiki"] = _build_or_home(state["wiki"])
        super().__setstate__(state)

    def _opened(self) -> Wiki:
        wiki = self.wiki if isinstance(self.wiki, Wiki) else wikisense.wiki.open(self.wiki)
        encoder = getattr(self, "encoder", None)
        return wiki if encoder is None else wiki.with_encoder(encoder)


class _TextTransformer(TransformerMixin, _WikiEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags


class ConceptVectorizer(_TextTransformer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turns texts into sparse rows of length 1, with a column for each article (ESA).

    Parameters
    ----------
    wiki : Wiki, path or None
        The knowledge base. None means the one that `wikisense.open()` finds.
    top_k : int or None
        Keep only this many of each text's heaviest concepts.
    min_df : int
        Keep only the columns that at least this many training texts have. With 0, the rows are
        those of `Wiki.vectors`.
    max_features : int or None
        Keep only this many columns: those with the most weight in the training texts.

    Attributes
    ----------
    titles_ : ndarray of str
        The article of each column. A column keeps its article if the wiki is rebuilt.
    fingerprint_ : str
        Identifies the build that was fitted on.
    """

    def __init__(
        self,
        wiki: Wiki | str | os.PathLike[str] | None = None,
        *,
        top_k: int | None = None,
        min_df: int = 0,
        max_features: int | None = None,
    ) -> None:
        self.wiki = wiki
        self.top_k = top_k
        self.min_df = min_df
        self.max_features = max_features

    def fit(self, raw_documents: Iterable[str], y: object = None) -> Self:
        """Choose the columns. Only `min_df` and `max_features` make it read the texts."""
        self._fit(raw_documents, needs_rows=False)
        return self

    def fit_transform(self, raw_documents: Iterable[str], y: object = None) -> Any:
        """`fit` and `transform`, reading the texts once."""
        return self._in_columns(self._fit(raw_documents, needs_rows=True))

    def transform(self, raw_documents: Iterable[str]) -> Any:
        """A sparse row for each text. A missing or unknown text has only zeros."""
        check_is_fitted(self)
        return self._in_columns(self._rows(self._bound().wiki, raw_documents))

    def inverse_transform(self, X: Any) -> list[Array]:  # noqa: N803
        """The titles of each row's concepts, heaviest first."""
        check_is_fitted(self)
        return [self.titles_[r.indices[np.argsort(-r.data)]] for r in sparse.csr_matrix(X)]

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """The article of each column. `input_features` is ignored, as by text vectorizers."""
        check_is_fitted(self)
        return self.titles_.copy()

    def _fit(self, texts: Iterable[str], *, needs_rows: bool) -> Any:
        wiki, least = self._opened(), how_many(self.min_df, "min_df")
        most = None if self.max_features is None else how_many(self.max_features, "max_features", 1)
        titles, columns = np.array(wiki.concept_titles(), object), None
        if least or most:
            rows = self._rows(wiki, texts)
            kept = _chosen(rows, least, most)
            columns = np.full(len(titles), ABSENT, np.int32)
            columns[kept], titles = np.arange(len(kept)), titles[kept]
        else:
            many_texts(texts)
            rows = self._rows(wiki, texts if needs_rows else [])
        self.titles_, self.fingerprint_ = titles, fingerprint(wiki.store)
        self._binding = _Binding(self.wiki, wiki, columns)
        return rows

    def _bound(self) -> _Binding:
        if not hasattr(self, "_binding") or self._binding.given is not self.wiki:
            wiki = self._opened()
            self._binding = _Binding(self.wiki, wiki, self._columns_in(wiki))
        return self._binding

    def _columns_in(self, wiki: Wiki) -> I32 | None:
        is_same_build = fingerprint(wiki.store) == self.fingerprint_
        if is_same_build and len(self.titles_) == wiki.vectors([]).shape[1]:
            return None
        places = {title: place for place, title in enumerate(self.titles_.tolist())}
        columns = np.array([places.get(title, ABSENT) for title in wiki.concept_titles()], np.int32)
        lost = len(places) - np.count_nonzero(columns != ABSENT)
        facts = f"{wiki.info().path} lacks {lost:,} of the {len(places):,} concepts"
        if 2 * lost > len(places):
            raise InputError(
                f"The knowledge base {facts} that the vectorizer was fitted on. Fit it again, or "
                "name the right one with set_params(wiki=...)."
            )
        if not is_same_build:
            warnings.warn(
                f"The vectorizer was fitted on another build. Each column keeps its article, but "
                f"weights may differ, and {facts}. Fit again to take up the new build.",
                stacklevel=4,
            )
        return columns

    def _rows(self, wiki: Wiki, texts: Iterable[str]) -> Any:
        most = None if self.top_k is None else how_many(self.top_k, "top_k", 1)
        rows = wiki.vectors(texts)
        if most is None:
            return rows
        offsets, concepts, weights = heaviest_entries(
            Csr(rows.indptr.astype(np.int64), rows.indices, rows.data), most
        )
        return sparse.csr_matrix((weights.copy(), concepts.copy(), offsets), rows.shape)

    def _in_columns(self, rows: Any) -> Any:
        columns = self._binding.columns
        if columns is not None:
            places = columns[rows.indices]
            rows.data[places == ABSENT] = 0
            shape = rows.shape[0], len(self.titles_)
            rows = sparse.csr_matrix((rows.data, np.maximum(places, 0), rows.indptr), shape)
            rows.eliminate_zeros()
        if rows.nnz and (columns is not None or self.top_k is not None):
            rows = normalize(rows, copy=False)
        return sparse.csr_array(rows) if get_config().get("sparse_interface") == "sparray" else rows


class EmbeddingVectorizer(_TextTransformer):
    """Turns texts into the dense unit rows of `Wiki.embed`.

    Parameters
    ----------
    wiki : Wiki, path or None
        The knowledge base. None means the one that `wikisense.open()` finds.
    encoder : name, folder, function or None
        A sentence encoder, as `Wiki.with_encoder` takes it.

    Attributes
    ----------
    probe_ : ndarray
        The vector of a fixed text, by which a change of build or encoder is noticed.
    """

    def __init__(
        self,
        wiki: Wiki | str | os.PathLike[str] | None = None,
        *,
        encoder: EncoderLike | Encoder | None = None,
    ) -> None:
        self.wiki = wiki
        self.encoder = encoder

    def fit(self, raw_documents: Iterable[str], y: object = None) -> Self:
        """Open the knowledge base. It learns nothing from the texts."""
        many_texts(raw_documents)
        wiki = self._opened()
        self.probe_, self._binding = _probe(wiki), (self.wiki, self.encoder, wiki)
        return self

    def transform(self, raw_documents: Iterable[str]) -> F32:
        """A row for each text."""
        check_is_fitted(self)
        bound = getattr(self, "_binding", None)
        if bound is None or bound[0] is not self.wiki or bound[1] is not self.encoder:
            wiki = self._opened()
            probe = _probe(wiki)
            if probe.shape != self.probe_.shape or not np.allclose(probe, self.probe_, atol=1e-3):
                raise InputError(
                    "The vectorizer was fitted with another build or encoder, whose dimensions "
                    "mean other things. Fit it again, with the steps that follow it."
                )
            self._binding = self.wiki, self.encoder, wiki
        return self._binding[2].embed(raw_documents)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """A numbered name for each dimension."""
        check_is_fitted(self)
        return np.array([f"embedding{n}" for n in range(len(self.probe_))], object)


class ZeroShotClassifier(ClassifierMixin, _WikiEstimator):  # type: ignore[misc]
    """Sorts texts into labels by `Wiki.classify`. It needs no training texts, but can use some.

    Parameters
    ----------
    wiki : Wiki, path or None
        The knowledge base. None means the one that `wikisense.open()` finds.
    labels : list, dict or None
        As `Wiki.classify` takes them. None means those of the training texts.
    encoder : name, folder, function or None
        A sentence encoder, as `Wiki.with_encoder` takes it.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    examples_ : dict
        The descriptions and examples of each of `classes_`, by its name as a str.
    """

    def __init__(
        self,
        wiki: Wiki | str | os.PathLike[str] | None = None,
        labels: Iterable[str] | Mapping[str, str | Iterable[str]] | None = None,
        *,
        encoder: EncoderLike | Encoder | None = None,
    ) -> None:
        self.wiki = wiki
        self.labels = labels
        self.encoder = encoder

    def fit(self, X: Iterable[str] | None = None, y: Any = None) -> Self:  # noqa: N803
        """Take up the labels. With `y`, each text becomes one more example of its label."""
        given = () if self.labels is None else checked_labels(self.labels)
        examples: dict[Any, list[str]] = {name: list(texts[1:]) for name, texts in given}
        if y is not None:
            texts, labels = list(many_texts(X)), column_or_1d(y).tolist()
            if len(texts) != len(labels):
                raise InputError(f"There are {len(texts):,} texts, but {len(labels):,} labels.")
            for text, label in zip(texts, labels, strict=True):
                examples.setdefault(label, []).append(text)
        if not examples:
            raise InputError("Give the classifier labels, or fit it on texts with their labels.")
        if len({isinstance(label, str) for label in examples}) > 1:
            raise InputError("The training labels must be strings, as those of `labels` are.")
        classes = sorted(examples)
        self.classes_ = np.array(classes)
        self.examples_ = {str(label): examples[label] for label in classes}
        checked_labels(self.examples_)
        self._binding = self.wiki, self.encoder, self._opened()
        return self

    def predict(self, X: Iterable[str]) -> Array:  # noqa: N803
        """Each text's best label."""
        ranked, places = self._ranked(X), {name: n for n, name in enumerate(self.examples_)}
        best: Array = self.classes_[np.array([places[row[0].label] for row in ranked], np.intp)]
        return best

    def decision_function(self, X: Iterable[str]) -> Array:  # noqa: N803
        """The score of each of `classes_` for each text; for two, the second's less the first's."""
        by_name = [{each.label: each.score for each in row} for row in self._ranked(X)]
        scores = np.array([[row[name] for name in self.examples_] for row in by_name])
        scores = scores.reshape(len(by_name), len(self.classes_))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _ranked(self, texts: Iterable[str]) -> list[list[LabelScore]]:
        check_is_fitted(self)
        bound = getattr(self, "_binding", None)
        if bound is None or bound[0] is not self.wiki or bound[1] is not self.encoder:
            self._binding = self.wiki, self.encoder, self._opened()
        return self._binding[2].classify(texts, self.examples_)


def _probe(wiki: Wiki) -> F32:
    """The vector of some of the wiki's own titles."""
    titles = wiki.store.pages.titles.strings.between(0, min(wiki.store.pages.article_count, 20))
    probe: F32 = wiki.embed([", ".join(titles.texts())])[0]
    return probe


def _chosen(rows: Any, least: int, most: int | None) -> I64:
    """The concepts that become columns, in the wiki's order."""
    kept = np.flatnonzero(np.bincount(rows.indices, minlength=rows.shape[1]) >= max(least, 1))
    if not len(kept):
        raise InputError(
            f"No concept is in {max(least, 1)} or more of the {rows.shape[0]:,} texts. Lower "
            "min_df, or check that they are in the wiki's language."
        )
    weights = np.bincount(rows.indices, rows.data)[kept]
    return np.sort(kept[np.argsort(-weights, stable=True)[:most]])


def _build_or_home(generation: Path) -> Wiki | str:
    try:
        return Wiki(Store.open(generation))
    except StoreError:
        return str(generation.parent.parent)
