"""The explorer page, in headless Chromium, against real servers."""

import shutil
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
    ("compare", {"a": "Beethoven", "b": "Mozart"}),
    ("article", {"title": "Jupiter", "precision": "0.9"}),
    ("search", {"query": "spotted cat"}),
    ("ask", {"question": "Where was Mozart born?"}),
]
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
def bare_url(start_server, tmp_path_factory):
    """A wiki without links or categories, behind a key."""
    folder = tmp_path_factory.mktemp("explorer")
    pages = [(f"Filler {c}", f"Nothing but word{c} here.") for c in "abcdefgh"]
    escaped = MARKUP.replace("<", "&lt;")
    pages += [(ODD_TITLE, f"Zebras graze {escaped} in 2010.\n== 😀 Diet ==\nGrass 😀.")]
    (folder / "dump.xml").write_bytes(dump(*pages))
    wikisense.build(folder / "dump.xml", folder / "kb")
    with start_server("--kb", folder / "kb", "--workers", 1, key=KEY) as server:
        yield server.url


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
    page.evaluate("() => sessionStorage.clear()")
    assert faults == []


@pytest.fixture
def visit(page, plain_server):
    def visit(view="", server=plain_server, **params):
        page.goto(f"{server.url}/#{view}?{urlencode(params)}")
        return settled(page, view or "link")

    return visit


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


def test_a_long_text_stays_out_of_the_url_yet_is_not_lost(page, visit):
    text = f"{CARS} " * 100
    results = visit("link")
    page.get_by_role("textbox").fill(text)
    page.get_by_role("button", name="Link").click()
    expect(results.locator(".mention[role]")).to_have_count(300)
    assert page.url.endswith("#link")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value(text)
    for view in ("Search", "Link"):
        page.locator("nav").get_by_role("link", name=view).click()
    expect(page.get_by_role("textbox")).to_have_value(text)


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
    expect(suggested.locator("mark")).to_have_text([new.text for new in sample.enrich(title, 0.9)])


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


def test_a_missing_measure_is_a_notice_and_not_an_error(visit):
    results = visit("compare", a="Lion", b="Tiger", method="vectors")
    expect(results.get_by_role("status")).to_contain_text("learning vectors takes")
    expect(results.get_by_role("alert")).to_have_count(0)


def test_a_build_for_linking_alone_links_and_says_what_it_cannot_do(visit, slim_server):
    card = visit("link", slim_server, text=CARS).locator(".chosen")
    expect(card.locator("h3")).to_have_text("Jaguar Cars")
    expect(card.locator(".notice")).to_have_count(0)
    for view, params in VIEWS[1:]:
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


def test_the_key_is_asked_for_once(page, bare_url):
    page.goto(bare_url)
    expect(page.get_by_label("API key")).to_be_focused()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Try again").click()
    give_key(page, "wrong")
    expect(page.get_by_role("dialog")).to_contain_text("refused that key")
    give_key(page, KEY)
    expect(page.locator("#wiki-name")).to_have_text("testwiki · 9 articles")
    page.reload()
    expect(page.locator("#wiki-name")).to_have_text("testwiki · 9 articles")
    assert KEY not in page.url


def test_a_wiki_without_links_says_what_it_cannot_do(page, bare_url):
    page.goto(f"{bare_url}/#link?text=zebras")
    give_key(page, KEY)
    expect(settled(page, "link")).to_contain_text("no links to learn from")
    page.locator("nav").get_by_role("link", name="Article").click()
    page.get_by_role("link", name=ODD_TITLE).click()
    results = settled(page, "article")
    expect(results.locator("article h2")).to_have_text(ODD_TITLE)
    expect(results.locator("article .prose").first).to_contain_text(MARKUP)
    expect(results.locator("article h3")).to_have_text("😀 Diet")
    expect(panel(results, "Suggested links")).to_contain_text("This wiki cannot do that")
