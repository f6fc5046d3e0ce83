import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikisense.errors import InputError, UnsupportedError
from wikisense.linking import batching
from wikisense.linking.methods import METHODS

PLANET = "Mercury is the closest planet to the Sun, and Venus is next."
PIECES = [
    *["Mercury", "Kurt Cobain", "Cobain", "jaguars", "the", "Bank of England", "(BOE)", "C", "++"],
    *[" ", " ", " ", ". ", "'s", "\r\n", "😀", "e\u0301", "\u0308", "\ud800", "中", "\0", "("],
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def pairs(mentions):
    return [(mention.text, mention.title) for mention in mentions]


def title_of(wiki, text, word, method=None):
    start = text.rindex(word)
    return wiki.disambiguate(text, [(start, start + len(word))], method)[0].title


@pytest.fixture
def named(build):
    """Each page is linked twice by its title."""

    def named(*titles, **options):
        links = "It has " + ", and ".join(f"[[{title}]]" for title in titles) + "."
        pages = [(title, "Nothing to tell.") for title in titles]
        return build(("Page1", links), ("Page2", links), *pages, stages=["linker"], **options)

    return named


def test_a_mention_carries_its_page(sample):
    mention, page = sample.link(PLANET)[0], sample.page("Mercury (planet)")
    assert (mention.start, mention.end, mention.text) == (0, 7, "Mercury")
    assert (mention.title, mention.page_id, mention.qid, mention.url) == (
        page.title,
        page.id,
        page.qid,
        page.url,
    )
    scores = [candidate.score for candidate in mention.candidates]
    assert mention.candidates[0].title == page.title
    assert len(scores) > 2 and scores == sorted(scores, reverse=True) and sum(scores) <= 1


@pytest.mark.parametrize(
    ("text", "word", "title"),
    [
        (PLANET, "Mercury", "Mercury (planet)"),
        ("The thermometer holds mercury, a liquid metal.", "mercury", "Mercury (element)"),
        (
            "Mercury was the singer of Queen, and wrote Bohemian Rhapsody.",
            "Mercury",
            "Freddie Mercury",
        ),
        ("The river flooded its bank, and the water rose.", "bank", "Bank (geography)"),
        ("She asked the bank for a loan of money.", "bank", "Bank"),
        ("Guido van Rossum wrote Python for computers.", "Python", "Python (programming language)"),
        ("The python is a snake that squeezes its prey.", "python", "Python (snake)"),
    ],
)
def test_context_picks_the_sense(sample, text, word, title):
    assert title_of(sample, text, word) == title


@pytest.mark.parametrize("method", ["cosine", "taxonomy", "coherence"])
def test_published_methods_read_the_context(sample, method):
    assert title_of(sample, PLANET, "Mercury", method) == "Mercury (planet)"
    text = "Guido van Rossum made Python, a programming language for software."
    assert title_of(sample, text, "Python", method) == "Python (programming language)"


def test_prior_takes_the_commonest_target(build):
    wiki = build(
        ("One", "[[Big|Ely]] and [[Big|Ely]] and [[Big|Ely]] and [[Small|Ely]]"),
        ("Big", "A city."),
        ("Small", "A village."),
        stages=["linker"],
    )
    [mention] = wiki.disambiguate("Ely is a village.", [(0, 3)], "prior")
    assert (mention.title, mention.confidence) == ("Big", pytest.approx(0.75))


def test_3w_weighs_words_link_probability_and_candidates(build):
    """Two words with one page, linked in 1 of 1 articles, beat three with two pages: 2 > 3 / 2."""
    wiki = build(
        ("One", "[[A|red green blue]], [[B|red green blue]]"),
        ("Two", "[[C|blue moon]]"),
        *((title, "Text.") for title in "ABC"),
        stages=["linker"],
    )
    assert pairs(wiki.link("A red green blue moon", "prior", 0))[-1] == ("blue moon", "C")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("We heard Kurt Cobain's guitar.", ("Kurt Cobain", "Kurt Cobain")),
        ("We heard Kurt\r\nCobain.", ("Kurt\r\nCobain", "Kurt Cobain")),
        ("did kurt cobain sing", ("kurt cobain", "Kurt Cobain")),
        ("FANS MOURN KURT COBAIN", ("KURT COBAIN", "Kurt Cobain")),
        ("They built two quasars.", ("quasars", "Quasar")),
        ("She flew to Sao Paulo.", ("Sao Paulo", "São Paulo")),
        ("She flew to Sa\u0303o Paulo.", ("Sa\u0303o Paulo", "São Paulo")),
        ("It is in C++, they say.", ("C++", "C++")),
        ("We ate at McDonald's today.", ("McDonald's", "McDonald's")),
    ],
)
def test_names_are_found_in_other_forms(named, text, found):
    wiki = named("Kurt Cobain", "Quasar", "São Paulo", "C++", "C", "McDonald's")
    assert pairs(wiki.link(text)) == [found]


