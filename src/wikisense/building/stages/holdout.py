"""Finds the articles that the user wants left out of every count and model."""

import logging

import numpy as np

from wikisense._core.arrays import I32, I64, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import ABSENT, Strings
from wikisense.building.workspace import Workspace
from wikisense.store.generation import Store
from wikisense.text.normalisation import plain_characters
from wikisense.text.phrases import HashedTexts, PhraseNumbering, find_phrases
from wikisense.text.tokens import tokenise
from wikisense.text.wiki_tokens import wiki_tokens

# A text is cut into pieces of this many words. An article is its source if it has enough of
# them, which still holds where the text was taken from another revision.
_PIECE_WORDS = 6
_ENOUGH_SHARE = 0.5
_ENOUGH_PIECES = 5

_log = logging.getLogger(__name__)


def run(work: Workspace) -> None:
    store = work.store
    counted = np.ones(store.pages.article_count, np.bool_)
    texts = []
    for item in work.settings.config.holdout:
        if (page := store.find_title(item)) == ABSENT:
            texts.append(item)
        elif page < len(counted):
            counted[page] = False
    found, articles = _sources_of(work, texts)
    counted[articles] = False
    unmatched = [text for number, text in enumerate(texts) if number not in found]
    if unmatched:
        _log.warning(
            "%d of the titles or texts to hold out match no article, such as %r",
            len(unmatched),
            unmatched[0][:80],
        )
    with work.part() as part:
        part.append("counted", counted)
    work.summary.update(articles=int((~counted).sum()), unmatched=len(unmatched))


def _sources_of(work: Workspace, texts: list[str]) -> tuple[set[int], list[int]]:
    """Which of the texts come from an article, and those articles."""
    found: set[int] = set()
    articles: list[int] = []
    if texts:
        slots, owners = _pieces(texts, work.store.alphabet)
        enough = np.bincount(owners.ids, minlength=len(texts)) * _ENOUGH_SHARE
        enough = np.minimum(enough, _ENOUGH_PIECES)
        ranges = work.article_ranges()
        shared = work.map("matching", _shared_pieces, ranges, work.store, slots, owners)
        for shard, counts in zip(ranges, shared, strict=True):
            is_source = counts.values >= enough[counts.ids]
            found.update(counts.ids[is_source].tolist())
            articles += (counts.entry_rows()[is_source] + shard.start).tolist()
    return found, articles


def _pieces(texts: list[str], alphabet: I32) -> tuple[I64, Csr]:
    """A phrase table of the texts' pieces, and for each piece the texts that have it."""
    plain = Strings.from_texts(map(plain_characters, texts))
    words, bounds = HashedTexts.of(tokenise(plain, alphabet))
    counts = np.diff(bounds) // _PIECE_WORDS
    places = np.arange(len(words)) - bounds[rows_of(bounds)]
    words = words[places < (counts * _PIECE_WORDS)[rows_of(bounds)]]
    table = PhraseNumbering(len(words))
    pieces = table.add(HashedTexts(words, np.arange(counts.sum() + 1) * _PIECE_WORDS))
    owners = np.repeat(np.arange(len(texts)), counts)
    return table.slots, Csr.summed(pieces, owners, np.ones(len(pieces), np.int32), table.size)


def _shared_pieces(articles: range, store: Store, slots: I64, owners: Csr) -> Csr:
    """For each article, how many pieces of each text it has."""
    texts = store.pages.bodies(articles).texts(np.ones(len(articles), np.bool_))
    tokens = wiki_tokens(texts.data, texts.offsets[:-1], texts.offsets[1:], store.alphabet)
    matches = find_phrases(slots, HashedTexts.of(tokens))
    ones = np.ones(len(matches.phrases), np.int32)
    pieces = Csr.summed(rows_of(matches.bounds), matches.phrases, ones, len(articles))
    owning = owners.take(pieces.ids)
    holders = pieces.entry_rows()[owning.entry_rows()]
    return Csr.summed(holders, owning.ids, np.ones(len(holders), np.int32), len(articles))
