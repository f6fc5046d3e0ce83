"""Which of a sentence's words, names and dates the article has, and whether in one place.

A fact that is known has its names and its year together in one statement. A new fact that matters
shares some of them with the article, but not all, or not there.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from wikisense._core.arrays import ABSENT, F64, Array
from wikisense._core.strings import Strings
from wikisense.text.qualifiers import without_qualifiers
from wikisense.wiqa.candidates import Candidates
from wikisense.wiqa.form_features import Features
from wikisense.wiqa.words import content_terms, idf_weighted

# A fact may run on into the next statement, where its words count for this much.
_NEIGHBOUR = 0.7
# A word this many tokens from the mention counts for half.
_HALF_DISTANCE = 8
_TITLE_WORTH = 0.3


class Overlap(NamedTuple):
    features: Features
    likeness: F64  # of each sentence, with its page's title, to each statement


def overlap_with(found: Candidates, said: list[str]) -> Overlap:
    """`said` has at least one statement."""
    wording, topic, store = found.wording, found.topic, found.topic.store
    terms = store.terms.vocabulary.terms_of(wording.tokens.words)
    is_used = (terms != ABSENT) & ~wording.is_stop & ~found.is_mention
    used = np.flatnonzero(is_used & ~np.isin(terms, topic.terms))
    # A sentence often calls its page's subject "the song", so the title is compared too.
    names = without_qualifiers(store.pages.titles.strings.take(found.articles))
    titles = idf_weighted(store, content_terms(store, names), topic.terms)
    known = content_terms(store, Strings.from_texts(said))
    distinct, numbers = np.unique(np.r_[terms[used], titles.ids, known.ids], return_inverse=True)
    of_tokens, of_titles, of_known = np.split(numbers, np.cumsum([len(used), len(titles.ids)]))

    shape = len(distinct), len(said)
    in_statement = csr_array((np.ones(len(of_known)), (of_known, known.entry_rows())), shape)
    before, after = (in_statement @ eye_array(len(said), k=step) for step in (-1, 1))
    nearby = in_statement.maximum(_NEIGHBOUR * before.maximum(after))
    uses = np.bincount(of_known, minlength=len(distinct))[of_tokens]
    owners, idf = wording.owners[used], store.terms.idf(terms[used]).astype(np.float64)

    def total(weights: Array) -> F64:
        return np.bincount(owners, weights, found.size).astype(np.float64)

    def shared(weights: Array, table: csr_array) -> F64:
        """For each sentence and statement, the weight of the sentence's tokens that it has."""
        rows = csr_array((weights, (owners, of_tokens)), (found.size, len(distinct)))
        return np.asarray((rows @ table).toarray())

    whole, is_year = total(idf) + 1e-6, wording.is_year[used]
    of_names = idf * wording.is_inner_name[used]
    near = idf / (1 + (found.distances[used] / _HALF_DISTANCE) ** 2)
    in_one = shared(idf, in_statement) / whole[:, None]
    same_year = shared(1.0 * is_year, in_statement) > 0
    rows = csr_array((titles.values, of_titles, titles.offsets), (found.size, len(distinct)))
    of_title = (rows @ in_statement).toarray() / (rows.sum(axis=1)[:, None] + 1e-6)
    features = {
        "in_one_statement": in_one.max(axis=1),
        "in_one_place": shared(idf, nearby).max(axis=1) / whole,
        "in_article": total(idf * (uses > 0)) / whole,
        "rare_in_one_place": np.log1p(shared(idf / np.sqrt(uses.clip(1)), nearby).max(axis=1)),
        "names_in_one_place": shared(of_names, nearby).max(axis=1) / (total(of_names) + 2),
        "new_near_mention": np.log1p(total(near * (uses == 0))),
        "new_year": total(is_year & (uses == 0)) > 0,
        "with_its_year": np.log1p((same_year * shared(idf * ~is_year, in_statement)).max(axis=1)),
        "page_named": of_title.max(axis=1),
        "page_named_often": np.log1p((of_title > 0.95).sum(axis=1)),
        "statements": np.full(found.size, np.log(len(said))),
    }
    return Overlap(features, in_one + _TITLE_WORTH * of_title)
