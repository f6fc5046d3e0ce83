"""What the wiki says of a name: its class, its gender, its nouns, and what it is related to."""

import functools
import re
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, Array
from wikisense._core.strings import Strings
from wikisense.coref.grammar import (
    CLASS_OF_LABEL,
    PERSON,
    PLACE,
    UNKNOWN,
    class_of_name,
    grammar,
    head_of_name,
)
from wikisense.coref.name_counts import CACHED_NAMES, NameCounts
from wikisense.coref.pos_lexicon import PosLexicon
from wikisense.coref.pos_tags import PosTags, pos_tags_of
from wikisense.errors import UnsupportedError
from wikisense.relatedness.graph.pairs import PageMeasure
from wikisense.relatedness.measures import Measures
from wikisense.store.fine_types import fine_types
from wikisense.store.generation import Store
from wikisense.store.senses import is_disambiguation
from wikisense.store.types import types_of
from wikisense.text.lang.en import singular

# WikiRelate!'s two families: the path through the categories, and the overlap of first paragraphs.
MEASURES = ("wup", "gloss")
_LEAD_BYTES = 900
# "is a singer and poet", "was elected president", "served as mayor". See grammar.py.
_SAYS_WHAT = re.compile(r"(?:X(?:R?E)?+I?|[VE]R?I?)R?((?:[DAJ#NMSY,&\"]|E(?=[NJ]))++)")
# "In 1990, she became ...", up to the next clause.
_MAIN_CLAUSE = re.compile(r"\.(?:IY++,?)?([PM])R?H?[XVE][^.;CP]*")
_OFFICE_CUES = ("as", "elected", "appointed")
_LISTS_MEANINGS = ("refer", "mean", "following")
# The last noun of a compound.
_HEAD = re.compile(r"[NM](?![NMJS#])")


class ArticleProfile(NamedTuple):
    """What one page says of its subject. Words are in lower case, and nouns are singular."""

    page: int = ABSENT
    has_text: bool = False
    semantic_class: int = UNKNOWN
    gender: float = 0.0
    defined_as: frozenset[str] = frozenset()  # the heads of "... is a singer and poet"
    filed_as: frozenset[str] = (
        frozenset()
    )  # its fine types, and the nouns that its title calls it by
    attributes: frozenset[str] = frozenset()  # the words before the heads of its definition
    lead: frozenset[str] = frozenset()  # every word of its opening


