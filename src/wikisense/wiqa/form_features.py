"""Features of a sentence and its page. None of them reads the text of the topic's article.

A feature is NaN where the wiki cannot give it, as a text-only wiki cannot give links.
"""

import numpy as np

from wikisense._core.arrays import Array
from wikisense.store.types import types_of
from wikisense.wiqa.candidates import Candidates
from wikisense.wiqa.sentence_form import EASY_WORDS, quoted_share
from wikisense.wiqa.words import Cue, SentenceTokens

Features = dict[str, Array]

_LEAD_BYTES = 1000
# Keeps two pages with hardly any links from looking alike.
_ASSUMED_LINKS = 5
_LEAST_STANDALONE = 0.05
# A word of reporting counts within this many words of the mention.
_REPORT_REACH = 3


def form_features(found: Candidates) -> Features:
    return _of_mention(found) | _of_sentence(found) | _of_place(found) | _page_ties(found)


def _of_mention(found: Candidates) -> Features:
    wording, (firsts, lasts) = found.wording, found.main
    is_report = wording.has(Cue.REPORTS) & (found.distances <= _REPORT_REACH)
    is_link = found.link_targets[firsts] == found.topic.page
    return {
        "role": np.log(found.about),
        "example": wording.so_far(wording.has(Cue.EXAMPLES))[firsts] > 0,
        "reporter": wording.count(is_report) > 0,
        "set_off": wording.marks[lasts] == ord(","),
        "possessor": wording.is_possessor[lasts],
        "mention_place": np.log1p(wording.places[firsts]),
        "is_link": is_link if len(found.topic.linking) else np.full(found.size, np.nan),
        "common_noun": np.full(found.size, found.topic.is_proper is False),
    }


def _of_sentence(found: Candidates) -> Features:
    wording = found.wording
    is_name = wording.is_inner_name & ~found.is_mention
    names = wording.count(is_name & ~wording.before(is_name & wording.is_spaced))
    return {
        "standalone": np.log(np.maximum(found.standalone, _LEAST_STANDALONE)),
        "length": np.log(wording.lengths),
        "long": np.maximum(wording.lengths - EASY_WORDS, 0) / 10,
        "names": np.log1p(names),
        "no_names": names == 0,
        "many_names": np.maximum(names - 3, 0) / 3,
        "quoted": np.array([quoted_share(text) for text in wording.sentences.texts()]),
        "year": wording.count(wording.is_year) > 0,
        "notable": wording.count(wording.has(Cue.NOTABLE)) > 0,
    }


def _of_place(found: Candidates) -> Features:
    prose, store = found.prose, found.topic.store
    is_concept = np.array([kind is None for kind in types_of(store, found.articles)])
    return {
        "defines_page": prose.places == 0,
        "in_lead": prose.places < _LEAD_BYTES,
        "depth": prose.places / store.pages.articles.text_lengths[found.articles],
        "opens_paragraph": prose.data[prose.starts - 1] == ord("\n"),
        "page_mentions": np.log(found.page_mentions),
        "page_on_concept": is_concept if store.has("types") else np.full(found.size, np.nan),
    }


def _page_ties(found: Candidates) -> Features:
    """How closely each sentence's page is tied to the topic, by its title and its links."""
    topic, articles, owners = found.topic, found.prose.articles, found.prose.owners
    store, linked, unknown = topic.store, topic.linked(), np.full(found.size, np.nan)
    titles = SentenceTokens(store, store.pages.titles.strings.take(articles))
    named = topic.matches(titles.tokens)
    # "Economy of Chad" is about Chad, as "Mud volcano" and "Requiem (Mozart)" are not.
    is_aspect = titles.before(titles.is_stop & titles.is_spaced)[named.firsts]
    is_aspect &= titles.is_last[named.firsts + named.lengths - 1]
    links = store.links.outgoing.take(articles)
    shared = np.bincount(links.entry_rows(), np.isin(links.ids, linked), links.size)
    cosines = shared / np.sqrt((links.lengths + _ASSUMED_LINKS) * (len(linked) + _ASSUMED_LINKS))
    is_linking = np.isin(found.articles, topic.linking)
    return {
        "in_title": np.isin(owners, titles.owners[named.firsts]),
        "subtopic": np.isin(owners, titles.owners[named.firsts[is_aspect]]),
        "shared_links": np.sqrt(cosines)[owners] if len(linked) else unknown,
        "links_to_topic": is_linking if len(topic.linking) else unknown,
    }
