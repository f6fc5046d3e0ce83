"""TagMe's tag, spot and rel."""

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, Any, NotRequired

import numpy as np
from pydantic import Field
from pydantic_core import to_json
from typing_extensions import TypedDict

from wikisense import limits
from wikisense._core.arrays import ABSENT
from wikisense._core.strings import Strings
from wikisense.dispatch.served import Served
from wikisense.errors import InputError
from wikisense.linking.mentions.spotting import Dictionary
from wikisense.linking.mentions.words import tokenised
from wikisense.linking.results import Mention
from wikisense.linking.stored import LinkerTables
from wikisense.server.forms import DropIn, DropInForm, only, read_form
from wikisense.server.messages import Reply, WorkerJob
from wikisense.store.generation import Store
from wikisense.store.page import read_page
from wikisense.wiki import Wiki

# What the Python client sends unless told otherwise, and TagMe's own default.
_USUAL_WINDOW, _USUAL_EPSILON = 3, 0.3
# Put before a mention, so that its capital is not taken for the start of a sentence.
_LEAD = "a "
_couples = Field(max_length=limits.REQUEST_TEXTS, description="Two, with a space between them.")


class Common(DropInForm):
    token: Annotated[str, Field(alias="gcube-token", description="The API key, if any.")] = ""
    lang: Annotated[str | None, Field(description="Must be the wiki's language.")] = None


class SpotForm(Common):
    text: str
    tweet: Annotated[bool, Field(description="Must be false.")] = False


class TagForm(SpotForm):
    include_abstract: bool = False
    include_categories: bool = False
    include_all_spots: Annotated[bool, Field(description="Must be false.")] = False
    long_text: Annotated[int, Field(description="Must be 0 or 3.")] = 0
    epsilon: Annotated[float, Field(description="Must be 0.3.")] = _USUAL_EPSILON


class RelForm(Common):
    tt: Annotated[list[str], _couples] = Field([])
    id: Annotated[list[str], _couples] = Field([])


class TagMeSpot(TypedDict):
    spot: str
    start: int
    end: int
    lp: float


class TagMeAnnotation(TypedDict):
    spot: str
    start: int
    end: int
    id: int
    title: str
    rho: float
    link_probability: float
    abstract: NotRequired[str]
    dbpedia_categories: NotRequired[list[str]]


class TagMeCouple(TypedDict):
    couple: str
    rel: NotRequired[float]
    err: NotRequired[str]


def _annotations(wiki: Wiki, form: TagForm) -> list[TagMeAnnotation]:
    only("long_text", form.long_text, [0, _USUAL_WINDOW], "the context is not a window of spots")
    only("epsilon", form.epsilon, [_USUAL_EPSILON], "a trained model weighs context and frequency")
    only("include_all_spots", form.include_all_spots, [False], "every spot gets a page")
    store, annotations = wiki.store, []
    details: dict[int, Any] = {ABSENT: {}}
    for mention, probability in _mentions(wiki, form):
        title = mention.title or ""
        page = store.pages.find(title)
        if page not in details:
            details[page] = _details(store, page, form)
        annotation = TagMeAnnotation(
            spot=mention.text,
            start=mention.start,
            end=mention.end,
            id=_id_of(store, page),
            title=title,
            rho=mention.confidence,
            link_probability=probability,
        )
        annotations.append(annotation | details[page])
    return annotations


def _spots(wiki: Wiki, form: SpotForm) -> list[TagMeSpot]:
    found = _mentions(wiki, form)
    return [TagMeSpot(spot=m.text, start=m.start, end=m.end, lp=share) for m, share in found]


def _couples_related(wiki: Wiki, form: RelForm) -> list[TagMeCouple]:
    if bool(form.tt) == bool(form.id):
        raise InputError("Give couples of titles as tt, or couples of page ids as id.")
    store, couples = wiki.store, [couple.split() for couple in form.tt or form.id]
    for couple in couples:
        if len(couple) != 2:
            raise InputError(
                f"The couple {' '.join(couple)!r:.80} is not two titles or ids with a space "
                "between them. Write a title's own spaces as underscores."
            )
    names = {name for couple in couples for name in couple}
    pages = {n: store.find_title(n) for n in names} if form.tt else _pages_of_ids(store, names)
    titles = {n: store.pages.titles.strings.text(p) for n, p in pages.items() if p != ABSENT}
    known = [(a, b) for a, b in couples if a in titles and b in titles]
    scores = wiki.relatedness_many((titles[a], titles[b]) for a, b in known)
    related = dict(zip(known, scores.tolist(), strict=True))
    return [
        TagMeCouple(couple=f"{a} {b}", rel=related[a, b])
        if (a, b) in related
        else TagMeCouple(couple=f"{a} {b}", err=f"There is no page {b if a in titles else a}.")
        for a, b in couples
    ]


