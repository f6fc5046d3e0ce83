"""The rules of a language, from `data/` and from the user's own file."""

import json
import tomllib
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikisense.errors import InputError
from wikisense.files.conll import LABEL
from wikisense.files.lines import read_text

if TYPE_CHECKING:
    from wikisense.store.generation import Store

# The label whose rules mark common concepts.
NO_LABEL = "NONE"
MOST_LABELS = 40

_LABEL_KEYS = ("categories", "category_endings", "kinds", "fields", "title_starts", "title_endings")
_SWITCHES = {"title_case": (False, True), "capital_nouns": (False, True), "head": ("last", "first")}
_LANGUAGE_KEYS = ("linkers", "personal_titles", "capitalised_words", "demonym_endings")
_QUANTITY_KEYS = (
    *("months", "short_months", "weekdays", "date_joiners", "ordinal_endings", "before_years"),
    *("eras", "periods", "decade_endings", "times", "currencies", "scales", "percents", "units"),
    *("before_months", "named_times"),
)
_DEFAULT_LABELS = (NO_LABEL, "PER", "ORG", "LOC", "MISC")

Lists = dict[str, list[str]]


@dataclass(frozen=True)
class Rules:
    """Every key is present. `labels` starts with NO_LABEL, so a label's place is its code."""

    language: dict[str, Any]
    quantities: Lists
    labels: dict[str, Lists]

    def code(self, label: str) -> int:
        """-1 if these rules have no such label."""
        return list(self.labels).index(label) if label in self.labels else -1


def load_rules(lang: str, path: str | None = None) -> Rules:
    """A language without a file has the four usual labels, and no phrases for them."""
    language: dict[str, Any] = {key: values[0] for key, values in _SWITCHES.items()}
    rules = Rules(
        language | _empty(_LANGUAGE_KEYS),
        _empty(_QUANTITY_KEYS),
        {label: _empty(_LABEL_KEYS) for label in _DEFAULT_LABELS},
    )
    name = f"{lang.lower().partition('-')[0].replace('simple', 'en')}.toml"
    for file in (resources.files(__package__) / "data").iterdir():
        if file.name == name:
            _extend(rules, file.read_text("utf-8"), name)
    if path:
        _extend(rules, read_text(Path(path)), path)
    return rules


def stored_rules(store: "Store") -> Rules:
    """The rules that typed this knowledge base's pages."""
    return Rules(**json.loads(store.part("types").array("rules").tobytes()))


def _empty(keys: tuple[str, ...]) -> Lists:
    return {key: [] for key in keys}


def _extend(rules: Rules, text: str, name: str) -> None:
    try:
        given = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from error
    given = _table(given, ("only_these_labels", "language", "quantities", "labels"), name)
    if not given:
        raise InputError(f"{name} has no rules. Add a table such as [labels.PER].")
    language = _table(given.get("language", {}), tuple(rules.language), f"{name}, [language]")
    for key in _SWITCHES.keys() & language.keys():
        rules.language[key] = _choice(language.pop(key), _SWITCHES[key], f"{name}: {key}")
    _add(rules.language, language, f"{name}, [language]")
    _add(rules.quantities, given.get("quantities", {}), f"{name}, [quantities]")
    only = given.get("only_these_labels", False)
    only = _choice(only, (False, True), f"{name}: only_these_labels")
    _add_labels(rules.labels, given.get("labels", {}), only, name)


def _add_labels(labels: dict[str, Lists], given: Any, only: bool, name: str) -> None:
    if not isinstance(given, dict):
        raise InputError(f"{name}: write each label as a table, such as [labels.PER].")
    kept = {NO_LABEL, *map(str.upper, given)}
    for label in [label for label in labels if only and label not in kept]:
        for key, phrases in labels.pop(label).items():
            labels[NO_LABEL][key] += phrases
    for written, lists in given.items():
        if not LABEL.fullmatch(label := written.upper()) or label == "O":
            raise InputError(f"{name}: {written!r} cannot be a label. Use one word, such as DRUG.")
        own = _empty(_LABEL_KEYS)
        _add(own, lists, f"{name}, [labels.{written}]")
        for key, phrases in own.items():
            # A phrase that is given again moves to its new label.
            moved = {phrase.lower() for phrase in phrases}
            for other in labels.values():
                other[key] = [phrase for phrase in other[key] if phrase.lower() not in moved]
            labels.setdefault(label, _empty(_LABEL_KEYS))[key] += phrases
    if not 1 < len(labels) <= MOST_LABELS + 1:
        raise InputError(f"{name} leaves {len(labels) - 1} labels. Give 1 to {MOST_LABELS}.")


def _table(given: Any, keys: tuple[str, ...], place: str) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise InputError(f"{place}: this must be a table, with keys among {', '.join(keys)}.")
    table = {key.lower().replace("-", "_"): value for key, value in given.items()}
    if unknown := table.keys() - set(keys):
        raise InputError(f"{place}: {min(unknown)!r} is not a key. Use {', '.join(keys)}.")
    if len(table) < len(given):
        raise InputError(f"{place}: a key is given twice, in different spellings.")
    return table


def _choice(value: Any, choices: tuple[Any, ...], place: str) -> Any:
    if value not in choices:
        raise InputError(f"{place} must be {' or '.join(map(repr, choices)).lower()}.")
    return value


def _add(lists: dict[str, Any], given: Any, place: str) -> None:
    for key, value in _table(given, tuple(lists), place).items():
        items = value.split(",") if isinstance(value, str) else value
        if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
            raise InputError(f'{place}: {key} must be a list of phrases, such as ["cities in"].')
        lists[key] += [" ".join(item.split()) for item in items if item.strip()]
