"""Groups of items from the wiki's structure: categories, list pages, a page's lists and tables."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from wikisense._core.arrays import Array
from wikisense.qa.english import english, head_phrase
from wikisense.qa.factoids.infoboxes import from_infobox
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.lists.groups import ItemGroup
from wikisense.qa.page_classes import PageClasses
from wikisense.qa.question import Question, QuestionKind
from wikisense.qa.question_entities import QuestionEntity
from wikisense.qa.results import Answer
from wikisense.store.pages import DISAMBIGUATION, LIST
from wikisense.text.lang.en import is_plural
from wikisense.wikitext.parsed import ParsedText, Table

# A group's feature "fit" is 1 if its collection is named just as asked. It is less for the part of
# a wider one that has the other keywords, for a list of works of any sort, and for each word by
# which its name is narrower than the question.
_WIDER, _GENERAL, _NARROWER = 0.7, 0.4, 0.6
_PAGES_OPENED, _ARTICLES, _COLLECTIONS, _MEMBERS_READ = 2, 50, 5, 50
_LIST_TITLE = re.compile(r"Lists? of (?:the )?")
_REMARK = re.compile(r",? \(|, (?=[a-z\d])|:\s| [-–—] |; ")
_DATED = re.compile(r"^\(?\d{4}\)?(?:[:,]| [-–—])? ")


class Collector:
    """The members of the collections that one question may ask for."""

    def __init__(
        self, knowledge: Knowledge, classes: PageClasses, question: Question, k: int
    ) -> None:
        self._knowledge, self._classes, self._question, self._k = knowledge, classes, question, k
        self._nouns, self._asked = (
            question.nouns,
            question.content - {question.focus} - english().making,
        )

    def groups(self, entities: list[QuestionEntity]) -> Iterator[ItemGroup]:
        for entity in entities[:_PAGES_OPENED]:
            page = self._knowledge.structure(entity.article)
            fields = from_infobox(self._knowledge, self._question, entity, page)
            yield _group((proposal.answer for proposal in fields), 1, "field")
            yield from self._of_sections(entity, page)
        yield from self._of_wiki(entities)

    def _of_sections(self, entity: QuestionEntity, page: ParsedText) -> Iterator[ItemGroup]:
        """The lists under a heading such as "Works", on the page of the one asked about."""
        for section in page.sections:
            named = set(self._knowledge.content_of(section.title))
            is_general = self._question.focus in english().works and named == {"work"}
            is_many = is_general or any(map(is_plural, section.title.lower().split()))
            if not (is_many or named <= english().works):
                continue
            if (named & self._nouns or is_general) and self._asked <= named | entity.stems:
                extra = named - self._asked - self._nouns - english().neutral
                fit = _NARROWER ** len(extra) if named & self._nouns else _GENERAL
                items = (
                    self._answer(text, entity.article, f"{section.title}: {line}", "list")
                    for text, line in self._entries(page, section.start, section.end)
                )
                yield _group(items, fit, "section")

    def _of_wiki(self, entities: list[QuestionEntity]) -> Iterator[ItemGroup]:
        """Collections are reached through matching articles, so the wiki's size is no cost."""
        knowledge, store = self._knowledge, self._knowledge.store
        articles = knowledge.best_articles(self._question.query, _ARTICLES)
        articles = np.union1d(articles, [entity.article for entity in entities]).astype(np.int32)
        for article in articles.tolist():
            if listed := _LIST_TITLE.match(title := knowledge.title(article)):
                yield from self._of_list(article, title[listed.end() :])
        own = np.unique(store.categories.of_articles.take(articles).ids)
        near = np.union1d(own, store.categories.parents.take(own).ids)
        near = near[~store.categories.hidden[near]]
        names = store.categories.names.strings.texts_of(near)
        fits = [(self._fit(name), n, name) for n, name in zip(near.tolist(), names, strict=True)]
        ranked = sorted((len(fit[0]), -fit[1], n, name, fit[0]) for fit, n, name in fits if fit)
        for _, worth, category, name, missing in ranked[:_COLLECTIONS]:
            members = self._of_category(category, name, missing)
            yield _group(members, -worth * (_WIDER if missing else 1), "category")

    def _is_main(self, article: int) -> bool:
        """A class's own article is no member of it."""
        return self._knowledge.stems_of(self._knowledge.title(article)) <= set(self._question.stems)

    def _fit(self, name: str) -> tuple[frozenset[str], float] | None:
        """The keywords that a collection's name lacks, and its worth; None for another class."""
        if not any(noun[:-1] in name.lower() for noun in self._nouns):
            return None
        if self._nouns.isdisjoint(self._knowledge.content_of(head_phrase(name))[-1:]):
            return None
        named = frozenset(self._knowledge.content_of(name))
        return self._asked - named, _NARROWER ** len(
            named - self._asked - self._nouns - english().neutral
        )

    def _of_list(self, article: int, name: str) -> Iterator[ItemGroup]:
        if not (fit := self._fit(re.split(" and their ", name)[0])):
            return
        (missing, worth), page = fit, self._knowledge.structure(article)
        # "The Solar System has eight planets": the opening line may say what the title does not.
        opening = page.text.partition("\n")[0]
        is_whole = missing <= self._knowledge.stems_of(opening) and " and " not in opening
        items = (
            self._answer(text, article, line, "list")
            for text, line in self._entries(page, 0, len(page.text))
            if is_whole or not missing or missing <= self._knowledge.stems_of(line)
        )
        yield _group(items, worth * (_WIDER if missing and not is_whole else 1), "list_page")

    def _of_category(self, category: int, name: str, missing: frozenset[str]) -> Iterator[Answer]:
        knowledge, members = self._knowledge, self._members(category)
        words = [keyword.word for keyword in self._question.keywords if keyword.stem in missing]
        members = members[knowledge.mentioning(members, knowledge.word_terms(words)).all(0)]
        fullest = np.argsort(-knowledge.store.terms.article_lengths[members], stable=True)
        for article in members[fullest[: max(self._k, _MEMBERS_READ)]].tolist():
            title = knowledge.title(article)
            is_kind = self._is_main(article) or self._question.is_subclass(title)
            if not is_kind and missing <= self._classes.of(article).said:
                text, evidence = (
                    re.sub(r" \([^()]*\)$", "", title),
                    f"{title} is in the category {name}.",
                )
                yield self._answer(text, article, evidence, "category")

    def _members(self, category: int) -> Array:
        store = self._knowledge.store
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
        headers = [set(self._knowledge.content_of(c.text)) for c in table.rows[0] if c.is_header]
        wishes = self._nouns, self._question.content, {"name", "titl"}
        fitting = (at for wish in wishes for at, header in enumerate(headers) if header & wish)
        column = next(fitting, 0)
        for row in table.rows:
            if len(row) == len(table.rows[0]) > column and not all(c.is_header for c in row):
                yield _name_in(row[column].text), " | ".join(cell.text for cell in row)

    def _answer(self, text: str, article: int, evidence: str, source: str) -> Answer:
        return self._knowledge.answer(text, article, evidence, 0, QuestionKind.LIST, source)


def _group(items: Iterable[Answer], fit: float, source: str) -> ItemGroup:
    return ItemGroup(list(items), {"fit": fit, "named_as_asked": float(fit == 1), source: 1.0})


def _name_in(line: str) -> str:
    name = _REMARK.split(_DATED.sub("", line.partition("\n")[0]), maxsplit=1)[0]
    return name.strip(' "“”,*†‡')
