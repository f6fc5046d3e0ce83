"""The explorer page, in headless Chromium, against real servers."""

import re
import shutil
from itertools import pairwise
from urllib.parse import urlencode

import pytest

import wikisense
from wikis import dump

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")
expect = playwright.expect
expect.set_options(timeout=20_000)

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *("--disable-software-rasterizer", "--disable-site-isolation-trials"),
]
KEY = "open-sesame"
MARKUP = "<img src=x onerror=alert(1)>"
ODD_TITLE = "Q&A? \"50%\" + 'x' = y/z"
CARS = "Jaguar built the E-Type in Coventry."
VIEWS = [
    ("link", {"text": f"{CARS} Leo Tolstoy wrote a novel. {'w' * 200}"}),
    ("link", {"text": f"{CARS} Leo Tolstoy paid $5 on 9 May 1870.", "layer": "tag"}),
    ("link", {"text": f"{CARS} Leo Tolstoy met Tessa Quillon.", "layer": "entities"}),
    ("article", {"title": "List of planets"}),
    ("compare", {"a": "Beethoven", "b": "Mozart"}),
    ("article", {"title": "Jupiter", "precision": "0.9"}),
    ("search", {"query": "spotted cat"}),
    ("ask", {"question": "Where was Mozart born?"}),
]
# For each example: the articles that its words may link to, and the type of each of its names.
RIGHT = {
    "Two jaguars": {
        "jaguar": ("Jaguar", None),
        "capybaras": ("Capybara", None),
        "mammals": ("Mammal", None),
        "Brazil": ("Brazil", "LOC"),
        "Peru": ("Peru", "LOC"),
        "William Lyons": ("William Lyons", "PER"),
        "Jaguar": ("Jaguar Cars", "ORG"),
        "Coventry": ("Coventry", "LOC"),
        "Tata Motors": ("Tata Motors", "ORG"),
    },
    "Mercury the singer": {
        "Freddie Mercury": ("Freddie Mercury", "PER"),
        "Queen": ("Queen (band)", "ORG"),
        "Mercury": ("Freddie Mercury", "PER"),
        "London": ("London", "LOC"),
        "Kurt Cobain": ("Kurt Cobain", "PER"),
        "grunge": ("Grunge", None),
        "Seattle": ("Seattle", "LOC"),
    },
    "Java the island": {
        "Jakarta": ("Jakarta", "LOC"),
        "Indonesia": ("Indonesia", "LOC"),
        "Java": ("Java", "LOC"),
        "coffee": ("Coffee", None),
        "rice": ("Rice", None),
    },
    "Someone the wiki lacks": {
        "Edwin Dalloway": (None, "PER"),
        "London": ("London", "LOC"),
        "piano": ("Piano", None),
        "Vienna": ("Vienna", "LOC"),
        "Paris": ("Paris", "LOC"),
        "music": ("Music", None),
        "Mozart": ("Wolfgang Amadeus Mozart", "PER"),
    },
}
FIRST_ANSWERS = {
    "Where was Mozart born?": "Salzburg",
    "What is a quasar?": "A quasar is",
    "Why is Mars red?": "Iron oxide",
    "List the works of Leo Tolstoy": "War and Peace|Anna Karenina|The Death of Ivan",
}
FIRST_HITS = {
    "wild cats": "Cat|Big cat|List of big cats|Panthera|Lion|Tiger|Leopard|Jaguar|Cougar|Cheetah",
    "Russian novels": "Leo Tolstoy|Fyodor Dostoevsky|War and Peace|Anna Karenina|Novel",
    "moons of Jupiter": "Jupiter|Galileo Galilei",
}
FILLER = "\n\n".join(f"Paragraph {n} tells of the quay. " + "It is grey. " * 20 for n in range(12))
HARBOUR = f"""{{{{Infobox port|image=Quay.jpg|image_size=200px|trades=Fish<br>Timber<br>Salt}}}}
A harbour 😀.
== Quays ==
{FILLER}
== Lights ==
The lighthouses flash twice a minute.
== Prizes ==
{{|
!Year!!Winner
|-
|1901||Kittiwake
|}}
== Notes ==
{{{{Unknown}}}}
== Tides ==
{FILLER}"""
# The lowest WCAG contrast ratio of any visible text with the first solid colour behind it.
LEAST_CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colour) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((v) => (v <= 10 ? v / 255 / 12.92 : ((v / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.body.querySelectorAll("*")]
    .filter((element) => element.checkVisibility() && element.textContent.trim())
    .map((element) => luminance(getComputedStyle(element).color) / luminance(behind(element)))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def bare_server(start_server, tmp_path_factory):
    """A wiki without links or categories, and an index of documents, behind a key."""
    folder = tmp_path_factory.mktemp("explorer")
    pages = [(f"Filler {c}", f"Nothing but word{c} here.") for c in "abcdefgh"]
    escaped = MARKUP.replace("<", "&lt;")
    pages += [(ODD_TITLE, f"Zebras graze {escaped} in 2010.\n== 😀 Diet ==\nGrass 😀.")]
    (folder / "dump.xml").write_bytes(dump(*pages, ("Harbour", HARBOUR)))
    wiki = wikisense.build(folder / "dump.xml", folder / "kb")
    notes = [{"id": n, "text": f"Ferry {n} sailed.", "year": 2020 + n % 2} for n in range(6)]
    log = f"😀 {FILLER}\n\nThe pilot boat was built in 1987."
    wiki.index([*notes, {"id": "log", "title": MARKUP, "text": log}], folder / "notes").close()
    arguments = "--kb", folder / "kb", "--workers", 1, "--index", folder / "notes"
    with start_server(*arguments, key=KEY) as server:
        yield server


@pytest.fixture(scope="module")
def tab():
    """One for all the tests, since opening it costs more than most of them do."""
    faults = []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
        yield page, faults


@pytest.fixture
def page(tab):
    """Any script error, breach of the content policy or outside request fails the test."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 1000, "height": 600})
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    yield page
    page.unroute_all(behavior="ignoreErrors")
    page.evaluate("() => sessionStorage.clear()")
    assert faults == []


@pytest.fixture
def visit(page, plain_server):
    def visit(view="", server=plain_server, **params):
        page.goto(f"{server.url}/#{view}?{urlencode(params)}")
        return settled(page, view or "link")

    return visit


@pytest.fixture
def visit_bare(page, visit, bare_server):
    page.goto(f"{bare_server.url}/explorer/icon.svg")
    page.evaluate("(key) => sessionStorage.setItem('wikisense-key', key)", KEY)
    return lambda view, **params: visit(view, bare_server, **params)


def open_tab(page, name):
    page.locator("nav").get_by_role("link", name=name).click()
    return settled(page, name.lower())


def reply_with(page, call, result):
    """For the next such call only."""
    page.route(f"**/v1/{call}", lambda route: route.fulfill(json={"result": result}), times=1)


def scrolled(page):
    return page.evaluate("() => Math.round(scrollY)")


def settled(page, view):
    expect(page.locator(f"#view-{view}")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page.locator(f"#view-{view} .results")


def give_key(page, key):
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Enter")


def panel(results, heading):
    return results.locator(".panel", has=results.page.get_by_role("heading", name=heading))


def test_every_example_gives_results(page, visit):
    expect(visit().locator(".chosen h3")).to_have_text("Jaguar")
    for view in ("link", "compare", "article", "search", "ask"):
        page.locator("nav").get_by_role("link", name=view).click()
        examples = page.locator(f"#view-{view} .examples a").all()
        assert examples
        for example in examples:
            example.click()
            results = settled(page, view)
            expect(results.locator("a").first).to_be_visible()
            expect(results.locator(".notice")).to_have_count(0)


def test_the_examples_are_right(page, visit, sample):
    visit("search")
    examples = page.evaluate(
        "async () => (await import('/explorer/examples.js')).examplesFor({ name: 'samplewiki' })"
    )
    assert [label for label, _ in examples["link"]] == list(RIGHT)
    for label, params in examples["link"]:
        text, right = params["text"], RIGHT[label]
        names = {words: kind for words, (_, kind) in right.items() if kind}
        assert {e.text: e.label for e in sample.tag(text) if e.label != "DATE"} == names
        links = {m.text: (m.title, m.type) for m in sample.link(text) if m.title}
        assert links.items() <= right.items()
        assert links.keys() >= {words for words in names if right[words][0]}
        assert {(e.title, e.type) for e in sample.entities(text)} == {right[n] for n in names}
    for question, _ in examples["ask"]:
        assert re.match(FIRST_ANSWERS[question], sample.ask(question)[0].text)
    for query, _ in examples["search"]:
        assert re.fullmatch(FIRST_HITS[query], sample.search(query)[0].id)
    for _, pair in examples["compare"]:
        assert sample.relatedness(**pair) > sample.relatedness(pair["a"], "Cheese")
    for title, _ in examples["article"]:
        assert sample.category(title) if ":" in title else sample.page(title).text


def test_offsets_count_code_points(page, visit):
    text = f"👩‍👩‍👧 😀😀 {CARS}\n😀 London"
    results = visit("link")
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Control+Enter")
    expect(results.get_by_role("button")).to_have_text(["Jaguar", "E-Type", "Coventry", "London"])
    assert results.locator(".reading").text_content() == text


def test_the_slider_shows_what_that_threshold_links(page, visit, sample):
    text = "Mercury sang with Queen in London, near the bank of the river."
    results = visit("link", text=text)
    counts = set()
    for threshold in (0.05, 0.95, 1, 0.7):
        page.get_by_role("slider").fill(str(threshold))
        wanted = [mention.text for mention in sample.link(text, threshold=threshold)]
        expect(results.get_by_role("button")).to_have_text(wanted)
        counts.add(len(wanted))
    assert len(counts) > 2
    page.reload()
    expect(page.get_by_role("slider")).to_have_value("0.7")


def test_from_a_text_to_an_article_by_keyboard(page, visit):
    results = visit("link", text=CARS)
    expect(results.locator(".chosen .bars a").last).to_have_text("Jaguar")
    page.get_by_role("radio", name="Articles").focus()
    for key in ("Tab", "End", "ArrowLeft"):
        page.keyboard.press(key)
    expect(results.get_by_role("button", pressed=True)).to_have_text("E-Type")
    expect(page.locator("#announcer")).to_contain_text("Jaguar E-Type")
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("article h2")).to_have_text("Jaguar E-Type")
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    page.go_back()
    expect(page.get_by_role("textbox")).to_have_value(CARS)


def test_names_and_coreference(page, visit):
    results = visit("link", text="😀 Leo Tolstoy was born in Russia. He wrote novels.")
    page.get_by_role("radio", name="Names").check()
    expect(results.locator("mark")).to_have_text(["Leo TolstoyPerson", "RussiaPlace"])
    page.get_by_role("radio", name="Coreference").check()
    expect(results.locator("mark")).to_have_text(["Leo Tolstoy1", "He1"])
    cluster = results.locator(".groups li")
    expect(cluster.locator("q")).to_have_text(["Leo Tolstoy", "He"])
    cluster.get_by_role("button").click()
    expect(results.locator(".picked")).to_have_count(2)


def test_entities_include_those_that_the_wiki_lacks(visit, sample):
    text = "Kurt Cobain met Tessa Quillon in Seattle. Cobain sang."
    items = visit("link", text=text, layer="entities").locator(".groups li")
    expect(items.locator("bdi")).to_have_text([entity.name for entity in sample.entities(text)])
    expect(items.filter(has_text="Kurt Cobain")).to_contain_text("2 mentions")
    expect(items.filter(has_text="Tessa Quillon")).to_contain_text("No page found")
    expect(items.get_by_role("link", name="Seattle")).to_be_visible()


def test_spans_nest_and_no_text_is_lost(page, visit):
    visit("search")
    shown = page.evaluate("""async () => {
      const { Text } = await import("/explorer/spans.js");
      const spans = [[2, 3], [0, 4], [0, 1], [3, 5], [5, 6], [6, 6]];
      const mark = (_, content) => `[${content.join("")}]`;
      return new Text("a😀cdef").marked(spans.map(([start, end]) => ({ start, end })), mark);
    }""")
    assert "".join(shown) == "[[a]😀[c]d]e[f]"


def test_right_to_left_text(page, visit):
    results = visit("link", text="טסתי אל לונדון ומשם אל פריז")
    first, second = results.get_by_role("button").all()
    assert first.bounding_box()["x"] > second.bounding_box()["x"]
    expect(results.locator(".reading")).to_have_css("direction", "rtl")
    first.press("ArrowLeft")
    expect(results.locator(".chosen h3")).to_have_text("Paris")


def test_markup_stays_text_and_only_web_addresses_are_links(page, visit):
    results = visit("link", text=f"Zorblat {MARKUP} London")
    expect(results.locator(".chosen h3")).to_have_text(MARKUP)
    expect(results.locator(".reading")).to_contain_text(MARKUP)
    expect(results.locator("img, .outside")).to_have_count(0)
    results.get_by_role("button", name="London").click()
    expect(results.locator(".outside")).to_have_attribute("href", "https://example.org/wiki/London")


def test_a_long_text_is_in_its_bookmark(page, visit):
    text = f"{CARS} " * 100
    results = visit("link")
    page.get_by_role("textbox").fill(text)
    page.get_by_role("button", name="Link").click()
    expect(results.locator(".mention[role]")).to_have_count(300)
    assert page.url.endswith(urlencode({"text": text}))
    expect(page.locator("#address-warning")).to_be_hidden()


def test_a_text_too_long_for_a_bookmark_says_so_and_is_not_lost(page, visit):
    text = "語" * 7000  # Each takes nine characters in an address.
    visit("link")
    page.get_by_role("textbox").fill(text)
    page.get_by_role("button", name="Link").click()
    expect(page.locator("#address-warning")).to_contain_text("a bookmark")
    bookmark = page.url
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value(text)
    open_tab(page, "Search")
    open_tab(page, "Link")
    expect(page.get_by_role("textbox")).to_have_value(text)
    open_tab(page, "Search")
    page.goto(bookmark)
    expect(page.locator("#address-warning")).to_contain_text("Paste it in again")


def test_a_visit_to_another_tab_keeps_unsent_text(page, visit):
    visit("link", text=CARS)
    page.get_by_role("textbox").fill("Not sent yet")
    open_tab(page, "Search")
    open_tab(page, "Link")
    expect(page.get_by_role("textbox")).to_have_value("Not sent yet")
    page.get_by_role("button", name="Link").click()
    page.go_back()
    expect(page.get_by_role("textbox")).to_have_value(CARS)


def test_back_and_reload_find_the_chosen_mention(page, visit):
    results = visit("link", text=CARS)
    results.get_by_role("button", name="Coventry").click()
    results.locator(".chosen h3 a").click()
    settled(page, "article")
    for step in (page.go_back, page.reload):
        step()
        expect(results.get_by_role("button", pressed=True)).to_have_text("Coventry")


def test_another_measure_replaces_the_score_at_once(page, visit, sample):
    results = visit("compare", a="Lion", b="Tiger")
    page.get_by_label("Measure").select_option("Category path")
    score = sample.relatedness("Lion", "Tiger", "path")
    expect(results.locator(".score strong")).to_have_text(f"{score:.2f}")


def test_link_paths_are_made_of_real_links(visit, sample):
    def linked(a, b):
        return a in sample.backlinks(b) or b in sample.backlinks(a)

    chains = visit("compare", a="Beethoven", b="Mozart", method="walk").locator(".chain").all()
    paths = [chain.locator("a").all_text_contents() for chain in chains]
    assert paths
    assert all(len(path) > 1 and all(linked(*step) for step in pairwise(path)) for path in paths)
    results = visit("compare", a="a piano concerto", b="an opera by Mozart", method="walk")
    expect(results.locator(".score strong")).to_be_visible()
    assert all(chain.locator("a").count() > 1 for chain in results.locator(".chain").all())
    assert all(map(sample.page, results.locator(".card a").all_text_contents()))


def test_a_measure_of_names_gives_paragraphs_a_reason_and_no_score(visit):
    a, b = "The lion hunts at night. It is large.", "Tigers live in Asia, and hunt deer."
    results = visit("compare", a=a, b=b, method="links")
    expect(results).to_contain_text("Neither text names a page")
    expect(results).not_to_contain_text("0.00")
    expect(visit("compare", a="Piano", b="Capybara", method="path")).to_contain_text("0.00")


def test_compare(visit, sample):
    results = visit("compare", a="Lion", b="Tiger")
    explained = sample.explain("Lion", "Tiger")
    expect(results.locator(".score strong")).to_have_text(f"{explained.score:.2f}")
    shared = panel(results, "Shared concepts")
    expect(shared.locator("a")).to_have_text([concept.title for concept in explained.concepts])
    widths = [bar.bounding_box()["width"] for bar in shared.locator(".meter span").all()]
    wanted = explained.concepts[2].share / explained.concepts[0].share
    assert widths[2] / widths[0] == pytest.approx(wanted, abs=0.01)
    expect(results.locator(".path li")).to_have_text(["Lion", "Big cats", "Tiger"])
    expect(visit("compare", a="Lion", b="xqzzy")).to_contain_text("Not in this wiki: xqzzy")


def test_article(page, visit, sample):
    results = visit("article", title="jupiter")
    expect(results.locator("article .badge")).to_have_text("Place")
    expect(panel(results, "Senses").locator("a")).to_have_text(["Jupiter", "Jupiter (mythology)"])
    missing = [snippet.text for snippet in sample.snippets("Jupiter", 5)]
    expect(panel(results, "Missing facts").locator(".prose")).to_have_text(missing)
    expect(panel(results, "Suggested links")).to_contain_text("No new link is sure enough for 98%")
    results.locator("article").get_by_role("link", name="Galileo").click()
    expect(results.locator("article h2")).to_have_text("Galileo Galilei")


def test_a_lower_precision_suggests_more_links(page, visit, sample):
    titles = sample.concept_titles()
    title = next(t for t in titles if len(sample.enrich(t, 0.9)) > len(sample.enrich(t)))
    suggested = panel(visit("article", title=title), "Suggested links")
    page.get_by_label("Precision").select_option("90%")
    wanted = [new.text for new in sample.enrich(title, 0.9)]
    expect(suggested.locator("mark")).to_have_text(wanted)
    expect(page.locator("article .suggested")).to_have_text(wanted)
    suggested.get_by_role("button", name="Show in the text").first.click()
    expect(page.locator("article .suggested").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("article h2")).to_have_text(sample.enrich(title, 0.9)[0].title)
    expect(page.get_by_label("Precision")).to_have_value("0.9")


def test_facts_lead_to_pages_and_categories_to_their_articles(page, visit, sample):
    results = visit("article", title="Peru")
    languages = panel(results, "Facts").locator("dl div", has_text="language").locator("dd")
    expect(languages).to_have_text(["Spanish", "Quechua", "Aymara"])
    expect(panel(results, "What links here").locator("a")).to_have_text(sample.backlinks("Peru"))
    panel(results, "Categories").get_by_role("link", name="Countries in South America").click()
    expect(results.locator("article h2")).to_have_text("Countries in South America")
    expect(results.locator("article").get_by_role("link", name="Brazil")).to_be_visible()
    expect(panel(results, "Parent categories").get_by_role("link").first).to_be_visible()
    visit("article", title="List of planets").locator("td a", has_text="Mercury").click()
    expect(results.locator("article h2")).to_have_text("Mercury (planet)")


@pytest.mark.parametrize("title", ["leo tolstoy", "https://example.org/wiki/Leo_Tolstoy"])
def test_a_title_in_lower_case_or_an_address_opens_the_page(visit, title):
    expect(visit("article", title=title).locator("article h2")).to_have_text("Leo Tolstoy")


def test_a_page_without_text_leads_on(page, visit, plain_server):
    def outside(title):
        blank = {"id": None, "title": title, "text": "", "is_disambiguation": False}
        blank["type"] = "ORG"
        reply_with(page, "page", plain_server.call("page", title="Mercury") | blank)
        return visit("article", title=title)

    results = outside("Beethoven")
    expect(results.locator("article h2")).to_have_text("Ludwig van Beethoven")
    expect(results.locator(".notice")).to_contain_text("usually means")
    results = outside("Mercury")
    expect(results.locator("article")).to_contain_text("lacks its text")
    expect(results.locator("article .badge")).to_have_count(0)
    expect(panel(results, "may also mean").locator("a").first).to_have_text("Mercury (planet)")
    expect(panel(results, "other articles say").locator("li").first).to_contain_text("Mercury")


def test_a_misspelt_title_gets_suggestions(visit):
    results = visit("article", title="Mozzart")
    expect(results).to_contain_text("Did you mean")
    expect(results.locator("a").first).to_have_text("Wolfgang Amadeus Mozart")


def test_search_and_ask(visit):
    hit = visit("search", query="capybara").locator("li").first
    expect(hit.locator("a")).to_have_text("Capybara")
    expect(hit.locator("mark").first).to_have_text("capybara")
    expect(visit("search", query="xqzzy")).to_contain_text("Nothing matches")
    best = visit("ask", question="Where was Mozart born?").locator(".card")
    expect(best.locator("h3")).to_contain_text("Salzburg")
    expect(best.locator("blockquote mark").first).to_contain_text("Salzburg")
    expect(visit("ask", question="List the planets").locator("li h3")).to_have_count(8)


def test_more_hits_come_on_request_and_back_finds_them(page, visit, sample):
    results = visit("search", query="city")
    expect(results.locator("li")).to_have_count(10)
    results.get_by_role("button", name="More results").click()
    wanted = [hit.id for hit in sample.search("city", 20)]
    expect(results.locator("li a")).to_have_text(wanted)
    results.locator("li a").last.click()
    settled(page, "article")
    page.go_back()
    expect(results.locator("li a")).to_have_text(wanted)
    expect(results.locator("li a").last).to_be_in_viewport()


def test_the_switch_to_passages_acts_at_once_and_they_mark_words(page, visit):
    results = visit("search", query="the capybaras")
    page.get_by_label("Find").select_option("Passages")
    expect(results.locator("a").first).to_have_attribute("href", re.compile("quote="))
    marked = {word.lower() for word in results.locator("mark").all_text_contents()}
    assert {"capybara"} <= marked <= {"capybara", "capybaras"}


def test_a_doubtful_answer_is_not_called_the_best(page, visit, plain_server):
    (sure,) = plain_server.call("ask", question="Where was Mozart born?", k=1)
    for confidence, heading in (0.22, "Only a guess"), (0.9, "Best answer"):
        reply_with(page, "ask", [sure | {"confidence": confidence}])
        card = visit("ask", question=f"Where? {confidence}").locator(".card")
        expect(card.locator("h2")).to_have_text(heading)
        expect(card.locator(".doubt")).to_have_count(int(confidence < 0.5))


def test_a_definitions_later_sentences_stay_with_it(visit):
    results = visit("ask", question="What is Mercury?")
    expect(results.locator(".card .later")).to_be_visible()
    sources = results.locator(".facts a").all_text_contents()
    assert len(sources) == len(set(sources)) > 1


def test_a_late_reply_does_not_replace_a_newer_one(page, visit):
    results = visit("search")
    # The reply is held where aborting the request can no longer stop it.
    page.evaluate("""() => {
      const json = Response.prototype.json;
      Response.prototype.json = async function () {
        Response.prototype.json = json;
        const body = await this.json();
        document.body.dataset.held = "yes";
        return new Promise((resolve) => (window.release = () => resolve(body)));
      };
    }""")
    page.get_by_label("Query").fill("capybara")
    page.keyboard.press("Enter")
    expect(page.locator("body")).to_have_attribute("data-held", "yes")
    expect(results).to_have_text("Loading…")
    page.get_by_label("Query").fill("quasar")
    page.keyboard.press("Enter")
    expect(results.locator("a").first).to_have_text("Quasar")
    page.evaluate("() => { release(); return new Promise((done) => setTimeout(done)); }")
    assert results.locator("a").first.text_content() == "Quasar"


def test_errors_name_their_cause_and_can_be_retried(page, visit):
    page.route("**/v1/search", lambda route: route.abort(), times=1)
    results = visit("search", query="quasar")
    expect(results.get_by_role("alert")).to_contain_text("The server did not answer")
    results.get_by_role("button", name="Try again").click()
    expect(results.locator("a").first).to_have_text("Quasar")


def test_a_web_page_in_place_of_a_reply_is_named(page, visit):
    page.route("**/v1/search", lambda route: route.fulfill(body="<!doctype html>"), times=1)
    alert = visit("search", query="comet").get_by_role("alert")
    expect(alert).to_contain_text("is not from wikisense")


def test_a_frozen_server_is_reported(page, visit):
    results = visit("search")
    # One request never ends, and the wait for it is cut short.
    page.evaluate("""() => {
      const real = { fetch, setTimeout };
      window.setTimeout = (action) => real.setTimeout.call(window, action);
      window.fetch = () => new Promise(() => Object.assign(window, real));
      location.hash = "#search?query=quasar";
    }""")
    expect(results).to_contain_text("No answer after 10 seconds")
    results.get_by_role("button", name="Try again").click()
    expect(results.locator("a").first).to_have_text("Quasar")


def test_the_api_reference_is_linked(page, visit):
    visit("search")
    page.get_by_role("link", name="API reference").click()
    expect(page.get_by_text("/v1/link").first).to_be_visible()
    assert "`" not in page.locator("main").text_content()


def test_a_missing_measure_is_a_notice_and_not_an_error(visit):
    results = visit("compare", a="Lion", b="Tiger", method="vectors")
    expect(results.get_by_role("status")).to_contain_text("learning vectors takes")
    expect(results.get_by_role("alert")).to_have_count(0)


def test_a_build_for_linking_alone_links_and_says_what_it_cannot_do(visit, slim_server):
    card = visit("link", slim_server, text=CARS).locator(".chosen")
    expect(card.locator("h3")).to_have_text("Jaguar Cars")
    expect(card.locator(".notice")).to_have_count(0)
    for view, params in VIEWS[3:] + VIEWS[1:2]:
        expect(visit(view, slim_server, **params).get_by_role("status").first).to_contain_text(
            "built for linking alone"
        )


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_view_is_readable_on_a_phone(page, visit, theme):
    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme=theme)
    for view, params in VIEWS:
        visit(view, **params)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, view
        assert page.evaluate(LEAST_CONTRAST) >= 4.5, view


def test_on_a_phone_the_result_comes_into_sight_and_large_text_keeps_the_tabs(page, visit):
    page.set_viewport_size({"width": 360, "height": 640})
    results = visit("compare")
    page.get_by_role("link", name="Beethoven · Mozart").click()
    expect(results.locator(".score")).to_be_in_viewport(ratio=1)
    expect(results.locator(".bars li").first).to_be_in_viewport()
    visit("search")
    page.evaluate("() => (document.documentElement.style.fontSize = '200%')")
    for link in page.locator("nav").get_by_role("link").all():
        expect(link).to_be_in_viewport(ratio=1)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    page.evaluate("() => (document.documentElement.style.fontSize = '')")


def test_the_key_is_asked_for_once(page, bare_server):
    page.goto(bare_server.url)
    expect(page.get_by_label("API key")).to_be_focused()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Try again").click()
    give_key(page, "wrong")
    expect(page.get_by_role("dialog")).to_contain_text("refused that key")
    give_key(page, KEY)
    expect(page.locator("#wiki-name")).to_have_text("testwiki · 10 articles")
    page.reload()
    expect(page.locator("#wiki-name")).to_have_text("testwiki · 10 articles")
    assert KEY not in page.url


def test_a_wiki_without_links_says_what_it_cannot_do(page, bare_server):
    page.goto(f"{bare_server.url}/#link?text=zebras")
    give_key(page, KEY)
    expect(settled(page, "link")).to_contain_text("no links to learn from")
    page.locator("nav").get_by_role("link", name="Article").click()
    page.get_by_role("link", name=ODD_TITLE).click()
    results = settled(page, "article")
    expect(results.locator("article h2")).to_have_text(ODD_TITLE)
    expect(results.locator("article .prose").first).to_contain_text(MARKUP)
    expect(results.locator("article h3")).to_have_text("😀 Diet")
    expect(panel(results, "Suggested links")).to_contain_text("This wiki cannot do that")


def test_tables_stand_in_their_sections_and_layout_fields_are_left_out(visit_bare):
    results = visit_bare("article", title="Harbour")
    results.get_by_text("The rest of the article").click()
    table = results.locator("h3:text('Prizes') + .table")
    expect(table.locator("th, td")).to_have_text(["Year", "Winner", "1901", "Kittiwake"])
    expect(results.locator("article .detail")).to_have_count(1)
    expect(results.locator("h3:text('Notes') + .detail")).to_be_visible()
    expect(results.locator("dt, dd")).to_have_text(["trades", "Fish", "Timber", "Salt"])


def test_back_and_reload_find_the_fold_and_the_scroll_position(page, visit_bare):
    results = visit_bare("article", title="Harbour")
    results.get_by_text("The rest of the article").click()
    results.locator("table").scroll_into_view_if_needed()
    position = scrolled(page)
    assert position > 1000
    visit_bare("search", query="zebras")
    for step in (page.go_back, page.reload):
        step()
        expect(results.locator("table")).to_be_in_viewport()
        settled(page, "article")
        assert scrolled(page) == position


def test_a_passage_opens_at_its_place(page, visit_bare):
    visit_bare("search", query="lighthouses", find="passages").locator("a").first.click()
    mark = settled(page, "article").locator(".sought")
    expect(mark).to_have_text("The lighthouses flash twice a minute.")
    expect(mark).to_be_in_viewport()
    visit_bare("article", title="Harbour", quote="Words that are gone", section="Prizes")
    expect(mark).to_have_text("Prizes")
    expect(mark).to_be_in_viewport()


def test_search_of_an_index_with_a_filter(page, visit_bare):
    results = visit_bare("search", query="ferry")
    page.get_by_role("combobox", name="Source").select_option("notes")
    results.get_by_role("link", name="year: 2021").first.click()
    expect(results.locator(".hits > li")).to_have_count(3)
    assert sorted(results.locator("h2").all_text_contents()) == ["1", "3", "5"]
    expect(results.locator("mark")).to_have_text(["Ferry"] * 3)  # Not the words of feedback.
    results.get_by_role("link", name="Remove the filter").click()
    results.get_by_role("link", name="0", exact=True).click()
    expect(settled(page, "document").locator(".prose")).to_have_text("Ferry 0 sailed.")


def test_an_answer_from_an_index_opens_its_document_at_the_evidence(page, visit_bare):
    card = visit_bare("ask", question="When was the pilot boat built?", index="notes")
    expect(card.locator(".card h3")).to_have_text("1987")
    card.get_by_role("link", name=MARKUP).first.click()
    results = settled(page, "document")
    expect(results.locator("h2")).to_have_text(MARKUP)
    expect(results.locator(".sought")).to_have_text("The pilot boat was built in 1987.")
    expect(results.locator(".sought")).to_be_in_viewport()
