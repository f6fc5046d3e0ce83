"""Groups of items that may answer a list question whole, from running text."""

import functools
import math
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense.qa.english import english, stemmed
from wikisense.qa.keywords import WeightedKeywords
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.lists.enumerations import NEW_CLASS, Enumeration, enumerations_in, names_in
from wikisense.qa.page_classes import PageClasses
from wikisense.qa.question import AnswerType, QuestionKind
from wikisense.qa.results import Answer
from wikisense.qa.retrieval import ContextPassage
from wikisense.store.fine_types import lead_text
from wikisense.text.lang.en import PREPOSITIONS, QUESTION_WORDS, is_plural, singular
from wikisense.text.sentences import sentences

_PASSAGES_SCANNED, _LEAD_BYTES = 8, 1200
_SHORT_ARTICLES, _ARTICLES, _ARTICLES_COUNTED = 20, 50, 20_000
# The least share of the question's weight that a group's passage must have.
_LEAST_COVERAGE = 0.5
_AFTER_BE = re.compile(r'(?: (?:are|were|namely|of)|:| -) *(?:the )?"?$')
_AFTER_EXAMPLE = re.compile(r'\b(?:such as|like|includ\w+|examples?\b[^,]*):? *(?:the )?"?$')
_BEFORE_BE = re.compile(r'"?,? (?:are|were|make|form)\b')
_PREDICATE = re.compile(r" (?:is|was|belongs) ([^,;]{0,90})")
_OPENS_PARTLY = re.compile(r"(?:Some|Other|Many|Most|Several)\b")
# After one of these, a noun no longer says what the subject is.
_LEADS_AWAY = PREPOSITIONS | QUESTION_WORDS | {"were"}
# How many words from an enumeration the class's noun is looked for.
_REACH = 12


class ItemGroup(NamedTuple):
    items: list[Answer]  # without confidences
    features: dict[str, float]


class ItemTypes:
    """Whether items are of the class that one question asks for."""

    def __init__(
        self, knowledge: Knowledge, classes: PageClasses, keywords: WeightedKeywords
    ) -> None:
        self._knowledge, self.classes, self._question = knowledge, classes, keywords.question
        self._pages: dict[str, int] = {}
        self.is_member = functools.cache(self._is_member)
        self.asks_works = keywords.question.focus in english().works
        self.asks_people = keywords.question.answer_type == AnswerType.PERSON

    def look_up(self, texts: list[str]) -> None:
        """Finds the pages of many items at once, which is far faster than one by one."""
        new = [text for text in dict.fromkeys(texts) if text not in self._pages]
        names = [singular(text) if text.islower() else text for text in new]
        if new:
            self._pages |= zip(new, self._knowledge.pages_named(names).tolist(), strict=True)

    def page(self, text: str) -> int:
        if text not in self._pages:
            self.look_up([text])
        return self._pages[text]

    def fine_type(self, text: str) -> str:
        return self.classes.of(self.page(text)).fine_type

    def is_asked(self, text: str) -> bool:
        """Whether an item only repeats the question, or is another name for what it names."""
        if self.page(text) != ABSENT and self.page(text) in map(self.page, self._question.names):
            return True
        stems = set(self._knowledge.content_of(text))
        return bool(stems) and stems <= set(self._question.stems)

    def _is_member(self, text: str) -> bool:
        """By its page's fine types; or by its name, as the Arctic Ocean is."""
        nouns, page = self._question.nouns, self.classes.of(self.page(text))
        if not nouns.isdisjoint(page.heads) or (self.asks_people and page.label == "PER"):
            return True
        words = text.split()
        is_name = len(words) > 1 and text.istitle() and not is_plural(words[-1].lower())
        return is_name and not nouns.isdisjoint(stemmed([words[0].lower(), words[-1].lower()]))


