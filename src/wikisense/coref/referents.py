"""What each mention may stand for. The variants of a name share all that is known of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from wikisense.coref.articles import ArticleProfile
from wikisense.coref.grammar import (
    CLASS_OF_LABEL,
    FEMALE,
    GROUP,
    HE,
    IT,
    MALE,
    PERSON,
    PLACE,
    SHE,
    THEY,
    THING,
    UNKNOWN,
    class_of_name,
    grammar,
    head_of_name,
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
    CorefMention,
)
from wikisense.coref.name_counts import NameCounts
from wikisense.coref.pos_lexicon import PosLexicon
from wikisense.coref.pos_tags import PosTags
from wikisense.coref.wordnet import NounSenses, WordNet
from wikisense.linking.name_variants import Form, acronyms, bare_name, form_of, short_forms
from wikisense.text.lang.en import is_plural, singular

_MOST_TITLES = 16
# How likely a noun is to mean a person, if it speaks, and if its use in the wiki suggests so.
_SPEAKER_IS_PERSON, _GUESSED_PERSON = 0.5, 0.7


@dataclass(slots=True)
class Referent:
    """What is known of a mention's referent before any pair is scored."""

    number: int  # of its first mention
    semantic_class: int = UNKNOWN
    person: float = 0.0  # how likely it is to be one
    gender: float = 0.0  # from FEMALE to MALE
    is_plural: bool = False
    count: int = 1
    labels: list[str] = field(default_factory=list)  # the tagger's, for its first mentions
    acts: bool = False  # it is a subject or an owner, with no article before it
    titles: set[str] = field(default_factory=set)  # nouns that the text calls it by
    article: ArticleProfile = ArticleProfile()  # noqa: RUF009
    hearst_nouns: tuple[str, ...] = ()  # nouns that other articles call it by, commonest first
    known_as: frozenset[str] = frozenset()  # all the wiki's nouns for it
    entry: NounSenses = NounSenses()  # noqa: RUF009


def group_names(mentions: list[CorefMention], entity_ids: dict[int, str]) -> list[Referent]:
    """A referent for each mention. "Cobain" shares that of an earlier "Kurt Cobain".

    So do names with one id in `entity_ids`, such as "America" and "the United States". A title or
    first name of the other gender keeps two names apart.
    """
    referents: list[Referent] = []
    named: dict[tuple[str, ...], Referent] = {}
    shortened: dict[tuple[str, ...], Referent] = {}
    of_entity: dict[str | None, Referent] = {}
    for number, mention in enumerate(mentions):
        referent = Referent(number)
        if mention.form == NAME:
            gender = _titled_gender(mention.titles) or grammar().given_names.get(
                mention.words[0], 0.0
            ) * (len(mention.words) > 1)
            key, entity = form_of(mention.words), entity_ids.get(number)
            ends = key[0], key[-1]
            options = named.get(key), shortened.get(key), named.get(ends), of_entity.get(entity)
            known = next((r for r in options if r and r.gender * gender >= 0), None)
            if known:
                referent, known.count = known, known.count + 1
            else:
                shortened.update(dict.fromkeys(_short_forms(key, mention), referent))
            named[key], referent.gender = referent, referent.gender or gender
            if entity:
                of_entity.setdefault(entity, referent)
            if mention.label and len(referent.labels) < _MOST_TITLES:
                referent.labels.append(mention.label)
            referent.acts |= mention.role in (SUBJECT, POSSESSOR) and mention.determiner == BARE
            referent.titles.update(mention.titles[: _MOST_TITLES - len(referent.titles)])
        referents.append(referent)
    _add_descriptions(mentions, referents)
    return referents


def _add_descriptions(mentions: list[CorefMention], referents: list[Referent]) -> None:
    """From "Lee, a poet," and "Lee is a poet", and from "the poet, Lee,"."""
    for number, mention in enumerate(mentions):
        if mention.described != NOBODY:
            pair = number, mention.described
            noun, name = pair if mention.form == NOUN else pair[::-1]
            head, titles = mentions[noun].words[-1], referents[name].titles
            if len(titles) < _MOST_TITLES and not is_plural(head):
                titles.add(head)


def _titled_gender(titles: Iterable[str]) -> float:
    genders = {grammar().genders.get(title, 0.0) for title in titles} - {0.0}
    return genders.pop() if len(genders) == 1 else 0.0


def _short_forms(words: Form, mention: CorefMention) -> set[Form]:
    """The shorter forms by which the text may go on to call a name."""
    english = grammar()
    if len(words) > 1 and words[-1] in english.words["generations"]:
        words = words[:-1]
    # The shared matcher tells the "of" in a name by its lower case.
    cased = [word if word in english.closed_class else word.capitalize() for word in words]
    is_personal = mention.label in (None, "PER") and mention.determiner != DEFINITE
    is_person = class_of_name(words) in (UNKNOWN, PERSON) and (
        is_personal or words[0] in english.given_names
    )
    forms = {words, form_of(bare_name(cased)), *acronyms(cased)}
    if is_person or mention.label == "ORG":
        forms.update(short_forms(cased, "PER" if is_person else "ORG"))
    # "Aragon" is not short for "Catherine of Aragon".
    return forms - {words[-1:]} if "of" in words else forms


