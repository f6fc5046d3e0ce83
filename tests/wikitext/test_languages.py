"""Every language's markup, and the templates that are known without a dump."""

import json
from importlib import resources

import pytest

from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.parsed import parse
from wikisense.wikitext.rules import language_facts, shipped, template_meanings, word_tables

LINES = (resources.files("wikisense.wikitext") / "data" / "languages.jsonl").read_bytes()
CODES = [json.loads(line)["code"] for line in LINES.splitlines()]


def test_every_language_has_valid_settings():
    assert len(CODES) > 400
    assert shipped("other-languages").keys() <= set(CODES)
    for code in CODES:
        facts = language_facts(code)
        assert len(facts["words"]["month"]) == len(facts["words"]["month_name"]) == 12, code
        assert all(f"{{{n}" in facts["date"] for n in (1, 2, 3)), code
        tables = word_tables([shipped("templates"), facts])
        assert list(template_meanings(facts | {"hatnotes": {"date": facts["date"]}}, tables)), code
        dialect = Dialect(code, {"File": 6})
        assert dialect.new_state()["decimal"] > 0
        for name in facts["namespaces"].get("14", []):
            assert dialect.split_namespace(f"{name}:A") == (14, "A"), code


@pytest.mark.parametrize(
    ("lang", "wikitext", "text"),
    [
        ("fi", "[[Kuva:A.png|pienoiskuva|oikea|b]]{{formatnum:12345.5}}", "12 345,5"),
        ("pl", "{{formatnum:1234}} {{formatnum:12345}}", "1234 12 345"),
        ("ko", "{{birth date|1950|05|3}}", "1950년 5월 3일"),
        ("pl", "{{dts|1950|1|3}}; {{start date|1950|1}}", "3 stycznia 1950; styczeń 1950"),
        ("de", "a__KEININHALTSVERZEICHNIS__{{SORTIERUNG:b}} {{svS|hus}}", "a hus"),
        ("es", "{{#si:x|a|b}}", "a"),
        ("fr", "{{s|I}}, {{s|XII}}, {{XIVe}}, {{31e}}", "Ier siècle, XIIe siècle, XIVe, 31e"),
        ("el", "{{NOR}}", "Νορβηγία"),
        ("sr", "-{Dune: Two}- -{sr-ec:а;sr-el:a}-", "Dune: Two а"),
        ("zh", "-{zh-hans:甲-{乙}-;zh-hant:丙}--{丁=>zh-tw:戊}-", "甲乙丁"),
        ("xx", "[[Unknown:A.jpg|thumb|b]]c", "c"),
        ("en", "{{convert|2|e6USgal}}, {{cvt|1+1/4|in}}", "2 million US gal, 1 1/4 in"),
        ("en", "{{currency|1500|GBP}}, {{currency|5|THB}}, {{SEK|9}}", "£1,500, 5 THB, SEK 9"),
        ("en", "<tabber>\nOne=a=b\n|-|Two=c\n</tabber>d", "One\na=b\nTwo\nc\nd"),
        ("en", "a\n|-\nb", "a\nb"),
        ("en", "a {{#invoke:Lang|lang|fr|oui}}", "a oui"),
        ("en", "a {{x|cy|Tal (town)|Tal|20px}}, ({{x|text=b|c}}) {{x|3|km|mi}}", "a Tal, (b) 3 km"),
        ("en", "aged {{x|1950|5|3}}.{{x|note}} B<ref>r</ref>{{x|note}} c", "aged. B c"),
    ],
)
def test_text(lang, wikitext, text):
    assert parse(wikitext, lang).text == text


def test_local_names_for_structure():
    page = parse("[[Hình:A.jpg|nhỏ|Cảng|phải|thế=x]][[Thể loại:Cảng]]{{định hướng}}", "vi")
    assert (page.captions, page.categories, page.is_disambiguation) == (["Cảng"], ["Cảng"], True)
    assert parse("#OMDIRIGERING [[Hamn]]", "sv").redirect == "Hamn"
    assert parse("[[sjö]]är", "sv").links[0].anchor == "sjöär"
    assert parse("{{Köprü bilgi kutusu|ad=A}}", "tr").infoboxes[0].fields == [("ad", "A")]


def test_a_country_code_links_only_if_it_is_known():
    page = parse("{{flagcountry|CIV}}, {{flag|QQQ}}, {{flag|Peru|name=PE}}, {{flag|NOR|name=No}}")
    assert page.text == "Ivory Coast, QQQ, PE, No"
    assert [link.target for link in page.links] == ["Ivory Coast", "Peru", "Norway"]


def test_an_unknown_template_of_fields_at_the_head_is_an_infobox():
    box = "{{Muileann\n|a=1\n|b=2\n|c=3\n|d=4\n}}"
    assert [box.name for box in parse(box).infoboxes] == ["Muileann"]
    assert parse(f"Text.\n== More ==\n{box}").infoboxes == []
