import json
import sys
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wikis
import wikisense
from ner import named_wiki
from wikisense._core.strings import Strings
from wikisense.errors import InputError, MissingExtraError, StoreError, UnsupportedError
from wikisense.files.conll import TaggedSentence, read_conll
from wikisense.ner.rules import load_rules
from wikisense.ner.silver.writing import tagged_sentences, write_corpus
from wikisense.ner.tagger import features
from wikisense.ner.tagger.evaluation import evaluate_ner
from wikisense.ner.tagger.lexicon import PURITY, NameLexicon
from wikisense.ner.tagger.quantities import Quantities, merged
from wikisense.ner.tagger.roles import byte_spans
from wikisense.ner.tagger.tagger import Tagger
from wikisense.ner.tagger.word_table import WordCounts, entry_of, word_table
from wikisense.ner.words import words_in, words_of
from wikisense.text.doc import Docs
from wikisense.text.normalisation import normal_form

STORY = """She met [[Ana Baranov|Dr. Ana Baranov's]] son in [[Zo, Bareville]].
The son wrote to Baranov from Baraville on May 5, 2001.

She sold 1,000 well-made [[barament]]s to Kelax Tools for $5.

She met Ivo J. Baranov and Professor Ulm there.

She met Zorblax in the town.

She liked the [[Bariville|Barivillian]] food of the [[U.S.]] and its café.
== A heading without a stop =="""
PLACES = [(title, "[[Category:Places]]") for title in ("Zo, Bareville", "U.S.")]
TEXTS = st.lists(
    st.sampled_from([*"\n\t .,\"'(é中\ud800\r", "Ana", "Baranov", "Baraville", "in ", "5%", "U.S."])
).map("".join)


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    (folder / "dump.xml").write_bytes(wikis.dump(("Story", STORY), *PLACES, *named_wiki.pages()))
    wikisense.build(folder / "dump.xml", folder / "kb", stages=["tagger"])
    return folder / "kb"


@pytest.fixture(scope="module")
def wiki(kb):
    return wikisense.open(kb)


def marked(text, spans):
    for start, end, label in reversed(spans):
        text = f"{text[:start]}[{text[start:end]}/{label}]{text[end:]}"
    return text


def tagged(wiki, text):
    return marked(text, [(e.start, e.end, e.label) for e in wiki.tag(text)])


@pytest.mark.parametrize(
    ("lang", "wanted"),
    [
        ("en", "on [May 5, 2001/DATE], [3rd of June/DATE] and [2020-01-31/DATE]"),
        ("en", "in [1984/DATE], the [1960s/DATE], the [19th century/DATE] and [44 BC/DATE]"),
        ("en", "([1809/DATE]–[1865/DATE]) on [Monday/DATE]"),
        ("en", "at [10:30 p.m./TIME] or [4 am/TIME]"),
        ("en", "[Noon/TIME], by [midnight/TIME] on [friday/DATE], [3 p.m. EST/TIME], afternoon"),
        ("en", "in [Q3 2024/DATE], [H1 2019/DATE] or by [March/DATE], but not in a Q3"),
        ("it", "a [mezzanotte/TIME] di [Lunedì/DATE]"),
        ("en", "[$5.2 million/MONEY], [US$1,000/MONEY], [30 euros/MONEY] and [12 €/MONEY]"),
        ("en", "[4.5%/PERCENT] or [12 per cent/PERCENT]"),
        ("en", "[.5%/PERCENT] of [$.99/MONEY], [$5M/MONEY], [$10K/MONEY] on [2020/12/31/DATE]"),
        ("en", "It fell...[5%/PERCENT] and rose.[6%/PERCENT]"),
        ("en", "May has 1500 sheep, a peak of 1900 m, version v2019 and 5 amps"),
        ("en", "on [3/9/21/DATE], [15-JAN-2019/DATE], [07Mar20/DATE] and [31.12.99/DATE]"),
        ("en", "at [2024-03-05T10:22:01.5+01:00/DATE], every [May/DATE], since [June/DATE]"),
        ("en", "[£2.4mn/MONEY], [US $4 billion/MONEY], [Rs 450/MONEY], [NGN 5,000/MONEY]"),
        ("en", "version 3.1.2, 10.0.0.1, a 1/2 share, pages 1/2/3/40 and June's book"),
        ("es", "el [3 de mayo de 1808/DATE], [5 millones de euros/MONEY]"),
        ("uk", "[24 серпня 1991 року/DATE], [5 млн грн/MONEY]"),
        ("de", "am [3. Oktober 1990/DATE] um [12 Uhr/TIME]"),
        ("xx", "[5 %/PERCENT] [12:15/TIME]"),
    ],
)
def test_quantities(lang, wanted):
    text = wanted.replace("[", "")
    for label in ("DATE", "TIME", "MONEY", "PERCENT"):
        text = text.replace(f"/{label}]", "")
    assert marked(text, list(Quantities(load_rules(lang).quantities).find(text))) == wanted


