import json
import subprocess
import sys

import numpy as np
import pytest

import wikis
import wikisense
from ner import named_wiki
from wikisense._core.csr import Csr
from wikisense._core.parallel.workers import Workers
from wikisense._core.strings import Strings
from wikisense.building.config import BuildConfig
from wikisense.errors import InputError, UnsupportedError
from wikisense.ner.build_checks import check as check_config
from wikisense.ner.entity_types import votes
from wikisense.ner.entity_types.evaluation import evaluate_types, read_types
from wikisense.ner.entity_types.list_graph import EDGE_KINDS, entries_of
from wikisense.ner.entity_types.page_type import entity_type
from wikisense.ner.entity_types.synonyms import synonyms_of
from wikisense.ner.rules import load_rules
from wikisense.ner.silver.writing import lexicon_of, tagged_sentences
from wikisense.ner.words import words_of
from wikisense.store.types import types_of
from wikisense.text.alphabet import alphabet

TYPES = {"stages": ["types"]}


@pytest.mark.parametrize(
    ("lang", "name", "label"),
    [
        ("en", "Cities in Peru", "LOC"),
        ("en", "People by city", "PER"),
        ("en", "Songs about cities", "MISC"),
        ("en", "Kings of Leon albums", "MISC"),
        ("en", "1950 births", "PER"),
        ("en", "English rock music groups", "ORG"),
        ("en", "Lists of albums", "NONE"),
        ("en", "United States Navy", None),
        ("en", "Southern United States", None),
        ("en", "History of companies", None),
        ("es", "Ríos de Perú", "LOC"),
        ("it", "Nati nel 1950", "PER"),
        ("uk", "Українські письменники", "PER"),
        ("xx", "Cities in Peru", None),
    ],
)
def test_the_head_of_a_category_name_decides(lang, name, label):
    rules = load_rules(lang)
    (code,) = votes.category_codes(Strings.from_texts([name]), rules, alphabet())
    assert [*rules.labels, None][code] == label


def test_the_sample_wiki(sample):
    wanted = {
        "Kurt Cobain": "PER",
        "Nirvana (band)": "ORG",
        "Apple Inc.": "ORG",
        "paris": "LOC",
        "War and Peace": "MISC",
        "Jaguar": None,
        "List of planets": None,
        "No such page": None,
    }
    assert {title: sample.entity_type(title) for title in wanted} == wanted
    assert types_of(sample.store, [sample.store.find_title("Paris"), -1, 10**6]) == [
        "LOC",
        None,
        None,
    ]


def test_each_kind_of_evidence(build):
    wiki = build(
        *named_wiki.pages(),
        ("Ana Zed", "Ana Zed is a painter who was born in [[Baraville]]."),
        ("Qux", "{{Infobox settlement|elevation=5}}Qux is old."),
        ("Quux (band)", "Quux played."),
        ("Painter", "A painter paints. [[Category:Painters]]"),
        ("Art", "A [[painter]] makes it, and another [[painter]] too."),
        ("Zork", "Zork is old. [[Category:Lima Basin]]"),
        ("Category:Lima Basin", "[[Category:Regions of Peru]]"),
        ("Bar", "{{disambiguation}}\n* [[Baraville]]\n* [[Bareville]]\n* [[Ana Baranov]]"),
        **TYPES,
    )
    titles = ["Ana Zed", "Qux", "Quux (band)", "Painter", "Bar"]
    assert list(map(wiki.entity_type, titles)) == ["PER", "LOC", "ORG", None, "LOC"]
    assert [entity_type(wiki.store, title, "rules") for title in ("Ana Zed", "Zork")] == [
        None,
        "LOC",
    ]


def test_pages_outside_a_slice_are_typed_by_their_names_and_contexts(build):
    text = (
        "It was founded by [[Lea Quist]]. He was born in [[Zopville]], "
        "on the [[Yan River]], with a [[zither]]."
    )
    wiki = build(*named_wiki.pages(), ("Notes", text), partial=True, **TYPES)
    titles = ["Lea Quist", "Zopville", "Yan River", "Zither"]
    assert list(map(wiki.entity_type, titles)) == ["PER", "LOC", "LOC", None]


def test_a_wiki_with_one_kind_of_name_does_not_give_it_to_every_page(build):
    people = [(name, f"{name} works here. [[Category:People]]") for name in named_wiki.PEOPLE]
    guides = [
        (f"Restart Server {n}", "Log in and restart it. [[Category:Guides]]") for n in range(60)
    ]
    wiki = build(*people, *guides, **TYPES)
    assert {wiki.entity_type(title) for title, _ in guides} == {None}
    assert {wiki.entity_type(title) for title, _ in people} == {"PER"}


def test_too_few_examples_get_a_reason_and_no_model(build):
    wiki = build(*named_wiki.pages()[:8], stages=["tagger"])
    for ask in (wiki.entity_type, wiki.tag):
        with pytest.raises(UnsupportedError, match=r"only 6 articles.*--type-rules"):
            ask("Baraville")
    assert types_of(wiki.store, [0, 1]) == [None, None]


