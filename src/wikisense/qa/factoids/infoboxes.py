"""Answers a question that is just a page's name and one of its infobox's fields."""

import re
from collections.abc import Iterator

from wikisense.qa.english import english
from wikisense.qa.factoids.candidates import dates_in
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.question import AnswerType, Question, QuestionKind
from wikisense.qa.question_entities import QuestionEntity
from wikisense.qa.results import Proposal, is_short
from wikisense.wikitext.parsed import ParsedText

_ASIDE = re.compile(r"\s*\([^()]*\)")
_FILE = re.compile(r"\.(?:gif|jpe?g|png|svg|ogg)$", re.I)
_FULL_NAME = re.compile(r"[A-Z][\w.-]*(?: [A-Z][\w.-]*)+")
_ANY_PLACE = frozenset({"citi", "town"})


def from_infobox(
    knowledge: Knowledge, question: Question, entity: QuestionEntity, page: ParsedText
) -> list[Proposal]:
    """The items of the first field that the question asks for, if any."""
    asked = question.content - entity.stems
    for name, value in (pair for box in page.infoboxes for pair in box.fields):
        if not any(_is_asked(question, asked, field) for field in _field_names(knowledge, name)):
            continue
        evidence = f"{' '.join(name.replace('_', ' ').split())}: {'; '.join(value.splitlines())}"
        features = {"entity_share": entity.share, "is_topic": float(entity.is_topic)}
        answers = [
            Proposal(
                knowledge.answer(text, entity.article, evidence, 0, question.kind, "infobox"),
                features,
            )
            for text in _values(question, value)
            if is_short(text) and not _FILE.search(text)
        ]
        if answers:
            return answers
    return []


def _field_names(knowledge: Knowledge, name: str) -> list[frozenset[str]]:
    """ "Capital and largest city" is two fields."""
    return [frozenset(knowledge.content_of(part)) for part in re.split(r"\sand\s|/", name)]


def _is_asked(question: Question, asked: frozenset[str], field: frozenset[str]) -> bool:
    """Each side must account for all the words of the other."""
    lexicon = english()
    if not asked:
        is_where = question.words[:2] in (["where", "is"], ["where", "are"])
        return is_where and field in ({"locat"}, {"countri"})
    if question.answer_type == AnswerType.PLACE and asked - _ANY_PLACE:
        asked -= _ANY_PLACE - field
    meanings = [lexicon.akin(stem) for stem in asked]
    if not all(field & meaning for meaning in meanings):
        return False
    if field.difference(*meanings, lexicon.field_fillers, question.stems):
        return False
    if field & lexicon.akin(question.focus):
        return True
    if question.answer_type == AnswerType.PLACE:
        return bool(field & lexicon.place_fields)
    if question.answer_type == AnswerType.PERSON:
        return any(
            stem in lexicon.person_fields or lexicon.labels.get(stem) == "PER" for stem in field
        )
    return question.answer_type in (AnswerType.DATE, AnswerType.COUNT, AnswerType.MEASURE)


def _values(question: Question, value: str) -> Iterator[str]:
    """The parts of a field's value that are of the asked type."""
    if question.answer_type == AnswerType.DATE:
        dates = dates_in(value, years_only=question.focus == "year")
        yield from (value[start:end] for start, end in dates[:1])
        return
    value = _ASIDE.sub("", value)
    if question.answer_type in (AnswerType.COUNT, AnswerType.MEASURE):
        lexicon, found = english(), english().amounts.match(value)
        units = lexicon.unit_dimensions.get(found["unit"], set()) if found else set()
        if found and (question.answer_type == AnswerType.COUNT or units & question.dimensions):
            yield found[0]
        return
    is_list = question.kind == QuestionKind.LIST
    lines = re.split(r"\n|,? and (?=[^,\n]*$)|, (?![JS]r\b)" if is_list else r"\n", value)
    if question.focus in english().works:  # A title may have "and" in it.
        lines = re.split(r"\n|, ", value) if is_list else lines
    if question.answer_type == AnswerType.PERSON and all(
        map(_FULL_NAME.fullmatch, value.split(", "))
    ):
        lines = value.split(", ")
    if question.answer_type == AnswerType.PLACE and not is_list:
        # "Born" has a name, a date and a place, in that order.
        dated = next((at for at, line in enumerate(lines[:-1]) if dates_in(line)), 0)
        lines = lines[dated:]
    lines = [line.strip(" ,;") for line in lines if not (dates_in(line) or line[:1].isdecimal())]
    for line in lines if is_list or question.answer_type == AnswerType.PERSON else lines[:1]:
        while not is_short(line) and ", " in line:
            line = line.rpartition(", ")[0]
        if line:
            yield line
