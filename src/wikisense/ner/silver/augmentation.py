"""Makes the wiki's sentences look like other text: news, headlines, posts and short notes.

Every word that goes into a sentence comes from the wiki, so this works in any language.
"""

import random
import re
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32
from wikisense.ner.rules import Rules, stored_rules
from wikisense.ner.tagger.quantities import Span
from wikisense.ner.tagger.word_counting import CountedWords
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT
from wikisense.store.types import CERTAIN, COMMON, PageTypes, first_types, gazetteers, is_held_out
from wikisense.text.phrases import HashedTexts, whole_phrases
from wikisense.text.qualifiers import without_qualifiers

# A sentence is a list of pieces of text, each with its label, or with "" if it is no name.
Piece = tuple[str, str]

# How often each change is made: to a name of a fitting type, or to a sentence.
RATES = {
    "swap": 0.2,  # another name of the same type
    "famous": 0.06,  # a well-known organisation
    "hyphenated": 0.04,  # one with a hyphen
    "unknown": 0.04,  # an unknown word for a person, a place or a thing
    "stranger": 0.03,  # two unknown words for a person
    "composed": 0.15,  # common words, and a head of names of the type
    "linked": 0.4,  # "of" in such a name, where its head comes first
    "numbered": 0.02,  # "Abc-12" for a thing
    "syllable": 0.02,  # "-abc" after a person
    "surname": 0.15,
    "forename": 0.04,
    "title": 0.15,  # "Defence Minister" before a person
    "employer": 0.3,  # a name before that title
    "job": 0.3,  # that title in lower case: "Acme spokeswoman"
    "portfolio": 0.15,  # "Minister of Defence" in place of that
    "officer": 0.03,  # "Chairman of" before an organisation
    "brand": 0.15,  # an unknown word for an organisation
    "suffix": 0.3,  # "Inc" after that word
    "compound": 0.1,  # a common word joined to that word: "ZorpSoft"
    "acronym": 0.08,  # "(ABC)" after an organisation
    "subject": 0.1,  # an organisation where a person was
    "namesake": 0.015,  # an organisation whose name is also a word or a place, as "Shell" is
    "pair": 0.04,  # "Lima-Quito"
    "route": 0.03,  # such a pair where a word like "French" was: "the Lima-Quito train"
    "clause": 0.15,  # a few words around a name, as a sentence
    "fragment": 0.3,  # one more sentence, which starts at a common word: "Press the button."
    "modifier": 0.25,  # a firm's namesake before that word, if it is no verb: "Shell design"
    "label": 0.06,  # a word of that fragment with a capital, as a manual has
    "capital": 0.03,  # a common word with a capital
    "dateline": 0.02,
    "headline": 0.03,
    "upper": 0.015,
    "lower": 0.04,
    "tokenised": 0.3,  # spaces around hyphens
}
_EXTRA_VARIANTS = 2
_SWAPPED = ("PER", "ORG", "LOC", "MISC")
_SURE = 0.85 * CERTAIN
_MOST_TITLES, _MOST_NOUNS = 60_000, 3000
_NAME = re.compile(r"[^\W\d_][\w.'&-]*(?: [\w.'&-]+){0,5}")
_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
_LONG_WORD = re.compile(r"\b[^\W\d_]{4,}")


class Stock(NamedTuple):
    """Words and names from the wiki, to put into sentences. The commoner ones are repeated."""

    names: dict[str, list[str]]  # by label
    hyphenated: dict[str, list[str]]
    places: list[str]  # well-known ones
    firms: list[str]  # well-known organisations
    titles: list[str]  # words that stand before people's names
    nouns: list[str]  # common words that the names of organisations have
    heads: dict[str, list[str]]  # words that say what a name names, as "Bank" does; by label
    rare_words: list[str]  # from names of any type
    namesakes: list[str]  # short names of organisations that also mean something else
    modifiers: list[str]  # those of them that are mostly common words
    non_verbs: frozenset[str]  # words that seldom follow a name
    homonyms: frozenset[str]  # words in lower case that are names with a capital
    linker: str  # the language's word for "of", if the rules have it
    is_head_first: bool  # whether a head starts its name
    has_title_case: bool  # whether the language gives capitals to common words in titles and labels


