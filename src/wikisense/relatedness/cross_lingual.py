"""Joins two knowledge bases by the articles that both have, to compare across languages."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, IdIndex
from wikisense._core.csr import Csr
from wikisense._core.pickling import reduce_once
from wikisense._core.strings import Strings
from wikisense._core.validation import how_many, many_pairs, one_text
from wikisense.errors import UnsupportedError
from wikisense.relatedness.batches import ONE_PAIR, scores_in_batches, used_texts
from wikisense.relatedness.compared_texts import SENTENCE_WORDS, share_as_text
from wikisense.relatedness.encoder_part import EncoderPart
from wikisense.relatedness.esa.measure import Esa, explanation
from wikisense.relatedness.esa.on_demand import OnDemandEsa
from wikisense.relatedness.esa.stored import EsaIndex
from wikisense.relatedness.esa.weights import EsaFormula
from wikisense.relatedness.explaining import pooled_concepts
from wikisense.relatedness.results import BlendPart, Explanation
from wikisense.store.encoding import WikiEncoder
from wikisense.store.generation import Store
from wikisense.store.senses import senses_of
from wikisense.text.doc import Doc
from wikisense.text.qualifiers import without_qualifiers

# An article's length differs from one language to the next, so it is divided out in full. Chosen
# by matching the opening words of aligned articles that were left out of the concepts.
_FORMULA = EsaFormula(length_exponent=1.0, idf_exponent=1.0, size_factor=5.0)
# About what an encoder weighs beside ESA in the blend.
_ENCODER_SHARE = 0.8
# A sense rarer than this does not translate a term.
_LEAST_SHARE = 0.05


class Bridge:
    """Of two texts, the first is in the first wiki's language and the second in the other's."""

    def __init__(self, first: Store, second: Store, encoder: WikiEncoder | None = None) -> None:
        self.stores, self._encoder = (first, second), encoder
        with first.reading(), second.reading():
            self._counterparts = counterparts(first, second)
        if not len(self):
            raise UnsupportedError(
                "No article of one knowledge base has a language link to, or the Wikidata id of, "
                "one in the other. Build them with the langlinks or page_props table."
            )

    def __len__(self) -> int:
        """How many articles the two wikis have in common."""
        return int(np.count_nonzero(self._counterparts != ABSENT))

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_once(self, Bridge, *self.stores, self._encoder)

    def relatedness(self, a: str, b: str) -> float:
        """ESA over the shared articles, joined with the encoder if there is one; from 0 to 1."""
        return float(self.relatedness_many([(one_text(a), one_text(b))])[0])

    def relatedness_many(self, pairs: Iterable[tuple[str, str]]) -> F64:
        """The relatedness of each pair of texts."""
        encoder = EncoderPart.of(self._encoder)

        def scores(texts: Sequence[str], pairs: I32) -> F64:
            by_esa = self._scores(texts, pairs)
            return _added(by_esa, _by_encoder(encoder, texts, pairs)).sum(0) if encoder else by_esa

        return scores_in_batches(scores, many_pairs(pairs))

    def explain(self, a: str, b: str) -> Explanation:
        """The relatedness of two texts, with the concepts behind it by the first wiki's titles."""
        first, second = self.spaces
        vectors = Csr.stacked(first.vectors([one_text(a)]), second.vectors([one_text(b)]))
        why = explanation(first, vectors, first.unknown_words([a]) + second.unknown_words([b]))
        if self._encoder is None:
            return why
        own = _by_encoder(EncoderPart(self._encoder), [a, b], ONE_PAIR)
        added = _added(np.array([why.score]), own)[:, 0].tolist()
        if not (score := sum(added)):
            return why
        parts = [
            BlendPart("esa", why.score, added[0], added[0] / score, why.concepts),
            BlendPart("encoder", float(own[0]), added[1], added[1] / score, []),
        ]
        parts.sort(key=lambda part: -part.weight)
        return Explanation(score, pooled_concepts(parts, score), [], why.unknown, None, None, parts)

    def translate(self, term: str) -> str | None:
        """What the second wiki calls a term's likeliest meaning; None if it has no name for it."""
        return next(iter(self.translations(term, 1)), None)

    def translations(self, term: str, k: int = 5) -> list[str]:
        """A name in the second language for each meaning of a term, likeliest first."""
        first, second = self.stores
        with first.reading(), second.reading():
            term = Doc(one_text(term, "term"), first).text
            senses = senses_of(first, Strings.from_texts([term]))
            pages = [first.find_title(term), *senses.ids[senses.values >= _LEAST_SHARE].tolist()]
            titles = [title for page in pages if (title := self._title_across(page))]
        names = without_qualifiers(Strings.from_texts(titles)).texts()
        return list(dict.fromkeys(names))[: how_many(k)]

    @cached_property
    def spaces(self) -> tuple[Esa, Esa]:
        """ESA on each side, with the same concepts in the same order."""
        first, second = self.stores
        own, others = (EsaIndex.of(store.part("esa")).concepts for store in self.stores)
        own = own[np.isin(self._counterparts[own], others)]
        if not len(own):
            raise UnsupportedError("The articles that the two wikis share are all stubs or lists.")
        across = self._counterparts[own]
        return (
            OnDemandEsa(first, own, _FORMULA, names=True),
            OnDemandEsa(second, across, _FORMULA, names=True),
        )

    def _scores(self, texts: Sequence[str], pairs: I32) -> F64:
        sides, numbers = [], np.empty_like(pairs)
        with self.stores[0].reading(), self.stores[1].reading():
            for side, space in enumerate(self.spaces):
                used, numbers[:, side] = used_texts(texts, pairs[:, side])
                sides.append(space.vectors(used))
        numbers[:, 1] += sides[0].size
        return self.spaces[0].cosines(Csr.stacked(*sides), numbers)

    def _title_across(self, page: int) -> str | None:
        first, second = self.stores
        if not 0 <= page < first.pages.article_count:
            return None
        if (counterpart := int(self._counterparts[page])) != ABSENT:
            return second.pages.titles.strings.text(counterpart)
        linked = first.languages.of_article(page)
        return next((linked[code] for code in second.site.link_codes if code in linked), None)


