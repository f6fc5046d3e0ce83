"""The two type classifiers: one for articles, and one for the pages outside a slice."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I32, Array, Bools
from wikisense.building.workspace import Workspace
from wikisense.ml.hashing import features_of, together
from wikisense.ml.linear_crf import Dropout, fit_classifier, probabilities, scores_of
from wikisense.ner.entity_types.features import (
    Contexts,
    Titles,
    describe_contents,
    describe_contexts,
)
from wikisense.ner.entity_types.votes import settled
from wikisense.ner.layout import first_places, sampled_shards
from wikisense.ner.rules import Rules
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.types import CERTAIN, COMMON, PageTypes

_MOST_EXAMPLES = 300_000
_CONTEXT_BYTES = 256 << 20
# What a vote adds to a classifier's score.
_VOTE_WORTH, _PLACE_WORTH, _NAME_WORTH = 1.0, 3.0, 1.0
# Dropout hides features in training. With all of them present, the scores are too sure.
_TEMPERING = 0.5
# How far the examples' shares of the types are taken out of the scores again.
_BALANCING = 0.5
_IMPERSONAL_PENALTY, _SYNONYM_WORTH = 6.0, 4.0
# Of the unruled titles that are written as names, the most that are taken for concepts.
_MOST_COMMON_NAMES = 0.08
# The probability from which a page serves as an example in each further round.
_ROUNDS = (0.9, 0.85, 0.8)


def best_types(scores: Array) -> PageTypes:
    """Each row's highest-scoring type, with its probability."""
    confidences = probabilities(scores).max(axis=1) * CERTAIN
    return PageTypes(scores.argmax(axis=1).astype(np.uint8), confidences.astype(np.uint8))


def article_scores(work: Workspace, rules: Rules, titles: Titles, voted: F32) -> tuple[F32, F32]:
    """Each article's scores, and its votes with those of its infobox added."""
    store, shards = work.store, sampled_shards(work.store)
    saved = list(work.map_saved("articles", describe_contents, shards, store, rules))
    voted = voted + np.concatenate([each.load().votes for each in saved])
    can_teach = store.counted & (store.pages.articles.flags & DISAMBIGUATION == 0)
    codes = _with_negative_examples(settled(voted), ~voted.any(axis=1), can_teach)
    is_example = (codes != ABSENT) & can_teach
    is_example &= _draws(len(codes)) * is_example.sum() < _MOST_EXAMPLES

    def features(number: int) -> I32:
        shard = shards[number]
        return np.hstack([titles.features[shard.start : shard.stop], *saved[number].load()[:3]])

    examples = [features(n)[is_example[s.start : s.stop]] for n, s in enumerate(shards)]
    # The rules read titles, categories and infoboxes. Hiding those teaches the rest.
    widths = [titles.features.shape[1], *(view.shape[1] for view in saved[0].load()[:3])]
    dropout = Dropout.of(*zip(widths, (0.4, 0.6, 0.4, 0.15), strict=True))
    labels = codes[is_example].astype(np.uint8)
    weights = fit_classifier(np.concatenate(examples), labels, voted.shape[1], dropout, 8)
    scores = [scores_of(weights, features(n)).astype(np.float32) for n in range(len(shards))]
    total = _TEMPERING * np.concatenate(scores) + _VOTE_WORTH * voted
    # The rules find most common concepts, but far from all kinds of names.
    total[:, COMMON] -= _NAME_WORTH * titles.is_name[: len(total)] * ("MISC" in rules.labels)
    _rule_out_people(total, titles, rules)
    return total, voted


def _with_negative_examples(codes: I32, is_unruled: Bools, can_teach: Bools) -> I32:
    """Where the rules find few common concepts, pages that no rule fits stand in for them."""
    missing = (codes[can_teach] > COMMON).sum() / 4 - (codes[can_teach] == COMMON).sum()
    is_chosen = is_unruled & (_draws(len(codes)) * (is_unruled & can_teach).sum() < missing)
    return np.where(is_chosen, np.int32(COMMON), codes)


