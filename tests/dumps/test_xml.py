import bz2
import gzip
import lzma
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikis import dump, page
from wikisense import limits
from wikisense.dumps.sources import find_sources
from wikisense.dumps.xml_file import Chunk
from wikisense.dumps.xml_pages import read_pages
from wikisense.errors import DumpError
from wikisense.wikitext.dialect import Dialect

PAGES = [("A & B", "x < y, \"é\" &amp; '𠀀'"), ("Talk:A", "talk"), ("Second", "two\nlines")]
ARTICLES = [PAGES[0], PAGES[2]]
DIALECT = Dialect()


def articles(path, chunk_size=1 << 20):
    found = []
    for file in find_sources([path]).xml_files:
        dialect = Dialect(file.site.lang, file.site.namespaces or None)
        for chunk in file.chunks(chunk_size):
            raw = read_pages(chunk, dialect, {0})
            found += zip(raw.titles.texts(), raw.texts.texts(), strict=True)
    return found


def pages_in(xml):
    return read_pages(Chunk("dump.xml", 0, 1, 0, xml), DIALECT, {0})


def multistream(xml, size=200):
    return [bz2.compress(xml[at : at + size]) for at in range(0, len(xml), size)]


def with_tag_prefix(xml):
    return ElementTree.tostring(ElementTree.fromstring(xml))


@pytest.mark.parametrize(
    "saved",
    [
        bytes,
        bz2.compress,
        gzip.compress,
        lzma.compress,
        with_tag_prefix,
        lambda xml: b"".join(multistream(xml)),
        lambda xml: b'\xef\xbb\xbf<?xml version="1.0" encoding="UTF-8"?>\n<!-- hi -->\n' + xml,
        lambda xml: xml.replace(b"\n", b"\r\n"),
        lambda xml: xml.replace(b"<ns>0</ns>", b"").replace(b"<ns>1</ns>", b""),
        lambda xml: xml.replace(b"two\nlines", b"<![CDATA[two]]><!-- </text> -->&#10;lines"),
        lambda xml: xml.replace(b"</text>", b"</text><content><text>slot</text></content>"),
    ],
)
@pytest.mark.parametrize("chunk_size", [7, 1 << 20])
def test_every_way_of_saving_gives_the_same_pages(write, saved, chunk_size):
    assert articles(write(saved(dump(*PAGES)), "dump.bz2.1"), chunk_size) == ARTICLES


def test_a_dump_in_another_encoding_is_refused(write):
    with pytest.raises(DumpError, match=r"is UTF-16.*iconv"):
        articles(write(dump(*PAGES).decode().encode("utf-16")), 1 << 20)


def test_dumps_joined_end_to_end_are_all_read(write):
    assert articles(write(bz2.compress(dump(*PAGES)) * 2)) == ARTICLES * 2


def test_the_newest_revision_counts_wherever_it_stands():
    revisions = "".join(
        f"<revision><id>{n}</id><timestamp>{year}-01-01T00:00:00Z</timestamp>"
        f"<contributor><id>9</id></contributor><text>{year}</text></revision>"
        for n, year in enumerate([2005, 2019, 2011], 1)
    )
    raw = pages_in(f"<page><title>A</title><id>42</id>{revisions}</page>".encode())
    assert raw.texts.texts() == ["2019"]
    assert (raw.ids[0], raw.revisions[0], raw.timestamps[0]) == (42, 2, 20190101000000)


def test_pages_that_are_not_read_are_counted(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 1 << 20)
    others = [page("Big", "x" * 2_000_000), page("Data", "{}", extra="<model>json</model>")]
    raw = pages_in(dump(*PAGES, *others))
    assert raw.skipped == {"in other namespaces": 1, "not wikitext": 1, "over 1 MB": 1}
    assert raw.oversized == ["Big"]


xml_text = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("<&>\n"))


@given(st.lists(xml_text, max_size=5))
def test_any_text_survives(texts):
    xml = dump(*[("Title", text) for text in texts])
    assert pages_in(xml).texts.texts() == texts
    assert pages_in(xml.decode().encode("ascii", "xmlcharrefreplace")).texts.texts() == texts


@given(
    st.lists(st.tuples(st.integers(0, 1200), st.integers(0, 9), st.binary(max_size=4)), max_size=3)
)
def test_damage_gives_valid_text_or_a_clear_error(edits):
    xml = dump(*PAGES)
    for at, cut, put in edits:
        xml = xml[:at] + put + xml[at + cut :]
    try:
        raw = pages_in(xml)
    except DumpError as error:
        assert "dump.xml, line" in str(error)
    else:
        assert len(raw.texts.texts()) == len(raw.titles.texts()) <= len(PAGES)