class TextGroups:
    """The groups that one question's passages offer."""

    def __init__(self, knowledge: Knowledge, keywords: WeightedKeywords, types: ItemTypes) -> None:
        self._knowledge, self._keywords, self._types = knowledge, keywords, types
        self._question = question = keywords.question
        self._akin = [
            {k.stem} if k.is_name else english().implying(k.stem) for k in question.keywords
        ]
        for akin, keyword in zip(self._akin, question.keywords, strict=True):
            akin |= question.nouns if keyword.stem == question.focus else set()
        # A quick test, so that most sentences need not be tokenised.
        stems = {stem for akin in self._akin for stem in akin} | set(
            question.words
        ) - english().stop_words
        self._any_keyword = re.compile(
            "|".join(re.escape(s.removesuffix("i")) for s in stems), re.I
        )
        # "Noble" in "the noble gases", without which a sentence is about other gases.
        self._modifiers = {
            a for a, b in pairwise(question.stems) if b == question.focus
        } - english().neutral
        self._stems_of = functools.cache(knowledge.stems_of)

    def of_passages(self, passages: list[ContextPassage]) -> Iterator[ItemGroup]:
        best = max((passage.score for passage in passages), default=1.0)
        for rank, passage in enumerate(passages):
            heading = f"{passage.title or ''} {passage.section}"
            if not self._is_on_topic(f"{heading} {passage.text}"):
                continue
            named = set(self._knowledge.content_of((passage.title or "").partition(" (")[0]))
            shared = {
                "passage_score": passage.score / best,
                "on_topic_page": passage.is_topic,
                "in_lead": passage.is_lead,
                "title_asked": len(named & set(self._question.stems)) / max(len(named), 1),
                "in_title": self._coverage(heading),
            }
            lines = [passage.text[start:end] for start, end in sentences(passage.text)]
            groups = list(self._enumerated(passage, heading, lines))
            if rank < _PASSAGES_SCANNED or passage.is_topic:
                groups += self._members_in(passage, heading, lines)
            yield from (ItemGroup(items, features | shared) for items, features in groups)

    def of_leads(self) -> Iterator[ItemGroup]:
        """Pages that say of themselves what is asked, as "Neon is a noble gas" does."""
        knowledge, question = self._knowledge, self._question
        found: dict[str, list[Answer]] = {"defined": [], "self_described": [], "related_member": []}
        for article in self._articles_of_members():
            title, page = (
                knowledge.title(article).partition(" (")[0],
                self._types.classes.of(article),
            )
            is_about_class = question.content <= knowledge.stems_of(title) | {question.focus}
            if (
                title.startswith("List")
                or question.is_subclass(title)
                or (is_about_class and len(question.content) > 1)
            ):
                continue
            lead = lead_text(knowledge.store, article, _LEAD_BYTES)
            is_member = not question.nouns.isdisjoint(page.heads)
            said: dict[str, str] = {}
            for at, line in enumerate(lead[start:end] for start, end in sentences(lead)):
                if not self._any_keyword.search(line):
                    continue
                lacking = self._lacking(line) - english().making
                is_own = not at or re.match(rf"(?:It|He|She|(?:The )?{re.escape(title)}) ", line)
                if not at and is_member and not lacking and question.content & page.said:
                    said["defined"] = line
                if is_own and not lacking and self._predicates_class(line):
                    said.setdefault("self_described", line)
                if is_member and lacking <= {question.focus}:
                    said.setdefault("related_member", line)
            for name, line in said.items():
                found[name].append(
                    knowledge.answer(title, article, line, 0, QuestionKind.LIST, "text")
                )
        # Whichever sentence of its lead says so, a member belongs with the others.
        found["self_described"][:0] = found["defined"]
        for name, items in found.items():
            features = {name: 1.0, "all_matched": 1.0, "continued": name == "self_described"}
            yield ItemGroup(items, features)

    def _articles_of_members(self) -> list[int]:
        """The best of the articles that have the question's names and the class's noun."""
        knowledge, question = self._knowledge, self._question
        asked = [k for k in question.keywords if not k.is_light and k.stem != question.focus]
        # A member's page has the singular, which may have another stem: "wife", "gas".
        nouns = [k.word for k in question.keywords if k.stem == question.focus]
        nouns = [*nouns, *sorted(question.nouns - {question.focus})[:2]]
        words = [keyword.word for keyword in asked]
        best = knowledge.matching_articles(" ".join(words + nouns), _SHORT_ARTICLES)
        terms, postings = knowledge.word_terms(words + nouns), knowledge.store.terms.postings
        frequencies = knowledge.store.terms.document_frequencies(terms[: max(len(words), 1)])
        if not frequencies.all():
            return list(best.tolist())
        # BM25 favours stubs, so those that use the words most often are read as well.
        articles = postings.row(terms[frequencies.argmin()])[0]
        articles = articles[:: len(articles) // _ARTICLES_COUNTED + 1]
        counts = postings.counts_in(terms, articles)
        counts = np.vstack([counts[: len(words)], counts[len(words) :].sum(0)])
        worth = np.log1p(counts).sum(0) * counts.all(0)
        often = np.argsort(-worth, stable=True)[:_ARTICLES]
        return list(dict.fromkeys([*best.tolist(), *articles[often[worth[often] > 0]].tolist()]))

    def _enumerated(
        self, passage: ContextPassage, heading: str, lines: list[str]
    ) -> Iterator[ItemGroup]:
        pages = self._knowledge.store.pages
        for at, line in enumerate(lines):
            if not re.search(r" (?:and|or) |,.*,", line):
                continue
            matched = self._match_features(heading, " ".join(lines[max(at - 1, 0) : at]), line)
            if matched["with_previous"] < _LEAST_COVERAGE:
                continue
            for found in enumerations_in(line, lambda name: pages.find(name) != ABSENT):
                items = [self._answer(passage, line[slice(*span)], line) for span in found.items]
                if self._is_of_others(line[: found.items[0][0]], items):
                    continue
                features = matched | self._lead_in_features(line, found)
                yield ItemGroup(items, features)
                self._types.look_up([item.text for item in items])
                members = [item for item in items if self._types.is_member(item.text)]
                if 1 < len(members) < len(items):
                    yield ItemGroup(members, features | {"filtered": 1.0})

    def _is_of_others(self, before: str, items: list[Answer]) -> bool:
        """Whether people or places are enumerated where works are asked for.

        In "Bach, Handel and Vivaldi" they are Bach's peers, as after "other composers are".
        """
        if not self._types.asks_works:
            return False
        nouns = stemmed(NEW_CLASS.findall(before))
        is_of_people = any(english().labels.get(noun) == "PER" for noun in nouns)
        types = self._types
        pages = [types.classes.of(types.page(item.text)) for item in items]
        others = sum(
            page.label in ("PER", "LOC") or page.fine_type == "character" for page in pages
        )
        is_of_names = 2 * others > len(pages)
        return is_of_people or is_of_names or any(types.is_asked(item.text) for item in items)

    def _members_in(
        self, passage: ContextPassage, heading: str, lines: list[str]
    ) -> Iterator[ItemGroup]:
        """The class's members in each run of sentences that have some, and in the whole passage."""
        names = [[line[start:end] for start, end in names_in(line)] for line in lines]
        self._types.look_up([name for own in names for name in own])
        members = [self._members_among(line, own) for line, own in zip(lines, names, strict=True)]
        runs = [
            list(run) for has, run in groupby(range(len(lines)), lambda n: bool(members[n])) if has
        ]
        relevant = [
            n
            for run in runs
            for n in run
            if self._lacking(f"{heading} {lines[n]}") <= {self._question.focus}
        ]
        choices = [("run", run) for run in runs]
        choices += [
            ("whole_passage", [n for run in runs for n in run]),
            ("relevant_sentences", relevant),
        ]
        for name, chosen in choices:
            items = [self._answer(passage, text, lines[n]) for n in chosen for text in members[n]]
            if len(items) > 1:
                before = " ".join(lines[max(chosen[0] - 1, 0) : chosen[0]])
                features = self._match_features(heading, before, " ".join(lines[n] for n in chosen))
                # "To the north is ... To the east are ..." is one enumeration in several sentences.
                is_each = all(n in relevant for n in chosen) and len(chosen) > 1
                features |= {name: 1.0, "sentences": math.log(len(chosen))}
                features["continued"] = is_each and passage.is_topic
                yield ItemGroup(items, features)

    def _members_among(self, line: str, names: list[str]) -> list[str]:
        """An item that is enumerated with members is one too, whatever its own page calls it."""
        types = self._types
        members = {name for name in names if types.is_member(name)}
        for found in enumerations_in(line, lambda _: False) if len(members) > 1 else ():
            items = {line[start:end] for start, end in found.items}
            if found.is_tight and 2 * len(items & members) > len(items):
                members |= items
        return [name for name in names if name in members and not types.is_asked(name)]

    def _match_features(self, heading: str, before: str, text: str) -> dict[str, float]:
        lacking = self._lacking(heading, before, text)
        return {
            "in_sentence": self._coverage(text),
            "with_title": self._coverage(heading, text),
            "with_previous": self._coverage(heading, before, text),
            "lacks_focus": self._question.focus in lacking,
            "lacks_name": any(k.is_name and k.stem in lacking for k in self._question.keywords),
            "lacks_modifier": not lacking.isdisjoint(self._modifiers),
            "all_matched": not self._lacking(heading, text),
            "lacks_relation": bool(lacking - {self._question.focus} - english().making),
        }

    def _lead_in_features(self, line: str, found: Enumeration) -> dict[str, float]:
        """How the words around an enumeration present it: as the whole class, or as some of it."""
        question, lexicon = self._question, english()
        before, after = line[: found.items[0][0]], line[found.items[-1][1] :]
        words = self._knowledge.words_of(before)[-_REACH:]
        stems = stemmed(words)
        noun = next((at for at in reversed(range(len(words))) if stems[at] in question.nouns), None)
        following = stemmed(self._knowledge.words_of(after)[:_REACH])
        asked = lexicon.neutral.union(*self._akin)
        # "The dwarf planets in the belt are ..." names fewer than "the planets".
        narrowing = [
            word
            for word, stem in list(zip(words, stems, strict=True))[max((noun or 0) - 1, 0) :]
            if word not in lexicon.stop_words and stem not in asked
        ]
        is_whole = bool(_AFTER_BE.search(before))
        return {
            "tight": found.is_tight,
            "loose": not found.is_tight,
            "has_conjunction": found.has_conjunction,
            "ends_sentence": len(after.strip(' ".')) == 0,
            "after_be": is_whole,
            "after_example": bool(_AFTER_EXAMPLE.search(before)),
            "opens_partly": bool(_OPENS_PARTLY.match(line)),
            "after_noun": noun is not None,
            "just_after_noun": noun is not None and not narrowing,
            "equated_with_noun": is_whole and noun is not None and is_plural(words[noun]),
            "before_noun": bool(_BEFORE_BE.match(after) and question.nouns.intersection(following)),
            "after_keyword": not asked.difference(lexicon.neutral).isdisjoint(stems[-3:]),
            "narrowing": math.log1p(len(narrowing)),
        }

    def _predicates_class(self, line: str) -> bool:
        """As "is a noble gas" and "was the last of the wives" do; not "was the son of a wife"."""
        if not (found := _PREDICATE.search(line)):
            return False
        words = self._knowledge.words_of(found[1])
        noun = next((at for at, s in enumerate(stemmed(words)) if s in self._question.nouns), None)
        return noun is not None and all(
            word not in _LEADS_AWAY or before in english().membership_words
            for before, word in pairwise(words[:noun])
        )

    def _is_on_topic(self, text: str) -> bool:
        names = {keyword.stem for keyword in self._question.keywords if keyword.is_name}
        lacking = names & self._lacking(text)
        return len(lacking) <= len(names) // 3 and self._coverage(text) >= _LEAST_COVERAGE

    def _matched(self, *texts: str) -> list[bool]:
        stems = frozenset().union(*map(self._stems_of, texts))
        return [not akin.isdisjoint(stems) for akin in self._akin]

    def _coverage(self, *texts: str) -> float:
        return float(self._keywords.weights @ self._matched(*texts))

    def _lacking(self, *texts: str) -> set[str]:
        pairs = zip(self._question.keywords, self._matched(*texts), strict=True)
        return {keyword.stem for keyword, has in pairs if not (has or keyword.is_light)}

    def _answer(self, passage: ContextPassage, text: str, line: str) -> Answer:
        return passage.answer(self._knowledge, text, line, 0, QuestionKind.LIST)