def test_held_out_articles_are_typed_but_teach_nothing(build):
    wiki = build(*named_wiki.pages(), holdout=named_wiki.TOWNS[:5], **TYPES)
    assert wiki.entity_type(named_wiki.TOWNS[0]) == "LOC"
    assert wiki.store.manifest["stages"]["types"]["examples"] == 85


def test_own_rules_and_labels(build, write):
    rules = b'only_these_labels = true\n[labels.firm]\ncategories = ["companies"]\n[labels.PER]\n'
    wiki = build(*named_wiki.pages(), type_rules=write(rules, "rules.toml"), stages=["tagger"])
    assert list(map(wiki.entity_type, ["Barax Tools", "Ana Baranov", "Baraville"])) == [
        "FIRM",
        "PER",
        None,
    ]
    tagged = wiki.tag("Ana Baranov worked for Barax Tools and was born in Baraville.")
    assert [(e.text, e.label) for e in tagged] == [("Ana Baranov", "PER"), ("Barax Tools", "FIRM")]


def test_another_language_borrows_from_english(write, tmp_path):
    linked = [(title, f"{text} [[eo:{title}u]]") for title, text in named_wiki.pages()]
    english = wikisense.build(write(wikis.dump(*linked)), tmp_path / "en", **TYPES)
    own = [(f"{title}u", "Nok.") for title in named_wiki.PEOPLE] + [
        ("Zam", "Nok. [[en:Baraville]]"),
        ("Zim", "Nok. [[Category:Ulo]]"),
        ("Category:Ulo", "[[en:Category:Banks of Peru]]"),
        ("Tekst", "nok nok Bareville nok Barevilleu nok.\n\nnok nok nok Barex Toolsu nok."),
    ]
    dump = write(wikis.dump(*own, lang="eo"), "xx.xml")
    wiki = wikisense.build(dump, tmp_path / "xx", english=tmp_path / "en", **TYPES)
    assert english.entity_type("Baraville") == wiki.entity_type("Zam") == "LOC"
    assert (wiki.entity_type("Ana Baranovu"), wiki.entity_type("Zim")) == ("PER", "ORG")

    lexicon = lexicon_of(wiki.store, Workers())
    corpus = tagged_sentences(range(wiki.store.pages.article_count), lexicon)
    assert (corpus.texts, corpus.spans) == (["nok nok nok Barex Toolsu nok."], [[(12, 24, "ORG")]])


def test_a_wiktionary_vetoes_common_words(build, write, tmp_path):
    entries = wikis.dump(
        ("hamlet", "A village."), ("china", "Cups."), ("China", "A land."), case="case-sensitive"
    )
    wikisense.build(write(entries, "words.xml"), tmp_path / "words", stages=["pages"])
    extra = [(title, "Small. [[Category:Places]]") for title in ("Hamlet", "China")]
    wiki = build(*named_wiki.pages(), *extra, wiktionary=tmp_path / "words", **TYPES)
    assert [entity_type(wiki.store, title, "rules") for title, _ in extra] == [None, "LOC"]


def test_the_edges_between_the_entries_of_lists_and_tables(build):
    text = (
        "[[Z]]\n* [[A]] [[B]]\n** [[C]]\n** [[D]]\n* [[E]] [[F]]\n\nText.\n* [[G]]\n"
        "{|\n|[[H]]||[[I]]\n|-\n|[[J]]||[[K]]\n|}"
    )
    store = build(("List", text), partial=True, stages=["pages"]).store
    entries = entries_of(range(1), store)
    names = store.pages.titles.strings.texts_of(entries.pages)
    found = {kind: set() for kind in EDGE_KINDS}
    for first, second, kind in zip(*entries.edges(), strict=True):
        found[EDGE_KINDS[kind]].add(names[first] + names[second])
    assert found == {
        "sibling": {"AB", "EF"},
        "cousin": {"AE", "BF", "CD", "HJ", "IK"},
        "relative": {"AC", "AD"},
    }


def test_lists_type_their_entries(build):
    items = [*named_wiki.TOWNS[:4], "Xq", *named_wiki.TOWNS[4:8]]
    lists = [
        (f"Notes {n}", "".join(f"* [[{title}]]\n" for title in titles))
        for n, titles in enumerate(
            [items, named_wiki.PEOPLE, named_wiki.FIRMS, named_wiki.TOWNS] * 2
        )
    ]
    wiki = build(*named_wiki.pages(), *lists, partial=True, stages=["list_types"])
    assert wiki.store.has("list_types")
    assert wiki.entity_type("Xq") == "LOC"


