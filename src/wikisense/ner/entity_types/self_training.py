"""Types pages without reading them, by their titles and the contexts of the links to them.

This is all that a slice has for the pages outside it. Titles and contexts teach each other, in
rounds (Collins and Singer 1999).
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Array, Bools
from wikisense.building.workspace import Workspace
from wikisense.ml.hashing import features_of, together
from wikisense.ml.linear_crf import Dropout, fit_classifier, probabilities, scores_of
from wikisense.ner.entity_types.classifiers import MOST_EXAMPLES, VOTE_WORTH, draws, rule_out_people
from wikisense.ner.entity_types.features import Contexts, Titles, describe_contexts
from wikisense.ner.entity_types.votes import settled
from wikisense.ner.layout import sampled_shards
from wikisense.ner.rules import Rules
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.types import CERTAIN, COMMON, PageTypes

_CONTEXT_BYTES = 256 << 20
# From this confidence on, an article is an example.
SURE = 0.8 * CERTAIN
_PLACE_WORTH, _SYNONYM_WORTH = 3.0, 4.0
# How far the examples' shares of the types are taken out of the scores again.
_BALANCING = 0.5
# Of the unruled titles that are written as names, the most that are taken for concepts.
_MOST_COMMON_NAMES = 0.08
# The probability from which a page serves as an example in each further round.
_ROUNDS = (0.9, 0.8)
# Links are not independent, so n of them count as n ** (1 - _DAMPING).
_DAMPING = 0.45
# The examples were chosen by their titles, so the classifier trusts titles too much.
_TITLE_WORTH = 0.6
_TITLE_DROPOUT, _CONTEXT_DROPOUT, _PASSES = 0.35, 0.25, 2
_LINKS_A_PAGE = 1.5
# Few enough for their features to stay in the processor's cache.
_LINKS_AT_ONCE = 1 << 14


class _EdgeWords(NamedTuple):
    """The first and last word of each page's title, numbered together."""

    firsts: I64
    lasts: I64
    size: int  # how many distinct words there are

    @classmethod
    def of(cls, titles: Titles) -> "_EdgeWords":
        distinct, numbers = np.unique(titles.edge_words.T.ravel(), return_inverse=True)
        firsts, lasts = numbers.reshape(2, -1)
        return cls(firsts, lasts, len(distinct))


def scores_by_links(work: Workspace, rules: Rules, titles: Titles, articles: PageTypes) -> F32:
    """A score for each page and type. The articles whose type is sure are the first examples."""
    store, count, voted = work.store, len(articles.codes), titles.votes
    described = work.map("links", describe_contexts, sampled_shards(store, _CONTEXT_BYTES), store)
    links = Contexts(*map(np.concatenate, zip(*described, strict=True)))
    is_plain = store.pages.articles.flags & DISAMBIGUATION == 0
    is_sure = (articles.confidences > SURE) & store.counted & is_plain
    seeds = np.concatenate(
        [np.where(is_sure, articles.codes.astype(np.int32), ABSENT), settled(voted[count:])]
    )
    known = examples = seeds
    words, width = _EdgeWords.of(titles), voted.shape[1]
    for least in (*_ROUNDS, None):
        work.check_running()
        namesakes = _namesake_features(words, titles.is_one_word, known, width)
        scores = _one_round((titles.features, namesakes), links, examples, known, width)
        rule_out_people(scores, titles, rules)
        scores += VOTE_WORTH * voted
        lent = np.append(known, ABSENT)[titles.synonyms]
        borrowers = np.flatnonzero(lent > COMMON)
        scores[borrowers, lent[borrowers]] += (
            _SYNONYM_WORTH * titles.synonym_shares[borrowers] ** 0.5
        )
        if (place := rules.code("LOC")) != ABSENT:
            # "Ely, Nevada" is a place, because Nevada is.
            scores[:, place] += _PLACE_WORTH * (np.append(known, ABSENT)[titles.places] == place)
        if "MISC" in rules.labels:
            _cap_common(scores, titles.is_name & (seeds == ABSENT))
        if least is None:
            break
        shares = probabilities(scores)
        best, sureness = shares.argmax(axis=1), shares.max(axis=1)
        best[:count], sureness[:count] = ABSENT, 0
        examples = np.where(seeds == ABSENT, np.where(sureness > least, best, ABSENT), seeds)
        known = np.where(seeds == ABSENT, np.where(sureness > 0.6, best, ABSENT), seeds)
    return scores


