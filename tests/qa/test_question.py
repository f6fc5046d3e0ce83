import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.qa.question import analyse


@pytest.mark.parametrize(
    ("text", "kind", "expected", "focus"),
    [
        ("Where was Haydn born?", "factoid", "place", ""),
        ("WHERE WAS HAYDN BORN", "factoid", "place", ""),
        ("Can you tell me who wrote Emma?", "factoid", "person", ""),
        ("In which year did Rome fall?", "factoid", "date", "year"),
        ("What river flows through Cairo?", "factoid", "place", "river"),
        ("Which French poet wrote it?", "factoid", "person", "poet"),
        ("What's Peru's national drink?", "factoid", "member", "drink"),
        ("What kind of animal is a newt?", "factoid", "member", "anim"),
        ("What is glass made from?", "factoid", "thing", ""),
        ("What is a young goat called?", "factoid", "name", ""),
        ("How many strings has a cello?", "factoid", "count", "string"),
        ("How deep is Loch Ness?", "factoid", "measure", ""),
        ("When water freezes, what shape is it?", "factoid", "member", "shape"),
        ("Name works by Chekhov", "list", "member", "work"),
        ("Which countries border Chile?", "list", "place", "countri"),
        ("What are the moons of Saturn?", "list", "place", "moon"),
        ("Is a newt a fish?", "evidence", "member", "newt"),
        ("Why is the sea salty?", "evidence", "thing", ""),
    ],
)
def test_a_question_is_understood(sample, text, kind, expected, focus):
    question = analyse(text, sample.store)
    assert (question.kind, question.answer_type, question.focus) == (kind, expected, focus)


@pytest.mark.parametrize(
    ("text", "dimensions"),
    [
        ("How long is the Nile?", {"length", "time"}),
        ("How long do cats live?", {"time"}),
        ("How much does a whale weigh?", {"mass"}),
        ("What is the melting point of tin?", {"temperature"}),
    ],
)
def test_a_measure_has_its_dimensions(sample, text, dimensions):
    assert analyse(text, sample.store).dimensions == dimensions


@pytest.mark.parametrize(
    "text", ["What is a newt?", "what's a newt", "Define a newt.", "What does a newt mean?"]
)
def test_the_subject_of_a_definition_is_found(sample, text):
    assert analyse(text, sample.store).subject == "a newt"


PIECES = """what who how many much when where why is are the a of 's name list called Mozart cats 3
 year born did , ? ( " é 漢 \n \ud800 part one long"""
WORDS = PIECES.split(" ")


@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), st.booleans())
def test_any_words_are_answered_or_not(sample, question, from_text):
    text = f"Mozart had 3 cats in 1780. {question}" if from_text else None
    answers = sample.ask(question, 3, text)
    assert len(answers) <= 3
    for answer in answers:
        assert 0 < answer.confidence <= 1 and answer.text and answer.evidence
        assert answer.kind not in ("factoid", "list") or len(answer.text.encode()) < 50
