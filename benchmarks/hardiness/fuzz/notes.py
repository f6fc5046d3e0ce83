"""Markdown notes, as a build reads them and as `add_links` changes them."""

from pathlib import Path
from random import Random

import wikisense
from benchmarks.hardiness.fuzz.dumps import WIKITEXT, check_page
from benchmarks.hardiness.fuzz.mutating import mutated, pieces, repeated
from benchmarks.hardiness.fuzz.stored import sample_wiki
from wikisense.markdown.as_wikitext import wiki_pages
from wikisense.markdown.vault import Vault

MARKDOWN = pieces(r"""
[[ ]] ![[ [ ] ]( ) ( | # ## ¶#␣ ¶ ¶¶ ␍ → ␣ ␣␣␣␣ * ** _ ` ``` ¶```¶ ~~ == %% $ $$ \ < > <!-- --> <b>
<script> </script> <pre> ¶>␣ ¶-␣ ¶1.␣ ¶|a|b|¶|-|-|¶ [^1] ^a [!note] [a]:␣b ../ / .md %20 #tag a é 😀
--- ¶---¶ ¶tags:␣ ¶aliases:␣ :␣ &a␣ *a !!binary ? { } , " ' "\ud800" "\0" &amp; &#0;
http://[ </nowiki>
""")
NOTE = b"""---
aliases: [Cat, "Big cat"]
tags:
  - zoo/cats
author: {name: "[[Other]]"}
---
# A lion

It lives in [[Other|India]], not [here](Other.md#top). #wild

- Tigers hunt in Russia, far from `Paris`.

| a | b |
|---|---|
| Mozart | ![x](y.png) |
"""
# The parser is written in Python, and takes up to 15 s for a megabyte even in linear time.
REPEAT_BYTES = 40_000
PROSE = b"Freddie Mercury sang with Queen in London.\n\nLeo Tolstoy wrote War and Peace in Russia."


def read_notes(data: bytes, folder: Path) -> None:
    files = {folder / "Note.md": data, folder / "Other.md": b"See [[Note]] and [[Cat]]."}
    for path, content in files.items():
        path.write_bytes(content)
    for page in wiki_pages(Vault((path, folder) for path in files)):
        page.title.encode()
        check_page(wikisense.parse(page.wikitext))


def notes(chance: Random, folder: Path) -> None:
    read_notes(mutated(chance, NOTE, MARKDOWN), folder)


def note_repeats(chance: Random, folder: Path) -> None:
    at = chance.choice((0, NOTE.index(b"tags"), NOTE.index(b"A lion"), len(NOTE)))
    read_notes(NOTE[:at] + repeated(chance, MARKDOWN, REPEAT_BYTES) + NOTE[at:], folder)


def add_links(chance: Random, _: Path) -> None:
    """Every character of the source must still be there, in its order."""
    format, tokens = chance.choice([("markdown", MARKDOWN), ("wikitext", WIKITEXT)])
    source = mutated(chance, chance.choice((PROSE, NOTE + PROSE)), tokens).decode(errors="ignore")
    linked = iter(sample_wiki().add_links(source, format, precision=0.5))
    assert all(character in linked for character in source), source
