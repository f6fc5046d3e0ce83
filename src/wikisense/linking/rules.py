"""What the wiki's links cannot teach about users' texts, as rules for one mention at a time.

Editors link the right person, link only what is no everyday word, and never write "Inc". The
settings here were chosen on labelled news, posts and biographies; see docs/results.md.
"""

import bisect
import functools
import math
import re
from typing import NamedTuple

from wikisense.linking.features.context import FeatureContext
from wikisense.linking.mentions.spotting import AS_WRITTEN, TRIMMED, WITHOUT_LEGAL_FORM
from wikisense.linking.mentions.words import DOT, LINE, STOP, UPPER
from wikisense.ner.rules import load_rules
from wikisense.text.lang import en, is_english
from wikisense.wikitext.rules import language_facts

# Words are a mention at all if an editor is at least this likely to link their page. Editors leave
# out what is obvious, so a name or a plain sense needs only to be this sure.
_LEAST_LINK_WORTHINESS, _OBVIOUS = 0.04, 0.7
# A word is trivial below this link probability, plus this much of the share of articles with it.
_TRIVIAL, _COMMON_WORD = 0.012, 0.05
# The least topicality in a text of up to so many words. It grows with this power of a longer one's
# length; and faster where no word nearby also stands near the links to the page.
_TOPICAL, _SHORT_TEXT = 0.007, 40
_LENGTH_POWER, _UNSUPPORTED_LENGTH_POWER = 1.3, 1.6
# Topicality grows with this power of the confidence, and up to so many times with a related entity.
_CONFIDENCE_POWER, _RELATED_FACTOR = 3, 3.0
# A word that is not the page's title must have been linked to it this often.
_OTHER_SENSE_LINKS = 2
# The least log odds of a noun. A word that follows a number this often is a unit, like "billion".
_NOUN, _UNIT = -1.5, 0.3
# What those log odds gain with the link probability, with link-worthiness, and for a phrase.
_LINK_ODDS, _WORTHINESS_ODDS, _PHRASE_ODDS = 8, 4, 2
_ABBREVIATION_BYTES = 4
# From this confidence on, a link knows better than the tagger what type a name has.
_SURE_PAGE = 0.5
# Digits, and what parts them in a date, such as the Chinese signs for year, month and day.
_DATE_SIGNS = r"[\d .,年月日]"

# The share of names, and of common words, that mean any page at all where the wiki's links leave no
# doubt. The rest are figures of speech, or things that the wiki lacks. Both were counted in a
# model-labelled sample of news.
_LITERAL_NAME, _LITERAL_CONCEPT = 0.97, 0.93
# What is left of that for a word that may end the name before it, as in "Jiangsu province".
_AFTER_NAME = 0.75
# And where no word nearby also stands near the links to the page.
_UNSUPPORTED = 0.87
# A word is a common one below this share of uses with a capital.
_COMMON = 0.5

# What a name gains in log odds: a firm with its legal form, a place with its region, a person
# without a middle name, and a name that other entities of the text link to.
_FIRM, _SPELT_OUT, _TRIMMED, _LINKED_TO = 2.0, 1.5, 3.0, 0.3
# And the best known bearer of a name, if this share of all articles link it. Editors seldom link so
# plain a meaning.
_FAMOUS, _FAMOUS_SHARE = 1.0, 0.003
# What it loses where no entity of the text links to its page: if another capitalised word follows;
# and with the log of the text's length, if nothing there is related to it.
_RUNS_ON, _UNRELATED = 2.0, 0.5
# What lowers the log odds of a namesake: a related entity in the text; words that also stand near
# the links to the page, beyond those that chance gives; and rare words of its in-links.
_RELATED, _NEARBY, _CHANCE_GAIN, _OVERLAP, _NAMESAKE_SLOPE = 5.0, 0.8, 1.5, 20.0, 2
# A surname alone is a famous bearer's by these log odds more, unless it follows "Mr" or the like.
_BARE_SURNAME, _COURTESY_LETTERS = 4.0, 3


