"""Finds dates, times, sums of money and percentages, by patterns filled with a language's words."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from wikisense.ner.rules import Lists

Span = tuple[int, int, str]
# A start and an end, and then anything.
_Placed = TypeVar("_Placed", bound=tuple[int, int, *tuple[Any, ...]])

_SPACE = r"[^\S\n\t]"
_NUMBER = rf"(?:\d{{1,15}}(?:[.,]\d{{1,6}}|{_SPACE}\d{{3}}(?!\d)){{0,6}}|(?<!\.)\.\d{{1,6}})"
_SYMBOLS = "$€£¥₹₴₽₩₦₱₪₺₫฿"
_SIGN = rf"(?:[A-Z]{{1,2}}\$|(?:US|U\.S\.|HK|NZ|NT|AU|CA|SG) \$|[{_SYMBOLS}])"
# Codes of ISO 4217, less those that are also words or well-known acronyms; then local forms.
_CODES = """USD EUR GBP JPY CHF CAD AUD NZD CNY HKD TWD KRW SGD MYR IDR THB VND BND INR PKR BDT LKR
AED SAR QAR KWD BHD OMR JOD ILS EGP ZAR NGN KES GHS UGX TZS BRL MXN ARS CLP SEK NOK DKK PLN CZK HUF
UAH RUB RMB Rs Rs. Rp RM Ksh KSh Tk Dh"""
_CODE = f"(?:{'|'.join(map(re.escape, sorted(_CODES.split(), key=len, reverse=True)))})"
_DAY, _YEAR = r"(?:3[01]|[12]\d|0?[1-9])", r"(?:1\d{3}|20\d\d)"
_END = r"(?!\w|[.,:]\d)"


class Quantities:
    def __init__(self, words: Lists) -> None:
        either = {key: _either(phrases) for key, phrases in words.items()}
        parts = {"MONEY": _money, "PERCENT": _percent, "TIME": _time, "DATE": _date}
        groups = "|".join(f"(?P<{label}>{make(either)})" for label, make in parts.items())
        named = [*words["months"], *words["short_months"], *words["weekdays"]]
        for word in (*words["weekdays"], *words["named_times"]):
            named += [word.lower(), word.capitalize()]
        starts = "|".join(sorted({re.escape(word[:3]) for word in named if not word[0].isupper()}))
        capitals = re.escape("".join(sorted({word[0] for word in named if word[0].isupper()})))
        # The look-ahead spares most places the trying of every alternative.
        self._pattern = re.compile(
            rf"(?<!\w)(?=[\d.{_SYMBOLS}A-Z{capitals}]|{starts or '(?!)'})(?<!\d[.,:])"
            rf"(?:{groups}|(?P<YEAR>{_YEAR})|(?P<MONTH>{either['months']})(?!['’])){_END}"
        )
        self._before_year = re.compile(
            rf"(?:(?<!\w)(?i:{either['before_years']}){_SPACE}|[(–—]{_SPACE}?|{_YEAR}-)\Z"
        )
        self._before_month = re.compile(rf"(?<!\w)(?i:{either['before_months']})[ -]\Z")
        self._after_year = re.compile(rf"{_SPACE}?(?:[)–—]|-{_YEAR})")
        self._counts = re.compile(rf"{_SPACE}(?:{either['units']})(?!\w)")

    def find(self, text: str) -> Iterator[Span]:
        for found in self._pattern.finditer(text):
            start, end = found.span()
            if found.lastgroup == "MONTH":
                # By itself it may be a name or a verb.
                if self._before_month.search(text, max(start - 20, 0), start):
                    yield start, end, "DATE"
            elif found.lastgroup != "YEAR":
                yield start, end, str(found.lastgroup)
            elif self._is_year(text, start, end):
                yield start, end, "DATE"

    def _is_year(self, text: str, start: int, end: int) -> bool:
        """Four digits alone may be a count."""
        is_cued = self._before_year.search(text, max(start - 20, 0), start)
        return bool(is_cued or self._after_year.match(text, end)) and not self._counts.match(
            text, end
        )


def _either(phrases: list[str]) -> str:
    """The longest first. No phrases match nothing."""
    ordered = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    written = [re.escape(phrase).replace("\\ ", _SPACE) for phrase in ordered]
    return f"(?:{'|'.join(written) or '(?!)'})"


def _money(words: dict[str, str]) -> str:
    amount = rf"{_NUMBER}(?:{_SPACE}?{words['scales']}(?!\w))?"
    unit = rf"(?:{words['currencies']}|{_CODE}|{_SIGN}(?!{_SPACE}?\d))"
    return rf"(?:{_SIGN}|{_CODE}){_SPACE}?{amount}|{amount}{_SPACE}?{unit}"


def _percent(words: dict[str, str]) -> str:
    return rf"{_NUMBER}{_SPACE}?(?:[%％]|{words['percents']})"


def _time(words: dict[str, str]) -> str:
    hour, unit = r"(?:2[0-3]|[01]?\d)", rf"{_SPACE}?(?i:{words['times']})"
    # "3 p.m. GMT" has two units.
    clock = rf"{hour}(?::[0-5]\d){{1,2}}(?:{unit}){{0,2}}|{hour}(?:\.[0-5]\d)?(?:{unit}){{1,2}}"
    return rf"{clock}|(?:12{_SPACE})?(?i:{words['named_times']})(?:{unit})?"


def _date(words: dict[str, str]) -> str:
    month = rf"(?:{words['months']}|{words['short_months']}\.?)"
    day = rf"{_DAY}{words['ordinal_endings']}?"
    then = rf"{_SPACE}(?:{words['date_joiners']}{_SPACE})?"
    era = rf"{_SPACE}{words['eras']}"
    year = rf"(?:{_SPACE}?,)?{then}(?:\d{{1,4}}{era}|\d{{3,4}}(?!\d))"
    any_case = rf"(?i:{words['months']}|{words['short_months']})"
    clock = r"T[0-2]\d:[0-5]\d(?::[0-6]\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d(?::?\d\d)?)?"
    forms = [
        rf"{_DAY}[-/]?{any_case}[-/]?(?:{_YEAR}|\d\d)",
        rf"\d{{4}}-[01]\d-[0-3]\d{clock}",
        rf"(?<!\d/){_DAY}/{_DAY}/\d\d(?![\d/])|{_DAY}-{_DAY}-{_YEAR}",
        r"(?:[0-2]\d|3[01])\.(?:0[1-9]|1[0-2])\.\d\d(?!\d)",
        rf"{day}{then}{month}(?:{year})?",
        rf"{month}{_SPACE}{day}(?!\d)(?:{year})?",
        rf"{month}{year}",
        rf"\d{{4}}[-/][01]\d[-/][0-3]\d|{_DAY}[./]{_DAY}[./]{_YEAR}",
        rf"\d\d?{words['ordinal_endings']}(?:{_SPACE}|-){words['periods']}(?:{era})?",
        rf"\d{{1,4}}{era}|\d{{3}}0{words['decade_endings']}",
        rf"{_DAY} {any_case} {_YEAR}",
        rf"(?:Q[1-4]|H[12]){_SPACE}{_YEAR}",
        rf"(?i:{words['weekdays']})",
    ]
    return "|".join(forms)


def merged(names: list[_Placed], quantities: Iterable[_Placed]) -> list[_Placed]:
    """Both in order. A quantity replaces the names within it, and yields to any other overlap."""
    spans: list[_Placed] = []
    done = 0
    for quantity in quantities:
        start, end = quantity[:2]
        while done < len(names) and names[done][1] <= start:
            spans.append(names[done])
            done += 1
        last = done
        while last < len(names) and names[last][0] < end:
            last += 1
        if last == done or (names[done][0] >= start and names[last - 1][1] <= end):
            spans.append(quantity)
            done = last
    return spans + names[done:]
