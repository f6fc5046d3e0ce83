"""The expander's variables, and the markers that it leaves among the bytes.

It works in one buffer, `work`, of three parts: the parsed page and templates, the values of
arguments that were expanded, and the output, which grows from `s.stop` to `s.made`.
"""

from typing import Any, TypeAlias

import numpy as np

from wikisense.limits import NESTING_DEPTH, TITLE_BYTES
from wikisense.wikitext import codes as c
from wikisense.wikitext.state import EXTENSION_TAGS, KEY_BYTES, record

Task: TypeAlias = Any  # a record of type TASK

# In the output, one of these opens a deferred call, and CALL_END closes it.
PATTERN_CALL = 14  # the scanner has a pattern for it
SILENT_CALL = 15  # the scanner knows that it gives no words
INFOBOX_CALL = 16
MISSING_CALL = 17  # the dump lacks its page, or the page could not be expanded
FAILED_CALL = 18  # a function that we cannot run, such as Lua. Conditions take it as empty.
CALL_END = 19
CALL_PIPE, CALL_EQUALS = 20, 21
# These share their bytes with the scanner's signals of structure, and so their class.
IS_CALL_MARKER = c.IS_STRUCTURE
# Stands in for a byte that was removed, so that nothing has to move.
ERASED = c.JOIN

# In parsed text, these replace the first brace of {{a template}} and of {{{a parameter}}}.
TEMPLATE, PARAMETER = 22, 23
# The columns of `links`, which has a row for each byte of parsed text. The row of an opening
# brace or a pipe has the next pipe or closing brace. Then comes, for an opening brace, the end of
# the whole call, and for a pipe, the equals sign of its argument or 0.
NEXT, END = 0, 1
EQUALS = END

PAGE = 0  # the task that expands the page itself
TASKS = 1024
ARGUMENTS = 1 << 14
OPERANDS = 4
EXPRESSION_DEPTH = 100

# A call or parameter that is being expanded. Its span is expanded, and then it takes its next step.
TASK = record(
    "step at end"
    " scope"  # the task whose arguments are the parameters in the span
    " caller"  # the same for the text in which the call itself stands
    " call part"  # where it is in the parsed text, and the pipe before the argument in hand
    " start name_end mark"  # places in the output
    " entry"  # a function's entry in the lexicon, a template's number, or a parameter's argument
    " marker"  # what it is deferred as
    " first_argument argument_count named_count depth"
    " has_match default"  # of #switch
    " is_page is_blocked has_infobox began_over_limit operand_count",
    ("operands", np.int64, (OPERANDS + 1,)),
)
# `name` is a number or a hash. The expanded value is at `value`, or not yet known if that is 0.
ARGUMENT = record("name is_named start end value value_end is_used")
# Braces or brackets that the parser has yet to close.
OPENING = record("byte end count first_pipe last_pipe")

STATE = record(
    # The dialect.
    "keeps_case has_subpages thousands decimal grouping_digits"
    # The parts of `work`.
    " templates_start templates_end values_start values_end stop made"
    " depth argument_count open_count title_length title_hash"
    " fence fence_end"  # while parsing, this many openings are out of reach, up to this place
    " budget page_budget size_limit is_over_limit"
    " is_census result_end"
    # What `measure` found.
    " words link_bytes word_bytes link_count failures is_disambiguation has_lines",
    ("tasks", TASK, (TASKS,)),
    ("arguments", ARGUMENT, (ARGUMENTS,)),
    ("openings", OPENING, (NESTING_DEPTH,)),
    ("numbers", np.float64, (EXPRESSION_DEPTH + 1,)),
    ("operators", np.int64, (EXPRESSION_DEPTH + 1,)),
    ("never_closes", np.uint8, (EXTENSION_TAGS,)),
    ("key", np.uint8, (KEY_BYTES + 8,)),
    ("title", np.uint8, (TITLE_BYTES,)),
    ("target", np.uint8, (8 * TITLE_BYTES,)),
)
