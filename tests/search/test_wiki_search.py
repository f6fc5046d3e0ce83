"""The wiki's own articles and passages."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikis import redirect
from wikisense._core.strings import Strings
from wikisense.errors import UnsupportedError
from wikisense.search.scanning import KeywordScanner


def test_articles_score_as_in_an_index_of_them(build, tmp_path):
    pages = {"Tiger": "A striped cat. Tigers hunt.", "Cat": "A pet.", "Tea": "Leaves."}
    wiki = build(*pages.items(), stages=["terms"])
    docs = [{"id": title, "title": title, "text": text} for title, text in pages.items()]
    hits = wiki.search("the cats hunt", method="bm25")
    assert [hit.id for hit in hits] == ["Tiger", "Cat"]
    assert hits == wiki.index(docs, tmp_path / "index").search("the cats hunt", method="bm25")
    assert [hit.id for hit in wiki.search("the cats hunt")] == ["Tiger", "Cat"]


def test_the_article_that_a_query_names_comes_first(build):
    pages = ("Car", "Has wheels."), ("Show", "An automobile show."), redirect("Automobile", "Car")
    wiki = build(*pages, stages=["terms", "phrases"])
    assert [hit.id for hit in wiki.search("automobile")] == ["Car", "Show"]


def test_methods_and_empty_results(sample):
    assert sample.search("black hole", 1, "sr-text")[0].id == sample.concepts("black hole")[0].title
    assert sample.search("black hole", 1, "bm25+sr-text")[0].id == "Black hole"
    for query, k in (("", 5), ("qqqq", 5), ("tiger", 0)):
        assert sample.search(query, k) == sample.passages(query, k) == []
    with pytest.raises(UnsupportedError, match="need an index"):
        sample.search("tiger", method="sr-word")


def test_passages_are_those_of_the_export(sample, tmp_path):
    sample.export("passages", tmp_path / "all.jsonl", workers=1)
    lines = (tmp_path / "all.jsonl").read_text("utf-8").splitlines()
    exported = {row["id"]: row for row in map(json.loads, lines)}
    hits = sample.passages("Where was Mozart born?", 30)
    assert "Salzburg" in hits[0].text
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    for hit in hits:
        for field in ("text", "title", "section", "url"):
            assert getattr(hit, field) == exported[hit.id][field]


def test_a_passage_is_found_by_its_heading_and_repeats_keep_their_ids(build):
    text = "Lead.\n== Diet ==\nDeer.\n== Range ==\nAsia.\n== Diet ==\nDeer."
    hits = build(("Tiger", text), ("Tea", "Leaves."), stages=["terms"]).passages("tiger diet", 2)
    assert [(hit.section, hit.text) for hit in hits] == [("Diet", "Deer.")] * 2
    assert hits[1].id == f"{hits[0].id}-2"


def test_slips_and_missing_accents_are_mended(build):
    pages = ("Düsseldorf", "A city."), ("Photosynthesis", "Plants use light."), ("Tea", "Leaves.")
    wiki = build(*pages, stages=["terms", "phrases"])
    for query, title in {"dusseldorf": "Düsseldorf", "photosynthsis": "Photosynthesis"}.items():
        assert wiki.search(query)[0].id == wiki.passages(query)[0].title == title


def test_a_query_for_an_aspect_finds_that_section_of_its_subject(build):
    stubs = [(f"History of Town {n}", "Its history is Zibland's history.") for n in range(40)]
    filler = " ".join(f"w{n}" for n in range(2000))
    main = "Zibland", f"A land.\n== Food ==\n{filler}\n== History ==\nKings ruled it."
    others = [(f"Tea {n}", "Leaves.") for n in range(150)]
    wiki = build(*stubs, *others, main, stages=["terms", "phrases"])
    found = [(hit.title, hit.section) for hit in wiki.passages("history of Zibland", 3)]
    assert ("Zibland", "History") in found


def test_a_long_articles_snippet_is_where_the_query_is(build):
    filler = " ".join(f"w{n}" for n in range(900))
    text = f"A Café. {filler} Cities were hoping for rain. {filler}"
    (hit,) = build(("Long", text), ("Tea", "Leaves."), stages=["terms"]).search("city hope café")
    assert hit.snippet.startswith("…w895 w896 w897 w898 w899 Cities were hoping for rain. w0")
    assert sorted(hit.terms) == ["café", "cities", "hoping"]


def test_the_main_subject_is_among_the_first_three_though_it_lacks_a_word(build):
    stubs = [(f"Town {n}", "The history of Zibland has history.") for n in range(150)]
    main = "Zibland", "A land. " + " ".join(f"w{n}" for n in range(3000))
    others = [(f"Tea {n}", "Leaves.") for n in range(150)]
    wiki = build(*stubs, *others, main, stages=["terms", "phrases"])
    assert "Zibland" in [hit.id for hit in wiki.search("history of Zibland", 3)]


@given(
    st.lists(st.sampled_from(["Cities", "city", "us", "USA", "bus", "(hoping)", "Мир", "東京都"]))
)
def test_a_scan_finds_the_words_that_start_with_a_stem(words):
    scanner = KeywordScanner([("citi", 0), ("us", 1), ("hope", 2), ("мир", 3), ("京", 4)])
    known = {"Cities": 0, "city": 0, "us": 1, "(hoping)": 2, "Мир": 3, "東京都": 4}
    data, offsets = Strings.from_texts([" ".join(words), "us"])
    hits, _ = scanner.hits_in(data, offsets[:-1], offsets[1:])
    assert hits.keywords.tolist() == [*(known[word] for word in words if word in known), 1]
    assert hits.bounds[2] - hits.bounds[1] == 1
