"""What a topic is called in a wiki, and which pages are worth reading about it."""

import re
from itertools import compress
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, Array, Bools
from wikisense._core.strings import Strings
from wikisense._core.topk import top_k
from wikisense.errors import InputError
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT
from wikisense.store.senses import senses_of
from wikisense.text.lang import stop_words
from wikisense.text.phrases import HashedTexts, Matches, PhraseNumbering, find_phrases
from wikisense.text.qualifiers import without_qualifiers
from wikisense.text.tokens import Tokens, tokenise
from wikisense.wikitext.scanned import LinkKind
from wikisense.wiqa.prose import PAGE_BYTES, read_prose
from wikisense.wiqa.words import Cue, SentenceTokens, content_terms, cue_lexicon

MOST_BYTES = 5_000_000
_MOST_ALIASES = 20
_MOST_RIVALS = 5
# A name that means the topic this often needs no link to vouch for it.
_SURE_SHARE = 0.8
# An anchor that means it less often than this is a name of something else.
_FAIR_SHARE = 0.1
_SEARCHED_NAMES = 3
_OPENING_BYTES = 20_000


class Topic(NamedTuple):
    """The subject that snippets are sought for, as one wiki knows it."""

    store: Store
    page: int  # ABSENT where the wiki has only a name for it
    names: list[str]  # the title without its qualifier comes first
    is_sure: Bools  # for each name
    is_proper: bool | None  # whether it is written with a capital; None if nothing shows
    takes_article: bool  # its own article calls it "the jaguar", or "the Hague"
    rivals: list[int]  # other articles that the first name may mean
    terms: I32  # the content terms of its first name
    linking: I32  # the articles that link to it in their running text

    @classmethod
    def of(cls, store: Store, page: int, title: str) -> "Topic":
        name = without_qualifiers(Strings.from_texts([title])).text(0)
        is_proper, takes_article, surnames = _own_usage(store, page, name)
        names = list(dict.fromkeys([name, *_aliases(store, page, name)]))
        rivals, shares = _senses(store, page, names)
        # Editors link "UK" to a body that sells records there, but that is not its name.
        kept = [n == name or n in name.split() or s >= _FAIR_SHARE for n, s in shares.items()]
        names = list(compress(names, kept))
        sure = [shares[n] >= _SURE_SHARE and (n == name or n not in name.split()) for n in names]
        endings = [] if is_proper else cue_lexicon(store.site.lang).plurals
        names += [name + ending for ending in endings] + surnames
        sure += [sure[0]] * len(endings) + [False] * len(surnames)
        terms = content_terms(store, Strings.from_texts([name])).ids
        usage = np.array(sure), is_proper, takes_article
        return cls(store, page, names, *usage, rivals, terms, _linking(store, page))

    @classmethod
    def titled(cls, store: Store, title: str) -> "Topic":
        page = store.find_title(title)
        if page == ABSENT:
            raise InputError(
                f"There is no page {title!r:.300}. `wikisense lookup` finds similar names."
            )
        return cls.of(store, page, store.pages.titles.strings.text(page))

    @property
    def has_article(self) -> bool:
        return 0 <= self.page < self.store.pages.article_count

    def matches(self, tokens: Tokens) -> Matches:
        """Where its names occur in the tokens. A match's phrase is an index into `names`."""
        return _matches(self.store, self.names, tokens)

    def spellings(self) -> set[bytes]:
        """Any text that has one of its names, with or without a capital, has one of these."""
        words = (max(re.findall(r"\w+", name) or [name], key=len) for name in self.names)
        parts = {(word[1:] if len(word) > 3 else word).encode() for word in words}
        parts |= {part.swapcase()[:1] + part[1:] for part in parts if len(part) < 4}
        return {part for part in parts if not any(other in part for other in parts - {part})}

    def linked(self) -> I32:
        """The pages that its article links to."""
        if not self.has_article:
            return np.zeros(0, np.int32)
        return self.store.links.outgoing.row(self.page)[0]

    def sources(self, most: int) -> I32:
        """A bounded choice of articles: those that link to it and name it most, for their size."""
        articles, lengths = self.store.pages.articles, self.store.pages.articles.text_lengths
        uses = np.zeros(len(lengths), np.float32)
        for name in self.names[:_SEARCHED_NAMES]:
            found, counts = _uses(self.store, name)
            uses[found] = np.maximum(uses[found], counts)
        uses[self.linking] = 4 * (uses[self.linking] + 1)
        if self.has_article:
            uses[[self.page, *self.rivals]] = 0
        found = np.flatnonzero(uses)
        found = found[(articles.flags[found] == 0) & self.store.counted[found]]
        worth = uses[found] / np.sqrt(lengths[found] + 2000)
        best = found[top_k(worth, most)]
        fits = np.cumsum(np.minimum(lengths[best], PAGE_BYTES)) <= MOST_BYTES
        chosen: I32 = best[fits].astype(np.int32)
        return chosen


