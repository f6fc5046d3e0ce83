"""The steps of a template's call: its name, its arguments, its text, and what is kept of that."""

import numpy as np

from wikisense._core.arrays import I32, I64, U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable, find_span, hash_span
from wikisense.limits import TEMPLATE_DEPTH, TITLE_BYTES
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.arguments import are_equal, whole_number
from wikisense.wikitext.expansion import names as n
from wikisense.wikitext.expansion import tasks as t
from wikisense.wikitext.expansion.boxes import erase, first_box, measure, unwrap_layout_table
from wikisense.wikitext.expansion.functions import namespace_of
from wikisense.wikitext.expansion.library import REDIRECT, LibraryArrays
from wikisense.wikitext.expansion.parsing import parse_calls
from wikisense.wikitext.expansion.state import (
    ARGUMENTS,
    EQUALS,
    ERASED,
    FAILED_CALL,
    INFOBOX_CALL,
    MISSING_CALL,
    NEXT,
    PAGE,
    PATTERN_CALL,
    SILENT_CALL,
    Task,
)
from wikisense.wikitext.lexicon import kind_of, look_up, text_end
from wikisense.wikitext.reading import copy, trimmed
from wikisense.wikitext.replacements import put, put_span
from wikisense.wikitext.state import State
from wikisense.wikitext.templates import identify
from wikisense.wikitext.titles import after_colon, clean_title, write_title

_NO_PREFIX, _TEMPLATE, _INFOBOX_PREFIX, _LINKS_PREFIX, _DISAMBIGUATION = (
    np.frombuffer(text.encode(), np.uint8)
    for text in ("", "Template", f"{n.INFOBOX_FUNCTION}:", f"{n.LINKS_FUNCTION}:", "__DISAMBIG__")
)
# Without arguments these have nothing to show, so the wiki's own page is used.
_NEED_ARGUMENTS = (known.NEEDS_ARGUMENTS, known.INFOBOX, known.CONVERT)
# As in MediaWiki.
_REDIRECTS = 2
# A table at the side is an infobox if the call has this many named arguments.
_SIDE_BOX_FIELDS = 3
# A box is for navigation if it has this many links, and they outweigh its other words so much.
_NAVIGATION_LINKS = 5
_NAVIGATION_RATIO = 3


@inner
def find_page(
    s: State, work: U8, start: int, end: int, lexicon: StringTable, library: LibraryArrays
) -> tuple[int, bool, int]:
    """The library's number for a name, or ABSENT; whether it is a template; its title's hash."""
    start, end = trimmed(work, start, end)
    if not 0 < end - start <= TITLE_BYTES:
        return ABSENT, True, ABSENT
    name = s.target[:]
    length = clean_title(work, start, end, name, lexicon)
    at = after_colon(name, 0, length)
    templates = look_up(s, lexicon, known.PREFIXES, _TEMPLATE, 0, len(_TEMPLATE))
    prefix, rest = namespace_of(s, name, at, length, lexicon)
    title = title_end = 3 * TITLE_BYTES
    if length and name[0] == c.SLASH:
        title_end = copy(s.title[:], 0, s.title_length + 0, name, title)
    elif prefix != ABSENT or at == 0:
        prefix = templates if prefix == ABSENT else prefix
        prefix_end = min(text_end(lexicon, prefix), prefix + TITLE_BYTES)
        title_end = copy(lexicon.data, prefix + 1, prefix_end, name, title) + 1
        name[title_end - 1] = c.COLON
    is_template = prefix != ABSENT and are_equal(
        name, title, title_end - 1, lexicon.data, templates + 1, text_end(lexicon, templates)
    )
    title_end = write_title(name, rest, length, name, title_end, s.keeps_case != 0)
    number = find_span(library.titles, name, title, title_end)
    return number, is_template, hash_span(name, title, title_end)


@inner
def _marker_of(lexicon: StringTable, entry: int) -> int:
    kind = kind_of(lexicon, entry)
    if kind == known.INFOBOX:
        return INFOBOX_CALL
    is_dropped = kind == known.INLINE and lexicon.data[entry + 1] == 0
    if is_dropped or kind == known.LINKS_ONLY or kind == known.DISAMBIGUATION:
        return SILENT_CALL
    return PATTERN_CALL


