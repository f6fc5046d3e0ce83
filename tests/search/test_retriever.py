"""Metadata, filters, passages, questions, the thesaurus, spellings and encoders."""

import datetime
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikis import redirect
from wikisense import IndexOptions
from wikisense._core.strings import Strings
from wikisense.errors import InputError
from wikisense.search.chunking import chunks_of
from wikisense.search.index import index_files

DOCS = [
    {"id": "a", "text": "tiger", "year": 2023, "tags": ["cat", "wild"], "by": {"name": "Zoë"}},
    {"id": "b", "text": "tiger lion", "year": "2024", "day": datetime.date(2024, 3, 1), "ok": True},
    {"id": 3, "title": "T", "text": "tiger zoo", "metadata": {"year": np.float64(2025), "ok": 1}},
    {"id": "d", "text": "tiger bank loan", "year": float("nan")},
]


@pytest.fixture(scope="module")
def index(sample, tmp_path_factory):
    return sample.index(DOCS, tmp_path_factory.mktemp("index"))


@pytest.fixture
def index_of(sample, tmp_path):
    def index_of(*texts, wiki=sample, **options):
        docs = [{"id": number, "text": text} for number, text in enumerate(texts)]
        return wiki.index(docs, tmp_path / "ix", replace=True, **options)

    return index_of


def ids(hits):
    return [hit.id for hit in hits]


def test_other_fields_come_back_as_json(index):
    assert index.get("b").metadata == {"year": "2024", "day": "2024-03-01", "ok": True}
    assert index.get("3").to_dict() == {
        "id": 3,
        "title": "T",
        "text": "tiger zoo",
        "metadata": {"year": 2025, "ok": 1},
    }
    assert (index.get("absent"), index.search("loan")[0].metadata) == (None, {"year": None})


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"year": 2024}, {"b"}),
        ({"year": ["2023", 2025]}, {"a", 3}),
        ({"year": {"gte": 2024}}, {"b", 3}),
        ({"year": {"$gt": 2023, "<": 2025}}, {"b"}),
        ({"year": range(2023, 2025)}, {"a", "b"}),
        ({"year": None}, {"d"}),
        ({"year": {"ne": 2023}, "id": [3, "a"]}, {3}),
        ({"tags": "wild", "by.name": unicodedata.normalize("NFD", "Zoë")}, {"a"}),
        ({"day": {"lte": datetime.date(2024, 3, 1)}}, {"b"}),
        ({"ok": True}, {"b"}),
        ({"ok": 1}, {3}),
        ({"title": "T"}, {3}),
        ({"year": []}, set()),
    ],
)
def test_filters_hold_for_every_method(index, where, expected):
    for method in ("fused", "bm25", "rm3", "tfidf", "sr-text", "sr-word", "bm25+tfidf"):
        assert set(ids(index.search("tiger", method=method, where=where))) == expected
    assert set(ids(index.passages("tiger", where=where))) == expected


@pytest.mark.parametrize("where", ["a", {"a": {"about": 1}}, {"a": {"gt": [1]}}, {"$or": []}])
def test_a_malformed_filter_is_refused(index, where):
    with pytest.raises(InputError):
        index.search("tiger", where=where)


def test_an_unknown_field_is_named(index, caplog):
    assert index.search("tiger", where={"yaer": 2024}) == []
    assert "'yaer'" in caplog.text


