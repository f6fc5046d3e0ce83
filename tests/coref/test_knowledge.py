"""The same words are resolved differently where the wiki, or WordNet, says something else."""

from pathlib import Path

import pytest

from wikisense.coref.wordnet import WordNet
from wikisense.errors import InputError

STAR = "Bill Gates met Kurt Cobain in 1994. Fans cheered the 27-year-old rock star."
PRESIDENT = "Kasparov visited Peres on Monday. Later the president left."
WORDNET = Path("/usr/share/wordnet")


def test_the_first_sentence_says_who_the_rock_star_is(people, tied):
    assert tied(people, STAR, "the 27-year-old rock star") == ["Kurt Cobain"]
    assert "Kurt Cobain" not in tied(people, STAR, "the 27-year-old rock star", wikipedia=False)


def test_a_surname_finds_the_article_that_names_the_office(people, tied):
    assert tied(people, PRESIDENT, "the president") == ["Peres"]
    assert "Peres" not in tied(people, PRESIDENT, "the president", wikipedia=False)


def test_a_wiki_that_says_otherwise(build_people, tied):
    wiki = build_people(
        {
            "Kurt Cobain": "Kurt Cobain is a farmer. He keeps his sheep in Wales.",
            "Bill Gates": "Bill Gates is a rock star. He plays his guitar.",
            "Shimon Peres": "Shimon Peres is a cook. He was the cousin of a president.",
        }
    )
    assert tied(wiki, STAR, "the 27-year-old rock star") == ["Bill Gates"]
    assert tied(wiki, PRESIDENT, "the president") == []


def test_a_held_out_article_tells_nothing(build_people, tied):
    assert tied(build_people(holdout=["Shimon Peres"]), PRESIDENT, "the president") == []


def test_a_category_says_what_its_members_are(people, tied):
    text = "Ida Fenn wrote to Ada Moss. Nobody had heard of the chemist."
    assert tied(people, text, "the chemist") == ["Ada Moss"]


def test_other_articles_describe_a_name_that_has_none(people, tied):
    text = "Adam Dale liked Olaf Brekke's ship. We all admired the inventor."
    assert tied(people, text, "the inventor") == ["Olaf Brekke's"]
    assert "Olaf Brekke's" not in tied(people, text, "the inventor", wikipedia=False)


@pytest.mark.parametrize(
    ("text", "noun", "name"),
    [
        ("We flew from Sorland to Brenna. We liked the nation.", "the nation", "Sorland"),
        ("We flew from Brenna to Sorland. We liked the city.", "the city", "Brenna"),
        ("We heard the Larks in Brenna. We liked the group.", "the group", "the Larks"),
    ],
)
def test_kindred_nouns(people, tied, text, noun, name):
    assert tied(people, text, noun) == [name]
    assert name not in tied(people, text, noun, wikipedia=False)


def test_a_country_is_not_the_city(people, tied):
    text = "Sorland grew. Then Sorland fell. Sorland lost. The city burned."
    assert tied(people, text, "The city") == []
    assert "Sorland" in tied(people, text.replace("city", "nation"), "The nation")


def test_the_words_around_links_describe_a_page_with_no_text(build_people, tied):
    trade = "Salt comes from islands such as [[Ormsay]]. It goes to the city [[Velm|Old Velm]]."
    wiki = build_people({"Trade": trade}, partial=True)
    text = "We flew from Ormsay to Velm. We liked the island."
    assert tied(wiki, text, "the island") == ["Ormsay"]
    assert tied(wiki, text, "the island", wikipedia=False) == []
    assert tied(wiki, "We flew from Velm to Ormsay. We liked the city.", "the city") == ["Velm"]


def test_the_wiki_teaches_the_gender_of_first_names(people, tied):
    text = "Zuri Baker thanked Tavi Stone. Then %s left."
    assert tied(people, text % "she", "she") == ["Zuri Baker"]
    assert tied(people, text % "he", "he") == ["Tavi Stone"]


def test_the_linker_and_the_tagger_serve_where_there_are_any(sample, tied):
    text = "Kurt Cobain was found dead in Seattle. The 27-year-old rock star had a daughter."
    assert tied(sample, text, "The 27-year-old rock star") == ["Kurt Cobain"]
    text = "Marie Curie wrote to Leo Tolstoy. We admire the physicist."
    assert tied(sample, text, "the physicist") == ["Marie Curie"]


