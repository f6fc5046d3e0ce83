"""Cuts a Wiktionary entry down to its glosses, synonyms and related terms."""

import re
from typing import Any

from wikisense._core.strings import Strings

_ALWAYS_KEPT = r"\[\[[^\[\]]+:[^\[\]]+\]\]"  # a category or a language link
_LANGUAGE_HEADING = re.compile(r"^==[^=\n].*", re.M)


class EntryCutter:
    """`layout` is the `[entry]` table of a Wiktionary's data file."""

    def __init__(self, layout: dict[str, Any]) -> None:
        self._language = re.compile(layout["language"])
        self._section = re.compile(layout["section"])
        kept_lines = [_ALWAYS_KEPT, layout.get("gloss"), layout.get("related")]
        self._kept_line = re.compile("|".join(filter(None, kept_lines)))
        self._kept_sections = set(layout["kept_sections"])
        self._labels: re.Pattern[str] = re.compile(layout.get("labels", "(?!)"))

    def cut(self, pages: Strings) -> Strings:
        """A page with no entry in the wiki's own language comes back empty."""
        return Strings.from_texts(map(self._cut, pages.texts()))

    def _cut(self, page: str) -> str:
        # Old schemas do not mark redirects.
        if page.startswith("#"):
            return page
        headings = list(_LANGUAGE_HEADING.finditer(page))
        ends = [heading.start() for heading in headings[1:]] + [len(page)]
        lines = []
        for heading, end in zip(headings, ends, strict=False):
            if self._language.fullmatch(heading[0].strip()):
                lines += self._meanings(page[heading.end() : end])
        return self._labels.sub("", "\n".join(lines))

    def _meanings(self, entry: str) -> list[str]:
        lines, in_kept_section = [], False
        for line in map(str.strip, entry.splitlines()):
            if len(line) < 100 and (section := self._section.fullmatch(line)):
                in_kept_section = section[section.lastindex or 0] in self._kept_sections
            elif in_kept_section or self._kept_line.fullmatch(line):
                lines.append(line)
        return lines