def test_signs_tell_names_apart(build):
    links = "It has [[C]], and [[C++]], and [[C Sharp|C#]], and [[GTK]], and [[GTK+]]."
    pages = [(title, "Nothing to tell.") for title in ("C", "C++", "C Sharp", "GTK", "GTK+")]
    wiki = build(("Page1", links), ("Page2", links), *pages, stages=["linker"])
    text = "We use C#, C/C++, C++'s tools, or GTK+."
    found = [("C#", "C Sharp"), *((name, name) for name in ("C", "C++", "C++", "GTK+"))]
    assert pairs(wiki.link(text)) == found
    assert pairs(wiki.disambiguate(text, [(7, 9), (11, 12), (13, 16)])) == found[:3]
    assert pairs(wiki.link("is c# like c++")) == [("c#", "C Sharp"), ("c++", "C++")]


@pytest.mark.parametrize("method", METHODS)
def test_addresses_hold_no_mentions(named, method):
    wiki = named("Paris", "HTTP")
    for address in ("HTTP://a.test/Paris/x", "www.Paris.test", "Paris@a.test", "ann@Paris.test"):
        found = wiki.link(f"Paris is at {address}, says @Paris.", method)
        assert [mention.start for mention in found] == [0, len(address) + 20]
    apart = wiki.link_many(["We saw Paris", "www.a.test/x", "Paris is far"], method)
    assert list(map(len, apart)) == [1, 0, 1]


@pytest.mark.parametrize("ending", ["\r\n", "\r", "\x85", "\u2028"])
def test_line_endings_make_no_difference(named, ending):
    wiki, text = (
        named("New York", "Paris"),
        "We saw New\nYork and Paris\n\nQuillfeather is New\n\nYork",
    )
    found = wiki.link(text.replace("\n", ending))
    assert [mention.title for mention in found] == ["New York", "Paris"]


def test_only_a_linked_name_has_a_type(sample):
    text, spans = "Mozart was born in Salzburg, far from any planet.", [(19, 27), (42, 48)]
    assert [mention.type for mention in sample.disambiguate(text, spans)] == ["LOC", None]
    assert sample.disambiguate(text, spans, threshold=1)[0].type is None


def test_dates_are_linked_only_when_asked(named):
    wiki, text = named("1953", "May 10", "Apollo 11"), "On May 10, 1953, nobody knew Apollo 11."
    assert pairs(wiki.link(text)) == [("Apollo 11", "Apollo 11")]
    assert title_of(wiki, text, "1953") == "1953"


def test_one_letter_is_no_short_name(named):
    assert pairs(named("Agrippa I").link("They met Agrippa I, and so did I.")) == [
        ("Agrippa I", "Agrippa I")
    ]


def test_german_endings(named):
    wiki = named("Europäische Union", "Deutschland", lang="de")
    found = wiki.link("Die Rolle Deutschlands in der Europäischen Union wächst.")
    assert [mention.title for mention in found] == ["Deutschland", "Europäische Union"]


def test_a_name_does_not_run_across_sentences(named):
    assert named("Kurt Cobain").link("They met Kurt. Cobain was late.", "full", 0.9) == []


def test_a_short_name_follows_its_long_form(sample):
    assert (
        title_of(sample, "Leopold Mozart taught in Salzburg. Mozart was strict.", "Mozart")
        == "Leopold Mozart"
    )
    assert title_of(sample, "Mozart wrote The Magic Flute.", "Mozart") == "Wolfgang Amadeus Mozart"


def test_an_acronym_follows_its_definition(sample):
    found = pairs(sample.link("The Bank of England (BoE) met. Then the BoE spoke."))
    assert found.count(("BoE", "Bank of England")) == 2
    assert sample.link_many(["The Bank of England (BoE) met.", "Then the BoE spoke."])[1] == []


def test_part_of_a_strangers_name_is_not_linked(sample):
    assert "Paris" not in dict(pairs(sample.link("We met Paris Quillfeather in London.")))


def test_names_only_and_threshold(sample):
    assert [m.text for m in sample.link(PLANET, names_only=True)] == ["Mercury", "Sun", "Venus"]
    everything = sample.link(PLANET, threshold=0)
    assert sample.link(PLANET, threshold=0.9) == [m for m in everything if m.confidence >= 0.9]


def test_nil_keeps_the_order_of_the_spans(sample):
    text = "Quillfeather saw Venus !"
    found = sample.disambiguate(text, [(17, 22), (0, 12), (23, 24), (17, 22)])
    assert [mention.title for mention in found] == ["Venus", None, None, "Venus"]
    [doubted] = sample.disambiguate(text, [(17, 22)], threshold=1)
    assert doubted.title is None and doubted.candidates[0].title == "Venus"


