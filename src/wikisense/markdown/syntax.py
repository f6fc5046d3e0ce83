"""CommonMark with tables, and what note-taking programs add: wiki links, tags and comments."""

import functools
import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

# [[Note]], [[Note#Heading|label]], and ![[Note]], which embeds it. In a table, the bar is escaped.
WIKI_LINK = re.compile(
    r"(?P<embed>!?)\[\[(?P<target>[^\[\]|\n]{0,500}?)(?:\\?\|(?P<label>[^\[\]\n]{0,500}))?\]\]"
)
# A tag has a letter, so "#12" is none.
TAG = re.compile(r"(?<!\S)#(?P<tag>[\d/_-]{0,50}[^\W\d_][\w/-]{0,200})")
COMMENT = re.compile(r"%%.*?%%", re.S)
FRONT_MATTER = re.compile(
    r"\ufeff?---[ \t]*\r?\n(?P<yaml>.*?)^(?:---|\.\.\.)[ \t]*\r?$", re.S | re.M
)


@functools.cache
def parser() -> MarkdownIt:
    """Its extra tokens are `wiki_link`, `tag` and `comment`, with the pattern's groups as meta."""
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for name, pattern in (("wiki_link", WIKI_LINK), ("tag", TAG), ("comment", COMMENT)):
        markdown.inline.ruler.before("link", name, _inline_rule(name, pattern))
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.before("fence", "comment", _comment_block, {"alt": interrupts})
    return markdown


def _inline_rule(name: str, pattern: re.Pattern[str]) -> Callable[[StateInline, bool], bool]:
    def rule(state: StateInline, only_checking: bool) -> bool:
        if not (found := pattern.match(state.src, state.pos, state.posMax)):
            return False
        if not only_checking:
            state.push(name, "", 0).meta = found.groupdict()
        state.pos = found.end()
        return True

    return rule


def _comment_block(state: StateBlock, first: int, stop: int, only_checking: bool) -> bool:
    """A comment that opens a line and ends on a later one. It may hold blank lines."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    if not line(first).startswith("%%") or line(first).count("%%") % 2 == 0:
        return False
    last = next((number for number in range(first + 1, stop) if "%%" in line(number)), None)
    if last is None or not line(last).rstrip().endswith("%%"):
        return False
    if not only_checking:
        state.line = last + 1
    return True
