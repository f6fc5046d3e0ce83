"""The word lists of `data/en.toml`, and the patterns made of them."""

import functools
import re
import tomllib
from collections.abc import Iterable
from importlib import resources
from typing import Any, NamedTuple

from wikisense._core.strings import Strings
from wikisense.ner.rules import load_rules
from wikisense.ner.tagger.quantities import Quantities
from wikisense.text.lang import en
from wikisense.text.stems import stems

_DIGITS = r"(?:\d{1,3}(?:[, ]\d{3}(?!\d)){1,6}|\d{1,15})(?:\.\d{1,12})?"
_REMEMBERED_STEMS = 100_000
_NATIONALITY = re.compile(r"[A-Z]\w+(?:ian|can|ean|man|ish|ese|nch|tch|eek)")
_MODIFIER = re.compile(r" (?:in|of|by|from|on|for|that|which|who|with|at|to|used|based)\b")


def head_phrase(phrase: str) -> str:
    """What stands before any modifier: "Capital cities" of "Capital cities in Europe"."""
    return _MODIFIER.split(phrase, maxsplit=1)[0]


def stemmed(words: Iterable[str]) -> list[str]:
    """Snowball's stems. An irregular past has that of its verb, so "found" is not "founded"."""
    words, known = list(words), _known_stems()
    if new := [word for word in words if word not in known]:
        known |= zip(new, stems(Strings.from_texts(new), "en").texts(), strict=True)
        if len(known) > _REMEMBERED_STEMS:
            _known_stems.cache_clear()
    return [known[word] for word in words]


@functools.cache
def _known_stems() -> dict[str, str]:
    return dict(_past_stems())


@functools.cache
def _past_stems() -> dict[str, str]:
    forms = _present_forms() | {"found": "find"}
    return dict(zip(forms, stems(Strings.from_texts(forms.values()), "en").texts(), strict=True))


def _present_forms() -> dict[str, str]:
    verbs = (verb.split() for verb in _data()["irregular_verbs"].split(","))
    return {past: present for present, *pasts in verbs for past in pasts}


@functools.cache
def _data() -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "data/en.toml").read_text("utf-8"))


def stems_of(words: Strings) -> list[str]:
    return stemmed(words.texts())


def pattern_of_stems(wanted: Iterable[str]) -> re.Pattern[str] | None:
    """Roughly finds words with these stems, within a line and without tokenising it."""
    # A stem's last "i" stands for a "y" too.
    wanted = set(wanted)
    wanted |= {past for past, stem in _past_stems().items() if stem in wanted}
    beginnings = sorted(re.escape(stem.removesuffix("i")) for stem in wanted if len(stem) > 2)
    return re.compile(f" (?:{'|'.join(beginnings)})") if beginnings else None


class ShortName(NamedTuple):
    asked: re.Pattern[str]
    written: list[str]  # stems


