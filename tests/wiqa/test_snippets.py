import gc
import json
import math
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wikis
import wikisense
from wikisense.store.generation import Store
from wikisense.wiqa import candidates, fitting, topic
from wikisense.wiqa.evaluation import Judgement, JudgementKey, Judgements, sentence_hash
from wikisense.wiqa.prose import running_text

ARTICLE = (
    "'''Ada Quill''' was a sculptor from [[Norland]]. Quill carved the granite lions of the "
    "harbour gate in 1901. Quill taught drawing. Later Quill retired. [[Category:Sculptors]]"
)
NEW = "Ada Quill won the Tessaly Medal for bronze casting in 1911."
FILLER = [(f"Filler {n}", f"Nothing much happens in place number {n}.") for n in range(12)]


def linked(text):
    return text.replace("Ada Quill", "[[Ada Quill]]", 1)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    def made(*pages, lang="en"):
        folder = tmp_path_factory.mktemp("missing")
        (folder / "dump.xml").write_bytes(wikis.dump(*pages, *FILLER, lang=lang))
        return wikisense.build(folder / "dump.xml", folder / "kb", workers=1)

    return made


@pytest.fixture(scope="module")
def wiki(made):
    return made(
        ("Ada Quill", ARTICLE),
        wikis.redirect("A. Quill", "Ada Quill"),
        ("Medal", linked(NEW) + " She later melted it down with Ada Quill watching in 1912."),
        ("Prizes", linked("In 1911, Ada Quill won the Tessaly Medal for her bronze casting.")),
        ("Gate", linked("Ada Quill carved the granite lions of the harbour gate in 1901.")),
        ("Ferry", linked("A ferry built in 1950 at Orm is named after Ada Quill.")),
        ("Items", "* [[Ada Quill]] visited the copper mines of Zarn in 1920.\nAda Quill, 1870"),
        ("School", "Pupils met [[Ada Quill]]. Quill founded an academy at Verrin in 1905."),
        ("Family", "[[Ada Quill]] had kin. Bram Quill sailed. Quill captained whalers until 1930."),
        ("Norland", linked("Ada Quill bought an orchard near Lake Ost in 1915.")),
        ("Southland", linked("Ada Quill bought a vineyard near Mount Sud in 1916.")),
        ("Stranger", "Quill invented a steam loom at Harrow in 1799."),
    )


def sources(wiki, title="Ada Quill", **options):
    return [found.title for found in wiki.snippets(title, 50, **options)]


@pytest.mark.parametrize("method", [None, "wiqa"])
def test_a_new_fact_is_given_once_and_a_known_one_never(wiki, method):
    found = sources(wiki, method=method)
    assert len({"Medal", "Prizes"} & set(found)) == 1
    assert not {"Gate", "Ada Quill"} & set(found)


def test_fragments_and_dangling_sentences_are_left_out(wiki):
    assert "Items" not in sources(wiki)
    assert not [found for found in wiki.snippets("Ada Quill", 50) if "melted" in found.text]


def test_a_surname_counts_only_where_it_means_the_topic(wiki):
    texts = [found.text for found in wiki.snippets("Ada Quill", 50)]
    assert "Quill founded an academy at Verrin in 1905." in texts
    assert not [text for text in texts if "whalers" in text or "loom" in text]


def test_the_subject_of_a_sentence_beats_a_passing_mention(wiki):
    found = sources(wiki, threshold=0)
    assert found.index("School") < found.index("Ferry")


def test_a_page_that_the_article_links_to_is_less_likely_new(wiki):
    novelty = {
        found.title: found.novelty for found in wiki.snippets("Ada Quill", 50, method="wiqa")
    }
    assert 0 < novelty["Norland"] < novelty["Southland"] == 1


def test_scores_fall_and_are_the_product_of_their_parts(wiki):
    found = wiki.snippets("A. Quill")
    assert [s.score for s in found] == sorted((s.score for s in found), reverse=True)
    for s in found:
        parts = s.about, s.standalone, s.importance, s.novelty, s.distinctness
        assert s.score == pytest.approx(math.prod(parts))
        assert all(0 < part <= 1 for part in parts)
        assert s.text in wiki.page(s.title).text
        assert s.url == wiki.page(s.title).url
    assert wiki.snippets("Ada Quill", 2) == found[:2]
    assert wiki.snippets("Ada Quill", 0) == []