def test_a_quantity_replaces_only_the_names_within_it():
    names = [(0, 3, "PER"), (10, 30, "MISC"), (40, 45, "LOC")]
    quantities = [(0, 8, "DATE"), (10, 14, "DATE"), (32, 34, "TIME")]
    assert merged(names, iter(quantities)) == [quantities[0], names[1], quantities[2], names[2]]


def test_the_corpus_keeps_only_sentences_whose_names_are_accounted_for(wiki):
    corpus = tagged_sentences(range(1), NameLexicon(wiki.store))
    assert list(map(marked, corpus.texts, corpus.spans)) == [
        "She met Dr. [Ana Baranov/PER]'s son in [Zo/LOC], [Bareville/LOC].",
        "The son wrote to [Baranov/PER] from [Baraville/LOC] on [May 5, 2001/DATE].",
        "She sold 1,000 well-made baraments to [Kelax Tools/ORG] for [$5/MONEY].",
        "She met [Ivo J. Baranov/PER] and Professor [Ulm/PER] there.",
        "She liked the [Barivillian/MISC] food of the [U.S./LOC] and its café.",
    ]


def test_the_formats_agree(run, kb, tmp_path):
    for name in ("a.conll.gz", "a.jsonl"):
        assert run("corpus", "--kb", kb, "--out", tmp_path / name)[0] == 0
    sentences = read_conll(tmp_path / "a.conll.gz")
    records = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text("utf-8").splitlines()]
    assert sentences[2].text == "She sold 1,000 well-made baraments to Kelax Tools for $ 5 ."
    assert (tmp_path / "a.jsonl.LICENSE.txt").exists()
    for sentence, record in zip(sentences, records, strict=True):
        text = record["text"]
        assert "".join(sentence.tokens) == text.replace(" ", "")
        assert [("".join(sentence.tokens[a:b]), label) for a, b, label in sentence.names] == [
            (text[e["start"] : e["end"]].replace(" ", ""), e["label"]) for e in record["entities"]
        ]
    assert run("corpus", "--kb", kb, "--limit", 2)[1].count("\n\n") == 2


def test_spacy_reads_the_corpus(wiki, tmp_path):
    spacy = pytest.importorskip("spacy")
    write_corpus(wiki.store, tmp_path / "a.spacy", limit=3)
    docs = list(spacy.tokens.DocBin().from_disk(tmp_path / "a.spacy").get_docs(spacy.Vocab()))
    assert docs[2].text == "She sold 1,000 well-made baraments to Kelax Tools for $5."
    assert [(e.text, e.label_) for e in docs[2].ents] == [("Kelax Tools", "ORG"), ("$5", "MONEY")]