class QuestionLexicon:
    """The words that only questions need."""

    def __init__(self) -> None:
        data = _data()
        lists = {key: frozenset(text.split()) for key, text in data.items() if type(text) is str}
        self.auxiliaries = en.AUXILIARIES | en.FORMS_OF_BE - {"be", "been", "being"}
        self.joiners, self.stop_words = lists["joiners"] | en.NAME_PARTICLES, en.FUNCTION_WORDS
        self.light_words, self.classifiers = lists["light_words"], lists["classifiers"]
        self.membership_words = lists["membership_words"]
        self.region_words, self.division_nouns = lists["region_words"], lists["division_nouns"]
        self.date_nouns, self.count_nouns = lists["date_nouns"], lists["count_nouns"]
        self.naming_nouns, self.numbers = lists["naming_nouns"], lists["numbers"]
        # From here to `neutral` they are stems, but for sections, wholes and causal words.
        self.works = frozenset(stemmed(lists["work_nouns"]))
        self.field_fillers, self.place_fields, self.person_fields = (
            frozenset(stemmed(lists[key]))
            for key in ("field_fillers", "place_fields", "person_fields")
        )
        self.closing_sections = frozenset(data["closing_sections"].split(", "))
        self.making = frozenset(stemmed(lists["making_words"]))
        self.beginnings = frozenset(stemmed(lists["beginning_words"]))
        self.life_words = frozenset(stemmed(lists["life_words"]))
        self.attributes = frozenset(stemmed(lists["attribute_nouns"]))
        self.wholes, self.causal = lists["whole_nouns"], lists["causal_words"]
        self.neutral = frozenset(stemmed(lists["neutral_words"] | self.numbers))
        self.spelt_numbers = {word: n for n, word in enumerate(data["numbers"].split()[:19], 2)}
        self.past_forms = lists["other_past_forms"].union(_present_forms())
        self.cues = {name: frozenset(words.split()) for name, words in data["cues"].items()}

        self.related: dict[str, set[str]] = {}
        numerals = [f"{word} {number}" for word, number in self.spelt_numbers.items()]
        for group in (stemmed(line.split()) for line in data["related"] + numerals):
            for stem in group:
                self.related.setdefault(stem, set()).update(group)

        self.prototypes = {name: words.split() for name, words in data["prototypes"].items()}
        self.short_names = {
            name: ShortName(re.compile(rf"\b(?:{own['asked']})"), stemmed(own["written"].split()))
            for name, own in data["short_names"].items()
        }

        self._implied = {
            stem: {*stemmed(asked.split()), *stemmed(signs.split())}
            for asked, signs in data["implied"].items()
            for stem in stemmed(asked.split())
        }

        self.asked_dimensions: dict[str, set[str]] = {}
        self.unit_dimensions: dict[str, set[str]] = {}
        for name, dimension in data["dimensions"].items():
            for word in dimension["asked"].split():
                self.asked_dimensions.setdefault(word, set()).add(name)
            for unit in dimension["units"].split(","):
                self.unit_dimensions.setdefault(" ".join(unit.split()), set()).add(name)
        self.any_number = re.compile(rf"\d|\b(?:{_either(self.numbers | {'century'})})\b")
        self.amounts = _amounts(self.numbers, lists["scales"], self.unit_dimensions)

        rules = load_rules("en")
        self.quantities = Quantities(rules.quantities)
        self.calendar = {w.lower() for key in ("months", "weekdays") for w in rules.quantities[key]}
        titles = rules.language["personal_titles"]
        self.personal_titles = {word for title in titles for word in title.lower().split()}
        # The entity type that a noun names: "poet" is PER.
        self.labels: dict[str, str] = {}
        for label, phrases in rules.labels.items():
            nouns = [*phrases["categories"], *phrases["kinds"]]
            for stem in stemmed(noun.lower() for noun in nouns if " " not in noun):
                self.labels.setdefault(stem, label)

    def akin(self, stem: str) -> set[str]:
        """A stem and those that may stand for it."""
        return self.related.get(stem, {stem})

    def implying(self, stem: str) -> set[str]:
        """Those, and the stems that only suggest it, as "north" suggests a border."""
        return self.akin(stem) | self._implied.get(stem, set())

    def is_nationality(self, word: str) -> bool:
        return bool(_NATIONALITY.fullmatch(word))

    def is_past(self, word: str) -> bool:
        return word in self.past_forms or (len(word) > 3 and bool(re.search("[^e]ed$", word)))


@functools.cache
def english() -> QuestionLexicon:
    return QuestionLexicon()


def _either(phrases: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(phrases, key=lambda phrase: (-len(phrase), phrase))))


def _amounts(
    numbers: Iterable[str], scales: Iterable[str], units: Iterable[str]
) -> re.Pattern[str]:
    """A number or a range, in digits or words, with any currency sign and unit."""
    word = f"(?i:{_either(numbers)})"
    number = rf"(?:{_DIGITS}|{word}(?:-{word})?\b)(?:\s(?:{_either(scales)})\b){{0,2}}"
    return re.compile(
        rf"(?<![\w.,])(?P<sign>[$€£¥])?(?:(?<!\S)-)?{number}(?:(?: to |-| ?± ?){number})?"
        rf"(?:[^\S\n]?-?(?P<unit>{_either(units)})(?P<ago> ago)?)?(?!\w)"
    )
