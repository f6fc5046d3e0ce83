"""Finds the links that an article's editors left out, with its own links as the context."""

from collections.abc import Sequence

import numpy as np

from wikisense._core.arrays import F32, Bools
from wikisense.linking.articles import LinkedTexts, own_share
from wikisense.linking.batching import Batch, Section
from wikisense.linking.candidates import FLAGS, SPELT
from wikisense.linking.features.matrix import Evidence
from wikisense.linking.mentions import FOUND, Finder, Mentions
from wikisense.linking.ranker import Verdicts, verdicts
from wikisense.linking.reporting import report
from wikisense.linking.results import Mention
from wikisense.linking.spotting import EXPANDED, Spots
from wikisense.linking.stored import LinkerModels, LinkerTables
from wikisense.linking.texts import HYPHEN, LOWER, read
from wikisense.store.generation import Store

# How likely a link the words must be. 3W asks no more than that they are no common phrase.
LEAST_KEYNESS = {"full": 0.45, "3w": 0.05}
# A hidden link is known to be a whole mention of something with a page. A proposal may be neither,
# so hidden links get only this share of the errors that are allowed.
_HIDDEN_ERROR_SHARE = 0.6
_CANDIDATES_SHOWN = 5


def threshold_for(curve: F32, precision: float) -> float:
    """The lowest confidence from which proposals can be expected to be this precise."""
    on_hidden_links = 1 - _HIDDEN_ERROR_SHARE * (1 - precision)
    return float(curve[curve[:, 1] >= on_hidden_links, 0].min(initial=np.inf))


def new_links(
    store: Store,
    tables: LinkerTables,
    models: LinkerModels,
    articles: Sequence[int],
    method: str,
    threshold: float,
) -> list[list[Mention]]:
    """Each article is read without its own counts, as those that set the threshold were."""
    linked = LinkedTexts.scattered(store, articles)
    reading = read(linked.texts, store.terms.vocabulary)
    own = own_share(store, tables, linked, reading)
    finder = Finder(store, tables, reading, own)
    known = finder.known(linked.links)
    found = finder.found(known) if method == "full" else finder.as_published(known)
    proposals: list[list[Mention]] = [[] for _ in articles]
    mentions = found.merged(known)
    asked = (mentions.roles == FOUND) & ~finder.names_own_article(mentions)
    # The "Spin" of "Spin-offs" is no word of its own.
    stops = mentions.spots.stops
    asked &= (reading.gaps[stops] != HYPHEN) | (reading.cases.take(stops, mode="clip") != LOWER)
    asked &= ~reading.in_addresses(mentions.spots.starts, mentions.spots.ends)
    if asked.any():
        evidence = Evidence(finder, mentions, asked)
        judged = verdicts(method, evidence, models)
        judged = judged._replace(confidences=judged.found_confidences)
        is_sure = (judged.confidences >= threshold) & (judged.keyness >= LEAST_KEYNESS[method])
        chosen = np.flatnonzero(
            is_sure & _are_attested(evidence, judged) & ~_contradicts(evidence, judged, known)
        )
        batch = Batch([Section(n, 0, text) for n, text in enumerate(linked.texts.texts())])
        for number, mention in report(batch, evidence, judged, chosen, 0, _CANDIDATES_SHOWN):
            proposals[number].append(mention)
    return proposals


def _are_attested(evidence: Evidence, judged: Verdicts) -> Bools:
    """Whether the wiki has this very spelling as a name of the page."""
    facts = evidence.candidates.facts[judged.best]
    are_attested: Bools = (facts[:, SPELT] > 0) | (facts[:, FLAGS + SPELT] > 0)
    return are_attested & _are_unrivalled(evidence)


def _are_unrivalled(evidence: Evidence) -> Bools:
    """A short name is not, in an article where it stands for two people."""
    spots = evidence.spots
    _, words = np.unique(evidence.reading.words[spots.firsts], return_inverse=True)
    names = evidence.texts << 32 | words
    is_short = spots.sources == EXPANDED
    meanings = np.unique([names[is_short], spots.keys[is_short]], axis=1)[0]
    are_rivalled: Bools = is_short & np.isin(names, meanings[1:][np.diff(meanings) == 0])
    return ~are_rivalled


def _contradicts(evidence: Evidence, judged: Verdicts, known: Mentions) -> Bools:
    """Whether the editors link the same name in this article, but never to the same page."""
    spots = Spots.joined([evidence.spots, known.spots])
    texts, count = evidence.reading.texts_of(spots.firsts), len(judged.best)
    _, names = np.unique(texts << 32 | spots.keys + 1, return_inverse=True)
    uses = names << 32 | np.append(evidence.candidates.pages[judged.best], known.likeliest)
    return np.isin(names[:count], names[count:]) & ~np.isin(uses[:count], uses[count:])
