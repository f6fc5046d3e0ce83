"""What the build learns from the wiki's links, and how it restyles them."""

import numpy as np

from wikisense.linking.stored import LinkerTables
from wikisense.linking.training import restyling
from wikisense.linking.training.restyling import Restyler, Stretch


def test_a_slice_infers_the_redirects_that_it_lacks(build):
    """Editors pipe "NRA" to the agency, and never pipe a link to NRA. They do pipe one to Mars."""
    agency, bar = "National Rocket Agency", "Mars (bar)"
    links = [f"[[{agency}]]"] * 4 + [f"[[{agency}|NRA]]", "[[NRA]]"]
    links += [f"[[{bar}|Mars]]"] * 5 + ["[[Mars]]", "[[Mars|the red planet]]"]
    links += ["[[Wool]]", *["[[Sheep|Wool]]"] * 4]
    pages = [(f"Page{number}", f"See {link}.") for number, link in enumerate(links)]
    store = build(*pages, partial=True, stages=["linker"]).store
    titles = store.pages.titles.strings
    pairs = LinkerTables.of(store.part("linker")).usage.redirects.tolist()
    assert {titles.text(a): titles.text(b) for a, b in pairs} == {"NRA": agency}


def test_a_slice_gives_a_plural_or_another_spelling_one_page(build):
    links = ["[[wetland]]", "[[wetland]]", "[[wetlands]]"]
    links += ["[[Barnes & Noble]]", "[[Barnes & Noble]]", "[[Barnes and Noble]]"]
    pages = [(f"Page{number}", f"See {link}.") for number, link in enumerate(links)]
    store = build(*pages, partial=True, stages=["linker"]).store
    pairs = LinkerTables.of(store.part("linker")).usage.redirects
    assert set(map(tuple, map(store.pages.titles.strings.texts_of, pairs))) == {
        ("Wetlands", "Wetland"),
        ("Barnes and Noble", "Barnes & Noble"),
    }


def test_restyled_names_keep_their_pages_or_become_unknown(sample, monkeypatch):
    # Only obscure people lend their names to unknown ones.
    monkeypatch.setattr(restyling, "_OBSCURE_IN_LINKS", 1000)
    store = sample.store
    names = {"Kurt Cobain": "PER", "Freddie Mercury": "PER", "Bank of England": "ORG"}
    piece = [
        segment
        for name, label in names.items()
        for segment in (Stretch(" and "), Stretch(name, store.find_title(name), label))
    ]
    restyler = Restyler(store, [piece], np.random.default_rng(0))
    seen = {(s.text.lower(), s.page) for _ in range(2000) for s in restyler.restyled(piece)}
    cobain = {text for text, page in seen if page == store.find_title("Kurt Cobain")}
    assert cobain == {"kurt cobain", "kurt", "cobain"}
    assert ("bank of england inc", store.find_title("Bank of England")) in seen
    assert {page for text, page in seen if text == "kurt mercury"} == {-1}
