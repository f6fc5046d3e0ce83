"""Features of a candidate's own words and form, and of the words next to it."""

import re
import string

import numpy as np

from wikisense._core.arrays import ABSENT, Array, Bools
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.factoids.candidates import CandidateSpans, SpanForm, is_of_other_extent
from wikisense.qa.factoids.features.premises import owns_role
from wikisense.qa.question import NUMERIC, AnswerType
from wikisense.text.lang.en import is_plural

_NUMBER = re.compile(r"\d[\d,]*")
_YEAR = re.compile(r"\d{3,4}")


def span_features(context: QuestionContext, found: CandidateSpans) -> dict[str, Array]:
    question, lengths = context.question, found.stops - found.firsts
    is_focus = context.stems_among({question.focus})
    repeated = found.sums(context.is_asked & ~context.is_stop & ~is_focus)
    features = _form(context, found) | _surroundings(context, found)
    features |= {
        "has_focus": found.sums(is_focus) > 0,
        "ends_in_focus": is_focus[found.stops - 1],
        "repeats_question": repeated > 0,
        "repeats_name": found.sums(context.matches @ question.is_name) > 0,
        "share_repeated": repeated / lengths,
        "share_related": found.sums(context.matches.any(1) & ~context.is_asked) / lengths,
        "owns_role": owns_role(context, found),
        "is_bare_title": found.sums(context.among(english().personal_titles)) == lengths,
    }
    if question.answer_type == AnswerType.DATE:
        return features | _life_dates(context, found) | _dates(found)
    if question.answer_type in NUMERIC:
        numbers = (_NUMBER.search(text) for text in found.texts)
        features["magnitude"] = np.array([min(len(n[0]), 10) / 3 if n else 0 for n in numbers])
        features["other_extent"] = np.array([is_of_other_extent(context, n) for n in found.ends])
    return features


def _dates(found: CandidateSpans) -> dict[str, Array]:
    years = np.array([int(year[0]) if (year := _YEAR.search(t)) else 0 for t in found.texts])
    known = np.sort(years[years > 0])
    return {
        "lacks_year": years == 0,
        "lateness": np.searchsorted(known, years) / max(len(known), 1),
        "is_period": np.array([text.endswith(("0s", "ury", "ies")) for text in found.texts]),
    }


def _life_dates(context: QuestionContext, found: CandidateSpans) -> dict[str, Array]:
    """A biography opens with "(birth - death)", and uses neither word."""
    sentences = found.sentences
    in_lead = (
        context.is_lead[sentences] & _in_brackets(context, found) & (found.forms != SpanForm.YEARS)
    )
    before = (context.text[max(at - 80, 0) : at].rpartition("(")[2] for at in found.starts)
    is_second = np.array([bool(re.search(r"\d.*-|died", text)) for text in before])
    stems, related = set(context.question.stems), english().related
    of_birth, of_death = (
        bool(stems & related["born"]),
        bool(stems & related["death"] or "die" in stems),
    )
    is_subject = context.in_title[sentences] @ context.keywords.weights
    return {
        "life_date": in_lead * is_subject * np.where(is_second, of_death, of_birth),
        "in_life_dates": in_lead,
        "other_life_date": in_lead & np.where(is_second, of_birth, of_death),
    }


def _in_brackets(context: QuestionContext, found: CandidateSpans) -> Bools:
    characters, places = context.characters, np.arange(len(context.characters))
    opened = np.maximum.accumulate(places * (characters == ord("(")))
    closed = np.maximum.accumulate(places * np.isin(characters, list(b")\n")))
    inside: Bools = (opened > closed)[found.starts]
    return inside