def test_only_what_reaches_the_threshold_is_given(wiki):
    every = wiki.snippets("Ada Quill", 50, threshold=0)
    for least, found in (
        (0.2, wiki.snippets("Ada Quill")),
        (0.3, wiki.snippets("Ada Quill", threshold=0.3)),
    ):
        assert 0 < len(found) < len(every)
        assert found == [s for s in every if s.score >= least]


@pytest.mark.parametrize("bad", [{"threshold": 2}, {"threshold": "high"}, {"method": "best"}])
def test_a_bad_choice_is_named(wiki, bad):
    with pytest.raises(wikisense.WikisenseError, match=next(iter(bad))):
        wiki.snippets("Ada Quill", **bad)


def meanings(texts):
    """An encoder that knows one meaning in two wordings, and gives any other text its own."""
    rows = [np.random.default_rng(list(text.encode())).normal(size=256) for text in texts]
    return [
        np.ones(256) if "lions" in t or "beasts" in t else r
        for t, r in zip(texts, rows, strict=True)
    ]


def test_an_encoder_finds_a_known_fact_in_other_words(made):
    reworded = linked("Ada Quill sculpted two stone beasts for the port entrance.")
    wiki = made(("Ada Quill", ARTICLE), ("Port", reworded), ("Medal", linked(NEW)))
    plain, encoded = (
        {found.title: found.novelty for found in each.snippets("Ada Quill", threshold=0)}
        for each in (wiki, wiki.with_encoder(meanings))
    )
    assert encoded["Port"] < plain["Port"] - 0.2
    assert encoded["Medal"] > 0.95


def test_an_anchor_that_mostly_means_another_page_is_not_its_name(made):
    charts = [(f"Song {n}", "It sold in the [[Norland Sound|NL]].") for n in range(2)]
    towns = [(f"Town {n}", "It is in the [[Norland|NL]].") for n in range(30)]
    wiki = made(("Norland Sound", "A trade body."), ("Norland", "A land."), *charts, *towns)
    assert "NL" not in topic.Topic.titled(wiki.store, "Norland Sound").names
    assert "NL" in topic.Topic.titled(wiki.store, "Norland").names


def test_the_wiki_labels_a_fact_that_its_article_also_has(wiki):
    found = candidates.candidates_for(topic.Topic.titled(wiki.store, "Ada Quill"))
    labels = fitting.wiki_examples(wiki.store, ["Ada Quill"])["is_restated"]
    assert found.articles[labels].tolist() == [wiki.store.find_title("Gate")]


def test_fitting_learns_what_the_judgements_show(wiki):
    verdicts = {
        JudgementKey("Ada Quill", s.title, sentence_hash(s.text)): Judgement(
            s.title == "School", "", s.title == "Gate"
        )
        for s in wiki.snippets("Ada Quill", 50, threshold=0)
    }
    encoder = wiki.with_encoder(meanings).encoder
    judged = fitting.judged_examples(wiki.store, Judgements(["Ada Quill"], verdicts), encoder)
    judged["page_on_concept"] = np.zeros(len(verdicts))
    models = fitting.fit_models(judged | {"is_restated": judged["is_known"]}, judged)
    assert judged["is_known"][models["known"].log_odds(judged).argmax()]


def test_what_its_categories_speak_of_is_important(made):
    peers = [(f"Peer {n}", "Marble statues stand. [[Category:Sculptors]]") for n in range(4)]
    wiki = made(
        ("Ada Quill", ARTICLE),
        ("Boats", linked("Ada Quill sold wooden canoes to Orm in 1912.")),
        ("Stone", linked("Ada Quill sold marble statues to Zarn in 1913.")),
        *peers,
    )
    importance = {
        found.title: found.importance for found in wiki.snippets("Ada Quill", method="wiqa")
    }
    assert importance["Stone"] > importance["Boats"]


def test_a_page_tied_to_the_topic_says_more_important_things(made):
    said = "Ada Quill {} in 1912. Ships reach {}."
    wiki = made(
        ("Ada Quill", ARTICLE),
        ("Close", linked(said.format("sold canoes", "[[Norland]]"))),
        ("Linking", linked(said.format("bred ponies", "[[Zarn]]"))),
        ("Naming", said.format("grew plums", "[[Zarn]]")),
    )
    assert sources(wiki, method="wiqa") == ["Close", "Linking", "Naming"]
    close, linking, naming = (
        found.importance for found in wiki.snippets("Ada Quill", method="wiqa")
    )
    assert close > linking > naming