def stock_of(store: Store, counted: CountedWords) -> Stock:
    """Draw a bounded sample, leaving out the held-out articles."""
    rules, counts = stored_rules(store), counted.counts
    types, draw = first_types(store), np.random.default_rng(0)

    def names_of(label: str, fewest_links: int, sureness: float = _SURE) -> list[str]:
        is_sure = (types.codes == rules.code(label)) & (types.confidences > sureness)
        pages = np.flatnonzero(is_sure & (np.diff(store.links.incoming.offsets) >= fewest_links))
        pages = np.sort(draw.permutation(pages[~is_held_out(store, pages)])[:_MOST_TITLES])
        titles = without_qualifiers(store.pages.titles.strings.take(pages)).texts()
        return [title for title in titles if _is_plain_name(title, label, rules)]

    def words_by(weights: np.ndarray, count: int) -> list[str]:
        if not weights.any():
            return []
        entries = draw.choice(len(weights), count, p=weights / weights.sum())
        return [word.capitalize() for word in counted.words.texts_of(entries)]

    small, capital = counts.cases.T.astype(np.float64)
    in_titles, organisation = counts.in_titles.sum(axis=1), rules.code("ORG")
    in_firms = counts.in_titles[:, organisation] * (organisation != ABSENT)
    bearers = counts.before_links[:, rules.code("PER")] * counts.is_personal_title.astype(float)

    is_head_first = rules.language["head"] == "first"

    def heads_of(label: str) -> list[str]:
        own = counts.in_titles[:, rules.code(label)] * (label != "PER" and label in rules.labels)
        is_head = (counts.title_edges[:, 0 if is_head_first else 1] > 0.4 * in_titles) & (
            own > 0.7 * in_titles
        )
        is_word = (small > 0) | (label == "ORG")
        return words_by(np.sqrt(own) * (is_head & is_word & (own > 3)), _MOST_NOUNS)

    is_long = counted.words.lengths > 3
    rare_words = words_by(1.0 * ((in_titles == 1) & (small == 0) & (capital < 3) & is_long), 20_000)
    namesakes, modifiers, homonyms = _words_that_are_names(store, counted, types, organisation)
    is_non_verb = np.isin(counts.after_capitals, (1, 2)) & (small >= 20)
    names = {label: names_of(label, 0) for label in _SWAPPED}
    return Stock(
        names,
        {label: [t for t in own if "-" in t and t.count(" ") < 2] for label, own in names.items()},
        names_of("LOC", 10),
        names_of("ORG", 10, CERTAIN / 2),
        words_by(np.sqrt(bearers), _MOST_NOUNS) + rules.language["personal_titles"] * 10,
        words_by(np.sqrt(in_firms) * ((small > capital) & is_long), _MOST_NOUNS),
        {label: heads_of(label) for label in _SWAPPED},
        [word for word in rare_words if word.isalpha()],
        namesakes,
        modifiers,
        frozenset(counted.words.texts_of(np.flatnonzero(is_non_verb))),
        homonyms,
        next(iter(rules.language["linkers"]), ""),
        is_head_first,
        rules.language["title_case"],
    )


def _words_that_are_names(
    store: Store, counted: CountedWords, types: PageTypes, organisation: int
) -> tuple[list[str], list[str], frozenset[str]]:
    """The namesakes, modifiers and homonyms of a `Stock`."""
    names, each = gazetteers(store)[0], np.arange(len(counted.hashes) + 1)
    phrases = whole_phrases(names.slots, HashedTexts(counted.hashes, each))
    known = np.flatnonzero(phrases != ABSENT)
    phrases, (small, capital) = phrases[known], counted.counts.cases[known].T
    is_homonym = (names.codes[phrases] != COMMON) & (names.supports[phrases] >= 2)
    is_homonym &= small > 0.05 * capital
    is_firm, is_impure = (
        names.codes[phrases] == organisation,
        names.purities[phrases] < 0.6 * CERTAIN,
    )
    is_mixed = np.where(small > 0.05 * capital, is_homonym & is_firm, is_impure)
    is_mixed &= (capital > 0.04 * small) & ~counted.counts.is_personal_title[known]
    return (
        _of_organisations(store, phrases[is_mixed], types, organisation),
        _of_organisations(store, phrases[is_mixed & (small > capital)], types, organisation),
        frozenset(counted.words.texts_of(known[is_homonym])),
    )


