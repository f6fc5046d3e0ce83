import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import wikis
import wikisense
from wikisense import limits
from wikisense.errors import InputError, LimitError, UnsupportedError
from wikisense.sample import SAMPLE_DUMP

PLAIN = [
    (
        "Ilse Varga",
        "Ilse Varga (4 March 1901 - 9 June 1977) was a Hungarian writer. She was born in Szeged. "
        'Varga is known for the books "Salt Roads" and "The Winter Ferry". She died of pneumonia.',
    ),
    ("Szeged", "Szeged is a city in Hungary. It has 160,000 people. The Tisza flows through it."),
    ("Tisza", "The Tisza is a river in Europe. It is 966 km long and up to 10 m deep."),
    ("Hungary", "Hungary is a country in Europe. Its capital is Budapest."),
    ("Salt Roads", "Salt Roads is a novel by Ilse Varga. It came out in 1931."),
    (
        "Norland",
        "Norland is a country in Europe. Its provinces are Arden, Belmark (the largest) and Corva. "
        "The Aven is one of the longest rivers in Norland. The first Vice President was Tom Rask.",
    ),
    ("Arden", "Arden is the capital and largest city of Norland. Eva Lind built a tower there."),
    ("Jupiter", "Jupiter is a planet. The first person to study it was Galileo Galilei."),
    ("Lind", "Lind may mean:"),
    (
        "Eva Lind",
        "For the ship, see Eva Lind (ship).\n\nEva Lind (born 2 May 1950) is an architect. "
        "She was born in Corva. Lind married Per Dahl in 1975.",
    ),
    (
        "Aven",
        "The Aven is a river. Studies from Hungary say it is the longest river in the world.",
    ),
    ("Satellite", "Galileo Galilei saw that Jupiter is written with a capital letter."),
    ("Corva", "Corva is a town. It was the capital of Europe Province."),
    ("Belmark Desert", "The Belmark Desert is dry.\n\nIt is the largest desert in Norland."),
    ("Paprika", "Paprika is a spice. A pörkölt is a stew that is made with it."),
]
DOCUMENT = """The Orlo Viaduct is a railway bridge in Norway. It was designed by Karin Holm.
Work began in 1911, and the viaduct opened on 5 May 1914. It is 412 metres long and has nine arches.
A cantilever is a beam that is fixed at only one end."""


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A wiki without links, redirects, categories or infoboxes."""
    folder = tmp_path_factory.mktemp("plain")
    (folder / "dump.xml").write_bytes(wikis.dump(*PLAIN))
    return wikisense.build(folder / "dump.xml", folder / "kb")


def texts(answers):
    return [answer.text for answer in answers]


@pytest.mark.parametrize(
    ("question", "answer", "source"),
    [
        ("Where was Mozart born?", "Salzburg", "infobox"),
        ("where did mozart die", "Vienna", "infobox"),
        ("When was Mozart born?", "January 27, 1756", "infobox"),
        ("In what year was Mozart born?", "1756", "infobox"),
        ("Who wrote War and Peace?", "Leo Tolstoy", "infobox"),
        ("Who did Mozart marry?", "Constanze Weber", "infobox"),
        ("What is the capital of Peru?", "Lima", "infobox"),
        ("Who discovered quasars?", "Maarten Schmidt", "text"),
        ("Who was the drummer of Nirvana?", "Dave Grohl", "text"),
        ("How many planets are there?", "eight", "text"),
        ("What is the largest planet?", "Jupiter", "text"),
    ],
)
def test_factoids(sample, question, answer, source):
    first = sample.ask(question)[0]
    assert (first.text, first.kind, first.source) == (answer, "factoid", source)
    assert answer in first.evidence
    assert first.url == sample.page(first.title).url
    assert source == "infobox" or first.evidence in sample.page(first.title).text


def test_a_field_of_another_type_is_no_answer(sample):
    assert "Jeff Bezos" not in texts(sample.ask("Where was Amazon founded?"))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Where was Ilse Varga born?", "Szeged"),
        ("When was Varga born?", "4 March 1901"),
        ("What year did Ilse Varga die?", "1977"),
        ("How did Ilse Varga die?", "pneumonia"),
        ("What river flows through Szeged?", "Tisza"),
        ("How long is the Tisza?", "966 km"),
        ("How deep is the Tisza?", "10 m"),
        ("What is the population of Szeged?", "160,000"),
        ("What is the capital of Hungary?", "Budapest"),
        ("What is the largest desert in Norland?", "Belmark Desert"),
    ],
)
def test_factoids_from_text_alone(plain, question, answer):
    assert plain.ask(question)[0].text == answer


@pytest.mark.parametrize(
    ("question", "items"),
    [
        (
            "Name works by Tolstoy",
            {"War and Peace", "Anna Karenina", "The Death of Ivan Ilyich", "Resurrection"},
        ),
        (
            "Name the cities of the United States",
            {"Seattle", "San Francisco", "Charlotte, North Carolina"},
        ),
        (
            "List the planets.",
            {"Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"},
        ),
        (
            "Which countries are in Europe?",
            {"Austria", "France", "Italy", "Russia", "United Kingdom"},
        ),
        ("What operas did Mozart write?", {"The Magic Flute"}),
    ],
)
def test_lists(sample, question, items):
    answers = sample.ask(question, 20)
    assert sorted(texts(answers)) == sorted(items)
    assert {answer.kind for answer in answers} == {"list"}


def test_a_list_page_gives_its_items_but_not_their_groups(sample):
    found = set(texts(sample.ask("Name big cats", 20)))
    assert {"Tiger", "Snow leopard", "Cougar"} <= found and "Other genera" not in found


@pytest.mark.parametrize(
    "question",
    [
        "Who was the first man on Jupiter?",
        "What is the capital of Arden?",
        "What is the capital of Jupiter?",
        "What is the capital of Europe?",
        "What is the longest river in Hungary?",
        "What is the longest river in Norland?",
        "Who was the first president of Norland?",
        "When did Eva Lind die?",
        "Who killed Eva Lind?",
    ],
)
def test_a_premise_that_the_wiki_does_not_bear_out(plain, question):
    assert plain.ask(question) == []


def test_an_enumeration_is_given_whole_and_alone(plain):
    assert set(texts(plain.ask("List the provinces of Norland"))) == {"Arden", "Belmark", "Corva"}
    assert len(plain.ask("Name two provinces of Norland")) == 2


def test_a_surname_passes_over_a_list_of_senses_and_a_hatnote(plain):
    assert plain.ask("Who is Lind?")[0].text == "Eva Lind (born 2 May 1950) is an architect."
    assert plain.ask("where was lind born")[0].text == "Corva"


@pytest.mark.parametrize("question", ["Where was Mozzart born?", "whats the captial of austria"])
def test_a_slip_is_mended_at_a_cost_in_confidence(sample, question):
    meant = sample.ask(question.replace("zz", "z").replace("captial", "capital"))[0]
    first = sample.ask(question)[0]
    assert first.text == meant.text and first.confidence < meant.confidence


def test_search_is_refused_at_once_without_the_text(tmp_path):
    slim = wikisense.build(SAMPLE_DUMP, tmp_path / "slim", linking_only=True)
    with pytest.raises(UnsupportedError):
        slim.search("quasar")


def test_a_list_from_text_alone(plain):
    assert set(texts(plain.ask("Name books by Varga", 2))) == {"Salt Roads", "The Winter Ferry"}


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("What is a quasar?", "Quasar"),
        ("what are quasars", "Quasar"),
        ("Define quasar", "Quasar"),
        ("quasar", "Quasar"),
        ("Who was Mozart?", "Wolfgang Amadeus Mozart"),
        ("Who was Mercury?", "Mercury (mythology)"),
        ("What is the Milky Way?", "Milky Way"),
    ],
)
def test_definitions(sample, question, title):
    first = sample.ask(question)[0]
    assert (first.kind, first.title, first.text) == (
        "definition",
        title,
        sample.page(title).summary,
    )


def test_definitions_without_a_page_of_that_name(plain):
    for question in ("Who was Varga?", "Tell me about the writer Ilse Varga."):
        assert plain.ask(question)[0].title == "Ilse Varga"
    assert plain.ask("Who was Bela Varga?") == []
    assert texts(plain.ask("What is a pörkölt?")) == ["A pörkölt is a stew that is made with it."]


def test_yes_or_no_gets_evidence_and_no_verdict(sample):
    first = sample.ask("Is the jaguar a cat?")[0]
    assert (first.kind, first.text) == ("evidence", sample.page("Jaguar").summary)


@pytest.mark.parametrize(
    "question",
    [
        "",
        " ?",
        "what is the",
        "asdf qwer zxcv",
        "What is a flurble?",
        "Where was Zorblax born?",
        "where was zorblax born",
        "When was Einstein born?",
        "Who invented the telephone?",
        "What is the capital of Japan?",
        "What is the population of Mars?",
        "Name works by Dickens",
        "Is Zorblax a cat?",
    ],
)
def test_what_the_wiki_does_not_say(sample, question):
    assert sample.ask(question) == []


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who designed the Orlo Viaduct?", "Karin Holm"),
        ("When did the viaduct open?", "5 May 1914"),
        ("How long is it?", "412 metres"),
        ("How many arches does the viaduct have?", "nine"),
        ("What is a cantilever?", "A cantilever is a beam that is fixed at only one end."),
    ],
)
def test_a_given_text(sample, question, answer):
    first = sample.ask(question, text=DOCUMENT)[0]
    assert (first.text, first.title, first.url) == (answer, None, None)
    assert first.evidence in DOCUMENT


@pytest.mark.parametrize(
    ("question", "text", "answer"),
    [
        ("When did the bank lend money?", "The bank lent money in 2024.", "2024"),
        ("Who lent money?", "The bank lent money in 2024.", "bank"),
        ("When do tigers hunt?", "Tigers hunt at night.", "at night"),
        ("How deep is the lake?", "The lake is 594 m (1,949 ft) deep.", "594 m (1,949 ft)"),
        ("When did he move to the U.S.?", "He moved to the United States in 1933.", "1933"),
        ("What does OVT stand for?", "Orlo viaduct tolls (OVT) rose.", "Orlo viaduct tolls"),
    ],
)
def test_the_wording_of_a_text_may_differ(sample, question, text, answer):
    assert sample.ask(question, text=text)[0].text == answer


def test_what_is_said_of_another_is_no_answer(sample):
    text = "Zorvex has offices in Lisbon and Tallinn. The Lisbon office opened in March 2015."
    assert sample.ask("When did the Tallinn office open?", text=text) == []
    assert texts(sample.ask("When did the Lisbon office open?", text=text)) == ["March 2015"]


def test_a_list_is_whole_unless_it_is_bounded(sample):
    assert [len(sample.ask("List the planets.", k)) for k in (None, 5)] == [8, 5]


def test_a_list_is_not_a_narrower_one_and_leaves_out_its_own_subject(linked):
    assert len(linked.ask("List the planets of the Solar System")) == 8
    assert "España" not in texts(linked.ask("Which countries border Spain?"))


def test_a_list_that_runs_over_sentences_is_given_whole(simple):
    neighbours = set(texts(simple.ask("Which countries border Spain?", 20)))
    assert {"Portugal", "France", "Andorra", "Morocco"} <= neighbours
    gases = {"Helium", "Neon", "Argon", "Krypton", "Xenon", "Radon"}
    assert set(texts(simple.ask("What are the noble gases?", 20))) == gases


@pytest.mark.parametrize("text", [DOCUMENT, "", " \n", "..."])
@pytest.mark.parametrize("question", ["Where was Mozart born?", "What is a quasar?"])
def test_a_given_text_replaces_the_wiki(sample, question, text):
    assert sample.ask(question, text=text) == []


@pytest.mark.parametrize("filler", ["The river is wide in 1850. ", "viaduct word ", "é"])
def test_a_long_text_is_read_to_its_end(sample, filler):
    text = filler * (1_200_000 // len(filler)) + "\n" + DOCUMENT
    assert sample.ask("Who designed the Orlo Viaduct?", text=text)[0].text == "Karin Holm"


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("'", "\u2019").replace("fi", "\ufb01").replace(" ", "\xa0"),
        lambda text: text.replace("was des", "was\r\ndes").replace("signed", "sig\xadned"),
    ],
)
def test_the_form_of_a_text_does_not_change_the_answer(sample, retyped):
    question = "Who designed Orlo's first viaduct?"
    text = "Orlo's first viaduct, a long railway bridge over the sound, was designed by Åsa Möller."
    (plain, *_), (other, *_) = (sample.ask(f(question), text=f(text)) for f in (str, retyped))
    assert (plain.text, plain.evidence) == ("Åsa Möller", text)
    assert (other.text, other.evidence) == (retyped("Åsa Möller"), retyped(text))
    assert other.confidence == plain.confidence


def test_the_most_prominent_person_is_meant_by_a_surname(build):
    wiki = build(
        ("Rask", "Rask is a village in Norland."),
        ("Tom Rask", "Tom Rask (1801 - 1870) was an inventor."),
        ("Ida Rask", "Ida Rask (1901 - 1970) was a swimmer. She swam far, and then she swam back."),
        *((f"Engine {n}", "This engine was built by Tom Rask.") for n in range(3)),
    )
    assert wiki.ask("Who was Rask?")[0].title == "Tom Rask"
    assert wiki.ask("What is Rask?")[0].title == "Rask"


def test_threads_agree(sample):
    questions = ["Who discovered quasars?", "Name big cats", "What is a quasar?"] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sample.ask, questions)) == list(map(sample.ask, questions))


def test_refusals(sample, write, tmp_path):
    with pytest.raises(LimitError, match="2,000"):
        sample.ask("x" * (limits.QUESTION_CHARACTERS + 1))
    with pytest.raises(InputError, match="neural must be"):
        sample.ask("Who?", neural="yes")
    assert sample.ask("Where was Mozart born?", 0) == []
    german = wikisense.build(write(wikis.dump(("Wien", "Eine Stadt."), lang="de")), tmp_path / "de")
    with pytest.raises(UnsupportedError, match=r"'de'.*only English"):
        german.ask("Wo liegt Wien?")


def test_the_command_asks_an_index(run, sample, sample_kb, tmp_path):
    other = DOCUMENT.replace("Karin Holm", "Per Dahl")
    documents = [{"id": "a", "text": DOCUMENT, "year": 1}, {"id": "b", "text": other, "year": 2}]
    sample.index(documents, tmp_path / "index")
    place = "--kb", sample_kb, "--index", tmp_path / "index", "--where", "year=2"
    first = run("ask", *place, "Who designed the viaduct?")[1].splitlines()[1].split("\t")
    assert (first[0], first[2]) == ("Per Dahl", "b")


def test_the_command(run, sample_kb, write):
    status, out, _ = run("ask", "--kb", sample_kb, "--json", "Where", "was", "Mozart", "born")
    assert (status, json.loads(out)["text"]) == (0, "Salzburg")
    assert len(run("ask", "--kb", sample_kb, stdin=b"List the planets\n")[1].splitlines()) == 1 + 8
    silent = run("ask", "--kb", sample_kb, "Where was Zorblax born?")
    assert silent == (0, "", "The wiki does not say.\n")
    for file, stdin in (
        (write(DOCUMENT.encode("utf-8-sig"), "a.txt"), b""),
        ("-", DOCUMENT.encode()),
    ):
        out = run("ask", "--kb", sample_kb, "Who designed it?", "--file", file, stdin=stdin)[1]
        assert out.splitlines()[1].startswith("Karin Holm\t")
    status, _, error = run("ask", "--kb", sample_kb, " ")
    assert status == 1 and "Give a question" in error