def test_a_fine_type_says_what_a_name_may_be_called(build_people, tied):
    wiki = build_people({"Velmair": "Velmair flies far.\n[[Category:Airlines of Sorland]]"})
    text = "We wrote to Velmair and to Nordvik. Nobody answered at the airline."
    assert tied(wiki, text, "the airline") == ["Velmair"]
    assert "Velmair" not in tied(wiki, text, "the airline", wikipedia=False)


def test_the_names_of_one_entity_are_one_cluster(sample, tied):
    text = "Mozart was born in Salzburg. Many have written about Wolfgang Amadeus Mozart."
    assert tied(sample, text, "Wolfgang Amadeus Mozart") == ["Mozart"]


@pytest.fixture
def wordnet(tmp_path):
    """A WordNet of four synsets, each on a line of 100 bytes."""
    synsets = [
        "03 n 01 entity 0 000",
        "06 n 01 vehicle 0 001 @ 00000000 n 0000",
        "06 n 02 truck 0 lorry 0 001 @ 00000100 n 0000",
        "15 n 01 Leeds 0 001 @i 00000000 n 0000",
    ]
    lines = [f"{100 * n:08} {synset} | a gloss".ljust(99) for n, synset in enumerate(synsets)]
    (tmp_path / "data.noun").write_bytes("\n".join(lines).encode())
    index = {"entity": 0, "leeds": 300, "lorry": 200, "truck": 200, "vehicle": 100}
    rows = "".join(f"{word} n 1 1 @ 1 0 {offset:08}  \n" for word, offset in index.items())
    (tmp_path / "index.noun").write_bytes(f"  1 A notice.\n{rows}".encode())
    return tmp_path


def test_wordnet_is_read(wordnet):
    nouns = WordNet(wordnet)
    assert (nouns.entry("truck").senses, nouns.entry("truck").hypernyms) == ({200}, {100, 0})
    assert (nouns.entry("leeds").is_person, nouns.entry("leeds").hypernyms) == (False, {0})
    assert not any(nouns.entry(word).senses for word in ("", "a", "lorries", "zebra"))


@pytest.mark.parametrize("noun", ["The lorry", "The vehicle"])
def test_wordnet_ties_synonyms_and_hypernyms(people, tied, wordnet, noun):
    text = f"A truck crashed. {noun} burned."
    assert tied(people, text, noun, wordnet=wordnet) == ["A truck"]
    assert tied(people, text, noun) == []


def test_a_bad_wordnet_is_named(people, wordnet):
    with pytest.raises(InputError, match=r"nowhere.index\.noun"):
        people.corefer("Hello.", wordnet=wordnet / "nowhere")
    data = wordnet / "data.noun"
    data.write_bytes(data.read_bytes().replace(b"\n", b"\r\n"))
    with pytest.raises(InputError, match="line endings"):
        people.corefer("A truck crashed.", wordnet=wordnet)


@pytest.mark.skipif(not WORDNET.is_dir(), reason="WordNet is not installed")
def test_the_real_wordnet(people, tied):
    text = "The Gaza Strip is small. Egypt lies to the south, beyond the border."
    assert tied(people, text, "the south", wordnet=WORDNET) == []
    nouns = WordNet(WORDNET)
    assert nouns.entry("physicist").is_person
    assert nouns.entry("einstein").hypernyms & nouns.entry("physicist").senses
    assert nouns.entry("car").senses & nouns.entry("automobile").senses


@pytest.mark.parametrize(
    ("holder", "rest"),
    [
        ("The head of Nordvik", "said she would resign."),
        ("Nordvik's head of design", "said she would resign."),
        ("The chair of Sorland", "announced that she would resign."),
    ],
)
def test_one_who_speaks_for_a_body_is_a_person(people, tied, holder, rest):
    assert tied(people, f"{holder} {rest}", "she") == [holder]


def test_a_known_company_is_never_he_or_she(people, tied):
    assert tied(people, "Nordvik said she had left.", "she") == []
    assert tied(people, "The collapse of Nordvik ruined his career.", "his") == []
    assert tied(people, "Nordvik said it had grown.", "it") == ["Nordvik"]


def test_an_object_is_not_its_own_subject_by_another_mention(people, tied):
    assert "Sorland" not in tied(people, "Sorland signed a pact. Sorland had resisted it.", "it")
    assert "Sorland" in tied(people, "Sorland signed a pact. Sorland had armed itself.", "itself")