def _by_encoder(encoder: EncoderPart, texts: Sequence[str], pairs: I32) -> F64:
    words = np.array([len(text.split(maxsplit=SENTENCE_WORDS)) for text in texts])[pairs]
    return encoder.compare(texts, pairs, np.array([*map(share_as_text, words.max(axis=1))]))[0]


def _added(by_esa: F64, by_encoder: F64) -> F64:
    """What each adds to a joined score. The root puts ESA's cosines on the encoder's scale."""
    return np.array([(1 - _ENCODER_SHARE) * np.sqrt(by_esa), _ENCODER_SHARE * by_encoder])


def counterparts(first: Store, second: Store) -> I32:
    """For each article of the first wiki, its one counterpart in the second, or ABSENT.

    Wikidata ids count most, then the first wiki's language links, then the second's.
    """
    qids = first.pages.articles.qids.astype(np.int64)
    found = np.where(qids > 0, IdIndex(second.pages.articles.qids).find(qids), np.int32(ABSENT))
    for own, other in (_linked(first, second), _linked(second, first)[::-1]):
        free = (found[own] == ABSENT) & ~np.isin(other, found)
        own, other = own[free], other[free]
        # Several articles may link to one, which only the first of them gets.
        firsts = np.unique(other, return_index=True)[1]
        found[own[firsts]] = other[firsts]
    return found


def _linked(source: Store, target: Store) -> tuple[I32, I32]:
    """The articles whose language links end at an article of `target`, and those articles."""
    pairs = []
    for articles, titles in source.languages.of_articles.to(target.site.link_codes):
        pages = target.pages.find_all(titles)
        found = (pages != ABSENT) & (pages < target.pages.article_count)
        pairs.append([articles[found], pages[found]])
    sources, targets = np.concatenate(pairs, axis=1)
    return sources, targets
