"""Hearst patterns: the nouns by which other pages call a name that has no article of its own.

Examples are "President Peres", "Cobain, the singer" and "cities such as Rome".
"""

import functools
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense._core.strings import Strings
from wikisense.coref.grammar import UNKNOWN
from wikisense.coref.grammatical_roles import add_roles
from wikisense.coref.mentions import (
    DEFINITE,
    DEMONSTRATIVE,
    NAME,
    NOBODY,
    NOUN,
    SUBJECT,
    CorefMention,
    find_mentions,
)
from wikisense.coref.name_counts import CACHED_NAMES, NameCounts
from wikisense.coref.pos_lexicon import PosLexicon
from wikisense.coref.pos_tags import PosTags, pos_tags_of
from wikisense.coref.referents import Referent
from wikisense.store.generation import Store
from wikisense.text.lang.en import is_plural, singular
from wikisense.text.terms import words_of

_LINKS, _ARTICLES, _USES_IN_EACH, _BYTES_AROUND = 12, 4, 2, 70
# How far back a noun phrase may look for such a name.
_RECENT_NAMES, _NEAR_SENTENCES = 6, 2
# A noun counts if it has this share of the commonest noun's uses.
_FAIR_SHARE = 0.25
# Whatever its spelling, each use of the name is rewritten as this one word.
_STAND_IN = "Xyzzy"
# A noun, then "such as" or "including", then any other names: "cities such as Rome and ...".
_EXAMPLE_OF = re.compile(r"(N),?A?I(?:D?M,?&?){0,4}D?$")
_EXAMPLE_CUES = ("such", "including", "like")

# The bytes before a name and after it.
Use = tuple[bytes, bytes]


def unexplained_names(mentions: list[CorefMention], referents: list[Referent]) -> set[int]:
    """The names without an article that a nearby "the singer" may stand for, by their referents.

    Reading other pages is the slowest step, so it is done for these alone.
    """
    heads: set[str] = set()
    recent: deque[tuple[int, Referent]] = deque(maxlen=_RECENT_NAMES)
    found: set[int] = set()
    for mention, referent in zip(mentions, referents, strict=True):
        if mention.form == NAME and not referent.article.has_text:
            recent.append((mention.sentence, referent))
        elif mention.form == NOUN and (head := mention.words[-1]) not in heads:
            heads.add(head)
            is_open = mention.described == NOBODY and not (mention.complement or referent.is_plural)
            if is_open and mention.determiner in (DEFINITE, DEMONSTRATIVE):
                found.update(
                    name.number
                    for sentence, name in recent
                    if mention.sentence - sentence <= _NEAR_SENTENCES
                    and _may_be_one(name, referent, mention.role)
                )
    return found


def _may_be_one(name: Referent, noun: Referent, role: int) -> bool:
    """A noun of no known class is a name's stand-in mostly as a subject."""
    if noun.semantic_class == UNKNOWN:
        return role == SUBJECT and (name.acts or name.count > 1)
    return name.semantic_class in (UNKNOWN, noun.semantic_class)


class HearstPatterns:
    def __init__(self, store: Store, lexicon: PosLexicon, name_counts: NameCounts) -> None:
        self._store, self._lexicon, self._name_counts = store, lexicon, name_counts
        self.nouns = functools.lru_cache(CACHED_NAMES)(self._nouns)

    def _nouns(self, page: int, name: str) -> tuple[str, ...]:
        """The commonest first. Links tell namesakes apart, so plain uses are only a fallback."""
        counts = self._counted(self._links_to(page)) if page != ABSENT else Counter[str]()
        counts = counts or self._counted(self._uses_of(name))
        least = _FAIR_SHARE * max(counts.values(), default=0)
        return tuple(noun for noun, count in counts.most_common() if count >= least)

    def _counted(self, uses: Iterator[Use]) -> Counter[str]:
        text = b"\n".join(_line(*use) for use in uses).decode(errors="ignore")
        if not text:
            return Counter()
        tags = pos_tags_of(text, [], self._lexicon, self._store.alphabet)
        mentions = find_mentions(tags)
        add_roles(tags, mentions)
        counts = Counter(_descriptions(tags, mentions))
        # An odd noun that is used once is more often a slip of the patterns.
        return Counter(
            {noun: n for noun, n in counts.items() if n > 1 or self._lexicon.semantic_class(noun)}
        )

    def _links_to(self, page: int) -> Iterator[Use]:
        sources, pages = self._store.links.incoming.row(page)[0], self._store.pages
        sources = sources[:: len(sources) // _LINKS + 1]
        spans = self._store.links.spans.take(sources)
        links = np.flatnonzero(spans.pages == page)
        owners, firsts = np.unique(spans.sources()[links], return_index=True)
        for article, link in zip(sources[owners].tolist(), links[firsts].tolist(), strict=True):
            start, stop = int(spans.starts[link]), int(spans.ends[link])
            if start < stop <= pages.articles.text_lengths[article]:
                low = max(start - _BYTES_AROUND, 0)
                around = pages.text_bytes(article, low, stop + _BYTES_AROUND).tobytes()
                if not around[start - low : stop - low].islower():
                    yield around[: start - low], around[stop - low :]

    def _uses_of(self, name: str) -> Iterator[Use]:
        words = words_of(Strings.from_texts([name]), self._store.alphabet).strings.texts()
        pages, wanted = self._store.pages, re.escape(name.encode(errors="replace"))
        for article in (
            self._name_counts.articles_using(words, _ARTICLES)[0].tolist() if words else ()
        ):
            text = pages.text_bytes(article).tobytes()
            for use in islice(re.finditer(wanted, text), _USES_IN_EACH):
                start, end = use.span()
                yield text[max(start - _BYTES_AROUND, 0) : start], text[end : end + _BYTES_AROUND]


def _line(before: bytes, after: bytes) -> bytes:
    """One use as a line of text, without the words that its window cut in two."""
    if len(before) == _BYTES_AROUND:
        before = before.partition(b" ")[2]
    if len(after) == _BYTES_AROUND:
        after = after.rpartition(b" ")[0]
    return before + _STAND_IN.encode() + after


def _descriptions(tags: PosTags, mentions: list[CorefMention]) -> Iterator[str]:
    def is_the_name(mention: CorefMention) -> bool:
        return mention.form == NAME and mention.words == (_STAND_IN.lower(),)

    for mention in mentions:
        if is_the_name(mention):
            yield from mention.titles
            yield from _class_of_example(tags, mention)
        if mention.described != NOBODY:
            other = mentions[mention.described]
            noun, name = (mention, other) if mention.form == NOUN else (other, mention)
            if is_the_name(name) and not is_plural(noun.words[-1]):
                yield noun.words[-1]


def _class_of_example(tags: PosTags, name: CorefMention) -> Iterator[str]:
    found = _EXAMPLE_OF.search(tags.letters, max(name.head - 20, 0), name.head)
    if found and is_plural(noun := tags.word(found.start())):
        cue = tags.words_of(found.end(1), found.end(1) + 1)[0]
        if cue in _EXAMPLE_CUES:
            yield singular(noun)
