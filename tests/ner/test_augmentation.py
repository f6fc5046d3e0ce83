import pytest

from wikisense.ner.silver import augmentation
from wikisense.ner.silver.augmentation import Augmenter, Stock

NAMES = {"PER": ["Ivo Brandt"], "ORG": ["Kelax Tools"], "LOC": ["Dorville"], "MISC": ["Tulian"]}
NONE = {label: [] for label in NAMES}
EMPTY = Stock(
    NONE, NONE, [], [], [], [], NONE, [], [], [], frozenset(), frozenset(), "", False, True
)
STOCK = EMPTY._replace(
    names=NAMES,
    places=["Peru"],
    firms=["Kelax"],
    titles=["Judge"],
    rare_words=["Zorp"],
    namesakes=["Hammer"],
    modifiers=["Hammer"],
    non_verbs=frozenset(["tools"]),
    homonyms=frozenset(["tools"]),
    linker="of",
)
TEXT, SPANS = "Ana Moss sold tools in Peru for years.", [(0, 8, "PER"), (23, 27, "LOC")]


def marked(text, spans):
    for start, end, label in reversed(spans):
        text = f"{text[:start]}[{text[start:end]}/{label}]{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [
        ("", "[Ana Moss/PER] sold tools in [Peru/LOC] for years."),
        ("swap", "[Ivo Brandt/PER] sold tools in [Peru/LOC] for years."),
        ("surname title", "Judge [Moss/PER] sold tools in [Peru/LOC] for years."),
        ("subject brand", "[Zorp/ORG] sold tools in [Peru/LOC] for years."),
        ("namesake", "[Hammer/ORG] sold tools in [Peru/LOC] for years."),
        ("stranger", "[Zorp Zorp/PER] sold tools in [Peru/LOC] for years."),
        ("pair", "[Ana Moss/PER] sold tools in [Peru/LOC]-[Peru/LOC] for years."),
        ("headline", "[Ana Moss/PER] Sold Tools in [Peru/LOC] for Years."),
        ("lower", "[ana moss/PER] sold tools in [peru/LOC] for years."),
    ],
)
def test_each_change_keeps_the_names_marked(monkeypatch, changes, wanted):
    rates = {change: float(change in changes.split()) for change in augmentation.RATES}
    monkeypatch.setattr(augmentation, "RATES", rates)
    assert list(map(marked, *Augmenter(STOCK, 0).vary_all([TEXT], [SPANS]))) == [wanted]


@pytest.mark.parametrize("stock", [STOCK, EMPTY])
def test_spans_are_sound_and_the_seed_decides(stock):
    given = [TEXT, "Straße İ Co left."] * 500, [SPANS, [(0, 11, "ORG")]] * 500
    texts, spans = Augmenter(stock, 7).vary_all(*given)
    assert (texts, spans) == Augmenter(stock, 7).vary_all(*given)
    for text, names in zip(texts, spans, strict=True):
        assert all(text[start:end] == text[start:end].strip() != "" for start, end, _ in names)
        bounds = [place for name in names for place in name[:2]]
        assert bounds == sorted(bounds)


@pytest.mark.parametrize(
    ("changes", "start"), [("fragment", "Tools"), ("fragment modifier", "Hammer tools")]
)
def test_a_fragment_starts_at_a_word_that_is_no_name(monkeypatch, changes, start):
    rates = {change: float(change in changes.split()) for change in augmentation.RATES}
    monkeypatch.setattr(augmentation, "RATES", rates)
    made = set(map(marked, *Augmenter(STOCK, 0).vary_all([TEXT] * 60, [SPANS] * 60)))
    assert made == {marked(TEXT, SPANS), f"{start} in.", f"{start} in [Peru/LOC]."}


@pytest.mark.parametrize(("is_head_first", "name"), [(False, "Zorp Bank"), (True, "Bank of Zorp")])
def test_a_head_stands_where_the_language_puts_it(monkeypatch, is_head_first, name):
    rates = {
        change: float(change in ("brand", "suffix", "linked")) for change in augmentation.RATES
    }
    monkeypatch.setattr(augmentation, "RATES", rates)
    stock = STOCK._replace(heads=NONE | {"ORG": ["Bank"]}, is_head_first=is_head_first)
    assert Augmenter(stock, 0).vary_all(["Acme left."], [[(0, 4, "ORG")]])[0][0] == f"{name} left."
