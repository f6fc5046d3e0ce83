"""The sentences that are worth judging: a bounded choice of those that mention a topic."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64, I32, I64, Array, Bools
from wikisense._core.csr import Csr
from wikisense.wiqa.mentions import TopicMentions, find_mentions, sentences_naming
from wikisense.wiqa.prose import Prose, read_paragraphs
from wikisense.wiqa.sentence_form import aboutness, are_whole, independence
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import SentenceTokens, content_terms

# At most so many pages are read, sentences searched for mentions, and sentences judged.
MOST_PAGES, _MOST_SEARCHED, _MOST_JUDGED = 200, 1500, 400


class Candidates(NamedTuple):
    """Whole sentences of other pages that mention a topic, in the order of their pages."""

    topic: Topic
    prose: Prose
    wording: SentenceTokens
    terms: Csr  # without stop words
    is_mention: Bools  # for each token
    main: TopicMentions  # for each sentence, the mention that it is most about
    about: F64  # how far, by that mention's grammatical role
    standalone: F64  # how well it can be read without its page
    page_mentions: I64  # for each sentence, how many in its page mention the topic

    @property
    def size(self) -> int:
        return len(self.about)

    @property
    def articles(self) -> I32:
        """The article of each sentence."""
        return self.prose.articles[self.prose.owners]

    @property
    def distances(self) -> I64:
        """For each token, how many tokens it is from its sentence's main mention."""
        owners = self.wording.owners
        tokens = np.arange(len(owners))
        gaps: I64 = np.maximum(self.main.firsts[owners] - tokens, tokens - self.main.lasts[owners])
        return gaps

    @property
    def link_targets(self) -> I64:
        """For each token, the page that it links to, or ABSENT."""
        wording = self.wording
        return self.prose.links.at(self.prose.starts[wording.owners] + wording.tokens.starts)


def candidates_for(topic: Topic, pages: int = MOST_PAGES) -> Candidates | None:
    """None where no other page has a whole sentence that mentions it."""
    store = topic.store
    prose = read_paragraphs(store, topic.sources(pages), topic.spellings(), topic.page)
    prose = sentences_naming(topic, prose).only(np.s_[:_MOST_SEARCHED])
    return _best_of(topic, prose) if len(prose.starts) else None


def _best_of(topic: Topic, prose: Prose) -> Candidates | None:
    wording = SentenceTokens(topic.store, prose.sentences)
    mentions = find_mentions(topic, prose, wording)
    roles, owners = aboutness(topic, wording, mentions), wording.owners[mentions.firsts]
    order = np.argsort(-roles, stable=True)
    main = order[np.sort(np.unique(owners[order], return_index=True)[1])]
    page_mentions = np.bincount(prose.owners[owners[main]])
    main = main[:_MOST_JUDGED]
    main = np.sort(main[are_whole(wording, owners[main])])
    if not len(main):
        return None
    chosen = owners[main]
    prose = prose.only(chosen)
    kept = SentenceTokens(topic.store, prose.sentences)

    def moved(places: Array) -> TopicMentions:
        bases = kept.tokens.bounds[np.searchsorted(chosen, owners[places])]
        return TopicMentions(*(bases + wording.places[ends[places]] for ends in mentions))

    every = moved(np.flatnonzero(np.isin(owners, chosen)))
    steps = np.zeros(len(kept.owners) + 1, np.int64)
    steps[every.firsts] += 1
    steps[every.lasts + 1] -= 1
    is_mention = np.cumsum(steps)[:-1] > 0
    return Candidates(
        topic,
        prose,
        kept,
        content_terms(topic.store, kept.sentences),
        is_mention,
        moved(main),
        roles[main],
        independence(kept, is_mention, _defining(prose, kept)),
        page_mentions[prose.owners],
    )


def _defining(prose: Prose, wording: SentenceTokens) -> Bools:
    """For each token, whether its page opens with that word, as a song's does with "song"."""
    store, width = wording.store, wording.store.terms.postings.size + 1
    openings = content_terms(store, prose.definitions)
    terms = store.terms.vocabulary.terms_of(wording.tokens.words)
    known = openings.entry_rows().astype(np.int64) * width + openings.ids
    return np.isin(prose.owners[wording.owners] * width + terms, known)