def mark_speakers(tags: PosTags, mentions: list[CorefMention], referents: list[Referent]) -> None:
    """In "the head of Google said she", a noun of no known class is likely to be a person."""
    speaking = grammar().words["speaking"]
    for mention, referent in zip(mentions, referents, strict=True):
        is_unknown = mention.form == NOUN and referent.semantic_class == UNKNOWN
        if is_unknown and mention.complement and tags.word(mention.last + 1) in speaking:
            referent.person = _SPEAKER_IS_PERSON


def _is_surely_no_person(referent: Referent, words: tuple[str, ...]) -> bool:
    """The wiki knows it as a body or place, and the text agrees. Such a name is never "she"."""
    known = referent.article.semantic_class
    is_agreed = known == referent.semantic_class or class_of_name(words) == referent.semantic_class
    is_personal = "PER" in referent.labels or words[0] in grammar().given_names
    return referent.semantic_class in (GROUP, PLACE) and is_agreed and not is_personal


class AgreementGuesser:
    """Fills in a referent's semantic class, gender and number."""

    def __init__(
        self, lexicon: PosLexicon, name_counts: NameCounts, wordnet: WordNet | None
    ) -> None:
        self._lexicon, self._name_counts, self._wordnet = lexicon, name_counts, wordnet

    def fill_in(self, mention: CorefMention, referent: Referent) -> None:
        if mention.form == PRONOUN:
            family = mention.pronoun.family
            referent.gender = {HE: MALE, SHE: FEMALE}.get(family, 0.0)
            referent.person = {IT: 0.0, THEY: 0.5}.get(family, 1.0)
            referent.is_plural = family == THEY
        elif mention.form == LIST:
            referent.is_plural, referent.person = True, 0.5
        elif mention.form == DATE:
            referent.semantic_class = THING
        elif mention.form == NOUN:
            self._describe_noun(mention, referent)
        else:
            self._describe_name(mention, referent)

    def _describe_noun(self, mention: CorefMention, referent: Referent) -> None:
        head = mention.words[-1]
        if self._wordnet:
            compound = self._wordnet.entry("_".join((*mention.words[-2:-1], singular(head))))
            referent.entry = compound if compound.senses else self._wordnet.entry(singular(head))
        referent.semantic_class = self._lexicon.semantic_class(head)
        has_age = ("year", "old") in pairwise(mention.words)
        if not referent.semantic_class and (referent.entry.is_person or has_age):
            referent.semantic_class = PERSON
        is_listed = singular(head) in grammar().classes or singular(head) in grammar().kinds
        # A guess is not firm enough to rule out "it": "the supplier" may be a firm.
        sureness = 1.0 if is_listed or has_age else _GUESSED_PERSON
        referent.person = sureness * (referent.semantic_class == PERSON)
        referent.gender = grammar().genders.get(singular(head), 0.0)
        referent.is_plural = is_plural(head)

    def _describe_name(self, mention: CorefMention, referent: Referent) -> None:
        words, article, english = mention.words, referent.article, grammar()
        if self._wordnet:
            referent.entry = self._wordnet.entry("_".join(words))
        if words[0] in english.given_names:
            gender, is_given = english.given_names[words[0]], 1.0
        else:
            gender, is_given = self._name_counts.given_name(words[0])
            gender /= 2 if len(words) == 1 else 1  # One word may be a surname.
        titled = [
            semantic_class
            for semantic_class in map(self._lexicon.semantic_class, sorted(referent.titles))
            if semantic_class
        ]
        counts = self._lexicon.counts(words[-1])
        # Of one word that the wiki hardly knows, the tagger can only guess.
        trust = 1.0 if len(words) > 1 or counts.capital > 5 else 0.5
        not_person = article.semantic_class if article.semantic_class in (GROUP, PLACE) else THING
        # As in "Lake Victoria".
        starts_with_kind = len(words) > 1 and words[0] in english.words["before_names"]
        # Each clue votes for a semantic class.
        votes = [
            *((CLASS_OF_LABEL[label], trust / len(referent.labels)) for label in referent.labels),
            (PERSON, 0.4 * referent.acts),
            (article.semantic_class, 1.2 if len(words) > 1 else 0.8),
            (PERSON, 1.5 * is_given + 0.3),
            (not_person, 1.2 * (mention.determiner == DEFINITE and not mention.titles)),
            (PLACE, 1.0 * (counts.place > 1 + counts.capital / 8)),
            (class_of_name(words), 1.5),
            (self._lexicon.semantic_class(words[0]), 1.5 * starts_with_kind),
            *((semantic_class, 1.5) for semantic_class in titled[:1]),
        ]
        totals = [0.0] * (THING + 1)
        for semantic_class, weight in votes:
            totals[semantic_class] += weight
        referent.semantic_class = max((PERSON, GROUP, PLACE, THING), key=totals.__getitem__)
        referent.person = (totals[PERSON] + 0.1) / (sum(totals[PERSON:]) + 0.3)
        if _is_surely_no_person(referent, words):
            referent.person = 0.0
        if totals[referent.semantic_class] < 0.5:
            referent.semantic_class = UNKNOWN
        if len(words) > 1 and abs(article.gender) > abs(gender):
            gender = article.gender
        referent.gender = (
            referent.gender or _titled_gender(referent.titles) or gender or article.gender / 2
        )
        referent.is_plural = (
            mention.determiner == DEFINITE
            and is_plural(words[-1])
            and referent.semantic_class != PLACE
        )
        if len(words) > 1 and referent.semantic_class != PERSON:
            referent.titles.add(head_of_name(words))
        if starts_with_kind:
            referent.titles.add(words[0])
