"""Properties that hold for any input. Run with NUMBA_BOUNDSCHECK=1 to check indexing too."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikisense._core.strings import Strings
from wikisense.limits import NESTING_DEPTH
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.parsed import decode_page, parse
from wikisense.wikitext.scanner import scan

SPACED_PIECES = r"""
{{ }} {{{ }}} [[ ]] [ ] { } | || !! ! = == '' ''' ' * # : ; ( ) , . - -{ }- _ __ & %
<ref> </ref> <ref/> <!-- --> <nowiki> </nowiki> <math> </math> <gallery> </gallery>
<table> </table> <tr> <td> <li> <br> <div> <poem> <pre> </pre> <sup> < > \frac \ <ref name=
a é 山 😀 و 1 &amp; &#x41; &nbsp; %C3 %A9 thumb __TOC__ #REDIRECT [http://a [[File:a|
[[Category: [[de: [[a| [[a]] {{Infobox| {{nowrap| {{convert|1| {{main| {{x| {{!}}
{{#if: {{#switch: {{uc: {{ubl| {{quote| {{USS| {{PAGENAME}} {{formatnum:
"""
PIECES = [
    *SPACED_PIECES.split(),
    *["\n", "\n\n", " ", "\n{|", "\n|}", "\n|-", "\n|", "\n!", "\n==", "\n*", "\x01", "\xa0"],
    "\n{| class=infobox\n",
]
PAGES = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
DIALECTS = [Dialect(lang) for lang in ("en", "ar", "zh")]


def decoded(pages, number):
    links = slice(*pages.link_offsets[number : number + 2])
    body = pages.bodies.raw(number)
    marks = pages.marks[slice(*pages.mark_offsets[number : number + 2])]
    starts, ends = pages.link_starts[links], pages.link_ends[links]
    for first, last in ((starts, ends), (marks[:, 2], marks[:, 3])):
        assert np.all((first >= 0) & (first <= last) & (last <= len(body)))
        assert not any(body[at] & 0xC0 == 0x80 for at in [*first, *last] if at < len(body))
    targets = pages.link_targets.between(links.start, links.stop).texts()
    kinds = pages.link_kinds[links]
    return decode_page(body, pages.text_lengths[number], starts, ends, kinds, targets, marks)


def check_page(page):
    for line in page.text.split("\n") if page.text else []:
        assert line == line.strip(" ") != ""
        assert "  " not in line
        assert min(line) >= " "
    content = [link for link in page.links if link.kind == "content"]
    assert all(page.text[link.start : link.end] == link.anchor != "" for link in content)
    assert [link.start for link in content] == sorted(link.start for link in content)
    assert all(page.text[s.start : s.end].startswith(s.title) for s in page.sections)


@settings(max_examples=400)
@given(st.lists(PAGES, max_size=4), st.sampled_from(DIALECTS))
def test_any_page_is_well_formed_and_independent_of_its_batch(texts, dialect):
    together = scan(Strings.from_texts(["skipped", *texts]).between(1, len(texts) + 1), dialect)
    for number, text in enumerate(texts):
        page = decoded(together, number)
        check_page(page)
        assert page == decoded(scan(Strings.from_texts([text]), dialect), 0)


@given(st.lists(st.text("abé山😀0,.()", min_size=1), min_size=1))
def test_plain_words_pass_unchanged(words):
    assert parse(" ".join(words)).text == " ".join(words)


@given(st.text("aéß山 _%C3A9&;", max_size=12))
def test_the_kernel_and_python_spell_titles_alike(title):
    normal = DIALECTS[0].normalize_title(title)
    targets = [link.target for link in parse(f"[[{title}|x]]").links]
    assert targets == ([normal] if normal and "<" not in normal else [])


SPACED_REPEATS = """
{{ }} [[ ]] <ref <ref> <!-- [http:// [// {| ' ''' __ & <math> <gallery> <table> <td>
[[File:a| [[a| [[a]] [[a] {{a| {{x}} {{nowrap| {{USA}} {{Infobox|a=b}} -{ [[Category:a]]
<tabber> {{#if: {{#if:a|b}} {{#expr:(
"""
REPEATED = [
    *SPACED_REPEATS.split(),
    *["\n{|", "\n|", "\n==a", "\n;", "\n\n|a\n\nb", "[http://a [[", "''' ", "( {{x}}"],
]
NESTED = ["{{nowrap|", "{{x|[[a]]", "{{USS|", "{{Infobox|a=", "{{ubl|a|", "{{main|", "{{#if:a|"]


def hostile_pages(size):
    for piece in REPEATED:
        yield piece * (size // len(piece))
    for opening in NESTED:
        for depth in (NESTING_DEPTH - 1, size // 20):
            yield opening * depth + "a " * (size // 4) + "}}" * depth
    yield "[[File:a|thumb|" * (size // 20) + "]]" * (size // 20)
    yield "{|\n|" + "||" * (size // 2)
    yield "{{ubl" + "|a" * (size // 2) + "}}"
    yield "".join(f"[[Category:{number}]]" for number in range(size // 18))


def test_hostile_pages_stay_bounded():
    """A scan that took quadratic time would need many minutes here."""
    for text in hostile_pages(1_000_000):
        scanned = scan(Strings.from_texts([text]), DIALECTS[2])
        assert len(scanned.bodies.data) < 5 * len(text)


@pytest.mark.parametrize(("piece", "count"), [("[[a]]", 50_000), ("{{UAE}}", 20_000)])
def test_buffers_grow_for_dense_pages(piece, count):
    assert len(parse(f"{piece} " * count).links) == count
