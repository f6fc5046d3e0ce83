"""ESA, against its formulas worked out with dense arrays."""

from collections import Counter

import numpy as np
import pytest

import wikisense
from wikis import dump, redirect
from wikisense.errors import InputError, LimitError
from wikisense.relatedness.esa import on_demand
from wikisense.relatedness.esa import weights as esa_weights
from wikisense.relatedness.esa.paper import PaperEsa

WORDS = [f"w{n}" for n in range(300)]
QUERIES = ["w40", "w3 w3 w77 w120", "w0", " ".join(WORDS[5:90]), "w299 w298"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """700 unlinked articles of words drawn by Zipf's law: their counts, and their wiki."""
    draw, chances = np.random.default_rng(0), 1 / np.arange(1, 301)
    counts = draw.multinomial(draw.integers(100, 400, 700), chances / chances.sum())
    pages = [(f"T{n}", " ".join(np.repeat(WORDS, row))) for n, row in enumerate(counts)]
    folder = tmp_path_factory.mktemp("zipf")
    (folder / "dump.xml").write_bytes(dump(*pages))
    return counts.T, wikisense.build(folder / "dump.xml", folder / "kb", stages=["esa"])


def query_counts(text):
    counts = Counter(text.split())
    return np.array([1 + np.log(counts[word]) if word in counts else 0 for word in WORDS])


def heaviest(weights, count):
    return np.where(weights >= np.sort(weights)[-count], weights, 0)


def test_vectors_follow_the_documented_formulas(corpus):
    counts, wiki = corpus
    found = (counts > 0).sum(axis=1)
    idf = np.log(701 / found)
    weights = np.sqrt(counts) * (idf * (found <= 0.75 * 700))[:, None]
    # A title counts once as text and twice as a name.
    lengths = np.sqrt((weights**2).sum(axis=0) + 3 * np.log(701) ** 2)
    weights = np.array([heaviest(row, 200) for row in weights / lengths**0.6])
    # Three bytes hold a concept, and in 14 bits the root of its share of the heaviest weight.
    most, levels = weights.max(axis=1, keepdims=True).clip(1e-9), 2**14 - 1
    weights = most * (np.rint(np.sqrt(weights / most) * levels) / levels) ** 2
    for query, vector in zip(QUERIES, wiki.vectors(QUERIES).toarray(), strict=True):
        sums = (query_counts(query) * idf**2) @ weights
        expected = heaviest(sums, 100)
        if np.count_nonzero(sums) > 100:
            expected[expected > 0] -= 0.5 * expected[expected > 0].min()
        assert vector == pytest.approx(expected / (np.linalg.norm(expected) or 1), abs=1e-5)


def test_the_papers_settings(corpus):
    counts, wiki = corpus
    found = (counts > 0).sum(axis=1)
    idf = np.log(701 / found) * (found <= 0.75 * 700)
    weights = np.where(counts, 1 + np.log(np.maximum(counts, 1)), 0) * idf[:, None]
    weights /= np.linalg.norm(weights, axis=0)
    for row in weights:
        ordered = np.sort(row[row > 0])[::-1]
        for start in range(len(ordered) - 99):
            if ordered[start] - ordered[start + 99] < 0.05 * ordered[0]:
                row[row < ordered[start + 99]] = 0
                break
    a, b = ((query_counts(query) * idf) @ weights for query in (QUERIES[1], QUERIES[3]))
    score = PaperEsa(wiki.store).scores([QUERIES[1], QUERIES[3]], np.array([[0, 1]], np.int32))
    assert score[0] == pytest.approx(a @ b / np.linalg.norm(a) / np.linalg.norm(b), abs=1e-5)


def test_the_paper_preset_weighs_a_few_postings_at_a_time(corpus, monkeypatch):
    wiki, paper, sizes = corpus[1], wikisense.Method("esa", "paper"), []
    pairs = [(a, b) for a in [*QUERIES, ""] for b in QUERIES]
    expected = wiki.relatedness_many(pairs, paper)
    weigh = esa_weights.pruned_weights

    def noting(counts, *settings):
        sizes.append(len(counts.in_text.ids))
        return weigh(counts, *settings)

    monkeypatch.setattr(esa_weights, "pruned_weights", noting)
    monkeypatch.setattr(on_demand, "_POSTINGS_AT_ONCE", 1000)
    np.testing.assert_array_equal(wiki.relatedness_many(pairs, paper), expected)
    assert max(sizes) <= 1000 + 700 < sum(sizes)
    assert wiki.relatedness("", "qzx", paper) == 0


def test_the_paper_preset_weighs_common_terms_once(corpus, monkeypatch):
    wiki, paper = wikisense.Wiki(corpus[1].store), wikisense.Method("esa", "paper")
    pairs = [(a, b) for a in QUERIES for b in QUERIES]
    expected = corpus[1].relatedness_many(pairs, paper)
    weigh, sizes = esa_weights.pruned_weights, []

    def noting(counts, *settings):
        sizes.append(counts.in_text.lengths.max(initial=0))
        return weigh(counts, *settings)

    monkeypatch.setattr(esa_weights, "pruned_weights", noting)
    monkeypatch.setattr(on_demand, "_POSTINGS_OF_COMMON", 100)
    for weighs_common in (True, False):
        sizes.clear()
        np.testing.assert_array_equal(wiki.relatedness_many(pairs, paper), expected)
        assert (max(sizes) > 100) == weighs_common


def test_the_paper_preset_reads_the_postings_once(corpus, monkeypatch):
    wiki, paper = corpus[1], wikisense.Method("esa", "paper")
    expected = wiki.relatedness("w40", "w41", paper)
    wiki.relatedness("w40", "w41", "esa")
    monkeypatch.delattr(esa_weights, "squared_lengths")
    assert wiki.relatedness("w40", "w41", paper) == expected


def test_every_call_agrees_with_the_vectors(sample):
    a, b = "Mozart wrote operas in Vienna", "a piano concerto"
    matrix, titles = sample.vectors([a, b]).toarray(), sample.concept_titles()
    cosine = pytest.approx(matrix[0] @ matrix[1], abs=1e-6)
    assert sample.relatedness(a, b, "esa") == sample.relatedness(b, a, "esa") == cosine
    assert sample.relatedness_many([(a, b), (a, a), (a, "")], "esa").tolist() == [cosine, 1, 0]
    best = np.argsort(-matrix[0], stable=True)[:3]
    assert [(c.title, c.weight) for c in sample.concepts(a, 3)] == [
        (titles[at], matrix[0, at]) for at in best
    ]
    explained, products = sample.explain(a, b, "esa"), matrix[0] * matrix[1]
    assert explained.score == cosine
    assert explained.concepts[0].title == titles[products.argmax()]
    assert explained.concepts[0].share == pytest.approx(products.max() / products.sum())


def test_the_same_word_in_other_company_gives_other_concepts(sample):
    def best(text):
        return sample.concepts(text, 1)[0].title

    assert best("Bank of America") == "Bank of America"
    assert "Amazon" in best("Bank of Amazon")
    assert best("Jaguar (Panthera onca)") == "Jaguar"
    assert "Jaguar" in best("Jaguar car models") != "Jaguar"


def test_unknown_words_and_stop_words_score_nothing_and_say_why(sample):
    explained = sample.explain("the Xqzt", "the blorp xqzt", "esa")
    assert (explained.score, explained.unknown) == (0, ["xqzt", "blorp"])
    assert explained.note.startswith("Neither text")
    assert sample.concepts("") == []
    assert sample.vectors([]).shape == (0, len(sample.concept_titles()))


def test_words_match_whatever_their_case_ending_or_unicode_form(build):
    wiki = build(("One", "A café opened."), ("Two", "Trains run."))
    assert [c.title for c in wiki.concepts("CAFE\u0301S opening")] == ["One"]


def test_redirects_and_anchors_count_for_their_target(build):
    wiki = build(("Car", "It rolls."), redirect("Motor", "Car"), ("X", "A motor [[Car|jalopy]]."))
    assert [{c.title for c in wiki.concepts(word)} for word in ("motor", "jalopy")] == [
        {"Car", "X"}
    ] * 2


def test_lists_dates_disambiguation_stubs_and_orphans_are_no_concepts(build):
    prose = " ".join(WORDS[:40])
    linked = " ".join(f"[[P{n}]]" for n in range(6))
    others = [
        *((title, prose + linked) for title in ("List of things", "1999", "March 3", "1990s")),
        ("Many", prose + linked + "{{disambiguation}}"),
        ("Bullets", f"* {prose}\n* {linked}"),
        ("Stub", linked),
        ("Orphan", prose),
    ]
    kept = [*(f"P{n}" for n in range(1000)), "Apollo 11"]
    wiki = build(*((title, prose + linked) for title in kept), *others, stages=["esa"])
    assert wiki.concept_titles() == kept


def test_a_small_barely_linked_wiki_keeps_its_short_pages(build):
    pages = [(f"Note {n}", f"The team keeps notes on topic{n}.") for n in range(299)]
    wiki = build(*pages, ("VPN", "Ask the help desk. See [[Note 1]]."))
    assert len(wiki.concept_titles()) == 300
    assert wiki.concepts("how do I get the vpn?")[0].title == "VPN"
    assert wiki.relatedness("vpn", "help desk") > wiki.relatedness("vpn", "topic7")


def test_batches_take_any_iterable_and_missing_values(sample):
    pairs = ((a, b) for a, b in [("lion", None), (float("nan"), "tiger"), ("lion", "lion")])
    assert sample.relatedness_many(pairs, "esa").tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "call",
    [
        lambda wiki: wiki.relatedness("a", 3),
        lambda wiki: wiki.relatedness("a", "b", method="magic"),
        lambda wiki: wiki.relatedness_many(["ab", "cd"]),
        lambda wiki: wiki.relatedness_many([("a", "b", "c")]),
        lambda wiki: wiki.vectors("one text"),
        lambda wiki: wiki.concepts("a", k=-1),
        lambda wiki: wiki.page(None),
    ],
)
def test_wrong_arguments_get_our_error(sample, call):
    with pytest.raises(InputError):
        call(sample)


def test_a_text_past_the_limit_is_refused(sample):
    with pytest.raises(LimitError):
        sample.concepts("a" * 50_000_001)