def _uses(store: Store, name: str) -> tuple[Array, Array]:
    """The articles that have all of a name's words, and the count of the least used."""
    terms = store.terms.vocabulary.count(Strings.from_texts([name])).ids
    if not len(terms):
        return terms, terms
    terms = terms[np.argsort(store.terms.document_frequencies(terms))]
    articles, counts = store.terms.postings.row(terms[0])
    for others in store.terms.postings.counts_in(terms[1:], articles):
        counts = np.minimum(counts, others)
    return articles, counts


def _linking(store: Store, page: int) -> I32:
    if page == ABSENT:
        return np.zeros(0, np.int32)
    articles, kinds = store.links.incoming.row(page)
    return articles[kinds & 1 << LinkKind.CONTENT > 0]


def _matches(store: Store, names: list[str], tokens: Tokens) -> Matches:
    words = tokenise(Strings.from_texts(names), store.alphabet)
    table = PhraseNumbering(len(words.hashes))
    phrases, firsts = np.unique(table.add(HashedTexts.of(words)), return_index=True)
    found = find_phrases(table.slots, HashedTexts.of(tokens))
    return found._replace(phrases=firsts[np.searchsorted(phrases, found.phrases)].astype(np.int32))


def _aliases(store: Store, page: int, name: str) -> list[str]:
    """Redirects and anchors that editors often use for it, the commonest first."""
    if page == ABSENT:
        return []
    names, values = store.names.of_pages.row(page)
    counts: F64 = (values >> COUNT_SHIFT).astype(np.float64)
    kept = (counts >= max(2, 0.05 * counts.sum())) | (values & IS_REDIRECT > 0)
    best = names[kept][np.argsort(-counts[kept], stable=True)[:_MOST_ALIASES]]
    aliases = store.names.table.strings.texts_of(best)
    # "Swedish" may link to "Sweden", and "horror" to "Horror film", but neither is its name.
    is_name = [
        " " in alias or alias.isupper() or (alias in name.split() and not alias.islower())
        for alias in aliases
    ]
    is_redirect = np.isin(best, names[values & IS_REDIRECT > 0])
    return list(compress(aliases, np.array(is_name, np.bool_) | is_redirect))


def _senses(store: Store, page: int, names: list[str]) -> tuple[list[int], dict[str, float]]:
    """The first name's other articles, and how often each name means the page."""
    if page == ABSENT or not store.has("phrases"):
        return [], dict.fromkeys(names, _FAIR_SHARE) | {names[0]: 1.0}
    senses = senses_of(store, Strings.from_texts(names))
    own = np.bincount(senses.entry_rows(), senses.values * (senses.ids == page), len(names))
    others = senses.row(0)[0]
    others = others[(others != page) & (others < store.pages.article_count)]
    return others[:_MOST_RIVALS].tolist(), dict(zip(names, own.tolist(), strict=True))


def _own_usage(store: Store, page: int, name: str) -> tuple[bool | None, bool, list[str]]:
    """Whether its article writes it with a capital, and with "the"; and any surname it uses."""
    if not 0 <= page < store.pages.article_count:
        return None, False, []
    prose = read_prose(store, np.array([page]), _OPENING_BYTES)
    wording = SentenceTokens(store, prose.only(prose.is_running).sentences)
    last = name.rpartition(" ")[2]
    found = _matches(store, [name, last], wording.tokens)
    whole, alone = (found.firsts[found.phrases == phrase] for phrase in (0, 1))
    is_definite = wording.before(wording.has(Cue.ARTICLES))
    inner = whole[wording.places[whole] > 0]
    is_proper = bool(wording.is_capital[inner].mean() > 0.5) if len(inner) else None
    # A common noun's later uses may each mean one of its kind.
    uses = whole if is_proper else whole[:1]
    takes_article = bool(np.count_nonzero(is_definite[uses]) > len(uses) / 5)
    if last == name or not last[:1].isupper():
        return is_proper, takes_article, []
    is_led = wording.before(wording.is_name & wording.is_spaced) | is_definite
    bare = np.count_nonzero(~is_led[alone] & wording.is_capital[alone])
    # "England" is not short for "Mary of England", nor "Garfunkel" for "Simon & Garfunkel".
    before = name.split()[-2]
    is_joined = before == "&" or stop_words(store.site.lang).find(before) != ABSENT
    is_surname = bare > max(len(alone) / 3, len(whole)) and not is_joined
    return is_proper is not False, takes_article, [last] * bool(is_surname)