def test_a_band_is_not_the_monarch_and_a_reference_is_not_a_sentence(made):
    wiki = made(
        ("Queen (band)", "Queen are a band. Fans adore Queen."),
        ("Tour", "[[Queen (band)|Queen]] toured Japan in 1975."),
        ("Palace", "The Queen opened a gallery at Windsor in 1962."),
        ("Books", "Tom Reed, [[Queen (band)|Queen]] in the Studio, London, 1990."),
    )
    assert sources(wiki, "Queen (band)") == ["Tour"]


def test_a_town_that_bears_the_surname_is_not_the_person(made):
    town = "The town is named after [[Ada Quill]]. Quill has a wet season from May to June."
    wiki = made(("Ada Quill", ARTICLE), ("Quill, Norland", town))
    assert not [s for s in wiki.snippets("Ada Quill", threshold=0) if "wet season" in s.text]


@pytest.mark.parametrize(
    "said",
    [
        "Ada Quill ignored these protests until 1920.",
        "Towards this end, Ada Quill built a kiln in 1920.",
        "In addition to the above, Ada Quill built a kiln in 1920.",
        "It rained in Orm.[citation needed] Ada Quill built a kiln in 1920.",
    ],
)
def test_what_needs_the_sentence_before_is_left_out(made, said):
    wiki = made(("Ada Quill", ARTICLE), ("Orm", "Orm is a town.\n\n" + linked(said)))
    texts = [found.text for found in wiki.snippets("Ada Quill", threshold=0)]
    assert set(texts) <= {"Ada Quill built a kiln in 1920."}


def test_a_disambiguation_page_has_no_topic(made, run):
    wiki = made(
        ("Vesta", "Vesta may mean a planet or a goddess. {{disambiguation}}"),
        ("Probe", "[[Vesta]] was mapped by Ranger in 1974."),
    )
    assert wiki.snippets("Vesta") == []
    assert "disambiguation page" in run("snippets", "Vesta", "--kb", wiki.info().path)[2]


def test_what_a_table_or_an_infobox_says_is_not_new(made):
    asides = "{{Infobox person|awards=Tessaly Medal for bronze casting, 1911}}\n"
    asides += "{|\n|-\n| 1920 || visited || copper mines of Zarn\n|}\n"
    wiki = made(
        ("Ada Quill", asides + ARTICLE),
        ("Medal", linked(NEW)),
        ("Mines", linked("Ada Quill visited the copper mines of Zarn in 1920.")),
        ("Farm", linked("Ada Quill bought an orchard near Lake Ost in 1915.")),
    )
    assert sources(wiki) == ["Farm"]


def test_a_page_outside_a_slice_has_everything_to_learn(build):
    wiki = build(("Medal", linked(NEW)), *FILLER, partial=True)
    assert [(found.text, found.novelty) for found in wiki.snippets("Ada Quill")] == [(NEW, 1)]


def test_only_so_many_pages_are_read_and_those_that_say_most_come_first(made, monkeypatch):
    passing = [(f"Town {n}", linked(f"Ada Quill passed Gate{n} in {1900 + n}.")) for n in range(9)]
    wiki = made(("Ada Quill", ARTICLE), *passing, ("Life", linked(NEW + " Ada Quill slept." * 3)))
    found = candidates.candidates_for(topic.Topic.titled(wiki.store, "Ada Quill"), pages=1)
    assert set(found.articles) == {wiki.store.find_title("Life")}
    monkeypatch.setattr(topic, "MOST_BYTES", 120)
    assert set(sources(wiki)) == {"Life"}


def test_without_links_a_name_is_found_and_its_namesakes_are_not(made):
    wiki = made(
        ("Vesta (planet)", "Vesta is a planet with a fast orbit. Telescopes show Vesta at dusk."),
        ("Vesta (goddess)", "Vesta is a goddess with a temple. Priests honour Vesta with fire."),
        ("Probe", "A probe left orbit round a planet. Vesta was mapped by Ranger in 1974."),
        ("Rite", "Priests kept a temple fire. Vesta was thanked by Numa in 700 BC."),
        ("Match", "Telescopes see a planet in orbit. Swan Vesta was sold by Bryant in 1883."),
    )
    assert sources(wiki, "Vesta (planet)") == ["Probe"]
    assert sources(wiki, "Vesta (goddess)") == ["Rite"]


