import random
import textwrap
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikisense.text.doc import Doc, Docs
from wikisense.text.normalisation import normal_form


@pytest.fixture(scope="module")
def store(sample):
    return sample.store


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        (unicodedata.normalize("NFD", "Dvořák in 부산"), "Dvořák in 부산"),
        ("Halley’s “Paciﬁc” ‘trip’… O`Brien", "Halley's \"Pacific\" 'trip'... O'Brien"),
        ("Ｐａｒｉｓ\u00a0 is\t big\u200b. Ber\u00adlin ｶﾞｽ", "Paris is\tbig. Berlin ガス"),
        ("Paris–Berlin—or not -- run--fast --help", "Paris-Berlin - or not - run - fast --help"),
        ("CO₂, 10², Windows™, ½, น้ำ", "CO2, 10², Windows™, ½, น้ำ"),
        ("\ufeff One. \r\n\r\n\r\n Two.\r\n", "One.\n\nTwo."),
        ("« Bonjour » et »Hallo« da", '"Bonjour" et "Hallo" da'),
        ("好!好？ Why？", "好！好？ Why?"),
        ("inter\u00ad\nnational", "international"),
        (" \n ", ""),
    ],
)
def test_normal_forms(written, normal):
    assert normal_form(written) == normal


@pytest.mark.parametrize(
    "text",
    [
        "I flew to New\nYork last week.",
        "He moved to New\nYork in 1990 and lived there for the rest of his long life.",
        "The ferry was late. It reached San\nFrancisco at noon, and left again at two.",
        "The report was written by\nAda Lovelace",
    ],
)
def test_a_wrap_is_a_space(text):
    assert normal_form(text) == text.replace("\n", " ")


@pytest.mark.parametrize(
    "text",
    [
        "Storm hits Paris\nHilton hotels said on Monday that they would stay open.",
        "Big Storm Closes Schools in Paris\nHilton stays open.",
        "Storm closes all schools in Paris\nThe city waits.",
        "Ana Lee\tand\nIvo Marr\tsold it all.",
        "Paris\nBerlin\nNew York",
        "apples\npears\nred wine",
        "To visit:\n- Paris and its suburbs\n- Berlin and the lakes.",
        "# A trip to Paris\nwritten on the train.",
        "From: Ada Lovelace\nTo: Charles Babbage\nSubject: Paris\nHilton is full.",
        "Rain delays the final in London\nMarkets fall again in Tokyo\nParis votes today",
    ],
)
def test_a_meant_break_stays(text):
    assert normal_form(text) == text


def test_a_paragraph_reads_the_same_at_any_width():
    text = (
        "Ada Lovelace met Charles Babbage in London in June 1833. She later wrote to Michael "
        "Faraday, a well-known member of the Royal Society, about the Analytical Engine. The "
        "notes reached New York and San Francisco long after her death."
    )
    assert {normal_form(textwrap.fill(text, width)) for width in range(20, 130)} == {text}


def test_quoted_mail_and_hyphenated_words_are_unwrapped(store):
    text = "He wrote:\n> We crossed the Paci-\n> fic on a well-\n> known ship.\n>\n> Bye\nSo"
    unwrapped = "He wrote:\n\nWe crossed the Pacific on a well-known ship.\n\nBye\n\nSo"
    assert Doc(text, store).text == unwrapped


def test_hashtags_split_at_capitals(store):
    doc = Doc("Go #SouthAfrica, @ada_lovelace #NASAMission2020 me@BigHost.org C#", store)
    assert doc.text == "Go #South Africa, @ada lovelace #NASA Mission 2020 me@BigHost.org C#"
    assert doc.as_written(4, 16) == "SouthAfrica"


def test_the_layers_of_a_batch_point_into_the_sources(store):
    sources = ["Plain one. Two", "", "  The Paciﬁc’s  cafe\u0301. Mail ada.l@x.org now"]
    docs = Docs(sources, store)

    def written(spans):
        texts = np.repeat(np.arange(3), np.diff(spans.bounds))
        starts, ends = docs.to_source(texts, spans.starts, spans.ends)
        back = docs.from_source(texts, starts, ends)
        assert np.array_equal(back, spans[:2])
        return [sources[t][a:b] for t, a, b in zip(texts, starts, ends, strict=True)]

    words = written(docs.token_spans)
    assert words[:7] == ["Plain", "one", "Two", "The", "Paciﬁc", "s", "cafe\u0301"]
    assert np.array(words)[docs.in_address].tolist() == ["ada", "l", "x", "org"]
    assert written(docs.sentences) == [
        "Plain one.",
        "Two",
        "The Paciﬁc’s  cafe\u0301.",
        "Mail ada.l@x.org now",
    ]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.text("abAB >.-\n\r\t#_ﬁé\u0301\u00ad\u200b—«»好!\ud800", max_size=30) | st.text(max_size=20)
)
def test_any_text_has_ordered_offsets_and_one_normal_form(store, source):
    doc = Doc(source, store)
    spans = [doc.to_source(at, at + 1) for at in range(len(doc.text))]
    assert spans == sorted(spans)
    assert all(0 <= start <= end <= len(source) for start, end in spans)
    for letter, (start, end) in zip(doc.text, spans, strict=True):
        assert letter not in "abAB" or letter in unicodedata.normalize("NFKC", source[start:end])
    assert Doc(unicodedata.normalize("NFD", source), store).text == doc.text


def test_real_wraps_and_headlines_are_told_apart(linked):
    pages, chance = linked.store.pages, random.Random(1)
    lines = (line for text in pages.texts(range(5000, 5150)).texts() for line in text.split("\n"))
    paragraphs = [normal_form(line) for line in lines if len(line) > 200 and line.endswith(".")]
    unwrapped, parted = [], []
    for number, paragraph in enumerate(chance.sample(paragraphs, 500)):
        wrapped = textwrap.fill(paragraph, chance.randint(30, 100), break_long_words=False)
        unwrapped.append(normal_form(wrapped) == paragraph)
        headline = normal_form(pages.titles.strings.text(number)) + "\n"
        parted.append(normal_form(headline + wrapped).startswith(headline))
    assert np.mean(unwrapped) > 0.98
    assert np.mean(parted) > 0.9
