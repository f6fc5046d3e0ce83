"""Answers a question that is just a page's name and one of its infobox's fields."""

import re
from collections.abc import Iterator

from wikisense.qa.candidates import dates_in
from wikisense.qa.english import english
from wikisense.qa.question import Expected, Kind, Question
from wikisense.qa.results import Answer, is_short
from wikisense.qa.retrieval import Entity, Library
from wikisense.wikitext.parsed import ParsedText

# Set, not fitted: the labelled questions reach too few infoboxes.
_CONFIDENCE = 0.9
_ASIDE = re.compile(r"\s*\([^()]*\)")
_FILE = re.compile(r"\.(?:gif|jpe?g|png|svg|ogg)$", re.I)
_ANY_PLACE = frozenset({"citi", "town"})


def from_infobox(
    library: Library, question: Question, entity: Entity, page: ParsedText
) -> list[Answer]:
    asked = question.content - entity.stems
    for name, value in (pair for box in page.infoboxes for pair in box.fields):
        if not any(_is_asked(question, asked, field) for field in _readings(library, name)):
            continue
        evidence = f"{' '.join(name.replace('_', ' ').split())}: {'; '.join(value.splitlines())}"
        confidence = _CONFIDENCE * (1 + entity.share) / 2
        answers = [
            library.answer(text, entity.article, evidence, confidence, question.kind, "infobox")
            for text in _values(question, value)
            if is_short(text) and not _FILE.search(text)
        ]
        if answers:
            return answers
    return []


def _readings(library: Library, name: str) -> list[frozenset[str]]:
    """ "Capital and largest city" is two fields."""
    return [frozenset(library.content_of(part)) for part in re.split(r"\sand\s|/", name)]


def _is_asked(question: Question, asked: frozenset[str], field: frozenset[str]) -> bool:
    """Each side must account for all the words of the other."""
    lists = english()
    if not asked:
        is_where = question.words[:2] in (["where", "is"], ["where", "are"])
        return is_where and field in ({"locat"}, {"countri"})
    if question.expected == Expected.PLACE and asked - _ANY_PLACE:
        asked -= _ANY_PLACE - field
    meanings = [lists.akin(stem) for stem in asked]
    if not all(field & meaning for meaning in meanings):
        return False
    if field.difference(*meanings, lists.field_fillers, question.stems):
        return False
    if field & lists.akin(question.focus):
        return True
    if question.expected == Expected.PLACE:
        return bool(field & lists.place_fields)
    if question.expected == Expected.PERSON:
        return any(stem in lists.person_fields or lists.labels.get(stem) == "PER" for stem in field)
    return question.expected in (Expected.DATE, Expected.COUNT, Expected.MEASURE)


def _values(question: Question, value: str) -> Iterator[str]:
    """The parts of a field's value that are of the asked type."""
    if question.expected == Expected.DATE:
        dates = dates_in(value, years_only=question.focus == "year")
        yield from (value[start:end] for start, end in dates[:1])
        return
    value = _ASIDE.sub("", value)
    if question.expected in (Expected.COUNT, Expected.MEASURE):
        lists, found = english(), english().amounts.match(value)
        units = lists.unit_dimensions.get(found["unit"], set()) if found else set()
        if found and (question.expected == Expected.COUNT or units & question.dimensions):
            yield found[0]
        return
    is_list = question.kind == Kind.LIST
    lines = re.split(r"\n|,? and (?=[^,\n]*$)|, (?![JS]r\b)" if is_list else r"\n", value)
    if question.focus in english().works:  # A title may have "and" in it.
        lines = re.split(r"\n|, ", value) if is_list else lines
    if question.expected == Expected.PLACE and not is_list:
        # "Born" has a name, a date and a place, in that order.
        dated = next((at for at, line in enumerate(lines[:-1]) if dates_in(line)), 0)
        lines = lines[dated:]
    lines = [line.strip(" ,;") for line in lines if not (dates_in(line) or line[:1].isdecimal())]
    for line in lines if is_list or question.expected == Expected.PERSON else lines[:1]:
        while not is_short(line) and ", " in line:
            line = line.rpartition(", ")[0]
        if line:
            yield line