class ArticleProfiles:
    """Reads and caches the profiles of pages. A held-out article has an empty one."""

    def __init__(self, store: Store, lexicon: PosLexicon, name_counts: NameCounts) -> None:
        self._store, self._lexicon, self._name_counts = store, lexicon, name_counts
        self.article = functools.lru_cache(CACHED_NAMES)(self._article)
        self.by_name = functools.lru_cache(CACHED_NAMES)(self._find_by_title)
        self.titled = functools.lru_cache(CACHED_NAMES)(self._titled)
        self._related: dict[tuple[int, str], list[float]] = {}

    def title(self, page: int) -> str:
        """The page's title, without its qualifier."""
        return self._store.pages.titles.strings.text(page).partition(" (")[0]

    def relatedness(self, pairs: list[tuple[int, str]]) -> list[list[float]]:
        """For each page and noun, how related the noun's article is, by each of MEASURES."""
        known = self._related
        if len(known) > CACHED_NAMES:
            # Another thread may be reading the full one.
            known = self._related = {}
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            pages = [(page, self.titled(noun)) for page, noun in new]
            known.update(zip(new, self._scores(np.array(pages, np.int32)).tolist(), strict=True))
        return [known[pair] for pair in pairs]

    def _scores(self, pairs: Array) -> F64:
        scores = np.zeros((len(pairs), len(MEASURES)))
        readable = np.flatnonzero(self._is_readable(pairs).all(axis=1))
        if len(readable):
            a, b = pairs[readable, 0], pairs[readable, 1]
            for column, measure in self._measures.items():
                if (usable := measure.usable(a) & measure.usable(b)).any():
                    scores[readable[usable], column] = measure.page_scores(a[usable], b[usable])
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
        """The page of that title, with or without its capital, unless it lists meanings."""
        spellings = Strings.from_texts([title, title[:1].upper() + title[1:]])
        pages = self._store.pages.find_all(spellings)
        pages = pages[pages != ABSENT][:1]
        return (
            int(pages[0]) if len(pages) and not is_disambiguation(self._store, pages)[0] else ABSENT
        )

    def _find_by_title(self, name: str, follows_the: bool) -> int:
        """The page of that title, or the best-known bearer of a surname; else ABSENT."""
        title = " ".join(name.split())
        page = self._titled(title)
        if page == ABSENT and follows_the:
            page = self._titled(f"The {title}")
        article = self.article(page)
        # Without markup, a page that lists meanings is known only by its words.
        if not article.defined_as and not article.lead.isdisjoint(_LISTS_MEANINGS):
            page = ABSENT
        return self._name_counts.by_surname(name) if page == ABSENT and name.isalpha() else page

    def _article(self, page: int) -> ArticleProfile:
        store = self._store
        is_outside = page >= store.pages.article_count
        if not is_outside and (page == ABSENT or not store.counted[page]):
            return ArticleProfile(page)
        semantic_class = CLASS_OF_LABEL.get(types_of(store, [page])[0] or "", UNKNOWN)
        filed_as = fine_types(store, page) + _kinds_in_title(self.title(page), semantic_class)
        if is_outside:
            return ArticleProfile(page, False, semantic_class, 0.0, frozenset(filed_as))
        defined_as, before, lead = self._opening(page)
        gender = float(self._name_counts.genders(np.array([page], np.int32))[0])
        classes = (self._lexicon.semantic_class(noun) for noun in defined_as[:2] + filed_as[:2])
        semantic_class = semantic_class or next(
            filter(None, classes), PERSON if abs(gender) > 0.6 else UNKNOWN
        )
        words = defined_as, filed_as, before, map(singular, lead)
        return ArticleProfile(
            page, True, semantic_class, gender * (semantic_class == PERSON), *map(frozenset, words)
        )

    def _opening(self, page: int) -> tuple[list[str], list[str], list[str]]:
        """What the first sentences say that the subject is, the words before that, and all."""
        tags = pos_tags_of(
            self._store.pages.text(page, _LEAD_BYTES), [], self._lexicon, self._store.alphabet
        )
        subjects = {*re.findall(r"\w+", self.title(page).lower()), "he", "she", "it"}
        heads: list[str] = []
        before: list[str] = []
        for sentence in re.finditer(r"\.[^.]+", tags.letters):
            clause = _MAIN_CLAUSE.match(tags.letters, sentence.start())
            if not heads:
                heads, before = predicates(tags, *sentence.span())
            elif clause and tags.word(clause.start(1)) in subjects:
                more = predicates(tags, *clause.span())
                heads, before = heads + more[0], before + more[1]
        return heads, [word for word in before if word not in grammar().closed_class], tags.words


def _kinds_in_title(title: str, semantic_class: int) -> list[str]:
    """As in "Hudson River". A comma marks a settlement: "Fargo, North Dakota"."""
    name, comma, _ = title.partition(",")
    words = name.lower().split()
    if semantic_class != PERSON and words and class_of_name(words) == semantic_class != UNKNOWN:
        return [head_of_name(words)]
    return ["town"] if comma and semantic_class == PLACE else []


def predicates(tags: PosTags, start: int, end: int) -> tuple[list[str], list[str]]:
    """The heads of the phrases after "is", "served as" and the like; and all their words."""
    heads: list[str] = []
    words: list[str] = []
    for said in _SAYS_WHAT.finditer(tags.letters, start, end):
        cue = said.start(1) - 1
        if tags.letters[cue] in "XR" or tags.word(cue) in _OFFICE_CUES:
            found = _HEAD.finditer(tags.letters, *said.span(1))
            heads += [singular(tags.word(head.start())) for head in found]
            words += tags.words_of(said.start(1), said.end(1) - 1)
    return heads, words
