"""What each mention may stand for. The variants of a name share all that is known of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from wikisense.coref.articles import Article
from wikisense.coref.grammar import (
    FEMALE,
    GROUP,
    HE,
    IT,
    MALE,
    PERSON,
    PLACE,
    SHE,
    SORT_OF_LABEL,
    THEY,
    THING,
    UNKNOWN,
    grammar,
    head_of_name,
    sort_of_name,
)
from wikisense.coref.mentions import (
    BARE,
    DATE,
    DEFINITE,
    LIST,
    NAME,
    NOBODY,
    NOUN,
    POSSESSOR,
    PRONOUN,
    SUBJECT,
    Mention,
)
from wikisense.coref.name_counts import Namesakes
from wikisense.coref.pos_lexicon import Usage
from wikisense.coref.wordnet import Entry, WordNet
from wikisense.text.lang.en import is_plural, singular

_MOST_TITLES = 16


@dataclass(slots=True)
class Referent:
    number: int  # of its first mention
    sort: int = UNKNOWN
    person: float = 0.0  # how likely it is to be one
    gender: float = 0.0  # from FEMALE to MALE
    is_plural: bool = False
    count: int = 1
    labels: list[str] = field(default_factory=list)  # the tagger's, for its first mentions
    acts: bool = False  # it is a subject or an owner, with no article before it
    titles: set[str] = field(default_factory=set)  # nouns that the text calls it by
    article: Article = Article()  # noqa: RUF009
    hearsay: tuple[str, ...] = ()  # nouns that other articles call it by, commonest first
    known_as: frozenset[str] = frozenset()  # all the wiki's nouns for it
    entry: Entry = Entry()  # noqa: RUF009


def group_names(mentions: list[Mention]) -> list[Referent]:
    """A referent for each mention. "Cobain" shares that of an earlier "Kurt Cobain"."""
    referents: list[Referent] = []
    named: dict[tuple[str, ...], Referent] = {}
    shortened: dict[tuple[str, ...], Referent] = {}
    for number, mention in enumerate(mentions):
        referent = Referent(number)
        if mention.form == NAME:
            gender = _titled_gender(mention.titles) or grammar().given_names.get(
                mention.words[0], 0.0
            ) * (len(mention.words) > 1)
            key = _key(mention.words)
            options = named.get(key), shortened.get(key), named.get((key[0], key[-1]))
            known = next((r for r in options if r and r.gender * gender >= 0), None)
            if known:
                referent, known.count = known, known.count + 1
            else:
                shortened.update(dict.fromkeys(_short_forms(key, mention), referent))
            named[key], referent.gender = referent, referent.gender or gender
            if mention.label and len(referent.labels) < _MOST_TITLES:
                referent.labels.append(mention.label)
            referent.acts |= mention.role in (SUBJECT, POSSESSOR) and mention.determiner == BARE
            referent.titles.update(mention.titles[: _MOST_TITLES - len(referent.titles)])
        referents.append(referent)
    _add_descriptions(mentions, referents)
    return referents


def _add_descriptions(mentions: list[Mention], referents: list[Referent]) -> None:
    """From "Lee, a poet," and "Lee is a poet", and from "the poet, Lee,"."""
    for number, mention in enumerate(mentions):
        if mention.described != NOBODY:
            pair = number, mention.described
            noun, name = pair if mention.form == NOUN else pair[::-1]
            head, titles = mentions[noun].words[-1], referents[name].titles
            if len(titles) < _MOST_TITLES and not is_plural(head):
                titles.add(head)


def _key(words: tuple[str, ...]) -> tuple[str, ...]:
    """U.S. is US."""
    return ("".join(words),) if all(len(word) == 1 for word in words) else words


def _titled_gender(titles: Iterable[str]) -> float:
    genders = {grammar().genders.get(title, 0.0) for title in titles} - {0.0}
    return genders.pop() if len(genders) == 1 else 0.0


def _short_forms(words: tuple[str, ...], mention: Mention) -> Iterator[tuple[str, ...]]:
    english = grammar()
    if len(words) > 1 and words[-1] in english.words["name_endings"]:
        words = words[:-1]
        yield words
    if len(words) < 2:
        return
    yield ("".join(word[0] for word in words if word not in english.symbols),)
    yield from (words[-size:] for size in (2, 3) if size < len(words))
    is_kind = sort_of_name(words) not in (UNKNOWN, PERSON)
    is_person = mention.label in (None, "PER") and mention.determiner != DEFINITE and not is_kind
    if is_person or (words[0] in english.given_names and not is_kind):
        yield from (words[:1], (words[0], words[-1]))
        if "of" not in words:
            yield words[-1:]
    elif mention.label == "ORG" and len(words) == 2 and "of" not in words:
        yield words[:1]


class Describer:
    """Fills in a referent's sort, gender and number."""

    def __init__(self, usage: Usage, namesakes: Namesakes, wordnet: WordNet | None) -> None:
        self._usage, self._namesakes, self._wordnet = usage, namesakes, wordnet

    def describe(self, mention: Mention, referent: Referent) -> None:
        if mention.form == PRONOUN:
            family = mention.pronoun.family
            referent.gender = {HE: MALE, SHE: FEMALE}.get(family, 0.0)
            referent.person = {IT: 0.0, THEY: 0.5}.get(family, 1.0)
            referent.is_plural = family == THEY
        elif mention.form == LIST:
            referent.is_plural, referent.person = True, 0.5
        elif mention.form == DATE:
            referent.sort = THING
        elif mention.form == NOUN:
            self._describe_noun(mention, referent)
        else:
            self._describe_name(mention, referent)

    def _describe_noun(self, mention: Mention, referent: Referent) -> None:
        head = mention.words[-1]
        if self._wordnet:
            compound = self._wordnet.entry("_".join((*mention.words[-2:-1], singular(head))))
            referent.entry = compound if compound.senses else self._wordnet.entry(singular(head))
        referent.sort = self._usage.sort(head)
        has_age = ("year", "old") in pairwise(mention.words)
        if not referent.sort and (referent.entry.is_person or has_age):
            referent.sort = PERSON
        referent.person = float(referent.sort == PERSON)
        referent.gender = grammar().genders.get(singular(head), 0.0)
        referent.is_plural = is_plural(head)

    def _describe_name(self, mention: Mention, referent: Referent) -> None:
        words, article, english = mention.words, referent.article, grammar()
        if self._wordnet:
            referent.entry = self._wordnet.entry("_".join(words))
        gender, is_given = self._namesakes.given_name(words[0])
        if words[0] in english.given_names:
            gender, is_given = english.given_names[words[0]], 1.0
        elif len(words) == 1:
            gender /= 2  # It may be a surname.
        titled = [sort for sort in map(self._usage.sort, sorted(referent.titles)) if sort]
        counts = self._usage.counts(words[-1])
        # Of one word that the wiki hardly knows, the tagger can only guess.
        trust = 1.0 if len(words) > 1 or counts.capital > 5 else 0.5
        not_person = article.sort if article.sort in (GROUP, PLACE) else THING
        votes = [
            *((SORT_OF_LABEL[label], trust / len(referent.labels)) for label in referent.labels),
            (PERSON, 0.4 * referent.acts),
            (article.sort, 1.2 if len(words) > 1 else 0.8),
            (PERSON, 1.5 * is_given + 0.3),
            (not_person, 1.2 * (mention.determiner == DEFINITE and not mention.titles)),
            (PLACE, 1.0 * (counts.place > 1 + counts.capital / 8)),
            (sort_of_name(words), 1.5),
            *((sort, 1.5) for sort in titled[:1]),
            *((self._usage.sort(noun), 1.0) for noun in referent.hearsay[:1]),
        ]
        totals = [sum(weight for sort, weight in votes if sort == s) for s in range(THING + 1)]
        referent.sort = max((PERSON, GROUP, PLACE, THING), key=totals.__getitem__)
        referent.person = (totals[PERSON] + 0.1) / (sum(totals[PERSON:]) + 0.3)
        if totals[referent.sort] < 0.5:
            referent.sort = UNKNOWN
        if not gender and len(words) > 1 and words[0].endswith(("a", "ine", "ette", "elle")):
            gender = FEMALE / 2
        if len(words) > 1 and abs(article.gender) > abs(gender):
            gender = article.gender
        referent.gender = (
            referent.gender or _titled_gender(referent.titles) or gender or article.gender / 2
        )
        referent.is_plural = (
            mention.determiner == DEFINITE and is_plural(words[-1]) and referent.sort != PLACE
        )
        if len(words) > 1 and referent.sort != PERSON:
            referent.titles.add(head_of_name(words))
        if len(words) > 1 and words[0] in english.words["before_names"]:
            referent.titles.add(words[0])