@pytest.mark.parametrize(
    "spans", [[(0, 99)], [(-1, 2)], [(3, 3)], [(0.5, 2)], [(1, 2, 3)], (0, 5), "0:5"]
)
def test_bad_spans_are_refused(sample, spans):
    with pytest.raises(InputError, match=r"[Ss]pan"):
        sample.disambiguate("Venus", spans)


@pytest.mark.parametrize(
    "options",
    [{"method": "best"}, {"threshold": 2}, {"threshold": float("nan")}, {"threshold": "high"}],
)
def test_bad_settings_are_refused(sample, options):
    with pytest.raises(InputError, match=next(iter(options))):
        sample.link_many([], **options)


@given(st.lists(texts, max_size=4), st.sampled_from(METHODS))
def test_offsets_slice_the_text_and_a_batch_changes_nothing(sample, batch, method):
    linked = sample.link_many(batch, method, 0)
    for text, mentions in zip(batch, linked, strict=True):
        assert all(m.text == text[m.start : m.end] != "" for m in mentions)
        assert all(a.end <= b.start for a, b in pairwise(mentions))
        assert all(0 <= mention.confidence <= 1 for mention in mentions)
        assert mentions == sample.link(text, method, 0)


def test_signs_of_the_next_text_stay_there(named):
    assert pairs(named("C++", "C").link_many(["It is in C", "++ more"])[0]) == [("C", "C")]


@settings(max_examples=60)
@given(texts.filter(bool), st.data(), st.sampled_from(METHODS))
def test_any_span_gets_an_answer(sample, text, data, method):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(st.lists(ends, max_size=4))
    found = sample.disambiguate(text, spans, method)
    assert [(m.start, m.end, m.text) for m in found] == [(a, b, text[a:b]) for a, b in spans]


def test_a_long_text_is_linked_in_sections(sample, monkeypatch):
    monkeypatch.setattr(batching, "_SECTION_CHARACTERS", 200)
    line = "😀 Kurt Cobain lived near Seattle.\r\n"
    text, starts = line * 40, [2 + len(line) * number for number in range(40)]
    assert [m.start for m in sample.link(text) if m.title == "Kurt Cobain"] == starts
    found = sample.disambiguate(text, [(start, start + 11) for start in starts])
    assert pairs(found) == [("Kurt Cobain", "Kurt Cobain")] * 40


def test_threads_and_copies_agree(sample):
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(sample.link, [PLANET] * 16))
    assert found == [pickle.loads(pickle.dumps(sample)).link(PLANET)] * 16


def test_a_wiki_without_links_says_why(build):
    with pytest.raises(UnsupportedError, match="no links"):
        build(("Venus", "A planet."), stages=["linker"]).link("Venus")


def test_spans_of_many_texts_get_what_each_text_gives_alone(sample):
    texts = [
        "Mercury orbits the Sun",
        "",
        "é🎤 Queen's singer Mercury",
        "a loan from the bank",
        "?",
    ]
    spans = [[(19, 22), (0, 7)], [], [(18, 25), (0, 2)], [(16, 20)], [(0, 1)]]
    together = sample.disambiguate_many(texts, spans)
    assert together == list(map(sample.disambiguate, texts, spans))
    assert [mention.title for mention in together[2]] == ["Freddie Mercury", None]


def test_the_mentions_of_a_name_share_one_decision(sample):
    text = "Mercury orbits the Sun, and so does Venus. People say Mercury sang with Queen."
    one, other = (m for m in sample.link(text, threshold=0) if m.text == "Mercury")
    assert (one.title, one.confidence) == (other.title, other.confidence)


def test_a_short_name_follows_an_unknown_long_form(named):
    wiki = named("Sam Altman", "Robert Altman")
    assert [m.text for m in wiki.link("They say Altman left.", threshold=0)] == ["Altman"]
    text = "They met Tessa Altman there. They say Altman left."
    assert not [mention for mention in wiki.link(text, threshold=0) if mention.start > 29]


def test_names_are_given_with_their_groups(sample):
    [names] = sample._linker.names_many(["We met Kurt Cobain in London. Then Cobain left."])
    assert [(n.mention.text, n.mention.title, n.name) for n in names] == [
        ("Kurt Cobain", "Kurt Cobain", "Kurt Cobain"),
        ("London", "London", "London"),
        ("Cobain", "Kurt Cobain", "Kurt Cobain"),
    ]
    assert names[0].group == names[2].group != names[1].group


def test_offsets_count_the_callers_characters(sample):
    text = "  \u201cThey\u200b met\u00a0 #KurtCobain\u201d"
    assert pairs(sample.link(text)) == [("KurtCobain", "Kurt Cobain")]
    [given] = sample.disambiguate(text, [(text.index("K"), len(text) - 1)])
    assert (given.text, given.title) == ("KurtCobain", "Kurt Cobain")
