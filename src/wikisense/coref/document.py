"""A text as the resolver reads it: its mentions, what they may stand for, and a table of both."""

import re
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense.coref.articles import ArticleProfiles, predicates
from wikisense.coref.grammar import CLASS_OF_LABEL, UNKNOWN, grammar
from wikisense.coref.grammatical_roles import add_roles
from wikisense.coref.hearst_patterns import HearstPatterns, unexplained_names
from wikisense.coref.mentions import (
    NAME,
    CorefMention,
    find_mentions,
    span_of,
)
from wikisense.coref.name_counts import NameCounts
from wikisense.coref.pos_lexicon import PosLexicon
from wikisense.coref.pos_tags import PosTags, pos_tags_of
from wikisense.coref.referents import AgreementGuesser, Referent, group_names, mark_speakers
from wikisense.coref.wordnet import WordNet
from wikisense.files.gap import Span
from wikisense.linking.entities.results import DocumentEntity
from wikisense.linking.linker import Linker
from wikisense.ner.tagger.tagger import Tagger
from wikisense.store.generation import Store
from wikisense.text.doc import Doc

# After a subject: whatever comes before its verb, then "is a ...". See grammar.py.
_DEFINES = re.compile(r"(?:\([^)]*+\)|[^XVHS.])*+(XR?[DA][^.;CW]*)")
_LONGEST_DEFINITION = 200
_LEAST_CONFIDENCE = 0.3  # of a link
# The table's columns are fields of the mention and its referent. `before` and `after` are the
# neighbouring POS tags, and `speaks` and `is_told` mark a verb of speech after or before it.
_INTEGERS = """form first head last determiner role sentence clause quotation governor described
family case length words referent page semantic_class count before after"""
_FLAGS = "is_aside is_main is_fronted is_plural speaks is_told"
_COLUMNS = np.dtype(
    [(name, np.int32) for name in _INTEGERS.split()]
    + [(name, np.bool_) for name in _FLAGS.split()]
    + [("person", np.float32), ("gender", np.float32)],
    align=True,
)


class CorefDocument(NamedTuple):
    """The lists and the table have one item for each mention."""

    mentions: list[CorefMention]
    referents: list[Referent]
    spans: list[tuple[int, int]]  # in the caller's own string
    table: Array  # a record for each mention
    articles: ArticleProfiles | None  # None where Wikipedia's knowledge is not wanted