@inner
def start_template(
    s: State, task: Task, work: U8, links: I32, lexicon: StringTable, library: LibraryArrays
) -> None:
    """The name is expanded, and is no parser function's. Decide between pattern and page."""
    start, has_arguments = task.start + 1, work[task.part] == c.PIPE
    for _ in range(_REDIRECTS + 1):
        entry, name, separator, is_module = identify(s, work, lexicon, start, s.made + 0)
        task.name_end, kind = s.made, kind_of(lexicon, entry)
        task.marker = _marker_of(lexicon, entry) if kind else MISSING_CALL
        name = trimmed(work, name, s.made + 0)[0]
        if is_module or separator < s.made or (name < s.made and work[name] == c.HASH):
            task.marker = task.marker if kind else FAILED_CALL
            break
        is_overruled = not has_arguments and kind in _NEED_ARGUMENTS
        # The page of a known infobox or disambiguation template still gives its categories.
        if kind and not (is_overruled or kind == known.INFOBOX or kind == known.DISAMBIGUATION):
            break
        task.entry, is_template, _ = find_page(s, work, name, s.made + 0, lexicon, library)
        if task.entry == ABSENT or not _may_enter(s, task):
            break
        first, last = library.spans[task.entry, 0], library.spans[task.entry, 1]
        if first == last or library.texts[first] != REDIRECT:
            task.is_page = not is_template
            task.marker = 0 if is_overruled or not kind else task.marker
            _reserve_arguments(s, task, work, links)
            return
        if kind and not is_overruled:
            break
        s.made = start
        put_span(s, work, library.texts, first + 1, last)
    t.defer(s, task, work, links)


@inner
def _may_enter(s: State, task: Task) -> bool:
    """False in a loop, and past a limit."""
    caller = task.caller
    task.depth = s.tasks[caller].depth + 1
    while caller != PAGE and s.tasks[caller].entry != task.entry:
        caller = s.tasks[caller].caller
    return bool(caller == PAGE and task.depth <= TEMPLATE_DEPTH and not s.is_over_limit)


@inner
def _reserve_arguments(s: State, task: Task, work: U8, links: I32) -> None:
    part = task.part
    while work[part] == c.PIPE and s.argument_count < ARGUMENTS:
        s.argument_count += 1
        part = links[part, NEXT] + 0
    s.budget -= s.argument_count - task.first_argument
    s.is_over_limit |= work[part] == c.PIPE
    task.step = t.NEXT_ARGUMENT


@inner
def list_arguments(s: State, task: Task, work: U8, links: I32) -> bool:
    """Note the next arguments, up to one whose name must be expanded. True when all are noted."""
    if task.step == t.ARGUMENT_NAME:
        argument = s.arguments[task.first_argument + task.argument_count - 1]
        argument.name = name_code(work, task.name_end + 0, s.made + 0)
        task.named_count -= argument.name > 0
        s.made = task.name_end
    while task.first_argument + task.argument_count < s.argument_count:
        argument = s.arguments[task.first_argument + task.argument_count]
        part, equals = task.part + 0, links[task.part, EQUALS] + 0
        task.part = argument.end = links[part, NEXT]
        task.argument_count += 1
        argument.start, argument.is_named = max(part, equals) + 1, equals > 0
        argument.value = argument.is_used = 0
        if equals:
            task.named_count += 1
            t.expand_next(task, t.ARGUMENT_NAME, part + 1, equals)
            return False
        argument.name = task.operand_count = task.operand_count + 1
    return True


@inner
def name_code(work: U8, start: int, end: int) -> int:
    """An argument's number, or for a name, a hash that is negative."""
    start, end = trimmed(work, start, end)
    number = whole_number(work, start, end)
    return number if number else -1 - (hash_span(work, start, end) << 8 | (end - start) & 0xFF)


@inner
def enter_template(
    s: State,
    task: Task,
    work: U8,
    links: I32,
    parsed: I64,
    lexicon: StringTable,
    library: LibraryArrays,
) -> None:
    """Go on in the template's own text, which is parsed at its first use."""
    span = parsed[task.entry]
    text = library.texts[library.spans[task.entry, 0] : library.spans[task.entry, 1]]
    if span[0] == 0 and s.templates_end + len(text) + 1 < s.values_start:
        work[s.templates_end] = c.SPACE
        span[0] = s.templates_end + 1
        span[1] = s.templates_end = parse_calls(s, text, work, links, span[0] + 0, lexicon)
    s.is_over_limit |= span[0] == 0
    t.expand_next(task, t.TEMPLATE_TEXT, span[0] + 0, span[1] + 0)
    task.scope = s.depth


