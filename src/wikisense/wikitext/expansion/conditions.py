"""Tells parser functions and variables from templates, and runs those that choose a branch."""

import math

import numpy as np

from wikisense._core.arrays import I32, U8
from wikisense._core.bisection import lower_bound
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.arguments import are_equal, put_entry
from wikisense.wikitext.expansion import names as n
from wikisense.wikitext.expansion import tasks as t
from wikisense.wikitext.expansion.boxes import next_token
from wikisense.wikitext.expansion.calls import find_page
from wikisense.wikitext.expansion.expressions import evaluate, number_in
from wikisense.wikitext.expansion.functions import run_function
from wikisense.wikitext.expansion.library import LibraryArrays, library_text
from wikisense.wikitext.expansion.state import EQUALS, FAILED_CALL, NEXT, OPERANDS, Task
from wikisense.wikitext.lexicon import kind_of, look_up, text_end
from wikisense.wikitext.reading import contains, find, skip, trimmed
from wikisense.wikitext.replacements import put_span
from wikisense.wikitext.state import KEY_BYTES, State

_DEFAULT = np.frombuffer(b"#default", np.uint8)
_ERROR = np.frombuffer(b'class="error', np.uint8)


@inner
def start_function(
    s: State, task: Task, work: U8, links: I32, lexicon: StringTable, library: LibraryArrays
) -> bool:
    """The name is expanded, with a function's first argument. False if it is a template's."""
    start, end = trimmed(work, task.start + 1, s.made + 0)
    colon = find(work, start, end, c.COLON)
    if colon < end:
        prefix = look_up(s, lexicon, known.FUNCTIONS, work, start, colon)
        if kind_of(lexicon, prefix) == known.PREFIX:
            start = skip(work, colon + 1, end, c.IS_BLANK)
            colon = find(work, start, end, c.COLON)
    group = known.PARSER_FUNCTIONS if colon < end else known.VARIABLES
    task.entry = look_up(s, lexicon, group, work, start, colon)
    kind = kind_of(lexicon, task.entry + 0)
    # {{Sitename}} is a template: the names of variables are in capitals.
    if kind == 0 or (colon == end and c.SMALL_A <= work[end - 1] <= c.SMALL_Z):
        return False
    task.name_end, task.mark = colon, s.made
    task.operands[0] = colon + 1 if colon < end else s.made
    if kind <= n.SWITCH:
        _test(s, task, work, links, lexicon, library)
    elif kind < n.CONSTANT:
        put_span(s, work, s.title[:], 0, s.title_length if colon == end else 0)
        t.expand_next(task, t.OPERAND, 0, 0)
    else:
        if kind == n.CONSTANT:
            put_entry(s, work, lexicon, task.entry + 0)
        else:
            key_end = text_end(lexicon, task.entry + 0)
            first, last = library_text(library, lexicon.data, task.entry + 1, key_end)
            put_span(s, work, library.texts, first, last)
        if s.made == task.mark:
            _fail(s, task, work, links)
        else:
            t.deliver(s, task, work, task.mark + 0, s.made + 0)
    return True


@inner
def _fail(s: State, task: Task, work: U8, links: I32) -> None:
    """Leave the function's name alone, for the scanner to count as dropped."""
    s.made, task.marker = task.name_end, FAILED_CALL
    t.defer(s, task, work, links)
    while work[task.part] == c.PIPE:
        task.part = links[task.part, NEXT]


@inner
def take_step(
    s: State, task: Task, work: U8, links: I32, lexicon: StringTable, library: LibraryArrays
) -> None:
    """Go on with a function, one of whose arguments has been expanded."""
    if task.step == t.OPERAND:
        _take_operand(s, task, work, links, lexicon, library)
    elif task.step == t.CASE:
        _try_case(s, task, work, links, lexicon)
    elif task.step == t.COMPARED:
        is_equal = _matches(s, task, work, lexicon)
        s.made = task.mark
        _expand_part(task, work, links, t.BRANCH, not is_equal)
    else:
        start, end = trimmed(work, task.mark + 0, s.made + 0)
        t.deliver(s, task, work, start, end)


@inner
def _take_operand(
    s: State, task: Task, work: U8, links: I32, lexicon: StringTable, library: LibraryArrays
) -> None:
    """Expand the function's next argument, or run it if it has them all."""
    task.operand_count += 1
    task.operands[task.operand_count] = task.mark = s.made
    part = task.part + 0
    if work[part] == c.PIPE and task.operand_count < OPERANDS:
        task.part = links[part, NEXT]
        t.expand_next(task, t.OPERAND, part + 1, task.part + 0)
    elif run_function(s, task, work, lexicon, library):
        t.deliver(s, task, work, task.mark + 0, s.made + 0)
    else:
        _fail(s, task, work, links)