class CorefReader:
    """Finds a text's mentions, and gathers what is known of each."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lexicon = PosLexicon(store)
        self._name_counts = NameCounts(store)
        self._articles = ArticleProfiles(store, self._lexicon, self._name_counts)
        self._hearst_patterns = HearstPatterns(store, self._lexicon, self._name_counts)
        self._linker = Linker(store) if store.has("linker") else None
        self._tagger = Tagger(store) if store.has("tagger") else None

    def read(self, text: str, wikipedia: bool, wordnet: WordNet | None) -> CorefDocument:
        doc = Doc(text, self._store)
        text = doc.text
        entities = self._tagger.tag_many([text])[0] if self._tagger else []
        tagged = [(e.start, e.end, e.label) for e in entities if e.label in CLASS_OF_LABEL]
        tags = pos_tags_of(text, tagged, self._lexicon, self._store.alphabet)
        mentions = find_mentions(tags)
        add_roles(tags, mentions)
        spans = {n: _bare_span(tags, m) for n, m in enumerate(mentions) if m.form == NAME}
        linked = self._entities_of(text, tags, mentions) if wikipedia else {}
        referents = group_names(mentions, {n: entity.id for n, entity in linked.items()})
        if mentions and mentions[0].form == NAME:
            referents[0].titles.update(_definition(tags, mentions[0]))
        firsts = [(mentions[n], r) for n, r in enumerate(referents) if r.number == n]
        if wikipedia:
            titles = {referents[n].number: e.title for n, e in reversed(linked.items()) if e.title}
            for mention, referent in firsts:
                if mention.form == NAME:
                    self._look_up(
                        text, spans[referent.number], titles.get(referent.number), referent
                    )
        guesser = AgreementGuesser(self._lexicon, self._name_counts, wordnet)
        for mention, referent in firsts:
            guesser.fill_in(mention, referent)
        for number in unexplained_names(mentions, referents) if wikipedia else ():
            self._ask_other_pages(text[slice(*spans[number])], referents[number])
        mark_speakers(tags, mentions, referents)
        wordings: dict[tuple[str, ...], int] = {}
        rows = [_row(tags, wordings, *both) for both in zip(mentions, referents, strict=True)]
        return CorefDocument(
            mentions,
            referents,
            [doc.to_source(*span_of(tags, mention, text)) for mention in mentions],
            np.array(rows, _COLUMNS),
            self._articles if wikipedia else None,
        )

    def _entities_of(
        self, text: str, tags: PosTags, mentions: list[CorefMention]
    ) -> dict[int, DocumentEntity]:
        """The entity of each name that `wiki.entities` also finds, by the mention's number."""
        names = {number: m for number, m in enumerate(mentions) if m.form == NAME}
        if not (self._linker and names):
            return {}
        (found,) = self._linker.entities_many([text], _LEAST_CONFIDENCE)
        # There a name may take in a title before it, and an abbreviation's stop after it.
        ending = {
            end - (text[end - 1] == "."): (start, entity)
            for entity, _ in found
            for start, end in entity.spans
        }
        linked = {}
        for number, name in names.items():
            start, end = _bare_span(tags, name)
            if end in ending and span_of(tags, name, text)[0] <= ending[end][0] <= start:
                linked[number] = ending[end][1]
        return linked

    def _look_up(self, text: str, span: Span, title: str | None, referent: Referent) -> None:
        """Adds what the wiki says of a name. `title` is the linker's choice, if it made one."""
        if title:
            page = self._articles.titled(title)
        else:
            follows_the = text.endswith(("the ", "The "), 0, span[0])
            page = self._articles.by_name(text[slice(*span)], follows_the)
        referent.article = article = self._articles.article(page)
        referent.known_as = article.defined_as | article.filed_as

    def _ask_other_pages(self, name: str, referent: Referent) -> None:
        """Adds the nouns that they call a name by."""
        page = referent.article.page
        # One unknown word is too many people's name; and a passing name is not worth the time.
        if page != ABSENT or (" " in name and (referent.acts or referent.count > 1)):
            known_name = name if page == ABSENT else self._articles.title(page)
            referent.hearst_nouns = self._hearst_patterns.nouns(page, known_name)
            referent.known_as = referent.known_as.union(referent.hearst_nouns)
        if referent.hearst_nouns and referent.semantic_class == UNKNOWN:
            referent.semantic_class = self._lexicon.semantic_class(referent.hearst_nouns[0])


def _definition(tags: PosTags, name: CorefMention) -> list[str]:
    """A text that opens "Verona (...) is a city and port" says what its topic is."""
    found = _DEFINES.match(tags.letters, name.head + 1, name.head + _LONGEST_DEFINITION)
    return predicates(tags, *found.span(1))[0] if found else []


def _bare_span(tags: PosTags, name: CorefMention) -> Span:
    """Where the name stands, without its determiner, title and possessive."""
    end = tags.ends[name.head]
    return int(tags.word_starts[end - len(name.words)]), int(tags.word_ends[end - 1])


def _row(
    tags: PosTags, wordings: dict[tuple[str, ...], int], m: CorefMention, referent: Referent
) -> tuple[float, ...]:
    """`wordings` numbers the distinct words of mentions."""
    speaking = grammar().words["speaking"]
    return (
        *(m.form, m.first, m.head, m.last, m.determiner, m.role, m.sentence, m.clause),
        *(m.quotation, m.governor, m.described, *m.pronoun, len(m.words)),
        wordings.setdefault(m.words, len(wordings)),
        *(referent.number, referent.article.page, referent.semantic_class, referent.count),
        *(ord(tags.letters[m.first - 1]), ord(tags.letters[m.last + 1])),
        *(m.is_aside, m.is_main, m.is_fronted, referent.is_plural),
        *(tags.word(m.last + 1) in speaking, tags.word(m.first - 1) in speaking),
        *(referent.person, referent.gender),
    )