class Best(NamedTuple):
    """The features that the rules read, of one mention and its best candidate.

    Each field is named as in `features/table.py`. A rule may read any other once it is listed here.
    """

    after_numbers: float
    articles_using: float
    bytes: float
    capital_1_after: float
    capital_before: float
    capital_share: float
    case: float
    has_qualifier: float
    inlink_overlap_max: float
    inlinks: float
    inlinks_share: float
    is_full_personal_name: float
    is_name: float
    is_plain_sense: float
    is_spelt_out: float
    link_probability: float
    links_as_spelt: float
    links_from_entities: float
    links_other_case: float
    links_same_case: float
    marks_after: float
    name_form: float
    namesake_odds: float
    nearby_gain_sum: float
    nearby_hits: float
    noun_odds: float
    page_label: float
    passage_words: float
    relatedness_max: float
    tagger_label: float  # 0 where the mention touches no name of the tagger's
    title_in_any_case: float
    title_in_case: float
    title_terms_other: float
    words: float


def name_confidence(context: FeatureContext, at: int, best: Best, odds: float) -> float:
    """From the log odds that the trees give."""
    if best.is_full_personal_name:
        odds -= _namesake_doubt(best, 0)
    elif best.words == 1 and best.tagger_label == context.names.code("PER"):
        odds -= _namesake_doubt(best, 0 if _follows_courtesy(context, at) else _BARE_SURNAME)
    is_organisation = best.page_label == best.tagger_label == context.names.code("ORG")
    if best.name_form == WITHOUT_LEGAL_FORM and (best.title_in_case or is_organisation):
        odds += _FIRM * best.inlinks_share
    if best.inlinks >= _FAMOUS_SHARE * context.store.pages.article_count:
        odds += _FAMOUS * best.inlinks_share
    odds += _SPELT_OUT * best.is_spelt_out + _TRIMMED * (best.name_form == TRIMMED)
    odds += _LINKED_TO * min(best.links_from_entities, 2)
    runs_on = best.capital_1_after > 0 and best.case == UPPER and best.name_form == AS_WRITTEN
    if not best.links_from_entities:
        doubt = _UNRELATED * (not best.relatedness_max) * math.log(_length(best))
        odds -= _RUNS_ON * runs_on + doubt
    return _LITERAL_NAME * (1 + math.tanh(odds / 2)) / 2


def concept_confidence(best: Best, confidence: float) -> float:
    """From the confidence that the trees give, which is for words that an editor chose to link."""
    confidence *= _AFTER_NAME if best.capital_before else 1
    return _LITERAL_CONCEPT * confidence * (1 if best.nearby_hits else _UNSUPPORTED)


def _follows_courtesy(context: FeatureContext, at: int) -> bool:
    doc, first = context.doc, context.spots.firsts.item(at)
    if doc.gaps.item(first) not in (0, DOT):
        return False
    return doc.spelt(first - 1, first)[0].lower() in _courtesy_titles(context.store.site.lang)


@functools.cache
def _courtesy_titles(lang: str) -> set[str]:
    titles = load_rules(lang).language["personal_titles"]
    return {title.lower() for title in titles if len(title) <= _COURTESY_LETTERS}


def _namesake_doubt(best: Best, allowance: float) -> float:
    """What a person's name loses in log odds, as it may be an unknown namesake's."""
    fit = max(best.nearby_gain_sum - _CHANCE_GAIN, 0)
    support = _RELATED * best.relatedness_max + _NEARBY * fit
    support += _OVERLAP * best.inlink_overlap_max * best.is_full_personal_name
    return math.log1p(math.exp(_NAMESAKE_SLOPE * (best.namesake_odds - allowance - support)))


def is_mention(best: Best, worthiness: float, confidence: float, judges_names: bool) -> bool:
    is_obvious = (best.is_name > 0 or best.is_plain_sense > 0) and confidence >= _OBVIOUS
    is_tagged = judges_names and best.tagger_label > 0
    return is_tagged or is_obvious or worthiness >= _LEAST_LINK_WORTHINESS


def is_trivial(link_probability: float, share_of_articles: float) -> bool:
    """As "week" and "company" are, in any text."""
    return link_probability < _TRIVIAL + _COMMON_WORD * share_of_articles


def is_topical_noun(best: Best, worthiness: float, confidence: float, articles: int) -> bool:
    """A sentence is about its few nouns. A long text uses most of its nouns in passing."""
    if is_trivial(best.link_probability, best.articles_using / articles):
        return False
    # An everyday word does not mean a song or a series that is named after it.
    if best.page_label > 0 and best.capital_share < _COMMON and not best.links_as_spelt:
        return False
    links = (
        best.links_as_spelt + best.links_same_case + best.links_other_case * (best.case == UPPER)
    )
    if not best.is_plain_sense and links < _OTHER_SENSE_LINKS:
        return False
    # A phrase, or a word that is often a link, is seldom a verb.
    odds = best.noun_odds + _LINK_ODDS * best.link_probability + _WORTHINESS_ODDS * worthiness
    if odds + _PHRASE_ODDS * (best.words > 1) <= _NOUN or best.after_numbers >= _UNIT:
        return False
    topicality = math.sqrt(worthiness * best.link_probability) * confidence**_CONFIDENCE_POWER
    topicality *= _RELATED_FACTOR**best.relatedness_max
    power = _LENGTH_POWER if best.nearby_hits else _UNSUPPORTED_LENGTH_POWER
    return bool(topicality >= _TOPICAL * _length(best) ** power)


