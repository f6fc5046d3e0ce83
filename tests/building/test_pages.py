"""Which pages a build keeps, and what it stores of them."""

import pytest

import wikisense
from dump_server import sql_table
from wikis import dump, page, redirect
from wikisense.errors import DumpError, InputError


def targets(page):
    return [link.target for link in page.links]


def test_a_page_comes_back_whole(build):
    text = (
        "{{Infobox town|river=[[Lode]]}}\n'''Öre''' 😀 is on the [[lode|river]].\n== Sights ==\n"
        "A [[mill]].\n[[Category:Towns]][[Category:Ports]][[de:Öhre]]"
    )
    wiki = build(page("Öre", text, id=12, revision=99), ("Lode", "A river."), ("Mill", "Grinds."))
    found = wiki.page("öre")
    assert (found.id, found.revision, found.title, found.qid) == (12, 99, "Öre", None)
    assert found.url == "https://wiki.test/wiki/%C3%96re"
    assert found.text == "Öre 😀 is on the river.\nSights\nA mill."
    content = [link for link in found.links if link.kind == "content"]
    assert [(link.start, link.end, link.target) for link in content] == [
        (16, 21, "Lode"),
        (32, 36, "Mill"),
    ]
    assert [link.anchor for link in found.links if link.kind == "infobox"] == ["Lode"]
    assert found.categories == ["Towns", "Ports"]
    assert found.languages == {"de": "Öhre"}
    assert found.infobox == {"river": "Lode"}
    assert wiki.page("Nowhere") is None


def test_redirect_chains_end_and_cycles_lead_nowhere(build):
    chain = [redirect(f"R{n}", f"R{n + 1}") for n in range(20)] + [redirect("R20", "End")]
    cycles = [redirect(*pair) for pair in ["AB", "BC", "CA", "DA", "SS"]]
    wiki = build(*chain, *cycles, ("End", "[[R0]] [[A]]"), redirect("Gone", "Talk:X"), partial=True)
    assert wiki.page("R0").title == "End"
    assert [wiki.page(title) for title in [*"ABCDS", "Gone"]] == [None] * 6
    assert targets(wiki.page("End")) == ["End"]
    assert (wiki.info().broken_redirects, wiki.info().outside_pages) == (6, 0)


@pytest.mark.parametrize("order", [1, -1])
def test_a_repeated_title_keeps_its_newest_revision(write, tmp_path, order):
    old = dump(page("A", "old [[Lost]]"), page("B", "was an article"), page("C", "c"))
    new = dump(page("A", "new", date="2024-05-05"), redirect("B", "C", date="2024-05-05"))
    files = [write(old, "old.xml"), write(new, "new.xml")][::order]
    wiki = wikisense.build(files, tmp_path / "kb", partial=True)
    assert [wiki.page(title).text for title in "AB"] == ["new", "c"]
    assert wiki.page("Lost") is None
    assert wiki.info().pages_skipped == {"older copies of a title": 2}


def test_red_links_are_dropped_and_the_summary_suggests_partial(build):
    wiki = build(("A", "[[B]], [[X]], [[Y]] and [[Z]]"), ("B", "b"))
    assert targets(wiki.page("A")) == ["B"]
    assert wiki.page("X") is None
    assert wiki.info().outside_share == 0.75
    assert "--partial" in wiki.info().advice[0]


def test_a_slice_keeps_outside_targets_as_pages_without_text(build):
    wiki = build(("A", "[[B]], [[X]] and [[R]]"), ("B", "b"), redirect("R", "Far"), partial=True)
    assert targets(wiki.page("A")) == ["B", "X", "Far"]
    outside = wiki.page("R")
    assert (outside.title, outside.id, outside.text, outside.links) == ("Far", None, "", [])
    assert (wiki.info().outside_pages, wiki.info().advice) == (2, [])


def test_every_page_read_is_accounted_for(build):
    info = build(
        ("A", "a"), ("Empty", ""), ("Talk:A", "t"), ("Category:C", "c"), redirect("R", "A")
    ).info()
    assert (info.pages_read, info.articles, info.redirects, info.category_pages) == (5, 1, 1, 1)
    assert info.pages_skipped == {"empty": 1, "in other namespaces": 1}


@pytest.mark.parametrize("namespaces", [[0, 3000], "main, runbook", ["0", "Runbook:"]])
def test_a_company_wiki_chooses_namespaces_language_and_address(build, namespaces):
    wiki = build(
        ("Start", "Siehe [[runbook:backup]]ä."),
        ("Runbook:Backup", "Sicherungen laufen nachts."),
        ("Help:Editing", "x"),
        namespaces=namespaces,
        lang="DE",
        base_url="https://intra.test/w",
    )
    (link,) = wiki.page("Start").links
    assert (link.anchor, link.target) == ("runbook:backupä", "Runbook:Backup")
    assert wiki.page("Runbook:Backup").url == "https://intra.test/w/Runbook:Backup"
    assert wiki.page("Help:Editing") is None
    assert wiki.concepts("Sicherung")[0].title == "Runbook:Backup"