def test_a_corpus_that_cannot_be_written_leaves_no_file(wiki, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy.tokens", None)
    with pytest.raises(MissingExtraError, match=r"\.\[spacy\]"):
        write_corpus(wiki.store, tmp_path / "a.spacy")
    with pytest.raises(InputError, match="Cannot tell the format"):
        write_corpus(wiki.store, tmp_path / "a.xyz")
    with pytest.raises(InputError, match="named as jsonl"):
        write_corpus(wiki.store, tmp_path / "a.jsonl", "conll")
    assert not list(tmp_path.iterdir())


def test_names_that_the_wiki_has_never_seen(wiki):
    assert tagged(
        wiki,
        "😀 Lea Prokop is a painter who was born in Quimper. She worked for Zap Tools in 1999.",
    ) == (
        "😀 [Lea Prokop/PER] is a painter who was born in [Quimper/LOC]. "
        "She worked for [Zap Tools/ORG] in [1999/DATE]."
    )


@given(st.lists(TEXTS, max_size=4))
def test_spans_are_sound_and_do_not_depend_on_the_batch(wiki, texts):
    together = wiki.tag_many(texts)
    assert together == list(map(wiki.tag, texts))
    for text, entities in zip(texts, together, strict=True):
        assert all(text[e.start : e.end] == e.text == e.text.strip() != "" for e in entities)
        bounds = [place for e in entities for place in (e.start, e.end)]
        assert bounds == sorted(bounds)


@pytest.mark.parametrize("stop", [". She", " and she"])
def test_a_long_text_is_tagged_to_its_end(wiki, stop):
    text = "She" + f" was born in Baraville{stop} lives in the café" * 20_000
    assert Counter((e.text, e.label) for e in wiki.tag(text)) == {("Baraville", "LOC"): 20_000}


def test_own_sentences_add_a_label(build, write):
    lines = "".join(
        f"She O\ntook O\n{thing.lower()}ol B-DRUG\nfor O\nher O\ncough O\n. O\n\n"
        for thing in named_wiki.THINGS
    )
    wiki = build(*named_wiki.pages(), ner_data=write(lines.encode(), "a.conll"), stages=["tagger"])
    assert tagged(wiki, "She took zintol for her cough in Baraville.") == (
        "She took [zintol/DRUG] for her cough in [Baraville/LOC]."
    )


def test_too_few_names_get_a_reason(build):
    wiki = build(
        *[(name, "Text. [[Category:People]]") for name in named_wiki.PEOPLE], stages=["tagger"]
    )
    with pytest.raises(UnsupportedError, match=r"only 0 typed names.*--ner-data"):
        wiki.tag("Text")


def test_the_command_takes_a_text_or_files(run, kb, write, tmp_path):
    out = run("tag", "--kb", kb, "--json", "She was born in Baraville.")[1]
    assert json.loads(out) == {"start": 16, "end": 25, "text": "Baraville", "label": "LOC"}
    documents = write(b"id,text\na,She was born in Baraville.\nb,none\nc,It rose 5%.\n", "in.csv")
    assert run("tag", "--kb", kb, documents, "--out", tmp_path / "out.csv")[0] == 0
    rows = (tmp_path / "out.csv").read_text().splitlines()
    assert rows == ["id,start,end,text,label", "a,16,25,Baraville,LOC", "c,8,10,5%,PERCENT"]


def test_only_exact_spans_count():
    sentences = [
        TaggedSentence(["Ada", "Byron", "left", "Bath"], [(0, 2, "PER"), (3, 4, "LOC")], 0)
    ]
    found = [(0, 3, "PER"), (4, 9, "PER"), (10, 14, "DATE"), (15, 19, "LOC")]
    total, place, person = evaluate_ner(sentences, lambda texts: [found])
    assert (total.precision, total.recall, total.f1) == pytest.approx((1 / 3, 1 / 2, 0.4))
    assert (place.f1, person.f1) == (1, 0)


def test_evaluating(run, kb, write):
    path = write(b"She O\nwas O\nborn O\nin O\nBaraville B-LOC\n. O\n\nnone B-LOC\n", "a.conll")
    total = json.loads(run("evaluate", "ner", "--kb", kb, "--json", path)[1].splitlines()[0])
    assert (total["precision"], total["recall"]) == (1, 0.5)


@pytest.mark.parametrize("parting", ["\n", "\r\n", "\r", "\t", "\f", "\u2028"])
def test_no_entity_runs_across_a_line_end_that_was_meant(wiki, parting):
    text = parting.join(["Ana Baranov", "Ivo Barenov", "Kelax Tools"])
    assert [entity.text for entity in wiki.tag(text)] == text.split(parting)


@pytest.mark.parametrize("end", ["", ".", "\nana@example.org"])
def test_no_entity_runs_across_the_lines_of_a_signature(wiki, end):
    text = f"With regards,\nAna Baranov\nKelax Tools\nBaraville{end}"
    assert [entity.text for entity in wiki.tag(text)][-3:] == text.removesuffix(end).split("\n")[1:]


def test_a_name_runs_across_a_hard_wrap(wiki):
    text = "She was born in the town, and worked for Kelax\nTools there until she met a painter."
    assert [(e.text, e.label) for e in wiki.tag(text)] == [("Kelax\nTools", "ORG")]


def test_a_name_leaves_the_dot_of_an_address(wiki):
    data = np.frombuffer(b"See Acme.com and Acme Intl. now", np.uint8)
    words = words_in(data, np.array([0]), np.array([len(data)]), wiki.store.alphabet)
    roles = NameLexicon(wiki.store).look_up(words).roles
    spans = zip(*byte_spans(np.array([1, 4]), np.array([2, 6]), words, roles), strict=True)
    assert [data[start:end].tobytes() for start, end in spans] == [b"Acme", b"Acme Intl."]


def test_the_tagger_learns_nothing_from_a_held_out_article(write, tmp_path):
    def learnt(text):
        folder = tmp_path / str(len(text))
        mention = ("Story", "She went to [[Zorb]] with the town. She met [[Ana Baranov]] in Zorb.")
        dump = write(wikis.dump(*named_wiki.pages(), mention, ("Zorb", text)))
        store = wikisense.build(dump, folder, holdout=["Zorb"], stages=["tagger"]).store
        known = NameLexicon(store)
        words = words_of(Strings.from_texts(["in Zorb"]), store.alphabet)
        text = known.look_up(words, as_written=True)
        assert not known.words.counts.in_titles[text.entries].any()
        assert not text.matches[:, PURITY].any()
        return store.part("tagger").array("crf.weights")

    assert np.array_equal(learnt("[[Category:Towns in Peru]]"), learnt("[[Category:1950 births]]"))


def test_a_wiki_of_short_articles_gives_a_bounded_sample(wiki, build, monkeypatch):
    total = int(wiki.store.pages.articles.text_lengths.sum())
    monkeypatch.setattr("wikisense.ner.tagger.stage._MOST_TEXT_BYTES", total * 0.7)
    monkeypatch.setattr("wikisense.ner.tagger.stage._FEWEST_NAMES", 1)
    sampled = build(("Story", STORY), *PLACES, *named_wiki.pages(), stages=["tagger"], workers=1)
    some, every = (each.store.manifest["stages"]["tagger"]["sentences"] for each in (sampled, wiki))
    assert 0.55 < some / every < 0.85


def test_a_label_of_the_rules_keeps_its_name_in_tagged_sentences(build, write, run):
    rules = write(b'[labels.LOCATION]\ncategories = ["towns"]\n', "rules.toml")
    path = write(b"She O\nwas O\nborn O\nin O\nBaraville B-LOCATION\n. O\n", "a.conll")
    wiki = build(*named_wiki.pages(), type_rules=rules, ner_data=path, stages=["tagger"])
    out = run("evaluate", "ner", "--kb", path.parent / "kb", "--json", path)[1]
    scores = json.loads(out.splitlines()[1])
    assert (scores["label"], scores["f1"]) == ("LOCATION", 1)
    assert "[Baraville/LOCATION]" in tagged(wiki, "She was born in Baraville.")


@given(st.lists(TEXTS, max_size=4))
def test_the_arrays_hold_the_names_that_tag_gives(wiki, texts):
    tagger, docs = Tagger(wiki.store), Docs(texts, wiki.store)
    found = tagger.find_names(docs)
    owners = np.repeat(np.arange(len(texts)), np.diff(found.bounds))
    spans = zip(owners, *docs.to_source(owners, found.starts, found.ends), strict=True)
    names = [texts[owner][start:end] for owner, start, end in spans]
    labelled = list(zip(names, [tagger.labels[code - 1] for code in found.codes], strict=True))
    for number, entities in enumerate(wiki.tag_many(texts)):
        wanted = [(e.text, e.label) for e in entities if e.label in tagger.labels]
        assert labelled[found.bounds[number] : found.bounds[number + 1]] == wanted
    assert ((found.probabilities >= 0) & (found.probabilities <= 1)).sum() == len(names)


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("'", "’").replace(" ", "\xa0"),
        lambda text: text.replace("ff", "ﬀ").replace("ville", "\xadville").replace("$", "＄"),
        lambda text: f"  {text}".replace("\n", "\r\n"),
    ],
)
def test_texts_that_read_the_same_are_tagged_the_same(wiki, retyped):
    text = "She met Ana Baranóv's staff in Baraville.\n\nShe worked for Kelax Tools for $5."
    plain, other = wiki.tag(text), wiki.tag(retyped(text))
    assert len(plain) == 4
    assert [(normal_form(e.text), e.label) for e in other] == [(e.text, e.label) for e in plain]
    assert all(retyped(text)[e.start : e.end] == e.text for e in other)