def test_a_rare_value_still_fills_the_hits(sample, tmp_path):
    docs = [{"id": n, "text": "tiger " + "zib " * (n // 10), "rare": n > 395} for n in range(400)]
    index = sample.index(docs, tmp_path / "ix")
    index.add([{"id": 399, "text": "tiger", "rare": False}])
    assert sorted(ids(index.search("tiger", 3, where={"rare": True}))) == [396, 397, 398]
    assert [(c.value, c.count) for c in index.counts("rare")] == [("false", 397), ("true", 3)]


def test_a_files_other_columns_are_metadata(sample, tmp_path):
    (tmp_path / "a.csv").write_text("id,text,price\nx,tiger,9.50\ny,tiger,12")
    index, _ = index_files(sample, [tmp_path / "a.csv"], tmp_path / "ix")
    for where in ({"price": 9.5}, {"price": {"lt": 10}}):
        assert [hit.metadata for hit in index.search("tiger", where=where)] == [{"price": "9.50"}]


def test_front_matter_is_metadata_and_no_passage(sample, tmp_path):
    text = "---\ntitle: Cats\nyear: 2024\ntags: [a, b]\n---\nTigers hunt.\n"
    (tmp_path / "a.md").write_text(text)
    index, _ = index_files(sample, [tmp_path / "a.md"], tmp_path / "ix")
    [found] = index.passages("cats tigers 2024", where={"year": 2024, "tags": "b"})
    assert (found.title, found.text, found.start) == ("Cats", "Tigers hunt.", text.index("Tigers"))


MANUAL = """Für Anfänger.

# Setup
## Linux
Run the script.
```sh
# no heading
```
## Mac ##
Run the installer.

Usage
=====
Press the button.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_passages_have_their_headings_and_offsets(index_of, line_end):
    text = MANUAL.replace("\n", line_end)
    index = index_of(text, "")
    found = sorted(index.passages("Anfänger run press"), key=lambda passage: passage.start)
    assert [p.section for p in found] == ["", "Setup > Linux", "Setup > Mac", "Usage"]
    assert all(text[p.start : p.end] == p.text for p in found)
    assert index.passages("setup mac run")[0].text == "Run the installer."


def test_a_wrapped_paragraph_is_cut_at_the_ends_of_sentences(index_of):
    sentences = (f"The pump number {n} is\nchecked every week." for n in range(200))
    found = index_of(" ".join(sentences)).passages("pump", 50)
    assert len(found) > 5
    assert all(p.text.startswith("The") and p.text.endswith("week.") for p in found)


PIECES = st.sampled_from(["# A\n", "word ", "é" * 600, "End. ", "\n", "\n\n", "```\n", "===\n"])


@settings(max_examples=40)
@given(st.lists(st.lists(PIECES, max_size=12).map("".join), min_size=1, max_size=3))
def test_passages_are_bounded_in_order_and_lose_no_text(texts):
    chunks = chunks_of(Strings.from_texts(texts), "en")
    for number, text in enumerate(texts):
        own = slice(*chunks.bounds[number : number + 2])
        edges = np.column_stack([chunks.starts[own], chunks.ends[own]])
        assert len(edges)
        assert (np.diff(edges.ravel()) >= 0).all()
        pieces = [text.encode()[start:end].decode() for start, end in edges]
        assert max(map(len, pieces)) <= 1000
        if "#" not in text and "=" not in text:
            assert "".join("".join(pieces).split()) == "".join(text.split())


def test_questions_are_answered_from_the_documents_that_pass(sample, tmp_path):
    docs = [
        {"id": y, "text": f"The Zorbex factory was opened in {y}.", "y": y} for y in (1987, 1990)
    ]
    index = sample.index(docs, tmp_path / "ix")
    [answer] = index.ask("When was the Zorbex factory opened?", 1, where={"y": 1990})
    assert (answer.id, answer.text, answer.evidence) == (1990, "1990", docs[1]["text"])
    assert index.ask("Who painted the Mona Lisa?") == []


@pytest.mark.parametrize(
    ("query", "exact", "variant"),
    [
        ("Dusseldorf", "Dusseldorf", "Düsseldorf"),
        ("Dvořák", "Dvořák", "Dvorak"),
        ("wifi", "wifi", "Wi-Fi"),
        ("e-mail", "e-mail", "email"),
        ("25000", "25000", "25,000"),
        ("3.1.2", "3.1.2", "2.1.3"),
        ("IT jobs", "IT jobs", "it jobs"),
        ("vitamin A", "vitamin A", "a vitamin"),
    ],
)
@pytest.mark.parametrize("method", ["fused", "bm25"])
def test_the_exact_form_ranks_above_its_variant(index_of, query, exact, variant, method):
    texts = [f"Notes on {form} from last week." for form in (variant, exact)]
    index = index_of(*texts, "A ferry sails.", "Bees hum.", "It rains.")
    assert ids(index.search(query, 2, method)) == [1, 0]


def test_run_together_split_and_misspelt_words_are_found(index_of):
    index = index_of("The black hole.", "A database.", "The compressor hums.", "Bees.")
    for query, expected in {"blackhole": 0, "data base": 1, "compresor": 2}.items():
        assert ids(index.search(query, 1)) == [expected]


def test_another_name_ranks_above_a_word_shared_by_chance(build, index_of):
    pages = [("Myocardial infarction", "Harm."), redirect("Heart attack", "Myocardial infarction")]
    pages += [(f"P{n}", "[[John F. Kennedy|JFK]] spoke.") for n in range(3)]
    wiki = build(*pages, ("John F. Kennedy", "A man."), stages=["terms", "phrases"])
    texts = "The attack failed.", "A kind heart.", "He had a myocardial infarction in May."
    index = index_of(*texts, "John F. Kennedy sailed.", "Kennedy Road and John Street.", wiki=wiki)
    best = index.search("heart attack", explain=True)[0]
    assert (best.id, best.aliases) == (2, ["Myocardial infarction"])
    assert best.concepts == ["Myocardial infarction"]
    assert ids(index.search("JFK", 1)) == ids(index.passages("JFK")) == [3]
    assert index.search("JFK", method="bm25") == []
    texts = "The attack broke the heart of the king.", "He had a myocardial infarction in May."
    index = index_of(*texts, "John F. Kennedy was born in 1917.", wiki=wiki)
    assert ids(index.passages("heart attack")) == [1, 0]
    assert index.ask("When was JFK born?")[0].text == "1917"


def test_feedback_does_not_push_down_the_document_with_every_word(index_of):
    crowd = [f"{word} {word} dax toma fep wug" for word in ("zib", "blorp") * 4]
    index = index_of("zib w1 w2 w3 w4 w5 w6 blorp", *crowd, *(f"other{n} " * 6 for n in range(40)))
    assert ids(index.search("zib blorp", 1, "bm25")) == ids(index.search("zib blorp", 1)) == [0]


def test_rm3_adds_the_words_of_the_best_hits(index_of):
    index = index_of("zib wug", "wug fep", "dax toma")
    assert ids(index.search("zib", method="bm25+rm3")) == [0, 1]
    # "zib" counts 0.7 as the query and 0.15 by feedback, and "wug" 0.15. One use weighs 0.4.
    expected = 0.4 * (0.85 * np.log(4 / 1.5) + 0.15 * np.log(4 / 2.5))
    assert index.search("zib", method="rm3")[0].score == pytest.approx(expected, rel=1e-4)


def test_documents_are_filtered_and_counted_by_entity(sample, index_of):
    texts = "Mozart was born in Salzburg.", "Mozart wrote music for the piano.", "No music today."
    index = index_of(*texts, options=IndexOptions(entities=True))
    mozart = next(each.title for each in sample.entities(texts[0]) if "Mozart" in each.name)
    assert ids(index.search("music", 1, "bm25", where={"entity": mozart})) == [1]
    assert (mozart, 2) in [(each.value, each.count) for each in index.counts("entity")]
    assert index.get(0).metadata == {}


class Topics:
    """An encoder that knows two made-up pairs of synonyms."""

    def __init__(self):
        self.seen = []

    def __call__(self, texts):
        self.seen += texts
        pairs = ("zib", "blorp"), ("dax", "wug")
        return [[*(sum(map(text.count, pair)) for pair in pairs), 0.1] for text in texts]


def test_an_encoders_vectors_are_stored_and_made_once(sample, index_of, caplog):
    encoder = Topics()
    index = index_of("A dax.", "# One\nA wug.\n# Two\nA zib.", wiki=sample.with_encoder(encoder))
    assert index.encoder_name == "Topics"
    assert index.search("blorp")[0].id == 1
    assert index.passages("blorp")[0].section == "Two"
    encoder.seen.clear()
    index.add([{"id": 0, "text": "A dax."}, {"id": 2, "text": "New."}])
    index.delete(2)
    index.refresh()
    assert encoder.seen == ["New."]
    with pytest.raises(InputError, match="another model"):
        sample.with_encoder(lambda texts: [[1, 0, 0]] * len(texts)).open_index(index.path)
    plain = sample.open_index(index.path)
    assert plain.search("blorp") == []
    assert "searched without them" in caplog.text
    with pytest.raises(InputError, match="with_encoder"):
        plain.add([{"id": 3, "text": "More."}])


ODD = st.lists(st.sampled_from([*"a. -'#\n?é北京", "The", "tiger", "\ud800", "3", "은"])).map(
    "".join
)


@settings(max_examples=25)
@given(st.lists(ODD, min_size=1, max_size=3), st.lists(ODD, min_size=1, max_size=3))
def test_odd_texts_and_queries_are_searched(sample, tmp_path_factory, texts, queries):
    docs = [{"id": n, "text": text, "title": texts[0]} for n, text in enumerate(texts)]
    index = sample.index(docs, tmp_path_factory.mktemp("odd"))
    for method in ("fused", "rm3"):
        found = index.search_many(queries, method=method, explain=True)
        assert [ids(hits) for hits in found] == [
            ids(index.search(q, method=method)) for q in queries
        ]
        assert all(hit.to_dict()["text"] == index.get(hit.id).text for own in found for hit in own)
    for query in queries:
        assert all(index.get(p.id).text[p.start : p.end] == p.text for p in index.passages(query))
        assert bool(sample.search(query)) == bool(sample.passages(query))
