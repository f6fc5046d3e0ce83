"""Expands a batch of pages with one kernel: parses each, runs its calls, and writes wikitext."""

import numpy as np

from wikisense import limits
from wikisense._core.arrays import I32, I64, U8, Array, Bools, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import ABSENT, Strings, StringTable, hash_span
from wikisense.wikitext import codes as c
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.expansion import calls, conditions
from wikisense.wikitext.expansion import tasks as t
from wikisense.wikitext.expansion.library import LibraryArrays, TemplateLibrary, empty_arrays
from wikisense.wikitext.expansion.notices import handle_notices
from wikisense.wikitext.expansion.parsing import parse_calls
from wikisense.wikitext.expansion.state import (
    CALL_END,
    CALL_EQUALS,
    CALL_PIPE,
    END,
    ERASED,
    NEXT,
    PAGE,
    PARAMETER,
    PATTERN_CALL,
    STATE,
    TASKS,
    Task,
)
from wikisense.wikitext.reading import copy, skip, trimmed
from wikisense.wikitext.replacements import put_span
from wikisense.wikitext.state import State

_BRACES = np.frombuffer(b"{{{}}}", np.uint8)
_SETTINGS = ("keeps_case", "has_subpages", "thousands", "decimal", "grouping_digits")
# Room for parsed templates. When half is taken, the next page starts afresh.
_TEMPLATES_BYTES = 16 << 20
_VALUES_BYTES = 4 << 20
# A page has the budget of this many calls that reach the limit.
_CALLS_OVER_LIMIT = 3
_CENSUS_BYTES = 64 << 20
# How far before its # the braces of a parser function may be.
_MOST_SPACES = 4


def expand_pages(
    pages: Strings, titles: Strings, dialect: Dialect, library: TemplateLibrary | None
) -> Strings:
    """The pages' wikitext, expanded. Without a library, only parser functions are."""
    if library is not None and library.callers is None:
        expanded = _run(pages, titles, dialect, library.arrays, is_census=False)
        library.release_memory()
        return expanded
    chosen = _have_functions(pages)
    if library is not None and library.callers is not None:
        chosen |= library.callers.find_all(titles) != ABSENT
    if not chosen.any():
        return pages
    arrays = empty_arrays() if library is None else library.arrays
    expanded = _run(pages.take(chosen), titles.take(chosen), dialect, arrays, is_census=False)
    return pages.replaced(chosen, expanded)


def template_paragraphs(
    pages: Strings, titles: Strings, dialect: Dialect, library: TemplateLibrary
) -> list[list[bytes]]:
    """For each page, the whole paragraphs that its templates give."""
    found = _run(pages, titles, dialect, library.arrays, is_census=True)
    return [paragraphs.split(b"\0")[:-1] for paragraphs in found.raws()]


def _have_functions(pages: Strings) -> Bools:
    """Which pages have `{{#`, perhaps with spaces or `subst:` in between."""
    first = pages.offsets[0]
    data = pages.data[first : pages.offsets[-1]]
    signs = np.flatnonzero(data == c.HASH)
    before = signs - 1
    for _ in range(_MOST_SPACES):
        before -= (data[before] <= c.SPACE) & (before > 0)
    last, second_last = data[before], data[np.maximum(before - 1, 0)]
    is_call = (last == c.LEFT_BRACE) | ((last == c.COLON) & (second_last | c.CASE_BIT == ord("t")))
    chosen = np.zeros(pages.size, np.bool_)
    chosen[np.searchsorted(pages.offsets, signs[is_call] + first, "right") - 1] = True
    return chosen


def _run(
    pages: Strings, titles: Strings, dialect: Dialect, library: LibraryArrays, *, is_census: bool
) -> Strings:
    """Memory that is never written is never resident, so generous room costs little."""
    total, longest = int(pages.lengths.sum()), int(pages.lengths.max(initial=0))
    state, settings = np.zeros(1, STATE), dialect.new_state()
    for name in _SETTINGS:
        state[name] = settings[name]
    values_start = longest + 2 + (_TEMPLATES_BYTES if len(library.texts) else 0)
    state["templates_start"] = state["templates_end"] = longest + 2
    state["values_start"], state["stop"] = values_start, values_start + _VALUES_BYTES
    state["is_census"] = is_census
    work = np.empty(values_start + _VALUES_BYTES + 4 * (longest + limits.EXPANSION_BYTES), np.uint8)
    links = np.empty((values_start, 2), np.int32)
    parsed = np.zeros_like(library.spans)
    # A page may take half of the room that is left, so the last one needs a spare share.
    growth = min((pages.size + 1) * limits.EXPANSION_BYTES, limits.BATCH_EXPANSION_BYTES)
    room = _CENSUS_BYTES if is_census else total + growth
    result = Strings(np.empty(room, np.uint8), np.zeros(pages.size + 1, np.int64))
    _expand_pages(state, pages, titles, dialect.lexicon, library, work, links, parsed, result)
    return Strings(result.data[: result.offsets[-1]], result.offsets)


