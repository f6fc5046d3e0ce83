import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wikisense
from wikisense import limits
from wikisense.coref.resolver import Resolver, pairs_of
from wikisense.errors import InputError, LimitError, UnsupportedError


@pytest.mark.parametrize(
    ("text", "words", "others"),
    [
        ("Mary Hill met John Dale. Then she left.", "she", ["Mary Hill"]),
        ("Mary Hill met John Dale. Then he left.", "he", ["John Dale"]),
        ("Paul Hill met John Dale. Then he left.", "he", ["Paul Hill"]),
        ("John Dale arrived. Paul Hill thanked him.", "him", ["John Dale"]),
        ("John Dale arrived. Paul Hill blamed himself.", "himself", ["Paul Hill"]),
        ("Paul Hill thanked John Dale and his wife.", "his", ["John Dale"]),
        ("In her last book, Mary Hill praised Jane Dale.", "her", ["Mary Hill"]),
        ("Mary Hill and John Dale arrived. They sat.", "They", ["Mary Hill and John Dale"]),
        ("A storm destroyed the houses. It ended at noon.", "It", ["A storm"]),
        ("A storm came. It is clear that we lost.", "It", []),
        ("John Dale arrived. Paul Hill thanked Dale.", "Dale", ["John Dale"]),
        ("John Dale arrived. We thanked Mrs. Dale.", "Mrs. Dale", []),
        ("John Dale arrived. We thanked Paul Dale.", "Paul Dale", []),
        (
            "We like the World Health Organization. We trust WHO.",
            "WHO",
            ["the World Health Organization"],
        ),
        ("He bought a red car. We washed the car.", "the car", ["a red car"]),
        ("He bought a red car. We washed the blue car.", "the blue car", []),
        ("We met Mary Hill, the mayor, today.", "the mayor", ["Mary Hill"]),
        ("Senator Hill met John Dale. We thanked the senator.", "the senator", ["Senator Hill"]),
        ("John Dale came. Reporters waited. He left.", "He", ["John Dale"]),
        ("Ely (or Elig), in Kent, is a port and town. We left the town.", "the town", ["Ely"]),
        ("We met Sally O'Neil-Dale. We thanked O'Neil-Dale.", "O'Neil-Dale", ["Sally O'Neil-Dale"]),
        ("We saw the state of Nevada. We left Nevada.", "Nevada", ["the state of Nevada"]),
        ("Police arrested a man. They left.", "They", ["Police"]),
        ("Sally Hill came. We thanked Sally.", "Sally", ["Sally Hill"]),
        ('"I won," said Mary Hill.', "I", ["Mary Hill"]),
        ("😀 Émile Zoë came. We thanked Zoë.", "Zoë", ["Émile Zoë"]),
        ("He bought a red\r\ncar. We washed the red car.", "the red car", ["a red\r\ncar"]),
    ],
)
def test_grammar_alone(people, tied, text, words, others):
    assert tied(people, text, words) == others


def test_one_name_is_not_both_he_and_she(people):
    text = "Lindqvist arrived. She sat down. He left."
    assert people.corefer(text) == [[(0, 9), (19, 22)]]


PIECES = """Kurt Cobain Bank of England the a his her she it they I and of by was said met rock star
president 1994 May 27-year-old 's ' " , . ( ) ; - U.S. Mr. who é 東京 \ud800 \x00""".split()  # noqa: SIM905
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", "", "\n"])))


@settings(max_examples=100)
@given(st.text(max_size=30) | TEXTS.map(lambda pairs: "".join(map("".join, pairs))))
def test_any_text_gives_ordered_clusters_that_share_no_mention(sample, text):
    clusters = sample.corefer(text)
    spans = [span for cluster in clusters for span in cluster]
    assert len(spans) == len(set(spans))
    assert clusters == sorted(sorted(cluster) for cluster in clusters if len(cluster) > 1)
    assert all(0 <= start < end <= len(text) for start, end in spans)


@pytest.mark.parametrize(
    "piece",
    [
        "Kurt Cobain met the president. He thanked him. ",
        "Kurt Cobain met the president and he thanked him and ",
        "Cobain ",
        "Cobain's ",
    ],
)
def test_the_pairs_to_score_grow_linearly(people, piece):
    def pairs(repeats):
        document = Resolver(people.store).read(piece * repeats)
        return sum(len(block.anaphors) for block in pairs_of(document))

    assert pairs(1000) <= 12 * pairs(100)


@pytest.mark.parametrize("wikipedia", [True, False])
@pytest.mark.parametrize(
    ("holder", "rest", "pronoun"),
    [
        ("The president of France", "met her husband.", "her"),
        ("The prime minister of Jordan", "met his wife.", "his"),
        ("The mayor of Florence", "said that he would stay.", "he"),
    ],
)
def test_a_pronoun_means_the_holder_of_an_office(sample, tied, holder, rest, pronoun, wikipedia):
    assert tied(sample, f"{holder} {rest}", pronoun, wikipedia=wikipedia) == [holder]


def test_threads_agree(sample_kb, sample):
    texts = [sample.page(title).text for title in ("Kurt Cobain", "Marie Curie", "Napoleon")] * 3
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(wikisense.open(sample_kb).corefer, texts))
    assert all(found)
    assert found == [sample.corefer(text) for text in texts]


def test_another_language_is_refused(build_people):
    with pytest.raises(UnsupportedError, match=r"English only.*'de'"):
        build_people(lang="de").corefer("Er kam.")


def test_bad_arguments(people):
    with pytest.raises(LimitError, match="10,000,000"):
        people.corefer("a" * (limits.COREFERENCE_CHARACTERS + 1))
    with pytest.raises(InputError, match="WordNet folder must be"):
        people.corefer("Hello.", wordnet=True)


def test_the_command(run, sample_kb):
    text = "Marie Curie won. She left."
    status, out, _ = run("corefer", "--kb", sample_kb, "--json", stdin=text.encode())
    mentions = [
        {"start": 0, "end": 11, "text": "Marie Curie"},
        {"start": 17, "end": 20, "text": "She"},
    ]
    assert (status, json.loads(out)) == (0, {"cluster": 1, "mentions": mentions})
    _, out, _ = run("corefer", "--kb", sample_kb, text)
    assert out == "cluster\tstart\tend\ttext\n1\t0\t11\tMarie Curie\n1\t17\t20\tShe\n"


def test_a_number_with_a_comma_is_not_cut(sample, tied):
    assert tied(sample, "Soon 2,000 workers will lose their jobs.", "their") == ["2,000 workers"]


def test_a_pronoun_after_a_verb_of_speech_opens_a_clause(sample, tied):
    assert tied(sample, "The supplier said it hoped to reopen.", "it") == ["The supplier"]
