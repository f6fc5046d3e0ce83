"""The stack of calls that are being expanded, and the two ways in which one can end.

Kernels cannot recurse, so a task names a span to expand and the step that it takes afterwards.
"""

from wikisense._core.arrays import I32, U8
from wikisense._core.jit.kernel import inner
from wikisense.limits import EXPANSION_STEPS
from wikisense.wikitext import codes as c
from wikisense.wikitext.expansion.state import (
    CALL_END,
    CALL_EQUALS,
    CALL_PIPE,
    EQUALS,
    ERASED,
    INFOBOX_CALL,
    MISSING_CALL,
    NEXT,
    PAGE,
    PARAMETER,
    SILENT_CALL,
    TEMPLATE,
    Task,
)
from wikisense.wikitext.reading import copy, find
from wikisense.wikitext.replacements import put
from wikisense.wikitext.state import State

# A step is named for what has just been expanded.
CALL_NAME, NEXT_ARGUMENT, ARGUMENT_NAME, TEMPLATE_TEXT = range(4)
PARAMETER_NAME, PARAMETER_VALUE, LAST_SPAN = range(4, 7)
DEFERRED_NAME, DEFERRED_VALUE = range(7, 9)
OPERAND, COMPARED, CASE, BRANCH = range(9, 13)

# A call costs as much of the budget as this many bytes.
STEP_COST = 20
CALL_BUDGET = STEP_COST * EXPANSION_STEPS


@inner
def push(s: State, work: U8, links: I32, call: int, scope: int) -> None:
    """Begin the call or parameter at `call`. Its output starts with a spare byte for a marker."""
    s.depth += 1
    task = s.tasks[s.depth]
    task.call, task.part, task.caller, task.start = call, links[call, NEXT], scope, s.made
    task.first_argument, task.began_over_limit = s.argument_count, s.is_over_limit
    task.argument_count = task.named_count = task.operand_count = task.marker = 0
    task.is_page = task.is_blocked = task.has_infobox = task.has_match = task.default = 0
    is_call = work[call] == TEMPLATE
    step = CALL_NAME if is_call else PARAMETER_NAME
    expand_next(task, step, call + (2 if is_call else 3), task.part + 0)
    put(s, work, ERASED + 0)
    s.budget -= STEP_COST


@inner
def expand_next(task: Task, step: int, start: int, end: int) -> None:
    """Have a span of the caller's text expanded, and then take this step."""
    task.step, task.at, task.end, task.scope = step, start, end, task.caller


@inner
def pop(s: State, task: Task) -> None:
    s.argument_count = task.first_argument
    s.depth -= 1


@inner
def renew_budget(s: State) -> None:
    """Give the next call its own budget, out of what the page has left."""
    s.page_budget += s.budget
    s.budget = min(CALL_BUDGET, s.page_budget)
    s.page_budget -= s.budget
    s.is_over_limit = s.budget <= 0


@inner
def deliver(s: State, task: Task, work: U8, start: int, end: int) -> None:
    """End a call with this result. As in MediaWiki, a list or table in it begins a new line."""
    at = task.start + 0
    if start < end and work[task.call - 1] != c.NEWLINE:
        is_table = start + 1 < end and work[start] == c.LEFT_BRACE and work[start + 1] == c.PIPE
        if is_table or c.CLASSES[work[start]] & c.IS_BULLET:
            work[at] = c.NEWLINE
            at += 1
    s.made = copy(work, start, end, work, at)
    s.budget -= (end - start) // 4
    pop(s, task)


@inner
def defer(s: State, task: Task, work: U8, links: I32) -> None:
    """Leave a call, whose name has been written, to the scanner. Its arguments follow."""
    caller = s.tasks[task.caller]
    if task.marker == INFOBOX_CALL and caller.named_count and not caller.is_page:
        # The fields that its author gave to the outer template make the better infobox.
        caller.has_infobox, s.made = True, task.start
        pop(s, task)
        return
    if task.start < len(work):
        work[task.start] = task.marker
    caller.is_blocked |= task.marker >= MISSING_CALL
    task.part, task.operand_count = links[task.call, NEXT], 0
    expand_next(task, DEFERRED_VALUE, 0, 0)


@inner
def write_deferred(s: State, task: Task, work: U8, links: I32) -> None:
    """Go on with the next name or value of a deferred call, or close it."""
    part = task.part + 0
    if task.step == DEFERRED_NAME:
        put(s, work, CALL_EQUALS + 0)
        task.part = links[part, NEXT]
        expand_next(task, DEFERRED_VALUE, links[part, EQUALS] + 1, task.part + 0)
        return
    is_authors = task.caller == PAGE or s.tasks[task.caller].is_page
    while work[part] == c.PIPE:
        equals, end = links[part, EQUALS] + 0, links[part, NEXT] + 0
        put(s, work, CALL_PIPE + 0)
        # Of what a template passes to an unknown one, only its own arguments are an author's.
        is_passed_on = not equals and find(work, part, end, PARAMETER) < end
        is_wanted = task.marker != SILENT_CALL and (task.marker < MISSING_CALL or is_passed_on)
        if is_authors or is_wanted:
            task.part = part if equals else end
            expand_next(task, DEFERRED_NAME if equals else DEFERRED_VALUE, part + 1, equals or end)
            return
        part = end
    put(s, work, CALL_END + 0)
    pop(s, task)