@kernel
def _expand_pages(
    state: Out[Array],
    pages: Strings,
    titles: Strings,
    lexicon: StringTable,
    library: LibraryArrays,
    work: Out[U8],
    links: Out[I32],
    parsed: Out[I64],
    result: Out[Strings],
) -> None:
    """`parsed` has, for each page of the library, its span in `work`, or zeros."""
    s = state[0]
    for number in range(len(pages.offsets) - 1):
        page = pages.data[pages.offsets[number] : pages.offsets[number + 1]]
        title = titles.data[titles.offsets[number] : titles.offsets[number + 1]]
        s.title_hash = hash_span(title, 0, len(title))
        s.title_length = copy(title, 0, min(len(title), limits.TITLE_BYTES), s.title[:], 0)
        if 2 * (s.templates_end - s.templates_start) > _TEMPLATES_BYTES:
            s.templates_end = s.templates_start
            for template in range(len(parsed)):
                parsed[template, 0] = parsed[template, 1] = 0
        # Room is kept for the later pages as they are.
        room = len(result.data) - s.result_end - (pages.offsets[-1] - pages.offsets[number + 1])
        growth = limits.EXPANSION_BYTES if s.is_census else (room - len(page)) // 2
        s.size_limit = s.stop + len(page) + min(growth, limits.EXPANSION_BYTES)
        _begin_page(s, work, parse_calls(s, page, work, links, 1, lexicon))
        _expand(s, work, links, parsed, lexicon, library, result.data)
        if not s.is_census and not _write_wikitext(s, work, result.data[: s.result_end + room]):
            s.result_end = copy(page, 0, len(page), result.data, s.result_end + 0)
        result.offsets[number + 1] = s.result_end


@inner
def _begin_page(s: State, work: U8, end: int) -> None:
    work[0] = work[end] = c.NEWLINE
    s.made, s.values_end = s.stop, s.values_start
    s.depth = s.argument_count = s.budget = 0
    s.page_budget = _CALLS_OVER_LIMIT * t.CALL_BUDGET + t.STEP_COST * end
    page = s.tasks[PAGE]
    page.at, page.end = 1, end


@inner
def _expand(
    s: State,
    work: U8,
    links: I32,
    parsed: I64,
    lexicon: StringTable,
    library: LibraryArrays,
    census: U8,
) -> None:
    """Copy text up to each call, and take the steps of the innermost one."""
    while True:
        task = s.tasks[s.depth]
        call = _copy_text(s, task, work)
        s.is_over_limit |= s.budget < 0 or s.made > s.size_limit or s.depth == TASKS - 1
        if call < task.end and not (s.is_over_limit and task.scope != PAGE):
            task.at = links[call, END]
            if s.depth == PAGE:
                t.renew_budget(s)
                s.values_end, task.mark = s.values_start, s.made
            if s.depth < TASKS - 1:
                t.push(s, work, links, call, task.scope + 0)
        elif s.depth == PAGE:
            return
        else:
            task.at = task.end
            _take_step(s, task, work, links, parsed, lexicon, library)
            if s.depth == PAGE and (s.is_census or len(library.notice_pages)):
                page = s.tasks[PAGE]
                ends_line = work[skip(work, page.at + 0, page.end + 0, c.IS_SPACE)] == c.NEWLINE
                handle_notices(s, work, page.mark + 0, ends_line, lexicon, library, census)


@inner
def _copy_text(s: State, task: Task, work: U8) -> int:
    """Copy the task's span up to its next call or parameter, and return where that is."""
    at, made = task.at, s.made
    end = min(task.end, at + len(work) - made)
    # TEMPLATE and PARAMETER differ in the last bit only.
    while at < end and work[np.uint64(at)] | 1 != PARAMETER:
        work[np.uint64(made)] = work[np.uint64(at)]
        at, made = at + 1, made + 1
    s.budget -= (made - s.made) * (s.depth > PAGE)
    s.made = made
    return int(at if made < len(work) else task.end)


