from math import log

import pytest

import wikis
import wikisense
from wikisense.relatedness.methods import Method

# Life has Plants and Animals; Animals has Birds and Mammals; Mammals has Cats.
PARENTS = {
    "Plants": "Life",
    "Animals": "Life",
    "Birds": "Animals",
    "Mammals": "Animals",
    "Cats": "Mammals",
}
MEMBERS = {"Lion": "Cats", "Tiger": "Cats", "Horse": "Mammals", "Owl": "Birds", "Oak": "Plants"}
# Animals has 4 of the 6 categories, itself included, and with articles 8 of the 11 nodes.
ANIMALS, ANIMALS_BY_ARTICLES, CATS_BY_ARTICLES = 1 - log(4, 6), 1 - log(8, 11), 1 - log(3, 11)


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    pages = [(f"Category:{child}", f"[[Category:{parent}]]") for child, parent in PARENTS.items()]
    pages += [
        (title, f"Text. [[Category:{category}]] [[Category:Biology stubs]] [[Category:Checked]]")
        for title, category in MEMBERS.items()
    ]
    pages += [("Category:Checked", "__HIDDENCAT__"), ("Rock", "Text. [[Category:Checked]]")]
    folder = tmp_path_factory.mktemp("taxonomy")
    (folder / "dump.xml").write_bytes(wikis.dump(*pages))
    return wikisense.build(folder / "dump.xml", folder / "kb", stages="taxonomy,phrases")


@pytest.mark.parametrize(
    ("name", "preset", "expected"),
    [
        # Between Cats and Birds are 3 edges, and between Lion and Owl 5. The depth is 4.
        ("path", "paper", 1 / 4),
        ("lch", "paper", -log(4 / 8) / log(8)),
        ("wup", "paper", 2 * 2 / (4 + 3)),
        ("resnik", "paper", ANIMALS),
        ("lin", "paper", 2 * ANIMALS / (1 + 1)),
        ("path", None, 1 / 6),
        ("lch", None, -log(6 / 10) / log(10)),
        ("wup", None, 2 * 2 / (5 + 4)),
        ("resnik", None, ANIMALS_BY_ARTICLES),
        ("lin", None, 2 * ANIMALS_BY_ARTICLES / (CATS_BY_ARTICLES + 1 - log(2, 11))),
    ],
)
def test_each_formula(wiki, name, preset, expected):
    explanation = wiki.explain("lion", "owl", Method(name, preset))
    assert explanation.score == pytest.approx(expected, rel=1e-6)
    way = [f"Category:{name}" for name in ("Cats", "Mammals", "Animals", "Birds")]
    assert explanation.paths == [["Lion", *way, "Owl"]]
    assert (
        [concept.title for concept in explanation.concepts] == explanation.senses == ["Lion", "Owl"]
    )


def test_the_search_is_bounded(wiki):
    assert wiki.relatedness("Lion", "Oak", Method("path", depth=4)) == pytest.approx(1 / 7)
    explanation = wiki.explain("Lion", "Oak", Method("path", depth=3))
    assert explanation.score == 0
    assert "within a depth of 3" in explanation.note


def test_the_root_holds_no_information(wiki):
    assert wiki.relatedness("Lion", "Oak", "resnik") == wiki.relatedness("Lion", "Oak", "lin") == 0


def test_only_the_paper_equates_articles_of_one_category(wiki):
    assert wiki.relatedness("Lion", "Tiger", Method("path", "paper")) == 1
    assert wiki.relatedness("Lion", "Tiger", "path") == pytest.approx(1 / 3)


def test_a_page_with_only_hidden_categories_is_unknown(wiki):
    assert wiki.explain("Rock", "Lion", "path").unknown == ["Rock"]
