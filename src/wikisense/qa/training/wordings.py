"""Learns how each relation is worded, by distant supervision from infobox facts.

Wherever a fact's value stands in its article, the words around it are cues for the fact's field,
and so are the value's own words and its page's fine type.
A cue counts by how much commoner it is there than around the values of other fields.
"""

import functools
import math
import re
from collections import Counter, defaultdict

from wikisense.qa.english import english, stemmed
from wikisense.qa.evaluation.fact_questions import WORDINGS, stated_facts
from wikisense.qa.wordings import IN_VALUE, JUST_BEFORE, VALUE_TYPE, WORDS_AFTER, WORDS_BEFORE
from wikisense.store.fine_types import fine_types
from wikisense.store.generation import Store
from wikisense.text.lang.en import ARTICLES

_LEAST_ARTICLES, _LEAST_CUE_ARTICLES, _LEAST_LOG_ODDS, _MOST_CUES = 10, 4, 1.0, 36
# Later mentions of a value seldom restate the fact.
_MENTIONS = 2
_SMOOTHING = 20
_WORD = re.compile(r"\w+")


def learn_wordings(store: Store) -> dict[str, dict[str, float]]:
    """For the stem of each word of a field's name, the log odds of its best cues."""
    lexicon = english()
    types_of = functools.cache(lambda title: fine_types(store, store.pages.find(title))[:1])
    cues_of: defaultdict[str, Counter[str]] = defaultdict(Counter)
    examples, everywhere, total = Counter[str](), Counter[str](), 0
    for _, text, facts in stated_facts(store, WORDINGS):
        fields: defaultdict[str, set[str]] = defaultdict(set)
        for fact in facts:
            if cues := _cues(text, fact.value):
                types = types_of(fact.title) if fact.title else []
                fields[fact.field] |= cues | {VALUE_TYPE + noun for noun in types}
        stems: defaultdict[str, set[str]] = defaultdict(set)
        for field, cues in fields.items():
            words = [w for w in _WORD.findall(field) if w.isalpha() and w not in lexicon.stop_words]
            if cues and 0 < len(words) <= 2:
                everywhere.update(cues)
                total += 1
                for stem in set(stemmed(words)) - lexicon.field_fillers:
                    stems[stem] |= cues
        for stem, cues in stems.items():
            cues_of[stem].update(cues)
            examples[stem] += 1
    wordings = {}
    for stem, counts in cues_of.items():
        odds = {}
        for cue, count in counts.items():
            usual = everywhere[cue] / total
            own = (count + _SMOOTHING * usual) / (examples[stem] + _SMOOTHING)
            if count >= _LEAST_CUE_ARTICLES and (value := math.log(own / usual)) >= _LEAST_LOG_ODDS:
                odds[cue] = round(value, 1)
        best = sorted(odds, key=lambda cue: (-odds[cue] * counts[cue], cue))[:_MOST_CUES]
        if best and examples[stem] >= _LEAST_ARTICLES:
            wordings[stem] = {cue: odds[cue] for cue in best}
    return wordings


def _cues(text: str, value: str) -> set[str]:
    """The stems around a value's first mentions, and those of its own first and last word."""
    cues: set[str] = set()
    end, stop_words = 0, english().stop_words
    for _ in range(_MENTIONS if len(value) > 3 else 0):
        if (start := text.find(value, end)) < 0:
            break
        end = start + len(value)
        before = _WORD.findall(re.split(r"\. |\n", text[max(start - 100, 0) : start])[-1])
        after = _WORD.findall(re.split(r"\. |\n", text[end : end + 60])[0])
        near = before[-WORDS_BEFORE:] + after[:WORDS_AFTER]
        cues.update(stemmed(w for w in near if w.isalpha() and w.islower() and w not in stop_words))
        last = [word for word in before[-2:] if word not in ARTICLES][-1:]
        cues.update(JUST_BEFORE + stem for stem in stemmed(w for w in last if w.islower()))
    if cues:
        words = [word for word in _WORD.findall(value.lower()) if word.isalpha()]
        edges = [word for word in words[:1] + words[-1:] if word not in stop_words]
        cues.update(IN_VALUE + stem for stem in stemmed(edges))
    return cues