@inner
def _take_step(
    s: State,
    task: Task,
    work: U8,
    links: I32,
    parsed: I64,
    lexicon: StringTable,
    library: LibraryArrays,
) -> None:
    step = task.step
    if s.made == len(work) or step == t.LAST_SPAN:
        t.pop(s, task)
    elif step == t.CALL_NAME:
        if not conditions.start_function(s, task, work, links, lexicon, library):
            calls.start_template(s, task, work, links, lexicon, library)
    elif step <= t.ARGUMENT_NAME:
        if calls.list_arguments(s, task, work, links):
            calls.enter_template(s, task, work, links, parsed, lexicon, library)
    elif step == t.TEMPLATE_TEXT:
        calls.finish_template(s, task, work, links, lexicon)
    elif step == t.PARAMETER_NAME:
        _find_parameter(s, task, work, links)
    elif step == t.PARAMETER_VALUE:
        _keep_value(s, task, work)
    elif step <= t.DEFERRED_VALUE:
        t.write_deferred(s, task, work, links)
    else:
        conditions.take_step(s, task, work, links, lexicon, library)


@inner
def _find_parameter(s: State, task: Task, work: U8, links: I32) -> None:
    """Write an argument's value, or else the default. Of two with one name, the later counts."""
    name, owner = calls.name_code(work, task.start + 1, s.made + 0), s.tasks[task.caller]
    s.budget -= owner.argument_count // 4
    for index in range(
        owner.first_argument + owner.argument_count - 1, owner.first_argument - 1, -1
    ):
        argument = s.arguments[index]
        if argument.name != name:
            continue
        s.made, argument.is_used = task.start, True
        if argument.value:
            put_span(s, work, work, argument.value + 0, argument.value_end + 0)
            s.budget -= s.made - task.start
            t.pop(s, task)
        else:
            t.expand_next(task, t.PARAMETER_VALUE, argument.start + 0, argument.end + 0)
            task.entry, task.scope = index, owner.caller
        return
    if work[task.part] == c.PIPE:
        s.made = task.start
        t.expand_next(task, t.LAST_SPAN, task.part + 1, links[task.part, NEXT] + 0)
        return
    # MediaWiki shows it as it stands, so a condition finds it not empty. The scanner drops it.
    name_end = s.made + 0
    put_span(s, work, _BRACES, 0, 3)
    put_span(s, work, work, task.start + 1, name_end)
    put_span(s, work, _BRACES, 3, 6)
    s.made = copy(work, name_end, s.made + 0, work, task.start + 0)
    t.pop(s, task)


@inner
def _keep_value(s: State, task: Task, work: U8) -> None:
    """An argument has been expanded. Keep it for its next use, if there is room."""
    argument, start, end = s.arguments[task.entry], task.start + 0, s.made + 0
    if argument.is_named:
        first, last = trimmed(work, start, end)
        s.made = end = copy(work, first, last, work, start)
    if s.values_end + end - start < s.stop:
        argument.value = s.values_end
        argument.value_end = s.values_end = copy(work, start, end, work, s.values_end + 0)
    t.pop(s, task)


@inner
def _write_wikitext(s: State, work: U8, result: U8) -> bool:
    """Add the output to `result`, with its deferred calls in braces. False if it does not fit."""
    to, depth = s.result_end, 0
    if s.made == len(work):
        return False
    for at in range(s.stop, s.made):
        byte = work[np.uint64(at)] + 0
        if to + 2 > len(result):
            return False
        if PATTERN_CALL <= byte <= CALL_END:
            depth += -1 if byte == CALL_END else 1
            result[to] = byte = c.RIGHT_BRACE if byte == CALL_END else c.LEFT_BRACE
            to += 1
        elif byte in (CALL_PIPE, CALL_EQUALS):
            byte = c.PIPE if byte == CALL_PIPE else c.EQUALS
        elif depth > 0 and (byte == c.PIPE or byte == c.EQUALS):
            byte = c.SOURCE_PIPE if byte == c.PIPE else c.SOURCE_EQUALS
        result[np.uint64(to)] = byte
        to += byte != ERASED
    s.result_end = to
    return True
