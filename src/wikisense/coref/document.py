"""A text as the resolver reads it: its mentions, what they may stand for, and a table of both."""

import re
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense.coref.articles import Articles, predicates
from wikisense.coref.grammar import SORT_OF_LABEL, grammar
from wikisense.coref.grammatical_roles import add_roles
from wikisense.coref.hearst_patterns import Hearsay
from wikisense.coref.mentions import NAME, Mention, find_mentions, span_of
from wikisense.coref.name_counts import Namesakes
from wikisense.coref.pos_lexicon import Usage
from wikisense.coref.pos_tags import Symbols, symbols_of
from wikisense.coref.referents import Describer, Referent, group_names
from wikisense.coref.wordnet import WordNet
from wikisense.ner.tagger.tagger import Tagger
from wikisense.store.generation import Store
from wikisense.text.doc import Doc

# A sentence that opens with the title of a work: '"Lose Yourself" is a song'.
_QUOTED_SUBJECT = re.compile(
    r"(?:^|(?<=\. ))\"([A-Z][\w' ]{1,60})\" (?=is |was |has |\()", re.MULTILINE
)
# After a subject: whatever comes before its verb, then "is a ...". See grammar.py.
_DEFINES = re.compile(r"(?:\([^)]*+\)|[^XVHS.])*+(XR?[DA][^.;CW]*)")
_LONGEST_DEFINITION = 200
_WHOLE = """form first head last determiner role sentence clause quotation governor described family
case length referent page sort count before after"""
_FLAGS = "is_aside is_main is_fronted is_plural speaks is_told"
_COLUMNS = np.dtype(
    [(name, np.int32) for name in _WHOLE.split()]
    + [(name, np.bool_) for name in _FLAGS.split()]
    + [("person", np.float32), ("gender", np.float32)]
)


class Document(NamedTuple):
    mentions: list[Mention]
    referents: list[Referent]
    spans: list[tuple[int, int]]  # in the caller's own string
    table: Array  # a record for each mention
    articles: Articles | None  # None where Wikipedia's knowledge is not wanted


class Reader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._usage = Usage(store)
        self._namesakes = Namesakes(store)
        self._articles = Articles(store, self._usage, self._namesakes)
        self._hearsay = Hearsay(store, self._usage, self._namesakes)
        self._tagger = Tagger(store) if store.has("tagger") else None

    def read(self, text: str, wikipedia: bool, wordnet: WordNet | None) -> Document:
        doc = Doc(text, self._store)
        text = doc.text
        entities = self._tagger.tag_many([text])[0] if self._tagger else []
        tagged = [(e.start, e.end, e.label) for e in entities if e.label in SORT_OF_LABEL]
        tagged += [(*title.span(1), "MISC") for title in _QUOTED_SUBJECT.finditer(text)]
        symbols = symbols_of(text, tagged, self._usage, self._store.alphabet)
        mentions = find_mentions(symbols)
        add_roles(symbols, mentions)
        referents = group_names(mentions)
        if mentions and mentions[0].form == NAME:
            referents[0].titles.update(_definition(symbols, mentions[0]))
        firsts = [(mentions[n], r) for n, r in enumerate(referents) if r.number == n]
        if wikipedia:
            names = [(mention, r) for mention, r in firsts if mention.form == NAME]
            self._look_up(text, [_bare_span(symbols, m) for m, _ in names], [r for _, r in names])
        describer = Describer(self._usage, self._namesakes, wordnet)
        for mention, referent in firsts:
            describer.describe(mention, referent)
        rows = [_row(symbols, *both) for both in zip(mentions, referents, strict=True)]
        return Document(
            mentions,
            referents,
            [doc.to_source(*span_of(symbols, mention, text)) for mention in mentions],
            np.array(rows, _COLUMNS),
            self._articles if wikipedia else None,
        )

    def _look_up(self, text: str, spans: list[tuple[int, int]], referents: list[Referent]) -> None:
        pages = self._articles.pages(text, spans)
        for (start, end), page, referent in zip(spans, pages, referents, strict=True):
            referent.article = article = self._articles.article(page)
            name = text[start:end] if page == ABSENT else self._articles.title(page)
            # One unknown word is too many people's name; and a passing name is not worth the time.
            is_worth_asking = page != ABSENT or (
                " " in name and (referent.acts or referent.count > 1)
            )
            if is_worth_asking and not article.has_text:
                referent.hearsay = self._hearsay.nouns(page, name)
            referent.known_as = article.defined_as.union(article.filed_as, referent.hearsay)


def _definition(symbols: Symbols, name: Mention) -> list[str]:
    """A text that opens "Verona (...) is a city and port" says what its topic is."""
    found = _DEFINES.match(symbols.letters, name.head + 1, name.head + _LONGEST_DEFINITION)
    return predicates(symbols, *found.span(1))[0] if found else []


def _bare_span(symbols: Symbols, name: Mention) -> tuple[int, int]:
    end = symbols.ends[name.head]
    return int(symbols.word_starts[end - len(name.words)]), int(symbols.word_ends[end - 1])


def _row(symbols: Symbols, m: Mention, referent: Referent) -> tuple[float, ...]:
    speaking = grammar().words["speaking"]
    return (
        *(m.form, m.first, m.head, m.last, m.determiner, m.role, m.sentence, m.clause),
        *(m.quotation, m.governor, m.described, *m.pronoun, len(m.words)),
        *(referent.number, referent.article.page, referent.sort, referent.count),
        *(ord(symbols.letters[m.first - 1]), ord(symbols.letters[m.last + 1])),
        *(m.is_aside, m.is_main, m.is_fronted, referent.is_plural),
        *(symbols.word(m.last + 1) in speaking, symbols.word(m.first - 1) in speaking),
        *(referent.person, referent.gender),
    )
