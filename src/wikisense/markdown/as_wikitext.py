"""Writes a vault's notes as the pages of a wiki, so that the usual build can read them."""

import html
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape

from markdown_it.token import Token

from wikisense.markdown.syntax import parser
from wikisense.markdown.vault import ALIAS_FIELDS, Note, Vault

_TAG_FIELDS = ("tags", "tag", "categories", "category")
# What a link of wikitext cannot have in its target, or would read otherwise.
_UNLINKABLE = re.compile(r"[][{}<>|#:_%&~\s]+|^[./]+")
_ATTACHMENT = re.compile(r"\.(png|jpe?g|gif|svg|webp|bmp|pdf|mp[34]|webm|wav|m4a|canvas)$", re.I)
_CALLOUT = re.compile(r"^\[![\w-]+\][+-]? ?|^\[[ xX]\] ")
# Footnote marks, and the id that ends a block.
_NOTE_MARKS = re.compile(r"^\[\^[\w-]+\]: |\[\^[\w-]+\]| \^[a-zA-Z\d-]+$")
_HIGHLIGHT = re.compile(r"(?<![\w=])==(?=\S)([^=]{1,1000})(?<=\S)==(?![\w=])")
_HIDDEN_HTML = re.compile(r"<!--.*?(-->|\Z)|<(script|style|pre)\b.*?(</\2>|\Z)", re.S | re.I)
_LIST_MARKS = {"bullet_list": "*", "ordered_list": "#"}
_BLOCK_MARKUP = {"table_open": "{|\n", "tr_open": "|-\n", "table_close": "|}\n\n"}
_CELL_MARKS = {"th_open": "!", "td_open": "|"}


class WikiPage(NamedTuple):
    title: str
    wikitext: str
    redirect: str | None = None
    is_category: bool = False


def wiki_pages(vault: Vault) -> Iterator[WikiPage]:
    """An article for each note, a redirect for each alias, and a category for a folder or tag."""
    categories: set[str] = set()
    taken = {note.title for note in vault.notes}
    for note in vault.notes:
        writer = _NoteWriter(vault, note)
        yield WikiPage(note.title, writer.wikitext())
        categories |= writer.categories.keys()
        for name in (_linkable(note.title), *vault.redirects(note)):
            if name not in taken:
                taken.add(name)
                yield WikiPage(name, "#REDIRECT", note.title)
    for category in sorted({name for path in categories for name in _lineage(path)}):
        parent = posixpath.dirname(category)
        wikitext = f"[[Category:{parent}]]" if parent else plain_wikitext(category)
        yield WikiPage(f"Category:{category}", wikitext, is_category=True)


def plain_wikitext(text: str) -> str:
    """Wikitext that shows `text` as it is."""
    return f"<nowiki>{escape(text)}</nowiki>" if text else ""


def _lineage(category: str) -> Iterator[str]:
    while category:
        yield category
        category = posixpath.dirname(category)


def _linkable(title: str) -> str:
    """The title, or else a redirect's name by which wikitext can link to it."""
    return _UNLINKABLE.sub(" ", title.replace("#", " sharp ")).strip().replace("  ", " ")


class _NoteWriter:
    def __init__(self, vault: Vault, note: Note) -> None:
        self._vault, self._note = vault, note
        self.categories: dict[str, None] = {}

    def wikitext(self) -> str:
        self._add_category(self._note.folder)
        body = self._fields() + "".join(self._blocks(parser().parse(self._note.text())))
        categories = "".join(f"[[Category:{name}]]\n" for name in self.categories)
        # An empty note is still there to be linked to, where an empty page would be skipped.
        return body + categories or "<nowiki></nowiki>"

    def _add_category(self, name: str) -> None:
        if path := "/".join(filter(None, map(_linkable, name.lstrip("#").split("/")))):
            self.categories[path] = None

    def _fields(self) -> str:
        """The front matter, as an infobox."""
        rows = []
        for field, values in self._note.fields.items():
            if field in _TAG_FIELDS:
                for tag in (tag for value in values for tag in re.split(r",| (?=#)", value)):
                    self._add_category(tag.strip())
            elif field not in ALIAS_FIELDS:
                items = [self._text(value) for value in values]
                cell = items[0] if len(items) == 1 else "".join(f"\n* {item}" for item in items)
                rows.append(f"|-\n! {plain_wikitext(field)}\n| {cell}\n")
        return f'{{| class="infobox"\n{"".join(rows)}|}}\n' if rows else ""

    def _blocks(self, tokens: Sequence[Token]) -> Iterator[str]:
        lists = ""
        for before, token in zip([None, *tokens], tokens, strict=False):
            kind, _, side = token.type.rpartition("_")
            if kind in _LIST_MARKS:
                lists = lists + _LIST_MARKS[kind] if side == "open" else lists[:-1]
                yield "" if lists else "\n"
            elif token.type == "html_block":
                text = re.sub(r"<[^<>]*>", " ", _HIDDEN_HTML.sub("", token.content))
                yield f"{self._text(html.unescape(text))}\n\n"
            elif token.type == "inline" and before:
                yield self._block(before, token, lists, is_first=before is tokens[0])
            else:
                yield _BLOCK_MARKUP.get(token.type, "")

    def _block(self, opening: Token, inline: Token, lists: str, *, is_first: bool) -> str:
        text = self._inline(inline.children or [])
        if opening.type in _CELL_MARKS:
            return f"{_CELL_MARKS[opening.type]} {text}\n"
        if not text:
            return ""
        if opening.type != "heading_open":
            return f"{lists} {text}\n" if lists else f"{text}\n\n"
        level = int(opening.tag[1])
        if is_first and level == 1 and inline.content in (self._note.title, *self._note.aliases):
            return ""  # It is the title, not a section's.
        return f"{'=' * level} {text} {'=' * level}\n"

    def _text(self, source: str) -> str:
        return self._inline(parser().parseInline(" ".join(source.split()))[0].children or [])

    def _inline(self, tokens: Sequence[Token]) -> str:
        pieces: list[str] = []
        is_in_link = False
        for token in tokens:
            match token.type:
                case "text" | "code_inline":
                    text = token.content if pieces else _CALLOUT.sub("", token.content)
                    if token.type == "text":
                        text = _HIGHLIGHT.sub(r"\1", _NOTE_MARKS.sub("", text))
                    pieces.append(plain_wikitext(text))
                case "softbreak" | "hardbreak":
                    pieces.append(" ")
                case "tag":
                    self._add_category(token.meta["tag"])
                    pieces.append(plain_wikitext(f"#{token.meta['tag']}"))
                case "wiki_link" if not is_in_link:
                    pieces.append(self._wiki_link(**token.meta))
                case "link_open":
                    found = self._vault.find_address(str(token.attrs["href"]), self._note)
                    is_in_link = found is not None and found is not self._note
                    pieces.append(f"[[{_linkable(found.title)}|" if found and is_in_link else "")
                case "link_close":
                    pieces.append("]]" if is_in_link else "")
                    is_in_link = False
        return "".join(pieces).strip()

    def _wiki_link(self, embed: str, target: str, label: str | None) -> str:
        name, _, heading = target.partition("#")
        note = self._vault.find(name, self._note) if name else self._note
        if note is None and _ATTACHMENT.search(name):
            return "" if embed else plain_wikitext(label or name)
        shown = plain_wikitext((label or posixpath.basename(name) or heading).strip())
        title = _linkable(note.title if note else name)
        return f"[[{title}|{shown}]]" if title and note is not self._note else shown