def outside_scores(work: Workspace, rules: Rules, titles: Titles, articles: PageTypes) -> F64:
    """Titles and the contexts of links teach each other, in rounds (Collins and Singer 1999)."""
    store, count, voted = work.store, len(articles.codes), titles.votes
    described = work.map("links", describe_contexts, sampled_shards(store, _CONTEXT_BYTES), store)
    links = Contexts(*map(np.concatenate, zip(*described, strict=True)))
    is_plain = store.pages.articles.flags & DISAMBIGUATION == 0
    is_sure = (articles.confidences > 0.8 * CERTAIN) & store.counted & is_plain
    seeds = np.concatenate(
        [np.where(is_sure, articles.codes.astype(np.int32), ABSENT), settled(voted[count:])]
    )
    known = examples = seeds
    for least in (*_ROUNDS, None):
        work.check_running()
        features = np.hstack([titles.features, _namesake_features(titles, known, voted.shape[1])])
        scores = _self_training_round(features, links, examples, known, voted.shape[1])
        _rule_out_people(scores, titles, rules)
        scores += _VOTE_WORTH * voted
        lent = np.append(known, ABSENT)[titles.synonyms]
        borrowers = np.flatnonzero(lent > COMMON)
        scores[borrowers, lent[borrowers]] += (
            _SYNONYM_WORTH * titles.synonym_shares[borrowers] ** 0.5
        )
        if (place := rules.code("LOC")) != ABSENT:
            # "Ely, Nevada" is a place, because Nevada is.
            scores[:, place] += _PLACE_WORTH * (np.append(known, ABSENT)[titles.places] == place)
        if "MISC" in rules.labels:
            _cap_common(scores[count:], titles.is_name[count:] & (seeds[count:] == ABSENT))
        if least is None:
            break
        shares = probabilities(scores)
        best, sureness = shares.argmax(axis=1), shares.max(axis=1)
        best[:count], sureness[:count] = ABSENT, 0
        examples = np.where(seeds == ABSENT, np.where(sureness > least, best, ABSENT), seeds)
        known = np.where(seeds == ABSENT, np.where(sureness > 0.6, best, ABSENT), seeds)
    return scores[count:]


def _rule_out_people(scores: Array, titles: Titles, rules: Rules) -> None:
    if (person := rules.code("PER")) != ABSENT:
        scores[titles.is_impersonal[: len(scores)], person] -= _IMPERSONAL_PENALTY


def _namesake_features(titles: Titles, known: Array, width: int) -> I32:
    """For a title of one word, the types of the longer titles that start or end with the word.

    A firm's name starts those of its products, and a surname ends those of people.
    """
    is_longer, columns = ~titles.is_one_word & (known != ABSENT), {}
    for name, words in zip(("starts", "ends"), titles.edge_words.T, strict=True):
        groups = np.append(np.unique(words[titles.is_one_word]), 0)
        places = first_places(groups[:-1], words)
        tally = np.zeros((len(groups), width), np.int32)
        np.add.at(tally, (places[is_longer], known[is_longer]), 1)
        own = tally[places[titles.is_one_word]]
        total = own.sum(axis=1, keepdims=True)
        shares = np.digitize(own / np.maximum(total, 1), (0.1, 0.35, 0.7))
        codes = np.broadcast_to(np.arange(width), own.shape)
        amounts = np.broadcast_to(np.digitize(total, (1, 3, 8)), own.shape)
        columns[f"titles that it {name}"] = block = np.zeros((len(words), width), np.int64)
        block[titles.is_one_word] = together(codes, shares, amounts) * (shares > 0)
    return features_of(columns)


def _cap_common(scores: F64, is_name: Bools) -> None:
    """Lower the score for a concept until few of the titles written as names get it.

    Where most examples are concepts, self-training would otherwise make every page one.
    """
    if is_name.any():
        margins = scores[is_name, COMMON] - scores[is_name, COMMON + 1 :].max(axis=1)
        scores[is_name, COMMON] -= max(float(np.quantile(margins, 1 - _MOST_COMMON_NAMES)), 0)


def _self_training_round(
    titles: I32, links: Contexts, examples: Array, known: Array, width: int
) -> F64:
    """Fit on the links to the examples, and score every page by its title and its links."""
    near = np.append(known, ABSENT)[links.neighbours] + 1
    by_neighbour = together(near, links.relations) * (near > 0)
    around = features_of(
        dict(zip(("article", "link before", "link after"), by_neighbour.T, strict=True))
        | {"links around": together(near[:, 1], near[:, 2])}
    )
    contexts = np.hstack([links.features, around])
    uses = np.bincount(links.pages, minlength=len(titles))

    # About one link for each page, so that names with many links do not prevail.
    is_example = examples[links.pages] != ABSENT
    chances = np.minimum(1.5 / uses[links.pages], 1) * is_example
    chosen = np.flatnonzero(_draws(len(chances)) * max(chances.sum() / _MOST_EXAMPLES, 1) < chances)
    pages = links.pages[chosen]
    dropout = Dropout.of((1, 0.0), (titles.shape[1] - 1, 0.35), (contexts.shape[1], 0.25))
    features = np.hstack([titles[pages], contexts[chosen]])
    weights = fit_classifier(features, examples[pages].astype(np.uint8), width, dropout, 2)

    by_link = scores_of(weights, contexts)
    sums = np.column_stack([np.bincount(links.pages, each, len(titles)) for each in by_link.T])
    # Several links say more than one, but are not independent.
    scores = scores_of(weights, titles) + sums / np.maximum(uses, 1)[:, None] ** 0.7
    # The examples' shares of the types say more about the rules than about the wiki.
    shares = np.bincount(examples[pages], minlength=width)
    balanced: F64 = scores - _BALANCING * np.log(np.maximum(shares, 50))
    return balanced


def _draws(count: int) -> F64:
    return np.random.default_rng(0).random(count)