def _namesake_features(words: _EdgeWords, is_one_word: Bools, known: Array, width: int) -> I32:
    """The types of the other long titles that start or end with a title's first or last word.

    A firm's name starts those of its products. A person's starts with a word that starts other
    people's, and not with one that ends them, as "Goldman Sachs" does.
    """
    teaches, columns = ~is_one_word & (known != ABSENT), {}
    edges = {"first": words.firsts, "last": words.lasts}
    for side, theirs in edges.items():
        cells = theirs[teaches] * width + known[teaches]
        tally = np.bincount(cells, None, words.size * width).reshape(-1, width)
        of_words = _summary(tally)
        for name, own in edges.items():
            columns[f"{name} word as {side}"] = of_words[own]
        # A title must not vouch for itself.
        others = tally[theirs[teaches]]
        others[np.arange(len(others)), known[teaches]] -= 1
        columns[f"{side} word as {side}"][teaches] = _summary(others)
    for name in edges:
        as_either = (columns[f"{name} word as {side}"] >> 8 for side in edges)
        columns[f"{name} word as either"] = together(*as_either)
    return features_of({name: together(each, is_one_word) for name, each in columns.items()})


def _summary(tally: I64) -> I64:
    """For each row: its commonest code and a grade for its total; in the low byte, more detail."""
    rows, total = np.arange(len(tally)), tally.sum(axis=1)
    best = tally.argmax(axis=1)
    share = tally[rows, best] / np.maximum(total, 1)
    rest = tally.copy()
    rest[rows, best] = 0
    second = (rest.argmax(axis=1) + 1) * (rest.max(axis=1) * 5 > total)
    amount = 0 + (total >= 1) + (total >= 3) + (total >= 8)
    summary: I64 = (best * 4 + amount) << 8 | second * 4 + (share >= 0.6) + (share >= 0.85)
    return summary


def _cap_common(scores: F32, is_name: Bools) -> None:
    """Lower the score for a concept until few of the titles written as names get it.

    Where most examples are concepts, self-training would otherwise make every page one.
    """
    if is_name.any():
        margins = scores[is_name, COMMON] - scores[is_name, COMMON + 1 :].max(axis=1)
        scores[is_name, COMMON] -= max(float(np.quantile(margins, 1 - _MOST_COMMON_NAMES)), 0)


def _one_round(
    titles: tuple[I32, I32], links: Contexts, examples: Array, known: Array, width: int
) -> F32:
    """Fit on the links to the examples, and score every page by its title and its links."""
    uses, known = np.bincount(links.pages, minlength=len(known)), np.append(known, ABSENT)

    # About one link for each page, so that names with many links do not prevail.
    is_example = examples[links.pages] != ABSENT
    chances = np.minimum(_LINKS_A_PAGE / uses[links.pages], 1) * is_example
    chosen = np.flatnonzero(draws(len(chances)) * max(chances.sum() / MOST_EXAMPLES, 1) < chances)
    pages = links.pages[chosen]
    contexts = _context_features(links, chosen, known)
    features = np.hstack([*(each[pages] for each in titles), contexts])
    title_width = features.shape[1] - contexts.shape[1]
    dropout = Dropout.of(
        (1, 0.0), (title_width - 1, _TITLE_DROPOUT), (contexts.shape[1], _CONTEXT_DROPOUT)
    )
    weights = fit_classifier(features, examples[pages].astype(np.uint8), width, dropout, _PASSES)

    by_link = np.empty((width, len(links.pages)), np.float32)
    for start in range(0, len(links.pages), _LINKS_AT_ONCE):
        some = slice(start, start + _LINKS_AT_ONCE)
        by_link[:, some] = scores_of(weights, _context_features(links, some, known)).T
    sums = np.column_stack([np.bincount(links.pages, each, len(uses)) for each in by_link])
    scores = scores_of(weights, titles[0]) + scores_of(weights, titles[1])
    scores *= _TITLE_WORTH
    shares = np.bincount(examples[pages], minlength=width)
    scores += sums / np.maximum(uses, 1)[:, None] ** _DAMPING
    # The examples' shares of the types say more about the rules than about the wiki.
    scores -= _BALANCING * np.log(np.maximum(shares, 50))
    return scores


def _context_features(links: Contexts, chosen: I64 | slice, known: Array) -> I32:
    """With the types of the neighbouring links. `known` ends in ABSENT, for no neighbour."""
    near = known[links.neighbours[chosen]] + 1
    by_neighbour = together(near, links.relations[chosen]) * (near > 0)
    columns = dict(zip(("article", "link before", "link after"), by_neighbour.T, strict=True))
    columns["links around"] = together(near[:, 1], near[:, 2])
    return np.hstack([links.features[chosen], features_of(columns)])