@inner
def _tested_value(
    s: State, work: U8, start: int, end: int, lexicon: StringTable
) -> tuple[int, int]:
    """A span as a condition sees it: trimmed, and without failed functions at its start."""
    start, end = trimmed(work, start, end)
    while start < end and work[start] == FAILED_CALL:
        start = skip(work, next_token(s, work, start, end, lexicon)[1], end, c.IS_BLANK)
    return start, end


@inner
def _test(
    s: State, task: Task, work: U8, links: I32, lexicon: StringTable, library: LibraryArrays
) -> None:
    kind, first = kind_of(lexicon, task.entry + 0), task.operands[0] + 0
    start, end = _tested_value(s, work, first, s.made + 0, lexicon)
    is_true = start < end
    if kind == n.SWITCH:
        _next_case(task, work, links)
        return
    if kind == n.IF_EQUAL:
        _expand_part(task, work, links, t.COMPARED, False)
        return
    if kind == n.IF_ERROR:
        is_true = find(work, first, end, FAILED_CALL) < end or contains(work, start, end, _ERROR)
        if not is_true and (work[task.part] != c.PIPE or work[links[task.part, NEXT]] != c.PIPE):
            t.deliver(s, task, work, start, end)
            return
    elif kind == n.IF_EXISTS and is_true:
        number, _, code = find_page(s, work, first - 1, end, lexicon, library)
        titles = library.all_titles
        if number == ABSENT and len(titles):
            is_true = titles[lower_bound(titles, 0, len(titles) - 1, code)] == code
    elif kind == n.IF_EXPRESSION and is_true:
        value = evaluate(s, work, start, end, lexicon)
        if math.isnan(value):
            _fail(s, task, work, links)
            return
        is_true = value != 0
    task.mark = s.made
    _expand_part(task, work, links, t.BRANCH, not is_true)


@inner
def _expand_part(task: Task, work: U8, links: I32, step: int, skips_one: bool) -> None:
    """Expand the next argument, or the one after it, if there is one."""
    if skips_one and work[task.part] == c.PIPE:
        task.part = links[task.part, NEXT]
    part = task.part + 0
    if work[part] == c.PIPE:
        task.part = links[part, NEXT]
    t.expand_next(task, step, min(part + 1, task.part), task.part + 0)


@inner
def _matches(s: State, task: Task, work: U8, lexicon: StringTable) -> bool:
    """Whether the first argument equals what was expanded after it, as a text or as a number."""
    start, end = _tested_value(s, work, task.operands[0] + 0, task.mark + 0, lexicon)
    other, other_end = _tested_value(s, work, task.mark + 0, s.made + 0, lexicon)
    if are_equal(work, start, end, work, other, other_end):
        return True
    return end - start < KEY_BYTES and number_in(work, start, end) == number_in(
        work, other, other_end
    )


@inner
def _next_case(task: Task, work: U8, links: I32) -> None:
    """Expand the name of the next case of #switch, or after the last one, the default."""
    part = task.part + 0
    if work[part] == c.PIPE:
        t.expand_next(task, t.CASE, part + 1, (links[part, EQUALS] or links[part, NEXT]) + 0)
    elif task.default:
        t.expand_next(
            task, t.BRANCH, links[task.default, EQUALS] + 1, links[task.default, NEXT] + 0
        )
    else:
        t.expand_next(task, t.BRANCH, 0, 0)


@inner
def _try_case(s: State, task: Task, work: U8, links: I32, lexicon: StringTable) -> None:
    """A case without a value shares that of the next one; as the last, it is the default."""
    part = task.part + 0
    equals, task.part = links[part, EQUALS] + 0, links[part, NEXT]
    start, end = trimmed(work, task.mark + 0, s.made + 0)
    s.budget -= 1
    if not equals and work[task.part] != c.PIPE:
        t.deliver(s, task, work, start, end)
        return
    task.has_match |= _matches(s, task, work, lexicon)
    # While a #default waits for its value, `marker` is set.
    task.marker |= are_equal(work, start, end, _DEFAULT, 0, len(_DEFAULT))
    s.made = task.mark
    if equals and task.has_match:
        t.expand_next(task, t.BRANCH, equals + 1, task.part + 0)
        return
    if equals and task.marker:
        task.default, task.marker = part, 0
    _next_case(task, work, links)
