"""What the tagger sees of each word. Stored taggers depend on all of it."""

import functools
import re

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, Out
from wikisense._core.jit.kernel import kernel
from wikisense.ml.hashing import feature, mixed
from wikisense.ner.tagger.gazetteer import GazetteerMatches, NameLexicon
from wikisense.ner.words import SMALL, Words
from wikisense.store.types import WordCounts

# A feature joins attributes of words. A word is given by its distance from the one being tagged,
# or from the first (<) or last (>) of the run of capitalised words that this is in.
# The groups are what training leaves out together.
TEMPLATES = {
    "form": [
        "shape0 gap0 place0", "shape-1 gap0 shape0 gap1 shape1", "shape0 case0 gap0 place0",
        "shape-2 shape-1 shape0 gap-1 gap0", "shape0 shape1 shape2 gap1 gap2", "ending0 shape0",
        "place0 length0 gap< gap>1", "role0 role-1 place0", "case-1 case0 case1 place0",
        "ending> place0",
    ],
    "word": ["word0 shape0", "word0 place0", "beginning0 shape0", "word-1 word0 shape0"],
    "run": ["word> place0", "word< place0"],
    "context": [
        "word-1 gap0 shape0", "word1 gap1 shape0", "word<-1 gap< place0", "word>1 gap>1 place0",
        "word<-2 word<-1 inrun0", "word>1 word>2 inrun0", "word0 shape-1 shape1 gap0 gap1",
        "word-1 word0 shape1", "word>2 gap>1 inrun0",
        "word<-2 shape<-1 word0 inrun0",
    ],
    "definition": [f"inrun0 word>1 plain>{distance}" for distance in range(2, 9)],
    "lexicon": [
        "kind0 place0", "kind< place0 length0", "kind> place0 length0", "lean< lean> place0",
        "lean<-2 word<-1 gap< inrun0", "lean>1 gap>1 inrun0", "lean<-1 gap< inrun0",
        "lean-1 shape0 lean1 lean0",
    ],
    "gazetteer": [
        "name0 shape0", "name0 trust0", "name0 name-1 name1 place0", "name0 whole0 case0",
    ],
}  # fmt: skip
_ATTRIBUTES = (
    *("word", "shape", "gap", "ending", "beginning", "place", "length", "role", "case"),
    *("kind", "lean", "name", "trust", "whole", "plain", "inrun"),
)
# From this attribute on, a word that lacks it gives no feature.
_PLAIN = _ATTRIBUTES.index("plain")
_OUTSIDE = -2
_PART = re.compile(r"([a-z]+)([<>]?)(-?\d*)")
_MOST_PARTS = 5
_CASE_STEPS, _COUNT_STEPS = (0.03, 0.2, 0.5, 0.85), (1, 2, 5, 20)


def word_features(
    words: Words, lexicon: NameLexicon, spotted: GazetteerMatches, counts: WordCounts
) -> I32:
    """A row for each word."""
    numbers, firsts = np.arange(words.size), words.firsts
    small, capital = counts.cases.T.astype(np.float32)
    case = np.digitize(small / np.maximum(small + capital, 1), _CASE_STEPS) + 1
    case *= small + capital > 0

    # The capital of "The" or "In" at the start of a sentence opens no run.
    in_run = words.capitals & ~(firsts & (case > len(_CASE_STEPS)))
    links = np.zeros(words.size + 1, np.bool_)
    links[1:-1] = in_run[1:] & in_run[:-1] & words.joined[1:]
    goes_on, goes_on_next = links[:-1], links[1:]
    run_firsts = np.maximum.accumulate(np.where(goes_on, 0, numbers))
    run_lasts = np.minimum.accumulate(np.where(goes_on_next, words.size, numbers)[::-1])[::-1]

    total, most = counts.in_titles.sum(axis=1), counts.in_titles.max(axis=1)
    lean = (counts.in_titles.argmax(axis=1) + 1) * (total > 0)
    purity = np.digitize(most / np.maximum(total, 1), (0.5, 0.7, 0.9))
    owners = spotted.names.laid(words.size)

    def named(values: Array) -> Array:
        return np.append(values, 0)[owners]

    starts, ends = named(spotted.names.firsts), named(spotted.names.ends)
    is_known = owners != ABSENT
    attributes = {
        "word": words.hashes,
        "shape": words.shapes + 16 * ((words.shapes == SMALL) & (words.folded.lengths > 4)),
        "gap": np.where(firsts, -1, words.before),
        "plain": words.hashes * (words.shapes == SMALL),
        "ending": words.endings,
        "beginning": words.beginnings,
        "place": in_run * (1 + goes_on + 2 * goes_on_next),
        "length": np.minimum(run_lasts - run_firsts, 3),
        "inrun": in_run,
        "role": lexicon.roles(words),
        "case": case + 8 * firsts,
        "kind": (lean * 4 + purity) * 8 + np.digitize(total, _COUNT_STEPS),
        "lean": lean * (purity > 0) + 64 * (words.shapes > SMALL),
        "name": is_known
        * (4 * named(spotted.names.codes + 1) + (starts == numbers) + 2 * (ends == numbers + 1)),
        "trust": named(spotted.purities // 52) * 4 + named(np.digitize(spotted.supports, (5, 30))),
        "whole": is_known * (1 + (starts <= run_firsts) + 2 * (ends > run_lasts)),
    }
    table = np.empty((words.size, len(_ATTRIBUTES)), np.int64)
    for column, name in enumerate(_ATTRIBUTES):
        table[:, column] = attributes[name]
    features = np.empty((words.size, len(_templates())), np.int32)
    _fill(
        table,
        np.column_stack([numbers, run_firsts, run_lasts]),
        words.bounds,
        _templates(),
        features,
    )
    return features


@functools.cache
def _templates() -> I64:
    """For each feature and each of its parts: the attribute or ABSENT, the anchor, the distance."""
    written = [template for group in TEMPLATES.values() for template in group]
    templates = np.full((len(written), _MOST_PARTS, 3), ABSENT, np.int64)
    for number, template in enumerate(written):
        for place, (name, anchor, distance) in enumerate(_PART.findall(template)):
            templates[number, place] = (
                _ATTRIBUTES.index(name),
                " <>".index(anchor or " "),
                int(distance or 0),
            )
    return templates


@kernel
def _fill(table: I64, anchors: I64, bounds: I64, templates: I64, features: Out[I32]) -> None:
    for text in range(len(bounds) - 1):
        first, end = bounds[text], bounds[text + 1]
        for word in range(first, end):
            for number in range(len(templates)):
                # The words of a definition count alike wherever they stand.
                code = mixed(1, -1 if templates[number, 2, 0] == _PLAIN else number)
                features[word, number] = 0
                for part in range(_MOST_PARTS + 1):
                    if part == _MOST_PARTS or templates[number, part, 0] == ABSENT:
                        features[word, number] = feature(code)
                        break
                    attribute = templates[number, part, 0]
                    at = anchors[word, templates[number, part, 1]] + templates[number, part, 2]
                    value = table[at, attribute] if first <= at < end else _OUTSIDE
                    if attribute >= _PLAIN and (value == 0 or value == _OUTSIDE):
                        break
                    code = mixed(code, value)