GOOD = dump(*PAGES)
STREAMS = multistream(GOOD)
PACKED = bz2.compress(GOOD)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"<!DOCTYPE html><html><body>403 Forbidden</body></html>", "an HTML page"),
        (b'[\n{"type":"item","id":"Q31"}', "Wikidata"),
        (dump(page("Q1", "{}", extra="<model>wikibase-item</model>")), "Wikidata"),
        (b"PK\x03\x04...", "zip archive"),
        (GOOD[:100], "within its header"),
        (GOOD[:-40], "without the closing </mediawiki>"),
        (GOOD.removesuffix(b"</mediawiki>\n"), "without the closing </mediawiki>"),
        (b"".join(STREAMS[:-1]), "without the closing </mediawiki>"),
        (b"".join([*STREAMS[:-2], b"XX" + STREAMS[-2][2:], STREAMS[-1]]), "cut or damaged"),
        (PACKED[:-20], "cut or damaged"),
        (PACKED[:200] + b"oops" + PACKED[204:], "cut or damaged"),
        (gzip.compress(GOOD)[:-20], "cut or damaged"),
        (GOOD.replace("é".encode(), b"\xe9"), "line 6: the bytes are not UTF-8"),
        (GOOD.replace(b"&amp;amp;", b"& "), "line 6: a < or & is not escaped"),
        (GOOD.replace(b"talk</text>", b"talk</txet>"), "line 11: a tag is broken"),
        (GOOD.replace(b"<title>Second</title>", b""), "no <title>"),
        (GOOD.replace(b"</sitename>", b""), "damaged header"),
    ],
)
def test_bad_dumps_are_refused_with_file_and_cause(write, content, cause):
    with pytest.raises(DumpError, match=cause) as raised:
        articles(write(content))
    assert "dump.xml" in str(raised.value)


def test_an_endless_page_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_XML_BYTES", 1000)
    with pytest.raises(DumpError, match="longer than the limit"):
        articles(write(dump(("A", "x" * 5000))), 100)


@pytest.mark.parametrize(
    ("base", "url"),
    [
        ("https://en.wikipedia.org/wiki/Main_Page", "https://en.wikipedia.org/wiki/A/b_%26_%C3%A9"),
        ("http://h/w/index.php?title=Start", "http://h/w/index.php?title=A/b_%26_%C3%A9"),
        ("http://h/index.php/Start/Here", "http://h/index.php/A/b_%26_%C3%A9"),
        ("http://h/wiki/index.php/Start", "http://h/wiki/index.php/A/b_%26_%C3%A9"),
        ("//h/wiki/en/Start", "https://h/wiki/en/A/b_%26_%C3%A9"),
        ("https://x.wikipedia.org/wiki/Start/Here", "https://x.wikipedia.org/wiki/A/b_%26_%C3%A9"),
        ("", None),
    ],
)
def test_urls_follow_the_base(write, base, url):
    assert find_sources([write(dump(*PAGES, base=base))]).site.url("A/b & é") == url


def test_two_wikis_are_not_mixed(write):
    other = write(dump(*PAGES, base="https://other.test/wiki/M"), "other.xml")
    with pytest.raises(DumpError, match="one wiki at a time"):
        find_sources([write(GOOD), other])


def test_real_dumps_read_as_an_xml_parser_reads_them(data, write):
    folders = ("formats", "other-languages", "wiktionary", "ltgwiki-2017-complete")
    paths = [path for name in folders for path in (data / "wiki" / name).glob("*.xml.bz2")]
    assert len(paths) > 15
    for path in paths:
        root = ElementTree.fromstring(xml := bz2.decompress(path.read_bytes()))
        if xml.startswith(b"\xff\xfe"):  # Users are told to convert such a file.
            path = write(xml.decode("utf-16").encode())
        prefixes = {f"{name.text}:" for name in root.iterfind(".//{*}namespace")}
        expected = [
            (title, element.findtext("{*}revision/{*}text"))
            for element in root.iterfind("{*}page")
            if (title := element.findtext("{*}title"))
            and element.findtext("{*}ns", str(int(title.startswith(tuple(prefixes))))) == "0"
        ]
        assert articles(path) == expected, path


def test_instructions_and_padded_references_are_read_as_xml_has_them(write):
    xml = dump(("A", "one TEXT")).replace(b"TEXT", b"&#0000000065;<?editor mark?>b")
    assert articles(write(xml + b"<?done?>\n")) == [("A", "one Ab")]
    with pytest.raises(DumpError, match="not escaped"):
        articles(write(xml.replace(b"0000000065", b"18446744073709551681")))


def test_a_page_is_measured_without_its_escapes(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 10)
    raw = pages_in(page("Fits", "<" * 10)(1).encode() + page("Over", "<" * 11)(2).encode())
    assert (raw.titles.texts(), raw.oversized) == (["Fits"], ["Over"])


def test_a_hostile_ending_is_refused(write):
    """In quadratic time, this would take many minutes."""
    path = write(dump(("A", "a")) + b"</mediawiki><!--" * 500_000)
    with pytest.raises(DumpError, match="is cut"):
        articles(path)


def test_pages_without_titles_are_refused_however_many():
    with pytest.raises(DumpError, match="has no <title>"):
        pages_in(b"<page/>" * 10_000)
