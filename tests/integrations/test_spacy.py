import json
import subprocess
import sys

import pytest

spacy = pytest.importorskip("spacy")

from spacy.tokens import Doc, Span  # noqa: E402

from wikisense import WikisenseError  # noqa: E402

TEXT = "Mercury is the closest planet to the Sun, and Venus is next."
SONG = "🎤 Mercury was the singer of Queen, and wrote Bohemian Rhapsody."


@pytest.fixture
def pipeline(sample_kb):
    def pipeline(*patterns, **config):
        nlp = spacy.blank("en")
        if patterns:
            rules = [{"label": label, "pattern": words, "id": "x"} for label, words in patterns]
            nlp.add_pipe("entity_ruler").add_patterns(rules)
        nlp.add_pipe("wikisense", config={"kb": str(sample_kb), **config})
        return nlp

    return pipeline


def links(doc):
    return [
        (e.start_char, e.end_char, e.kb_id_, e._.wiki_confidence, e._.wiki_url) for e in doc.ents
    ]


def expected(wiki, text):
    return [(m.start, m.end, m.title, m.confidence, m.url) for m in wiki.link(text)]


def named(doc):
    return {entity.text: (entity.label_, entity.kb_id_) for entity in doc.ents}


def test_without_entities_it_finds_what_the_wiki_links(pipeline, sample):
    doc = pipeline()(SONG)
    assert links(doc) == expected(sample, SONG)
    assert named(doc)["Mercury"] == ("PER", "Freddie Mercury")
    assert doc.ents[0]._.wiki_candidates[0][0] == doc.ents[0]._.wiki_title == "Freddie Mercury"
    assert {token.ent_iob_ for token in doc} == {"B", "I", "O"}
    assert named(pipeline(kb_id="url")(TEXT))["Venus"][1] == sample.page("Venus").url
    assert named(pipeline()(TEXT))["planet"] == ("CONCEPT", "Planet")
    assert "planet" not in named(pipeline(names_only=True)(TEXT))


@pytest.mark.parametrize("processes", [1, 2])
def test_a_stream_gives_the_same(pipeline, sample, processes):
    texts = [TEXT, "", SONG, " \n", SONG]
    docs = pipeline().pipe(texts, batch_size=2, n_process=processes)
    for doc, text in zip(docs, texts, strict=True):
        found, wanted = links(doc), expected(sample, text)
        assert found == [(*link[:3], pytest.approx(link[3]), link[4]) for link in wanted]


def test_entities_that_are_there_are_kept_and_linked(pipeline):
    patterns = [("A", "Mercury"), ("B", "the Sun"), ("C", "next"), ("DATE", "Venus")]
    linked = {"Mercury": ("A", "Mercury (planet)"), "the Sun": ("B", "Sun")}
    linked |= {"Venus": ("DATE", ""), "next": ("C", "")}
    doc = pipeline(*patterns)(TEXT)
    assert named(doc) == named(pipeline(*patterns, ents="link")(TEXT)) == linked
    assert {entity.ent_id_ for entity in doc.ents} == {"x"}
    added = named(pipeline(*patterns, ents="add")(TEXT))
    assert added == linked | {"planet": ("CONCEPT", "Planet")}
    replaced = pipeline(*patterns, ents="replace")(TEXT)
    assert named(replaced) == named(pipeline()(TEXT))
    assert not any(token.ent_id_ for token in replaced)
    assert not pipeline(ents="link")(TEXT).ents


def test_an_id_that_is_there_and_a_blocked_token_are_left_alone(pipeline):
    nlp = pipeline(ents="add")
    doc = nlp.make_doc(TEXT)
    doc.set_ents([Span(doc, 0, 1, "A", kb_id="mine")], blocked=[doc[10:11]])
    found = named(nlp(doc))
    assert (found["Mercury"], found["Sun"][1], "Venus" in found) == (("A", "mine"), "Sun", False)


def test_an_article_and_a_possessive_are_no_part_of_the_name(pipeline, sample):
    text = "It is near the Sun's light."
    (entity,) = pipeline(("LOC", "the Sun's"))(text).ents
    assert entity.text == "the Sun's"
    assert entity._.wiki_confidence == sample.disambiguate(text, [(15, 18)])[0].confidence


def test_mentions_grow_to_tokens_and_never_overlap(pipeline, sample):
    nlp = pipeline()
    doc = Doc(nlp.vocab, ["Venus/Mars", "and", "(Jupiter)"])
    venus, mars, _ = sample.link(doc.text)
    surer = max(venus, mars, key=lambda mention: mention.confidence).title
    found = [(entity.text, entity.kb_id_) for entity in nlp(doc).ents]
    assert found == [("Venus/Mars", surer), ("(Jupiter)", "Jupiter")]


def test_an_entity_of_your_own_has_its_own_id(pipeline, write):
    aliases = write(b"name,id,type\nQuillfeather,p7,product\n", "aliases.csv")
    doc = pipeline(aliases=str(aliases))("We met Quillfeather.")
    assert named(doc) == {"Quillfeather": ("PRODUCT", "p7")}


def test_a_name_that_the_wiki_lacks_is_an_entity_too(pipeline, sample):
    text = "Kurt Cobain met Tessa Quillon in Seattle. Quillon sang."
    found = [
        ((e.start_char, e.end_char), e.label_, e.kb_id_, e._.wiki_entity_id, e._.wiki_salience)
        for e in pipeline(names_only=True)(text).ents
    ]
    entities = sample.entities(text)
    assert found == sorted(
        (span, e.type, e.title or "", e.id, e.salience) for e in entities for span in e.spans
    )
    assert found[1][:4] == ((16, 29), "PER", "", "name:tessa quillon")


def test_a_saved_pipeline_loads_in_a_fresh_process(pipeline, sample_kb, tmp_path, monkeypatch):
    monkeypatch.chdir(sample_kb.parent)
    pipeline(kb=sample_kb.name, names_only=True).to_disk(tmp_path / "nlp")
    monkeypatch.chdir(tmp_path)
    program = (
        "import json, spacy, sys; nlp = spacy.load('nlp')\n"
        "early = 'wikisense.wiki' in sys.modules\n"
        "print(json.dumps([early, [e.kb_id_ for e in nlp(sys.argv[1]).ents]]))"
    )
    output = subprocess.check_output([sys.executable, "-c", program, TEXT])
    assert json.loads(output) == [False, ["Mercury (planet)", "Sun", "Venus"]]
    moved = spacy.load("nlp", config={"components.wikisense.kb": "elsewhere"})
    with pytest.raises(WikisenseError, match=r"no knowledge base at .*elsewhere"):
        moved(TEXT)


def test_a_wrong_setting_is_named(pipeline):
    with pytest.raises(WikisenseError, match=r"ents cannot be 'all'. Choose from: auto"):
        pipeline(ents="all")
