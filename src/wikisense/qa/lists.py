"""Answers list questions from categories, list pages, and the lists of a named page."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from wikisense._core.arrays import Array
from wikisense.qa.definitions import lead_of
from wikisense.qa.english import english, head_phrase
from wikisense.qa.factoids import answer_key
from wikisense.qa.page_classes import Classes
from wikisense.qa.question import Kind, Question
from wikisense.qa.results import Answer, is_short
from wikisense.qa.retrieval import Entity, Library
from wikisense.store.pages import DISAMBIGUATION, LIST
from wikisense.wikitext.parsed import ParsedText, Table

# Set, not fitted: for a collection that is named as asked; for a member of a wider one whose
# first sentence has the other keywords; and for a list of works of any sort.
_WHOLE, _DEFINED, _GENERAL = 0.85, 0.6, 0.3
# For each word by which a collection's name is narrower than the question.
_NARROWER = 0.85
_ARTICLES, _COLLECTIONS, _MEMBERS_READ = 50, 5, 50
_LIST_TITLE = re.compile(r"Lists? of (?:the )?")
_REMARK = re.compile(r",? \(|, (?=[a-z\d])|:\s| [-–—] |; ")
_DATED = re.compile(r"^\(?\d{4}\)?(?:[:,]| [-–—])? ")


class Collector:
    """The members of the collections that one question may ask for."""

    def __init__(self, library: Library, classes: Classes, question: Question, k: int) -> None:
        self._library, self._classes, self._question, self._k = library, classes, question, k
        self._nouns, self._asked = (
            question.nouns,
            question.content - {question.focus} - english().making,
        )

    def of_page(self, entity: Entity, page: ParsedText) -> Iterator[Answer]:
        """The lists under a heading such as "Works", on the page of the one asked about."""
        for section in page.sections:
            named = set(self._library.content_of(section.title))
            is_general = self._question.focus in english().works and named == {"work"}
            is_many = is_general or any(map(english().is_plural, section.title.lower().split()))
            if not (is_many or named <= english().works):
                continue
            if (named & self._nouns or is_general) and self._asked <= named | entity.stems:
                confidence = _GENERAL if is_general and not named & self._nouns else _WHOLE
                for text, line in self._entries(page, section.start, section.end):
                    evidence = f"{section.title}: {line}"
                    yield self._answer(text, entity.article, evidence, confidence, "list")

    def of_wiki(self, entities: list[Entity]) -> Iterator[Answer]:
        """Collections are reached through matching articles, so the wiki's size is no cost."""
        library, store = self._library, self._library.store
        articles = library.best_articles(
            " ".join(k.word for k in self._question.keywords), _ARTICLES
        )
        articles = np.union1d(articles, [entity.article for entity in entities]).astype(np.int32)
        for article in articles.tolist():
            if listed := _LIST_TITLE.match(title := library.title(article)):
                yield from self._of_list(article, title[listed.end() :])
            elif self._is_defined_so(article):
                yield self._member(article, lead_of(library, article)[0], _DEFINED, "text")
        own = np.unique(store.categories.of_articles.take(articles).ids)
        near = np.union1d(own, store.categories.parents.take(own).ids)
        near = near[~store.categories.hidden[near]]
        names = store.categories.names.strings.texts_of(near)
        fits = [(self._fit(name), n, name) for n, name in zip(near.tolist(), names, strict=True)]
        ranked = sorted((len(fit[0]), -fit[1], n, name, fit[0]) for fit, n, name in fits if fit)
        for _, worth, category, name, missing in ranked[:_COLLECTIONS]:
            yield from self._of_category(category, name, missing, -worth)

    def _is_defined_so(self, article: int) -> bool:
        """Whether its first sentence is like "X is a novel by Tolstoy"."""
        page = self._classes.of(article)
        is_member = not self._nouns.isdisjoint(page.heads) and self._asked <= page.said
        is_kind = is_member and self._question.is_subclass(self._library.title(article))
        return is_member and not (is_kind or self._is_main(article))

    def _is_main(self, article: int) -> bool:
        """A class's own article is no member of it."""
        return self._library.stems_of(self._library.title(article)) <= set(self._question.stems)

    def _member(self, article: int, evidence: str, confidence: float, source: str) -> Answer:
        text = re.sub(r" \([^()]*\)$", "", self._library.title(article))
        return self._answer(text, article, evidence, confidence, source)

    def _fit(self, name: str) -> tuple[frozenset[str], float] | None:
        """The keywords that a collection's name lacks, and its worth; None for another class."""
        if not any(noun[:-1] in name.lower() for noun in self._nouns):
            return None
        if self._nouns.isdisjoint(self._library.content_of(head_phrase(name))[-1:]):
            return None
        named = frozenset(self._library.content_of(name))
        return self._asked - named, _NARROWER ** len(named - self._asked - self._nouns)

    def _of_list(self, article: int, name: str) -> Iterator[Answer]:
        if not (fit := self._fit(re.split(" and their ", name)[0])):
            return
        (missing, worth), page = fit, self._library.structure(article)
        # "The Solar System has eight planets": the opening line may say what the title does not.
        introduction = self._library.stems_of(page.text.partition("\n")[0])
        is_whole = missing <= introduction and " and " not in page.text.partition("\n")[0]
        for text, line in self._entries(page, 0, len(page.text)):
            if is_whole or not missing or missing <= self._library.stems_of(line):
                confidence = worth * (_DEFINED if missing else _WHOLE)
                yield self._answer(text, article, line, confidence, "list")

    def _of_category(
        self, category: int, name: str, missing: frozenset[str], worth: float
    ) -> Iterator[Answer]:
        library = self._library
        members = self._members(category)
        for keyword in self._question.keywords:
            if keyword.stem in missing:
                members = members[library.mentioning(members, keyword.word)]
        fullest = np.argsort(-library.store.terms.article_lengths[members], stable=True)
        for article in members[fullest[: max(self._k, _MEMBERS_READ)]].tolist():
            if self._is_main(article) or self._question.is_subclass(library.title(article)):
                continue
            page = self._classes.of(article)
            if not missing <= page.said:
                continue
            # A category also holds what is only to do with its name.
            confidence = _DEFINED if missing or self._nouns.isdisjoint(page.said) else _WHOLE
            evidence = f"{library.title(article)} is in the category {name}."
            yield self._member(article, evidence, worth * confidence, "category")

    def _members(self, category: int) -> Array:
        store = self._library.store
        members = store.categories.members.row(category)[0]
        kept: Array = members[store.pages.articles.flags[members] & (LIST | DISAMBIGUATION) == 0]
        return kept

    def _entries(self, page: ParsedText, start: int, end: int) -> Iterator[tuple[str, str]]:
        """The name and the whole line of each list item and table row in a stretch of a page."""
        closing = (s for s in page.sections if s.title.lower() in english().closing_sections)
        end = min(end, next((section.start for section in closing), end))
        items = [item for item in page.list_items if start <= item.start < end]
        for item, following in pairwise([*items, *items[-1:]]):
            name, heads_group = _name_in(item.text), following.level > item.level
            if not (heads_group or self._question.is_subclass(name)):
                yield name, item.text
        for table in page.tables:
            if start <= table.position <= end and table.rows:
                yield from self._rows(table)

    def _rows(self, table: Table) -> Iterator[tuple[str, str]]:
        headers = [set(self._library.content_of(c.text)) for c in table.rows[0] if c.is_header]
        wishes = self._nouns, self._question.content, {"name", "titl"}
        fitting = (at for wish in wishes for at, header in enumerate(headers) if header & wish)
        column = next(fitting, 0)
        for row in table.rows:
            if len(row) == len(table.rows[0]) > column and not all(c.is_header for c in row):
                yield _name_in(row[column].text), " | ".join(cell.text for cell in row)

    def _answer(
        self, text: str, article: int, evidence: str, confidence: float, source: str
    ) -> Answer:
        return self._library.answer(text, article, evidence, confidence, Kind.LIST, source)


def _name_in(line: str) -> str:
    name = _REMARK.split(_DATED.sub("", line.partition("\n")[0]), maxsplit=1)[0]
    return name.strip(' "“”,*†‡')


def combined(answers: list[Answer]) -> list[Answer]:
    """One answer for each name, best first."""
    best: dict[str, Answer] = {}
    for answer in sorted(answers, key=lambda answer: -answer.confidence):
        if is_short(answer.text) and any(map(str.isalpha, answer.text)):
            best.setdefault(answer_key(answer.text), answer)
    return list(best.values())
