"""Matches the short forms of names to their long forms: "Cobain" to "Kurt Cobain", "BoE" to "Bank
of England". Plain Python, in any language, shared by linking, coreference and questions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

Form = tuple[str, ...]

_LONGEST_ACRONYM = 8
# The legal forms of companies, from many countries. They cannot be learned from a wiki, which
# seldom writes them.
_LEGAL_FORMS = """inc incorporated corp corporation co cos company ltd limited plc llc llp lp pty
pte bhd group holdings ag gmbh kg se sa sas sarl spa srl ltda nv bv ab oy oyj as asa aps kk oao"""
LEGAL_FORMS = frozenset(_LEGAL_FORMS.split())


class WrittenName(NamedTuple):
    """A name in a text, without any personal title."""

    words: tuple[str, ...]  # in their own case
    label: str | None = None  # PER, ORG, LOC or another; None if it is not known
    in_brackets: bool = False  # directly after the name before it, as an acronym is defined


def form_of(words: Sequence[str]) -> Form:
    """What two spellings of one name share: "U.S." is "US", and "OBAMA" is "Obama"."""
    lowered = tuple(map(str.lower, words))
    is_spelt_out = len(lowered) > 1 and len(lowered[0]) <= 1 and max(map(len, lowered)) == 1
    return ("".join(lowered),) if is_spelt_out else lowered


def without_legal_form(words: Sequence[str]) -> Sequence[str]:
    """The words before one last "Inc", "S.A." or "and Co"; all of them if there is none."""
    # Only one whose letters stand apart has several words.
    for size in (1,) if words and len(words[-1]) > 1 else (1, 2, 3):
        form = form_of(words[-size:])
        if size < len(words) and len(form) == 1 and form[0] in LEGAL_FORMS:
            rest = words[:-size]
            return rest[:-1] if len(rest) > 1 and rest[-1].islower() else rest
    return words


def bare_name(words: Sequence[str]) -> Sequence[str]:
    """Without any legal forms: "Sony" for "Sony Co Ltd"."""
    while len(shorter := without_legal_form(words)) < len(words):
        words = shorter
    return words


def short_forms(words: Sequence[str], label: str | None = None) -> Iterator[Form]:
    """Some of a name's words that may stand for it, in lower case.

    A person goes by the last words, the first, or the first and last; an organisation by its first.
    A name without a label may be either.
    """
    form = tuple(map(str.lower, words))
    if label in ("PER", None) and len(form) > 1:
        yield from (form[start:] for start in range(1, len(form)))
        yield form[:1]
        if len(form) > 2:
            yield form[0], form[-1]
    # The words before "of" are only a kind of thing: "Bank" is no name of the Bank of England.
    if label in ("ORG", None) and not any(word.islower() for word in bare_name(words)[1:-1]):
        yield from (form[:stop] for stop in range(1, len(form)))


def acronyms(words: Sequence[str]) -> set[Form]:
    """In lower case: "be" and "boe" for the Bank of England."""
    every = {"".join([word[:1] for word in some]) for some in (words, without_legal_form(words))}
    every |= {"".join(filter(str.isupper, letters)) for letters in every}
    return {(letters.lower(),) for letters in every if len(letters) > 1}


def is_acronym(words: Sequence[str]) -> bool:
    letters = "".join(words)
    is_one_word = len(words) in (1, len(letters))
    return is_one_word and len(letters) <= _LONGEST_ACRONYM and sum(map(str.isupper, letters)) > 1


def long_forms(names: Sequence[WrittenName]) -> list[int]:
    """For each name of one text, in order, the place of the name that stands for its group.

    Names that are written alike form a group. A short name joins the latest long name that it may
    stand for, or else the next one, as the surname in a headline does.
    """
    forms = [form_of(name.words) for name in names]
    firsts: dict[Form, int] = {}
    for place, form in enumerate(forms):
        firsts.setdefault(form, place)
    any_acronyms = any(is_acronym(name.words) for name in names)
    offers = {
        place: list(_offers(names[place], form, firsts, any_acronyms))
        for form, place in firsts.items()
        if len(form) > 1
    }
    latest = {key: place for place in reversed(offers) for key in offers[place]}
    heads: list[int] = []
    for place, (name, form) in enumerate(zip(names, forms, strict=True)):
        if name.in_brackets and place and _defines(names[place - 1], name):
            latest[form, "acronym"] = heads[-1]
        head = firsts[form]
        if latest:
            head = next((latest[k] for k in _wanted(name, form) if k in latest), head)
        latest.update(dict.fromkeys(offers.get(firsts[form], ()), head))
        heads.append(head)
    # A long form may itself be short for a longer one.
    for place in range(len(heads)):
        while heads[heads[place]] != heads[place]:
            heads[place] = heads[heads[place]]
    return heads


def _offers(
    name: WrittenName, form: Form, used: dict[Form, int], any_acronyms: bool
) -> Iterator[tuple[Form, str]]:
    """The short forms of a name that the text uses, each with its kind."""
    for short in short_forms(name.words, name.label):
        # One letter after a name is more often a pronoun or a numeral.
        if short in used and len(short[0]) + len(short) > 2:
            is_surname = name.label == "PER" and short[-1] == form[-1]
            is_bare = len(short) == len(bare_name(form)) and short[0] == form[0]
            yield short, "sure" if is_surname or is_bare else "beginning"
    if any_acronyms and (name.label != "PER" or len(form) > 2):
        yield from ((short, "acronym") for short in acronyms(name.words) if short in used)


def _wanted(name: WrittenName, form: Form) -> Iterator[tuple[Form, str]]:
    if is_acronym(name.words):
        yield form, "acronym"
    yield form, "sure"
    # Texas is still a place after "Texas Instruments".
    if name.label in ("PER", "ORG", None):
        yield form, "beginning"


def _defines(long: WrittenName, short: WrittenName) -> bool:
    is_alike = short.words[0][:1].lower() in [word[:1].lower() for word in long.words[:-1]]
    return is_alike and len(long.words) > 1 and is_acronym(short.words)
