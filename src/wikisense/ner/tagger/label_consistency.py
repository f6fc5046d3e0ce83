"""Label consistency: the mentions of a name in one text decide its type together."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I64, Bools, Out
from wikisense._core.jit.kernel import kernel
from wikisense.ml.hashing import together
from wikisense.ml.linear_crf import probabilities
from wikisense.ner.rules import Rules
from wikisense.ner.spans import WordSpans
from wikisense.ner.tagger.features import Chains
from wikisense.ner.tagger.lexicon import LookedUp
from wikisense.ner.words import ACRONYM, INFLECTED_ACRONYM, SMALL, ShapedWords

# No single mention rules a type out.
_LEAST_SHARE = 0.003
# Mentions are not independent, so n of them count as n ** (1 - _DAMPING).
_DAMPING = 0.8
# What a long name adds to the score of its type, for its first or last word or its acronym.
_LAST_WORD_VOTES = {"PER": 10.0}
_FIRST_WORD_VOTES = {"PER": 7.0, "ORG": 5.0, "MISC": 2.0}
_ACRONYM_VOTES = 6.0
# What a name adds to the same word where the first reading passed it over.
_MISSED_VOTES = 6.0
# How much a mention's own context counts, beside that of all the mentions.
_OWN_WEIGHT = 0.4
# A report names people in full before it names them by one word. A short note does not.
_LONE_PERSON_PENALTY, _NAMES_IN_REPORT = 1.5, 15
_CONCEPT_VOTES = 8.0
_BRACKET = ord("(")


def consistent_names(
    items: WordSpans,
    scores: F64,
    transitions: F32,
    chains: Chains,
    text: LookedUp,
    texts: I64,
    rules: Rules,
) -> tuple[WordSpans, F64]:
    """Retype the names that the CRF found, and add the mentions of them that it passed over.

    "Smith" also hears from "John Smith", "Acme" from "Acme Tools", and "AT" from what it follows
    in brackets. `items` are spans of the chains' items, and `texts` has the text of each word.
    Returns such spans, in order, and the probability of each one's type.
    """
    words, names = text.words, chains.in_words(items)
    keys = together(texts, words.hashes)
    evidence = np.log(_type_shares(items, scores, transitions) + _LEAST_SHARE)
    if _stand_alone(names, words, keys):
        shares = probabilities(evidence + _OWN_WEIGHT * evidence)
        return items._replace(codes=shares.argmax(axis=1) + 1), shares.max(axis=1)
    sums = np.append(0, np.cumsum(keys))
    wholes, groups, sizes = np.unique(
        sums[names.ends] - sums[names.firsts], return_inverse=True, return_counts=True
    )
    pooled = np.zeros((len(wholes), evidence.shape[1]))
    np.add.at(pooled, groups, evidence)
    pooled /= sizes[:, None] ** _DAMPING
    shorts, votes = _short_forms(names, probabilities(pooled)[groups], words, rules)
    loose = np.flatnonzero(
        words.capitals & (names.owners(words.size) == ABSENT) & (text.roles == 0)
    )
    lent = _strongest(keys[shorts], votes, np.append(wholes, keys[loose]))
    pooled += lent[: len(wholes)]
    if (person := rules.code("PER") - 1) >= 0:
        owners = texts[names.firsts]
        in_report = np.bincount(owners)[owners] >= _NAMES_IN_REPORT
        lone = groups[in_report & (names.ends - names.firsts == 1)]
        pooled[lone[lent[lone, person] < 1], person] -= _LONE_PERSON_PENALTY
    if (other := rules.code("MISC") - 1) >= 0:
        pooled[groups[_abbreviate_concepts(names, words)], other] += _CONCEPT_VOTES
    shares = probabilities(pooled[groups] + _OWN_WEIGHT * evidence)

    heard = _strongest(wholes, probabilities(pooled) * (sizes / (sizes + 1))[:, None], keys[loose])
    bonus = _MISSED_VOTES * heard + 0.5 * lent[len(wholes) :]
    loose = np.searchsorted(chains.words, loose)
    margins = scores[loose, 1::2] + bonus - scores[loose, :1]
    margins += transitions[0, 1::2] + transitions[1:-1:2, 0] - 2 * transitions[0, 0]
    is_missed = (margins.max(axis=1) > 0) & bonus.any(axis=1)

    firsts, ends = (
        np.append(items.firsts, loose[is_missed]),
        np.append(items.ends, loose[is_missed] + 1),
    )
    order = np.argsort(firsts)
    shares = np.vstack([shares, probabilities(margins[is_missed])])[order]
    return WordSpans(firsts[order], ends[order], shares.argmax(axis=1) + 1), shares.max(axis=1)


def _stand_alone(names: WordSpans, words: ShapedWords, keys: I64) -> bool:
    """Whether no name can hear from another, as in most single sentences."""
    if len(names.firsts) >= _NAMES_IN_REPORT:
        return False
    counted = words.capitals
    if (counted & (words.before == _BRACKET) | (words.shapes == INFLECTED_ACRONYM)).any():
        return False
    counted[names.firsts] = counted[names.ends - 1] = True
    seen = keys[counted].tolist()
    return len(set(seen)) == len(seen)


def _abbreviate_concepts(names: WordSpans, words: ShapedWords) -> Bools:
    """Whether each is a plural such as "NGOs", or is as in "gross domestic product (GDP)"."""
    firsts, shapes = names.firsts, words.shapes
    explained = (shapes[firsts] == ACRONYM) & (words.before[firsts] == _BRACKET)
    for back in (0, 1):
        explained &= ~words.firsts[np.maximum(firsts - back, 0)]
        explained &= shapes[np.maximum(firsts - back - 1, 0)] == SMALL
    are: Bools = (names.ends - firsts == 1) & (explained | (shapes[firsts] == INFLECTED_ACRONYM))
    return are


def _strongest(keys: I64, votes: F64, wanted: I64) -> F64:
    """For each wanted key, the highest vote for each type among the rows with that key."""
    distinct, rows = np.unique(np.append(keys, wanted), return_inverse=True)
    best = np.zeros((len(distinct), votes.shape[1]))
    np.maximum.at(best, rows[: len(keys)], votes)
    return best[rows[len(keys) :]]


def _short_forms(
    names: WordSpans, shares: F64, words: ShapedWords, rules: Rules
) -> tuple[I64, F64]:
    """The words that may stand for something longer, and the votes that each gets from it."""
    codes = range(1, shares.shape[1] + 1)

    def votes(by_label: dict[str, float]) -> F64:
        by_code = {rules.code(label): worth for label, worth in by_label.items()}
        return np.array([by_code.get(code, 0.0) for code in codes])

    is_long = names.ends - names.firsts > 1
    names, shares = names.where(is_long), shares[is_long]
    is_defined = (words.before == _BRACKET) & ~words.firsts
    is_defined &= (words.shapes == ACRONYM) | (words.shapes == INFLECTED_ACRONYM)
    defines = np.append(is_defined, False)[names.ends]
    shorts = np.concatenate([names.ends - 1, names.firsts, names.ends[defines]])
    by_ends = [shares * votes(worths) for worths in (_LAST_WORD_VOTES, _FIRST_WORD_VOTES)]
    return shorts, np.vstack([*by_ends, shares[defines] * _ACRONYM_VOTES])


def _type_shares(names: WordSpans, scores: F64, transitions: F32) -> F64:
    """For each name, how likely each type is, given its span."""
    totals = np.empty((len(names.firsts), scores.shape[1] // 2))
    _score_spans(names.firsts, names.ends, scores, transitions, totals)
    return probabilities(totals)


@kernel
def _score_spans(firsts: I64, ends: I64, scores: F64, transitions: F32, totals: Out[F64]) -> None:
    """The CRF's score for each span as each type, with no name just before or after it."""
    for name in range(len(firsts)):
        for code in range(totals.shape[1]):
            total, before = 0.0, 0
            for item in range(firsts[name], ends[name]):
                tag = 2 * code + 1 + (item > firsts[name])
                total += transitions[before, tag] + scores[item, tag]
                before = tag
            totals[name, code] = total + transitions[before, 0]