def _of_organisations(store: Store, phrases: I32, types: PageTypes, organisation: int) -> list[str]:
    """The spellings of these phrases that link to an organisation often, and for a fair share."""
    names = store.phrases.names.take(phrases).ids
    entries = store.names.pages.take(names)
    links = (entries.values >> COUNT_SHIFT) * ~is_held_out(store, entries.ids)
    is_own = (types.codes == organisation)[entries.ids] & (types.confidences[entries.ids] > _SURE)
    own, every = (np.bincount(entries.entry_rows(), n, len(names)) for n in (links * is_own, links))
    repeats = np.sqrt(own).astype(np.int64) * ((own >= 2) & (own >= 0.25 * every))
    chosen = store.names.table.strings.texts_of(names.repeat(repeats))
    return [name for name in chosen if name.istitle() and name.isalpha()]


def _is_plain_name(title: str, label: str, rules: Rules) -> bool:
    """Not such as "Henry I of France" or "Norse mythology", which text would seldom have whole."""
    if not _NAME.fullmatch(title) or title.startswith("The "):
        return False
    words = title.split()
    if label == "PER" and not set(words).isdisjoint(rules.language["linkers"]):
        return False
    return not (rules.language["title_case"] and words[-1].islower())


class Augmenter:
    """Changes sentences at random. The same seed gives the same changes."""

    def __init__(self, stock: Stock, seed: int) -> None:
        self._stock, self._random = stock, random.Random(seed)
        self._famous = set(stock.places)

    def vary_all(
        self, texts: list[str], spans: list[list[Span]]
    ) -> tuple[list[str], list[list[Span]]]:
        """A variant of each sentence, which may be the sentence itself, with its names."""
        varied = []
        for text, names in zip(texts, spans, strict=True):
            pieces = _pieces(text, names)
            # An encyclopaedia names fewer organisations than other text does.
            count = 1 + _EXTRA_VARIANTS * any(label == "ORG" for _, _, label in names)
            varied += [_joined(self._vary(pieces)) for _ in range(count)]
            if self._does("fragment") and (fragment := self._fragment(pieces)):
                varied.append(_joined(fragment))
        return [text for text, _ in varied], [names for _, names in varied]

    def _vary(self, pieces: list[Piece]) -> list[Piece]:
        if len(pieces) > 1 and self._does("clause"):
            pieces = self._clause(pieces)
        varied: list[Piece] = []
        for text, label in pieces:
            if label in _SWAPPED:
                varied += self._name(text, label, varied[-1][0])
            else:
                varied.append((text if label else self._plain(text), label))
        return self._restyled(varied)

    def _does(self, change: str, times: int = 1) -> bool:
        return self._random.random() < times * RATES[change]

    def _any(self, choices: list[str], default: str = "") -> str:
        return choices[int(self._random.random() * len(choices))] if choices else default

    def _clause(self, pieces: list[Piece]) -> list[Piece]:
        """From one name to a later name or word, with a full stop."""
        first = self._random.randrange(1, len(pieces), 2)
        kept = pieces[first : first + 3]
        words = kept[1][0].split(" ")
        if len(words) < 3 or words[0] not in ("", "'s"):
            return pieces
        if len(words) > 5 or len(kept) < 3:
            kept[1:] = [(" ".join(words[: self._random.randint(2, 6)]).rstrip(" .,;:("), "")]
        return [("", ""), *kept, (".", "")]

    def _fragment(self, pieces: list[Piece]) -> list[Piece]:
        """A few words from a common one on. A wiki's sentences seldom start with a verb or noun."""
        first = self._random.randrange(0, len(pieces), 2)
        words = pieces[first][0].split(" ")
        places = [at for at, word in enumerate(words[:-1]) if len(word) > 3 and word.isalpha()]
        if not (places := [at for at in places if words[at] in self._stock.homonyms] or places):
            return []
        start = self._random.choice(places)
        stop = start + self._random.randint(2, 6)
        kept, name = words[start:stop], pieces[first + 1 : first + 2] * (stop >= len(words))
        text = " ".join(kept)
        if kept[0] in self._stock.non_verbs and self._stock.modifiers and self._does("modifier"):
            text = f"{self._any(self._stock.modifiers)} {text}"
        elif self._does("label"):
            text = self._with_capital(text)
        text = text[0].upper() + text[1:]
        return [(text if name else text.rstrip(" .,;:("), ""), *name, (".", "")]

    def _made_up_word(self) -> str:
        """Halves of two rare words, which together the wiki does not have."""
        one, other = self._random.choices(self._stock.rare_words, k=2)
        return one[: len(one) // 2] + other[len(other) // 2 :]

    def _name(self, text: str, label: str, before: str) -> list[Piece]:
        stock = self._stock
        if label == "LOC" and text in self._famous:
            # A country acts and speaks. An unknown word that does so is seldom a place.
            return self._pair(text) if self._does("pair") else [(text, label)]
        if label == "MISC" and " " not in text and stock.places and self._does("route"):
            return self._pair(self._any(stock.places))
        # Only at a sentence's start does a capital leave "Shell" in doubt.
        if (
            label in ("PER", "ORG")
            and stock.namesakes
            and self._does("namesake", 1 if before else 6)
        ):
            return [(self._any(stock.namesakes), "ORG")]
        if label == "PER" and not before and stock.firms and self._does("subject"):
            firms = self._random.choice((stock.firms, stock.rare_words))
            return self._organisation(self._any(firms, text))
        text = self._other_name(text, label)
        if label == "PER":
            return self._person(text, before)
        return self._organisation(text) if label == "ORG" else [(text, label)]

    def _pair(self, place: str) -> list[Piece]:
        return [(place, "LOC"), ("-", ""), (self._any(self._stock.places), "LOC")]

    def _other_name(self, text: str, label: str) -> str:
        """Perhaps another name of the same type."""
        stock = self._stock
        if self._does("hyphenated"):
            return self._any(stock.hyphenated[label], text)
        if label == "MISC" and self._does("numbered"):
            word = self._any(stock.rare_words, text)
            return f"{self._random.choice((word, word[:5].upper()))}-{self._random.randint(1, 99)}"
        if stock.heads[label] and " " in text and self._does("composed"):
            first = self._any(self._random.choice((stock.nouns, stock.rare_words, stock.places)))
            nouns = [self._any(stock.nouns) for _ in range(self._random.randrange(3))]
            return self._headed([first, *nouns], label)
        if self._does("unknown"):
            return self._any(stock.rare_words, text)
        return (
            self._any(stock.names[label], text) if label != "MISC" and self._does("swap") else text
        )

    def _headed(self, words: list[str], label: str) -> str:
        """These words with a head: "Zorp Bank", or else "Banco Zorp" or "Banco de Zorp"."""
        stock, words = self._stock, [*words, self._any(self._stock.heads[label])]
        if stock.is_head_first:
            words.reverse()
            words.insert(-1, stock.linker * self._does("linked"))
        return " ".join(filter(None, words))

    def _person(self, text: str, before: str) -> list[Piece]:
        stock, last = self._stock, text.rpartition(" ")[2]
        if text.istitle() and len(last) > 3 and self._does("surname"):
            text = last
        elif text.istitle() and text.count(" ") == 1 and self._does("forename"):
            text = text.partition(" ")[0]
        elif stock.rare_words and self._does("stranger"):
            text = f"{self._made_up_word()} {self._made_up_word()}"
        elif text.count(" ") == 1 and self._does("syllable"):
            text += f"-{self._any(stock.rare_words, last)[: self._random.randint(2, 4)].lower()}"
        if not (stock.titles and self._does("title")) or (
            before[-2:-1].isalpha() and before.split()[-1].istitle()
        ):
            return [(text, "PER")]
        nouns = [self._any(stock.nouns) for _ in range(self._random.choice((0, 0, 1, 1, 2)))]
        title = " ".join([*filter(None, nouns), self._any(stock.titles)])
        if stock.linker and self._does("portfolio"):
            label = self._random.choice(("", "", "LOC", "ORG"))
            field = self._any({"": stock.nouns, "LOC": stock.places}.get(label, stock.names["ORG"]))
            return [
                (f"{title} {stock.linker} ", ""),
                (field, label if field else ""),
                (" ", ""),
                (text, "PER"),
            ]
        if not self._does("employer"):
            return [(f"{title} ", ""), (text, "PER")]
        label = self._random.choice(("ORG", "ORG", "LOC"))
        firms = self._random.choice((stock.firms, stock.names["ORG"], stock.rare_words))
        employer = self._any(stock.places if label == "LOC" else firms)
        if label == "ORG" and stock.rare_words and self._does("stranger", 6):
            employer = self._made_up_word()
        title = title.lower() if self._does("job") else title
        return [(employer, label if employer else ""), (f" {title} ", ""), (text, "PER")]

    def _organisation(self, text: str) -> list[Piece]:
        stock = self._stock
        if self._does("famous"):
            text = self._any(stock.firms, text)
        elif self._does("brand"):
            text = self._any(stock.rare_words, text)
            if self._does("compound"):
                text += self._any(stock.nouns)
            elif stock.heads["ORG"] and self._does("suffix"):
                text = self._headed([text], "ORG")
        initials = "".join(word[0] for word in text.split() if word[0].isupper())
        if len(initials) > 2 and self._does("acronym"):
            return [(text, "ORG"), (" (", ""), (initials, "ORG"), (")", "")]
        if stock.linker and self._does("officer"):
            return [(f"{self._any(stock.titles)} {stock.linker} ", ""), (text, "ORG")]
        return [(text, "ORG")]

    def _plain(self, text: str) -> str:
        return self._with_capital(text) if self._does("capital") else text

    def _with_capital(self, text: str) -> str:
        if not (self._stock.has_title_case and (words := list(_LONG_WORD.finditer(text)))):
            return text
        word = self._random.choice(words)
        return text[: word.start()] + _capitalised(word) + text[word.end() :]

    def _restyled(self, pieces: list[Piece]) -> list[Piece]:
        stock = self._stock
        if self._does("tokenised"):
            pieces = [
                (_HYPHEN.sub(" - ", text) if "-" in text else text, label) for text, label in pieces
            ]
        if stock.places and self._does("dateline"):
            agency = self._any(stock.rare_words)
            credit = (
                [(" (", ""), (agency, "ORG"), (")", "")]
                if agency and self._random.random() < 0.5
                else []
            )
            return [(self._any(stock.places).upper(), "LOC"), *credit, (" - ", ""), *pieces]
        if self._does("headline"):
            return [(_LONG_WORD.sub(_capitalised, text), label) for text, label in pieces]
        if self._does("upper"):
            return [(text.upper(), label) for text, label in pieces]
        if self._does("lower"):
            return [(text.lower(), label) for text, label in pieces]
        return pieces


def _capitalised(word: re.Match[str]) -> str:
    return word[0][0].upper() + word[0][1:]


def _pieces(text: str, spans: list[Span]) -> list[Piece]:
    """Plain text, which may be empty, and names by turns."""
    pieces, done = [], 0
    for start, end, label in spans:
        pieces += [(text[done:start], ""), (text[start:end], label)]
        done = end
    return [*pieces, (text[done:], "")]


def _joined(pieces: list[Piece]) -> tuple[str, list[Span]]:
    spans, done = [], 0
    for text, label in pieces:
        if label:
            spans.append((done, done + len(text), label))
        done += len(text)
    return "".join([text for text, _ in pieces]), spans