def test_a_case_sensitive_wiki_keeps_titles_apart(write, tmp_path):
    xml = dump(("polish", "To rub."), ("Polish", "Of [[polish]]."), case="case-sensitive")
    wiki = wikisense.build(write(xml), tmp_path / "kb")
    assert wiki.page("polish").text == "To rub."
    assert targets(wiki.page("Polish")) == ["polish"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"namespaces": ["Recipes"]}, "no namespace 'Recipes'.*3000 Runbook"),
        ({"stages": ["magic"]}, "no stage 'magic'"),
        ({"workers": 0}, "1 or more"),
        ({"workers": 10**20}, "over the limit"),
        ({"progress": 3}, "must be a function"),
        ({"memory": "lots"}, "such as 4GB"),
        ({"lang": "German!"}, "not a language code"),
        ({"base_url": "javascript:alert(1)"}, "must start with https://"),
        ({"date": "20260101"}, "goes with one wiki's code"),
    ],
)
def test_bad_settings_fail_before_anything_is_written(build, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        build(("A", "a"), **options)
    assert not (tmp_path / "kb").exists()


@pytest.mark.parametrize("pages", [[], [("Talk:A", "t"), redirect("R", "A")]])
def test_zero_articles_is_an_error(build, tmp_path, pages):
    with pytest.raises(DumpError, match=r"no articles in .*dump\.xml"):
        build(*pages)
    with pytest.raises(wikisense.WikisenseError, match="has not finished"):
        wikisense.open(tmp_path / "kb")


def test_sql_tables_add_what_the_wikitext_lacks(build):
    props = [(1, "wikibase_item", "Q42", None), (2, "disambiguation", "", None)]
    props += [(4, "hiddencat", "", None), (999, "wikibase_item", "Q1", None)]
    memberships = [(1, 7), (1, 8), (1, 9), (4, 9), (1, 1234)]
    wiki = build(
        ("A", "a [[Category:Written down]] [[fr:Vieux]]"),
        ("B", "b"),
        redirect("R", "B"),
        ("Category:Upkeep", "c"),
        redirect("Away", "A"),
        tables=[
            sql_table("page_props", props),
            sql_table("langlinks", [(1, "de", "Ä: l'un"), (4, "de", "Kategorie:Wartung")]),
            sql_table("redirect", [(3, 0, "A", "", ""), (5, 0, "A", "wikt", "")]),
            sql_table(
                "linktarget", [(7, 14, "Written_down"), (8, 14, "Upkeep"), (9, 14, "By_box")]
            ),
            sql_table("categorylinks", [(a, "", "", "", "page", 1, b) for a, b in memberships]),
        ],
    )
    first = wiki.page("R")
    assert (first.title, first.qid, first.languages) == ("A", "Q42", {"de": "Ä: l'un"})
    assert (first.categories, first.hidden_categories) == (["Written down", "By box"], ["Upkeep"])
    assert wiki.page("B").is_disambiguation
    assert wiki.page("Away") is None
    info = wiki.info()
    assert info.coverage == {"wikidata_ids": 0.5, "language_links": 0.5, "categories": 0.5}
    assert info.tables["page_props"] == {"rows": 4, "joined": 3}
    assert info.template_categories == 2


def test_the_older_categorylinks_table_with_a_prefix(build):
    table = (
        b"CREATE TABLE `mw_categorylinks` (\n`cl_to` blob,\n`cl_from` int\n);\n"
        b"INSERT INTO `mw_categorylinks` VALUES ('Old_style',1);\n"
    )
    assert build(("A", "a"), tables=[table]).page("A").categories == ["Old style"]


def test_categorylinks_without_its_names_is_refused(build):
    with pytest.raises(DumpError, match="Add the linktarget table"):
        build(("A", "a"), tables=[sql_table("categorylinks")])


def test_a_company_wikis_titles_subpages_and_hidden_categories(build):
    links = "[[IT:Printers]] [[/Steps]] [[../]] [[../Other/|other]] [[../../../X|x]] [[it:Guida]]"
    titles = ["IT:Printers", "Runbook:A/B/Steps", "Runbook:A", "Runbook:A/Other"]
    wiki = build(
        ("Runbook:A/B", f"{links} [[Category:Shown]] [[Category:Upkeep]]"),
        *((title, "text") for title in titles),
        ("Category:Upkeep", "__VERSTECKTE_KATEGORIE__"),
        ("Category:Shown", "<!-- __HIDDENCAT__ -->"),
        page("Away", "#REDIRECT [[wikt:away]]"),
        namespaces="Main,Runbook",
        lang="de",
        partial=True,
    )
    found = wiki.page("runbook:a/B")
    assert targets(found)[:4] == titles
    assert (found.languages, found.categories) == ({"it": "Guida"}, ["Shown"])
    assert wiki.page("Away") is None


def test_simple_english_is_another_wiki_than_english(write, tmp_path):
    pages = ("A", "[[:en:B|b]] [[/dev]] [[EN:Apple]]"), ("B", "b"), ("/dev", "d")
    xml = dump(*pages, base="https://simple.wikipedia.org/wiki/Main_Page")
    wiki = wikisense.build(write(xml), tmp_path / "kb", base_url="https://mirror.test/")
    found = wiki.page("A")
    assert (found.text, targets(found), found.languages) == ("b /dev", ["/dev"], {"en": "Apple"})
    assert "CC BY-SA" in wiki.info().licence


def test_the_first_of_equally_new_copies_counts(build):
    copies = [page("A", text, id=1, revision=1) for text in ("first", "second")]
    assert build(*copies).page("A").text == "first"
