"""Running text and links, for each kind of markup."""

import pytest

from wikisense.wikitext.parsed import parse

TEXTS = {
    "paragraphs": ("One\nline.\n\n\n\nTwo  words.\t\r\n", "One line.\nTwo words."),
    "headings and lists": ("A\n==B==\n* c\n#: d\ne\n----\nf", "A\nB\nc\nd\ne\nf"),
    "heading without its end": ("A\n== B\nc", "A\nB\nc"),
    "broken headings": ("''==A==''\nb==\n\nc == d", "A\nb\nc == d"),
    "unfinished tag": ("a<ref name=x\n\nif b <i then", "a\nif b <i then"),
    "code on its own line": (
        "A\n<pre>x</pre>\n <nowiki>y</nowiki>\nB <source>z</source>",
        "A\nB z",
    ),
    "primes": ("<math>|f''|</math>", "∣f′′∣"),
    "definitions": ("; Awl : a spike\n;see http://x.test", "Awl\na spike\nsee http://x.test"),
    "emphasis": ("'''''A''''' ''b'' '''c''' d's", "A b c d's"),
    "possessive after italics": ("The ''Lark'''s mast", "The Lark's mast"),
    "four apostrophes": ("an ''''odd'''' one", "an 'odd' one"),
    "emphasis from a template": ("''{{lang|fr|''oui''}}''", "oui"),
    "comment": ("a<!-- {{ [[b]] -->c\n<!-- own line -->\nd<!-- open", "ac d"),
    "footnotes": ("A<ref name=x/> b.<REF>[[c]]<br/></ref > D{{efn|[[e]]}}.", "A b. D."),
    "footnote left open": ("A<ref>b", "Ab"),
    "nowiki": ("<nowiki>* [[a]] ''b'' {{c|d}} &amp;</nowiki>", "* [[a]] ''b'' {{c|d}} &"),
    "nowiki in an argument": ("{{nowrap|<nowiki>a|b=c</nowiki>}}", "a|b=c"),
    "code": ("Run <code>f()</code>.\n<pre>\nx[[0]]\n</pre>\nDone", "Run f().\nDone"),
    "hidden extension": ("A<timeline>\nx = 1\n</timeline> b", "A b"),
    "formula": (r"So <math> \frac{a+b}{2} \le \pi r^{2} </math>.", "So (a+b)/2 ≤ π r^2."),
    "formula with a layout": (r"So <math>\begin{matrix}1\end{matrix}</math>.", "So."),
    "entities": ("a&nbsp;&lt;&#66;&#x43;&amp;gt; &nope; R&D&#xD800;", "a <BC&gt; &nope; R&D\ufffd"),
    "tags": ('H<sub>2</sub>O <span id="x">is</span> < 3<br>10<sup>4</sup>', "H2O is < 3 10^4"),
    "unknown tag": ("a <vector> b", "a <vector> b"),
    "sort key": ('<span style="display:none">007</span>seven', "seven"),
    "block quote": ("He wrote:<blockquote>No.</blockquote>So.", "He wrote:\nNo.\nSo."),
    "quote template": ("He wrote:{{quote|text=No.|author=X}}So.", "He wrote:\nNo.\nSo."),
    "poem": ("<poem>\nup\ndown\n</poem>\na\nb", "up\ndown\na b"),
    "switches": ("__NOTOC__a __main__ b__toc__{{DEFAULTSORT:B, A}}", "a __main__ b"),
    "external links": ("[http://x.test the ''map''] [//y.test], [sic]", "the map, [sic]"),
    "external link left open": ("* [http://x.test a map\n* b", "a map\nb"),
    "broken brackets": ("a [[bee] c [[d e {{f", "a bee c d e f"),
    "one closing bracket": ("[[St Ives] and [[x−1, y], z]", "St Ives and [[x−1, y], z]"),
    "matrix": ("[[0, 1], [2, 3]]", "[[0, 1], [2, 3]]"),
    "preformatted lines": ("a\n b\n c", "a\nb\nc"),
    "brackets that are text": ("x[y[0]] and {a,{b}}", "x[y[0]] and {a,{b}}"),
    "gap before a comma": ("Oslo {{x}} , a city <ref>r</ref>.", "Oslo, a city."),
    "gap in brackets": ("Oslo ({{x}}; ''{{y}}'') is", "Oslo is"),
    "gap opens brackets": ("Ann ({{x}}; born 1950, {{y}}) is", "Ann (born 1950) is"),
    "gap in a list": ("a, {{x}}, b", "a, b"),
    "gap for a whole item": ("* {{cite book|title=X}}.\n* b", "b"),
    "space in an anchor": ("[[a|b ]], c", "b, c"),
    "stray brace in a template": ("a{{x|{ b}} c", "a c"),
    "parameter": ("a {{{1|b}}} {{{2}}} c", "a b c"),
    "convert": ("{{convert|12500|km2|sqmi|0|abbr=on}}", "12,500 km²"),
    "convert a range": ("{{cvt|2|to|3.5|C|F}} {{convert|1|-|2|m}}", "2 to 3.5 °C 1–2 m"),
    "convert two units": ("{{convert|6|ft|2|in|m}} {{convert|5|m|0}}", "6 ft 2 in 5 m"),
    "formatnum": ("{{formatnum:-1234567.891}} {{formatnum:x1000}}", "-1,234,567.891 x1000"),
    "dates": ("{{Birth date|1950|02|03}}; {{start_date|2001|7}}", "February 3, 1950; July 2001"),
    "day first": ("{{death date and age|1990|12|1|1900|1|1|df=yes}}", "1 December 1990"),
    "as of": ("{{As of|2010}}, {{as of|2011|5|lc=y}}", "As of 2010, as of May 2011"),
    "languages": ("{{lang-de|Haus}} {{lang|la|domus}}", "Haus domus"),
    "nihongo": ("{{nihongo|Rice|米|kome}} {{nihongo||米|kome}}", "Rice (米, kome) kome (米)"),
    "sounds": ("{{IPAc-en|UK|'|k|æ|t}} {{IPA-fr|ʃa|lang}}", "/ˈkæt/ [ʃa]"),
    "fractions": ("{{frac|2}} {{frac|3|4}} {{frac|1|2|3}}", "1/2 3/4 1 2/3"),
    "values": ("{{val|1.5|0.1|e=3|u=kg}} {{chem|H|2|O}}", "1.5±0.1×10^3 kg H2O"),
    "dashes": ("{{circa|1500}}{{ndash}}1510{{snd}}or so", "c. 1500–1510 – or so"),
    "inner equals sign": ("{{nowrap|{{math|1=a = b}} {{!}} c}}", "a = b | c"),
    "if": ("{{#if: x | a | b }}{{#if: | c | d=e }}{{#if:x||f}}", "ad=e"),
    "if equal": ("{{#ifeq: a | a | b | c}}{{#ifeq:a|x|d|e}}", "be"),
    "switch": ("{{#switch:b|a=1|b|c=2|3}}{{#switch:z|a=1|#default=4}}{{#switch:z|a=1|5}}", "245"),
    "case": ("{{uc:aé}} {{ucfirst:élan}} {{lc:AB}}", "AÉ Élan ab"),
    "prefixed names": ("{{Template:Nowrap|a}} {{subst:nowrap|b}}", "a b"),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_running_text(kind):
    wikitext, text = TEXTS[kind]
    assert parse(wikitext).text == text


@pytest.mark.parametrize(
    ("lang", "wikitext", "text", "links"),
    [
        ("en", "[[owl]]s [[elk]]'s", "owls elk's", [("owls", "Owl"), ("elk", "Elk")]),
        ("en", "[[owl]]<nowiki/>s", "owls", [("owl", "Owl")]),
        ("en", "😀 [[ a_b  c#d |''é'' [f]]]", "😀 é [f]", [("é [f]", "A b c")]),
        ("en", "[[%C3%A9t%C3%A9 &amp; 5%|x]]", "x", [("x", "Été & 5%")]),
        ("en", "[[Io (moon)|]] [[A, B|]]", "Io A", [("Io", "Io (moon)"), ("A", "A, B")]),
        ("en", "[[#Top|a]] [[Help:B|b]] [[wikt:c|c]] [[:de:D|d]]", "a b c d", []),
        ("en", "[[:Category:A]] [[:File:B.png|b]]", "Category:A b", []),
        ("en", "[[:ox]] [[en:ant|a]]", "ox a", [("ox", "Ox"), ("a", "Ant")]),
        ("en", "[[Dune: Part Two]]", "Dune: Part Two", [("Dune: Part Two", "Dune: Part Two")]),
        ("en", "[[a{{x}}|b]] [[c|{{x}}]]", "b c", [("c", "C")]),
        ("en", f"[[{'a' * 256}|b]]", "b", []),
        ("en", "[http://x.test a [[b]] c]", "a b c", [("b", "B")]),
        ("en", "{{USS|Wasp|CV-7}}", "USS Wasp", [("USS Wasp", "USS Wasp (CV-7)")]),
        ("en", "{{flag|NOR}} {{PER}}", "Norway Peru", [("Norway", "Norway"), ("Peru", "Peru")]),
        ("de", "[[Fu]]ße {{formatnum:1234.5}}", "Fuße 1.234,5", [("Fuße", "Fu")]),
        ("fr", "{{date|1|5|1900}} {{unité|2500|km}}", "1 mai 1900 2 500 km", []),
        ("ru", "[[файл:A.png|мини|б]][[река]]ми", "реками", [("реками", "Река")]),
        ("uk", "«[[дім]]»", "«дім»", [("«дім»", "Дім")]),
        ("ar", "في و[[بحر]]", "في وبحر", [("وبحر", "بحر")]),
        ("zh", "[[山]]a-{zh-cn:甲;zh-tw:乙}--{H|丙}-", "山a甲", [("山", "山")]),
        ("xx", "[[cat]]s {{convert|1|m}}", "cats 1 m", [("cats", "Cat")]),
    ],
)
def test_links_in_running_text(lang, wikitext, text, links):
    page = parse(wikitext, lang)
    content = [link for link in page.links if link.kind == "content"]
    assert page.text == text
    assert [(link.anchor, link.target) for link in content] == links
    assert [page.text[link.start : link.end] for link in content] == [a for a, _ in links]