def test_a_stored_tagger_keeps_its_own_templates(wiki, monkeypatch):
    text = "Lea Prokop was born in Quimper."
    wanted = wiki.tag(text)
    monkeypatch.setitem(features.TEMPLATES, "form", ["suffix-2 gap2"])
    assert Tagger(wiki.store).tag_many([text]) == [wanted]
    monkeypatch.setitem(wiki.store.part("tagger").facts, "templates", ["colour0"])
    with pytest.raises(StoreError, match="'colour'"):
        Tagger(wiki.store)


def test_the_order_of_templates_does_not_change_their_features(wiki):
    lexicon, written = NameLexicon(wiki.store), ["word0", "shape-1 place0"]
    words = words_of(Strings.from_texts(["Ivo met Ana Baranov there"]), wiki.store.alphabet)
    text, counts = lexicon.look_up(words), lexicon.words.counts
    one, other = (
        features.chains_of(text, counts, features.Templates.parse(order), False).features
        for order in (written, written[::-1])
    )
    assert np.array_equal(one, other[:, ::-1])
    assert len(set(one[:, 0])) == 5


@pytest.mark.parametrize("size", [0, 1, 2, 500])
def test_the_word_table_gives_each_word_its_own_counts(size):
    random = np.random.default_rng(size)
    hashes = random.integers(-(2**63), 2**63, size + 50)
    tables = random.integers(0, 2, (4, size, 2), np.uint16)
    table = word_table(
        hashes[:size], WordCounts(*tables, np.ones(size, np.uint8), *np.ones((2, size), np.bool_))
    )
    with np.errstate(over="ignore"):
        entries = [entry_of(table.keys, word) for word in hashes]
    for counted, stored in zip(tables, table.counts, strict=False):
        assert stored[entries].tolist() == counted.tolist() + [[0, 0]] * 50
    assert len(table.counts.cases) <= 2**8 + 1


def test_the_arrays_hold_the_quantities_in_bytes(wiki):
    docs = Docs(["café", "Né at noon, for €5 in Baraville"], wiki.store)
    found = Tagger(wiki.store).find_names(docs)
    amounts = Strings.from_spans(docs.strings.data, found.quantity_starts, found.quantity_ends)
    assert amounts.texts() == ["noon", "€5"]


def test_a_text_of_nothing_but_overlapping_names(build):
    titles = [" ".join(["Bora"] * length) for length in range(1, 9)]
    pages = [(title, "[[Category:Towns in Peru]]") for title in titles]
    store = build(*named_wiki.pages(), *pages, stages=["tagger"], workers=1).store
    words = words_of(Strings.from_texts(["Bora " * 100]), store.alphabet)
    assert len(NameLexicon(store).look_up(words).matches) == sum(range(93, 101))


def test_a_name_has_one_label_in_a_text(wiki):
    text = "She was born in Quimper. She worked for Quimper. Quimper is a painter."
    assert len({entity.label for entity in wiki.tag(text)}) == 1
