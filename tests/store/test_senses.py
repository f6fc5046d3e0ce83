import pytest

from wikisense._core.strings import Strings
from wikisense.store.senses import senses_of


def test_senses_add_up_every_spelling_and_leave_out_disambiguation_pages(build):
    store = build(
        ("Bar", "* [[Pub]]\n* [[Bar (law)]] {{disambiguation}}"),
        ("Pub", "[[Bar (law)|bar]]"),
        ("Bar (law)", "[[Pub|bar]] [[Pub|bar]] [[Pub|BAR]]"),
    ).store
    senses = senses_of(store, Strings.from_texts(["nothing", "bar", ""]))
    assert senses.lengths.tolist() == [0, 2, 0]
    assert store.pages.titles.strings.texts_of(senses.ids) == ["Pub", "Bar (law)"]
    pub, law = 2.1 + (1.1 + 0.1) / 4, 1.1 + 0.6 / 4
    assert senses.values.tolist() == pytest.approx([pub / (pub + law), law / (pub + law)])