@inner
def finish_template(s: State, task: Task, work: U8, links: I32, lexicon: StringTable) -> None:
    """The template's text is expanded, after its name. Keep what is of use in it."""
    start, end, caller = task.name_end + 0, s.made + 0, s.tasks[task.caller]
    if s.is_over_limit:
        if task.caller == PAGE and not task.began_over_limit:
            t.renew_budget(s)
        s.made, task.marker = start, task.marker if task.marker else MISSING_CALL
        t.defer(s, task, work, links)
    elif task.is_page:
        t.deliver(s, task, work, start, end)
    elif task.marker:
        erase(s, work, start, end, lexicon, False)
        _defer_after(s, task, work, links, _NO_PREFIX)
    elif not _handle_box(s, task, work, links, lexicon):
        if task.is_blocked or task.caller == PAGE:
            measure(s, work, start, end, lexicon)
            if s.failures and (s.words == 0 or _lost_authors_words(s, task)):
                erase(s, work, start, end, lexicon, s.words == 0)
                task.marker = MISSING_CALL
                _defer_after(s, task, work, links, _NO_PREFIX)
                return
            if s.is_disambiguation and task.argument_count == 0:
                erase(s, work, start, end, lexicon, False)
        caller.is_blocked |= task.is_blocked
        t.deliver(s, task, work, start, s.made + 0)


@inner
def _lost_authors_words(s: State, task: Task) -> bool:
    """Whether a template of one line never used its first argument, which Lua then read."""
    first = s.arguments[min(task.first_argument, ARGUMENTS - 1)]
    return bool(task.argument_count and first.name == 1 and not first.is_used and not s.has_lines)


@inner
def _handle_box(s: State, task: Task, work: U8, links: I32, lexicon: StringTable) -> bool:
    """Turn a box into an infobox of the call's arguments, or leave it out. True if deferred."""
    kind, start, end = first_box(s, work, task.name_end + 0, s.made + 0, lexicon)
    is_side_box = kind == n.SIDE_BOX and task.named_count >= _SIDE_BOX_FIELDS
    is_infobox = is_side_box or (kind == n.INFOBOX and task.named_count > 0)
    if is_infobox or task.has_infobox:
        erase(s, work, start, end if is_infobox else start, lexicon, False)
        task.marker = INFOBOX_CALL
        _defer_after(s, task, work, links, _INFOBOX_PREFIX)
        return True
    if kind >= n.SIDE_BOX and task.argument_count == 0:
        measure(s, work, start, end, lexicon)
        if s.link_count >= _NAVIGATION_LINKS and s.link_bytes >= _NAVIGATION_RATIO * s.word_bytes:
            kind = n.NOT_PROSE
    if kind >= n.SIDE_BOX and task.argument_count and work[start] == c.LEFT_BRACE:
        unwrap_layout_table(s, work, start, end, lexicon)
    if kind != n.NOT_PROSE and kind != n.DISAMBIGUATION_BOX:
        return False
    erase(s, work, start, end, lexicon, False)
    if kind == n.DISAMBIGUATION_BOX:
        put_span(s, work, _DISAMBIGUATION, 0, len(_DISAMBIGUATION))
    measure(s, work, task.name_end + 0, s.made + 0, lexicon)
    if s.words:
        return False
    task.marker = SILENT_CALL
    _defer_after(s, task, work, links, _LINKS_PREFIX)
    return True


@inner
def _defer_after(s: State, task: Task, work: U8, links: I32, prefix: U8) -> None:
    """Defer the call after what is left of its text, with a prefix before its name."""
    start, task.start = task.start + 0, s.made
    put(s, work, ERASED + 0)
    put_span(s, work, prefix, 0, len(prefix))
    put_span(s, work, work, start + 1, task.name_end + 0)
    for at in range(start, task.name_end):
        work[at] = ERASED
    t.defer(s, task, work, links)
