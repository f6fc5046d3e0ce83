import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.text.sentences import sentences


def split(text, lang="en"):
    return [text[start:end] for start, end in sentences(text, lang)]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "It rained.| Did it stop?| No!| 1950 was wet."),
        ("en", "Dr. Watts met Gen. Lee in St. Louis.| They talked."),
        ("en", "J. R. R. Tolkien left the U.S. Army, e.g. Fort Knox.| He wrote."),
        ("en", "Pi is 3.14 or so.| See example.org for more."),
        ("en", "It was No. 5 on Jan. 3 that year.| He said no.| She left."),
        ("en", 'He said "Stop."| (Nobody did.)| "Why?" she asked.'),
        ("en", "Well... maybe not...| Then it came."),
        ("en", "The pen is John's.| It ran at 5 km/h.| It was 3 °C.| Cold."),
        ("en", "He came 3.| Oktober followed."),
        ("en", "A heading|\nA line without a stop|\n\n  Another 😀.| End"),
        ("de", "Am 3. Oktober kam z. B. der sog. Kaiser.| Das war 1990.| Er ging."),
        ("fr", "Il dit : « Non. »| Puis M. Dupont partit."),
        ("es", "Llegó la Sra. Ruiz.| ¿Quién es?| ¡Nadie!"),
        ("ru", "А. С. Пушкин жил на ул. Мойки.| Он писал стихи."),
        ("zh", "他来了。|她问：“真的吗？”|是的！|“好。”"),
        ("ja", "雨が降った。|「寒い。」|そうだ。"),
        ("ko", "비가 왔다.| 날이 춥다."),
        ("hi", "बारिश हुई।| ठंड है।"),
        ("ar", "هل جاء؟| نعم جاء.| ثم ذهب."),
        ("ka", "წვიმს.| ცივა."),
        ("xx", "Prof. Ba came.| Ko left."),
    ],
)
def test_sentences_end_at_the_bars(lang, marked):
    assert split(marked.replace("|", ""), lang) == [part.strip() for part in marked.split("|")]


def test_blank_text_has_no_sentence():
    assert sentences("") == sentences(" \n\u00a0") == []


@given(st.text('aB3 .!。"»)\n\u00a0é😀\u0301', max_size=40) | st.text(max_size=20))
def test_sentences_are_trimmed_and_lose_nothing(text):
    found = split(text)
    assert all(part and part == part.strip() and "\n" not in part for part in found)
    assert "".join("".join(found).split()) == "".join(text.split())


@pytest.mark.parametrize("unit", [".", ". ", ".)", "a.", " ", "a", '. "', "。」"])
def test_a_long_run_of_marks_is_split(unit):
    """In quadratic time, this would take hours."""
    text = "A." + unit * 1_000_000
    assert "".join(split(text)).replace(" ", "") == text.replace(" ", "")