def test_one_of_a_kind_is_not_the_kind(made):
    wiki = made(
        ("Geyser", "A geyser is a hot spring. Every geyser needs heat."),
        ("Old Tom", "Old Tom is a [[geyser]]. The geyser was fenced by Wardens in 1950."),
        ("Moons", "[[Geyser]]s were photographed on Triton by Voyager in 1989."),
    )
    assert sources(wiki, "Geyser", threshold=0)[0] == "Moons"
    first, *others = wiki.snippets("Geyser", method="wiqa")
    assert first.title == "Moons"
    assert all(found.score < first.score / 4 for found in others)


def test_another_language_gives_what_is_new_across_it(made):
    shared = [("Gate", "Puerta"), ("Medal", "Medalla")]
    english = made(
        ("Ada Quill", ARTICLE + " Quill exhibited in Verrin and Zarn in 1903."),
        ("Gate", "Granite lions guard a harbour gate. " * 30),
        ("Medal", "A medal is a prize of bronze. " * 30),
    )
    back = {spanish: f" [[en:{title}]]" for title, spanish in shared}
    spanish = made(
        ("Ada Quill", "Ada Quill fue una escultora. [[en:Ada Quill]]"),
        ("Puerta", "Leones de granito guardan una puerta del puerto. " * 30 + back["Puerta"]),
        ("Medalla", "Una medalla es un premio de bronce. " * 30 + back["Medalla"]),
        ("Arte", "Ada Quill expuso en Verrin y en Zarn en 1903."),
        ("Viaje", "Ada Quill cruzó la sierra de Mondego con su hermano en 1922."),
        lang="es",
    )
    novelty = {found.title: found.novelty for found in english.snippets("Ada Quill", other=spanish)}
    assert novelty["Viaje"] == 1
    assert novelty.get("Arte", 0) < 0.5
    with pytest.raises(wikisense.WikisenseError, match="No language link"):
        english.snippets("Filler 1", other=spanish)

    # A store that is left alive keeps its build from being cleared away.
    folder, joined = spanish.store.folder, weakref.ref(spanish.store)
    del spanish
    for _ in range(2):
        gc.collect()
    assert joined() is None
    assert folder not in [held.folder for held in gc.get_objects() if type(held) is Store]


def test_a_wiki_of_the_same_language_needs_only_the_title(wiki, made):
    other = made(("Gate", "Ada Quill carved the granite lions in 1901."), ("Medal", NEW))
    assert [found.text for found in wiki.snippets("Ada Quill", other=other)] == [NEW]


def test_a_wiki_is_not_its_own_other(wiki):
    again = wikisense.open(wiki.info().path)
    assert "Ada Quill" not in sources(wiki, other=again)


def test_odd_pages_give_nothing_and_no_error(made):
    wiki = made(
        ("!!!", "{{stub}}"), ("The", "[[!!!]]"), ("Ü", "é" * 9), ("東京", "東京は都市です。[[Ü]]")
    )
    assert [wiki.snippets(title) for title in ("!!!", "The", "Ü", "東京")] == [[]] * 4
    assert running_text(wiki.store, wiki.store.find_title("Ü"), 5) == "éé".encode()


@given(st.data())
def test_any_sample_topic_gets_distinct_sentences_of_other_pages(sample, data):
    number = data.draw(st.integers(0, sample.store.pages.article_count - 1))
    title = sample.store.pages.titles.strings.text(number)
    found = sample.snippets(title)
    assert len({s.text for s in found}) == len(found)
    assert all(s.title != title and s.text in sample.page(s.title).text for s in found)


def test_the_sample_keeps_mercury_the_planet_apart(sample):
    found = sources(sample, "Mercury (planet)")
    assert found
    assert not {"Mercury (element)", "Mercury (mythology)", "Thermometer"} & set(found)


def test_the_command_prints_snippets_and_names_an_unknown_title(wiki, run):
    kb = wiki.info().path
    status, out, _ = run("snippets", "Ada", "Quill", "--kb", kb, "--json", "-k", 2)
    assert status == 0
    assert list(map(json.loads, out.splitlines())) == [
        found.to_dict() for found in wiki.snippets("Ada Quill", 2)
    ]
    status, out, messages = run("snippets", "Nobody", "--kb", kb)
    assert (status != 0, out) == (True, "")
    assert "There is no page 'Nobody'" in messages