def _length(best: Best) -> float:
    """How many short texts the passage is worth."""
    return max(best.passage_words / _SHORT_TEXT, 1)


def is_personal_title(context: FeatureContext, at: int, best: Best) -> bool:
    """A capitalised word that is no name, just before a person's: "Mayor Lee", or "Sen. Lee"."""
    is_abbreviation = best.marks_after == DOT and best.bytes <= _ABBREVIATION_BYTES
    if best.tagger_label or best.case != UPPER or (best.marks_after and not is_abbreviation):
        return False
    names = context.names
    return context.spots.stops[at] in names.firsts[names.are("PER")]


def is_exclamation(context: FeatureContext, at: int, best: Best) -> bool:
    """A word that punctuation sets off, and that is a greeting; or a common one that is a whole
    sentence, like "Urgent!"."""
    if not best.marks_after or best.words > 1:
        return False
    first = context.spots.firsts.item(at)
    before, after = context.doc.gaps.item(first), int(best.marks_after)
    if before & (DOT | STOP | LINE) and after & (DOT | STOP) and best.capital_share < _COMMON:
        return best.passage_words > 1
    if best.tagger_label and (best.is_spelt_out or not before):
        return False
    word = context.doc.spelt(first, first + 1)[0].lower()
    is_listed = word in en.GREETINGS or word in en.INTERJECTIONS
    return is_listed and is_english(context.store.site.lang)


def is_in_quantity(context: FeatureContext, at: int, best: Best) -> bool:
    """Whether it lies in a date, a time or an amount; or, like "on Monday", runs into one without
    being a title, as "September 11 attacks" is."""
    starts, ends = context.names.quantities
    start, end = context.spots.starts.item(at), context.spots.ends.item(at)
    place = bisect.bisect_right(ends, start)
    if place == len(starts) or starts[place] >= end:
        return False
    is_inside = starts[place] <= start and end <= ends[place]
    return is_inside or not (best.title_in_any_case or best.tagger_label)


def has_page_type(context: FeatureContext, best: Best, confidence: float) -> bool:
    """Whether the page's type overrules the tagger's, as for "Chrome" tagged as a person.

    The tagger alone can tell an adjective, which is MISC, and a place that stands for its team.
    """
    if best.page_label <= 0 or best.page_label == best.tagger_label or confidence < _SURE_PAGE:
        return False
    code = context.names.code
    is_metonym = {best.page_label, best.tagger_label} == {code("LOC"), code("ORG")}
    return not is_metonym and best.tagger_label != code("MISC")


def in_usual_spelling(context: FeatureContext, at: int, best: Best, candidate: int) -> int:
    """The candidate; or its twin with brackets, where a slice has both "Java programming language"
    and "Java (programming language)"."""
    if not best.title_terms_other or best.has_qualifier or not len(context.tables.targets):
        return candidate
    title_of, (offsets, pages) = context.store.pages.titles.strings.text, context.candidates[:2]
    title = title_of(pages.item(candidate))
    for other in range(offsets.item(at), offsets.item(at + 1)):
        spelt = title_of(pages.item(other))
        if spelt.endswith(")") and spelt[:-1].replace(" (", " ") == title:
            return other
    return candidate


def is_date_or_number(context: FeatureContext, candidate: int) -> bool:
    """Older articles link every date, but no reader takes "10 May" or "1953" for an entity."""
    title = context.store.pages.titles.strings.text(context.candidates.pages.item(candidate))
    return _date_pattern(context.store.site.lang).fullmatch(title) is not None


@functools.cache
def _date_pattern(lang: str) -> re.Pattern[str]:
    months = language_facts(lang).get("words", {}).get("month", {}).values()
    words = load_rules(lang).quantities
    joiners = [f"{joiner} " for joiner in words["date_joiners"]]
    parts = "|".join([_DATE_SIGNS, *map(re.escape, [*months, *words["weekdays"], *joiners])])
    return re.compile(f"(?:{parts})+", re.IGNORECASE)
