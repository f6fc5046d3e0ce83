"""Where links may be added to a page's source."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wikisense
from wikisense.markdown.prose import markdown_prose
from wikisense.wikitext.prose import wikitext_prose

# YES marks a word that may be linked, and NO one that may not.
WIKITEXT = [
    "YES {{box|NO {{in|[[NO]] NO}} a=b}} YES {{{1|NO}}} YES",
    "{{cite|url=http://a.test/NO}} YES {{a|<nowiki>}}</nowiki> NO}} YES",
    "YES<ref name=NO>NO [[NO]]</ref> YES<ref name='a' /> YES <REF>NO</Ref >",
    "== NO ==\nYES\n NO is code\n* YES\n: YES",
    "[[NO]] [[File:NO.png|thumb|NO [[NO]] NO]] YES [[Category:NO]]",
    "[https://a.test NO] https://a.test/NO YES",
    "<!-- NO --> YES <code>NO</code> <syntaxhighlight lang=NO>\nNO\n</syntaxhighlight> YES",
    "'''YES''' <span title='NO'>YES</span> -{NO}- __NO__ <math>NO</math>",
    '{| class="NO"\n! NO\n|- style=NO\n| align=NO | YES || YES\n|}\nYES',
    "{|\n| NO {{a|b}} (NO | YES) || YES {{a|b}} || NO | YES\n|}",
    "YES {{never closed NO",
    "#REDIRECT [[NO]] NO",
]
MARKDOWN = [
    "---\ntitle: NO\n---\n# NO\nYES\n\nNO\n===\n",
    "\ufeff---\r\na: NO\r\n---\r\nYES\r\n```\r\nNO\r\n```\r\n\r\n    NO\r\n\r\n- YES\r\n> YES",
    "YES `NO` ``NO ` NO`` **YES** _YES_ #NO $NO$ YES",
    "[[NO]] [[NO|NO]] ![[NO]] [NO](NO.md) ![NO](NO.png) [NO][NO] [![NO](a)](b) YES\n\n[NO]: NO.md",
    "<https://a.test/NO> https://a.test/NO <a href='x'>NO</a> <b title='NO'>YES</b>",
    "YES %% NO %% YES\n\n%%\nNO\n\nNO\n%%\n\n<!--\nNO\n-->\n\nYES {{ NO }}",
    "| NO | NO |\n|---|---|\n| YES | `NO` |",
]


@pytest.mark.parametrize(
    ("read", "source"),
    [*((wikitext_prose, s) for s in WIKITEXT), *((markdown_prose, s) for s in MARKDOWN)],
)
def test_only_prose_is_open(read, source):
    prose = read(source)
    found = [(word[0], prose.is_open(*word.span())) for word in re.finditer("YES|NO", source)]
    assert found == [(word, word == "YES") for word in re.findall("YES|NO", source)]


def test_links_keep_their_labels_as_context():
    prose = wikitext_prose("A [[Big cat|lion]] {{x|[[Tiger]]}}")
    assert prose.view.split() == ["A", "lion", "|"]
    assert prose.links == [(12, 16, "Big cat"), (19, 19, "Tiger")]


PIECES = """{{a| }} [[B| ]] <ref> </ref> <nowiki> </nowiki> <!-- --> '' <b> </b> [http://a.test ]
== {| |} | * : <pre> </pre>""".split()  # noqa: SIM905


@given(st.lists(st.sampled_from([*PIECES, "\n", " ", " word ", " word "]), max_size=14))
def test_linking_an_open_word_never_changes_the_text(pieces):
    source = "".join(pieces)
    prose = wikitext_prose(source)
    linked = re.sub("word", lambda w: "[[word]]" if prose.is_open(*w.span()) else "word", source)
    assert wikisense.parse(linked).text == wikisense.parse(source).text
