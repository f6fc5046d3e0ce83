"""The sample wiki is edited as XML, so these checks read it without our own dump reader."""

import re
from xml.etree import ElementTree

import pytest

from wikisense.sample import SAMPLE_DUMP


@pytest.fixture(scope="module")
def root():
    return ElementTree.parse(SAMPLE_DUMP).getroot()


@pytest.fixture(scope="module")
def texts(root):
    return {
        page.findtext("{*}title"): page.findtext("{*}revision/{*}text")
        for page in root.iterfind("{*}page")
    }


@pytest.fixture(scope="module")
def redirects(root):
    return {
        page.findtext("{*}title"): redirect.get("title")
        for page in root.iterfind("{*}page")
        for redirect in page.iterfind("{*}redirect")
    }


def links(text):
    return [name[0].upper() + name[1:] for name in re.findall(r"\[\[([^]|#:]+)[]|#]", text)]


def categories(text):
    return re.findall(r"\[\[(Category:[^]|]+)", text)


def test_it_is_an_export_that_says_what_it_is(root, texts):
    assert root.tag == "{http://www.mediawiki.org/xml/export-0.11/}mediawiki"
    assert root.findtext("{*}siteinfo/{*}dbname") == "samplewiki"
    assert "written by a language model" in texts["About this wiki"]
    assert "not Wikipedia text" in texts["About this wiki"]


@pytest.mark.parametrize("field", ["{*}title", "{*}id", "{*}revision/{*}id"])
def test_each_page_has_one_of_its_own(root, field):
    values = [element.text for element in root.iterfind("{*}page/" + field)]
    assert len(values) == len(set(values)) == len(root.findall("{*}page"))


def test_namespaces_agree_with_titles(root):
    for page in root.iterfind("{*}page"):
        is_category = page.findtext("{*}title").startswith("Category:")
        assert page.findtext("{*}ns") == ("14" if is_category else "0")


def test_redirects_end_at_articles(texts, redirects):
    assert set(redirects) == {title for title in texts if texts[title].startswith("#REDIRECT")}
    for title, target in redirects.items():
        assert links(texts[title]) == [target]
        assert redirects.get(target, target) in texts.keys() - redirects.keys()
    assert [title for title in redirects if redirects[title] in redirects] == ["Motor car"]


def test_few_links_are_red(texts):
    targets = [target for text in texts.values() for target in links(text)]
    red = [target for target in targets if target not in texts]
    assert len(targets) > 1000
    assert 0 < len(red) < 0.03 * len(targets)


def test_markup_is_balanced(texts):
    for title, text in texts.items():
        for opening, closing in [("[[", "]]"), ("{{", "}}"), ("<ref>", "</ref>")]:
            assert text.count(opening) == text.count(closing), title


def test_every_category_leads_to_the_one_root(texts, redirects):
    def roots(title):
        parents = categories(texts[title])
        return set().union(*map(roots, parents)) if parents else {title}

    for title, text in texts.items():
        if title not in redirects and "{{Disambiguation}}" not in text:
            assert roots(title) == {"Category:Contents"}, title
