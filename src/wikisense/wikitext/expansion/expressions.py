"""The arithmetic of #expr, and numbers as the parser functions read and write them."""

import math

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.expansion import names as n
from wikisense.wikitext.expansion.state import EXPRESSION_DEPTH
from wikisense.wikitext.lexicon import kind_of, look_up
from wikisense.wikitext.reading import is_a, read_character, skip
from wikisense.wikitext.replacements import put
from wikisense.wikitext.state import State

# MediaWiki writes this many significant digits.
_DIGITS = 14
LARGEST = 1e18

_LEVELS = [
    [n.OPEN],
    [n.OR],
    [n.AND],
    [n.EQUAL, n.UNEQUAL, n.LESS, n.GREATER, n.AT_MOST, n.AT_LEAST],
    [n.ROUND],
    [n.ADD, n.SUBTRACT],
    [n.MULTIPLY, n.DIVIDE, n.MODULO],
    [n.POWER],
    [n.NOT, n.ABS, n.FLOOR, n.CEIL, n.TRUNCATE, n.ROOT, n.LOG, n.EXP],
    [n.NEGATE, n.KEEP_SIGN, n.TIMES_TEN],
]
_PRECEDENCE = np.ones(n.PI + 1, np.int64)
for _level, _operators in enumerate(_LEVELS):
    _PRECEDENCE[_operators] = _level


@inner
def _read_number(work: U8, at: int, end: int) -> tuple[float, int]:
    """The value of the digits and decimal point at `at`, and where they end."""
    value, scale, has_point = 0.0, 1.0, False
    while at < end and (is_a(work[at] + 0, c.IS_DIGIT) or (work[at] == c.DOT and not has_point)):
        if work[at] == c.DOT:
            has_point = True
        else:
            value = 10 * value + (int(work[at]) - c.ZERO)
            scale *= 10 if has_point else 1
        at += 1
    return value / scale, at


@inner
def number_in(work: U8, start: int, end: int) -> float:
    """The value of a span that is one signed number; else NaN."""
    is_signed = start < end and (work[start] == c.MINUS or work[start] == c.PLUS)
    value, stop = _read_number(work, start + is_signed, end)
    if stop < end or start == end or not is_a(work[end - 1] + 0, c.IS_DIGIT):
        return math.nan
    return -value if work[start] == c.MINUS else value


