"""The features, against values worked out by hand, and what training may see."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wikis
import wikisense
from wikisense._core.strings import Strings
from wikisense.linking.features import collocations
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.table import CANDIDATE_FEATURES, FeatureTable, candidate_features
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions.arrays import GIVEN
from wikisense.linking.mentions.finder import MentionFinder
from wikisense.linking.mentions.spotting import heaviest_apart
from wikisense.linking.mentions.words import tokenised
from wikisense.linking.stored import LinkerTables
from wikisense.linking.training.articles import LinkedTexts, leave_one_out


def context_of(store, texts, starts, ends, own_of=None):
    part = store.part("linker")
    tables = LinkerTables.of(part)
    doc = tokenised(texts, store.terms.vocabulary)
    left_out = leave_one_out(store, tables, own_of, doc) if own_of else LeaveOneOut.nothing(1)
    finder = MentionFinder(store, tables, doc, left_out)
    found = finder.found()
    mentions = found.mentions.merged(finder.given(np.array(starts), np.array(ends), found))
    return FeatureContext(finder, mentions, mentions.roles == GIVEN)


def feature(found, name):
    return candidate_features(found)[CANDIDATE_FEATURES.rows[name]]


def by_title(found, values):
    titles = found.store.pages.titles.strings.texts_of(found.candidates.pages)
    return dict(zip(titles, values.tolist(), strict=True))


@pytest.fixture
def small(build):
    return build(
        ("P", "[[Alpha|Foo]] [[Gamma]]"),
        ("Q", "[[Alpha]] [[Gamma]]"),
        ("R", "[[Alpha]] [[Beta|Foo]]"),
        ("Alpha", "red red blue [[Category:Shared]]"),
        ("Beta", "green [[Gamma]]"),
        ("Gamma", "grey [[Category:Shared]]"),
        *((f"Other{number}", "grey") for number in range(4)),
        stages=["linker"],
    ).store


def test_milne_witten(small):
    """Alpha and Gamma have 3 in-links each and share 2, among 10 articles."""
    found = context_of(small, Strings.from_texts(["Foo, Gamma"]), [0], [3])
    related = by_title(found, feature(found, "relatedness_mean"))
    assert related == pytest.approx(
        {"Alpha": 1 - math.log(3 / 2) / math.log(11 / 3), "Beta": 0}, 1e-2
    )


def test_cosine(small):
    """Red and blue are in one article each, and Foo in two."""
    found = context_of(small, Strings.from_texts(["Foo red"]), [0], [3])
    rare, foo = math.log(11), math.log(11 / 2)
    cosine = 2 / math.sqrt(5) * rare / math.hypot(rare, foo)
    assert by_title(found, feature(found, "window_cosine")) == pytest.approx(
        {"Alpha": cosine, "Beta": 0}, 1e-2
    )


def test_agreement_counts_a_shared_category_and_a_tie(small):
    found = context_of(small, Strings.from_texts(["Foo, Gamma"]), [0], [3])
    assert by_title(found, found.agreements) == {
        "Alpha": 1,
        "Beta": 1,
    }


def test_support_is_the_strongest_vote_of_each_other_name(small):
    """Alpha is named twice, by a name that means nothing else. Foo cannot vote for itself."""
    found = context_of(small, Strings.from_texts(["Foo, Alpha, Foo, Alpha"]), [0], [3])
    named = found.everything.spots.starts == 5
    vote = math.sqrt(found.everything.counts.link_probabilities[named][0])
    assert by_title(found, feature(found, "support")) == pytest.approx({"Alpha": vote, "Beta": 0})


def test_a_feature_is_one_function_and_one_line(small):
    found = context_of(small, Strings.from_texts(["Foo"]), [0], [3])
    table = FeatureTable({"twice": lambda context: 2 * context.in_links}, gaps=["twice"])
    values, gaps = table.matrix(found, 2)
    assert table.names == ["twice", "twice_gap"]
    assert by_title(found, values) == {"Alpha": 6, "Beta": 2}
    assert by_title(found, gaps) == {"Alpha": 0, "Beta": -4}


def test_a_name_of_thousands_of_pages_keeps_its_commonest(build):
    """The commonest is the last by number, far beyond the room of the tally."""
    rare = [(f"Story{n}", f"[[Rare{n}|Foo]]") for n in range(2100)]
    common = [(f"Tale{n}", "[[Usual|Foo]]") for n in range(10)]
    pages = *((f"Rare{n}", "Text.") for n in range(2100)), ("Usual", "Text.")
    wiki = build(*rare, *common, *pages, stages=["linker"])
    (mention,) = wiki.disambiguate("Foo", [(0, 3)], "prior")
    assert [candidate.title for candidate in mention.candidates] == ["Usual"]


def test_an_article_is_read_as_if_it_were_held_out(tmp_path, write):
    pages = [
        ("Own", "Near the [[Rare|Foo]] lies [[Alpha|Foo]], and by it [[Gamma]] and [[Only here]]."),
        ("P", "Near the [[Alpha|Foo]] lies [[Gamma]]."),
        ("R", "Near the [[Alpha|Foo]] lies [[Gamma]]."),
        ("Q", "By a [[Beta|Foo]] and [[Gamma]]."),
        *((title, "Text.") for title in ("Alpha", "Beta", "Gamma")),
    ]
    dump, seen = write(wikis.dump(*pages)), []
    for holdout in ([], ["Own"]):
        options = {"holdout": holdout, "partial": True, "stages": ["linker"]}
        store = wikisense.build(dump, tmp_path / f"kb{len(holdout)}", **options).store
        linked = LinkedTexts.scattered(store, [store.find_title("Own")])
        found = context_of(store, linked.texts, linked.links.starts, linked.links.ends, linked)
        seen.append((found, candidate_features(found)))
    (counted, ours), (held_out, theirs) = seen
    assert set(by_title(counted, counted.candidates.priors)) == {"Alpha", "Beta", "Gamma"}
    assert np.array_equal(counted.candidates.facts, held_out.candidates.facts)
    assert np.array_equal(counted.mentions.counts, held_out.mentions.counts)
    rows = [CANDIDATE_FEATURES.rows[name] for name in ("log_prior", "relatedness_mean", "support")]
    assert ours[rows] == pytest.approx(theirs[rows])
    # A word's rate in the wiki still counts the article, so only counts can be compared.
    links_and_hits = [
        collocations.collocation_features(
            e.doc, e.tables, e.spots, e.candidates, e.left_out, e.left_out.rows[e.texts]
        )[[0, 1, collocations.NEARBY + 1]]
        for e in (counted, held_out)
    ]
    assert np.array_equal(*links_and_hits) and links_and_hits[0].any(1).all()


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 4), st.integers(1, 9)), max_size=7))
def test_the_heaviest_spots_match_brute_force(spans):
    spans.sort()
    firsts, lengths, weights = np.array(spans, np.int64).reshape(-1, 3).T
    stops = firsts + lengths

    def is_apart(chosen):
        return all(stops[a] <= firsts[b] for a, b in itertools.pairwise(chosen))

    subsets = (s for size in range(8) for s in itertools.combinations(range(len(spans)), size))
    chosen = heaviest_apart(firsts.copy(), stops, weights.astype(float), 13)
    assert is_apart(chosen)
    assert weights[chosen].sum() == max(weights[list(s)].sum() for s in subsets if is_apart(s))


def test_training_learns_what_the_prior_cannot_with_any_number_of_workers(tmp_path, write):
    """The rarer page is meant after a comma."""
    random = np.random.default_rng(0)
    pages = []
    for number in range(400):
        names, rare = random.integers(150, size=20), random.random(20) < 0.3
        links = (
            f"so, [[Name{n} (song)|Name{n}]] played"
            if r
            else f"in [[Name{n} (town)|Name{n}]] today"
            for n, r in zip(names, rare, strict=True)
        )
        pages.append((f"Story{number}", ". ".join(links)))
    dump = write(wikis.dump(*pages))
    one, two = (
        wikisense.build(dump, tmp_path / f"kb{n}", workers=n, partial=True, stages=["linker"])
        for n in (1, 2)
    )
    assert one.store.manifest["parts"]["linker"] == two.store.manifest["parts"]["linker"]
    assert one.store.manifest["stages"]["linker"]["trees"] > 0
    assert one.disambiguate("so, Name7 played", [(4, 9)])[0].title == "Name7 (song)"
    assert one.disambiguate("so, Name7 played", [(4, 9)], "prior")[0].title == "Name7 (town)"
