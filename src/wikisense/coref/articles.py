"""What the wiki says of a name: its article's words for it, its gender, and what it is near to."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, Array
from wikisense._core.strings import Strings
from wikisense.coref.grammar import (
    GROUP,
    PERSON,
    PLACE,
    SORT_OF_LABEL,
    UNKNOWN,
    grammar,
    head_of_name,
    sort_of_name,
)
from wikisense.coref.name_counts import KEPT, Namesakes
from wikisense.coref.pos_lexicon import Usage
from wikisense.coref.pos_tags import Symbols, symbols_of
from wikisense.errors import UnsupportedError
from wikisense.linking.linker import Linker
from wikisense.relatedness.graph.pairs import PageMeasure
from wikisense.relatedness.measures import Measures
from wikisense.store.generation import Store
from wikisense.store.senses import is_disambiguation
from wikisense.store.types import types_of
from wikisense.text.lang.en import is_plural, singular
from wikisense.text.terms import words_of

# WikiRelate!'s two families: the way through the categories, and the overlap of first paragraphs.
MEASURES = ("wup", "gloss")
_LEAD_BYTES, _READ_BYTES = 900, 20_000
_LEAST_CONFIDENCE = 0.3
# "is a singer and poet", "was elected president", "served as mayor". See grammar.py.
_SAYS_WHAT = re.compile(r"(?:X(?:R?E)?+I?|[VE]R?I?)R?((?:[DAJ#NMSY,&\"]|E(?=[NJ]))++)")
# "In 1990, she became ...", up to the next clause.
_MAIN_CLAUSE = re.compile(r"\.(?:IY++,?)?([PM])R?H?[XVE][^.;CP]*")
_OFFICE_CUES = ("as", "elected", "appointed")
# Categories such as "1967 births" do not say what their members are.
_EVENTS = ("birth", "death", "establishment", "disestablishment", "introduction", "debut", "ending")
_LISTS_MEANINGS = ("refer", "mean", "following")
_OWNER = re.compile(r"\b[Tt]he ([a-z]{3,20})['’]s ")
# The last noun of a compound.
_HEAD = re.compile(r"[NM](?![NMJS#])")


class Article(NamedTuple):
    """Words are folded, and nouns are singular."""

    page: int = ABSENT
    has_text: bool = False
    sort: int = UNKNOWN
    gender: float = 0.0
    defined_as: frozenset[str] = frozenset()  # the heads of "... is a singer and poet"
    filed_as: frozenset[str] = frozenset()  # the heads of its categories
    attributes: frozenset[str] = frozenset()  # the words before all those heads
    lead: frozenset[str] = frozenset()  # every word of its opening


class Articles:
    """Held-out articles tell nothing."""

    def __init__(self, store: Store, usage: Usage, namesakes: Namesakes) -> None:
        self._store, self._usage, self._namesakes = store, usage, namesakes
        self._linker = Linker(store) if store.has("linker") else None
        self.article = functools.lru_cache(KEPT)(self._article)
        self._by_title = functools.lru_cache(KEPT)(self._find_by_title)
        self._of_noun = functools.lru_cache(KEPT)(self._find_noun)

    def pages(self, text: str, spans: Sequence[tuple[int, int]]) -> list[int]:
        """The page of each name: the linker's choice, or else one by its title."""
        titles: list[str | None] = [None] * len(spans)
        if self._linker and spans:
            linked = self._linker.disambiguate(text, spans, threshold=_LEAST_CONFIDENCE)
            titles = [mention.title for mention in linked]
        return [
            self._store.pages.find(title)
            if title
            else self._by_title(text[start:end], text.endswith(("the ", "The "), 0, start))
            for title, (start, end) in zip(titles, spans, strict=True)
        ]

    def title(self, page: int) -> str:
        """Without its qualifier."""
        return self._store.pages.titles.strings.text(page).partition(" (")[0]

    def relatedness(self, pages: Sequence[int], nouns: Sequence[str]) -> F64:
        """For each of MEASURES, how related each page is to the article on its noun."""
        scores = np.zeros((len(MEASURES), len(pages)))
        pairs = np.array([pages, [self._of_noun(noun) for noun in nouns]], np.int32)
        known = np.flatnonzero(self._is_readable(pairs).all(axis=0))
        if len(known):
            (a, b), numbers = np.unique(pairs[:, known], axis=1, return_inverse=True)
            for row, measure in self._measures.items():
                usable, each = measure.usable(a) & measure.usable(b), np.zeros(len(a))
                if usable.any():
                    each[usable] = measure.page_scores(a[usable], b[usable])
                scores[row, known] = each[numbers]
        return scores

    @functools.cached_property
    def _measures(self) -> dict[int, PageMeasure]:
        measures = {}
        for row, name in enumerate(MEASURES):
            try:
                measure = Measures(self._store).named(name)
            except UnsupportedError:
                continue
            assert isinstance(measure, PageMeasure)
            measures[row] = measure
        return measures

    def _is_readable(self, pages: Array) -> Array:
        counted = self._store.counted
        return (pages >= 0) & (pages < len(counted)) & counted.take(pages, mode="clip")

    def _titled(self, title: str) -> int:
        page = self._store.find_title(title)
        is_list = page != ABSENT and is_disambiguation(self._store, np.array([page], np.int32))[0]
        return ABSENT if is_list else page

    def _find_noun(self, noun: str) -> int:
        return self._titled(noun.capitalize())

    def _find_by_title(self, name: str, follows_the: bool) -> int:
        title = " ".join(name.split())
        page = self._titled(title)
        if page == ABSENT and follows_the:
            page = self._titled(f"The {title}")
        article = self.article(page)
        # Without markup, a page that lists meanings is known only by its words.
        if not article.defined_as and not article.lead.isdisjoint(_LISTS_MEANINGS):
            page = ABSENT
        return self._namesakes.by_surname(name) if page == ABSENT and name.isalpha() else page

    def _article(self, page: int) -> Article:
        store = self._store
        is_outside = page >= store.pages.article_count
        if not is_outside and (page == ABSENT or not store.counted[page]):
            return Article(page)
        sort = SORT_OF_LABEL.get(types_of(store, [page])[0] or "", UNKNOWN)
        title, _, qualifier = store.pages.titles.strings.text(page).partition(" (")
        names = [] if is_outside else store.categories.of_article(page, hidden=False)
        filed_as, attributes = self._category_words(qualifier, names)
        filed_as += _kinds_in_title(title, sort)
        if is_outside:
            return Article(page, False, sort, 0.0, frozenset(filed_as))
        defined_as, before, lead = self._opening(page)
        gender = float(self._namesakes.genders(np.array([page], np.int32))[0])
        sorts = (self._usage.sort(noun) for noun in defined_as[:2])
        sort = sort or next(filter(None, sorts), PERSON if abs(gender) > 0.6 else UNKNOWN)
        filed_as += self._own_nouns(page, sort)
        words = defined_as, filed_as, attributes + before, map(singular, lead)
        return Article(page, True, sort, gender * (sort == PERSON), *map(frozenset, words))

    def _own_nouns(self, page: int, sort: int) -> list[str]:
        """What an article keeps calling its subject: "the company's", "the city's"."""
        if sort not in (GROUP, PLACE):
            return []
        owners = Counter(_OWNER.findall(self._store.pages.text(page, _READ_BYTES)))
        return [n for n, uses in owners.most_common(2) if uses > 1 and self._usage.sort(n) == sort]

    def _category_words(self, qualifier: str, names: list[str]) -> tuple[list[str], list[str]]:
        """A category says what its members are if its head is plural: "Presidents of Israel"."""
        found = words_of(Strings.from_texts([qualifier, *names]), self._store.alphabet)
        every, closed = found.strings.texts(), grammar().symbols
        heads, attributes = [], []
        for number, (start, end) in enumerate(pairwise(found.bounds.tolist())):
            words = list(takewhile(lambda w: closed.get(w, "N") not in "IFBtW", every[start:end]))
            kinds = [singular(word) for word in words if is_plural(word)] if number else words
            is_class = kinds and kinds[-1] not in _EVENTS and words[0] != "former"
            if is_class and (not number or is_plural(words[-1])):
                heads += kinds[-2:] if "and" in words else kinds[-1:]
                attributes += words[:-1]
        return heads, attributes

    def _opening(self, page: int) -> tuple[list[str], list[str], list[str]]:
        """What the first sentences say that the subject is, the words before that, and all."""
        symbols = symbols_of(
            self._store.pages.text(page, _LEAD_BYTES), [], self._usage, self._store.alphabet
        )
        subjects = {*re.findall(r"\w+", self.title(page).lower()), "he", "she", "it"}
        heads: list[str] = []
        before: list[str] = []
        for sentence in re.finditer(r"\.[^.]+", symbols.letters):
            clause = _MAIN_CLAUSE.match(symbols.letters, sentence.start())
            if not heads:
                heads, before = predicates(symbols, *sentence.span())
            elif clause and symbols.word(clause.start(1)) in subjects:
                more = predicates(symbols, *clause.span())
                heads, before = heads + more[0], before + more[1]
        return heads, [word for word in before if word not in grammar().symbols], symbols.words


def _kinds_in_title(title: str, sort: int) -> list[str]:
    """As in "Hudson River". A comma marks a settlement: "Fargo, North Dakota"."""
    name, comma, _ = title.partition(",")
    words = name.lower().split()
    if sort != PERSON and words and sort_of_name(words) == sort != UNKNOWN:
        return [head_of_name(words)]
    return ["town"] if comma and sort == PLACE else []


def predicates(symbols: Symbols, start: int, end: int) -> tuple[list[str], list[str]]:
    """The heads of the phrases after "is", "served as" and the like; and all their words."""
    heads: list[str] = []
    words: list[str] = []
    for said in _SAYS_WHAT.finditer(symbols.letters, start, end):
        cue = said.start(1) - 1
        if symbols.letters[cue] in "XR" or symbols.word(cue) in _OFFICE_CUES:
            found = _HEAD.finditer(symbols.letters, *said.span(1))
            heads += [singular(symbols.word(head.start())) for head in found]
            words += symbols.words_of(said.start(1), said.end(1) - 1)
    return heads, words