def test_the_result_does_not_depend_on_workers(write, tmp_path):
    dump = write(wikis.dump(*named_wiki.pages(), ("Notes", "By [[Lea Quist]].")))
    parts = [
        wikisense.build(
            dump, tmp_path / str(n), partial=True, workers=n, stages=["tagger"]
        ).store.manifest["parts"]
        for n in (1, 2)
    ]
    assert all(parts[0][name] == parts[1][name] for name in ("types", "tagger"))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("[labels.PER", "not valid TOML"),
        ("", "no rules"),
        ("[labels.PER]\ncategorys = []", "'categorys' is not a key"),
        ("[labels.PER]\ncategories = 3", "list of phrases"),
        ('[labels."A B"]', "cannot be a label"),
        ("labels = 3", "as a table"),
        ('[language]\nhead = "middle"', "head must be"),
        ("only_these_labels = true", "leaves 0 labels"),
    ],
)
def test_bad_rules_are_refused_at_once(write, rules, message):
    with pytest.raises(InputError, match=message):
        check_config(BuildConfig(type_rules=str(write(rules.encode(), "rules.toml"))))


def test_wrong_knowledge_bases_are_refused_at_once(build, tmp_path):
    build(("A", "Text."), stages=["pages"])
    with pytest.raises(InputError, match="no types to lend"):
        check_config(BuildConfig(english=str(tmp_path / "kb")))
    with pytest.raises(InputError, match="no Wiktionary"):
        check_config(BuildConfig(wiktionary=str(tmp_path / "kb")))


def test_looking_up_a_type_loads_no_numba(sample_kb):
    code = (
        "import sys, wikisense, wikisense.ner.build_checks as c; c.check(c.BuildConfig());"
        "print(wikisense.open(sys.argv[1]).entity_type('Paris'), 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, sample_kb]).split() == [
        b"LOC",
        b"False",
    ]


def test_the_command(run, sample_kb):
    status, out, err = run(
        "types", "--kb", sample_kb, "--json", "-", stdin=b"paris\r\n\nJaguar\nNope\n"
    )
    rows = [json.loads(line) for line in out.splitlines()]
    assert [(row["title"], row["type"]) for row in rows] == [
        ("Paris", "LOC"),
        ("Jaguar", None),
        ("Nope", None),
    ]
    assert status != 0
    assert "no page for 'Nope'" in err
    out = run("types", "--kb", sample_kb, "--all")[1]
    assert "Kurt Cobain\tPER" in out
    assert "Guitar" not in out


@pytest.mark.parametrize(
    "table",
    [
        "title\tlabel\nParis\tLOC\nJaguar\tNON\nKurt Cobain\tORG\nNope\tPER\n",
        "Paris,loc\nJaguar,none\nKurt Cobain,org\nNope,per\n",
        "My titles;\nType;Title\nLOC;Paris\nO;Jaguar\nORG;Kurt Cobain\nPER;Nope\n",
    ],
)
def test_evaluating(run, sample_kb, write, table):
    _, out, err = run(
        "evaluate", "types", "--kb", sample_kb, "--json", write(table.encode(), "t.csv")
    )
    rows = [json.loads(line) for line in out.splitlines()]
    assert np.isclose(rows[0]["accuracy"], 2 / 3)
    assert {row["label"]: row["recall"] for row in rows[1:]} == {"LOC": 1, "NONE": 1, "ORG": 0}
    assert "1 of 4 titles have no page" in err


def test_only_pages_that_were_asked_about_get_scores(build, write):
    person = ("Story", "She met [[Lea Prokop]].")
    store = build(*named_wiki.pages(), person, partial=True, **TYPES).store
    report = evaluate_types(store, {"Lea Prokop": "PER"})
    assert (report.articles, report.outside[0].count) == ([], 1)
    with pytest.raises(InputError, match="has no rows"):
        read_types(write(b"title,label\n", "t.csv"), ["PER"])


def test_votes_are_tallied_in_batches(monkeypatch):
    monkeypatch.setattr(votes, "_VOTES_AT_ONCE", 2)
    rows = Csr(np.array([0, 3, 3, 4, 6]), np.array([0, 1, 1, 2, 0, 0], np.int32), np.zeros(6))
    tally = votes.tallied(rows, np.array([0, 1, -1]), 2, np.arange(1.0, 7))
    assert tally.tolist() == [[1, 5], [0, 0], [0, 0], [11, 0]]


def test_a_title_outside_a_slice_finds_the_page_that_it_also_names(build):
    links = "[[Kelax Tools|KT]] " * 3 + "[[Baraville|KT]] [[KT]] [[Qux]]"
    store = build(*named_wiki.pages(), ("Story", links), partial=True, **TYPES).store
    found = {}
    for title in ("KT", "Qux"):
        page = store.find_title(title)
        words = words_of(Strings.from_texts([title]), store.alphabet)
        (other,), (share,) = synonyms_of(store, range(page, page + 1), words)
        found[title] = other, share
    # Three of the five links, with one more in the count for smoothing.
    assert found == {"KT": (store.find_title("Kelax Tools"), 0.5), "Qux": (-1, 0)}