@inner
def put_value(s: State, work: U8, value: float) -> None:
    """Write a number below LARGEST."""
    size = abs(value)
    decimals = 0 if size == 0 else min(max(_DIGITS - 1 - int(np.floor(np.log10(size))), 0), 18)
    digits = int(size * 10.0**decimals + 0.5)
    while decimals and digits % 10 == 0:
        digits, decimals = digits // 10, decimals - 1
    if value < 0 and digits:
        put(s, work, c.MINUS)
    place, unit = 0, 1
    while place < decimals or unit <= digits // 10:
        place, unit = place + 1, unit * 10
    while unit:
        put(s, work, c.ZERO + digits // unit % 10)
        if place == decimals and decimals:
            put(s, work, c.DOT)
        place, unit = place - 1, unit // 10


@inner
def evaluate(s: State, work: U8, at: int, end: int, lexicon: StringTable) -> float:
    """The value of a trimmed expression, by the shunting-yard method; NaN if it has an error."""
    numbers = operators = 0
    wants_operand = True
    while at < end and max(numbers, operators) < EXPRESSION_DEPTH:
        value, after = _read_number(work, at, end)
        operator = 0
        if after == at:
            operator, after = _read_operator(s, work, at, end, lexicon, wants_operand)
        at = skip(work, after, end, c.IS_BLANK)
        is_constant = operator == n.PI or (operator == n.TIMES_TEN and wants_operand)
        if operator < 0 or wants_operand != (operator < n.OR or is_constant):
            return math.nan
        if operator == 0 or is_constant:
            s.numbers[numbers] = value if operator == 0 else math.pi if operator == n.PI else math.e
            numbers, wants_operand = numbers + 1, False
            continue
        if not wants_operand:
            numbers, operators = _reduce(s, numbers, operators, _PRECEDENCE[operator] + 0)
        if operator != n.CLOSE:
            s.operators[operators] = operator
            operators, wants_operand = operators + 1, True
        elif operators == 0:
            return math.nan
        else:
            operators -= 1
    if at < end or wants_operand or _reduce(s, numbers, operators, _PRECEDENCE[n.OR] + 0)[1]:
        return math.nan
    return float(s.numbers[0])


@inner
def _read_operator(
    s: State, work: U8, at: int, end: int, lexicon: StringTable, wants_operand: bool
) -> tuple[int, int]:
    """The operator at `at`, or -1, and where it ends."""
    after = max(skip(work, at, end, c.IS_LETTER), read_character(work, at, end)[1])
    if after < end and is_a(work[at] + 0, c.IS_ANGLE | c.IS_BANG):
        after += work[after] == c.EQUALS or work[after] == c.GREATER
    operator = kind_of(lexicon, look_up(s, lexicon, known.OPERATORS, work, at, after))
    if wants_operand and (operator == n.ADD or operator == n.SUBTRACT):
        return (n.KEEP_SIGN if operator == n.ADD else n.NEGATE), after
    return (operator if operator else -1), after


@inner
def _reduce(s: State, numbers: int, operators: int, precedence: int) -> tuple[int, int]:
    """Apply the waiting operators that bind at least this tightly. Returns the stacks' heights."""
    while operators and _PRECEDENCE[s.operators[operators - 1]] >= precedence:
        operators -= 1
        operator, last = s.operators[operators], s.numbers[numbers - 1]
        if operator < n.OR:
            value = _apply_to_one(operator, last)
        else:
            numbers -= 1
            first = s.numbers[numbers - 1]
            apply_as_test = operator < n.ROUND
            value = _test(operator, first, last) if apply_as_test else _apply(operator, first, last)
            last += first
        s.numbers[numbers - 1] = math.nan if math.isnan(last) or math.isinf(value) else value
    return numbers, operators


@inner
def _apply_to_one(operator: int, x: float) -> float:
    if operator <= n.NOT:
        return -x if operator == n.NEGATE else x if operator == n.KEEP_SIGN else 1.0 * (x == 0)
    if operator == n.ABS:
        return abs(x)
    if operator <= n.TRUNCATE:
        goes_up = operator == n.CEIL or (operator == n.TRUNCATE and x < 0)
        return float(np.ceil(x) if goes_up else np.floor(x))
    return float(
        np.sqrt(x) if operator == n.ROOT else np.log(x) if operator == n.LOG else np.exp(x)
    )


@inner
def _test(operator: int, x: float, y: float) -> float:
    if operator <= n.AND:
        return 1.0 * ((x != 0 or y != 0) if operator == n.OR else (x != 0 and y != 0))
    if x == y:
        return 1.0 * (operator == n.EQUAL or operator >= n.AT_MOST)
    wants_less = operator == n.LESS or operator == n.AT_MOST
    return 1.0 * (operator == n.UNEQUAL or (operator != n.EQUAL and wants_less == (x < y)))


@inner
def _apply(operator: int, x: float, y: float) -> float:
    if operator == n.ROUND:
        scale = 10.0 ** np.trunc(y)
        # The small excess makes 1.005 round up, as it does in MediaWiki.
        return float(math.copysign(np.floor(abs(x) * scale * (1 + 1e-15) + 0.5) / scale, x))
    if operator <= n.SUBTRACT:
        return x + y if operator == n.ADD else x - y
    if operator <= n.DIVIDE:
        return x * y if operator == n.MULTIPLY else x / y
    if operator == n.MODULO:
        return float(np.fmod(np.trunc(x), np.trunc(y)))
    return float(x**y if operator == n.POWER else x * 10.0**y)