def _mentions(wiki: Wiki, form: SpotForm) -> list[tuple[Mention, float]]:
    """All of them, since TagMe leaves the threshold to its caller."""
    only("tweet", form.tweet, [False], "hashtags and user names get no special reading")
    mentions = wiki.link(form.text, threshold=0)
    shares = _link_probabilities(wiki.store, [mention.text for mention in mentions])
    return list(zip(mentions, shares, strict=True))


def _link_probabilities(store: Store, names: list[str]) -> list[float]:
    if not names:
        return []
    part, texts = store.part("linker"), Strings.from_texts(_LEAD + name for name in names)
    dictionary = Dictionary(store, LinkerTables.of(part))
    reading = tokenised(texts, store.terms.vocabulary)
    spots = dictionary.at(reading, texts.offsets[:-1] + len(_LEAD), texts.offsets[1:].copy())
    shares: list[float] = np.minimum(dictionary.link_counts(spots).link_probabilities, 1).tolist()
    return shares


def _details(store: Store, number: int, form: TagForm) -> dict[str, Any]:
    details: dict[str, Any] = {}
    if form.include_abstract:
        details["abstract"] = read_page(store, number).summary
    if form.include_categories:
        is_article = number < store.pages.article_count
        categories = store.categories.of_article(number, hidden=False) if is_article else []
        details["dbpedia_categories"] = categories
    return details


def _id_of(store: Store, page: int) -> int:
    """Clients need a number: a page outside a slice gets a negative one, and a user's own, 0."""
    if page == ABSENT:
        return 0
    return int(store.pages.articles.ids[page]) if page < store.pages.article_count else -page


def _pages_of_ids(store: Store, given: set[str]) -> dict[str, int]:
    for text in given:
        if not re.fullmatch(r"-?[0-9]{1,18}", text):
            raise InputError(f"The id {text!r:.80} is not a page id.")
    ids, numbers = store.pages.articles.ids, [int(text) for text in given]
    articles = np.flatnonzero(np.isin(ids, numbers))
    pages = dict(zip(ids[articles].tolist(), articles.tolist(), strict=True))
    outside = range(store.pages.article_count, store.pages.titles.strings.size)
    pages |= {number: -number for number in numbers if -number in outside}
    return {text: pages.get(int(text), ABSENT) for text in given}


def _route(
    name: str, summary: str, model: Any, key: str, item: Any, find: Callable[[Wiki, Any], Any]
) -> DropIn:
    def answer(served: Served, job: WorkerJob) -> Reply:
        started, form, site = time.perf_counter(), read_form(model, job), served.wiki.store.site
        lang = form.lang or site.lang
        only("lang", lang.lower(), site.link_codes, f"this wiki's language is {site.lang!r}")
        found = find(served.wiki, form)
        stamp = datetime.now(UTC).isoformat(timespec="seconds")
        spent = round(1000 * (time.perf_counter() - started))
        reply = {key: found, "api": name, "lang": lang, "time": spent, "timestamp": stamp}
        return Reply(to_json(reply))

    make: Any = TypedDict
    fields = {key: list[item], "api": str, "lang": str, "time": int, "timestamp": str}
    returns = make(f"TagMe{name.title()}Reply", fields)
    path, short = f"/tagme/{name}", (f"/{name}",)
    return DropIn(
        path, "TagMe", summary, model, answer, returns, takes_token=True, other_paths=short
    )


ROUTES = (
    _route(
        "tag", "The mentions, with pages.", TagForm, "annotations", TagMeAnnotation, _annotations
    ),
    _route("spot", "The mentions, with link probabilities.", SpotForm, "spots", TagMeSpot, _spots),
    _route(
        "rel", "How related couples of pages are.", RelForm, "result", TagMeCouple, _couples_related
    ),
)
