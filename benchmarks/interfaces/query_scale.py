"""Latency and memory of each feature on a knowledge base of any size. Linux only.

Usage: python -m benchmarks interfaces.query_scale KB [FEATURE...]

Inputs come from the knowledge base itself. Each feature runs in a new process, on inputs that
differ from call to call. Times are CPU time, so waiting for a cold disk is left out.
"""

import multiprocessing
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

import wikisense
from wikisense import Method, Wiki

_CALLS, _SECONDS = 40, 5.0


class Case(NamedTuple):
    title: str
    other: str
    hub: str  # one of the most linked pages
    other_hub: str
    typo: str
    phrase: str  # two words that name nothing
    sentence: str
    text: str


def _related_by(method: str | Method | None, *fields: str) -> Callable[[Wiki, Case], object]:
    return lambda wiki, case: wiki.relatedness(*(getattr(case, f) for f in fields), method)


FEATURES: dict[str, Callable[[Wiki, Case], object]] = {
    "page": lambda wiki, case: wiki.page(case.title),
    "page hub": lambda wiki, case: wiki.page(case.hub),
    "lookup": lambda wiki, case: wiki.lookup(case.title),
    "lookup typo": lambda wiki, case: wiki.lookup(case.typo),
    "concepts": lambda wiki, case: wiki.concepts(case.sentence),
    "related": lambda wiki, case: wiki.related(case.title),
    "blend": _related_by(None, "title", "other"),
    "blend hubs": _related_by(None, "hub", "other_hub"),
    "blend phrase": _related_by(None, "phrase", "other"),
    "blend texts": _related_by(None, "sentence", "text"),
    **{m: _related_by(m, "title", "other") for m in ("esa", "vectors", "walk", "links", "wup")},
    "overlap": _related_by("overlap", "title", "other"),
    "walk hubs": _related_by("walk", "hub", "other_hub"),
    "links hubs": _related_by("links", "hub", "other_hub"),
    "paper's esa": _related_by(Method("esa", preset="paper"), "sentence", "other"),
    "explain": lambda wiki, case: wiki.explain(case.title, case.hub),
    "link": lambda wiki, case: wiki.link(case.sentence),
    "link long": lambda wiki, case: wiki.link(case.text),
    "enrich": lambda wiki, case: wiki.enrich(case.title),
    "senses": lambda wiki, case: wiki.senses(case.title.split()[-1]),
    "senses hub": lambda wiki, case: wiki.senses(case.hub),
    "entity_type": lambda wiki, case: wiki.entity_type(case.title),
    "tag": lambda wiki, case: wiki.tag(case.sentence),
    "tag long": lambda wiki, case: wiki.tag(case.text),
    "corefer": lambda wiki, case: wiki.corefer(case.text),
    "search": lambda wiki, case: wiki.search(case.title),
    "search long": lambda wiki, case: wiki.search(case.sentence),
    "passages": lambda wiki, case: wiki.passages(case.title),
    "ask": lambda wiki, case: wiki.ask(f"Where was {case.title} born?"),
    "snippets": lambda wiki, case: wiki.snippets(case.title),
    "snippets hub": lambda wiki, case: wiki.snippets(case.hub),
}


def cases_of(wiki: Wiki) -> list[Case]:
    pages = wiki.store.pages
    usable = np.flatnonzero((pages.articles.flags == 0) & (pages.articles.text_lengths > 2000))
    titles = pages.titles.strings.texts_of(np.random.default_rng(0).choice(usable, 2 * _CALLS))
    in_links = wiki.store.links.incoming.lengths[: pages.article_count]
    hubs = pages.titles.strings.texts_of(np.argsort(-in_links, stable=True)[: 2 * _CALLS])
    cases = []
    for title, other, *pair in zip(titles[::2], titles[1::2], hubs[::2], hubs[1::2], strict=True):
        text = wiki.page(title).text[:2000]
        words, typo = text.split(), f"{title[:2]}x{title[3:]}"
        cases.append(
            Case(title, other, *pair, typo, " ".join(words[-3:-1]), " ".join(words[:25]), text)
        )
    return cases[::-1]


def measured(kb: str, feature: str, cases: list[Case]) -> str:
    wiki, times = wikisense.open(kb), []
    try:
        while len(times) < len(cases) and (len(times) < 4 or sum(times[1:]) < _SECONDS):
            started = time.process_time()
            FEATURES[feature](wiki, cases[len(times)])
            times.append(time.process_time() - started)
    except wikisense.WikisenseError as error:
        return str(error)
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    own, peak = (int(status[field].split()[0]) / 1024 for field in ("RssAnon", "VmHWM"))
    first, median, worst = 1000 * np.array([times[0], np.median(times[1:]), max(times[1:])])
    return f"{first:9.0f}{median:10.2f}{worst:10.1f}{own:8.0f}{peak:9.0f}"


def main() -> None:
    kb, *chosen = sys.argv[1:] or sys.exit(__doc__)
    cases = cases_of(wikisense.open(kb))
    print(f"{'':14} first ms median ms  worst ms  own MB  peak MB")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for feature in chosen or FEATURES:
            print(f"{feature:14}{pool.apply(measured, (kb, feature, cases))}", flush=True)


if __name__ == "__main__":
    main()
