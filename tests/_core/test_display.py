import copy
import dataclasses
import json
import pickle
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense import Concept, Entity, Hit, Mention, Page
from wikisense._core.display import Highlighted, PerText, Results

TEXT = "Mercury is the closest planet to the Sun."
MARKUP = '<script>a</script>"\'&amp;<b onclick="c">$x$'
OUR_TAGS = "div p big b a mark small span br details summary table thead tbody tr th td"


def tree(value):
    """A strict parser, so that anything unescaped or unclosed fails."""
    root = ElementTree.fromstring(value._repr_html_().replace("<br>", "<br/>"))
    assert {element.tag for element in root.iter()} <= set(OUR_TAGS.split())
    return root


def words(element):
    return "".join(element.itertext())


def without_labels(element):
    inner = ((without_labels(e) if e.tag != "small" else "") + (e.tail or "") for e in element)
    return (element.text or "") + "".join(inner)


def marked(value):
    return [without_labels(mark) for mark in tree(value).iter("mark")]


def mention(start, end, text="", title="T", url=None):
    return Mention(start, end, text, title, None, None, url, 0.5)


def test_results_are_still_lists(sample):
    for results in (sample.link(TEXT), sample.search("sun"), sample.tag_many([TEXT])):
        assert isinstance(results, list)
        assert results == list(results) == copy.deepcopy(results) != []
        assert repr(results) == repr(list(results))
        assert pickle.loads(pickle.dumps(results)) == results
    assert b"closest planet to" not in pickle.dumps(sample.link(TEXT))
    assert json.dumps(Highlighted([[(0, 1), (2, 3)]], TEXT)) == "[[[0, 1], [2, 3]]]"


def test_a_data_frame_has_a_column_for_each_field(sample):
    pd = pytest.importorskip("pandas")
    hits = pd.DataFrame(sample.search("closest planet", 2))
    assert list(hits.columns) == [field.name for field in dataclasses.fields(Hit)]
    assert "planet" in hits.snippet[0]
    assert pd.DataFrame(sample.link(TEXT)).title[0] == "Mercury (planet)"
    mentions = pd.Series(sample.link_many([None, TEXT]), ["a", "b"]).explode().dropna()
    assert set(pd.DataFrame(mentions.tolist(), mentions.index).index) == {"b"}


def test_each_call_that_finds_spans_shows_them_in_their_text(sample):
    for found in (sample.link(TEXT), sample.tag(TEXT), sample.disambiguate(TEXT, [(23, 29)])):
        assert marked(found) == [item.text for item in found] != []
        assert without_labels(tree(found)[0]) == TEXT
    title = next(title for title in sample.concept_titles() if sample.enrich(title, 0.5))
    proposals = sample.enrich(title, 0.5)
    assert marked(proposals) == [item.text for item in proposals]
    assert marked(sample.link_many(iter([None, TEXT]))) == marked(sample.link(TEXT))
    story = "Freddie Mercury was a singer. He was born in 1946."
    assert marked(sample.corefer(story)) == ["Freddie Mercury", "He"]


def test_each_ranking_shows_as_a_table(sample, tmp_path):
    index = sample.index([{"id": 1, "text": TEXT, "title": "One"}], tmp_path / "index")
    calls = [sample.lookup, sample.related, sample.concepts, sample.senses, sample.search]
    for call in [*calls, sample.passages, index.search]:
        results = call("Mercury")
        root = tree(results)
        column = [words(cell) for cell in root.find(".//thead/tr")].index("title")
        titles = [words(row[column]) for row in root.find(".//tbody")]
        assert titles == [result.title for result in results]
    assert "One" in words(tree(index.search_many(["planet"])))
    assert words(tree(index.search("planet", 0))) == "Nothing found."


def test_a_page_and_an_explanation_show_their_parts(sample):
    page = sample.page("Venus")
    shown = tree(page)
    assert (words(shown.find(".//a")), shown.find(".//a").get("href")) == ("Venus", page.url)
    assert page.summary in words(shown)
    assert page.categories[0] in words(shown)
    shared, path = (sample.explain("Venus", "Mars", method) for method in ("esa", "path"))
    assert f"{shared.concepts[0].share:.0%}" in words(tree(shared))
    assert " → ".join(path.paths[0]) in words(tree(path))


def test_markup_stays_text():
    url = "https://wiki.test/" + MARKUP.replace(" ", "")
    item = mention(0, len(MARKUP), "other", MARKUP, url)
    page = Page(1, MARKUP, url, [MARKUP], text=MARKUP, infobox={MARKUP: MARKUP})
    entity = Entity(0, 1, MARKUP, MARKUP)
    for value in (Highlighted([item, entity], MARKUP), Results([page]), page, Results([MARKUP])):
        root = tree(value)
        assert MARKUP in words(root)
        assert "mathjax_ignore" in root.get("class")
        assert {link.get("href") for link in root.iter("a")} <= {url}
    assert tree(page).find(".//a") is not None
    assert words(tree(Highlighted([], "a\ud800"))[0]) == "a?"


@pytest.mark.parametrize("url", ["javascript:a()", " https://a", "data:text/html,a", "//a", "x"])
def test_only_web_addresses_become_links(url):
    item = mention(0, 1, url=url)
    assert tree(item).find(".//a") is tree(Highlighted([item], "a")).find(".//a") is None


@given(st.lists(st.lists(st.tuples(st.integers(0, 8), st.integers(1, 4)), min_size=1)))
def test_spans_that_nest_or_cross_keep_the_text_whole(clusters):
    spans = [[(start, start + length) for start, length in cluster] for cluster in clusters]
    assert without_labels(tree(Highlighted(spans, "<abc&def>ghi"))[0]) == "<abc&def>ghi"


def test_nested_mentions_are_marked_whole():
    assert marked(Highlighted([[(0, 3)], [(0, 7)]], "his dog ran")) == ["his dog", "his"]


def test_long_results_are_cut_and_say_so():
    text = "word " * 1_000_000
    many = Highlighted([mention(at, at + 4) for at in range(0, len(text), 500)], text)
    concepts = Results(Concept(text, 1.0) for _ in range(1000))
    page = Page(1, "T", None, ["a"] * 10_000, text=text)
    notes = {"9,800 more": many, "940 more": concepts, "5,000,000 characters": page}
    for note, value in {**notes, "995 more": PerText([concepts] * 1000)}.items():
        assert note in words(tree(value))
        assert len(value._repr_html_()) < 200_000
    assert marked(Highlighted(many[-1:], text)) == ["word"]


def test_ipython_shows_html_beside_bounded_plain_text():
    formatter = pytest.importorskip("IPython.core.formatters").DisplayFormatter()
    shown, _ = formatter.format(Results(Concept("A", 0.5) for _ in range(100)))
    assert "<table" in shown["text/html"]
    assert shown["text/plain"].count("Concept(") == 60
    assert shown["text/plain"].endswith("] and 40 more")