def _form(context: QuestionContext, found: CandidateSpans) -> dict[str, Array]:
    lengths, lasts = found.stops - found.firsts, found.stops - 1
    features: dict[str, Array] = {
        str(form.name).lower(): found.forms & int(form) > 0 for form in SpanForm
    }
    is_capital = context.is_capital & ~context.is_stop
    runs_on = is_capital & np.roll(is_capital, 1) & (context.starts - np.roll(context.ends, 1) == 1)
    runs_on &= ~context.is_opening
    is_verbal = context.among({w for w in context.words if w.endswith(("ed", "ly", "ing"))})
    is_verbal |= context.among(english().light_words | english().numbers | english().past_forms)
    return features | {
        "capital": is_capital[found.firsts] & is_capital[lasts],
        "part_of_name": runs_on[found.firsts] | np.append(runs_on, False)[found.stops],
        "numbers_a_name": np.roll(is_capital & ~context.is_opening, 1)[found.firsts]
        & context.is_character(found.starts - 2, string.ascii_letters)
        & context.is_character(found.starts, string.digits),
        "part_of_title": _is_within(found, found.forms & int(SpanForm.TITLE | SpanForm.QUOTED) > 0),
        "partly_capital": (found.sums(is_capital) > 0) & ~is_capital[lasts],
        "capital_by_place": context.is_opening[found.firsts] & (lengths == 1),
        "plural": context.among({w for w in context.words if w[-1] == "s" and is_plural(w)})[lasts],
        "in_digits": context.is_character(context.starts[found.firsts], string.digits),
        "ends_in_common_word": context.idf[lasts] < context.idf.max() / 3,
        "unknown_word": (context.terms == ABSENT)[context.numbers[lasts]],
        "one_word": lengths == 1,
        "many_words": lengths > 3,
        "has_month": found.sums(context.among(english().calendar) & context.is_capital) > 0,
        "has_and": found.sums(context.among({"and", "in", "on", "for"})) > 0,
        "rarity": found.sums(context.idf) / lengths / context.idf.max(),
        "verbal": found.sums(is_verbal & ~(is_capital & ~context.is_opening)) > 0,
        "is_one": context.among({"one", "1"})[found.firsts] & (lengths == 1),
    }


def _is_within(found: CandidateSpans, is_outer: Bools) -> Bools:
    firsts, stops = found.firsts[:, None], found.stops[:, None]
    starts, ends = found.firsts[is_outer], found.stops[is_outer]
    is_inside = (starts <= firsts) & (stops <= ends) & (ends - starts > stops - firsts)
    return np.asarray(is_inside.any(1))


def _surroundings(context: QuestionContext, found: CandidateSpans) -> dict[str, Array]:
    lexicon, firsts = english(), found.firsts
    is_inner = ~context.is_opening[firsts]
    # "in the Alps" is as much after "in" as "in Peru".
    articles = context.among(lexicon.cues["after_article"])
    before = firsts - 1 - (articles[firsts - 1] & is_inner)
    features: dict[str, Array] = {
        name: context.among(words).take(before, mode="wrap") & is_inner
        for name, words in lexicon.cues.items()
    }
    after = np.minimum(found.stops, len(context.starts) - 1)
    is_closed = ~context.is_character(found.ends, " -")
    is_and = context.among({"and", "or"})
    follows_comma = context.is_character(context.ends[firsts - 1], ',"') & is_inner
    leads_on = context.is_character(found.ends, ',"') | is_and[after]
    return features | {
        "after_article": articles[firsts - 1] & is_inner,
        "after_comma": follows_comma,
        "after_word": is_inner & ~follows_comma & ~context.is_stop[firsts - 1],
        "after_possessive": context.among({"s", "his", "her", "its", "their"})[firsts - 1],
        "ends_sentence": np.append(context.is_opening, True)[found.stops],
        "before_comma": context.is_character(found.ends, ","),
        "before_bracket": context.is_character(found.ends + 1, "("),
        "before_of": context.among({"of"})[after] & ~is_closed,
        "before_possessive": context.among({"s"})[after],
        "before_past": context.among(
            {w for w in context.words if w.endswith("ed")} | lexicon.past_forms
        )[after],
        "place_in_sentence": np.log1p(firsts - context.tokens.bounds[found.sentences]),
        "opens_sentence": ~is_inner | context.is_opening.take(before + 1, mode="wrap"),
        "before_be": context.among(lexicon.cues["after_be"])[after] & ~is_closed,
        "before_word": ~is_closed & ~context.is_stop[after],
        "before_punctuation": is_closed,
        "in_brackets": _in_brackets(context, found),
        "listed": (follows_comma & leads_on) | is_and[firsts - 1] | is_and[after],
    }
