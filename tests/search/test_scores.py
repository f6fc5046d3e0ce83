"""Each method's scores, against formulas worked out here word by word."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wikisense
from wikis import dump
from wikisense._core.csr import Csr
from wikisense._core.idf import idf
from wikisense._core.postings import Postings
from wikisense.errors import InputError
from wikisense.search import bm25
from wikisense.search.options import IndexOptions
from wikisense.search.queries import plain_words
from wikisense.search.words import QueryWords
from wikisense.text.doc import Docs
from wikisense.text.lang import stop_words

# No word here has a stem other than itself.
TEXTS = {
    "cats": "tiger lion tiger jaguar",
    "cars": "jaguar car motor road car car",
    "band": "guitar piano music",
    "cash": "bank loan",
    "zoo": "lion leopard cheetah mammal zebra",
}


@pytest.fixture
def index(sample, tmp_path):
    return sample.index([{"id": k, "text": text} for k, text in TEXTS.items()], tmp_path / "index")


def scores(index, query, method, **choices):
    return {hit.id: hit.score for hit in index.search(query, 100, method, **choices)}


def frequency(word):
    return sum(word in text.split() for text in TEXTS.values())


def positive(values):
    return pytest.approx({key: value for key, value in values.items() if value > 0}, rel=1e-4)


def test_bm25_is_lucenes(index):
    def score(words):
        norm = 1.5 * (0.25 + 0.75 * len(words) / 4)
        return sum(
            math.log(1 + (5 - frequency(w) + 0.5) / (frequency(w) + 0.5))
            * words.count(w)
            / (words.count(w) + norm)
            for w in ("jaguar", "tiger", "tiger")
        )

    expected = {key: score(text.split()) for key, text in TEXTS.items()}
    assert scores(index, "The Jaguars, tigers and a TIGER", "bm25") == positive(expected)


def test_tfidf_is_lucenes_classic_model(index):
    idf = {word: 1 + math.log(5 / (frequency(word) + 1)) for word in ("jaguar", "car")}

    def score(words):
        total = sum(math.sqrt(words.count(w)) * idf[w] ** 2 for w in idf)
        coordination = sum(word in words for word in idf) / 2
        return coordination * total / math.sqrt(len(words)) / math.hypot(*idf.values())

    expected = {key: score(text.split()) for key, text in TEXTS.items()}
    assert scores(index, "jaguar car", "tfidf") == positive(expected)


def test_sr_text_is_the_cosine_of_esa_vectors_stored_or_not(sample, index):
    expected = {key: sample.relatedness("cougar prey", text, "esa") for key, text in TEXTS.items()}
    assert expected["zoo"] > 0
    assert scores(index, "cougar prey", "sr-text") == positive(expected)
    index.refresh(IndexOptions(vectors=False))
    assert scores(index, "cougar prey", "sr-text") == positive(expected)


def test_sr_word_follows_the_paper(sample, index):
    def related(a, b):
        value = 1 if a == b else sample.relatedness(a, b, "esa")
        return value * (value >= 0.2)

    def idf(word):
        return math.log(6 / max(frequency(word), 1))

    def score(counts):
        sums = [
            idf(q) * sum((1 + math.log(n)) * idf(w) * related(q, w) for w, n in counts.items())
            for q in asked
        ]
        return sum(sums) / (1 + sum(q not in counts for q in asked)) / (1 + sums.count(0))

    asked = ["tiger", "panthera", "zebra"]
    assert related("panthera", "lion") > 0
    expected = {key: score(Counter(text.split())) for key, text in TEXTS.items()}
    assert scores(index, " ".join(asked), "sr-word") == positive(expected)


def test_a_sum_adds_normalised_scores(index):
    parts = [scores(index, "jaguar prey", method) for method in ("bm25", "sr-text")]
    expected = {key: sum(p.get(key, 0) / max(p.values()) for p in parts) for key in TEXTS}
    assert scores(index, "jaguar prey", "BM25 + sr_text") == positive(expected)
    with pytest.raises(InputError, match="no search method 'bm26'"):
        index.search("jaguar", method="bm26")


@pytest.mark.parametrize("method", ["sr-text", "sr-word"])
@pytest.mark.parametrize("few", [0, 2000])
def test_reranking_keeps_to_the_lexical_hits(index, method, few, monkeypatch):
    monkeypatch.setattr("wikisense.search.document_vectors._FEW_DOCUMENTS", few)
    everything = scores(index, "tiger", method)
    assert len(everything) > 1
    assert scores(index, "tiger", method, rerank=True) == positive({"cats": everything["cats"]})
    assert scores(index, "panthera", method, rerank=True) == {}


def test_fused_finds_what_shares_no_word_and_nothing_for_nonsense(index):
    assert index.search("beethoven", method="bm25") == []
    assert index.search("beethoven")[0].id == "band"
    assert index.search("zebra")[0].id == "zoo"
    assert index.search("qqqq") == index.search("") == index.search("tiger", 0) == []


def test_fused_prefers_words_side_by_side_and_learns_from_its_best_hits(sample, tmp_path):
    texts = ["blorp zib wug", "zib blorp wug", "wug fep", "dax toma"]
    index = sample.index([{"id": n, "text": t} for n, t in enumerate(texts)], tmp_path / "ix")
    assert [hit.id for hit in index.search("zib blorp", method="bm25")] == [0, 1]
    assert [hit.id for hit in index.search("zib blorp")] == [1, 0, 2]


@pytest.mark.parametrize("method", ["fused", "bm25", "tfidf", "sr-text", "sr-word"])
def test_a_query_is_never_syntax_and_batches_change_nothing(index, method):
    queries = ['-tiger +"lion*" OR (car:^2)', "tiger lion car 2", "", "bank"]
    found = index.search_many(queries, 3, method)
    assert found[0] == found[1] != []
    assert found == [index.search(query, 3, method) for query in queries]
    assert found[0][:1] == index.search(queries[0], 1, method)


@given(st.integers(0, 10_000), st.integers(1, 12), st.integers(1, 3))
def test_pruning_and_shards_change_no_ranking(seed, k, shards):
    random = np.random.default_rng(seed)
    shares = np.array([0.0003, 0.003, 0.02, 0.1, 0.5, 0.9, 0.0])
    counts = (random.random((7, 9000)) < shares[:, None]) * random.integers(1, 17, (7, 9000))
    norms = bm25.length_norms(random.integers(5, 8, 9000), random.random(9000) < 0.9)
    weights = idf((counts > 0).sum(axis=1), 9000) ** random.integers(1, 3)

    def shard(span):
        terms, documents = counts[:, span].nonzero()
        rows = Csr.summed(terms, documents, counts[:, span][terms, documents], 7)
        return bm25.Shard(int(span[0]), Postings.of(rows), norms[span])

    engine = bm25.Bm25([shard(span) for span in np.array_split(np.arange(9000), shards)])
    query = Csr(np.array([0, 7]), np.arange(7, dtype=np.int32), weights.astype("f4"))
    documents, found = next(engine.rank(query, k).rows())
    expected = weights @ (counts / (counts + norms))
    assert found == pytest.approx(np.sort(expected)[::-1][:k], rel=1e-5)
    assert found == pytest.approx(expected[documents], rel=1e-5)
    assert documents.tolist() == engine.rank(query, 9000).documents[0, :k].tolist()


@pytest.fixture
def wiki_of(write, tmp_path):
    def wiki_of(name, lang, *pages, **options):
        file = write(dump(*pages, lang=lang), f"{name}.xml")
        return wikisense.build(file, tmp_path / name, stages=["esa", "phrases"], **options)

    return wiki_of


def ids(hits):
    return [hit.id for hit in hits]


def test_german_compounds_match_their_parts(wiki_of, tmp_path):
    pages = ("Arbeit", "Arbeit Arbeit Lohn"), ("Markt", "Markt Markt Preis")
    docs = [{"id": 1, "text": "Der Arbeitsmarkt wächst"}, {"id": 2, "text": "Ein Markt"}]
    index = wiki_of("de", "de", *pages).index(docs, tmp_path / "ix")
    [hit] = index.search("Arbeit", method="bm25")
    assert (hit.id, hit.terms) == (1, ["arbeitsmarkt"])
    assert ids(index.search("Arbeitsmarkt", method="bm25")) == ids(index.search("Arbeitsmarkt"))
    assert ids(index.search("Arbeitsmarkt", method="bm25")) == [1, 2]


def test_russian_lemmas_join_forms_that_share_no_stem(wiki_of, tmp_path):
    wiki = wiki_of("ru", "ru", ("Человек", "Человек думает."), lemmas=True)
    index = wiki.index([{"id": 1, "text": "Люди шли"}, {"id": 2, "text": "Кот"}], tmp_path / "ix")
    assert ids(index.search("человек", method="bm25")) == [1]


def test_chinese_is_searched_by_pairs_of_characters(wiki_of, tmp_path):
    docs = [{"id": 1, "text": "京北大"}, {"id": 2, "text": "北京大"}]
    index = wiki_of("zh", "zh", ("北京", "首都")).index(docs, tmp_path / "ix")
    assert ids(index.search("北京")) == [2, 1]


def test_another_concept_space_alone_or_beside_the_wikis(sample, wiki_of, index):
    words = wiki_of("words", "en", ("quagga", "A kind of zebra."), ("fee", "Cost of a loan."))
    assert scores(index, "quagga", "sr-text") == {}
    alone = scores(index, "quagga", "sr-text", spaces=[words])
    assert alone == pytest.approx({"zoo": 1})
    assert scores(index, "quagga", "sr-text", spaces=[sample, words]) == pytest.approx({"zoo": 0.5})
    assert list(scores(index, "quagga", "sr-word", spaces=[sample, words])) == ["zoo"]
    with pytest.raises(InputError, match="Use a bridge"):
        index.search("tiger", method="sr-text", spaces=[wiki_of("de", "de", ("Hund", "bellt"))])


def test_a_query_finds_documents_in_another_language(wiki_of, tmp_path):
    english = wiki_of(
        "en",
        "en",
        ("Dog", "Barks. [[es:Perro]]"),
        ("Bread", "Flour. [[es:Pan]]"),
        ("Tea", "Leaves. [[es:Té]]"),
    )
    spanish = wiki_of("es", "es", ("Perro", "Ladra."), ("Pan", "Harina."))
    texts = {"usage": "Un saco de harina", "name": "Bebo té", "spelling": "La revolución"}
    index = spanish.index([{"id": k, "text": t} for k, t in texts.items()], tmp_path / "ix")
    for bridge in (english.bridge(spanish), spanish.bridge(english)):
        for query, wanted in {"flour": "usage", "tea": "name", "revolution": "spelling"}.items():
            assert ids(index.search(query, 1, bridge=bridge)) == [wanted]
        for method in ("bm25", "tfidf", "sr-text", "sr-word"):
            assert ids(index.search("the flour", 1, method, bridge=bridge)) == ["usage"]
    assert index.search("flour", bridge=bridge, explain=True)[0].concepts == ["Bread"]
    assert index.search("", bridge=bridge) == index.search("drink", bridge=bridge) == []
    for choices in ({"bridge": bridge}, {}):
        assert ids(index.search("drink", translator=lambda _: "bebo", **choices)) == ["name"]
    german = wiki_of("de", "de", ("Hund", "Bellt. [[en:Dog]]"))
    with pytest.raises(InputError, match="in the language 'es'"):
        index.search("dog", bridge=english.bridge(german))
    with pytest.raises(InputError, match=r"wiki\.bridge"):
        index.search("dog", bridge=english)


WORDS = "a A the The THE who Who IT I tiger Vitamin 7 b2"


@given(st.lists(st.sampled_from(WORDS.split())))
def test_a_plain_query_has_the_words_that_its_analysis_gives(sample, words):
    text, stops = " ".join(words), frozenset(stop_words("en").strings.raws())
    analysed = QueryWords.of(Docs([text], sample.store)).wanted_words()
    assert plain_words(text, stops) in ([], *analysed)
    assert plain_words("Who saw the Tiger?", stops) == [b"saw", b"tiger"]
    assert QueryWords.of(Docs([text, "other"], sample.store)).wanted_words()[:1] == analysed


def test_a_snippet_shows_a_word_that_was_asked_for_without_its_accents(sample, tmp_path):
    text = f"{'Filler sentence here. ' * 200}Ask in Düsseldorf."
    (hit,) = sample.index([{"id": 1, "text": text}], tmp_path / "ix").search("dusseldorf")
    assert hit.snippet.endswith("Ask in Düsseldorf.")
